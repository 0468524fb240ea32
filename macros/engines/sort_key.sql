{#
    A key that rises as the score falls, of the score's own width. DuckDB sorts upward faster than
    downward, and reads integers back from a sort faster than floats. A float's bits are in its order
    once those of a negative one are flipped; subtracting it from 0 also makes the two zeros one.
#}
{% macro sort_key(score) -%}
    {%- set keys = {} -%}
    {%- for type, whole, width in [('DOUBLE', 'bigint', 64), ('FLOAT', 'integer', 32)] -%}
        {%- set bits = 'cast(cast(0 - cast(' ~ score ~ ' as ' ~ type | lower ~ ') as bit) as ' ~ whole ~ ')' -%}
        {%- do keys.update({type: 'xor(' ~ bits ~ ', (' ~ bits ~ ' >> ' ~ (width - 1) ~ ') & ' ~ (2 ** (width - 1) - 1) ~ ')'}) -%}
    {%- endfor -%}
    {%- set exact = 'DECIMAL.*|BIGNUM' -%}
    {%- do keys.update({exact: '-' ~ sqlroc.by_type(score, {exact: score}, '0')}) -%}
    {{ sqlroc.by_type(score, keys, '~' ~ sqlroc.by_type(score, {'[A-Z]*INT(EGER)?': score}, 'try_cast(' ~ score ~ ' as tinyint)')) }}
{%- endmacro %}
