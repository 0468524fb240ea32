{# Leaves for numbers: the few expressions that engines spell differently. #}

{% macro as_double(value) -%}
    {%- set types = {'postgres': 'double precision', 'redshift': 'double precision', 'bigquery': 'float64', 'sqlite': 'real'} -%}
    {%- if target.type == 'clickhouse' -%} {{ 'cast(null as Nullable(Float64))' if value == 'null' else 'toFloat64(' ~ value ~ ')' }}
    {%- else -%} cast({{ value }} as {{ types.get(target.type, 'double') }})
    {%- endif -%}
{%- endmacro %}


{# For values that are already whole. Sums come back as 128-bit, decimal or unsigned otherwise. #}
{% macro as_whole(value) -%}
    {%- if target.type == 'clickhouse' -%} toInt64({{ value }})
    {%- else -%} cast({{ value }} as {{ 'signed' if target.type == 'mysql' else 'bigint' }})
    {%- endif -%}
{%- endmacro %}


{# For 0 and 1. DuckDB sorts a narrow column faster. #}
{% macro as_small(value) -%}
    {{ 'cast(' ~ value ~ ' as tinyint)' if target.type == 'duckdb' else value }}
{%- endmacro %}


{% macro as_single(value) -%}
    {%- if target.type == 'clickhouse' -%} toFloat32({{ value }})
    {%- else -%} cast({{ value }} as {{ 'float' if target.type in ('mysql', 'spark', 'databricks') else 'real' }})
    {%- endif -%}
{%- endmacro %}


{# Whether a column is a 4-byte float. Empty on engines that have none. #}
{% macro is_single(column) -%}
    {%- if target.type == 'duckdb' -%} typeof({{ column }}) = 'FLOAT'
    {%- elif target.type == 'postgres' -%} pg_typeof({{ column }}) = cast('real' as regtype)
    {%- elif target.type in ('spark', 'databricks') -%} typeof({{ column }}) = 'float'
    {%- elif target.type in ('trino', 'athena') -%} typeof({{ column }}) = 'real'
    {%- elif target.type == 'clickhouse' -%} toTypeName({{ column }}) like '%Float32%'
    {%- elif target.type == 'redshift' -%}
        {#- No typeof here, but only a REAL narrows a constant that it is combined with. -#}
        abs({{ sqlroc.as_double('coalesce(0.1, ' ~ column ~ ')') }} - 0.1) > 1e-10
    {%- elif target.type == 'mysql' -%}
        {#- No typeof here, but only a FLOAT loses digits on its way through text. -#}
        {{ sqlroc.as_double(sqlroc.as_text(column)) }} <> {{ column }}
    {%- endif -%}
{%- endmacro %}


{# Whether a value is text. Empty on engines that refuse arithmetic on text by themselves. #}
{% macro is_text(column) -%}
    {%- if target.type == 'duckdb' -%} typeof({{ column }}) = 'VARCHAR'
    {%- elif target.type == 'postgres' -%} pg_typeof({{ column }}) in (cast('text' as regtype), cast('varchar' as regtype), cast('bpchar' as regtype))
    {%- elif target.type == 'sqlite' -%} typeof({{ column }}) in ('text', 'blob')
    {%- elif target.type == 'mysql' -%} charset({{ column }}) <> 'binary'
    {%- elif target.type in ('spark', 'databricks') -%} typeof({{ column }}) like 'string%'
    {%- elif target.type in ('trino', 'athena') -%} typeof({{ column }}) like '%char%'
    {%- elif target.type == 'clickhouse' -%} toTypeName({{ column }}) like '%String%'
    {%- elif target.type == 'redshift' -%} cast(case when 1 = 0 then {{ column }} else '01' end as varchar) = '01'
    {%- elif target.type == 'snowflake' -%} is_varchar(to_variant({{ column }}))
    {%- endif -%}
{%- endmacro %}


{# Neither NULL nor NaN. Never NULL itself. SQLite and MySQL cannot store a NaN. #}
{% macro is_number(value) -%}
    {%- set double = sqlroc.as_double(value) -%}
    {%- if target.type in ('sqlite', 'mysql') -%} {{ value }} is not null
    {%- else -%} ({{ value }} is not null and {% if target.type == 'duckdb' -%} not isnan(try_cast({{ value }} as double))
        {%- elif target.type in ('spark', 'databricks') -%} not isnan({{ double }})
        {%- elif target.type == 'clickhouse' -%} not isNaN({{ double }})
        {%- elif target.type in ('trino', 'athena', 'bigquery') -%} not is_nan({{ double }})
        {%- elif target.type == 'postgres' -%} {{ double }} <> {{ sqlroc.not_a_number() }}
        {%- else -%} {{ double }} between -{{ sqlroc.infinity() }} and {{ sqlroc.infinity() }}
        {%- endif %})
    {%- endif -%}
{%- endmacro %}


{% macro infinity() -%}
    {%- if target.type == 'sqlite' -%} 9e999
    {%- elif target.type == 'mysql' -%} 1.7976931348623157e308
    {%- elif target.type == 'snowflake' -%} {{ sqlroc.as_double("'inf'") }}
    {%- else -%} {{ sqlroc.as_double("'Infinity'") }}
    {%- endif -%}
{%- endmacro %}


{# Past this a number counts as infinite. MySQL has no infinity, and Redshift reads a bare 1e300 as a decimal. #}
{% macro huge() -%}
    {{ sqlroc.real_number(1e300) }}
{%- endmacro %}


{% macro not_a_number() -%}
    {{ 'null' if target.type in ('sqlite', 'mysql') else sqlroc.as_double("'NaN'") }}
{%- endmacro %}


{# A double constant. PostgreSQL and its relatives read 0.7e0 as a decimal. #}
{% macro double_literal(digits) -%}
    {%- if target.type in ('postgres', 'redshift', 'snowflake') -%} {{ sqlroc.as_double("'" ~ digits ~ "'") }}
    {%- else -%} {{ digits }}{{ '' if 'e' in digits else 'e0' }}
    {%- endif -%}
{%- endmacro %}


{# DuckDB's unary minus overflows on unsigned columns. #}
{% macro negate(value) -%}
    {%- if target.type == 'duckdb' -%} (cast(0 as bigint) - ({{ value }}))
    {%- else -%} (-({{ value }}))
    {%- endif -%}
{%- endmacro %}


{# A score fit to group by. ClickHouse keeps -0.0 apart from 0.0, MySQL sends a FLOAT with six digits, and on BigQuery the sum refuses text. #}
{% macro exact_score(value) -%}
    {{ '(' ~ value ~ ' + 0)' if target.type in ('bigquery', 'clickhouse', 'mysql') else value }}
{%- endmacro %}


{# A score fit to share a column with other listed ones. Beside a 4-byte float, an integer would be narrowed. #}
{% macro listed_score(input, value) -%}
    {%- if not input.listed or input.cut is not none or target.type in ('bigquery', 'mysql', 'snowflake', 'sqlite') -%} {{ value }}
    {%- elif target.type in ('postgres', 'redshift') -%} ({{ value }} + 0)
    {%- elif target.type == 'duckdb' -%}
        {{ sqlroc.by_type(value, {'FLOAT': sqlroc.as_double(value)}, value) }}
    {%- else -%} {{ sqlroc.as_double(value) }}
    {%- endif -%}
{%- endmacro %}


{# On DuckDB, the choice whose pattern matches the type of `typed`. A struct's field is picked when the query is bound, so it keeps its own type. #}
{% macro by_type(typed, choices, otherwise) -%}
    {%- set type_is = 'typeof(' ~ typed ~ ') similar to' -%}
    struct_extract(struct_pack(
        {%- for pattern, value in choices.items() %}
        type_{{ loop.index }} := case when {{ type_is }} '{{ pattern }}' then {{ value }} end,
        {%- endfor %}
        other := {{ otherwise }}
    ), case {% for pattern in choices %}when {{ type_is }} '{{ pattern }}' then 'type_{{ loop.index }}' {% endfor %}else 'other' end)
{%- endmacro %}


{# NULL if either is NULL, on every engine. #}
{% macro larger(a, b) -%}
    case when {{ a }} >= {{ b }} then {{ a }} when {{ a }} < {{ b }} then {{ b }} end
{%- endmacro %}


{% macro smaller(a, b) -%}
    case when {{ a }} <= {{ b }} then {{ a }} when {{ a }} > {{ b }} then {{ b }} end
{%- endmacro %}


{# ClickHouse's ln and exp are approximations to about nine digits; log2 and exp2 are exact. #}
{% macro natural_log(value) -%}
    {%- if target.type == 'clickhouse' -%} (log2({{ value }}) * 0.6931471805599453)
    {%- else -%} ln({{ value }})
    {%- endif -%}
{%- endmacro %}


{% macro exponential(value) -%}
    {%- if target.type == 'clickhouse' -%} exp2(({{ value }}) * 1.4426950408889634)
    {%- else -%} exp({{ value }})
    {%- endif -%}
{%- endmacro %}


{# ClickHouse gives 0 for an empty frame or an unmatched join, unless the column may hold NULL. #}
{% macro nullable(value) -%}
    {{ 'toNullable(' ~ value ~ ')' if target.type == 'clickhouse' else value }}
{%- endmacro %}


{# A factor so small that a product with it is 0. PostgreSQL calls that an error. #}
{% macro without_underflow(value) -%}
    {{ 'case when ' ~ value ~ ' > ' ~ sqlroc.real_number(1e-100) ~ ' then ' ~ value ~ ' else 0 end' if target.type in ('postgres', 'redshift') else value }}
{%- endmacro %}


{# A number that a tool pastes in. DuckDB 1.5 may turn a 17-digit decimal into the wrong double, but not its text. #}
{% macro pasted_number(value) -%}
    {{ sqlroc.as_double(sqlroc.as_text(value)) if target.type == 'duckdb' else '(' ~ value ~ ')' }}
{%- endmacro %}
