{#
    A FLOAT64 cannot be partitioned by, and a long `union all` passes the planner's limits.
    Adding 0 refuses a score that is text. A `limit` bills a whole scan, so Python does not probe.
#}
{% macro dialect_bigquery() %}{{ return({
    'drivers': ['google.cloud.bigquery'],
    'name_quote': '`',
    'name_escapes': [['\\', '\\\\'], ['`', '\\`']],
    'text_escapes': [['\\', '\\\\'], ["'", "\\'"], ['\n', '\\n'], ['\r', '\\r']],
    'null_text': 'cast(null as string)',
    'infinity': "cast('inf' as float64)",
    'not_a_number': "cast('NaN' as float64)",
    'double': 'cast({0} as float64)',
    'single': 'cast({0} as float64)',
    'whole': 'cast({0} as int64)',
    'text': 'cast({0} as string)',
    'is_time': "typeof({0}) != 'STRING'",
    'is_number': 'not is_nan({0})',
    'widened_score': '{0}',
    'partition_key': 'to_json_string({0})',
    'comma_list': "array_to_string([{0}], ', ')",
    'in_utc': "datetime(cast({0} as timestamp), 'UTC')",
    'period_start': {'week': 'datetime_trunc({0}, isoweek)', '': 'datetime_trunc({0}, {1})'},
    'later': 'datetime_add(cast({0} as datetime), interval {1} {2})',
    'same': 'to_json_string({0}) = to_json_string({1})',
    'outer_joins_need_equality': true,
    'constant_rows': 'structs',
    'numbers': '(select n as {1} from unnest(generate_array(0, {0} - 1)) as n)',
    'without_column': ' except ({0})',
    'fail': 'error({0})',
    'plans': ['group', 'ranges'],
    'is_distributed': true,
    'folds_labels': false,
}) }}{% endmacro %}
