{#
    Probabilities, added up by bin: one row for each curve and bin, with positives, negatives, expected, min_score and
    max_score. A row with a NULL bin holds n_missing.
#}
{% macro probability_bins(query, input, strategy, with_intervals, losses=[]) %}
    {% set measures, amounts, values = ['_cases', '_squares'] if with_intervals else [], {'_expected': ['p', 'p']},
        [] %}
    {% for suffix, factor in (sqlroc.residual_sums(sqlroc.without_underflow('p', '1e-30')) if with_intervals
        else {}).items() %}
        {% do amounts.update({'_' ~ suffix: [factor, factor]}) %}
    {% endfor %}
    {% for name in losses %}{% do amounts.update({'_' ~ name: sqlroc.losses('p')[name]}) %}{% endfor %}
    {% for score in input.scores %}
        {% do values.append(sqlroc.value_where(score.value ~ ' between 0 and 1', sqlroc.as_double(score.value))) %}
    {% endfor %}
    {% set within, faults = sqlroc.cluster_for(input, measures), sqlroc.probability_faults(input) %}
    {% if strategy == 'quantile' %}
        {% set rows = sqlroc.rows(query, input, measures + ['_rows'], {'p': values}, within=within, amounts=amounts,
            faults=faults) %}
        {{ return(sqlroc.summed_bins(query, sqlroc.in_quantiles(query, input, rows), 'score', 'top_score')) }}
    {% endif %}
    {% set bins = [] %}
    {% for score in input.scores %}{% do bins.append(sqlroc.uniform_bin(score, input.arguments.bins)) %}{% endfor %}
    {% set rows = sqlroc.rows(query, input, measures,
        {'score': bins if input.thresholds is none else sqlroc.bands_reached(input), 'p': values}, within=within,
        amounts=amounts, ends={'lowest': ['min', 'p'], 'highest': ['max', 'p']} if with_intervals else {},
        faults=faults, few_scores=true) %}
    {% set cells = sqlroc.per_score(query, input, rows, name='per_bin') %}
    {{ return(sqlroc.summed_bins(query, dict(cells, bin='score'), 'lowest', 'highest') if with_intervals
        else sqlroc.with_every_curve(query, input, cells)) }}
{% endmacro %}


{# The bands of `edges`, from 1. An edge at 0 or 1 only closes the first or last. #}
{% macro bands_reached(input) %}
    {% set bands, edges = [],
        input.thresholds if input.thresholds.is_array is defined else input.thresholds | reject('in', [0, 1]) | list %}
    {% for reached in sqlroc.thresholds_reached(dict(input, thresholds=edges)) %}
        {% do bands.append('1 + ' ~ reached) %}
    {% endfor %}
    {{ return(bands) }}
{% endmacro %}


{# Rows whose `bin` is their quantile, from the lowest scores up. #}
{% macro in_quantiles(query, input, rows) %}
    {% set bins = input.arguments.bins %}
    {% if rows.within %}
        {% set ranked = sqlroc.ranked(query, sqlroc.per_score(query, input, rows), {'': 'score'}) %}
        {{ return(dict(sqlroc.extended(query, ranked, 'quantiles', {'top_score': 'score'}),
            bin=sqlroc.rank_bin('n_positive - tp + n_negative - fp', bins))) }}
    {% endif %}
    {% set bin = sqlroc.rank_bin('tn + fn', bins) %}
    {% set curve = sqlroc.curve(query, input, rows,
        refine=bin ~ '\n            <> ' ~ sqlroc.rank_bin('tn + fn + positives + negatives', bins), ends=true) %}
    {{ return(dict(curve, bin=bin)) }}
{% endmacro %}


{# Under a probability `p`, what a case is expected to add to the squared residuals as a positive, and as a negative. #}
{% macro residual_sums(p) %}
    {{ return({'if_positive': p ~ ' * (1 - ' ~ p ~ ') * (1 - ' ~ p ~ ')',
        'if_negative': p ~ ' * ' ~ p ~ ' * (1 - ' ~ p ~ ')'}) }}
{% endmacro %}


{# `cells` has the SQL of its `bin`, and the columns `lowest` and `highest`. #}
{% macro summed_bins(query, cells, lowest, highest) %}
    {% set binned = sqlroc.extended(query, cells, 'binned',
        {'bin': sqlroc.value_where('score is not null', cells.bin)}) %}
    {% set more = {'expected': ['sum', 'positives_expected + negatives_expected'],
        'min_score': ['min', sqlroc.as_double(lowest)], 'max_score': ['max', sqlroc.as_double(highest)]} %}
    {% for name in (sqlroc.residual_sums('p') if '_if_positive' in cells.measures else []) %}
        {% do more.update({name: ['sum', 'positives_' ~ name ~ ' + negatives_' ~ name]}) %}
    {% endfor %}
    {% for class in (['positive', 'negative'] if '_squares' in cells.measures else []) %}
        {% do more.update(
            {class ~ '_cases': ['sum', class ~ 's_cases'], class ~ '_squares': ['sum', class ~ 's_squares']}) %}
    {% endfor %}
    {% set sums = sqlroc.moments(query, dict(binned, curve_keys=cells.curve_keys + ['bin']),
        [['n_positive', 'n_negative']], more, with_products='cluster' in cells.within) %}
    {{ return(dict(sums, curve_keys=cells.curve_keys)) }}
{% endmacro %}


{# Each bin's share of positives has Wilson's interval, as rate_low and rate_high. It needs with_bin_weights first. #}
{% macro with_bin_intervals(query, input, bins) %}
    {% set counts = sqlroc.counts_of('n_positive', 'n_negative', '0', '0', 'n_positive', 'n_negative') %}
    {% set table = sqlroc.moment_table(bins, ['n_positive', 'n_positive', 'n_negative', 'n_negative']) %}
    {% set inputs = sqlroc.wilson_inputs(['precision'], counts, table, 'units').precision if bins.is_clustered
        else ['n_positive', 'n_negative']
            + (['bin_weight', 'bin_weight * weight_ratio', '1'] if '_squares' in bins.measures else ['1', '1', '1']) %}
    {% set leveled = sqlroc.extended(query, bins, 'level', {'z': sqlroc.critical_z(input.arguments.confidence)},
        use='fenced') %}
    {{ return(sqlroc.with_wilson_intervals(query, leveled, {'rate': inputs})) }}
{% endmacro %}


{#
    The typical weight that a case of each bin has as a positive. As a negative it has weight_ratio times that. A bin
    may hold too few of a class to tell, so the ratio is pooled over the bins, as Mantel and Haenszel pool odds.
#}
{% macro with_bin_weights(query, bins) %}
    {% if '_squares' not in bins.measures %}{{ return(bins) }}{% endif %}
    {% set pooled = [] %}
    {% for class, other in [['negative', 'positive'], ['positive', 'negative']] %}
        {% do pooled.append(sqlroc.of_group('sum',
            sqlroc.ratio('n_' ~ class ~ ' * ' ~ other ~ '_cases', 'positive_cases + negative_cases'),
            bins.curve_keys)) %}
    {% endfor %}
    {% set compared = sqlroc.extended(query, bins, 'weight_ratio',
        {'weight_ratio': 'coalesce(nullif(' ~ pooled[0] ~ ', 0)\n            / nullif(' ~ pooled[1] ~ ', 0), 1)'}) %}
    {{ return(sqlroc.extended(query, compared, 'bin_weights',
        {'bin_weight': sqlroc.ratio('positive_squares + negative_squares / weight_ratio / weight_ratio',
            'n_positive + n_negative / weight_ratio')},
        use='fenced')) }}
{% endmacro %}


{#
    bin_z tests each bin's positives against the sum of its probabilities, by the variance that these imply. Without
    their residual sums, each counts as the bin's mean. It needs with_bin_weights first. Clusters also need
    with_bin_intervals, and can only add to the variance.
#}
{% macro with_bin_tests(query, bins) %}
    {% set cases, is_weighted, sums = '(n_positive + n_negative)', '_squares' in bins.measures, [] %}
    {% for name, factor in sqlroc.residual_sums('(expected / ' ~ cases ~ ')').items() %}
        {% do sums.append(name if '_if_positive' in bins.measures else cases ~ ' * ' ~ factor) %}
    {% endfor %}
    {% set variance = 'bin_weight * (' ~ sums | join('\n            + weight_ratio * ') ~ ')' if is_weighted
        else sums | join('\n            + ') %}
    {% if bins.is_clustered %}
        {% set variance = sqlroc.larger(variance,
            '\n            rate_scaling * expected / ' ~ cases ~ ' * (1 - expected / ' ~ cases ~ ')\n'
                ~ '            * (n_positive * rate_miss_weight + n_negative * rate_hit_weight)') %}
    {% endif %}
    {{ return(sqlroc.extended(query, bins, 'bin_tests', {'bin_z':
        'case when bin is null then null when expected > 1e-20 * ' ~ cases ~ ' and expected < ' ~ cases
        ~ '\n            then (n_positive - expected) / nullif(sqrt(abs(' ~ variance ~ ')), 0)'
        ~ '\n            when abs(n_positive - expected) <= 1e-20 * ' ~ cases ~ ' then 0 end'}, use='fenced')) }}
{% endmacro %}
