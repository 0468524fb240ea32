{# The counts at given thresholds, with the columns of `curve` and `threshold`. A threshold that is a column is NULL. #}

{% macro at_threshold(query, input, measures, names_classes=false) %}
    {% if input.shape == 'threshold counts' %}
        {{ return(sqlroc.listed_in_table(query, input, '_squares' in measures)) }}
    {% endif %}
    {% set rows = sqlroc.rows(query, input, measures, {'score': sqlroc.flags(input)},
        within=sqlroc.cluster_for(input, measures), few_scores=true) %}
    {{ return(sqlroc.counts_of_flags(query, input, dict(rows, names_classes=names_classes),
        sqlroc.null_double() if input.threshold_is_column else sqlroc.given_threshold(input))) }}
{% endmacro %}


{# The column to keep rows apart by, where intervals are wanted and rows are not independent. #}
{% macro cluster_for(input, measures) %}
    {{ return({'cluster': input.cluster.value} if input.cluster and '_squares' in measures else {}) }}
{% endmacro %}


{# One row for each curve of `rows`, whose score is 1 if they are flagged and else 0. #}
{% macro counts_of_flags(query, input, rows, threshold) %}
    {% set counts = sqlroc.with_every_curve(query, input, sqlroc.counts_per_score(query, input, rows)) %}
    {% set columns = sqlroc.merged({'threshold': threshold} if threshold else {},
        sqlroc.flagged_sums(counts, 'score = 1')) %}
    {% for suffix in counts.measures %}
        {% for class in ['positive', 'negative'] %}
            {% do columns.update({'n_' ~ class ~ suffix: 'sum(' ~ class ~ 's' ~ suffix ~ ')'}) %}
        {% endfor %}
    {% endfor %}
    {{ return(dict(sqlroc.summed(query, counts, 'matrix', counts.curve_keys, columns), order=[])) }}
{% endmacro %}


{# The aggregates that give the four counts of every measure. #}
{% macro flagged_sums(counts, is_flagged) %}
    {% set sums = {} %}
    {% for suffix in counts.measures %}
        {% for class, flagged, passed in [['positives', 'tp', 'fn'], ['negatives', 'fp', 'tn']] %}
            {% do sums.update({flagged ~ suffix: sqlroc.sum_where(is_flagged, class ~ suffix),
                passed ~ suffix: 'sum(case when ' ~ is_flagged ~ ' then 0 else ' ~ class ~ suffix ~ ' end)'}) %}
        {% endfor %}
    {% endfor %}
    {{ return(sums) }}
{% endmacro %}


{#
    The same over a whole `curve` of judged rows, at the given threshold. For a table of counts, `matches` is for
    match_checks.
#}
{% macro sums_at_threshold(input, curve) %}
    {% set threshold = sqlroc.given_threshold(input) %}
    {{ return(sqlroc.merged({'threshold': threshold}, sqlroc.flagged_sums(curve, sqlroc.is_flagged_row(input)),
        {'matches': 'count(case when ' ~ sqlroc.is_at_threshold(input, threshold) ~ ' then 1 end)'}
                if input.shape == 'threshold counts'
            else {})) }}
{% endmacro %}


{% macro is_flagged_row(input) -%}
    score >= {{ sqlroc.cut_of(input) }}
    {{- ' or score is not null and ' ~ sqlroc.is_at_threshold(input, sqlroc.given_threshold(input))
        if input.shape == 'threshold counts' }}
{%- endmacro %}


{# Each threshold is put among the counts as a row of no cases, just after the cases that reach it. #}
{% macro at_thresholds(query, input, measures, faults=[]) %}
    {% if input.shape == 'threshold counts' %}
        {{ return(sqlroc.listed_in_table(query, input, '_squares' in measures)) }}
    {% endif %}
    {% set rows = sqlroc.rows(query, input, measures, {'score': sqlroc.thresholds_reached(input)},
        within=sqlroc.cluster_for(input, measures), faults=faults, few_scores=true) %}
    {% set counts = sqlroc.with_every_curve(query, input, sqlroc.counts_per_score(query, input, rows))
            if rows.curve_keys
        else sqlroc.counts_per_score(query, input, rows) %}
    {% set keys = counts.curve_keys %}
    {% set listed = sqlroc.threshold_list(query, input)
        ~ ('\n    cross join (select distinct ' ~ keys | join(', ') ~ ' from ' ~ counts.name ~ ') as curves' if keys
        else '') %}
    {% set place = sqlroc.value_where('threshold is not null',
        sqlroc.as_whole(sqlroc.by_direction(input, none, 'place_up', 'place_down'))) %}
    {% set marked = sqlroc.with_empty_rows(query, counts, 'with_thresholds',
        dict(sqlroc.as_they_are(keys), score=place, threshold='threshold', is_listed='1'), listed) %}
    {% set running = sqlroc.running_counts(query, input, marked, {'is_summed': false, 'ends': false},
        order=[sqlroc.along_curve(), sqlroc.sorted_by('is_listed', 'asc', 'first')]) %}
    {{ return(dict(sqlroc.extended(query, running, 'curve', sqlroc.not_flagged(running), where=['is_listed = 1']),
        order=[sqlroc.along_curve('r.score')])) }}
{% endmacro %}
