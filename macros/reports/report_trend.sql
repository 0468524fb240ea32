{#
    Two public macros, with the rows parted at the start of a period. A plain comparison of times would not cut in UTC.
#}

{% macro about_report_drift() %}
    {{ return(sqlroc.parted_at_period(sqlroc.about_score_drift(), 'report_drift',
        'score_drift against the periods before one.', 'reference')) }}
{% endmacro %}


{% macro report_drift(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_drift(), source, varargs, kwargs) %}
    {{ return(sqlroc.score_drift(source,
        **dict(sqlroc.without(kwargs, ['baseline']), reference=sqlroc.is_before_baseline(input)))) }}
{% endmacro %}


{% macro about_report_change() %}
    {{ return(sqlroc.parted_at_period(sqlroc.about_compare_metrics(), 'report_change',
        'compare_metrics between the periods from one on, which are a, and those before it.', 'between')) }}
{% endmacro %}


{% macro report_change(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_change(), source, varargs, kwargs) %}
    {% set timed = input.filters[:1] if input.arguments.where else [] %}
    {{ return(sqlroc.compare_metrics(source,
        **dict(sqlroc.without(kwargs, ['baseline', 'time', 'every', 'rolling']),
            where=(timed + [input.time.value ~ ' is not null']) | join(' and '),
            between='case when ' ~ sqlroc.is_before_baseline(input) ~ ' then 1 else 0 end as is_earlier'))) }}
{% endmacro %}


{# `about`, with the period in place of the argument that it is `replacing`. #}
{% macro parted_at_period(about, name, summary, replacing) %}
    {{ return(dict(about, name=name, summary=summary, required=['time', 'baseline'],
        arguments=dict(sqlroc.without(about.arguments, [replacing]), baseline=none),
        defines=dict(about.defines, baseline={'kind': 'value', 'help': 'The start of a period, in ISO form.'}))) }}
{% endmacro %}


{% macro is_before_baseline(input) -%}
    {{ sqlroc.period_start(input) }} < {{ sqlroc.spell(
        'timestamp_constant' if input.every == 'hour' else 'date_constant',
        sqlroc.inert(input.arguments.baseline, ' -:')) }}
{%- endmacro %}


{% macro without(mapping, names) %}
    {% set rest = {} %}
    {% for name, value in mapping.items() %}
        {% if name not in names %}
            {% do rest.update({name: value}) %}
        {% endif %}
    {% endfor %}
    {{ return(rest) }}
{% endmacro %}
