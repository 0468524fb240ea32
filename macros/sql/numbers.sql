{#
    Numbers as SQL. Where a number is expected, a string is SQL text. From Python and the install scripts
    it may have attributes: `is_scalar` (one value for all rows, known only when the query runs) and
    `is_optional` (NULL then means "not given").
#}

{% macro as_double(value) -%}
    {{ sqlroc.spell('double', value) }}
{%- endmacro %}


{# For values that are already whole. #}
{% macro as_whole(value) -%}
    {{ sqlroc.spell('whole', value) }}
{%- endmacro %}


{# A double, from its digits. #}
{% macro double_constant(digits) -%}
    {%- set template = sqlroc.dialect().double_constant -%}
    {{ sqlroc.filled(template, [digits ~ ('e0' if template == '{0}' and 'e' not in digits | string else '')]) }}
{%- endmacro %}


{% macro null_double() -%}
    {{ sqlroc.dialect().null_double or sqlroc.as_double('null') }}
{%- endmacro %}


{# A number with every digit: whole numbers and decimals are compared as they are. #}
{% macro exact_number(value) -%}
    {%- set digits = value | string -%}
    {%- if value is none -%} {{ sqlroc.null_double() }}
    {%- elif value is string -%} {{ value if value.is_exact is defined
        else sqlroc.spell('pasted_number', value) if value.is_scalar is defined
        else '(' ~ value ~ ')' }}
    {%- elif value is not number or value is boolean or value != value -%} {% do sqlroc.refuse('expected a number, not ' ~ value ~ '.') %}
    {%- elif 'inf' in digits | lower -%} ({{ '-' if value < 0 }}{{ sqlroc.dialect().infinity }})
    {%- else -%} {{ '(' if value < 0 }}{{ sqlroc.double_constant(digits) if value is float
        else digits }}{{ ')' if value < 0 }}
    {%- endif -%}
{%- endmacro %}


{# A number as a double, for arithmetic. #}
{% macro real_number(value) -%}
    {{ sqlroc.as_double(value) if value is string
        else sqlroc.exact_number(value | float if value is number else value) }}
{%- endmacro %}


{# `sql`, or `otherwise` where an optional `value` turns out not to be given. #}
{% macro if_given(value, sql, otherwise='null') -%}
    {{ 'case when ' ~ value ~ ' is null then ' ~ otherwise ~ ' else ' ~ sql ~ ' end' if value.is_optional is defined
        else sql }}
{%- endmacro %}


{# In parentheses, unless it is one name or number. #}
{% macro grouped(sql) -%}
    {{ '(' ~ sql ~ ')' if ' ' in sql | string or (sql | string).startswith('-') else sql }}
{%- endmacro %}


{# Of doubles. An undefined ratio is NULL. #}
{% macro ratio(numerator, denominator) -%}
    {{ sqlroc.grouped(numerator) }} / nullif({{ denominator }}, 0)
{%- endmacro %}


{% macro times(a, b) -%}
    {{ '0' if '0' in (a, b) else b if a == '1' else a if b == '1' else a ~ ' * ' ~ b }}
{%- endmacro %}


{# NULL if either is NULL, on every engine. #}
{% macro larger(a, b) -%}
    case when {{ a }} >= {{ b }} then {{ a }} when {{ a }} < {{ b }} then {{ b }} end
{%- endmacro %}


{% macro smaller(a, b) -%}
    case when {{ a }} <= {{ b }} then {{ a }} when {{ a }} > {{ b }} then {{ b }} end
{%- endmacro %}


{% macro at_least(value, lowest) -%}
    case when {{ value }} < {{ lowest }} then {{ lowest }} else {{ value }} end
{%- endmacro %}


{% macro at_most(value, highest) -%}
    case when {{ value }} > {{ highest }} then {{ highest }} else {{ value }} end
{%- endmacro %}


{% macro ln(value) -%}
    {{ sqlroc.spell('ln', value) }}
{%- endmacro %}


{% macro exp(value) -%}
    {{ sqlroc.spell('exp', value) }}
{%- endmacro %}


{% macro zero_below(value, smallest) -%}
    case when {{ value }} < {{ sqlroc.double_constant(smallest) }} then 0 else {{ value }} end
{%- endmacro %}


{# A factor of 0 or more, made 0 where it is so small that the engine would call a product with it an error. #}
{% macro without_underflow(value, below='1e-100') -%}
    {{ sqlroc.zero_below(value, below) if sqlroc.dialect().fails_on_underflow else value }}
{%- endmacro %}
