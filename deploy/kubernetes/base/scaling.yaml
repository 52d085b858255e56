# Uploads: the backlog waits in the database, and every gateway reports its size. Redis holds
# little more than one job for each worker.
#
# Live streams are never in a backlog. They show as CPU, and a stream is refused while no worker
# runs, so no pool goes down to zero.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker-onnx
spec:
  scaleTargetRef: {name: worker-onnx}
  minReplicaCount: 1
  maxReplicaCount: 50
  triggers:
    - type: metrics-api
      metadata:
        url: http://gateway.gazeway.svc/metrics
        format: prometheus
        valueLocation: gazeway_jobs{estimator="gaze-estimation-adas-0002"}
        targetValue: "30"
    - type: cpu
      metricType: Utilization
      metadata: {value: "70"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker-forest
spec:
  scaleTargetRef: {name: worker-forest}
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata:
        url: http://gateway.gazeway.svc/metrics
        format: prometheus
        valueLocation: gazeway_jobs{estimator="forest-mesh"}
        targetValue: "30"
    - type: cpu
      metricType: Utilization
      metadata: {value: "70"}
