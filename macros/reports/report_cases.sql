{% macro about_report_cases() %}{{ return({
    'name': 'report_cases',
    'summary': 'What a report says of the cases before it ranks them. Nothing is sorted.',
    'arguments': {},
    'needs': 'scores',
    'columns': [
        ['positive_cases negative_cases', 'cases', 'The cases in each class, whatever their weights.'],
        ['positive_name', 'text', "The data's own word for a positive."],
        ['is_share', 'flag', 'Whether every score lies from 0 to 1.']],
}) }}{% endmacro %}


{% macro report_cases(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_report_cases(), source, varargs, kwargs) %}
    {% set query, shares = sqlroc.new_query(input.arguments.problems_only), [] %}
    {% for score in input.scores %}
        {% do shares.append('case when ' ~ score.value ~ ' between 0 and 1 then 1 else 0 end') %}
    {% endfor %}
    {% set rows = sqlroc.rows(query, input, ['_cases'], {'score': shares}, few_scores=true) %}
    {% set counts = sqlroc.per_score(query, input, dict(rows, names_classes=input.label is not none)) %}
    {% set cases = sqlroc.measure(counts, '_cases') %}
    {% set totals = sqlroc.summed(query, counts, 'totals', counts.curve_keys,
        {'positive_cases': 'coalesce(sum(positives' ~ cases ~ '), 0)',
            'negative_cases': 'coalesce(sum(negatives' ~ cases ~ '), 0)', 'is_share': 'min(score)'}) %}
    {{ return(sqlroc.result(query, input, totals, sqlroc.as_they_are(
        ['positive_cases', 'negative_cases', 'is_share'] + (['positive_name'] if input.label else [])))) }}
{% endmacro %}
