{# Small tables written into the query, fit to follow FROM or JOIN. #}

{# `rows` are lists of SQL. #}
{% macro constant_rows(alias, names, rows) -%}
    {%- set style = sqlroc.dialect().constant_rows -%}
    {%- set tuples, first, named = [], [], [] -%}
    {%- for row in rows %}{% do tuples.append(row | join(', ')) %}{% endfor -%}
    {%- for name in names -%}
        {%- do first.append(rows[0][loop.index0] ~ ' as ' ~ name) -%}
        {%- do named.append(('column' if style == 'numbered values' else 'sqlroc_row.') ~ loop.index ~ ' as '
            ~ name) -%}
    {%- endfor -%}
    {%- set gap = ' ' if tuples | join | length + 4 * tuples | length < 50 else '\n        ' -%}
    {%- if style == 'values' -%}
        (values ({{ tuples | join('),' ~ gap ~ '(') }})) as {{ alias }} ({{ names | join(', ') }})
    {%- elif style == 'numbered values' -%}
        (select {{ named | join(', ') }} from (values ({{ tuples | join('),' ~ gap ~ '(') }}))) as {{ alias }}
    {%- elif style == 'tuples' -%}
        (select {{ named | join(', ') }} from (select arrayJoin([tuple({{ tuples | join('),' ~ gap ~ 'tuple(') }})]) as sqlroc_row)) as {{ alias }}
    {%- elif style == 'structs' -%}
        (select * from unnest([struct({{ ([first | join(', ')]
            + tuples[1:]) | join('),' ~ gap ~ 'struct(') }})])) as {{ alias }}
    {%- else -%}
        (select {{ ([first | join(', ')] + tuples[1:]) | join(gap ~ 'union all select ') }}) as {{ alias }}
    {%- endif -%}
{%- endmacro %}


{# One column of `values`, which are SQL. #}
{% macro constant_column(alias, name, values) -%}
    {%- set rows = [] -%}
    {%- for value in values %}{% do rows.append([value]) %}{% endfor -%}
    {{ sqlroc.constant_rows(alias, [name], rows) }}
{%- endmacro %}


{#
    The whole numbers from 0 to below `count`. Without a function for it they are made digit by digit, so it must be a
    number.
#}
{% macro numbers_below(alias, name, count) -%}
    {%- if sqlroc.dialect().numbers -%}
        {{ sqlroc.spell('numbers', sqlroc.exact_number(count), name) }} as {{ alias }}
    {%- elif count is string -%}
        {%- do sqlroc.refuse('on ' ~ target.type ~ ' the number of ' ~ alias ~ ' cannot be SQL.') -%}
    {%- else -%}
        {%- set terms, digits = [], [] -%}
        {%- for place in range((count - 1) | int | string | length) -%}
            {%- do terms.append('digit_' ~ place ~ (' * 1' ~ '0' * place if place else '')) -%}
            {%- do digits.append(sqlroc.constant_column('digits_' ~ place, 'digit_' ~ place, range(10))) -%}
        {%- endfor -%}
    (
        select {{ sqlroc.as_whole(terms | join(' + ')) }} as {{ name }}
        from {{ digits | join('\n        cross join ') }}
        where {{ terms | join(' + ') }} < {{ count }}
    ) as {{ alias }}
    {%- endif -%}
{%- endmacro %}
