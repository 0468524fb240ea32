{# The columns of a threshold's row: counts, rates, their intervals, and costs. #}

{% macro read_rate_options(input, beta=none, confidence=none, prevalence=none) -%}
    {%- do sqlroc.check_number(input, 'beta', beta, 'positive') -%}
    {%- do sqlroc.check_number(input, 'prevalence', prevalence, 'open share') -%}
    {%- do input.update(beta=beta, prevalence=prevalence) -%}
    {%- do sqlroc.read_confidence(input, confidence) -%}
{%- endmacro %}


{# Passes `relation` on with what its metrics share: the class factors of `prevalence`, and z. #}
{% macro with_constants(input, name, relation) -%}
{{ name }} as (
    select c.*
        {%- if input.prevalence is not none %}
        {%- set prevalence = sqlroc.real_number(input.prevalence) %}
        {%- for class, wanted in [('positive', prevalence), ('negative', '(1 - ' ~ prevalence ~ ')')] %},
        {%- set factor = wanted ~ ' * (n_positive + n_negative) / nullif(n_' ~ class ~ ', 0)' %}
        {{ 'case when ' ~ prevalence ~ ' is null then 1 else ' ~ factor ~ ' end' if input.prevalence.is_optional is defined else factor }} as {{ class }}_factor
        {%- endfor %}
        {%- endif %}
        {%- if input.confidence is not none %},
        {{ sqlroc.critical_z(input.confidence) }} as critical_z
        {%- endif %}
    from {{ relation }} as c
)
{%- endmacro %}


{# A count or cost of one class, restated for `prevalence`. #}
{% macro restated(input, column) -%}
    {{ column }}{{ ' * ' ~ ('positive' if column[:2] in ('tp', 'fn') else 'negative') ~ '_factor' if input.prevalence is not none }}
{%- endmacro %}


{% macro add_restated_rates(columns, input) -%}
    {%- set counts = [] -%}
    {%- for count in ['tp', 'fp', 'tn', 'fn'] %}{% do counts.append(sqlroc.restated(input, count)) %}{% endfor -%}
    {%- do sqlroc.add_rates(columns, counts, input.beta) -%}
    {%- if not input.fractional and input.prevalence is none -%}
        {%- for rate, total in {'recall': 'n_positive', 'sensitivity': 'n_positive', 'specificity': 'n_negative', 'fpr': 'n_negative'}.items() -%}
            {%- do columns.update({rate: sqlroc[rate](total=total)}) -%}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}


{% macro add_threshold_columns(columns, input) -%}
    {%- do sqlroc.add_columns(columns, ['threshold', 'tp', 'fp', 'tn', 'fn']) -%}
    {%- do sqlroc.add_restated_rates(columns, input) -%}
    {%- if input.confidence is not none %}{% do sqlroc.add_rate_intervals(columns, input) %}{% endif -%}
    {%- if input.costs is not none %}{% do sqlroc.add_costs(columns, input) %}{% endif -%}
{%- endmacro %}


{# The whole query of a macro that gives one row per threshold. `names` picks among the rates. #}
{% macro threshold_rows(input, thresholds, points, names=none) -%}
{%- if thresholds is not none and points is not none -%}
    {%- do sqlroc.refuse('points cannot be used with thresholds: one thins the full curve, the other lists its rows.') -%}
{%- endif -%}
{%- do sqlroc.read_thresholds(input, thresholds) -%}
{%- do sqlroc.check_number(input, 'points', points, 'points') -%}
{%- set every, columns = {}, {} -%}
{%- do sqlroc.add_threshold_columns(every, input) -%}
{%- for name in (every if names is none else ['threshold', 'tp', 'fp', 'tn', 'fn'] + names) %}{% do columns.update({name: every[name]}) %}{% endfor -%}
{%- set relation = 'sqlroc_curve' if points is none else 'sqlroc_thinned' -%}
{%- set closed = input.confidence is not none and input.shape == 'threshold counts' and input.cut is none -%}
with {{ sqlroc.curve(input, 'sqlroc_curve', cohort=input.confidence is not none) }},
{%- if points is not none %}

{{ sqlroc.thinned(input, 'sqlroc_thinned', 'sqlroc_curve', points) }},
{%- endif %}

{{ sqlroc.with_constants(input, 'sqlroc_thresholded', relation) }}

{% set order = none if sqlroc.comes_in_order(input) and points is none else [sqlroc.along_curve('r.score')] -%}
{{ sqlroc.result(input, 'sqlroc_thresholded', columns, order, 'score is not null or tp + fp = 0' if closed) }}
{%- endmacro %}
