apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker-onnx
  namespace: gazeway
spec:
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1} # there may be no spare GPU
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: worker
          image: gazeway-gpu:0.3.0
          # A decoder for each core requested.
          args: [worker, --device, cuda, --processes, "4", --heartbeat, /tmp]
          resources:
            requests: {cpu: "4", memory: 4Gi, nvidia.com/gpu: 1}
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
