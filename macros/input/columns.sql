{#
    An argument that names a column. In dbt it is SQL text, where 'expression as name' names an expression.
    From Python it has the attributes `name`, and where they are known `type` and `levels`.
#}

{% macro read_column(column) %}
    {% if column.name is defined %}
        {{ return({'value': column | string, 'name': column.name,
            'alias': sqlroc.quoted_name(column.name) if column.alias is undefined else column.alias,
            'type': column.type if column.type is defined else ''}) }}
    {% endif %}
    {% set parts = column.rsplit(' as ', 1) %}
    {% set last = parts[-1] | trim %}
    {% set is_quoted = last[0] in '"`' and last[-1] == last[0] and last.count(last[0]) == 2 %}
    {% if is_quoted or last == sqlroc.inert(last, '_') %}
        {{ return({'value': '(' ~ parts[0] ~ ')' if parts[1:] else last, 'name': last[1:-1] if is_quoted else last,
            'alias': last, 'type': ''}) }}
    {% endif %}
    {% set words = sqlroc.inert(column, '').split('_') | select | list %}
    {{ return({'value': '(' ~ column ~ ')', 'name': column, 'type': '',
        'alias': sqlroc.quoted_name(('' if words and words[0][0].isalpha() else '_') ~ words | join('_'))}) }}
{% endmacro %}


{# Where a number or a column is allowed: whether it is the column. #}
{% macro is_column(value) %}
    {{ return(value is string and value.is_scalar is undefined) }}
{% endmacro %}


{% macro as_list(value) %}
    {{ return([] if value is none else [value] if value is string or value is number else value | list) }}
{% endmacro %}


{# The user's condition. The line break ends a trailing comment. #}
{% macro condition(sql) -%}
    ({{ sql }}{{ '\n' if '--' in sql or '#' in sql }})
{%- endmacro %}


{# True where the column is neither NULL nor NaN; else false or NULL. #}
{% macro is_number(column) -%}
    {{ column.value ~ ' is not null' if column.type == 'integer'
        else (column.type in ('half', 'single', 'double') and sqlroc.spell('float_is_number', column.value))
            or sqlroc.spell('is_number', column.value) }}
{%- endmacro %}


{# `value`, which is NULL where the column is; made NULL too where that is NaN, or where one of `conditions` fails. #}
{% macro number_or_null(column, value, conditions=[]) -%}
    {%- set is_number = sqlroc.is_number(column) -%}
    {%- set terms = ([] if is_number == column.value ~ ' is not null' and 'case' not in value else [is_number])
        + conditions | reject('eq', is_number) | list -%}
    {%- set gap = '\n            ' if terms | join | length + value | length > 76 else ' ' -%}
    {{ 'case when ' ~ terms | join(gap ~ 'and ') ~ (gap if terms[-1] | length + value | length > 84 else ' ') ~ 'then '
                ~ value ~ ' end'
            if terms
        else value }}
{%- endmacro %}


{# The fault of a column that should hold numbers and holds text, unless its type is known. #}
{% macro text_faults(role, column, advice='Cast it to a number.') %}
    {% set is_text = sqlroc.spell('is_text', column.value) %}
    {% set title = column.name if column.name == role else role ~ ' ' ~ column.name %}
    {{ return([{'when': is_text, 'message': title ~ ' holds text. ' ~ advice}] if is_text and not column.type
        else []) }}
{% endmacro %}


{# The fault of a column that must hold a finite number in every row. Sums of squares of larger ones would overflow. #}
{% macro amount_faults(role, column, advice='', may_be_negative=false, applies=none) %}
    {% set largest = sqlroc.double_constant('1e120') %}
    {% set is_bad = 'not coalesce(' ~ sqlroc.number_or_null(column, sqlroc.as_double(column.value))
        ~ '\n            between ' ~ ('-' ~ largest if may_be_negative else '0') ~ ' and ' ~ largest ~ ', false)' %}
    {{ return((sqlroc.text_faults(role, column) if sqlroc.dialect().reads_any_text_as_number else [])
        + [{'when': 'case when ' ~ is_bad ~ '\n            then ' ~ applies ~ ' end' if applies else is_bad,
            'message': role ~ ' ' ~ column.name ~ ' is NULL' ~ ('' if may_be_negative else ', negative')
                ~ ' or not finite in some rows.' ~ advice}]) }}
{% endmacro %}
