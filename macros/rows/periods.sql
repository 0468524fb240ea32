{#
    Periods. Weeks start on Monday, and a timestamp with a zone is cut in UTC. A period is a date, or for hours a
    timestamp.
#}

{% macro period_start(input) %}
    {% set time, starts = input.time, {} %}
    {% set moment = sqlroc.spell_for('in_utc', time.type, [time.value]) %}
    {% for every in sqlroc.input_arguments().every.choices %}
        {% set start = sqlroc.spell_for('period_start', every, [moment, every]) %}
        {% do starts.update({every: start if every == 'hour' else sqlroc.spell('date', start)}) %}
    {% endfor %}
    {{ return(sqlroc.choose(input.every, starts)) }}
{% endmacro %}


{# The period that lies `steps` after `period`. #}
{% macro later_period(input, period, steps) %}
    {% set periods = {} %}
    {% for every, (size, unit) in {'hour': [1, 'hour'], 'day': [1, 'day'], 'week': [7, 'day'], 'month': [1, 'month'],
        'quarter': [3, 'month'], 'year': [12, 'month']}.items() %}
        {% set later = sqlroc.spell('later', period, sqlroc.times(steps, size | string), unit) %}
        {% do periods.update({every: later if every == 'hour' else sqlroc.spell('date', later)}) %}
    {% endfor %}
    {{ return(sqlroc.choose(input.every, periods)) }}
{% endmacro %}
