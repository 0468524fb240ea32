{#
    0.7e0 is a decimal here. A backslash is spelt chr(92), which no setting changes. `is not distinct from` cannot be
    hashed, and arrays can. Where the planner expects few rows it joins them by nested loops, in a time that grows as
    the square, unless the join is a full one. A bare `offset 0` would rule out parallel workers.
#}
{% macro dialect_postgres() %}{{ return({
    'other_names': ['postgresql'],
    'drivers': ['psycopg', 'psycopg2'],
    'text_escapes': [["'", "''"], ['\\', "' || chr(92) || '"]],
    'double_constant': "'{0}'::float8",
    'infinity': "'Infinity'::float8",
    'not_a_number': "'NaN'::float8",
    'double': 'cast({0} as float8)',
    'text': 'cast({0} as text)',
    'is_single': "pg_typeof({0}) = 'real'::regtype",
    'is_text': "pg_typeof({0}) in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype)",
    'is_time': "pg_typeof({0}) in ('date'::regtype, 'timestamp'::regtype, 'timestamptz'::regtype)",
    'is_number': "cast({0} as float8) <> 'NaN'",
    'float_is_number': "{0} <> 'NaN'",
    'is_number_fails_on_text': true,
    'widened_score': '{0} + 0',
    'log10': 'log({0})',
    'fails_on_underflow': true,
    'in_utc': {'date': 'cast({0} as timestamp)', 'timestamp': '{0}', 'instant': "timezone('UTC', {0})",
        '': "case when pg_typeof({0}) = 'timestamptz'::regtype
            then timezone('UTC', cast({0} as timestamptz)) else cast({0} as timestamp) end"},
    'later': "{0} + {1} * interval '1 {2}'",
    'same': 'array[{0}] = array[{1}]',
    'same_across_types': 'to_jsonb(array[{0}]) = to_jsonb(array[{1}])',
    'has_safe_joins': false,
    'numbers': '(select generate_series(0, cast({0} as integer) - 1) as {1})',
    'kept': 'as materialized',
    'streamed': 'as not materialized',
    'fence': "\n    offset '0'",
    'groups_by_sorting': true,
    'is_among': '{0} = (select array_agg({1} order by {1}) from {2} where {1} is not null)[
        width_bucket({0}, (select array_agg({1} order by {1}) from {2} where {1} is not null))]',
    'has_recursion': true,
    'plans': ['group', 'ranges', 'gaps'],
    'may_probe': true,
}) }}{% endmacro %}
