{# Text as SQL. #}

{# The template `name` in its form for `case`, where the dialect has several. #}
{% macro spell_for(name, case, values) %}
    {% set forms = sqlroc.dialect()[name] %}
    {{ return(sqlroc.filled(forms if forms is string else forms.get(case, forms.get('')), values)) }}
{% endmacro %}


{% macro escaped(value, escapes) %}
    {% set text = namespace(value=value | string) %}
    {% for old, new in escapes %}
        {% if new is none and old in text.value %}
            {% do sqlroc.refuse(
                target.type ~ ' would read part of the name ' ~ value ~ ' as a variable. Rename the column.') %}
        {% endif %}
        {% set text.value = text.value.replace(old, new or '') %}
    {% endfor %}
    {{ return(text.value) }}
{% endmacro %}


{# A constant that holds exactly `value`. #}
{% macro text_constant(value) -%}
    {{ sqlroc.spell('text_constant', sqlroc.escaped(value, sqlroc.dialect().text_escapes)) }}
{%- endmacro %}


{% macro text_constants(values) -%}
    {% for value in values %}{{ ', ' if not loop.first }}{{ sqlroc.text_constant(value) }}{% endfor %}
{%- endmacro %}


{# Exactly this column or table, whatever its characters. #}
{% macro quoted_name(name) -%}
    {%- set engine = sqlroc.dialect() -%}
    {{ engine.name_quote }}{{ sqlroc.escaped(name, engine.name_escapes) }}{{ engine.name_quote }}
{%- endmacro %}


{# One of our own columns, which the engine may reserve. #}
{% macro own_name(name) -%}
    {{ sqlroc.quoted_name(name) if name in sqlroc.dialect().reserved else name }}
{%- endmacro %}


{% macro as_text(value) -%}
    {{ sqlroc.spell('text', value) }}
{%- endmacro %}


{# A value as text without its outer spaces or a trailing .0, so that 1, 1.00 and ' 1' are one. #}
{% macro plain_text(value) -%}
    {{ sqlroc.spell('without_point_zero', 'trim(' ~ sqlroc.as_text(value) ~ ')') }}
{%- endmacro %}


{% macro joined_text(parts, gap=' ') -%}
    {{ sqlroc.spell('concat', parts | join(',' ~ gap)) or parts | join(gap ~ '|| ') }}
{%- endmacro %}


{# The parts that are not NULL, between commas, `per_line` of them on a line. #}
{% macro comma_list(parts, per_line=1, margin=12) -%}
    {%- set gap = '\n' ~ ' ' * margin -%}
    {%- set has_function = sqlroc.dialect().comma_list is not none -%}
    {%- set listed -%}
        {%- for part in parts -%}
            {{ (',' if has_function else '') ~ (' ' if loop.index0 % per_line else gap)
                    ~ ('' if has_function else '|| ')
                if not loop.first }}
            {{- part if has_function else "coalesce(', ' || " ~ part ~ ", '')" }}
        {%- endfor -%}
    {%- endset -%}
    {{ sqlroc.spell('comma_list', listed) or "ltrim(" ~ listed ~ ", ', ')" }}
{%- endmacro %}


{# Text fit for a comment or a made-up name: nothing that could end it, or that a driver or BI tool would fill in. #}
{% macro inert(text, allowed=' _.,()') -%}
    {%- for character in (text | string)[:60] %}{{ character if character.isalnum() or character in allowed
        else '_' }}{% endfor -%}
{%- endmacro %}
