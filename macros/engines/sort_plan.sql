{#
    DuckDB's plan for distinct scores: sort the rows once, then add them up as they stream past.
    A window with no ORDER BY streams on one thread in the order of its input, whatever
    preserve_insertion_order says. Each group opens with a NULL score: the "flag nobody" row. Its `side` is -2;
    that of a positive is -1 and of a negative 0, so that an upward sort, the faster one, puts positives first.

    For `detail` 'turns', negatives that tie with nothing are dropped as soon as they are numbered.
    'ranks' also gives up the score for a key that sorts faster, and counts in doubles, whose
    arithmetic needs no overflow checks.
#}
{% macro sort_plan(input, name, score, detail) -%}
{%- set keys = input.source_keys -%}
{%- set lead = sqlroc.leading(keys) -%}
{%- set rows = '_rows' if input.fractional else '' -%}
{%- set summed = input.measures | reject('eq', rows) | list -%}
{%- set whole = detail == 'all' -%}
{%- set opening = '' if keys else ' - 1' -%}
{%- set kind = 'double' if detail == 'ranks' else 'bigint' -%}
{%- set sort_key = sqlroc.probability_key(score.column) if 'probabilities' in input.hints and input.direction == 'higher'
    else sqlroc.sort_key(score.column) if detail == 'ranks' else none -%}
{%- set decoded = sort_key and detail != 'ranks' -%}
/* Sort once; the windows after it add the rows up in that order. */
{{ name }}_{{ 'keyed' if decoded else 'sorted' }} {{ sqlroc.streamed() }} (
    select {{ lead }}{{ sort_key or score.column }} as score, -outcome as side
        {%- for suffix in summed %}, positives{{ suffix }} + negatives{{ suffix }} as amount{{ suffix }}{% endfor %}
    from {{ input.rows_relation }}
    union all
    select {{ lead }}null, cast(-2 as tinyint){{ ', 0' * summed | length }}
    from {{ input.groups_relation }}
    order by {% for group in keys %}{{ sqlroc.sorted_by(group) }}, {% endfor %}score {{ 'desc ' if not sort_key }}nulls first, side
),
{%- if decoded %}

{{ name }}_sorted {{ sqlroc.streamed() }} (select * replace ({{ sqlroc.probability_of_key('score') }} as score) from {{ name }}_keyed),
{%- endif %}
{{- sqlroc.buffer(input, name ~ '_sorted') }}
{%- if not whole %}

{{ name }}_kept {{ sqlroc.streamed() }} (
    select
        *,
        {%- if input.keeps_width %}
        lead(score) over () as next_score,
        {%- endif %}
        {%- for suffix in summed %}
        {{ sqlroc.amount_so_far(suffix, 0) }} as fp{{ suffix }},
        {%- endfor %}
        row_number() over () as place
    from {{ sqlroc.buffered(input, name ~ '_sorted') }}
    qualify score = lag(score) over () or side < 0
        {%- if input.judged is not none %}
        {%- set cut = sqlroc.oriented(input, score, sqlroc.threshold_of(input, score, input.judged)) %}
        or ({{ sqlroc.reaches('score', 'score', cut) }} and ({{ sqlroc.reaches('score', 'next_score', cut) }}) is not true)
        {%- endif %}
),
{{- sqlroc.buffer(input, name ~ '_kept') }}
{%- endif %}

{{ name }}_streamed as (
    select
        {{ lead }}score, lead(score) over () as following,
        {%- if input.keeps_width %}
        {{ 'following as ' if whole }}next_score,
        {%- endif %}
        {%- for suffix in summed %}
        {{ sqlroc.amount_so_far(suffix, -1) }} as tp{{ suffix }},
        {{ sqlroc.amount_so_far(suffix, 0) }} as kept{{ suffix }},
        {{ 'kept' ~ suffix ~ ' as ' if whole }}fp{{ suffix }},
        {%- endfor %}
        cast(count(*) filter (where side = -1) over (rows unbounded preceding) as {{ kind }}) as tp{{ rows }},
        row_number() over () - tp{{ rows }}{{ opening }} as kept{{ rows }},
        {{ 'kept' ~ rows if whole else 'place - tp' ~ rows ~ opening }} as fp{{ rows }}
    from {{ sqlroc.buffered(input, name ~ ('_sorted' if whole else '_kept')) }}
),

{{ name }}_steps as (
    select
        *
        {%- for suffix in input.measures %},
        tp{{ suffix }} - lag(tp{{ suffix }}, 1, 0) over () as positives{{ suffix }},
        kept{{ suffix }} - lag(kept{{ suffix }}, 1, 0) over (){{ ' - cast(score is null as tinyint)' if keys and suffix == rows }} as negatives{{ suffix }}
        {%- endfor %}
    from {{ name }}_streamed
    where score is distinct from following or score is null
),
{%- if keys %}

{{ name }}_offsets as (
    select
        *
        {%- set groups_so_far = sqlroc.over([], keys, sort_keys=true) %}
        {%- for suffix in input.measures %}
        {%- for flagged, total in [('tp', 'n_positive'), ('fp', 'n_negative')] %},
        {#- Row numbers have counted the groups' opening rows too. #}
        cast(sum({{ total }}{{ suffix }}{{ ' + 1' if flagged ~ suffix == 'fp' ~ rows }}) {{ groups_so_far }} - {{ total }}{{ suffix }} as {{ kind if suffix == rows else 'double' }}) as before_{{ flagged }}{{ suffix }}
        {%- endfor %}
        {%- endfor %}
    from {{ input.groups_relation }}
),
{%- endif %}
{#- Before the last buffer: a join keeps order only while one thread feeds it. #}

{{ name }}_totalled {{ sqlroc.streamed() }} (
    select
        {{ sqlroc.leading(keys, 's') }}s.score, g.n_missing
        {%- if input.keeps_width %}, s.next_score, g.{{ score.column }}_is_single as is_single{% endif %}
        {%- for suffix in input.measures %},
        s.positives{{ suffix }}, s.negatives{{ suffix }}, g.n_positive{{ suffix }}, g.n_negative{{ suffix }}
        {%- for sum in ['tp' ~ suffix, 'fp' ~ suffix] %},
        {{ sqlroc.in_own_group(input, sum) if suffix else sqlroc.if_stable(input, whole, sqlroc.in_own_group(input, sum)) }} as {{ sum }}
        {%- endfor %}
        {%- endfor %}
    from {{ name }}_steps as s
    {{ sqlroc.join_on(name ~ '_offsets' if keys else input.groups_relation, 'g', 's', keys) }}
),
{{- sqlroc.buffer(input, name ~ '_totalled') if detail != 'ranks' }}

{{ name }} as (from {{ name ~ '_totalled' if detail == 'ranks' else sqlroc.buffered(input, name ~ '_totalled') }})
{%- endmacro %}


{# `value`, unless the stream `s` ends a group off its totals `g`. As a filter this would make the join a slow one. #}
{% macro if_stable(input, whole, value) -%}
    {%- set rows = '_rows' if input.fractional else '' -%}
    {%- set tp, fp = sqlroc.in_own_group(input, 'tp' ~ rows), sqlroc.in_own_group(input, 'fp' ~ rows) -%}
    case
            when s.following is null and ({{ tp }} <> g.n_positive{{ rows }} or {{ fp }} {{ '<>' if whole else '>' }} g.n_negative{{ rows }})
                {{- '\n                or s.score is null and ' ~ fp ~ ' <> 0' if input.source_keys and not whole }}
            then error({{ sqlroc.text_literal(sqlroc.unstable_source_message()) }})
            else {{ value }}
        end
{%- endmacro %}


{# A running sum of the stream `s`, less that of the groups before its own. Fractions may round to just under 0. #}
{% macro in_own_group(input, sum) -%}
    {%- set own = 's.' ~ sum ~ (' - g.before_' ~ sum if input.source_keys else '') -%}
    {{ 'greatest(' ~ own ~ ', 0)' if input.source_keys and input.fractional and '_rows' not in sum else own }}
{%- endmacro %}


{# fsum carries its rounding along; a plain sum of millions of equal weights drifts by the tenth digit. #}
{% macro amount_so_far(suffix, side) -%}
    coalesce(fsum(amount{{ suffix }}) filter (where side = {{ side }}) over (rows unbounded preceding), 0)
{%- endmacro %}
