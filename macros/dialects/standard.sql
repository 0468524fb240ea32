{#
    All that differs by engine. An engine is one file here, `dialect_NAME`, which lists where it departs
    from this standard, or from the dialect that it is `like`. In a template, {0} is the first value.
#}
{% macro standard_dialect() %}{{ return({
    'other_names': [],
    'drivers': [],
    'closing': '',

    'name_quote': '"',
    'name_escapes': [['"', '""']],
    'names_fold_up': false,
    'reserved': [],
    'text_escapes': [["'", "''"]],
    'text_constant': "'{0}'",
    'double_constant': '{0}',
    'date_constant': "date '{0}'",
    'timestamp_constant': "timestamp '{0}'",
    'null_number': 'null',
    'null_double': none,
    'null_text': 'null',
    'infinity': "cast('Infinity' as double)",
    'not_a_number': "cast('NaN' as double)",
    'pasted_number': '({0})',

    'double': 'cast({0} as double)',
    'whole': 'cast({0} as bigint)',
    'single': 'cast({0} as real)',
    'text': 'cast({0} as varchar)',
    'is_single': none,
    'is_integer': none,
    'is_text': none,
    'is_time': none,
    'is_number': '{0} is not null',
    'float_is_number': none,
    'is_number_fails_on_text': false,
    'reads_any_text_as_number': false,
    'groupable_score': '{0}',
    'widened_score': 'cast({0} as double)',
    'negated': '-{0}',
    'partition_key': '{0}',

    'ln': 'ln({0})',
    'log10': 'log10({0})',
    'exp': 'exp({0})',
    'mod': 'mod({0}, {1})',
    'fails_on_underflow': false,
    'lower': 'lower({0})',
    'without_point_zero': "regexp_replace({0}, '[.]0+(E0)?$', '')",
    'first_character': 'substr({0}, 1, 1)',
    'concat': none,
    'comma_list': "concat_ws(', ', {0})",

    'in_utc': '{0}',
    'period_start': "date_trunc('{1}', {0})",
    'date': 'cast({0} as date)',
    'later': "{0} + {1} * interval '1' {2}",

    'sorted': '{0} {1} nulls {2}',
    'same': '{0} is not distinct from {1}',
    'same_across_types': none,
    'join': 'join {0}',
    'left_join': 'left join {0}',
    'has_safe_joins': true,
    'outer_joins_need_equality': false,
    'neighbour': '{1}({0}) {2}',
    'neighbour_frames': none,
    'extreme_by_sorting': false,
    'has_range_frames': true,
    'constant_rows': 'values',
    'numbers': none,
    'limit': 'limit {0}',
    'without_column': none,
    'kept': 'as',
    'streamed': 'as',
    'fence': '',
    'groups_by_sorting': false,
    'is_among': '{0} in (select {1} from {2})',
    'has_recursion': false,
    'searches_lists': false,

    'fail': none,
    'fail_quotes_its_text': false,

    'plans': ['group'],
    'is_distributed': false,
    'folds_labels': true,
    'may_probe': false,
}) }}{% endmacro %}


{% macro dialect(name=none) %}
    {% set name = name or target.type %}
    {% if sqlroc['dialect_' ~ name] is undefined %}
        {% do exceptions.raise_compiler_error("sqlroc: there is no dialect '" ~ name ~ "'.") %}
    {% endif %}
    {% set own = sqlroc['dialect_' ~ name]() %}
    {{ return(dict(sqlroc.dialect(own.like) if 'like' in own else sqlroc.standard_dialect(), **own)) }}
{% endmacro %}


{#
    A template of the dialect, filled in one pass so that no value is read as a template. None if it has no such
    template.
#}
{% macro spell(name) %}
    {% set template = sqlroc.dialect()[name] %}
    {{ return(none if template is none else sqlroc.filled(template, varargs)) }}
{% endmacro %}


{% macro filled(template, values) -%}
    {%- for piece in template.split('{') -%}
        {{ piece if loop.first else values[piece[0] | int] ~ piece[2:] if piece[0].isdigit() else '{' ~ piece }}
    {%- endfor -%}
{%- endmacro %}
