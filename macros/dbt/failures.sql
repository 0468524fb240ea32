{#
    The rows that fail a generic test. `measured` has a SELECT for each of the test's scopes, of its keys,
    of `model` if `has_models`, of the columns in `shown`, and of:

    sqlroc_size          what is held against `min_size`, below which a group is not judged
    sqlroc_missing_rate  the share of its rows that were left out
    sqlroc_shortfall     how far the metric is past its limit; NULL where it is undefined

    `flaws` are [condition, text] for what else leaves nothing to judge, and `breach` is the text for a shortfall.
#}
{% macro failing_rows(test, measured, has_models, shown, min_size, flaws, breach) -%}
    {%- set models = ['model'] if has_models else [] -%}
    {%- set numbers = shown + ['sqlroc_shortfall', 'sqlroc_missing_rate'] -%}
    {%- set named = [] -%}
    {%- for group in test.groups %}{% do named.append(group.column ~ ' as ' ~ group.alias) %}{% endfor -%}
/* sqlroc {{ test.about.name }}: {{ test.about.summary[0] | lower }}{{ test.about.summary[1:] }} */
select {{ (['sqlroc_scope'] + named + test.key_columns[named | length:] + models
    + ['sqlroc_problem'] + numbers) | join(', ') }}
from (
select sqlroc_verdicts.*, sum(sqlroc_is_judged) over () as sqlroc_judged
from (
{%- for scope in test.scopes %}
    {%- set holds_overall = scope.key_columns == ['slice_column', 'slice_value'] %}
    {%- set is_judged = '(' ~ ('slice_column is null or ' if holds_overall else '') ~ 'sqlroc_size >= '
        ~ sqlroc.real_number(min_size) ~ ')'
        if scope.key_columns and min_size != 0 else none %}
select
    {{ "case when slice_column is null then 'overall' else 'group' end" if holds_overall
        else "'" ~ scope.name ~ "'" }} as sqlroc_scope,
    {%- for key in test.key_columns %} {{ 'null as ' if key not in scope.key_columns }}{{ key }},{% endfor %}
    {{ (models + numbers) | join(', ') }},
    {{ 'case when ' ~ is_judged ~ ' then 1 else 0 end' if is_judged else 1 }} as sqlroc_is_judged,
    {{ sqlroc.gate_problem(test, is_judged, flaws, breach) }} as sqlroc_problem
from (
{{ measured[loop.index0] }}
) as sqlroc_measured
union all
{%- endfor %}
/* The row that fails if nothing was judged. */
select 'overall', {{ 'null, ' * (test.key_columns + models + numbers) | length }}null,
    {{ sqlroc.text_constant('nothing to judge') }}
) as sqlroc_verdicts
) as sqlroc_counted
where sqlroc_problem is not null and (sqlroc_is_judged is not null or coalesce(sqlroc_judged, 0) = 0)
{%- endmacro %}


{# Rows that were left out count before a group's size does: they may be why it is small. #}
{% macro gate_problem(test, is_judged, flaws, breach) -%}
    {%- set ceiling = test.own.max_missing_rate -%}
    case
        when sqlroc_missing_rate >= 1 then {{ sqlroc.text_constant('every row is missing') }}
        when sqlroc_missing_rate > {{ sqlroc.real_number(ceiling) }}
            then {{ sqlroc.text_constant('the share of missing rows is above ' ~ ceiling) }}
        {%- if is_judged %}
        when not {{ is_judged }} then null
        {%- endif %}
        when sqlroc_missing_rate is null then {{ sqlroc.text_constant('nothing to judge') }}
        {%- for condition, text in flaws + [['sqlroc_shortfall is null', test.own.metric ~ ' is undefined'],
            ['sqlroc_shortfall > 1e-12', breach]] %}
        when {{ condition }} then {{ sqlroc.text_constant(text) }}
        {%- endfor %}
    end
{%- endmacro %}
