{% macro about_estimated_metrics() %}{{ return({
    'name': 'estimated_metrics',
    'summary': 'Before labels arrive: the AUC, counts and rates to expect if the probabilities are calibrated.',
    'notes': 'One row for each curve. Each case counts as a positive by its probability, and as a negative by the '
        ~ 'rest; rates are those of the expected counts. With fit, the probability is the calibrated one, and the '
        ~ 'ranking and the threshold are still on the score. It cannot see a change in how scores relate to '
        ~ 'outcomes: a model that has stopped working looks as good as ever, so compare it with the labels when '
        ~ 'they come. It gives no interval.',
    'arguments': sqlroc.merged({'threshold': ''}, sqlroc.cost_arguments(), {'fit': none, 'method': 'isotonic'}),
    'needs': 'values',
    'needs_outcomes': false,
    'ignores': {'it needs no outcomes': ['label', 'positive']},
    'columns': [
        ['n_positive n_negative', 'number', 'The cases expected in each class.'],
        sqlroc.missing_column(),
        ['prevalence auc average_precision', 'number', 'As expected.'],
        ['threshold', 'number', 'With `threshold`.'],
        ['tp fp tn fn ' ~ sqlroc.rate_names() | join(' '), 'number', 'With `threshold`: the counts and rates expected.']] + sqlroc.cost_columns(),
    'example': {'threshold': 0.5},
}) }}{% endmacro %}


{% macro estimated_metrics(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_estimated_metrics(), source, varargs, kwargs) %}
    {% if input.threshold_is_column %}
        {% do sqlroc.refuse('threshold must be a number here, or one per model.') %}
    {% endif %}
    {% if input.costs and not input.has_threshold %}
        {% do sqlroc.require('threshold', none, 'the score from which a case is flagged, for the costs') %}
    {% endif %}
    {% set query, has_fit = sqlroc.new_query(input.arguments.problems_only), input.arguments.fit is not none %}
    {% set rows = sqlroc.rows(query, input, ['_flag_cost', '_pass_cost'],
        faults=[] if has_fit else sqlroc.probability_faults(input), judged=input.has_threshold) %}
    {% set rows = sqlroc.as_expected(query, input,
        sqlroc.with_fitted(query, input, rows) if has_fit
            else sqlroc.extended(query, rows, 'chances', {'p': sqlroc.as_double('score')})) %}
    {% set sums = sqlroc.as_aggregates(sqlroc.ranking_sums(input, sqlroc.curve_columns(),
        ['auc', 'average_precision'])) %}
    {% set curve = sqlroc.curve_to_sum(query, input, rows, sums.values() | list, 'nothing') %}
    {% set totals = sqlroc.curve_sums(query, curve, 'totals',
        sqlroc.merged(sums, sqlroc.sums_at_threshold(input, curve) if input.has_threshold else {})) %}
    {% set relation, columns = sqlroc.threshold_columns(query, dict(input, is_whole=false), totals)
            if input.has_threshold
        else [totals, {}] %}
    {{ return(sqlroc.result(query, input, relation,
        sqlroc.merged(columns, sqlroc.as_they_are(['n_positive', 'n_negative', 'n_missing']),
            sqlroc.ranking_columns(input), {'prevalence': sqlroc.ratio('n_positive', 'n_positive + n_negative')}))) }}
{% endmacro %}


{# `rows` with p, the fit's probability. A row whose group has no fit loses its score. #}
{% macro with_fitted(query, input, rows) %}
    {% set map = sqlroc.fitted_map(query, input,
        input.groups | map(attribute='alias') | list + (['model'] if input.has_models else [])) %}
    {% set keys = input.groups | map(attribute='column') | list
        + ([sqlroc.model_name(input)] if input.has_models else []) %}
    {% set own = sqlroc.extended(query, rows, 'own_scores',
        {'x': sqlroc.as_double(sqlroc.oriented(input, none, 'score')), 'sqlroc_row': '1'}) %}
    {{ return(sqlroc.then(query, own, 'chances',
        [sqlroc.merged(sqlroc.as_they_are(rows.columns),
            {'score': 'case when sqlroc_found = 1 then score end', 'p': sqlroc.fitted_probability(input, 'x')})],
        [sqlroc.join_to_fit(input, map, keys, 'x')], use='streamed')) }}
{% endmacro %}


{# Each amount is split between the classes by p. Stored counts are cases, whatever their class was. #}
{% macro as_expected(query, input, rows) %}
    {% set amounts, measures = dict(rows.amounts), {} %}
    {% for suffix, names in rows.measures.items() %}
        {% for class, share in {'positives': sqlroc.without_underflow('p', '1e-30'), 'negatives': '(1 - p)'}.items() %}
            {% set own = names | unique | list if input.shape == 'score counts'
                else [names[loop.index0]] | select | list %}
            {% set terms = [] %}
            {% for name in own %}{% do terms.append(rows.amounts[name]) %}{% endfor %}
            {% do amounts.update(
                {'expected_' ~ class ~ suffix: sqlroc.times(sqlroc.grouped(terms | join(' + ')), share)} if own
                    else {}) %}
            {% do measures.update({suffix: measures.get(suffix, [])
                + ['expected_' ~ class ~ suffix if own else none]}) %}
        {% endfor %}
    {% endfor %}
    {{ return(dict(rows, amounts=amounts, measures=measures)) }}
{% endmacro %}
