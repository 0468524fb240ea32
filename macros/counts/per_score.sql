{#
    One row for each curve and distinct score, with its positives and negatives in every measure. Rows that cannot be
    used add to n_missing, under a NULL score. With `by_score` false, one row for each curve.
#}
{% macro per_score(query, input, rows, by_score=true, last=false, name='per_score', note=none) %}
    {% set rows = sqlroc.with_plain_labels(query, input, rows) %}
    {% set label = rows.label %}
    {% set is_in = sqlroc.class_conditions(label, label.column) if label else {} %}
    {% set is_known = label.column ~ ' is not null' if label else none %}
    {% set columns, cases = {}, [] %}
    {% for suffix, names in rows.measures.items() %}
        {% for class in ['positive', 'negative'] %}
            {% do columns.update({class ~ 's'
                ~ suffix: sqlroc.sum_of(rows, names[loop.index0],
                'score is not null' ~ (' and ' ~ is_in[class] if label else ''))}) %}
        {% endfor %}
    {% endfor %}
    {% for name in rows.cases %}{% do cases.append(rows.amounts[name]) %}{% endfor %}
    {% set missing = 'case when score is null' ~ (' or ' ~ label.column ~ ' is null' if label else '') ~ ' then '
        ~ cases | join(' + ') ~ ' else 0 end' %}
    {% set is_checked = label and label.get('is_checked', true) %}
    {% set riding = sqlroc.merged({'n_missing': ['sum', missing]},
        sqlroc.label_ends(label, label.column) if is_checked else {}, rows.riding) %}
    {% for class in (is_in if rows.get('names_classes') else []) %}
        {% do riding.update({class ~ '_name': ['min', sqlroc.value_where(is_in[class], sqlroc.plain_text('label'))]}) %}
    {% endfor %}
    {% for name, (aggregate, sql) in rows.ends.items() %}
        {% do columns.update({name: aggregate ~ '(' ~ sqlroc.value_where(is_known, sql) ~ ')'}) %}
    {% endfor %}
    {% set by = sqlroc.merged(sqlroc.as_they_are(rows.curve_keys),
        {'score': sqlroc.value_where(is_known, 'score')} if by_score else {}, sqlroc.as_they_are(rows.within)) %}
    {#- Told the order, PostgreSQL sorts once for the GROUP BY and the window, and not in one process. #}
    {% set is_sorted = by_score and sqlroc.dialect().groups_by_sorting and not rows.is_folded and not rows.within %}
    {% set counts = sqlroc.summed(query, dict(rows, riding=riding), name, by, columns, last=last, note=note,
        order_by=sqlroc.all_sorted(rows.curve_keys) + [sqlroc.along_curve()] if is_sorted else []) %}
    {{ return(dict(counts, columns=by | list + columns | list + riding | list,
        checks=rows.checks + (sqlroc.label_checks(label) if is_checked else []))) }}
{% endmacro %}


{% macro sum_of(rows, amount, condition) -%}
    {{ sqlroc.double_constant('0') if amount is none
        else sqlroc.as_double('count(' ~ sqlroc.value_where(condition, '1') ~ ')') if rows.amounts[amount] == '1'
        else sqlroc.sum_where(condition, rows.amounts[amount]) }}
{%- endmacro %}


{# The columns of each of `names` in every measure, such as tp and tp_squares. #}
{% macro in_every_measure(relation, names) %}
    {% set columns = [] %}
    {% for suffix in relation.measures %}
        {% for name in names %}
            {% do columns.append(name ~ suffix) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# A stage with `relation`'s columns, all empty, for each row of `from`, or once. `values` gives some of them SQL. #}
{% macro with_empty_rows(query, relation, name, values={}, from=none, note=none) %}
    {% set amounts, own, empty = sqlroc.in_every_measure(relation, ['positives', 'negatives', 'tp', 'fp', 'tn', 'fn'])
            + ['n_missing'],
        {}, [] %}
    {% for column in relation.columns + values | reject('in', relation.columns) | list %}
        {% set is_text = column.endswith('_name')
            or (column.startswith(('first_', 'last_')) and relation.label.is_spelt) %}
        {% do own.update({column: column if column in relation.columns else sqlroc.dialect().null_number}) %}
        {% do empty.append(values[column] if column in values
            else '0' if column in amounts
            else sqlroc.dialect()['null_text' if is_text else 'null_number']) %}
    {% endfor %}
    {% set sql = sqlroc.select(['*' if own | length == relation.columns | length else own], relation.name)
        ~ '\n    union all\n    ' ~ (sqlroc.select([empty], from) if from else 'select ' ~ empty | join(', ')) %}
    {{ return(dict(relation, name=sqlroc.add_stage(query, name, sql, note), columns=own | list)) }}
{% endmacro %}


{#
    `relation` with at least one row for each curve: only listed scores, and no keys at all, have a curve without any
    rows.
#}
{% macro with_every_curve(query, input, relation) %}
    {% if not relation.curve_keys %}{{ return(sqlroc.with_empty_rows(query, relation, 'with_empty_row')) }}{% endif %}
    {% if relation.curve_keys != ['model'] or not input.is_listed %}{{ return(relation) }}{% endif %}
    {{ return(sqlroc.with_empty_rows(query, relation, 'with_empty_rows', {'model': 'model'},
        sqlroc.constant_column('models', 'model', range(1, input.scores | length + 1)))) }}
{% endmacro %}
