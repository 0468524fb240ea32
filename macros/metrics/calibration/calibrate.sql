{% macro about_calibrate() %}{{ return({
    'name': 'calibrate',
    'summary': "The source's rows with one more column: the probability that a fit gives each score.",
    'notes': 'The fit must have been made with the same group_by. An isotonic fit is flat inside a block and past its '
        ~ 'ends, and a straight line between blocks. '
        ~ 'On DuckDB the rows keep their order.',
    'arguments': {'fit': none, 'method': 'isotonic'},
    'required': ['fit'],
    'needs_outcomes': false,
    'needs_values': true,
    'gives_rows': true,
    'ignores': {'it only applies a fit to each row': sqlroc.outcome_arguments()
        + ['count', 'weight', 'cluster', 'id', 'direction', 'digits', 'plan']},
    'refuses': {'a row has one fit': ['slice_by', 'time', 'every', 'rolling']},
    'columns': [['calibrated', 'number',
        "After the source's own. NULL where the score is missing, or the row's group has no fit."]],
    'example': {'fit': 'fit.csv'},
}) }}{% endmacro %}


{% macro calibrate(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_calibrate(), source, varargs, kwargs) %}
    {% if input.is_listed %}{% do sqlroc.refuse('calibrate takes one score.') %}{% endif %}
    {% set query, engine, score = sqlroc.new_query(input.arguments.problems_only), sqlroc.dialect(), input.scores[0] %}
    {% set map = sqlroc.fitted_map(query, input,
        input.groups | map(attribute='alias') | list + (['model'] if input.model else [])) %}
    {% if query.problems_only %}{{ return(sqlroc.whole_query(query, input, sqlroc.first_problem(query))) }}{% endif %}
    {% set keys = input.groups | map(attribute='value') | list
        + ([sqlroc.as_text(input.model.value)] if input.model else []) %}
    {% set value = sqlroc.number_or_null(score, sqlroc.as_double(score.value)) %}
    {% set marker = 'row_number() over ()' if engine.searches_lists
        else '1' if engine.outer_joins_need_equality
        else none %}
    {% set rows = sqlroc.add_stage(query, 'new',
        sqlroc.select(['*', {'sqlroc_row': marker} if marker else {}], input.source, where=input.filters),
        use='streamed') %}
    {{ return(sqlroc.whole_query(query, input,
        sqlroc.select([rows ~ '.*' ~ (sqlroc.spell('without_column', 'sqlroc_row') if marker else ''),
                {'calibrated': sqlroc.fitted_probability(input, value)}],
            rows, [sqlroc.join_to_fit(input, map, keys, value)],
            order_by=['sqlroc_row asc'] if engine.searches_lists else [], margin=0))) }}
{% endmacro %}
