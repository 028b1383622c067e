# What pods need on their nodes, and which workloads provide it. A `*` at either end of a pattern matches any text.
# The patterns of a workload are matched against each container's name, and against its image without the tag.

# Containers that share an image or a name with one of the workloads below, but do not do its job.
lookalikes:
  - gpu-feature-discovery*
  - mps-control-daemon*
  # AMD's node labeller.
  - "*-lr-cntr"
  - cilium-pre-flight*
  # It runs with `--controllers=*,-cloud-node`, and leaves new nodes to azure-cloud-node-manager.
  - "*azure-cloud-controller-manager"

# Provisioners whose disks can be attached only in the zone where they were made.
zonal-provisioners:
  - ebs.csi.aws.com
  - ebs.csi.eks.amazonaws.com
  - kubernetes.io/aws-ebs
  - pd.csi.storage.gke.io
  - kubernetes.io/gce-pd
  - disk.csi.azure.com
  - kubernetes.io/azure-disk
  - cinder.csi.openstack.org
  - kubernetes.io/cinder
  - blockvolume.csi.oraclecloud.com
  - vpc.block.csi.ibm.io
  - csi.scaleway.com

# Labels that a CSI driver gives each node, with the value of topology.kubernetes.io/zone.
zone-labels:
  - topology.ebs.csi.aws.com/zone
  - topology.gke.io/zone

# DaemonSets that mount a CSI driver's volumes. Any other driver is known by the socket that it registers.
drivers:
  ebs.csi.aws.com: ["*aws-ebs-csi-driver"]
  efs.csi.aws.com: ["*aws-efs-csi-driver"]
  fsx.csi.aws.com: ["*aws-fsx-csi-driver"]
  s3.csi.aws.com: ["*aws-mountpoint-s3-csi-driver"]
  pd.csi.storage.gke.io: ["*gcp-compute-persistent-disk-csi-driver"]
  disk.csi.azure.com: ["*azuredisk-csi"]
  file.csi.azure.com: ["*azurefile-csi"]
  blob.csi.azure.com: ["*/blob-csi"]
  cinder.csi.openstack.org: ["*cinder-csi-plugin"]
  csi.hetzner.cloud: ["*hcloud-csi-driver"]
  dobs.csi.digitalocean.com: ["*do-csi-plugin"]
  csi.scaleway.com: ["*scaleway-csi"]
  secrets-store.csi.k8s.io: ["*csi-secrets-store/driver"]

# The storage classes that a driver's own chart makes.
classes:
  longhorn: driver.longhorn.io
  longhorn-static: driver.longhorn.io
  ceph-block: rook-ceph.rbd.csi.ceph.com
  ceph-filesystem: rook-ceph.cephfs.csi.ceph.com

# DaemonSets that advertise an extended resource.
device-plugins:
  nvidia.com/gpu: ["*nvidia/k8s-device-plugin", "*nvidia-gpu-device-plugin", "*nvidia-device-plugin", nvidia-device-plugin-ctr]
  amd.com/gpu: ["*rocm/k8s-device-plugin"]
  gpu.intel.com/i915: ["*intel-gpu-plugin"]
  gpu.intel.com/xe: ["*intel-gpu-plugin"]
  npu.intel.com/accel: ["*intel-npu-plugin"]
  aws.amazon.com/neuron: ["*neuron-device-plugin"]
  aws.amazon.com/neuroncore: ["*neuron-device-plugin"]
  aws.amazon.com/neurondevice: ["*neuron-device-plugin"]
  vpc.amazonaws.com/efa: ["*aws-efa-k8s-device-plugin"]

# DaemonSets without which a driver does not work on a node, nor a device plugin that an operator makes.
enablers:
  driver.longhorn.io: ["*longhorn-manager"]
  # The GPU Operator finds its nodes by the labels of Node Feature Discovery.
  nvidia.com/gpu: ["*/node-feature-discovery"]

# DaemonSets that serve the pods with an annotation.
annotations:
  backup.velero.io/backup-volumes: ["*velero/velero"]

# DaemonSets that are meant for every node which runs what they serve.
purposes:
  logs:
    serves: every-pod
    loss: the logs of those nodes are not collected
    images: ["*fluent-bit", "*fluentd", "*fluentd-kubernetes-daemonset", "*promtail", "*grafana/alloy", "*timberio/vector",
      "*/filebeat", "*newrelic-fluentbit-output", "*/vlagent", "*opentelemetry-collector*"]
  metrics:
    serves: every-pod
    loss: those nodes have no metrics
    images: ["*node-exporter", "*datadoghq/agent", "*datadog/agent", "*datadoghq.com/agent", "*cloudwatch-agent",
      "*/metricbeat", "*telegraf", "*node-problem-detector"]
  security:
    serves: every-pod
    loss: nothing watches the processes on those nodes
    images: ["*falcosecurity/falco*", "*cilium/tetragon", "*aquasec/tracee", "*kubearmor/kubearmor", "*kubescape/node-agent",
      "*neuvector/enforcer", "*sysdig/agent*", "*falcon-node-sensor", "*falcon-sensor"]
  networking:
    serves: workloads
    loss: the pods there lack a part of their network
    images: ["*/cilium", "*calico/node", "*/flannel", "*/kube-proxy", "*/kube-router", "*/multus-cni", "*amazon-k8s-cni",
      "*/kube-ovn", "*k8s-dns-node-cache", "*/install-cni", "*/ztunnel"]
  storage:
    serves: volumes
    loss: the pods there cannot mount its volumes
    images: ["*csi-node-driver-registrar", "*longhorn-manager"]
  # rules/workloads.yaml names the kinds that have this purpose.
  upgrades:
    serves: nodes
    loss: its Jobs for those nodes stay Pending, and they are not upgraded
    images: []

# Start-up taints that stay on a node until a DaemonSet's pod has run on that node.
lifted-by-agents:
  node.kubernetes.io/not-ready: ["*/cilium", cilium-agent, "*calico/node", "*/flannel", "*amazon-k8s-cni", "*/kindnet"]
  node.cloudprovider.kubernetes.io/uninitialized: ["*azure-cloud-node-manager"]
  node.cilium.io/agent-not-ready: ["*/cilium", cilium-agent]
  cni.istio.io/not-ready: ["*istio/install-cni", "*istio-release/install-cni", "*istio.io/release/install-cni"]
  ebs.csi.aws.com/agent-not-ready: ["*aws-ebs-csi-driver"]
  efs.csi.aws.com/agent-not-ready: ["*aws-efs-csi-driver"]
  fsx.csi.aws.com/agent-not-ready: ["*aws-fsx-csi-driver"]
  disk.csi.azure.com/agent-not-ready: ["*azuredisk-csi"]
  s3.csi.aws.com/agent-not-ready: ["*aws-mountpoint-s3-csi-driver"]

# Start-up taints that one controller lifts from every node.
lifted-by-controllers:
  node.cloudprovider.kubernetes.io/uninitialized:
    - "*cloud-controller-manager"
    - "*/cloud-provider-vsphere"
    - "*/cloud-provider-vsphere/cpi/release/manager"
  node.cilium.io/agent-not-ready: ["*cilium/operator*", "*cilium-operator"]
  karpenter.sh/unregistered: ["*karpenter/controller"]
  cni.istio.io/not-ready: ["*istio/pilot", "*istio-release/pilot", "*istio.io/release/pilot"]

# Start-up taints that are lifted from outside the cluster, once another one has been.
lifted-after:
  # Cluster API finds a machine's node by the provider ID, which the cloud controller sets.
  node.cluster.x-k8s.io/uninitialized: node.cloudprovider.kubernetes.io/uninitialized

# Labels that only a node with a GPU has.
gpu-labels:
  - cloud.google.com/gke-accelerator
  - k8s.amazonaws.com/accelerator
  - karpenter.k8s.aws/instance-gpu-name
  - karpenter.k8s.aws/instance-gpu-manufacturer
  - eks.amazonaws.com/instance-gpu-name
  - kubernetes.azure.com/accelerator
  - nvidia.com/gpu.present
  - nvidia.com/gpu.product
