{# From the source to `name`, for macros that need no order: rows_of_all_scores, and the score as a double, p. #}
{% macro scored_rows(input, name, amounts, bins=none) -%}
{%- do input.update(plan='unsorted') -%}
{{ sqlroc.clean_rows(input) }},

{{ name }} as (
    select r.*, {{ sqlroc.as_double('score') }} as p
    from ({{ sqlroc.rows_of_all_scores(input, amounts, bins) }}
    ) as r
)
{%- endmacro %}


{#
    The clean rows of every score, one under another, with these amounts and, given `bins`, their
    uniform bin. One more row per curve has a NULL score and holds n_missing.
#}
{% macro rows_of_all_scores(input, amounts, bins=none) -%}
    {%- for score in input.scores %}
        {%- set lead = sqlroc.leading(input.source_keys) ~ (sqlroc.text_literal(score.name) ~ ' as sqlroc_model, ' if input.listed else '') %}
        {{ 'union all ' if not loop.first }}select {{ lead }}{{ sqlroc.listed_score(input, score.column) }} as score, {{ sqlroc.leading(amounts) }}0 as n_missing
        {%- if bins is not none %},
            {{ sqlroc.uniform_bin(score.column, bins) }} as bin
        {%- endif %}
        from sqlroc_rows
        union all select {{ lead }}null, {{ '0, ' * amounts | length }}n_missing{{ ', null' if bins is not none }} from sqlroc_groups
    {%- endfor %}
{%- endmacro %}
