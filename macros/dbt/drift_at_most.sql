{% macro about_drift_at_most() %}{{ return({
    'name': 'drift_at_most',
    'summary': "Fails where the scores have moved too far from the reference rows', or there is nothing to judge.",
    'notes': 'It needs no label.',
    'arguments': {'ceiling': none, 'reference': none, 'metric': 'psi', 'min_cases': 0, 'max_missing_rate': 0.5},
    'required': ['ceiling', 'reference'],
    'defines': sqlroc.merged(sqlroc.generic_test_arguments(), sqlroc.about_score_drift().defines, {
        'ceiling': {'kind': 'number', 'within': 'amount', 'help': 'The largest distance that passes.'},
        'metric': {'kind': 'word', 'choices': ['psi', 'ks', 'wasserstein'],
            'help': 'The distance: psi, ks or wasserstein.'},
        'min_cases': {'kind': 'number', 'within': 'amount',
            'help': 'Groups, slices and periods with fewer scores are not judged.'}}),
}) }}{% endmacro %}


{% macro test_drift_at_most(model) %}
    {{ return(sqlroc.drift_at_most_failures(model, kwargs) if execute else '') }}
{% endmacro %}


{% macro drift_at_most_failures(source, named) %}
    {% set test = sqlroc.read_test(sqlroc.about_drift_at_most(), source, named) %}
    {% set input = sqlroc.read_input(dict(sqlroc.about_score_drift(), name=test.about.name), source, [],
        dict(test.arguments, reference=test.own.reference)) %}
    {% set shown, measured = ['n_reference', 'n_current', test.own.metric], [] %}
    {% for scope in test.scopes %}
        {% do measured.append(sqlroc.of_result([scope.key_columns, ['model'] if input.has_models else [], shown, {
            'sqlroc_size': 'case when n_reference > 0 and n_reference < n_current then n_reference else n_current end',
            'sqlroc_missing_rate': 'case when missing_rate_reference > missing_rate_current '
                ~ 'then missing_rate_reference else missing_rate_current end',
            'sqlroc_shortfall': test.own.metric ~ ' - ' ~ sqlroc.real_number(test.own.ceiling)}],
            sqlroc.score_drift(source, reference=test.own.reference, **scope.arguments))) %}
    {% endfor %}
    {{ return(sqlroc.failing_rows(test, measured, input.has_models, shown, test.own.min_cases,
        [['n_reference = 0', 'nothing to compare with']], test.own.metric ~ ' is above ' ~ test.own.ceiling)) }}
{% endmacro %}
