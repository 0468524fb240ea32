{% macro about_multiclass_auc() %}{{ return({
    'name': 'multiclass_auc',
    'summary': "Each class's AUC against the rest, then three averages.",
    'notes': 'score maps each class to its column. A class with no cases has a NULL AUC, and is left out of the '
        ~ 'averages.',
    'arguments': {},
    'scores_are_classes': true,
    'refuses': {'it gives no bound on the rounding': ['digits']},
    'columns': [
        ['class', 'text', "Each class; then macro avg, weighted avg, and hand_till, the mean over pairs of classes."],
        ['auc', 'number', 'Its AUC.'],
        ['support', 'count', 'Its cases.'],
        sqlroc.missing_column()],
    'example': {'source': 'wine.csv', 'score': {'a': 'p_a', 'b': 'p_b', 'c': 'p_c'}, 'label': 'cultivar'},
}) }}{% endmacro %}


{% macro multiclass_auc(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_multiclass_auc(), source, varargs, kwargs) %}
    {% do sqlroc.require_class_scores(input) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set sums = {'pairs_lost': 'sum(positives * ' ~ sqlroc.negatives_above(sqlroc.curve_columns()) ~ ')',
        'other_classes': 'sum(negatives_balanced)',
        'balanced_lost': 'sum(positives * '
            ~ sqlroc.negatives_above({'fp': 'fp_balanced', 'negatives': 'negatives_balanced'}) ~ ')'} %}
    {% set curve = sqlroc.curve_to_sum(query, input, sqlroc.one_against_rest(query, input), sums.values() | list) %}
    {% set areas = sqlroc.extended(query, sqlroc.checked(query, sqlroc.curve_sums(query, curve, 'totals', sums)),
        'areas', {'auc': sqlroc.ranking_columns(input).auc,
        'auc_balanced': sqlroc.auc_from(sqlroc.ratio('balanced_lost', 'n_positive * other_classes'))}) %}
    {% set report = sqlroc.summed(query,
        dict(sqlroc.with_averages(query, areas, 'model'), riding={'n_missing': ['max', 'n_missing']}), 'report',
        input.group_keys + ['kind', 'row_key'], {'mean_auc': sqlroc.case_of('kind', {1: 'avg(auc)', 2: 'avg(auc)',
            3: sqlroc.ratio('sum(n_positive * auc)', 'sum(n_positive)'), 4: 'avg(auc_balanced)'}),
        'support': 'sum(n_positive)'}) %}
    {{ return(sqlroc.result(query, input, report,
        {'auc': 'mean_auc', 'support': 'support', 'n_missing': 'n_missing',
            'class': "case kind when 2 then 'macro avg' when 3 then 'weighted avg' when 4 then 'hand_till' else "
                ~ sqlroc.model_name(input, 'row_key') ~ ' end'},
        ['r.kind asc', 'r.row_key asc'], per_model=false)) }}
{% endmacro %}


{#
    Each row again for each class, as a model of that class against the rest. The measure _balanced gives every other
    class the same total weight. An AUC under it is the mean of the AUCs against each of them, which is what Hand and
    Till average.
#}
{% macro one_against_rest(query, input) %}
    {% set rows = sqlroc.rows(query, sqlroc.with_raw_label(input), ['_rows'], wide=true, shared=true) %}
    {% set keys, amount = rows.curve_keys, rows.amounts[rows.measures[''][0]] %}
    {% set labels = sqlroc.summed(query, dict(rows, riding={}, checks=[]), 'labels', keys + ['label'],
        {'size': sqlroc.as_double(sqlroc.sum_where('score_1 is not null', amount))}) %}
    {% set keyed = sqlroc.extended(query, labels, 'keyed', {'class_key': sqlroc.class_key('label')}, use='fenced') %}
    {% set sizes = sqlroc.checked(query,
        sqlroc.extended(query, keyed, 'class_sizes', {'true_class': sqlroc.class_place(input, 'class_key'),
            'class_size': sqlroc.of_group('sum', 'size', keys + ['class_key'])}),
        sqlroc.unnamed_class_checks(input, 'class_key', 'true_class'), 'named', 'kept') %}
    {% set placed = sqlroc.joined(query, rows, 'placed', sizes, ['true_class', 'class_size'], keys + ['label']) %}
    {% set copies = sqlroc.copied(query, dict(placed, columns=rows.columns + ['class_size']), 'per_class',
        sqlroc.constant_column('classes', 'model', range(1, input.scores | length + 1)), ['model'],
        {'score': sqlroc.of_model(input, 'model'), 'is_class': 'true_class = model'}) %}
    {{ return(dict(copies, within=[], is_folded=false,
        label={'column': 'is_class', 'type': 'boolean', 'is_spelt': false, 'positives': 'true', 'is_checked': false},
        measures=dict(rows.measures, _balanced=[none, 'balanced']),
        amounts=dict(rows.amounts, balanced=sqlroc.ratio(amount, 'class_size')))) }}
{% endmacro %}
