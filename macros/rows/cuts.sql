{#
    Given thresholds need no sort. Each score is replaced by the number of them that it reaches, and those few values
    are counted.
#}

{# For each score, 1 where it reaches the threshold and else 0. #}
{% macro flags(input) %}
    {% set flags = [] %}
    {% for score in input.scores %}
        {% do flags.append(sqlroc.flag(input, score, sqlroc.given_threshold(input, score))) %}
    {% endfor %}
    {{ return(flags) }}
{% endmacro %}


{% macro flag(input, score, threshold) -%}
    {%- set is_given = sqlroc.is_number({'value': threshold, 'type': ''}) ~ ' and ' if input.threshold_is_column
        else '' -%}
    case when {{ is_given }}{{ sqlroc.by_direction(input, score, sqlroc.reaches(score, score.value, '>=', threshold),
        sqlroc.reaches(score, score.value, '<=', threshold)) }} then 1 else 0 end
{%- endmacro %}


{# The given threshold as the chain's scores are oriented. #}
{% macro cut_of(input) %}
    {{ return(sqlroc.oriented(input, none, sqlroc.given_threshold(input))) }}
{% endmacro %}


{# For each score, how many of the listed thresholds it reaches. #}
{% macro thresholds_reached(input) %}
    {% set counts, given = [], input.thresholds %}
    {% for score in input.scores %}
        {% if given.is_array is defined %}
            {% do counts.append(given.reached) %}
        {% elif given | select('string') | list %}
            {% set flags = [] %}
            {% for threshold in given | reject('none') %}
                {% do flags.append(sqlroc.flag(input, score, sqlroc.exact_number(threshold))) %}
            {% endfor %}
            {% do counts.append(flags | join('\n            + ')) %}
        {% else %}
            {% set ascending, is_single = given | reject('none') | sort | list,
                none if score.type else sqlroc.spell('is_single', score.value) %}
            {% set by_width = [] %}
            {% for type in (['single', 'double'] if is_single else [score.type]) %}
                {% do by_width.append(
                    sqlroc.by_direction(input, score, sqlroc.bisection(score.value, type, '>=', ascending),
                        sqlroc.bisection(score.value, type, '<=', ascending | reverse | list))) %}
            {% endfor %}
            {% do counts.append(
                'case when ' ~ is_single ~ '\n            then ' ~ by_width | join('\n            else ') ~ ' end'
                    if is_single
                else by_width[0]) %}
        {% endif %}
    {% endfor %}
    {{ return(counts) }}
{% endmacro %}


{% macro bisection(value, type, comparison, thresholds, passed=0) -%}
    {%- if thresholds -%}
        {%- set middle = thresholds | length // 2 -%}
        case when {{ value }} {{ comparison }} {{ sqlroc.narrowed(type, sqlroc.exact_number(thresholds[middle])) }}
            {{- '\n            ' if thresholds[1:] else ' ' }}then {{ sqlroc.bisection(value, type, comparison, thresholds[middle + 1:], passed + middle + 1) }}
            {{- '\n            ' if thresholds[1:] else ' ' }}else {{ sqlroc.bisection(value, type, comparison, thresholds[:middle], passed) }} end
    {%- else -%}
        {{ passed }}
    {%- endif -%}
{%- endmacro %}


{#
    A stage of the listed thresholds, each with its place from the lowest (place_up) and from the highest (place_down).
#}
{% macro threshold_list(query, input) %}
    {% set given, values = input.thresholds, [] %}
    {% for value in ([] if given.is_array is defined else given) %}
        {% do values.append(sqlroc.exact_number(value)) %}
    {% endfor %}
    {% set table = sqlroc.constant_column('listed', 'threshold', values) if values
        else '(select distinct unnest(' ~ given ~ ') as threshold) as listed' %}
    {{ return(sqlroc.add_stage(query, 'thresholds', sqlroc.select(['threshold', {
        'place_up': 'row_number() ' ~ sqlroc.over([], [sqlroc.sorted_by('threshold')], none),
        'place_down': 'row_number() ' ~ sqlroc.over([], [sqlroc.sorted_by('threshold', 'desc')], none)}], table))) }}
{% endmacro %}
