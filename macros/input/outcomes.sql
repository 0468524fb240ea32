{#
    shape        'labels', 'score counts', 'threshold counts', or 'unlabelled'
    row_values   the source's columns that the amounts need, by their names in the rows
    amounts      what a row adds, by name, as SQL on those
    measures     suffix -> the amounts that it adds as a positive and as a negative. '' is the count itself.
                 Under weights a variance needs _cases and _squares too. Fractions summed in two orders differ
                 in the last digit, so "total less flagged" would miss zero: _rows says when a class is used up.
    is_whole     whether each row is one case
#}
{% macro read_outcomes(about, arguments) %}
    {% set shape = sqlroc.shape_of(about, arguments) %}
    {% set outcomes = {'shape': shape, 'label': sqlroc.read_label(arguments) if shape == 'labels' else none,
        'weight': none if arguments.weight is none else sqlroc.read_column(arguments.weight),
        'is_weighted': arguments.weight is not none or arguments.weighted == true,
        'cases_are_whole': shape == 'threshold counts' or (shape != 'score counts' and arguments['count'] is none)} %}
    {% set values, faults, nonzero = {}, [], [] %}
    {% for name in ['count', 'positives', 'negatives', 'tp', 'fp', 'tn', 'fn'] %}
        {% if arguments[name] is not none %}
            {% set column = sqlroc.read_column(arguments[name]) %}
            {% set is_left_out = sqlroc.read_column(sqlroc.as_list(arguments.score)[0]).value ~ ' is null'
                    if arguments.weighted
                else none %}
            {% set column = dict(column, value='case when ' ~ is_left_out ~ ' then 0 else ' ~ column.value ~ ' end')
                    if is_left_out
                else column %}
            {% do values.update({'cases' if name == 'count' else name: sqlroc.as_double(column.value)}) %}
            {% do faults.extend(sqlroc.amount_faults(name, column,
                ' A table from score_counts with weight is read back with weighted=true.'
                        if shape == 'score counts' and not arguments.weighted
                    else '')) %}
            {% if shape != 'threshold counts' and not arguments.weighted %}
                {% do nonzero.append(sqlroc.is_not_zero(column)) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% for name in (
        ['positives_cases', 'negatives_cases', 'positives_squares', 'negatives_squares'] if arguments.weighted
            else []) %}
        {% do values.update({name: sqlroc.as_double(name)}) %}
        {% do faults.extend(sqlroc.amount_faults(name, sqlroc.read_column(name))) %}
    {% endfor %}
    {% set nonzero = ['(' ~ nonzero | join(' or ') ~ ')'] if nonzero else [] %}
    {% if outcomes.weight %}
        {% do values.update(weight=sqlroc.number_or_null(outcomes.weight, sqlroc.as_double(outcomes.weight.value))) %}
        {% do nonzero.append('(' ~ sqlroc.is_not_zero(outcomes.weight) ~ ')') %}
        {% if sqlroc.dialect().reads_any_text_as_number %}
            {% do faults.extend(sqlroc.text_faults('weight', outcomes.weight)) %}
        {% endif %}
    {% endif %}
    {{ return(sqlroc.merged(outcomes,
        {'row_values': values, 'faults': faults, 'nonzero': nonzero,
            'is_whole': shape in ('labels', 'unlabelled') and not values},
        sqlroc.amounts_of(shape, values))) }}
{% endmacro %}


{% macro shape_of(about, arguments) %}
    {% if about.get('needs_outcomes') == false %}
        {{ return(
            'score counts' if arguments.positives is not none and arguments.negatives is not none else 'unlabelled') }}
    {% endif %}
    {% set shapes, found = {'labels': ['label'], 'score counts': ['positives', 'negatives'],
            'threshold counts': ['tp', 'fp', 'tn', 'fn']},
        [] %}
    {% for shape, names in shapes.items() %}
        {% for name in names %}
            {% if arguments[name] is not none and shape not in found %}
                {% do found.append(shape) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if found | length != 1 %}
        {% do sqlroc.refuse('give the outcomes in one way: label; or positives and negatives; or tp, fp, tn and fn.') %}
    {% endif %}
    {% set shape = found[0] %}
    {% for name in shapes[shape] %}
        {% do sqlroc.require(name, arguments[name], shapes[shape] | join(', ') ~ ' go together') %}
    {% endfor %}
    {% if shape != 'labels' %}
        {% do sqlroc.require_absent(arguments, ['positive', 'count', 'id', 'predicted'], 'with a table of counts') %}
    {% endif %}
    {% if shape == 'threshold counts' %}
        {% do sqlroc.require_absent(arguments, ['weight', 'cluster', 'digits', 'slice_by', 'rolling', 'resamples'],
            'with counts per threshold') %}
        {% if sqlroc.as_list(arguments.score) | length > 1 %}
            {% do sqlroc.refuse('counts per threshold describe one score; stack several tables and pass model.') %}
        {% endif %}
    {% endif %}
    {% if arguments.weighted and (shape != 'score counts' or arguments.weight is not none) %}
        {% do sqlroc.refuse(
            'weighted reads back a table from score_counts: it needs positives and negatives, and no weight.') %}
    {% endif %}
    {{ return(shape) }}
{% endmacro %}


{% macro is_not_zero(column) -%}
    {{ column.value }} is null or {{ column.value }} <> 0
{%- endmacro %}


{% macro amounts_of(shape, values) %}
    {% if shape == 'threshold counts' %}{{ return({'amounts': {}, 'measures': {}}) }}{% endif %}
    {% set classes = ['positives', 'negatives'] if shape == 'score counts' else ['cases', 'cases'] %}
    {% set amounts, measures = {}, {} %}
    {% for class in classes %}
        {% set cases = class if class in values else '1' %}
        {% set weight = sqlroc.without_underflow('weight', '1e-150') %}
        {% set own = {'': sqlroc.times(cases, 'weight'), '_cases': cases,
                    '_squares': sqlroc.times(cases, 'power(' ~ weight ~ ', 2)')}
                if 'weight' in values
            else {'': class, '_cases': class ~ '_cases', '_squares': class ~ '_squares'} if 'positives_cases' in values
            else {'': cases} %}
        {% if values %}{% do own.update(_rows='1' if class == 'cases' else 'sign(' ~ class ~ ')') %}{% endif %}
        {% for suffix, sql in own.items() %}
            {% set name = class ~ suffix if class != 'cases'
                else suffix[1:] ~ ('_read' if suffix == '_rows' else '')
                    or ('weight' if 'weight' in values else 'cases') %}
            {% do amounts.update({name: sql}) %}
            {% do measures.update({suffix: measures.get(suffix, []) + [name]}) %}
        {% endfor %}
    {% endfor %}
    {{ return({'amounts': amounts, 'measures': measures}) }}
{% endmacro %}


{# The suffix under which a measure is found: without weights, cases and squares are the count itself. #}
{% macro measure(input, suffix) -%}
    {{ suffix if suffix in input.measures }}
{%- endmacro %}
