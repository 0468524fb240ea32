{# From rows to the sums and moments of any metrics, by the cheapest way that gives them. #}

{# Whether rows with the same score must be kept apart, so that no curve will do. #}
{% macro needs_cases(input, metrics) %}
    {{ return(input.cluster is not none or input.arguments.get('resamples') is not none
        or ('cost' in metrics.terms and input.row_costs != []) or (metrics.is_flagged and input.threshold_is_column)) }}
{% endmacro %}


{% macro metric_rows(query, input, metrics, split={}, within={}, wide=false) %}
    {% set on_curve = input.shape == 'threshold counts'
        or (metrics.is_ranked and not wide and not within and not sqlroc.needs_cases(input, metrics)) %}
    {% set is_cut = not on_curve and not metrics.is_ranked and not metrics.has_losses %}
    {% set scored = {'flagged': sqlroc.flags(input)} if metrics.is_flagged and not on_curve else {} %}
    {% if is_cut %}{% do scored.update(score=scored.pop('flagged')) %}{% endif %}
    {% set costs = {} %}
    {% for outcome in (input.row_costs if 'cost' in metrics.terms else []) %}
        {% do costs.update({'cost_' ~ outcome: input.row_values['cost_' ~ outcome]}) %}
    {% endfor %}
    {% set rows = sqlroc.rows(query, input, ['_cases', '_squares'] + (['_rows'] if 'id' in within else []), scored,
        split, sqlroc.merged(within, costs, {'cluster': input.cluster.value} if input.cluster else {}),
        faults=sqlroc.probability_faults(input) if metrics.has_losses and not metrics.are_optional else [], wide=wide,
        judged=metrics.is_flagged and on_curve and input.shape != 'threshold counts', few_scores=is_cut) %}
    {{ return(dict(rows, is_cut=is_cut, on_curve=on_curve)) }}
{% endmacro %}


{# The rows with each case's terms. #}
{% macro termed_rows(query, input, rows, metrics) %}
    {% set is_resampled = input.arguments.get('resamples') is not none %}
    {% if rows.get('is_per_row') %}
        {% set counts = sqlroc.per_row(query, rows) %}
    {% elif rows.on_curve %}
        {% set merges = 'negatives' if not metrics.is_flagged and not metrics.has_losses else 'nothing' %}
        {% set counts = sqlroc.curve_to_sum(query, input, rows, ['tp fp n_positive n_negative'], merges) %}
    {% else %}
        {% set cells = sqlroc.with_every_curve(query, input, sqlroc.per_score(query, input, rows)) if rows.curve_keys
            else sqlroc.per_score(query, input, rows) %}
        {% set cells = sqlroc.resampled(query, input, cells,
                    10 if metrics.has_losses else 4 if metrics.is_ranked else none)
                if is_resampled
            else cells %}
        {% set is_per_score = cells.within | reject('eq', 'flagged') | list == [] and not input.threshold_is_column %}
        {% set counts = cells if not metrics.is_ranked
            else sqlroc.ranked(query, cells, {'': 'score'}) if not is_per_score
            else sqlroc.running_counts(query, input, cells,
                {'is_summed': true, 'uses': ['tp', 'fp', 'n_positive', 'n_negative']}) %}
    {% endif %}
    {% set flagged = none if not metrics.is_flagged
        else 'coalesce(score, 0)' if rows.is_cut
        else 'flagged' if not rows.on_curve
        else 'case when ' ~ sqlroc.is_flagged_row(input) ~ ' then 1 else 0 end' %}
    {{ return(sqlroc.with_terms(query, input, counts, metrics.summed, {'': {'score': 'score', 'flagged': flagged}},
        not is_resampled)) }}
{% endmacro %}


{# What must be known of the whole curve before a metric is given: name -> [aggregate, SQL]. #}
{% macro metric_conditions(input, metrics, scores=['score']) %}
    {% set sums, outside = {}, [] %}
    {% for score in scores %}{% do outside.append(score ~ ' not between 0 and 1') %}{% endfor %}
    {% if metrics.has_losses and metrics.are_optional %}
        {% do sums.update(is_improper=['max', 'case when ' ~ outside | join(' or ') ~ ' then 1 else 0 end']) %}
    {% endif %}
    {% if metrics.is_flagged and input.shape == 'threshold counts' %}
        {% do sums.update(matches=['sum',
            'case when ' ~ sqlroc.is_at_threshold(input, sqlroc.given_threshold(input)) ~ ' then 1 else 0 end']) %}
    {% endif %}
    {{ return(sums) }}
{% endmacro %}


{#
    One row for each curve, or each of its resamples. `more` are further aggregates over the rows, given their columns.
#}
{% macro metric_sums(query, input, rows, metrics, ranking=[], more={}) %}
    {% if rows.on_curve and (metrics.is_flagged or metrics.has_losses) and metrics.is_ranked and rows.label
        and not (rows.is_folded or rows.within) and sqlroc.has_distinct_scores(input, rows)
        and sqlroc.may_read_twice(input) %}
        {{ return(sqlroc.sums_of_two_readings(query, input, rows, metrics, ranking, more)) }}
    {% endif %}
    {% set termed = sqlroc.termed_rows(query, input, rows, metrics) %}
    {% set blocks = [] %}
    {% for term in metrics.summed %}{% do blocks.append(sqlroc.parts_of(term)) %}{% endfor %}
    {% set conditions = sqlroc.metric_conditions(input, metrics) %}
    {% set sums = sqlroc.moments(query, termed, blocks,
        sqlroc.merged(conditions, sqlroc.ranking_sums(input, sqlroc.curve_columns(termed), ranking), more),
        with_products=input.arguments.get('resamples') is none) %}
    {{ return(dict(sums,
        checks=sums.checks + (sqlroc.match_checks(sqlroc.given_threshold(input)) if 'matches' in conditions else []),
        conditions=conditions | list)) }}
{% endmacro %}


{#
    Among distinct scores, the areas can merge most rows of the curve and the other metrics need no curve. So each reads
    for itself.
#}
{% macro sums_of_two_readings(query, input, rows, metrics, ranking, more) %}
    {% set areas, others = [], [] %}
    {% for name, term in metrics.term_of.items() %}
        {% do (areas if term in sqlroc.ranking_terms() else others).append(name) %}
    {% endfor %}
    {% set of_areas = sqlroc.metric_sums(query, input, rows, sqlroc.metrics_named(input, areas), ranking, more) %}
    {% set of_others = sqlroc.metric_sums(query, input, dict(rows, is_per_row=true),
        sqlroc.metrics_named(input, others, metrics.are_optional)) %}
    {% set counted = sqlroc.extended(query, of_others, 'counted_again',
        {'cases_again': 'positive_units + negative_units'}) %}
    {% set both = sqlroc.joined(query, of_areas, 'all_sums', counted,
        of_others.sums | reject('in', of_areas.sums) | list + ['cases_again'], rows.curve_keys, 'left_join') %}
    {{ return(dict(both, moment_columns=sqlroc.merged(of_others.moment_columns, of_areas.moment_columns),
        conditions=of_others.conditions,
        checks=of_areas.checks
            + [{'when': sqlroc.differs('cases_again', '(positive_units + negative_units)'),
                'message': [sqlroc.unstable_source()]}])) }}
{% endmacro %}
