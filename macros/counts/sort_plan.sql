{#
    DuckDB's plan for distinct scores. One reading gives the totals and the checks. The other is sorted, and added up
    as it streams past: a window with no ORDER BY runs on one thread in the order of its input, whatever the settings.
    Without Python's probe the scores may well be tied, so rows that are alike are folded first.
#}
{% macro sort_plan(query, input, rows, wanted) %}
    {% set is_blind = input.arguments.probed is none and input.arguments.plan in (none, 'auto') %}
    {% set rows = sqlroc.folded(query, rows, spell=false, use='kept') if is_blind else rows %}
    {% set keys = rows.curve_keys %}
    {% set tally = sqlroc.folded(query, rows, 'case when score is not null then 0 end') %}
    {% set totals = sqlroc.checked(query, sqlroc.per_score(query, input, tally, by_score=false, last=true, name='totals')) %}
    {% set steps = sqlroc.streamed_sums(query, sqlroc.sorted_rows(query, rows, not keys), wanted) %}

    {% set counted, offsets = sqlroc.measure(rows, '_rows'), {} %}
    {% set columns = sqlroc.merged(sqlroc.qualified('t', keys + ['n_missing']), sqlroc.qualified('s', ['score'] + (['top_score', 'next_score'] if wanted.ends else []))) %}
    {% for suffix in rows.measures %}
        {% for class, flagged in [['positive', 'tp'], ['negative', 'fp']] %}
            {% set amount, sum = class ~ 's' ~ suffix, flagged ~ suffix %}
            {% do offsets.update({sum ~ '_before': 'coalesce(sum(' ~ amount ~ ') ' ~ sqlroc.over([], sqlroc.all_sorted(keys), 'rows between unbounded preceding and 1 preceding') ~ ', 0)'}) %}
            {% set own = 'coalesce(s.' ~ sum ~ ' - t.' ~ sum ~ '_before, 0)' if keys else 's.' ~ sum %}
            {% do columns.update({amount: 'coalesce(s.' ~ amount ~ ', 0)' if keys else 's.' ~ amount, 'n_' ~ class ~ suffix: 'coalesce(t.' ~ amount ~ ', 0)',
                sum: own if not keys or suffix == counted or 'cost' in suffix else 'greatest(' ~ own ~ ', 0)'}) %}
        {% endfor %}
    {% endfor %}
    {% set tp, fp = columns['tp' ~ counted], columns['fp' ~ counted] %}
    {#- As a filter, this check would become part of the join and slow it. #}
    {% do columns.update(fp='case when s.is_last and (' ~ sqlroc.differs(tp, 't.positives' ~ counted) ~ '\n            or ' ~ sqlroc.differs(fp, 't.negatives' ~ counted) ~ ')\n            then '
        ~ sqlroc.spell('fail', sqlroc.text_constant('sqlroc: ' ~ sqlroc.unstable_source())) ~ '\n            else ' ~ columns.fp ~ ' end') %}
    {% if keys and not wanted.is_summed %}
        {% do columns.update(place='if(s.score is null or ' ~ tp ~ ' + ' ~ fp ~ '\n            = s.positives' ~ counted ~ ' + s.negatives' ~ counted ~ ', 1, 2)') %}
    {% endif %}
    {% set padded = sqlroc.with_every_curve(query, input, totals) if keys else totals %}
    {% set totals = totals if padded.name == totals.name
        else sqlroc.summed(query, padded, 'per_curve', keys, sqlroc.each_of('sum', sqlroc.in_every_measure(rows, ['positives', 'negatives']))) %}
    {% set totals = sqlroc.extended(query, totals, 'offsets', offsets) if keys else totals %}
    {% set join = sqlroc.join_on(totals.name, 't', 's', keys) %}
    {% set running = sqlroc.then(query, steps, 'running', [columns], ['right ' ~ join if keys else join], alias='s') %}
    {{ return(dict(running, checks=[], riding={'n_missing': ['max', 'n_missing']}, has_totals=true, is_opened=not keys, is_in_order=not keys)) }}
{% endmacro %}


{# Positives come first among equal scores. A single curve `opens` with a row of no class. #}
{% macro sorted_rows(query, rows, opens) %}
    {% set amounts, empty = {}, [] %}
    {% for name in rows.measures.values() | sum(start=[]) | select | unique %}
        {% if rows.amounts[name] != '1' %}{% do amounts.update({name: rows.amounts[name]}) %}{% do empty.append(', 0') %}{% endif %}
    {% endfor %}
    {% set labelled, is_positive = sqlroc.with_classes(query, rows) %}
    {% set classed = sqlroc.then(query, labelled, 'classed', [rows.curve_keys, 'score', {'is_negative': 'not (' ~ is_positive ~ ')'}, amounts]) %}
    {% set sql = sqlroc.select(['*'], classed.name, where=['score is not null and is_negative is not null'])
        ~ ('\n    union all\n    select null, null' ~ empty | join if opens else '')
        ~ '\n    order by ' ~ (sqlroc.all_sorted(rows.curve_keys) + [sqlroc.along_curve(), 'is_negative asc']) | join(', ') %}
    {{ return(dict(rows, name=sqlroc.add_stage(query, 'sorted', sql, 'Sort once; the windows after it add the rows up in that order.'), opens=opens)) }}
{% endmacro %}


{# The sums so far, over all curves, at the last row of each score. fsum carries its rounding along, where a plain sum would drift. #}
{% macro streamed_sums(query, sorted, wanted) %}
    {% set sums, steps, changes = {}, {}, [] %}
    {% for key in sorted.curve_keys %}{% do changes.append(key ~ ' is distinct from lead(' ~ key ~ ') over ()') %}{% endfor %}
    {% for suffix, names in sorted.measures.items() %}
        {% for class, flagged, is_in in [['positives', 'tp', 'not is_negative'], ['negatives', 'fp', 'is_negative']] %}
            {% set name, so_far = names[loop.index0], ' filter (where ' ~ is_in ~ ') over (rows unbounded preceding)' %}
            {% do sums.update({flagged ~ suffix: sqlroc.double_constant('0') if name is none
                else 'coalesce(fsum(' ~ name ~ ')' ~ so_far ~ ', 0)' if sorted.amounts[name] != '1'
                else sqlroc.as_double('count(*)' ~ so_far) if flagged == 'tp'
                else 'row_number() over () - tp' ~ suffix ~ (' - 1' if sorted.opens else '')}) %}
            {% do steps.update({class ~ suffix: flagged ~ suffix ~ ' - lag(' ~ flagged ~ suffix ~ ', 1, 0) over ()'}) %}
        {% endfor %}
    {% endfor %}
    {% set is_last = (['following is null'] + changes) | join(' or ') %}
    {% set kept = '(is_last or score is distinct from following' ~ (
        '\n        and (is_negative is not true or not lead(is_negative) over () or score = lag(score) over ())' if wanted.merges == 'negatives' and not wanted.ends else '') ~ ')' %}
    {% set streamed = sqlroc.add_stage(query, 'streamed',
        sqlroc.select([sorted.curve_keys, 'score', {'following': 'lead(score) over ()', 'is_last': is_last}, sums], sorted.name) ~ '\n    qualify ' ~ kept) %}
    {% if wanted.ends %}{% do steps.update({'top_score': 'score', 'next_score': 'case when not is_last then following end'}) %}{% endif %}
    {{ return(sqlroc.extended(query, dict(sorted, name=streamed), 'steps', steps)) }}
{% endmacro %}
