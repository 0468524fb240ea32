{#
    Probabilities, added up by bin: one row for each curve and bin, with positives, negatives, expected, min_score and
    max_score. A row with a NULL bin holds n_missing. With intervals, the relation has the `table` of its moments.
#}
{% macro probability_bins(query, input, strategy, with_intervals, losses=[]) %}
    {% set measures, amounts, values = ['_squares'] if with_intervals else [], {'_expected': ['p', 'p']}, [] %}
    {% for name in losses %}{% do amounts.update({'_' ~ name: sqlroc.losses('p')[name]}) %}{% endfor %}
    {% for score in input.scores %}{% do values.append(sqlroc.value_where(score.value ~ ' between 0 and 1', sqlroc.as_double(score.value))) %}{% endfor %}
    {% set within, faults = sqlroc.cluster_for(input, measures), sqlroc.probability_faults(input) %}
    {% if strategy == 'quantile' %}
        {% set rows = sqlroc.rows(query, input, measures + ['_rows'], {'p': values}, within=within, amounts=amounts, faults=faults) %}
        {{ return(sqlroc.summed_bins(query, sqlroc.in_quantiles(query, input, rows), 'score', 'top_score')) }}
    {% endif %}
    {% set bins = [] %}
    {% for score in input.scores %}{% do bins.append(sqlroc.uniform_bin(score, input.arguments.bins)) %}{% endfor %}
    {% set rows = sqlroc.rows(query, input, measures, {'score': bins if input.thresholds is none else sqlroc.bands_reached(input), 'p': values}, within=within, amounts=amounts,
        ends={'lowest': ['min', 'p'], 'highest': ['max', 'p']} if with_intervals else {}, faults=faults, few_scores=true) %}
    {% set cells = sqlroc.per_score(query, input, rows, name='per_bin') %}
    {{ return(sqlroc.summed_bins(query, dict(cells, bin='score'), 'lowest', 'highest') if with_intervals else sqlroc.with_every_curve(query, input, cells)) }}
{% endmacro %}


{# The bands of `edges`, from 1. An edge at 0 or 1 only closes the first or last. #}
{% macro bands_reached(input) %}
    {% set bands, edges = [], input.thresholds if input.thresholds.is_array is defined else input.thresholds | reject('in', [0, 1]) | list %}
    {% for reached in sqlroc.thresholds_reached(dict(input, thresholds=edges)) %}{% do bands.append('1 + ' ~ reached) %}{% endfor %}
    {{ return(bands) }}
{% endmacro %}


{# Rows whose `bin` is their quantile, from the lowest scores up. #}
{% macro in_quantiles(query, input, rows) %}
    {% set bins = input.arguments.bins %}
    {% if rows.within %}
        {% set ranked = sqlroc.ranked(query, sqlroc.per_score(query, input, rows), {'': 'score'}) %}
        {{ return(dict(sqlroc.extended(query, ranked, 'quantiles', {'top_score': 'score'}), bin=sqlroc.rank_bin('n_positive - tp + n_negative - fp', bins))) }}
    {% endif %}
    {% set bin = sqlroc.rank_bin('tn + fn', bins) %}
    {% set curve = sqlroc.curve(query, input, rows, refine=bin ~ '\n            <> ' ~ sqlroc.rank_bin('tn + fn + positives + negatives', bins), ends=true) %}
    {{ return(dict(curve, bin=bin)) }}
{% endmacro %}


{# `cells` has the SQL of its `bin`, and the columns `lowest` and `highest`. #}
{% macro summed_bins(query, cells, lowest, highest) %}
    {% set binned = sqlroc.extended(query, cells, 'binned', {'bin': sqlroc.value_where('score is not null', cells.bin)}) %}
    {% set sums = sqlroc.moments(query, dict(binned, curve_keys=cells.curve_keys + ['bin']), [['n_positive', 'n_negative']], {
        'expected': ['sum', 'positives_expected + negatives_expected'], 'min_score': ['min', sqlroc.as_double(lowest)], 'max_score': ['max', sqlroc.as_double(highest)]}) %}
    {% set both = ['n_positive', 'n_positive', 'n_negative', 'n_negative'] %}
    {{ return(dict(sums, curve_keys=cells.curve_keys, table=sqlroc.moment_table(sums, both) if sums.is_clustered or '_squares' in cells.measures else none)) }}
{% endmacro %}


{#
    Each bin's share of positives with Wilson's interval, and the z that tests it against the mean probability. That is
    the test which the interval inverts. It gives the relation, and the interval's two ends.
#}
{% macro with_bin_tests(query, input, bins) %}
    {% set leveled = sqlroc.extended(query, bins, 'level', {'z': sqlroc.critical_z(input.arguments.confidence)}, use='fenced') %}
    {% set relation, bounds = sqlroc.wilson_intervals(query, leveled, ['precision'], sqlroc.counts_of('n_positive', 'n_negative', '0', '0', 'n_positive', 'n_negative'),
        bins.table, 'units' if bins.is_clustered else none) %}
    {% set hit, miss = ['1', '1'] if bins.table is none else ['coalesce(nullif(precision_hit_weight, 0), precision_miss_weight)', 'coalesce(nullif(precision_miss_weight, 0), precision_hit_weight)'] %}
    {% set unexpected = '(n_positive + n_negative - expected)' %}
    {% set variance = 'expected * ' ~ unexpected ~ ' / power(n_positive + n_negative, 2)\n            * '
        ~ ('(n_positive + n_negative)' if bins.table is none else '(n_positive * ' ~ miss ~ '\n            + n_negative * ' ~ hit ~ ')') ~ (' * precision_scaling' if bins.is_clustered else '') %}
    {{ return([sqlroc.extended(query, relation, 'bin_tests', {'bin_z': 'case when bin is null then null when expected > 1e-100 and ' ~ unexpected ~ ' > 0\n            then (n_positive - expected) / nullif(sqrt(' ~ variance ~ '), 0)\n'
        ~ '            when abs(n_positive - expected) < 1e-100 then 0 end'}, use='fenced'), bounds.precision]) }}
{% endmacro %}
