version: 1
partial: false
platform: eks
admission: {extended-resources: true, arm-selector: false, namespace-annotations: true}
startup-taints: [example.com/warming]
addon-labels: [example.com/*]
feature-gates: [TaintTolerationComparisonOperators]
pools:
  - name: web-1
    node: true
    other-labels: none
    labels: {dedicated: web}
    taints: [dedicated=web:NoSchedule, {key: slow, value: "1", effect: PreferNoSchedule}]
    count: 1
    allocatable: {cpu: 4, memory: 16Gi}
    namespaces: [shop]
  - name: flexible
    provisioner: karpenter
    unknown-taints: true
    requirements: [{key: team, operator: In, values: [a, b]}]
