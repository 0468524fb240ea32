{# More than two classes. Classes are matched as loosely as labels: true and yes are 1, and false and no are 0. #}

{% macro class_key(value) -%}
    {{ sqlroc.class_of(sqlroc.spelling(value)) }}
{%- endmacro %}


{% macro require_class_labels(input) %}
    {% if not input.label %}{% do sqlroc.refuse('label is needed: ' ~ input.about.name
        ~ ' counts single cases.') %}{% endif %}
    {% do sqlroc.require_absent(input.arguments, ['positive', 'id'], 'where there may be more than two classes') %}
{% endmacro %}


{# The place in `score` of the class with the key `key`. #}
{% macro class_place(input, key) -%}
    case {{ key }}
    {%- for score in input.scores %}
        {%- set word = score.name | trim | lower %}
            when {{ sqlroc.text_constant({'true': '1', 'yes': '1', 'false': '0', 'no': '0'}.get(word, word))
                    if word.isalnum()
                        and word | list | reject('in', 'abcdefghijklmnopqrstuvwxyz0123456789') | list == []
                else sqlroc.lower_text(sqlroc.text_constant(score.name)) }} then {{ loop.index }}
    {%- endfor %}
        end
{%- endmacro %}


{% macro unnamed_class_checks(input, key, place) %}
    {{ return([{'when': key ~ ' is not null and ' ~ place ~ ' is null',
        'message': ['label ' ~ input.label.name ~ ' holds the class ', [key],
            ', for which score names no column.']}]) }}
{% endmacro %}


{#
    The cases of each true and predicted class, twice: with side 1 under the true class, and with side 2 under the
    predicted one. Each has that class's class_key and class_name, and the sums in `more`. `rows` have `predicted`.
#}
{% macro class_cells(query, input, rows, title, more=[], may_differ=false) %}
    {% set keys, cases = rows.curve_keys, rows.cases[0] %}
    {% set folded = sqlroc.folded(query, rows, 'case when score is not null then 0 end', spell=false) %}
    {% set spelt = sqlroc.extended(query, folded, 'spelt',
        {'actual_spelling': sqlroc.spelling('label'), 'predicted_spelling': sqlroc.spelling('predicted')},
        use='fenced') %}
    {% set is_usable = 'score is not null and actual_spelling is not null and predicted_spelling is not null' %}
    {% set columns = {'n_missing': sqlroc.of_group('sum',
            'case when ' ~ is_usable ~ '\n            then 0 else ' ~ cases ~ ' end', keys),
        'amount': 'case when ' ~ is_usable ~ '\n            then ' ~ rows.measures[''][0] ~ ' else 0 end'} %}
    {% for name, (aggregate, sql) in spelt.riding.items() %}
        {% do columns.update({name: sqlroc.of_group(aggregate, sql, [])}) %}
    {% endfor %}
    {% for side in ['actual', 'predicted'] %}
        {% set key = sqlroc.class_of(side ~ '_spelling') %}
        {% do columns.update(
            {side ~ '_class': key, side ~ '_name': sqlroc.plain_text('label' if side == 'actual' else side)}) %}
        {% for name, condition in {'has_minus': " = '-1'", 'has_zero': " in ('0', 'false', 'no')",
            'has_other': " not in ('-1', '0', 'false', 'no', '1', 'true', 'yes')"}.items() %}
            {% do columns.update({side ~ '_'
                ~ name: sqlroc.of_group('max', 'case when ' ~ side ~ '_spelling' ~ condition ~ ' then 1 else 0 end',
                [])}) %}
        {% endfor %}
    {% endfor %}
    {% set tally = sqlroc.checked(query, sqlroc.then(query, spelt, 'tally', [keys, more, columns])) %}

    {#- With two classes, one column's -1 is the other's 0. #}
    {% set is_binary = 'actual_has_other + predicted_has_other + actual_has_minus * actual_has_zero + '
        ~ 'predicted_has_minus * predicted_has_zero = 0' %}
    {% set keyed = sqlroc.extended(query, tally, 'binary',
        {'is_binary': 'case when ' ~ is_binary ~ '\n            then 1 else 0 end'}, where=['amount > 0']) %}
    {% set columns = {} %}
    {% for side in ['actual', 'predicted'] %}
        {% do columns.update({side ~ '_key': 'case when is_binary = 1 and ' ~ side ~ "_class = '-1' then '0' else "
            ~ side ~ '_class end'}) %}
    {% endfor %}
    {% set sided = sqlroc.extended(query, sqlroc.extended(query, keyed, 'keyed', columns), 'sides',
        {'class_key': 'case when side = 1 then actual_key else predicted_key end'},
        ['cross join ' ~ sqlroc.constant_column('sides', 'side', [1, 2])]) %}
    {% set named = sqlroc.extended(query, sided, 'named', {'class_name': 'coalesce('
            ~ sqlroc.of_group('min', 'case when side = 1 then actual_name end', ['class_key']) ~ ',\n            '
            ~ sqlroc.of_group('min', 'case when side = 2 then predicted_name end', ['class_key']) ~ ')',
        'is_shared': sqlroc.of_group('max', 'side', ['class_key']) ~ ' - '
            ~ sqlroc.of_group('min', 'side', ['class_key']),
        'class_number': 'dense_rank() ' ~ sqlroc.over(['side'], [sqlroc.sorted_by('class_key')], none)}) %}
    {% set judged = sqlroc.extended(query, named, 'judged', {'any_shared': sqlroc.of_group('max', 'is_shared', []),
        'classes': sqlroc.of_group('max', 'class_number', ['side']),
        'most_classes': sqlroc.of_group('max', 'class_number', [])}) %}
    {% set checks = [] %}
    {% for column in ['label ' ~ input.label.name, title] %}
        {% do checks.append({'when': 'side = ' ~ loop.index ~ ' and classes > 10000',
            'message': [column ~ ' has more than 10000 values, the limit for classes. Is it an id or a score?']}) %}
    {% endfor %}
    {% if not may_differ %}
        {% do checks.append({'when': 'any_shared = 0 and is_binary = 0 and most_classes <= 10000',
            'message': [
                'label ' ~ input.label.name ~ ' and ' ~ title ~ ' have no class in common: they hold values such as ',
                ['actual_name'], ' and ', ['predicted_name'], '. Spell the classes alike in both.']}) %}
    {% endif %}
    {{ return(
        dict(sqlroc.checked(query, judged, checks, 'classes_checked'), riding={'n_missing': ['max', 'n_missing']})) }}
{% endmacro %}


{# Whether the classes are predicted: by a column, or else by the highest of a score for each. #}
{% macro predicts_classes(input) %}
    {{ return(input.arguments.predicted is not none
        or (input.arguments.score is mapping and input.scores | length > 1 and not input.has_threshold)) }}
{% endmacro %}


{% macro predicted_cells(query, input) %}
    {% if input.arguments.predicted is none %}
        {{ return(sqlroc.class_cells(query, input, sqlroc.with_highest_score(query, input), 'the highest score',
            may_differ=true)) }}
    {% endif %}
    {% do sqlroc.require_class_labels(input) %}
    {% set predicted = sqlroc.read_column(input.arguments.predicted) %}
    {% set rows = sqlroc.rows(query, sqlroc.with_raw_label(input), within={'predicted': predicted.value},
        few_scores=true) %}
    {{ return(sqlroc.class_cells(query, input, rows, 'predicted ' ~ predicted.name)) }}
{% endmacro %}


{# The rows with `predicted`, the first class whose score is highest, and true_class, the place of the label's. #}
{% macro with_highest_score(query, input) %}
    {% do sqlroc.require_class_scores(input) %}
    {% do sqlroc.require_absent(input.arguments, ['direction', 'levels'],
        'where the highest score is the predicted class') %}
    {% set rows = sqlroc.rows(query, sqlroc.with_raw_label(input), wide=true, shared=true, may_fold=false) %}
    {% set keyed, candidates = sqlroc.extended(query, rows, 'class_keys', {'class_key': sqlroc.class_key('label')},
            use='fenced'),
        [] %}
    {% for score in input.scores %}
        {% do candidates.append([score.column, sqlroc.text_constant(score.name)]) %}
    {% endfor %}
    {% set heats, finalists = sqlroc.narrowed_to_few(query, keyed, candidates) %}
    {% set placed = sqlroc.extended(query, heats, 'placed',
        {'true_class': sqlroc.class_place(input, 'class_key'), 'score': 'score_1',
            'predicted': sqlroc.of_highest(finalists, 1)},
        use='fenced') %}
    {{ return(dict(placed, within=['predicted'], columns=rows.columns + ['score'],
        riding=dict(rows.riding, unnamed=['min', 'case when true_class is null then class_key end']),
        checks=rows.checks + sqlroc.unnamed_class_checks(input, 'unnamed', 'null'))) }}
{% endmacro %}


{# Each candidate is [score, class]. This gives the `part`, 0 or 1, of the first whose score is highest. #}
{% macro of_highest(candidates, part) %}
    {% set branches = [] %}
    {% for candidate in candidates[:-1] %}
        {% set wins = [] %}
        {% for rival in candidates[loop.index:] %}{% do wins.append(candidate[0] ~ ' >= ' ~ rival[0]) %}{% endfor %}
        {% do branches.append('when ' ~ wins | join(' and ') ~ ' then ' ~ candidate[part] ~ '\n            ') %}
    {% endfor %}
    {{ return('case ' ~ branches | join ~ 'else ' ~ candidates[-1][part] ~ ' end' if branches
        else candidates[0][part]) }}
{% endmacro %}


{# Comparing all pairs grows as the square, so many candidates first meet in heats of ten. #}
{% macro narrowed_to_few(query, relation, candidates) %}
    {% if candidates | length <= 10 %}{{ return([relation, candidates]) }}{% endif %}
    {% set columns, winners = {}, [] %}
    {% for start in range(0, candidates | length, 10) %}
        {% set heat, name = candidates[start:start + 10], loop.index ~ '_of_' ~ loop.length %}
        {% do winners.append(['top_score_' ~ name, 'top_class_' ~ name]) %}
        {% do columns.update({winners[-1][0]: sqlroc.of_highest(heat, 0),
            winners[-1][1]: sqlroc.of_highest(heat, 1)}) %}
    {% endfor %}
    {{ return(sqlroc.narrowed_to_few(query, sqlroc.extended(query, relation, 'heats', columns, use='fenced'),
        winners)) }}
{% endmacro %}


{# Any value may be a class, so the label is not read as one of two. #}
{% macro with_raw_label(input) %}
    {{ return(dict(input, label=dict(input.label, is_spelt=true))) }}
{% endmacro %}


{# One row for each class, with tp, fp, fn and the sums in `more` over its true cases. #}
{% macro per_class(query, cells, more=[]) %}
    {% set columns = {'class_name': 'min(class_name)',
        'tp': sqlroc.sum_where('side = 1 and actual_key = predicted_key', 'amount'),
        'fn': sqlroc.sum_where('side = 1 and actual_key <> predicted_key', 'amount'),
        'fp': sqlroc.sum_where('side = 2 and actual_key <> predicted_key', 'amount')} %}
    {% for name in more %}{% do columns.update({name: sqlroc.sum_where('side = 1', name)}) %}{% endfor %}
    {{ return(sqlroc.summed(query, cells, 'per_class', cells.curve_keys + ['class_key'], columns)) }}
{% endmacro %}


{# Classes that are whole numbers come in numeric order. #}
{% macro class_order(key) %}
    {{ return(['case when ' ~ sqlroc.spell('first_character', key) ~ " between '0' and '9' then length(" ~ key
            ~ ') else 1000 end asc',
        key ~ ' asc']) }}
{% endmacro %}


{# Each row of `relation` four times: as itself (kind 1, with its row_key) and for three averages. #}
{% macro with_averages(query, relation, key) %}
    {{ return(sqlroc.extended(query, relation, 'kinds', {'row_key': 'case when kind = 1 then ' ~ key ~ ' end'},
        ['cross join ' ~ sqlroc.constant_column('kinds', 'kind', [1, 2, 3, 4])])) }}
{% endmacro %}


{% macro require_class_scores(input) %}
    {% if input.arguments.score is not mapping or input.scores | length < 2 %}
        {% do sqlroc.refuse(input.about.name ~ ' needs score as a mapping from each class to its column.') %}
    {% endif %}
    {% do sqlroc.require_class_labels(input) %}
{% endmacro %}
