{#
    The source's rows with one more column, `calibrated`: the probability that a fit gives each score.
    An isotonic fit is flat inside a block and past its ends, and a straight line between blocks.
    `calibrated` is NULL where the score is missing, or the row's group has no fit. On DuckDB the rows keep their order.
#}
{% macro calibrate(source=none, fit=none, method='isotonic') -%}
{%- set input = {} -%}
{%- do sqlroc.read_input(input, source, kwargs, outcomes=false) -%}
{%- do sqlroc.require('fit', fit, 'the table that fit_isotonic or fit_platt gave') -%}
{%- do sqlroc.require_choice('method', method, ['isotonic', 'platt']) -%}
{%- if input.listed %}{% do sqlroc.refuse('calibrate takes one score.') %}{% endif -%}
{%- set keys = input.source_keys -%}
{%- set fit_keys = input.groups | map(attribute='alias') | list + ['model'] -%}
{%- set value = sqlroc.as_double(input.scores[0].value) -%}
{%- set taken = {'sqlroc_low': 'min_score', 'sqlroc_high': 'max_score', 'sqlroc_level': 'probability'} if method == 'isotonic'
    else {'sqlroc_intercept': 'intercept', 'sqlroc_slope': 'slope'} -%}
{%- set same_group = [] -%}
{%- for key in keys %}{% do same_group.append(sqlroc.same(input.key_values[loop.index0], 'sqlroc_map.' ~ key, alike=false)) %}{% endfor -%}
with sqlroc_fit as (
    select {% for key in keys %}{{ fit_keys[loop.index0] }} as {{ key }}, {% endfor %}1 as sqlroc_found
        {%- for name, column in taken.items() %}, {{ sqlroc.nullable(sqlroc.as_double(column)) }} as {{ name }}{% endfor %}
    from {{ fit }}
),

sqlroc_neighbours as (
    select
        f.*,
        {%- if method == 'isotonic' %}
        {{ sqlroc.neighbour('next', 'sqlroc_low', keys, ['sqlroc_low']) }} as sqlroc_next_low,
        {{ sqlroc.neighbour('next', 'sqlroc_level', keys, ['sqlroc_low']) }} as sqlroc_next_level,
        case when row_number() {{ sqlroc.over(keys, ['sqlroc_low'], none) }} = 1 then -{{ sqlroc.infinity() }} else sqlroc_low end as sqlroc_from
        {%- else %}
        count(*) {{ sqlroc.over(keys) }} as sqlroc_fits
        {%- endif %}
    from sqlroc_fit as f
),

{%- set mixed = 'the fit holds several maps. Pass the group_by and model that it was made with.' %}

{{ sqlroc.guard(input, 'sqlroc_map', 'sqlroc_neighbours',
    [{'when': 'sqlroc_next_low <= sqlroc_high', 'message': [mixed]}] if method == 'isotonic' else
    [{'when': 'sqlroc_fits > 1', 'message': [mixed]},
     {'when': 'sqlroc_slope is null', 'message': ['the fit did not converge, so it cannot be applied. Try fit_isotonic.']}]) }}

{% if kwargs.get('problems_only') -%}
{{ sqlroc.result(input, none, {}) }}
{%- else -%}
select
    {{ sqlroc.columns_of_new_rows() }},
    case
        when not {{ sqlroc.is_number(input.scores[0].value) }} or coalesce(sqlroc_found, 0) = 0 then null
        {%- if method == 'isotonic' %}
        when {{ value }} <= sqlroc_high or sqlroc_next_low is null or abs(sqlroc_next_low) > {{ sqlroc.huge() }} then sqlroc_level
        when abs(sqlroc_high) > {{ sqlroc.huge() }} then sqlroc_next_level
        else sqlroc_level + (sqlroc_next_level - sqlroc_level) * ({{ value }} - sqlroc_high) / (sqlroc_next_low - sqlroc_high)
        {%- else %}
        {%- set logit = '(sqlroc_intercept + sqlroc_slope * ' ~ value ~ ')' %}
        when abs({{ logit }}) > 700 then case when {{ logit }} > 0 then 1 else 0 end
        else 1 / (1 + {{ sqlroc.exponential('-' ~ logit) }})
        {%- endif %}
    end as calibrated
from {{ sqlroc.join_to_fit(input.source ~ (' where ' ~ input.filters | join(' and ') if input.filters else ''), same_group, value if method == 'isotonic' else none) }}
{%- endif %}
{%- endmacro %}
