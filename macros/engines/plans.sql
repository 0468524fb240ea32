{#
    The counting plans. Each turns clean rows into the same running totals.

    group   counts per score, then one window. Portable, and fastest where scores tie.
    sort    DuckDB: one sort of the rows, then streaming sums. Fastest on distinct scores.
    ranges  counts per score, then a window per range of scores. No worker sees them all.
    unsorted  for macros that need no running totals; not the user's to choose.
    auto    DuckDB picks group or sort from a sample; distributed engines take ranges.
#}

{% macro read_plan(input, plan) -%}
    {%- set distributed = ['athena', 'bigquery', 'databricks', 'snowflake', 'spark', 'trino'] -%}
    {%- set plans = ['auto', 'group']
        + (['sort'] if target.type == 'duckdb' else [])
        + (['ranges'] if target.type in distributed + ['duckdb', 'postgres'] else []) -%}
    {%- do sqlroc.require_choice('plan on ' ~ target.type, plan, plans) -%}
    {%- if plan == 'auto' and target.type != 'duckdb' -%}
        {%- set plan = 'ranges' if target.type in distributed else 'group' -%}
    {%- endif -%}
    {%- do input.update(plan=plan) -%}
{%- endmacro %}


{# Falls back to `group` where the plan asked for has nothing to gain. Call once the input is complete. #}
{% macro settle_plan(input) -%}
    {#- Subtracting one group's offset from a stream of fractional sums would cost a small group its digits. -#}
    {%- set can_stream = input.shape == 'labels' and input.decimals is none and not (input.source_keys and input.fractional) -%}
    {%- if input.cut is not none or (input.plan in ('auto', 'sort') and not can_stream) -%}
        {%- do input.update(plan='group') -%}
    {%- endif -%}
{%- endmacro %}


{# For macros that read the early stages again, which DuckDB's two-plan query hides. Sorting is never far behind. #}
{% macro settle_open_plan(input) -%}
    {%- do input.update(plan='sort' if input.plan == 'auto' else input.plan) -%}
    {%- do sqlroc.settle_plan(input) -%}
{%- endmacro %}


{# Every class's curve holds all the cases, so one stream can serve them unless groups or weights make some sums tiny. #}
{% macro settle_class_plan(input) -%}
    {%- if input.plan in ('auto', 'sort') -%}
        {%- do input.update(plan='group' if input.source_keys or input.fractional else 'sort') -%}
    {%- endif -%}
{%- endmacro %}


{# The fits repeat a step that holds windows or aggregates, which other engines' recursion forbids. #}
{% macro require_recursion(macro) -%}
    {%- if target.type not in ('duckdb', 'postgres') -%}
        {%- do sqlroc.refuse(macro ~ ' cannot run on ' ~ target.type ~ ': it needs the recursion of DuckDB or PostgreSQL. Fit there on the output of score_counts; calibrate runs everywhere.') -%}
    {%- endif -%}
{%- endmacro %}


{% macro running_totals(input, name, score, detail) -%}
    {%- if input.plan == 'sort' -%} {{ sqlroc.sort_plan(input, name, score, detail) }}
    {%- elif input.plan == 'ranges' -%} {{ sqlroc.range_plan(input, name, score) }}
    {%- else -%} {{ sqlroc.group_plan(input, name, score) }}
    {%- endif -%}
{%- endmacro %}


{# 'yes' where the rows of the one curve come in its order, and so need no sort. Call after `curve`. #}
{% macro comes_in_order(input) -%}
    {{ 'yes' if input.plan in ('auto', 'sort') and not input.curve_keys }}
{%- endmacro %}


{# 'yes' where rows are first folded into (score, label, count), so that the source is read once. #}
{% macro folds_rows(input) -%}
    {{ 'yes' if target.type in ('duckdb', 'postgres') and input.plan == 'group' and input.shape == 'labels' and input.scores | length == 1 and not input.row_values }}
{%- endmacro %}


{# 'yes' where the source's stage is written out twice: DuckDB copies a data frame that one stage reads for two others. #}
{% macro repeats_source(input) -%}
    {{ 'yes' if input.plan == 'sort' }}
{%- endmacro %}


{# 'yes' where a join to the few distinct labels beats reading each row's label as text. #}
{% macro joins_labels() -%}
    {{ 'yes' if target.type in ('duckdb', 'postgres') }}
{%- endmacro %}
