{# Regrouping turns a row into one or more rows with one more key, so that no later stage needs to know of it. #}

{# `rows` joined to a small table, with more `columns` and `keys`. #}
{% macro copied(query, rows, name, table, keys, columns={}, where=[], note=none) %}
    {% set copies = sqlroc.extended(query, rows, name, columns, ['cross join ' ~ table], where, note, 'streamed') %}
    {{ return(dict(copies, curve_keys=rows.curve_keys + keys,
        columns=rows.columns + (keys + columns | list) | unique | list)) }}
{% endmacro %}


{#
    Slices and rolling windows. Rows that are alike are first folded into one, so that counts are copied and not cases.
    Slices fold further than the combinations of their columns do, so they come first.
#}
{% macro regrouped(query, input, rows) %}
    {% if input.slices %}
        {% set pays = rows.may_fold and not sqlroc.has_distinct_scores(input, rows) %}
        {% set rows = sqlroc.per_slice(query, input,
            sqlroc.folded(query, rows, spell=input.rolling is none) if pays else rows) %}
    {% endif %}
    {% if input.rolling is none %}{{ return(rows) }}{% endif %}
    {{ return(sqlroc.per_window(query, input, sqlroc.folded(query, rows) if rows.may_fold else rows)) }}
{% endmacro %}


{# Whether Python's probe found that few scores repeat. #}
{% macro has_distinct_scores(input, rows) %}
    {{ return(not rows.has_few_scores and (input.arguments.probed or {}).get('is_distinct', false)) }}
{% endmacro %}


{% macro per_model(query, input, rows, scored) %}
    {% set columns = {} %}
    {% for name in scored %}{% do columns.update({name: sqlroc.of_model(input, 'model', name)}) %}{% endfor %}
    {{ return(sqlroc.copied(query, rows, 'per_model',
        sqlroc.constant_column('models', 'model', range(1, input.scores | length + 1)), ['model'], columns)) }}
{% endmacro %}


{#
    The listed score's column `name`, for the model whose place is in `place`. Beside a 4-byte float, an integer would
    be narrowed.
#}
{% macro of_model(input, place, name='score') %}
    {% set types, options = input.scores | map(attribute='type') | unique | list, {} %}
    {% for score in input.scores %}
        {% set column = name ~ score.column[5:] %}
        {% do options.update(
            {loop.index: column if name != 'score' or score.type == 'double' or (types | length == 1 and score.type)
                else sqlroc.as_double(column) if score.type in ('half', 'single')
                else sqlroc.spell('widened_score', column)}) %}
    {% endfor %}
    {{ return(sqlroc.case_of(place, options)) }}
{% endmacro %}


{# Slice 0 is all rows. #}
{% macro per_slice(query, input, rows) %}
    {% set values, columns = {0: sqlroc.dialect().null_text}, input.slices | map(attribute='column') | list %}
    {% for column in columns %}{% do values.update({loop.index: sqlroc.as_text(column)}) %}{% endfor %}
    {{ return(sqlroc.copied(query, dict(rows, curve_keys=rows.curve_keys | reject('in', columns) | list), 'per_slice',
        sqlroc.constant_column('slices', 'slice', range(columns | length + 1)), ['slice', 'slice_value'],
        {'slice_value': sqlroc.case_of('slice', values)},
        note='Each row counts toward all rows, and toward one slice of each column.')) }}
{% endmacro %}


{#
    A period has a result if its window holds rows, even if it has none of its own, up to the last period in the data.
    To find that one, a distributed engine reads the rows again, as a window over all of them would run on one worker.
#}
{% macro per_window(query, input, rows) %}
    {% set reads_again = sqlroc.dialect().is_distributed and input.arguments.plan != 'group' %}
    {% set dated = sqlroc.extended(query, rows, 'dated',
        {'last_period': '(select max(own_period) from ' ~ rows.name ~ ')' if reads_again
            else sqlroc.of_group('max', 'own_period', [])}) %}
    {% set period = sqlroc.later_period(input, 'own_period', 'age') %}
    {{ return(sqlroc.copied(query, dict(dated, curve_keys=rows.curve_keys | reject('eq', 'own_period') | list),
        'per_window', sqlroc.numbers_below('periods_back', 'age', input.rolling), ['period'], {'period': period},
        ['(age = 0 or ' ~ period ~ ' <= last_period)'],
        'Each row counts toward its own period and those that follow.')) }}
{% endmacro %}
