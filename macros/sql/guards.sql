{#
    Failing a query with a message. A check is {'when': SQL or a list of alternatives, 'message': parts}; a part is
    text, or [SQL] for text from the row. The error is raised in a WHERE, as engines drop a check that sits in an unused
    column.
#}

{% macro message_of(check, margin) -%}
    {%- set parts = [] -%}
    {%- for part in ['sqlroc: ' ~ check.message[0]] + check.message[1:] -%}
        {%- do parts.append(sqlroc.text_constant(part) if part is string else part[0]) -%}
    {%- endfor -%}
    {{ sqlroc.joined_text(parts, ' ' if parts | join | length < 70 else '\n' ~ ' ' * (margin + 4)) }}
{%- endmacro %}


{# A value from the row as a part of a message. #}
{% macro told(value) %}
    {{ return(['coalesce(' ~ sqlroc.as_text(value) ~ ", 'NULL')"]) }}
{% endmacro %}


{# The branches of a CASE that give the message of the first check that holds, or with `fail` raise it. #}
{% macro check_branches(checks, margin, fail=false) -%}
    {%- for check in checks -%}
        {%- set message = sqlroc.message_of(check, margin + 4) -%}
        {%- if fail and sqlroc.dialect().fail_quotes_its_text -%}
            {%- set words = [] -%}
            {%- for part in check.message %}{% do words.append(part if part is string else '?') %}{% endfor -%}
            {%- set message = sqlroc.spell('fail', sqlroc.text_constant('sqlroc: ' ~ words | join), "''") -%}
        {%- elif fail -%}
            {%- set message = sqlroc.spell('fail', message) -%}
        {%- endif -%}
        {%- set when = check.when if check.when is string else check.when | join('\n' ~ ' ' * (margin + 4) ~ 'or ') -%}
        {{ '\n' ~ ' ' * margin }}when {{ when }}
        {{- ' ' if when | length + message | length + margin < 108 else '\n' ~ ' ' * (margin + 4) }}then {{ message }}
    {%- endfor -%}
{%- endmacro %}


{#
    A condition that fails the query at the first check that holds, and else is `otherwise`, which no planner can then
    try first. Engines with no function for it fail to read the message as a number.
#}
{% macro failing(checks, margin=4, otherwise='') -%}
    {%- set end = '\n' ~ ' ' * margin -%}
    {%- if sqlroc.dialect().fail -%}
        case{{ sqlroc.check_branches(checks, margin + 4, fail=true) }}{{ end }}    else {{ otherwise or 'true' }} end
    {%- else -%}
        {#- Not `= 1`: a planner would expect almost no rows to pass. -#}
        {{ sqlroc.as_whole('case' ~ sqlroc.check_branches(checks, margin + 4) ~ end
            ~ ('    when ' ~ otherwise ~ " then '1' else '0' end" if otherwise else "    else '1' end")) }} <> 0
    {%- endif -%}
{%- endmacro %}


{# `relation`, reached only if its own checks and `checks` pass. #}
{% macro checked(query, relation, checks=[], name='checked', use=none) %}
    {% set checks = relation.checks + checks %}
    {% if not checks %}
        {% set passed = sqlroc.extended(query, relation, name, {}, use=use) %}
    {% elif query.problems_only %}
        {% set column = 'problem_' ~ (query.guards | length + 1) %}
        {% set problems = sqlroc.extended(query, relation, 'problems',
            {column: 'case' ~ sqlroc.check_branches(checks, 12) ~ ' end'}) %}
        {% do query.guards.append([problems.name, column]) %}
        {% set passed = sqlroc.extended(query, problems, name, {}, where=[column ~ ' is null']) %}
    {% else %}
        {% set passed = sqlroc.extended(query, relation, name, {}, where=[sqlroc.failing(checks)], use=use) %}
    {% endif %}
    {{ return(dict(passed, checks=[],
        riding={'n_missing': relation.riding.n_missing} if 'n_missing' in relation.riding else {})) }}
{% endmacro %}


{# The closing SELECT of a query that gives its first problem, if it has one. #}
{% macro first_problem(query) -%}
select problem from (
{%- for name, column in (query.guards[:1] if query.problems_only == 'first' else query.guards) %}
    {{ 'union all ' if not loop.first }}select {{ loop.index }} as guard, {{ column }} as problem from {{ name }} where {{ column }} is not null
{%- else %}
    select 0 as guard, '' as problem
{%- endfor %}
) as sqlroc_all_problems
where guard > 0
order by guard asc, problem asc
limit 1
{%- endmacro %}
