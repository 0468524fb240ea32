{% macro about_metric_not_worse() %}{{ return({
    'name': 'metric_not_worse',
    'summary': "Fails where a metric is worse than a baseline model's or the reference rows', "
        ~ "or there is nothing to judge.",
    'notes': 'Give one of baseline and reference. Models are compared on the cases that both scored.',
    'arguments': {'baseline': none, 'reference': none, 'margin': 0, 'metric': 'auc', 'min_positives': 0,
        'max_missing_rate': 0.5},
    'defines': sqlroc.merged(sqlroc.generic_test_arguments(), sqlroc.about_score_drift().defines, {
        'metric': {'kind': 'word',
            'help': "Any metric of metric_table. With _low or _high added, that end of the difference's interval."},
        'baseline': {'kind': 'value',
            'help': 'The model to compare with: its column of scores, or its value in model_column.'},
        'margin': {'kind': 'number', 'within': 'finite',
            'help': 'How much worse still passes. A negative margin asks for a gain.'}}),
}) }}{% endmacro %}


{% macro test_metric_not_worse(model) %}
    {{ return(sqlroc.metric_not_worse_failures(model, kwargs) if execute else '') }}
{% endmacro %}


{% macro metric_not_worse_failures(source, named) %}
    {% set test = sqlroc.read_test(sqlroc.about_metric_not_worse(), source, named) %}
    {% set of_models = test.own.baseline is not none %}
    {% if of_models == (test.own.reference is not none) %}
        {% do sqlroc.refuse('metric_not_worse needs one of baseline and reference.') %}
    {% endif %}
    {% set metric = sqlroc.read_test_metric(test, dict(sqlroc.about_compare_metrics(), name=test.about.name),
        sqlroc.with_baseline_score(test, test.arguments) if of_models else test.arguments) %}
    {% set difference = 'difference_' ~ metric.end if metric.end else 'difference' %}
    {% set value = sqlroc.own_name(metric.name) %}
    {% set loss, measured = difference if metric.name in sqlroc.lower_is_better() else '-' ~ difference, [] %}
    {% for scope in test.scopes %}
        {% set sides = sqlroc.baseline_sides(test, scope) if of_models
            else sqlroc.reference_sides(test, scope, metric.input) %}
        {% do measured.append(sqlroc.of_result([sides.key_columns, sides.shown, {
            'n_positive': 'sqlroc_positives', value: 'value_a', 'baseline_' ~ metric.name: 'value_b'},
            [difference, 'sqlroc_sides', 'sqlroc_rarest', 'baseline_rarest', 'baseline_positives'], {
            'sqlroc_size': sqlroc.smaller('sqlroc_positives', 'coalesce(baseline_positives, sqlroc_positives)'),
            'sqlroc_missing_rate': sides.missing_rate,
            'sqlroc_shortfall': loss ~ ' - ' ~ sqlroc.real_number(test.own.margin)}],
            sqlroc.compared_sides(test, metric.name, difference, sides),
            ['(sqlroc_is_baseline = 0 or sqlroc_sides = 1)'])) %}
    {% endfor %}
    {% set flaws = [['sqlroc_sides = 1 or baseline_positives is null', 'nothing to compare with']] %}
    {% if metric.is_area %}
        {% do flaws.append(['sqlroc_rarest = 0 or baseline_rarest = 0', metric.name ~ ' needs both classes']) %}
    {% endif %}
    {% set rival = test.own.baseline if of_models else 'the reference' %}
    {{ return(sqlroc.failing_rows(test, measured, metric.input.has_models,
        ['n_positive', value, 'baseline_' ~ metric.name, difference], test.own.min_positives, flaws,
        test.own.metric ~ ' is worse than ' ~ rival ~ ' by more than ' ~ test.own.margin)) }}
{% endmacro %}
