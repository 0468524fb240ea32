{#
    The corners of each ROC curve's upper convex hull, as x (false alarms) and y (hits), by Quickhull.
    Every point knows the edge (a, b) below it. Each round drops the points on or under their edge,
    and makes the farthest of the others a corner. The area left shrinks fourfold a round, so the
    rounds are logarithmic in the number of cases. A few cheaper passes first drop most points:
    those on or under the chord of their neighbours.
#}
{% macro hull(input, name, relation) -%}
{%- set lead = sqlroc.leading(input.curve_keys) -%}
{%- set edge = sqlroc.over(input.curve_keys + ['ax', 'ay']) -%}
{%- set height = '(y - ay) * (bx - ax) - (x - ax) * (by_ - ay)' -%}
{%- set passes = 5 -%}
{%- for pass in range(passes) -%}
{{ name }}_{{ pass }} as (
    select {{ lead }}score, next_score, tp, fp, n_positive, n_negative, {{ sqlroc.steps_to_neighbours(input.curve_keys, sqlroc.comes_in_order(input)) }}
    from {{ relation if loop.first else name ~ '_' ~ (pass - 1) }} as p
    where {{ 'positives > 0 or score is null or next_score is null' if loop.first else sqlroc.may_be_corner() }}
),

{% endfor -%}
{{ name }} as (
    with recursive sqlroc_rounds as (
        select
            {{ lead }}score, next_score, {{ sqlroc.as_double('fp') }} as x, {{ sqlroc.as_double('tp') }} as y,
            {{ sqlroc.as_double('0') }} as ax, {{ sqlroc.as_double('0') }} as ay,
            {{ sqlroc.as_double('n_negative') }} as bx, {{ sqlroc.as_double('n_positive') }} as by_,
            score is null or next_score is null as is_corner
        from {{ name }}_{{ passes - 1 }} as p
        where {{ sqlroc.may_be_corner() }}
        union all
        select
            {{ lead }}score, next_score, x, y,
            case when x + y > far_x + far_y then far_x else ax end, case when x + y > far_x + far_y then far_y else ay end,
            case when x + y > far_x + far_y then bx else far_x end, case when x + y > far_x + far_y then by_ else far_y end,
            x = far_x and y = far_y
        from (
            select *, min(case when is_farthest then x end) {{ edge }} as far_x, min(case when is_farthest then y end) {{ edge }} as far_y
            from (
                select *, {{ height }} = max({{ height }}) {{ edge }} as is_farthest
                from sqlroc_rounds
                where not is_corner and {{ height }} > {{ '1e-13 * bx * by_' if input.fractional else '0' }}
            ) as sqlroc_measured
        ) as sqlroc_above
    )
    select {{ lead }}score, next_score, x, y from sqlroc_rounds where is_corner
)
{%- endmacro %}


{% macro steps_to_neighbours(keys, in_order=false) -%}
    {%- set along = [] if in_order else [sqlroc.along_curve()] -%}
    {%- for step, count in [('run', 'fp'), ('rise', 'tp')] %}
        {{ sqlroc.as_double(count ~ ' - ' ~ sqlroc.neighbour('previous', count, keys, along)) }} as {{ step }}_in,
        {{ sqlroc.as_double(sqlroc.neighbour('next', count, keys, along) ~ ' - ' ~ count) }} as {{ step }}_out{{ ',' if loop.first }}
    {%- endfor %}
{%- endmacro %}


{# Ends stay. Of rows with equal counts the last stays, as best_threshold would choose it. #}
{% macro may_be_corner() -%}
    coalesce(p.rise_in * p.run_out > p.run_in * p.rise_out or (p.run_in + p.rise_in = 0 and p.run_out + p.rise_out > 0), true)
{%- endmacro %}
