{#
    From the source to rows that are ready to count. Their relation also has:

    within    columns besides the keys and the score that counting must keep apart
    amounts   and measures: those of the input that are in use
    label     its column and description, or none
    ends      the least or greatest of something at each score: name -> [aggregate, SQL]
    has_few_scores, is_folded

    `scored` replaces or adds columns that differ by model: name -> SQL for each score. `split` adds keys, `within`
    other columns and `amounts` further measures. With `wide`, listed scores stay side by side, and are not yet rounded.
    `judged` is for a curve that will also be read at the given threshold. `shared` keeps the rows that all listed
    scores have.
#}
{% macro rows(query, input, measures=[], scored={}, split={}, within={}, amounts={}, ends={}, faults=[],
    wide=false, judged=false, shared=false, few_scores=false, may_fold=true) %}
    {% set digits = input.arguments.digits %}
    {% set is_rounded = 'score' not in scored and sqlroc.rounds_scores(input) %}
    {% set is_snapped = judged
        and (is_rounded or input.scores | rejectattr('type', 'in', ['integer', 'double', 'decimal']) | list) %}
    {% set scored = sqlroc.merged(sqlroc.score_values(input, is_rounded, is_snapped), scored) %}
    {% set read = sqlroc.source_rows(query, input, scored, split, within, faults, shared) %}
    {% set rows = sqlroc.merged(read, sqlroc.measures_in_use(input, measures, amounts)) %}
    {% do rows.update(ends=ends, may_fold=may_fold,
        has_few_scores=few_scores or (is_rounded and (digits is not number or digits <= 6))) %}
    {% if wide and input.is_listed %}
        {% set side_by_side = [] %}
        {% for name in scored %}
            {% for score in input.scores %}
                {% do side_by_side.append(name ~ score.column[5:]) %}
            {% endfor %}
        {% endfor %}
        {{ return(sqlroc.regrouped(query, input, dict(rows, within=rows.within + side_by_side))) }}
    {% endif %}
    {% set rows = sqlroc.per_model(query, input, rows, scored) if input.is_listed else rows %}
    {% set rows = sqlroc.rounded(query, input, rows) if is_rounded else rows %}
    {% set rows = sqlroc.snapped(query, input, rows) if is_snapped else rows %}
    {% set rows = dict(rows, within=rows.within + ['flagged']) if 'flagged' in rows.columns else rows %}
    {{ return(sqlroc.regrouped(query, input, rows)) }}
{% endmacro %}


{% macro score_values(input, is_rounded, is_snapped) %}
    {% set columns = {'score': []} %}
    {% for score in input.scores %}
        {% do columns.score.append(
            sqlroc.oriented(input, score, sqlroc.as_double(score.value) if is_rounded else score.value)) %}
    {% endfor %}
    {% if is_rounded and sqlroc.rounding_width(input).get('is_single') %}
        {% do columns.update(is_single=[]) %}
        {% for score in input.scores %}
            {% set is_single = (score.type in ('half', 'single')) | string | lower if score.type
                else sqlroc.spell('is_single', score.value) %}
            {% do columns.is_single.append('case when ' ~ is_single ~ ' then 1 else 0 end') %}
        {% endfor %}
    {% endif %}
    {% if is_snapped %}{% do columns.update(flagged=sqlroc.flags(input)) %}{% endif %}
    {{ return(columns) }}
{% endmacro %}


{# The only stage that reads the user's table. A row that lacks a number it needs has a NULL score. #}
{% macro source_rows(query, input, scored, split={}, within={}, faults=[], shared=false) %}
    {% set keys, others, scores = {}, {}, {} %}
    {% for group in input.groups %}{% do keys.update({group.column: group.value}) %}{% endfor %}
    {% if input.time %}{% do keys.update(
        {'own_period' if input.rolling is not none else 'period': sqlroc.period_start(input)}) %}{% endif %}
    {% if input.model %}{% do keys.update(model=sqlroc.as_text(input.model.value)) %}{% endif %}
    {% do keys.update(split) %}
    {% for slice in input.slices %}{% do keys.update({slice.column: slice.value}) %}{% endfor %}

    {% set complete = ([sqlroc.is_number(input.weight)] if input.weight else [])
        + ([input.cluster.value ~ ' is not null'] if input.cluster else []) %}
    {% for score in (input.scores if shared else []) %}{% do complete.append(sqlroc.is_number(score)) %}{% endfor %}
    {% for name, values in scored.items() %}
        {% for score in input.scores %}
            {% set value = values[loop.index0] %}
            {% do scores.update(
                {name ~ score.column[5:]: sqlroc.usable_score(score, value, complete) if name == 'score' else value}) %}
        {% endfor %}
    {% endfor %}
    {% if not input.scores %}{% do scores.update(score=sqlroc.value_where(complete | join(' and '), '0')) %}{% endif %}
    {% if input.label %}
        {% do others.update(label=input.label.value if input.label.is_spelt or input.label.type == 'boolean'
            else sqlroc.number_or_null(input.label, input.label.value)) %}
    {% endif %}

    {% set faults = input.faults + faults %}
    {% set riding, checks = {}, [] %}
    {% set numbered -%}
        case{% for fault in faults %}{{ '\n            ' if faults[1:] else ' ' }}when {{ fault.when }} then {{ loop.index }}{% endfor %}{{ '\n        ' if faults[1:] else ' ' }}end
    {%- endset %}
    {% for fault in faults %}
        {% do riding.update(fault=['min', 'fault']) %}
        {% do checks.append({'when': 'fault = ' ~ loop.index, 'message': [fault.message]}) %}
    {% endfor %}
    {% if input.weight %}
        {% do riding.update({'lightest': ['min', 'weight'], 'heaviest': ['max', 'weight']}) %}
        {% do checks.extend(sqlroc.weight_checks(input.weight)) %}
    {% endif %}
    {% set sql = sqlroc.select(
        [keys, scores, others, sqlroc.merged(input.row_values, within), {'fault': numbered} if faults else {}],
        input.source, where=input.filters) %}
    {{ return({'name': sqlroc.add_stage(query, 'rows', sql, use='streamed' if sqlroc.may_read_twice(input) else none),
        'curve_keys': keys | list, 'within': within | list,
        'columns': keys | list + scores | list + others | list + sqlroc.merged(input.row_values, within) | list
            + (['fault'] if faults else []),
        'riding': riding, 'checks': input.checks + checks, 'is_folded': false,
        'label': dict(input.label, column='label') if input.label else none}) }}
{% endmacro %}


{% macro may_read_twice(input) %}
    {{ return(input.arguments.plan != 'group') }}
{% endmacro %}


{% macro usable_score(score, value, complete) -%}
    {%- set is_text = sqlroc.spell('is_text', score.value)
            if not score.type and sqlroc.dialect().is_number_fails_on_text
        else none -%}
    {%- set number = sqlroc.number_or_null(score, sqlroc.spell('groupable_score', value), complete) -%}
    {{ 'case when ' ~ is_text ~ ' then null\n            ' ~ number[5:] if is_text else number }}
{%- endmacro %}


{# Weights are squared and multiplied, which a double allows only within these sizes. #}
{% macro weight_checks(weight) %}
    {{ return([{'when': 'lightest < 0 or heaviest not between ' ~ sqlroc.double_constant('1e-120') ~ ' and '
            ~ sqlroc.double_constant('1e120'),
        'message': ['weight ' ~ weight.name
            ~ ' is negative or infinite, or needs rescaling into 1e-120 to 1e120.']}]) }}
{% endmacro %}


{# The count, the measures `wanted` that the input has, and the amounts that these and n_missing need. #}
{% macro measures_in_use(input, wanted, extra) %}
    {% set measures, amounts = {}, {} %}
    {% for suffix, names in input.measures.items() %}
        {% if suffix in [''] + wanted %}{% do measures.update({suffix: names}) %}{% endif %}
    {% endfor %}
    {% set cases = input.measures.get('_cases', input.measures.get('', [])) | unique | list %}
    {% for name, sql in input.amounts.items() %}
        {% if name in cases + measures.values() | sum(start=[]) | list %}{% do amounts.update({name: sql}) %}{% endif %}
    {% endfor %}
    {% for suffix, factors in extra.items() %}
        {% set names = [] %}
        {% for factor in factors %}
            {% set base = input.measures[''][loop.index0] %}
            {% set name = (base if factors[0] == factors[1] else ['positives', 'negatives'][loop.index0]) ~ suffix %}
            {% do amounts.update({name: sqlroc.times(input.amounts[base], factor)}) %}
            {% do names.append(name) %}
        {% endfor %}
        {% do measures.update({suffix: names}) %}
    {% endfor %}
    {{ return({'measures': measures, 'amounts': amounts, 'cases': cases}) }}
{% endmacro %}
