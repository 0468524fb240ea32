{#
    PostgreSQL's plan for rare positives. Each row is placed among the positives' scores by a binary search, and the
    negatives in one gap are folded into a row at their lowest score. An array holds at most 1 GB, so past four
    million such scores there are no gaps, and every score is counted.
#}
{% macro folded_into_gaps(query, rows) %}
    {% set edges = sqlroc.add_stage(query, 'edges', 'select case when count(*) <= 4000000 then array_agg(score order by score asc) end as edges
    from (
        select distinct score from ' ~ rows.name ~ '
        where score is not null and ' ~ sqlroc.is_positive(rows.label, rows.label.column) ~ '
        limit 4000001
    ) as of_positives', use='kept') %}
    {% set edges = '(select edges from ' ~ edges ~ ')' %}
    {% set placed = sqlroc.extended(query, rows, 'placed', {'gap': 'width_bucket(score, ' ~ edges ~ ')'}, use='fenced') %}
    {% set matched = sqlroc.extended(query, placed, 'matched', {'edge': 'case when gap is null or score = ' ~ edges ~ '[gap] then score end'}, use='fenced') %}
    {{ return(dict(sqlroc.folded(query, dict(matched, within=['gap', 'edge'], ends={'score': ['min', 'score']}), none), within=[], ends={})) }}
{% endmacro %}
