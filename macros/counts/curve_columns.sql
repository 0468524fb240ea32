{# What every plan needs to know of a curve's rows. #}

{# From the strictest threshold to the loosest. #}
{% macro along_curve(score='score') -%}
    {{ sqlroc.sorted_by(score, 'desc', 'first') }}
{%- endmacro %}


{# The columns tn and fn, in every measure. #}
{% macro not_flagged(relation) %}
    {% set columns = {} %}
    {% for suffix in relation.measures %}
        {% for rest, flagged, total in [['tn', 'fp', 'n_negative'], ['fn', 'tp', 'n_positive']] %}
            {% set difference = total ~ suffix ~ ' - ' ~ flagged ~ suffix %}
            {% do columns.update({rest ~ suffix: difference
                    if '_rows' not in relation.measures or suffix not in ('', '_squares', '_flag_cost', '_pass_cost')
                else 'case when ' ~ flagged ~ '_rows = ' ~ total ~ '_rows then 0 else '
                    ~ (difference if 'cost' in suffix else 'abs(' ~ difference ~ ')') ~ ' end'}) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
