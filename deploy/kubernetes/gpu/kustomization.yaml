# The base, with its onnx workers on NVIDIA GPUs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: worker.yaml
  - target: {kind: ScaledObject, name: worker-onnx}
    patch: |
      - {op: replace, path: /spec/maxReplicaCount, value: 8}
      - {op: replace, path: /spec/triggers/0/metadata/targetValue, value: "240"}
