{#
    groups, slices   for each: value, name, alias, and the column that it has in the rows
    time, cluster    columns, or none
    group_keys       the columns that tell results apart: the groups, the slice and the period
    curve_keys       the same, and the model: one curve each
#}
{% macro read_keys(arguments) %}
    {% set groups, slices = sqlroc.read_key_list('group_by', arguments.group_by, 'group_'),
        sqlroc.read_key_list('slice_by', arguments.slice_by, 'slice_') %}
    {% if slices | length > 50 %}
        {% do sqlroc.refuse('slice_by lists ' ~ slices | length ~ ' columns; the limit is 50.') %}
    {% endif %}
    {% if arguments.time is none %}
        {% do sqlroc.require_absent(arguments, ['every', 'rolling'], 'without time') %}
    {% endif %}
    {% set time = none if arguments.time is none else sqlroc.read_column(arguments.time) %}
    {% set group_keys = groups | map(attribute='column') | list + (['slice', 'slice_value'] if slices else [])
        + (['period'] if time else []) %}
    {% set has_models = arguments.model is not none
        or (arguments.score is not none and arguments.score is not string and arguments.get('predicted') is none) %}
    {{ return({'groups': groups, 'slices': slices, 'time': time, 'every': arguments.every or 'day',
        'rolling': arguments.rolling,
        'cluster': none if arguments.cluster is none else sqlroc.read_column(arguments.cluster),
        'group_keys': group_keys, 'curve_keys': group_keys + (['model'] if has_models else []),
        'faults': sqlroc.time_faults(time) if time else []}) }}
{% endmacro %}


{% macro read_key_list(argument, given, prefix) %}
    {% set columns, titles = [], [] %}
    {% for item in sqlroc.as_list(given) %}
        {% set column = sqlroc.read_column(item) %}
        {% if column.name in columns | map(attribute='name') | list %}
            {% do sqlroc.refuse(argument ~ ' lists ' ~ column.name ~ ' twice.') %}
        {% endif %}
        {% set title = column.alias.strip('"`') | lower %}
        {% if argument == 'group_by' and title in titles %}
            {% do sqlroc.refuse('group_by would give two columns called ' ~ title ~ ". Name one: '" ~ column.name
                ~ " as other_name'.") %}
        {% endif %}
        {% do titles.append(title) %}
        {% do columns.append(dict(column, column=prefix ~ loop.index)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro time_faults(time) %}
    {% set message = 'time ' ~ time.name ~ ' holds values that are not dates or timestamps. Cast it to one of those.' %}
    {% if time.type in ('date', 'timestamp', 'instant') %}{{ return([]) }}{% endif %}
    {% if time.type %}{% do sqlroc.refuse(message) %}{% endif %}
    {% set is_time = sqlroc.spell('is_time', time.value) %}
    {{ return([{'when': time.value ~ ' is not null and not (' ~ is_time ~ ')', 'message': message}] if is_time
        else []) }}
{% endmacro %}
