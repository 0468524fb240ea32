{#
    The curve of a table that already has one row of counts per threshold. Each row keeps its own counts. A row that
    flags nobody is put first. For a `cohort`, one that flags everybody closes the curve, with no score, and totals that
    change or counts that fall are refused. A row with no threshold is missing, unless it is a curve's own opening row.
#}
{% macro threshold_table(query, input, rows, cohort) %}
    {% set keys, along = rows.curve_keys, [sqlroc.sorted_by('score', 'desc')] %}
    {% set counts = ['tp', 'fp', 'tn', 'fn'] %}
    {% set rows = dict(rows, measures={'': none}, columns=rows.columns | reject('in', ['score_1', 'flagged']) | list) %}
    {% set table = sqlroc.with_every_curve(query, input,
        sqlroc.then(query, rows, 'table', [rows.columns]) if input.is_listed else rows) %}
    {% set columns = {'place': 'row_number() ' ~ sqlroc.over(keys, along, none),
        'next_score': sqlroc.neighbour('lead', 'score', keys, along),
        'n_missing': sqlroc.of_group('sum', 'case when score is null and tp + fp > 0 then 1 else 0 end', keys)} %}
    {% for name in ['score'] + counts %}
        {% do columns.update({'previous_' ~ name: sqlroc.neighbour('lag', name, keys, along)}) %}
    {% endfor %}
    {% if 'fault' in rows.columns %}{% do columns.update(fault=sqlroc.of_group('min', 'fault', [])) %}{% endif %}
    {% set neighbours = sqlroc.then(query, table, 'neighbours', [keys, 'score', counts, columns]) %}
    {% set points = sqlroc.checked(query, neighbours, sqlroc.table_checks(input, cohort)) %}

    {% set own = 'case when copy = 1 then ' %}
    {% set positives, negatives = 'case when score is null then 0 else tp + fn end',
        'case when score is null then 0 else fp + tn end' %}
    {% set curve = sqlroc.then(query, points, 'curve',
        [keys,
            {'score': own ~ 'score end', 'top_score': own ~ 'score end', 'next_score': own ~ 'score end',
                'positives': 'case copy when 0 then 0 when 1 then tp - coalesce(previous_tp, 0) else fn end',
                'negatives': 'case copy when 0 then 0 when 1 then fp - coalesce(previous_fp, 0) else tn end',
                'tp': 'case copy when 0 then 0 when 1 then tp else tp + fn end',
                'fp': 'case copy when 0 then 0 when 1 then fp else fp + tn end',
                'tn': own ~ 'tn when copy = 0 and score is not null then fp + tn else 0 end',
                'fn': own ~ 'fn when copy = 0 and score is not null then tp + fn else 0 end', 'n_positive': positives,
                'n_negative': negatives},
            'n_missing'],
        ['cross join ' ~ sqlroc.constant_column('copies', 'copy', [0, 1, 2] if cohort else [0, 1])],
        ['(copy = 0 and place = 1 or copy = 1 and score is not null'
            ~ ('\n        or copy = 2 and score is not null and next_score is null and tn + fn > 0' if cohort else '')
            ~ ')']) %}
    {{ return(dict(curve, order=[sqlroc.along_curve('r.score')], riding={'n_missing': ['max', 'n_missing']},
        has_totals=true, is_closed=cohort)) }}
{% endmacro %}


{% macro table_checks(input, cohort) %}
    {% set row = sqlroc.told(sqlroc.oriented(input, none, 'score')) %}
    {{ return([{'when': 'score = previous_score',
            'message': ['threshold ', row, ' has more than one row of counts. Pass group_by, or add the rows up.']}]
        + ([{'when': 'score is not null and abs(tp + fn - previous_tp - previous_fn) + abs(fp + tn - previous_fp - '
                            ~ 'previous_tn)\n            > 1e-9 * (tp + fp + tn + fn)',
                        'message': ['the class totals change at threshold ', row,
                            '. Areas and intervals need the same cases in every row.']},
                    {'when': 'score is not null and (tp < previous_tp or fp < previous_fp)',
                        'message': ['tp or fp falls at the looser threshold ', row,
                            '. Check the counts, and direction.']}]
                if cohort
            else [])) }}
{% endmacro %}


{# The rows of the given thresholds. One that the table lacks is an error, not an interpolation. #}
{% macro listed_in_table(query, input, cohort) %}
    {% set curve = sqlroc.threshold_table(query, input, sqlroc.rows(query, input), cohort) %}
    {% set given = sqlroc.given_threshold(input) if input.has_threshold else 'threshold' %}
    {% set paired = sqlroc.extended(query, curve, 'paired',
        {'given': given, 'is_match': 'case when ' ~ sqlroc.is_at_threshold(input, given) ~ ' then 1 end'},
        [] if input.has_threshold else ['cross join ' ~ sqlroc.threshold_list(query, input)]) %}
    {% set columns = {'matches': 'count(is_match)', 'threshold': 'given'} %}
    {% for name in ['score', 'tp', 'fp', 'tn', 'fn', 'n_positive', 'n_negative'] %}
        {% do columns.update({name: 'max(case when is_match = 1 then ' ~ name ~ ' end)'}) %}
    {% endfor %}
    {{ return(sqlroc.checked(query, sqlroc.summed(query, paired, 'found', curve.curve_keys + ['given'], columns),
        sqlroc.match_checks('given'))) }}
{% endmacro %}


{% macro match_checks(threshold) %}
    {{ return([{'when': 'matches = 0',
        'message': ['the table has no row for threshold ', sqlroc.told(threshold),
            '. Counts are never interpolated.']}]) }}
{% endmacro %}


{#
    Whether a row of such a curve is that of `threshold`: at the width of a 4-byte float, if that is what its score was.
#}
{% macro is_at_threshold(input, threshold) -%}
    {%- set own = sqlroc.oriented(input, none, 'score') -%}
    {%- set may_be_single = input.scores[0].type in ('', 'single', 'half') and sqlroc.dialect().is_single -%}
    ({{ own }} = {{ threshold }}{{ '\n            or ' ~ own ~ ' = '
            ~ sqlroc.narrowed('half' if input.scores[0].type == 'half' else 'single', threshold)
        if may_be_single }}
            or (score is null and {{ threshold }} is null and tp + fp = 0))
{%- endmacro %}
