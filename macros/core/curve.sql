{#
    From the source to `name`: the confusion counts of every curve, one row per threshold.

    keys, threshold, score    score is oriented, and NULL in the "flag nobody" row
    positives, negatives      the cases that this row adds to the one before
    tp, fp, tn, fn, n_positive, n_negative, n_missing

    Each measure has these columns with its suffix. With input.keeps_width there are also
    next_score and is_single. `detail` lets a plan save work: with 'turns', rows that add no
    positive may be absent, or have too few `negatives`; 'ranks' may also drop the scores. `cohort` is for
    areas and intervals: a table of counts per threshold must then describe one set of cases.
#}
{% macro curve(input, name, detail='all', cohort=false) -%}
{%- do sqlroc.settle_plan(input) -%}
{%- if input.shape == 'threshold counts' -%}
{{ sqlroc.threshold_table(input, name, cohort) }}
{%- elif input.plan == 'auto' -%}
{{ sqlroc.auto_plan(input, name, detail) }}
{%- else -%}
{{ sqlroc.clean_rows(input) }},

{{ sqlroc.curve_of_rows(input, name, detail) }}
{%- endif %}
{%- endmacro %}


{# The running totals of each score, from sqlroc_rows and sqlroc_groups. #}
{% macro running_totals_of_scores(input, detail) -%}
{% for score in input.scores -%}
{{ sqlroc.running_totals(input, sqlroc.running_name(input, loop.index), score, detail) }}{{ ',\n\n' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{% macro running_name(input, place) -%}
    sqlroc_running{{ '_' ~ place if input.listed }}
{%- endmacro %}


{% macro curve_of_rows(input, name, detail) -%}
{%- if input.listed and not sqlroc.keeps_stages() -%}
{%- set input = input.copy() -%}
{{ sqlroc.stacked_scores(input) }},

{% endif -%}
{{ sqlroc.running_totals_of_scores(input, detail) }},

{{ name }} as (
{%- for score in input.scores %}
    {%- set value = sqlroc.listed_score(input, 'r.score') %}
    {{- '\n    union all' if not loop.first }}
    select
        {{ sqlroc.leading(input.source_keys) }}{{ sqlroc.text_literal(score.name) ~ ' as sqlroc_model, ' if input.listed and score.name is not none }}{{ value }} as score,
        {{ 'threshold' if input.cut is not none else sqlroc.oriented(input, score, value) ~ ' as threshold' }},
        {%- for suffix in input.measures %}
        positives{{ suffix }}, negatives{{ suffix }}, tp{{ suffix }}, fp{{ suffix }}, n_positive{{ suffix }}, n_negative{{ suffix }},
        {{ sqlroc.not_flagged(input, suffix, 'n_negative', 'fp') }} as tn{{ suffix }},
        {{ sqlroc.not_flagged(input, suffix, 'n_positive', 'tp') }} as fn{{ suffix }},
        {%- endfor %}
        {{ sqlroc.listed_score(input, 'r.next_score') ~ ' as next_score, is_single, ' if input.keeps_width }}n_missing
    from {{ sqlroc.running_name(input, loop.index) }} as r
    {%- if input.cut is not none %}
    where r.score is null or r.score > 0
    {%- endif %}
{%- endfor %}
)
{%- endmacro %}


{% macro not_flagged(input, suffix, total, flagged) -%}
    {%- set rest = total ~ suffix ~ ' - ' ~ flagged ~ suffix -%}
    {%- if input.fractional and suffix != '_rows' -%}
        case when {{ flagged }}_rows = {{ total }}_rows then 0 else {{ rest if 'cost' in suffix else 'abs(' ~ rest ~ ')' }} end
    {%- else -%}
        {{ rest }}
    {%- endif -%}
{%- endmacro %}


{# Adds the names of the four counts of every measure. #}
{% macro add_counts(names, input) -%}
    {%- for suffix in input.measures %}{% for count in ['tp', 'fp', 'tn', 'fn'] %}{% do names.append(count ~ suffix) %}{% endfor %}{% endfor -%}
{%- endmacro %}


{# From the strictest threshold to the loosest. #}
{% macro along_curve(score='score') -%}
    {{ sqlroc.sorted_by(score, 'desc', 'first') }}
{%- endmacro %}
