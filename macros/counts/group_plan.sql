{# The portable plan: counts per score, then running sums from the highest score down. #}
{% macro group_plan(query, input, rows, wanted) %}
    {{ return(sqlroc.running_counts(query, input, sqlroc.counts_per_score(query, input, rows), wanted)) }}
{% endmacro %}


{# `top_score` is the column that holds the highest score of a row, where it stands for several. #}
{% macro running_counts(query, input, counts, wanted, top_score='score', order=none) %}
    {% set keys, along = counts.curve_keys, order or [sqlroc.along_curve()] %}
    {% set counts = sqlroc.with_every_curve(query, input, counts) if not order and (keys or not wanted.is_summed)
        else counts %}
    {% set sums = {} %}
    {% for suffix in counts.measures %}
        {% for class, flagged in [['positive', 'tp'], ['negative', 'fp']] %}
            {% do sums.update({flagged ~ suffix: 'sum(' ~ class ~ 's' ~ suffix ~ ') ' ~ sqlroc.over(keys, along)}) %}
            {% do sums.update({'n_' ~ class ~ suffix: sqlroc.of_group('sum', class ~ 's' ~ suffix, keys)}) %}
        {% endfor %}
    {% endfor %}
    {% if wanted.is_summed %}
        {% set used = {} %}
        {% for name, sql in sums.items() %}
            {% if name in wanted.uses %}
                {% do used.update({name: sql}) %}
            {% endif %}
        {% endfor %}
        {{ return(dict(sqlroc.extended(query, counts, 'running', used), has_totals=false)) }}
    {% endif %}
    {% for name, (aggregate, sql) in counts.riding.items() %}
        {% do sums.update({name: sqlroc.of_group(aggregate, sql, keys if name == 'n_missing' else [])}) %}
    {% endfor %}
    {% do sums.update(place='row_number() ' ~ sqlroc.over(keys, along, none)) %}
    {% if wanted.ends %}
        {% do sums.update({'top_score': top_score,
            'next_score': 'case when score is null then ' ~ sqlroc.of_group('max', top_score, keys)
                ~ '\n            else ' ~ sqlroc.neighbour('lead', top_score, keys, along) ~ ' end'}) %}
    {% endif %}
    {% set running = sqlroc.then(query, counts, 'running', [counts.columns | reject('in', sums) | list, sums],
        note='Cases at or above each score, and in all.') %}
    {{ return(dict(sqlroc.checked(query, running), riding={'n_missing': ['max', 'n_missing']}, has_totals=true)) }}
{% endmacro %}
