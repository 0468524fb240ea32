{#
    Without the closing settings an alias hides the column of its name, and an empty aggregate or
    an unmatched join gives 0. ln and exp are good to nine digits only; log2 and exp2 are exact.
    Adding 0 makes -0.0 and 0.0 one score.
#}
{% macro dialect_clickhouse() %}{{ return({
    'other_names': ['clickhousedb'],
    'drivers': ['chdb', 'clickhouse_connect', 'clickhouse_driver'],
    'closing': '\nsettings prefer_column_name_to_alias = 1, join_use_nulls = 1',
    'name_quote': '`',
    'name_escapes': [['\\', '\\\\'], ['`', '\\`']],
    'text_escapes': [['\\', '\\\\'], ["'", "''"]],
    'null_double': 'cast(null as Nullable(Float64))',
    'infinity': "toFloat64('Infinity')",
    'not_a_number': "toFloat64('NaN')",
    'double': 'toFloat64({0})',
    'whole': 'toInt64({0})',
    'single': 'toFloat32({0})',
    'text': 'toString({0})',
    'is_single': "toTypeName({0}) like '%Float32%'",
    'is_text': "toTypeName({0}) like '%String%'",
    'is_time': "toTypeName({0}) like '%Date%'",
    'is_number': 'not isNaN(toFloat64({0}))',
    'groupable_score': '{0} + 0',
    'widened_score': 'toFloat64({0})',
    'ln': '(log2({0}) * 0.6931471805599453)',
    'exp': 'exp2(({0}) * 1.4426950408889634)',
    'lower': 'lowerUTF8({0})',
    'comma_list': "arrayStringConcat([{0}], ', ')",
    'in_utc': "toDateTime({0}, 'UTC')",
    'date': 'toDate({0})',
    'later': 'date_add({2}, {1}, {0})',
    'neighbour': 'any(toNullable({0})) {2}',
    'neighbour_frames': {'lag': 'between 1 preceding and 1 preceding', 'lead': 'between 1 following and 1 following'},
    'constant_rows': 'tuples',
    'numbers': '(select toInt64(number) as {1} from numbers({0}))',
}) }}{% endmacro %}
