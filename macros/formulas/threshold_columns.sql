{# The columns of a threshold's row: counts, rates, their intervals, and costs. #}

{# The measures that the rows must carry for them. #}
{% macro threshold_measures(input) %}
    {{ return(['_rows', '_flag_cost', '_pass_cost'] + (['_squares'] if input.arguments.get('confidence') is not none else [])) }}
{% endmacro %}


{% macro with_class_factors(query, input, relation) %}
    {{ return(relation if relation.get('has_factors') else dict(sqlroc.extended(query, relation, 'restated', sqlroc.class_factors(input)), has_factors=true)) }}
{% endmacro %}


{# The relation to read them from, and the columns. `is_chosen` says that these rows picked the threshold. #}
{% macro threshold_columns(query, input, relation, threshold='threshold', is_chosen=false) %}
    {% set relation = sqlroc.with_class_factors(query, input, relation) %}
    {% set columns = dict(sqlroc.as_they_are(['tp', 'fp', 'tn', 'fn', 'n_missing']), threshold=threshold) %}
    {% do columns.update(sqlroc.rate_formulas(sqlroc.restated_counts(input), input.arguments.get('beta'))) %}
    {% if input.costs %}
        {% do columns.update({'total_cost': sqlroc.total_cost(input), 'expected_cost': sqlroc.ratio(sqlroc.total_cost(input), 'n_positive + n_negative')}) %}
    {% endif %}
    {% if input.arguments.get('confidence') is none %}{{ return([relation, columns]) }}{% endif %}
    {% set relation, bounds = sqlroc.rate_intervals(query, input, relation, is_chosen) %}
    {% for name, (low, high) in bounds.items() %}{% do columns.update({name ~ '_low': low, name ~ '_high': high}) %}{% endfor %}
    {{ return([relation, columns]) }}
{% endmacro %}


{# Wilson's for the proportions, and the log method for the likelihood ratios. A rate that `prevalence` changes has none. #}
{% macro rate_intervals(query, input, relation, is_chosen) %}
    {% set c, table = sqlroc.counts_of(p='n_positive', n='n_negative'), sqlroc.moments_at_threshold(relation) %}
    {% set units = 'n_negative_cross' if '_cross' in relation.measures else none %}
    {% set z, ratios = sqlroc.critical_z(input.arguments.confidence), ['lr_positive', 'lr_negative'] %}
    {% set slopes, errors = {'z': sqlroc.z_after_choosing(z) if is_chosen else z}, {} %}
    {% set factor = sqlroc.few_clusters_factor(units) if units else '1' %}
    {% for name in ratios %}
        {% set gradient = [] %}
        {% for slope in sqlroc.log_gradient(name, c) %}
            {% do gradient.append(name[:6] ~ '_' ~ 'upvn'[loop.index0]) %}
            {% do slopes.update({gradient[-1]: slope}) %}
        {% endfor %}
        {% do errors.update({name ~ '_margin': 'z * sqrt(abs(' ~ sqlroc.times(factor, '(' ~ sqlroc.form(gradient, gradient, table) ~ ')') ~ '))'}) %}
    {% endfor %}
    {% set sloped = sqlroc.extended(query, relation, 'slopes', slopes, note='z, and how the logs of the likelihood ratios move with tp, the positives, fp and the negatives.', use='fenced') %}
    {% set relation, bounds = sqlroc.wilson_intervals(query, sqlroc.extended(query, sloped, 'ratio_margins', errors), sqlroc.proportions() | list, c,
        table if '_squares' in relation.measures else none, units) %}
    {% set prevalence = input.arguments.get('prevalence') %}
    {% for name in (['precision', 'npv', 'accuracy', 'flagged_rate'] if prevalence is not none else []) %}
        {% do bounds.update({name: [sqlroc.if_given(prevalence, sqlroc.null_double(), bounds[name][0]), sqlroc.if_given(prevalence, sqlroc.null_double(), bounds[name][1])]}) %}
    {% endfor %}
    {% for name in ratios %}
        {% set value, margin = sqlroc.rate_formulas(c)[name], name ~ '_margin' %}
        {% do bounds.update({name: ['case when ' ~ margin ~ ' < 300\n        then ' ~ value ~ ' / ' ~ sqlroc.exp(margin) ~ ' end',
            'case when ' ~ margin ~ ' < 300\n        then ' ~ value ~ ' * ' ~ sqlroc.exp(margin) ~ ' end']}) %}
    {% endfor %}
    {{ return([relation, bounds]) }}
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
    {% for name in sqlroc.proportions() | list + ['lr_positive', 'lr_negative'] %}{% do bounds.append(name ~ '_low ' ~ name ~ '_high') %}{% endfor %}
    {{ return(sqlroc.count_columns() + [[sqlroc.rate_names() | join(' '), 'number', 'The rates.']]
        + ([['f_beta', 'number', 'With `beta`.'], [bounds | join(' '), 'number', 'With `confidence`.']] if with_options else []) + sqlroc.cost_columns()) }}
{% endmacro %}
