{#
    Shortcuts on DuckDB for what Python's probe has seen of the source. Each fails the query
    if its hint turns out untrue, and Python then runs it again without.

    binary_label   an integer label that the table's statistics show to be always 0 or 1
    probabilities  scores that are doubles, and either 0 or from 2^-64 to 1
#}

{# Adds each hint that may hold, with a test that no row may fail. #}
{% macro add_hint_tests(tests, input, integer_label) -%}
    {%- set fitting = [] -%}
    {%- for score in input.scores -%}
        {%- do fitting.append('typeof(' ~ score.value ~ ") = 'DOUBLE' and nullif(try_cast(" ~ score.value ~ ' as double), 0) between ' ~ sqlroc.real_number(2.0 ** -64) ~ ' and 1') -%}
    {%- endfor -%}
    {%- do tests.update(probabilities=fitting | join(' and ')) -%}
    {%- if integer_label %}{% do tests.update(binary_label='stats(' ~ input.label ~ ' between 0 and 1) = stats(true)') %}{% endif -%}
{%- endmacro %}


{% macro untrue_hint() -%}
    error('sqlroc: a hint was untrue.')
{%- endmacro %}


{# Such a label is its own outcome, with nothing to check. While the statistics hold, the planner drops the filter. #}
{% macro trust_binary_label(input) -%}
    {%- if 'binary_label' in input.hints and input.positive is none and not input.row_values and not input.names_classes -%}
        {%- do input.update(is_binary=true, filters=input.filters
            + ['(typeof(' ~ input.label ~ ") like '%INT%' and " ~ input.label ~ ' between 0 and 1 or ' ~ sqlroc.untrue_hint() ~ ')']) -%}
    {%- endif -%}
{%- endmacro %}


{#
    As sort_key, by arithmetic that is cheaper than reading a double's bits. Within a band of eight
    powers of two, a double scales exactly to a whole number of at most 2^60.
#}
{% macro probability_key(score) -%}
    case
        when typeof({{ score }}) <> 'DOUBLE' or {{ score }} > 1 then {{ sqlroc.untrue_hint() }}
        {%- for band in range(8) %}
        when {{ score }} >= {{ sqlroc.real_number(2.0 ** (-8 * band - 8)) }} then cast({{ score }} * {{ sqlroc.real_number(-(2.0 ** (60 + 8 * band))) }} as bigint){{ ' + ' ~ band * 2 ** 60 if band }}
        {%- endfor %}
        when {{ score }} = 0 then {{ 7 * 2 ** 60 }}
        else {{ sqlroc.untrue_hint() }}
    end
{%- endmacro %}


{% macro probability_of_key(key) -%}
    case
        {%- for band in range(8) %}
        when {{ key }} < {{ band * 2 ** 60 }} then cast({{ key }}{{ ' - ' ~ band * 2 ** 60 if band }} as double) * {{ sqlroc.real_number(-(2.0 ** (-60 - 8 * band))) }}
        {%- endfor %}
        when {{ key }} is not null then 0
    end
{%- endmacro %}
