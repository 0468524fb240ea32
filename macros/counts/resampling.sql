{#
    Resampling, as one more key. Resample 0 is the data itself. In the others each case, or each cluster, has an
    exponential weight of mean 1: the Bayesian bootstrap (Rubin, 1981). Cases that are alike draw once, with the mean
    and variance of their sum. The draws are arithmetic on a row's number in sorted order, so a seed gives one answer
    on every engine.

    With `blocks`, the resamples see the curve in steps: so many for each unit of the log odds of recall and of fpr. Its
    ends keep every case, and the work hardly grows with the scores. That moves a variance by less than the draws do.
#}
{% macro resampled(query, input, cells, blocks=none) %}
    {% set resamples, keys = input.arguments.resamples, cells.curve_keys %}
    {% set is_clustered = 'cluster' in cells.within %}
    {% set is_blocked = blocks and cells.within | reject('eq', 'flagged') | list == [] %}
    {% set cells = sqlroc.with_blocks(query, cells, blocks) if is_blocked else cells %}
    {% set own_keys = keys | reject('eq', 'side') | list %}
    {% set order = ['cluster'] if is_clustered
        else (['is_block'] if is_blocked else []) + keys | select('eq', 'side') | list + ['score'] + cells.within %}
    {% set numbered = sqlroc.extended(query, cells, 'numbered', {
        'unit': sqlroc.as_whole('dense_rank() ' ~ sqlroc.over(own_keys, sqlroc.all_sorted(order), none)),
        'units': 'count(' ~ ('nullif(is_block, 0)' if is_blocked else '*') ~ ') over ()'}) %}
    {% set limited = sqlroc.checked(query, dict(numbered, checks=[]),
        [{'when': 'units * ' ~ sqlroc.real_number(resamples) ~ ' > 2e7',
            'message': ['resamples times the distinct rows is past the limit of 20 million. '
                ~ 'Use fewer resamples or groups, or digits, or leave it out for a formula.']}],
        'within_limit') %}

    {% set count = resamples + 1 if resamples is number else '(' ~ resamples ~ ' + 1)' %}
    {% set copies = sqlroc.copied(query, dict(numbered, name=limited.name), 'resamples',
        sqlroc.numbers_below('resamples', 'resample', count), ['resample'],
        where=['is_block = sign(resample)'] if is_blocked else []) %}
    {% set mixed, first, second = sqlroc.shuffled(query, copies,
        'unit * 1103515245 + ' ~ sqlroc.as_whole('resample') ~ ' * 2038074743', input.arguments.seed) %}
    {% set draws, scaled = {}, {} %}
    {% for class, draw in {'positives': first, 'negatives': first if is_clustered else second}.items() %}
        {% set excess = '(-1 - ' ~ sqlroc.ln(sqlroc.as_double(draw ~ ' + 1') ~ ' / 2147483648') ~ ')' %}
        {% set spread = '1' if is_clustered
            else sqlroc.at_most('sqrt(' ~ class ~ sqlroc.measure(cells, '_squares') ~ ') / ' ~ class, 1) %}
        {% do draws.update({class ~ '_draw': 'case when resample = 0 or ' ~ class ~ ' = 0 then 1\n            else 1 + '
            ~ sqlroc.times(excess, spread) ~ ' end'}) %}
        {% for suffix in cells.measures %}
            {% if suffix not in ('_rows', '_cases', '_squares') %}
                {% do scaled.update({class ~ suffix: class ~ suffix ~ ' * ' ~ class ~ '_draw'}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(sqlroc.with_replaced(query, sqlroc.extended(query, mixed, 'drawn', draws, use='fenced'), 'resampled',
        scaled, ['is_block'])) }}
{% endmacro %}


{# The rows of `cells` as they are, and again as blocks. A row that takes a whole step stays alone. #}
{% macro with_blocks(query, cells, blocks) %}
    {% set keys, along, odds = cells.curve_keys, {}, {'before': [], 'after': []} %}
    {% for class in ['positives', 'negatives'] %}
        {% do along.update({class ~ '_above': 'sum(' ~ class ~ ') '
                ~ sqlroc.over(keys, [sqlroc.along_curve()] + sqlroc.all_sorted(cells.within)),
            'all_' ~ class: sqlroc.of_group('sum', class, keys)}) %}
        {% if '_squares' in cells.measures %}
            {% do along.update({'all_' ~ class ~ '_squares': sqlroc.of_group('sum', class ~ '_squares', keys)}) %}
        {% endif %}
        {% set one = 'coalesce(' ~ sqlroc.ratio('all_' ~ class ~ '_squares', 'all_' ~ class) ~ ', 1)'
                if '_squares' in cells.measures
            else '1' %}
        {% for end, above in {'before': class ~ '_above - ' ~ class, 'after': class ~ '_above'}.items() %}
            {% do odds[end].append(sqlroc.ln('(abs(' ~ above ~ ') + ' ~ one ~ ')\n            / (abs(all_' ~ class
                ~ ' - ' ~ sqlroc.grouped(above) ~ ') + ' ~ one ~ ')')) %}
        {% endfor %}
    {% endfor %}
    {% set steps = {} %}
    {% for end, logs in odds.items() %}
        {% do steps.update({'step_' ~ end: blocks ~ ' * (' ~ logs | join('\n            + ') ~ ') + 1e-7'}) %}
    {% endfor %}
    {% set placed = sqlroc.extended(query, sqlroc.extended(query, cells, 'placed', along), 'stepped', steps,
        use='fenced') %}
    {% set by = dict(sqlroc.as_they_are(keys + cells.within + ['is_block']),
        has_score='case when score is not null then 1 end',
        own_score='case when is_block = 0 or step_after - step_before >= 1 then score end',
        step='is_block * floor(step_after)') %}
    {% set amounts = sqlroc.in_every_measure(cells, ['positives', 'negatives']) %}
    {% set blocked = sqlroc.summed(query, placed, 'blocks', by,
        dict(sqlroc.each_of('sum', amounts), score='min(score)'), last=false,
        joins=['cross join ' ~ sqlroc.constant_column('copies', 'is_block', [0, 1])]) %}
    {{ return(dict(blocked, columns=cells.columns + ['is_block'])) }}
{% endmacro %}
