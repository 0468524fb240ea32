{#
    Any metrics between two sides: one row for each pair and metric, with value_a, value_b and difference_variance.

    Two models are judged on the same cases, and two groups may share clusters. Their sums then lie side by side in
    one row, whose moments give the covariance. Otherwise each side is estimated alone.
#}

{% macro paired_terms(query, input, rows, metrics) %}
    {% set is_resampled = input.arguments.get('resamples') is not none %}
    {% set is_looked_up = 'sort' in sqlroc.dialect().plans and input.is_listed and rows.label and not rows.is_folded
        and not is_resampled and metrics.terms | select('in', sqlroc.ranking_terms()) | list == ['lost'] %}
    {% set cells = sqlroc.ranked_by_lookup(query, input, rows) if is_looked_up
        else sqlroc.pair_cells(query, input, rows) %}
    {% set cells = sqlroc.resampled(query, input, cells) if is_resampled else cells %}
    {% set counts = sqlroc.ranked(query, cells, {'_a': 'score', '_b': 'score_b'})
            if metrics.is_ranked and not is_looked_up
        else cells %}
    {% set sides = {'_a': {'score': 'score', 'flagged': 'coalesce(score, 0)' if rows.is_cut else 'flagged_a'},
        '_b': {'score': 'score_b', 'flagged': 'coalesce(score_b, 0)' if rows.is_cut else 'flagged_b'}} %}
    {{ return(sqlroc.with_terms(query, input, counts, metrics.summed, sides, not is_resampled)) }}
{% endmacro %}


{% macro between_models(query, input, metrics) %}
    {% set rows = sqlroc.metric_rows(query, input, metrics, within={'id': input.id.value} if input.model else {},
        wide=input.is_listed) %}
    {% set blocks, conditions = [], sqlroc.metric_conditions(input, metrics, ['score', 'score_b']) %}
    {% for term in metrics.summed %}
        {% do blocks.append((sqlroc.parts_of(term, '_a') + sqlroc.parts_of(term, '_b')) | unique | list) %}
    {% endfor %}
    {% set sums = sqlroc.moments(query, sqlroc.paired_terms(query, input, rows, metrics), blocks, conditions,
        with_products=input.arguments.get('resamples') is none) %}
    {{ return(sqlroc.of_paired_sums(query, input, dict(sums, conditions=conditions | list), metrics, true)) }}
{% endmacro %}


{% macro between_values(query, input, metrics, column) %}
    {{ return(sqlroc.between_sides(query, input, sqlroc.metric_rows(query, input, metrics, {'side': column.value}),
        metrics, 'between ' ~ column.name)) }}
{% endmacro %}


{# `rows` have the key `side`. It holds the values to pair, which `title` names; or with none, 1 for a and 2 for b. #}
{% macro between_sides(query, input, rows, metrics, title=none) %}
    {% if input.cluster and input.arguments.get('resamples') is none %}
        {{ return(sqlroc.between_clustered_sides(query, input, rows, metrics, title)) }}
    {% endif %}
    {% set sums = sqlroc.metric_sums(query, input, rows, metrics) %}
    {% if input.arguments.get('resamples') is not none %}
        {{ return(sqlroc.of_resampled_sides(query, input,
            sqlroc.sides_paired(query, input, sqlroc.with_values(query, input, sums, metrics), title))) }}
    {% endif %}
    {% set estimates = sqlroc.with_trials(query, input, sqlroc.estimates(query, input, sums, metrics), metrics) %}
    {% set paired = sqlroc.sides_paired(query, input, estimates, title) %}
    {% set pairs = sqlroc.side_by_side(query, paired, 'sides', paired.curve_keys + paired.metric_keys,
        sqlroc.side_columns(paired)) %}
    {{ return(dict(pairs, difference_variance='variance_a + variance_b', covariance=none, by_formula=metrics.names)) }}
{% endmacro %}


{% macro sides_paired(query, input, relation, title) %}
    {% set relation = dict(relation, riding=dict(relation.riding, n_missing=['sum', 'n_missing'])) %}
    {% if title %}{{ return(sqlroc.as_pairs(query, input, relation, 'side', title, 300)) }}{% endif %}
    {{ return(dict(sqlroc.extended(query, relation, 'sided', {'pair_side': 'side'}),
        curve_keys=relation.curve_keys | reject('eq', 'side') | list, places=[])) }}
{% endmacro %}


{% macro between_clustered_sides(query, input, rows, metrics, title) %}
    {% set parts, blocks, conditions = [], [], sqlroc.metric_conditions(input, metrics) %}
    {% for term in metrics.summed %}
        {% do parts.extend(sqlroc.parts_of(term)) %}
        {% do blocks.append(sqlroc.parts_of(term, '_a', false) + sqlroc.parts_of(term, '_b', false)) %}
    {% endfor %}
    {% set parts = parts | unique | list %}
    {% set paired = sqlroc.sides_paired(query, input,
        sqlroc.per_cluster(query, sqlroc.termed_rows(query, input, rows, metrics), parts, conditions), title) %}
    {% set clusters = sqlroc.side_by_side(query, paired, 'cluster_pairs', paired.curve_keys + ['cluster'], parts,
        sqlroc.each_of('max', conditions), absent=0, last=false) %}
    {{ return(sqlroc.of_paired_sums(query, input,
        dict(sqlroc.moments(query, clusters, blocks, conditions, ['_a', '_b']), conditions=conditions | list), metrics,
        false)) }}
{% endmacro %}


{# Each side is given a row of its own, to be estimated as one curve is, and the two are then put together again. #}
{% macro of_paired_sums(query, input, sums, metrics, shares_cases) %}
    {% set columns, own, crossed = {}, {}, {} %}
    {% for term in metrics.summed %}
        {% set parts, a, b = sqlroc.parts_of(term), sqlroc.parts_of(term, '_a', shares_cases),
            sqlroc.parts_of(term, '_b', shares_cases) %}
        {% for i in range(4) %}
            {% if a[i] != b[i] %}
                {% do columns.update({parts[i]: sqlroc.case_of('pair_side', {1: a[i], 2: b[i]})}) %}
            {% endif %}
            {% for j in range(i, 4) %}
                {% set name, first = sqlroc.moment_name(parts[i], parts[j]),
                    sums.moment_columns.get(sqlroc.moment_name(a[i], a[j])) %}
                {% set second = sums.moment_columns.get(sqlroc.moment_name(b[i], b[j])) %}
                {% if first %}{% do own.update({name: name if first != second else first}) %}{% endif %}
                {% if first != second %}
                    {% do columns.update({name: sqlroc.case_of('pair_side', {1: first, 2: second})}) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
        {% do crossed.update({term: sqlroc.moment_table(sums, a, b)}) %}
    {% endfor %}
    {% for name in ([] if shares_cases else ['positive_units', 'negative_units', 'units']) %}
        {% do columns.update({name: sqlroc.case_of('pair_side', {1: name ~ '_a', 2: name ~ '_b'})}) %}
    {% endfor %}
    {% set sided = sqlroc.extended(query, sums, 'per_side', columns,
        ['cross join ' ~ sqlroc.constant_column('sides', 'pair_side', [1, 2])]) %}
    {% set valued = sqlroc.with_values(query, input,
        dict(sided, moment_columns=own, riding=dict(sided.riding, n_missing=['max', 'n_missing'])), metrics) %}
    {% if input.arguments.get('resamples') is not none %}
        {{ return(sqlroc.of_resampled_sides(query, input, valued)) }}
    {% endif %}

    {% set picked = {} %}
    {% set table = sqlroc.own_table(metrics, crossed, 'crossed_', picked, is_symmetric=false) %}
    {% set spread = sqlroc.with_variances(query, input, valued, metrics, picked) %}
    {% set estimates = sqlroc.with_trials(query, input, sqlroc.with_intervals(query, input, spread, metrics),
        metrics) %}
    {% set kept, a, b, more = sqlroc.side_columns(estimates), [], [], {} %}
    {% for slope in spread.gradient %}
        {% do a.append(slope ~ '_a' if slope != '0' else '0') %}
        {% do b.append(slope ~ '_b' if slope != '0' else '0') %}
        {% if slope != '0' %}{% do kept.update({slope: slope}) %}{% endif %}
    {% endfor %}
    {% for name in (table | sum(start=[]) | select | list + spread.factors | reject('eq', '1') | list) | unique %}
        {% do more.update({name: 'max(case when pair_side = 1 then ' ~ name ~ ' end)'}) %}
    {% endfor %}
    {% set pairs = sqlroc.side_by_side(query, estimates, 'sides', estimates.curve_keys + estimates.metric_keys, kept,
        more) %}
    {% set covariant = sqlroc.extended(query, pairs, 'covariance',
        {'covariance': sqlroc.covariance(a, b, table, spread.factors)}, use='fenced') %}
    {{ return(dict(covariant, covariance='covariance', by_formula=metrics.names, cluster_factor=spread.factors[2],
        difference_variance=sqlroc.without_rounding('variance_a + variance_b - 2 * covariance',
            'variance_a + variance_b'))) }}
{% endmacro %}


{# For the tests of proportions: the effective number of cases, or clusters, in the denominator. #}
{% macro with_trials(query, input, estimates, metrics) %}
    {% set trials, table = {}, sqlroc.moment_table(estimates, sqlroc.parts_of('flag')) if estimates.shares else none %}
    {% set tp, p, fp, n = sqlroc.parts_of('flag') %}
    {% for name in (metrics.names if estimates.shares else []) %}
        {% set cases = sqlroc.in_parts(sqlroc.proportions()[name] | sum(start=[]) | list) if name in estimates.shares
            else none %}
        {% do trials.update({name: sqlroc.null_double() if cases is none
            else 'power(' ~ sqlroc.form(cases, ['1'], [[tp], [p], [fp], [n]], columns=[0])
                ~ ', 2)\n            / nullif(' ~ sqlroc.form(cases, cases, table) ~ ', 0)'}) %}
    {% endfor %}
    {{ return(sqlroc.extended(query, estimates, 'bounded',
        {'low': estimates.low, 'high': estimates.high, 'trials': sqlroc.case_of('metric', trials, quoted=true)}
                if trials
            else {})) }}
{% endmacro %}


{% macro side_columns(estimates) %}
    {{ return(sqlroc.as_they_are(['value', 'variance', 'n_positive', 'n_negative'] + estimates.doubts
        + (['low', 'high', 'trials'] if estimates.shares else []))) }}
{% endmacro %}


{% macro of_resampled_sides(query, input, sided) %}
    {% set keys = sided.curve_keys | reject('eq', 'resample') | list %}
    {% set pairs = sqlroc.side_by_side(query, sided, 'sides', sided.curve_keys + sided.metric_keys,
        ['value', 'n_positive', 'n_negative'] + sided.doubts, {'units': 'min(' ~ sqlroc.fewest_units() ~ ')'},
        last=false) %}
    {% set spread = sqlroc.summed(query, dict(pairs, riding=dict(pairs.riding, n_missing=['max', 'n_missing'])),
        'over_resamples', keys + sided.metric_keys, sqlroc.merged(
        sqlroc.of_the_data(['value_a', 'value_b', 'n_positive_a', 'n_positive_b', 'n_negative_a', 'n_negative_b']
            + (['doubt_a', 'doubt_b'] if sided.doubts else [])),
        {'spread': sqlroc.resampled_variance(input, 'value_a - value_b', 'max(units)')})) %}
    {{ return(dict(spread, curve_keys=keys, difference_variance='spread', covariance=none, shares=[])) }}
{% endmacro %}
