# Sources of pools that differ only in the names of their fields. `SourceRow` in src/facts/pools/table.rs describes a row.

# The first that is set counts, in any letter case and with or without `_`. A `*` at the start matches any text.
fields:
  name: [name, pool_name, nodegroup_name, hostname, metadata.name, label]
  node-labels: ["*node_labels", k8s_labels, kubernetes_labels]
  labels: [labels, metadata.labels]
  taints: ["*node_taints", k8s_taints, kubernetes_taints, taints, taint, spec.taints]
  machine-type: [instance_types, instance_type, machine_type, vm_size, server_type, node_type, node_shape]
  most-nodes: [max_count, max_size, max_nodes, max_node_count, autoscaler.max, autoscaling.max_instances]
  # The size of a pool that does not scale.
  nodes: [node_count, count, instance_count]

# A text with no taint is parsed for its pools only if it has one of these.
label-words: [node_labels, nodeLabels, k8s_labels, kubernetes_labels]

sources:
  - {resources: [digitalocean_kubernetes_cluster], pools: [node_pool], name-label: doks.digitalocean.com/node-pool}
  - {resources: [digitalocean_kubernetes_node_pool], name-label: doks.digitalocean.com/node-pool}
  - {resources: [linode_lke_cluster], pools: [pool]}
  - {resources: [linode_lke_node_pool]}
  - {resources: [oci_containerengine_cluster, scaleway_k8s_cluster], pools: []}
  - {resources: [oci_containerengine_node_pool], scripts: [node_metadata]}
  # From docs/tags.md of scaleway/scaleway-cloud-controller-manager.
  - {resources: [scaleway_k8s_pool], name-label: k8s.scaleway.com/pool-name, tag-prefix: k8s.scaleway.com/}
  # From locals.tf of kube-hetzner/terraform-hcloud-kube-hetzner.
  - modules: [kube-hetzner/kube-hetzner/, terraform-hcloud-kube-hetzner]
    pools: [agent_nodepools, autoscaler_nodepools]
    scripts: [nodes, autoscaler_labels, autoscaler_taints]
    control-plane:
      pools: control_plane_nodepools
      taint: {key: node-role.kubernetes.io/control-plane, value: "", effect: NoSchedule}
      unless: allow_scheduling_on_control_plane
  # The config of vitobotta/hetzner-k3s.
  - documents: [masters_pool]
    pools: [worker_node_pools]
    control-plane:
      pools: masters_pool
      taint: {key: CriticalAddonsOnly, value: "true", effect: NoExecute}
      unless: schedule_workloads_on_masters
