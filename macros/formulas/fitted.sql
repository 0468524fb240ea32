{#
    Applying a stored fit. An isotonic one is flat inside a block and past its ends, and a straight line between blocks.
#}

{#
    The fit as a checked stage. Its columns have the prefix sqlroc_, as they may meet the user's own. `keys` are its key
    columns.
#}
{% macro fitted_map(query, input, keys) %}
    {% set is_isotonic, columns = input.arguments.method == 'isotonic', {} %}
    {% for key in keys %}{% do columns.update({'sqlroc_key_' ~ loop.index: key}) %}{% endfor %}
    {% set keys = columns | list %}
    {% for name, column in ({'low': 'min_score', 'high': 'max_score', 'level': 'probability'} if is_isotonic
        else {'intercept': 'intercept', 'slope': 'slope'}).items() %}
        {% set levels = input.scores[0].levels if column.endswith('score') else none %}
        {% do columns.update(
            {'sqlroc_' ~ name: sqlroc.as_double(sqlroc.level_rank(column, levels) if levels else column)}) %}
    {% endfor %}
    {% set fit = {'name': sqlroc.add_stage(query, 'fit',
            sqlroc.select([columns, {'sqlroc_found': '1'}], input.arguments.fit | string)),
        'riding': {}, 'checks': []} %}
    {% set upward, mixed = [sqlroc.sorted_by('sqlroc_low')],
        ['the fit holds several maps. Pass the group_by and model that it was made with.'] %}
    {% if not is_isotonic %}
        {{ return(sqlroc.checked(query,
            sqlroc.extended(query, fit, 'counted_fits', {'sqlroc_fits': 'count(*) ' ~ sqlroc.over(keys)}),
            [{'when': 'sqlroc_fits > 1', 'message': mixed}, {'when': 'sqlroc_slope is null',
                'message': ['the fit did not converge, so it cannot be applied. Try fit_isotonic.']}],
            'map', 'kept')) }}
    {% endif %}
    {{ return(sqlroc.checked(query,
        sqlroc.extended(query, fit, 'blocks', {'sqlroc_next_low': sqlroc.neighbour('lead', 'sqlroc_low', keys, upward),
            'sqlroc_next_level': sqlroc.neighbour('lead', 'sqlroc_level', keys, upward),
            'sqlroc_block': 'row_number() ' ~ sqlroc.over([], sqlroc.all_sorted(keys) + upward, none),
            'sqlroc_from': 'case when row_number() ' ~ sqlroc.over(keys, upward, none) ~ ' = 1\n            then -'
                ~ sqlroc.dialect().infinity ~ ' else sqlroc_low end'}),
        [{'when': 'sqlroc_next_low <= sqlroc_high', 'message': mixed}], 'map', 'kept')) }}
{% endmacro %}


{#
    The join of rows to their fit. `keys` are the rows' SQL for its keys, whose types may differ, and `score` their
    score as a double. Where an outer join needs an equality, the rows must have the column sqlroc_row, of 1.
#}
{% macro join_to_fit(input, map, keys, score) -%}
    {%- set engine, terms = sqlroc.dialect(), [] -%}
    {%- set is_isotonic = input.arguments.method == 'isotonic' -%}
    {%- set is_searched = is_isotonic and engine.searches_lists -%}
    {%- for key in keys -%}
        {%- do terms.append(sqlroc.filled(engine.same_across_types or engine.same,
            [key, ('sqlroc_span_' if is_searched else 'sqlroc_key_') ~ loop.index])) -%}
    {%- endfor -%}
    {%- if is_searched %}{{ return(sqlroc.join_by_search(map, terms, score)) }}{% endif -%}
    {%- if engine.outer_joins_need_equality %}{% do terms.append('sqlroc_row = sqlroc_found') %}{% endif -%}
    {%- if is_isotonic -%}
        {%- do terms.extend([score ~ ' >= sqlroc_from',
            '(sqlroc_next_low is null or ' ~ score ~ ' < sqlroc_next_low)']) -%}
    {%- endif -%}
    left join {{ map.name }}
        on {{ terms | join('\n        and ') or '1 = 1' }}
{%- endmacro %}


{# DuckDB finds a row's block by halving a list of where they start. An ASOF join would sort all the rows. #}
{% macro join_by_search(map, same_keys, score) -%}
    cross join (
        select
            list(sqlroc_from order by sqlroc_block asc) as sqlroc_starts,
            [1 << power for power in range(cast(floor(log2(count(*) + 1)) as bigint), -1, -1)] as sqlroc_steps
        from {{ map.name }}
    ) as sqlroc_search
    {%- if same_keys %}
    left join (
        select {% for key in same_keys %}sqlroc_key_{{ loop.index }} as sqlroc_span_{{ loop.index }}, {% endfor -%}
            min(sqlroc_block) as sqlroc_first, max(sqlroc_block) as sqlroc_last
        from {{ map.name }}
        group by all
    ) as sqlroc_spans
        on {{ same_keys | join('\n        and ') }}
    {%- endif %}
    left join {{ map.name }}
        on sqlroc_block = list_reduce(sqlroc_steps, lambda sqlroc_at, sqlroc_step: sqlroc_at + if(
            {{ 'sqlroc_at + sqlroc_step <= sqlroc_last and ' if same_keys }}sqlroc_starts[sqlroc_at + sqlroc_step] <= {{ score }}, sqlroc_step, 0), {{ 'sqlroc_first' if same_keys else sqlroc.as_whole('1') }})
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
