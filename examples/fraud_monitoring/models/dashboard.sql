-- One row for each week, channel and metric. The channel is NULL for all channels together.
{% set weekly = {'time': 'scored_on', 'every': 'week', 'slice_by': ['channel']} %}

select period as week, slice_value as channel, metric, value, low, high
from (
    {{ sqlroc.metric_table(ref('daily_counts'), score='score', positives='positives', negatives='negatives',
        metrics=['auc', 'recall', 'precision'], threshold=0.2, **weekly) }}
) as observed

-- These two need no labels, so they read the transactions, where unlabelled rows still have their scores.
union all
select period, slice_value, 'estimated_auc', auc, null, null
from ({{ sqlroc.estimated_metrics(ref('transactions'), score='champion', **weekly) }}) as estimated

union all
select period, slice_value, 'psi', psi, null, null
from (
    {{ sqlroc.score_drift(ref('transactions'), score='champion', reference="scored_on < date '2025-01-20'", **weekly) }}
) as drift
