{#
    Wilson's interval for a proportion, hits / (hits + misses), made to hold under weights and clusters.

    Each side is divided by its typical weight, its sum of squares over its sum, which gives the effective numbers of
    hits and misses. Wilson's bounds on those are then weighted back. So weights that depend on the label widen nothing
    that they should not. Where hits and misses go together within clusters, both weights are scaled to give the log
    odds its true variance. With plain cases both are 1.
#}

{# The coefficients that make a sum of counts from the four parts. #}
{% macro in_parts(counts) %}
    {% set parts = [] %}
    {% for flagged, passed in [['tp', 'fn'], ['fp', 'tn']] %}
        {% do parts.extend(
            [((flagged in counts) | int - (passed in counts) | int) | string, '1' if passed in counts else '0']) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{#
    The typical weights of the hits and the misses of the proportion `name`, and their scaling for clusters. `c` holds
    the counts, `table` their moments. A side with no cases takes the typical weight of its classes, or else of all
    cases.
#}
{% macro typical_weights(name, c, table, units=none) %}
    {% set sides, weights, everyone = [], [], sqlroc.in_parts(['tp', 'fp', 'tn', 'fn']) %}
    {% set of_everyone = sqlroc.ratio(sqlroc.form(everyone, everyone, table), c.everyone) %}
    {% for counts in sqlroc.proportions()[name] %}
        {% set sum, classes = sqlroc.hits_and_misses(name, c)[loop.index0], [] %}
        {% for count in counts %}
            {% do classes.extend(['tp', 'fn'] if count in ('tp', 'fn') else ['fp', 'tn']) %}
        {% endfor %}
        {% set own, whole = sqlroc.in_parts(counts), sqlroc.in_parts(classes) %}
        {% set squares = sqlroc.form(own, own, table) %}
        {% set of_class = sqlroc.ratio(sqlroc.form(whole, whole, table),
            c.everyone if counts[1:] else c.p if 'tp' in classes else c.n) %}
        {% do sides.append({'parts': own, 'sum': sum, 'squares': squares}) %}
        {% set choices = [sqlroc.own_weight(squares, sum), of_class] if units
            else [sqlroc.side_weight(squares, sum, of_class)] %}
        {% do weights.append(
            'coalesce(' ~ (choices + ([] if counts[1:] else [of_everyone])) | join(',\n            ') ~ ', 0)') %}
    {% endfor %}
    {% if units is none %}{{ return(weights + ['1']) }}{% endif %}
    {% set hits, misses = sides %}
    {% set odds = sqlroc.ratio(hits.sum, misses.sum) %}
    {% set together = '2 * (' ~ sqlroc.form(hits.parts, misses.parts, table) ~ ')\n            / nullif(('
        ~ hits.squares ~ ') / nullif(' ~ odds ~ ', 0)\n            + (' ~ misses.squares ~ ') * ' ~ odds ~ ', 0)' %}
    {{ return(weights
        + ['nullif(abs(1 - coalesce(' ~ together ~ ', 0)), 0)\n            * ' ~ sqlroc.few_units_factor(units)]) }}
{% endmacro %}


{% macro own_weight(squares, sum) -%}
    {{ sqlroc.ratio('nullif(abs(' ~ squares ~ '), 0)', sum) }}
{%- endmacro %}


{# A side whose few cases happen to be light counts one more case, of its class's typical weight. #}
{% macro side_weight(squares, sum, of_class) -%}
    case when {{ sqlroc.own_weight(squares, sum) }} >= {{ of_class }}
            then {{ sqlroc.own_weight(squares, sum) }}
            else (abs({{ squares }}) + power({{ of_class }}, 2))
            / nullif({{ sum }} + {{ of_class }}, 0) end
{%- endmacro %}


{# The root in Wilson's bounds, from the column z. `weights` are columns, or '1'. #}
{% macro wilson_margin(hits, misses, weights) -%}
    {%- set hit_weight, miss_weight, scaling = weights -%}
    {%- if hit_weight == '1' -%}
        z * sqrt(z * z + 4 * {{ hits }} * {{ misses }} / nullif({{ hits }} + {{ misses }}, 0))
    {%- else -%}
        z * sqrt(z * z + case when {{ hits }} > 0 and {{ misses }} > 0
            then 4 / ({{ sqlroc.times(scaling, '(' ~ hit_weight ~ ' / ' ~ hits ~ ' + ' ~ miss_weight ~ ' / ' ~ misses ~ ')') }}) when {{ hits }} + {{ misses }} > 0 then 0 end)
    {%- endif -%}
{%- endmacro %}


{# `end` is 'low' or 'high'. A proportion of 0 or 1 is its own bound, exactly. #}
{% macro wilson_bound(end, hits, misses, margin, weights) -%}
    {%- set hit_weight, miss_weight, scaling = weights -%}
    {%- set toward, away = ['-', '+'] if end == 'low' else ['+', '-'] -%}
    {%- set of_hits = '(2 * ' ~ hits ~ ' + '
        ~ sqlroc.times(sqlroc.times(scaling, hit_weight), '(z * z ' ~ toward ~ ' ' ~ margin ~ ')') ~ ')' -%}
    {%- set of_misses = '(2 * ' ~ misses ~ ' + '
        ~ sqlroc.times(sqlroc.times(scaling, miss_weight), '(z * z ' ~ away ~ ' ' ~ margin ~ ')') ~ ')' -%}
    {{ of_hits }}
        / nullif({{ of_hits }} + {{ of_misses }}, 0)
{%- endmacro %}


{% macro hits_and_misses(name, c) %}
    {% set sums = [] %}
    {% for counts in sqlroc.proportions()[name] %}
        {% do sums.append(c[counts[0]] if counts | length == 1 else '(' ~ c[counts[0]] ~ ' + ' ~ c[counts[1]] ~ ')') %}
    {% endfor %}
    {{ return(sums) }}
{% endmacro %}


{#
    What an interval needs of each proportion in `names`: its hits, misses, their weights and the scaling. `table` is
    none for plain cases.
#}
{% macro wilson_inputs(names, c, table, units=none) %}
    {% set inputs = {} %}
    {% for name in names %}
        {% do inputs.update({name: sqlroc.hits_and_misses(name, c)
            + (['1', '1', '1'] if table is none else sqlroc.typical_weights(name, c, table, units))}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{# `relation`, which needs the column z, with NAME_low and NAME_high for each of those `inputs`. #}
{% macro with_wilson_intervals(query, relation, inputs) %}
    {% set known, margins, bounds = {}, {}, {} %}
    {% for name, values in inputs.items() %}
        {% set own = [] %}
        {% for role in ['hits', 'misses', 'hit_weight', 'miss_weight', 'scaling'] %}
            {% set sql = values[loop.index0] %}
            {% if ' ' in sql %}{% do known.update({name ~ '_' ~ role: sql}) %}{% endif %}
            {% do own.append(name ~ '_' ~ role if ' ' in sql else sql) %}
        {% endfor %}
        {% do margins.update({name ~ '_margin': sqlroc.wilson_margin(own[0], own[1], own[2:])}) %}
        {% for end in ['low', 'high'] %}
            {% do bounds.update({name ~ '_'
                ~ end: sqlroc.wilson_bound(end, own[0], own[1], name ~ '_margin', own[2:])}) %}
        {% endfor %}
    {% endfor %}
    {% set counted = sqlroc.extended(query, relation, 'proportions', known, use='fenced' if known else none) %}
    {{ return(sqlroc.extended(query, sqlroc.extended(query, counted, 'margins', margins, use='fenced'), 'wilson',
        bounds, note="Wilson's interval.", use='fenced')) }}
{% endmacro %}
