{# `is not distinct from` cannot be hashed, so an equality of texts goes beside it. #}
{% macro dialect_trino() %}{{ return({
    'drivers': ['trino'],
    'is_single': "typeof({0}) = 'real'",
    'is_text': "typeof({0}) like '%char%'",
    'is_time': "(typeof({0}) = 'date' or typeof({0}) like 'timestamp%')",
    'is_number': 'not is_nan(try_cast({0} as double))',
    'in_utc': "case when typeof({0}) like '%zone'
            then cast(at_timezone(cast({0} as timestamp(6) with time zone), 'UTC') as timestamp(6))
            else cast({0} as timestamp(6)) end",
    'later': "date_add('{2}', {1}, {0})",
    'same': "coalesce(cast({0} as varchar), '') = coalesce(cast({1} as varchar), '') and {0} is not distinct from {1}",
    'same_across_types': '{0} is not distinct from {1}',
    'fail': 'fail({0})',
    'plans': ['group', 'ranges'],
    'is_distributed': true,
    'folds_labels': false,
}) }}{% endmacro %}
