{# What the first 20,000 rows tell of the rest. It decides speed, never results. #}

{# A stage with how often each value of the columns `cell` is seen, and the aggregates in `more`. #}
{% macro first_cells(query, rows, cell, more={}) %}
    {{ return(sqlroc.add_stage(query, 'first_cells', sqlroc.select([{'seen': 'count(*)'}, more],
        '(select * from ' ~ rows.name ~ ' ' ~ sqlroc.spell('limit', 20000) ~ ') as first_rows', group_by=cell))) }}
{% endmacro %}


{#
    Scores seen once and twice estimate how many there are (Chao, 1984). Past about 300,000, counting each no longer
    pays.
#}
{% macro seems_distinct() -%}
    sum(seen) = 20000
        and power(count(case when seen = 1 then 1 end), 2) > 600000.0 * (count(case when seen = 2 then 1 end) + 1)
{%- endmacro %}
