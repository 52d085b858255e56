# Needs KEDA, PostgreSQL, an S3 bucket and three secrets: see docs/reference/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gazeway
resources:
  - gateway.yaml
  - migrate.yaml
  - network.yaml
  - redis.yaml
  - scaling.yaml
  - scorer.yaml
  - workers.yaml
patches:
  - path: patches/confined.yaml
    target: {kind: Deployment|Job}
  - path: patches/queue.yaml
    target: {kind: Deployment, name: gateway|worker-.*}
  - path: patches/worker.yaml
    target: {kind: Deployment, name: worker-.*}
