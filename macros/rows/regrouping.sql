{# Regrouping turns a row into one or more rows with one more key, so that no later stage needs to know of it. #}

{# `rows` joined to a small table, with more `columns` and `keys`. #}
{% macro copied(query, rows, name, table, keys, columns={}, where=[], note=none) %}
    {% set copies = sqlroc.extended(query, rows, name, columns, ['cross join ' ~ table], where, note, 'streamed') %}
    {{ return(dict(copies, curve_keys=rows.curve_keys + keys, columns=rows.columns + (keys + columns | list) | unique | list)) }}
{% endmacro %}


{# Slices and rolling windows. Rows that are alike are first folded into one, so that counts are copied and not cases. #}
{% macro regrouped(query, input, rows) %}
    {% if not input.slices and input.rolling is none %}{{ return(rows) }}{% endif %}
    {% set rows = rows if not rows.may_fold or (sqlroc.has_distinct_scores(input, rows) and input.rolling is none) else sqlroc.folded(query, rows) %}
    {% set rows = sqlroc.per_window(query, input, rows) if input.rolling is not none else rows %}
    {{ return(sqlroc.per_slice(query, input, rows) if input.slices else rows) }}
{% endmacro %}


{# Whether Python's probe found that few scores repeat. #}
{% macro has_distinct_scores(input, rows) %}
    {{ return(not rows.has_few_scores and (input.arguments.probed or {}).get('is_distinct', false)) }}
{% endmacro %}


{% macro per_model(query, input, rows, scored) %}
    {% set columns = {} %}
    {% for name in scored %}{% do columns.update({name: sqlroc.of_model(input, 'model', name)}) %}{% endfor %}
    {{ return(sqlroc.copied(query, rows, 'per_model', sqlroc.constant_column('models', 'model', range(1, input.scores | length + 1)), ['model'], columns)) }}
{% endmacro %}


{# The listed score's column `name`, for the model whose place is in `place`. Beside a 4-byte float, an integer would be narrowed. #}
{% macro of_model(input, place, name='score') %}
    {% set types, options = input.scores | map(attribute='type') | unique | list, {} %}
    {% for score in input.scores %}
        {% set column = name ~ score.column[5:] %}
        {% do options.update({loop.index: column if name != 'score' or score.type == 'double' or (types | length == 1 and score.type)
            else sqlroc.as_double(column) if score.type in ('half', 'single') else sqlroc.spell('widened_score', column)}) %}
    {% endfor %}
    {{ return(sqlroc.case_of(place, options)) }}
{% endmacro %}


{# Slice 0 is all rows. #}
{% macro per_slice(query, input, rows) %}
    {% set values, columns = {0: sqlroc.dialect().null_text}, input.slices | map(attribute='column') | list %}
    {% for column in columns %}{% do values.update({loop.index: sqlroc.as_text(column)}) %}{% endfor %}
    {{ return(sqlroc.copied(query, dict(rows, curve_keys=rows.curve_keys | reject('in', columns) | list), 'per_slice',
        sqlroc.constant_column('slices', 'slice', range(columns | length + 1)), ['slice', 'slice_value'],
        {'slice_value': sqlroc.case_of('slice', values)}, note='Each row counts toward all rows, and toward one slice of each column.')) }}
{% endmacro %}


{# Only periods that have rows of their own get a result. #}
{% macro per_window(query, input, rows) %}
    {% set others = rows.curve_keys | reject('eq', 'own_period') | list %}
    {% set copies = sqlroc.copied(query, dict(rows, curve_keys=others), 'windows', sqlroc.numbers_below('periods_back', 'age', input.rolling), ['period'],
        {'period': sqlroc.later_period(input, 'own_period', 'age')}, ['(age = 0 or own_period is not null)'],
        'Each row counts toward its own period and those that follow.') %}
    {% set periods = sqlroc.add_stage(query, 'periods', 'select distinct own_period from ' ~ rows.name) %}
    {{ return(sqlroc.extended(query, copies, 'per_window', {}, where=['(age = 0 or ' ~ sqlroc.spell('is_among', 'period', 'own_period', periods) ~ ')'], use='streamed')) }}
{% endmacro %}
