{#
    The counting plans. Each turns rows into the same running totals.

    group   counts per score, then one window. It reads the source once.
    ranges  counts per range of scores, then per score in the ranges that matter. No worker sees all scores.
    sort    DuckDB: one sort of the rows, then sums that stream.
    gaps    PostgreSQL: the negatives between two positives are counted together, and never sorted.
#}
{% macro planned(query, input, rows, wanted) %}
    {% set plan = sqlroc.plan_for(input, rows, wanted) %}
    {{ return(sqlroc.ranges_plan(query, input, rows, wanted) if plan == 'ranges'
        else sqlroc.sort_plan(query, input, rows, wanted) if plan == 'sort'
        else sqlroc.group_plan(query, input, sqlroc.folded_into_gaps(query, rows) if plan == 'gaps' else rows,
            wanted)) }}
{% endmacro %}


{# The plan that was asked for, or else the fastest; and `group` where that one has nothing to gain. #}
{% macro plan_for(input, rows, wanted) %}
    {% set engine, asked, probed = sqlroc.dialect(), input.arguments.plan or 'auto', input.arguments.probed %}
    {% if rows.within or 'blocks' in rows %}{{ return('group') }}{% endif %}
    {#- Subtracting one group's offset from a stream of fractional sums would cost a light group its digits. #}
    {% set able = ['group', 'ranges']
        + (['sort'] if rows.label and not rows.is_folded and (input.is_whole or not input.group_keys) else [])
        + (['gaps'] if rows.label and not rows.is_folded and wanted.merges == 'negatives' and not wanted.ends
            else []) %}
    {% set able = engine.plans | select('in', able) | list %}
    {% if asked != 'auto' %}{{ return(asked if asked in able else 'group') }}{% endif %}
    {% if rows.has_few_scores or (probed and not probed.is_distinct) %}{{ return('group') }}{% endif %}
    {% set is_narrow = wanted.refine and not input.group_keys and sqlroc.cuts_wanted(input) <= 1000
        and (probed or 'sort' in engine.plans) %}
    {{ return('ranges' if 'ranges' in able and (engine.is_distributed or is_narrow)
        else 'gaps' if 'gaps' in able and probed and probed.has_rare_positives
        else 'sort' if 'sort' in able else 'group') }}
{% endmacro %}


{# Python's look at the first rows, which it passes back as `probed`. #}
{% macro probe(source=none) %}
    {% set about = {'name': 'probe', 'summary': 'Which plan suits the first rows.', 'arguments': {},
        'needs_outcomes': kwargs.get('label') is not none} %}
    {% set input = sqlroc.read_input(about, source, [], kwargs) %}
    {% set query = sqlroc.new_query() %}
    {% set rows = sqlroc.source_rows(query, input, {'score': input.scores | map(attribute='value') | list}) %}
    {% set cell = rows.curve_keys | reject('in', input.slices | map(attribute='column') | list) | list
        + [input.scores[0].column] %}
    {% set is_positive = sqlroc.is_positive(input.label, 'label') if input.label else '1 = 1' %}
    {% set cells = sqlroc.first_cells(query, rows, cell,
        {'positives': 'count(' ~ sqlroc.value_where(is_positive, '1') ~ ')'}) %}
    {{ return(sqlroc.whole_query(query, input, sqlroc.select(
        [{'is_distinct': sqlroc.seems_distinct(), 'has_rare_positives': 'sum(positives) < 0.05 * sum(seen)'}], cells,
        margin=0))) }}
{% endmacro %}
