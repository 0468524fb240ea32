{#
    The stages every macro opens with. They end in sqlroc_groups and in sqlroc_rows: the usable
    rows, with their keys, their scores, and each measure as `positives` and `negatives`.
#}
{% macro clean_rows(input) -%}
{%- do sqlroc.trust_binary_label(input) -%}
{{ sqlroc.source_rows(input) }},

{{ sqlroc.checked_groups(input) }},

{% set labelled = input.shape == 'labels' -%}
{% set source = input.get('second_reading', 'sqlroc_source') -%}
/* The usable rows. */
sqlroc_rows {{ sqlroc.streamed() }} (
    select
        {{ sqlroc.leading(input.source_keys + input.scores | map(attribute='column') | list + (['sqlroc_id'] if input.id is not none else [])) }}
        {{- 'outcome,' if labelled }}
        {%- for suffix, (positives, negatives) in input.measures.items() %}
        {{ sqlroc.times('outcome' if labelled else '1', positives) }} as positives{{ suffix }},
        {{ sqlroc.times('(1 - outcome)' if labelled else '1', negatives) }} as negatives{{ suffix }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- if not labelled %}
    from sqlroc_source
    {%- elif input.is_binary %}
    from (select *, {{ sqlroc.as_small('sqlroc_label') }} as outcome from {{ source }})
    {%- elif sqlroc.joins_labels() %}
    from {{ source }}
    {%- if sqlroc.folds_rows(input) and not input.source_keys %}
    join sqlroc_labels using (sqlroc_label)
    {%- else %}
    {#- No two labels have so many spellings. The limit tells the planner which side is small. #}
    join (select distinct sqlroc_label, {{ sqlroc.as_small('outcome') }} as outcome from sqlroc_labels limit 100000) as sqlroc_outcomes using (sqlroc_label)
    {%- endif %}
    {%- else %}
    from (
        select s.*, {{ sqlroc.outcome_of(input, 'sqlroc_label') }} as outcome
        from sqlroc_source as s
    ) as sqlroc_outcomes
    {%- endif %}
    where {{ 'outcome is not null and ' if labelled }}{{ sqlroc.is_complete(input) }}
)
{%- endmacro %}


{# The columns of sqlroc_rows that add up, between spaces. #}
{% macro amount_columns(input) -%}
    {% for suffix in input.measures %}positives{{ suffix }} negatives{{ suffix }} {% endfor %}
{%- endmacro %}
