{# Cross-validation. The fold is one more key. #}

{% macro rows_in_folds(query, input, measures) %}
    {% set given, within = input.arguments.fold, {'cluster': input.cluster.value} if input.cluster else {} %}
    {% if given is none %}
        {% if not input.label or input.arguments['count'] is not none %}
            {% do sqlroc.refuse(
                'folds deals out single cases, and these rows each stand for several. Pass a column as fold.') %}
        {% endif %}
        {{ return(sqlroc.dealt(query, input, sqlroc.rows(query, input, measures, within=within, may_fold=false))) }}
    {% endif %}
    {% do sqlroc.require_absent(input.arguments, ['folds'], 'with fold') %}
    {% set fold = sqlroc.read_column(given) %}
    {% set rows = sqlroc.rows(query, input, measures, split={'fold': fold.value}, within=within,
        faults=[{'when': fold.value ~ ' is null', 'message': 'fold ' ~ fold.name ~ ' is NULL in some rows.'}]) %}
    {{ return(dict(rows, title='fold ' ~ fold.name)) }}
{% endmacro %}


{#
    The cases, or the clusters, are numbered in sorted order, shuffled within their class, and dealt out in turn.
    So the folds depend on the seed and the values alone. A cluster counts as positive if any of its cases is.
#}
{% macro dealt(query, input, rows) %}
    {% set keys, folds = rows.curve_keys, input.arguments.folds or 10 %}
    {% set classed = sqlroc.extended(query, rows, 'classed',
        {'outcome': 'case when score is null then -1 else case ' ~ sqlroc.is_positive(rows.label, rows.label.column)
            ~ ' when true then 1 when false then 0 else -1 end end'},
        use='fenced') %}
    {% set order = sqlroc.all_sorted(['cluster'] if input.cluster
        else ['outcome', 'score'] + input.row_values | list) %}
    {% set numbered = sqlroc.extended(query, classed, 'numbered', {'unit': sqlroc.as_whole(
            ('dense_rank() ' if input.cluster else 'row_number() ') ~ sqlroc.over(keys, order, none)),
        'stratum': sqlroc.of_group('max', 'outcome', keys + ['cluster']) if input.cluster else 'outcome'}) %}
    {% set drawn, draw, unused = sqlroc.shuffled(query, numbered, 'unit * 1103515245', input.arguments.seed) %}
    {% set turn = sqlroc.as_whole(
        'dense_rank() ' ~ sqlroc.over(keys, ['stratum desc', draw ~ ' asc', 'unit asc'], none)) %}
    {% set dealt = sqlroc.then(query, drawn, 'dealt',
        [rows.columns,
            {'fold': '1 + ' ~ sqlroc.spell('mod', turn ~ ' - 1', sqlroc.as_whole(sqlroc.exact_number(folds)))}],
        use='kept') %}
    {{ return(dict(dealt, curve_keys=keys + ['fold'], columns=rows.columns + ['fold'], title=none)) }}
{% endmacro %}


{#
    For each fold, as `held_out`, the rows of all the others. The rows' own checks are left to the reading that judges
    the folds.
#}
{% macro training_rows(query, input, rows) %}
    {% set keys = rows.curve_keys | reject('eq', 'fold') | list %}
    {% set listed = sqlroc.then(query, dict(rows, checks=[]), 'folds',
        [keys, {'held_out': 'fold', 'folds': 'count(*) ' ~ sqlroc.over(keys)}], where=['fold is not null'],
        group_by=rows.curve_keys) %}
    {% set checks = [] if not rows.title
        else [{'when': 'folds > 100',
                'message': [rows.title ~ ' has more than 100 values, the limit for cross_validated_threshold.']}]
            + ([] if keys | reject('eq', 'model') | list
                else [{'when': 'folds = 1',
                    'message': [rows.title
                        ~ ' has one value, so cross_validated_threshold has nothing to compare.']}]) %}
    {% set folds = sqlroc.checked(query, listed, checks, 'few_folds', 'kept') %}
    {% set training = sqlroc.then(query, rows, 'training', ['r.*', 'held_out'],
        [sqlroc.join_on(folds.name, 'f', 'r', keys, kind=sqlroc.matching_join())],
        ['case when r.fold <> f.held_out then 1 else 0 end = 1'], alias='r', use='streamed') %}
    {% set measures = {} %}
    {% for suffix, names in rows.measures.items() %}
        {% if suffix != '_squares' %}
            {% do measures.update({suffix: names}) %}
        {% endif %}
    {% endfor %}
    {{ return(dict(training, curve_keys=keys + ['held_out'], columns=rows.columns + ['held_out'], within=[], riding={},
        checks=[], measures=measures, is_folded=false, label=rows.label and dict(rows.label, is_checked=false))) }}
{% endmacro %}
