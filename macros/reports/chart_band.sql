{% macro about_chart_band() %}{{ return({
    'name': 'chart_band',
    'summary': 'A pointwise confidence band for the ROC curve.',
    'notes': "Around each point lies an oval that reaches to the ends of Wilson's intervals for its two rates. "
        ~ "The band is what the ovals cover.",
    'arguments': {'confidence': 0.95},
    'columns': [['fpr recall_low recall_high', 'number', 'The interval of the recall at that false positive rate.']],
}) }}{% endmacro %}


{% macro chart_band(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_chart_band(), source, varargs, kwargs) %}
    {% set query, points = sqlroc.new_query(input.arguments.problems_only), 300 %}
    {% set measures = sqlroc.threshold_measures(input) %}
    {% set rows = sqlroc.rows(query, input, measures, within=sqlroc.cluster_for(input, measures)) %}
    {% set curve = sqlroc.curve(query, input, rows, refine=sqlroc.thinning_needs(rows, points), cohort=true) %}
    {% set relation, rates = sqlroc.threshold_columns(query, input, sqlroc.thinned(query, curve, points), 'score') %}
    {% set ends = {'x': rates.fpr, 'x_low': '1 - ' ~ sqlroc.grouped(rates.specificity_high),
        'x_high': '1 - ' ~ sqlroc.grouped(rates.specificity_low), 'y': rates.recall, 'y_low': rates.recall_low,
        'y_high': rates.recall_high} %}
    {% set keys = curve.curve_keys %}
    {% set corners = sqlroc.then(query, relation, 'corners', [keys, ends], where=['n_positive > 0', 'n_negative > 0'],
        use='fenced') %}
    {% set ovals = sqlroc.evenly_along(query, corners, ends | list, points) %}
    {% set pairs = sqlroc.then(query, ovals, 'pairs',
        [sqlroc.qualified('o', keys + ['y', 'y_low', 'y_high']), {'fpr': 'p.x',
            'to_left': 'case when p.x >= o.x then 0 else ' ~ sqlroc.ratio('o.x - p.x', 'o.x - o.x_low') ~ ' end',
            'to_right': 'case when p.x <= o.x then 0 else ' ~ sqlroc.ratio('p.x - o.x', 'o.x_high - o.x') ~ ' end'}],
        [sqlroc.join_on(ovals.name, 'p', 'o', keys)], alias='o',
        note='How far each point lies from the middle of each oval, as a share of its reach.') %}
    {% set band = sqlroc.summed(query, dict(pairs, riding={}), 'band', keys + ['fpr'], {
        'recall_low': 'min(case when to_right <= 1 then y - (y - y_low) * sqrt(abs(1 - to_right * to_right)) end)',
        'recall_high': 'max(case when to_left <= 1 then y + (y_high - y) * sqrt(abs(1 - to_left * to_left)) end)'}) %}
    {{ return(sqlroc.result(query, input, band, sqlroc.as_they_are(['fpr', 'recall_low', 'recall_high']),
        [sqlroc.sorted_by('r.fpr')])) }}
{% endmacro %}


{#
    So many `points` at even steps along each curve of x and y. Between two rows, as across a tie, the `columns` run
    straight.
#}
{% macro evenly_along(query, corners, columns, points) %}
    {% set keys, before, between = corners.curve_keys, {}, {} %}
    {% for name in columns %}
        {% do before.update({name ~ '_before': sqlroc.neighbour('lag', name, keys, sqlroc.all_sorted(['x', 'y']))}) %}
        {% do between.update({name: 'case when ' ~ name ~ ' = ' ~ name ~ '_before then ' ~ name ~ ' else ' ~ name
            ~ '_before * (1 - part) + ' ~ name ~ ' * part end'}) %}
    {% endfor %}
    {% set stretches = sqlroc.extended(query, corners, 'sides', before) %}
    {% set distance = '2 * ' ~ sqlroc.as_double('step') ~ ' / ' ~ (points - 1) %}
    {% set steps = sqlroc.extended(query, stretches, 'steps',
        {'part': sqlroc.ratio(distance ~ ' - x_before - y_before', 'x + y - x_before - y_before')},
        ['cross join ' ~ sqlroc.numbers_below('steps', 'step', points)]) %}
    {{ return(sqlroc.then(query, steps, 'ovals', [keys, between], where=['part between 0 and 1'], use='kept')) }}
{% endmacro %}
