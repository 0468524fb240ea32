{# Scores that are changed before they are counted: rounded by `digits` or `decimals`, and moved onto a threshold that they reach. #}

{% macro snapped(query, input, rows) %}
    {% set cut = sqlroc.cut_of(input) %}
    {{ return(sqlroc.with_replaced(query, rows, 'snapped', {'score': 'case when flagged = 1 and score < ' ~ cut ~ '\n            then ' ~ cut ~ ' else score end'},
        ['flagged'], 'A flagged score that is narrow or rounded may lie just under the threshold.')) }}
{% endmacro %}


{# What `reaches` needs to know of the scores' width, once they are doubles. #}
{% macro rounding_width(input) %}
    {% set types = input.scores | map(attribute='type') | unique | list %}
    {% if types | reject('in', ['integer', 'double', 'decimal']) | list == [] or (types == [''] and not sqlroc.dialect().is_single) %}
        {{ return({'type': 'double'}) }}
    {% endif %}
    {{ return({'type': types[0]} if types | length == 1 and types[0] else {'type': '', 'is_single': 'is_single = 1'}) }}
{% endmacro %}


{#
    Each score becomes the highest number of so many digits, or decimals, that it reaches. Rounding to the nearest and
    stepping back keeps 0.29 at 0.29. A score just under a power of ten may get the scale of that power, and then steps
    back by a tenth of the step. Zero, and scores too large or small for a scale, stay as they are. `suffix` picks
    one side of a pair.
#}
{% macro rounded(query, input, rows, suffix='') %}
    {% set score, digits, decimals = 'score' ~ suffix, input.arguments.digits, input.arguments.get('decimals') %}
    {% set ten, size = sqlroc.double_constant('10'), 'abs(' ~ score ~ ')' %}
    {% if digits is not none and decimals is not none %}{% do sqlroc.refuse('decimals cannot be used with digits.') %}{% endif %}
    {% if digits is none %}
        {% set power = 'power(' ~ ten ~ ', ' ~ sqlroc.exact_number(decimals) ~ ')' %}
        {% set scale = sqlroc.value_where(size ~ ' < ' ~ sqlroc.double_constant('4e15') ~ ' / ' ~ power, power) %}
    {% else %}
        {% set scale = 'case when ' ~ size ~ ' between ' ~ sqlroc.double_constant('1e-290') ~ ' and ' ~ sqlroc.double_constant('1e290')
            ~ '\n            then power(' ~ ten ~ ', ' ~ sqlroc.exact_number(digits) ~ ' - 1 - floor(' ~ sqlroc.spell('log10', size) ~ ' + ' ~ sqlroc.double_constant('1e-12') ~ ')) end' %}
    {% endif %}
    {% set scaled = sqlroc.with_replaced(query, rows, 'scaled', {'scale': scale}) %}
    {% set nearest = sqlroc.with_replaced(query, scaled, 'nearest', {'steps': sqlroc.as_double('floor(' ~ score ~ ' * scale + ' ~ sqlroc.double_constant('0.5') ~ ')')}) %}
    {% set width = sqlroc.rounding_width(input) %}
    {% set width = dict(width, is_single='is_single' ~ suffix ~ ' = 1') if 'is_single' in width else width %}
    {% set value -%}
        case
            when scale is null then {{ score }}
            when {{ sqlroc.reaches(width, score, '>=', sqlroc.on_grid('steps', digits)) }}
                then {{ sqlroc.on_grid('steps', digits) }}
            {%- if digits is not none %}
            when steps = power({{ ten }}, {{ sqlroc.exact_number(digits) }} - 1) then {{ sqlroc.on_grid('(10 * steps - 1)', digits, '(10 * scale)') }}
            {%- endif %}
            else {{ sqlroc.on_grid('(steps - 1)', digits) }}
        end
    {%- endset %}
    {{ return(sqlroc.with_replaced(query, nearest, 'rounded', {score: value}, ['scale', 'steps', 'is_single' ~ suffix])) }}
{% endmacro %}


{# A scale below 1 is no exact double, but the numbers that it stands for are whole. #}
{% macro on_grid(steps, digits, scale='scale') -%}
    {%- set value = steps ~ ' / ' ~ scale -%}
    {{ value if digits is none else 'case when ' ~ scale ~ ' < 1 then round(' ~ value ~ ') else ' ~ value ~ ' end' }}
{%- endmacro %}
