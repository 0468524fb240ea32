{% macro about_fit_isotonic() %}{{ return({
    'name': 'fit_isotonic',
    'summary': 'The monotone map from score to probability that fits best, as flat blocks of scores.',
    'notes': "Each block is an edge of the ROC curve's convex hull. Equal scores share a block. "
        ~ "With no cases there are no rows. Runs on DuckDB and PostgreSQL.",
    'arguments': {},
    'needs': 'scores',
    'needs_values': true,
    'ignores': {'a block must end at a score that occurs': ['digits']},
    'columns': [
        ['min_score max_score', 'score', "The block's ends."],
        ['cases', 'count', 'Its cases.'],
        ['probability', 'number', 'The share of them that is positive.']],
}) }}{% endmacro %}


{% macro fit_isotonic(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_fit_isotonic(), source, varargs, kwargs) %}
    {% if not sqlroc.dialect().has_recursion %}{% do sqlroc.require_recursion('fit_isotonic') %}{% endif %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set hull = sqlroc.hull(query, input,
        sqlroc.curve(query, input, sqlroc.rows(query, input), 'negatives', ends=true)) %}
    {% set before = sqlroc.over(hull.curve_keys, [sqlroc.along_curve()], none) %}
    {% set blocks = sqlroc.extended(query, hull, 'blocks', {'top_score': 'lag(next_score) ' ~ before,
        'hits': 'y - lag(y) ' ~ before, 'false_alarms': 'x - lag(x) ' ~ before}) %}
    {% set top, bottom = sqlroc.as_double(sqlroc.oriented(input, none, 'top_score')),
        sqlroc.as_double(sqlroc.oriented(input, none, 'score')) %}
    {% set lowest = sqlroc.by_direction(input, none, bottom, top) %}
    {{ return(sqlroc.result(query, input, blocks,
        {'min_score': lowest, 'max_score': sqlroc.by_direction(input, none, top, bottom),
            'cases': 'hits + false_alarms', 'probability': sqlroc.precision_at({'tp': 'hits', 'fp': 'false_alarms'})},
        [lowest ~ ' asc'], ['score is not null'])) }}
{% endmacro %}
