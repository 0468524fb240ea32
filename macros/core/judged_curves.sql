{#
    From the source to `name`: one row per curve with its areas and one threshold's counts, from a
    single sort. That threshold is input.judged if given, else the best one; best_threshold,
    best_next_score, n_tied and, given costs, lowest_cost always describe the best one.
    The leaderboard and the reports are made from it.
#}
{% macro judged_curves(input, name, detail=none) -%}
{%- set keys = input.curve_keys -%}
{%- set judged = 'j' if input.judged is not none else 'b' -%}
{%- set counts = [] -%}
{%- do sqlroc.add_counts(counts, input) -%}
{{ sqlroc.curve(input, 'sqlroc_full_curve', detail or input.choice.detail, cohort=true) }},

sqlroc_curve {{ sqlroc.kept() }} (select * from sqlroc_full_curve),

{{ sqlroc.areas(input, 'sqlroc_areas', 'sqlroc_curve', ranking=true) }},

{{ sqlroc.chosen_rows(input, 'sqlroc_chosen', 'sqlroc_curve') }},
{%- if input.judged is not none %}

{{ sqlroc.judged_rows(input, 'sqlroc_judged', 'sqlroc_curve') }},
{%- endif %}

{{ name }}_joined as (
    select
        {{ sqlroc.leading(keys + ['n_positive', 'n_negative', 'n_missing', 'auc', 'average_precision', 'ks']
            + (['auc_variance', 'positive_cases', 'negative_cases'] if input.confidence is not none else []), 'a') }}
        {{ sqlroc.leading(counts, judged) }}
        {{ 'b.threshold' if judged == 'b' else sqlroc.threshold_of(input, none, input.judged, 'a.sqlroc_model') }} as threshold,
        {{ 'b.lowest_cost as lowest_cost, ' if input.costs is not none }}b.threshold as best_threshold, b.n_tied as n_tied,
        {{ sqlroc.oriented(input, none, 'b.next_score', 'a.sqlroc_model') }} as best_next_score, b.is_single as is_single
    from sqlroc_areas as a
    {{ sqlroc.join_on('(select c.*' ~ (', ' ~ sqlroc.total_cost(input) ~ ' as lowest_cost' if input.costs is not none else '') ~ ' from sqlroc_chosen as c)', 'b', 'a', keys) }}
    {%- if input.judged is not none %}
    {{ sqlroc.join_on('sqlroc_judged', 'j', 'a', keys) }}
    {%- endif %}
),

{{ sqlroc.with_constants(input, name, name ~ '_joined') }}
{%- endmacro %}


{# Call before judged_curves. A `threshold` of '' is none given. #}
{% macro read_judging(input, threshold, cost_fn, cost_fp, cost_tp, cost_tn) -%}
    {%- if threshold != '' -%}
        {%- if (threshold.values() if threshold is mapping else [threshold]) | select('string') | rejectattr('is_scalar', 'defined') | list -%}
            {%- do sqlroc.refuse('threshold must be a number here, or one per model. confusion_matrix takes a column.') -%}
        {%- endif -%}
        {%- do sqlroc.check_threshold(input, threshold) -%}
        {%- do input.update(judged={'threshold': threshold}) -%}
    {%- endif -%}
    {%- do input.update(keeps_width=true) -%}
    {%- do sqlroc.read_costs(input, cost_fn, cost_fp, cost_tp, cost_tn) -%}
    {%- do sqlroc.read_choice(input, none, none, none, none, none) -%}
{%- endmacro %}


{# The row of each curve whose counts are those of the threshold input.judged. #}
{% macro judged_rows(input, name, relation) -%}
{%- set given = sqlroc.threshold_of(input, none, input.judged) -%}
{%- set cut = sqlroc.oriented(input, none, given) -%}
{%- set at_width = 'case when is_single = 1 then ' ~ sqlroc.as_double(sqlroc.as_single(cut)) ~ ' end' if sqlroc.is_single('score') else 'null' -%}
{%- if input.shape == 'threshold counts' -%}
{%- set checks = [] -%}
{%- do sqlroc.add_match_check(checks) -%}
{{ name }}_found as (
    select c.*, count(case when {{ sqlroc.is_at_threshold(cut) }} then 1 end) {{ sqlroc.over(input.curve_keys) }} as matches, {{ given }} as given
    from {{ relation }} as c
),

{{ sqlroc.guard(input, name ~ '_checked', name ~ '_found', checks) }},

{{ name }} as (select * from {{ name }}_checked where {{ sqlroc.is_at_threshold(cut) }})
{%- else -%}
{{ name }} as (
    select * from {{ relation }}
    where coalesce(score >= {{ at_width }}, score >= {{ cut }}, score is null)
        and not coalesce(next_score >= {{ at_width }}, next_score >= {{ cut }}, false)
)
{%- endif -%}
{%- endmacro %}
