{#
    Where each row of `cells` stands among the others, for work that must keep clusters or pairs of scores apart, so
    that many rows share a score. `sides` maps a suffix to its score. Each gets tp and fp, with the whole tie counted
    in, and the tie's own tied_positives and tied_negatives.
#}
{% macro ranked(query, cells, sides) %}
    {% set keys, running, more = cells.curve_keys, {}, {} %}
    {% for suffix, score in sides.items() %}
        {% for class, flagged in [['positives', 'tp'], ['negatives', 'fp']] %}
            {% do running.update({flagged ~ suffix: [class, score]}) %}
            {% do more.update({'tied_' ~ class ~ suffix: sqlroc.sum_of_tie(class, keys, score)}) %}
        {% endfor %}
    {% endfor %}
    {% for class in ['positive', 'negative'] %}
        {% do more.update({'n_' ~ class: sqlroc.of_group('sum', class ~ 's', keys)}) %}
    {% endfor %}
    {{ return(dict(sqlroc.with_sums_so_far(query, dict(cells, is_per_score=false), 'ranked', running, more),
        has_totals=true)) }}
{% endmacro %}


{% macro sum_of_tie(amount, keys, score) -%}
    sum({{ amount }}) {{ sqlroc.over(keys, [sqlroc.tie_order(score)], 'range current row')
            if sqlroc.dialect().has_range_frames
        else sqlroc.over(keys + [score]) }}
{%- endmacro %}


{# A RANGE frame takes one term. Rows with no score add nothing, so it does not matter where they come. #}
{% macro tie_order(score) -%}
    {{ score }} desc
{%- endmacro %}


{#
    `relation` with the columns `more`, and for each name in `sums` -> [amount, score], the sum of the amount at or
    above that score.
#}
{% macro with_sums_so_far(query, relation, name, sums, more={}) %}
    {% set keys, columns, of_ties = relation.curve_keys, {}, {} %}
    {% set has_ties = relation.get('is_per_score') == false %}
    {% set by_range = has_ties and sqlroc.dialect().has_range_frames %}
    {% for column, (amount, score) in sums.items() %}
        {% set window = 'over (rows unbounded preceding)' if relation.get('is_in_order')
            else sqlroc.over(keys, [sqlroc.tie_order(score)], 'range unbounded preceding') if by_range
            else sqlroc.over(keys, [sqlroc.sorted_by(score, 'desc')]) %}
        {% do columns.update(
            {column ~ ('_in_part' if has_ties and not by_range else ''): 'sum(' ~ amount ~ ') ' ~ window}) %}
        {% if has_ties and not by_range %}
            {% do of_ties.update({column: sqlroc.of_group('max', column ~ '_in_part', keys + [score])}) %}
        {% endif %}
    {% endfor %}
    {{ return(sqlroc.extended(query, sqlroc.extended(query, relation, name, sqlroc.merged(columns, more)),
        name ~ '_with_ties', of_ties)) }}
{% endmacro %}
