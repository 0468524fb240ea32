{% macro about_report_corners() %}{{ return({
    'name': 'report_corners',
    'summary': 'Which threshold is cheapest at which costs, so that a page can look it up.',
    'notes': 'Costs matter only by the price of a miss in false alarms, each net of what the right call costs. '
        ~ 'At any price, best_threshold takes the last of these rows whose own is below it, or else the first.',
    'arguments': {},
    'columns': [
        ['threshold', 'score', 'A corner of the ROC hull, from the strictest on.'],
        ['price', 'number', 'Above this it is cheaper than the corner before. A tie stays with that one, which raises fewer false alarms.']],
}) }}{% endmacro %}


{% macro report_corners(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_corners(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set hull = sqlroc.hull(query, input, sqlroc.curve(query, input, sqlroc.rows(query, input), ends=true)) %}
    {% set keys, along = hull.curve_keys, [sqlroc.along_curve()] %}
    {% set edges = sqlroc.extended(query, hull, 'edges', {'run_in': 'x - ' ~ sqlroc.neighbour('lag', 'x', keys, along),
        'rise_in': 'y - ' ~ sqlroc.neighbour('lag', 'y', keys, along), 'run_out': sqlroc.neighbour('lead', 'x', keys, along) ~ ' - x'}) %}
    {{ return(sqlroc.result(query, input, edges, {'threshold': sqlroc.oriented(input, none, 'score'), 'price': sqlroc.ratio('run_in', 'rise_in') ~ ' * (1 + 1e-12)'},
        [sqlroc.along_curve('r.score')], ['coalesce(rise_in > 0, true)', 'coalesce(run_out > 0, true)'])) }}
{% endmacro %}
