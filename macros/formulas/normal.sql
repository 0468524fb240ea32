{# The normal distribution in SQL. #}

{# Horner's rule; `coefficients` run from the constant up. #}
{% macro polynomial(x, coefficients) -%}
    {%- set terms = coefficients.split() | reverse | list -%}
    {{ '(' * terms | length }}
    {%- for term in terms -%}
        {{ ('\n                * ' if loop.index0 % 2 == 0 else ' * ') ~ x ~ ' + ' if not loop.first }}{{ sqlroc.double_constant(term) }})
    {%- endfor -%}
{%- endmacro %}


{# The z that encloses `confidence`, to 15 digits: Wichura's algorithm AS 241 (1988). #}
{% macro critical_z(confidence) -%}
    {%- if confidence == 0.95 -%}
        {{ sqlroc.double_constant('1.959963984540054') }}
    {%- else -%}
        (
            select case when level <= 0.85
            then level / 2 * {{ sqlroc.polynomial('centre',
                '3.3871328727963666080 133.14166789178437745 1971.5909503065514427 13731.693765509461125 '
                    ~ '45921.953931549871457 67265.770927008700853 33430.575583588128105 2509.0809287301226727') }}
            / {{ sqlroc.polynomial('centre',
                '1 42.313330701600911252 687.18700749205790830 5394.1960214247511077 21213.794301586595867 '
                    ~ '39307.895800092710610 28729.085735721942674 5226.4952788528545610') }}
            else {{ sqlroc.polynomial('tail',
                '1.42343711074968357734 4.63033784615654529590 5.76949722146069140550 3.64784832476320460504 '
                    ~ '1.27045825245236838258 0.241780725177450611770 0.0227238449892691845833 '
                    ~ '0.000774545014278341407640') }}
            / {{ sqlroc.polynomial('tail',
                '1 2.05319162663775882187 1.67638483018380384940 0.689767334985100004550 0.148103976427480074590 '
                    ~ '0.0151986665636164571966 0.000547593808499534494600 1.05075007164441684324e-9') }} end
            from (
                select level, {{ sqlroc.double_constant('0.180625') }} - level * level / 4 as centre,
                    sqrt(-{{ sqlroc.ln('case when level between 0 and 0.9999999999 then (1 - level) / 2 end') }}) - {{ sqlroc.double_constant('1.6') }} as tail
                from (select {{ sqlroc.real_number(confidence) }} as level) as confidence
            ) as distances
        )
    {%- endif -%}
{%- endmacro %}


{# What was chosen for being best on these rows looks better than it is. This wider z holds the level in simulation. #}
{% macro z_after_choosing(z, allowance='0.45') -%}
    {{ z }} + {{ sqlroc.double_constant(allowance) }}
{%- endmacro %}


{#
    The two-sided p-value of z, to a relative 1e-9. It is t * exp(g(t) - z^2 / 2), where g is smooth and the polynomial
    is our Chebyshev fit to it. `t` is a column that holds tail_variable. Past |z| = 37 a double holds no more, and it
    is 0.
#}
{% macro two_sided_p(z, t) -%}
    case when {{ z }} = 0 then 1 when abs({{ z }}) > 37 then 0
            else {{ t }} * {{ sqlroc.exp(sqlroc.polynomial(t,
                '-1.3244036466976459 1.0000009249871322 0.388850079828534 0.11189324292771859 -0.06170582315304164 '
                    ~ '-0.050910314369440254 -0.45587188618450714 1.261698012035326 -3.039820104005586 '
                    ~ '5.378022262643784 -5.761430796613098 3.608292493037926 -1.234431896817509 0.17981745272581004')
                ~ '\n                - ' ~ z ~ ' * ' ~ z ~ ' / 2') }} end
{%- endmacro %}


{% macro tail_variable(z) -%}
    3 / (3 + abs({{ z }}))
{%- endmacro %}


{# `relation` with the two-sided p-value of each z. `tests` maps the p-value's name to the z's column. #}
{% macro with_p_values(query, relation, tests, more={}) %}
    {% set variables, values = {}, {} %}
    {% for name, z in tests.items() %}
        {% set t = 't' ~ (loop.index if tests | length > 1 else '') %}
        {% do variables.update({t: sqlroc.tail_variable(z)}) %}
        {% do values.update({name: sqlroc.two_sided_p(z, t)}) %}
    {% endfor %}
    {{ return(
        sqlroc.extended(query, sqlroc.extended(query, relation, 'tails', sqlroc.merged(variables, more), use='fenced'),
            'p_values', values, note='The normal tail, by a polynomial that is good to nine digits.', use='fenced')) }}
{% endmacro %}
