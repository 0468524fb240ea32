{% macro about_compare_metrics() %}{{ return({
    'name': 'compare_metrics',
    'summary': 'Whether any metric differs between two models, or two groups, by more than noise.',
    'notes': 'One row for each metric and pair. Models are compared on the cases that both scored. '
        ~ 'With between, the values of that column are compared instead. '
        ~ "p_holm allows for all of one metric's pairs.",
    'arguments': sqlroc.merged({'metrics': none}, sqlroc.metric_arguments(), {'between': none, 'baseline': none}),
    'defines': dict(sqlroc.partial_arguments(), baseline={'kind': 'value', 'help': 'Give only the pairs in which this model or value is b.'}),
    'columns': [['metric', 'text', "The metric's name."], ['a b', 'key', 'The two models or values.'], ['value_a value_b', 'number', 'The metric of each.']]
        + sqlroc.difference_columns() + [sqlroc.missing_column()],
    'example': {'score': ['logistic', 'forest'], 'metrics': ['auc', 'recall'], 'threshold': 0.5},
}) }}{% endmacro %}


{% macro compare_metrics(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_compare_metrics(), source, varargs, kwargs) %}
    {% set query, metrics = sqlroc.new_query(input.arguments.problems_only),
        sqlroc.read_metrics(input, input.arguments.metrics) %}
    {% set of_models = input.arguments.between is none %}
    {% if of_models %}
        {% if not input.has_models %}
            {% do sqlroc.refuse(
                'compare_metrics needs between, or 2 to 30 models: list their columns in score, or pass model.') %}
        {% endif %}
        {% do sqlroc.require_absent(input.arguments, ['tp'],
            'to compare models: counts per threshold do not pair the cases') %}
        {% do sqlroc.require_models(input, paired=true) %}
    {% endif %}
    {% set pairs = sqlroc.between_models(query, input, metrics) if of_models
        else sqlroc.between_values(query, input, metrics, sqlroc.read_column(input.arguments.between)) %}
    {% set tests, columns = sqlroc.difference_tests(query, input, pairs,
        (input.group_keys if of_models else input.curve_keys) + pairs.metric_keys[:1]) %}
    {% set a, b = sqlroc.pair_names(input) if of_models else ['a', 'b'] %}
    {{ return(sqlroc.result(query, input, tests, dict(columns, metric=sqlroc.metric_name(metrics), a=a, b=b),
        (['r.place asc'] if pairs.metric_keys else []) + sqlroc.pair_order(tests))) }}
{% endmacro %}
