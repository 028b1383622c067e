pools:
  - name: general
    count: 4
  - name: web
    labels: {dedicated: web}
    taints: [dedicated=web:NoSchedule]
    count: 3
  - name: gpu
    labels: {accelerator: l4}
    taints: [nvidia.com/gpu:NoSchedule]
    allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}
