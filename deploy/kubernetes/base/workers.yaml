# patches/worker.yaml has what they share. KEDA sets their replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker-onnx
spec:
  selector:
    matchLabels: {app: worker, backend: onnx}
  template:
    metadata:
      labels: {app: worker, backend: onnx}
    spec:
      containers:
        - name: worker
          args: [worker, --backend, onnx, --device, cpu, --heartbeat, /tmp]
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker-forest
spec:
  selector:
    matchLabels: {app: worker, backend: forest}
  template:
    metadata:
      labels: {app: worker, backend: forest}
    spec:
      containers:
        - name: worker
          args: [worker, --backend, forest, --device, cpu, --heartbeat, /tmp]
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
