{#
    DuckDB's choice between the group and sort plans, from the first 20,000 rows. Scores seen once
    and twice estimate how many distinct ones there are (Chao, 1984); past about 300,000, sorting
    the rows beats hashing them. Python also gets a column for each hint, true if it held. One query
    does both, as the source may be a view that is slow to give its first row.
#}
{% macro probe_plan(source=none, integer_label=false) -%}
{%- set input, tests = {}, {} -%}
{%- do sqlroc.read_input(input, source, kwargs) -%}
{%- do sqlroc.add_hint_tests(tests, input, integer_label) -%}
{{ sqlroc.probe_query(input, tests) }}
{%- endmacro %}


{% macro probe_query(input, tests={}) -%}
{%- set held %}{% for hint in tests %}, bool_and({{ hint }}) as {{ hint }}{% endfor %}{% endset -%}
select case
        when sum(seen) = 20000 and count_if(seen = 1) ** 2 > 600000 * (count_if(seen = 2) + 1) then 'sort'
        else 'group'
    end as plan{{ held }}
    from (
        select count(*) as seen{{ held }}
        from (
            select hash({% for key in input.key_values %}{{ key }}, {% endfor %}{{ input.scores[0].value }}) as sqlroc_cell
                {%- for hint, test in tests.items() %}, {{ test }} as {{ hint }}{% endfor %}
            from {{ input.source }}
            {%- if input.filters %}
            where {{ input.filters | join(' and ') }}
            {%- endif %}
            {#- Under a plain number, DuckDB fetches these rows by a join, which takes twice as long. #}
            limit (select 20000)
        )
        group by sqlroc_cell
    )
{%- endmacro %}


{# Without Python to probe first, the query holds both plans. The one not chosen reads no rows. #}
{% macro auto_plan(input, name, detail) -%}
sqlroc_probe as materialized (
    {{ sqlroc.probe_query(input) }}
),

{{ name }} as (
{%- for plan in ['group', 'sort'] %}
{%- set chosen = "exists (select 1 from sqlroc_probe where sqlroc_probe.plan = '" ~ plan ~ "')" %}
{%- set branch = input.copy() %}
{%- do branch.update(plan=plan, filters=input.filters + [chosen], groups_relation='sqlroc_chosen_groups') %}
{{ 'union all by name' if not loop.first }}
(with {{ sqlroc.clean_rows(branch) }},

sqlroc_chosen_groups as (from sqlroc_groups where {{ chosen }}),

{{ sqlroc.curve_of_rows(branch, 'sqlroc_by_' ~ plan, detail) }}
select * {{ 'exclude (score, threshold) ' if detail == 'ranks' }}from sqlroc_by_{{ plan }}
{{- ' order by ' ~ sqlroc.along_curve() if plan == 'group' and detail == 'all' and sqlroc.comes_in_order(input) }})
{%- endfor %}
)
{%- endmacro %}
