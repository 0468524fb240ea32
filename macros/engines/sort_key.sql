{#
    A key in the score's order. DuckDB reads integers back from a sort faster than floats, and a
    float's bits are in its order once those of a negative one are flipped; adding 0 makes -0.0 a 0.0.
    Picking a struct's field by typeof() is settled when the query is bound, so each type keeps a key of its own width.
#}
{% macro sort_key(score) -%}
    struct_extract(struct_pack(
        {%- for type, whole, width in [('DOUBLE', 'bigint', 64), ('FLOAT', 'integer', 32)] %}
        {%- set raw = 'cast(cast(cast(' ~ score ~ ' as ' ~ type | lower ~ ') + 0 as bit) as ' ~ whole ~ ')' %}
        "{{ type }}" := case when typeof({{ score }}) = '{{ type }}'
            then xor({{ raw }}, ({{ raw }} >> {{ width - 1 }}) & {{ 2 ** (width - 1) - 1 }}) end,
        {%- endfor %}
        other := {{ score }}
    ), case when typeof({{ score }}) in ('DOUBLE', 'FLOAT') then typeof({{ score }}) else 'other' end)
{%- endmacro %}
