# Every key of version 1. Never edit the files in this folder: each release must open them as they are.
version: 1
inventory: pools.yaml
exclude: [vendor]
fail-on: note
baseline: baseline.json
rules:
  idle-pool: off
  tolerates-everything: error
ignore:
  - {rule: duplicate-key, path: "*.yaml", kind: Pod, namespace: shop, name: ignored, reason: an example}
renders:
  - name: prod
    chart: chart
    values: [chart/values.yaml]
    set: [replicas=2]
    namespace: shop
    release: shop
    kube-version: 1.34.0
    api-versions: [example.com/v1]
charts:
  shop: chart
clusters:
  - {name: prod, inventory: [pools.yaml], paths: [apps.yaml], renders: [prod]}
workloads:
  - {group: example.com, kind: Cache, pods: [spec.pod], daemon: false}
