{% macro about_fit_platt() %}{{ return({
    'name': 'fit_platt',
    'summary': 'The logistic map from score to probability that fits best.',
    'notes': 'One row for each curve. The map is 1 / (1 + exp(-(intercept + slope * score))), by unpenalised maximum '
        ~ 'likelihood. '
        ~ 'As one query it runs on DuckDB and PostgreSQL; from Python and the command, on every engine.',
    'arguments': {},
    'needs': 'values',
    'fits_by_rounds': true,
    'columns': [
        ['intercept slope', 'number', 'The map.'],
        ['converged', 'flag', 'False where the classes do not overlap, so that there is none.'],
        sqlroc.missing_column()],
}) }}{% endmacro %}


{% macro fit_platt(source=none) %}
    {% set input = dict(sqlroc.read_input(sqlroc.about_fit_platt(), source, varargs, kwargs), direction='higher') %}
    {% if not sqlroc.can_fit(input) %}
        {% do sqlroc.require_recursion('fit_platt', 'evaluate_table runs it by repeated queries. ') %}
    {% endif %}
    {% set query, faults, huge = sqlroc.new_query(input.arguments.problems_only), [], sqlroc.double_constant('1e150') %}
    {% for score in input.scores %}
        {% do faults.append({'when': sqlroc.is_number(score) ~ '\n                and abs('
                ~ sqlroc.as_double(score.value) ~ ') > ' ~ huge,
            'message': 'score ' ~ score.name
                ~ ' has infinite values, which fit_platt cannot use. Try fit_isotonic.'}) %}
    {% endfor %}
    {% set counts = sqlroc.with_every_curve(query, input,
        sqlroc.per_score(query, input, sqlroc.rows(query, input, faults=faults))) %}
    {% set cells = sqlroc.extended(query, counts, 'cells',
        {'x': sqlroc.value_where('abs(' ~ sqlroc.as_double('score') ~ ') <= ' ~ huge, sqlroc.as_double('score'))},
        use='kept') %}
    {% set fit = sqlroc.logistic_fit(query, input, cells, [1]) %}
    {% if fit.get('is_round') %}{{ return(sqlroc.round_result(query, input, fit)) }}{% endif %}
    {% set totals = sqlroc.summed(query, cells, 'totals', cells.curve_keys, {}) %}
    {{ return(sqlroc.result(query, input,
        sqlroc.joined(query, totals, 'maps', fit, ['a', 'b', 'centre', 'converged'], cells.curve_keys),
        {'intercept': 'case when converged = 1 then a - b * centre end', 'slope': 'case when converged = 1 then b end',
            'converged': 'converged = 1', 'n_missing': 'n_missing'})) }}
{% endmacro %}
