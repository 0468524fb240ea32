{% macro dialect_athena() %}{{ return({
    'like': 'trino',
    'other_names': ['awsathena'],
    'drivers': ['pyathena'],
}) }}{% endmacro %}
