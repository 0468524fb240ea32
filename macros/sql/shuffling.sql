{#
    Pseudo-random numbers by arithmetic alone, so that they are the same on every engine. It gives the relation to read
    them from, and two numbers below 2^31 - 1 for each value of `number`, which is whole.
#}
{% macro shuffled(query, relation, number, seed) %}
    {% set prime = '2147483647' %}
    {% set first = sqlroc.extended(query, relation, 'drawn',
        {'x': sqlroc.spell('mod', number ~ ' + ' ~ sqlroc.as_whole(sqlroc.exact_number(seed)) ~ ' * 48271', prime)},
        use='fenced') %}
    {% set second = sqlroc.extended(query, first, 'mixed', {'y': sqlroc.spell('mod', 'x * x + 12345', prime)},
        use='fenced') %}
    {{ return([second, sqlroc.spell('mod', 'y * y + x', prime), sqlroc.spell('mod', 'y * x + y', prime)]) }}
{% endmacro %}
