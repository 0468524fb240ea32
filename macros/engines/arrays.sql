{# Leaves for sorted arrays of doubles: the range plan's boundaries, a fit's blocks, and thresholds given at run time. #}

{# An aggregate: the column's values as an ascending array. #}
{% macro ascending_array(value) -%}
    {%- if target.type in ('spark', 'databricks') -%} sort_array(collect_list({{ value }}))
    {%- elif target.type == 'snowflake' -%} array_agg({{ value }}) within group (order by {{ value }})
    {%- else -%} array_agg({{ value }} order by {{ value }})
    {%- endif -%}
{%- endmacro %}


{# How many items of an ascending array are at or below `value`. Empty on engines that have no such function. #}
{% macro items_reached(value, array) -%}
    {%- if target.type in ('postgres', 'trino', 'athena') -%} width_bucket({{ value }}, {{ array }})
    {%- elif target.type == 'bigquery' -%} range_bucket({{ value }}, {{ array }})
    {%- endif -%}
{%- endmacro %}


{#
    A SELECT of `columns` from `relation`, and as sqlroc_reached that count for an array of fewer than
    2 ^ `halvings` items. A subquery for each halving is compiled, where a lambda would be interpreted.
#}
{% macro with_items_reached(columns, relation, value, array, halvings) -%}
    {%- if sqlroc.items_reached(value, array) -%}
    select {{ columns }}, {{ sqlroc.items_reached(value, array) }} as sqlroc_reached from {{ relation }}
    {%- else -%}
    {%- for power in range(halvings) -%}
    select {{ columns }}, sqlroc_reached + case when {{ sqlroc.item_of(array, 'sqlroc_reached + ' ~ 2 ** power) }} <= {{ value }} then {{ 2 ** power }} else 0 end as sqlroc_reached from (
    {% endfor -%}
    select *, 0 as sqlroc_reached from {{ relation }}{{ ') as sqlroc_halved' * halvings }}
    {%- endif -%}
{%- endmacro %}


{# The item at a place from 1; NULL past the end. #}
{% macro item_of(array, place) -%}
    {%- if target.type == 'duckdb' -%} {{ array }}[{{ place }}]
    {%- elif target.type == 'snowflake' -%} get({{ array }}, {{ place }} - 1)::double
    {%- else -%} try_element_at({{ array }}, {{ place }})
    {%- endif -%}
{%- endmacro %}


{# A number that is the same for equal values and has nothing to do with their order. #}
{% macro scrambled(value) -%}
    {%- if target.type in ('trino', 'athena') -%} from_big_endian_64(xxhash64(to_ieee754_64({{ value }})))
    {%- elif target.type == 'bigquery' -%} farm_fingerprint(cast({{ value }} as string))
    {%- elif target.type == 'postgres' -%} hashfloat8({{ value }})
    {%- elif target.type in ('spark', 'databricks') -%} xxhash64({{ value }})
    {%- else -%} hash({{ value }})
    {%- endif -%}
{%- endmacro %}


{# An aggregate: `value` in the row where `key` is least. #}
{% macro value_at_least(value, key) -%}
    {%- if target.type == 'postgres' -%} (min(array[{{ key }}, {{ value }}]))[2]
    {%- else -%} min_by({{ value }}, {{ key }})
    {%- endif -%}
{%- endmacro %}


{# The installed SQL macros take `thresholds` as an array, which only DuckDB and PostgreSQL have to read. #}
{% macro array_rows(array) -%}
    select distinct unnest({{ array }}) as column1
{%- endmacro %}
