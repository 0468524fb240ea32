{#
    The interval and test of a difference, for pairs that have value_a, value_b and a difference_variance. It gives the
    relation to read them from, and the columns. Holm's method runs over the pairs that share `family`.

    Proportions get Newcombe's interval, from each side's own. Their test takes the variance as it would be with no
    difference: that is McNemar's on the same cases, and the pooled z test on separate ones. Two sides that agree on
    every case have z = 0. Most of each side's `doubt` is a bias that the other shares. The pairs may name a column as
    their `largest_z`.
#}
{% macro difference_tests(query, input, pairs, family) %}
    {% set known = sqlroc.extended(query, pairs, 'differences',
        {'difference': 'value_a - value_b',
            'difference_variance': pairs.difference_variance
                ~ ('\n            + (doubt_a + doubt_b) / 5' if pairs.get('doubts') else ''),
            'critical_z': sqlroc.critical_z(input.arguments.confidence)},
        use='fenced') %}
    {% set margin = 'critical_z * sqrt(nullif(difference_variance, 0))' %}
    {% set columns, under_null = {'difference_low': 'difference - ' ~ margin,
            'difference_high': 'difference + ' ~ margin},
        'difference_variance' %}
    {% if pairs.get('shares') %}
        {% set known = sqlroc.extended(query, known, 'proportions', sqlroc.proportion_terms(pairs), use='fenced') %}
        {% set under_null = 'coalesce(null_variance, difference_variance)' %}
        {% for name, sign, a, b in [['difference_low', ' - ', '(value_a - low_a)', '(high_b - value_b)'],
            ['difference_high', ' + ', '(high_a - value_a)', '(value_b - low_b)']] %}
            {% do columns.update({name: 'case when trials_a is null or trials_b is null then ' ~ columns[name]
                ~ '\n        else difference' ~ sign ~ 'sqrt(abs(power' ~ a[:-1] ~ ', 2) + power' ~ b[:-1] ~ ', 2)'
                ~ ('\n            - 2 * correlation * ' ~ a ~ ' * ' ~ b if pairs.covariance else '') ~ ')) end'}) %}
        {% endfor %}
    {% endif %}
    {% set ratios = pairs.get('by_formula', []) | select('in', ['lr_positive', 'lr_negative']) | list %}
    {% if ratios %}
        {% set known = sqlroc.extended(query, known, 'of_logs',
            {'variance_by_logs': sqlroc.variance_by_logs(pairs, ratios)}, use='fenced') %}
        {% set under_null = 'coalesce(variance_by_logs, ' ~ under_null ~ ')' %}
    {% endif %}
    {% set largest = pairs.get('largest_z') %}
    {% set plain = sqlroc.extended(query, known, 'z',
        {'plain_z' if largest
            else 'z': 'case when ' ~ under_null
                ~ ' = 0 and abs(difference) < 1e-12 then 0\n            else difference / sqrt(nullif(' ~ under_null
                ~ ', 0)) end'},
        use='fenced') %}
    {% set tested = sqlroc.extended(query, plain, 'capped',
        {'z': 'case when abs(plain_z) > ' ~ largest ~ ' then sign(plain_z) * ' ~ largest ~ ' else plain_z end'}
                if largest
            else {}) %}
    {% set by_p = [sqlroc.sorted_by('p_value')] %}
    {% set scaled = sqlroc.extended(query, sqlroc.with_p_values(query, tested, {'p_value': 'z'}), 'scaled',
        {'scaled_p': 'p_value * (count(p_value) ' ~ sqlroc.over(family) ~ ' + 1\n            - '
            ~ sqlroc.as_double('rank() ' ~ sqlroc.over(family, by_p, none)) ~ ')'}) %}
    {% set holm = sqlroc.extended(query, scaled, 'holm', {'holm': 'max(scaled_p) ' ~ sqlroc.over(family, by_p)},
        note="Holm's adjustment for the number of tests.") %}
    {{ return(
        [holm, sqlroc.merged(sqlroc.as_they_are(['value_a', 'value_b', 'difference', 'z', 'p_value', 'n_missing']),
            columns, {'ratio': sqlroc.ratio('value_a', 'value_b'),
            'p_holm': 'case when p_value is not null then ' ~ sqlroc.at_most('holm', 1) ~ ' end'})]) }}
{% endmacro %}


{# Likelihood ratios are tested by their logarithms. This variance gives their difference the same z. #}
{% macro variance_by_logs(pairs, names) -%}
    case when {{ 'metric in (' ~ sqlroc.text_constants(names) ~ ') and ' if pairs.metric_keys }}value_a > 0 and value_b > 0 and abs(difference) > 1e-12 * value_b
            then abs(variance_a / value_a / value_a + variance_b / value_b / value_b{{ ' - 2 * covariance / value_a / value_b' if pairs.covariance }})
            * power(difference / {{ sqlroc.ln('value_a / value_b') }}, 2) end
{%- endmacro %}


{% macro proportion_terms(pairs) %}
    {% if pairs.covariance %}
        {{ return({'correlation': 'coalesce(covariance / nullif(sqrt(variance_a * variance_b), 0), 0)\n            * '
                ~ '(1 - 4 / (4 + trials_a + trials_b))',
            'null_variance': 'difference_variance'
                ~ (' / ' ~ pairs.cluster_factor if pairs.cluster_factor != '1' else '')
                ~ ' + power(difference, 2) * 2 / nullif(trials_a + trials_b, 0)'}) }}
    {% endif %}
    {% set sizes = [] %}
    {% for side in ['_a', '_b'] %}
        {% do sizes.append('coalesce(nullif(value' ~ side ~ ' * (1 - value' ~ side ~ '), 0) / nullif(variance' ~ side
            ~ ', 0), trials' ~ side ~ ')') %}
    {% endfor %}
    {% set pooled = '(value_a * ' ~ sizes[0] ~ '\n            + value_b * ' ~ sizes[1] ~ ')' %}
    {% set both = '(' ~ sizes | join('\n            + ') ~ ')' %}
    {{ return({'null_variance': 'case when trials_a > 0 and trials_b > 0 then abs(' ~ pooled ~ '\n            * (1 - '
        ~ pooled ~ '\n            / ' ~ both ~ '))\n            / ' ~ sizes | join('\n            / ') ~ ' end'}) }}
{% endmacro %}


{% macro difference_columns(with_z=false) %}{{ return([
    ['difference difference_low difference_high', 'number', 'a less b, with its interval.'], [
    'z p_value p_holm' if with_z else 'ratio p_value p_holm', 'number', ('The test' if with_z else 'a over b; the test')
    ~ ' of no difference, and its p-value adjusted for all pairs.'],]) }}{% endmacro %}
