# For every worker. Only `ready` depends on Redis, so losing Redis restarts no worker.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any-worker
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 130 # to finish its job, or find that it hangs
      containers:
        - name: worker
          image: gazeway:0.3.0
          envFrom:
            - secretRef: {name: storage}
          startupProbe:
            exec:
              command: [test, -e, /tmp/alive]
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            exec:
              command: [sh, -c, find /tmp/alive -mmin -3 | grep -q .]
            periodSeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            exec:
              command: [sh, -c, find /tmp/ready -mmin -0.5 | grep -q .]
            timeoutSeconds: 5
