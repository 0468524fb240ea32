{% macro about_multiclass_summary() %}{{ return({
    'name': 'multiclass_summary',
    'summary': 'Accuracy and its relatives, for any number of classes.',
    'notes': 'One row for each group that has cases. Give predicted, or score as a mapping from each class to its '
        ~ 'column: the highest is then predicted, and of equals the first.',
    'arguments': {'predicted': none},
    'scores_are_classes': true,
    'needs_values': true,
    'refuses': {"it compares each row's scores": ['digits', 'levels', 'direction']},
    'columns': [
        ['accuracy balanced_accuracy mcc kappa macro_f1', 'number',
            'Balanced accuracy is the mean recall of the classes that occur.'],
        ['log_loss brier', 'number',
            'From scores, if they are probabilities. The Brier score adds up the classes, and for two is halved, as in '
                ~ 'scikit-learn.'],
        ['cases', 'count', 'The cases.'],
        sqlroc.missing_column()],
    'example': {'source': 'wine.csv', 'score': {'a': 'p_a', 'b': 'p_b', 'c': 'p_c'}, 'label': 'cultivar'},
}) }}{% endmacro %}


{% macro multiclass_summary(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_multiclass_summary(), source, varargs, kwargs) %}
    {% set query, losses = sqlroc.new_query(input.arguments.problems_only),
        [] if input.arguments.predicted is not none else ['surprise', 'errors', 'improper'] %}
    {% set classes = sqlroc.per_class(query,
        sqlroc.cells_with_losses(query, input) if losses else sqlroc.predicted_cells(query, input), losses) %}
    {% set rates = sqlroc.rate_formulas(sqlroc.counts_of()) %}
    {% set sums = sqlroc.summed(query, classes, 'totals', input.group_keys, sqlroc.merged({'cases': 'sum(tp + fn)',
            'hits': 'sum(tp)', 'by_chance': 'sum((tp + fn) * (tp + fp))', 'actual_squares': 'sum(power(tp + fn, 2))',
            'predicted_squares': 'sum(power(tp + fp, 2))', 'mean_recall': 'avg(' ~ rates.recall ~ ')',
            'mean_f1': sqlroc.ratio('sum(coalesce(' ~ rates.f1 ~ ', 0))', 'count(*)')},
        sqlroc.each_of('sum', losses))) %}
    {% set agreement = 'hits * cases - by_chance' %}
    {% set columns = {'accuracy': sqlroc.ratio('hits', 'cases'), 'balanced_accuracy': 'mean_recall',
        'macro_f1': 'mean_f1', 'cases': 'coalesce(cases, 0)', 'n_missing': 'n_missing',
        'mcc': sqlroc.ratio(agreement,
            'sqrt(abs(cases * cases - actual_squares)) * sqrt(abs(cases * cases - predicted_squares))'),
        'kappa': sqlroc.ratio(agreement, 'cases * cases - by_chance')} %}
    {% if losses %}
        {% do columns.update(
            {'log_loss': 'case when improper = 0 then ' ~ sqlroc.ratio('abs(surprise)', 'cases') ~ ' end',
                'brier': 'case when improper = 0 then ' ~ sqlroc.ratio('errors', 'cases')
                    ~ (' / 2' if input.scores | length == 2 else '') ~ ' end'}) %}
    {% endif %}
    {{ return(sqlroc.result(query, input, sums, columns, per_model=false)) }}
{% endmacro %}


{# The cells of the highest scores, with the sums that the log loss and the Brier score need. #}
{% macro cells_with_losses(query, input) %}
    {% set rows, own, proper, squares = sqlroc.with_highest_score(query, input), {}, [], [] %}
    {% for score in input.scores %}
        {% do own.update({loop.index: sqlroc.as_double(score.column)}) %}
        {% do proper.append(score.column ~ ' between 0 and 1') %}
        {% do squares.append(sqlroc.losses(sqlroc.as_double(score.column)).brier[1]) %}
    {% endfor %}
    {% set judged = sqlroc.extended(query, rows, 'proper',
        {'is_proper': 'case when ' ~ proper | join('\n            and ') ~ ' then 1 else 0 end'}, use='fenced') %}
    {% set chosen = sqlroc.extended(query, judged, 'own_scores',
        {'p': sqlroc.value_where('is_proper = 1', sqlroc.case_of('true_class', own)),
            'squares_of_all': sqlroc.value_where('is_proper = 1', squares | join('\n            + '))},
        use='fenced') %}
    {% set amount = rows.amounts[rows.measures[''][0]] %}
    {% set losses = {'surprise': sqlroc.times(amount, sqlroc.losses('p').log_loss[0]),
        'errors': sqlroc.times(amount, '(squares_of_all - 2 * p + 1)'), 'improper': '1 - is_proper'} %}
    {{ return(sqlroc.class_cells(query, input, dict(chosen, amounts=sqlroc.merged(rows.amounts, losses)),
        'the highest score', losses | list, may_differ=true)) }}
{% endmacro %}
