{#
    Unpenalised logistic regression of the outcome on x, by Newton's method: one pass over the cells a round. The line
    is a + b * (x - centre), and the centre follows the cases that still bend the loss, so that an outlier costs no
    digits. A step that raises the loss is halved, back toward (safe_a, safe_b).

    `cells` have x. There is a fit for each curve and each of `kinds`: 1 fits both a and b, and 0 holds b at 1. Each has
    `converged`; where the classes do not overlap no fit exists.

    An engine with no recursion is asked again by Python for each round, which passes the last as `fitted_so_far`. Until
    they are done, the relation `is_round`, and round_result is the whole result.
#}
{% macro logistic_fit(query, input, cells, kinds) %}
    {% set keys, so_far = cells.curve_keys, input.arguments.fitted_so_far %}
    {% set state = ['has_slope', 'reach', 'rounds', 'centre', 'a', 'b', 'safe_a', 'safe_b', 'safe_loss', 'converged'] %}
    {% if so_far and so_far.table and not so_far.is_done %}
        {{ return(dict(sqlroc.newton_round(query, cells, '(select * from ' ~ so_far.table ~ ')', ['curve'],
                [sqlroc.curve_text(keys, 'c') ~ ' = s.curve']),
            is_round=true)) }}
    {% endif %}
    {% set start = sqlroc.newton_start(query, cells, kinds) %}
    {% if so_far and not so_far.table %}
        {{ return(
            dict(sqlroc.then(query, start, 'first_round', [{'curve': sqlroc.curve_text(keys, 'c')}, state], alias='c'),
                is_round=true)) }}
    {% elif so_far %}
        {{ return(sqlroc.then(query, start, 'fit', [sqlroc.qualified('c', keys), sqlroc.qualified('s', state)],
            [sqlroc.join_on('(select * from ' ~ so_far.table ~ ')', 's', 'c', [],
                [sqlroc.curve_text(keys, 'c') ~ ' = s.curve', 's.has_slope = c.has_slope'])],
            alias='c')) }}
    {% endif %}
    {% set inner = sqlroc.new_query() %}
    {% set round = sqlroc.newton_round(inner, cells, 'sqlroc_rounds', keys) %}
    {{ return(dict(start, name=sqlroc.add_stage(query, 'fit',
        'with recursive sqlroc_rounds as (\n    ' ~ sqlroc.select([keys, state], start.name)
            ~ '\n    union all (\n    with ' ~ inner.stages.values() | join(',\n') ~ '\n    select * from ' ~ round.name
            ~ '\n    )\n    )\n    ' ~ sqlroc.select(['*'], 'sqlroc_rounds', where=['(converged = 1 or rounds = 200)']),
        use='kept'))) }}
{% endmacro %}


{% macro round_result(query, input, round) -%}
    {{ sqlroc.whole_query(query, input, sqlroc.select(
        ['*', {'is_done': 'case when converged = 1 or rounds = 200 then 1 else 0 end'}], round.name, margin=0)) }}
{%- endmacro %}


{# Text that tells the curves apart, as Python cannot write every type of key back. #}
{% macro curve_text(keys, alias) -%}
    {%- set parts = [sqlroc.text_constant('curve')] -%}
    {%- for key in keys -%}
        {%- set text = sqlroc.as_text(alias ~ '.' ~ key) -%}
        {%- do parts.append('coalesce('
            ~ sqlroc.joined_text(["' '", sqlroc.as_text('length(' ~ text ~ ')'), "':'", text]) ~ ", ' null')") -%}
    {%- endfor -%}
    {{ sqlroc.joined_text(parts) }}
{%- endmacro %}


{% macro newton_start(query, cells, kinds) %}
    {% set ends = {} %}
    {% for end in ['min', 'max'] %}
        {% for class in ['positives', 'negatives'] %}
            {% do ends.update({end ~ '_' ~ class: end ~ '(case when ' ~ class ~ ' > 0 then x end)'}) %}
        {% endfor %}
    {% endfor %}
    {% set scales = sqlroc.then(query, cells, 'scales',
        [cells.curve_keys, ends, {'reach': 'max(x) - min(x)',
            'mean': sqlroc.ratio('sum((positives + negatives) * x)', 'sum(positives + negatives)'),
            'odds': sqlroc.ratio('sum(positives)', 'sum(negatives)')}],
        group_by=cells.curve_keys) %}
    {% set exists = 'odds > 0 and (has_slope = 0 or min_positives < max_negatives and min_negatives < max_positives)' %}
    {% set zero = sqlroc.double_constant('0') %}
    {{ return(sqlroc.then(query, scales, 'start',
        [cells.curve_keys, 'has_slope', 'reach', {'rounds': 'case when ' ~ exists ~ '\n            then 0 else 200 end',
            'centre': 'mean', 'a': 'case when odds > 0 then ' ~ sqlroc.ln('odds') ~ ' end',
            'b': sqlroc.as_double('1 - has_slope'), 'safe_a': zero, 'safe_b': sqlroc.as_double('1 - has_slope'),
            'safe_loss': sqlroc.double_constant('1e300'), 'converged': '0'}],
        ['cross join ' ~ sqlroc.constant_column('kinds', 'has_slope', kinds)])) }}
{% endmacro %}


{# What a cell at `z` = a + b * (x - centre) adds to the loss's slope and bend. `e` is a column of exp(-|z|). #}
{% macro logistic_terms(z, e) %}
    {{ return({'e': sqlroc.exp('-' ~ sqlroc.at_most('abs(' ~ z ~ ')', 200)),
        'positive': 'case when ' ~ z ~ ' > 0 then ' ~ e ~ ' else 1 end / (1 + ' ~ e ~ ')',
        'negative': '-case when ' ~ z ~ ' > 0 then 1 else ' ~ e ~ ' end / (1 + ' ~ e ~ ')',
        'bend': e ~ ' / ((1 + ' ~ e ~ ') * (1 + ' ~ e ~ '))'}) }}
{% endmacro %}


{# The state after one more round, for the fits in `rounds` that are not done. #}
{% macro newton_round(query, cells, rounds, keys, conditions=[]) %}
    {% set state = keys + ['has_slope', 'reach', 'rounds', 'centre', 'a', 'b', 'safe_a', 'safe_b', 'safe_loss'] %}
    {% set terms = sqlroc.logistic_terms('z', 'e') %}
    {#- A stage of its own, as PostgreSQL allows no recursive table in the join that keeps it from nested loops. #}
    {% set going = sqlroc.add_stage(query, 'going',
        'select * from ' ~ rounds ~ ' as so_far where rounds < 200 and converged = 0') %}
    {% set linear = sqlroc.then(query, cells, 'linear',
        [sqlroc.qualified('s', state), 'c.positives', 'c.negatives',
            {'dx': 'c.x - s.centre', 'z': 's.a + s.b * (c.x - s.centre)'}],
        [sqlroc.join_on(going, 's', 'c', [] if conditions else keys, conditions, sqlroc.matching_join())],
        ['case when c.x is not null and s.rounds is not null then 1 else 0 end = 1'], alias='c') %}
    {% set decayed = sqlroc.extended(query, linear, 'decayed', {'e': terms.e}, use='fenced') %}
    {% set slopes = sqlroc.extended(query, decayed, 'residuals',
        {'residual': 'positives * ' ~ terms.positive ~ '\n            + negatives * ' ~ terms.negative,
            'bend': '(positives + negatives) * ' ~ terms.bend},
        use='fenced') %}
    {% set sums = sqlroc.then(query, slopes, 'round_sums',
        [state, {'loss': 'sum((positives + negatives) * ' ~ sqlroc.ln('1 + e')
                ~ ' + case when z > 0 then negatives else -positives end * z)',
            'g0': 'sum(residual)', 'g1': 'sum(residual * dx)', 'h0': 'sum(bend)',
            'shift': sqlroc.ratio('sum(bend * dx)', 'sum(bend)'), 'h2': 'sum(bend * dx * dx)'}],
        group_by=state) %}
    {% set spread = '(h2 - shift * shift * h0)' %}
    {% set steps = sqlroc.extended(query, sums, 'round_steps',
        {'is_better': 'case when loss <= safe_loss * (1 + 1e-10) and h0 > 0 and (has_slope = 0 or ' ~ spread
                ~ ' > 0) then 1 else 0 end',
            'step_a': sqlroc.ratio('g0', 'h0'),
            'step_b': 'case when has_slope = 0 then 0 else ' ~ sqlroc.ratio('g1 - shift * g0', spread) ~ ' end'}) %}
    {% set columns = {} %}
    {% for name, (better, worse) in {'centre': ['centre + shift', 'centre'],
        'a': ['a + b * shift + step_a', '(a + safe_a) / 2'], 'b': ['b + step_b', '(b + safe_b) / 2'],
        'safe_a': ['a + b * shift', 'safe_a'], 'safe_b': ['b', 'safe_b'], 'safe_loss': ['loss', 'safe_loss']}.items() %}
        {% do columns.update({name: 'case when is_better = 1 then ' ~ better ~ ' else ' ~ worse ~ ' end'}) %}
    {% endfor %}
    {{ return(sqlroc.then(query, steps, 'round', [keys, 'has_slope', 'reach', {'rounds': 'rounds + 1'}, columns,
        {'converged': 'case when is_better = 1 and abs(step_a) < 1e-5 and abs(step_b) * reach < 1e-5 * (1 + abs(b) * '
            ~ 'reach)\n            then 1 else 0 end'}])) }}
{% endmacro %}


{% macro can_fit(input) %}
    {{ return(sqlroc.dialect().has_recursion or input.arguments.fitted_so_far is not none) }}
{% endmacro %}


{% macro require_recursion(macro, advice='') %}
    {% do sqlroc.refuse(macro ~ ' cannot run on ' ~ target.type ~ ': it needs the recursion of DuckDB or PostgreSQL. '
        ~ advice ~ 'Fit there on the output of score_counts; calibrate runs everywhere.') %}
{% endmacro %}
