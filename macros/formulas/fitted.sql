{# Applying a stored fit. An isotonic one is flat inside a block and past its ends, and a straight line between blocks. #}

{# The fit as a checked stage. Its columns have the prefix sqlroc_, as they may meet the user's own. `keys` are its key columns. #}
{% macro fitted_map(query, input, keys) %}
    {% set is_isotonic, columns = input.arguments.method == 'isotonic', {} %}
    {% for key in keys %}{% do columns.update({'sqlroc_key_' ~ loop.index: key}) %}{% endfor %}
    {% set keys = columns | list %}
    {% for name, column in ({'low': 'min_score', 'high': 'max_score', 'level': 'probability'} if is_isotonic else {'intercept': 'intercept', 'slope': 'slope'}).items() %}
        {% set levels = input.scores[0].levels if column.endswith('score') else none %}
        {% do columns.update({'sqlroc_' ~ name: sqlroc.as_double(sqlroc.level_rank(column, levels) if levels else column)}) %}
    {% endfor %}
    {% set fit = {'name': sqlroc.add_stage(query, 'fit', sqlroc.select([columns, {'sqlroc_found': '1'}], input.arguments.fit | string)), 'riding': {}, 'checks': []} %}
    {% set upward, mixed = [sqlroc.sorted_by('sqlroc_low')], ['the fit holds several maps. Pass the group_by and model that it was made with.'] %}
    {% if not is_isotonic %}
        {{ return(sqlroc.checked(query, sqlroc.extended(query, fit, 'fits', {'sqlroc_fits': 'count(*) ' ~ sqlroc.over(keys)}), [{'when': 'sqlroc_fits > 1', 'message': mixed},
            {'when': 'sqlroc_slope is null', 'message': ['the fit did not converge, so it cannot be applied. Try fit_isotonic.']}], 'map', 'kept')) }}
    {% endif %}
    {{ return(sqlroc.checked(query, sqlroc.extended(query, fit, 'blocks', {
        'sqlroc_next_low': sqlroc.neighbour('lead', 'sqlroc_low', keys, upward), 'sqlroc_next_level': sqlroc.neighbour('lead', 'sqlroc_level', keys, upward),
        'sqlroc_from': 'case when row_number() ' ~ sqlroc.over(keys, upward, none) ~ ' = 1\n            then -' ~ sqlroc.dialect().infinity ~ ' else sqlroc_low end'}),
        [{'when': 'sqlroc_next_low <= sqlroc_high', 'message': mixed}], 'map', 'kept')) }}
{% endmacro %}


{#
    The join of rows to their fit. `keys` are the rows' SQL for its keys, whose types may differ, and `score` their score as a
    double. Where an outer join needs an equality, the rows must have the column sqlroc_row, of 1.
#}
{% macro join_to_fit(input, map, keys, score) -%}
    {%- set engine, terms = sqlroc.dialect(), [] -%}
    {%- for key in keys %}{% do terms.append(sqlroc.filled(engine.same_across_types or engine.same, [key, 'sqlroc_key_' ~ loop.index])) %}{% endfor -%}
    {%- if engine.outer_joins_need_equality %}{% do terms.append('sqlroc_row = sqlroc_found') %}{% endif -%}
    {%- set is_isotonic = input.arguments.method == 'isotonic' -%}
    {%- if is_isotonic -%}
        {%- do terms.extend([score ~ ' >= sqlroc_from'] + ([] if engine.has_asof_join else ['(sqlroc_next_low is null or ' ~ score ~ ' < sqlroc_next_low)'])) -%}
    {%- endif -%}
    {{ 'asof ' if is_isotonic and engine.has_asof_join }}left join {{ map.name }}
        on {{ terms | join('\n        and ') or '1 = 1' }}
{%- endmacro %}


{# The probability of the double `score`, in a row that is joined to its fit; NULL if it has none. #}
{% macro fitted_probability(input, score) -%}
    {%- set huge = sqlroc.double_constant('1e300') -%}
    case
        when {{ score }} is null or sqlroc_found is null then null
    {%- if input.arguments.method == 'isotonic' %}
        when {{ score }} <= sqlroc_high or sqlroc_next_low is null or abs(sqlroc_next_low) > {{ huge }} then sqlroc_level
        when abs(sqlroc_high) > {{ huge }} then sqlroc_next_level
        else sqlroc_level + (sqlroc_next_level - sqlroc_level) * ({{ score }} - sqlroc_high) / (sqlroc_next_low - sqlroc_high)
    {%- else %}
        {%- set logit = '(sqlroc_intercept + sqlroc_slope * ' ~ score ~ ')' %}
        when abs{{ logit }} > 700 then case when {{ logit }} > 0 then 1 else 0 end
        else 1 / (1 + {{ sqlroc.exp('-' ~ logit) }})
    {%- endif %}
    end
{%- endmacro %}
