{# One row for each distinct value of `columns`, the label last, with its count. `input` is changed to match. #}
{% macro folded_rows(input, name, relation, columns) -%}
{#- If the only check is of the score's type, that can wait until the rows are few. -#}
{%- set waits = input.row_checks | length == 1 and not input.listed -%}
{%- set fault = 'case when ' ~ sqlroc.is_text('sqlroc_score') ~ ' then 1 end' if waits else 'min(sqlroc_fault)' -%}
{{ name }} {{ sqlroc.kept() }} (
    {%- if input.arguments.get('sums_labels') and input.positive is none and input.cut is none and not input.names_classes %}
    {{ sqlroc.summed_labels(input, relation, columns[:-1] | join(', '), fault) }}
    {%- else %}
    {%- do input.update(measures={'': ('sqlroc_count', 'sqlroc_count')}, cases=('sqlroc_count', 'sqlroc_count')) %}
    select {{ columns | join(', ') }}, {{ fault }} as sqlroc_fault, count(*) as sqlroc_count
    from {{ relation }}
    {#- DuckDB groups a little faster with the label first. #}
    group by {{ columns | reverse | join(', ') }}
    {%- endif %}
)
{%- endmacro %}


{#
    Integer labels that DuckDB's statistics show to be 0 or 1 need no reading, and add up to counts
    per score. The planner drops the filter, unless the table has changed since Python's probe.
#}
{% macro summed_labels(input, relation, cell, fault) -%}
    {%- set amounts = ('sqlroc_positives', 'sqlroc_negatives') -%}
    {%- do input.update(shape='score counts', measures={'': amounts}, cases=amounts) -%}
    select
        {{ cell }}, {{ fault }} as sqlroc_fault,
        cast(sum(sqlroc_label) as bigint) as sqlroc_positives, count(*) - sqlroc_positives as sqlroc_negatives
    from {{ relation }}
    where sqlroc_label between 0 and 1 or error({{ sqlroc.text_literal(sqlroc.unstable_source_message()) }})
    group by {{ cell }}
{%- endmacro %}
