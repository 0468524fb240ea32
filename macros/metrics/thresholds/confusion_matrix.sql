{% macro about_confusion_matrix() %}{{ return({
    'name': 'confusion_matrix',
    'summary': 'Counts and every rate at one threshold; or the cases of each true and predicted class.',
    'notes': 'A score equal to the threshold is flagged. The threshold is a number, one for each model, or a column. '
        ~ 'With predicted in place of score and threshold, there is a row for each pair of classes that occurs.',
    'arguments': sqlroc.merged(
        {'threshold': '', 'predicted': none, 'beta': none, 'confidence': none, 'prevalence': none},
        sqlroc.cost_arguments()),
    'ignores': {'it compares each score with the threshold': ['digits']},
    'columns': sqlroc.rate_columns() + [['actual predicted', 'text', 'With `predicted`, in place of all those: the two classes.'],
        ['cases', 'count', 'With `predicted`: their cases.'], sqlroc.missing_column()],
    'example': {'threshold': 0.5, 'confidence': 0.95},
}) }}{% endmacro %}


{% macro confusion_matrix(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_confusion_matrix(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% if sqlroc.predicts_classes(input) %}{{ return(sqlroc.class_matrix(query, input)) }}{% endif %}
    {% if not input.has_threshold %}
        {% do sqlroc.require('threshold', none, 'the score from which a case is flagged') %}
    {% endif %}
    {% set relation, columns = sqlroc.threshold_columns(query, input,
        sqlroc.at_threshold(query, input, sqlroc.threshold_measures(input) | reject('eq', '_rows') | list)) %}
    {{ return(sqlroc.result(query, input, relation, columns)) }}
{% endmacro %}


{% macro class_matrix(query, input) %}
    {% do sqlroc.require_absent(dict(input.arguments, threshold=true if input.has_threshold else none),
        ['threshold', 'beta', 'confidence', 'prevalence', 'cost_fn', 'cost_fp'], 'with predicted') %}
    {% set cells = sqlroc.predicted_cells(query, input) %}
    {% set pairs = sqlroc.summed(query, cells, 'matrix', cells.curve_keys + ['actual_key', 'predicted_key'],
        {'cases': sqlroc.sum_where('side = 1', 'amount'), 'actual': 'min(case when side = 1 then class_name end)',
            'predicted': 'min(case when side = 2 then class_name end)'}) %}
    {{ return(sqlroc.result(query, input, pairs, sqlroc.as_they_are(['actual', 'predicted', 'cases', 'n_missing']),
        sqlroc.class_order('r.actual_key') + sqlroc.class_order('r.predicted_key'))) }}
{% endmacro %}
