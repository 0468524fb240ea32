{% macro about_metric_table() %}{{ return({
    'name': 'metric_table',
    'summary': 'Any metrics with their intervals, one row for each.',
    'notes': 'A metric is auc, gini, average_precision, ks, partial_auc, brier, log_loss, or at a threshold any rate '
        ~ 'or expected_cost. '
        ~ 'Unless they are named, brier and log_loss are given only for probabilities.',
    'arguments': sqlroc.merged({'metrics': none}, sqlroc.metric_arguments()),
    'defines': sqlroc.partial_arguments(),
    'columns': [
        ['metric', 'text', "The metric's name."],
        ['value low high', 'number', 'Its value and interval.'],
        ['method', 'text',
            'How the interval was found, or why there is '
                ~ 'none.']] + sqlroc.class_count_columns() + sqlroc.auc_columns()[2:],
    'example': {'metrics': ['auc', 'recall', 'precision'], 'threshold': 0.5},
}) }}{% endmacro %}


{% macro metric_table(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_metric_table(), source, varargs, kwargs) %}
    {% set query, metrics = sqlroc.new_query(input.arguments.problems_only),
        sqlroc.read_metrics(input, input.arguments.metrics) %}
    {% set is_bounded = input.arguments.digits is not none and 'auc' in metrics.names %}
    {% set sums = sqlroc.metric_sums(query, input, sqlroc.metric_rows(query, input, metrics), metrics,
        ['auc_error_bound'] if is_bounded else []) %}
    {% set estimates = sqlroc.estimates(query, input, sums, metrics, ['pairs_tied'] if is_bounded else []) %}
    {% set bounded = sqlroc.extended(query, estimates, 'intervals', {'low': estimates.low, 'high': estimates.high}) %}
    {% set columns = sqlroc.merged(
        sqlroc.as_they_are(['value', 'low', 'high', 'n_positive', 'n_negative', 'n_missing']),
        {'metric': sqlroc.metric_name(metrics), 'method': sqlroc.method_name(input, metrics, 'low')}) %}
    {% if is_bounded %}
        {% do columns.update(auc_error_bound=sqlroc.value_where(columns.metric ~ " = 'auc'",
            sqlroc.ranking_columns(input).auc_error_bound)) %}
    {% endif %}
    {{ return(sqlroc.result(query, input, bounded, columns, ['r.place asc'] if bounded.metric_keys else [])) }}
{% endmacro %}
