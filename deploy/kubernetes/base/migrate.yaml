# A gateway takes the same lock and would migrate too, so the two may start in either order.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  ttlSecondsAfterFinished: 300 # a Job cannot be changed, so make room for the next release's
  template:
    metadata:
      labels: {app: migrate}
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: gazeway:0.3.0
          args: [migrate]
          env:
            - name: GAZEWAY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: gateway, key: GAZEWAY_DATABASE_URL}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
