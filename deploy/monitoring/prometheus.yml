# What to add to your Prometheus's configuration. The alerts and the dashboard expect this job name.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: gazeway
    scrape_interval: 30s
    scrape_timeout: 25s # a part that is away takes seconds to tell
    # Each gateway in Kubernetes. For Compose: static_configs: [{targets: ["127.0.0.1:8000"]}]
    dns_sd_configs:
      - names: [gateways.gazeway.svc.cluster.local]
        type: A
        port: 8000
