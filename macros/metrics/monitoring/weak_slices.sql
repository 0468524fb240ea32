{# It takes no resamples: those of a small slice understate its variance, and it would be named for noise. #}
{% macro about_weak_slices() %}
{% set shared = {} %}
{% for name, default in sqlroc.metric_arguments().items() %}
    {% if name not in ('resamples', 'seed') %}{% do shared.update({name: default}) %}{% endif %}
{% endfor %}
{{ return({
    'name': 'weak_slices',
    'summary': 'Each slice against all other rows, worst first.',
    'notes': 'It needs slice_by. p_holm allows for every slice that was tried in the group, period and model. Slices '
        ~ 'that are worse by more than noise, with p_holm below 1 - confidence, come first, and then the others; '
        ~ 'each by their difference. The tests are those of compare_metrics, made more cautious where a side has '
        ~ 'few cases. Slices of different columns overlap, so one fault may show in several. Metrics such as '
        ~ 'precision also differ where only the share of positives does. At most 1000 slices of a column are tried. '
        ~ 'An area takes a curve of the other rows for each slice: pass digits on large data.',
    'arguments': sqlroc.merged({'metric': 'auc'}, shared, {'min_cases': 30}),
    'required': ['slice_by'],
    'defines': sqlroc.merged(sqlroc.partial_arguments(), {
        'metric': {'kind': 'word', 'help': 'Any metric of metric_table.'},
        'min_cases': {'kind': 'number', 'within': 'amount', 'help': 'Leave out slices with fewer cases.'}}),
    'needs': 'scores',
    'columns': [
        ['metric', 'text', "The metric's name."],
        ['value value_rest', 'number', 'In the slice, and in all other rows.'],
        ['difference difference_low difference_high', 'number', 'The first less the second, with its interval.'],
        ['p_value p_holm', 'number', 'The test of no difference, and its p-value adjusted for all slices.'],
        ['n_positive n_negative', 'count', "The slice's cases."]],
    'example': {'slice_by': 'fold', 'metric': 'recall', 'threshold': 0.5},
}) }}{% endmacro %}


{% macro weak_slices(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_weak_slices(), source, varargs, kwargs) %}
    {% set query, metrics = sqlroc.new_query(input.arguments.problems_only),
        sqlroc.read_metrics(input, [input.arguments.metric], 'metric') %}
    {% set pairs = sqlroc.between_sides(query, input,
        sqlroc.against_the_rest(query, input, sqlroc.metric_rows(query, input, metrics)), metrics) %}
    {% set sliced = dict(sqlroc.extended(query, sqlroc.checked(query, pairs), 'slices', {'slice_value': 'tried'}),
        curve_keys=input.curve_keys) %}
    {% set family = input.curve_keys | reject('in', ['slice', 'slice_value']) | list %}
    {% set tests, columns = sqlroc.difference_tests(query, input, sqlroc.with_caution(query, input, sliced, metrics),
        family) %}
    {% set gains = {} %}
    {% for name in metrics.names %}
        {% do gains.update({name: '-difference' if name in sqlroc.lower_is_better() else 'difference'}) %}
    {% endfor %}
    {% set judged = sqlroc.extended(query, tests, 'judged', {'gain': sqlroc.case_of('metric', gains, quoted=true)}) %}
    {% set is_weak = 'r.gain < 0 and r.p_value is not null and r.holm < 1 - '
        ~ sqlroc.real_number(input.arguments.confidence) %}
    {{ return(sqlroc.result(query, input, judged,
        sqlroc.merged(columns, {'metric': sqlroc.metric_name(metrics), 'value': 'value_a', 'value_rest': 'value_b',
            'n_positive': 'n_positive_a', 'n_negative': 'n_negative_a'}),
        ['case when ' ~ is_weak ~ ' then 0 else 1 end asc', sqlroc.sorted_by('r.gain'), 'r.slice asc',
            sqlroc.sorted_by('r.slice_value')],
        unordered=['slice', 'slice_value'])) }}
{% endmacro %}


{#
    Among many small slices, some will show little variance by chance, and Holm's method cannot mend a test that is too
    bold. So a side with under 100 cases of a class is given at least the variance that the other's implies for its
    size. Weights and clusters hide the number of cases, so with them every side is.
#}
{% macro with_caution(query, input, pairs, metrics) %}
    {% set spreads, floors = {}, [] %}
    {% for side in ['_a', '_b'] %}
        {% set p, n, options = 'n_positive' ~ side, 'n_negative' ~ side, {} %}
        {% for name, term in metrics.term_of.items() %}
            {% do options.update({name: sqlroc.ratio(p ~ ' + ' ~ n, p ~ ' * ' ~ n) if term in sqlroc.ranking_terms()
                else sqlroc.ratio('1', p ~ ' + ' ~ n)}) %}
        {% endfor %}
        {% do spreads.update({'spread' ~ side: sqlroc.case_of('metric', options, quoted=true)}) %}
    {% endfor %}
    {% for side, other in [['_a', '_b'], ['_b', '_a']] %}
        {% set implied = sqlroc.ratio('variance' ~ other ~ ' * spread' ~ side, 'spread' ~ other) %}
        {% set is_few = '' if input.is_weighted or input.cluster
            else '(n_positive' ~ side ~ ' < 100 or n_negative' ~ side ~ ' < 100) and ' %}
        {% do floors.append('case when ' ~ is_few ~ implied ~ ' > variance' ~ side ~ '\n            then ' ~ implied
            ~ ' - variance' ~ side ~ ' else 0 end') %}
    {% endfor %}
    {% set columns = {'shortfall': floors | join('\n        + ')} %}
    {% if pairs.get('shares') %}{% do columns.update(largest_z=sqlroc.z_of_few_outcomes()) %}{% endif %}
    {% set cautious = sqlroc.extended(query, sqlroc.extended(query, pairs, 'spreads', spreads), 'cautious', columns,
        use='fenced') %}
    {{ return(dict(cautious, difference_variance=pairs.difference_variance ~ ' + shortfall',
        largest_z='largest_z' if pairs.get('shares') else none)) }}
{% endmacro %}


{#
    Two proportions on Anscombe's (1948) scale, where a side expects under 25 of an outcome and the pooled test's tails
    are too thin.
#}
{% macro z_of_few_outcomes() -%}
    {%- set angles = [] -%}
    {%- for side in ['_a', '_b'] -%}
        {%- do angles.append(
            'asin(sqrt(abs(value' ~ side ~ ' * trials' ~ side ~ ' + 0.375) / (trials' ~ side ~ ' + 0.75)))') -%}
    {%- endfor -%}
    case when trials_a * value_b * (1 - value_b) < 25 or trials_b * value_a * (1 - value_a) < 25
            then abs({{ angles | join('\n                - ') }})
                / sqrt(1 / (4 * trials_a + 2) + 1 / (4 * trials_b + 2)) end
{%- endmacro %}


{# Each row again for each value that is `tried` of each column, with side 1 if it is in that slice, and else 2. #}
{% macro against_the_rest(query, input, rows) %}
    {% set rows = sqlroc.extended(query, rows, 'in_slices', {}, where=['slice > 0'], use='streamed') %}
    {% set rows = sqlroc.folded(query, rows, use='kept') if rows.is_folded else rows %}
    {% set keys, cases = rows.curve_keys | reject('eq', 'slice_value') | list, [] %}
    {% for name in rows.cases %}{% do cases.append(rows.amounts[name]) %}{% endfor %}
    {% set is_usable = 'score is not null'
        ~ (' and (' ~ sqlroc.is_positive(rows.label, rows.label.column) ~ ') is not null' if rows.label else '') %}
    {% set sizes = sqlroc.then(query, dict(rows, checks=[]), 'slice_sizes',
        [keys, {'tried': 'slice_value', 'size': sqlroc.sum_where(is_usable, cases | join(' + ')), 'cells': 'count(*)'}],
        group_by=rows.curve_keys) %}
    {% set is_tried = 'size >= ' ~ sqlroc.real_number(input.arguments.min_cases) %}
    {% set counted = sqlroc.extended(query, sizes, 'slice_counts',
        {'tries': 'count(case when ' ~ is_tried ~ ' then 1 end) ' ~ sqlroc.over(keys),
            'all_cells': sqlroc.of_group('sum', 'cells', keys)}) %}
    {% set tried = sqlroc.checked(query, counted,
        [{'when': 'tries > 1000',
                'message': ['a column of slice_by has more than 1000 slices, the limit for weak_slices. '
                    ~ 'Raise min_cases, or band its values.']},
            {'when': sqlroc.as_double('tries') ~ ' * all_cells > 5e8',
                'message': ['the slices times the distinct scores are past the limit of 500 million. '
                    ~ 'Pass digits=3, or raise min_cases.']}],
        'few_slices', 'kept') %}
    {% set sided = sqlroc.then(query, rows, 'sides',
        ['r.*', 'tried',
            {'side': 'case when r.slice_value = tried or (r.slice_value is null and tried is null) then 1 else 2 end'}],
        [sqlroc.join_on(tried.name, 't', 'r', keys, kind=sqlroc.matching_join())],
        ['case when ' ~ is_tried ~ ' then 1 else 0 end = 1'], alias='r', use='streamed') %}
    {{ return(dict(sided, curve_keys=keys + ['tried', 'side'], columns=rows.columns + ['tried', 'side'])) }}
{% endmacro %}
