{# Where each score stands in its own period and in the reference. #}

{#
    Everything runs from the highest score down. A row spans the shares own_from to own_to of its own side. The
    reference has the share `above` above its score, and `reached` at or above it, whose scores have the partial mean
    `mass`.
#}
{% macro with_drift_shares(query, input, cells, own) %}
    {% set base, side = cells.curve_keys, own + ['is_reference'] %}
    {% set ranked = sqlroc.with_sums_so_far(query, dict(cells, is_per_score=false), 'ranked',
        {'reference_reached': ['negatives', 'score'], 'reference_mass': ['negatives * x', 'score']},
        {'reference_tied': sqlroc.sum_of_tie('negatives', base, 'score'),
            'n_reference': sqlroc.of_group('sum', 'negatives', base)}) %}
    {% set downward = [sqlroc.sorted_by('score', 'desc')] %}
    {% set running = sqlroc.extended(query, ranked, 'running',
        {'own_reached': 'sum(amount) ' ~ sqlroc.over(side, downward), 'n_own': sqlroc.of_group('sum', 'amount', side),
            'next_reached': sqlroc.neighbour('lead', 'case when score is not null then reference_reached end', side,
                downward)}) %}
    {{ return(sqlroc.extended(query, running, 'shares',
        {'own_from': sqlroc.ratio('own_reached - amount', 'n_own'), 'own_to': sqlroc.ratio('own_reached', 'n_own'),
            'above': sqlroc.ratio('reference_reached - reference_tied', 'n_reference'),
            'reached': sqlroc.ratio('reference_reached', 'n_reference'),
            'next_share': sqlroc.ratio('next_reached', 'n_reference'),
            'mass': sqlroc.ratio('reference_mass', 'n_reference'),
            'bin': 'case when score is not null and n_reference > 0\n            then '
                ~ sqlroc.drift_bin(input, 'reference_reached / n_reference') ~ ' end'},
        use='fenced')) }}
{% endmacro %}


{# The bin of a score that the share `reached` of the reference reaches. A score above all of it is in the last. #}
{% macro drift_bin(input, reached) -%}
    {%- set bins = sqlroc.real_number(input.arguments.bins) -%}
    floor((1 - {{ reached }}) * {{ bins }} + 1e-9)
                - case when {{ reached }} * {{ bins }} <= 1e-9 then 1 else 0 end
{%- endmacro %}


{# Merging stores the rows, to read them twice. As doubles, long integers and decimals might tie. #}
{% macro merges_ranges(input, rows) %}
    {% set engine, plan = sqlroc.dialect(), input.arguments.plan or 'auto' %}
    {{ return(engine.kept != 'as' and engine.has_safe_joins
        and not input.scores | selectattr('type', 'in', ['integer', 'decimal']) | list
        and (plan == 'ranges' or (plan == 'auto' and sqlroc.has_distinct_scores(input, rows)))) }}
{% endmacro %}


{#
    For speed, with no change to any distance: the scores of a period in one narrow range all become their mean, unless
    the range holds a bin's edge, or may hold the widest gap or a crossing of the two distributions. The reference's
    scores in a range do if every period's do.
#}
{% macro with_ranges_merged(query, input, rows) %}
    {% set terms = [] %}
    {% for name in rows.measures[''] | unique %}{% do terms.append(rows.amounts[name]) %}{% endfor %}
    {% set amount = sqlroc.grouped(terms | join(' + ')) %}
    {% set doubles = sqlroc.with_replaced(query, rows, 'doubles', {'score': sqlroc.as_double('score')}) %}
    {% set stored = sqlroc.extended(query, doubles, 'in_ranges', {'score_range': sqlroc.score_range(12)}, use='kept') %}
    {% set by = dict(sqlroc.as_they_are(rows.curve_keys), score='score_range') %}
    {% set ranges = sqlroc.summed(query, dict(stored, riding={}), 'per_range', by, {
        'amount': sqlroc.as_double('sum(' ~ amount ~ ')'),
        'negatives': sqlroc.as_double('sum(' ~ sqlroc.times(amount, 'is_reference') ~ ')'),
        'x': sqlroc.ratio('sum(' ~ sqlroc.times(amount, 'score') ~ ')', 'sum(' ~ amount ~ ')'),
        'lowest': 'min(score)', 'highest': 'max(score)'}, where=['score is not null']) %}
    {% set means = sqlroc.settled_means(query, input, ranges) %}
    {% set others = sqlroc.qualified('r', rows.columns | reject('eq', 'score') | list) %}
    {% set join = sqlroc.join_on(means.name, 'm', 'r', rows.curve_keys, ['merged_range = score_range'], 'left_join') %}
    {{ return(sqlroc.then(query, stored, 'merged', [others, {'score': 'coalesce(mean, r.score)'}], [join],
        alias='r')) }}
{% endmacro %}


{# The mean of each range in which the order of the scores changes nothing. #}
{% macro settled_means(query, input, ranges) %}
    {% set base = ranges.curve_keys | reject('in', ['is_reference', 'period']) | list %}
    {% set own = base + (['period'] if input.time else []) %}
    {% set shares = sqlroc.with_drift_shares(query, input, dict(ranges, curve_keys=base), own) %}
    {% set widest = sqlroc.of_group('max', 'abs(own_to - reached)', own + ['is_reference']) %}
    {% set conditions = ['bin = ' ~ sqlroc.drift_bin(input, 'above'), '(own_from >= reached or own_to <= above)',
        sqlroc.larger('own_to - above', 'reached - own_from') ~ '\n                < ' ~ widest ~ ' - 1e-9'] %}
    {% set judged = sqlroc.extended(query, shares, 'settled', {
        'is_settled': 'case when ' ~ conditions | join('\n            and ') ~ ' then 1 else 0 end',
        'opens_period': 'case when is_reference = 0 and own_from = 0 then 1 else 0 end'}) %}
    {% set agreed = sqlroc.extended(query, judged, 'agreed', {
        'periods_settled': sqlroc.of_group('sum', '(1 - is_reference) * is_settled', base + ['score']),
        'all_periods': sqlroc.of_group('sum', 'opens_period', base)}) %}
    {{ return(sqlroc.then(query, agreed, 'means', [ranges.curve_keys, {'merged_range': 'score', 'mean': 'x'}], where=[
        'x > lowest and x < highest', 'abs(x) < ' ~ sqlroc.double_constant('1e149'),
        'case when is_reference = 1 then periods_settled = all_periods else is_settled = 1 end'])) }}
{% endmacro %}
