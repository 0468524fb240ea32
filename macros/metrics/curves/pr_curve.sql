{% macro about_pr_curve() %}{{ return({
    'name': 'pr_curve',
    'summary': 'The precision-recall curve, from the strictest threshold down.',
    'notes': 'Equal scores are one row. Precision is NULL where nobody is flagged.',
    'arguments': {'thresholds': none, 'points': none},
    'columns': sqlroc.count_columns() + [['precision recall', 'number', 'The shares of flags that are right, and of positives flagged.']],
    'example': {'points': 20},
}) }}{% endmacro %}


{% macro pr_curve(source=none) %}
    {{ return(sqlroc.threshold_rows(sqlroc.read_input(sqlroc.about_pr_curve(), source, varargs, kwargs))) }}
{% endmacro %}
