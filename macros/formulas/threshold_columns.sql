{# The columns of a threshold's row: counts, rates, their intervals, and costs. #}

{# The measures that the rows must carry for them. #}
{% macro threshold_measures(input) %}
    {{ return(['_rows', '_flag_cost', '_pass_cost']
        + (['_squares'] if input.arguments.get('confidence') is not none else [])) }}
{% endmacro %}


{% macro with_class_factors(query, input, relation) %}
    {{ return(relation if relation.get('has_factors')
        else dict(sqlroc.extended(query, relation, 'restated', sqlroc.class_factors(input)), has_factors=true)) }}
{% endmacro %}


{# The relation to read them from, and the columns. `is_chosen` says that these rows picked the threshold. #}
{% macro threshold_columns(query, input, relation, threshold='threshold', is_chosen=false) %}
    {% set relation = sqlroc.with_class_factors(query, input, relation) %}
    {% set columns = dict(sqlroc.as_they_are(['tp', 'fp', 'tn', 'fn', 'n_missing']), threshold=threshold) %}
    {% do columns.update(sqlroc.rate_formulas(sqlroc.restated_counts(input), input.arguments.get('beta'))) %}
    {% if input.costs %}
        {% do columns.update({'total_cost': sqlroc.total_cost(input),
            'expected_cost': sqlroc.ratio(sqlroc.total_cost(input), 'n_positive + n_negative')}) %}
    {% endif %}
    {% if input.arguments.get('confidence') is none %}{{ return([relation, columns]) }}{% endif %}
    {% set relation, bounds = sqlroc.rate_intervals(query, input, relation, is_chosen) %}
    {% for name, (low, high) in bounds.items() %}
        {% do columns.update({name ~ '_low': low, name ~ '_high': high}) %}
    {% endfor %}
    {{ return([relation, columns]) }}
{% endmacro %}


{#
    Wilson's for the proportions. Under `prevalence`, precision and npv follow from the likelihood ratios' by Bayes'
    rule, and the other rates that it changes have none.
#}
{% macro rate_intervals(query, input, relation, is_chosen) %}
    {% set c, table = sqlroc.counts_of(p='n_positive', n='n_negative'), sqlroc.moments_at_threshold(relation) %}
    {% set units = 'n_negative_cross' if '_cross' in relation.measures else none %}
    {% set z = sqlroc.critical_z(input.arguments.confidence) %}
    {% set leveled = sqlroc.extended(query, relation, 'level', {'z': sqlroc.z_after_choosing(z) if is_chosen else z},
        use='fenced') %}
    {% set shares = sqlroc.with_wilson_intervals(query, leveled,
        sqlroc.wilson_inputs(sqlroc.proportions() | reject('eq', 'sensitivity') | list, c,
            table if '_squares' in relation.measures else none, units)) %}
    {% set ratios = sqlroc.with_ratios_of_bounds(query, shares, c) if is_chosen
        else sqlroc.with_log_ratios(query, shares, c, table, units) %}
    {% set bounds, prevalence = {}, input.arguments.get('prevalence') %}
    {% for name in sqlroc.proportions() | list + ['lr_positive', 'lr_negative'] %}
        {% set stem = 'recall' if name == 'sensitivity' else name %}
        {% do bounds.update({name: [stem ~ '_low', stem ~ '_high']}) %}
    {% endfor %}
    {% if prevalence is not none %}
        {% set odds, none_given = sqlroc.ratio(sqlroc.real_number(prevalence), '1 - ' ~ sqlroc.real_number(prevalence)),
            [sqlroc.null_double(), sqlroc.null_double()] %}
        {% set restated = {'precision': [], 'npv': [], 'accuracy': none_given, 'flagged_rate': none_given} %}
        {% for end, other in [['low', 'high'], ['high', 'low']] %}
            {% do restated.precision.append(
                odds ~ ' * lr_positive_' ~ end ~ '\n        / (1 + ' ~ odds ~ ' * lr_positive_' ~ end ~ ')') %}
            {% do restated.npv.append('1 / (1 + ' ~ odds ~ ' * lr_negative_' ~ other ~ ')') %}
        {% endfor %}
        {% for name, (low, high) in restated.items() %}
            {% do bounds.update({name: [sqlroc.if_given(prevalence, low, bounds[name][0]),
                sqlroc.if_given(prevalence, high, bounds[name][1])]}) %}
        {% endfor %}
    {% endif %}
    {{ return([ratios, bounds]) }}
{% endmacro %}


{# The likelihood ratios' intervals, by the variance of their logarithms. #}
{% macro with_log_ratios(query, relation, c, table, units) %}
    {% set slopes, spreads, margins, bounds = {}, {}, {}, {} %}
    {% set factor = sqlroc.few_units_factor(units) if units else '1' %}
    {% for name in ['lr_positive', 'lr_negative'] %}
        {% set gradient, margin = [], name ~ '_margin' %}
        {% for slope in sqlroc.log_gradient(name, c) %}
            {% do gradient.append(name[:6] ~ '_' ~ 'upvn'[loop.index0]) %}
            {% do slopes.update({gradient[-1]: slope}) %}
        {% endfor %}
        {% do margins.update({margin: 'z * sqrt('
            ~ sqlroc.times(factor, sqlroc.without_rounding(name[:6] ~ '_spread', name[:6] ~ '_scale')) ~ ')'}) %}
        {% do spreads.update({name[:6] ~ '_spread': sqlroc.form(gradient, gradient, table),
            name[:6] ~ '_scale': sqlroc.variance_scale(gradient, table)}) %}
        {% for end, by in {'_low': ' / ', '_high': ' * '}.items() %}
            {% do bounds.update({name ~ end: 'case when ' ~ margin ~ ' < 300\n            then '
                ~ sqlroc.rate_formulas(c)[name] ~ by ~ sqlroc.exp(margin) ~ ' end'}) %}
        {% endfor %}
    {% endfor %}
    {% set sloped = sqlroc.extended(query, relation, 'slopes', slopes,
        note='How the logs of the likelihood ratios move with tp, the positives, fp and the negatives.',
        use='fenced') %}
    {% set spread = sqlroc.extended(query, sloped, 'spread', spreads, use='fenced') %}
    {{ return(sqlroc.extended(query, sqlroc.extended(query, spread, 'ratio_margins', margins, use='fenced'), 'ratios',
        bounds)) }}
{% endmacro %}


{#
    A chosen threshold often misses no positive, and a logarithm's variance then sees no doubt in the recall. So there
    each ratio's interval is put together from Wilson's for its two rates.
#}
{% macro with_ratios_of_bounds(query, relation, c) %}
    {% set rates, bounds = sqlroc.rate_formulas(c), {} %}
    {% for name, above, ends, below in [['lr_positive', rates.recall, ['recall_low', 'recall_high'], 'fpr'],
        ['lr_negative', sqlroc.over_total(c.fn, c.p), ['(1 - recall_high)', '(1 - recall_low)'], 'specificity']] %}
        {% for end, other, by in [['_low', '_high', ' / '], ['_high', '_low', ' * ']] %}
            {% set squares = [] %}
            {% for rate, bound in [[above, ends[loop.index0]], [rates[below], below ~ other]] %}
                {% do squares.append('power('
                    ~ sqlroc.ln('case when ' ~ bound ~ ' > 0 then ' ~ sqlroc.ratio(bound, rate) ~ ' end') ~ ', 2)') %}
            {% endfor %}
            {% do bounds.update({name ~ end: rates[name] ~ '\n            ' ~ by[1:]
                ~ sqlroc.exp('sqrt(' ~ squares | join('\n            + ') ~ ')')}) %}
        {% endfor %}
    {% endfor %}
    {{ return(sqlroc.extended(query, relation, 'ratios', bounds)) }}
{% endmacro %}


{% macro count_columns() %}{{ return([
    ['threshold', 'score', 'Cases are flagged from this score on. NULL flags nobody.'],
    ['tp fp tn fn', 'count', 'Positives caught, false alarms, negatives cleared, and positives missed.'],
]) }}{% endmacro %}


{% macro cost_columns() %}
    {{ return([['total_cost expected_cost', 'number', 'With costs: in all, and for each case.']]) }}
{% endmacro %}


{% macro rate_columns(with_options=true) %}
    {% set bounds = [] %}
    {% for name in sqlroc.proportions() | list + ['lr_positive', 'lr_negative'] %}
        {% do bounds.append(name ~ '_low ' ~ name ~ '_high') %}
    {% endfor %}
    {{ return(sqlroc.count_columns() + [[sqlroc.rate_names() | join(' '), 'number', 'The rates.']]
        + ([['f_beta', 'number', 'With `beta`.'], [bounds | join(' '), 'number', 'With `confidence`.']] if with_options
            else [])
        + sqlroc.cost_columns()) }}
{% endmacro %}
