# Which objects hold pods, and where. A path ends at the map that holds `tolerations`, `nodeSelector` and
# `affinity`; in it, `name[]` is each item of a list and `*` each value of a map. docs/configuration.md
# describes most fields, and `KindRow` in src/facts/kinds.rs the others.
rows:
  - {kinds: [Pod], served: v1, pods: [spec]}
  - {kinds: [PodTemplate], served: v1, pods: [template.spec]}
  - {kinds: [ReplicationController], served: v1, pods: [spec.template.spec], replicas: spec.replicas}
  - {kinds: [Deployment, StatefulSet, ReplicaSet], served: apps/v1, pods: [spec.template.spec], replicas: spec.replicas}
  - {kinds: [DaemonSet], served: apps/v1, pods: [spec.template.spec], daemon: true}
  - {kinds: [Job], served: batch/v1, pods: [spec.template.spec]}
  - {kinds: [CronJob], served: batch/v1, pods: [spec.jobTemplate.spec.template.spec]}

  - {group: monitoring.coreos.com, kinds: [Prometheus, Alertmanager, ThanosRuler], pods: [spec]}
  - {group: monitoring.coreos.com, kinds: [PrometheusAgent], pods: [spec], daemon-mode: spec.mode}
  - {group: opentelemetry.io, kinds: [OpenTelemetryCollector], pods: [spec], daemon-mode: spec.mode}
  - group: opentelemetry.io
    kinds: [OpenTelemetryCollector]
    pods: [spec.targetAllocator]
    only-if: spec.targetAllocator.enabled
  - {group: opentelemetry.io, kinds: [TargetAllocator, OpAMPBridge], pods: [spec]}

  - {group: argoproj.io, kinds: [Rollout], pods: [spec.template.spec], replicas: spec.replicas}
  - group: argoproj.io
    kinds: [WorkflowTemplate, ClusterWorkflowTemplate]
    pods: ["spec.templates[]"]
    defaults: [spec.templateDefaults, spec]
    layout: argo
    inherits: true
  - group: argoproj.io
    kinds: [Workflow]
    pods: ["spec.templates[]"]
    defaults: [spec.templateDefaults, spec]
    layout: argo
    replaced: {with: [spec.workflowTemplateRef]}
  # What such a workflow says holds for each pod of the template that does not say otherwise.
  - group: argoproj.io
    kinds: [Workflow]
    pods: [spec]
    only-if: spec.workflowTemplateRef
    inherits: true
    replaced: {with: [spec.podSpecPatch]}
  - group: argoproj.io
    kinds: [CronWorkflow]
    pods: [spec.workflowSpec]
    only-if: spec.workflowSpec.workflowTemplateRef
    inherits: true
    replaced: {with: [spec.workflowSpec.podSpecPatch]}
  - group: argoproj.io
    kinds: [CronWorkflow]
    pods: ["spec.workflowSpec.templates[]"]
    defaults: [spec.workflowSpec.templateDefaults, spec.workflowSpec]
    layout: argo
    replaced: {with: [spec.workflowSpec.workflowTemplateRef]}

  - {group: tekton.dev, kinds: [TaskRun], pods: [spec.podTemplate]}
  - {group: tekton.dev, kinds: [PipelineRun], pods: [spec.taskRunTemplate.podTemplate, spec.podTemplate]}
  - group: tekton.dev
    kinds: [PipelineRun]
    pods: ["spec.taskRunSpecs[].podTemplate", "spec.taskRunSpecs[].taskPodTemplate"]
    defaults: [spec.taskRunTemplate.podTemplate, spec.podTemplate]

  - {group: serving.knative.dev, kinds: [Service, Configuration], pods: [spec.template.spec]}
  - {group: keda.sh, kinds: [ScaledJob], pods: [spec.jobTargetRef.template.spec]}
  - {group: apps.openshift.io, kinds: [DeploymentConfig], pods: [spec.template.spec], replicas: spec.replicas}

  - group: kafka.strimzi.io
    kinds: [Kafka]
    layout: no-selector
    pods: [spec.kafka.template.pod]
    optional: template.pod
    replaced: {without: [spec.kafka.replicas], annotation: strimzi.io/node-pools}
    lends: true
  - group: kafka.strimzi.io
    kinds: [KafkaNodePool]
    layout: no-selector
    pods: [spec.template.pod]
    # From Strimzi 0.49 on, which brought v1, a pool's template replaces only the properties that it sets.
    borrows:
      kind: Kafka
      label: strimzi.io/cluster
      unless: spec.template.pod
      unless-in: {kafka.strimzi.io/v1beta2: spec.template}
  - group: kafka.strimzi.io
    kinds: [Kafka]
    layout: no-selector
    pods:
      - spec.zookeeper.template.pod
      - spec.entityOperator.template.pod
      - spec.cruiseControl.template.pod
      - spec.kafkaExporter.template.pod
      - spec.jmxTrans.template.pod
    optional: template.pod
  - group: kafka.strimzi.io
    kinds: [KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
    layout: no-selector
    pods: [spec.template.pod, spec.template.buildPod]
    optional: template.pod

  - group: postgresql.cnpg.io
    kinds: [Cluster]
    pods: [spec.affinity]
    optional: affinity
    layout: inline-affinity
    # `AffinityConfiguration` in api/v1/cluster_types.go.
    renamed: {podAffinity: additionalPodAffinity, podAntiAffinity: additionalPodAntiAffinity}
  - {group: postgresql.cnpg.io, kinds: [Pooler], pods: [spec.template.spec], optional: template.spec}

  - {group: elasticsearch.k8s.elastic.co, kinds: [Elasticsearch], pods: ["spec.nodeSets[].podTemplate.spec"], optional: podTemplate.spec}
  - {group: kibana.k8s.elastic.co, kinds: [Kibana], pods: [spec.podTemplate.spec], optional: podTemplate.spec}
  - {group: apm.k8s.elastic.co, kinds: [ApmServer], pods: [spec.podTemplate.spec], optional: podTemplate.spec}
  - {group: logstash.k8s.elastic.co, kinds: [Logstash], pods: [spec.podTemplate.spec], optional: podTemplate.spec}
  - {group: beat.k8s.elastic.co, kinds: [Beat], pods: [spec.daemonSet.podTemplate.spec], optional: podTemplate.spec, daemon: true}
  - {group: beat.k8s.elastic.co, kinds: [Beat], pods: [spec.deployment.podTemplate.spec], optional: podTemplate.spec}
  - {group: agent.k8s.elastic.co, kinds: [Agent], pods: [spec.daemonSet.podTemplate.spec], optional: podTemplate.spec, daemon: true}
  - group: agent.k8s.elastic.co
    kinds: [Agent]
    pods: [spec.deployment.podTemplate.spec, spec.statefulSet.podTemplate.spec]
    optional: podTemplate.spec

  - group: sparkoperator.k8s.io
    kinds: [SparkApplication]
    pods: [spec.driver, spec.executor]
    defaults: [.template.spec]
    adds-tolerations: true
    gpu: gpu
    shared-selector: spec
    replaced: {with: [spec.sparkConf.*podTemplateFile]}
  - group: sparkoperator.k8s.io
    kinds: [ScheduledSparkApplication]
    pods: [spec.template.driver, spec.template.executor]
    defaults: [.template.spec]
    adds-tolerations: true
    gpu: gpu
    shared-selector: spec.template
    replaced: {with: [spec.template.sparkConf.*podTemplateFile]}

  - group: ray.io
    kinds: [RayCluster]
    pods: [spec.headGroupSpec.template.spec, "spec.workerGroupSpecs[].template.spec"]
  - group: ray.io
    kinds: [RayJob]
    pods:
      - spec.rayClusterSpec.headGroupSpec.template.spec
      - spec.rayClusterSpec.workerGroupSpecs[].template.spec
      - spec.submitterPodTemplate.spec
  - group: ray.io
    kinds: [RayService]
    pods:
      - spec.rayClusterConfig.headGroupSpec.template.spec
      - spec.rayClusterConfig.workerGroupSpecs[].template.spec

  - {group: kubeflow.org, kinds: [PyTorchJob], pods: [spec.pytorchReplicaSpecs.*.template.spec]}
  - {group: kubeflow.org, kinds: [TFJob], pods: [spec.tfReplicaSpecs.*.template.spec]}
  - {group: kubeflow.org, kinds: [MPIJob], pods: [spec.mpiReplicaSpecs.*.template.spec]}
  - {group: kubeflow.org, kinds: [XGBoostJob], pods: [spec.xgbReplicaSpecs.*.template.spec]}
  - {group: kubeflow.org, kinds: [PaddleJob], pods: [spec.paddleReplicaSpecs.*.template.spec]}
  - {group: kubeflow.org, kinds: [JAXJob], pods: [spec.jaxReplicaSpecs.*.template.spec]}
  - group: trainer.kubeflow.org
    kinds: [TrainingRuntime, ClusterTrainingRuntime]
    pods: ["spec.template.spec.replicatedJobs[].template.spec.template.spec"]
  - group: trainer.kubeflow.org
    kinds: [TrainJob]
    pods: ["spec.runtimePatches[].trainingRuntimeSpec.template.spec.replicatedJobs[].template.spec.template.spec"]
    fragment: true
  - {group: jobset.x-k8s.io, kinds: [JobSet], pods: ["spec.replicatedJobs[].template.spec.template.spec"]}
  - group: leaderworkerset.x-k8s.io
    kinds: [LeaderWorkerSet]
    pods: [spec.leaderWorkerTemplate.leaderTemplate.spec, spec.leaderWorkerTemplate.workerTemplate.spec]

  - {group: kubevirt.io, kinds: [VirtualMachine, VirtualMachineInstanceReplicaSet], pods: [spec.template.spec]}
  - {group: kubevirt.io, kinds: [VirtualMachineInstance], pods: [spec]}

  - {group: apps.kruise.io, kinds: [CloneSet, StatefulSet], pods: [spec.template.spec], replicas: spec.replicas}
  - {group: apps.kruise.io, kinds: [DaemonSet, BroadcastJob], pods: [spec.template.spec], daemon: true}
  - {group: apps.kruise.io, kinds: [AdvancedCronJob], pods: [spec.template.jobTemplate.spec.template.spec]}
  - group: apps.kruise.io
    kinds: [AdvancedCronJob]
    pods: [spec.template.broadcastJobTemplate.spec.template.spec]
    daemon: true
  # Each subset adds to the template, so neither is a whole pod.
  - group: apps.kruise.io
    kinds: [UnitedDeployment]
    pods: [spec.template.*.spec.template.spec, "spec.topology.subsets[]"]
    fragment: true
  - {group: apps.kruise.io, kinds: [WorkloadSpread], pods: ["spec.subsets[]"], fragment: true}

  - group: serving.kserve.io
    kinds: [InferenceService]
    pods: [spec.predictor, spec.predictor.workerSpec, spec.transformer, spec.explainer]
    containers: [model, sklearn, xgboost, tensorflow, pytorch, triton, onnx, huggingface, pmml, lightgbm, paddle]
    inherits: true
  - {group: serving.kserve.io, kinds: [InferenceGraph], pods: [spec]}
  - {group: serving.kserve.io, kinds: [ServingRuntime, ClusterServingRuntime], pods: [spec, spec.workerSpec], fragment: true}

  - {group: actions.github.com, kinds: [AutoscalingRunnerSet], pods: [spec.template.spec, spec.listenerTemplate.spec]}
  - {group: actions.summerwind.dev, kinds: [RunnerDeployment, RunnerReplicaSet, RunnerSet], pods: [spec.template.spec]}
  - {group: actions.summerwind.dev, kinds: [Runner], pods: [spec]}

  - group: operator.victoriametrics.com
    kinds: [VMSingle, VMAlert, VMAlertmanager, VMAuth, VMAnomaly, VLSingle, VTSingle]
    pods: [spec]
  - {group: operator.victoriametrics.com, kinds: [VMAgent], pods: [spec], daemon-mode: spec.daemonSetMode}
  - {group: operator.victoriametrics.com, kinds: [VLAgent], pods: [spec], daemon-mode: spec.k8sCollector.enabled}
  - {group: operator.victoriametrics.com, kinds: [VMCluster], pods: [spec.vminsert, spec.vmselect, spec.vmstorage]}
  - {group: operator.victoriametrics.com, kinds: [VLCluster], pods: [spec.vlinsert, spec.vlselect, spec.vlstorage]}
  - {group: operator.victoriametrics.com, kinds: [VTCluster], pods: [spec.insert, spec.select, spec.storage]}

  - group: flink.apache.org
    kinds: [FlinkDeployment]
    pods: [spec.podTemplate.spec]
    replaced: {with: [spec.jobManager.podTemplate, spec.taskManager.podTemplate]}
    inherits: true
  # Flink merges two lists item by item, so a pod has at most the tolerations of both.
  - group: flink.apache.org
    kinds: [FlinkDeployment]
    pods: [spec.jobManager.podTemplate.spec, spec.taskManager.podTemplate.spec]
    defaults: [spec.podTemplate.spec]
    adds-tolerations: true
    inherits: true

  - group: rabbitmq.com
    kinds: [RabbitmqCluster]
    pods: [spec]
    overrides: [spec.override.statefulSet.spec.template.spec]
    layout: no-selector
  - group: k8s.keycloak.org
    kinds: [Keycloak]
    pods: [spec.scheduling]
    overrides: [spec.unsupported.podTemplate.spec]
    layout: no-selector
  - group: k8s.keycloak.org
    kinds: [Keycloak]
    pods: [spec.unsupported.podTemplate.spec]
    replaced: {with: [spec.scheduling]}
  - {group: acid.zalan.do, kinds: [postgresql], pods: [spec], layout: inline-affinity, inherits: true}
  - group: platform.confluent.io
    kinds: [Kafka, KRaftController, Zookeeper, Connect, ControlCenter, KafkaRestProxy, KsqlDB, SchemaRegistry, Gateway]
    pods: [spec.podTemplate]
    optional: podTemplate
    layout: no-selector

  # `all` is the placement of each daemon that has none of its own.
  - group: ceph.rook.io
    kinds: [CephCluster]
    pods: [spec.placement.all]
    optional: placement.all
    layout: inline-affinity
    replaced: {with: [spec.placement.mon, spec.external.enable]}
  - group: ceph.rook.io
    kinds: [CephCluster]
    pods:
      - spec.placement.mon
      - spec.placement.mgr
      - spec.placement.osd
      - spec.placement.prepareosd
      - spec.storage.storageClassDeviceSets[].placement
      - spec.storage.storageClassDeviceSets[].preparePlacement
    layout: inline-affinity
    defaults: [spec.placement.all]
    adds-tolerations: true
    replaced: {with: [spec.external.enable]}
  - group: ceph.rook.io
    kinds: [CephCluster]
    pods: [spec.placement.arbiter, spec.placement.cleanup]
    layout: inline-affinity
    fragment: true
  - {group: ceph.rook.io, kinds: [CephFilesystem], pods: [spec.metadataServer.placement], optional: placement, layout: inline-affinity}
  - group: ceph.rook.io
    kinds: [CephObjectStore]
    pods: [spec.gateway.placement]
    optional: placement
    layout: inline-affinity
    replaced: {with: [spec.gateway.externalRgwEndpoints]}
  - {group: ceph.rook.io, kinds: [CephNFS], pods: [spec.server.placement], optional: placement, layout: inline-affinity}
  - {group: ceph.rook.io, kinds: [CephRBDMirror, CephFilesystemMirror, CephCOSIDriver], pods: [spec.placement], layout: inline-affinity}

  - group: gateway.envoyproxy.io
    kinds: [EnvoyProxy]
    pods: [spec.provider.kubernetes.envoyDeployment.pod]
    replaced: {with: [spec.provider.kubernetes.envoyDeployment.patch]}
  - group: gateway.envoyproxy.io
    kinds: [EnvoyProxy]
    pods: [spec.provider.kubernetes.envoyDaemonSet.pod]
    replaced: {with: [spec.provider.kubernetes.envoyDaemonSet.patch]}
    daemon: true

  # The pod that answers an HTTP-01 challenge.
  - group: cert-manager.io
    kinds: [Issuer, ClusterIssuer]
    pods: ["spec.acme.solvers[].http01.ingress.podTemplate.spec", "spec.acme.solvers[].http01.gatewayHTTPRoute.podTemplate.spec"]
    optional: podTemplate.spec

  # A Plan makes one Job for each node that it selects, whatever the node's taints.
  - group: upgrade.cattle.io
    kinds: [Plan]
    pods: [spec]
    layout: label-selector
    daemon: true
    containers: [upgrade]
    purpose: upgrades

# Groups that Kubernetes itself serves, or once did. A built-in kind under one of them is a workload.
built-in-groups: ["", core, apps, batch, extensions, policy, autoscaling, networking.k8s.io, rbac.authorization.k8s.io]

# Groups whose taints and tolerations are about devices or clusters, or that only describe or match objects.
look-alikes:
  - resource.k8s.io
  - "*.karmada.io"
  - cluster.open-cluster-management.io
  - "*.kubernetes-fleet.io"
  - apiextensions.k8s.io
  - "*kyverno.io"
  - "*.gatekeeper.sh"

# Kinds that make nodes or label them. One that no source reads makes a declared inventory partial.
node-makers:
  - "*NodePool"
  - "*NodeGroup"
  - "*Nodegroup"
  - "*AgentPool"
  - "*MachineSet"
  - "*MachineDeployment"
  - "*ComputeClass"
  - MachinePool
  - Machine
  - NodeClaim
  - Provisioner
  - InstanceGroup
  - AutoscalingGroup
  - Cluster
  - ClusterConfig
  - KubernetesCluster
  - KubeOneCluster
  - KubeadmControlPlane
  - RKE2ControlPlane
  - KThreesControlPlane
  - K0sControlPlane
  - TalosControlPlane
  - ContainerCluster
  - ManagedCluster
  - FargateProfile
  - Shoot
