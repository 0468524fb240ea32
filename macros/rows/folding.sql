{#
    Folds the rows that are alike into one, with the sums of their amounts. A label is then spelt out once for
    each folded row, and not for every case. `score` may be SQL that tells fewer of them apart.
#}
{% macro folded(query, rows, score='score', spell=true, use=none, note=none) %}
    {% set label = rows.label %}
    {% set scores = {'score': score} if 'score' in rows.columns and score else {} %}
    {% set by = sqlroc.merged(sqlroc.as_they_are(rows.curve_keys), scores,
        sqlroc.as_they_are(rows.within + ([label.column] if label else []))) %}
    {% set sums = {} %}
    {% for name, sql in rows.amounts.items() %}
        {% do sums.update({name: sqlroc.as_double('count(*)') if sql == '1' else 'sum(' ~ sql ~ ')'}) %}
    {% endfor %}
    {% set more, ends = {}, {} %}
    {% for name, (aggregate, sql) in rows.ends.items() %}
        {% do more.update({name: aggregate ~ '(' ~ sql ~ ')'}) %}
        {% do ends.update({name: [aggregate, name]}) %}
    {% endfor %}
    {% set spells = spell and label and label.is_spelt and label.column == 'label' %}
    {% set spelling = {'spelling': sqlroc.spelling('label')} if spells else {} %}
    {% set folded = sqlroc.summed(query, rows, 'folded', by, sqlroc.merged(spelling, sums, more), last=false, note=note,
        use=use) %}
    {{ return(dict(folded, amounts=sqlroc.as_they_are(sums), ends=ends, is_folded=true,
        label=dict(label, column='spelling') if spells else label,
        columns=by | list + spelling | list + sums | list + more | list + folded.riding | list)) }}
{% endmacro %}


{# `rows` with new SQL for some of its columns. #}
{% macro with_replaced(query, rows, name, replaced, dropped=[], note=none, use='fenced') %}
    {% set columns = sqlroc.merged(sqlroc.as_they_are(rows.columns | reject('in', dropped) | list), replaced) %}
    {{ return(dict(sqlroc.then(query, rows, name, [columns], note=note, use=use), columns=columns | list)) }}
{% endmacro %}
