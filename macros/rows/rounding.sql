{#
    Scores that are changed before they are counted: rounded by `digits` or `decimals`, and moved onto a threshold that
    they reach.
#}

{% macro snapped(query, input, rows) %}
    {% set cut = sqlroc.cut_of(input) %}
    {{ return(sqlroc.with_replaced(query, rows, 'snapped',
        {'score': 'case when flagged = 1 and score < ' ~ cut ~ '\n            then ' ~ cut ~ ' else score end'},
        ['flagged'], 'A flagged score that is narrow or rounded may lie just under the threshold.')) }}
{% endmacro %}


{# What `reaches` needs to know of the scores' width, once they are doubles. #}
{% macro rounding_width(input) %}
    {% set types = input.scores | map(attribute='type') | unique | list %}
    {% if types | reject('in', ['integer', 'double', 'decimal']) | list == []
        or (types == [''] and not sqlroc.dialect().is_single) %}
        {{ return({'type': 'double'}) }}
    {% endif %}
    {{ return({'type': types[0]} if types | length == 1 and types[0] else {'type': '', 'is_single': 'is_single = 1'}) }}
{% endmacro %}


{#
    Each score becomes the highest number of so many digits, or decimals, that it reaches. Rounding to the nearest and
    stepping back keeps 0.29 at 0.29. Zero, and scores too large or small for a scale, stay as they are. `suffix` picks
    one side of a pair.
#}
{% macro rounded(query, input, rows, suffix='') %}
    {% set score, digits, decimals = 'score' ~ suffix, input.arguments.digits, input.arguments.get('decimals') %}
    {% if digits is not none and decimals is not none %}{% do sqlroc.refuse('decimals cannot be used with '
        ~ 'digits.') %}{% endif %}
    {% set size, width = 'abs(' ~ score ~ ')', sqlroc.rounding_width(input) %}
    {% set width = dict(width, is_single='is_single' ~ suffix ~ ' = 1') if 'is_single' in width else width %}
    {% set scale = sqlroc.scale_for_digits(size, digits) if digits is not none
        else sqlroc.value_where(size ~ ' < ' ~ sqlroc.double_constant('4e15') ~ ' / ' ~ sqlroc.ten_to(decimals),
            sqlroc.ten_to(decimals)) %}
    {% set scaled = sqlroc.with_replaced(query, rows, 'scaled', {'scale': scale}) %}
    {% set nearest = sqlroc.with_replaced(query, scaled, 'nearest',
        {'steps': sqlroc.as_double('floor(' ~ score ~ ' * scale + ' ~ sqlroc.double_constant('0.5') ~ ')')},
        use=none) %}
    {% set value -%}
        case
            when {{ 'scale is not null' if digits is none
                else 'scale between 1 and ' ~ sqlroc.double_constant('1e22') }}
                then (steps - case when {{ sqlroc.reaches(width, score, '>=', 'steps / scale') }} then 0 else 1 end) / scale
            {%- if digits is not none %}
            when {{ sqlroc.reaches(width, score, '>=', 'far') }} then far
            when scale is not null then {{ sqlroc.on_inexact_scale('(steps - 1)', digits) }}
            {%- endif %}
            else {{ score }}
        end
    {%- endset %}
    {% set far = 'case when scale not between 1 and ' ~ sqlroc.double_constant('1e22') ~ ' then '
                ~ sqlroc.on_inexact_scale('steps', digits) ~ ' end'
            if digits is not none
        else none %}
    {% set nearest = sqlroc.with_replaced(query, nearest, 'far', {'far': far}, use=none) if far else nearest %}
    {{ return(sqlroc.with_replaced(query, nearest, 'rounded', {score: value},
        ['scale', 'steps', 'far', 'is_single' ~ suffix])) }}
{% endmacro %}


{#
    The power of ten that gives a number of this size so many digits before its point. Comparing is quicker than a
    logarithm.
#}
{% macro scale_for_digits(size, digits) -%}
    {%- set near = 'floor(' ~ sqlroc.spell('log10', size) ~ ' + ' ~ sqlroc.double_constant('0.5') ~ ')' -%}
    case
            when {{ size }} >= 1 and {{ size }} < 10000 then case
        {%- for power in [1, 2, 3, 4] %}
                when {{ size }} < {{ 10 ** power }} then {{ sqlroc.ten_to(digits, -power) }}
        {%- endfor %} end
            when {{ size }} < 1 and {{ size }} >= {{ sqlroc.ten_to(-7) }} then case
        {%- for zeros in range(7) %}
                when {{ size }} >= {{ sqlroc.ten_to(-1 - zeros) }} then {{ sqlroc.ten_to(digits, zeros) }}
        {%- endfor %} end
            when {{ size }} between {{ sqlroc.ten_to(-290) }} and {{ sqlroc.ten_to(290) }}
                then power({{ sqlroc.ten_to(1) }}, {{ sqlroc.exact_number(digits) }} - {{ near }}
                    - case when {{ size }} >= power({{ sqlroc.ten_to(1) }}, {{ near }}) then 1 else 0 end)
        end
{%- endmacro %}


{% macro ten_to(power, more=0) -%}
    {{ sqlroc.double_constant('1e' ~ (power | int + more)) if power is number
        else 'power(' ~ sqlroc.ten_to(1) ~ ', ' ~ sqlroc.exact_number(power) ~ ' + ' ~ sqlroc.exact_number(more)
            ~ ')' }}
{%- endmacro %}


{# So many steps of a scale that no double holds exactly. Two scales meet at a power of ten, and must give it alike. #}
{% macro on_inexact_scale(steps, digits) -%}
    case
                when abs({{ steps }}) in ({{ sqlroc.ten_to(digits, -1) }}, {{ sqlroc.ten_to(digits) }})
                    then sign(steps) * power({{ sqlroc.ten_to(1) }}, round({{ sqlroc.spell('log10', 'abs(' ~ steps ~ ' / scale)') }}))
                when scale < 1 then {{ steps }} * round(1 / scale)
                else {{ steps }} / scale end
{%- endmacro %}
