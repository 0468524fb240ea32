{# Spark substitutes ${name} even inside quotes. Its TIMESTAMP is an instant, shown in the session's zone. #}
{% macro dialect_spark() %}{{ return({
    'drivers': ['pyspark'],
    'name_quote': '`',
    'name_escapes': [['`', '``'], ['${', none]],
    'text_escapes': [['\\', '\\\\'], ["'", "\\'"], ['${', '\\u0024{']],
    'single': 'cast({0} as float)',
    'text': 'cast({0} as string)',
    'is_single': "typeof({0}) = 'float'",
    'is_text': "typeof({0}) like 'string%'",
    'is_time': "typeof({0}) in ('date', 'timestamp', 'timestamp_ntz')",
    'is_number': "try_cast({0} as double) <> double('NaN')",
    'in_utc': "case when typeof({0}) = 'timestamp'
            then timestamp_ntz '1970-01-01' + make_dt_interval(0, 0, 0, unix_seconds(cast({0} as timestamp)))
            else cast({0} as timestamp_ntz) end",
    'period_start': {
        'hour': 'cast(cast({0} as date) as timestamp_ntz) + make_dt_interval(0, hour({0}))',
        'day': '{0}',
        '': "trunc(cast({0} as date), '{1}')"},
    'later': 'timestampadd({2}, {1}, cast({0} as timestamp_ntz))',
    'same': '{0} <=> {1}',
    'numbers': '(select id as {1} from range({0}))',
    'fail': 'raise_error({0})',
    'plans': ['group', 'ranges'],
    'is_distributed': true,
    'folds_labels': false,
    'may_probe': true,
}) }}{% endmacro %}
