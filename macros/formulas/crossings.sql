{#
    The ROC curves of each pair of models, told apart by pair_side. Where their cases are paired, each is of those that
    both scored.
#}
{% macro paired_curves(query, input) %}
    {% if input.model and not input.id %}
        {{ return(sqlroc.as_pairs(query, input,
            sqlroc.curve(query, input, sqlroc.rows(query, input), 'negatives', cohort=true), 'model',
            'model ' ~ input.model.name, 30)) }}
    {% endif %}
    {% set rows = sqlroc.rows(query, input, ['_rows'] if input.id else [],
        within={'id': input.id.value} if input.id else {}, wide=input.is_listed) %}
    {% if input.is_listed %}
        {% set pairs = sqlroc.per_listed_pair(query, input, rows) %}
    {% else %}
        {% set pairs = dict(sqlroc.pair_cells(query, input, rows), label=none,
            measures={'': ['positives', 'negatives']}, cases=['positives'],
            amounts=sqlroc.as_they_are(['positives', 'negatives'])) %}
    {% endif %}
    {% set sided = sqlroc.copied(query, pairs, 'sides', sqlroc.constant_column('sides', 'pair_side', [1, 2]),
        ['pair_side']) %}
    {% set own = sqlroc.with_replaced(query, sided, 'own_scores',
        {'score': 'case when pair_side = 1 then score when score is not null then score_b end'}) %}
    {% set curve = sqlroc.curve(query, input, dict(own, within=[], is_folded=false), 'negatives') %}
    {{ return(dict(curve, curve_keys=pairs.curve_keys)) }}
{% endmacro %}


{#
    For each pair and each corner of either ROC curve: model a's point (x, y) there, and its `gap` over model b. Curves
    are compared at equal `along` = x + y, which, unlike x, grows along every segment. The segment of a curve that
    covers a corner is the one that ends next.
#}
{% macro gaps_between_curves(query, curves) %}
    {% set pair, downward = curves.curve_keys, ['along desc', 'pair_side asc'] %}
    {% set segments = sqlroc.then(query, curves, 'segments',
        [pair, 'pair_side', {'x0': sqlroc.ratio('fp - negatives', 'n_negative'),
            'y0': sqlroc.ratio('tp - positives', 'n_positive'), 'y1': sqlroc.ratio('tp', 'n_positive'),
            'along': sqlroc.ratio('fp', 'n_negative') ~ ' + ' ~ sqlroc.ratio('tp', 'n_positive'),
            'heading': 'case when positives = 0 and negatives > 0 then 1 when negatives = 0 and positives > 0 then 2 '
                ~ 'end'}]) %}
    {#- A segment of no length has no slope, and one that the next continues straight on needs no end of its own. #}
    {% set headed = sqlroc.extended(query, segments, 'headed',
        {'next_heading': sqlroc.neighbour('lead', 'heading', pair + ['pair_side'], ['along asc'])},
        where=['(along > x0 + y0 + 1e-15 or along = 0)']) %}
    {% set passed, heights = {}, {} %}
    {% for side in [1, 2] %}
        {% set covering = sqlroc.over(pair + ['passed_' ~ side], downward) %}
        {% do passed.update({
            'passed_' ~ side: 'count(case when pair_side = ' ~ side ~ ' then 1 end) ' ~ sqlroc.over(pair, downward)}) %}
        {% do heights.update({'y_' ~ side: 'case when passed_' ~ side ~ ' = 0 then 1 else first_value(y1) ' ~ covering
            ~ '\n            - (first_value(along) ' ~ covering ~ ' - along)\n'
            ~ '            * first_value(coalesce((y1 - y0) / nullif(along - x0 - y0, 0), 0)) ' ~ covering ~ ' end'}) %}
    {% endfor %}
    {% set corners = sqlroc.extended(query, headed, 'corners', passed,
        where=['coalesce(heading <> next_heading, true)']) %}
    {{ return(
        sqlroc.then(query, sqlroc.then(query, corners, 'covered', [pair, 'along', heights]), 'gaps', [pair, 'along',
            {'x': 'along - y_1', 'y': 'y_1', 'gap': 'case when abs(y_1 - y_2) > 1e-12 then y_1 - y_2 else 0 end'}])) }}
{% endmacro %}
