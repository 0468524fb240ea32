{#
    Reading labels. Letter case, outer spaces and a trailing .0 never matter, and engines spell a boolean as 1 or
    as true, so those stand for each other. A label whose type is known is compared as it is; any other is
    first spelt out.

    positives    the values, or spellings, of a positive
    is_spelt     whether they are spellings
#}
{% macro read_label(arguments) %}
    {% set label, given = sqlroc.read_column(arguments.label), arguments.positive %}
    {% set word = '1' if given is none
        else (given | int if given is boolean or (given is number and given == given | int)
            else given) | string | trim | lower %}
    {% set family = ['1', 'true', 'yes'] if word in ('1', 'true', 'yes')
        else ['0', 'false', 'no'] if word in ('0', 'false', 'no')
        else [] %}
    {% set number = family[0] if family
        else word if word.replace('-', '', 1).isdigit() and word[-1] != '-' and '-' not in word[1:]
        else none %}
    {% set label = dict(label, given=given, is_spelt=false) %}
    {% if given.is_scalar is defined %}
        {{ return(dict(label, is_spelt=true, positives=none)) }}
    {% elif label.type == 'boolean' and family %}
        {{ return(dict(label, positives=family[1])) }}
    {% elif label.type in ('integer', 'single', 'double') and number %}
        {{ return(dict(label, positives=number)) }}
    {% endif %}
    {% set is_simple = word | list | reject('in', 'abcdefghijklmnopqrstuvwxyz0123456789 _-') | list == [] %}
    {{ return(dict(label, is_spelt=true,
        positives=sqlroc.text_constants(family or [word]) if is_simple
            else sqlroc.lower_text(sqlroc.text_constant(given)))) }}
{% endmacro %}


{% macro lower_text(value) -%}
    {{ sqlroc.spell('lower', sqlroc.plain_text(value)) }}
{%- endmacro %}


{# NULL for a label that is NULL, blank or NaN. #}
{% macro spelling(value) -%}
    nullif(nullif({{ sqlroc.lower_text(value) }}, ''), 'nan')
{%- endmacro %}


{# The spelling under which two labels are one class. #}
{% macro class_of(spelling) -%}
    case when {{ spelling }} in ('true', 'yes') then '1' when {{ spelling }} in ('false', 'no') then '0' else {{ spelling }} end
{%- endmacro %}


{# The conditions for a positive and a negative, on the label's value or spelling. Both are NULL where that is. #}
{% macro class_conditions(label, column) %}
    {% if label.positives is none %}
        {% set own = sqlroc.class_of(column) %}
        {% set given = sqlroc.class_of(sqlroc.lower_text('coalesce(' ~ sqlroc.as_text(label.given) ~ ", '1')")) %}
        {{ return({'positive': own ~ '\n            = ' ~ given, 'negative': own ~ '\n            <> ' ~ given}) }}
    {% elif label.is_spelt %}
        {{ return({'positive': column ~ ' in (' ~ label.positives ~ ')',
            'negative': column ~ ' not in (' ~ label.positives ~ ')'}) }}
    {% elif label.type == 'boolean' %}
        {% set truth = ['not ' ~ column, column] if label.positives == 'false' else [column, 'not ' ~ column] %}
        {{ return({'positive': truth[0], 'negative': truth[1]}) }}
    {% endif %}
    {{ return({'positive': column ~ ' = ' ~ label.positives, 'negative': column ~ ' <> ' ~ label.positives}) }}
{% endmacro %}


{#
    For work on every row: whether the label `value` is a positive. The usual labels are spared the spelling, which
    costs most.
#}
{% macro is_positive(label, value) -%}
    {%- if not label.is_spelt -%} {{ sqlroc.class_conditions(label, value).positive }}
    {%- else -%}
        {%- set text, is_integer = sqlroc.as_text(value), sqlroc.spell('is_integer', value) -%}
        case
            {%- for number in ([0, 1] if is_integer and not label.type else []) %}
            when ({{ is_integer }} or typeof({{ value }}) = 'BOOLEAN') and try_cast({{ value }} as bigint) = {{ number }}
                then {{ sqlroc.class_conditions(label, "'" ~ number ~ "'").positive }}
            {%- endfor %}
            when {{ text }} in ('0', '1', 'false', 'true', 'no', 'yes') then {{ sqlroc.class_conditions(label, text).positive }}
            else {{ sqlroc.class_conditions(label, sqlroc.spelling(value)).positive }}
        end
    {%- endif -%}
{%- endmacro %}


{# What rides along to check the labels in `column`: the first and last of each class. #}
{% macro label_ends(label, column) %}
    {% set ends, is_in = {}, sqlroc.class_conditions(label, column) %}
    {% for class in ([] if label.type == 'boolean' and not label.is_spelt else ['negative', 'positive']) %}
        {% do ends.update({'first_' ~ class: ['min', sqlroc.value_where(is_in[class], column)]}) %}
        {% if class == 'negative' or (label.is_spelt and (label.positives is none or "', '" in label.positives)) %}
            {% do ends.update({'last_' ~ class: ['max', sqlroc.value_where(is_in[class], column)]}) %}
        {% endif %}
    {% endfor %}
    {{ return(ends) }}
{% endmacro %}


{# The check that those are one coding of two values. #}
{% macro label_checks(label) %}
    {% set ends = sqlroc.label_ends(label, 'label') %}
    {% if not ends %}{{ return([]) }}{% endif %}
    {% set faults = ['first_negative <> last_negative'
        ~ (' or first_positive <> last_positive' if 'last_positive' in ends else '')] %}
    {% set is_default = label.given is none or label.given.is_scalar is defined %}
    {% if is_default %}
        {% set unknown = ["first_negative not in ('0', '-1', 'false', 'no')",
                    sqlroc.joined_text(['first_positive', 'first_negative'])
                        ~ " not in ('10', '1-1', 'truefalse', 'yesno')"]
                if label.is_spelt
            else ['first_negative not in (0, -1)'] %}
        {% for fault in unknown %}
            {% do faults.append(fault if label.given is none else '(' ~ label.given ~ ' is null and ' ~ fault ~ ')') %}
        {% endfor %}
    {% endif %}
    {% set values = [] %}
    {% for end in ends %}
        {% set value = end if end.startswith('first') else 'nullif(' ~ end ~ ', first' ~ end[4:] ~ ')' %}
        {% do values.append(value if label.is_spelt
            else sqlroc.as_text(value) if label.type == 'integer'
            else sqlroc.plain_text(value)) %}
    {% endfor %}
    {{ return([{'when': faults,
        'message': ['label ' ~ label.name ~ ' holds values that include ',
            [sqlroc.comma_list(values, 2 if label.is_spelt else 1, 16)],
            '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.' if is_default
                else '. It may hold only the positive one, ' ~ label.given ~ ', and one other.']}]) }}
{% endmacro %}
