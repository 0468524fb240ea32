{# Random numbers made from the row's id, so that every run and engine gives the same data. #}

{% macro uniform(stream) -%}
    {%- set prime = 2147483647 -%}
    {%- set x = '((id * 48271 + ' ~ stream * 123456789 ~ ') % ' ~ prime ~ ')' -%}
    (cast({{ x }} * {{ x }} % {{ prime }} * {{ x }} % {{ prime }} + 0.5 as double precision) / {{ prime }})
{%- endmacro %}


{% macro normal(stream) -%}
    (sqrt(-2 * ln({{ uniform(stream) }})) * cos(2 * pi() * {{ uniform(stream + 100) }}))
{%- endmacro %}
