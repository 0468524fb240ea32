{#
    Counts per score, with what the variance of any count needs when clusters are independent and cases are not: for
    each pair of a cluster's counts, the sum of their products over the clusters. Each score holds its step in those
    sums, so they add up along the curve as the counts do.

    _squares  tp x tp, fp x fp                      _own    tp x its positives, fp x its negatives
    _cross    tp x fp, and the number of clusters   _other  tp x its negatives, fp x its positives
#}
{% macro per_score_of_clusters(query, cells) %}
    {% set cluster, along = cells.curve_keys + ['cluster'], [sqlroc.along_curve()] %}
    {% set running = sqlroc.extended(query, cells, 'in_cluster',
        {'own_tp': 'sum(positives) ' ~ sqlroc.over(cluster, along),
            'own_fp': 'sum(negatives) ' ~ sqlroc.over(cluster, along),
            'own_positives': sqlroc.of_group('sum', 'positives', cluster),
            'own_negatives': sqlroc.of_group('sum', 'negatives', cluster),
            'scores_so_far': 'count(score) ' ~ sqlroc.over(cluster, along)}) %}
    {% set columns = sqlroc.merged(sqlroc.each_of('sum', sqlroc.in_every_measure(cells, ['positives', 'negatives'])),
        {'positives_squares': 'sum(positives * (2 * own_tp - positives))',
            'negatives_squares': 'sum(negatives * (2 * own_fp - negatives))',
            'positives_own': 'sum(positives * own_positives)', 'negatives_own': 'sum(negatives * own_negatives)',
            'positives_other': 'sum(positives * own_negatives)', 'negatives_other': 'sum(negatives * own_positives)',
            'positives_cross': 'sum(positives * own_fp + negatives * (own_tp - positives))',
            'negatives_cross': sqlroc.as_double('count(case when scores_so_far = 1 then 1 end)')}) %}
    {% set by = cells.curve_keys + ['score'] %}
    {% set counts = sqlroc.summed(query, running, 'per_score', by, columns, last=false) %}
    {{ return(dict(counts, within=[], columns=by + columns | list + counts.riding | list,
        measures=dict(cells.measures, _squares=none, _own=none, _other=none, _cross=none))) }}
{% endmacro %}


{# per_score, resampled if the rows ask for it with `blocks`, and with the clusters' sums if they have clusters. #}
{% macro counts_per_score(query, input, rows) %}
    {% set cells = sqlroc.per_score(query, input, rows,
        name='per_cluster' if 'cluster' in rows.within else 'per_score') %}
    {% set cells = sqlroc.resampled(query, input, cells, rows.blocks) if 'blocks' in rows else cells %}
    {{ return(sqlroc.per_score_of_clusters(query, cells) if 'cluster' in rows.within else cells) }}
{% endmacro %}
