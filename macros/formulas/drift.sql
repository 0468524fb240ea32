{#
    The distances between each period's scores and the reference's. The reference is never copied for each period. One
    sort gives every row the share of the reference below it, and another its share of its own period.

    Inside, reference cases are the negatives and current ones the positives, and scores are as they are, not oriented.
#}
{% macro drift_columns(query, input) %}
    {% set cells = sqlroc.drift_cells(query, input) %}
    {% set base, own = cells.curve_keys, cells.curve_keys + cells.period_keys %}
    {% set shares = sqlroc.with_drift_shares(query, input, cells, own) %}
    {% set bins = sqlroc.with_transport(query, input, shares, own) %}

    {#- A stage of its own: beside the windows below, MariaDB does not sort for this one. #}
    {% set bins = sqlroc.extended(query, bins, 'beside_bin', {'reference_in_bin': sqlroc.of_group('sum',
        'case when is_reference = 1 then amount else 0 end', base + ['bin'])}) %}
    {% set of_reference = {} %}
    {% set p = sqlroc.ratio('nullif(amount, 0)', 'n_reference') %}
    {% set sums = {'bins': 'sign(amount)', 'logs': sqlroc.ln(p), 'entropy': p ~ ' * ' ~ sqlroc.ln(p)} %}
    {% for name, sql in sqlroc.merged(sums, sqlroc.as_they_are(
        ['cases', 'missing', 'total', 'infinite'] + (['flagged'] if input.has_threshold else []))).items() %}
        {% do of_reference.update(
            {'reference_' ~ name: sqlroc.of_group('sum', 'case when is_reference = 1 then ' ~ sql ~ ' end', base)}) %}
    {% endfor %}
    {% do of_reference.update({'has_current': sqlroc.of_group('max', '1 - is_reference', base),
        'any_reference': sqlroc.of_group('max', 'is_reference', [])}) %}
    {% set beside = sqlroc.checked(query, sqlroc.extended(query, bins, 'beside_reference', of_reference),
        [{'when': 'any_reference = 0', 'message': ['no row meets reference, so there is nothing to compare with.']}]) %}

    {#- A bin that a period lacks has no row, so those terms are all the reference's less the ones that it has. #}
    {% set is_shared, p = 'is_reference = 0 and amount > 0 and reference_in_bin > 0',
        'reference_in_bin / n_reference' %}
    {% set share, floored = 'amount / n_own',
        'case when reference_in_bin > 0 then ' ~ p ~ ' else 0.5 / reference_cases end' %}
    {% set columns = sqlroc.merged(
        sqlroc.each_of('max', ['n_reference'] + of_reference | reject('in', ['has_current', 'any_reference']) | list),
        {'psi_present': 'sum(case when is_reference = 0 and amount > 0 and n_reference > 0\n            then (' ~ share
                ~ ' - ' ~ floored ~ ')\n            * ' ~ sqlroc.ln(share ~ ' / ' ~ floored) ~ ' end)',
            'shared_bins': 'count(case when ' ~ is_shared ~ ' then 1 end)',
            'shared_share': sqlroc.sum_where(is_shared, p), 'shared_logs': sqlroc.sum_where(is_shared, sqlroc.ln(p)),
            'shared_entropy': sqlroc.sum_where(is_shared, p ~ ' * ' ~ sqlroc.ln(p)),
            'ks': 'max(case when is_reference = 0 then gap end)'}) %}
    {% for name in ['amount', 'cases', 'missing', 'total', 'infinite', 'moved']
        + (['flagged'] if input.has_threshold else []) %}
        {% do columns.update({name: sqlroc.sum_where('is_reference = 0', name)}) %}
    {% endfor %}
    {% set periods = sqlroc.summed(query, dict(beside, riding={}), 'periods', own, columns,
        where=['(is_reference = 0 or has_current = 0)']) %}

    {% set half = '0.5 / nullif(cases, 0)' %}
    {% set shown = {'n_reference': 'coalesce(n_reference, 0)', 'n_current': 'coalesce(amount, 0)', 'ks': 'ks',
        'psi': 'abs(psi_present + case when shared_bins = reference_bins then 0\n        else ((reference_bins - '
            ~ 'shared_bins) * '
            ~ half ~ ' - 1 + shared_share) * ' ~ sqlroc.ln(half) ~ '\n            - (reference_logs - shared_logs) * '
            ~ half ~ ' + reference_entropy - shared_entropy end)',
        'wasserstein': 'case when infinite + reference_infinite = 0 and amount > 0 and n_reference > 0 then abs(moved) '
            ~ 'end'} %}
    {% for side, prefix, amount in [['reference', 'reference_', 'n_reference'], ['current', '', 'amount']] %}
        {% do shown.update({'mean_' ~ side: 'case when ' ~ prefix ~ 'infinite = 0 then '
                ~ sqlroc.ratio(prefix ~ 'total', amount) ~ ' end',
            'missing_rate_' ~ side: sqlroc.ratio(prefix ~ 'missing', prefix ~ 'missing + ' ~ prefix ~ 'cases')}) %}
        {% if input.has_threshold %}
            {% do shown.update({'flagged_rate_' ~ side: sqlroc.ratio(prefix ~ 'flagged', amount)}) %}
        {% endif %}
    {% endfor %}
    {{ return([dict(periods, curve_keys=own), shown]) }}
{% endmacro %}


{#
    One row for each side, period and score. The reference has no period. x is the score as a double, or 0 if it is
    infinite.
#}
{% macro drift_cells(query, input) %}
    {% set is_reference = sqlroc.condition(input.arguments.reference) %}
    {% set split = {'is_reference': 'case when ' ~ is_reference ~ ' then 1 else 0 end'} %}
    {% if input.time %}
        {% do split.update({'period' if input.rolling is none
            else 'own_period': 'case when ' ~ is_reference ~ ' then null\n            else '
                ~ sqlroc.period_start(input) ~ ' end'}) %}
    {% endif %}
    {% set rows = sqlroc.rows(query, dict(input, direction='higher'), ['_cases'],
        {'is_flagged': sqlroc.flags(input)} if input.has_threshold else {}, split,
        amounts={'_flagged': ['is_flagged', 'is_flagged']} if input.has_threshold else {}) %}
    {% set rows = sqlroc.with_ranges_merged(query, input, rows) if sqlroc.merges_ranges(input, rows) else rows %}
    {% set counts, sums = sqlroc.per_score(query, input, rows), {} %}
    {% for name, suffix in sqlroc.merged({'amount': '', 'cases': sqlroc.measure(rows, '_cases')},
        {'flagged': '_flagged'} if input.has_threshold else {}).items() %}
        {% do sums.update(
            {name: 'positives' ~ suffix ~ (' + negatives' ~ suffix if input.shape == 'score counts' else '')}) %}
    {% endfor %}
    {% set is_finite = 'abs(' ~ sqlroc.as_double('score') ~ ') < ' ~ sqlroc.double_constant('1e150') %}
    {% set periods = ['period'] if input.time else [] %}
    {% set cells = sqlroc.then(query, counts, 'cells', [counts.curve_keys, 'score', counts.riding | list, sums,
        {'positives': '(1 - is_reference) * ' ~ sqlroc.grouped(sums.amount),
            'negatives': 'is_reference * ' ~ sqlroc.grouped(sums.amount),
            'x': 'case when ' ~ is_finite ~ ' then ' ~ sqlroc.as_double('score') ~ ' else 0 end',
            'infinite': 'case when not (' ~ is_finite ~ ') then 1 else 0 end'}]) %}
    {{ return(dict(cells, curve_keys=counts.curve_keys | reject('in', ['is_reference', 'period']) | list,
        period_keys=periods)) }}
{% endmacro %}


{#
    One row for each side, period and bin, whose `moved` add up to the Wasserstein distance: the integral, over the
    shares, of the distance between the two quantiles. With H(u) the partial mean of the reference's top share u, a
    row's part is its score times shares, and H at its ends. Neighbours' H cancel unless the two quantile curves cross
    there, so H is looked up only at those `turns`, by a third sort that holds no other current rows.
#}
{% macro with_transport(query, input, shares, own) %}
    {% set base = shares.curve_keys %}
    {% set turn = 'case when is_reference = 1 or score is null then 0\n            else case when reached >= own_to '
        ~ 'then 1 else -1 end'
        ~ ' + case when next_share is null then 0 when next_share <= own_to then 1 else -1 end end' %}
    {% set turned = sqlroc.extended(query, shares, 'turns', {'turn': turn}, use='fenced') %}
    {% set by = sqlroc.merged(sqlroc.as_they_are(own + ['is_reference', 'bin', 'turn']),
        {'at_share': 'case when score is not null and (is_reference = 1 or turn <> 0) then own_to end'}) %}
    {% set sums = sqlroc.merged(sqlroc.each_of('sum', ['amount', 'cases', 'infinite']),
        sqlroc.each_of('max', ['n_reference', 'n_own']), {'total': 'sum(amount * x)'}) %}
    {% set parts = sqlroc.summed(query, turned, 'parts', by,
        sqlroc.merged(sums, {'flagged': 'sum(flagged)'} if input.has_threshold else {}, {'x': 'min(x)',
            'gap': 'max(case when score is not null then '
                ~ sqlroc.larger('abs(own_to - reached)', 'abs(own_from - above)') ~ ' end)',
            'moved': 'sum(case when score is null then 0 when reached >= own_to then -x * (own_to - own_from) when '
                ~ 'reached <= own_from then x * (own_to - own_from)\n'
                ~ '            else 2 * mass + x * (own_from + own_to - 2 * reached) end)'}),
        last=false) %}
    {% set upward, of_reference = [sqlroc.sorted_by('at_share', 'desc'), 'is_reference desc'],
        'case when is_reference = 1 and at_share is not null then ' %}
    {% set looked_up = sqlroc.extended(query, parts, 'looked_up',
        {'total_below': 'sum(' ~ of_reference ~ 'total else 0 end) ' ~ sqlroc.over(base, upward),
            'amount_below': 'sum(' ~ of_reference ~ 'amount else 0 end) ' ~ sqlroc.over(base, upward),
            'x_there': 'max(' ~ of_reference ~ 'x end) ' ~ sqlroc.over(base, upward),
            'whole_total': sqlroc.of_group('sum', of_reference ~ 'total else 0 end', base)}) %}
    {% set partial_mean = '(whole_total - total_below + (at_share * n_reference - n_reference + amount_below) * '
        ~ 'coalesce(x_there, 0)) / nullif(n_reference, 0)' %}
    {% set bins = sqlroc.summed(query, looked_up, 'bins', own + ['is_reference', 'bin'], sqlroc.merged(
        sqlroc.each_of('sum', ['amount', 'cases', 'infinite', 'total'] + (['flagged'] if input.has_threshold else [])),
        sqlroc.each_of('max', ['n_reference', 'n_own', 'gap']), {'missing': 'sum(n_missing)',
        'moved': 'sum(moved + case when turn = 0 then 0\n            else turn * ' ~ partial_mean ~ ' end)'})) %}
    {{ return(bins) }}
{% endmacro %}
