{% macro about_cost_curve() %}{{ return({
    'name': 'cost_curve',
    'summary': 'What each threshold costs, in total and per case.',
    'notes': 'Equal scores are one row. With no cases the total is 0 and the cost per case NULL.',
    'arguments': sqlroc.merged(sqlroc.cost_arguments(), {'thresholds': none, 'points': none, 'prevalence': none}),
    'required': ['cost_fn', 'cost_fp'],
    'columns': sqlroc.count_columns() + sqlroc.cost_columns(),
    'example': {'cost_fn': 20, 'cost_fp': 1, 'points': 20},
}) }}{% endmacro %}


{% macro cost_curve(source=none) %}
    {{ return(sqlroc.threshold_rows(sqlroc.read_input(sqlroc.about_cost_curve(), source, varargs, kwargs))) }}
{% endmacro %}
