{#
    DuckDB 2 takes Parquet's statistics, which leave NaN out, as proof that isnan is false; it runs isfinite.
    Its unary minus overflows on unsigned columns. 1.5 may turn a pasted 17-digit decimal into the wrong
    double, but not its text. A struct's field is picked when the query is bound, so it keeps its own type.
    Under a limit that is a plain number it fetches the rows by a join, which takes twice as long.
#}
{% macro dialect_duckdb() %}{{ return({
    'pasted_number': 'cast(cast({0} as varchar) as double)',
    'is_single': "typeof({0}) = 'FLOAT'",
    'is_integer': "typeof({0}) like '%INT%'",
    'is_text': "typeof({0}) similar to 'VARCHAR|ENUM.*'",
    'is_time': "typeof({0}) similar to 'DATE|TIMESTAMP.*'",
    'is_number': '(isfinite(try_cast({0} as double)) or isinf(try_cast({0} as double)))',
    'float_is_number': '(isfinite({0}) or isinf({0}))',
    'widened_score': "struct_extract({a: cast({0} as double), b: {0}}, if(typeof({0}) = 'FLOAT', 'a', 'b'))",
    'negated': 'cast(0 as bigint) - {0}',
    'in_utc': {'date': '{0}', 'timestamp': '{0}', 'instant': 'make_timestamp(epoch_us({0}))',
        '': "if(typeof({0}) like '%ZONE',
            make_timestamp(epoch_us(try_cast({0} as timestamptz))), try_cast({0} as timestamp))"},
    'later': "{0} + {1} * interval '1 {2}'",
    'same_across_types': 'row({0}) is not distinct from row({1})',
    'numbers': '(select range as {1} from range(cast({0} as bigint)))',
    'limit': 'limit (select {0})',
    'without_column': ' exclude ({0})',
    'kept': 'as materialized',
    'streamed': 'as not materialized',
    'has_recursion': true,
    'searches_lists': true,
    'fail': 'error({0})',
    'plans': ['group', 'ranges', 'sort'],
    'may_probe': true,
}) }}{% endmacro %}
