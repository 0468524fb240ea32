{#
    From the sums to one row for each curve and metric, with its value, variance and interval. With one metric there is
    no column `metric`. `place` is the metric's place in the list.
#}

{#
    The sums again for each metric, with its value. Metrics that need probabilities are dropped if any score is none.

    Where negatives outweigh positives, few of them stand for the top of the ranking, on which average precision
    depends most. Its `doubt` is the square of what one more would cost, which no variance of the sample can see.
#}
{% macro with_values(query, input, sums, metrics) %}
    {% set values, listed, definitions = {}, [], {} %}
    {% for name in metrics.names %}
        {% set tp, p, fp, n = sqlroc.parts_of(metrics.term_of[name]) %}
        {% do definitions.update({name: sqlroc.metric_definition(input, name,
            sqlroc.counts_of(tp, fp, '(' ~ n ~ ' - ' ~ fp ~ ')', '(' ~ p ~ ' - ' ~ tp ~ ')', p, n))}) %}
        {% do values.update({name: definitions[name].value}) %}
        {% do listed.append([loop.index, sqlroc.text_constant(name), sqlroc.text_constant(metrics.term_of[name])]) %}
    {% endfor %}
    {% set has_several, is_judged = metrics.names | length > 1, 'is_improper' in sums.get('conditions', []) %}
    {% set sums = sqlroc.checked(query, sums) if has_several else sums %}
    {% set sums = sqlroc.extended(query, sums, 'judged',
        {'any_improper': sqlroc.of_group('max', 'is_improper',
                    sums.curve_keys | select('in', ['model', 'a', 'b']) | list)}
                if is_judged
            else {}) %}
    {% set columns = {'value': sqlroc.case_of('metric', values, quoted=true)} %}
    {% if metrics.has_doubt %}
        {% set doubt = 'power(' ~ sqlroc.ratio('unseen_pos', 'n_positive') ~ ', 2)' %}
        {% do columns.update(doubt="case when term = 'precise' then " ~ doubt ~ ' else 0 end' if has_several
            else doubt) %}
    {% endif %}
    {% set valued = sqlroc.extended(query, sums, 'values', columns,
        ['cross join ' ~ sqlroc.constant_rows('metrics', ['place', 'metric', 'term'], listed)] if has_several else [],
        ["(coalesce(any_improper, 0) = 0 or term not in ('brier', 'log_loss'))"] if is_judged else [], use='fenced') %}
    {{ return(dict(valued, definitions=definitions, doubts=['doubt'] if metrics.has_doubt else [],
        metric_keys=['place', 'metric'] if has_several else [])) }}
{% endmacro %}


{#
    `table_of` gives a table of columns for each term. This picks each row's own, into columns named from `prefix`,
    which it adds to `columns`.
#}
{% macro own_table(metrics, table_of, prefix, columns, is_symmetric=true) %}
    {% if metrics.terms | length == 1 %}{{ return(table_of[metrics.terms[0]]) }}{% endif %}
    {% set table = [] %}
    {% for i in range(4) %}
        {% set row = [] %}
        {% for j in range(4) %}
            {% set options, name = {},
                prefix ~ ('upvn'[j] ~ 'upvn'[i] if is_symmetric and j < i else 'upvn'[i] ~ 'upvn'[j]) %}
            {% for term in metrics.terms %}{% do options.update({term: table_of[term][i][j]}) %}{% endfor %}
            {% set sources = options.values() | unique | list %}
            {% if sources | length > 1 %}
                {% do columns.update({name: sqlroc.case_of('term', options, quoted=true)}) %}
            {% endif %}
            {% do row.append(name if sources | length > 1 else sources[0]) %}
        {% endfor %}
        {% do table.append(row) %}
    {% endfor %}
    {{ return(table) }}
{% endmacro %}


{# By formula. The relation also gives its `gradient` and `factors`, for a covariance. #}
{% macro with_variances(query, input, valued, metrics, more={}) %}
    {% set columns, gradient, tables = dict(more), [], {} %}
    {% for part in ['u', 'p', 'v', 'n'] %}
        {% set slopes, place = {}, loop.index0 %}
        {% for name, definition in valued.definitions.items() %}
            {% do slopes.update({name: definition.gradient[place]}) %}
        {% endfor %}
        {% set slope = sqlroc.case_of('metric', slopes, quoted=true) %}
        {% if slope != '0' %}{% do columns.update({'slope_' ~ part: slope}) %}{% endif %}
        {% do gradient.append('0' if slope == '0' else 'slope_' ~ part) %}
    {% endfor %}
    {% for term in metrics.terms %}
        {% do tables.update({term: sqlroc.moment_table(valued, sqlroc.parts_of(term))}) %}
    {% endfor %}
    {% set table = sqlroc.own_table(metrics, tables, 'moment_', columns) %}
    {% set factors = [] %}
    {% for class in ['positive_', 'negative_', ''] %}
        {% set options = {} %}
        {% for term in metrics.terms %}
            {% do options.update({term: sqlroc.variance_factor(input, valued, term, class)}) %}
        {% endfor %}
        {% set factor = sqlroc.case_of('term', options, quoted=true) %}
        {% if factor != '1' %}{% do columns.update({class ~ 'factor': factor}) %}{% endif %}
        {% do factors.append('1' if factor == '1' else class ~ 'factor') %}
    {% endfor %}
    {% set sloped = sqlroc.extended(query, valued, 'slopes', columns,
        note='How the metric moves with each of its four sums: the influence of a case.', use='fenced') %}
    {% set spread = sqlroc.extended(query, sloped, 'spread',
        {'spread': sqlroc.covariance(gradient, gradient, table, factors),
            'spread_scale': sqlroc.variance_scale(gradient, table)},
        note='The sum of the squared influences.', use='fenced') %}
    {{ return(dict(spread, variance=sqlroc.without_rounding('spread', 'spread_scale'), gradient=gradient,
        factors=factors, table=table)) }}
{% endmacro %}


{#
    What corrects a `term`'s variance for few units: within a `class`, or with '' between them. The AUC's are DeLong's
    and Obuchowski's.
#}
{% macro variance_factor(input, sums, term, class) %}
    {% set allowance = {'precise': '5', 'past_gap': '0'}.get(term, '2.5') %}
    {% if term == 'lost' %}
        {{ return(sqlroc.small_sample_factor(class ~ 'units') if class or sums.is_clustered else '1') }}
    {% endif %}
    {% if sums.is_clustered %}{{ return(sqlroc.few_units_factor('units', allowance)) }}{% endif %}
    {% if not class %}{{ return('1') }}{% endif %}
    {% set total = 'n_' ~ class[:-1] %}
    {{ return(
        sqlroc.times(sqlroc.few_units_factor(class ~ 'units', allowance) if term in sqlroc.ranking_terms() else '1',
            sqlroc.uneven_weights_factor(total, sqlroc.moment_table(sums, [total])[0][0], class ~ 'units')
                    if input.is_weighted
                else '1')) }}
{% endmacro %}


{#
    The variance of `value` over the resamples. The Bayesian bootstrap's is (n - 1) / (n + 1) of the unbiased one; few
    clusters need more.
#}
{% macro resampled_variance(input, value, units) -%}
    {%- set drawn = 'case when resample > 0 then ' ~ value ~ ' end' -%}
    {%- set count = 'count(' ~ drawn ~ ')' -%}
    {{ sqlroc.without_rounding(
        '(sum(power(' ~ drawn ~ ', 2)) - power(sum(' ~ drawn ~ '), 2) / nullif(' ~ count ~ ', 0))',
        'sum(power(' ~ drawn ~ ', 2))') }}
            / nullif({{ count }} - 1, 0) * {{ sqlroc.few_units_factor(units, 6 if input.cluster else 1) }}
{%- endmacro %}


{# The cases in the smaller class, or the clusters that have any. #}
{% macro fewest_units() -%}
    case when negative_units = 0 or positive_units between 1 and negative_units then positive_units else negative_units end
{%- endmacro %}


{% macro of_the_data(names) %}
    {% set columns = {} %}
    {% for name in names %}
        {% do columns.update({name: 'max(case when resample = 0 then ' ~ name ~ ' end)'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# One row for each curve and metric, with value, variance, low and high. `carried` are further columns of the sums. #}
{% macro estimates(query, input, sums, metrics, carried=[], style='logit') %}
    {% set valued = sqlroc.with_values(query, input, sums, metrics) %}
    {% if input.arguments.get('resamples') is none %}
        {{ return(sqlroc.with_intervals(query, input, sqlroc.with_variances(query, input, valued, metrics), metrics,
            style)) }}
    {% endif %}
    {% set keys = valued.curve_keys | reject('eq', 'resample') | list %}
    {% set spread = sqlroc.summed(query,
        dict(valued, riding=dict(valued.riding, n_missing=['max', 'case when resample = 0 then n_missing end'])),
        'over_resamples', keys + valued.metric_keys,
        sqlroc.merged(sqlroc.of_the_data(['value', 'n_positive', 'n_negative'] + valued.doubts + carried),
            {'spread': sqlroc.resampled_variance(input, 'value', 'max(' ~ sqlroc.fewest_units() ~ ')')})) %}
    {{ return(sqlroc.with_intervals(query, input, dict(spread, curve_keys=keys, variance='spread'), metrics, style)) }}
{% endmacro %}


{#
    An interval is symmetric on the scale that stretches the metric's bounds to infinity, so it stays inside them. One
    that was chosen for being largest reaches further down. A proportion by formula has Wilson's. There is none where
    the variance is zero or unknown.
#}
{% macro with_intervals(query, input, spread, metrics, style='logit') %}
    {% set shares = metrics.names | select('in', sqlroc.proportions()) | list
            if input.arguments.get('resamples') is none
        else [] %}
    {% set error = 'sqrt(nullif(variance' ~ (' + doubt / 2' if metrics.has_doubt else '') ~ ', 0))' %}
    {% set reaches, lows, highs, low_z = {}, {}, {}, {} %}
    {% for name, definition in spread.definitions.items() %}
        {% set lowest, highest = definition.bounds %}
        {% set above = 'value' if lowest == 0 else '(value + 1)' %}
        {% set below, width = '(' ~ highest ~ ' - value)', highest | string if lowest == 0 else '2' %}
        {% do low_z.update(
            {name: '(' ~ sqlroc.z_after_choosing('z', '0.7') ~ ')' if definition.get('is_chosen') else 'z'}) %}
        {% do reaches.update({name: '0' if lowest is none or name in shares
            else sqlroc.times(width if highest is not none else '1', error) ~ ' / nullif(' ~ above
                ~ (' * ' ~ below if highest is not none else '') ~ ', 0)'}) %}
        {% for ends, end, by, sign in [[lows, 'low', ' * ', ' - '], [highs, 'high', ' / ', ' + ']] %}
            {% do ends.update({name: 'share_' ~ end if name in shares
                else 'value' ~ sign ~ 'z * ' ~ error if lowest is none
                else 'value' ~ (' / ' if end == 'low' else ' * ') ~ 'stretch_' ~ end if highest is none
                else ('-1 + ' if lowest == -1 else '') ~ sqlroc.times(width, above) ~ ' / (' ~ above ~ ' + ' ~ below
                    ~ by ~ 'stretch_' ~ end ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {% set known = sqlroc.extended(query, spread, 'variance',
        {'variance': spread.variance, 'z': sqlroc.critical_z(input.arguments.confidence)}, use='fenced') %}
    {% set reach, stretches = sqlroc.case_of('metric', reaches, quoted=true), {} %}
    {% for end, z in {'low': sqlroc.case_of('metric', low_z, quoted=true), 'high': 'z'}.items() %}
        {% do stretches.update({'stretch_' ~ end: sqlroc.exp(z ~ ' * ' ~ sqlroc.at_most('reach', 40))}) %}
    {% endfor %}
    {% set stretched = known if reach == '0'
        else sqlroc.extended(query, sqlroc.extended(query, known, 'reach', {'reach': reach}, use='fenced'), 'stretched',
            stretches, use='fenced') %}
    {{ return(dict(sqlroc.with_share_intervals(query, input, stretched, shares) if shares else stretched, shares=shares,
        low=sqlroc.choose(style,
            {'logit': sqlroc.case_of('metric', lows, quoted=true), 'wald': sqlroc.at_least('value - z * ' ~ error, 0)}),
        high=sqlroc.choose(style, {'logit': sqlroc.case_of('metric', highs, quoted=true),
            'wald': sqlroc.at_most('value + z * ' ~ error, 1)}))) }}
{% endmacro %}


{# share_low and share_high, for the rows of those metrics that are `shares`. #}
{% macro with_share_intervals(query, input, relation, shares) %}
    {% set tp, p, fp, n = sqlroc.parts_of('flag') %}
    {% set inputs = sqlroc.wilson_inputs(shares,
        sqlroc.counts_of(tp, fp, 'abs(' ~ n ~ ' - ' ~ fp ~ ')', 'abs(' ~ p ~ ' - ' ~ tp ~ ')', p, n),
        sqlroc.moment_table(relation, [tp, p, fp, n]) if input.is_weighted or relation.is_clustered else none,
        'units' if relation.is_clustered else none) %}
    {% set picked = [] %}
    {% for place in range(5) %}
        {% set options = {} %}
        {% for name in shares %}{% do options.update({name: inputs[name][place]}) %}{% endfor %}
        {% do picked.append(sqlroc.case_of('metric', options, quoted=true)) %}
    {% endfor %}
    {{ return(sqlroc.with_wilson_intervals(query, relation, {'share': picked})) }}
{% endmacro %}


{# The name of each row's method, or the reason that it has no interval. #}
{% macro method_name(input, metrics, low) %}
    {% set names = {} %}
    {% for name in metrics.names %}
        {% do names.update({name: sqlroc.text_constant('resampling' if input.arguments.get('resamples') is not none
            else ('Obuchowski' if input.cluster else 'DeLong') if metrics.term_of[name] == 'lost'
            else ('Wilson' if name in sqlroc.proportions() else 'delta')
                ~ (', by cluster' if input.cluster else ''))}) %}
    {% endfor %}
    {{ return('case when ' ~ low ~ ' is not null then ' ~ sqlroc.case_of('metric', names, quoted=true)
        ~ "\n        when value is null then 'none: the metric is undefined'"
        ~ "\n        when variance is null then 'none: too few " ~ ('clusters' if input.cluster else 'cases') ~ "'"
        ~ "\n        else 'none: no spread among the cases' end") }}
{% endmacro %}


{% macro metric_name(metrics) -%}
    {{ 'metric' if metrics.names[1:] else sqlroc.text_constant(metrics.names[0]) }}
{%- endmacro %}
