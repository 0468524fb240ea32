{# Reading labels. Letter case, outer spaces and a trailing .0 never matter. #}

{% macro label_text(value) -%}
    {{ sqlroc.lower_case(sqlroc.plain_text(value)) }}
{%- endmacro %}


{# 1 for a positive, 0 for a negative, NULL for a label that is NULL, blank or NaN. `spelling` is its label_text, if at hand. #}
{% macro outcome_of(input, label, spelling=none) -%}
    {%- set positive = '1' if input.positive is none else input.positive -%}
    {#- Engines spell a boolean as 1 or as true, so these stand for each other. -#}
    {%- set families = [['1', 'true', 'yes'], ['0', 'false', 'no']] -%}
    {%- set spellings = [] -%}
    {%- if positive.is_scalar is defined -%}
        {%- set given = sqlroc.label_text("coalesce(" ~ sqlroc.as_text(positive) ~ ", '1')") -%}
        {%- do spellings.append(given) -%}
        {%- for family in families %}{% for word in family -%}
            {%- do spellings.append('case when ' ~ given ~ " in ('" ~ family | join("', '") ~ "') then '" ~ word ~ "' end") -%}
        {%- endfor %}{% endfor -%}
    {%- else -%}
        {%- set given = (positive | int if positive is number and positive in (0, 1) else positive) | string | trim | lower -%}
        {%- for family in families if given in family -%}
            {%- for word in family %}{% do spellings.append("'" ~ word ~ "'") %}{% endfor -%}
        {%- else -%}
            {%- do spellings.append(sqlroc.label_text(sqlroc.text_literal(positive))) -%}
        {%- endfor -%}
    {%- endif -%}
    {%- set text = sqlroc.as_text(label) -%}
    {#- The usual labels need none of label_text's work, which is most of what a row costs. -#}
    case coalesce({{ spelling or 'case when ' ~ text ~ " in ('0', '1', 'false', 'true') then " ~ text ~ ' else ' ~ sqlroc.label_text(label) ~ ' end' }}, '')
            when '' then null when 'nan' then null
            {% for spelling in spellings %}when {{ spelling }} then 1 {% endfor %}else 0
        end
{%- endmacro %}


{# Whether the first and last spelling of each class fail to be one coding of two values. #}
{% macro label_check(input, checks) -%}
    {%- set faults = ['first_positive <> last_positive or first_negative <> last_negative'] -%}
    {%- set at_run_time = input.positive.is_scalar is defined -%}
    {%- if input.positive is none or at_run_time -%}
        {%- do faults.append('(' ~ (input.positive ~ ' is null and ' if at_run_time else '') ~ "(first_negative not in ('0', '-1', 'false', 'no')\n                    or "
            ~ sqlroc.joined_text(['first_positive', 'first_negative']) ~ " not in ('10', '1-1', 'truefalse', 'yesno')))") -%}
    {%- endif -%}
    {%- set values = sqlroc.listed_text(['first_negative', 'nullif(last_negative, first_negative)', 'first_positive', 'nullif(last_positive, first_positive)']) -%}
    {%- do checks.append({'when': faults | join('\n                or '), 'message': [
        'label ' ~ sqlroc.name_of(input.label) ~ ' holds values that include ', [sqlroc.first_characters(values, 160)],
        '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive to name the positive one.' if input.positive is none or at_run_time
            else '. It may hold only the positive one, ' ~ input.positive ~ ', and one other.']}) -%}
{%- endmacro %}
