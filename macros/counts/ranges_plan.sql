{#
    Coarse, then fine. The first reading counts ranges of scores, which gives the totals, the checks, and the cases
    above each range. The second counts each score of the ranges that the macro needs, and the running sums stay inside
    a range.
#}
{% macro ranges_plan(query, input, rows, wanted) %}
    {#- Each cut opens a range, so many cuts need narrow ones. #}
    {% set keys, bits = rows.curve_keys, 13 if wanted.refine and sqlroc.cuts_wanted(input) > 50 else 11 %}
    {% set rows = dict(sqlroc.extended(query, rows, 'in_ranges', {'score_range': sqlroc.score_range(bits)},
            use='fenced', note='A range holds the scores that agree in their first ' ~ bits ~ ' binary digits.'),
        is_folded=false) %}
    {% set ranges = sqlroc.counted_ranges(query, input, rows, wanted) %}
    {% set needed = sqlroc.extended(query, rows, 'needed', {},
        where=[sqlroc.spell('is_among', 'score_range', 'open_range', ranges.name)] if wanted.refine else []) %}
    {% set fine = sqlroc.per_score(query, input,
        dict(needed, riding={}, within=['score_range'], label=rows.label and dict(rows.label, is_checked=false))) %}

    {% set within, along, counted = keys + ['score_range'], [sqlroc.along_curve()], sqlroc.measure(rows, '_rows') %}
    {% set inside = {'cases_read': sqlroc.of_group('sum', 'positives' ~ counted ~ ' + negatives' ~ counted, within)} %}
    {% set columns = dict(sqlroc.qualified('r', keys), score='coalesce(s.score, r.score)') %}
    {% for suffix in rows.measures %}
        {% for class, flagged in [['positive', 'tp'], ['negative', 'fp']] %}
            {% set amount, sum = class ~ 's' ~ suffix, flagged ~ suffix %}
            {% do columns.update({amount: 'coalesce(s.' ~ amount ~ ', r.' ~ amount ~ ')',
                'n_' ~ class ~ suffix: 'r.n_' ~ class ~ suffix}) %}
            {% if not wanted.is_summed or sum in wanted.uses %}
                {% do inside.update({sum: 'sum(' ~ amount ~ ') ' ~ sqlroc.over(within, along)}) %}
                {% do columns.update({sum: 'case when s.score > r.score then r.' ~ sum ~ ' - r.' ~ amount ~ ' + s.'
                    ~ sum ~ ' else r.' ~ sum ~ ' end'}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do columns.update({'n_missing': 'r.n_missing',
        'range_cases': 'r.positives' ~ counted ~ ' + r.negatives' ~ counted, 'cases_read': 's.cases_read'}) %}
    {% if not wanted.is_summed %}
        {% do columns.update(place='case when s.score < r.top_score then 2 else r.place end') %}
    {% endif %}
    {% if wanted.ends %}
        {% do inside.update(next_score=sqlroc.neighbour('lead', 'score', within, along)) %}
        {% do columns.update(
            {'top_score': 'coalesce(s.score, r.top_score)', 'next_score': 'coalesce(s.next_score, r.next_score)'}) %}
    {% endif %}
    {% set fine = sqlroc.extended(query, fine, 'inside_ranges', inside) %}
    {% set running = sqlroc.then(query, ranges, 'refined', [columns],
        [sqlroc.join_on(fine.name, 's', 'r', keys, ['s.score_range = r.open_range', 's.score is not null'],
            sqlroc.matching_join('left_join'))],
        [] if sqlroc.dialect().has_safe_joins else ['coalesce(r.place, 0) > 0'], alias='r') %}
    {{ return(sqlroc.checked(query, running,
        [{'when': sqlroc.differs('cases_read', 'range_cases'), 'message': [sqlroc.unstable_source()]}], 'stable')) }}
{% endmacro %}


{# Each range as a row of a curve, at its lowest score. open_range is NULL where its scores need not be told apart. #}
{% macro counted_ranges(query, input, rows, wanted) %}
    {% set coarse = sqlroc.folded(query, dict(rows, ends={'lowest': ['min', 'score'], 'highest': ['max', 'score']}),
        'score_range') %}
    {% set counts = sqlroc.per_score(query, input, coarse, name='per_range') %}
    {% set running = sqlroc.running_counts(query, input, counts,
        {'is_summed': false, 'ends': wanted.ends or wanted.refine}, 'highest') %}
    {% set columns = [running.curve_keys, {'score_range': 'score', 'score': 'lowest', 'top_score': 'highest'}, 'place',
        'n_missing', ['next_score'] if wanted.ends else [],
        sqlroc.in_every_measure(running, ['positives', 'negatives', 'tp', 'fp', 'n_positive', 'n_negative'])] %}
    {% set is_needed = wanted.refine or ('positives > 0' if wanted.merges == 'negatives' else none) %}
    {% if not wanted.refine %}
        {{ return(sqlroc.then(query, running, 'ranges',
            columns
                + [{'open_range': sqlroc.value_where('lowest < highest' ~ (' and ' ~ is_needed if is_needed else ''),
                    'score')}])) }}
    {% endif %}
    {% set ranges = sqlroc.then(query, running, 'range_curve', columns + [sqlroc.not_flagged(running)]) %}
    {{ return(sqlroc.extended(query, ranges, 'ranges',
        {'open_range': 'case when score < top_score and (\n            ' ~ is_needed
            ~ '\n        ) then score_range end'},
        use='kept')) }}
{% endmacro %}


{#
    A score rounded to so many binary digits by Veltkamp's splitting, which keeps their order and takes three steps of
    arithmetic. Probabilities crowd toward 1, so there it is the distance from 1 that is rounded.
#}
{% macro score_range(bits) -%}
    {%- set factor, huge = sqlroc.double_constant(2 ** (53 - bits) + 1), sqlroc.double_constant('1e290') -%}
    case
            when score > 0.875 and score < 1
                then 1 - ((1 - score) * {{ factor }} - ((1 - score) * {{ factor }} - (1 - score)))
            when score between -{{ huge }} and {{ huge }}
                then score * {{ factor }} - (score * {{ factor }} - score)
            else score
        end
{%- endmacro %}


{# At about how many places a macro cuts the curve. #}
{% macro cuts_wanted(input) %}
    {{ return(([input.arguments.get('points'), input.arguments.get('bins')] | select('number') | list + [1]) | first) }}
{% endmacro %}


{# Whether two readings of one sum differ by more than their rounding. #}
{% macro differs(a, b) -%}
    abs({{ a }} - {{ b }}) > 1e-11 * {{ b }}
{%- endmacro %}


{% macro unstable_source() -%}
    the source gave different rows when read again. Store it in a table, or pass plan='group'.
{%- endmacro %}
