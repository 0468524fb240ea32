{% macro dialect_databricks() %}{{ return({
    'like': 'spark',
    'drivers': ['databricks.sql'],
}) }}{% endmacro %}
