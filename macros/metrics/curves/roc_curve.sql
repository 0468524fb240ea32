{% macro about_roc_curve() %}{{ return({
    'name': 'roc_curve',
    'summary': 'The ROC curve, from the strictest threshold down.',
    'notes': 'Equal scores are one row. A rate whose class is absent is NULL.',
    'arguments': {'thresholds': none, 'points': none},
    'columns': sqlroc.count_columns() + [['sensitivity specificity fpr', 'number', 'The shares of positives flagged, of negatives cleared, and of negatives flagged.']],
    'example': {'points': 20},
}) }}{% endmacro %}


{% macro roc_curve(source=none) %}
    {{ return(sqlroc.threshold_rows(sqlroc.read_input(sqlroc.about_roc_curve(), source, varargs, kwargs))) }}
{% endmacro %}
