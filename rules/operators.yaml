# The pods that an operator makes from its settings, where no path of `workloads.yaml` leads to a pod's spec.
# `OperatorSettings` in src/kube/operators.rs describes an entry. Its pods are written as in `charts.yaml`.

# Longhorn: chart/templates/default-setting.yaml, and types/setting.go of longhorn-manager. `global` does not reach these.
- chart: longhorn
  texts: {defaultSettings.taintToleration: taints, defaultSettings.systemManagedComponentsNodeSelector: labels}
  pods:
    - kind: DaemonSet
      name: longhorn-csi-plugin
      traits: [daemon]
      tolerations: [defaultSettings.taintToleration]
      node-selector: [defaultSettings.systemManagedComponentsNodeSelector]
      services: [driver: driver.longhorn.io]
- config-map: longhorn-default-setting
  key: default-setting.yaml
  texts: {taint-toleration: taints, system-managed-components-node-selector: labels}
  pods:
    - kind: DaemonSet
      name: longhorn-csi-plugin
      traits: [daemon]
      tolerations: [taint-toleration]
      node-selector: [system-managed-components-node-selector]
      services: [driver: driver.longhorn.io]
- groups: [longhorn.io]
  kinds: [Setting]
  texts: {value: taints}
  pods:
    - kind: DaemonSet
      name: longhorn-csi-plugin
      traits: [daemon]
      when: [metadata.name=taint-toleration]
      tolerations: [value]
      services: [driver: driver.longhorn.io]

# Rook: pkg/operator/ceph/csi. A driver's name starts with the operator's namespace.
# From 1.20 on, the drivers are objects of the Ceph CSI operator.
- chart: rook-ceph
  versions: [v0.0, v1.19]
  switches: {csi.enableRbdDriver: "true", csi.enableCephfsDriver: "true"}
  texts: {csi.pluginNodeAffinity: affinity, csi.rbdPluginNodeAffinity: affinity, csi.cephFSPluginNodeAffinity: affinity}
  pods:
    - kind: DaemonSet
      name: csi-rbdplugin
      traits: [daemon]
      when: [csi.enableRbdDriver, csi.disableCsiDriver!=true]
      tolerations: [csi.pluginTolerations + csi.rbdPluginTolerations]
      affinity: [csi.rbdPluginNodeAffinity, csi.pluginNodeAffinity]
      services: [driver: "*.rbd.csi.ceph.com"]
    - kind: DaemonSet
      name: csi-cephfsplugin
      traits: [daemon]
      when: [csi.enableCephfsDriver, csi.disableCsiDriver!=true]
      tolerations: [csi.pluginTolerations + csi.cephFSPluginTolerations]
      affinity: [csi.cephFSPluginNodeAffinity, csi.pluginNodeAffinity]
      services: [driver: "*.cephfs.csi.ceph.com"]
- config-map: rook-ceph-operator-config
  texts: {CSI_PLUGIN_NODE_AFFINITY: affinity, CSI_RBD_PLUGIN_NODE_AFFINITY: affinity, CSI_CEPHFS_PLUGIN_NODE_AFFINITY: affinity}
  pods:
    - kind: DaemonSet
      name: csi-rbdplugin
      traits: [daemon]
      when: [ROOK_CSI_ENABLE_RBD=true, ROOK_CSI_DISABLE_DRIVER!=true]
      tolerations: [CSI_PLUGIN_TOLERATIONS + CSI_RBD_PLUGIN_TOLERATIONS]
      affinity: [CSI_RBD_PLUGIN_NODE_AFFINITY, CSI_PLUGIN_NODE_AFFINITY]
      services: [driver: "*.rbd.csi.ceph.com"]
    - kind: DaemonSet
      name: csi-cephfsplugin
      traits: [daemon]
      when: [ROOK_CSI_ENABLE_CEPHFS=true, ROOK_CSI_DISABLE_DRIVER!=true]
      tolerations: [CSI_PLUGIN_TOLERATIONS + CSI_CEPHFS_PLUGIN_TOLERATIONS]
      affinity: [CSI_CEPHFS_PLUGIN_NODE_AFFINITY, CSI_PLUGIN_NODE_AFFINITY]
      services: [driver: "*.cephfs.csi.ceph.com"]
# A Driver with no tolerations takes those of an OperatorConfig, so only one that has some is judged.
- groups: [csi.ceph.io]
  kinds: [Driver]
  pods:
    - kind: DaemonSet
      name: rbd-nodeplugin
      traits: [daemon]
      when: [metadata.name=rook-ceph.rbd.csi.ceph.com, spec.nodePlugin.tolerations]
      tolerations: [spec.nodePlugin.tolerations]
      affinity: [spec.nodePlugin.affinity]
      services: [driver: "*.rbd.csi.ceph.com"]
    - kind: DaemonSet
      name: cephfs-nodeplugin
      traits: [daemon]
      when: [metadata.name=rook-ceph.cephfs.csi.ceph.com, spec.nodePlugin.tolerations]
      tolerations: [spec.nodePlugin.tolerations]
      affinity: [spec.nodePlugin.affinity]
      services: [driver: "*.cephfs.csi.ceph.com"]

# NVIDIA's GPU Operator: controllers/object_controls.go. A list of tolerations replaces the built-in one.
- chart: gpu-operator
  switches: {devicePlugin.enabled: "true"}
  pods:
    - kind: DaemonSet
      name: nvidia-device-plugin-daemonset
      traits: [daemon]
      when: [devicePlugin.enabled]
      tolerations: [daemonsets.tolerations]
      defaults: &gpu {tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
      services: [device: nvidia.com/gpu]
- groups: [nvidia.com]
  kinds: [ClusterPolicy]
  switches: {spec.devicePlugin.enabled: "true"}
  pods:
    - kind: DaemonSet
      name: nvidia-device-plugin-daemonset
      traits: [daemon]
      when: [spec.devicePlugin.enabled]
      tolerations: [spec.daemonsets.tolerations]
      defaults: *gpu
      services: [device: nvidia.com/gpu]

# Argo Workflows: workflow/controller/artifact_gc.go. The collector inherits no placement from the workflow.
- groups: [argoproj.io]
  kinds: [Workflow, WorkflowTemplate, ClusterWorkflowTemplate]
  texts: {spec.artifactGC.podSpecPatch: yaml}
  pods:
    - kind: Pod
      name: artifact-gc
      when: [spec.artifactGC.strategy=OnWorkflowCompletion | spec.artifactGC.strategy=OnWorkflowDeletion]
      tolerations: [spec.artifactGC.podSpecPatch.tolerations]
      node-selector: [spec.artifactGC.podSpecPatch.nodeSelector]
      affinity: [spec.artifactGC.podSpecPatch.affinity]
- groups: [argoproj.io]
  kinds: [CronWorkflow]
  texts: {spec.workflowSpec.artifactGC.podSpecPatch: yaml}
  pods:
    - kind: Pod
      name: artifact-gc
      when: [spec.workflowSpec.artifactGC.strategy=OnWorkflowCompletion | spec.workflowSpec.artifactGC.strategy=OnWorkflowDeletion]
      tolerations: [spec.workflowSpec.artifactGC.podSpecPatch.tolerations]
      node-selector: [spec.workflowSpec.artifactGC.podSpecPatch.nodeSelector]
      affinity: [spec.workflowSpec.artifactGC.podSpecPatch.affinity]

# OpenShift: operator/v1 and imageregistry/v1 of openshift/api, and pkg/manifests/types.go of cluster-monitoring-operator.
- groups: [operator.openshift.io]
  kinds: [IngressController]
  pods:
    - kind: Deployment
      name: router
      tolerations: [spec.nodePlacement.tolerations]
      node-selector: [spec.nodePlacement.nodeSelector.matchLabels]
- groups: [imageregistry.operator.openshift.io]
  kinds: [Config]
  pods:
    - kind: Deployment
      name: image-registry
      when: [spec.managementState!=Removed]
      tolerations: [spec.tolerations]
      node-selector: [spec.nodeSelector]
      affinity: [spec.affinity]
# The components that also run on the control plane by default count only once they are given a selector.
- config-map: cluster-monitoring-config
  key: config.yaml
  pods:
    - {kind: StatefulSet, name: prometheus-k8s, tolerations: [prometheusK8s.tolerations], node-selector: [prometheusK8s.nodeSelector]}
    - {kind: StatefulSet, name: alertmanager-main, tolerations: [alertmanagerMain.tolerations], node-selector: [alertmanagerMain.nodeSelector]}
    - {kind: Deployment, name: thanos-querier, tolerations: [thanosQuerier.tolerations], node-selector: [thanosQuerier.nodeSelector]}
    - {kind: Deployment, name: kube-state-metrics, tolerations: [kubeStateMetrics.tolerations], node-selector: [kubeStateMetrics.nodeSelector]}
    - {kind: Deployment, name: openshift-state-metrics, tolerations: [openshiftStateMetrics.tolerations], node-selector: [openshiftStateMetrics.nodeSelector]}
    - {kind: Deployment, name: prometheus-operator, when: [prometheusOperator.nodeSelector], tolerations: [prometheusOperator.tolerations], node-selector: [prometheusOperator.nodeSelector]}
    - {kind: Deployment, name: telemeter-client, when: [telemeterClient.nodeSelector], tolerations: [telemeterClient.tolerations], node-selector: [telemeterClient.nodeSelector]}
    - {kind: Deployment, name: metrics-server, when: [metricsServer.nodeSelector], tolerations: [metricsServer.tolerations], node-selector: [metricsServer.nodeSelector]}
    - {kind: Deployment, name: monitoring-plugin, when: [monitoringPlugin.nodeSelector], tolerations: [monitoringPlugin.tolerations], node-selector: [monitoringPlugin.nodeSelector]}
    - {kind: Deployment, name: prometheus-adapter, when: [k8sPrometheusAdapter.nodeSelector], tolerations: [k8sPrometheusAdapter.tolerations], node-selector: [k8sPrometheusAdapter.nodeSelector]}
- config-map: user-workload-monitoring-config
  key: config.yaml
  pods:
    - {kind: StatefulSet, name: prometheus-user-workload, tolerations: [prometheus.tolerations], node-selector: [prometheus.nodeSelector]}
    - {kind: StatefulSet, name: thanos-ruler-user-workload, tolerations: [thanosRuler.tolerations], node-selector: [thanosRuler.nodeSelector]}
    - {kind: StatefulSet, name: alertmanager-user-workload, when: [alertmanager.enabled], tolerations: [alertmanager.tolerations], node-selector: [alertmanager.nodeSelector]}
    - {kind: Deployment, name: prometheus-operator, when: [prometheusOperator.nodeSelector], tolerations: [prometheusOperator.tolerations], node-selector: [prometheusOperator.nodeSelector]}
