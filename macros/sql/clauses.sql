{# Pieces of a query. #}

{# The SQL of the option that `value` names. A value that is SQL picks when the query runs. #}
{% macro choose(value, options) -%}
    {{ sqlroc.case_of(value, options, quoted=true) if value.is_scalar is defined else options[value] }}
{%- endmacro %}


{# The SQL that `options` has for each value of `column`. Options with the same SQL share a line. #}
{% macro case_of(column, options, quoted=false) -%}
    {%- set results = options.values() | unique(case_sensitive=true) | list -%}
    {%- if results | length == 1 -%} {{ results[0] }}
    {%- else -%}
        {%- set branches = [] -%}
        {%- for sql in results -%}
            {%- set values = [] -%}
            {%- for value, own in options.items() -%}
                {%- if own == sql -%}
                    {%- do values.append(value) -%}
                {%- endif -%}
            {%- endfor -%}
            {%- set listed = sqlroc.text_constants(values) if quoted else values | join(', ') -%}
            {%- do branches.append('when ' ~ column
                ~ (' = ' ~ listed if values | length == 1 else ' in (' ~ listed ~ ')') ~ ' then ' ~ sql) -%}
        {%- endfor -%}
        {%- set is_short = branches | join | length < 80 -%}
        case{% for branch in branches %}{{ ' ' if is_short else '\n            ' }}{{ branch }}{% endfor %}{{ ' ' if is_short else '\n        ' }}end
    {%- endif -%}
{%- endmacro %}


{# Always with its direction: a connection may have another default. #}
{% macro sorted_by(value, direction='asc', nulls='last') -%}
    {{ sqlroc.spell_for('sorted', nulls, [value, direction, nulls]) }}
{%- endmacro %}


{% macro all_sorted(values) %}
    {% set terms = [] %}
    {% for value in values %}{% do terms.append(sqlroc.sorted_by(value)) %}{% endfor %}
    {{ return(terms) }}
{% endmacro %}


{# A window. With an order, the default frame is a running one. #}
{% macro over(keys, order=[], frame='rows unbounded preceding') -%}
    {%- set parts = [] -%}
    {%- for key in keys %}{% do parts.append(sqlroc.spell('partition_key', key)) %}{% endfor -%}
    over ({{ 'partition by ' ~ parts | join(', ') if keys }}{{ ' ' if keys and order }}
    {{- 'order by ' ~ order | join(', ') ~ (' ' ~ frame if frame else '') if order }})
{%- endmacro %}


{# `value` in the row before ('lag') or after ('lead'); NULL at the ends. #}
{% macro neighbour(side, value, keys, order) -%}
    {%- set frames = sqlroc.dialect().neighbour_frames -%}
    {{ sqlroc.spell('neighbour', value, side, sqlroc.over(keys, order, 'rows ' ~ frames[side] if frames else none)) }}
{%- endmacro %}


{# The 'min', 'max' or 'sum' of `value` in each row's group. #}
{% macro of_group(aggregate, value, keys) -%}
    {%- if aggregate != 'sum' and sqlroc.dialect().extreme_by_sorting -%}
        {#- MariaDB would take a bare name for the alias of this very column. -#}
        {%- set key = 'coalesce(' ~ value ~ ')' -%}
        first_value({{ value }}) {{ sqlroc.over(keys, [key ~ ' desc' if aggregate == 'max' else sqlroc.sorted_by(key)],
            none) }}
    {%- else -%}
        {{ aggregate }}({{ value }}) {{ sqlroc.over(keys) }}
    {%- endif -%}
{%- endmacro %}


{% macro sum_where(condition, amount) -%}
    sum({{ 'case when ' ~ condition ~ ' then ' ~ amount ~ ' else 0 end' if condition else amount }})
{%- endmacro %}


{% macro value_where(condition, value) -%}
    {{ 'case when ' ~ condition ~ ' then ' ~ value ~ ' end' if condition else value }}
{%- endmacro %}


{#
    Joins `relation` as `alias` to the rows `left` within each group, the NULL group included. `kind` is join, left_join
    or full.
#}
{% macro join_on(relation, alias, left, keys, conditions=[], kind='join') %}
    {% set terms = [] %}
    {% for key in keys %}{% do terms.append(sqlroc.spell('same', left ~ '.' ~ key, alias ~ '.' ~ key)) %}{% endfor %}
    {% if not terms + conditions and kind != 'left_join' %}
        {{ return('cross join ' ~ relation ~ ' as ' ~ alias) }}
    {% endif %}
    {% set join = 'full join ' ~ relation if kind == 'full' else sqlroc.spell(kind, relation) %}
    {{ return(join ~ ' as ' ~ alias ~ '\n        on ' ~ ((terms + conditions) | join('\n        and ') or '1 = 1')) }}
{% endmacro %}


{# The kind of join for rows that all have a match: one that no planner runs as nested loops. #}
{% macro matching_join(kind='join') -%}
    {{ kind if sqlroc.dialect().has_safe_joins else 'full' }}
{%- endmacro %}


{% macro qualified(alias, names) %}
    {% set columns = {} %}
    {% for name in names %}{% do columns.update({name: alias ~ '.' ~ name}) %}{% endfor %}
    {{ return(columns) }}
{% endmacro %}
