{% macro about_compare_models() %}{{ return({
    'name': 'compare_models',
    'summary': "Whether one model's AUC is above another's by more than noise: DeLong's paired test.",
    'notes': 'One row for each pair, on the cases that both scored. Stacked models need id. '
        ~ 'With fewer than two cases in a class the test is NULL.',
    'arguments': {'confidence': 0.95},
    'needs': 'scores',
    'columns': [['model_a model_b', 'text', 'The two models.'], ['auc_a auc_b', 'number', 'Their AUCs.']]
        + sqlroc.difference_columns(with_z=true) + [sqlroc.missing_column()],
    'example': {'score': ['logistic', 'forest']},
}) }}{% endmacro %}


{# The AUC is linear in its terms, so the difference of two has the difference of their terms. #}
{% macro compare_models(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_compare_models(), source, varargs, kwargs) %}
    {% do sqlroc.require_models(input, paired=true) %}
    {% set query, metrics = sqlroc.new_query(input.arguments.problems_only), sqlroc.metrics_named(input, ['auc']) %}
    {% set rows = sqlroc.metric_rows(query, input, metrics, within={'id': input.id.value} if input.model else {},
        wide=input.is_listed) %}
    {% set termed = sqlroc.extended(query, sqlroc.paired_terms(query, input, rows, metrics), 'gaps',
        {'lost_pos': 'lost_pos_a - lost_pos_b', 'lost_neg': 'lost_neg_a - lost_neg_b'}) %}
    {% set sums = sqlroc.moments(query, termed, [sqlroc.parts_of('lost')],
        {'lost_a': ['sum', 'positives * lost_pos_a'], 'lost_b': ['sum', 'positives * lost_pos_b']}) %}
    {% set definition = sqlroc.metric_definition(input, 'auc',
        sqlroc.counts_of('lost_pos', 'lost_neg', p='n_positive', n='n_negative')) %}
    {% set spread = sqlroc.with_variances(query, input, dict(sums, definitions={'auc': definition}), metrics,
        {'value_a': sqlroc.auc_from(sqlroc.ratio('lost_a', 'n_positive')),
            'value_b': sqlroc.auc_from(sqlroc.ratio('lost_b', 'n_positive'))}) %}
    {% set tests, columns = sqlroc.difference_tests(query, input, dict(spread, difference_variance=spread.variance),
        input.group_keys) %}
    {% set a, b = sqlroc.pair_names(input) %}
    {{ return(sqlroc.result(query, input, tests, dict(columns, model_a=a, model_b=b, auc_a='value_a', auc_b='value_b'),
        sqlroc.pair_order(tests))) }}
{% endmacro %}
