# For `promtool test rules`: every alert fires for a replica in trouble, and none for a sound one.
rule_files: [../../../deploy/prometheus/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: in trouble
    interval: 1m
    input_series:
      - series: 'up{job="serin-admin",instance="a"}'
        values: 0x30
      - series: 'serin_ready{instance="a"}'
        values: 0x30
      - series: 'serin_replica_current_timestamp_seconds{instance="a"}'
        values: 0x30
      - series: 'serin_requests_total{outcome="ok",instance="a"}'
        values: 0+90x30
      - series: 'serin_requests_total{outcome="failed",instance="a"}'
        values: 0+10x30
      - series: 'serin_request_seconds_bucket{le="2.5",instance="a"}'
        values: 0+90x30
      - series: 'serin_request_seconds_bucket{le="10",instance="a"}'
        values: 0+100x30
      - series: 'serin_request_seconds_bucket{le="+Inf",instance="a"}'
        values: 0+100x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="10",instance="a"}'
        values: 0+80x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="60",instance="a"}'
        values: 0+100x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="+Inf",instance="a"}'
        values: 0+100x30
      - series: 'serin_rejected_total{instance="a"}'
        values: 0x25 1x4
      - series: 'serin_rollouts_ended_total{status="terminal",instance="a"}'
        values: 0x25 1x4
      - series: 'serin_rollout_alerts_total{instance="a"}'
        values: 0x25 1x4
      - series: 'serin_rollouts{status="rolling_back",instance="a"}'
        values: 1x30
      - series: 'serin_limit_refusals_total{instance="a"}'
        values: 0+5x30
      - series: 'serin_snapshot_failing{instance="a"}'
        values: 1x30
      - series: 'serin_lost_entries{instance="a"}'
        values: 3x30
      - series: 'serin_tls_certificate_expiry_timestamp_seconds{instance="a"}'
        values: 86400x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="SerinServiceDown"}', value: 1 }
          - { labels: '{alertname="SerinNotReady"}', value: 1 }
          - { labels: '{alertname="SerinReplicaLagging"}', value: 1 }
          - { labels: '{alertname="SerinRestorePending"}', value: 1 }
          - { labels: '{alertname="SerinRequestsFailing"}', value: 1 }
          - { labels: '{alertname="SerinRequestsSlow"}', value: 1 }
          - { labels: '{alertname="SerinDeliverySlow"}', value: 1 }
          - { labels: '{alertname="SerinClientsRejecting"}', value: 1 }
          - { labels: '{alertname="SerinRolloutFailed"}', value: 1 }
          - { labels: '{alertname="SerinHarmfulReleaseIsOut"}', value: 1 }
          - { labels: '{alertname="SerinRollbackStuck"}', value: 1 }
          - { labels: '{alertname="SerinAtALimit"}', value: 1 }
          - { labels: '{alertname="SerinSnapshotFailing"}', value: 1 }
          - { labels: '{alertname="SerinCertificateExpiring"}', value: 1 }
  - name: sound
    interval: 1m
    input_series:
      - series: 'up{job="serin-admin",instance="a"}'
        values: 1x30
      - series: 'serin_ready{instance="a"}'
        values: 1x30
      - series: 'serin_replica_current_timestamp_seconds{instance="a"}'
        values: 0+60x30
      - series: 'serin_requests_total{outcome="ok",instance="a"}'
        values: 0+99x30
      - series: 'serin_requests_total{outcome="failed",instance="a"}'
        values: 0+1x30
      - series: 'serin_request_seconds_bucket{le="2.5",instance="a"}'
        values: 0+100x30
      - series: 'serin_request_seconds_bucket{le="10",instance="a"}'
        values: 0+100x30
      - series: 'serin_request_seconds_bucket{le="+Inf",instance="a"}'
        values: 0+100x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="10",instance="a"}'
        values: 0+100x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="60",instance="a"}'
        values: 0+100x30
      - series: 'serin_publish_to_applied_seconds_bucket{le="+Inf",instance="a"}'
        values: 0+100x30
      - series: 'serin_rejected_total{instance="a"}'
        values: 3x30
      - series: 'serin_rollouts_ended_total{status="terminal",instance="a"}'
        values: 3x30
      - series: 'serin_rollouts{status="rolling_back",instance="a"}'
        values: 0x25 1x4
      - series: 'serin_limit_refusals_total{instance="a"}'
        values: 5x30
      - series: 'serin_snapshot_failing{instance="a"}'
        values: 0x30
      - series: 'serin_lost_entries{instance="a"}'
        values: 0x30
      - series: 'serin_tls_certificate_expiry_timestamp_seconds{instance="a"}'
        values: 5000000x30
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 30m
        exp_samples: []
