{#
    Each rate as an expression for the user's own SELECT: {{ sqlroc.precision(tp='a', fp='b') }}.
    Counts become doubles first: integers divide badly and their products overflow.
#}

{% macro rate_expression(name, tp, fp, tn, fn, beta=none) -%}
    ({{ sqlroc.rate_formulas(
        sqlroc.counts_of(sqlroc.as_double(tp), sqlroc.as_double(fp), sqlroc.as_double(tn), sqlroc.as_double(fn)),
        beta)[name] }})
{%- endmacro %}

{% macro precision(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('precision', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro recall(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('recall', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro sensitivity(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('sensitivity', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro specificity(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('specificity', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro fpr(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('fpr', tp, fp, tn, fn) }}{% endmacro %}
{% macro npv(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('npv', tp, fp, tn, fn) }}{% endmacro %}
{% macro accuracy(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('accuracy', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro balanced_accuracy(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('balanced_accuracy', tp, fp, tn, fn) }}{% endmacro %}
{% macro f1(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('f1', tp, fp, tn, fn) }}{% endmacro %}
{% macro f_beta(tp='tp', fp='fp', tn='tn', fn='fn', beta=1) %}{{ sqlroc.rate_expression('f_beta', tp, fp, tn, fn, beta) }}{% endmacro %}
{% macro mcc(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('mcc', tp, fp, tn, fn) }}{% endmacro %}
{% macro kappa(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('kappa', tp, fp, tn, fn) }}{% endmacro %}
{% macro youden_j(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('youden_j', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro lr_positive(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('lr_positive', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro lr_negative(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('lr_negative', tp, fp, tn,
    fn) }}{% endmacro %}
{% macro flagged_rate(tp='tp', fp='fp', tn='tn', fn='fn') %}{{ sqlroc.rate_expression('flagged_rate', tp, fp, tn,
    fn) }}{% endmacro %}
