apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      terminationGracePeriodSeconds: 45
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: gateway}
      containers:
        - name: gateway
          image: gazeway:0.3.0
          args: [serve, --host, 0.0.0.0, --workers, "0", --no-scorer]
          envFrom:
            - secretRef: {name: gateway}
            - secretRef: {name: storage}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"] # until the Service has stopped sending it requests
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300 # it may be waiting for a migration
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6 # all gateways would fail together, so sit out a failover of the database
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app: gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# One address for each gateway, for Prometheus. It must also reach those that are not ready.
apiVersion: v1
kind: Service
metadata:
  name: gateways
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: gateway}
  ports:
    - {name: http, port: 8000}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: gateway}
