{% macro about_calibration_curve() %}{{ return({
    'name': 'calibration_curve',
    'summary': 'The mean probability beside the observed share of positives, bin by bin.',
    'notes': 'Equal scores share a bin, a score on an edge belongs to the bin above, and empty bins are absent.',
    'arguments': {'bins': 10, 'strategy': 'uniform', 'confidence': 0.95, 'edges': none},
    'defines': {
        'strategy': {'kind': 'word', 'choices': ['uniform', 'quantile'],
            'help': 'Bins of equal width (uniform) or equal size (quantile).'},
        'edges': {'kind': 'thresholds', 'within': 'share',
            'help': 'The probabilities at which one band ends and the next begins, in place of bins.'}},
    'needs': 'values',
    'columns': [
        ['bin', 'whole', 'From 1, for the lowest probabilities.'],
        ['min_score max_score', 'number', 'The scores at its ends.'],
        ['cases positives', 'count', 'Its cases.'],
        ['mean_score observed_rate observed_rate_low observed_rate_high', 'number',
            'What was expected, and what was seen, with its interval.'],
        ['z p_value', 'number',
            'The test of observed against expected. z is above 0 where there are more positives than expected.']],
}) }}{% endmacro %}


{% macro calibration_curve(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_calibration_curve(), source, varargs, kwargs) %}
    {% set query, strategy = sqlroc.new_query(input.arguments.problems_only), input.arguments.strategy %}
    {% if input.thresholds is not none and strategy != 'uniform' %}
        {% do sqlroc.refuse('strategy cannot be used with edges.') %}
    {% endif %}
    {% set bins = sqlroc.checked(query, sqlroc.probability_bins(query, input, strategy, true)) %}
    {% set tested = sqlroc.with_bin_tests(query,
        sqlroc.with_bin_intervals(query, input, sqlroc.with_bin_weights(query, bins))) %}
    {{ return(sqlroc.result(query, input, sqlroc.with_p_values(query, tested, {'p_value': 'bin_z'}),
        {'bin': 'bin', 'min_score': 'min_score', 'max_score': 'max_score', 'cases': 'n_positive + n_negative',
            'positives': 'n_positive', 'mean_score': sqlroc.ratio('expected', 'n_positive + n_negative'),
            'observed_rate': sqlroc.ratio('n_positive', 'n_positive + n_negative'), 'observed_rate_low': 'rate_low',
            'observed_rate_high': 'rate_high', 'z': 'bin_z', 'p_value': 'p_value'},
        ['r.bin asc'], ['bin is not null'])) }}
{% endmacro %}
