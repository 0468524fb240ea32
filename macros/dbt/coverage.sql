{# What a generic test had to judge by. #}

{# A SELECT of `columns` from a public macro's query. #}
{% macro of_result(columns, sql, where=[]) -%}
    {{ sqlroc.select(columns, '(\n' ~ sql ~ '\n) as sqlroc_result', where=where, margin=0) }}
{%- endmacro %}


{# The cases in each class and those left out, whatever their weights, as a part for `side_by_keys`. #}
{% macro case_counts(source, arguments, keys) %}
    {% set given = {} %}
    {% for name, value in arguments.items() %}
        {% if name in sqlroc.input_arguments() and name != 'digits' %}{% do given.update({name: value}) %}{% endif %}
    {% endfor %}
    {% if given.get('weight') %}
        {% set weight = sqlroc.read_column(given.weight).value %}
        {% do given.update(weight='case when ' ~ weight ~ ' = 0 then 0 else ' ~ weight ~ ' / ' ~ weight
            ~ ' end as weight') %}
    {% elif given.get('weighted') %}
        {% do given.update({'weighted': none, 'positives': 'positives_cases', 'negatives': 'negatives_cases'}) %}
    {% endif %}
    {{ return({'sql': sqlroc.confusion_matrix(source, threshold=none, **given), 'key_values': keys, 'columns': {
        'sqlroc_positives': 'tp + fn', 'sqlroc_negatives': 'fp + tn', 'sqlroc_missing': 'n_missing',
        'sqlroc_cases': 'tp + fn + fp + tn + n_missing'}}) }}
{% endmacro %}


{#
    One row for each value of `keys`, with the numbers of every part. A part has its `sql`, the `key_values` in it,
    and its `columns`. A union keeps NULL keys together, and has no join for a planner to get wrong.
#}
{% macro side_by_keys(keys, parts) %}
    {% set empty, selects = {}, [] %}
    {% for part in parts %}
        {% for name in part.columns %}{% do empty.update({name: sqlroc.null_double()}) %}{% endfor %}
    {% endfor %}
    {% for part in parts %}
        {% set columns = {} %}
        {% for key in keys %}{% do columns.update({key: part.key_values[loop.index0]}) %}{% endfor %}
        {% for name, null in empty.items() %}{% do columns.update({name: sqlroc.as_double(part.columns[name])
            if name in part.columns else null}) %}{% endfor %}
        {% do selects.append(sqlroc.of_result([columns], part.sql)) %}
    {% endfor %}
    {{ return(sqlroc.select([keys, sqlroc.each_of('max', empty | list)],
        '(\n' ~ selects | join('\nunion all\n') ~ '\n) as sqlroc_parts', group_by=keys, margin=0)) }}
{% endmacro %}
