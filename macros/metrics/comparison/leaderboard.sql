{% macro about_leaderboard() %}{{ return({
    'name': 'leaderboard',
    'summary': "Each model's counts, rates and areas side by side, with the metrics that it wins.",
    'notes': 'One row for each model, on the cases that every model scored; stacked models need id for that. '
        ~ 'The threshold is one number, or one for each model. Without it, each is judged at its own best.',
    'arguments': sqlroc.merged({'threshold': ''}, sqlroc.cost_arguments()),
    'columns': sqlroc.rate_columns(with_options=false) + [
        ['auc average_precision', 'number', 'The areas.'],
        ['lowest_cost', 'number', 'With costs: the least that any threshold costs.'],
        ['lowest_cost_threshold', 'score', 'With costs: that threshold.'],
        sqlroc.missing_column(),
        ['best_at', 'text', 'The metrics that it wins or ties.']] + sqlroc.auc_columns()[2:],
    'example': {'score': ['logistic', 'forest'], 'threshold': 0.5},
}) }}{% endmacro %}


{% macro leaderboard(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_leaderboard(), source, varargs, kwargs) %}
    {% if not input.has_models %}
        {% do sqlroc.refuse('leaderboard needs models: list their columns in score, or pass model.') %}
    {% endif %}
    {% if input.threshold_is_column %}
        {% do sqlroc.refuse('threshold must be a number here, or one per model. confusion_matrix takes a column.') %}
    {% endif %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set rows = sqlroc.rows(query, input, sqlroc.threshold_measures(input),
        within={'id': input.id.value} if input.id else {},
        judged=input.has_threshold and input.shape != 'threshold counts', shared=true, may_fold=not input.id) %}
    {% set judged = sqlroc.judged_models(query, input,
        sqlroc.on_shared_ids(query, input, rows) if input.id else rows) %}
    {% set relation, measured = sqlroc.threshold_columns(query, input, judged) %}
    {% do measured.update(sqlroc.ranking_columns(input)) %}
    {% do measured.pop('ks') %}
    {% if input.costs %}
        {% do measured.update(sqlroc.as_they_are(['lowest_cost', 'lowest_cost_threshold'])) %}
    {% endif %}
    {% set named, columns, wins = {}, {}, [] %}
    {% for name, sql in measured.items() %}
        {% do named.update({sqlroc.own_name(name): sql}) %}
        {% do columns.update({name: sqlroc.own_name(name)}) %}
    {% endfor %}
    {% for metric in ['accuracy', 'precision', 'recall', 'specificity', 'f1', 'auc', 'average_precision', 'total_cost',
        'lowest_cost'] | select('in', measured) %}
        {% set value = ('-' if 'cost' in metric else '') ~ columns[metric] %}
        {% do wins.append('case when ' ~ value ~ ' + 1e-12 * abs(' ~ value ~ ') >= max(' ~ value ~ ') '
            ~ sqlroc.over(input.group_keys) ~ ' then ' ~ sqlroc.text_constant(metric) ~ ' end') %}
    {% endfor %}
    {% set models = sqlroc.then(query, sqlroc.checked(query, relation), 'measured', [input.curve_keys, named]) %}
    {{ return(sqlroc.result(query, input, models, dict(columns, best_at=sqlroc.comma_list(wins, margin=8)))) }}
{% endmacro %}


{# One row for each model, with the sums of its areas and the counts at its threshold, from one curve. #}
{% macro judged_models(query, input, rows) %}
    {% set choice = dict(sqlroc.read_choice(input, rows.curve_keys), refine=none) %}
    {% set curve = sqlroc.curve_for_choice(query, input, rows,
        dict(choice, merges='nothing') if input.has_threshold else choice, cohort=true) %}
    {% set is_chosen = input.costs or not input.has_threshold %}
    {% set curve = sqlroc.extended(query, curve, 'whole_curve', {}, use='kept') if is_chosen else curve %}
    {% set sums = sqlroc.as_aggregates(
        sqlroc.ranking_sums(input, sqlroc.curve_columns(), ['auc', 'average_precision', 'auc_error_bound'])) %}
    {% do sums.update(sqlroc.sums_at_threshold(input, curve) if input.has_threshold else {}) %}
    {% set areas = dict(sqlroc.curve_sums(query, curve, 'areas', sums),
        checks=sqlroc.match_checks('threshold') if 'matches' in sums else []) %}
    {% if not is_chosen %}{{ return(areas) }}{% endif %}
    {% set best = sqlroc.oriented(input, none, 'score') %}
    {% set own = sqlroc.merged(
        {'lowest_cost': sqlroc.total_cost(input), 'lowest_cost_threshold': best} if input.costs else {},
        {} if input.has_threshold else {'threshold': best}) %}
    {% set chosen = sqlroc.extended(query, sqlroc.chosen_rows(query, input, curve, choice, keeps_counts=true),
        'best_rows', own) %}
    {{ return(sqlroc.joined(query, areas, 'models', chosen,
        own | list + ([] if input.has_threshold else sqlroc.in_every_measure(curve, ['tp', 'fp', 'tn', 'fn'])),
        curve.curve_keys)) }}
{% endmacro %}
