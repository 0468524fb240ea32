{#
    Each argument's kind and help, once for every macro that takes it. A macro adds or replaces entries under
    `defines` in its declaration. `within` names a rule in number_rules; `per_model` allows a mapping by model.
#}

{# What every macro takes, unless its declaration refuses it. #}
{% macro input_arguments() %}{{ return({
    'score': {'kind': 'scores', 'help': 'Column of scores. With several, the result has a model column.'},
    'label': {'kind': 'label', 'help': 'Column of true outcomes.'},
    'positive': {'kind': 'value', 'help': 'The positive label. Not needed for 0/1, -1/1, true/false or yes/no.'},
    'direction': {'kind': 'word', 'choices': ['higher', 'lower'], 'per_model': true,
        'help': 'Which scores point to positive: higher (default) or lower.'},
    'levels': {'kind': 'values', 'per_model': true, 'help': 'The values of a score that is a grade, in rising order.'},
    'digits': {'kind': 'number', 'within': 'digits', 'help': 'For speed, round scores to so many significant digits.'},
    'model': {'kind': 'column', 'help': 'Column that names the model, for models stored one under another.'},
    'id': {'kind': 'column', 'help': 'Column that pairs the rows of such models.'},
    'group_by': {'kind': 'columns', 'help': 'Columns to give one result for each group.'},
    'slice_by': {'kind': 'columns', 'help': 'Columns to give a result for each value of each, and one for all rows.'},
    'time': {'kind': 'time', 'help': 'Column of dates or timestamps, to give one result for each period.'},
    'every': {'kind': 'word', 'choices': ['hour', 'day', 'week', 'month', 'quarter', 'year'],
        'help': 'The length of a period: hour, day (default), week, month, quarter or year.'},
    'rolling': {'kind': 'number', 'within': 'rolling',
        'help': 'Each result covers so many periods, ending with its own.'},
    'where': {'kind': 'predicate', 'help': 'SQL condition that picks the rows to count.'},
    'count': {'kind': 'amount', 'help': 'Column: each row stands for so many identical cases.'},
    'weight': {'kind': 'amount', 'help': 'Column of sampling weights.'},
    'cluster': {'kind': 'column',
        'help': 'Column that names the patient, customer or site, for rows that are not independent.'},
    'positives': {'kind': 'amount', 'help': 'In place of label: column of positives at each score.'},
    'negatives': {'kind': 'amount', 'help': 'In place of label: column of negatives at each score.'},
    'weighted': {'kind': 'flag',
        'help': 'The source came from score_counts with a weight. Python sees that by itself.'},
    'tp': {'kind': 'amount', 'help': 'In place of label: column of true positives at each threshold.'},
    'fp': {'kind': 'amount', 'help': 'In place of label: column of false positives at each threshold.'},
    'tn': {'kind': 'amount', 'help': 'In place of label: column of true negatives at each threshold.'},
    'fn': {'kind': 'amount', 'help': 'In place of label: column of false negatives at each threshold.'},
    'plan': {'kind': 'word', 'help': 'How to count: auto (default), group, ranges, sort or gaps. Changes speed only.'},
}) }}{% endmacro %}


{# What several macros take. #}
{% macro shared_arguments() %}{{ return({
    'threshold': {'kind': 'threshold', 'per_model': true, 'help': 'Cases are flagged from this score on.'},
    'thresholds': {'kind': 'thresholds', 'help': 'Give rows for these thresholds only.'},
    'points': {'kind': 'number', 'within': 'points',
        'help': 'Give at most so many rows a curve, spread evenly along the ROC curve, both ends kept.'},
    'confidence': {'kind': 'number', 'within': 'open share', 'help': 'Level of the intervals, such as 0.95.'},
    'interval': {'kind': 'word', 'choices': ['logit', 'wald'],
        'help': "How the AUC's interval is built: logit or wald."},
    'resamples': {'kind': 'number', 'within': 'resamples',
        'help': 'Find intervals from so many resamples, such as 2000.'},
    'seed': {'kind': 'number', 'within': 'seed', 'help': 'The same seed gives the same draws.'},
    'beta': {'kind': 'number', 'within': 'positive',
        'help': 'Adds f_beta, in which recall counts beta times as much as precision.'},
    'prevalence': {'kind': 'number', 'within': 'open share',
        'help': 'Restate rates and costs for this share of positives.'},
    'cost_fn': {'kind': 'cost', 'within': 'amount', 'help': 'Cost of a missed positive: a number or a column.'},
    'cost_fp': {'kind': 'cost', 'within': 'amount', 'help': 'Cost of a false alarm.'},
    'cost_tp': {'kind': 'cost', 'within': 'finite', 'help': 'Cost of a caught positive; negative for a gain.'},
    'cost_tn': {'kind': 'cost', 'within': 'finite', 'help': 'Cost of a cleared negative; negative for a gain.'},
    'metric': {'kind': 'word', 'help': 'What makes a threshold best: a rate, cost or closest_topleft.'},
    'metrics': {'kind': 'words', 'help': 'Which metrics to give. By default, all that the other arguments allow.'},
    'min_precision': {'kind': 'number', 'within': 'share', 'help': 'Lowest acceptable precision.'},
    'min_recall': {'kind': 'number', 'within': 'share', 'help': 'Lowest acceptable recall.'},
    'min_specificity': {'kind': 'number', 'within': 'share', 'help': 'Lowest acceptable specificity.'},
    'min_npv': {'kind': 'number', 'within': 'share', 'help': 'Lowest acceptable negative predictive value.'},
    'max_flagged': {'kind': 'number', 'within': 'amount', 'help': 'Most cases that may be flagged, in each group.'},
    'max_flagged_rate': {'kind': 'number', 'within': 'share', 'help': 'Largest share of cases that may be flagged.'},
    'between': {'kind': 'column', 'help': 'Column whose values are compared.'},
    'bins': {'kind': 'number', 'within': 'bins', 'help': 'Number of bins.'},
    'edges': {'kind': 'thresholds', 'help': 'The scores at which one band ends and the next begins, in place of bins.'},
    'predicted': {'kind': 'label', 'help': 'In place of score: column of predicted labels.'},
    'fit': {'kind': 'table', 'help': 'The table that fit_isotonic or fit_platt gave.'},
    'method': {'kind': 'word', 'choices': ['isotonic', 'platt'], 'help': 'Which fit that is: isotonic or platt.'},
}) }}{% endmacro %}


{# The lowest and highest value of each kind of number, and the words for it. #}
{% macro number_rules() %}{{ return({
    'finite': ['-1e150', '1e150', 'a finite number'],
    'amount': ['0', '1e150', 'a finite number, 0 or more'],
    'positive': ['1e-50', '1e50', 'a number above 0'],
    'share': ['0', '1', 'a number from 0 to 1'],
    'share below 1': ['0', '0.9999999999', 'a number from 0 to below 1'],
    'open share': ['1e-100', '0.9999999999', 'a number between 0 and 1, such as 0.95'],
    'decimals': ['0', '15', 'a whole number from 0 to 15'],
    'digits': ['1', '10', 'a whole number from 1 to 10'],
    'bins': ['1', '10000', 'a whole number from 1 to 10000'],
    'points': ['2', '1000000', 'a whole number from 2 to 1000000'],
    'rolling': ['1', '1000', 'a whole number from 1 to 1000'],
    'capacity': ['1', '1e15', 'a whole number of cases, 1 or more'],
    'folds': ['2', '100', 'a whole number from 2 to 100'],
    'resamples': ['100', '100000', 'a whole number from 100 to 100000'],
    'seed': ['0', '2147483647', 'a whole number from 0 to 2147483647'],
}) }}{% endmacro %}


{% macro cost_arguments() %}
    {{ return({'cost_fn': none, 'cost_fp': none, 'cost_tp': 0, 'cost_tn': 0}) }}
{% endmacro %}


{# The input arguments that tell the outcomes. #}
{% macro outcome_arguments() %}
    {{ return(['label', 'positive', 'positives', 'negatives', 'weighted', 'tp', 'fp', 'tn', 'fn']) }}
{% endmacro %}
