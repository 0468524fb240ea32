{# Scores that are probabilities. #}

{# The faults of scores that are not, unless it is clear from the arguments. #}
{% macro probability_faults(input) %}
    {% set direction, faults = input.direction, [] %}
    {% set refusal = input.about.name ~ " needs probabilities of the positive class, so direction cannot be 'lower'." %}
    {% if direction.is_scalar is defined %}
        {% do faults.append({'when': direction ~ " = 'lower'", 'message': refusal}) %}
    {% elif 'lower' in (direction.values() | list if direction is mapping else [direction]) %}
        {% do sqlroc.refuse(refusal) %}
    {% endif %}
    {% for score in input.scores %}
        {% do faults.append({'when': sqlroc.is_improper(score),
            'message': ('' if score.name == 'score' else 'score ') ~ score.name
                ~ ' has values outside 0 to 1. Make it a probability with fit_isotonic or fit_platt, and '
                ~ 'calibrate.'}) %}
    {% endfor %}
    {{ return(faults) }}
{% endmacro %}


{% macro is_improper(score) -%}
    {{ sqlroc.is_number(score) }}
                and {{ sqlroc.as_double(score.value) }} not between 0 and 1
{%- endmacro %}


{# What a positive and a negative with the probability `p` lose. A certain mistake counts as a probability of 2^-52. #}
{% macro losses(p) %}
    {% set floor, small = sqlroc.double_constant('2.220446049250313e-16'), sqlroc.without_underflow(p, '1e-30') %}
    {{ return({'brier': ['(1 - ' ~ p ~ ') * (1 - ' ~ p ~ ')', small ~ ' * ' ~ small],
        'log_loss': ['-' ~ sqlroc.ln(sqlroc.at_least(p, floor)),
            '-' ~ sqlroc.ln(sqlroc.at_least('1 - ' ~ p, floor))]}) }}
{% endmacro %}


{# The bin, from 1, of equal widths. An edge belongs to the bin above it, and 1 to the last. #}
{% macro uniform_bin(score, bins) -%}
    {%- set scale = sqlroc.real_number(bins) -%}
    {%- set nearest = 'floor(' ~ sqlroc.as_double(score.value) ~ ' * ' ~ scale ~ ' + ' ~ sqlroc.double_constant('0.5')
        ~ ')' -%}
    {{ sqlroc.as_whole('case when ' ~ score.value ~ ' between 0 and 1 then ' ~ nearest ~ '\n            + case when '
        ~ score.value ~ ' < 1 and ' ~ sqlroc.reaches(score, score.value, '>=', nearest ~ ' / ' ~ scale, in_range=true)
        ~ ' then 1 else 0 end end') }}
{%- endmacro %}


{# The bin, from 1, of a row with so many cases before it. Equal scores stay with the first of them. #}
{% macro rank_bin(before, bins) -%}
    {%- set share = sqlroc.ratio(before, 'n_positive + n_negative') -%}
    {{ sqlroc.at_most('floor(' ~ share ~ ' * ' ~ sqlroc.real_number(bins) ~ ' + 1e-9) + 1', sqlroc.real_number(bins)) }}
{%- endmacro %}
