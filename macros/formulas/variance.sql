{#
    Every variance and covariance, once.

    A metric is a smooth function of four sums, its parts: u, the sum over positives of some term; p, the positives; v,
    the sum over negatives of a term; and n, the negatives. At a threshold u is tp and v is fp. The metric's gradient in
    those parts gives each case's influence on it, and the variance is the sum of the squared influences of the
    independent units: the cases, or the clusters. That is a quadratic form in the `moments`, the units' sums of
    products of parts, so one pass gives it.
#}

{# The parts of one `term`, as columns; on one `side`, where there are two. #}
{% macro parts_of(term, side='', shares_cases=true) %}
    {% set own = '' if shares_cases else side %}
    {{ return([term ~ '_pos' ~ side, 'n_positive' ~ own, term ~ '_neg' ~ side, 'n_negative' ~ own]) }}
{% endmacro %}


{% macro class_of_part(part) -%}
    {{ 'positives' if '_pos' in part else 'negatives' }}
{%- endmacro %}


{# What a case adds to a part, for each unit of its weight. #}
{% macro term_of_part(part) -%}
    {{ '1' if part.startswith(('n_positive', 'n_negative')) else part }}
{%- endmacro %}


{% macro moment_name(a, b) -%}
    {{ ([a, b] | sort | join('_x_')).replace('n_positive', 'pos').replace('n_negative', 'neg') }}
{%- endmacro %}


{% macro part_sums(parts) %}
    {% set sums = {} %}
    {% for part in parts %}
        {% do sums.update({part: 'sum(' ~ sqlroc.times(sqlroc.class_of_part(part), sqlroc.term_of_part(part)) ~ ')'}) %}
    {% endfor %}
    {{ return(sums) }}
{% endmacro %}


{# One row for each cluster, with its parts and `more`, which is name -> [aggregate, SQL]. #}
{% macro per_cluster(query, rows, parts, more={}) %}
    {{ return(dict(sqlroc.summed(query, rows, 'per_cluster', rows.curve_keys + ['cluster'],
            sqlroc.merged(sqlroc.part_sums(parts), sqlroc.as_aggregates(more)), last=false),
        is_per_unit=true)) }}
{% endmacro %}


{#
    One row for each curve, with the sums of the parts in `blocks`, the moments of each two parts in a block, and
    `more`. positive_units and negative_units count the cases or clusters that each class has, and `units` all clusters.
    Resamples need no products, and so no row for each cluster.
#}
{% macro moments(query, rows, blocks, more={}, sides=[''], with_products=true) %}
    {% set parts = blocks | sum(start=[]) | unique | list %}
    {% set is_clustered = 'cluster' in rows.within and with_products %}
    {% set units = sqlroc.per_cluster(query, rows, parts, more) if is_clustered and not rows.get('is_per_unit')
        else rows %}
    {% set columns = sqlroc.each_of('sum', parts) if is_clustered else sqlroc.part_sums(parts) %}
    {% for name in columns %}
        {% if not rows.curve_keys and sqlroc.term_of_part(name) == '1' %}
            {% do columns.update({name: 'coalesce(' ~ columns[name] ~ ', 0)'}) %}
        {% endif %}
    {% endfor %}
    {% for side in sides %}
        {% for class in ['positive', 'negative'] %}
            {% do columns.update({
                class ~ '_units' ~ side: sqlroc.as_double('count(case when n_' ~ class ~ side ~ ' > 0 then 1 end)')
                    if is_clustered
                else sqlroc.as_double('count(distinct case when resample = 0 and ' ~ class ~ 's > 0 then cluster end)')
                    if 'cluster' in rows.within
                else 'sum(' ~ class ~ 's' ~ sqlroc.measure(rows, '_cases') ~ ')'}) %}
        {% endfor %}
        {% if is_clustered %}
            {% do columns.update({'units'
                ~ side: sqlroc.as_double(
                'count(case when n_positive' ~ side ~ ' + n_negative' ~ side ~ ' > 0 then 1 end)')}) %}
        {% endif %}
    {% endfor %}
    {% set products = {} %}
    {% for block in (blocks if with_products else []) %}
        {% for a in block %}
            {% for b in block[loop.index0:] %}
                {% if is_clustered %}
                    {% do products.update({sqlroc.moment_name(a, b): 'sum(' ~ a ~ ' * ' ~ b ~ ')'}) %}
                {% elif sqlroc.class_of_part(a) == sqlroc.class_of_part(b) %}
                    {% do products.update({sqlroc.moment_name(a, b): 'sum('
                        ~ sqlroc.times(sqlroc.class_of_part(a) ~ sqlroc.measure(rows, '_squares'),
                        sqlroc.times(sqlroc.term_of_part(a), sqlroc.term_of_part(b)))
                        ~ ')'}) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {#- Without weights a case's square is itself, so some of these are sums that are there already. #}
    {% set names = {} %}
    {% for name, sql in products.items() %}
        {% for other, own in columns.items() %}
            {% if name not in names and own in (sql, 'coalesce(' ~ sql ~ ', 0)') %}
                {% do names.update({name: other}) %}
            {% endif %}
        {% endfor %}
        {% if name not in names %}{% do columns.update({name: sql}) %}{% do names.update({name: name}) %}{% endif %}
    {% endfor %}
    {% for name, (aggregate, sql) in more.items() %}
        {% do columns.update({name: aggregate ~ '(' ~ (name if is_clustered else sql) ~ ')'}) %}
    {% endfor %}
    {{ return(
        dict(sqlroc.summed(query, units, 'sums', rows.curve_keys, columns, last='resample' not in rows.curve_keys),
            sums=columns | list, moment_columns=names, is_clustered=is_clustered)) }}
{% endmacro %}


{# The moments of two lists of parts, as a table: none where independent cases make one zero. #}
{% macro moment_table(sums, parts, others=none) %}
    {% set table = [] %}
    {% for a in parts %}
        {% set row = [] %}
        {% for b in others or parts %}{% do row.append(sums.moment_columns.get(sqlroc.moment_name(a, b))) %}{% endfor %}
        {% do table.append(row) %}
    {% endfor %}
    {{ return(table) }}
{% endmacro %}


{# The same table for the row of a curve, or none if its cases are plain ones. #}
{% macro moments_at_threshold(curve) %}
    {% if '_own' in curve.measures %}
        {{ return([['tp_squares', 'tp_own', 'tp_cross', 'tp_other'],
            ['tp_own', 'n_positive_squares', 'fp_other', 'n_positive_other'],
            ['tp_cross', 'fp_other', 'fp_squares', 'fp_own'],
            ['tp_other', 'n_positive_other', 'fp_own', 'n_negative_squares']]) }}
    {% endif %}
    {% set squares = sqlroc.measure(curve, '_squares') %}
    {% set tp, p, fp, n = 'tp' ~ squares, 'n_positive' ~ squares, 'fp' ~ squares, 'n_negative' ~ squares %}
    {{ return([[tp, tp, none, none], [tp, p, none, none], [none, none, fp, fp], [none, none, fp, n]]) }}
{% endmacro %}


{#
    The sum of a[i] * b[j] * table[i][j] over `rows` and `columns`, which count from 0. A coefficient is SQL, or '0',
    '1' or '-1'.
#}
{% macro form(a, b, table, rows=[0, 1, 2, 3], columns=[0, 1, 2, 3]) -%}
    {%- set terms, is_square = [], a == b and rows == columns -%}
    {%- for i in rows %}{% for j in columns -%}
        {%- if table[i][j] and '0' not in (a[i], b[j]) and not (is_square and j < i) -%}
            {%- set factors = ([2] if is_square and i != j else []) + [a[i], b[j]] | reject('in', ['1', '-1']) | list
                + [table[i][j]] -%}
            {%- do terms.append(('- ' if (a[i] == '-1') != (b[j] == '-1') else '+ ') ~ factors | join(' * ')) -%}
        {%- endif -%}
    {%- endfor %}{% endfor -%}
    {%- set text = terms | join(' ' if terms | join | length < 90 else '\n            ') -%}
    {{ text[2:] if text.startswith('+') else text or '0' }}
{%- endmacro %}


{# n / (n - 1); NULL for a single unit, whose variance is unknown. #}
{% macro small_sample_factor(units) -%}
    case when {{ units }} > 1 then {{ units }} / ({{ units }} - 1) end
{%- endmacro %}


{# Beyond that, it stands for Student's t in place of the normal: the variance itself is uncertain. #}
{% macro few_units_factor(units, allowance='2.5') -%}
    case when {{ units }} > 1 then ({{ units }} + {{ allowance }}) / ({{ units }} - 1) end
{%- endmacro %}


{# Unequal weights make it more so. This is 1 for equal ones, and its constant holds the level in simulation. #}
{% macro uneven_weights_factor(sum, squares, cases) -%}
    coalesce(1 + 8 * ({{ squares }} / nullif({{ sum }} * {{ sum }}, 0) - 1 / nullif({{ cases }}, 0)), 1)
{%- endmacro %}


{#
    The covariance of two gradients. `factors` correct for few units: within the positives, within the negatives, and
    between them. Different ones are DeLong's (1988) and Obuchowski's (1997) for an AUC.
#}
{% macro covariance(a, b, table, factors) -%}
    {%- set between = [sqlroc.form(a, b, table, [0, 1], [2, 3])]
        + ([] if a == b else [sqlroc.form(a, b, table, [2, 3], [0, 1])]) -%}
    {%- set blocks = [[factors[0], sqlroc.form(a, b, table, [0, 1], [0, 1])],
        [factors[1], sqlroc.form(a, b, table, [2, 3], [2, 3])], [sqlroc.times('2' if a == b else '1', factors[2]),
        between | reject('eq', '0') | join('\n            + ') or '0']] -%}
    {%- set terms = [] -%}
    {%- for factor, sum in blocks -%}
        {%- if sum != '0' -%}
            {%- do terms.append(sqlroc.times(factor, '(' ~ sum ~ ')')) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ terms | join('\n            + ') or '0' }}
{%- endmacro %}


{# The terms of a variance that cannot cancel: the size against which what is left of it counts as rounding. #}
{% macro variance_scale(gradient, table) -%}
    {%- for i in range(4) %}{{ ' + ' if not loop.first }}{{ sqlroc.form(gradient, gradient, table, [i],
        [i]) }}{% endfor -%}
{%- endmacro %}


{% macro without_rounding(variance, scale) -%}
    case when {{ variance }} > 1e-12 * ({{ scale }}) then {{ variance }} when {{ variance }} is not null then 0 end
{%- endmacro %}
