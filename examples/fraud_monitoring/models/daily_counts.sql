{{ config(materialized='incremental', incremental_strategy='merge', unique_key=['scored_on', 'channel', 'score_key']) }}

-- Labels arrive late, so the last days are counted again.
{% set recent -%}
    scored_on >= (select {{ dbt.dateadd('day', 0 - var('label_days'), 'max(scored_on)') }} from {{ this }})
{%- endset %}

select
    scored_on, channel, score,
    coalesce(score, -1) as score_key,  -- a merge cannot match NULL, the score of rows that have no label yet
    sum(positives) as positives,
    sum(negatives) as negatives
from (
    select scored_on, channel, score, positives, negatives
    from (
        {{ sqlroc.score_counts(ref('transactions'), score='champion', label='is_fraud', digits=2,
            group_by=['scored_on', 'channel'], where=recent if is_incremental() else none) }}
    ) as fresh
    {% if is_incremental() %}
    union all  -- a merge deletes nothing, so a count that is gone is set to zero
    select scored_on, channel, score, 0, 0 from {{ this }} where {{ recent }}
    {% endif %}
) as counts
group by scored_on, channel, score
