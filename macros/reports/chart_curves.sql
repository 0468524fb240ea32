{% macro about_chart_curves() %}{{ return({
    'name': 'chart_curves',
    'summary': 'How many curves there will be, so that too many can be refused before anything is sorted.',
    'arguments': {},
    'needs_outcomes': false,
    'columns': [['curves', 'whole', 'One for each group, slice, period and model.']],
}) }}{% endmacro %}


{% macro chart_curves(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_chart_curves(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set rows = sqlroc.rows(query, input, scored={'score': ['0'] * input.scores | length}, few_scores=true) %}
    {% set curves = sqlroc.summed(query, dict(rows, riding={}, checks=[]), 'curves', rows.curve_keys,
        {'cells': 'count(*)'}) %}
    {{ return(sqlroc.result(query, dict(input, groups=[], slices=[], time=none, group_keys=[]), curves,
        {'curves': 'count(*)'}, per_model=false)) }}
{% endmacro %}
