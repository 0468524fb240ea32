{% macro about_score_drift() %}{{ return({
    'name': 'score_drift',
    'summary': 'How far the scores have moved from those of the reference rows. It needs no label.',
    'notes': 'The other rows are set against the reference rows of their group or slice, for each period. Where either '
        ~ 'side has no score, the distances are NULL; with no reference row at all, it is an error. The PSI is the '
        ~ "sum of (q - p) ln(q / p) over bins that end at the reference's quantiles, and a bin that is empty on one "
        ~ 'side counts half a case there. Chance alone gives a PSI of about (bins - 1) (1 / n_reference + 1 / '
        ~ 'n_current). Scores can move while the model stays right, and stay while it fails.',
    'arguments': {'reference': none, 'bins': 10, 'threshold': ''},
    'required': ['reference'],
    'defines': {'reference': {'kind': 'predicate', 'help': 'SQL condition that picks the reference rows.'}},
    'needs': 'scores',
    'needs_outcomes': false,
    'needs_values': true,
    'ignores': {'it needs no outcomes, and gives no interval': ['label', 'positive', 'cluster']},
    'columns': [
        ['n_reference n_current', 'count', 'The cases on each side that have a score.'],
        ['psi', 'number', "The population stability index, over bins of the reference's quantiles."],
        ['ks wasserstein', 'number', 'The widest gap between the two distributions, and the area between them.'],
        ['mean_reference mean_current', 'number',
            'The mean scores. These and the area are NULL if a score is infinite.'],
        ['flagged_rate_reference flagged_rate_current', 'number', 'With `threshold`: the shares flagged.'],
        ['missing_rate_reference missing_rate_current', 'number', 'The shares of rows that have no score.']],
    'example': {'reference': 'fold <= 2', 'threshold': 0.5},
}) }}{% endmacro %}


{% macro score_drift(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_score_drift(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set relation, columns = sqlroc.drift_columns(query, input) %}
    {{ return(sqlroc.result(query, input, relation, columns)) }}
{% endmacro %}
