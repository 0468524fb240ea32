{#
    Checks a call against its macro's declaration, and gives the description of the input that every later
    stage reads and none changes. docs/contributing.md says what a declaration holds.

    about, arguments   the declaration, and every argument with its default
    source, filters    what to read
    scores ...         from read_scores; groups ... from read_keys; shape ... from read_outcomes
    faults             what no row may have; checks: what arguments given as SQL may not be
#}
{% macro read_input(about, source, positional, named) %}
    {% set arguments = sqlroc.with_defaults(about, positional, named) %}
    {% do sqlroc.require('source', source, 'the table of scored rows') %}
    {% do sqlroc.require_choice('plan on ' ~ target.type, arguments.plan or 'auto',
        ['auto'] + sqlroc.dialect().plans) %}
    {% set checks = sqlroc.check_arguments(about, arguments) %}
    {% set parts = [sqlroc.read_scores(arguments), sqlroc.read_keys(arguments),
        sqlroc.read_outcomes(about, arguments)] %}
    {% set input = {'about': about, 'arguments': arguments, 'source': source | string, 'checks': checks} %}
    {% set faults, filters = [], [sqlroc.condition(arguments.where)] if arguments.where else [] %}
    {% for part in parts %}
        {% do input.update(part) %}
        {% do faults.extend(part.faults) %}
    {% endfor %}
    {% for part in [sqlroc.read_threshold(input), sqlroc.read_costs(input)] %}
        {% do input.update(part) %}
        {% do faults.extend(part.faults) %}
    {% endfor %}
    {{ return(dict(input, faults=faults, filters=filters + input.nonzero)) }}
{% endmacro %}


{# `positional` follow the order of the declaration. A threshold that is not given is '', as none flags nobody. #}
{% macro with_defaults(about, positional, named) %}
    {% set arguments, own = {'problems_only': none, 'probed': none, 'fitted_so_far': none}, about.arguments | list %}
    {% for name in sqlroc.input_arguments() %}{% do arguments.update({name: none}) %}{% endfor %}
    {% do arguments.update(about.arguments) %}
    {% if positional | length > own | length %}
        {% do sqlroc.refuse(about.name ~ ' takes its input arguments by name.') %}
    {% endif %}
    {% set given = dict(named) %}
    {% for value in positional %}{% do given.update({own[loop.index0]: value}) %}{% endfor %}
    {% for name, value in given.items() %}
        {% if name not in arguments %}
            {% do sqlroc.refuse(about.name ~ " takes no argument '" ~ name ~ "'.") %}
        {% endif %}
        {% if value is not none or name in ['threshold'] + about.get('may_be_none', []) %}
            {% do arguments.update({name: value}) %}
        {% endif %}
    {% endfor %}
    {% for reason, names in sqlroc.unusable_arguments(about).items() %}
        {% do sqlroc.require_absent(arguments, names, 'with ' ~ about.name ~ ': ' ~ reason) %}
    {% endfor %}
    {{ return(arguments) }}
{% endmacro %}


{# The input arguments that a macro cannot use, by the reason. #}
{% macro unusable_arguments(about) %}
    {% set unusable = sqlroc.merged(about.get('refuses', {}), sqlroc.ignored_arguments(about)) %}
    {% if about.get('needs') in ('scores', 'values') %}
        {% do unusable.update(
            {'it needs the score of each case, which counts per threshold do not hold': ['tp', 'fp', 'tn', 'fn']}) %}
    {% endif %}
    {% if about.get('needs') == 'values' %}
        {% do unusable.update({"it needs the scores' values, and not only their order": ['levels']}) %}
    {% endif %}
    {{ return(unusable) }}
{% endmacro %}


{# Of those, the ones that it has no use for. An evaluation, which serves many macros, leaves them out. #}
{% macro ignored_arguments(about) %}
    {{ return(sqlroc.merged(about.get('ignores', {}),
        {"it needs the scores' exact values": ['digits']} if about.get('needs') == 'values' else {})) }}
{% endmacro %}


{% macro argument_kinds(about) %}
    {{ return(sqlroc.merged(sqlroc.input_arguments(), sqlroc.shared_arguments(), about.get('defines', {}))) }}
{% endmacro %}


{# Refuses a wrong value now, and gives the checks for those that are known only when the query runs. #}
{% macro check_arguments(about, arguments) %}
    {% set kinds, checks = sqlroc.argument_kinds(about), [] %}
    {% for name in about.get('required', []) %}
        {% set help = kinds[name].help %}
        {% do sqlroc.require(name, 0 if name == 'threshold' and arguments[name] is none else arguments[name],
            help[0] | lower ~ help[1:-1]) %}
    {% endfor %}
    {% for name, given in arguments.items() %}
        {% set kind = kinds.get(name, {}) %}
        {#- dbt's ref() passes for a mapping. #}
        {% for value in ([] if kind.get('kind') == 'table'
            else given.values() if given is mapping
            else given if given is iterable and given is not string
            else [given]) %}
            {% if value is none %}
            {% elif 'choices' in kind %}
                {% do checks.extend(sqlroc.check_choice(name, value, kind.choices)) %}
            {% elif 'within' in kind and not (kind.kind == 'cost' and sqlroc.is_column(value)) %}
                {% do checks.extend(
                    sqlroc.check_number(name if value is sameas given else 'each of ' ~ name, value, kind.within)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{% macro check_choice(name, value, choices) %}
    {% if value.is_scalar is undefined %}{% do sqlroc.require_choice(name, value, choices) %}{{ return([]) }}{% endif %}
    {{ return([{'when': value ~ ' not in (' ~ sqlroc.text_constants(choices) ~ ')',
        'message': [name ~ ' must be one of ' ~ choices | join(', ') ~ '.']}]) }}
{% endmacro %}


{% macro check_number(name, value, rule) %}
    {% set lowest, highest, words = sqlroc.number_rules()[rule] %}
    {% if value is string %}
        {% set number = sqlroc.real_number(value) %}
        {% set is_good = number ~ ' between ' ~ sqlroc.double_constant(lowest) ~ ' and '
            ~ sqlroc.double_constant(highest)
            ~ (' and ' ~ number ~ ' = floor(' ~ number ~ ')' if 'whole' in words else '') %}
        {{ return(
            [{'when': 'not coalesce(' ~ is_good ~ ', ' ~ ('true' if value.is_optional is defined else 'false') ~ ')',
                'message': [name ~ ' must be ' ~ words ~ '.']}]) }}
    {% endif %}
    {% if value is not number or value is boolean or not (lowest | float <= value and value <= highest | float)
        or ('whole' in words and value != value | int) %}
        {% do sqlroc.refuse(name ~ ' must be ' ~ words ~ ', not ' ~ value ~ '.') %}
    {% endif %}
    {{ return([]) }}
{% endmacro %}
