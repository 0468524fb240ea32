{#
    The description of one call of a generic test, which is declared as a public macro is.

    about, own   its declaration, and its own arguments with their defaults
    source       the model under test
    arguments    the others, which go to the public macros. Groups get names that no result column has.
    groups       as read_keys gives them
    scopes       'group' judges each group, slice and period, and 'overall' all rows together. For each: the
                 arguments to measure with, and the keys that the result then has.
#}
{% macro read_test(about, source, named) %}
    {% set own, arguments = dict(about.arguments), {'score': named.get('column_name')} %}
    {% for name, value in named.items() %}
        {% if name not in own and name != 'column_name' %}
            {% do arguments.update({'model' if name == 'model_column' else name: value}) %}
        {% elif name in own and value is not none %}
            {% do own.update({name: value}) %}
        {% endif %}
    {% endfor %}
    {% do sqlroc.check_arguments(about, own) %}

    {% set groups, renamed = sqlroc.read_key_list('group_by', arguments.get('group_by'), 'sqlroc_group_'), [] %}
    {% for group in groups %}{% do renamed.append(group.value ~ ' as ' ~ group.column) %}{% endfor %}
    {% set keys = groups | map(attribute='column') | list
        + (['slice_column', 'slice_value'] if arguments.get('slice_by') else [])
        + (['period'] if arguments.get('time') else []) %}
    {% set arguments = dict(arguments, group_by=renamed) %}
    {% set scopes = [{'name': 'group', 'arguments': arguments, 'key_columns': keys}] if keys else [] %}
    {#- Several groups' counts per threshold do not make one table. Slices alone would give all rows twice. #}
    {% if not keys or (arguments.get('tp') is none and keys != ['slice_column', 'slice_value']) %}
        {% set undivided = {'group_by': none, 'slice_by': none, 'time': none, 'every': none, 'rolling': none} if keys
            else {} %}
        {% do scopes.append({'name': 'overall', 'arguments': sqlroc.merged(arguments, undivided), 'key_columns': []}) %}
    {% endif %}
    {{ return({'about': about, 'own': own, 'source': source, 'arguments': arguments, 'groups': groups,
        'key_columns': keys, 'scopes': scopes}) }}
{% endmacro %}


{#
    A test's metric: its name, and the `end` of its interval to judge, which is 'low', 'high' or none.
    `about` declares the macro that checks the arguments for it.
#}
{% macro read_test_metric(test, about, arguments) %}
    {% set parts = (test.own.metric | string).rsplit('_', 1) %}
    {% set end = parts[-1] if parts[-1] in ['low', 'high'] and parts[1:] else none %}
    {% set name = parts[0] if end else test.own.metric %}
    {% set input = sqlroc.read_input(about, test.source, [], arguments) %}
    {% set metrics = sqlroc.read_metrics(input, name, 'metric') %}
    {% if input.has_threshold and not metrics.is_flagged %}
        {% do sqlroc.refuse('threshold cannot be used with ' ~ name ~ ', which judges every threshold.') %}
    {% endif %}
    {{ return({'name': name, 'end': end, 'is_area': metrics.is_ranked, 'is_flagged': metrics.is_flagged,
        'input': input}) }}
{% endmacro %}


{# What the tests declare alike. #}
{% macro generic_test_arguments() %}{{ return({
    'metric': {'kind': 'word',
        'help': "Any metric of metric_table. With _low or _high added, that end of its interval."},
    'min_positives': {'kind': 'number', 'within': 'amount',
        'help': 'Groups, slices and periods with fewer positives are not judged.'},
    'max_missing_rate': {'kind': 'number', 'within': 'share',
        'help': 'The test fails where a larger share of the rows is left out.'},
}) }}{% endmacro %}
