# Uploads: a job stays in its stream until its result is stored, so the length is the backlog.
# Naming a consumer group would make KEDA count only the jobs already taken.
#
# Live frames are never in a backlog. They show as CPU, and a stream is refused while no worker
# runs, so no pool goes down to zero.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - {parameter: password, name: redis, key: password}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker-onnx
spec:
  scaleTargetRef: {name: worker-onnx}
  minReplicaCount: 1
  maxReplicaCount: 50
  triggers:
    - type: redis-streams
      authenticationRef: {name: redis}
      metadata:
        address: redis.gazeway.svc:6379
        stream: gazeway:jobs:gaze-estimation-adas-0002
        streamLength: "30"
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
    - type: redis-streams
      authenticationRef: {name: redis}
      metadata:
        address: redis.gazeway.svc:6379
        stream: gazeway:jobs:forest-mesh
        streamLength: "30"
    - type: cpu
      metricType: Utilization
      metadata: {value: "70"}
