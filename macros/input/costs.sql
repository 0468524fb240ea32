{#
    costs      the cost of each outcome, a number or SQL; none if they were not given
    row_costs  the outcomes whose cost is a column. Each is an amount, summed as the measures
               _flag_cost (the cost of a case if it is flagged) and _pass_cost (if it is not).
#}
{% macro read_costs(input) %}
    {% set arguments = input.arguments %}
    {% set costs = {'tp': arguments.get('cost_tp', 0), 'fp': arguments.get('cost_fp'),
        'tn': arguments.get('cost_tn', 0), 'fn': arguments.get('cost_fn')} %}
    {% if costs.fn is none and costs.fp is none and costs.tp == 0 and costs.tn == 0 %}
        {{ return({'costs': none, 'row_costs': [], 'faults': []}) }}
    {% endif %}
    {% do sqlroc.require('cost_fn', costs.fn, 'what one missed positive costs') %}
    {% do sqlroc.require('cost_fp', costs.fp, 'what one false alarm costs') %}
    {% set per_row, faults = [], [] %}
    {% set values, amounts, measures = dict(input.row_values), dict(input.amounts), dict(input.measures) %}
    {% for outcome, cost in costs.items() %}
        {% if sqlroc.is_column(cost) %}
            {% set name, column = 'cost_' ~ outcome, sqlroc.read_column(cost) %}
            {% if input.shape not in ('labels', 'unlabelled') %}
                {% do sqlroc.refuse(name
                    ~ ' cannot be a column with a table of counts: its rows are not single cases.') %}
            {% endif %}
            {% do per_row.append(outcome) %}
            {% do faults.extend(sqlroc.amount_faults(name, column, may_be_negative=outcome in ('tp', 'tn'),
                applies=sqlroc.cost_applies(input, outcome))) %}
            {% do values.update(
                {name: 'coalesce(' ~ sqlroc.number_or_null(column, sqlroc.as_double(column.value)) ~ ', 0)'}) %}
            {% do amounts.update({name: sqlroc.times(input.amounts[input.measures[''][0]], name)}) %}
        {% endif %}
    {% endfor %}
    {% for suffix, pair in {'_flag_cost': ['tp', 'fp'], '_pass_cost': ['fn', 'tn']}.items() %}
        {% if pair[0] in per_row or pair[1] in per_row %}
            {% do measures.update({suffix: ['cost_' ~ pair[0] if pair[0] in per_row else none,
                'cost_' ~ pair[1] if pair[1] in per_row else none]}) %}
        {% endif %}
    {% endfor %}
    {% set checks = [{'when': '(' ~ costs.fn ~ ' is null) <> (' ~ costs.fp ~ ' is null)',
                'message': ['cost_fn and cost_fp go together.']}]
            if costs.fn.is_optional is defined
        else [] %}
    {{ return({'costs': costs, 'row_costs': per_row, 'faults': faults, 'checks': input.checks + checks,
        'row_values': values, 'amounts': amounts, 'measures': measures}) }}
{% endmacro %}


{# A row needs only the costs of its own class, and only if it has a score. #}
{% macro cost_applies(input, outcome) -%}
    {%- set scored = [] -%}
    {%- for score in input.scores %}{% do scored.append(sqlroc.is_number(score)) %}{% endfor -%}
    ({{ scored | join(' or ') }})
    {%- if input.label %}
            and {{ 'not ' if outcome in ('fp', 'tn') }}({{ sqlroc.is_positive(input.label, input.label.value) }})
    {%- endif -%}
{%- endmacro %}
