{# Pairs of models or of groups. A pair has the keys a and b, and place_a and place_b, which put pairs in order. #}

{% macro pair_keys() %}
    {{ return(['a', 'b', 'place_a', 'place_b']) }}
{% endmacro %}


{% macro require_models(input, paired) %}
    {% if not input.model and input.scores | length not in range(2, 31) %}
        {% do sqlroc.refuse(input.about.name ~ ' needs 2 to 30 models: list their columns in score, or pass model.') %}
    {% endif %}
    {% if input.model and paired %}{% do sqlroc.require('id', input.arguments.id,
        "the column that pairs the models' rows") %}{% endif %}
{% endmacro %}


{#
    Rows with listed scores side by side, again for each pair, with `score` from a and score_b from b. A row that
    either lacks has no score. With `baseline`, only the pairs in which that is b.
#}
{% macro per_listed_pair(query, input, rows) %}
    {% set baseline, pairs, names = input.arguments.get('baseline'), [], input.scores | map(attribute='name') | list %}
    {% if baseline is not none %}{% do sqlroc.require_choice('baseline', baseline | string, names) %}{% endif %}
    {% for a in range(1, names | length + 1) %}{% for b in range(1, names | length + 1) %}
        {% if (a < b if baseline is none else a != b and names[b - 1] == baseline | string) %}
            {% do pairs.append([a, b]) %}
        {% endif %}
    {% endfor %}{% endfor %}
    {% set own, columns = [], {} %}
    {% for name in ['score', 'is_single', 'flagged'] %}
        {% for score in input.scores %}{% do own.append(name ~ score.column[5:]) %}{% endfor %}
        {% for side in (['a', 'b'] if name ~ '_1' in rows.columns else []) %}
            {% do columns.update({name ~ '_' ~ side: sqlroc.of_model(input, side, name) if pairs[1:]
                else name ~ '_' ~ pairs[0][loop.index0]}) %}
        {% endfor %}
    {% endfor %}
    {% set paired = sqlroc.copied(query, dict(rows, columns=rows.columns | reject('in', own) | list), 'pairs',
        sqlroc.constant_rows('pairs', ['a', 'b'], pairs), ['a', 'b'], columns) %}
    {% set paired = sqlroc.rounded(query, input, sqlroc.rounded(query, input, paired, '_a'), '_b')
            if sqlroc.rounds_scores(input) and not rows.get('is_cut')
        else paired %}
    {% set shared = sqlroc.extended(query, paired, 'shared',
        {'score': 'case when score_b is not null then score_a end'}, use='streamed') %}
    {{ return(dict(shared, columns=shared.columns + ['score'], places=['a', 'b'],
        within=rows.within | reject('in', own) | list + ['score_b']
            + (['flagged_a', 'flagged_b'] if 'flagged_a' in columns else []))) }}
{% endmacro %}


{#
    Each row of `relation` again for each other value of its key `column`, with side 1 in the pairs where it is a and 2
    where it is b. A column with one value, or with more than `limit` in a group, is refused before they are paired.
#}
{% macro as_pairs(query, input, relation, column, title, limit) %}
    {% set keys, baseline = relation.curve_keys | reject('in', [column, 'resample']) | list,
        input.arguments.get('baseline') %}
    {% set numbers = {'own_place': 'dense_rank() ' ~ sqlroc.over(keys, [sqlroc.sorted_by(column)], none)} %}
    {% if baseline is not none %}
        {% set given = sqlroc.as_text(baseline) if baseline.is_scalar is defined
            else sqlroc.text_constant(baseline | string) %}
        {% do numbers.update(is_baseline='case when ' ~ sqlroc.plain_text(column) ~ ' = ' ~ sqlroc.plain_text(given)
            ~ '\n            or ' ~ sqlroc.class_of(sqlroc.lower_text(column)) ~ " in ('0', '1')\n            and "
            ~ sqlroc.class_of(sqlroc.lower_text(column)) ~ '\n            = '
            ~ sqlroc.class_of(sqlroc.lower_text(given)) ~ ' then 1 else 0 end') %}
    {% endif %}
    {% set numbered = sqlroc.extended(query, relation, 'numbered', numbers, use='kept') %}
    {% set checks = [{'when': 'others > ' ~ limit,
        'message': [title ~ ' has more than ' ~ limit ~ ' values, the limit for ' ~ input.about.name ~ '.']}] %}
    {% if not keys %}
        {% do checks.append({'when': 'others = 1',
            'message': [title ~ ' has one value, so ' ~ input.about.name ~ ' has nothing to compare.']}) %}
    {% endif %}
    {% set listed = {'other': column, 'other_place': 'own_place', 'others': 'count(*) ' ~ sqlroc.over(keys)} %}
    {% if baseline is not none %}
        {% do listed.update(
            {'other_is_baseline': 'is_baseline', 'has_baseline': sqlroc.of_group('max', 'is_baseline', [])}) %}
        {% do checks.append({'when': 'has_baseline = 0', 'message': ['baseline is no value of ' ~ title ~ '.']}) %}
    {% endif %}
    {% set others = sqlroc.checked(query,
        sqlroc.then(query, dict(numbered, checks=[]), 'others', [keys, listed],
            group_by=keys + [column] + numbers | list),
        checks, 'few_others', 'kept') %}

    {% set is_a = 'own_place < other_place' if baseline is none else 'other_is_baseline = 1' %}
    {% set columns = {'pair_side': 'case when ' ~ is_a ~ ' then 1 else 2 end'} %}
    {% for name, first, second in [['a', column, 'other'], ['b', 'other', column],
        ['place_a', 'own_place', 'other_place'], ['place_b', 'other_place', 'own_place']] %}
        {% do columns.update({name: 'case when ' ~ is_a ~ ' then ' ~ first ~ ' else ' ~ second ~ ' end'}) %}
    {% endfor %}
    {% set paired = sqlroc.then(query, numbered, 'paired', ['r.*', columns],
        [sqlroc.join_on(others.name, 'o', 'r', keys, kind=sqlroc.matching_join())],
        ['coalesce(own_place, 0) <> coalesce(other_place, 0)' if baseline is none
            else 'coalesce(is_baseline, 0) <> coalesce(other_is_baseline, 0)'],
        alias='r') %}
    {{ return(dict(paired, curve_keys=relation.curve_keys | reject('eq', column) | list + sqlroc.pair_keys(),
        places=['place_a', 'place_b'])) }}
{% endmacro %}


{#
    The two sides of each pair in one row for each of `by`, with the `columns` of each under _a and _b. A side with no
    row is `absent`.
#}
{% macro side_by_side(query, relation, name, by, columns, more={}, absent=none, last=true) %}
    {% set pivoted = {} %}
    {% for column, sql in (columns if columns is mapping else sqlroc.as_they_are(columns)).items() %}
        {% for side in ['a', 'b'] %}
            {% do pivoted.update(
                {column ~ '_' ~ side: 'max(case when pair_side = ' ~ loop.index ~ ' then ' ~ sql ~ ' end)'
                        if absent is none
                    else sqlroc.sum_where('pair_side = ' ~ loop.index, sql)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(sqlroc.summed(query, relation, name, by, sqlroc.merged(pivoted, more), last=last)) }}
{% endmacro %}


{# Each case has one row for each model, or is an error. #}
{% macro id_checks(input) %}
    {{ return([{'when': 'most_rows > 1', 'message': ['id ' ~ input.id.name ~ ' occurs more than once for one model.']},
        {'when': 'is_unlike = 1',
            'message': ['the rows of one id ' ~ input.id.name ~ ' differ in label, count, weight or cluster.']}]) }}
{% endmacro %}


{# Stacked models' rows, of which those lose their score whose id some model of the group did not score. #}
{% macro on_shared_ids(query, input, rows) %}
    {% set keys = rows.curve_keys | reject('eq', 'model') | list %}
    {% set case = keys + ['id'] %}
    {% set outcome = 'case ' ~ sqlroc.is_positive(rows.label, rows.label.column)
        ~ ' when true then 1 when false then 0 end' %}
    {% set known = sqlroc.extended(query, rows, 'outcomes', {'outcome': outcome,
        'model_place': 'dense_rank() ' ~ sqlroc.over(keys, [sqlroc.sorted_by('model')], none)}, use='fenced') %}
    {% set differing = [] %}
    {% for value in ['outcome'] + ([] if input.is_whole else [rows.amounts[rows.measures[''][0]]]) %}
        {% do differing.append(
            sqlroc.of_group('min', value, case) ~ '\n            < ' ~ sqlroc.of_group('max', value, case)) %}
    {% endfor %}
    {% set counted = sqlroc.extended(query, known, 'by_id', {'models': sqlroc.of_group('max', 'model_place', keys),
        'scored_by': 'count(case when score is not null and outcome is not null then id end) ' ~ sqlroc.over(case),
        'most_rows': 'count(id) ' ~ sqlroc.over(case + ['model']),
        'is_unlike': 'case when id is not null and (' ~ differing | join('\n            or ')
            ~ ') then 1 else 0 end'}) %}
    {% set shared = sqlroc.with_replaced(query, counted, 'shared',
        {'score': 'case when scored_by = models then score end', 'most_rows': 'most_rows', 'is_unlike': 'is_unlike'},
        ['id']) %}
    {{ return(dict(shared, within=rows.within | reject('eq', 'id') | list, checks=rows.checks + sqlroc.id_checks(input),
        riding=sqlroc.merged(rows.riding, {'most_rows': ['max', 'most_rows'], 'is_unlike': ['max', 'is_unlike']}))) }}
{% endmacro %}
