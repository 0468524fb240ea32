{#
    What a chart over thresholds draws, from one sort of the source: the row that best_threshold
    would choose (sqlroc_part 1, absent if none is feasible), then at most `points` rows of the curve (2).
#}
{% macro chart_rows(source=none, points=400, metric=none, min_precision=none, min_recall=none, min_specificity=none, max_flagged=none,
    cost_fn=none, cost_fp=none, cost_tp=0, cost_tn=0, beta=none, prevalence=none) -%}
{%- set input, columns = {}, {} -%}
{%- set carried = ['score', 'next_score', 'is_single', 'threshold', 'n_positive', 'n_negative'] -%}
{%- do sqlroc.read_input(input, source, kwargs) -%}
{%- do sqlroc.read_rate_options(input, beta, none, prevalence) -%}
{%- do sqlroc.read_costs(input, cost_fn, cost_fp, cost_tp, cost_tn) -%}
{%- do sqlroc.read_choice(input, metric, min_precision, min_recall, min_specificity, max_flagged) -%}
{%- do sqlroc.check_number(input, 'points', points, 'points') -%}
{%- do input.update(keeps_width=true) -%}
{%- do sqlroc.add_counts(carried, input) -%}
{%- do sqlroc.add_threshold_columns(columns, input) -%}
{%- do sqlroc.add_point_columns(columns, input) -%}
{%- do columns.update(is_single='is_single', metric=input.choice.metric) -%}
with {{ sqlroc.curve(input, 'sqlroc_full_curve') }},

sqlroc_curve {{ sqlroc.kept() }} (select * from sqlroc_full_curve),

{{ sqlroc.with_constants(input, 'sqlroc_thresholded', 'sqlroc_curve') }},

{{ sqlroc.chosen_rows(input, 'sqlroc_chosen', 'sqlroc_thresholded') }},

{{ sqlroc.thinned(input, 'sqlroc_thinned', 'sqlroc_curve', points) }},

sqlroc_parts as (
    select {{ sqlroc.leading(input.curve_keys + carried) }}1 as sqlroc_part from sqlroc_chosen where n_tied > 0
    union all
    select {{ sqlroc.leading(input.curve_keys + carried) }}2 as sqlroc_part from sqlroc_thinned
),

{{ sqlroc.with_constants(input, 'sqlroc_chart', 'sqlroc_parts') }}

{{ sqlroc.result(input, 'sqlroc_chart', columns, ['r.sqlroc_part', sqlroc.along_curve('r.score')]) }}
{%- endmacro %}


{# A row's score and the nearest one left out: the threshold printed for it lies between them. #}
{% macro add_point_columns(columns, input) -%}
    {%- do columns.update(sqlroc_part='sqlroc_part',
        point_score=sqlroc.oriented(input, none, 'score'), point_next_score=sqlroc.oriented(input, none, 'next_score')) -%}
{%- endmacro %}
