{#
    The whole query of a macro that gives one row per threshold: at every score, at `thresholds`, or at so many
    `points`.
#}
{% macro threshold_rows(input) %}
    {% set query, points, measures = sqlroc.new_query(input.arguments.problems_only), input.arguments.points,
        sqlroc.threshold_measures(input) %}
    {% if input.thresholds is not none %}
        {% if points is not none %}
            {% do sqlroc.refuse(
                'points cannot be used with thresholds: one thins the full curve, the other lists its rows.') %}
        {% endif %}
        {% set curve = sqlroc.at_thresholds(query, input, measures) %}
    {% else %}
        {% set rows = sqlroc.rows(query, input, measures, within=sqlroc.cluster_for(input, measures)) %}
        {% set curve = sqlroc.without_closing_row(query, sqlroc.curve(query, input, rows, cohort='_squares' in measures,
            refine=none if points is none else sqlroc.thinning_needs(rows, points))) %}
        {% set curve = curve if points is none else sqlroc.thinned(query, curve, points) %}
    {% endif %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, curve,
        sqlroc.oriented(input, none, 'score') if input.thresholds is none else 'threshold') %}
    {{ return(sqlroc.result(query, input, relation, columns, curve.order)) }}
{% endmacro %}


{# The row that closes a table of counts has no threshold to show or choose. #}
{% macro without_closing_row(query, curve) %}
    {{ return(sqlroc.extended(query, curve, 'listed', {}, where=['(score is not null or tp + fp = 0)'])
            if curve.get('is_closed')
        else curve) }}
{% endmacro %}
