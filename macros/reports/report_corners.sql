{% macro about_report_corners() %}{{ return({
    'name': 'report_corners',
    'summary': 'Which threshold is cheapest at which costs, so that a page can look it up.',
    'notes': 'Costs matter only by the price of a miss in false alarms, each net of what the right call costs. '
        ~ 'At any price, best_threshold takes the last of these rows whose own is below it, or else the first.',
    'arguments': {},
    'columns': [
        ['threshold', 'score', 'A corner of the ROC hull, from the strictest on.'],
        ['price', 'number',
            'Above this it is cheaper than the corner before. A tie stays with that one, which raises fewer false '
                ~ 'alarms.']],
}) }}{% endmacro %}


{% macro report_corners(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_corners(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set curve = sqlroc.curve(query, input, sqlroc.rows(query, input)) %}
    {% set keys, along = curve.curve_keys, [sqlroc.along_curve()] %}
    {#- Every row may be a corner: of thresholds with equal counts, the one that adds nothing is chosen. #}
    {% set hull = sqlroc.hull(query, input,
        sqlroc.then(query, curve, 'candidates', [keys, 'score', 'tp', 'fp', 'n_positive', 'n_negative',
            {'positives': '1', 'next_score': sqlroc.neighbour('lead', 'score', keys, along)}])) %}
    {% set edges = sqlroc.extended(query, hull, 'edges', {'run_in': 'x - ' ~ sqlroc.neighbour('lag', 'x', keys, along),
        'rise_in': 'y - ' ~ sqlroc.neighbour('lag', 'y', keys, along),
        'run_out': sqlroc.neighbour('lead', 'x', keys, along) ~ ' - x'}) %}
    {{ return(sqlroc.result(query, input, edges,
        {'threshold': sqlroc.oriented(input, none, 'score'),
            'price': sqlroc.ratio('run_in', 'rise_in') ~ ' * (1 + 1e-12)'},
        [sqlroc.along_curve('r.score')], ['coalesce(rise_in > 0, true)', 'coalesce(run_out > 0, true)'])) }}
{% endmacro %}


{#
    What a page works out from a row's counts and its reader's costs. On SQLite these are plain arithmetic, which a
    script can run.
#}
{% macro report_formulas() %}
    {% set ones, cells = {}, {} %}
    {% for outcome in ['tp', 'fp', 'tn', 'fn'] %}
        {% do ones.update({outcome: 1}) %}
        {% do cells.update({outcome: outcome ~ ' * cost_' ~ outcome}) %}
    {% endfor %}
    {% set total = sqlroc.total_cost({'costs': ones, 'row_costs': [], 'arguments': {}}, cells) %}
    {{ return({'total_cost': total, 'expected_cost': sqlroc.ratio(total, 'tp + fp + tn + fn'),
        'price': '(cost_fn - cost_tp) / (cost_fp - cost_tn)'}) }}
{% endmacro %}
