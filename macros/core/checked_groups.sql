{#
    sqlroc_groups: one row per group, with n_missing, reached only if the whole input is sound.
    It comes from a tally of the source by label, so each distinct label is read as text once.
#}
{% macro checked_groups(input) -%}
{%- set keys = input.source_keys -%}
{%- set lead = sqlroc.leading(keys) -%}
{%- set labelled = input.shape == 'labels' and not input.is_binary -%}
{%- set complete = sqlroc.is_complete(input) -%}
{%- set cases = input.cases[0] if input.shape == 'labels' else input.cases | join(' + ') -%}
{%- set totalled = input.measures if input.plan == 'sort' else {} -%}
{%- set widths = input.scores | map(attribute='column') | list if input.keeps_width else [] -%}
{%- set ends = {'first_positive': ('min', 1), 'last_positive': ('max', 1), 'first_negative': ('min', 0), 'last_negative': ('max', 0)} if labelled else {} -%}

{%- set checks = [] -%}
{%- do sqlroc.add_row_checks(input, checks) -%}
{%- if labelled %}{% do sqlroc.label_check(input, checks) %}{% endif -%}

/* Check the input, and count what is missing. */
sqlroc_tally as (
    select {{ lead }}{{ 'sqlroc_label,' if labelled }}
        {%- for suffix, amounts in totalled.items() if amounts[0] != '1' %}
        sum({{ amounts[0] }}) filter (where {{ complete }}) as as_positive{{ suffix }},
        sum({{ amounts[1] }}) filter (where {{ complete }}) as as_negative{{ suffix }},
        {%- endfor %}
        {%- if totalled and input.is_binary %}
        sum(case when {{ complete }} then sqlroc_label end) as ones,
        {%- endif %}
        {%- for column in widths %}
        max({{ column }}_is_single) as {{ column }}_single,
        {%- endfor %}
        {%- if cases == '1' or totalled %}
        count(*) as all_rows,
        {{ sqlroc.count_where('not (' ~ complete ~ ')') }} as incomplete_rows,
        {%- endif %}
        {%- if cases != '1' %}
        sum({{ cases }}) as all_cases,
        sum(case when {{ complete }} then 0 else {{ cases }} end) as incomplete_cases,
        {%- endif %}
        min(sqlroc_fault) as fault
    from sqlroc_source
    {{- sqlroc.group_by(keys + (['sqlroc_label'] if labelled else [])) }}
),
{%- if labelled %}

sqlroc_labels {{ sqlroc.kept() if sqlroc.joins_labels() else 'as' }} (
    select
        t.*,
        {{ sqlroc.outcome_of(input, 'sqlroc_label', 'spelling') }} as outcome
    from (select t.*, {{ sqlroc.label_text('sqlroc_label') }} as spelling from sqlroc_tally as t) as t
),
{%- endif %}

sqlroc_seen as (
    select
        {%- if keys %}
        {{ lead | trim }}
        {%- endif %}
        {%- for suffix, amounts in totalled.items() %}
        {%- for class, outcome in [('positive', 1), ('negative', 0)] %}
        {%- set amount = 'all_rows - incomplete_rows' if amounts[0] == '1' else 'as_' ~ class ~ suffix %}
        {%- set own = 'case when outcome = ' ~ outcome ~ ' then ' ~ amount ~ ' end' if labelled else 'ones' if outcome else amount ~ ' - ones' %}
        {{ sqlroc.typed_amount(input, suffix, 'coalesce(sum(' ~ own ~ '), 0)') }} as n_{{ class }}{{ suffix }},
        {%- endfor %}
        {%- endfor %}
        {%- for column in widths %}
        max({{ column }}_single) as {{ column }}_is_single,
        {%- endfor %}
        {%- for name, (end, outcome) in ends.items() %}
        {%- set in_group = end ~ '(case when outcome = ' ~ outcome ~ ' then spelling end)' %}
        {{ end ~ '(' ~ in_group ~ ') over ()' if keys else in_group }} as {{ name }},
        {%- endfor %}
        {%- for class, outcome in [('positive', 1), ('negative', 0)] if input.names_classes %}
        min(case when outcome = {{ outcome }} then {{ sqlroc.plain_text('sqlroc_label') }} end) as {{ class }}_name,
        {%- endfor %}
        min(fault) as first_fault,
        {%- set unit = 'rows' if cases == '1' else 'cases' %}
        {%- set missing = 'coalesce(sum(' ~ ('case when outcome is null then all_' ~ unit ~ ' else incomplete_' ~ unit ~ ' end' if labelled else 'incomplete_' ~ unit) ~ '), 0)' %}
        {{ sqlroc.as_whole(missing) if cases == '1' or not input.fractional else missing }} as n_missing
    from sqlroc_{{ 'labels' if labelled else 'tally' }}
    {{- sqlroc.group_by(keys) }}
),

{{ sqlroc.guard(input, 'sqlroc_groups', 'sqlroc_seen', input.checks + checks) }}
{%- endmacro %}


{# Turns the number of a row's first fault back into its message. #}
{% macro add_row_checks(input, checks) -%}
    {%- for message in input.row_checks | map(attribute='message') | list + input.get('pairing_faults', []) -%}
        {%- do checks.append({'when': 'first_fault = ' ~ loop.index, 'message': [message]}) -%}
    {%- endfor -%}
{%- endmacro %}


{# The data's own word for the 'positive' or 'negative' class. It needs input.names_classes. #}
{% macro class_name(input, class) -%}
    {{ "(select coalesce(min(" ~ class ~ "_name), '" ~ class ~ "') from sqlroc_groups)" if input.names_classes else sqlroc.text_literal(class) }}
{%- endmacro %}
