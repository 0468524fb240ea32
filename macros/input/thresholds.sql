{#
    has_threshold        a threshold of none is one: it flags nobody
    threshold_is_column  whether each row has its own
    thresholds           the listed ones without repeats, as ranks where they are levels; or none
#}
{% macro read_threshold(input) %}
    {% set given, faults = input.arguments.threshold if 'threshold' in input.arguments else '', [] %}
    {% set has_levels = input.scores | selectattr('levels') | list %}
    {% set columns = [] %}
    {% for value in (given.values() if given is mapping else [given]) %}
        {% if value != '' and sqlroc.is_column(value) and not (has_levels and value.name is undefined) %}
            {% do columns.append(value) %}
            {% do faults.extend(sqlroc.text_faults('threshold', sqlroc.read_column(value))) %}
        {% endif %}
    {% endfor %}
    {% if columns and input.shape == 'threshold counts' %}
        {% do sqlroc.refuse('threshold cannot be a column with counts per threshold.') %}
    {% endif %}
    {% if given is mapping and input.model %}
        {% do faults.append(
            {'when': sqlroc.as_text(input.model.value) ~ ' not in (' ~ sqlroc.text_constants(given) ~ ')',
                'message': 'threshold has no value for some models in ' ~ input.model.name ~ '.'}) %}
    {% elif given is mapping %}
        {% for score in input.scores %}
            {% if score.name not in given %}
                {% do sqlroc.refuse('threshold has no value for ' ~ score.name ~ '.') %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {% set name = 'edges' if 'edges' in input.arguments else 'thresholds' %}
    {{ return({'has_threshold': given != '', 'threshold_is_column': columns != [], 'faults': faults,
        'thresholds': sqlroc.read_thresholds(input, name, input.arguments.get(name))}) }}
{% endmacro %}


{% macro read_thresholds(input, name, given) %}
    {% if given is none or given.is_array is defined %}{{ return(given) }}{% endif %}
    {% set listed, values = sqlroc.as_list(given), [] %}
    {% if listed | length not in range(1, 2001) %}
        {% do sqlroc.refuse(name ~ ' lists ' ~ listed | length
            ~ ' values; the limit is 1 to 2000. Leave it out for every score, or use points.') %}
    {% endif %}
    {% if input.scores | map(attribute='levels') | reject('eq', input.scores[0].levels) | list %}
        {% do sqlroc.refuse(name ~ ' cannot be used with scores that have different levels.') %}
    {% endif %}
    {% for value in listed %}
        {% set number = sqlroc.as_score(name, input.scores[0], value) %}
        {% if number not in values %}{% do values.append(number) %}{% endif %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{# A threshold as the score is counted: the rank of a level, or else itself. #}
{% macro as_score(name, score, value) %}
    {% if not score.levels or value is none %}{{ return(value) }}{% endif %}
    {% if value.is_scalar is defined or value.name is defined %}
        {{ return(sqlroc.level_rank(value, score.levels)) }}
    {% endif %}
    {% set texts = [] %}
    {% for level in score.levels %}{% do texts.append(sqlroc.level_text(level)) %}{% endfor %}
    {% do sqlroc.require_choice(name, sqlroc.level_text(value), texts) %}
    {{ return(texts.index(sqlroc.level_text(value)) + 1) }}
{% endmacro %}


{# The given threshold as SQL: for the source's rows of `score`, or with none for the rows of all models. #}
{% macro given_threshold(input, score=none) %}
    {% set given, values = input.arguments.threshold, {} %}
    {% if given is mapping and input.model %}
        {% for name, value in given.items() %}
            {% do values.update(
                {name | string: sqlroc.exact_number(sqlroc.as_score('threshold', input.scores[0], value))}) %}
        {% endfor %}
        {{ return(sqlroc.by_model(input, score, values)) }}
    {% endif %}
    {% for own in input.scores %}
        {% do values.update({own.name: sqlroc.exact_number(
            sqlroc.as_score('threshold', own, given[own.name] if given is mapping else given))}) %}
    {% endfor %}
    {{ return(values.values() | first if input.model else sqlroc.by_model(input, score, values)) }}
{% endmacro %}


{# Whether `value` is at or past `threshold`, which is first brought to the width of the `score`. #}
{% macro reaches(score, value, comparison, threshold, in_range=false) -%}
    {%- set is_single = score.is_single if 'is_single' in score
        else none if score.type
        else sqlroc.spell('is_single', score.value) -%}
    {%- set plain = value ~ ' ' ~ comparison ~ ' ' -%}
    {%- if is_single -%}
        case when {{ is_single }}
                then {{ plain }}{{ sqlroc.narrowed('single', threshold, in_range) }} else {{ plain }}{{ threshold }} end
    {%- else -%}
        {{ plain }}{{ sqlroc.narrowed(score.type, threshold, in_range) }}
    {%- endif -%}
{%- endmacro %}


{# `threshold` as the nearest 4-byte or 2-byte float, unless it is past their range. Only DuckDB meets the second. #}
{% macro narrowed(type, threshold, in_range=false) -%}
    {%- set size = 1 if in_range else sqlroc.size_of_constant(threshold) -%}
    {%- if type not in ('single', 'half')
        or (size is not none and not (1e-37 < size and size < 1e38)) -%} {{ threshold }}
    {%- elif type == 'half' -%}
        {%- set step = 'power(2, floor(log2(least(greatest(abs(' ~ threshold ~ '), power(2, -14)), 65504))) - 10)' -%}
        round_even({{ threshold }} / {{ step }}, 0) * {{ step }}
    {%- elif size is not none -%} {{ sqlroc.spell('single', threshold) }}
    {%- else -%}
        case when abs({{ threshold }}) between {{ sqlroc.double_constant('1e-37') }} and {{ sqlroc.double_constant('1e38') }}
                    then {{ sqlroc.as_double(sqlroc.spell('single', threshold)) }} else {{ threshold }} end
    {%- endif -%}
{%- endmacro %}


{# The size of a number that exact_number wrote; none for any other SQL. #}
{% macro size_of_constant(sql) %}
    {% set digits = (sql | string).split('::')[0].strip("()'-") %}
    {% set is_number = digits and digits | list | reject('in', '0123456789.e+-') | list == [] and digits[0].isdigit() %}
    {{ return(digits | float if is_number else none) }}
{% endmacro %}
