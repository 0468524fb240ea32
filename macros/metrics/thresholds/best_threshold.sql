{% macro about_best_threshold() %}{{ return({
    'name': 'best_threshold',
    'summary': 'The threshold that is best by a metric, among those that meet the constraints.',
    'notes': 'One row for each curve. Among equals, the one that flags fewest without being beaten outright is taken. '
        ~ 'Its intervals are widened, because the same rows chose it.',
    'arguments': sqlroc.merged(sqlroc.choice_arguments(), {'resamples': none, 'seed': 0}),
    'columns': [
        ['metric', 'text', 'What it was chosen by.'],
        ['feasible', 'flag', 'False if no threshold qualifies; the counts are then NULL.'],
        ['n_tied', 'whole', 'How many thresholds are as good.']] + sqlroc.rate_columns() + [sqlroc.missing_column(),
        ['threshold_low threshold_high', 'score',
            'With `resamples`: the interval of the threshold itself, at `confidence` or else 0.95.']],
    'example': {'min_recall': 0.9},
}) }}{% endmacro %}


{% macro best_threshold(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_best_threshold(), source, varargs, kwargs) %}
    {% set query, measures = sqlroc.new_query(input.arguments.problems_only), sqlroc.threshold_measures(input) %}
    {% set is_resampled, steps = input.arguments.resamples is not none, 100 %}
    {% set measures = measures + (['_squares'] if is_resampled else []) %}
    {% set rows = sqlroc.rows(query, input, measures, within=sqlroc.cluster_for(input, measures)) %}
    {% set choice = sqlroc.read_choice(input, rows.curve_keys) %}
    {% set curve = sqlroc.curve_for_choice(query, input, dict(rows, blocks=steps) if is_resampled else rows, choice,
        cohort=input.arguments.confidence is not none) %}
    {% set chosen = sqlroc.chosen_rows(query, input, curve, choice, also='resample = 0' if is_resampled else none) %}
    {% set chosen = sqlroc.with_threshold_interval(query, input, chosen, steps) if is_resampled else chosen %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, chosen, sqlroc.oriented(input, none, 'score'),
        is_chosen=true) %}
    {% do columns.update({'metric': choice.metric, 'feasible': 'n_tied > 0', 'n_tied': 'n_tied'}) %}
    {% if is_resampled %}
        {% set strict, loose = sqlroc.oriented(input, none, 'strictest'), sqlroc.oriented(input, none, 'loosest') %}
        {% do columns.update({'threshold_low': sqlroc.by_direction(input, none, loose, strict),
            'threshold_high': sqlroc.by_direction(input, none, strict, loose)}) %}
    {% endif %}
    {{ return(sqlroc.result(query, input, relation, columns)) }}
{% endmacro %}


{#
    The data's own row, with the percentiles of the thresholds that the resamples chose. An end is NULL where so many
    of them flag nobody, or find no threshold that qualifies.

    A resample can only stop at a positive that was seen, and only at the end of a block. So the loose end goes on to
    the next positive, unless several share its score, and both ends go on by the positives of one of the `steps`.
#}
{% macro with_threshold_interval(query, input, chosen, steps) %}
    {% set keys = chosen.curve_keys | reject('eq', 'resample') | list %}
    {% set resamples = sqlroc.real_number(input.arguments.resamples) %}
    {% set level = '0.95' if input.arguments.confidence is none
        else 'coalesce(' ~ sqlroc.real_number(input.arguments.confidence) ~ ', 0.95)' %}
    {% set tail = sqlroc.at_least('floor(' ~ resamples ~ ' * (1 - ' ~ level ~ ') / 2 + 1e-9)', 1) %}
    {% set ranked = sqlroc.extended(query, chosen, 'in_order',
        {'draw': 'row_number() ' ~ sqlroc.over(keys, ['sign(resample) desc', sqlroc.along_curve()], none)}) %}
    {% set percentiles, caught = {}, {} %}
    {% for end, draw in {'strict': tail, 'loose': resamples ~ ' + 1 - ' ~ tail}.items() %}
        {% do percentiles.update(
            {end ~ '_score': sqlroc.of_group('max', 'case when draw = ' ~ draw ~ ' then score end', keys)}) %}
        {% do caught.update(
            {end ~ '_tp': sqlroc.of_group('max', 'case when score >= ' ~ end ~ '_score then tp end', keys)}) %}
    {% endfor %}
    {% set own = sqlroc.extended(query, sqlroc.extended(query, ranked, 'percentiles', percentiles), 'caught', caught,
        where=['resample = 0']) %}
    {% set step = sqlroc.ratio('tp * fn', steps ~ ' * n_positive') %}
    {% set one = '1.5 * ' ~ sqlroc.ratio('n_positive' ~ sqlroc.measure(chosen, '_squares'), 'n_positive') %}
    {% set ends = sqlroc.extended(query, own, 'ends', {'strictest': sqlroc.of_group('max',
            'case when score = strict_score or (positives > 0 and tp + ' ~ step ~ ' >= strict_tp) then score end',
            keys),
        'loosest': sqlroc.of_group('min',
            'case when score >= loose_score or tp <= loose_tp + ' ~ step ~ '\n            or (positives < ' ~ one
                ~ ' and tp - positives <= loose_tp * (1 + 1e-9)) then score end',
            keys)}) %}
    {{ return(dict(sqlroc.extended(query, ends, 'of_the_data', {}, where=['tie_place = 1']), curve_keys=keys)) }}
{% endmacro %}
