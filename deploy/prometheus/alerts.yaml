# Alert rules for Prometheus. Give Serin's scrape jobs names that start with "serin".
groups:
  - name: serin
    rules:
      - alert: SerinServiceDown
        expr: up{job=~"serin.*"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Prometheus cannot reach this replica.
      - alert: SerinNotReady
        expr: serin_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: This replica is not ready; its log says why.
      - alert: SerinReplicaLagging
        expr: time() - serin_replica_current_timestamp_seconds > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: This config replica serves what it has, but no release or rollback reaches it.
      - alert: SerinRestorePending
        expr: serin_lost_entries > 0
        labels: { severity: critical }
        annotations:
          summary: The database has lost releases that this replica serves; see `serin restore status`.
      - alert: SerinRequestsFailing
        expr: >-
          sum without (method, protocol, outcome) (rate(serin_requests_total{outcome="failed"}[5m]))
          / sum without (method, protocol, outcome) (rate(serin_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than 5% of requests fail through no fault of their callers.
      - alert: SerinRequestsSlow
        expr: >-
          histogram_quantile(0.99,
          sum without (method, protocol) (rate(serin_request_seconds_bucket[5m]))) > 2.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of requests take over 2.5 s.
      - alert: SerinDeliverySlow
        expr: histogram_quantile(0.9, rate(serin_publish_to_applied_seconds_bucket[10m])) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 10% of clients take over 10 s to apply a release.
      - alert: SerinClientsRejecting
        expr: increase(serin_rejected_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Clients have rejected a release; `serin clients TARGET` says which and why.
      - alert: SerinRolloutFailed
        expr: increase(serin_rollouts_ended_total{status="terminal"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A rollout has failed; the admin service's log names it.
      - alert: SerinHarmfulReleaseIsOut
        expr: increase(serin_rollout_alerts_total[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: A promoted change harms its clients and could not be undone; the admin service's log names the rollout.
      - alert: SerinRollbackStuck
        expr: max without (instance, pod) (serin_rollouts{status="rolling_back"}) > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: A rollout has been rolling back for 15 minutes.
      - alert: SerinAtALimit
        expr: rate(serin_limit_refusals_total[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Connections, streams or calls are being refused at a limit.
      - alert: SerinSnapshotFailing
        expr: serin_snapshot_failing == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: This config replica cannot write its snapshot; its log says why.
      - alert: SerinCertificateExpiring
        expr: serin_tls_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The certificate in use expires within a week.
