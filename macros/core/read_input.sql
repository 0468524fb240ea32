{#
    Checks the input arguments that every public macro shares, and describes them in `input`.

    source_keys  the groups, and the column that names stacked models
    curve_keys   the same, and the model when scores are listed: one curve each
    measures     suffix -> what a row adds as a positive and as a negative. '' is the count itself;
                 every other measure travels beside it through each stage (tp_squares, tp_cases...)
    row_values   source columns that measures and checks need, by their internal names
    row_checks   faults of single rows; `checks` are faults of arguments given as SQL
#}
{% macro read_input(input, source, arguments, outcomes=true) -%}
    {%- set known = ['score', 'label', 'positive', 'direction', 'model', 'id', 'group_by', 'where', 'count', 'weight',
        'positives', 'negatives', 'weighted', 'tp', 'fp', 'tn', 'fn', 'plan', 'problems_only', 'hints'] -%}
    {%- for name in arguments if name not in known -%}
        {%- do sqlroc.refuse("unknown argument '" ~ name ~ "'.") -%}
    {%- endfor -%}
    {%- do sqlroc.require_known_engine() -%}
    {%- do sqlroc.require('source', source, 'the table of scored rows') -%}
    {%- do sqlroc.require('score', arguments.get('score'), 'the column of scores') -%}
    {%- do input.update(
        source=source | string, arguments=arguments, label=arguments.get('label'), positive=arguments.get('positive'),
        filters=[], row_values={}, row_checks=[], checks=[], guards=[], complete=[],
        cut=none, judged=none, decimals=none, keeps_width=false, names_classes=false, is_binary=false,
        hints=arguments.get('hints') or [],
        rows_relation='sqlroc_rows', groups_relation='sqlroc_groups',
        beta=none, confidence=none, prevalence=none, costs=none) -%}
    {%- if arguments.get('where') -%}
        {#- The line break ends a trailing comment. -#}
        {%- do input.filters.append('(' ~ arguments.where ~ ('\n' if '--' in arguments.where or '#' in arguments.where else '') ~ ')') -%}
    {%- endif -%}
    {%- do sqlroc.read_scores(input, arguments) -%}
    {%- do sqlroc.read_keys(input, arguments) -%}
    {%- if outcomes %}{% do sqlroc.read_amounts(input, arguments) %}{% endif -%}
    {%- do sqlroc.read_plan(input, arguments.get('plan') or 'auto') -%}
{%- endmacro %}


{% macro read_scores(input, arguments) -%}
    {%- set given = arguments.score -%}
    {%- set listed = given is not string -%}
    {%- set scores = [] -%}
    {%- for item in (given if listed else [given]) -%}
        {%- set column = given[item] if given is mapping else item -%}
        {%- set name = item | string if given is mapping else sqlroc.name_of(item) -%}
        {%- if name in scores | map(attribute='name') -%}
            {%- do sqlroc.refuse('score lists ' ~ name ~ ' twice.') -%}
        {%- endif -%}
        {%- do scores.append({'name': name, 'value': sqlroc.value_of(column), 'column': 'sqlroc_score' ~ ('_' ~ loop.index if listed else '')}) -%}
        {%- do sqlroc.check_not_text(input, 'score', column) -%}
    {%- endfor -%}
    {%- if not 1 <= scores | length <= 100 -%}
        {%- do sqlroc.refuse('score lists ' ~ scores | length ~ ' columns; the limit is 1 to 100.') -%}
    {%- endif -%}
    {%- if listed %}{% do sqlroc.require_absent(arguments, ['model', 'id'], 'with a list of scores') %}{% endif -%}
    {%- if arguments.get('model') is none %}{% do sqlroc.require_absent(arguments, ['id'], 'without model') %}{% endif -%}
    {%- do input.update(scores=scores, listed=listed, model=arguments.get('model'), id=arguments.get('id')) -%}

    {%- set direction = arguments.get('direction') or 'higher' -%}
    {%- do sqlroc.check_per_model(input, 'direction', direction) -%}
    {%- for value in (direction.values() if direction is mapping else [direction]) -%}
        {%- do sqlroc.check_choice(input, 'direction', value, ['higher', 'lower']) -%}
    {%- endfor -%}
    {%- do input.update(direction=direction) -%}
{%- endmacro %}


{# A mapping by score may name only scores that are there. Stacked models are not known yet. #}
{% macro check_per_model(input, name, value) -%}
    {%- if value is mapping and input.model is none -%}
        {%- for key in value -%}
            {%- do sqlroc.require_choice('each key of ' ~ name, key | string, input.scores | map(attribute='name') | list) -%}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}


{% macro read_keys(input, arguments) -%}
    {%- set given = arguments.get('group_by') or [] -%}
    {%- do input.update(groups=[], group_keys=[], key_values=[]) -%}
    {%- for column in ([given] if given is string else given) -%}
        {%- if sqlroc.name_of(column) in input.groups | map(attribute='name') -%}
            {%- do sqlroc.refuse('group_by lists ' ~ sqlroc.name_of(column) ~ ' twice.') -%}
        {%- endif -%}
        {%- do input.groups.append({'key': 'sqlroc_group_' ~ loop.index, 'name': sqlroc.name_of(column), 'alias': sqlroc.alias_of(column)}) -%}
        {%- do input.group_keys.append('sqlroc_group_' ~ loop.index) -%}
        {%- do input.key_values.append(sqlroc.value_of(column)) -%}
    {%- endfor -%}
    {%- set stacked = input.model is not none -%}
    {%- if stacked -%}
        {%- do input.key_values.append(sqlroc.as_text(input.model)) -%}
        {%- do input.row_checks.append({'when': input.model ~ ' is null', 'message': 'model ' ~ sqlroc.name_of(input.model) ~ ' is NULL in some rows.'}) -%}
    {%- endif -%}
    {%- do input.update(
        source_keys=input.group_keys + (['sqlroc_model'] if stacked else []),
        curve_keys=input.group_keys + (['sqlroc_model'] if stacked or input.listed else [])) -%}
    {%- if input.id is not none %}{% do input.row_values.update(sqlroc_id=input.id) %}{% endif -%}
{%- endmacro %}


{# One more column to split the rows by, after the groups. #}
{% macro add_key(input, key, value) -%}
    {%- do input.source_keys.append(key) -%}
    {%- do input.curve_keys.append(key) -%}
    {%- do input.key_values.append(value) -%}
{%- endmacro %}


{% macro check_not_text(input, role, column) -%}
    {%- set is_text = sqlroc.is_text(sqlroc.value_of(column)) -%}
    {%- if is_text -%}
        {%- do input.row_checks.append({'when': is_text, 'message': role ~ ' ' ~ sqlroc.name_of(column) ~ ' holds text. Cast it to a number.'}) -%}
    {%- endif -%}
{%- endmacro %}
