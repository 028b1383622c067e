# Well-known label and taint keys. A `*` at either end of a pattern matches any text.

# Taints that come and go. They never decide a verdict.
transient-taints:
  - node.kubernetes.io/unreachable
  - node.kubernetes.io/memory-pressure
  - node.kubernetes.io/disk-pressure
  - node.kubernetes.io/pid-pressure
  - node.kubernetes.io/out-of-disk
  - node.kubernetes.io/network-unavailable
  - node.kubernetes.io/unschedulable
  - node.kubernetes.io/out-of-service
  - node.cloudprovider.kubernetes.io/*
  - ToBeDeletedByClusterAutoscaler
  - DeletionCandidateOfClusterAutoscaler
  - startup-taint.cluster-autoscaler.kubernetes.io/*
  - ignore-taint.cluster-autoscaler.kubernetes.io/*
  - status-taint.cluster-autoscaler.kubernetes.io/*
  - cloud.google.com/impending-node-termination
  - NodeWithImpairedVolumes
  - karpenter.sh/unregistered
  - karpenter.sh/disrupted
  - karpenter.sh/disruption
  - readiness.k8s.io/*
  - "*not-ready"
  - node.cluster.x-k8s.io/uninitialized
  - node.cluster.x-k8s.io/outdated-revision

# Taints that pods tolerate in order to have more nodes, not to be sent to these.
shared-taints:
  - node-role.kubernetes.io/control-plane
  - node-role.kubernetes.io/controlplane
  - node-role.kubernetes.io/controller
  - node-role.kubernetes.io/master
  - node-role.kubernetes.io/etcd
  - CriticalAddonsOnly
  - components.gke.io/gke-managed-components
  - kubernetes.io/arch
  - arch
  - kubernetes.azure.com/scalesetpriority
  - karpenter.sh/capacity-type
  - eks.amazonaws.com/capacityType
  - eks.amazonaws.com/compute-type
  - virtual-kubelet.io/provider
  - kwok*
  - azure.com/aci
  - node.kubernetes.io/*
  - node.alpha.kubernetes.io/*

# Labels that controllers add to a pod, and that its template therefore lacks.
added-pod-labels:
  - "*-hash"
  - "*job-name"
  - "*controller-uid"
  - pod-template-generation
  - statefulset.kubernetes.io/*
  - apps.kubernetes.io/*
  - batch.kubernetes.io/*

# Labels that a node may have although the file that creates it does not show them.
platform-labels:
  - kubernetes.io/*
  - beta.kubernetes.io/*
  - node.kubernetes.io/*
  - node-role.kubernetes.io/*
  - failure-domain.beta.kubernetes.io/*
  - topology.*
  - eks.amazonaws.com/*
  - alpha.eksctl.io/*
  - node-lifecycle
  - k8s.io/cloud-provider-aws
  - vpc.amazonaws.com/*
  - aws.amazon.com/*
  - karpenter.*
  - k8s.amazonaws.com/*
  - cloud.google.com/*
  - "*.gke.io/*"
  - kubernetes.azure.com/*
  - agentpool
  - storageprofile
  - storagetier
  - kops.k8s.io/*
  - machine-controller/*
  - system/cluster
  - system/project
  - node.syseleven.de/*
  - cluster.x-k8s.io/*
  - machine.openshift.io/*
  - node.openshift.io/*
  - "*feature.node.kubernetes.io/*"
  - nvidia.com/*
  - amd.com/*
  - "*kubevirt.io/*"
  - doks.digitalocean.com/*
  - lke.linode.com/*
  - k8s.scaleway.com/*
  - worker.gardener.cloud/*
  - "*.hetzner.cloud/*"
  - hcloud/*
  - k3s_upgrade
  - "*.oraclecloud.com/*"

# Of those, the ones that a node has with some value whether or not its pool lists them.
labels-of-every-node:
  [kubernetes.io/*, beta.*, failure-domain.*, topology.*, node.kubernetes.io/instance-type, node-role.kubernetes.io/*,
   node-lifecycle, node.openshift.io/*, "feature.node.kubernetes.io/cpu-*", "feature.node.kubernetes.io/kernel-*"]

# They look like a platform's, but only users set them. Karpenter refuses its own domain in a pool's labels.
labels-of-users: [karpenter.sh/controller]

# Platform labels that the nodes of other platforms lack.
labels-of-platforms:
  eks: [eks.amazonaws.com/*, alpha.eksctl.io/*, karpenter.k8s.aws/*]
  gke: [cloud.google.com/*, "*.gke.io/*"]
  aks: [kubernetes.azure.com/*, karpenter.azure.com/*]

# Platform labels that the nodes of other provisioners lack.
labels-of-provisioners:
  karpenter: [karpenter.*, eks.amazonaws.com/instance-*, eks.amazonaws.com/compute-type]
  eks: [eks.amazonaws.com/capacityType, eks.amazonaws.com/nodegroup-image]

# No platform sets a label whose key is a slip of the hand away from one of these.
well-known-labels:
  - kubernetes.io/arch
  - kubernetes.io/os
  - kubernetes.io/hostname
  - node.kubernetes.io/instance-type
  - topology.kubernetes.io/zone
  - topology.kubernetes.io/region
  - eks.amazonaws.com/nodegroup
  - eks.amazonaws.com/capacityType
  - eks.amazonaws.com/compute-type
  - karpenter.sh/nodepool
  - karpenter.sh/capacity-type
  - karpenter.k8s.aws/instance-category
  - karpenter.k8s.aws/instance-family
  - karpenter.k8s.aws/instance-generation
  - karpenter.k8s.aws/instance-size
  - cloud.google.com/gke-nodepool
  - cloud.google.com/gke-accelerator
  - cloud.google.com/gke-preemptible
  - cloud.google.com/gke-spot
  - cloud.google.com/machine-family
  - cloud.google.com/compute-class
  - kubernetes.azure.com/agentpool
  - kubernetes.azure.com/scalesetpriority
  - kubernetes.azure.com/mode
  - node-role.kubernetes.io/control-plane
  - node-role.kubernetes.io/controlplane
  - node-role.kubernetes.io/master
  - karpenter.sh/provisioner-name
  - nvidia.com/gpu.present
  - nvidia.com/vgpu.present
  - nvidia.com/gpu.product

# A cloud gives these only to the nodes that were asked to have them. Each is `key=value`, with the value in lower case.
labels-of-few-nodes: ["*=true", "*=spot", "*accelerator*"]

# As `well-known-labels`, for the keys of taints.
well-known-taints:
  - CriticalAddonsOnly
  - node-role.kubernetes.io/control-plane
  - node-role.kubernetes.io/controlplane
  - node-role.kubernetes.io/master
  - node.kubernetes.io/not-ready
  - node.kubernetes.io/unreachable
  - node.kubernetes.io/unschedulable
  - node.kubernetes.io/network-unavailable
  - node.kubernetes.io/memory-pressure
  - node.kubernetes.io/disk-pressure
  - node.cloudprovider.kubernetes.io/uninitialized
  - node.cilium.io/agent-not-ready
  - kubernetes.azure.com/scalesetpriority
  - kubernetes.io/arch
  - nvidia.com/gpu
  - nvidia.com/vgpu

# A taint with such a key marks a node that is sick or is being worked on.
fault-words: ["*unhealthy*", "*unreachable*", "*degraded*", "*fenc*", "*quorum*", "*drain*", "*maintenance*", "*reboot*",
              "*upgrad*", "*terminat*", "*shutdown*", "*uninitialized*", "*pressure*", "*unavailable*", "*error*", "*fail*"]

# Every value that a provisioner gives these labels.
closed-values:
  kubernetes.io/os: [linux, windows]
  kubernetes.io/arch: [amd64, arm64, arm, ppc64le, s390x, riscv64]
  karpenter.sh/capacity-type: [on-demand, spot, reserved]
  eks.amazonaws.com/capacityType: [ON_DEMAND, SPOT, CAPACITY_BLOCK]
  kubernetes.azure.com/mode: [system, user]

# Labels whose value is the pool's name, each with the provisioner that sets it.
pool-name-labels:
  eks.amazonaws.com/nodegroup: eks
  alpha.eksctl.io/nodegroup-name: eksctl
  karpenter.sh/nodepool: karpenter
  karpenter.sh/provisioner-name: karpenter
  cloud.google.com/gke-nodepool: gke
  kubernetes.azure.com/agentpool: aks
  agentpool: aks
  kops.k8s.io/instancegroup: kops

# Old labels that nodes carry beside the new ones, with the same value.
aliases:
  beta.kubernetes.io/os: kubernetes.io/os
  beta.kubernetes.io/arch: kubernetes.io/arch
  beta.kubernetes.io/instance-type: node.kubernetes.io/instance-type
  failure-domain.beta.kubernetes.io/zone: topology.kubernetes.io/zone
  failure-domain.beta.kubernetes.io/region: topology.kubernetes.io/region

# Retired keys that are no aliases, each with its replacement.
retired:
  node-role.kubernetes.io/master: node-role.kubernetes.io/control-plane
  node.alpha.kubernetes.io/notReady: node.kubernetes.io/not-ready
  node.alpha.kubernetes.io/unreachable: node.kubernetes.io/unreachable
  karpenter.sh/provisioner-name: karpenter.sh/nodepool
  karpenter.sh/disruption: karpenter.sh/disrupted

# Besides `pool-name-labels`: labels, annotations and taints that a Node has only if a managed group or an autoscaler
# made it. Such a cluster can make nodes that a dump does not show.
node-group-keys:
  - eks.amazonaws.com/compute-type
  - karpenter.sh/*
  # A provider's own prefix, and then one of these words, as in `doks.digitalocean.com/node-pool`.
  - "*/node-pool*"
  - "*/nodepool*"
  - "*/nodegroup*"
  - "*/node-group*"
  - "*/worker-pool*"
  - "*/pool-id"
  - k8s.scaleway.com/pool*
  - kubernetes.civo.com/civo-node-pool
  - oci.oraclecloud.com/instancepool-id
  - spotinst.io/*
  - provisioner.cast.ai/*
  - rke.cattle.io/rke-machine-pool-name
  - worker.gardener.cloud/pool
  - machine-controller/owned-by
  - cluster.x-k8s.io/machine
  - cluster.x-k8s.io/owner-name
  - machine.openshift.io/machine
  - cluster-autoscaler.kubernetes.io/*
  - "*ClusterAutoscaler"

# Besides `pool-name-labels`: the labels whose value names a node's group, the most telling first.
group-name-labels:
  ["*/node-pool", "*/nodepool", "*/nodegroup", "*/node-group", "*/pool-name", "*/worker-pool-name", "*-node-pool",
   "*/rke-machine-pool-name", worker.gardener.cloud/pool, "*/pool-id", "*/node-pool-id"]

# Labels that a node's replacement may not have, or have with another value.
labels-of-one-node:
  [kubernetes.io/hostname, "*/hostname", "*/instance-id", "*.internal_addr", "*/internal-ip", "*/external-ip", "*/node-id", "*/node",
   "*-uuid", "*/uid", "*/owned-by", "*/machine", "*-version", "*/version", "*-image", "*/image-id", "*LaunchTemplate*", "*-hash",
   "*fault-domain", "*/cloud-provider-aws", topology.*, "*/gfd.timestamp", "*/system-os_release.*",
   feature.node.kubernetes.io/cpu-*, feature.node.kubernetes.io/kernel-*,
   "*/host-id", plan.upgrade.cattle.io/*, karpenter.sh/initialized, karpenter.sh/registered, k8slens-edit-resource-version]

# The names of nodes that show that the cluster makes pools of any shape by itself: GKE's Autopilot and auto-provisioning.
auto-provisioned-nodes: [gk3-*, "*-nap-*"]

# The names of groups in Cluster Autoscaler's status. The first group of the pattern is the name of the pool.
autoscaler-groups:
  - "^eks-(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
  - "^eksctl-.+-nodegroup-(.+)-NodeGroup-[0-9A-Za-z]+$"
  - "^aks-([0-9a-z]+)-[0-9]+-vmss$"
  - "^(gke-.+)-[0-9a-f]{8}-grp$"

# A label or a taint with such a word is about a device, which one pod of a release may need and the others not.
hardware-words: ["*gpu*", "*nvidia*", "*accelerator*", "*neuron*", "*feature.node.kubernetes.io*"]
