models:
  - name: transactions
    data_tests:
      - sqlroc.drift_at_most:
          name: scores_are_stable
          arguments:
            score: champion
            reference: scored_on < date '2025-01-20'
            time: scored_on
            every: week
            ceiling: 0.1

      - sqlroc.metric_not_worse:
          name: challenger_may_ship
          arguments:
            score: challenger
            baseline: champion
            label: is_fraud
            group_by: [channel]
            margin: 0.01
          config: &labelled
            where: scored_on < date '{{ var("today") }}' - {{ var("label_days") }}

  - name: daily_counts
    data_tests:
      - sqlroc.metric_at_least:
          name: every_channel_ranks_well
          arguments:
            score: score
            positives: positives
            negatives: negatives
            group_by: [channel]
            time: scored_on
            every: week
            min_positives: 30
            floor: 0.75
          config: *labelled

      - sqlroc.metric_at_most:
          name: few_false_alarms
          arguments:
            score: score
            positives: positives
            negatives: negatives
            metric: fpr
            threshold: 0.2
            ceiling: 0.1
          config: *labelled
