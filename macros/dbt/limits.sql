{# The generic tests that hold a metric to a fixed limit: `side` is 'floor' or 'ceiling'. #}
{% macro limit_test(about, side, source, named) %}
    {% set test = sqlroc.read_test(about, source, named) %}
    {% set for_any = sqlroc.about_metric_table() %}
    {% set metric = sqlroc.read_test_metric(test, dict(for_any, name=about.name,
        arguments=dict(for_any.arguments, prevalence=none, interval=none)), test.arguments) %}
    {% set limit, value, measured = sqlroc.real_number(test.own[side]), sqlroc.own_name(test.own.metric), [] %}
    {% for scope in test.scopes %}
        {% set keys = scope.key_columns + (['model'] if metric.input.has_models else []) %}
        {% set part = dict(sqlroc.metric_part(source, metric, scope.arguments), key_values=keys) %}
        {% set sql, c = part.sql, part.columns %}
        {% set missing_rate = sqlroc.ratio(sqlroc.as_double('n_missing'),
            c.positives ~ ' + ' ~ c.negatives ~ ' + n_missing') %}
        {% if metric.input.is_weighted %}
            {% set sql = sqlroc.side_by_keys(keys, [part, sqlroc.case_counts(source, scope.arguments, keys)]) %}
            {% set c, missing_rate = sqlroc.as_they_are(c | list), sqlroc.ratio('sqlroc_missing', 'sqlroc_cases') %}
        {% endif %}
        {% do measured.append(sqlroc.of_result([keys,
            {'n_positive': c.positives, 'n_negative': c.negatives, value: c.measured, 'sqlroc_size': c.positives,
            'sqlroc_missing_rate': missing_rate,
            'sqlroc_shortfall': limit ~ ' - ' ~ c.measured if side == 'floor' else c.measured ~ ' - ' ~ limit
        }], sql)) %}
    {% endfor %}
    {{ return(sqlroc.failing_rows(test, measured, metric.input.has_models, ['n_positive', value],
        test.own.min_positives,
        [['n_positive = 0 or n_negative = 0', metric.name ~ ' needs both classes']] if metric.is_area else [],
        test.own.metric ~ (' is below ' if side == 'floor' else ' is above ') ~ test.own[side])) }}
{% endmacro %}


{# The cheapest public macro that gives the metric, and the columns that hold it and the classes' counts. #}
{% macro metric_part(source, metric, arguments) %}
    {% set classes = {'positives': 'n_positive', 'negatives': 'n_negative'} %}
    {% if metric.is_flagged and not metric.end %}
        {{ return({'sql': sqlroc.confusion_matrix(source, **dict(arguments, digits=none)),
            'columns': {'positives': 'tp + fn', 'negatives': 'fp + tn', 'measured': sqlroc.own_name(metric.name)}}) }}
    {% elif metric.name == 'auc' and 'resamples' not in arguments %}
        {% set defaults = {'confidence': 0.95} if metric.end else {} %}
        {{ return({'sql': sqlroc.roc_auc(source, **sqlroc.merged(defaults, arguments)),
            'columns': dict(classes, measured='auc_' ~ metric.end if metric.end else 'auc')}) }}
    {% elif metric.name in ['gini', 'average_precision', 'ks'] and not metric.end %}
        {{ return({'sql': sqlroc.summary(source, **dict(arguments, confidence=none)),
            'columns': dict(classes, measured=metric.name)}) }}
    {% endif %}
    {{ return({'sql': sqlroc.metric_table(source, metrics=[metric.name], **arguments),
        'columns': dict(classes, measured=metric.end or 'value')}) }}
{% endmacro %}
