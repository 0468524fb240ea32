{#
    The plan for distributed engines. One window over all scores would run on one worker, so the
    running sums are taken inside ranges of scores and each range's offset is added.

    Each boundary is the score with the smallest hash in one of 1,024 hash buckets. That is a uniform
    sample of the distinct scores, so a range holds about a thousandth of them whatever the skew. It
    needs no shuffle, and it is the same sample on engines that compute a stage again at each use.
#}
{% macro range_plan(input, name, score) -%}
{%- set keys = input.source_keys -%}
{%- set lead = sqlroc.leading(keys) -%}
{%- set double = sqlroc.as_double(score.column) -%}
{%- set rows = '_rows' if input.fractional else '' -%}
{%- set amounts = sqlroc.amount_columns(input).split() -%}
{%- set within = keys + ['score_range'] -%}
{%- set downward = [sqlroc.along_curve()] -%}
/* Split the scores into ranges, so that no worker has to hold them all. */
{{ name }}_boundaries as (
    select {{ sqlroc.ascending_array('boundary') }} as boundaries
    from (
        select {{ sqlroc.value_at_least('candidate', 'scrambled') }} as boundary
        from (select {{ double }} as candidate, {{ sqlroc.scrambled(double) }} as scrambled from {{ input.rows_relation }}) as sqlroc_scores
        where abs(candidate) < {{ sqlroc.huge() }}
        group by abs(mod(scrambled, 1024))
    ) as sqlroc_sample
),

{{ name }}_offsets as (
    select
        {{ lead }}score_range,
        sum(positives{{ rows }} + negatives{{ rows }}) as range_size,
        {%- for suffix in input.measures %}
        {%- for amount, flagged, total in [('positives', 'tp', 'n_positive'), ('negatives', 'fp', 'n_negative')] %}
        {%- set in_range = 'sum(sum(' ~ amount ~ suffix ~ ')) ' %}
        {{ sqlroc.typed_amount(input, suffix, 'coalesce(' ~ in_range ~ sqlroc.over(keys, ['score_range desc'], 'unbounded preceding and 1 preceding') ~ ', 0)') }} as {{ flagged }}{{ suffix }},
        {{ sqlroc.typed_amount(input, suffix, in_range ~ sqlroc.over(keys)) }} as {{ total }}{{ suffix }},
        {%- endfor %}
        {%- endfor %}
        {%- if input.keeps_width %}
        {{ sqlroc.neighbour('next', 'max(score)', keys, ['score_range desc']) }} as next_score,
        max(max(u.is_single)) {{ sqlroc.over(keys) }} as is_single,
        {%- endif %}
        max(max(u.n_missing)) {{ sqlroc.over(keys) }} as n_missing
    from (
        select {{ sqlroc.leading(within + amounts) }}score, 0 as n_missing{{ ', 0 as is_single' if input.keeps_width }}
        from (
        {{ sqlroc.in_ranges(keys + amounts, input.rows_relation, score.column, name ~ '_boundaries') }}
        ) as r
        union all
        select {{ lead }}1025, {{ '0, ' * amounts | length }}null, n_missing{{ ', ' ~ score.column ~ '_is_single' if input.keeps_width }}
        from {{ input.groups_relation }}
    ) as u
    {{- sqlroc.group_by(within) }}
),

{{ name }}_counts as (
    select {{ lead }}{{ score.column }}{% for amount in amounts %}, sum(r.{{ amount }}) as {{ amount }}{% endfor %}
    from {{ input.rows_relation }} as r
    {{- sqlroc.group_by(keys + [score.column]) }}
),

{{ name }}_within as (
    select
        {{ sqlroc.leading(within + amounts) }}score,
        {%- if input.keeps_width %}
        {{ sqlroc.neighbour('next', 'score', within, downward) }} as next_score,
        {%- endif %}
        {%- for suffix in input.measures %}
        sum(positives{{ suffix }}) {{ sqlroc.over(within, downward) }} as tp{{ suffix }},
        sum(negatives{{ suffix }}) {{ sqlroc.over(within, downward) }} as fp{{ suffix }},
        {%- endfor %}
        sum(positives{{ rows }} + negatives{{ rows }}) {{ sqlroc.over(within) }} as range_size
    from (
    {{ sqlroc.in_ranges(keys + amounts, name ~ '_counts', score.column, name ~ '_boundaries') }}
    ) as r
),

{#- Range 1025 holds no scores, and becomes the "flag nobody" row. #}

{{ name }} as (
    select
        {{ sqlroc.leading(keys, 'o') }}r.score, o.n_missing
        {%- if input.keeps_width %}, o.is_single, coalesce(r.next_score, o.next_score) as next_score{% endif %}
        {%- for suffix in input.measures %}
        {%- for amount, flagged, total in [('positives', 'tp', 'n_positive'), ('negatives', 'fp', 'n_negative')] %},
        {{ sqlroc.typed_amount(input, suffix, 'coalesce(r.' ~ amount ~ suffix ~ ', 0)') }} as {{ amount }}{{ suffix }},
        {{ sqlroc.typed_amount(input, suffix, 'coalesce(r.' ~ flagged ~ suffix ~ ', 0)') }} + o.{{ flagged }}{{ suffix }} as {{ flagged }}{{ suffix }}, o.{{ total }}{{ suffix }}
        {%- endfor %}
        {%- endfor %}
    from {{ name }}_within as r
    {{ sqlroc.join_on(name ~ '_offsets', 'o', 'r', keys, ['o.score_range = r.score_range'], 'right') }}
    {#- An engine may try this on pairs of rows that the join then drops. #}
    {%- set paired = ['o.score_range = r.score_range'] %}
    {%- for key in keys %}{% do paired.append(sqlroc.same('r.' ~ key, 'o.' ~ key)) %}{% endfor %}
    where {{ sqlroc.raise_if('case when coalesce(r.range_size, 0) <> o.range_size and (r.score_range is null or ' ~ paired | join(' and ') ~ ') then ' ~ sqlroc.text_literal(sqlroc.unstable_source_message()) ~ ' end', []) }}
)
{%- endmacro %}


{# A SELECT of `columns` from `relation`, with its `score` and the number of that score's range. #}
{% macro in_ranges(columns, relation, score, boundaries) -%}
    select {{ sqlroc.leading(columns) }}{{ score }} as score, coalesce(sqlroc_reached, 0) as score_range
    from (
    {{ sqlroc.with_items_reached((columns + [score, 'boundaries']) | join(', '), relation ~ ' cross join ' ~ boundaries, sqlroc.as_double(score), 'boundaries', 11) }}
    ) as sqlroc_placed
{%- endmacro %}
