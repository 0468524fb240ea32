{% macro about_compare_groups() %}{{ return({
    'name': 'compare_groups',
    'summary': "Whether the AUC differs between the values of a column: DeLong's unpaired test.",
    'notes': 'One row for each pair of values; NULL is a value. A side with fewer than two cases in a class gives a '
        ~ 'NULL test.',
    'arguments': {'between': none, 'confidence': 0.95},
    'required': ['between'],
    'columns': [['group_a group_b', 'key', 'The two values.'], ['auc_a auc_b', 'number', 'Their AUCs.']]
        + sqlroc.difference_columns(with_z=true) + [sqlroc.missing_column()],
    'example': {'between': 'fold'},
}) }}{% endmacro %}


{% macro compare_groups(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_compare_groups(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set pairs = sqlroc.between_values(query, input, sqlroc.metrics_named(input, ['auc']),
        sqlroc.read_column(input.arguments.between)) %}
    {% set tests, columns = sqlroc.difference_tests(query, input, pairs, input.curve_keys) %}
    {{ return(sqlroc.result(query, input, tests,
        dict(columns, group_a='a', group_b='b', auc_a='value_a', auc_b='value_b'), sqlroc.pair_order(tests))) }}
{% endmacro %}
