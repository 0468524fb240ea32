{% macro about_score_counts() %}{{ return({
    'name': 'score_counts',
    'summary': 'Positives and negatives at each score: a small table that adds up and reads back as a source.',
    'notes': 'Pass digits to keep it small. Rows left out are counted under a NULL score, in negatives. '
        ~ 'With a weight that row has NULL counts, '
        ~ 'so that reading the table back without weighted is an error, and not a narrower interval.',
    'arguments': {'decimals': none},
    'defines': {'decimals': {'kind': 'number', 'within': 'decimals',
        'help': 'Round to so many decimals. digits suits small scores better.'}},
    'needs': 'scores',
    'refuses': {'counts would lose it. Put that column in group_by, and pass it as cluster when you read them back': ['cluster']},
    'columns': [
        ['score', 'score', 'Each score that occurs.'],
        ['positives negatives', 'count', 'Its cases, or their sums of weights.'],
        ['positives_cases negatives_cases', 'cases', 'With a weight: the cases.'],
        ['positives_squares negatives_squares', 'number', 'With a weight: the sums of its squares. Add up all six.']],
    'example': {'digits': 2},
}) }}{% endmacro %}


{% macro score_counts(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_score_counts(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set rows = sqlroc.rows(query, input, ['_cases', '_squares']) %}
    {% set counts = sqlroc.per_score(query, input, rows) %}
    {% set checks = {} %}
    {% for name, (aggregate, sql) in counts.riding.items() %}
        {% if name != 'n_missing' %}
            {% do checks.update({name: sqlroc.of_group(aggregate, sql, [])}) %}
        {% endif %}
    {% endfor %}
    {% set counts = sqlroc.then(query, counts, 'whole', [counts.columns | reject('in', checks) | list, checks])
            if checks
        else counts %}
    {% set columns = {'score': sqlroc.oriented(input, none, 'r.score'), 'positives': 'positives',
        'negatives': 'negatives + n_missing'} %}
    {% if input.is_weighted %}
        {% set counts = sqlroc.with_missing_rows(query, input, counts) %}
        {% do columns.update(
            sqlroc.merged(sqlroc.as_they_are(['positives_cases', 'positives_squares', 'negatives_squares']),
                {'negatives_cases': 'negatives_cases + n_missing',
                    'positives': 'case when r.score is not null then positives end',
                    'negatives': 'case when r.score is not null then negatives end'})) %}
    {% endif %}
    {{ return(sqlroc.result(query, input, counts, columns, [sqlroc.sorted_by('r.score', 'desc')])) }}
{% endmacro %}


{# Every curve gets its row with a NULL score, even where no row was left out. #}
{% macro with_missing_rows(query, input, counts) %}
    {% set keys, amounts = counts.curve_keys,
        sqlroc.in_every_measure(counts, ['positives', 'negatives']) + ['n_missing'] %}
    {% set copies = sqlroc.extended(query, sqlroc.checked(query, counts), 'copies', {},
        ['cross join ' ~ sqlroc.constant_column('copies', 'counted', [0, 1])]) %}
    {% set sums = {} %}
    {% for name in amounts %}{% do sums.update({name: 'sum(counted * ' ~ name ~ ')'}) %}{% endfor %}
    {{ return(sqlroc.summed(query, dict(copies, riding={}), 'with_missing',
        sqlroc.merged(sqlroc.as_they_are(keys), {'score': 'case when counted = 1 then score end'}), sums)) }}
{% endmacro %}
