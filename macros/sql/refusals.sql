{# Refusing a call while it is rendered. #}

{% macro refuse(message) %}
    {% do exceptions.raise_compiler_error('sqlroc: ' ~ message) %}
{% endmacro %}


{% macro require(name, value, purpose) %}
    {% if value is none or value == '' or value == [] %}{% do sqlroc.refuse(name ~ ' is needed: ' ~ purpose
        ~ '.') %}{% endif %}
{% endmacro %}


{# Refuses each of `names` that the caller gave. #}
{% macro require_absent(arguments, names, reason) %}
    {% for name in names %}
        {% if arguments.get(name) is not none %}{% do sqlroc.refuse(name ~ ' cannot be used ' ~ reason
            ~ '.') %}{% endif %}
    {% endfor %}
{% endmacro %}


{% macro require_choice(name, value, choices) %}
    {% if value not in choices %}
        {% do sqlroc.refuse(name ~ ' must be one of ' ~ choices | join(', ') ~ ", not '" ~ value ~ "'.") %}
    {% endif %}
{% endmacro %}
