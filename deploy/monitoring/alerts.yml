# Every gateway reports the whole cluster's backlogs, hence `max` and never `sum` of those.
groups:
  - name: gazeway
    rules:
      - alert: GazewayDown
        expr: absent(up{job="gazeway"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway answers.
      - alert: GazewayGatewayDown
        expr: up{job="gazeway"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The gateway {{ $labels.instance }} does not answer.
      - alert: GazewayPartDown
        expr: min by (part) (gazeway_part_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A gateway cannot use the {{ $labels.part }}. Its log says why.
      - alert: GazewayNoWorker
        expr: max by (estimator) (gazeway_estimator_served) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait for {{ $labels.estimator }}, which no fit worker runs.
      - alert: GazewayWorkerUnfit
        expr: max(gazeway_workers_refusing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A worker refuses work. Its log says why.
      - alert: GazewayBacklogOld
        expr: max by (estimator) (gazeway_oldest_job_seconds) > 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A job for {{ $labels.estimator }} is over an hour old. Add workers.
      - alert: GazewayScoringBehind
        expr: max(gazeway_recordings_to_score) > 100
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Recordings wait to be scored. Add scorers.
      - alert: GazewayRecordingsFailing
        expr: max(gazeway_recordings_failed_last_hour) > 20
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 20 of the last hour's recordings failed. Each has its reason in `error`.
      - alert: GazewayWebhooksBehind
        expr: max(gazeway_webhooks_pending) > 1000
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Webhooks pile up. A fleet's receiver may be down.
      - alert: GazewayErrors
        expr: >-
          sum(rate(gazeway_http_answers_total{status=~"5.."}[5m]))
          / sum(rate(gazeway_http_answers_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of requests get a server error.
      - alert: GazewayLiveFramesDropped
        expr: >-
          sum(rate(gazeway_live_frames_total{outcome="dropped"}[5m]))
          / sum(rate(gazeway_live_frames_total[5m])) > 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 10% of live frames are dropped.
      - alert: GazewayLiveFramesFailing
        expr: sum(rate(gazeway_live_frames_total{outcome="failed"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Live frames keep meeting errors. The gateways' and workers' logs have them.
      - alert: GazewayLiveSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(gazeway_live_seconds_bucket[5m]))) > 0.3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Live decisions take over 0.3 s, so drivers are alerted late.
