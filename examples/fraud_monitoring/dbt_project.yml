name: fraud_monitoring
profile: fraud_monitoring

vars:
  today: "2025-02-24"
  faults: true
  # Every label arrives within so many days of its transaction.
  label_days: 7

flags:
  send_anonymous_usage_stats: false

models:
  fraud_monitoring:
    +materialized: table

data_tests:
  fraud_monitoring:
    +store_failures: true
