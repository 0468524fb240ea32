{#
    The finished query: a comment on what it computes from what, the stages, and a SELECT of the keys and of those
    `columns` that the macro declares, in the declared order. `order` follows the keys, and names columns as
    r.name, which no group's name can hide; none means that `relation` is in order already. The keys in
    `unordered` are left to `order`.
#}
{% macro result(query, input, relation, columns, order=[], where=[], per_model=true, unordered=[]) %}
    {% set keys, terms = sqlroc.result_keys(input, per_model and 'model' in relation.curve_keys, unordered) %}
    {% set shown = sqlroc.declared_columns(input, columns) %}
    {% for group in input.groups %}
        {% if group.name | lower in (keys | list)[input.groups | length:] + shown | list %}
            {% do sqlroc.refuse('group_by column ' ~ group.name ~ " has the name of a result column. Give it another: '"
                ~ group.name ~ ' as ' ~ group.name ~ "_group' (from Python, inside sqlroc.expr).") %}
        {% endif %}
    {% endfor %}
    {% if query.problems_only %}
        {% do sqlroc.checked(query, relation) %}
        {{ return(sqlroc.whole_query(query, input, sqlroc.first_problem(query))) }}
    {% endif %}
    {% set own = {} %}
    {% for name, sql in shown.items() %}{% do own.update({sqlroc.own_name(name): sql}) %}{% endfor %}
    {% set conditions = [sqlroc.failing(relation.checks, 0, where | join(' and '))] if relation.checks else where %}
    {{ return(sqlroc.whole_query(query, input, sqlroc.select([keys, own], relation.name ~ ' as r', where=conditions,
        order_by=[] if order is none else terms + order, margin=0))) }}
{% endmacro %}


{% macro whole_query(query, input, closing) -%}
{{ sqlroc.heading(input) }}
with {{ query.stages.values() | join(',\n\n') }}

{{ closing }}{{ sqlroc.dialect().closing }}
{%- endmacro %}


{% macro heading(input) -%}
    {%- set table = input.source.replace('"', '').replace('`', '') -%}
    {%- set facts = ['Source: ' ~ (sqlroc.inert(table) if table == sqlroc.inert(table, ' _.-') else 'as below')] -%}
    {%- set roles = {'Score': input.scores, 'Label': [input.label], 'Weight': [input.weight],
        'Cluster': [input.cluster], 'By': input.groups + input.slices + [input.time, input.model]} -%}
    {%- for role, columns in roles.items() -%}
        {%- set names = columns | select | map(attribute='name') | list -%}
        {%- if names %}{% do facts.append(role ~ ': ' ~ sqlroc.inert(names | join(', '))) %}{% endif -%}
    {%- endfor -%}
/* sqlroc {{ input.about.name }}: {{ input.about.summary[0] | lower }}{{ input.about.summary[1:] }}
   {{ facts | join('. ') }}. */
{%- endmacro %}


{# The keys as the result shows them, and the terms that put them in order. Listed scores and slices keep theirs. #}
{% macro result_keys(input, with_model, unordered) %}
    {% set keys, names = {}, {0: sqlroc.dialect().null_text} %}
    {% for group in input.groups %}{% do keys.update({group.alias: group.column}) %}{% endfor %}
    {% if input.slices %}
        {% for slice in input.slices %}{% do names.update({loop.index: sqlroc.text_constant(slice.name)}) %}{% endfor %}
        {% do keys.update(slice_column=sqlroc.case_of('r.slice', names)) %}
        {% do keys.update(slice_value='slice_value') %}
    {% endif %}
    {% if input.time %}{% do keys.update(period='period') %}{% endif %}
    {% if with_model %}{% do keys.update(model=sqlroc.model_name(input)) %}{% endif %}
    {{ return([keys, sqlroc.all_sorted(sqlroc.qualified('r',
        input.group_keys | reject('in', unordered) | list + (['model'] if with_model else [])).values())]) }}
{% endmacro %}


{# Counts are doubles inside the chain. Where they must be whole, the result has them as integers. #}
{% macro declared_columns(input, columns) %}
    {% set shown = {} %}
    {% for names, kind, help in input.about.columns %}
        {% for name in names.split() %}
            {% if name in columns %}
                {% set is_whole = kind == 'whole' or (kind == 'count' and input.is_whole)
                    or (kind == 'cases' and input.cases_are_whole) %}
                {% do shown.update({name: sqlroc.as_whole(columns[name]) if is_whole
                    else sqlroc.as_level(input, columns[name]) if kind == 'score'
                    else columns[name]}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(shown) }}
{% endmacro %}


{# Declarations of the columns that many macros give: their names, their kind, and their help. #}
{% macro class_count_columns() %}{{ return([
    ['n_positive n_negative', 'count', 'The cases in each class.'],
    sqlroc.missing_column(),
]) }}{% endmacro %}


{% macro missing_column() %}
    {{ return(['n_missing', 'cases', 'The rows left out.']) }}
{% endmacro %}
