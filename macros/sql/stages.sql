{#
    A query is a chain of stages. A stage is described by a dict, called a relation, which the next one is made from:

    name        what to read it by
    curve_keys  the columns that tell its curves apart
    riding      columns that are carried along to be checked or reported: name -> [aggregate, SQL]
    checks      what must hold of those, until a stage raises the error
#}

{#
    With `problems_only`, no check fails the query. Its result is then the first problem, of the 'first' guard or of
    'all'.
#}
{% macro new_query(problems_only=none) %}
    {{ return({'stages': {}, 'guards': [], 'problems_only': problems_only}) }}
{% endmacro %}


{#
    Adds a stage, and gives its name. Where the engine can be told, a stage whose `use` is 'kept' is computed once,
    a 'streamed' one is never stored, and the columns of a 'fenced' one are computed once for each row.
#}
{% macro add_stage(query, name, sql, note=none, use=none) %}
    {% set opening = sqlroc.dialect()['streamed' if use == 'fenced' else use] if use else 'as' %}
    {% set closing = sqlroc.dialect().fence if use == 'fenced' else '' %}
    {% set taken = namespace(name='sqlroc_' ~ name) %}
    {% for number in range(2, 99) %}
        {% if taken.name not in query.stages %}
            {% do query.stages.update({taken.name: ('/* ' ~ note ~ ' */\n' if note else '') ~ taken.name ~ ' ' ~ opening
                ~ ' (\n    ' ~ sql ~ closing ~ '\n)'}) %}
            {{ return(taken.name) }}
        {% endif %}
        {% set taken.name = 'sqlroc_' ~ name ~ '_' ~ number %}
    {% endfor %}
{% endmacro %}


{# The items of a select list. Each of `columns` is a name, a list of names, or a dict of name -> SQL. #}
{% macro select_items(columns) %}
    {% set items = [] %}
    {% for part in columns %}
        {% if part is mapping %}
            {% for name, sql in part.items() %}
                {% do items.append(name if sql == name else sql ~ ' as ' ~ name) %}
            {% endfor %}
        {% else %}
            {% do items.extend([part] if part is string else part) %}
        {% endif %}
    {% endfor %}
    {{ return(items) }}
{% endmacro %}


{# A SELECT. Short items share a line. #}
{% macro select(columns, from, joins=[], where=[], group_by=[], order_by=[], margin=4) -%}
    {%- set items, lines, indent = sqlroc.select_items(columns), [], '\n' ~ ' ' * margin -%}
    {%- for item in items -%}
        {%- if lines and item | length <= 50 and loop.previtem | length <= 50
            and lines[-1] | length + item | length <= 100 -%}
            {%- do lines.append(lines.pop() ~ ', ' ~ item) -%}
        {%- else -%}
            {%- do lines.append(item) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set listed = items | join(', ') -%}
    select{{ ' ' ~ listed if listed | length <= 108 and '\n' not in listed
        else indent ~ '    ' ~ lines | join(',' ~ indent ~ '    ') }}
    {{- indent }}from {{ ([from] + joins) | join(indent) }}
    {{- indent ~ 'where ' ~ where | join(indent ~ '    and ') if where }}
    {{- indent ~ 'group by ' ~ group_by | join(', ') if group_by }}
    {{- indent ~ 'order by ' ~ order_by | join(', ') if order_by }}
{%- endmacro %}


{# The next stage: `columns` of `relation`, which is called `alias` if there is one. #}
{% macro then(query, relation, name, columns, joins=[], where=[], group_by=[], alias=none, note=none, use=none,
    order_by=[]) %}
    {% set sql = sqlroc.select(columns, relation.name ~ (' as ' ~ alias if alias else ''), joins, where, group_by,
        order_by) %}
    {{ return(dict(relation, name=sqlroc.add_stage(query, name, sql, note, use))) }}
{% endmacro %}


{# `relation` with more columns, if there are any. #}
{% macro extended(query, relation, name, columns, joins=[], where=[], note=none, use=none) %}
    {% if not (columns or joins or where or use) %}{{ return(relation) }}{% endif %}
    {{ return(sqlroc.then(query, relation, name, ['*', columns], joins, where, note=note, use=use)) }}
{% endmacro %}


{#
    One row for each value of `by`, with the aggregates in `columns` and what rides along. `by` is a list of
    names, or a dict of name -> SQL. If it is the `last` such stage, each row learns of the faults in all others.
#}
{% macro summed(query, relation, name, by, columns, last=true, joins=[], where=[], note=none, use=none, order_by=[]) %}
    {% set carried, riding = {}, {} %}
    {% for column, (aggregate, sql) in relation.riding.items() %}
        {% set value = aggregate ~ '(' ~ sql ~ ')' %}
        {% do carried.update({column: ('coalesce(' ~ value ~ ', 0)' if not by else value) if column == 'n_missing'
            else sqlroc.of_group(aggregate, value, []) if last and by else value}) %}
        {% do riding.update({column: [aggregate, column]}) %}
    {% endfor %}
    {% set is_computed = by is mapping and by.values() | list != by | list %}
    {% set summed = sqlroc.then(query, relation, name, [by, columns, carried], joins, where,
        (range(1, by | length + 1) if is_computed else by) | list, note=note, use=use, order_by=order_by) %}
    {{ return(dict(summed, riding=riding)) }}
{% endmacro %}


{# `relation` with the `columns` of `other`, which has one row for each of its `keys`. #}
{% macro joined(query, relation, name, other, columns, keys, kind='join') %}
    {{ return(sqlroc.then(query, relation, name, ['a.*', sqlroc.qualified('b', columns)],
        [sqlroc.join_on(other.name, 'b', 'a', keys, kind=sqlroc.matching_join(kind))], alias='a')) }}
{% endmacro %}


{# Several dicts as one, in their order. #}
{% macro merged() %}
    {% set whole = {} %}
    {% for part in varargs %}{% do whole.update(part) %}{% endfor %}
    {{ return(whole) }}
{% endmacro %}


{# name -> name, as `summed` and `select` take columns that pass through. #}
{% macro as_they_are(names) %}
    {% set columns = {} %}
    {% for name in names %}{% do columns.update({name: name}) %}{% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# name -> `aggregate` of it. #}
{% macro each_of(aggregate, names) %}
    {% set columns = {} %}
    {% for name in names %}{% do columns.update({name: aggregate ~ '(' ~ name ~ ')'}) %}{% endfor %}
    {{ return(columns) }}
{% endmacro %}
