-- Synthetic card payments, 2,000 a day from 6 January 2025, as they are known on `today`. Put your own table here.
-- Fraud depends on two signals. The champion sees the first, and the challenger both.
with draws as (
    select
        id,
        date '2025-01-06' + cast(floor(id / 2000.0) as integer) as scored_on,
        case id % 3 when 0 then 'app' when 1 then 'store' else 'web' end as channel,
        {{ normal(1) }} as first_signal,
        {{ normal(2) }} as second_signal,
        {{ normal(3) }} as noise,
        {{ uniform(4) }} as luck,
        cast(ceil({{ uniform(5) }} * {{ var('label_days') }}) as integer) as days_to_label
    from generate_series(0, cast(2000 * (date '{{ var("today") }}' - date '2025-01-06') - 1 as bigint)) as ids (id)
),

-- The first fault: from 17 February, payments are riskier.
shifted as (
    select
        *,
        first_signal + case when {{ var('faults') }} and scored_on >= date '2025-02-17' then 0.6 else 0 end as risk
    from draws
),

-- The second: from 3 February, the champion is fed noise for the app. The third: so is the challenger, for stores.
seen as (
    select
        *,
        case when {{ var('faults') }} and channel = 'app' and scored_on >= date '2025-02-03' then noise else risk end
            as champion_risk,
        case when {{ var('faults') }} and channel = 'store' then noise else second_signal end as challenger_signal
    from shifted
)

select
    id,
    scored_on,
    channel,
    1 / (1 + exp(3.5 - 1.4 * champion_risk)) as champion,
    1 / (1 + exp(4 - 1.6 * risk - 0.9 * challenger_signal)) as challenger,
    case
        when scored_on + days_to_label <= date '{{ var("today") }}'
        then luck < 1 / (1 + exp(4 - 1.6 * risk - 0.9 * second_signal))
    end as is_fraud
from seen
