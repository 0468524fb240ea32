{% macro about_lift_table() %}{{ return({
    'name': 'lift_table',
    'summary': 'What the top 10%, 20%... of cases hold: gain and lift by rank.',
    'notes': 'Equal scores are never split: they join the bin of their first case, so a bin may be large, or absent.',
    'arguments': {'bins': 10, 'edges': none},
    'needs': 'scores',
    'columns': [
        ['bin', 'whole', 'From 1, for the cases most likely to be positive.'],
        ['threshold', 'score', 'The last score in the bin.'],
        ['cases positives', 'count', "The bin's own."],
        ['flagged_rate precision gain lift', 'number', 'Of this bin and all before it.'],
        ['bin_lift', 'number', "The bin's own share of positives, over that of all cases."]],
}) }}{% endmacro %}


{% macro lift_table(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_lift_table(), source, varargs, kwargs) %}
    {% set query, bins = sqlroc.new_query(input.arguments.problems_only), input.arguments.bins %}
    {% if input.thresholds is none %}
        {% set bin = sqlroc.rank_bin('tp + fp - positives - negatives', bins) %}
        {% set curve = sqlroc.curve(query, input, sqlroc.rows(query, input),
            refine=bin ~ '\n            <> ' ~ sqlroc.rank_bin('tp + fp', bins)) %}
    {% else %}
        {% set bin = (
            sqlroc.as_list(input.thresholds) | reject('none') | list | length if input.thresholds.is_array is undefined
                else input.thresholds.size)
            ~ ' + 1 - score' %}
        {% set scores = sqlroc.score_values(input, false, false).score %}
        {% set rows = sqlroc.rows(query, input, [], {'score': sqlroc.thresholds_reached(input), 'own_score': scores},
            ends={'lowest': ['min', 'own_score']}, few_scores=true) %}
        {% set curve = sqlroc.running_counts(query, input, sqlroc.per_score(query, input, rows),
            {'is_summed': false, 'ends': false}) %}
    {% endif %}
    {% set binned = sqlroc.summed(query, dict(curve, riding={}), 'bins',
        sqlroc.merged(sqlroc.as_they_are(curve.curve_keys), {'bin': sqlroc.value_where('score is not null', bin)}),
        sqlroc.merged({'lowest_score': 'min(score)' if input.thresholds is none else 'min(lowest)',
                'hits': 'sum(positives)', 'false_alarms': 'sum(negatives)'},
            sqlroc.each_of('max', ['tp', 'fp', 'n_positive', 'n_negative']))) %}
    {% set rates = sqlroc.rate_formulas(sqlroc.counts_of(p='n_positive', n='n_negative')) %}
    {% set prevalence = 'nullif(' ~ sqlroc.ratio('n_positive', 'n_positive + n_negative') ~ ', 0)' %}
    {{ return(sqlroc.result(query, input, binned,
        {'bin': 'bin', 'threshold': sqlroc.oriented(input, none, 'lowest_score'), 'cases': 'hits + false_alarms',
            'positives': 'hits', 'flagged_rate': rates.flagged_rate, 'precision': rates.precision, 'gain': rates.recall,
            'lift': rates.precision ~ ' / ' ~ prevalence,
            'bin_lift': sqlroc.precision_at({'tp': 'hits', 'fp': 'false_alarms'}) ~ ' / ' ~ prevalence},
        ['r.bin asc'], ['bin is not null'])) }}
{% endmacro %}
