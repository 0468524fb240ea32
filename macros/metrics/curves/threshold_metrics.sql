{% macro about_threshold_metrics() %}{{ return({
    'name': 'threshold_metrics',
    'summary': 'Counts and every rate at each score, at listed thresholds, or at so many points of the curve.',
    'notes': 'Equal scores are one row. A full curve opens with the row that flags nobody.',
    'arguments': sqlroc.merged(
        {'thresholds': none, 'points': none, 'beta': none, 'confidence': none, 'prevalence': none},
        sqlroc.cost_arguments()),
    'columns': sqlroc.rate_columns(),
    'example': {'thresholds': [0.2, 0.5], 'confidence': 0.95},
}) }}{% endmacro %}


{% macro threshold_metrics(source=none) %}
    {{ return(sqlroc.threshold_rows(sqlroc.read_input(sqlroc.about_threshold_metrics(), source, varargs, kwargs))) }}
{% endmacro %}
