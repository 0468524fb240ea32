{# The columns of per_score for each row by itself, where grouping would merge too few to pay. It checks nothing. #}
{% macro per_row(query, rows) %}
    {% set amounts = {} %}
    {% for suffix, names in rows.measures.items() %}
        {% for class, outcome in {'positives': 'outcome', 'negatives': 'not outcome'}.items() %}
            {% do amounts.update({class
                ~ suffix: sqlroc.as_double(
                'case when ' ~ outcome ~ ' then ' ~ rows.amounts[names[loop.index0]] ~ ' else 0 end')}) %}
        {% endfor %}
    {% endfor %}
    {% set known = sqlroc.extended(query, rows, 'outcomes',
        {'outcome': sqlroc.value_where('score is not null', sqlroc.is_positive(rows.label, rows.label.column))}) %}
    {% set cases = sqlroc.then(query, known, 'cases', [rows.curve_keys, 'score', rows.within, amounts,
        {'n_missing': 'case when outcome is null then ' ~ rows.amounts[rows.cases[0]] ~ ' else 0 end'}]) %}
    {{ return(dict(cases, riding={'n_missing': ['sum', 'n_missing']}, checks=[])) }}
{% endmacro %}
