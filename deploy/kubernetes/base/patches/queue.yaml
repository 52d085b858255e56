# For gateways and workers: the way to Redis.
- op: add
  path: /spec/template/spec/containers/0/env
  value:
    - name: REDIS_PASSWORD
      valueFrom:
        secretKeyRef: {name: redis, key: password}
    - name: GAZEWAY_REDIS_URL
      value: redis://:$(REDIS_PASSWORD)@redis:6379
