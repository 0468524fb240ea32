{#
    What a positive and a negative add to each metric's sums: the columns TERM_pos and TERM_neg. For an area the term is
    also what the case does to the others' terms, which the variance needs and the value does not.

    lost      the share of the other class that the case is ranked wrongly against
    precise   the precision at a positive, and what the case adds to or takes from the precision at every lower one
    unseen    what one more negative, ranked first, would take from that precision, for the weight by which it outweighs a positive
    past_gap  whether the case is flagged where the classes lie furthest apart
    partial   the area that a case of one class adds, or that one of the other takes away
    flag, cost, brier, log_loss

    `sides` maps a suffix to its score and flag, or has only '' for one score.
#}
{% macro with_terms(query, input, relation, terms, sides, with_influence=true) %}
    {% set sums, firsts, seconds, columns = {}, {}, {}, {} %}
    {% for suffix, side in sides.items() %}
        {% set at = sqlroc.curve_columns(relation, suffix) %}
        {% for term in terms %}
            {% set pair = sqlroc.term_of_case(input, term, at, side, suffix, relation.curve_keys, with_influence, sums,
                firsts, seconds) %}
            {% do columns.update({term ~ '_pos' ~ suffix: pair[0], term ~ '_neg' ~ suffix: pair[1]}) %}
        {% endfor %}
    {% endfor %}
    {% set running = sqlroc.with_sums_so_far(query, relation, 'precision_slopes', sums) %}
    {% set whole = sqlroc.extended(query, sqlroc.extended(query, running, 'over_curve', firsts), 'at_gap', seconds) %}
    {{ return(sqlroc.extended(query, whole, 'terms', columns, use='fenced')) }}
{% endmacro %}


{#
    The term of a positive and of a negative. Windows that they need are added to `sums`, `firsts` and `seconds`, in the
    order of their stages.
#}
{% macro term_of_case(input, term, at, side, suffix, keys, with_influence, sums, firsts, seconds) %}
    {% if term == 'lost' %}
        {{ return([sqlroc.ratio(sqlroc.negatives_above(at)[1:-1], 'n_negative'),
            sqlroc.ratio(sqlroc.positives_below(at)[1:-1], 'n_positive')]) }}
    {% elif term == 'precise' %}
        {% set precision, tails = 'coalesce(' ~ sqlroc.precision_at(at) ~ ', 0)', [] %}
        {% if not with_influence %}{{ return([precision, '0']) }}{% endif %}
        {% for name, share in {'gain': '(1 - ' ~ precision ~ ')', 'loss': precision}.items() %}
            {% set slope = 'coalesce(' ~ share ~ ' / nullif(' ~ at.tp ~ ' + ' ~ at.fp ~ ', 0), 0)' %}
            {% do sums.update({name ~ '_above' ~ suffix: ['positives * ' ~ slope, side.score]}) %}
            {% do firsts.update({name ~ '_in_all' ~ suffix: sqlroc.of_group('sum', 'positives * ' ~ slope, keys)}) %}
            {% do tails.append('(' ~ name ~ '_in_all' ~ suffix ~ ' - ' ~ name ~ '_above' ~ suffix ~ '\n            + '
                ~ at.positives ~ ' * ' ~ slope ~ ')') %}
        {% endfor %}
        {{ return([precision ~ ' + ' ~ tails[0], '-' ~ tails[1]]) }}
    {% elif term == 'unseen' %}
        {% set weights = [] %}
        {% for class in ['negative', 'positive'] %}
            {% do weights.append(sqlroc.of_group('sum', class ~ 's_squares', keys) ~ ' / nullif(n_' ~ class ~ ', 0)') %}
        {% endfor %}
        {% do firsts.update(extra_weight=weights | join('\n            - ')) %}
        {{ return(['case when extra_weight > 0 and positives > 0\n            then ' ~ sqlroc.precision_at(at)
                ~ ' * extra_weight / (' ~ at.tp ~ ' + ' ~ at.fp ~ ' + extra_weight) else 0 end',
            '0']) }}
    {% elif term == 'past_gap' %}
        {% do firsts.update({'widest_gap' ~ suffix: sqlroc.of_group('max', sqlroc.gap_at(at), keys)}) %}
        {% do seconds.update({'gap_score'
            ~ suffix: sqlroc.of_group('max',
            sqlroc.value_where(sqlroc.gap_at(at) ~ ' >= widest_gap' ~ suffix ~ ' - 1e-12', side.score), keys)}) %}
        {% set is_past = 'case when ' ~ side.score ~ ' >= gap_score' ~ suffix ~ ' then 1 else 0 end' %}
        {{ return([is_past, is_past]) }}
    {% elif term == 'partial' %}
        {% set stretch = sqlroc.partial_stretch(input, at) %}
        {% set start, end = stretch.errors %}
        {% set own, other = sqlroc.partial_share(stretch.width, start, end), '0' %}
        {% if with_influence %}
            {% set inside = 'case when ' ~ end ~ ' <= ' ~ stretch.width ~ ' then 1 when ' ~ start ~ ' >= '
                ~ stretch.width ~ ' then 0\n            else (' ~ stretch.width ~ ' - ' ~ start ~ ') / (' ~ end ~ ' - '
                ~ start ~ ') end' %}
            {% set passed = '(1 - (' ~ stretch.other_errors | join(' + ') ~ ') / 2)' %}
            {% do firsts.update({'reached'
                ~ suffix: sqlroc.of_group('sum', stretch.own ~ 's * ' ~ inside ~ ' / nullif(n_' ~ stretch.own ~ ', 0)',
                keys)}) %}
            {% set other = sqlroc.at_least('reached' ~ suffix ~ ' - ' ~ passed, 0) %}
        {% endif %}
        {{ return([own, other] if stretch.own == 'positive' else [other, own]) }}
    {% elif term == 'flag' %}
        {{ return([side.flagged, side.flagged]) }}
    {% elif term == 'cost' %}
        {% set costs = {} %}
        {% for outcome, cost in input.costs.items() %}
            {% do costs.update({outcome: 'cost_' ~ outcome if outcome in input.row_costs
                else sqlroc.real_number(cost)}) %}
        {% endfor %}
        {% set is_flagged = 'case when ' ~ side.flagged ~ ' = 1 then ' %}
        {{ return([is_flagged ~ costs.tp ~ ' else ' ~ costs.fn ~ ' end',
            is_flagged ~ costs.fp ~ ' else ' ~ costs.tn ~ ' end']) }}
    {% endif %}
    {% set losses, is_proper = sqlroc.losses(sqlroc.as_double(side.score))[term], side.score ~ ' between 0 and 1' %}
    {{ return(['case when positives > 0 and ' ~ is_proper ~ '\n            then ' ~ losses[0] ~ ' else 0 end',
        'case when negatives > 0 and ' ~ is_proper ~ '\n            then ' ~ losses[1] ~ ' else 0 end']) }}
{% endmacro %}
