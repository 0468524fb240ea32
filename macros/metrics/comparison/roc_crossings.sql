{% macro about_roc_crossings() %}{{ return({
    'name': 'roc_crossings',
    'summary': "Where two models' ROC curves cross, and which leads on each stretch between crossings.",
    'notes': 'One row for each pair and stretch, from (0, 0) to (1, 1), on the cases that both scored. '
        ~ 'One row means that the curves do not cross. '
        ~ 'Curves that only touch do not cross. One class gives no rows.',
    'arguments': {},
    'columns': [
        ['model_a model_b', 'text', 'The two models.'],
        ['leader', 'text', 'Which is above the other; NULL for identical curves.'],
        ['from_fpr from_sensitivity to_fpr to_sensitivity', 'number', 'The ends of the stretch.']],
    'example': {'score': ['logistic', 'forest']},
}) }}{% endmacro %}


{% macro roc_crossings(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_roc_crossings(), source, varargs, kwargs) %}
    {% do sqlroc.require_models(input, paired=false) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set gaps = sqlroc.gaps_between_curves(query, sqlroc.paired_curves(query, input)) %}
    {% set pair, onward, before = gaps.curve_keys, ['along asc'], {} %}
    {% for name in ['gap', 'x', 'y'] %}
        {% do before.update({name ~ '_before': sqlroc.neighbour('lag', name, pair, onward)}) %}
    {% endfor %}
    {% set leads = sqlroc.then(query, sqlroc.extended(query, gaps, 'steps', before), 'leads',
        [pair, 'along',
            {'side': 'sign(gap)', 'x_start': 'x_before + (x - x_before) * gap_before / nullif(gap_before - gap, 0)',
                'y_start': 'y_before + (y - y_before) * gap_before / nullif(gap_before - gap, 0)',
                'side_before': 'coalesce(' ~ sqlroc.neighbour('lag', 'sign(gap)', pair, onward) ~ ', 0)',
                'leads': 'count(*) ' ~ sqlroc.over(pair)}],
        where=['(gap_before is null or (gap <> 0 and sign(gap) <> sign(gap_before)))']) %}
    {% set ends = {} %}
    {% for axis, rate in [['x', 'fpr'], ['y', 'sensitivity']] %}
        {% do ends.update({'from_' ~ rate: 'case when side_before = 0 then 0 else ' ~ axis ~ '_start end',
            'to_' ~ rate: 'coalesce(' ~ sqlroc.neighbour('lead', axis ~ '_start', pair, onward) ~ ', 1)'}) %}
    {% endfor %}
    {% set stretches = sqlroc.then(query, leads, 'stretches', [pair, 'along', 'side', ends],
        where=['(side <> side_before or leads = 1)']) %}
    {% set a, b = sqlroc.pair_names(input) %}
    {{ return(sqlroc.result(query, input, stretches,
        sqlroc.merged(sqlroc.as_they_are(ends), {'model_a': a, 'model_b': b,
            'leader': 'case when side > 0 then ' ~ a ~ '\n        when side < 0 then ' ~ b ~ ' end'}),
        sqlroc.pair_order(stretches) + ['r.along asc'])) }}
{% endmacro %}
