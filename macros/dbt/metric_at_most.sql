{% macro about_metric_at_most() %}{{ return({
    'name': 'metric_at_most',
    'summary': 'Fails where a metric is above its ceiling, or there is nothing to judge.',
    'arguments': {'ceiling': none, 'metric': none, 'min_positives': 0, 'max_missing_rate': 0.5},
    'required': ['metric', 'ceiling'],
    'defines': dict(sqlroc.generic_test_arguments(),
        ceiling={'kind': 'number', 'within': 'finite', 'help': 'The highest value that passes.'}),
}) }}{% endmacro %}


{% macro test_metric_at_most(model) %}
    {{ return(sqlroc.metric_at_most_failures(model, kwargs) if execute else '') }}
{% endmacro %}


{% macro metric_at_most_failures(source, named) %}
    {{ return(sqlroc.limit_test(sqlroc.about_metric_at_most(), 'ceiling', source, named)) }}
{% endmacro %}
