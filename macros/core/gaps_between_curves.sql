{#
    For each pair of models and each corner of either ROC curve: model a's point (x, y) there, and
    its `gap` over model b. Curves are compared at equal `along` = x + y, which, unlike x, grows
    along every segment. The segment of a curve that covers a corner is the one that ends next.
#}
{% macro gaps_between_curves(input, name, segments, pair) -%}
{%- set downward = ['along desc', 'side'] -%}
{{ name }}_pairs as (
{%- if input.listed %}
    select {{ sqlroc.leading(input.group_keys) }}model_a, model_b, place_a, place_b
    from sqlroc_groups cross join ({{ sqlroc.listed_pairs(input) }}) as sqlroc_pair_list
{%- else %}
    select {{ sqlroc.leading(input.group_keys, 'a') }}a.sqlroc_model as model_a, b.sqlroc_model as model_b, a.sqlroc_model as place_a, b.sqlroc_model as place_b
    from sqlroc_groups as a
    {{ sqlroc.join_on('sqlroc_groups', 'b', 'a', input.group_keys) }}
    where a.sqlroc_model < b.sqlroc_model
{%- endif %}
),

{{ name }}_sides as (
    select p.*, column1 as side, case when column1 = 1 then model_a else model_b end as side_model
    from {{ name }}_pairs as p cross join ({{ sqlroc.constant_rows([[1], [2]], ['column1']) }}) as sqlroc_two
),

{#- A segment of no length has no slope, and one that the next continues straight on needs no end of its own. #}

{{ name }}_bends as (
    select *
    from (
        select s.*, {{ sqlroc.neighbour('next', 'heading', input.curve_keys, ['along']) }} as next_heading
        from (
            select
                {{ sqlroc.leading(input.curve_keys) }}x0, y0, x1, y1, x1 + y1 as along,
                case when positives = 0 and negatives > 0 then 1 when negatives = 0 and positives > 0 then 2 end as heading
            from {{ segments }}
            where x1 + y1 > x0 + y0 + 1e-15 or x1 + y1 = 0
        ) as s
    ) as sqlroc_headed
    where coalesce(heading <> next_heading, true)
),

{{ name }}_corners as (
    select
        c.*
        {%- for side in [1, 2] %},
        count(case when side = {{ side }} then 1 end) {{ sqlroc.over(pair, downward) }} as passed_{{ side }}
        {%- endfor %}
    from (
        select {{ sqlroc.leading(pair, 'p') }}p.side as side, x0, y0, x1, y1, along
        from {{ name }}_bends as s
        {{ sqlroc.join_on(name ~ '_sides', 'p', 's', input.group_keys, ['p.side_model = s.sqlroc_model']) }}
    ) as c
),

{{ name }}_covered as (
    select
        {{ sqlroc.leading(pair) }}along
        {%- for side in [1, 2] %},
        {%- set covering = sqlroc.over(pair + ['passed_' ~ side], downward) %}
        case when passed_{{ side }} = 0 then 1
            else first_value(y1) {{ covering }} - (first_value(along) {{ covering }} - along) * first_value(coalesce((y1 - y0) / nullif(along - x0 - y0, 0), 0)) {{ covering }}
        end as y_{{ side }}
        {%- endfor %}
    from {{ name }}_corners
),

{{ name }} as (
    select {{ sqlroc.leading(pair) }}along, along - y_1 as x, y_1 as y, case when abs(y_1 - y_2) > 1e-12 then y_1 - y_2 else 0 end as gap
    from {{ name }}_covered
)
{%- endmacro %}
