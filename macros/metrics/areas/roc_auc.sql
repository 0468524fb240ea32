{% macro about_roc_auc() %}{{ return({
    'name': 'roc_auc',
    'summary': 'How often a positive outranks a negative, a tie counting half.',
    'notes': 'One row for each curve. With one class or no rows, the counts are given and auc is NULL.',
    'arguments': {'confidence': none, 'interval': 'logit'},
    'columns': sqlroc.class_count_columns() + sqlroc.auc_columns(),
}) }}{% endmacro %}


{% macro roc_auc(source=none) %}
    {{ return(sqlroc.areas(sqlroc.read_input(sqlroc.about_roc_auc(), source, varargs, kwargs), ['auc'])) }}
{% endmacro %}
