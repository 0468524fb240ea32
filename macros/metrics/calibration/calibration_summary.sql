{% macro about_calibration_summary() %}{{ return({
    'name': 'calibration_summary',
    'summary': 'How far the probabilities are from what happened.',
    'notes': 'One row for each curve. With no cases, all three are NULL.',
    'arguments': {'bins': 10},
    'needs': 'values',
    'columns': sqlroc.class_count_columns() + [['brier log_loss ece', 'number', 'The mean squared error, the log loss, and the expected calibration error over uniform bins.']],
}) }}{% endmacro %}


{% macro calibration_summary(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_calibration_summary(), source, varargs, kwargs) %}
    {% set query, cases = sqlroc.new_query(input.arguments.problems_only), 'n_positive + n_negative' %}
    {% set bins = sqlroc.probability_bins(query, input, 'uniform', false, ['brier', 'log_loss']) %}
    {% set sums = sqlroc.curve_sums(query, dict(bins, has_totals=false), 'totals',
        {'errors': 'sum(positives_brier + negatives_brier)',
            'surprise': 'abs(sum(positives_log_loss + negatives_log_loss))',
            'gaps': 'sum(abs(positives - positives_expected - negatives_expected))'}) %}
    {{ return(sqlroc.result(query, input, sums, sqlroc.merged(
        sqlroc.as_they_are(['n_positive', 'n_negative', 'n_missing']), {'brier': sqlroc.ratio('errors', cases),
        'log_loss': sqlroc.ratio('surprise', cases), 'ece': sqlroc.ratio('gaps', cases)}))) }}
{% endmacro %}
