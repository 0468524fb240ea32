{#
    What "any metric" is. Each has:

    term      what it sums over the positives and the negatives: see terms.sql
    value     SQL on the four parts, whose columns `c` names as counts_of does
    gradient  how it moves with each part, which is each case's influence: see variance.sql
    bounds    its lowest and highest value, or none. Its interval is built on the scale that stretches those to infinity.
#}
{% macro metric_definition(input, name, c) %}
    {% set over_p, over_n, over_all = '1 / nullif(' ~ c.p ~ ', 0)', '1 / nullif(' ~ c.n ~ ', 0)',
        sqlroc.over_total('1', c.everyone) %}
    {% set recall, fpr = sqlroc.over_total(c.tp, c.p), sqlroc.over_total(c.fp, c.n) %}
    {% set of_recall, of_fpr = [over_p, sqlroc.over_total('-' ~ recall, c.p), '0', '0'],
        ['0', '0', over_n, sqlroc.over_total('-' ~ fpr, c.n)] %}
    {% set mean = sqlroc.over_total(c.flagged, c.everyone) %}
    {% set of_mean = [over_all, sqlroc.over_total('-' ~ mean, c.everyone), over_all,
        sqlroc.over_total('-' ~ mean, c.everyone)] %}
    {% if name in ('auc', 'gini') %}
        {% set auc = sqlroc.auc_from(recall) %}
        {{ return({'term': 'lost', 'value': auc if name == 'auc' else '2 * ' ~ auc ~ ' - 1',
            'bounds': [0 if name == 'auc' else -1, 1],
            'gradient': sqlroc.mixed_gradient(
                [[-1 if name == 'auc' else -2, of_recall], [-1 if name == 'auc' else -2, of_fpr]])}) }}
    {% elif name == 'average_precision' %}
        {% set value = sqlroc.over_total(c.flagged, c.p) %}
        {{ return({'term': 'precise', 'value': value, 'bounds': [0, 1],
            'gradient': [over_p, sqlroc.over_total('-' ~ value, c.p), over_p, '0']}) }}
    {% elif name == 'ks' %}
        {{ return(
            {'term': 'past_gap', 'value': 'abs(' ~ recall ~ ' - ' ~ fpr ~ ')', 'bounds': [0, 1], 'is_chosen': true,
                'gradient': sqlroc.mixed_gradient([['sign(' ~ recall ~ ' - ' ~ fpr ~ ' + 1e-15)', of_recall],
                    ['-sign(' ~ recall ~ ' - ' ~ fpr ~ ' + 1e-15)', of_fpr]])}) }}
    {% elif name == 'partial_auc' %}
        {% set stretch = sqlroc.partial_stretch(input, sqlroc.curve_columns()) %}
        {% set sign = 1 if stretch.own == 'positive' else -1 %}
        {{ return({'term': 'partial', 'value': recall if sign == 1 else fpr, 'bounds': [0, stretch.width],
            'gradient': sqlroc.mixed_gradient([[sign, of_recall], [-sign, of_fpr]])}) }}
    {% elif name in ('brier', 'log_loss', 'expected_cost') %}
        {{ return({'term': 'cost' if name == 'expected_cost' else name, 'value': mean, 'gradient': of_mean,
            'bounds': [0, 1] if name == 'brier'
                else [0, none] if name == 'log_loss' or (input.costs.tp == 0 and input.costs.tn == 0)
                else [none, none]}) }}
    {% endif %}
    {{ return({'term': 'flag', 'value': sqlroc.rate_formulas(c, input.arguments.get('beta'))[name],
        'gradient': sqlroc.rate_gradient(name, c, input.arguments.get('beta'), of_recall, of_fpr, of_mean),
        'bounds': [0, none] if name.startswith('lr_') else [-1 if name in ('mcc', 'kappa', 'youden_j') else 0, 1]}) }}
{% endmacro %}


{# `terms` are [factor, gradient], and no two have a slope in the same part. #}
{% macro mixed_gradient(terms) %}
    {% set mixed = [] %}
    {% for part in range(4) %}
        {% set found = [] %}
        {% for factor, gradient in terms %}
            {% set slope = gradient[part] %}
            {% if slope != '0' %}
                {% do found.append(slope if factor == 1
                    else (slope[1:] if slope[0] == '-' else '-' ~ slope) if factor == -1
                    else factor ~ ' * (' ~ slope ~ ')') %}
            {% endif %}
        {% endfor %}
        {% do mixed.append(found[0] if found else '0') %}
    {% endfor %}
    {{ return(mixed) }}
{% endmacro %}


{# A rate's slopes in tp, the positives, fp and the negatives. They may use the column `value`. #}
{% macro rate_gradient(name, c, beta, of_recall, of_fpr, of_mean) %}
    {% set mixtures = {'recall': [[1, of_recall]], 'sensitivity': [[1, of_recall]], 'fpr': [[1, of_fpr]],
        'specificity': [[-1, of_fpr]], 'youden_j': [[1, of_recall], [-1, of_fpr]],
        'balanced_accuracy': [['0.5', of_recall], ['-0.5', of_fpr]], 'flagged_rate': [[1, of_mean]]} %}
    {% if name in mixtures %}{{ return(sqlroc.mixed_gradient(mixtures[name])) }}{% endif %}
    {% if name.startswith('lr_') %}
        {% set slopes = [] %}
        {% for slope in sqlroc.log_gradient(name, c) %}{% do slopes.append('value * (' ~ slope ~ ')') %}{% endfor %}
        {{ return(slopes) }}
    {% endif %}
    {% set squared = sqlroc.beta_squared(beta) if name == 'f_beta' else '1' %}
    {% set half = 'value / 2 * ' ~ sqlroc.mcc_scale(c) %}
    {% set flagged, cleared = '1 / nullif(' ~ c.flagged ~ ', 0)', '1 / nullif(' ~ c.cleared ~ ', 0)' %}
    {% set scale, numerators = {'precision': [c.flagged, ['1 - value', '0', '-value', '0']],
        'npv': [c.cleared, ['value', '-value', 'value - 1', '1 - value']],
        'accuracy': [c.everyone, ['1', '-value', '-1', '1 - value']],
        'f': [sqlroc.f_scale(c, squared),
            [squared ~ ' + 1 - value', '-' ~ sqlroc.times('value', squared), '-value', '0']],
        'kappa': [sqlroc.kappa_scale(c), ['2 * ' ~ c.n ~ ' - value * (' ~ c.n ~ ' - ' ~ c.p ~ ')',
            '-2 * ' ~ c.fp ~ ' - value * (' ~ c.cleared ~ ' + ' ~ c.p ~ ')',
            '-2 * ' ~ c.p ~ ' - value * (' ~ c.n ~ ' - ' ~ c.p ~ ')',
            '2 * ' ~ c.tp ~ ' - value * (' ~ c.flagged ~ ' + ' ~ c.p ~ ')']],
        'mcc': [sqlroc.mcc_scale(c), [c.n ~ ' - ' ~ half ~ '\n                * (' ~ flagged ~ ' - ' ~ cleared ~ ')',
            '-' ~ c.fp ~ ' - ' ~ half ~ '\n                * (' ~ cleared ~ ' + 1 / nullif(' ~ c.p ~ ', 0))',
            '-' ~ c.p ~ ' - ' ~ half ~ '\n                * (' ~ flagged ~ ' - ' ~ cleared ~ ')',
            c.tp ~ ' - ' ~ half ~ '\n                * (' ~ cleared ~ ' + 1 / nullif(' ~ c.n
                ~ ', 0))']],}['f' if name in ('f1', 'f_beta') else name] %}
    {% set slopes = [] %}
    {% for numerator in numerators %}
        {% do slopes.append('0' if numerator == '0' else sqlroc.over_total(sqlroc.grouped(numerator), scale)) %}
    {% endfor %}
    {{ return(slopes) }}
{% endmacro %}


{# The slopes of a likelihood ratio's logarithm. #}
{% macro log_gradient(name, c) %}
    {% set over = {} %}
    {% for count in ['tp', 'fp', 'tn', 'fn', 'p', 'n'] %}
        {% do over.update({count: sqlroc.over_total('1', c[count])}) %}
    {% endfor %}
    {{ return([over.tp, '-' ~ over.p, '-' ~ over.fp, over.n] if name == 'lr_positive'
        else ['-' ~ over.fn, over.fn ~ ' - ' ~ over.p, over.tn, over.n ~ ' - ' ~ over.tn]) }}
{% endmacro %}


{% macro ranking_terms() %}
    {{ return(['lost', 'precise', 'past_gap', 'partial']) }}
{% endmacro %}


{#
    The metrics that were asked for as `argument`, or by default all that the arguments allow. Of those, brier and
    log_loss are given only if the scores turn out to be probabilities.
#}
{% macro read_metrics(input, given, argument='metrics') %}
    {% set arguments, lacking = input.arguments, {} %}
    {% for name in ['auc', 'gini', 'average_precision', 'ks'] %}{% do lacking.update({name: none}) %}{% endfor %}
    {% do lacking.update(partial_auc='min_specificity or min_sensitivity'
            if arguments.get('min_specificity') is none and arguments.get('min_sensitivity') is none
        else none) %}
    {% for name in sqlroc.rate_names() %}
        {% do lacking.update({name: none if input.has_threshold else 'threshold'}) %}
    {% endfor %}
    {% do lacking.update(
        f_beta='threshold' if not input.has_threshold else 'beta' if arguments.get('beta') is none else none) %}
    {% do lacking.update(
        expected_cost='threshold' if not input.has_threshold else none if input.costs else 'cost_fn and cost_fp') %}
    {% set has_values = input.shape != 'threshold counts' and arguments.digits is none
        and not input.scores | selectattr('levels') | list
        and 'lower' not in (input.direction.values() | list if input.direction is mapping else [input.direction]) %}
    {% for name in ['brier', 'log_loss'] %}
        {% do lacking.update({name: none if has_values
            else 'each probability itself: no levels, digits, direction or counts per threshold'}) %}
    {% endfor %}

    {% set names = [] %}
    {% for name in (sqlroc.as_list(given) if given is not none else lacking) %}
        {% do sqlroc.require_choice(argument if argument == 'metric' else 'each of ' ~ argument, name,
            lacking | list) %}
        {% if lacking[name] and given is not none %}
            {% do sqlroc.refuse("metric '" ~ name ~ "' needs " ~ lacking[name] ~ '.') %}
        {% endif %}
        {% if not lacking[name] and name not in names %}{% do names.append(name) %}{% endif %}
    {% endfor %}
    {% do sqlroc.require(argument, names, 'one or more of ' ~ lacking | join(', ')) %}
    {{ return(sqlroc.metrics_named(input, names, are_optional=given is none)) }}
{% endmacro %}


{% macro metrics_named(input, names, are_optional=false) %}
    {% set terms = {} %}
    {% for name in names %}
        {% do terms.update({name: sqlroc.metric_definition(input, name, sqlroc.counts_of()).term}) %}
    {% endfor %}
    {% set used = terms.values() | unique | list %}
    {% set has_doubt = 'precise' in used and input.is_weighted %}
    {{ return({'names': names, 'term_of': terms, 'terms': used, 'has_doubt': has_doubt,
        'summed': used + (['unseen'] if has_doubt else []), 'are_optional': are_optional,
        'is_ranked': used | select('in', sqlroc.ranking_terms()) | list != [],
        'is_flagged': 'flag' in used or 'cost' in used, 'has_losses': 'brier' in used or 'log_loss' in used}) }}
{% endmacro %}


{# What the macros of any metric take besides it. #}
{% macro metric_arguments() %}
    {{ return(sqlroc.merged({'threshold': ''}, sqlroc.cost_arguments(), {'confidence': 0.95, 'resamples': none,
        'seed': 0, 'beta': none, 'min_specificity': none, 'min_sensitivity': none})) }}
{% endmacro %}


{% macro partial_arguments() %}{{ return({
    'min_specificity': {'kind': 'number', 'within': 'share below 1',
        'help': 'For a partial AUC: the lowest specificity of its stretch.'},
    'min_sensitivity': {'kind': 'number', 'within': 'share below 1', 'help': 'Or the lowest sensitivity.'},
}) }}{% endmacro %}
