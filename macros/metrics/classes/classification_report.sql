{% macro about_classification_report() %}{{ return({
    'name': 'classification_report',
    'summary': 'Precision, recall, F1 and support for each class, then accuracy and two averages.',
    'notes': "Give predicted labels; or a score and a threshold; or score as a mapping from each class to its column, "
        ~ "of which the highest is predicted. An undefined rate is NULL in its class's row, and counts as 0 in the "
        ~ "averages.",
    'arguments': {'threshold': '', 'predicted': none},
    'ignores': {'it compares each score with the threshold': ['digits']},
    'columns': [
        ['class', 'text', 'Each class; then accuracy, macro avg and weighted avg.'],
        ['precision recall f1', 'number', 'Its rates against the rest.'],
        ['support', 'count', 'Its cases.'],
        sqlroc.missing_column()],
    'example': {'threshold': 0.5},
}) }}{% endmacro %}


{% macro classification_report(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_classification_report(), source, varargs, kwargs) %}
    {% if sqlroc.predicts_classes(input) == input.has_threshold %}
        {% do sqlroc.refuse('classification_report needs either predicted, or score and threshold.') %}
    {% endif %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set classes = sqlroc.two_classes(query, input) if input.has_threshold
        else sqlroc.per_class(query, sqlroc.predicted_cells(query, input)) %}
    {% set rates, means = sqlroc.rate_formulas(sqlroc.counts_of()),
        {'class_name': 'min(class_name)', 'support': 'sum(tp + fn)'} %}
    {% for rate in ['precision', 'recall', 'f1'] %}
        {% do means.update({'mean_'
            ~ rate: sqlroc.case_of('kind', {1: 'max(' ~ rates[rate] ~ ')', 2: sqlroc.ratio('sum(tp)', 'sum(tp + fn)'),
            3: 'avg(coalesce(' ~ rates[rate] ~ ', 0))',
            4: sqlroc.ratio('sum((tp + fn) * coalesce(' ~ rates[rate] ~ ', 0))', 'sum(tp + fn)')})}) %}
    {% endfor %}
    {% set report = sqlroc.summed(query, sqlroc.with_averages(query, classes, 'class_key'), 'report',
        classes.curve_keys + ['kind', 'row_key'], means) %}
    {{ return(sqlroc.result(query, input, report,
        {'class': "case kind when 1 then class_name when 2 then 'accuracy' when 3 then 'macro avg' else 'weighted avg' "
                ~ "end",
            'precision': 'mean_precision', 'recall': 'mean_recall', 'f1': 'mean_f1', 'support': 'support',
            'n_missing': 'n_missing'},
        ['r.kind asc'] + sqlroc.class_order('r.row_key'))) }}
{% endmacro %}


{# The rows of per_class for a score at a threshold. A class has the data's own word for it. #}
{% macro two_classes(query, input) %}
    {% set counts = sqlroc.at_threshold(query, input, [], names_classes=input.label is not none) %}
    {% set names = {} %}
    {% for key, class in {'1': 'positive', '0': 'negative'}.items() %}
        {% do names.update(
            {key: 'coalesce(' ~ class ~ "_name, '" ~ class ~ "')" if input.label else sqlroc.text_constant(class)}) %}
    {% endfor %}
    {% set own = {'tp': {'1': 'tp', '0': 'tn'}, 'fp': {'1': 'fp', '0': 'fn'}, 'fn': {'1': 'fn', '0': 'fp'},
        'class_name': names} %}
    {% set columns = {} %}
    {% for name, options in own.items() %}
        {% do columns.update({name: sqlroc.case_of('class_key', options, quoted=true)}) %}
    {% endfor %}
    {% set classes = sqlroc.then(query, sqlroc.checked(query, counts), 'per_class',
        [counts.curve_keys, 'class_key', columns, 'n_missing'],
        ['cross join '
            ~ sqlroc.constant_column('classes', 'class_key', [sqlroc.text_constant('0'), sqlroc.text_constant('1')])],
        ["fp + fn + case when class_key = '1' then tp else tn end > 0"]) %}
    {{ return(dict(classes, riding={'n_missing': ['max', 'n_missing']})) }}
{% endmacro %}
