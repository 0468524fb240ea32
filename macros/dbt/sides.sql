{#
    The sides that metric_not_worse compares: models, or the reference rows and the others. They are described by:

    compared, counted   the arguments that compare the sides, and those that count each one's cases
    key_columns, side   the keys within which they are compared, and the counts' column that names a side
    baseline            the side that the others are held to
    shown               how a failing row names its side
    missing_rate        SQL on the columns of compared_sides
#}
{% macro baseline_sides(test, scope) %}
    {% set arguments = sqlroc.with_baseline_score(test, scope.arguments) %}
    {% set baseline = test.own.baseline | string if arguments.get('model')
        else sqlroc.read_column(test.own.baseline).name %}
    {{ return({'compared': arguments, 'counted': arguments, 'key_columns': scope.key_columns, 'side': 'model',
        'baseline': baseline,
        'shown': {'model': 'sqlroc_side'}, 'missing_rate': sqlroc.ratio('coalesce(unpaired, sqlroc_missing)',
        'most_cases')}) }}
{% endmacro %}


{% macro with_baseline_score(test, arguments) %}
    {% set scores = sqlroc.as_list(arguments.score) %}
    {% do sqlroc.require('score', scores, 'the column of scores') %}
    {{ return(arguments if arguments.get('model') or test.own.baseline in scores
        else dict(arguments, score=scores + [test.own.baseline])) }}
{% endmacro %}


{#
    The reference has no period, so each period is a side, named by its start. With only one side in all,
    compare_metrics would stop with an error about its own arguments: it is given no rows, and the test says why.
#}
{% macro reference_sides(test, scope, input) %}
    {% do sqlroc.require_absent(scope.arguments, ['rolling'],
        'with reference, as a window would hold rows of both sides') %}
    {% set has_periods = 'period' in scope.key_columns %}
    {% set is_reference = sqlroc.condition(test.own.reference) %}
    {% set has_both = '(select count(distinct case when ' ~ is_reference ~ ' then 1 else 0 end) from ' ~ test.source
        ~ ') = 2' %}
    {% set filters = [sqlroc.condition(scope.arguments.where)] if scope.arguments.get('where') else [] %}
    {% set side = 'case when ' ~ is_reference ~ " then 'reference' else "
        ~ ('coalesce(' ~ sqlroc.as_text(sqlroc.period_start(input)) ~ ", 'none')" if has_periods else "'current'")
        ~ ' end as ' %}
    {% set arguments = dict(scope.arguments, time=none, every=none) %}
    {{ return({'compared': dict(arguments, between=side ~ 'period_or_reference',
        where=(filters + [has_both]) | join(' and ')), 'side': 'sqlroc_rows_side', 'baseline': 'reference',
        'counted': dict(arguments, group_by=sqlroc.as_list(arguments.group_by) + [side ~ 'sqlroc_rows_side']),
        'key_columns': scope.key_columns | reject('eq', 'period') | list + (['model'] if input.has_models else []),
        'shown': {'period': 'sqlroc_side'} if has_periods else {},
        'missing_rate': sqlroc.larger('sqlroc_missing / sqlroc_cases', 'coalesce(baseline_missing_rate, 0)')}) }}
{% endmacro %}


{# One row for each side: its counts, its comparison with the baseline if it has one, and the baseline's counts. #}
{% macro compared_sides(test, metric, difference, sides) %}
    {% set keys, is_baseline = sides.key_columns, 'sqlroc_side = ' ~ sqlroc.text_constant(sides.baseline) %}
    {% set both = sqlroc.side_by_keys(keys + ['sqlroc_side'],
        [sqlroc.case_counts(test.source, sides.counted, keys + [sides.side]), {
        'sql': sqlroc.compare_metrics(test.source, metrics=[metric], baseline=sides.baseline, **sides.compared),
        'key_values': keys + ['a'],
        'columns': dict(sqlroc.as_they_are(['value_a', 'value_b', difference]), unpaired='n_missing')}]) %}
    {% set rarest, of_baseline = sqlroc.smaller('sqlroc_positives', 'sqlroc_negatives'), {} %}
    {% for name, sql in {'positives': 'sqlroc_positives', 'rarest': rarest,
        'missing_rate': sqlroc.ratio('sqlroc_missing', 'sqlroc_cases')}.items() %}
        {% do of_baseline.update({'baseline_' ~ name: sqlroc.of_group('max', sqlroc.value_where(is_baseline, sql),
            keys)}) %}
    {% endfor %}
    {{ return(sqlroc.of_result(['sqlroc_result.*', of_baseline,
        {'sqlroc_is_baseline': 'case when ' ~ is_baseline ~ ' then 1 else 0 end',
        'sqlroc_sides': 'count(*) ' ~ sqlroc.over(keys), 'most_cases': sqlroc.of_group('max', 'sqlroc_cases', keys),
        'sqlroc_rarest': rarest}], both)) }}
{% endmacro %}
