{#
    There is no typeof, but only a REAL narrows a constant that it is combined with, and only text keeps
    a leading zero. A bare constant or NULL has no type. Windows have no RANGE frames, and substr runs
    on the leader node only.
#}
{% macro dialect_redshift() %}{{ return({
    'drivers': ['redshift_connector'],
    'text_escapes': [['\\', '\\\\'], ["'", "''"]],
    'text_constant': "'{0}'::varchar",
    'double_constant': "'{0}'::float8",
    'null_number': 'null::smallint',
    'null_text': 'null::varchar',
    'infinity': "'Infinity'::float8",
    'not_a_number': "'NaN'::float8",
    'double': 'cast({0} as float8)',
    'is_single': 'abs(cast(coalesce(0.1, {0}) as float8) - 0.1) > 1e-10',
    'is_text': "cast(case when 1 = 0 then {0} else '01' end as varchar) = '01'",
    'is_number': "cast({0} as float8) between '-Infinity'::float8 and 'Infinity'::float8",
    'is_number_fails_on_text': true,
    'widened_score': '{0} + 0',
    'log10': 'log({0})',
    'fails_on_underflow': true,
    'first_character': 'substring({0}, 1, 1)',
    'comma_list': none,
    'in_utc': "dateadd(second, cast(floor(date_part(epoch, {0})) as bigint), timestamp '1970-01-01')",
    'later': 'dateadd({2}, {1}, {0})',
    'same': '({0} = {1} or ({0} is null and {1} is null))',
    'has_range_frames': false,
    'constant_rows': 'unions',
}) }}{% endmacro %}
