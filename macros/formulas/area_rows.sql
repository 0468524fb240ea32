{# The whole query of a macro that gives the areas in `names`, and with `confidence` the AUC's interval. #}
{% macro areas(input, names) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set relation, columns = sqlroc.area_columns(query, input, names) %}
    {{ return(sqlroc.result(query, input, relation, columns)) }}
{% endmacro %}


{# The relation to read them from, and the columns. #}
{% macro area_columns(query, input, names, more={}) %}
    {% set columns = sqlroc.merged(sqlroc.as_they_are(['n_positive', 'n_negative', 'n_missing']),
        sqlroc.ranking_columns(input)) %}
    {% set names = names + ['auc_error_bound'] %}
    {% if input.arguments.confidence is none %}
        {% set sums = sqlroc.as_aggregates(sqlroc.ranking_sums(input, sqlroc.curve_columns(), names)) %}
        {% set curve = sqlroc.curve_to_sum(query, input, sqlroc.rows(query, input), sums.values() | list) %}
        {% set relation = sqlroc.curve_sums(query, curve, 'totals', sums) %}
    {% else %}
        {% set metrics = sqlroc.metrics_named(input, ['auc']) %}
        {% set sums = sqlroc.metric_sums(query, input, sqlroc.metric_rows(query, input, metrics), metrics, names[1:],
            more) %}
        {% set relation = sqlroc.estimates(query, input, sums, metrics, style=input.arguments.interval) %}
        {% do columns.update(
            {'auc': 'value', 'auc_se': 'sqrt(variance)', 'auc_low': relation.low, 'auc_high': relation.high}) %}
    {% endif %}
    {% do columns.update(
        {'prevalence': sqlroc.ratio('n_positive', 'n_positive + n_negative'), 'gini': '2 * ' ~ columns.auc ~ ' - 1'}) %}
    {{ return([relation, columns]) }}
{% endmacro %}


{% macro auc_columns() %}{{ return([
    ['auc', 'number', 'The area under the ROC curve.'],
    ['auc_se auc_low auc_high', 'number', 'With `confidence`: its standard error and interval.'],
    ['auc_error_bound', 'number', 'With `digits`: the AUC of the unrounded scores is at most so far away.'],
]) }}{% endmacro %}
