{#
    scores      for each: name, value, type, levels, and the column that it has in the rows
    is_listed   whether they were given as a list; each is then a model, known by its place from 1
    model, id   the columns of models that are stored one under another, or none
#}
{% macro read_scores(arguments) %}
    {% set given, scores, faults = arguments.score, [], [] %}
    {% if arguments.get('predicted') is not none %}
        {% do sqlroc.require_absent(arguments, ['direction', 'levels', 'digits', 'id'], 'with predicted') %}
        {% set given = none %}
    {% else %}
        {% do sqlroc.require('score', given, 'the column of scores') %}
    {% endif %}
    {% set is_listed = given is not none and given is not string %}
    {% if is_listed and given | length not in range(1, 101) %}
        {% do sqlroc.refuse('score lists ' ~ given | length ~ ' columns; the limit is 1 to 100.') %}
    {% endif %}
    {% for item in sqlroc.as_list(given) %}
        {% set argument = given[item] if given is mapping else item %}
        {% set column = sqlroc.read_column(argument) %}
        {% set name = item | string if given is mapping else column.name %}
        {% if name in scores | map(attribute='name') | list %}
            {% do sqlroc.refuse('score lists ' ~ name ~ ' twice.') %}
        {% endif %}
        {% set levels = (arguments.levels.get(name) if arguments.levels is mapping else arguments.levels)
            or (argument.levels if argument.levels is defined else none) %}
        {% do faults.extend(sqlroc.level_faults(column, levels) if levels
            else sqlroc.text_faults('score', column, 'Cast it to a number, or give its grades as levels.')) %}
        {% do scores.append({'name': name, 'levels': levels, 'column': 'score_' ~ loop.index if is_listed else 'score',
            'value': sqlroc.level_rank(column.value, levels) if levels else column.value,
            'type': 'integer' if levels else column.type}) %}
    {% endfor %}

    {% if is_listed %}{% do sqlroc.require_absent(arguments, ['model', 'id'], 'with a list of scores') %}{% endif %}
    {% if arguments.model is none %}{% do sqlroc.require_absent(arguments, ['id'], 'without model') %}{% endif %}
    {% if scores | selectattr('levels') | list %}
        {% do sqlroc.require_absent(arguments, ['digits', 'decimals'], 'with levels') %}
    {% endif %}
    {% set model = none if arguments.model is none else sqlroc.read_column(arguments.model) %}
    {% if model %}
        {% do faults.append(
            {'when': model.value ~ ' is null', 'message': 'model ' ~ model.name ~ ' is NULL in some rows.'}) %}
    {% endif %}
    {% for name in ['direction', 'threshold', 'levels'] %}
        {% for key in (arguments[name] if arguments.get(name) is mapping and (not model or name == 'levels') else []) %}
            {% do sqlroc.require_choice('each key of ' ~ name, key | string, scores | map(attribute='name') | list) %}
        {% endfor %}
    {% endfor %}
    {{ return({'scores': scores, 'is_listed': is_listed, 'has_models': is_listed or model is not none, 'model': model,
        'faults': faults, 'id': none if arguments.id is none else sqlroc.read_column(arguments.id),
        'direction': arguments.direction or 'higher'}) }}
{% endmacro %}


{# The place of a grade among `levels`, from 1. Letter case counts: AA and Aa may be two. #}
{% macro level_rank(value, levels) -%}
    case {{ sqlroc.plain_text(value) }}
    {%- for level in levels %}
            when {{ sqlroc.text_constant(sqlroc.level_text(level)) }} then {{ loop.index }}
    {%- endfor %}
        end
{%- endmacro %}


{% macro level_text(level) -%}
    {{ level | int if level is float and level == level | int else level | string | trim }}
{%- endmacro %}


{% macro level_faults(column, levels) %}
    {% set texts = [] %}
    {% for level in levels %}
        {% if sqlroc.level_text(level) in texts %}{% do sqlroc.refuse('levels lists ' ~ level ~ ' twice.') %}{% endif %}
        {% do texts.append(sqlroc.level_text(level)) %}
    {% endfor %}
    {% if levels is string or levels | length not in range(2, 1001) %}
        {% do sqlroc.refuse('levels must list 2 to 1000 values, in rising order.') %}
    {% endif %}
    {{ return([{'when': sqlroc.plain_text(column.value) ~ "\n            not in ('', 'NaN', 'nan', "
            ~ sqlroc.text_constants(texts) ~ ')',
        'message': 'score ' ~ column.name ~ ' holds a value that is not among its levels, ' ~ texts[:8] | join(', ')
            ~ ('...' if texts[8:] else '.')}]) }}
{% endmacro %}


{#
    `values` gives SQL for some models by name, and `otherwise` for the rest. With `score`, it is for the source's
    rows of that score; without, for the rows of all models together, which have the column `model`.
#}
{% macro by_model(input, score, values, otherwise='null') %}
    {% if not input.model and (score or not input.is_listed) %}
        {{ return(values.get((score or input.scores[0]).name, otherwise)) }}
    {% endif %}
    {% if input.is_listed %}
        {% set options = {} %}
        {% for listed in input.scores %}
            {% do options.update({loop.index: values.get(listed.name, otherwise)}) %}
        {% endfor %}
        {{ return(sqlroc.case_of('model', options)) }}
    {% endif %}
    {% set branches = [] %}
    {% for name, sql in values.items() %}
        {% do branches.append('when ' ~ sqlroc.text_constant(name) ~ ' then ' ~ sql) %}
    {% endfor %}
    {% set model = sqlroc.as_text(input.model.value) if score else 'model' %}
    {{ return('case ' ~ model ~ ' ' ~ branches | join('\n            ') ~ '\n            else ' ~ otherwise ~ ' end'
            if branches
        else otherwise) }}
{% endmacro %}


{% macro by_direction(input, score, if_higher, if_lower) %}
    {% if input.direction is not mapping %}
        {{ return(sqlroc.choose(input.direction, {'higher': if_higher, 'lower': if_lower})) }}
    {% endif %}
    {% set lower = {} %}
    {% for name, way in input.direction.items() %}
        {% if way == 'lower' %}
            {% do lower.update({name | string: if_lower}) %}
        {% endif %}
    {% endfor %}
    {{ return(sqlroc.by_model(input, score, lower, if_higher)) }}
{% endmacro %}


{#
    Inside the chain a higher score always points to positive. This turns a 'lower' one round on the way in, and
    back on the way out. The lowest integer has no negative, so integers are taken from -1, unless
    rounding or a threshold may make doubles of them.
#}
{% macro oriented(input, score, value) %}
    {% set types = [] if input.has_threshold else input.scores | map(attribute='type') | unique | list %}
    {% set is_integer = sqlroc.spell('is_integer', value) if types == [''] and not input.is_listed else none %}
    {% set turned = '-' ~ sqlroc.grouped(value) if sqlroc.rounds_scores(input)
        else '-1 - ' ~ sqlroc.grouped(value) if types == ['integer'] and not sqlroc.dialect().reads_any_text_as_number
        else 'case when ' ~ is_integer ~ ' then -1 else 0 end - ' ~ sqlroc.grouped(value) if is_integer
        else sqlroc.spell('negated', sqlroc.grouped(value)) %}
    {{ return(sqlroc.by_direction(input, score, value, '(' ~ turned ~ ')')) }}
{% endmacro %}


{% macro rounds_scores(input) %}
    {{ return(input.arguments.digits is not none or input.arguments.get('decimals') is not none) }}
{% endmacro %}


{# A score as the result shows it: as a level, if it is the rank of one. #}
{% macro as_level(input, value) %}
    {% set named, are_numbers = {},
        input.scores | selectattr('levels') | map(attribute='levels') | sum(start=[]) | reject('number') | list == [] %}
    {% for score in input.scores %}
        {% set branches = [] %}
        {% for level in score.levels or [] %}
            {% do branches.append('when ' ~ loop.index ~ ' then '
                ~ (sqlroc.exact_number(level) if are_numbers else sqlroc.text_constant(level))) %}
        {% endfor %}
        {% if branches %}
            {% do named.update(
                {score.name: 'case ' ~ value ~ '\n        ' ~ branches | join('\n        ') ~ '\n    end'}) %}
        {% endif %}
    {% endfor %}
    {% if not named %}{{ return(value) }}{% endif %}
    {{ return(sqlroc.by_model(input, none, named, value if are_numbers else sqlroc.as_text(value)) if input.is_listed
        else named.values() | first) }}
{% endmacro %}


{# The model in `column`, by its name. #}
{% macro model_name(input, column='model') %}
    {% set names = {} %}
    {% for score in input.scores %}{% do names.update({loop.index: sqlroc.text_constant(score.name)}) %}{% endfor %}
    {{ return(sqlroc.case_of(column, names) if input.is_listed else column) }}
{% endmacro %}
