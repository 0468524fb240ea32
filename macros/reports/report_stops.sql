{% macro about_report_stops() %}{{ return({
    'name': 'report_stops',
    'summary': "The thresholds of a report's slider: enough to draw each curve, and every corner of its ROC hull.",
    'notes': 'The cheapest threshold at any costs is one of those corners. The intervals are widened, as a reader '
        ~ 'chooses on the same rows.',
    'arguments': sqlroc.merged(sqlroc.cost_arguments(), {'confidence': 0.95, 'points': 300}),
    'columns': sqlroc.rate_columns() + sqlroc.point_declarations(),
}) }}{% endmacro %}


{% macro report_stops(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_stops(), source, varargs, kwargs) %}
    {% set query, measures = sqlroc.new_query(input.arguments.problems_only), sqlroc.threshold_measures(input) %}
    {% set curve = sqlroc.curve(query, input,
        sqlroc.rows(query, input, measures, within=sqlroc.cluster_for(input, measures)), ends=true, cohort=true) %}
    {% set stops = curve if input.shape == 'threshold counts'
        else sqlroc.drawn_or_corners(query, curve, input.arguments.points) %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, stops, sqlroc.oriented(input, none, 'score'),
        is_chosen=true) %}
    {{ return(sqlroc.result(query, input, relation, sqlroc.merged(columns, sqlroc.point_columns(input)),
        ['r.tp + r.fp asc', sqlroc.sorted_by('r.score', 'desc')] if curve.get('is_closed')
            else [sqlroc.along_curve('r.score')])) }}
{% endmacro %}


{#
    A few rows that are no corners remain, which does no harm. The first passes see the most rows, and work within
    stretches of the curve, so that no worker holds them all.
#}
{% macro drawn_or_corners(query, curve, points) %}
    {% set keys = curve.curve_keys %}
    {% set carried = ['score', 'next_score']
        + sqlroc.in_every_measure(curve, ['tp', 'fp', 'tn', 'fn', 'n_positive', 'n_negative']) %}
    {% set stretches = sqlroc.real_number(points) %}
    {% set candidates = sqlroc.then(query, curve, 'candidates', [keys, carried, {
        'stretch': sqlroc.as_whole('floor(' ~ sqlroc.curve_share('tn', 'fn') ~ ' * 64)'),
        'is_drawn': 'case when ' ~ sqlroc.starts_stretch(stretches) ~ ' then 1 else 0 end'}],
        where=['(positives > 0 or ' ~ sqlroc.starts_stretch(stretches) ~ ')']) %}
    {% set fewer = sqlroc.pruned(query, dict(candidates, order=[]), carried + ['is_drawn'], 4, 'is_drawn = 1',
        ['stretch']) %}
    {{ return(sqlroc.pruned(query, fewer, carried, 12, 'is_drawn = 1', ['is_drawn'])) }}
{% endmacro %}
