{#
    At most `points` rows of each curve, evenly spread along the ROC curve's length, ends included.
    The length is cut into points - 1 stretches, and the row that completes each one is kept.
#}
{% macro thinned(query, curve, points) %}
    {% set keys, stretches = curve.curve_keys, '(' ~ sqlroc.real_number(points) ~ ' - 1)' %}
    {% set placed = sqlroc.extended(query, curve, 'stretches',
        {'stretch': sqlroc.as_whole('floor(' ~ sqlroc.curve_share('tn', 'fn') ~ ' * ' ~ stretches ~ ' + 1e-9)'),
            'curve_rows': 'count(*) ' ~ sqlroc.over(keys)}) %}
    {% set is_short = 'curve_rows <= ' ~ sqlroc.real_number(points) %}
    {% set candidates = sqlroc.extended(query, placed, 'candidates', {
        'place_down': 'row_number() ' ~ sqlroc.over(keys + ['stretch'], [sqlroc.along_curve()], none),
        'place_up': 'row_number() ' ~ sqlroc.over(keys, [sqlroc.sorted_by('score')], none)},
        where=['(' ~ is_short ~ ' or ' ~ sqlroc.starts_stretch(stretches) ~ ')'] if 'is_closed' not in curve else []) %}
    {{ return(dict(sqlroc.extended(query, candidates, 'thinned', {}, where=['(' ~ is_short
            ~ ' or score is null or place_up = 1\n        or (place_down = 1 and stretch > 0 and stretch < ' ~ stretches
            ~ '))']),
        order=[sqlroc.along_curve('r.score')])) }}
{% endmacro %}


{# The merged rows that hold such a row; and all, if there may be so few that all are kept. #}
{% macro thinning_needs(rows, points) -%}
    count(score) {{ sqlroc.over(rows.curve_keys) }} <= {{ sqlroc.real_number(points) }}
            or {{ sqlroc.starts_stretch('(' ~ sqlroc.real_number(points) ~ ' - 1)') }}
{%- endmacro %}


{# Whether a row opens or ends the curve, or may reach a new one of so many stretches. #}
{% macro starts_stretch(stretches) -%}
    (score is null or tn + fn = 0
            or floor({{ sqlroc.curve_share('tn', 'fn') }} * {{ stretches }} + 1e-6)
            > floor({{ sqlroc.curve_share('(tn + negatives)', '(fn + positives)') }} * {{ stretches }} - 1e-6))
{%- endmacro %}


{# How much of the curve's length lies behind a row: the mean of its two rates, or the one there is. #}
{% macro curve_share(tn, fn) -%}
    {%- set missed, cleared = sqlroc.ratio(fn, 'n_positive'), sqlroc.ratio(tn, 'n_negative') -%}
    (1 - coalesce(({{ missed }} + {{ cleared }}) / 2,
                {{ missed }}, {{ cleared }}, 1))
{%- endmacro %}
