{#
    Puts listed scores one under another, and changes `input` to one nameless score with the model
    as a key. Where stages are computed again at each use, a chain for each score would read the
    source once more for each, and soon pass the engine's limit on stages.
#}
{% macro stacked_scores(input, carried=[]) -%}
{%- set models = [] -%}
{%- for score in input.scores %}{% do models.append([sqlroc.text_literal(score.name), loop.index]) %}{% endfor -%}
sqlroc_model_list as (
    select column1 as sqlroc_model, column2 as sqlroc_place from ({{ sqlroc.constant_rows(models, ['column1', 'column2']) }}) as sqlroc_listed
),

sqlroc_stacked_rows as (
    select {{ sqlroc.leading(input.curve_keys + carried + sqlroc.amount_columns(input).split()) }}{{ sqlroc.of_each_score(input, '') }} as sqlroc_score
    from {{ input.rows_relation }} cross join sqlroc_model_list
),

sqlroc_stacked_groups as (
    select {{ sqlroc.leading(input.curve_keys) }}n_missing{{ ', ' ~ sqlroc.of_each_score(input, '_is_single') ~ ' as sqlroc_score_is_single' if input.keeps_width }}
    from {{ input.groups_relation }} cross join sqlroc_model_list
)
{%- do input.update(scores=[{'name': none, 'column': 'sqlroc_score'}], source_keys=input.curve_keys,
    rows_relation='sqlroc_stacked_rows', groups_relation='sqlroc_stacked_groups') -%}
{%- endmacro %}


{# The listed score, or its column with `suffix`, that the column `place` numbers. #}
{% macro of_each_score(input, suffix, place='sqlroc_place') -%}
    case {{ place }}{% for score in input.scores %} when {{ loop.index }} then {{ score.column ~ suffix if suffix else sqlroc.listed_score(input, score.column) }}{% endfor %} end
{%- endmacro %}
