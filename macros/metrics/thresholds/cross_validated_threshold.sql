{% macro about_cross_validated_threshold() %}{{ return({
    'name': 'cross_validated_threshold',
    'summary': 'How the best threshold does on rows that did not choose it.',
    'notes': 'For each fold: the threshold chosen on the other folds, with its counts and rates on this one. '
        ~ 'A last row pools them. '
        ~ "If a fold has no feasible threshold, its counts and the pool's are NULL. "
        ~ "max_flagged counts the cases of the folds that choose.",
    'arguments': sqlroc.merged({'fold': none}, sqlroc.choice_arguments(), {'folds': none, 'seed': 0}),
    'defines': {
        'fold': {'kind': 'column', 'help': "Column that names each row's fold."},
        'folds': {'kind': 'number', 'within': 'folds',
            'help': 'Or deal the cases into so many folds (default 10), evenly by class and with clusters kept '
                ~ 'whole.'}},
    'needs': 'scores',
    'columns': [
        ['fold', 'key', 'NULL in the pooled row.'],
        ['pooled', 'flag', 'True for the row that adds the folds up.'],
        ['metric', 'text', 'What each threshold was chosen by.'],
        ['feasible', 'flag', 'Whether one qualified.']] + sqlroc.rate_columns() + [sqlroc.missing_column()],
    'example': {'folds': 5},
}) }}{% endmacro %}


{% macro cross_validated_threshold(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_cross_validated_threshold(), source, varargs, kwargs) %}
    {% set query, measures = sqlroc.new_query(input.arguments.problems_only), sqlroc.threshold_measures(input) %}
    {% set rows = sqlroc.rows_in_folds(query, input, measures) %}
    {% set keys = rows.curve_keys | reject('eq', 'fold') | list %}
    {% set training = sqlroc.training_rows(query, input, rows) %}
    {% set choice = sqlroc.read_choice(input, training.curve_keys) %}
    {% set chosen = sqlroc.chosen_rows(query, input, sqlroc.curve_for_choice(query, input, training, choice), choice) %}
    {% set cuts = sqlroc.then(query, chosen, 'cuts',
        [keys, 'held_out',
            {'cut': 'score', 'is_met': 'sign(n_tied)', 'all_are_met': sqlroc.of_group('min', 'sign(n_tied)', keys)}],
        use='kept') %}

    {% set judged = sqlroc.then(query, rows, 'judged',
        [sqlroc.merged(sqlroc.qualified('r', rows.columns),
                {'score': 'case when r.score >= c.cut then 1 when r.score is not null then 0 end'}),
            'cut', 'is_met', 'all_are_met'],
        [sqlroc.join_on(cuts.name, 'c', 'r', keys, ['c.held_out = r.fold'], sqlroc.matching_join('left_join'))],
        alias='r') %}
    {% set flags = sqlroc.folded(query, dict(judged, curve_keys=rows.curve_keys + ['cut', 'is_met', 'all_are_met'],
        has_few_scores=true, within=['cluster'] if '_squares' in measures and input.cluster else [])) %}
    {% set pooled = sqlroc.copied(query, dict(flags, curve_keys=keys), 'pooled',
        sqlroc.constant_column('copies', 'is_pooled', [0, 1]), ['is_pooled', 'own_fold', 'own_cut', 'is_feasible'],
        {'own_fold': 'case when is_pooled = 0 then fold end', 'own_cut': 'case when is_pooled = 0 then cut end',
            'is_feasible': 'coalesce(case when is_pooled = 0 then is_met else all_are_met end, 0)'}) %}
    {% set counts = sqlroc.counts_of_flags(query, input, pooled, none) %}
    {% set feasible = {} %}
    {% for name in sqlroc.in_every_measure(counts, ['tp', 'fp', 'tn', 'fn']) %}
        {% do feasible.update({name: 'case when is_feasible = 1 then ' ~ name ~ ' end'}) %}
    {% endfor %}
    {% set counts = sqlroc.then(query, counts, 'held_out', [counts.curve_keys, feasible,
        sqlroc.in_every_measure(counts, ['n_positive', 'n_negative']), counts.riding | list]) %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, counts,
        sqlroc.oriented(input, none, 'own_cut')) %}
    {% do columns.update(
        {'fold': 'own_fold', 'pooled': 'is_pooled = 1', 'metric': choice.metric, 'feasible': 'is_feasible = 1'}) %}
    {{ return(sqlroc.result(query, input, relation, columns, ['r.is_pooled asc', 'r.own_fold asc'])) }}
{% endmacro %}
