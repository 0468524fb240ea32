{% macro about_report_choice() %}{{ return({
    'name': 'report_choice',
    'summary': "best_threshold's row, with what it takes to print the threshold briefly.",
    'notes': 'Where a table of counts stops short of flagging everybody, that may be chosen too. '
        ~ 'Its threshold is NULL.',
    'arguments': sqlroc.merged(sqlroc.cost_arguments(), {'confidence': 0.95}),
    'columns': [['n_tied', 'whole', 'How many thresholds are as good.']] + sqlroc.rate_columns() + sqlroc.point_declarations(),
}) }}{% endmacro %}


{% macro report_choice(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_choice(), source, varargs, kwargs) %}
    {% set query, measures = sqlroc.new_query(input.arguments.problems_only), sqlroc.threshold_measures(input) %}
    {% set rows = sqlroc.rows(query, input, measures, within=sqlroc.cluster_for(input, measures)) %}
    {% set choice = sqlroc.read_choice(input, rows.curve_keys) %}
    {% set curve = sqlroc.curve_for_choice(query, input, rows, choice, ends=true, cohort=true) %}
    {% set chosen = sqlroc.chosen_rows(query, input, dict(curve, is_closed=false), choice, ends=true,
        keeps_counts=true) %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, chosen, sqlroc.oriented(input, none, 'score'),
        is_chosen=true) %}
    {{ return(sqlroc.result(query, input, relation,
        sqlroc.merged(columns, sqlroc.point_columns(input), {'n_tied': 'n_tied'}))) }}
{% endmacro %}
