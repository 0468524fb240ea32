{#
    Areas, as sums over the rows of a curve. `at` names a row's columns, as curve_columns does.

    A pair of cases is lost where the negative outranks the positive, and half lost in a tie. Losses are few for a good
    score, so they and their squares keep their digits.
#}

{# The names of a row's counts, and of the cases tied with it: its own, where each score has one row. #}
{% macro curve_columns(relation={}, side='') %}
    {% set tied = 'tied_' if relation.get('is_per_score') == false else '' %}
    {{ return({'tp': 'tp' ~ side, 'fp': 'fp' ~ side, 'positives': tied ~ 'positives' ~ side,
        'negatives': tied ~ 'negatives' ~ side}) }}
{% endmacro %}


{% macro negatives_above(at) -%}
    ({{ at.fp }} - {{ at.negatives }} / 2)
{%- endmacro %}


{% macro positives_below(at) -%}
    (n_positive - {{ at.tp }} + {{ at.positives }} / 2)
{%- endmacro %}


{# From the share of pairs that are lost. Rounding may take that just past 1. #}
{% macro auc_from(lost) -%}
    abs(1 - {{ lost }})
{%- endmacro %}


{% macro precision_at(at) -%}
    {{ sqlroc.rate_formulas(sqlroc.counts_of(at.tp, at.fp)).precision }}
{%- endmacro %}


{# The distance between the two classes' distributions, whose largest is KS. #}
{% macro gap_at(at) -%}
    abs({{ sqlroc.rate_formulas(sqlroc.counts_of(at.tp, at.fp, p='n_positive', n='n_negative')).youden_j }})
{%- endmacro %}


{# The aggregates behind `ranking_columns`: name -> [aggregate, SQL]. #}
{% macro ranking_sums(input, at, names) %}
    {% set sums = {'auc': {'pairs_lost': ['sum', 'positives * ' ~ sqlroc.negatives_above(at)]},
        'auc_error_bound': {'pairs_tied': ['sum', 'positives * ' ~ at.negatives]} if input.arguments.digits is not none
            else {},
        'average_precision': {'precision_sum': ['sum', 'positives * (' ~ sqlroc.precision_at(at) ~ ')']},
        'ks': {'ks': ['max', sqlroc.gap_at(at)]}} %}
    {% set wanted = {} %}
    {% for name in names %}{% do wanted.update(sums[name]) %}{% endfor %}
    {{ return(wanted) }}
{% endmacro %}


{# Rounding changes the order of no pair, and only ties some. Each of those is off by at most a half. #}
{% macro ranking_columns(input) %}
    {% set pairs = 'n_positive * n_negative' %}
    {% set columns = {'auc': sqlroc.ratio('abs(' ~ pairs ~ ' - pairs_lost)', pairs),
        'average_precision': sqlroc.ratio('precision_sum', 'n_positive'), 'ks': 'ks'} %}
    {% if input.arguments.digits is not none %}
        {% do columns.update(auc_error_bound='pairs_tied / 2 / nullif(' ~ pairs ~ ', 0)') %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}


{% macro as_aggregates(sums) %}
    {% set columns = {} %}
    {% for name, (aggregate, sql) in sums.items() %}
        {% do columns.update({name: aggregate ~ '(' ~ sql ~ ')'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#
    A partial area lies where one class's errors, as a share of it, are at most `width`. Each row spans the errors from
    `start` to `end`, evenly, as a tie is a slanted stretch. `own` is the class whose cases are summed, and `other` that
    one.
#}
{% macro partial_stretch(input, at) %}
    {% set specificity, sensitivity = input.arguments.min_specificity, input.arguments.min_sensitivity %}
    {% if (specificity is none) == (sensitivity is none) %}
        {% do sqlroc.refuse('partial_auc needs one of min_specificity and min_sensitivity.') %}
    {% endif %}
    {% set false_alarms = [sqlroc.ratio(at.fp ~ ' - ' ~ at.negatives, 'n_negative'),
        sqlroc.ratio(at.fp, 'n_negative')] %}
    {% set misses = [sqlroc.ratio('n_positive - ' ~ at.tp, 'n_positive'),
        sqlroc.ratio('n_positive - ' ~ at.tp ~ ' + ' ~ at.positives, 'n_positive')] %}
    {{ return({'width': '(1 - ' ~ sqlroc.real_number(sensitivity if specificity is none else specificity) ~ ')',
        'own': 'positive' if sensitivity is none else 'negative',
        'other': 'negative' if sensitivity is none else 'positive',
        'errors': false_alarms if sensitivity is none else misses,
        'other_errors': misses if sensitivity is none else false_alarms}) }}
{% endmacro %}


{# What a case adds to a partial area: the mean of how far its errors fall short of the width. #}
{% macro partial_share(width, start, end) -%}
    case
            when {{ end }} <= {{ width }} then {{ width }} - ({{ start }} + {{ end }}) / 2
            when {{ start }} < {{ width }} then power({{ width }} - {{ start }}, 2) / (2 * ({{ end }} - {{ start }}))
            when {{ start }} >= {{ width }} then 0
        end
{%- endmacro %}
