{#
    On DuckDB a streaming window holds the work before and after it to one thread, unless a kept stage
    lies between. DuckDB 2 keeps such a stage in order and DuckDB 1 does not, so there it is passed by.
    Buffered sorts are all held in memory at once, so a longer list of scores does without.
#}

{% macro buffer(input, relation) -%}
{%- if sqlroc.has_buffers(input) %}

/* Lets DuckDB 2 give the next stage a thread of its own. */
{{ relation }}_buffered {{ sqlroc.kept() }} (from {{ relation }}),
{%- endif %}
{%- endmacro %}


{# What to read in place of `relation`. #}
{% macro buffered(input, relation) -%}
    {%- if sqlroc.has_buffers(input) -%} query_table(if(version() >= 'v2', '{{ relation }}_buffered', '{{ relation }}'))
    {%- else -%} {{ relation }}
    {%- endif -%}
{%- endmacro %}


{% macro has_buffers(input) -%}
    {{ 'yes' if input.scores | length <= 2 }}
{%- endmacro %}
