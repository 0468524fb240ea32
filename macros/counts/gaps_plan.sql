{#
    PostgreSQL's plan for rare positives. Each row is placed among the positives' scores by a binary search, and the
    negatives in one gap are folded into a row at their lowest score. An array holds at most 1 GB, so past four
    million such scores there are no gaps, and every score is counted.
#}
{% macro folded_into_gaps(query, rows) %}
    {#- Only an array of one width can be searched by halving. #}
    {% set score = sqlroc.as_double('score') %}
    {% set labelled = sqlroc.with_usual_spellings(query, rows) if rows.label.is_spelt else rows %}
    {% set edges = sqlroc.add_stage(query, 'edges', 'select case when count(*) <= 4000000 then array_agg(edge order by edge asc) end as edges
    from (
        select distinct ' ~ score ~ ' as edge from ' ~ labelled.name ~ '
        where score is not null and ' ~ sqlroc.class_conditions(rows.label, labelled.label.column).positive ~ '
        limit 4000001
    ) as of_positives', use='kept') %}
    {% set edges = '(select edges from ' ~ edges ~ ')' %}
    {% set gap = 'width_bucket(' ~ score ~ ', ' ~ edges ~ ')' %}
    {#- Behind a fence the planner no longer expects a group for each row, and so shares the work out. #}
    {% set placed = sqlroc.extended(query, sqlroc.extended(query, rows, 'fenced', {}, use='fenced'), 'placed',
        {'gap': gap,
            'edge': 'case when ' ~ edges ~ ' is null\n            or ' ~ score ~ ' = ' ~ edges ~ '[' ~ gap
                ~ ']\n            then score end'}) %}
    {% set gaps = sqlroc.folded(query, dict(placed, within=['gap', 'edge'], ends={'score': ['min', 'score']}), none) %}
    {% set is_new = 'edge is null and score is not null and '
        ~ sqlroc.class_conditions(gaps.label, gaps.label.column).positive %}
    {{ return(
        dict(gaps, within=[], ends={}, riding=dict(gaps.riding, new_positive=['max', sqlroc.value_where(is_new, '1')]),
            checks=gaps.checks + [{'when': 'new_positive = 1', 'message': [sqlroc.unstable_source()]}])) }}
{% endmacro %}
