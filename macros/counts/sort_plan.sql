{#
    DuckDB's plan for distinct scores. One reading gives the totals and the checks. The other is sorted, and added up
    as it streams past: a window with no ORDER BY runs on one thread in the order of its input, whatever the settings.
#}
{% macro sort_plan(query, input, rows, wanted) %}
    {% set is_blind = input.arguments.probed is none and input.arguments.plan in (none, 'auto') %}
    {% set keys = rows.curve_keys %}
    {% set tally = sqlroc.folded(query, rows, 'case when score is not null then 0 end') %}
    {% set totals = sqlroc.checked(query,
        sqlroc.per_score(query, input, tally, by_score=false, last=true, name='totals')) %}
    {% set rows = dict(rows, classes=sqlroc.class_of_each_label(query, tally) if rows.label.is_spelt else none) %}
    {% set steps = sqlroc.streamed_either_way(query, rows, wanted) if is_blind
        else sqlroc.streamed_sums(query, sqlroc.sorted_rows(query, rows, wanted), wanted) %}
    {% set steps = sqlroc.with_empty_step(query, steps) if wanted.is_summed and not keys else steps %}

    {% set counted, offsets = sqlroc.measure(rows, '_rows'), {} %}
    {% set columns = sqlroc.merged(sqlroc.qualified('t', keys + ['n_missing']),
        sqlroc.qualified('s', ['score'] + (['top_score', 'next_score'] if wanted.ends else []))) %}
    {% for suffix in rows.measures %}
        {% for class, flagged in [['positive', 'tp'], ['negative', 'fp']] %}
            {% set amount, sum = class ~ 's' ~ suffix, flagged ~ suffix %}
            {% do offsets.update({sum ~ '_before': 'coalesce(sum(' ~ amount ~ ') '
                ~ sqlroc.over([], sqlroc.all_sorted(keys), 'rows between unbounded preceding and 1 preceding')
                ~ ', 0)'}) %}
            {% set own = 'coalesce(s.' ~ sum ~ ' - t.' ~ sum ~ '_before, 0)' if keys else 's.' ~ sum %}
            {% do columns.update({amount: 'coalesce(s.' ~ amount ~ ', 0)' if keys else 's.' ~ amount,
                'n_' ~ class ~ suffix: 'coalesce(t.' ~ amount ~ ', 0)',
                sum: own if not keys or suffix == counted or 'cost' in suffix else 'greatest(' ~ own ~ ', 0)'}) %}
        {% endfor %}
    {% endfor %}
    {% set tp, fp = columns['tp' ~ counted], columns['fp' ~ counted] %}
    {#- As a filter, this check would become part of the join and slow it. #}
    {% do columns.update(fp='case when s.is_last and (' ~ sqlroc.differs(tp, 't.positives' ~ counted)
        ~ '\n            or ' ~ sqlroc.differs(fp, 't.negatives' ~ counted) ~ ')\n            then '
        ~ sqlroc.spell('fail', sqlroc.text_constant('sqlroc: ' ~ sqlroc.unstable_source())) ~ '\n            else '
        ~ columns.fp ~ ' end') %}
    {% if keys and not wanted.is_summed %}
        {% do columns.update(place='if(s.score is null or ' ~ tp ~ ' + ' ~ fp ~ '\n            = s.positives' ~ counted
            ~ ' + s.negatives' ~ counted ~ ', 1, 2)') %}
    {% endif %}
    {% set padded = sqlroc.with_every_curve(query, input, totals) if keys else totals %}
    {% set totals = totals if padded.name == totals.name
        else sqlroc.summed(query, padded, 'per_curve', keys,
            sqlroc.each_of('sum', sqlroc.in_every_measure(rows, ['positives', 'negatives']))) %}
    {% set totals = sqlroc.extended(query, totals, 'offsets', offsets) if keys else totals %}
    {% set join = sqlroc.join_on(totals.name, 't', 's', keys) %}
    {% set running = sqlroc.then(query, steps, 'running', [columns], ['right ' ~ join if keys else join], alias='s') %}
    {{ return(dict(running, checks=[], riding={'n_missing': ['max', 'n_missing']}, has_totals=true, is_opened=not keys,
        is_in_order=not keys)) }}
{% endmacro %}


{#
    Rows look their label up here, and so need not be spelt out. The limit tells the planner that this is the small side
    of the join.
#}
{% macro class_of_each_label(query, tally) %}
    {{ return(sqlroc.add_stage(query, 'classes', 'select distinct label, ' ~ sqlroc.class_conditions(tally.label, 'spelling').negative ~ ' as is_negative
    from ' ~ tally.name ~ '
    where spelling is not null
    limit 1000')) }}
{% endmacro %}


{#
    Without Python's probe, the query looks at the first rows itself. Tied scores are folded before the sort, and the
    other branch reads nothing.
#}
{% macro streamed_either_way(query, rows, wanted) %}
    {% set cells = sqlroc.first_cells(query, rows, rows.curve_keys + ['score']) %}
    {% set probe = sqlroc.add_stage(query, 'probe', sqlroc.select([{'is_distinct': sqlroc.seems_distinct()}], cells),
        use='kept') %}
    {% set branches = [] %}
    {% for name, test in [['if_distinct', 'is_distinct'], ['if_tied', 'not is_distinct']] %}
        {% set gate = '(select ' ~ test ~ ' from ' ~ probe ~ ')' %}
        {% set own = sqlroc.extended(query, rows, name, {}, where=[gate]) %}
        {% set own = sqlroc.folded(query, own, spell=false) if name == 'if_tied' else own %}
        {% do branches.append('select * from '
            ~ sqlroc.streamed_sums(query, sqlroc.sorted_rows(query, own, wanted, gate), wanted).name) %}
    {% endfor %}
    {{ return(dict(rows, name=sqlroc.add_stage(query, 'either', branches | join('\n    union all\n    ')))) }}
{% endmacro %}


{# Positives come first among equal scores. A single curve opens with a row of no class, if `gate` holds. #}
{% macro sorted_rows(query, rows, wanted, gate=none) %}
    {% set amounts, empty, opens = {}, [], not rows.curve_keys and not wanted.is_summed %}
    {% for name in rows.measures.values() | sum(start=[]) | select | unique %}
        {% if rows.amounts[name] != '1' %}
            {% do amounts.update({name: rows.amounts[name]}) %}
            {% do empty.append(', 0') %}
        {% endif %}
    {% endfor %}
    {% set is_negative = 'is_negative' if rows.classes
        else sqlroc.class_conditions(rows.label, rows.label.column).negative %}
    {% set sql = sqlroc.select([rows.curve_keys, 'score', {'is_negative': is_negative}, amounts], rows.name,
        ['join ' ~ rows.classes ~ ' using (label)'] if rows.classes else [],
        ['score is not null'] + ([] if rows.classes else [rows.label.column ~ ' is not null']))
        ~ (
        '\n    union all\n    select null, null' ~ empty | join ~ (' where ' ~ gate if gate else '') if opens else '')
        ~ '\n    order by '
        ~ (sqlroc.all_sorted(rows.curve_keys) + [sqlroc.along_curve(), 'is_negative asc']) | join(', ') %}
    {% set sorted = sqlroc.add_stage(query, 'sorted', sql,
        'Sort once; the windows after it add the rows up in that order.') %}
    {{ return(dict(rows, name=sorted if rows.is_folded else sqlroc.buffered(query, sorted), opens=opens)) }}
{% endmacro %}


{#
    What to read in place of a sorted stage. Only DuckDB 2 keeps the order of a stored one, and only under its default
    setting.
#}
{% macro buffered(query, name) -%}
    {%- set buffer = sqlroc.add_stage(query, 'buffered', 'select * from ' ~ name,
        'Lets all threads finish the sort, and not only the one that adds up.', 'kept') -%}
    query_table(if(version() >= 'v2' and current_setting('preserve_insertion_order'),
        '{{ buffer }}', '{{ name }}'))
{%- endmacro %}


{#
    So that the totals have a row to join, if there is no other. Inside the sort, a UNION can overrun a tight memory
    limit.
#}
{% macro with_empty_step(query, steps) %}
    {% set zeros = [] %}
    {% for name in sqlroc.in_every_measure(steps, ['positives', 'negatives', 'tp', 'fp']) %}
        {% do zeros.append('0 as ' ~ name) %}
    {% endfor %}
    {{ return(dict(steps, name=sqlroc.add_stage(query, 'with_empty_step',
        'select * from ' ~ steps.name ~ '\n    union all by name\n    select ' ~ zeros | join(', ')))) }}
{% endmacro %}


{#
    The sums so far, over all curves, at the last row of each score. fsum carries its rounding along, where a plain sum
    would drift.
#}
{% macro streamed_sums(query, sorted, wanted) %}
    {% set sums, steps, changes = {}, {}, [] %}
    {% for key in sorted.curve_keys %}
        {% do changes.append(key ~ ' is distinct from lead(' ~ key ~ ') over ()') %}
    {% endfor %}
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
    {% set kept = '(is_last or score is distinct from following'
        ~ ('\n        and (is_negative is not true or not lead(is_negative) over () or score = lag(score) over ())'
            if wanted.merges == 'negatives' and not wanted.ends
        else '')
        ~ ')' %}
    {#- As a number, the condition is worked out column by column. As a filter of ORs it takes three times as long. #}
    {% set streamed = sqlroc.add_stage(query, 'streamed', sqlroc.select(
        [sorted.curve_keys, 'score', {'following': 'lead(score) over ()', 'is_last': is_last}, sums], sorted.name)
        ~ '\n    qualify cast(' ~ kept ~ ' as tinyint) = 1') %}
    {% if wanted.ends %}
        {% do steps.update({'top_score': 'score', 'next_score': 'case when not is_last then following end'}) %}
    {% endif %}
    {{ return(sqlroc.extended(query, dict(sorted, name=streamed), 'steps', steps)) }}
{% endmacro %}
