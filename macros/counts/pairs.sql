{#
    Each pair of models on the cases that the two share: counts with a's `score` and b's score_b, and where the rows
    have flags, flagged_a and flagged_b. Listed scores must lie side by side in `rows`, and stacked ones have `id`.
#}
{% macro pair_cells(query, input, rows) %}
    {% if input.is_listed %}
        {{ return(sqlroc.per_score(query, input, sqlroc.per_listed_pair(query, input, rows))) }}
    {% endif %}
    {% set cases = sqlroc.per_score(query, input, rows, name='per_case') %}
    {% set paired = sqlroc.as_pairs(query, input, cases, 'model', 'model ' ~ input.model.name, 30) %}
    {% set amounts, counted = sqlroc.in_every_measure(cases, ['positives', 'negatives']),
        sqlroc.measure(cases, '_rows') %}
    {% set is_shared = 'id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when '
        ~ 'pair_side = 2 then score end) > 0' %}
    {% set read, others = 'positives' ~ counted ~ ' + negatives' ~ counted,
        rows.within | reject('in', ['id', 'flagged']) | list %}
    {% set all_cases = 'n_missing + positives' ~ sqlroc.measure(cases, '_cases') ~ ' + negatives'
        ~ sqlroc.measure(cases, '_cases') %}
    {% set differing, columns = [], {} %}
    {% for name in ['positives', 'negatives'] + others %}
        {% do differing.append('min(case when score is not null then ' ~ name
            ~ ' end) < max(case when score is not null then ' ~ name ~ ' end)') %}
    {% endfor %}
    {% for name in amounts %}
        {% do columns.update({name: 'case when ' ~ is_shared ~ '\n            then max(' ~ name ~ ') else 0 end'}) %}
    {% endfor %}
    {% for name in others %}{% do columns.update({name: 'max(' ~ name ~ ')'}) %}{% endfor %}
    {% do columns.update(
        {'score': 'case when ' ~ is_shared ~ '\n            then max(case when pair_side = 1 then score end) end',
            'score_b': 'max(case when pair_side = 2 then score end)',
            'n_missing': 'case when ' ~ is_shared ~ '\n            then 0 else '
                ~ sqlroc.larger(sqlroc.sum_where('pair_side = 1', all_cases),
                '\n            ' ~ sqlroc.sum_where('pair_side = 2', all_cases))
                ~ ' end',
            'most_rows': 'case when id is not null then '
                ~ sqlroc.larger(sqlroc.sum_where('pair_side = 1', read),
                '\n            ' ~ sqlroc.sum_where('pair_side = 2', read))
                ~ ' end',
            'is_unlike': 'case when id is not null and (' ~ differing | join('\n            or ')
                ~ ') then 1 else 0 end'}) %}
    {% set riding = {} %}
    {% for name, carried in paired.riding.items() %}
        {% if name != 'n_missing' %}
            {% do riding.update({name: carried}) %}
        {% endif %}
    {% endfor %}
    {% set flags = ['flagged'] if 'flagged' in rows.within else [] %}
    {% set cells = sqlroc.side_by_side(query, dict(paired, riding=riding), 'pair_cells', paired.curve_keys + ['id'],
        flags, columns, last=false) %}
    {% set riding = sqlroc.merged(cells.riding,
        {'n_missing': ['sum', 'n_missing'], 'most_rows': ['max', 'most_rows'], 'is_unlike': ['max', 'is_unlike']}) %}
    {% set within = ['id', 'score_b'] + others + (['flagged_a', 'flagged_b'] if flags else []) %}
    {{ return(dict(cells, within=within, riding=riding, checks=cells.checks + sqlroc.id_checks(input),
        columns=paired.curve_keys + ['score'] + within + amounts + riding | list)) }}
{% endmacro %}


{#
    What `ranked` gives of those cells, for each case of listed scores: each side's curve is counted as any is, and
    the cases look their scores up in it. Where the rows can be kept, that is faster than windows over all of them.
#}
{% macro ranked_by_lookup(query, input, rows) %}
    {% set paired = sqlroc.per_listed_pair(query, input, sqlroc.extended(query, rows, 'read_once', {}, use='kept')) %}
    {% set keys = paired.curve_keys if input.scores[2:] else paired.curve_keys | reject('in', ['a', 'b']) | list %}
    {% set columns, joins, cases = {}, [], [] %}
    {% for side, score in {'a': 'score', 'b': 'score_b'}.items() %}
        {% set own = paired if side == 'a'
            else sqlroc.with_replaced(query, paired, 'side_b',
                {'score': 'case when score is not null then score_b end'}) %}
        {% set curve, alias = sqlroc.curve(query, input,
                dict(own, curve_keys=keys, within=[], measures={'': own.measures['']})),
            'of_' ~ side %}
        {% do joins.append(sqlroc.join_on(curve.name, alias, 'r', keys, [alias ~ '.score = r.' ~ score],
            'left_join')) %}
        {% for name, source in {'tp': 'tp', 'fp': 'fp', 'tied_positives': 'positives',
            'tied_negatives': 'negatives'}.items() %}
            {% do columns.update({name ~ '_' ~ side: alias ~ '.' ~ source}) %}
        {% endfor %}
    {% endfor %}
    {{ return(dict(sqlroc.then(query, sqlroc.per_row(query, paired), 'ranked',
            ['r.*', columns, sqlroc.qualified('of_a', ['n_positive', 'n_negative'])], joins, alias='r'),
        is_per_score=false)) }}
{% endmacro %}


{# The two models of a pair as the result shows them. #}
{% macro pair_names(input) %}
    {{ return([sqlroc.model_name(input, 'r.a'), sqlroc.model_name(input, 'r.b')]) }}
{% endmacro %}


{% macro pair_order(relation) %}
    {{ return(sqlroc.all_sorted(sqlroc.qualified('r', relation.places).values())) }}
{% endmacro %}
