{% macro about_metric_at_least() %}{{ return({
    'name': 'metric_at_least',
    'summary': 'Fails where a metric is below its floor, or there is nothing to judge.',
    'arguments': {'floor': none, 'metric': 'auc', 'min_positives': 0, 'max_missing_rate': 0.5},
    'required': ['floor'],
    'defines': dict(sqlroc.generic_test_arguments(),
        floor={'kind': 'number', 'within': 'finite', 'help': 'The lowest value that passes.'}),
}) }}{% endmacro %}


{# While it parses a test, dbt offers only the macros that it sees called by name, and the dialects are not. #}
{% macro test_metric_at_least(model) %}
    {{ return(sqlroc.metric_at_least_failures(model, kwargs) if execute else '') }}
{% endmacro %}


{% macro metric_at_least_failures(source, named) %}
    {{ return(sqlroc.limit_test(sqlroc.about_metric_at_least(), 'floor', source, named)) }}
{% endmacro %}
