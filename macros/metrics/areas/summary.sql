{% macro about_summary() %}{{ return({
    'name': 'summary',
    'summary': 'The AUC with its interval, prevalence, Gini, average precision and KS.',
    'notes': 'One row for each curve. What needs a class that is absent is NULL. '
        ~ 'With confidence=None there is no interval.',
    'arguments': {'confidence': 0.95, 'interval': 'logit'},
    'may_be_none': ['confidence'],
    'columns': sqlroc.class_count_columns() + sqlroc.auc_columns()[:2]
        + [['prevalence gini average_precision ks', 'number', 'The share of positives, 2 * auc - 1, the mean precision at a positive, and the widest gap between the classes.']]
        + sqlroc.auc_columns()[2:],
}) }}{% endmacro %}


{% macro summary(source=none) %}
    {{ return(sqlroc.areas(sqlroc.read_input(sqlroc.about_summary(), source, varargs, kwargs),
        ['auc', 'average_precision', 'ks'])) }}
{% endmacro %}
