{# Counts the rows that are alike in `columns`, the last of which is the label. `input` is changed to match. #}
{% macro folded_rows(input, name, relation, columns) -%}
{#- If the only check is of the score's type, that can wait until the rows are few. -#}
{%- set waits = input.row_checks | length == 1 and not input.listed -%}
{%- set fault = 'case when ' ~ sqlroc.is_text('sqlroc_score') ~ ' then 1 end' if waits else 'min(sqlroc_fault)' -%}
{{ name }} {{ sqlroc.kept() }} (
    {%- if input.is_binary and input.cut is none %}
    {#- Adding up 0s and 1s is quicker than grouping by them, and gives counts per score. #}
    {%- set amounts = ('sqlroc_positives', 'sqlroc_negatives') %}
    {%- do input.update(shape='score counts', is_binary=false, measures={'': amounts}, cases=amounts) %}
    select
        {{ columns[:-1] | join(', ') }}, {{ fault }} as sqlroc_fault,
        cast(sum(sqlroc_label) as bigint) as sqlroc_positives, count(*) - sqlroc_positives as sqlroc_negatives
    from {{ relation }}
    group by {{ columns[:-1] | join(', ') }}
    {%- else %}
    {%- do input.update(measures={'': ('sqlroc_count', 'sqlroc_count')}, cases=('sqlroc_count', 'sqlroc_count')) %}
    select {{ columns | join(', ') }}, {{ fault }} as sqlroc_fault, count(*) as sqlroc_count
    from {{ relation }}
    {#- DuckDB groups a little faster with the label first. #}
    group by {{ columns | reverse | join(', ') }}
    {%- endif %}
)
{%- endmacro %}
