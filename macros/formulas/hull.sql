{#
    The upper convex hull of each ROC curve. Its corners are the blocks of the isotonic fit, and the cheapest threshold
    at any costs is one of them.
#}

{#
    The rows of `curve` that may be corners, after so many `passes`. Each drops the rows on or under the chord of their
    neighbours, about half of them. Rows for which `kept` holds stay, and take no part.
#}
{% macro pruned(query, curve, columns, passes, kept=none, within=[]) %}
    {% set keys, state = curve.curve_keys + within, namespace(relation=curve) %}
    {% set along = [] if curve.order is none and not keys else [sqlroc.along_curve()] %}
    {% set steps = {} %}
    {% for step, count in [['run', 'fp'], ['rise', 'tp']] %}
        {% do steps.update({step ~ '_in': count ~ ' - ' ~ sqlroc.neighbour('lag', count, keys, along),
            step ~ '_out': sqlroc.neighbour('lead', count, keys, along) ~ ' - ' ~ count}) %}
    {% endfor %}
    {% set stays = '(' ~ (kept ~ ' or ' if kept else '') ~ sqlroc.may_be_corner() ~ ')' %}
    {% for pass in range(passes) %}
        {% set state.relation = sqlroc.then(query, state.relation, 'pruned', [keys, columns, steps],
            where=[] if loop.first else [stays]) %}
    {% endfor %}
    {{ return(sqlroc.then(query, state.relation, 'pruned', [keys, columns], where=[stays])) }}
{% endmacro %}


{# Ends stay. Of rows with equal counts the last stays, as best_threshold would choose it. #}
{% macro may_be_corner() -%}
    coalesce(rise_in * run_out > run_in * rise_out or (run_in + rise_in = 0 and run_out + rise_out > 0), true)
{%- endmacro %}


{#
    The corners themselves, as x (false alarms) and y (hits), by Quickhull. Every point knows the edge (a, b) below it.
    Each round drops the points on or under their edge, and makes the farthest of the others a corner. The area left
    shrinks fourfold a round, so the rounds are logarithmic in the number of cases.
#}
{% macro hull(query, input, curve) %}
    {% set turns = sqlroc.extended(query, curve, 'turns', {},
        where=['(positives > 0 or score is null or next_score is null)']) %}
    {% set points = sqlroc.pruned(query, turns, ['score', 'next_score', 'tp', 'fp', 'n_positive', 'n_negative'], 5) %}
    {% set carried = (curve.curve_keys + ['score', 'next_score']) | join(', ') %}
    {% set edge, zero = sqlroc.over(curve.curve_keys + ['ax', 'ay']), sqlroc.double_constant('0') %}
    {% set height = '(y - ay) * (bx - ax) - (x - ax) * (by_ - ay)' %}
    {% set sql -%}
    with recursive sqlroc_rounds as (
        select
            {{ carried }}, {{ sqlroc.as_double('fp') }} as x, {{ sqlroc.as_double('tp') }} as y,
            {{ zero }} as ax, {{ zero }} as ay, {{ sqlroc.as_double('n_negative') }} as bx, {{ sqlroc.as_double('n_positive') }} as by_,
            score is null or next_score is null as is_corner
        from {{ points.name }}
        union all
        select
            {{ carried }}, x, y,
            case when x + y > far_x + far_y then far_x else ax end, case when x + y > far_x + far_y then far_y else ay end,
            case when x + y > far_x + far_y then bx else far_x end, case when x + y > far_x + far_y then by_ else far_y end,
            x = far_x and y = far_y
        from (
            select
                *,
                min(case when is_farthest then x end) {{ edge }} as far_x,
                min(case when is_farthest then y end) {{ edge }} as far_y
            from (
                select *, {{ height }}
                    = max({{ height }}) {{ edge }} as is_farthest
                from sqlroc_rounds
                where not is_corner and {{ height }} > {{ '0' if input.is_whole else '1e-13 * bx * by_' }}
            ) as measured
        ) as above
    )
    select {{ carried }}, x, y from sqlroc_rounds where is_corner
    {%- endset %}
    {{ return(dict(points, name=sqlroc.add_stage(query, 'hull', sql))) }}
{% endmacro %}
