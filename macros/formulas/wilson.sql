{#
    Wilson's interval for a proportion, hits / (hits + misses), made to hold under weights and clusters.

    Each side is divided by its typical weight, its sum of squares over its sum, which gives the effective numbers of hits
    and misses. Wilson's bounds on those are then weighted back. So weights that depend on the label widen nothing that
    they should not. Where hits and misses go together within clusters, both weights are scaled to give the log odds
    its true variance. With plain cases both are 1.
#}

{# The coefficients that make a sum of counts from the four parts. #}
{% macro in_parts(counts) %}
    {% set parts = [] %}
    {% for flagged, passed in [['tp', 'fn'], ['fp', 'tn']] %}
        {% do parts.extend([((flagged in counts) | int - (passed in counts) | int) | string, '1' if passed in counts else '0']) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{#
    The typical weights of the hits and the misses of the proportion `name`, and their scaling for clusters. `c` holds the
    counts, `table` their moments. A side with no cases takes the typical weight of its classes.
#}
{% macro typical_weights(name, c, table, units=none) %}
    {% set sides, weights = [], [] %}
    {% for counts in sqlroc.proportions()[name] %}
        {% set cells, classes = [], [] %}
        {% for count in counts %}
            {% do cells.append(c[count]) %}
            {% do classes.extend(['tp', 'fn'] if count in ('tp', 'fn') else ['fp', 'tn']) %}
        {% endfor %}
        {% set own, whole = sqlroc.in_parts(counts), sqlroc.in_parts(classes) %}
        {% set squares = sqlroc.form(own, own, table) %}
        {% do sides.append({'parts': own, 'sum': sqlroc.grouped(cells | join(' + ')), 'squares': squares}) %}
        {% do weights.append('coalesce(' ~ sqlroc.ratio('nullif(abs(' ~ squares ~ '), 0)', cells | join(' + ')) ~ ',\n            '
            ~ sqlroc.ratio(sqlroc.form(whole, whole, table), c.everyone if counts[1:] else c.p if 'tp' in classes else c.n) ~ ', 0)') %}
    {% endfor %}
    {% if units is none %}{{ return(weights + ['1']) }}{% endif %}
    {% set hits, misses = sides %}
    {% set odds = sqlroc.ratio(hits.sum, misses.sum) %}
    {% set together = '2 * (' ~ sqlroc.form(hits.parts, misses.parts, table) ~ ')\n            / nullif((' ~ hits.squares ~ ') / nullif(' ~ odds ~ ', 0)\n            + (' ~ misses.squares ~ ') * ' ~ odds ~ ', 0)' %}
    {{ return(weights + ['nullif(abs(1 - coalesce(' ~ together ~ ', 0)), 0)\n            * ' ~ sqlroc.few_clusters_factor(units)]) }}
{% endmacro %}


{# Beyond n / (n - 1), it stands for Student's t in place of the normal: the variance itself is uncertain. #}
{% macro few_clusters_factor(units) -%}
    case when {{ units }} > 1 then ({{ units }} + 2.5) / ({{ units }} - 1) end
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
    {%- set of_hits = '(2 * ' ~ hits ~ ' + ' ~ sqlroc.times(sqlroc.times(scaling, hit_weight), '(z * z ' ~ toward ~ ' ' ~ margin ~ ')') ~ ')' -%}
    {%- set of_misses = '(2 * ' ~ misses ~ ' + ' ~ sqlroc.times(sqlroc.times(scaling, miss_weight), '(z * z ' ~ away ~ ' ' ~ margin ~ ')') ~ ')' -%}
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
    The intervals of the proportions `names` for each row of `relation`, which needs the column z. `table` is none for
    plain cases. It gives the relation to read them from, and each name's [low, high].
#}
{% macro wilson_intervals(query, relation, names, c, table, units=none) %}
    {% set weights, margins, bounds = {}, {}, {} %}
    {% for name in names %}
        {% set stem = 'recall' if name == 'sensitivity' else name %}
        {% set own = ['1', '1', '1'] if table is none else [stem ~ '_hit_weight', stem ~ '_miss_weight', '1' if units is none else stem ~ '_scaling'] %}
        {% for sql in ([] if table is none else sqlroc.typical_weights(name, c, table, units)) %}
            {% if sql != '1' %}{% do weights.update({own[loop.index0]: sql}) %}{% endif %}
        {% endfor %}
        {% set hits, misses = sqlroc.hits_and_misses(name, c) %}
        {% do margins.update({stem ~ '_margin': sqlroc.wilson_margin(hits, misses, own)}) %}
        {% do bounds.update({name: [sqlroc.wilson_bound('low', hits, misses, stem ~ '_margin', own), sqlroc.wilson_bound('high', hits, misses, stem ~ '_margin', own)]}) %}
    {% endfor %}
    {% set weighted = sqlroc.extended(query, relation, 'typical_weights', weights, use='fenced' if weights else none) %}
    {{ return([sqlroc.extended(query, weighted, 'margins', margins, note="The root in Wilson's interval.", use='fenced'), bounds]) }}
{% endmacro %}
