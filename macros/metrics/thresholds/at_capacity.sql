{% macro about_at_capacity() %}{{ return({
    'name': 'at_capacity',
    'summary': 'What flagging only the top k cases catches.',
    'notes': 'One row for each k. With per, the top k of each of its values are flagged, and then pooled; places that '
        ~ 'one leaves unused do not pass to another. Cases tied at the edge share the places left equally, so '
        ~ 'counts may be fractions. With a weight, k is a sum of weights. Rows with no label take no place.',
    'arguments': {'k': none, 'per': none, 'value': none},
    'required': ['k'],
    'defines': {
        'k': {'kind': 'numbers', 'within': 'capacity', 'help': 'How many cases can be flagged: a number or a list.'},
        'per': {'kind': 'column', 'help': 'Column, such as the day, for each of whose values k cases can be flagged.'},
        'value': {'kind': 'amount', 'help': 'Column of what each positive is worth.'}},
    'needs': 'scores',
    'columns': [
        ['k', 'whole', 'The capacity.'],
        ['flagged caught', 'number', 'The cases flagged, and the positives among them.'],
        ['precision recall lift', 'number', 'Their rates, and how many times better that is than picking blind.'],
        ['value_caught value_share', 'number',
            "With `value`: that of the positives caught, and its share of all positives' value."],
        sqlroc.missing_column()],
    'example': {'k': [50, 200]},
}) }}{% endmacro %}


{% macro at_capacity(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_at_capacity(), source, varargs, kwargs) %}
    {% set query, given = sqlroc.new_query(input.arguments.problems_only), input.arguments %}
    {% set capacities, edges = [], [] %}
    {% for k in ([] if given.k.is_array is defined else sqlroc.as_list(given.k) | unique) %}
        {% if k is none %}{% do sqlroc.refuse('each of k must be a whole number of cases, 1 or more.') %}{% endif %}
        {% do capacities.append(sqlroc.real_number(k)) %}
        {% do edges.append(capacities[-1] ~ ' between tp + fp - positives - negatives and tp + fp') %}
    {% endfor %}
    {% if capacities | length > 100 %}
        {% do sqlroc.refuse('k lists ' ~ capacities | length ~ ' values; the limit is 100.') %}
    {% endif %}
    {% if given.value is not none and not input.label %}
        {% do sqlroc.refuse('value cannot be used with a table of counts: its rows are not single cases.') %}
    {% endif %}
    {% set value = none if given.value is none else sqlroc.read_column(given.value) %}
    {% set valued = input if not value
        else dict(input,
            faults=input.faults + sqlroc.amount_faults('value', value, applies=sqlroc.cost_applies(input, 'tp')),
            row_values=dict(input.row_values,
                worth='coalesce(' ~ sqlroc.number_or_null(value, sqlroc.as_double(value.value)) ~ ', 0)')) %}
    {% set rows = sqlroc.rows(query, valued,
        split={} if given.per is none else {'per': sqlroc.read_column(given.per).value},
        amounts={'_value': ['worth', 'worth']} if value else {}) %}
    {% set curve = sqlroc.curve(query, input, rows,
        refine=edges | join('\n            or ') if edges and given.per is none else none) %}

    {% set table = sqlroc.constant_column('capacities', 'k', capacities) if capacities
        else '(select distinct unnest(' ~ given.k ~ ') as k) as capacities' %}
    {% set taken = sqlroc.extended(query, curve, 'taken',
        {'share': 'case when tp + fp <= k then 1 when tp + fp - positives - negatives >= k then 0\n'
            ~ '            else 1 - (tp + fp - k) / nullif(positives + negatives, 0) end'},
        ['cross join ' ~ table]) %}
    {% set sums = {'caught': 'sum(share * positives)', 'false_alarms': 'sum(share * negatives)',
        'all_positives': 'sum(positives)', 'all_negatives': 'sum(negatives)',
        'n_missing': sqlroc.sum_where('score is null', 'n_missing')} %}
    {% if value %}
        {% do sums.update({'value_caught': 'sum(share * positives_value)', 'all_value': 'sum(positives_value)'}) %}
    {% endif %}
    {% set pooled = sqlroc.summed(query, dict(taken, riding={}), 'pooled', input.curve_keys + ['k'], sums) %}
    {% set rates = sqlroc.rate_formulas(
        sqlroc.counts_of('caught', 'false_alarms', p='all_positives', n='all_negatives')) %}
    {% set columns = {'k': 'k', 'flagged': 'caught + false_alarms', 'caught': 'caught', 'precision': rates.precision,
        'recall': rates.recall, 'lift': rates.recall ~ '\n        / nullif(' ~ rates.flagged_rate ~ ', 0)',
        'n_missing': 'n_missing'} %}
    {% if value %}
        {% do columns.update({'value_caught': 'value_caught',
            'value_share': sqlroc.ratio('value_caught', 'all_value')}) %}
    {% endif %}
    {{ return(sqlroc.result(query, input, pooled, columns, ['r.k asc'])) }}
{% endmacro %}
