# It needs only the database. Several share the work by lot, so raise `replicas` if it falls behind.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scorer
spec:
  replicas: 1
  selector:
    matchLabels: {app: scorer}
  template:
    metadata:
      labels: {app: scorer}
    spec:
      containers:
        - name: scorer
          image: gazeway:0.3.0
          args: [scorer, --heartbeat, /tmp]
          env:
            - name: GAZEWAY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: gateway, key: GAZEWAY_DATABASE_URL}
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 2Gi}
          readinessProbe:
            exec:
              command: [test, -e, /tmp/alive]
          livenessProbe:
            exec:
              command: [sh, -c, find /tmp/alive -mmin -3 | grep -q .]
            initialDelaySeconds: 600 # it may be waiting for a migration
            periodSeconds: 30
            timeoutSeconds: 5
