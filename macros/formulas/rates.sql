{# Every rate, once. An undefined ratio is NULL. #}

{# SQL for the four counts, which are doubles, and for the classes' totals where those are at hand. #}
{% macro counts_of(tp='tp', fp='fp', tn='tn', fn='fn', p=none, n=none) %}
    {{ return({'tp': tp, 'fp': fp, 'tn': tn, 'fn': fn, 'p': p or '(' ~ tp ~ ' + ' ~ fn ~ ')',
        'n': n or '(' ~ fp ~ ' + ' ~ tn ~ ')', 'flagged': '(' ~ tp ~ ' + ' ~ fp ~ ')',
        'cleared': '(' ~ tn ~ ' + ' ~ fn ~ ')',
        'everyone': '(' ~ (p or tp ~ ' + ' ~ fn) ~ ' + ' ~ (n or fp ~ ' + ' ~ tn) ~ ')'}) }}
{% endmacro %}


{% macro over_total(numerator, denominator) -%}
    {{ numerator }} / nullif({{ denominator[1:-1]
            if denominator[0] == '(' and denominator[-1] == ')' and ')' not in denominator[:-1]
        else denominator }}, 0)
{%- endmacro %}


{# In the order of the results. MCC takes two roots, as a product of four large counts would overflow. #}
{% macro rate_formulas(c, beta=none) %}
    {% set recall, specificity, fpr = sqlroc.over_total(c.tp, c.p), sqlroc.over_total(c.tn, c.n),
        sqlroc.over_total(c.fp, c.n) %}
    {% set agreement = '(' ~ c.tp ~ ' * ' ~ c.tn ~ ' - ' ~ c.fp ~ ' * ' ~ c.fn ~ ')' %}
    {% set rates = {
        'precision': sqlroc.over_total(c.tp, c.flagged),
        'recall': recall,
        'sensitivity': recall,
        'specificity': specificity,
        'fpr': fpr,
        'npv': sqlroc.over_total(c.tn, c.cleared),
        'accuracy': sqlroc.over_total('(' ~ c.tp ~ ' + ' ~ c.tn ~ ')', c.everyone),
        'balanced_accuracy': '(' ~ recall ~ ' + ' ~ specificity ~ ') / 2',
        'f1': sqlroc.f_formula(c, '1'),
        'mcc': sqlroc.over_total(agreement, sqlroc.mcc_scale(c)),
        'kappa': sqlroc.over_total('2 * ' ~ agreement, sqlroc.kappa_scale(c)),
        'youden_j': recall ~ ' - ' ~ fpr,
        'lr_positive': sqlroc.over_total(recall, fpr),
        'lr_negative': sqlroc.over_total(sqlroc.over_total(c.fn, c.p), specificity),
        'flagged_rate': sqlroc.over_total(c.flagged, c.everyone),
    } %}
    {% if beta is not none %}{% do rates.update(f_beta=sqlroc.f_formula(c, sqlroc.beta_squared(beta))) %}{% endif %}
    {{ return(rates) }}
{% endmacro %}


{% macro beta_squared(beta) -%}
    {{ 'power(' ~ sqlroc.real_number(beta) ~ ', 2)' if beta is string else sqlroc.real_number(beta * beta) }}
{%- endmacro %}


{% macro f_formula(c, squared) -%}
    {{ sqlroc.over_total(('2' if squared == '1' else '(1 + ' ~ squared ~ ')') ~ ' * ' ~ c.tp,
        sqlroc.f_scale(c, squared)) }}
{%- endmacro %}


{% macro f_scale(c, squared) -%}
    {{ sqlroc.times(squared, c.p) }} + {{ c.flagged }}
{%- endmacro %}


{% macro mcc_scale(c) -%}
    sqrt({{ c.flagged }} * {{ c.cleared }}) * sqrt({{ c.p }} * {{ c.n }})
{%- endmacro %}


{% macro kappa_scale(c) -%}
    {{ c.flagged }} * {{ c.n }} + {{ c.p }} * {{ c.cleared }}
{%- endmacro %}


{# The rates that are proportions: the counts that are hits, and those that are misses. #}
{% macro proportions() %}{{ return({
    'precision': [['tp'], ['fp']],
    'recall': [['tp'], ['fn']],
    'sensitivity': [['tp'], ['fn']],
    'specificity': [['tn'], ['fp']],
    'fpr': [['fp'], ['tn']],
    'npv': [['tn'], ['fn']],
    'accuracy': [['tp', 'tn'], ['fp', 'fn']],
    'flagged_rate': [['tp', 'fp'], ['tn', 'fn']],
}) }}{% endmacro %}


{% macro rate_names() %}
    {{ return(sqlroc.rate_formulas(sqlroc.counts_of()) | list) }}
{% endmacro %}


{% macro lower_is_better() %}
    {{ return(['fpr', 'lr_negative', 'flagged_rate', 'expected_cost', 'brier', 'log_loss']) }}
{% endmacro %}
