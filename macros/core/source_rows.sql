{#
    The only stage that reads the user's table. It filters, gives every column an internal name,
    orients the scores and numbers each row's first fault.
#}
{% macro source_rows(input) -%}
{%- set columns = {} -%}
{%- set model = sqlroc.as_text(input.model) if input.model is not none else none -%}
{%- for key in input.source_keys %}{% do columns.update({key: input.key_values[loop.index0]}) %}{% endfor -%}
{%- for score in input.scores -%}
    {%- set value = sqlroc.oriented(input, score, score.value, model) -%}
    {%- if input.cut is not none and input.shape != 'threshold counts' -%}
        {%- set value = sqlroc.cuts_reached(input, score, model) -%}
    {%- elif input.decimals is not none -%}
        {%- set value = sqlroc.rounded_down(score.value, value, input.decimals) -%}
    {%- endif -%}
    {%- do columns.update({score.column: sqlroc.exact_score(value)}) -%}
    {%- if input.keeps_width or input.shape == 'threshold counts' -%}
        {%- do columns.update({score.column ~ '_is_single': 'case when ' ~ (sqlroc.is_single(score.value) or 'false') ~ ' then 1 else 0 end'}) -%}
    {%- endif -%}
{%- endfor -%}
{%- if input.shape == 'labels' %}{% do columns.update(sqlroc_label=input.label) %}{% endif -%}
{%- do columns.update(input.row_values) -%}
{%- set folded = sqlroc.folds_rows(input) -%}
{%- set reshaped = folded or input.id is not none -%}

{%- if input.cut is not none and 'threshold' not in input.cut -%}
{{ sqlroc.threshold_list(input) }},

{% endif -%}
{% set reading -%}
    select
        {{ sqlroc.select_list(columns) }},
        {% if input.row_checks -%}
        case
            {%- for check in input.row_checks %}
            when {{ check.when }} then {{ loop.index }}
            {%- endfor %}
        end
        {%- else %}{{ sqlroc.as_whole('null') }}{% endif %} as sqlroc_fault
    from {{ input.source }}
    {%- if input.cut is not none and 'array' in input.cut %}
    cross join sqlroc_threshold_arrays
    {%- endif %}
    {%- if input.filters %}
    where {{ input.filters | join('\n        and ') }}
    {%- endif %}
{%- endset -%}
sqlroc_{{ 'read' if reshaped else 'source' }} {{ sqlroc.streamed() }} (
    {{ reading }}
)
{%- if sqlroc.repeats_source(input) and not reshaped %},
{%- do input.update(second_reading='sqlroc_source_again') %}

sqlroc_source_again {{ sqlroc.streamed() }} (
    {{ reading }}
)
{%- elif folded %},

{{ sqlroc.folded_rows(input, 'sqlroc_source', 'sqlroc_read', columns | list) }}
{%- elif reshaped %},

{{ sqlroc.paired_rows(input, 'sqlroc_source', 'sqlroc_read', columns | list) }}
{%- endif %}
{%- endmacro %}


{# Whether a row has every number that it needs. Its label is judged apart. #}
{% macro is_complete(input) -%}
    {%- for score in input.scores %}{{ ' and ' if not loop.first }}{{ sqlroc.is_number(score.column) }}{% endfor -%}
    {%- for condition in input.complete %} and {{ condition }}{% endfor -%}
{%- endmacro %}


{% macro unstable_source_message() -%}
    sqlroc: the source gave different rows when read again, as a random sample does. Store it in a table, or pass plan='group'.
{%- endmacro %}
