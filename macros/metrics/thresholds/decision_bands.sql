{% macro about_decision_bands() %}{{ return({
    'name': 'decision_bands',
    'summary': 'Three bands of the score: flag, review and clear.',
    'notes': 'Give min_recall or min_npv for the band that is cleared, and min_specificity or min_precision for the '
        ~ 'one that is flagged; or two thresholds. The outer bands are as wide as the constraints allow, and one '
        ~ 'with no constraint is empty. Where they would overlap, review is empty, and the fewest are flagged that '
        ~ 'meet both. The constraints hold on these rows and may not on others: check the two thresholds on new '
        ~ 'rows.',
    'arguments': {'min_recall': none, 'min_npv': none, 'min_specificity': none, 'min_precision': none,
        'thresholds': none},
    'defines': {'thresholds': {'kind': 'thresholds', 'help': 'The two scores at which review and flag begin.'}},
    'columns': [
        ['band', 'text', 'flag, review or clear.'],
        ['threshold', 'score',
            'The band holds the cases that reach this, and are in no band above. '
                ~ 'NULL for clear, and where nobody reaches it.'],
        ['cases positives negatives', 'count', "The band's own."],
        ['share positive_rate likelihood_ratio', 'number',
            'Its share of all cases, the share of it that is positive, and by what factor it changes the odds.'],
        sqlroc.missing_column()],
    'example': {'min_recall': 0.99, 'min_precision': 0.99},
}) }}{% endmacro %}


{% macro decision_bands(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_decision_bands(), source, varargs, kwargs) %}
    {% set query, constraints = sqlroc.new_query(input.arguments.problems_only),
        ['min_recall', 'min_npv', 'min_specificity', 'min_precision'] %}
    {% if input.thresholds is not none %}
        {% do sqlroc.require_absent(input.arguments, constraints, 'with thresholds') %}
        {% if input.thresholds.is_array is undefined
            and (sqlroc.as_list(input.arguments.thresholds) | length != 2 or none in input.thresholds) %}
            {% do sqlroc.refuse('thresholds must be two scores: where review begins, and where flag does.') %}
        {% endif %}
        {% set edges, threshold = sqlroc.at_thresholds(query, input, ['_rows']),
            sqlroc.oriented(dict(input, has_threshold=true), none, 'threshold') %}
    {% else %}
        {% do sqlroc.require('one of ' ~ constraints | join(', '),
            constraints | select('in', sqlroc.given_names(input)) | list,
            'what the outer bands must meet. Or give two thresholds') %}
        {% set edges, threshold = sqlroc.band_edges(query, input), 'score' %}
    {% endif %}
    {% set ends = sqlroc.summed(query, edges, 'ends', edges.curve_keys,
        sqlroc.merged({'flag_from': 'case when count(*) = count(' ~ threshold ~ ') then max(' ~ threshold ~ ') end'
                        if input.thresholds is not none
                    else 'max(case when reach = flag_reach then score end)',
                'review_from': 'min(' ~ threshold ~ ')', 'flag_tp': 'min(tp)', 'flag_fp': 'min(fp)',
                'review_tp': 'max(tp) - min(tp)', 'review_fp': 'max(fp) - min(fp)', 'clear_tp': 'min(fn)',
                'clear_fp': 'min(tn)'},
            sqlroc.each_of('max', ['n_positive', 'n_negative']))) %}
    {% set bands = sqlroc.extended(query, ends, 'bands',
        {'band_from': 'case place when 1 then flag_from when 2 then review_from end',
            'positives': sqlroc.case_of('place', {1: 'flag_tp', 2: 'review_tp', 3: 'clear_tp'}),
            'negatives': sqlroc.case_of('place', {1: 'flag_fp', 2: 'review_fp', 3: 'clear_fp'})},
        ['cross join '
            ~ sqlroc.constant_rows('bands', ['place', 'band'], [[1, sqlroc.text_constant('flag')],
            [2, sqlroc.text_constant('review')], [3, sqlroc.text_constant('clear')]])]) %}
    {% set rates = sqlroc.rate_formulas(sqlroc.counts_of('positives', 'negatives', p='n_positive', n='n_negative')) %}
    {{ return(sqlroc.result(query, input, bands,
        sqlroc.merged(sqlroc.as_they_are(['band', 'positives', 'negatives', 'n_missing']),
            {'threshold': sqlroc.oriented(dict(input, has_threshold=input.thresholds is not none), none, 'band_from'),
                'cases': 'positives + negatives', 'share': rates.flagged_rate, 'positive_rate': rates.precision,
                'likelihood_ratio': rates.lr_positive}),
        ['r.place asc'])) }}
{% endmacro %}


{% macro given_names(input) %}
    {% set names = [] %}
    {% for name, value in input.arguments.items() %}
        {% if value is not none %}
            {% do names.append(name) %}
        {% endif %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#
    The one or two rows of each curve at which a band ends. An empty band meets any constraint, and a side with none
    stays empty.
#}
{% macro band_edges(query, input) %}
    {% set curve = sqlroc.curve(query, input, sqlroc.rows(query, input, ['_rows']), cohort=true) %}
    {% set keys, counted, conditions = curve.curve_keys, sqlroc.measure(curve, '_rows'), {} %}
    {% for band, names, is_empty in [['clear', ['min_recall', 'min_npv'], 'tn + fn = 0'],
        ['flag', ['min_specificity', 'min_precision'], 'tp + fp = 0']] %}
        {% set own = {names[0]: input.arguments[names[0]], names[1]: input.arguments[names[1]]} %}
        {% set met = sqlroc.meets_constraints(dict(input, arguments=own)) %}
        {% set optional = own.values() | selectattr('is_optional', 'defined') | list %}
        {% do conditions.update({'may_' ~ band: 'case when ' ~ is_empty ~ ('\n            or ' ~ met if met else '')
            ~ (' and coalesce(' ~ optional | join(', ') ~ ') is not null' if optional else '')
            ~ ' then 1 else 0 end'}) %}
    {% endfor %}
    {% set judged = sqlroc.extended(query, curve, 'judged',
        dict(conditions, reach='tp' ~ counted ~ ' + fp' ~ counted)) %}
    {% set cleared = sqlroc.extended(query, judged, 'cleared', {'clear_reach': 'coalesce('
        ~ sqlroc.of_group('min', 'case when may_clear = 1 and may_flag = 1 then reach end', keys) ~ ',\n            '
        ~ sqlroc.of_group('min', 'case when may_clear = 1 then reach end', keys) ~ ')'}) %}
    {% set flagged = sqlroc.extended(query, cleared, 'flagged', {'flag_reach': sqlroc.of_group('max',
        'case when may_flag = 1 and reach <= clear_reach then reach end', keys)}) %}
    {{ return(sqlroc.extended(query, flagged, 'edges', {}, where=['(reach = flag_reach or reach = clear_reach)'])) }}
{% endmacro %}
