{# Choosing a threshold: what to maximise, under which constraints, and how ties are settled. #}

{# Each constraint, and what is maximised under it unless `metric` says otherwise. #}
{% macro constraints() %}{{ return({
    'min_recall': 'specificity', 'min_npv': 'specificity', 'min_precision': 'recall',
    'min_specificity': 'recall', 'max_flagged': 'recall', 'max_flagged_rate': 'recall',
}) }}{% endmacro %}


{% macro choice_arguments() %}
    {{ return(sqlroc.merged(
        {'metric': none, 'min_precision': none, 'min_recall': none, 'min_specificity': none, 'max_flagged': none},
        sqlroc.cost_arguments(),
        {'beta': none, 'prevalence': none, 'confidence': none, 'min_npv': none, 'max_flagged_rate': none})) }}
{% endmacro %}


{#
    metric     SQL for its name
    objective  what the best row has most of; NULL in a row that does not qualify
    merges, refine   what `curve` may leave out
#}
{% macro read_choice(input, keys) %}
    {% set arguments, checks = input.arguments, [] %}
    {% set metric, most = arguments.get('metric'), arguments.get('max_flagged') %}
    {% set cost_given = none if not input.costs else '1' if 'fn' in input.row_costs else input.costs.fn %}
    {% set defaults = [[cost_given, 'cost']] if input.costs else [] %}
    {% for name, default in sqlroc.constraints().items() %}
        {% if arguments.get(name) is not none %}{% do defaults.append([arguments[name], default]) %}{% endif %}
    {% endfor %}
    {% set needs = [['cost', 'cost_fn and cost_fp', cost_given], ['f_beta', 'beta', arguments.get('beta')]] %}
    {% for name, needed, value in needs %}
        {% if metric == name and value is none %}
            {% do sqlroc.refuse("metric '" ~ name ~ "' needs " ~ needed ~ '.') %}
        {% endif %}
        {% if metric.is_scalar is defined and value.is_optional is defined %}
            {% do checks.append({'when': metric ~ " = '" ~ name ~ "' and " ~ value ~ ' is null',
                'message': ["metric '" ~ name ~ "' needs " ~ needed ~ '.']}) %}
        {% endif %}
    {% endfor %}
    {% if most is not none %}
        {% do checks.extend(sqlroc.flag_limit_checks(most, arguments.get('prevalence'))) %}
    {% endif %}

    {% set objectives = sqlroc.objectives(input) %}
    {% if metric is not none %}
        {% do checks.extend(sqlroc.check_choice('metric', metric, objectives | list)) %}
    {% endif %}
    {% if metric.is_scalar is defined %}
        {% set branches = [] %}
        {% for given, default in defaults %}
            {% do branches.append(' when ' ~ given ~ " is not null then '" ~ default ~ "'") %}
        {% endfor %}
        {% set named = 'case when ' ~ metric ~ ' is not null then ' ~ metric ~ branches | join
            ~ " else 'youden_j' end" %}
        {{ return({'metric': named, 'checks': checks, 'merges': 'nothing', 'refine': none,
            'is_cost': none if not input.costs else named ~ " = 'cost'",
            'objective': sqlroc.value_where(sqlroc.meets_constraints(input),
                sqlroc.case_of('chosen_by', objectives, quoted=true))}) }}
    {% endif %}
    {% set metric = metric or (defaults[0][1] if defaults else 'youden_j') %}
    {% set costs = input.costs or {} %}
    {% set has_plain_costs = metric == 'cost' and costs.values() | reject('number') | list == [] %}
    {#- Where one more false alarm is always worse, only rows that add a positive can win or tie. #}
    {% set is_strict = metric in ('youden_j', 'balanced_accuracy', 'accuracy', 'closest_topleft')
        or (has_plain_costs and costs.fp > costs.tn) %}
    {% set is_monotone = metric not in ('kappa', 'flagged_rate', 'cost')
        or (has_plain_costs and costs.fp >= costs.tn and costs.fn >= costs.tp) %}
    {{ return(
        {'metric': sqlroc.text_constant(metric), 'checks': checks, 'is_cost': 'true' if metric == 'cost' else none,
            'objective': sqlroc.value_where(sqlroc.meets_constraints(input), objectives[metric]),
            'merges': 'negatives' if is_strict and arguments.get('min_npv') is none else 'nothing',
            'refine': sqlroc.may_hold_best(input, metric, keys) if is_monotone else none}) }}
{% endmacro %}


{% macro flag_limit_checks(most, prevalence) %}
    {% set share = 'max_flagged is a number of cases. For a share of them, pass max_flagged_rate.' %}
    {% set units = 'max_flagged counts these rows, and prevalence describes another population. '
        ~ 'Pass max_flagged_rate, or a weight in place of prevalence.' %}
    {% if most is number and 0 < most and most < 1 %}{% do sqlroc.refuse(share) %}{% endif %}
    {% if prevalence is not none and most.is_optional is undefined %}{% do sqlroc.refuse(units) %}{% endif %}
    {{ return(([{'when': most ~ ' > 0 and ' ~ most ~ ' < 1', 'message': [share]}] if most is string else [])
        + ([{'when': most ~ ' is not null and ' ~ prevalence ~ ' is not null', 'message': [units]}]
                if prevalence is not none
            else [])) }}
{% endmacro %}


{# Each metric as something to maximise. `cells` and `factors` are as for restated_counts. #}
{% macro objectives(input, cells={}, factors=none) %}
    {% set rates, objectives = sqlroc.rate_formulas(sqlroc.restated_counts(input, cells, factors),
            input.arguments.get('beta')),
        {} %}
    {% for name, sql in rates.items() %}
        {% do objectives.update({name: '-' ~ sql if name in sqlroc.lower_is_better() else sql}) %}
    {% endfor %}
    {% do objectives.update(closest_topleft='-sqrt(power(1 - ' ~ rates.recall ~ ', 2) + power(' ~ rates.fpr
        ~ ', 2))') %}
    {% if input.costs %}{% do objectives.update(cost='-' ~ sqlroc.total_cost(input, cells, factors)) %}{% endif %}
    {{ return(objectives) }}
{% endmacro %}


{# `fewest` are the cells to judge a limit on flags by, where those differ from `cells`. #}
{% macro meets_constraints(input, cells={}, factors=none, fewest={}, slack='1e-12') -%}
    {%- set conditions = [] -%}
    {%- for name in sqlroc.constraints() -%}
        {%- set bound = input.arguments.get(name) -%}
        {%- if bound is not none -%}
            {%- set c = sqlroc.restated_counts(input, fewest if name.startswith('max') else cells, factors) -%}
            {%- set value = sqlroc.real_number(bound) -%}
            {%- set met = c.flagged ~ ' <= ' ~ value ~ ' * (1 + ' ~ slack ~ ')' if name == 'max_flagged'
                else sqlroc.rate_formulas(c)[name[4:]]
                    ~ (' <= ' ~ value ~ ' + ' if name.startswith('max') else ' >= ' ~ value ~ ' - ') ~ slack -%}
            {%- do conditions.append('(' ~ value ~ ' is null or ' ~ met ~ ')' if bound.is_optional is defined
                else met) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ conditions | join('\n            and ') }}
{%- endmacro %}


{# No threshold inside a merged row can beat the one that would catch all its positives and none of its negatives. #}
{% macro may_hold_best(input, metric, keys) -%}
    {%- set factors = sqlroc.class_factors(input) -%}
    {%- set corner = {'fp': 'abs(fp - negatives)', 'tn': '(tn + negatives)'} -%}
    {%- set start = dict(corner, tp='(tp - positives)', fn='(fn + positives)') -%}
    {%- set reached = sqlroc.value_where(sqlroc.meets_constraints(input, factors=factors),
        sqlroc.objectives(input, factors=factors)[metric]) -%}
    {%- set hoped = sqlroc.objectives(input, corner, factors)[metric] -%}
    {%- set may_qualify = sqlroc.meets_constraints(input, corner, factors, start, '1e-9') -%}
    coalesce({{ may_qualify ~ '\n            and ' if may_qualify }}{{ hoped }}
                + 1e-9 * {{ sqlroc.total_cost(input, factors=factors, magnitude=true) if metric == 'cost'
                    else '(1 + abs(' ~ hoped ~ '))' }}
            >= max({{ reached }}) {{ sqlroc.over(keys) }}, true)
{%- endmacro %}


{# The curve that a choice needs, from `rows`. #}
{% macro curve_for_choice(query, input, rows, choice, ends=false, cohort=false) %}
    {{ return(sqlroc.curve(query, input, dict(rows, checks=choice.checks + rows.checks), choice.merges, choice.refine,
        ends, cohort)) }}
{% endmacro %}


{#
    `curve` with is_best for its rows that are equally good, or else for its opening row, whose `objective` is then
    NULL.
#}
{% macro with_best(query, input, curve, choice) %}
    {% set named = {} if choice.objective.count('chosen_by') == 0 else {'chosen_by': choice.metric} %}
    {% set curve = sqlroc.extended(query, sqlroc.with_class_factors(query, input, curve), 'named', named) %}
    {% set scored = sqlroc.extended(query, curve, 'objective',
        {'objective': sqlroc.value_where('(score is not null or tp + fp = 0)', choice.objective)
                if curve.get('is_closed')
            else choice.objective}) %}
    {% set size = '(1 + abs(objective))' if not choice.is_cost
        else sqlroc.total_cost(input, magnitude=true) if choice.is_cost == 'true'
        else 'case when ' ~ choice.is_cost ~ ' then ' ~ sqlroc.total_cost(input, magnitude=true)
            ~ ' else 1 + abs(objective) end' %}
    {% set best = sqlroc.extended(query, scored, 'best',
        {'best': sqlroc.of_group('max', 'objective', curve.curve_keys)}) %}
    {{ return(dict(best,
        is_best='(objective >= best - 1e-12 * ' ~ size
            ~ '\n        or (best is null and score is null and tp + fp = 0))')) }}
{% endmacro %}


{#
    One row of each curve, with n_tied. Among equals the fewest false alarms win, then the most hits: that row is beaten
    by none on one error without losing on the other, and of such rows it flags fewest. Where no threshold qualifies,
    n_tied is 0, and the counts are NULL, or with `keeps_counts` those of flagging nobody. Other rows that meet the
    condition `also` are kept with their positives, and only the chosen one has a tie_place of 1.
#}
{% macro chosen_rows(query, input, curve, choice, ends=false, keeps_counts=false, also=none) %}
    {% set keys = curve.curve_keys %}
    {% set best = sqlroc.with_best(query, input, curve, choice) %}
    {% set order = (['case when ' ~ best.is_best ~ ' then 0 else 1 end asc'] if also else [])
        + sqlroc.all_sorted(['fp' ~ sqlroc.measure(curve, '_rows'), 'score']) %}
    {% set ties = sqlroc.extended(query, best, 'ties',
        {'n_tied': 'count(' ~ sqlroc.value_where(also and best.is_best, 'objective') ~ ') ' ~ sqlroc.over(keys),
            'tie_place': 'row_number() ' ~ sqlroc.over(keys, order, none)},
        where=['(' ~ also ~ ' or ' ~ best.is_best ~ ')' if also else best.is_best]) %}
    {% set counts = {} %}
    {% for name in sqlroc.in_every_measure(curve, ['tp', 'fp', 'tn', 'fn']) %}
        {% do counts.update({name: sqlroc.value_where(none if keeps_counts else 'n_tied > 0', name)}) %}
    {% endfor %}
    {{ return(dict(sqlroc.then(query, ties, 'chosen',
            [keys, 'score', ['next_score'] if ends else [], 'n_tied', counts,
                sqlroc.in_every_measure(curve, ['n_positive', 'n_negative']), 'n_missing',
                sqlroc.class_factors(input) | list, ['tie_place', 'positives'] if also else []],
            where=['(tie_place = 1 or ' ~ also ~ ')' if also else 'tie_place = 1']),
        order=[], has_factors=true)) }}
{% endmacro %}
