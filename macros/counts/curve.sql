{#
    The counts of every curve, one row per threshold, whichever plan counts them.

    score                     oriented; NULL in the opening row, which flags nobody
    positives, negatives      the cases that this row adds to the one before
    tp, fp, tn, fn, n_positive, n_negative, n_missing

    Each measure has these with its suffix. A plan may save work by merging neighbouring rows into the last of them:

    merges   'negatives' allows that for rows that add no positive, and 'nothing' for none
    refine   or a condition on a merged row, which holds if the macro needs the rows in it

    With `ends`, top_score is the highest score in a row, and next_score the highest below it. `cohort` is for areas
    and intervals: a table of counts per threshold must then describe one set of cases. The relation's `order` puts
    the rows of a curve in theirs, or is none if they come so.
#}
{% macro curve(query, input, rows, merges='nothing', refine=none, ends=false, cohort=false) %}
    {% if input.shape == 'threshold counts' %}
        {{ return(sqlroc.threshold_table(query, input, rows, cohort)) }}
    {% endif %}
    {% set running = sqlroc.planned(query, input, rows,
        {'merges': merges, 'refine': refine, 'ends': ends, 'is_summed': false, 'uses': none}) %}
    {% set opened = running if running.get('is_opened') else sqlroc.with_opening_row(query, running, ends) %}
    {% set curve = sqlroc.extended(query, opened, 'curve', sqlroc.not_flagged(opened)) %}
    {{ return(dict(curve, order=none if running.get('is_in_order') else [sqlroc.along_curve('r.score')],
        riding={'n_missing': ['max', 'n_missing']}, has_totals=true)) }}
{% endmacro %}


{#
    The same rows for a macro that only adds them up, with curve_sums. That is cheaper: there is no opening row, tn or
    fn, rows with a NULL score add nothing, and the checks may still be riding. `uses` is the SQL that will read the
    rows.
#}
{% macro curve_to_sum(query, input, rows, uses, merges='negatives') %}
    {% if input.shape == 'threshold counts' %}{{ return(sqlroc.threshold_table(query, input, rows, true)) }}{% endif %}
    {{ return(sqlroc.planned(query, input, rows,
        {'merges': merges, 'refine': none, 'ends': false, 'is_summed': true, 'uses': sqlroc.words_in(uses)})) }}
{% endmacro %}


{# One row for each curve, with n_positive, n_negative, n_missing and the aggregates in `columns`. #}
{% macro curve_sums(query, curve, name, columns, note=none) %}
    {% set totals = {} %}
    {% for class in ['positive', 'negative'] %}
        {% set sum = 'max(n_' ~ class ~ ')' if curve.has_totals else 'sum(' ~ class ~ 's)' %}
        {% do totals.update({'n_' ~ class: sum if curve.curve_keys else 'coalesce(' ~ sum ~ ', 0)'}) %}
    {% endfor %}
    {{ return(sqlroc.summed(query, curve, name, curve.curve_keys, sqlroc.merged(totals, columns), note=note)) }}
{% endmacro %}


{% macro words_in(sqls) %}
    {{ return((sqls | join(' ')).replace('(', ' ').replace(')', ' ').replace(',', ' ').split()) }}
{% endmacro %}


{#
    The first row of each curve, whose `place` is 1, is taken twice, and one copy emptied. Rows with no score are
    dropped.
#}
{% macro with_opening_row(query, running, ends) %}
    {% set columns = {'score': 'case when counted = 1 then score end'} %}
    {% for name in sqlroc.in_every_measure(running, ['positives', 'negatives', 'tp', 'fp']) %}
        {% do columns.update({name: 'counted * ' ~ name}) %}
    {% endfor %}
    {% if ends %}
        {% do columns.update({'top_score': 'case when counted = 1 then top_score end',
            'next_score': 'case when counted = 1 or score is null then next_score else top_score end'}) %}
    {% endif %}
    {{ return(sqlroc.then(query, running, 'opened',
        [running.curve_keys, columns, sqlroc.in_every_measure(running, ['n_positive', 'n_negative']), 'n_missing'],
        ['cross join ' ~ sqlroc.constant_column('copies', 'counted', [0, 1])],
        ['(counted = 1 and score is not null or counted = 0 and place = 1)'],
        note='Each curve opens with a row that flags nobody.')) }}
{% endmacro %}
