{#
    A double-quoted name that is no column is read as text, and a backticked one never. Dates are ISO text.
    The planner takes every stage for a handful of rows, and would scan it once per row: CROSS keeps our
    order, and a recursive table of one row, which it takes for billions, makes both sides worth an index.
#}
{% macro dialect_sqlite() %}
{% set one_row = '(with recursive one as (select 1 union all select 1 from one where 0) select 1 from one)' %}
{% set indexed = ' join (select t.* from {0} as t, ' ~ one_row ~ ' limit -1)' %}
{{ return({
    'drivers': ['sqlite3'],
    'name_quote': '`',
    'name_escapes': [['`', '``']],
    'date_constant': "'{0}'",
    'timestamp_constant': "'{0}'",
    'infinity': '9e999',
    'not_a_number': 'null',
    'double': 'cast({0} as real)',
    'text': 'cast({0} as text)',
    'is_text': "typeof({0}) in ('text', 'blob')",
    'is_time': "{0} like '____-__-__%' and datetime({0}) is not null",
    'reads_any_text_as_number': true,
    'widened_score': '{0}',
    'mod': '(({0}) % {1})',
    'without_point_zero': "case when {0} like '%0' and rtrim({0}, '0') like '%.'
            then rtrim(rtrim({0}, '0'), '.') else {0} end",
    'comma_list': none,
    'period_start': {
        'hour': "strftime('%Y-%m-%d %H:00:00', {0})",
        'day': '{0}',
        'week': "date({0}, '-6 days', 'weekday 1')",
        'month': "date({0}, 'start of month')",
        'quarter': "date({0}, 'start of month', -((strftime('%m', {0}) - 1) % 3) || ' months')",
        'year': "date({0}, 'start of year')"},
    'date': 'date({0})',
    'later': "datetime({0}, ({1}) || ' {2}s')",
    'same': '{0} is {1}',
    'join': 'cross join ' ~ one_row ~ '\n    cross' ~ indexed,
    'left_join': 'cross join ' ~ one_row ~ '\n    left' ~ indexed,
    'constant_rows': 'numbered values',
    'kept': 'as materialized',
    'streamed': 'as not materialized',
    'fence': '\n    limit -1 offset 0',
    'fail': "json_extract('{}', {0})",
}) }}{% endmacro %}
