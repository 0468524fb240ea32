{#
    MySQL and MariaDB. They store no NaN or infinity, and have no typeof: only a FLOAT loses digits on its way through
    text, and adding 0 sends all of them. A min or max over a window scans it again for every row. The only error that a
    query can raise is an overflow, which quotes its expression but no value. The lowest integer has a negative only as
    a decimal. MariaDB mis-sorts a finer partition that shares a SELECT with a first_value over a coarser one: give it
    its own stage.
#}
{% macro dialect_mysql() %}{{ return({
    'other_names': ['mariadb'],
    'drivers': ['MySQLdb', 'mariadb', 'mysql', 'pymysql'],
    'name_quote': '`',
    'name_escapes': [['`', '``']],
    'reserved': ['precision'],
    'text_escapes': [['\\', '\\\\'], ["'", "''"]],
    'infinity': '1.7976931348623157e308',
    'not_a_number': 'null',
    'whole': 'cast({0} as signed)',
    'single': 'cast({0} as float)',
    'text': 'cast({0} as char)',
    'is_single': 'cast(cast({0} as char) as double) <> {0}',
    'is_text': "charset({0}) <> 'binary'",
    'is_time': "charset({0}) in ('binary', 'latin1') and cast({0} as char) like '____-__-__%'",
    'reads_any_text_as_number': true,
    'groupable_score': '{0} + 0',
    'widened_score': '{0}',
    'negated': '-({0} * cast(1 as decimal))',
    'concat': 'concat({0})',
    'in_utc': {'instant': "convert_tz({0}, @@session.time_zone, '+00:00')", '': '{0}'},
    'period_start': {
        'hour': 'cast(date({0}) as datetime) + interval hour({0}) hour',
        'day': '{0}',
        'week': '{0} - interval weekday({0}) day',
        'month': 'makedate(year({0}), 1) + interval (month({0}) - 1) month',
        'quarter': 'makedate(year({0}), 1) + interval (quarter({0}) - 1) quarter',
        'year': 'makedate(year({0}), 1)'},
    'later': '{0} + interval ({1}) {2}',
    'sorted': {'first': '{0} is not null, {0} {1}', 'last': '{0} is null, {0} {1}'},
    'same': '{0} <=> {1}',
    'join': 'straight_join {0}',
    'extreme_by_sorting': true,
    'constant_rows': 'unions',
    'fail': '({0} <> {1}) + ~0',
    'fail_quotes_its_text': true,
}) }}{% endmacro %}
