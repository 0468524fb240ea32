{# Costs, and counts restated for another prevalence. #}

{# What each class is multiplied by under `prevalence`. #}
{% macro class_factors(input) %}
    {% set prevalence = input.arguments.get('prevalence') %}
    {% if prevalence is none %}{{ return({}) }}{% endif %}
    {% set factors, share = {}, sqlroc.real_number(prevalence) %}
    {% for class, wanted in [['positive', share], ['negative', '(1 - ' ~ share ~ ')']] %}
        {% do factors.update({class
            ~ '_factor': sqlroc.if_given(prevalence,
            wanted ~ ' * (n_positive + n_negative) / nullif(n_' ~ class ~ ', 0)', '1')}) %}
    {% endfor %}
    {{ return(factors) }}
{% endmacro %}


{# `sql`, a count or cost of one `outcome`, restated. The factors are columns, unless they are given. #}
{% macro restated(input, outcome, sql, factors=none) -%}
    {%- set factor = ('positive' if outcome in ('tp', 'fn') else 'negative') ~ '_factor' -%}
    {{ sql if input.arguments.get('prevalence') is none
        else '(' ~ sql ~ ' * ' ~ (factors[factor] if factors else factor) ~ ')' }}
{%- endmacro %}


{#
    The counts of a curve's row, as rate_formulas takes them. `cells` replaces some. Whole counts equal their totals,
    which saves a sum.
#}
{% macro restated_counts(input, cells={}, factors=none) %}
    {% set counts = [] %}
    {% for outcome in ['tp', 'fp', 'tn', 'fn'] %}
        {% do counts.append(sqlroc.restated(input, outcome, cells.get(outcome, outcome), factors)) %}
    {% endfor %}
    {{ return(sqlroc.counts_of(*(counts
        + (['n_positive', 'n_negative'] if input.is_whole and input.arguments.get('prevalence') is none else [])))) }}
{% endmacro %}


{# With `magnitude`, gains count as costs too: the size against which rounding is judged. #}
{% macro total_cost(input, cells={}, factors=none, magnitude=false) -%}
    {%- set terms = [] -%}
    {%- for outcome, cost in input.costs.items() -%}
        {%- set amount = sqlroc.restated(input, outcome,
                    outcome ~ ('_flag_cost' if outcome in ('tp', 'fp') else '_pass_cost'), factors)
                if outcome in input.row_costs
            else sqlroc.restated(input, outcome, cells.get(outcome, outcome), factors) ~ ' * '
                ~ sqlroc.real_number(cost) -%}
        {%- if cost != 0 or outcome == 'fn' -%}
            {%- do terms.append('abs(' ~ amount ~ ')' if magnitude else amount) -%}
        {%- endif -%}
    {%- endfor -%}
    ({{ terms | join(' + ') }})
{%- endmacro %}
