{# More than two classes. Classes are matched as loosely as labels, and true and false are 1 and 0. #}

{% macro read_classes(input, source, arguments, macro, predicted=none) -%}
    {%- set arguments = arguments.copy() -%}
    {%- if predicted is not none %}{% do arguments.update(score='0') %}{% endif -%}
    {%- do sqlroc.require('label', arguments.get('label'), macro ~ ' counts single cases') -%}
    {%- do sqlroc.require_absent(arguments, ['positive', 'id'], 'where there may be more than two classes') -%}
    {%- do sqlroc.read_input(input, source, arguments) -%}
    {%- if predicted is not none %}{% do input.row_values.update(sqlroc_predicted=sqlroc.value_of(predicted)) %}{% endif -%}
    {%- do input.update(plan='unsorted' if predicted is not none else input.plan) -%}
{%- endmacro %}


{# The text under which two spellings are one class; NULL for a missing one. #}
{% macro class_key(value) -%}
    case coalesce({{ sqlroc.label_text(value) }}, '') when '' then null when 'nan' then null when 'true' then '1' when 'false' then '0' else {{ sqlroc.label_text(value) }} end
{%- endmacro %}


{# The usable `amount` of cases, and n_missing, for each combination of `columns`, with their class keys. #}
{% macro class_tally(input, name, columns, checks) -%}
{%- set complete = sqlroc.is_complete(input) -%}
{%- set keys = input.source_keys -%}
{%- set known = [] -%}
{%- for column in columns %}{% do known.append(column ~ '_key is not null') %}{% endfor -%}
{{ sqlroc.source_rows(input) }},

{{ name }}_raw as (
    select
        {{ sqlroc.leading(keys) }}
        {%- for column in columns %}
        {{ column }}, {{ sqlroc.class_key(column) }} as {{ column }}_key,
        {%- endfor %}
        sum(case when {{ complete }} then {{ input.measures[''][0] }} else 0 end) as complete_amount,
        sum(case when {{ complete }} then 0 else {{ input.cases[0] }} end) as incomplete_cases,
        sum({{ input.cases[0] }}) as all_cases,
        min(sqlroc_fault) as first_fault
    from sqlroc_source
    {{- sqlroc.group_by(keys + columns) }}
),

{{ name }}_known as (
    select
        r.*,
        case when {{ known | join(' and ') }} then complete_amount else 0 end as amount,
        {{ sqlroc.typed_amount(input, '', 'sum(case when ' ~ known | join(' and ') ~ ' then incomplete_cases else all_cases end) ' ~ sqlroc.over(keys)) }} as n_missing
    from {{ name }}_raw as r
),

{%- set all_checks = [] %}
{%- do sqlroc.add_row_checks(input, all_checks) %}

{{ sqlroc.guard(input, name, name ~ '_known', input.checks + all_checks + checks) }}
{%- endmacro %}


{# From the source to `name`: the cases of each true and predicted class, each class in one spelling. #}
{% macro class_cells(input, name, predicted) -%}
{%- set checks = [] -%}
{%- for column, role, given in [('sqlroc_label', 'label', input.label), ('sqlroc_predicted', 'predicted', predicted)] -%}
    {%- do checks.append({'when': 'dense_rank() over (order by ' ~ column ~ '_key) > 10000',
        'message': [role ~ ' ' ~ sqlroc.name_of(given) ~ ' has more than 10000 values, the limit for classes. Is it an id or a score?']}) -%}
{%- endfor -%}
{{ sqlroc.class_tally(input, 'sqlroc_tally', ['sqlroc_label', 'sqlroc_predicted'], checks) }},

{{ name }} as (
    select
        {{ sqlroc.leading(input.source_keys) }}sqlroc_label_key as actual_key, sqlroc_predicted_key as predicted_key,
        min(min({{ sqlroc.plain_text('sqlroc_label') }})) over (partition by sqlroc_label_key) as actual_name,
        min(min({{ sqlroc.plain_text('sqlroc_predicted') }})) over (partition by sqlroc_predicted_key) as predicted_name,
        {{ sqlroc.typed_amount(input, '', 'sum(amount)') }} as cases, max(t.n_missing) as n_missing
    from sqlroc_tally as t
    where amount > 0
    {{- sqlroc.group_by(input.source_keys + ['sqlroc_label_key', 'sqlroc_predicted_key']) }}
)
{%- endmacro %}


{# The same for two classes, from a score and a threshold. #}
{% macro threshold_cells(input, name) -%}
{%- do input.update(names_classes=input.shape == 'labels') -%}
{%- set positive, negative = sqlroc.class_name(input, 'positive'), sqlroc.class_name(input, 'negative') -%}
{{ sqlroc.curve(input, 'sqlroc_curve') }},

{{ name }} as (
    select
        {{ sqlroc.leading(input.curve_keys) }}column1 as actual_key, column2 as predicted_key,
        case when column1 = '1' then positive_name else negative_name end as actual_name,
        case when column2 = '1' then positive_name else negative_name end as predicted_name,
        case column3 when 1 then tp when 2 then fp when 3 then tn else fn end as cases, n_missing
    from sqlroc_curve
    cross join (select {{ positive }} as positive_name, {{ negative }} as negative_name) as sqlroc_names
    cross join ({{ sqlroc.constant_rows([["'1'", "'1'", 1], ["'0'", "'1'", 2], ["'0'", "'0'", 3], ["'1'", "'0'", 4]], ['column1', 'column2', 'column3']) }}) as sqlroc_outcomes
)
{%- endmacro %}


{# Classes that are whole numbers come in numeric order. #}
{% macro class_order(key) -%}
    case when {{ sqlroc.first_characters(key, 1) }} between '0' and '9' then length({{ key }}) else 1000 end, {{ key }}
{%- endmacro %}


{# The query of confusion_matrix for predicted labels. Pairs with no cases are absent. #}
{% macro class_matrix(source, predicted, arguments) -%}
{%- set input = {} -%}
{%- do sqlroc.read_classes(input, source, arguments, 'confusion_matrix with predicted', predicted) -%}
with {{ sqlroc.class_cells(input, 'sqlroc_cells', predicted) }}

{{ sqlroc.result(input, 'sqlroc_cells', {'actual': 'actual_name', 'predicted': 'predicted_name', 'cases': 'cases', 'n_missing': 'n_missing'},
    [sqlroc.class_order('r.actual_key'), sqlroc.class_order('r.predicted_key')]) }}
{%- endmacro %}


{# Each row of `relation` four times: as itself (kind 1, with its row_key) and for three averages. #}
{% macro rows_with_averages(relation, key) -%}
        select c.*, column1 as kind, case when column1 = 1 then {{ key }} end as row_key
        from {{ relation }} as c cross join ({{ sqlroc.constant_rows([[1], [2], [3], [4]], ['column1']) }}) as sqlroc_kinds
{%- endmacro %}
