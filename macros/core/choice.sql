{# Choosing a threshold: what to maximise, under which constraints, and how ties are settled. #}

{% macro read_choice(input, metric, min_precision, min_recall, min_specificity, max_flagged) -%}
    {%- set rates = {} -%}
    {%- do sqlroc.add_restated_rates(rates, input) -%}
    {%- set conditions = [] -%}
    {%- set cost_given = none if input.costs is none else '1' if 'fn' in input.row_costs else input.costs.fn -%}
    {%- set defaults = [(cost_given, 'cost')] if input.costs is not none else [] -%}
    {%- for name, bound, default in [('min_recall', min_recall, 'specificity'), ('min_precision', min_precision, 'recall'),
        ('min_specificity', min_specificity, 'recall'), ('max_flagged', max_flagged, 'recall')] if bound is not none -%}
        {%- do sqlroc.check_number(input, name, bound, 'amount' if name == 'max_flagged' else 'share') -%}
        {%- set value = sqlroc.real_number(bound) -%}
        {%- set met = 'tp + fp <= ' ~ value ~ ' * (1 + 1e-12)' if name == 'max_flagged' else rates[name[4:]] ~ ' >= ' ~ value ~ ' - 1e-12' -%}
        {%- do conditions.append('(' ~ value ~ ' is null or ' ~ met ~ ')' if bound.is_optional is defined else met) -%}
        {%- do defaults.append((bound, default)) -%}
    {%- endfor -%}

    {%- set objectives = {} -%}
    {%- for name, sql in rates.items() %}{% do objectives.update({name: '-' ~ sql if name in ('fpr', 'lr_negative', 'flagged_rate') else sql}) %}{% endfor -%}
    {%- do objectives.update(closest_topleft='-sqrt(power(1 - ' ~ rates.recall ~ ', 2) + power(' ~ rates.fpr ~ ', 2))') -%}
    {%- if input.costs is not none %}{% do objectives.update(cost='-' ~ sqlroc.total_cost(input)) %}{% endif -%}
    {%- if metric == 'cost' and input.costs is none %}{% do sqlroc.refuse("metric 'cost' needs cost_fn and cost_fp.") %}{% endif -%}
    {%- if metric == 'f_beta' and input.beta is none %}{% do sqlroc.refuse("metric 'f_beta' needs beta.") %}{% endif -%}

    {%- if metric.is_scalar is defined -%}
        {%- do sqlroc.check_choice(input, 'metric', metric, objectives | list) -%}
        {%- for name, needed, value in [('cost', 'cost_fn and cost_fp', cost_given), ('f_beta', 'beta', input.beta)] if value is not none -%}
            {%- do input.checks.append({'when': metric ~ " = '" ~ name ~ "' and " ~ value ~ ' is null', 'message': ["metric '" ~ name ~ "' needs " ~ needed ~ '.']}) -%}
        {%- endfor -%}
        {%- set named -%}
            case when {{ metric }} is not null then {{ metric }}{% for given, default in defaults %} when {{ given }} is not null then '{{ default }}'{% endfor %} else 'youden_j' end
        {%- endset -%}
        {%- set objective -%}
            case {{ named }}{% for name, sql in objectives.items() %} when '{{ name }}' then {{ sql }}{% endfor %} end
        {%- endset -%}
    {%- else -%}
        {%- set metric = metric or (defaults[0][1] if defaults else 'youden_j') -%}
        {%- do sqlroc.require_choice('metric', metric, objectives | list) -%}
        {%- set named, objective = sqlroc.text_literal(metric), objectives[metric] -%}
    {%- endif -%}

    {#- Where one more false alarm is always worse, only rows that add a positive can win or tie. -#}
    {%- set costs = input.costs or {} -%}
    {%- set turns_only = metric in ('youden_j', 'balanced_accuracy', 'accuracy', 'closest_topleft')
        or (metric == 'cost' and (costs.fp.is_above_cost_tn is defined or (costs.fp is number and costs.tn is number and costs.fp > costs.tn))) -%}
    {%- do input.update(choice={
        'metric': named, 'objective': objective, 'conditions': conditions, 'detail': 'turns' if turns_only else 'all',
        'scale': 'case when ' ~ named ~ " = 'cost' then " ~ sqlroc.total_cost(input, magnitude=true) ~ ' else 1 + abs(objective) end' if costs else '1 + abs(objective)'}) -%}
{%- endmacro %}


{#
    One row of `relation` per curve, with n_tied. Where no threshold qualifies it is the "flag nobody"
    row, with n_tied 0. Among equals the fewest false alarms win, then the most hits: that row is
    beaten by none on one error without losing on the other, and of such rows it flags fewest.
#}
{% macro chosen_rows(input, name, relation) -%}
{%- set keys, choice = input.curve_keys, input.choice -%}
{{ name }}_scored {{ sqlroc.kept() }} (
    select c.*, {{ 'case when ' ~ choice.conditions | join(' and ') ~ ' then ' ~ choice.objective ~ ' end' if choice.conditions else choice.objective }} as objective
    from {{ relation }} as c
    {%- if input.shape == 'threshold counts' %}
    where score is not null or tp + fp = 0
    {%- elif choice.detail == 'turns' %}
    where positives > 0 or score is null
    {%- endif %}
),
{%- set ties = '(objective >= best - 1e-12 * (' ~ choice.scale ~ ') or (best is null and score is null))' %}

{{ name }}_ties as (
{%- if sqlroc.keeps_stages() %}
    select c.*
    from {{ name }}_scored as c
    {{ sqlroc.join_on('(select ' ~ sqlroc.leading(keys) ~ 'max(objective) as best from ' ~ name ~ '_scored ' ~ sqlroc.group_by(keys) ~ ')', 'b', 'c', keys) }}
    where {{ ties }}
{%- else %}
{#- One reading, and no worker sees the whole curve: first the best of each thousandth of it. #}
{%- set part = sqlroc.as_whole('floor(1000 * coalesce(' ~ sqlroc.flagged_rate() ~ ', 0))') %}
    select *
    from (
        select c.*, {{ sqlroc.group_max('objective', keys) }} as best
        from (select c.*, {{ sqlroc.group_max('objective', keys + [part]) }} as best_nearby from {{ name }}_scored as c) as c
        where objective >= best_nearby - 1e-12 * ({{ choice.scale }}) or score is null
    ) as c
    where {{ ties }}
{%- endif %}
),

{{ name }}_tied as (
    select c.*, count(objective) {{ sqlroc.over(keys) }} as n_tied, -{{ sqlroc.group_max('-fp', keys) }} as fewest_fp
    from {{ name }}_ties as c
),

{{ name }} as (
    select *
    from (
        select c.*, row_number() {{ sqlroc.over(keys, [sqlroc.sorted_by('score')], none) }} as tie_place
        from {{ name }}_tied as c
        where fp <= fewest_fp * (1 + 1e-12)
    ) as sqlroc_fewest
    where tie_place = 1
)
{%- endmacro %}


{% macro add_choice_columns(columns, input) -%}
    {%- set own = {} -%}
    {%- do sqlroc.add_threshold_columns(own, input) -%}
    {%- do columns.update(metric=input.choice.metric, feasible='n_tied > 0', n_tied=sqlroc.as_whole('n_tied')) -%}
    {%- for name, sql in own.items() %}{% do columns.update({name: 'case when n_tied > 0 then ' ~ sql ~ ' end'}) %}{% endfor -%}
    {%- do columns.update(n_missing='n_missing') -%}
{%- endmacro %}
