{#
    Each class against the rest, then the macro and weighted averages and Hand and Till's average over pairs of classes.
    `score` maps each class to its column. A class with no cases has a NULL AUC and is left out of the averages.
#}
{% macro multiclass_auc(source=none) -%}
{%- set input, places = {}, [] -%}
{%- if kwargs.get('score') is not mapping or kwargs.score | length < 2 -%}
    {%- do sqlroc.refuse('multiclass_auc needs score as a mapping from each class to its column.') -%}
{%- endif -%}
{%- do sqlroc.read_classes(input, source, kwargs, 'multiclass_auc') -%}
{%- for score in input.scores %}{% do places.append('when ' ~ sqlroc.class_key(sqlroc.text_literal(score.name)) ~ ' then ' ~ loop.index) %}{% endfor -%}
{%- set place = 'case sqlroc_label_key ' ~ places | join('\n            ') ~ ' end' -%}
{%- set keys = input.group_keys -%}
{%- set lead = sqlroc.leading(keys) -%}
{%- do sqlroc.settle_class_plan(input) -%}
{%- set plan = input.plan -%}
{%- do input.update(plan='unsorted') -%}
with {{ sqlroc.class_tally(input, 'sqlroc_tally', ['sqlroc_label'], [{
    'when': 'sqlroc_label_key is not null and ' ~ place ~ ' is null',
    'message': ['label ' ~ sqlroc.name_of(input.label) ~ ' holds the class ', [sqlroc.first_characters('sqlroc_label_key', 40)], ', for which score names no column.']}]) }},

{% do input.update(plan=plan) -%}
{{ sqlroc.one_against_rest(input, place) }},

{{ sqlroc.curve_of_rows(input, 'sqlroc_curve', 'ranks') }},

{{ sqlroc.areas(input, 'sqlroc_areas', 'sqlroc_curve', also=['_balanced']) }},

sqlroc_report as (
    select
        {{ lead }}kind, row_key, max(k.n_missing) as n_missing,
        case kind
            when 3 then {{ sqlroc.ratio('sum(n_positive * auc)', 'sum(n_positive)') }}
            when 4 then avg(auc_balanced)
            else avg(auc)
        end as mean_auc,
        {{ sqlroc.as_whole('sum(n_positive)') if input.measures_rows else 'sum(n_positive)' }} as support
    from ({{ sqlroc.rows_with_averages('sqlroc_areas', 'sqlroc_class') }}) as k
    {{- sqlroc.group_by(keys + ['kind', 'row_key']) }}
)

{% set name -%}
    case kind when 2 then 'macro avg' when 3 then 'weighted avg' when 4 then 'hand_till' else case row_key
        {%- for class in input.classes %} when {{ loop.index }} then {{ sqlroc.text_literal(class) }}{% endfor %} end end
{%- endset -%}
{{ sqlroc.result(input, 'sqlroc_report', {'class': name, 'auc': 'mean_auc', 'support': 'support', 'n_missing': 'n_missing'}, ['r.kind', 'r.row_key']) }}
{%- endmacro %}
