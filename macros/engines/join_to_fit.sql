{#
    How `calibrate` joins the user's rows, sqlroc_new, to their fit, sqlroc_map. Given the row's
    `score`, the fit is isotonic: the row meets the last block that starts at or below it.
#}
{% macro join_to_fit(rows, conditions, score) -%}
    {%- if target.type == 'duckdb' -%}
        {{ sqlroc.join_in_row_order(rows, conditions, score) }}
    {%- else -%}
        {#- BigQuery's outer joins need an equality. -#}
        {%- set tagged = target.type == 'bigquery' -%}
        {%- set terms = conditions + (['sqlroc_row = sqlroc_found'] if tagged else [])
            + ([score ~ ' >= sqlroc_from', '(sqlroc_next_low is null or ' ~ score ~ ' < sqlroc_next_low)'] if score else []) -%}
(select *{{ ', 1 as sqlroc_row' if tagged }} from {{ rows }}) as sqlroc_new
left join sqlroc_map on {{ terms | join(' and ') or '1 = 1' }}
    {%- endif -%}
{%- endmacro %}


{# DuckDB's ASOF join sorts the rows by score. With no groups, a search among the blocks' starts is far quicker. #}
{% macro join_in_row_order(rows, conditions, score) -%}
    {%- set numbered = 'select *, row_number() over () as sqlroc_row from ' ~ rows -%}
    {%- if score and not conditions -%}
(
    select * exclude (sqlroc_sought, sqlroc_starts, sqlroc_reached) replace ({'place': sqlroc_row, 'start': sqlroc_starts[sqlroc_reached]} as sqlroc_row)
    from (
    {{ sqlroc.with_items_reached('* exclude (sqlroc_reached)',
        '(select *, ' ~ score ~ ' as sqlroc_sought from (' ~ numbered ~ '))\n    cross join (select ' ~ sqlroc.ascending_array('sqlroc_from') ~ ' as sqlroc_starts from sqlroc_map)',
        'sqlroc_sought', 'sqlroc_starts', 30) }}
    )
) as sqlroc_new
left join sqlroc_map on sqlroc_row['start'] = sqlroc_from
order by sqlroc_row['place']
    {%- else -%}
({{ numbered }}) as sqlroc_new
{{ 'asof ' if score }}left join sqlroc_map on {{ (conditions + ([score ~ ' >= sqlroc_from'] if score else [])) | join(' and ') or '1 = 1' }}
order by sqlroc_row
    {%- endif -%}
{%- endmacro %}


{# Every column of the user's rows, less the one that join_to_fit adds. #}
{% macro columns_of_new_rows() -%}
    sqlroc_new.*{{ {'duckdb': ' exclude (sqlroc_row)', 'bigquery': ' except (sqlroc_row)'}.get(target.type, '') }}
{%- endmacro %}
