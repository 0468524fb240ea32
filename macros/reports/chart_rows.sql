{% macro about_chart_rows() %}{{ return({
    'name': 'chart_rows',
    'summary': 'What a chart over thresholds draws: the thinned curve, and the row that best_threshold would choose.',
    'arguments': sqlroc.merged(sqlroc.choice_arguments(), {'points': 400}),
    'columns': [
        ['is_best', 'flag', 'True for the chosen row, which is absent if no threshold qualifies.'],
        ['metric', 'text', 'What it was chosen by.']] + sqlroc.rate_columns(with_options=false) + sqlroc.point_declarations(),
}) }}{% endmacro %}


{% macro chart_rows(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_chart_rows(), source, varargs, kwargs) %}
    {% set query, points = sqlroc.new_query(input.arguments.problems_only), input.arguments.points %}
    {% set rows = sqlroc.rows(query, input, sqlroc.threshold_measures(input)) %}
    {% set choice = sqlroc.read_choice(input, rows.curve_keys) %}
    {% set refine = choice.refine and sqlroc.thinning_needs(rows, points) ~ '\n            or ' ~ choice.refine %}
    {% set curve = sqlroc.curve_for_choice(query, input, rows, dict(choice, merges='nothing', refine=refine),
        ends=true) %}
    {% set curve = sqlroc.extended(query, curve, 'whole_curve', {}, use='kept') %}
    {% set thinned, chosen = sqlroc.thinned(query, curve, points),
        sqlroc.chosen_rows(query, input, curve, choice, ends=true) %}
    {% set carried = [curve.curve_keys, 'score', 'next_score',
        sqlroc.in_every_measure(curve, ['tp', 'fp', 'tn', 'fn', 'n_positive', 'n_negative'])] %}
    {% set both = sqlroc.add_stage(query, 'drawn', sqlroc.select(carried + [{'is_chosen': '0'}], thinned.name)
        ~ '\n    union all\n    ' ~ sqlroc.select(carried + [{'is_chosen': '1'}], chosen.name, where=['n_tied > 0'])) %}
    {% set relation, columns = sqlroc.threshold_columns(query, input, dict(curve, name=both),
        sqlroc.oriented(input, none, 'score')) %}
    {{ return(sqlroc.result(query, input, relation,
        sqlroc.merged(columns, sqlroc.point_columns(input), {'is_best': 'is_chosen', 'metric': choice.metric}),
        [sqlroc.along_curve('r.score'), sqlroc.sorted_by('r.is_chosen')])) }}
{% endmacro %}


{#
    For a curve with `ends`. The threshold that is printed for a row lies between its score and the nearest one left
    out.
#}
{% macro point_columns(input) %}
    {% set widths, neighbours = {}, {} %}
    {% for score in input.scores %}
        {% set is_single = none if score.type or input.is_listed else sqlroc.spell('is_single', 'score') %}
        {% do widths.update({score.name: 'case when ' ~ is_single ~ ' then 1 else 0 end' if is_single
            else '1' if score.type == 'single'
            else '0'}) %}
        {#- At a width that is not known, or that Python lacks, only the score itself is sure to flag the same cases. #}
        {% do neighbours.update(
            {score.name: 'score' if score.type == 'half' or (input.is_listed and not score.type) else 'next_score'}) %}
    {% endfor %}
    {% set is_single, neighbour = [sqlroc.by_model(input, none, widths), sqlroc.by_model(input, none, neighbours)]
            if input.is_listed
        else [widths.values() | first, neighbours.values() | first] %}
    {{ return({'point_score': sqlroc.oriented(input, none, 'score'),
        'point_next_score': sqlroc.oriented(input, none, neighbour), 'is_single': is_single}) }}
{% endmacro %}


{% macro point_declarations() %}{{ return([['point_score point_next_score', 'key',
        "The row's score and the nearest one left out. A level is given as its rank."],
    ['is_single', 'flag', 'Whether they are 4-byte floats.'],]) }}{% endmacro %}
