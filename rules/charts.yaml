# What popular charts do with their values, for releases whose chart is not at hand.
# An entry is what `taintlint matrix CHART --format yaml` prints, with the addresses under which the chart is published.
# `taintlint schema config` describes each field, under `known-charts`.
#
# An entry with two versions was read from both, and they place their pods alike. Where they do not, the chart has an
# entry for each, the newer first. Each entry starts with `- name:` at the start of a line.

- name: alloy
  repositories: ["https://grafana.github.io/helm-charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [0.11.0, 1.11.1]
  switches: {controller.type: daemonset}
  sections: [".", configReloader, controller, crds, global, image, ingress, networkPolicy, rbac, service, serviceAccount, serviceMonitor]
  other-keys: [agent, alloy, enableStatefulSetAutoDeletePVC, extraObjects, fullnameOverride, nameOverride, namespaceOverride]
  pods:
  - kind: DaemonSet
    name: alloy
    template: templates/controllers/daemonset.yaml
    traits: [daemon]
    when: ["controller.type=daemonset"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    services: [{purpose: logs}]
  - kind: Deployment
    name: alloy
    template: templates/controllers/deployment.yaml
    when: ["controller.type=deployment"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
  - kind: StatefulSet
    name: alloy
    template: templates/controllers/statefulset.yaml
    when: ["controller.type=statefulset"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]

- name: argo-cd
  repositories: ["https://argoproj.github.io/argo-helm"]
  versions: [10.1.1]
  switches: {dex.enabled: "true", notifications.enabled: "true", redis-ha.haproxy.enabled: "true", redis.enabled: "true", redisSecretInit.enabled: "true"}
  sections: [".", configs, crds, externalRedis, global, openshift, redis-ha, redis-ha.haproxy]
  other-values: [global.affinity, redis-ha.affinity, redis-ha.haproxy.affinity]
  other-keys: [apiVersionOverrides, applicationSet, commitServer, controller, dex, extraObjects, fullnameOverride, kubeVersionOverride, namespaceOverride, notifications, redis, redisSecretInit, repoServer, server]
  pods:
  - kind: Deployment
    name: argocd-applicationset-controller
    template: templates/argocd-applicationset/deployment.yaml
    tolerations: [applicationSet.tolerations, global.tolerations]
    node-selector: [applicationSet.nodeSelector, global.nodeSelector]
    affinity: [applicationSet.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-notifications-controller
    template: templates/argocd-notifications/deployment.yaml
    when: [notifications.enabled]
    tolerations: [notifications.tolerations, global.tolerations]
    node-selector: [notifications.nodeSelector, global.nodeSelector]
    affinity: [notifications.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-repo-server
    template: templates/argocd-repo-server/deployment.yaml
    tolerations: [repoServer.tolerations, global.tolerations]
    node-selector: [repoServer.nodeSelector, global.nodeSelector]
    affinity: [repoServer.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-server
    template: templates/argocd-server/deployment.yaml
    tolerations: [server.tolerations, global.tolerations]
    node-selector: [server.nodeSelector, global.nodeSelector]
    affinity: [server.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-dex-server
    template: templates/dex/deployment.yaml
    when: [dex.enabled]
    tolerations: [dex.tolerations, global.tolerations]
    node-selector: [dex.nodeSelector, global.nodeSelector]
    affinity: [dex.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-redis
    template: templates/redis/deployment.yaml
    when: [redis.enabled]
    tolerations: [redis.tolerations, global.tolerations]
    node-selector: [redis.nodeSelector, global.nodeSelector]
    affinity: [redis.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: StatefulSet
    name: argocd-application-controller
    template: templates/argocd-application-controller/statefulset.yaml
    depends-on: [controller.dynamicClusterDistribution]
    tolerations: [controller.tolerations, global.tolerations]
    node-selector: [controller.nodeSelector, global.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: argocd-redis-secret-init
    template: templates/redis-secret-init/job.yaml
    traits: [hook]
    when: [redisSecretInit.enabled, "!externalRedis.host"]
    tolerations: [redisSecretInit.tolerations, global.tolerations]
    node-selector: [redisSecretInit.nodeSelector, global.nodeSelector]
    affinity: [redisSecretInit.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: redis-ha-haproxy
    template: charts/redis-ha/templates/redis-haproxy-deployment.yaml
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Deployment
    name: argocd-application-controller
    template: templates/argocd-application-controller/deployment.yaml
    when: [controller.dynamicClusterDistribution]
    tolerations: [controller.tolerations, global.tolerations]
    node-selector: [controller.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argocd-commit-server
    template: templates/argocd-commit-server/deployment.yaml
    when: [commitServer.enabled]
    tolerations: [commitServer.tolerations, global.tolerations]
    node-selector: [commitServer.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: StatefulSet
    name: redis-ha-server
    template: charts/redis-ha/templates/redis-ha-statefulset.yaml
    when: [redis-ha.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Pod
    name: redis-ha-configmap-test
    template: charts/redis-ha/templates/tests/test-redis-ha-configmap.yaml
    traits: [hook, test]
    when: [redis-ha.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Pod
    name: redis-ha-service-test
    template: charts/redis-ha/templates/tests/test-redis-ha-pod.yaml
    traits: [hook, test]
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]

- name: argo-cd
  repositories: ["https://argoproj.github.io/argo-helm"]
  versions: [7.7.14]
  switches: {dex.enabled: "true", notifications.enabled: "true", redis-ha.haproxy.enabled: "true", redis.enabled: "true", redisSecretInit.enabled: "true"}
  sections: [".", configs, crds, externalRedis, global, openshift, redis-ha, redis-ha.haproxy]
  other-values: [global.affinity, redis-ha.affinity, redis-ha.haproxy.affinity]
  other-keys: [apiVersionOverrides, applicationSet, controller, dex, extraObjects, fullnameOverride, kubeVersionOverride, namespaceOverride, notifications, redis, redisSecretInit, repoServer, server]
  pods:
  - kind: Deployment
    name: argocd-applicationset-controller
    template: templates/argocd-applicationset/deployment.yaml
    tolerations: [applicationSet.tolerations, global.tolerations]
    node-selector: [applicationSet.nodeSelector, global.nodeSelector]
    affinity: [applicationSet.affinity]
  - kind: Deployment
    name: argocd-notifications-controller
    template: templates/argocd-notifications/deployment.yaml
    when: [notifications.enabled]
    tolerations: [notifications.tolerations, global.tolerations]
    node-selector: [notifications.nodeSelector, global.nodeSelector]
    affinity: [notifications.affinity]
  - kind: Deployment
    name: argocd-repo-server
    template: templates/argocd-repo-server/deployment.yaml
    tolerations: [repoServer.tolerations, global.tolerations]
    node-selector: [repoServer.nodeSelector, global.nodeSelector]
    affinity: [repoServer.affinity]
  - kind: Deployment
    name: argocd-server
    template: templates/argocd-server/deployment.yaml
    tolerations: [server.tolerations, global.tolerations]
    node-selector: [server.nodeSelector, global.nodeSelector]
    affinity: [server.affinity]
  - kind: Deployment
    name: argocd-dex-server
    template: templates/dex/deployment.yaml
    when: [dex.enabled]
    tolerations: [dex.tolerations, global.tolerations]
    node-selector: [dex.nodeSelector, global.nodeSelector]
    affinity: [dex.affinity]
  - kind: Deployment
    name: argocd-redis
    template: templates/redis/deployment.yaml
    when: [redis.enabled]
    tolerations: [redis.tolerations, global.tolerations]
    node-selector: [redis.nodeSelector, global.nodeSelector]
    affinity: [redis.affinity]
  - kind: StatefulSet
    name: argocd-application-controller
    template: templates/argocd-application-controller/statefulset.yaml
    depends-on: [controller.dynamicClusterDistribution]
    tolerations: [controller.tolerations, global.tolerations]
    node-selector: [controller.nodeSelector, global.nodeSelector]
    affinity: [controller.affinity]
  - kind: Job
    name: argocd-redis-secret-init
    template: templates/redis-secret-init/job.yaml
    traits: [hook]
    when: [redisSecretInit.enabled, "!externalRedis.host"]
    tolerations: [redisSecretInit.tolerations, global.tolerations]
    node-selector: [redisSecretInit.nodeSelector, global.nodeSelector]
    affinity: [redisSecretInit.affinity]
  - kind: Deployment
    name: redis-ha-haproxy
    template: charts/redis-ha/templates/redis-haproxy-deployment.yaml
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Deployment
    name: argocd-application-controller
    template: templates/argocd-application-controller/deployment.yaml
    when: [controller.dynamicClusterDistribution]
    tolerations: [controller.tolerations, global.tolerations]
    node-selector: [controller.nodeSelector, global.nodeSelector]
  - kind: StatefulSet
    name: redis-ha-server
    template: charts/redis-ha/templates/redis-ha-statefulset.yaml
    when: [redis-ha.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Pod
    name: redis-ha-configmap-test
    template: charts/redis-ha/templates/tests/test-redis-ha-configmap.yaml
    traits: [hook, test]
    when: [redis-ha.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]
  - kind: Pod
    name: redis-ha-service-test
    template: charts/redis-ha/templates/tests/test-redis-ha-pod.yaml
    traits: [hook, test]
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    tolerations: [redis-ha.tolerations]
    node-selector: [redis-ha.nodeSelector]

- name: argo-workflows
  repositories: ["https://argoproj.github.io/argo-helm"]
  versions: [1.0.18]
  switches: {crds.full: "true", crds.install: "true", server.enabled: "true"}
  sections: [".", apiVersionOverrides, artifactRepository, controller, crds, crds.upgradeJob, emissary, executor, global, images, mainContainer, server, workflow]
  other-keys: [artifactRepositoryRef, commonLabels, customArtifactRepository, extraObjects, fullnameOverride, kubeVersionOverride, nameOverride, namespaceOverride]
  pods:
  - kind: Deployment
    name: argo-workflows-workflow-controller
    template: templates/controller/workflow-controller-deployment.yaml
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argo-workflows-server
    template: templates/server/server-deployment.yaml
    when: [server.enabled]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: argo-workflows-crd-install
    template: templates/crds-install-job.yaml
    traits: [hook]
    when: [crds.install, crds.full]
    tolerations: [crds.upgradeJob.tolerations]
    node-selector: [crds.upgradeJob.nodeSelector]

- name: argo-workflows
  repositories: ["https://argoproj.github.io/argo-helm"]
  versions: [0.45.2]
  switches: {server.enabled: "true"}
  sections: [".", apiVersionOverrides, artifactRepository, controller, crds, emissary, executor, global, images, mainContainer, server, workflow]
  other-keys: [artifactRepositoryRef, commonLabels, customArtifactRepository, extraObjects, fullnameOverride, kubeVersionOverride, nameOverride, namespaceOverride]
  pods:
  - kind: Deployment
    name: argo-workflows-workflow-controller
    template: templates/controller/workflow-controller-deployment.yaml
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: argo-workflows-server
    template: templates/server/server-deployment.yaml
    when: [server.enabled]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: aws-ebs-csi-driver
  repositories: ["https://kubernetes-sigs.github.io/aws-ebs-csi-driver"]
  versions: [2.64.0]
  switches: {helmTester.enabled: "true", node.enableLinux: "true", node.enableWindows: "true"}
  sections: [".", awsAccessSecret, controller, defaultStorageClass, global, helmTester, image, proxy, sidecars]
  other-keys: [additionalDaemonSets, customLabels, fullnameOverride, imagePullSecrets, nameOverride, node, storageClasses, volumeSnapshotClasses]
  pods:
  - kind: DaemonSet
    name: ebs-csi-node-windows
    template: templates/node-windows.yaml
    traits: [daemon, system, open]
    when: [node.enableWindows]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}}
    services: [{driver: ebs.csi.aws.com}, {readies-its-node: ebs.csi.aws.com/agent-not-ready}]
  - kind: DaemonSet
    name: ebs-csi-node
    template: templates/node.yaml
    traits: [daemon, system, open]
    when: [node.enableLinux]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: ebs.csi.aws.com}, {readies-its-node: ebs.csi.aws.com/agent-not-ready}, {purpose: storage}]
  - kind: Deployment
    name: ebs-csi-controller
    template: templates/controller.yaml
    traits: [system]
    when: ["!nodeComponentOnly"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: ebs-csi-driver-test
    template: templates/tests/helm-tester.yaml
    traits: [hook, test]
    when: [helmTester.enabled, "!nodeComponentOnly"]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}

- name: aws-ebs-csi-driver
  repositories: ["https://kubernetes-sigs.github.io/aws-ebs-csi-driver"]
  versions: [2.40.1]
  switches: {helmTester.enabled: "true", node.enableLinux: "true", node.enableWindows: "true"}
  sections: [".", awsAccessSecret, controller, defaultStorageClass, global, helmTester, image, proxy, sidecars]
  other-keys: [a1CompatibilityDaemonSet, additionalDaemonSets, customLabels, fullnameOverride, imagePullSecrets, nameOverride, node, storageClasses, volumeSnapshotClasses]
  pods:
  - kind: DaemonSet
    name: ebs-csi-node-windows
    template: templates/node-windows.yaml
    traits: [daemon, system, open]
    when: [node.enableWindows]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [a1.medium, a1.large, a1.xlarge, a1.2xlarge, a1.4xlarge]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [a1.medium, a1.large, a1.xlarge, a1.2xlarge, a1.4xlarge]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}}
    services: [{driver: ebs.csi.aws.com}, {readies-its-node: ebs.csi.aws.com/agent-not-ready}]
  - kind: DaemonSet
    name: ebs-csi-node
    template: templates/node.yaml
    traits: [daemon, system, open]
    when: [node.enableLinux]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [a1.medium, a1.large, a1.xlarge, a1.2xlarge, a1.4xlarge]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [a1.medium, a1.large, a1.xlarge, a1.2xlarge, a1.4xlarge]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: ebs.csi.aws.com}, {readies-its-node: ebs.csi.aws.com/agent-not-ready}, {purpose: storage}]
  - kind: Deployment
    name: ebs-csi-controller
    template: templates/controller.yaml
    traits: [system]
    when: ["!nodeComponentOnly"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: ebs-csi-driver-test
    template: templates/tests/helm-tester.yaml
    traits: [hook, test]
    when: [helmTester.enabled, "!nodeComponentOnly"]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}

- name: aws-efs-csi-driver
  repositories: ["https://kubernetes-sigs.github.io/aws-efs-csi-driver"]
  versions: [3.1.5, 4.4.1]
  switches: {controller.create: "true"}
  sections: [".", global, image, sidecars]
  other-keys: [controller, fullnameOverride, imagePullSecrets, nameOverride, node, storageClasses]
  pods:
  - kind: DaemonSet
    name: efs-csi-node
    template: templates/node-daemonset.yaml
    traits: [daemon, system]
    tolerations: [node.tolerations]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: efs.csi.aws.com}, {readies-its-node: efs.csi.aws.com/agent-not-ready}, {purpose: storage}]
  - kind: Deployment
    name: efs-csi-controller
    template: templates/controller-deployment.yaml
    traits: [system]
    when: [controller.create]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {key: efs.csi.aws.com/agent-not-ready, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: aws-for-fluent-bit
  repositories: ["https://aws.github.io/eks-charts"]
  versions: [0.1.34, 0.2.0]
  sections: [".", cloudWatch, cloudWatchLogs, elasticsearch, filter, firehose, global, image, input, kinesis, kinesis_streams, opensearch, rbac, s3, service, serviceAccount, serviceMonitor]
  other-keys: [additionalFilters, additionalInputs, additionalOutputs, annotations, containerSecurityContext, env, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, podSecurityContext, priorityClassName, readinessProbe, resources, updateStrategy, volumeMounts, volumes]
  pods:
  - kind: DaemonSet
    name: aws-for-fluent-bit
    template: templates/daemonset.yaml
    traits: [daemon]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]

- name: aws-load-balancer-controller
  repositories: ["https://aws.github.io/eks-charts"]
  versions: [1.11.0, 3.5.0]
  sections: [".", autoscaling, certDiscovery, certManager, cluster, clusterSecretsPermissions, controllerConfig, global, image, ingressClassConfig, ingressClassParams, objectSelector, podMutatorWebhookConfig, rbac, serviceAccount, serviceMonitor, serviceMutatorWebhookConfig, webhookConfig, webhookTLS]
  other-keys: [additionalLabels, albGatewayMaxConcurrentReconciles, annotations, awsApiEndpoints, awsApiThrottle, awsMaxRetries, backendSecurityGroup, certManagement, creator, defaultLoadBalancerScheme, defaultSSLPolicy, defaultTags, deploymentAnnotations, disableIngressClassAnnotation, disableIngressGroupNameAnnotation, disableRestrictedSecurityGroupRules, dnsPolicy, enableBackendSecurityGroup, enableEndpointSlices, enableManageBackendSecurityGroupRules, enablePodReadinessGateInject, enableShield, enableWaf, enableWafv2, env, envFrom, envSecretName, externalManagedTags, extraVolumeMounts, extraVolumes, fullnameOverride, globalAcceleratorMaxConcurrentReconciles, globalAcceleratorMaxExponentialBackoffDelay, imagePullSecrets, ingressMaxConcurrentReconciles, lbStabilizationMonitorInterval, livenessProbe, loadBalancerClass, logLevel, maxTargetsPerTargetGroup, metricsBindAddr, nameOverride, nlbGatewayMaxConcurrentReconciles, podAnnotations, podDisruptionBudget, podLabels, podSecurityContext, readinessProbe, region, resources, runtimeClassName, securityContext, serviceAnnotations, serviceMaxConcurrentReconciles, serviceTargetENISGTags, syncPeriod, targetgroupbindingMaxConcurrentReconciles, targetgroupbindingMaxExponentialBackoffDelay, targetgroupbindingRequeueDuration, tolerateNonExistentBackendAction, tolerateNonExistentBackendService, topologySpreadConstraints, updateStrategy, vpcId, vpcTags, watchNamespace, webhookBindPort, webhookNamespaceSelectors]
  pods:
  - kind: Deployment
    name: aws-load-balancer-controller
    template: templates/deployment.yaml
    traits: [system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: aws-node-termination-handler
  repositories: ["https://aws.github.io/eks-charts", "oci://public.ecr.aws/aws-ec2/helm"]
  versions: [0.24.1, 0.27.6]
  switches: {targetNodeOs: linux}
  sections: [".", global, image, podMonitor, rbac, serviceAccount, serviceMonitor]
  other-values: [daemonsetNodeSelector, daemonsetTolerations, windowsNodeSelector, windowsTolerations]
  other-keys: [awsAccessKeyID, awsEndpoint, awsRegion, awsSecretAccessKey, customLabels, daemonsetAffinity, dnsConfig, dnsPolicy, extraEnv, fullnameOverride, instanceMetadataURL, kubernetesEventsExtraAnnotations, linuxAffinity, linuxPodAnnotations, linuxPodLabels, nameOverride, podAnnotations, podDisruptionBudget, podLabels, podSecurityContext, probes, queueURL, resources, securityContext, strategy, terminationGracePeriodSeconds, topologySpreadConstraints, updateStrategy, webhookHeaders, webhookProxy, webhookTemplate, webhookTemplateConfigMapKey, webhookTemplateConfigMapName, webhookURL, webhookURLSecretName, windowsAffinity, windowsPodAnnotations, windowsPodLabels]
  unrendered: [templates/daemonset.windows.yaml]
  pods:
  - kind: DaemonSet
    name: aws-node-termination-handler
    template: templates/daemonset.linux.yaml
    traits: [daemon, system]
    when: ["!enableSqsTerminationDraining"]
    depends-on: [targetNodeOs]
    tolerations: [linuxTolerations, tolerations]
    node-selector: [linuxNodeSelector, nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: aws-node-termination-handler
    template: templates/deployment.yaml
    traits: [system]
    when: [enableSqsTerminationDraining]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: cert-manager
  repositories: ["https://charts.jetstack.io", "oci://quay.io/jetstack/charts"]
  versions: [v1.17.0, v1.21.1]
  switches: {cainjector.enabled: "true", startupapicheck.enabled: "true"}
  sections: [".", acmesolver, cainjector, crds, global, livenessProbe, networkPolicy, podDisruptionBudget, prometheus, serviceAccount, startupapicheck, webhook]
  other-keys: [approveSignerNames, automountServiceAccountToken, clusterResourceNamespace, config, containerSecurityContext, deploymentAnnotations, dns01RecursiveNameservers, extraArgs, extraContainers, extraEnv, extraObjects, featureGates, fullnameOverride, hostAliases, http_proxy, https_proxy, image, ingressShim, nameOverride, namespace, no_proxy, podAnnotations, podDnsConfig, podDnsPolicy, podLabels, resources, runtimeClassName, securityContext, serviceAnnotations, serviceIPFamilies, serviceIPFamilyPolicy, serviceLabels, strategy, topologySpreadConstraints, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: cert-manager-cainjector
    template: templates/cainjector-deployment.yaml
    when: [cainjector.enabled]
    tolerations: [cainjector.tolerations]
    node-selector: ["cainjector.nodeSelector + global.nodeSelector"]
    affinity: [cainjector.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cert-manager
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: ["nodeSelector + global.nodeSelector"]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cert-manager-webhook
    template: templates/webhook-deployment.yaml
    tolerations: [webhook.tolerations]
    node-selector: ["webhook.nodeSelector + global.nodeSelector"]
    affinity: [webhook.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: cert-manager-startupapicheck
    template: templates/startupapicheck-job.yaml
    traits: [hook]
    when: [startupapicheck.enabled]
    tolerations: [startupapicheck.tolerations]
    node-selector: ["startupapicheck.nodeSelector + global.nodeSelector"]
    affinity: [startupapicheck.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: cilium
  repositories: ["https://helm.cilium.io", "oci://quay.io/cilium/charts"]
  versions: [1.20.0]
  switches: {agent: "true", clustermesh.apiserver.kvstoremesh.kvstoreMode: internal, clustermesh.apiserver.tls.auto.enabled: "true", clustermesh.apiserver.tls.auto.method: helm, clustermesh.apiserver.tls.auto.schedule: "0 0 1 */4 *", hubble.enabled: "true", hubble.tls.auto.enabled: "true", hubble.tls.auto.method: helm, hubble.tls.auto.schedule: "0 0 1 */4 *", hubble.tls.enabled: "true", operator.enabled: "true", preflight.validateCNPs: "true"}
  sections: [".", aksbyocni, alibabacloud, authentication, authentication.mutual, authentication.mutual.spire, authentication.mutual.spire.install, authentication.mutual.spire.install.agent, authentication.mutual.spire.install.server, azure, bandwidthManager, bpf, certgen, cgroup, ciliumEndpointSlice, cluster, clustermesh, clustermesh.apiserver, clustermesh.apiserver.service, clustermesh.mcsapi, clustermesh.mcsapi.corednsAutoConfigure, cni, configDriftDetection, daemon, dashboards, datapathPlugins, debug, dnsProxy, egressGateway, encryption, encryption.ztunnel, endpointHealthChecking, endpointRoutes, eni, envoy, gke, global, hostFirewall, hubble, hubble.relay, hubble.ui, ipMasqAgent, ipam, ipv4, ipv6, k8s, k8sClientExponentialBackoff, k8sClientRateLimit, k8sClusterNetworkPolicy, k8sNetworkPolicy, k8sServiceHostRef, l2NeighDiscovery, l2announcements, l2podAnnouncements, livenessProbe, loadBalancer, localRedirectPolicies, monitor, nat, nat46x64Gateway, nodeIPAM, nodeinit, operator, pmtuDiscovery, pprof, preflight, prometheus, rbac, readinessProbe, resourceQuotas, scheduling, sctp, securityContext, serviceAccounts, standaloneDnsProxy, startupProbe, sysctlfix, tls, vtep, wellKnownIdentities]
  other-values: [authentication.mutual.spire.install.agent.affinity, authentication.mutual.spire.install.agent.nodeSelector, authentication.mutual.spire.install.agent.tolerations, authentication.mutual.spire.install.server.affinity, authentication.mutual.spire.install.server.nodeSelector, authentication.mutual.spire.install.server.tolerations, encryption.ztunnel.affinity, encryption.ztunnel.nodeSelector, encryption.ztunnel.tolerations, nodeinit.affinity, nodeinit.nodeSelector, nodeinit.tolerations, standaloneDnsProxy.nodeSelector, standaloneDnsProxy.tolerations]
  disabled: [authentication, authentication.mutual.spire, encryption, nodeinit, standaloneDnsProxy]
  other-keys: [AsMap, annotations, apiRateLimit, bgpControlPlane, clusterHealthPort, commonLabels, connectivityProbeFrequencyRatio, conntrackGCInterval, conntrackGCMaxInterval, crdWaitTimeout, devices, disableEnvoyVersionCheck, disableIptablesFeederRules, dnsPolicy, dnsPolicyUnloadOnShutdown, egressMasqueradeInterfaces, enableCnpStatusUpdates, enableIPv4Masquerade, enableIdentityMark, enableK8sEventHandover, endpointPolicyUpdateTimeoutDuration, envoyConfig, etcd, extraArgs, extraConfig, extraContainers, extraEnv, extraHostPathMounts, extraInitContainers, extraVolumeMounts, extraVolumes, fragmentTracking, gatewayAPI, hostServices, identityChangeGracePeriod, image, imagePullSecrets, ingressController, initResources, iptablesLockTimeout, ipv4NativeRoutingCIDR, ipv6NativeRoutingCIDR, k8sServiceHost, k8sServiceLookupConfigMapName, k8sServiceLookupNamespace, k8sServicePort, kubeConfigPath, kubeProxyReplacementHealthzBindAddr, labels, logOptions, maglev, namespaceOverride, nodeLabels, nodePort, nonIdempotentAnnotations, podAnnotations, podLabels, podSecurityContext, policyAuditMode, policyCIDRMatchMode, priorityClassName, resources, routingMode, secretsNamespaceAnnotations, secretsNamespaceLabels, socketLB, tmpVolume, tunnel, tunnelProtocol, underlayProtocol, updateStrategy, upgradeCompatibility]
  unrendered: [templates/cilium-nodeinit/daemonset.yaml, templates/spire/agent/daemonset.yaml, templates/spire/server/statefulset.yaml, templates/standalone-dns-proxy/daemonset.yaml, templates/ztunnel/daemonset.yaml]
  pods:
  - kind: DaemonSet
    name: cilium
    template: templates/cilium-agent/daemonset.yaml
    traits: [daemon, system]
    when: [agent, "!preflight.enabled"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{readies-its-node: node.cilium.io/agent-not-ready}, {readies-its-node: node.kubernetes.io/not-ready}, {purpose: networking}]
  - kind: DaemonSet
    name: cilium-envoy
    template: templates/cilium-envoy/daemonset.yaml
    traits: [daemon, system]
    when: ["!preflight.enabled"]
    tolerations: [envoy.tolerations]
    node-selector: [envoy.nodeSelector]
    affinity: [envoy.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cilium-operator
    template: templates/cilium-operator/deployment.yaml
    traits: [system]
    when: [operator.enabled]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}, {key: node-role.kubernetes.io/master, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists}, {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}, {key: node.cilium.io/agent-not-ready, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: node.cilium.io/agent-not-ready, operator: Exists}]}
    services: [{readies-all-nodes: node.cilium.io/agent-not-ready}]
  - kind: Deployment
    name: clustermesh-apiserver
    template: templates/clustermesh-apiserver/deployment.yaml
    traits: [system]
    when: [clustermesh.useAPIServer]
    tolerations: [clustermesh.apiserver.tolerations]
    node-selector: [clustermesh.apiserver.nodeSelector]
    affinity: [clustermesh.apiserver.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: clustermesh-apiserver-generate-certs-68695b03ab
    template: templates/clustermesh-apiserver/tls-cronjob/job.yaml
    when: [clustermesh.useAPIServer, "clustermesh.apiserver.kvstoremesh.kvstoreMode=internal", clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob"]
    tolerations: [certgen.tolerations]
    node-selector: [certgen.nodeSelector]
    affinity: [certgen.affinity]
  - kind: CronJob
    name: clustermesh-apiserver-generate-certs
    template: templates/clustermesh-apiserver/tls-cronjob/cronjob.yaml
    when: [clustermesh.useAPIServer, clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob", clustermesh.apiserver.tls.auto.schedule]
    tolerations: [certgen.tolerations]
    node-selector: [certgen.nodeSelector]
    affinity: [certgen.affinity]
  - kind: Job
    name: cilium-coredns-mcsapi-autoconfig
    template: templates/clustermesh-coredns-mcsapi/job.yaml
    traits: [hook]
    when: [clustermesh.mcsapi.enabled, clustermesh.mcsapi.corednsAutoConfigure.enabled]
    tolerations: [clustermesh.mcsapi.corednsAutoConfigure.tolerations]
    node-selector: [clustermesh.mcsapi.corednsAutoConfigure.nodeSelector]
    affinity: [clustermesh.mcsapi.corednsAutoConfigure.affinity]
  - kind: Deployment
    name: hubble-relay
    template: templates/hubble-relay/deployment.yaml
    when: [hubble.enabled, hubble.relay.enabled]
    tolerations: [hubble.relay.tolerations]
    node-selector: [hubble.relay.nodeSelector]
    affinity: [hubble.relay.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: hubble-ui
    template: templates/hubble-ui/deployment.yaml
    when: ["hubble.enabled | hubble.ui.standalone.enabled", hubble.ui.enabled]
    tolerations: [hubble.ui.tolerations]
    node-selector: [hubble.ui.nodeSelector]
    affinity: [hubble.ui.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: hubble-generate-certs-e17af2f4da
    template: templates/hubble/tls-cronjob/job.yaml
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob"]
    tolerations: [certgen.tolerations]
    node-selector: [certgen.nodeSelector]
    affinity: [certgen.affinity]
  - kind: CronJob
    name: hubble-generate-certs
    template: templates/hubble/tls-cronjob/cronjob.yaml
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob", hubble.tls.auto.schedule]
    tolerations: [certgen.tolerations]
    node-selector: [certgen.nodeSelector]
    affinity: [certgen.affinity]
  - kind: DaemonSet
    name: cilium-pre-flight-check
    template: templates/cilium-preflight/daemonset.yaml
    traits: [daemon, system]
    when: [preflight.enabled]
    tolerations: [preflight.tolerations]
    node-selector: [preflight.nodeSelector]
    affinity: [preflight.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cilium-pre-flight-check
    template: templates/cilium-preflight/deployment.yaml
    traits: [system]
    when: [preflight.enabled, preflight.validateCNPs]
    tolerations: [preflight.tolerations]
    node-selector: [preflight.nodeSelector]
    affinity: [preflight.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: cilium
  repositories: ["https://helm.cilium.io", "oci://quay.io/cilium/charts"]
  versions: [1.16.6]
  switches: {agent: "true", authentication.mutual.spire.install.enabled: "true", clustermesh.apiserver.tls.auto.enabled: "true", clustermesh.apiserver.tls.auto.method: helm, hubble.enabled: "true", hubble.tls.auto.enabled: "true", hubble.tls.auto.method: helm, hubble.tls.auto.schedule: "0 0 1 */4 *", hubble.tls.enabled: "true", operator.enabled: "true", preflight.validateCNPs: "true"}
  sections: [".", aksbyocni, alibabacloud, authentication, authentication.mutual, authentication.mutual.spire, authentication.mutual.spire.install, authentication.mutual.spire.install.agent, authentication.mutual.spire.install.server, azure, bandwidthManager, bgp, bpf, certgen, cgroup, ciliumEndpointSlice, cluster, clustermesh, clustermesh.apiserver, clustermesh.apiserver.service, cni, customCalls, daemon, dashboards, debug, dnsProxy, egressGateway, encryption, endpointHealthChecking, endpointRoutes, eni, envoy, etcd, externalIPs, externalWorkloads, gke, global, highScaleIPcache, hostFirewall, hostPort, hubble, hubble.relay, hubble.ui, ipMasqAgent, ipam, ipv4, ipv6, k8s, k8sClientRateLimit, k8sNetworkPolicy, l2NeighDiscovery, l2announcements, l2podAnnouncements, livenessProbe, loadBalancer, monitor, nat, nat46x64Gateway, nodeIPAM, nodeinit, operator, pmtuDiscovery, pprof, preflight, prometheus, rbac, readinessProbe, resourceQuotas, sctp, securityContext, serviceAccounts, startupProbe, sysctlfix, tls, vtep, wellKnownIdentities]
  other-keys: [AsMap, annotations, apiRateLimit, bgpControlPlane, clusterHealthPort, conntrackGCInterval, conntrackGCMaxInterval, crdWaitTimeout, devices, disableEnvoyVersionCheck, disableIptablesFeederRules, dnsPolicy, dnsPolicyUnloadOnShutdown, egressMasqueradeInterfaces, enableCnpStatusUpdates, enableIdentityMark, enableK8sEndpointSlice, enableK8sEventHandover, envoyConfig, extraArgs, extraConfig, extraContainers, extraEnv, extraHostPathMounts, extraInitContainers, extraVolumeMounts, extraVolumes, fragmentTracking, gatewayAPI, hostServices, identityChangeGracePeriod, image, imagePullSecrets, ingressController, initResources, iptablesLockTimeout, iptablesRandomFully, ipv4NativeRoutingCIDR, ipv6NativeRoutingCIDR, k8sServiceHost, k8sServicePort, kubeConfigPath, kubeProxyReplacement, kubeProxyReplacementHealthzBindAddr, labels, logOptions, maglev, nodePort, podAnnotations, podLabels, podSecurityContext, policyAuditMode, policyCIDRMatchMode, priorityClassName, resources, routingMode, sessionAffinity, socketLB, tunnel, tunnelProtocol, updateStrategy, upgradeCompatibility]
  pods:
  - kind: DaemonSet
    name: cilium
    template: templates/cilium-agent/daemonset.yaml
    traits: [daemon, system]
    when: [agent, "!preflight.enabled"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{readies-its-node: node.cilium.io/agent-not-ready}, {readies-its-node: node.kubernetes.io/not-ready}, {purpose: networking}]
  - kind: DaemonSet
    name: cilium-envoy
    template: templates/cilium-envoy/daemonset.yaml
    traits: [daemon, system]
    when: ["!preflight.enabled"]
    tolerations: [envoy.tolerations]
    node-selector: [envoy.nodeSelector]
    affinity: [envoy.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cilium-operator
    template: templates/cilium-operator/deployment.yaml
    traits: [system]
    when: [operator.enabled]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{readies-all-nodes: node.cilium.io/agent-not-ready}]
  - kind: DaemonSet
    name: spire-agent
    template: templates/spire/agent/daemonset.yaml
    traits: [daemon, system]
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    tolerations: [authentication.mutual.spire.install.agent.tolerations]
    node-selector: [authentication.mutual.spire.install.agent.nodeSelector]
    affinity: [authentication.mutual.spire.install.agent.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node.kubernetes.io/not-ready}, {effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: "true"}, {key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: node.cilium.io/agent-not-ready}]}
    kept: {tolerations: [{effect: NoSchedule, key: node.cilium.io/agent-not-ready}]}
  - kind: Deployment
    name: clustermesh-apiserver
    template: templates/clustermesh-apiserver/deployment.yaml
    traits: [system]
    when: ["externalWorkloads.enabled | clustermesh.useAPIServer"]
    tolerations: [clustermesh.apiserver.tolerations]
    node-selector: [clustermesh.apiserver.nodeSelector]
    affinity: [clustermesh.apiserver.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: hubble-relay
    template: templates/hubble-relay/deployment.yaml
    when: [hubble.enabled, hubble.relay.enabled]
    tolerations: [hubble.relay.tolerations]
    node-selector: [hubble.relay.nodeSelector]
    affinity: [hubble.relay.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: hubble-ui
    template: templates/hubble-ui/deployment.yaml
    when: ["hubble.enabled | hubble.ui.standalone.enabled", hubble.ui.enabled]
    tolerations: [hubble.ui.tolerations]
    node-selector: [hubble.ui.nodeSelector]
    affinity: [hubble.ui.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: StatefulSet
    name: spire-server
    template: templates/spire/server/statefulset.yaml
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    tolerations: [authentication.mutual.spire.install.server.tolerations]
    node-selector: [authentication.mutual.spire.install.server.nodeSelector]
    affinity: [authentication.mutual.spire.install.server.affinity]
  - kind: CronJob
    name: hubble-generate-certs
    template: templates/hubble/tls-cronjob/cronjob.yaml
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob", hubble.tls.auto.schedule]
    tolerations: [certgen.tolerations]
    affinity: [certgen.affinity]
  - kind: Job
    name: clustermesh-apiserver-generate-certs
    template: templates/clustermesh-apiserver/tls-cronjob/job.yaml
    traits: [hook, system]
    when: ["externalWorkloads.enabled | clustermesh.useAPIServer", clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob"]
    tolerations: [certgen.tolerations]
    affinity: [certgen.affinity]
  - kind: Job
    name: hubble-generate-certs
    template: templates/hubble/tls-cronjob/job.yaml
    traits: [hook]
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob"]
    tolerations: [certgen.tolerations]
    affinity: [certgen.affinity]
  - kind: DaemonSet
    name: cilium-pre-flight-check
    template: templates/cilium-preflight/daemonset.yaml
    traits: [daemon, system]
    when: [preflight.enabled]
    tolerations: [preflight.tolerations]
    node-selector: [preflight.nodeSelector]
    affinity: [preflight.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: cilium-pre-flight-check
    template: templates/cilium-preflight/deployment.yaml
    traits: [system]
    when: [preflight.enabled, preflight.validateCNPs]
    tolerations: [preflight.tolerations]
    node-selector: [preflight.nodeSelector]
    affinity: [preflight.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: CronJob
    name: clustermesh-apiserver-generate-certs
    template: templates/clustermesh-apiserver/tls-cronjob/cronjob.yaml
    traits: [system]
    when: ["externalWorkloads.enabled | clustermesh.useAPIServer", clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob", clustermesh.apiserver.tls.auto.schedule]
    tolerations: [certgen.tolerations]
    affinity: [certgen.affinity]
  - kind: DaemonSet
    name: cilium-node-init
    template: templates/cilium-nodeinit/daemonset.yaml
    traits: [daemon, system]
    when: [nodeinit.enabled]
    tolerations: [nodeinit.tolerations]
    node-selector: [nodeinit.nodeSelector]
    affinity: [nodeinit.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: cloudnative-pg
  repositories: ["https://cloudnative-pg.github.io/charts", "oci://ghcr.io/cloudnative-pg/charts", "https://cloudnative-pg.io/charts"]
  versions: [0.23.0, 0.29.0]
  sections: [".", config, crds, global, image, monitoring, monitoringQueriesConfigMap, rbac, service, serviceAccount, webhook]
  other-keys: [additionalArgs, additionalEnv, commonAnnotations, containerSecurityContext, dnsPolicy, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, resources, topologySpreadConstraints, updateStrategy]
  pods:
  - kind: Deployment
    name: cloudnative-pg
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: cluster-autoscaler
  repositories: ["https://kubernetes.github.io/autoscaler"]
  versions: [9.46.0, 9.59.0]
  switches: {autoDiscovery.clusterName: "true"}
  sections: [".", autoDiscovery, deployment, global, image, podDisruptionBudget, prometheusRule, rbac, service, serviceMonitor, vpa]
  other-keys: [additionalLabels, autoscalingGroups, autoscalingGroupsnamePrefix, awsAccessKeyID, awsRegion, awsSecretAccessKey, azureClientID, azureClientSecret, azureResourceGroup, azureSubscriptionID, azureTenantID, azureUserAssignedIdentityID, civoApiKey, civoClusterID, civoRegion, cloudConfigPath, clusterAPIConfigMapsNamespace, clusterAPIKubeconfigSecret, containerSecurityContext, customArgs, dnsConfig, envFromConfigMap, envFromSecret, expanderPriorities, extraArgs, extraEnv, extraEnvConfigMaps, extraEnvSecrets, extraObjects, extraVolumeMounts, extraVolumeSecrets, extraVolumes, fullnameOverride, initContainers, kubeTargetVersionOverride, magnumClusterName, nameOverride, podAnnotations, podLabels, priorityConfigMapAnnotations, resources, secretKeyRefNameOverride, securityContext, topologySpreadConstraints, updateStrategy]
  pods:
  - kind: Deployment
    name: aws-cluster-autoscaler
    template: templates/deployment.yaml
    traits: [system]
    when: ["autoDiscovery.clusterName | autoDiscovery.namespace | autoDiscovery.labels | autoscalingGroups"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: connect
  repositories: ["oci://ghcr.io/1password", "https://1password.github.io/connect-helm-charts"]
  versions: [1.16.0, 2.4.1]
  switches: {acceptanceTests.healthCheck.enabled: "true", connect.create: "true"}
  sections: [".", acceptanceTests, connect, global, operator]
  other-keys: [commonLabels, nameOverride]
  unrendered: [templates/tests/custom-env-vars-check.yml]
  pods:
  - kind: Deployment
    name: onepassword-connect
    template: templates/connect-deployment.yaml
    when: [connect.create]
    tolerations: [connect.tolerations]
    node-selector: [connect.nodeSelector]
    affinity: [connect.affinity]
  - kind: Pod
    name: health-check
    template: templates/tests/health-check.yml
    traits: [hook, test]
    when: [acceptanceTests.healthCheck.enabled, connect.create]
  - kind: Deployment
    name: onepassword-connect-operator
    template: templates/operator-deployment.yaml
    when: [operator.create]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
  - kind: Pod
    name: secret-read
    template: templates/tests/secret-read.yml
    traits: [hook, test]
    when: [acceptanceTests.enabled, operator.create]

- name: coredns
  repositories: ["oci://ghcr.io/coredns/charts", "https://coredns.github.io/helm"]
  versions: [1.38.1, 1.46.2]
  switches: {deployment.enabled: "true"}
  sections: [".", autoscaler, clusterRole, deployment, global, hpa, image, livenessProbe, prometheus, rbac, readinessProbe, rollingUpdate, service, serviceAccount]
  other-keys: [automountServiceAccountToken, customAnnotations, customLabels, env, extraConfig, extraContainers, extraSecrets, extraVolumeMounts, extraVolumes, fullnameOverride, initContainers, k8sAppLabelOverride, nameOverride, podAnnotations, podDisruptionBudget, podLabels, podSecurityContext, priorityClassName, resources, securityContext, servers, topologySpreadConstraints, zoneFiles]
  pods:
  - kind: Deployment
    name: coredns
    template: templates/deployment.yaml
    when: [deployment.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Deployment
    name: coredns-autoscaler
    template: templates/deployment-autoscaler.yaml
    when: [autoscaler.enabled, "!hpa.enabled"]
    tolerations: [autoscaler.tolerations]
    node-selector: [autoscaler.nodeSelector]
    affinity: [autoscaler.affinity]

- name: cost-analyzer
  repositories: ["https://kubecost.github.io/cost-analyzer"]
  versions: [2.5.1, 2.8.7]
  switches: {forecasting.enabled: "true", global.prometheus.enabled: "true", prometheus.server.enabled: "true"}
  disabled: [diagnostics.deployment, kubecostAggregator]
  unrendered: [templates/aggregator-cloud-cost-deployment.yaml, templates/aggregator-statefulset.yaml, templates/diagnostics-deployment.yaml, templates/frontend-deployment-template.yaml]
  pods:
  - kind: Deployment
    name: cost-analyzer
    template: templates/cost-analyzer-deployment-template.yaml
    when: ["!agent", "!cloudAgent"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Deployment
    name: forecasting
    template: templates/forecasting-deployment.yaml
    when: [forecasting.enabled, "!federatedETL.agentOnly"]
    tolerations: [forecasting.tolerations]
    node-selector: [forecasting.nodeSelector]
    affinity: [forecasting.affinity]
  - kind: Deployment
    name: grafana
    template: templates/grafana/grafana-deployment.yaml
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Deployment
    name: prometheus-server
    template: templates/prometheus/prometheus-server-deployment.yaml
    when: [global.prometheus.enabled, prometheus.server.enabled, "!prometheus.server.statefulSet.enabled"]
    tolerations: [prometheus.server.tolerations]
    node-selector: [prometheus.server.nodeSelector]
    affinity: [prometheus.server.affinity]
  - kind: Pod
    name: basic-health
    template: templates/tests/basic-health.yaml
    traits: [hook, test]
  - kind: StatefulSet
    name: prometheus-alertmanager
    template: templates/prometheus/prometheus-alertmanager-statefulset.yaml
    when: [global.prometheus.enabled, prometheus.alertmanager.enabled, prometheus.alertmanager.statefulSet.enabled]
    tolerations: [prometheus.alertmanager.tolerations]
    node-selector: [prometheus.alertmanager.nodeSelector]
    affinity: [prometheus.alertmanager.affinity]
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: templates/prometheus/prometheus-node-exporter-daemonset.yaml
    traits: [daemon, system]
    when: [global.prometheus.enabled, prometheus.nodeExporter.enabled]
    tolerations: [prometheus.nodeExporter.tolerations]
    node-selector: [prometheus.nodeExporter.nodeSelector]
    affinity: [prometheus.nodeExporter.affinity]
    services: [{purpose: metrics}]
  - kind: Deployment
    name: cluster-controller
    template: templates/kubecost-cluster-controller-template.yaml
    when: [clusterController.enabled]
    tolerations: [clusterController.tolerations]
    node-selector: [clusterController.nodeSelector]
    affinity: [clusterController.affinity]
  - kind: Deployment
    name: cost-analyzer-mimir-proxy
    template: templates/mimir-proxy-deployment-template.yaml
    when: [global.mimirProxy.enabled]
  - kind: Deployment
    name: prometheus-alertmanager
    template: templates/prometheus/prometheus-alertmanager-deployment.yaml
    when: [global.prometheus.enabled, prometheus.alertmanager.enabled, "!prometheus.alertmanager.statefulSet.enabled"]
    tolerations: [prometheus.alertmanager.tolerations]
    node-selector: [prometheus.alertmanager.nodeSelector]
    affinity: [prometheus.alertmanager.affinity]
  - kind: StatefulSet
    name: prometheus-server
    template: templates/prometheus/prometheus-server-statefulset.yaml
    when: [global.prometheus.enabled, prometheus.server.enabled, prometheus.server.statefulSet.enabled]
    tolerations: [prometheus.server.tolerations]
    node-selector: [prometheus.server.nodeSelector]
    affinity: [prometheus.server.affinity]
  - kind: DaemonSet
    name: network-costs
    template: templates/cost-analyzer-network-costs-template.yaml
    traits: [daemon, system]
    when: [networkCosts.enabled]
    tolerations: [networkCosts.tolerations]
    node-selector: [networkCosts.nodeSelector]
    affinity: [networkCosts.affinity]
  - kind: Deployment
    name: cost-analyzer-awsstore
    template: templates/awsstore-deployment-template.yaml
    when: [awsstore.useAwsStore]
    node-selector: [awsstore.nodeSelector]
  - kind: Deployment
    name: etl-utils
    template: templates/etl-utils-deployment.yaml
    when: [etlUtils.enabled]
    tolerations: [etlUtils.tolerations]
    node-selector: [etlUtils.nodeSelector]
    affinity: [etlUtils.affinity]

- name: crossplane
  repositories: ["https://charts.crossplane.io/stable"]
  versions: [1.18.2, 2.3.4]
  switches: {rbacManager.deploy: "true"}
  sections: [".", configuration, function, functionCache, global, image, metrics, packageCache, provider, rbacManager, readiness, registryCaBundleConfig, secrets, service, serviceAccount, webhooks]
  other-keys: [args, customAnnotations, customLabels, dnsPolicy, extraEnvVarsCrossplane, extraEnvVarsCrossplaneInit, extraEnvVarsRBACManager, extraObjects, extraVolumeMountsCrossplane, extraVolumesCrossplane, imagePullSecrets, nameOverride, podSecurityContextCrossplane, podSecurityContextRBACManager, priorityClassName, resourcesCrossplane, resourcesRBACManager, revisionHistoryLimit, runtimeClassName, securityContextCrossplane, securityContextRBACManager, sidecarsCrossplane, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: crossplane
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Deployment
    name: crossplane-rbac-manager
    template: templates/rbac-manager-deployment.yaml
    when: [rbacManager.deploy]
    tolerations: [rbacManager.tolerations]
    node-selector: [rbacManager.nodeSelector]
    affinity: [rbacManager.affinity]

- name: csi-driver-nfs
  repositories: ["https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts", "https://kubernetes-csi.github.io/csi-driver-nfs", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [4.13.4]
  sections: [".", controller, driver, externalSnapshotter, feature, global, image, node, nodeDriverRegistrar, rbac, serviceAccount, storageClass, volumeSnapshotClass]
  other-values: [controller.affinity]
  other-keys: [customLabels, imagePullSecrets, nameOverride, storageClasses]
  pods:
  - kind: DaemonSet
    name: csi-nfs-node
    template: templates/csi-nfs-node.yaml
    traits: [daemon, system]
    tolerations: [node.tolerations]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: csi-nfsplugin}, {purpose: storage}]
  - kind: Deployment
    name: csi-nfs-controller
    template: templates/csi-nfs-controller.yaml
    traits: [system]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: snapshot-controller
    template: templates/csi-snapshot-controller.yaml
    traits: [system, open]
    when: [externalSnapshotter.enabled]
    tolerations: [controller.tolerations]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}

- name: csi-driver-nfs
  repositories: ["https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts", "https://kubernetes-csi.github.io/csi-driver-nfs", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [v4.9.0]
  sections: [".", controller, driver, externalSnapshotter, feature, global, image, node, rbac, serviceAccount, storageClass]
  other-keys: [customLabels, imagePullSecrets, nameOverride]
  pods:
  - kind: DaemonSet
    name: csi-nfs-node
    template: templates/csi-nfs-node.yaml
    traits: [daemon, system]
    tolerations: [node.tolerations]
    node-selector: [node.nodeSelector]
    affinity: [node.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: csi-nfsplugin}, {purpose: storage}]
  - kind: Deployment
    name: csi-nfs-controller
    template: templates/csi-nfs-controller.yaml
    traits: [system]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: snapshot-controller
    template: templates/csi-snapshot-controller.yaml
    traits: [system]
    when: [externalSnapshotter.enabled]
    tolerations: [controller.tolerations]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}

- name: datadog
  repositories: ["https://helm.datadoghq.com"]
  versions: [3.240.0]
  switches: {agents.enabled: "true", clusterAgent.enabled: "true", datadog.apiKeyExistingSecret: "true", datadog.operator.enabled: "true"}
  disabled: [clusterChecksRunner]
  unrendered: [templates/agent-clusterchecks-deployment.yaml, templates/migration-job.yaml]
  pods:
  - kind: DaemonSet
    name: datadog
    template: templates/daemonset.yaml
    traits: [daemon]
    when: [agents.enabled, "datadog.apiKeyExistingSecret | datadog.apiKey"]
    tolerations: [agents.tolerations]
    node-selector: [agents.nodeSelector]
    affinity: [agents.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: operator
    template: charts/operator/templates/deployment.yaml
    when: [datadog.operator.enabled]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: datadog-cluster-agent
    template: templates/cluster-agent-deployment.yaml
    depends-on: [clusterAgent.enabled, existingClusterAgent.join]
    tolerations: [clusterAgent.tolerations]
    node-selector: [clusterAgent.nodeSelector]
    affinity: [clusterAgent.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [datadog.kubeStateMetricsEnabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: DaemonSet
    name: datadog-csi-driver-node-server
    template: charts/datadog-csi-driver/templates/daemonset.yaml
    traits: [daemon]
    when: [datadog.csi.enabled]
    tolerations: [datadog-csi-driver.tolerations]
    node-selector: [datadog-csi-driver.nodeSelector]
    services: [{driver: datadog.csi}, {purpose: storage}]
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [datadog.kubeStateMetricsEnabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: datadog-otel-agent-gateway
    template: templates/otel-agent-gateway-deployment.yaml
    when: [otelAgentGateway.enabled]
    tolerations: [otelAgentGateway.tolerations]
    node-selector: [otelAgentGateway.nodeSelector]
    affinity: [otelAgentGateway.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: datadog
  repositories: ["https://helm.datadoghq.com"]
  versions: [3.98.0]
  switches: {agents.enabled: "true", clusterAgent.enabled: "true", datadog.apiKeyExistingSecret: "true"}
  disabled: [clusterChecksRunner]
  unrendered: [templates/agent-clusterchecks-deployment.yaml]
  pods:
  - kind: DaemonSet
    name: datadog
    template: templates/daemonset.yaml
    traits: [daemon]
    when: [agents.enabled, "datadog.apiKeyExistingSecret | datadog.apiKey"]
    tolerations: [agents.tolerations]
    node-selector: [agents.nodeSelector]
    affinity: [agents.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: datadog-cluster-agent
    template: templates/cluster-agent-deployment.yaml
    depends-on: [clusterAgent.enabled, existingClusterAgent.join]
    tolerations: [clusterAgent.tolerations]
    node-selector: [clusterAgent.nodeSelector]
    affinity: [clusterAgent.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [datadog.kubeStateMetricsEnabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [datadog.kubeStateMetricsEnabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: dcgm-exporter
  repositories: ["https://nvidia.github.io/dcgm-exporter/helm-charts"]
  versions: [4.8.2]
  sections: [".", basicAuth, debugDump, global, image, kubernetes, kubernetesDRA, livenessProbe, readinessProbe, rollingUpdate, service, serviceAccount, serviceMonitor, tlsServerConfig]
  other-keys: [arguments, customMetrics, extraConfigMapVolumes, extraEnv, extraHostVolumes, extraVolumeMounts, fullnameOverride, imagePullSecrets, initContainers, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, resources, runtimeClassName, securityContext]
  pods:
  - kind: DaemonSet
    name: dcgm-exporter
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}

- name: dcgm-exporter
  repositories: ["https://nvidia.github.io/dcgm-exporter/helm-charts"]
  versions: [3.6.0]
  sections: [".", global, image, rollingUpdate, service, serviceAccount, serviceMonitor]
  other-keys: [arguments, customMetrics, extraConfigMapVolumes, extraEnv, extraHostVolumes, extraVolumeMounts, fullnameOverride, hostNetwork, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, resources, runtimeClassName, securityContext]
  pods:
  - kind: DaemonSet
    name: dcgm-exporter
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: descheduler
  repositories: ["https://kubernetes-sigs.github.io/descheduler", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [0.31.0, 0.36.0]
  switches: {kind: CronJob}
  sections: [".", global, image, rbac, service, serviceAccount, serviceMonitor]
  other-keys: [activeDeadlineSeconds, automountServiceAccountToken, cmdOptions, command, commonLabels, cronJobAnnotations, cronJobLabels, deploymentAnnotations, deschedulerPolicy, dnsConfig, extraServiceAccountVolumeMounts, extraServiceAccountVolumes, failedJobsHistoryLimit, fullnameOverride, imagePullSecrets, initContainers, jobAnnotations, jobLabels, leaderElection, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, ports, resources, securityContext, startingDeadlineSeconds, successfulJobsHistoryLimit, timeZone, topologySpreadConstraints, ttlSecondsAfterFinished]
  pods:
  - kind: CronJob
    name: descheduler
    template: templates/cronjob.yaml
    traits: [system]
    when: ["kind=CronJob"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Deployment
    name: descheduler
    template: templates/deployment.yaml
    traits: [system]
    when: ["kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: dex
  repositories: ["https://charts.dexidp.io"]
  versions: [0.16.0, 0.24.0]
  sections: [".", autoscaling, configSecret, global, grpc, https, image, ingress, networkPolicy, podDisruptionBudget, rbac, service, serviceAccount, serviceMonitor]
  other-keys: [commonLabels, config, deploymentAnnotations, deploymentLabels, env, envFrom, envVars, fullnameOverride, hostAliases, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, resources, securityContext, strategy, topologySpreadConstraints, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: dex
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: dragonfly-operator
  repositories: ["oci://ghcr.io/dragonflydb/dragonfly-operator/helm"]
  versions: [v1.1.8, v1.6.1]
  sections: [".", crds, global, grafanaDashboard, manager, rbacProxy, service, serviceAccount, serviceMonitor]
  other-keys: [additionalLabels, deploymentAnnotations, deploymentLabels, dragonflyImage, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext]
  pods:
  - kind: Deployment
    name: dragonfly-operator
    template: templates/deployment.yaml
    tolerations: [manager.tolerations]
    node-selector: [manager.nodeSelector]
    affinity: [manager.affinity]
  - kind: Pod
    name: dragonfly-operator-test-connection
    template: templates/tests/test-connection.yaml
    traits: [hook, test]

- name: external-dns
  repositories: ["https://kubernetes-sigs.github.io/external-dns", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [1.15.0, 1.21.1]
  sections: [".", global, image, rbac, secretConfiguration, service, serviceAccount, serviceMonitor]
  other-keys: [annotationFilter, annotationPrefix, automountServiceAccountToken, commonLabels, deploymentAnnotations, deploymentStrategy, dnsConfig, dnsPolicy, domainFilters, enabled, env, excludeDomains, extraArgs, extraContainers, extraVolumeMounts, extraVolumes, fullnameOverride, gatewayNamespace, imagePullSecrets, initContainers, labelFilter, livenessProbe, managedRecordTypes, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, provider, readinessProbe, resources, revisionHistoryLimit, securityContext, sourceNamespace, sources, terminationGracePeriodSeconds, topologySpreadConstraints, txtOwnerId, txtPrefix, txtSuffix]
  pods:
  - kind: Deployment
    name: external-dns
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: external-secrets
  repositories: ["https://charts.external-secrets.io", "oci://ghcr.io/external-secrets/charts"]
  versions: [0.14.2, 2.9.0]
  switches: {certController.create: "true", createOperator: "true", webhook.create: "true"}
  sections: [".", bitwarden-sdk-server, certController, crds, genericTargets, global, grafanaDashboard, livenessProbe, log, metrics, networkPolicy, podDisruptionBudget, rbac, readinessProbe, service, serviceAccount, serviceMonitor, vault, webhook]
  other-keys: [commonLabels, controllerClass, deploymentAnnotations, dnsConfig, extraArgs, extraContainers, extraEnv, extraInitContainers, extraObjects, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, hostUsers, image, imagePullSecrets, leaderElectionID, leaderElectionLeaseDuration, leaderElectionRenewDeadline, leaderElectionRetryPeriod, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, podSpecExtra, priorityClassName, resources, runtimeClassName, schedulerName, scopedNamespace, securityContext, storeRequeueInterval, strategy, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: external-secrets-cert-controller
    template: templates/cert-controller-deployment.yaml
    when: [certController.create, "!webhook.certManager.enabled"]
    tolerations: [certController.tolerations, global.tolerations]
    node-selector: [certController.nodeSelector, global.nodeSelector]
    affinity: [certController.affinity, global.affinity]
  - kind: Deployment
    name: external-secrets
    template: templates/deployment.yaml
    when: [createOperator]
    tolerations: [tolerations, global.tolerations]
    node-selector: [nodeSelector, global.nodeSelector]
    affinity: [affinity, global.affinity]
  - kind: Deployment
    name: external-secrets-webhook
    template: templates/webhook-deployment.yaml
    when: [webhook.create]
    tolerations: [webhook.tolerations, global.tolerations]
    node-selector: [webhook.nodeSelector, global.nodeSelector]
    affinity: [webhook.affinity, global.affinity]
  - kind: Deployment
    name: bitwarden-sdk-server
    template: charts/bitwarden-sdk-server/templates/deployment.yaml
    when: [bitwarden-sdk-server.enabled]
    tolerations: [bitwarden-sdk-server.tolerations]
    node-selector: [bitwarden-sdk-server.nodeSelector]
    affinity: [bitwarden-sdk-server.affinity]

- name: falco
  repositories: ["oci://ghcr.io/falcosecurity/charts", "https://falcosecurity.github.io/charts"]
  versions: [4.17.0, 9.1.0]
  switches: {controller.kind: daemonset, falcosidekick.webui.redis.enabled: "true"}
  sections: [".", certs, collectors, controller, driver, extra, falco-talon, falcoctl, falcosidekick, falcosidekick.testConnection, falcosidekick.webui, falcosidekick.webui.redis, global, grafana, healthChecks, image, k8s-metacollector, metrics, mounts, rbac, responseActions, scc, serviceAccount, serviceMonitor]
  other-keys: [containerSecurityContext, customRules, falco, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podHostname, podLabels, podPriorityClassName, podSecurityContext, resources, services]
  pods:
  - kind: DaemonSet
    name: falco
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["controller.kind=daemonset"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
    services: [{purpose: security}]
  - kind: Deployment
    name: falco-talon
    template: charts/falco-talon/templates/deployment.yaml
    when: [responseActions.enabled]
    tolerations: [falco-talon.tolerations]
    node-selector: [falco-talon.nodeSelector]
    affinity: [falco-talon.affinity]
  - kind: Deployment
    name: falcosidekick-ui
    template: charts/falcosidekick/templates/deployment-ui.yaml
    when: [falcosidekick.enabled, falcosidekick.webui.enabled]
    tolerations: [falcosidekick.webui.tolerations]
    node-selector: [falcosidekick.webui.nodeSelector]
    affinity: [falcosidekick.webui.affinity]
  - kind: Deployment
    name: falcosidekick
    template: charts/falcosidekick/templates/deployment.yaml
    when: [falcosidekick.enabled]
    tolerations: [falcosidekick.tolerations]
    node-selector: [falcosidekick.nodeSelector]
    affinity: [falcosidekick.affinity]
  - kind: Deployment
    name: k8s-metacollector
    template: charts/k8s-metacollector/templates/deployment.yaml
    when: [collectors.kubernetes.enabled]
    tolerations: [k8s-metacollector.tolerations]
    node-selector: [k8s-metacollector.nodeSelector]
    affinity: [k8s-metacollector.affinity]
  - kind: Deployment
    name: falco
    template: templates/deployment.yaml
    when: ["controller.kind=deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: StatefulSet
    name: falcosidekick-ui-redis
    template: charts/falcosidekick/templates/deployment-ui.yaml
    when: [falcosidekick.enabled, falcosidekick.webui.enabled, falcosidekick.webui.redis.enabled]
    tolerations: [falcosidekick.webui.redis.tolerations]
    node-selector: [falcosidekick.webui.redis.nodeSelector]
    affinity: [falcosidekick.webui.redis.affinity]
  - kind: Pod
    name: falcosidekick-test-connection
    template: charts/falcosidekick/templates/tests/test-connection.yaml
    traits: [hook, test]
    when: [falcosidekick.enabled]
    tolerations: [falcosidekick.testConnection.tolerations]
    node-selector: [falcosidekick.testConnection.nodeSelector]
    affinity: [falcosidekick.testConnection.affinity]

- name: fluent-bit
  repositories: ["https://fluent.github.io/helm-charts", "oci://ghcr.io/fluent/helm-charts"]
  versions: [0.48.6, 0.58.1]
  switches: {kind: DaemonSet, testFramework.enabled: "true"}
  sections: [".", autoscaling, config, dashboards, global, hotReload, ingress, networkPolicy, openShift, podDisruptionBudget, podSecurityPolicy, prometheusRule, rbac, service, serviceAccount, serviceMonitor, testFramework]
  other-keys: [annotations, args, command, daemonSetVolumeMounts, daemonSetVolumes, dnsConfig, env, envFrom, envWithTpl, existingConfigMap, extraContainers, extraPorts, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, image, imagePullSecrets, initContainers, labels, lifecycle, livenessProbe, luaScripts, minReadySeconds, nameOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext, terminationGracePeriodSeconds, updateStrategy, volumeMounts]
  pods:
  - kind: DaemonSet
    name: fluent-bit
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["kind=DaemonSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]
  - kind: Pod
    name: fluent-bit-test-connection
    template: templates/tests/test-connection.yaml
    traits: [hook, test]
    when: [testFramework.enabled]
  - kind: Deployment
    name: fluent-bit
    template: templates/deployment.yaml
    when: ["kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: fluentd
  repositories: ["https://fluent.github.io/helm-charts"]
  versions: [0.5.2, 0.6.0]
  switches: {kind: DaemonSet}
  sections: [".", autoscaling, dashboards, global, image, ingress, metrics, persistence, podSecurityPolicy, rbac, service, serviceAccount]
  other-keys: [annotations, configMapConfigs, env, envFrom, extraFilesConfigMapNameOverride, fileConfigs, fullnameOverride, imagePullSecrets, initContainers, labels, lifecycle, livenessProbe, mainConfigMapNameOverride, minReadySeconds, nameOverride, plugins, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, replicaCount, resources, securityContext, terminationGracePeriodSeconds, topologySpreadConstraints, updateStrategy, volumeMounts, volumes]
  pods:
  - kind: DaemonSet
    name: fluentd
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["kind=DaemonSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]
  - kind: Pod
    name: fluentd-test-connection
    template: templates/tests/test-connection.yaml
    traits: [hook, test]
    when: ["!service.ports"]
  - kind: Deployment
    name: fluentd
    template: templates/deployment.yaml
    when: ["kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: StatefulSet
    name: fluentd
    template: templates/statefulset.yaml
    when: ["kind=StatefulSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: flux-operator
  repositories: ["oci://ghcr.io/controlplaneio-fluxcd/charts"]
  versions: [0.49.0]
  sections: [".", apiPriority, global, image, marketplace, multitenancy, rbac, reporting, service, serviceAccount, serviceMonitor, web]
  other-keys: [commonAnnotations, commonLabels, extraArgs, extraEnvs, extraVolumeMounts, extraVolumes, fullnameOverride, livenessProbe, nameOverride, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext]
  pods:
  - kind: Deployment
    name: flux-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}

- name: flux-operator
  repositories: ["oci://ghcr.io/controlplaneio-fluxcd/charts"]
  versions: [0.10.0]
  sections: [".", global, image, marketplace, serviceAccount, serviceMonitor]
  other-keys: [commonAnnotations, commonLabels, extraArgs, extraEnvs, fullnameOverride, livenessProbe, nameOverride, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext]
  pods:
  - kind: Deployment
    name: flux-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}

- name: gateway-helm
  repositories: ["oci://docker.io/envoyproxy", "oci://mirror.gcr.io/envoyproxy"]
  versions: [v1.3.0, v1.9.0]
  sections: [".", certgen, certgen.job, config, crds, deployment, deployment.pod, global, hpa, podDisruptionBudget, service, topologyInjector]
  other-keys: [commonLabels, fullnameOverride, nameOverride, namespaceOverride, serviceAccount]
  pods:
  - kind: Deployment
    name: envoy-gateway
    template: templates/envoy-gateway-deployment.yaml
    tolerations: [deployment.pod.tolerations]
    node-selector: [deployment.pod.nodeSelector]
    affinity: [deployment.pod.affinity]
  - kind: Job
    name: gateway-helm-certgen
    template: templates/certgen.yaml
    traits: [hook]
    tolerations: [certgen.job.tolerations]
    node-selector: [certgen.job.nodeSelector]
    affinity: [certgen.job.affinity]

- name: gha-runner-scale-set
  repositories: ["oci://ghcr.io/actions/actions-runner-controller-charts"]
  versions: [0.9.3, 0.14.2]
  sections: [".", global]
  pods:
  - kind: AutoscalingRunnerSet
    name: release-name
    template: templates/autoscalingrunnerset.yaml
    traits: [open]

- name: gha-runner-scale-set-controller
  repositories: ["oci://ghcr.io/actions/actions-runner-controller-charts"]
  versions: [0.9.3, 0.14.2]
  sections: [".", flags, global, image, serviceAccount]
  other-keys: [env, fullnameOverride, imagePullSecrets, labels, metrics, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, pprof, priorityClassName, resources, securityContext, topologySpreadConstraints, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: gha-rs-controller
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: gitlab-runner
  repositories: ["https://charts.gitlab.io"]
  versions: [0.77.2, 0.86.0]
  sections: [".", global, image, metrics, rbac, service, serviceAccount]
  other-keys: [automountServiceAccountToken, certsSecretName, configMaps, connectionMaxAge, deploymentAnnotations, deploymentLabels, deploymentLifecycle, envVars, extraContainers, extraEnv, extraEnvFrom, extraEnvFromRefs, extraObjects, fullnameOverride, gitlabUrl, hostAliases, hostname, hpa, imagePullSecrets, livenessProbe, logFormat, logLevel, nameOverride, namespace, podAnnotations, podLabels, podSecurityContext, preEntrypointScript, priorityClassName, probeTimeoutSeconds, readinessProbe, replicas, resources, revisionHistoryLimit, runnerRegistrationToken, runnerToken, runners, runtimeClassName, schedulerName, secrets, securityContext, sentryDsn, sessionServer, strategy, topologySpreadConstraints, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: gitlab-runner
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: gpu-operator
  repositories: ["https://helm.ngc.nvidia.com/nvidia"]
  versions: [v26.7.0]
  switches: {nfd.enabled: "true", node-feature-discovery.gc.enable: "true", node-feature-discovery.master.enable: "true", node-feature-discovery.postDeleteCleanup: "true", node-feature-discovery.worker.enable: "true", operator.upgradeCRD: "true"}
  sections: [".", ccManager, cdi, clusterPolicy, dcgm, dcgmExporter, devicePlugin, draDriver, driver, driver.nvidiaDriverCRD, gdrcopy, gds, gfd, global, gpuCluster, hostPaths, kataManager, kataSandboxDevicePlugin, mig, migManager, nfd, node-feature-discovery, node-feature-discovery.gc, node-feature-discovery.master, node-feature-discovery.topologyUpdater, node-feature-discovery.worker, nodeStatusExporter, operator, platform, psa, sandboxDevicePlugin, sandboxWorkloads, toolkit, validator, vfioManager, vgpuDeviceManager, vgpuManager]
  disabled: [driver.nvidiaDriverCRD]
  other-keys: [daemonsets, extraObjects, fullnameOverride, nameOverride]
  pods:
  - kind: DaemonSet
    name: node-feature-discovery-worker
    template: charts/node-feature-discovery/templates/worker.yaml
    traits: [daemon, system]
    when: [nfd.enabled, node-feature-discovery.worker.enable]
    tolerations: [node-feature-discovery.worker.tolerations]
    node-selector: [node-feature-discovery.worker.nodeSelector]
    affinity: [node-feature-discovery.worker.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
    services: [{enables: nvidia.com/gpu}]
  - kind: Deployment
    name: node-feature-discovery-master
    template: charts/node-feature-discovery/templates/master.yaml
    traits: [system]
    when: [nfd.enabled, node-feature-discovery.master.enable]
    tolerations: [node-feature-discovery.master.tolerations]
    node-selector: [node-feature-discovery.master.nodeSelector]
    affinity: [node-feature-discovery.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Deployment
    name: node-feature-discovery-gc
    template: charts/node-feature-discovery/templates/nfd-gc.yaml
    traits: [system]
    when: [nfd.enabled, node-feature-discovery.gc.enable]
    tolerations: [node-feature-discovery.gc.tolerations]
    node-selector: [node-feature-discovery.gc.nodeSelector]
    affinity: [node-feature-discovery.gc.affinity]
  - kind: Deployment
    name: gpu-operator
    template: templates/operator.yaml
    traits: [system]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: node-feature-discovery-prune
    template: charts/node-feature-discovery/templates/post-delete-job.yaml
    traits: [hook]
    when: [nfd.enabled, node-feature-discovery.postDeleteCleanup]
    tolerations: [node-feature-discovery.master.tolerations]
    node-selector: [node-feature-discovery.master.nodeSelector]
    affinity: [node-feature-discovery.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Job
    name: gpu-operator-cleanup-gpucluster
    template: templates/cleanup_gpucluster.yaml
    traits: [hook]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: gpu-operator-upgrade-crd
    template: templates/upgrade_crd.yaml
    traits: [hook]
    when: [operator.upgradeCRD]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: DaemonSet
    name: node-feature-discovery-topology-updater
    template: charts/node-feature-discovery/templates/topologyupdater.yaml
    traits: [daemon, system]
    when: [nfd.enabled, node-feature-discovery.topologyUpdater.enable]
    tolerations: [node-feature-discovery.topologyUpdater.tolerations]
    node-selector: [node-feature-discovery.topologyUpdater.nodeSelector]
    affinity: [node-feature-discovery.topologyUpdater.affinity]
  - kind: Job
    name: gpu-operator-cleanup-crd
    template: templates/cleanup_crd.yaml
    traits: [hook]
    when: [operator.cleanupCRD]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: gpu-operator
  repositories: ["https://helm.ngc.nvidia.com/nvidia"]
  versions: [v24.9.2]
  switches: {nfd.enabled: "true", node-feature-discovery.enableNodeFeatureApi: "true", node-feature-discovery.featureGates.NodeFeatureAPI: "true", node-feature-discovery.gc.enable: "true", node-feature-discovery.master.enable: "true", node-feature-discovery.worker.enable: "true", operator.upgradeCRD: "true"}
  sections: [".", ccManager, cdi, daemonsets, dcgm, dcgmExporter, devicePlugin, driver, driver.nvidiaDriverCRD, gdrcopy, gds, gfd, global, hostPaths, kataManager, mig, migManager, nfd, node-feature-discovery, node-feature-discovery.gc, node-feature-discovery.master, node-feature-discovery.topologyUpdater, node-feature-discovery.worker, nodeStatusExporter, operator, platform, psa, sandboxDevicePlugin, sandboxWorkloads, toolkit, validator, vfioManager, vgpuDeviceManager, vgpuManager]
  other-values: [daemonsets.tolerations, driver.nvidiaDriverCRD.nodeSelector]
  disabled: [driver.nvidiaDriverCRD]
  other-keys: [fullnameOverride, nameOverride]
  pods:
  - kind: DaemonSet
    name: node-feature-discovery-worker
    template: charts/node-feature-discovery/templates/worker.yaml
    traits: [daemon, system]
    when: [nfd.enabled, node-feature-discovery.worker.enable]
    tolerations: [node-feature-discovery.worker.tolerations]
    node-selector: [node-feature-discovery.worker.nodeSelector]
    affinity: [node-feature-discovery.worker.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
    services: [{enables: nvidia.com/gpu}]
  - kind: Deployment
    name: node-feature-discovery-master
    template: charts/node-feature-discovery/templates/master.yaml
    traits: [system]
    when: [nfd.enabled, node-feature-discovery.master.enable]
    tolerations: [node-feature-discovery.master.tolerations]
    node-selector: [node-feature-discovery.master.nodeSelector]
    affinity: [node-feature-discovery.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Deployment
    name: node-feature-discovery-gc
    template: charts/node-feature-discovery/templates/nfd-gc.yaml
    traits: [system]
    when: [nfd.enabled, node-feature-discovery.gc.enable]
    depends-on: [node-feature-discovery.enableNodeFeatureApi, node-feature-discovery.featureGates.NodeFeatureAPI, node-feature-discovery.topologyUpdater.enable]
    tolerations: [node-feature-discovery.gc.tolerations]
    node-selector: [node-feature-discovery.gc.nodeSelector]
    affinity: [node-feature-discovery.gc.affinity]
  - kind: Deployment
    name: gpu-operator
    template: templates/operator.yaml
    traits: [system]
    tolerations: [operator.tolerations]
    node-selector: [operator.nodeSelector]
    affinity: [operator.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Job
    name: node-feature-discovery-prune
    template: charts/node-feature-discovery/templates/post-delete-job.yaml
    traits: [hook]
    when: [nfd.enabled]
    tolerations: [node-feature-discovery.master.tolerations]
    node-selector: [node-feature-discovery.master.nodeSelector]
    affinity: [node-feature-discovery.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Job
    name: gpu-operator-upgrade-crd
    template: templates/upgrade_crd.yaml
    traits: [hook]
    when: [operator.upgradeCRD]
    tolerations: [operator.tolerations]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: DaemonSet
    name: node-feature-discovery-topology-updater
    template: charts/node-feature-discovery/templates/topologyupdater.yaml
    traits: [daemon, system]
    when: [nfd.enabled, node-feature-discovery.topologyUpdater.enable]
    tolerations: [node-feature-discovery.topologyUpdater.tolerations]
    node-selector: [node-feature-discovery.topologyUpdater.nodeSelector]
    affinity: [node-feature-discovery.topologyUpdater.affinity]
  - kind: Job
    name: gpu-operator-cleanup-crd
    template: templates/cleanup_crd.yaml
    traits: [hook]
    when: [operator.cleanupCRD]
    tolerations: [operator.tolerations]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}

- name: grafana
  repositories: ["https://grafana.github.io/helm-charts", "oci://ghcr.io/grafana-community/helm-charts", "https://grafana-community.github.io/helm-charts"]
  versions: [8.10.1, 12.11.1]
  switches: {persistence.type: pvc}
  unrendered: [templates/statefulset.yaml, templates/tests/test.yaml]
  pods:
  - kind: Deployment
    name: grafana
    template: templates/deployment.yaml
    when: ["!useStatefulSet", "!persistence.enabled | persistence.type=pvc"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Deployment
    name: grafana-image-renderer
    template: templates/image-renderer-deployment.yaml
    when: [imageRenderer.enabled]
    tolerations: [imageRenderer.tolerations]
    node-selector: [imageRenderer.nodeSelector]
    affinity: [imageRenderer.affinity]

- name: grafana-operator
  repositories: ["oci://ghcr.io/grafana/helm-charts"]
  versions: [v5.15.1, 5.24.0]
  sections: [".", crds, dashboard, global, image, kubeAuth, logging, metricsService, rbac, serviceAccount, serviceMonitor]
  other-keys: [additionalLabels, annotations, clusterDomain, env, extraObjects, extraVolumeMounts, extraVolumes, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext, watchLabelSelectors, watchNamespaceSelector, watchNamespaces]
  pods:
  - kind: Deployment
    name: grafana-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: ingress-nginx
  repositories: ["https://kubernetes.github.io/ingress-nginx"]
  versions: [4.11.2, 4.15.1]
  switches: {controller.admissionWebhooks.enabled: "true", controller.admissionWebhooks.patch.enabled: "true", controller.kind: Deployment}
  sections: [".", controller, controller.admissionWebhooks, controller.admissionWebhooks.patch, defaultBackend, global, rbac, serviceAccount]
  other-keys: [commonLabels, dhParam, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podSecurityPolicy, portNamePrefix, tcp, udp]
  pods:
  - kind: Deployment
    name: ingress-nginx-controller
    template: templates/controller-deployment.yaml
    when: ["controller.kind=Deployment"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: ingress-nginx-admission-create
    template: templates/admission-webhooks/job-patch/job-createSecret.yaml
    traits: [hook]
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    tolerations: [controller.admissionWebhooks.patch.tolerations]
    node-selector: [controller.admissionWebhooks.patch.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: ingress-nginx-admission-patch
    template: templates/admission-webhooks/job-patch/job-patchWebhook.yaml
    traits: [hook]
    when: [controller.admissionWebhooks.enabled, controller.admissionWebhooks.patch.enabled, "!controller.admissionWebhooks.certManager.enabled"]
    tolerations: [controller.admissionWebhooks.patch.tolerations]
    node-selector: [controller.admissionWebhooks.patch.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: DaemonSet
    name: ingress-nginx-controller
    template: templates/controller-daemonset.yaml
    traits: [daemon]
    when: ["controller.kind=DaemonSet"]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: ingress-nginx-defaultbackend
    template: templates/default-backend-deployment.yaml
    when: [defaultBackend.enabled]
    tolerations: [defaultBackend.tolerations]
    node-selector: [defaultBackend.nodeSelector]
    affinity: [defaultBackend.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: intel-gpu-resource-driver-chart
  repositories: ["oci://ghcr.io/intel/intel-resource-drivers-for-kubernetes"]
  versions: [0.11.0]
  switches: {nfd.gc.enable: "true", nfd.master.enable: "true", nfd.postDeleteCleanup: "true", nfd.worker.enable: "true"}
  sections: [".", cdi, global, image, kubeletPlugin, nfd, nfd.gc, nfd.master, nfd.topologyUpdater, nfd.worker, nodeFeatureRules, openshift, serviceAccount, xpumd]
  other-keys: [fullnameOverride, imagePullSecrets, nameOverride, selectorLabelsOverride]
  pods:
  - kind: DaemonSet
    name: intel-gpu-resource-driver-kubelet-plugin
    template: templates/resource-driver.yaml
    traits: [daemon]
    tolerations: [kubeletPlugin.tolerations]
    node-selector: [kubeletPlugin.nodeSelector]
    affinity: [kubeletPlugin.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: node.kubernetes.io/gpu, operator: Exists}]}
  - kind: DaemonSet
    name: intel-gpu-nfd-topology-updater
    template: charts/nfd/templates/topologyupdater.yaml
    traits: [daemon]
    when: [nfd.enabled, nfd.topologyUpdater.enable]
    tolerations: [nfd.topologyUpdater.tolerations]
    node-selector: [nfd.topologyUpdater.nodeSelector]
    affinity: [nfd.topologyUpdater.affinity]
  - kind: DaemonSet
    name: intel-gpu-nfd-worker
    template: charts/nfd/templates/worker.yaml
    traits: [daemon]
    when: [nfd.enabled, nfd.worker.enable]
    tolerations: [nfd.worker.tolerations]
    node-selector: [nfd.worker.nodeSelector]
    affinity: [nfd.worker.affinity]
  - kind: DaemonSet
    name: xpumd
    template: charts/xpumd/templates/daemonset.yaml
    traits: [daemon]
    when: [xpumdEnabled]
    tolerations: [xpumd.tolerations]
    node-selector: [xpumd.nodeSelector]
    affinity: [xpumd.affinity]
  - kind: Deployment
    name: intel-gpu-nfd-master
    template: charts/nfd/templates/master.yaml
    when: [nfd.enabled, nfd.master.enable]
    tolerations: [nfd.master.tolerations]
    node-selector: [nfd.master.nodeSelector]
    affinity: [nfd.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Deployment
    name: intel-gpu-nfd-gc
    template: charts/nfd/templates/nfd-gc.yaml
    when: [nfd.enabled, nfd.gc.enable]
    tolerations: [nfd.gc.tolerations]
    node-selector: [nfd.gc.nodeSelector]
    affinity: [nfd.gc.affinity]
  - kind: Job
    name: intel-gpu-nfd-prune
    template: charts/nfd/templates/post-delete-job.yaml
    traits: [hook]
    when: [nfd.enabled, nfd.postDeleteCleanup]
    tolerations: [nfd.master.tolerations]
    node-selector: [nfd.master.nodeSelector]
    affinity: [nfd.master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}

- name: istiod
  repositories: ["https://istio-release.storage.googleapis.com/charts"]
  versions: [1.24.2, 1.30.3]
  sections: [".", "_internal_defaults_do_not_set.global", "_internal_defaults_do_not_set.global.waypoint"]
  other-values: ["_internal_defaults_do_not_set.global.affinity", "_internal_defaults_do_not_set.global.nodeSelector", "_internal_defaults_do_not_set.global.tolerations", "_internal_defaults_do_not_set.global.waypoint.affinity", "_internal_defaults_do_not_set.global.waypoint.nodeSelector", "_internal_defaults_do_not_set.global.waypoint.tolerations"]
  pods:
  - kind: Deployment
    name: istiod
    template: templates/deployment.yaml
    tolerations: [tolerations, "_internal_defaults_do_not_set.tolerations"]
    node-selector: ["_internal_defaults_do_not_set.nodeSelector + nodeSelector"]
    affinity: [affinity, "_internal_defaults_do_not_set.affinity"]
    defaults: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}]}
    kept: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}]}
    services: [{readies-all-nodes: cni.istio.io/not-ready}]

- name: jupyterhub
  repositories: ["https://jupyterhub.github.io/helm-chart"]
  versions: [4.0.0, 4.4.0]
  switches: {prePuller.containerSecurityContext: "true", prePuller.hook.enabled: "true", prePuller.hook.pullOnlyOnChanges: "true", prePuller.pause.containerSecurityContext: "true", prePuller.pause.image.name: registry.k8s.io/pause, prePuller.pause.image.tag: 3.10.1, prePuller.pullProfileListImages: "true", scheduling.userPlaceholder.enabled: "true", scheduling.userPods.nodeAffinity.matchNodePurpose: prefer, scheduling.userPods.tolerations: "true", scheduling.userScheduler.enabled: "true", singleuser.cloudMetadata: "true", singleuser.cloudMetadata.blockWithIptables: "true", singleuser.image: "true", singleuser.image.name: "true", singleuser.image.tag: 4.4.0, singleuser.networkTools.image.name: quay.io/jupyterhub/k8s-network-tools, singleuser.networkTools.image.tag: 4.4.0}
  unrendered: [templates/proxy/autohttps/deployment.yaml]
  pods:
  - kind: DaemonSet
    name: continuous-image-puller
    template: templates/image-puller/daemonset-continuous.yaml
    traits: [daemon]
    tolerations: ["scheduling.userPods.tolerations + prePuller.extraTolerations + singleuser.extraTolerations"]
    node-selector: [singleuser.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: user}]}
  - kind: Deployment
    name: hub
    template: templates/hub/deployment.yaml
    tolerations: ["scheduling.corePods.tolerations + hub.tolerations"]
    node-selector: [hub.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: core}]}
  - kind: Deployment
    name: proxy
    template: templates/proxy/deployment.yaml
    tolerations: ["proxy.chp.tolerations + scheduling.corePods.tolerations"]
    node-selector: [proxy.chp.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: core}]}
  - kind: Deployment
    name: user-scheduler
    template: templates/scheduling/user-scheduler/deployment.yaml
    when: [scheduling.userScheduler.enabled]
    tolerations: ["scheduling.corePods.tolerations + scheduling.userScheduler.tolerations"]
    node-selector: [scheduling.userScheduler.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: core}]}
  - kind: StatefulSet
    name: user-placeholder
    template: templates/scheduling/user-placeholder/statefulset.yaml
    when: [scheduling.userPlaceholder.enabled]
    tolerations: ["scheduling.userPods.tolerations + singleuser.extraTolerations"]
    node-selector: [singleuser.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: user}]}
  - kind: DaemonSet
    name: hook-image-puller
    template: templates/image-puller/daemonset-hook.yaml
    traits: [daemon, hook]
    tolerations: ["scheduling.userPods.tolerations + prePuller.extraTolerations + singleuser.extraTolerations"]
    node-selector: [singleuser.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: user}]}
  - kind: Job
    name: hook-image-awaiter
    template: templates/image-puller/job.yaml
    traits: [hook]
    depends-on: [fullnameOverride, jupyterhub, jupyterhub.fullnameOverride, jupyterhub.nameOverride, nameOverride, prePuller.annotations, prePuller.containerSecurityContext, prePuller.continuous.daemonsetAnnotations, prePuller.continuous.serviceAccount.name, prePuller.extraImages, prePuller.extraTolerations, prePuller.hook.daemonsetAnnotations, prePuller.hook.enabled, prePuller.hook.pullOnlyOnChanges, prePuller.hook.serviceAccountImagePuller.name, prePuller.labels, prePuller.pause.containerSecurityContext, prePuller.pause.image.name, prePuller.pause.image.tag, prePuller.pullProfileListImages, prePuller.resources, prePuller.revisionHistoryLimit, scheduling.podPriority.enabled, scheduling.userPods.nodeAffinity.matchNodePurpose, scheduling.userPods.tolerations, singleuser.cloudMetadata, singleuser.cloudMetadata.blockWithIptables, singleuser.cloudMetadata.enabled, singleuser.extraContainers, singleuser.extraNodeAffinity.required, singleuser.extraTolerations, singleuser.image, singleuser.image.name, singleuser.image.tag, singleuser.initContainers, singleuser.networkTools.image.name, singleuser.networkTools.image.pullPolicy, singleuser.networkTools.image.tag, singleuser.nodeSelector, singleuser.profileList]
    tolerations: ["prePuller.hook.tolerations + scheduling.corePods.tolerations"]
    node-selector: [prePuller.hook.nodeSelector]
    defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, value: core}]}

- name: karpenter
  repositories: ["oci://public.ecr.aws/karpenter"]
  versions: [1.2.1, 1.14.1]
  sections: [".", controller, global, podDisruptionBudget, service, serviceAccount, serviceMonitor, settings]
  other-keys: [additionalAnnotations, additionalClusterRoleRules, additionalLabels, dnsConfig, extraVolumes, fullnameOverride, imagePullSecrets, initContainers, logErrorOutputPaths, logOutputPaths, nameOverride, podAnnotations, podLabels, podSecurityContext, strategy, terminationGracePeriodSeconds, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: karpenter
    template: templates/deployment.yaml
    traits: [system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: karpenter.sh/nodepool, operator: DoesNotExist}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: karpenter.sh/nodepool, operator: DoesNotExist}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{readies-all-nodes: karpenter.sh/unregistered}]

- name: keda
  repositories: ["https://kedacore.github.io/charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [2.20.2]
  switches: {metricsServer.enabled: "true", webhooks.enabled: "true"}
  sections: [".", certificates, crds, extraArgs, global, http, image, logging, metricsServer, networkPolicy, opentelemetry, operator, permissions, podAnnotations, podDisruptionBudget, podIdentity, podLabels, profiling, prometheus, rbac, service, serviceAccount, upgradeStrategy, volumes, webhooks]
  other-keys: [additionalAnnotations, additionalLabels, customManagedBy, env, extraObjects, grpcTLSCertsSecret, hashiCorpVaultTLS, hostAliases, imagePullSecrets, podSecurityContext, priorityClassName, resources, securityContext, topologySpreadConstraints, watchNamespace]
  pods:
  - kind: Deployment
    name: keda-operator
    template: templates/manager/deployment.yaml
    tolerations: [operator.tolerations, tolerations]
    node-selector: [operator.nodeSelector, nodeSelector]
    affinity: [operator.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: keda-operator-metrics-apiserver
    template: templates/metrics-server/deployment.yaml
    when: [metricsServer.enabled]
    tolerations: [metricsServer.tolerations, tolerations]
    node-selector: [metricsServer.nodeSelector, nodeSelector]
    affinity: [metricsServer.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: keda-admission-webhooks
    template: templates/webhooks/deployment.yaml
    when: [webhooks.enabled]
    tolerations: [webhooks.tolerations, tolerations]
    node-selector: [webhooks.nodeSelector, nodeSelector]
    affinity: [webhooks.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: keda
  repositories: ["https://kedacore.github.io/charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [2.16.1]
  switches: {webhooks.enabled: "true"}
  sections: [".", certificates, crds, extraArgs, global, http, image, logging, metricsServer, networkPolicy, opentelemetry, operator, permissions, podAnnotations, podDisruptionBudget, podIdentity, podLabels, profiling, prometheus, rbac, service, serviceAccount, upgradeStrategy, volumes, webhooks]
  other-keys: [additionalAnnotations, additionalLabels, customManagedBy, env, extraObjects, grpcTLSCertsSecret, hashiCorpVaultTLS, imagePullSecrets, podSecurityContext, priorityClassName, resources, securityContext, topologySpreadConstraints, watchNamespace]
  pods:
  - kind: Deployment
    name: keda-operator
    template: templates/manager/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [operator.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: keda-operator-metrics-apiserver
    template: templates/metrics-server/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [metricsServer.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: keda-admission-webhooks
    template: templates/webhooks/deployment.yaml
    when: [webhooks.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [webhooks.affinity, affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: konflate
  repositories: ["oci://ghcr.io/home-operations/charts"]
  versions: [0.6.1]
  sections: [".", config, global, httpRoute, image, ingress, monitoring, networkPolicy, persistence, podDisruptionBudget, secret, service, serviceAccount, tests, tls]
  other-keys: [deploymentAnnotations, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext, startupProbe, strategy, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: konflate
    template: templates/deployment.tpl
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Pod
    name: konflate-test-connection
    template: templates/tests/test-connection.tpl
    traits: [hook, test]

- name: kromgo
  repositories: ["oci://ghcr.io/home-operations/charts"]
  versions: [0.16.0]
  sections: [".", global, httpRoute, image, ingress, monitoring, secret, server, service, serviceAccount, tests]
  other-keys: [config, deploymentAnnotations, existingConfigMap, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, podAnnotations, podLabels, podSecurityContext, readinessProbe, resources, securityContext, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: kromgo
    template: templates/deployment.tpl
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Pod
    name: kromgo-test-connection
    template: templates/tests/test-connection.tpl
    traits: [hook, test]

- name: kube-prometheus-stack
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [69.5.2, 88.5.3]
  switches: {alertmanager.enabled: "true", crds.enabled: "true", grafana.enabled: "true", grafana.persistence.type: pvc, grafana.testFramework.enabled: "true", kubeStateMetrics.enabled: "true", nodeExporter.enabled: "true", prometheus.enabled: "true", prometheusOperator.admissionWebhooks.enabled: "true", prometheusOperator.admissionWebhooks.patch.enabled: "true", prometheusOperator.enabled: "true"}
  sections: [".", alertmanager, alertmanager.alertmanagerSpec, coreDns, crds, crds.upgradeJob, defaultRules, global, kubeApiServer, kubeControllerManager, kubeDns, kubeEtcd, kubeProxy, kubeScheduler, kubeStateMetrics, kubelet, kubernetesServiceMonitors, nodeExporter, prometheus, prometheus.prometheusSpec, prometheusOperator, prometheusOperator.admissionWebhooks, prometheusOperator.admissionWebhooks.deployment, prometheusOperator.admissionWebhooks.patch, thanosRuler, thanosRuler.thanosRulerSpec, windowsMonitoring]
  other-keys: [additionalPrometheusRules, additionalPrometheusRulesMap, commonLabels, customRules, extraManifests, fullnameOverride, grafana, kube-state-metrics, kubeTargetVersionOverride, kubeVersionOverride, nameOverride, namespaceOverride, prometheus-node-exporter, prometheus-windows-exporter]
  unrendered: [charts/grafana/templates/statefulset.yaml]
  pods:
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: charts/prometheus-node-exporter/templates/daemonset.yaml
    traits: [daemon, system]
    when: [nodeExporter.enabled]
    tolerations: [prometheus-node-exporter.tolerations]
    node-selector: [prometheus-node-exporter.nodeSelector]
    affinity: [prometheus-node-exporter.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: grafana
    template: charts/grafana/templates/deployment.yaml
    when: [grafana.enabled, "!grafana.useStatefulSet", "!grafana.persistence.enabled | grafana.persistence.type=pvc"]
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kubeStateMetrics.enabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: Deployment
    name: kube-promethe-operator
    template: templates/prometheus-operator/deployment.yaml
    when: [prometheusOperator.enabled]
    tolerations: [prometheusOperator.tolerations]
    node-selector: [prometheusOperator.nodeSelector]
    affinity: [prometheusOperator.affinity]
  - kind: Alertmanager
    name: kube-promethe-alertmanager
    template: templates/alertmanager/alertmanager.yaml
    when: [alertmanager.enabled]
    tolerations: [alertmanager.alertmanagerSpec.tolerations]
    node-selector: [alertmanager.alertmanagerSpec.nodeSelector]
    affinity: [alertmanager.alertmanagerSpec.affinity]
  - kind: Prometheus
    name: kube-promethe-prometheus
    template: templates/prometheus/prometheus.yaml
    when: [prometheus.enabled, "!prometheus.agentMode"]
    tolerations: [prometheus.prometheusSpec.tolerations]
    node-selector: [prometheus.prometheusSpec.nodeSelector]
    affinity: [prometheus.prometheusSpec.affinity]
  - kind: Pod
    name: grafana-test
    template: charts/grafana/templates/tests/test.yaml
    traits: [hook, test]
    when: [grafana.enabled, grafana.testFramework.enabled]
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Job
    name: kube-promethe-admission-create
    template: templates/prometheus-operator/admission-webhooks/job-patch/job-createSecret.yaml
    traits: [hook]
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.enabled, prometheusOperator.admissionWebhooks.patch.enabled, "!prometheusOperator.admissionWebhooks.certManager.enabled"]
    tolerations: [prometheusOperator.admissionWebhooks.patch.tolerations]
    node-selector: [prometheusOperator.admissionWebhooks.patch.nodeSelector]
    affinity: [prometheusOperator.admissionWebhooks.patch.affinity]
  - kind: Job
    name: kube-promethe-admission-patch
    template: templates/prometheus-operator/admission-webhooks/job-patch/job-patchWebhook.yaml
    traits: [hook]
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.enabled, prometheusOperator.admissionWebhooks.patch.enabled, "!prometheusOperator.admissionWebhooks.certManager.enabled"]
    tolerations: [prometheusOperator.admissionWebhooks.patch.tolerations]
    node-selector: [prometheusOperator.admissionWebhooks.patch.nodeSelector]
    affinity: [prometheusOperator.admissionWebhooks.patch.affinity]
  - kind: DaemonSet
    name: prometheus-windows-exporter
    template: charts/prometheus-windows-exporter/templates/daemonset.yaml
    traits: [daemon, system]
    when: [windowsMonitoring.enabled]
    tolerations: [prometheus-windows-exporter.tolerations]
    node-selector: [prometheus-windows-exporter.nodeSelector]
    affinity: [prometheus-windows-exporter.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: windows}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: windows}}
  - kind: Deployment
    name: grafana-image-renderer
    template: charts/grafana/templates/image-renderer-deployment.yaml
    when: [grafana.enabled, grafana.imageRenderer.enabled]
    tolerations: [grafana.imageRenderer.tolerations]
    node-selector: [grafana.imageRenderer.nodeSelector]
    affinity: [grafana.imageRenderer.affinity]
  - kind: Deployment
    name: kube-promethe-operator-webhook
    template: templates/prometheus-operator/admission-webhooks/deployment/deployment.yaml
    when: [prometheusOperator.enabled, prometheusOperator.admissionWebhooks.deployment.enabled]
    tolerations: [prometheusOperator.admissionWebhooks.deployment.tolerations]
    node-selector: [prometheusOperator.admissionWebhooks.deployment.nodeSelector]
    affinity: [prometheusOperator.admissionWebhooks.deployment.affinity]
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kubeStateMetrics.enabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: PrometheusAgent
    name: kube-promethe-prometheus
    template: templates/prometheus/prometheus.yaml
    when: [prometheus.enabled, prometheus.agentMode]
    tolerations: [prometheus.prometheusSpec.tolerations]
    node-selector: [prometheus.prometheusSpec.nodeSelector]
    affinity: [prometheus.prometheusSpec.affinity]
  - kind: ThanosRuler
    name: kube-prometh-thanos-ruler
    template: templates/thanos-ruler/ruler.yaml
    when: [thanosRuler.enabled]
    tolerations: [thanosRuler.thanosRulerSpec.tolerations]
    node-selector: [thanosRuler.thanosRulerSpec.nodeSelector]
    affinity: [thanosRuler.thanosRulerSpec.affinity]
  - kind: Job
    name: crds-upgrade
    template: charts/crds/templates/upgrade/job.yaml
    traits: [hook]
    when: [crds.enabled, crds.upgradeJob.enabled]
    tolerations: [crds.upgradeJob.tolerations]
    node-selector: [crds.upgradeJob.nodeSelector]
    affinity: [crds.upgradeJob.affinity]

- name: kube-state-metrics
  repositories: ["https://prometheus-community.github.io/helm-charts", "oci://ghcr.io/prometheus-community/charts"]
  versions: [5.30.0, 8.4.0]
  sections: [".", global]
  pods:
  - kind: Deployment
    name: kube-state-metrics
    template: templates/deployment.yaml
    when: ["!autosharding.enabled"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: StatefulSet
    name: kube-state-metrics
    template: templates/deployment.yaml
    when: [autosharding.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: kubecost
  repositories: ["https://kubecost.github.io/kubecost"]
  versions: [3.2.1]
  switches: {aggregator.enabled: "true", cloudCost.enabled: "true", clusterController.enabled: "true", finopsagent.enabled: "true", forecasting.enabled: "true", frontend.enabled: "true", localStore.enabled: "true", networkCosts.enabled: "true"}
  sections: [".", aggregator, cloudCost, clusterController, finopsagent, forecasting, frontend, localStore, networkCosts]
  other-values: [affinity, nodeSelector, tolerations]
  pods:
  - kind: DaemonSet
    name: network-costs
    template: templates/network-costs/network-costs-daemonset.yaml
    traits: [daemon, system]
    when: [networkCosts.enabled]
    tolerations: [networkCosts.tolerations]
    node-selector: [networkCosts.nodeSelector]
    affinity: [networkCosts.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/region, operator: Exists}, {key: topology.kubernetes.io/zone, operator: Exists}]}]}}}}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/region, operator: Exists}, {key: topology.kubernetes.io/zone, operator: Exists}]}]}}}}
  - kind: Deployment
    name: finopsagent
    template: charts/finopsagent/templates/deployment.yaml
    when: [finopsagent.enabled]
    tolerations: [finopsagent.tolerations]
    node-selector: [finopsagent.nodeSelector]
    affinity: [finopsagent.affinity]
  - kind: Deployment
    name: cloud-cost
    template: templates/cloud-cost/cloud-cost-deployment.yaml
    when: [cloudCost.enabled]
    tolerations: [cloudCost.tolerations]
    node-selector: [cloudCost.nodeSelector]
    affinity: [cloudCost.affinity]
  - kind: Deployment
    name: cluster-controller
    template: templates/cluster-controller/cluster-controller-deployment.yaml
    when: [clusterController.enabled]
    tolerations: [clusterController.tolerations]
    node-selector: [clusterController.nodeSelector]
    affinity: [clusterController.affinity]
  - kind: Deployment
    name: forecasting
    template: templates/forecasting/forecasting-deployment.yaml
    when: [forecasting.enabled]
    tolerations: [forecasting.tolerations]
    node-selector: [forecasting.nodeSelector]
    affinity: [forecasting.affinity]
  - kind: Deployment
    name: frontend
    template: templates/frontend/frontend-deployment.yaml
    when: [frontend.enabled]
    tolerations: [frontend.tolerations]
    node-selector: [frontend.nodeSelector]
    affinity: [frontend.affinity]
  - kind: Deployment
    name: local-store
    template: templates/local-store/cluster-storage-deployment.yaml
    depends-on: [localStore.enabled]
    tolerations: [localStore.tolerations]
    node-selector: [localStore.nodeSelector]
    affinity: [localStore.affinity]
  - kind: StatefulSet
    name: aggregator
    template: templates/aggregator/aggregator-statefulset.yaml
    when: [aggregator.enabled]
    tolerations: [aggregator.tolerations]
    node-selector: [aggregator.nodeSelector]
    affinity: [aggregator.affinity]
  - kind: Pod
    name: basic-health
    template: templates/tests/basic-health.yaml
    traits: [hook, test]
  - kind: Pod
    name: httproute-test
    template: templates/tests/httproute-test.yaml
    traits: [hook, test]
    when: [httpRoute.enabled]

- name: kured
  repositories: ["https://kubereboot.github.io/charts"]
  versions: [5.5.2, 6.1.0]
  sections: [".", configuration, global, image, metrics, podSecurityPolicy, rbac, service, serviceAccount]
  other-keys: [containerSecurityContext, dsAnnotations, extraArgs, extraEnvVars, fullnameOverride, initContainers, livenessProbe, nameOverride, podAnnotations, podLabels, priorityClassName, readinessProbe, resources, volumeMounts, volumes]
  pods:
  - kind: DaemonSet
    name: kured
    template: templates/daemonset.yaml
    traits: [daemon]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: node-role.kubernetes.io/master}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: kyverno
  repositories: ["https://kyverno.github.io/kyverno", "oci://ghcr.io/kyverno"]
  versions: [3.9.0]
  switches: {admissionController.metricsService.create: "true", backgroundController.enabled: "true", cleanupController.enabled: "true", cleanupController.metricsService.create: "true", crds.migration.enabled: "true", reports-server.apiServicesManagement.enabled: "true", reports-server.postgresql.architecture: standalone, reports-server.postgresql.enabled: "true", reportsController.enabled: "true", reportsController.metricsService.create: "true", webhooksCleanup.enabled: "true"}
  sections: [".", admissionController, apiCallToken, apiVersionOverride, backgroundController, cleanupController, config, crds, crds.migration, grafana, kyverno-api, metricsConfig, openreports, prometheusRule, rbac, reports-server, reports-server.apiServicesManagement, reports-server.postgresql, reports-server.postgresql.backup, reports-server.postgresql.backup.cronjob, reports-server.postgresql.primary, reports-server.postgresql.readReplicas, reportsController, reportsServer, test, upgrade, webhooksCleanup]
  other-values: [admissionController.nodeAffinity, backgroundController.nodeAffinity, cleanupController.nodeAffinity, crds.migration.nodeAffinity, reports-server.apiServicesManagement.nodeAffinity, reportsController.nodeAffinity, webhooksCleanup.nodeAffinity]
  disabled: [grafana, openreports]
  other-keys: [annotations, customLabels, existingImagePullSecrets, features, fullnameOverride, global, imagePullSecrets, nameOverride, namespaceOverride, unittest]
  pods:
  - kind: Deployment
    name: kyverno-admission-controller
    template: templates/admission-controller/deployment.yaml
    when: ["!global.templating.debug"]
    tolerations: [admissionController.tolerations, global.tolerations]
    node-selector: [admissionController.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: kyverno-background-controller
    template: templates/background-controller/deployment.yaml
    when: [backgroundController.enabled, "!global.templating.debug"]
    tolerations: [backgroundController.tolerations, global.tolerations]
    node-selector: [backgroundController.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: kyverno-cleanup-controller
    template: templates/cleanup-controller/deployment.yaml
    when: [cleanupController.enabled, "!global.templating.debug"]
    tolerations: [cleanupController.tolerations, global.tolerations]
    node-selector: [cleanupController.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: kyverno-reports-controller
    template: templates/reports-controller/deployment.yaml
    when: [reportsController.enabled, "!global.templating.debug"]
    tolerations: [reportsController.tolerations, global.tolerations]
    node-selector: [reportsController.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-admission-controller-metrics
    template: templates/tests/admission-controller-metrics.yaml
    traits: [hook, test]
    when: [admissionController.metricsService.create]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-cleanup-controller-liveness
    template: templates/tests/cleanup-controller-liveness.yaml
    traits: [hook, test]
    when: [cleanupController.enabled]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-cleanup-controller-metrics
    template: templates/tests/cleanup-controller-metrics.yaml
    traits: [hook, test]
    when: [cleanupController.enabled, cleanupController.metricsService.create]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-cleanup-controller-readiness
    template: templates/tests/cleanup-controller-readiness.yaml
    traits: [hook, test]
    when: [cleanupController.enabled]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-reports-controller-metrics
    template: templates/tests/reports-controller-metrics.yaml
    traits: [hook, test]
    when: [reportsController.enabled, reportsController.metricsService.create]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: kyverno-migrate-resources
    template: templates/hooks/post-upgrade-migrate-resources.yaml
    traits: [hook]
    when: [crds.migration.enabled, "!global.templating.enabled"]
    tolerations: [crds.migration.tolerations, global.tolerations]
    node-selector: [crds.migration.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: kyverno-rm-webhooks
    template: templates/hooks/pre-delete-remove-webhooks.yaml
    traits: [hook]
    when: [webhooksCleanup.enabled, "!global.templating.enabled"]
    tolerations: [webhooksCleanup.tolerations, global.tolerations]
    node-selector: [webhooksCleanup.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: kyverno-scale-to-zero
    template: templates/hooks/pre-delete-scale-to-zero.yaml
    traits: [hook]
    when: [webhooksCleanup.enabled, "!global.templating.enabled"]
    tolerations: [webhooksCleanup.tolerations, global.tolerations]
    node-selector: [webhooksCleanup.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Deployment
    name: reports-server
    template: charts/reports-server/templates/deployment.yaml
    traits: [system]
    when: [reportsServer.enabled]
    tolerations: [reports-server.tolerations]
    node-selector: [reports-server.nodeSelector]
    affinity: [reports-server.affinity]
  - kind: StatefulSet
    name: postgresql-primary
    template: charts/reports-server/charts/postgresql/templates/primary/statefulset.yaml
    when: [reports-server.postgresql.enabled, reportsServer.enabled]
    tolerations: [reports-server.postgresql.primary.tolerations]
    node-selector: [reports-server.postgresql.primary.nodeSelector]
    affinity: [reports-server.postgresql.primary.affinity]
  - kind: StatefulSet
    name: postgresql-read
    template: charts/reports-server/charts/postgresql/templates/read/statefulset.yaml
    when: [reports-server.postgresql.enabled, reportsServer.enabled, "reports-server.postgresql.architecture=replication"]
    tolerations: [reports-server.postgresql.readReplicas.tolerations]
    node-selector: [reports-server.postgresql.readReplicas.nodeSelector]
    affinity: [reports-server.postgresql.readReplicas.affinity]
  - kind: StatefulSet
    name: etcd
    template: charts/reports-server/templates/etcd.yaml
    when: [reportsServer.enabled, reports-server.config.etcd.enabled]
  - kind: CronJob
    name: postgresql-primary-pgdumpall
    template: charts/reports-server/charts/postgresql/templates/backup/cronjob.yaml
    when: [reports-server.postgresql.enabled, reportsServer.enabled, reports-server.postgresql.backup.enabled]
    node-selector: [reports-server.postgresql.backup.cronjob.nodeSelector]
  - kind: Pod
    name: kyverno-admission-controller-liveness
    template: templates/tests/admission-controller-liveness.yaml
    traits: [hook, test]
    when: [admissionController.enabled]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: kyverno-admission-controller-readiness
    template: templates/tests/admission-controller-readiness.yaml
    traits: [hook, test]
    when: [admissionController.enabled]
    tolerations: [test.tolerations, global.tolerations]
    node-selector: [test.nodeSelector, global.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: reports-server-pre-delete-api-services-cleanup
    template: charts/reports-server/templates/hooks/pre-delete-api-service-cleanup.yaml
    traits: [hook]
    when: [reportsServer.enabled, reports-server.apiServicesManagement.enabled, "!reports-server.templating.enabled"]
    tolerations: [reports-server.apiServicesManagement.tolerations, reports-server.tolerations]
    node-selector: [reports-server.apiServicesManagement.nodeSelector, reports-server.nodeSelector]

- name: kyverno
  repositories: ["https://kyverno.github.io/kyverno", "oci://ghcr.io/kyverno"]
  versions: [3.3.7]
  switches: {admissionController.metricsService.create: "true", backgroundController.enabled: "true", cleanupController.enabled: "true", cleanupController.metricsService.create: "true", config.preserve: "true", crds.migration.enabled: "true", policyReportsCleanup.enabled: "true", reportsController.enabled: "true", reportsController.metricsService.create: "true", webhooksCleanup.enabled: "true"}
  sections: [".", admissionController, apiVersionOverride, backgroundController, cleanupController, config, crds, crds.migration, global, grafana, metricsConfig, policyReportsCleanup, reportsController, templating, test, upgrade, webhooksCleanup]
  other-values: [admissionController.nodeAffinity, backgroundController.nodeAffinity, cleanupController.nodeAffinity, crds.migration.nodeAffinity, policyReportsCleanup.nodeAffinity, reportsController.nodeAffinity, webhooksCleanup.nodeAffinity]
  disabled: [grafana]
  other-keys: [annotations, customLabels, existingImagePullSecrets, features, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride]
  pods:
  - kind: Deployment
    name: kyverno-admission-controller
    template: templates/admission-controller/deployment.yaml
    when: ["!templating.debug"]
    tolerations: [admissionController.tolerations, global.tolerations]
    node-selector: [admissionController.nodeSelector, global.nodeSelector]
  - kind: Deployment
    name: kyverno-background-controller
    template: templates/background-controller/deployment.yaml
    when: [backgroundController.enabled, "!templating.debug"]
    tolerations: [backgroundController.tolerations, global.tolerations]
    node-selector: [backgroundController.nodeSelector, global.nodeSelector]
  - kind: Deployment
    name: kyverno-cleanup-controller
    template: templates/cleanup-controller/deployment.yaml
    when: [cleanupController.enabled, "!templating.debug"]
    tolerations: [cleanupController.tolerations, global.tolerations]
    node-selector: [cleanupController.nodeSelector, global.nodeSelector]
  - kind: Deployment
    name: kyverno-reports-controller
    template: templates/reports-controller/deployment.yaml
    when: [reportsController.enabled, "!templating.debug"]
    tolerations: [reportsController.tolerations, global.tolerations]
    node-selector: [reportsController.nodeSelector, global.nodeSelector]
  - kind: Pod
    name: kyverno-admission-controller-metrics
    template: templates/tests/admission-controller-metrics.yaml
    traits: [hook, test]
    when: [admissionController.metricsService.create]
  - kind: Pod
    name: kyverno-cleanup-controller-liveness
    template: templates/tests/cleanup-controller-liveness.yaml
    traits: [hook, test]
    when: [cleanupController.enabled]
  - kind: Pod
    name: kyverno-cleanup-controller-metrics
    template: templates/tests/cleanup-controller-metrics.yaml
    traits: [hook, test]
    when: [cleanupController.enabled, cleanupController.metricsService.create]
  - kind: Pod
    name: kyverno-cleanup-controller-readiness
    template: templates/tests/cleanup-controller-readiness.yaml
    traits: [hook, test]
    when: [cleanupController.enabled]
  - kind: Pod
    name: kyverno-reports-controller-metrics
    template: templates/tests/reports-controller-metrics.yaml
    traits: [hook, test]
    when: [reportsController.enabled, reportsController.metricsService.create]
  - kind: Job
    name: kyverno-remove-configmap
    template: templates/hooks/post-delete-configmap.yaml
    traits: [hook]
    when: [config.preserve, "!templating.enabled"]
    tolerations: [webhooksCleanup.tolerations]
    node-selector: [webhooksCleanup.nodeSelector, global.nodeSelector]
  - kind: Job
    name: kyverno-clean-reports
    template: templates/hooks/post-upgrade-clean-reports.yaml
    traits: [hook]
    when: [policyReportsCleanup.enabled, "!templating.enabled"]
    tolerations: [policyReportsCleanup.tolerations, global.tolerations]
    node-selector: [policyReportsCleanup.nodeSelector, global.nodeSelector]
  - kind: Job
    name: kyverno-migrate-resources
    template: templates/hooks/post-upgrade-migrate-resources.yaml
    traits: [hook]
    when: [crds.migration.enabled, "!templating.enabled"]
    tolerations: [crds.migration.tolerations, global.tolerations]
    node-selector: [crds.migration.nodeSelector, global.nodeSelector]
  - kind: Job
    name: kyverno-scale-to-zero
    template: templates/hooks/pre-delete-scale-to-zero.yaml
    traits: [hook]
    when: [webhooksCleanup.enabled, "!templating.enabled"]
    tolerations: [webhooksCleanup.tolerations, global.tolerations]
    node-selector: [webhooksCleanup.nodeSelector, global.nodeSelector]
  - kind: Pod
    name: kyverno-admission-controller-liveness
    template: templates/tests/admission-controller-liveness.yaml
    traits: [hook, test]
    when: [admissionController.enabled]
  - kind: Pod
    name: kyverno-admission-controller-readiness
    template: templates/tests/admission-controller-readiness.yaml
    traits: [hook, test]
    when: [admissionController.enabled]

- name: loki
  repositories: ["https://grafana.github.io/helm-charts", "oci://ghcr.io/grafana/helm-charts", "oci://ghcr.io/grafana-community/helm-charts", "https://grafana-community.github.io/helm-charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [18.11.0]
  switches: {chunksCache.enabled: "true", gateway.enabled: "true", lokiCanary.enabled: "true", lokiCanary.kind: DaemonSet, memcached.enabled: "true"}
  disabled: [minio]
  unrendered: [charts/minio/templates/deployment.yaml, charts/minio/templates/post-job.yaml, charts/minio/templates/statefulset.yaml, templates/tests/test-canary.yaml]
  pods:
  - kind: DaemonSet
    name: loki-canary
    template: templates/loki-canary/daemonset.yaml
    traits: [daemon]
    when: [lokiCanary.enabled, "lokiCanary.kind=DaemonSet"]
    tolerations: [lokiCanary.tolerations]
    node-selector: [lokiCanary.nodeSelector]
    affinity: [lokiCanary.affinity]
  - kind: Deployment
    name: loki-gateway
    template: templates/gateway/deployment.yaml
    when: [gateway.enabled]
    tolerations: [gateway.tolerations, defaults.tolerations]
    node-selector: [gateway.nodeSelector, defaults.nodeSelector]
    affinity: [gateway.affinity]
  - kind: StatefulSet
    name: loki-chunks-cache
    template: templates/chunks-cache/statefulset.yaml
    when: [memcached.enabled, chunksCache.enabled]
    tolerations: [chunksCache.tolerations]
    node-selector: [chunksCache.nodeSelector]
    affinity: [chunksCache.affinity]
  - kind: StatefulSet
    name: loki
    template: templates/monolithic/workload.yaml
    tolerations: [singleBinary.tolerations, defaults.tolerations, loki.tolerations]
    node-selector: [singleBinary.nodeSelector, defaults.nodeSelector, loki.nodeSelector]
    affinity: [singleBinary.affinity]
  - kind: StatefulSet
    name: loki-results-cache
    template: templates/results-cache/statefulset.yaml
    when: [memcached.enabled]
    tolerations: [resultsCache.tolerations]
    node-selector: [resultsCache.nodeSelector]
    affinity: [resultsCache.affinity]
  - kind: Deployment
    name: loki-canary
    template: templates/loki-canary/daemonset.yaml
    when: [lokiCanary.enabled, "lokiCanary.kind=Deployment"]
    tolerations: [lokiCanary.tolerations]
    node-selector: [lokiCanary.nodeSelector]
    affinity: [lokiCanary.affinity]
  - kind: Deployment
    name: loki-table-manager
    template: templates/table-manager/deployment.yaml
    when: [tableManager.enabled]
    tolerations: [tableManager.tolerations, defaults.tolerations, loki.tolerations]
    node-selector: [tableManager.nodeSelector, defaults.nodeSelector, loki.nodeSelector]
    affinity: [tableManager.affinity]
  - kind: Deployment
    name: rollout-operator
    template: charts/rollout_operator/templates/deployment.yaml
    when: [rollout_operator.enabled]
    tolerations: [rollout_operator.tolerations]
    node-selector: [rollout_operator.nodeSelector]
    affinity: [rollout_operator.affinity]

- name: loki
  repositories: ["https://grafana.github.io/helm-charts", "oci://ghcr.io/grafana/helm-charts", "oci://ghcr.io/grafana-community/helm-charts", "https://grafana-community.github.io/helm-charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [6.27.0]
  switches: {enterprise.gelGateway: "true", enterprise.provisioner.enabled: "true", enterprise.tokengen.enabled: "true", gateway.enabled: "true", lokiCanary.enabled: "true", minio.buckets: "true", minio.mode: distributed, minio.users: "true", test.enabled: "true"}
  disabled: [monitoring.selfMonitoring, overridesExporter]
  unrendered: [templates/bloom-builder/deployment-bloom-builder.yaml, templates/bloom-gateway/statefulset-bloom-gateway.yaml, templates/bloom-planner/statefulset-bloom-planner.yaml, templates/compactor/statefulset-compactor.yaml, templates/distributor/deployment-distributor.yaml, templates/index-gateway/statefulset-index-gateway.yaml, templates/ingester/statefulset-ingester-zone-a.yaml, templates/ingester/statefulset-ingester-zone-b.yaml, templates/ingester/statefulset-ingester-zone-c.yaml, templates/ingester/statefulset-ingester.yaml, templates/overrides-exporter/deployment-overrides-exporter.yaml, templates/pattern-ingester/statefulset-pattern-ingester.yaml, templates/querier/deployment-querier.yaml, templates/query-frontend/deployment-query-frontend.yaml, templates/query-scheduler/deployment-query-scheduler.yaml, templates/ruler/statefulset-ruler.yaml, templates/single-binary/statefulset.yaml]
  pods:
  - kind: DaemonSet
    name: loki-canary
    template: templates/loki-canary/daemonset.yaml
    traits: [daemon]
    when: [lokiCanary.enabled]
    tolerations: [lokiCanary.tolerations]
    node-selector: [lokiCanary.nodeSelector]
  - kind: Deployment
    name: loki-gateway
    template: templates/gateway/deployment-gateway-nginx.yaml
    when: [gateway.enabled, "!enterprise.enabled | !enterprise.gelGateway"]
    tolerations: [gateway.tolerations]
    node-selector: [gateway.nodeSelector]
    affinity: [gateway.affinity]
  - kind: Deployment
    name: loki-read
    template: templates/read/deployment-read.yaml
    when: ["!read.legacyReadTarget"]
    tolerations: [read.tolerations]
    node-selector: [read.nodeSelector]
    affinity: [read.affinity]
  - kind: StatefulSet
    name: loki-backend
    template: templates/backend/statefulset-backend.yaml
    when: ["!read.legacyReadTarget"]
    tolerations: [backend.tolerations]
    node-selector: [backend.nodeSelector]
    affinity: [backend.affinity]
  - kind: StatefulSet
    name: loki-chunks-cache
    template: templates/chunks-cache/statefulset-chunks-cache.yaml
    tolerations: [chunksCache.tolerations]
    node-selector: [chunksCache.nodeSelector]
    affinity: [chunksCache.affinity]
  - kind: StatefulSet
    name: loki-results-cache
    template: templates/results-cache/statefulset-results-cache.yaml
    tolerations: [resultsCache.tolerations]
    node-selector: [resultsCache.nodeSelector]
    affinity: [resultsCache.affinity]
  - kind: StatefulSet
    name: loki-write
    template: templates/write/statefulset-write.yaml
    tolerations: [write.tolerations]
    node-selector: [write.nodeSelector]
    affinity: [write.affinity]
  - kind: Pod
    name: loki-helm-test
    template: templates/tests/test-canary.yaml
    traits: [hook, test]
    when: [test.enabled, lokiCanary.enabled]
  - kind: Deployment
    name: grafana-agent-operator
    template: charts/grafana-agent-operator/templates/operator-deployment.yaml
    when: [monitoring.selfMonitoring.grafanaAgent.installOperator]
    tolerations: [grafana-agent-operator.tolerations]
    node-selector: [grafana-agent-operator.nodeSelector]
    affinity: [grafana-agent-operator.affinity]
  - kind: Deployment
    name: minio
    template: charts/minio/templates/deployment.yaml
    when: [minio.enabled, "minio.mode=standalone"]
    tolerations: [minio.tolerations]
    node-selector: [minio.nodeSelector]
    affinity: [minio.affinity]
  - kind: Deployment
    name: rollout-operator
    template: charts/rollout_operator/templates/deployment.yaml
    when: [rollout_operator.enabled]
    tolerations: [rollout_operator.tolerations]
    node-selector: [rollout_operator.nodeSelector]
    affinity: [rollout_operator.affinity]
  - kind: Deployment
    name: enterprise-logs-admin-api
    template: templates/admin-api/deployment-admin-api.yaml
    when: [enterprise.enabled]
    tolerations: [adminApi.tolerations]
    node-selector: [adminApi.nodeSelector]
    affinity: [adminApi.affinity]
  - kind: Deployment
    name: enterprise-logs-gateway
    template: templates/gateway/deployment-gateway-enterprise.yaml
    when: [gateway.enabled, enterprise.enabled, enterprise.gelGateway]
    tolerations: [enterpriseGateway.tolerations]
    node-selector: [enterpriseGateway.nodeSelector]
    affinity: [enterpriseGateway.affinity]
  - kind: Deployment
    name: enterprise-logs-table-manager
    template: templates/table-manager/deployment-table-manager.yaml
    when: [tableManager.enabled]
    tolerations: [tableManager.tolerations]
    node-selector: [tableManager.nodeSelector]
    affinity: [tableManager.affinity]
  - kind: StatefulSet
    name: enterprise-logs-read
    template: templates/read/statefulset-read.yaml
    when: [read.legacyReadTarget]
    tolerations: [read.tolerations]
    node-selector: [read.nodeSelector]
    affinity: [read.affinity]
  - kind: Pod
    name: grafana-agent-test-probe
    template: charts/grafana-agent-operator/templates/tests/test-grafanaagent.yaml
    traits: [hook, test]
    when: [monitoring.selfMonitoring.grafanaAgent.installOperator]
  - kind: Job
    name: minio-post-job
    template: charts/minio/templates/post-job.yaml
    traits: [hook]
    when: [minio.enabled, "minio.buckets | minio.users | minio.policies | minio.customCommands | minio.svcaccts"]
    tolerations: [minio.postJob.tolerations]
    node-selector: [minio.postJob.nodeSelector]
    affinity: [minio.postJob.affinity]
  - kind: Job
    name: enterprise-logs-provisioner
    template: templates/provisioner/job-provisioner.yaml
    traits: [hook]
    when: [enterprise.provisioner.enabled, enterprise.enabled]
    tolerations: [enterprise.provisioner.tolerations]
    node-selector: [enterprise.provisioner.nodeSelector]
    affinity: [enterprise.provisioner.affinity]
  - kind: Job
    name: enterprise-logs-tokengen
    template: templates/tokengen/job-tokengen.yaml
    traits: [hook]
    when: [enterprise.tokengen.enabled, enterprise.enabled]
    tolerations: [enterprise.tokengen.tolerations]
    node-selector: [enterprise.tokengen.nodeSelector]
    affinity: [enterprise.tokengen.affinity]
  - kind: StatefulSet
    name: minio
    template: charts/minio/templates/statefulset.yaml
    when: [minio.enabled, "minio.mode=distributed"]
    tolerations: [minio.tolerations]
    node-selector: [minio.nodeSelector]
    affinity: [minio.affinity]

- name: longhorn
  repositories: ["https://charts.longhorn.io"]
  versions: [1.8.0, 1.12.1]
  switches: {preUpgradeChecker.jobEnabled: "true", preUpgradeChecker.upgradeVersionCheck: "true"}
  disabled: [global.cattle.windowsCluster]
  sections: [".", csi, defaultBackupStore, defaultSettings, global, global.cattle, global.cattle.windowsCluster, global.cattle.windowsCluster.defaultSetting, httproute, image, ingress, longhornDriver, longhornManager, longhornUI, metrics, networkPolicies, openshift, persistence, preUpgradeChecker, privateRegistry, service, serviceAccount]
  other-values: [defaultSettings.systemManagedComponentsNodeSelector, global.cattle.windowsCluster.defaultSetting.systemManagedComponentsNodeSelector, global.cattle.windowsCluster.nodeSelector, global.cattle.windowsCluster.tolerations, persistence.defaultNodeSelector, persistence.shareManagerNodeSelector, persistence.shareManagerTolerations]
  other-keys: [annotations, extraObjects, nameOverride, namespaceOverride]
  pods:
  - kind: DaemonSet
    name: longhorn-manager
    template: templates/daemonset-sa.yaml
    traits: [daemon]
    tolerations: [longhornManager.tolerations, global.tolerations]
    node-selector: [longhornManager.nodeSelector, global.nodeSelector]
    services: [{enables: driver.longhorn.io}, {purpose: storage}]
  - kind: Deployment
    name: longhorn-driver-deployer
    template: templates/deployment-driver.yaml
    tolerations: [longhornDriver.tolerations, global.tolerations]
    node-selector: [longhornDriver.nodeSelector, global.nodeSelector]
  - kind: Deployment
    name: longhorn-ui
    template: templates/deployment-ui.yaml
    tolerations: [longhornUI.tolerations, global.tolerations]
    node-selector: [longhornUI.nodeSelector, global.nodeSelector]
    affinity: [longhornUI.affinity]
  - kind: Job
    name: longhorn-post-upgrade
    template: templates/postupgrade-job.yaml
    traits: [hook]
    tolerations: [longhornManager.tolerations, global.tolerations]
    node-selector: [longhornManager.nodeSelector, global.nodeSelector]
  - kind: Job
    name: longhorn-pre-upgrade
    template: templates/preupgrade-job.yaml
    traits: [hook]
    when: [preUpgradeChecker.jobEnabled, preUpgradeChecker.upgradeVersionCheck]
    tolerations: [longhornManager.tolerations, global.tolerations]
    node-selector: [longhornManager.nodeSelector, global.nodeSelector]
  - kind: Job
    name: longhorn-uninstall
    template: templates/uninstall-job.yaml
    traits: [hook]
    tolerations: [longhornManager.tolerations, global.tolerations]
    node-selector: [longhornManager.nodeSelector, global.nodeSelector]

- name: metallb
  repositories: ["https://metallb.github.io/metallb"]
  versions: [0.16.1]
  switches: {controller.enabled: "true", frrk8s.enabled: "true", speaker.enabled: "true"}
  sections: [".", controller, crds, frr-k8s, frr-k8s.frrk8s, frrk8s, global, networkpolicies, prometheus, rbac, speaker, tls]
  other-keys: [configInline, fullnameOverride, imagePullSecrets, loadBalancerClass, nameOverride]
  pods:
  - kind: DaemonSet
    name: frr-k8s
    template: charts/frr-k8s/templates/controller.yaml
    traits: [daemon, system]
    when: [frrk8s.enabled]
    tolerations: [frr-k8s.frrk8s.tolerations]
    node-selector: [frr-k8s.frrk8s.nodeSelector]
    affinity: [frr-k8s.frrk8s.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
  - kind: DaemonSet
    name: metallb-speaker
    template: templates/speaker.yaml
    traits: [daemon, system]
    when: [speaker.enabled]
    tolerations: [speaker.tolerations]
    node-selector: [speaker.nodeSelector]
    affinity: [speaker.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
  - kind: Deployment
    name: frr-k8s-statuscleaner
    template: charts/frr-k8s/templates/status-cleaner.yaml
    traits: [system]
    when: [frrk8s.enabled]
    tolerations: [frr-k8s.frrk8s.tolerations]
    affinity: [frr-k8s.frrk8s.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    kept: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
  - kind: Deployment
    name: metallb-controller
    template: templates/controller.yaml
    when: [controller.enabled]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: metallb
  repositories: ["https://metallb.github.io/metallb"]
  versions: [0.14.8]
  switches: {controller.enabled: "true", speaker.enabled: "true"}
  sections: [".", controller, crds, frr-k8s, frr-k8s.frrk8s, frrk8s, global, prometheus, rbac, speaker]
  other-values: [frr-k8s.frrk8s.affinity, frr-k8s.frrk8s.nodeSelector, frr-k8s.frrk8s.tolerations]
  other-keys: [configInline, fullnameOverride, imagePullSecrets, loadBalancerClass, nameOverride]
  unrendered: [charts/frr-k8s/templates/controller.yaml, charts/frr-k8s/templates/webhooks.yaml]
  pods:
  - kind: DaemonSet
    name: metallb-speaker
    template: templates/speaker.yaml
    traits: [daemon, system]
    when: [speaker.enabled]
    tolerations: [speaker.tolerations]
    node-selector: [speaker.nodeSelector]
    affinity: [speaker.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
  - kind: Deployment
    name: metallb-controller
    template: templates/controller.yaml
    when: [controller.enabled]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: metrics-server
  repositories: ["https://kubernetes-sigs.github.io/metrics-server", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [3.12.2, 3.13.1]
  sections: [".", addonResizer, apiService, global, hostNetwork, image, metrics, podDisruptionBudget, rbac, service, serviceAccount, serviceMonitor, tls]
  other-keys: [additionalAnnotations, args, commonLabels, defaultArgs, deploymentAnnotations, dnsConfig, extraVolumeMounts, extraVolumes, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, podAnnotations, podLabels, podSecurityContext, readinessProbe, resources, revisionHistoryLimit, schedulerName, securityContext, tmpVolume, topologySpreadConstraints, updateStrategy]
  pods:
  - kind: Deployment
    name: metrics-server
    template: templates/deployment.yaml
    traits: [system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: node-feature-discovery
  repositories: ["oci://registry.k8s.io/nfd/charts", "https://kubernetes-sigs.github.io/node-feature-discovery/charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [0.19.0]
  switches: {gc.enable: "true", master.enable: "true", postDeleteCleanup: "true", worker.enable: "true"}
  sections: [".", gc, global, image, master, prometheus, topologyUpdater, worker]
  other-keys: [featureGates, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, priorityClassName]
  pods:
  - kind: DaemonSet
    name: node-feature-discovery-worker
    template: templates/worker.yaml
    traits: [daemon]
    when: [worker.enable]
    tolerations: [worker.tolerations]
    node-selector: [worker.nodeSelector]
    affinity: [worker.affinity]
    services: [{enables: nvidia.com/gpu}]
  - kind: Deployment
    name: node-feature-discovery-master
    template: templates/master.yaml
    when: [master.enable]
    tolerations: [master.tolerations]
    node-selector: [master.nodeSelector]
    affinity: [master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Deployment
    name: node-feature-discovery-gc
    template: templates/nfd-gc.yaml
    when: [gc.enable]
    tolerations: [gc.tolerations]
    node-selector: [gc.nodeSelector]
    affinity: [gc.affinity]
  - kind: Job
    name: node-feature-discovery-prune
    template: templates/post-delete-job.yaml
    traits: [hook]
    when: [postDeleteCleanup]
    tolerations: [master.tolerations]
    node-selector: [master.nodeSelector]
    affinity: [master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: DaemonSet
    name: node-feature-discovery-topology-updater
    template: templates/topologyupdater.yaml
    traits: [daemon]
    when: [topologyUpdater.enable]
    tolerations: [topologyUpdater.tolerations]
    node-selector: [topologyUpdater.nodeSelector]
    affinity: [topologyUpdater.affinity]

- name: node-feature-discovery
  repositories: ["oci://registry.k8s.io/nfd/charts", "https://kubernetes-sigs.github.io/node-feature-discovery/charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [0.17.1]
  switches: {gc.enable: "true", master.enable: "true", worker.enable: "true"}
  sections: [".", gc, global, image, master, prometheus, topologyUpdater, worker]
  other-keys: [featureGates, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, priorityClassName]
  pods:
  - kind: DaemonSet
    name: node-feature-discovery-worker
    template: templates/worker.yaml
    traits: [daemon]
    when: [worker.enable]
    tolerations: [worker.tolerations]
    node-selector: [worker.nodeSelector]
    affinity: [worker.affinity]
    services: [{enables: nvidia.com/gpu}]
  - kind: Deployment
    name: node-feature-discovery-master
    template: templates/master.yaml
    when: [master.enable]
    tolerations: [master.tolerations]
    node-selector: [master.nodeSelector]
    affinity: [master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: Deployment
    name: node-feature-discovery-gc
    template: templates/nfd-gc.yaml
    when: [gc.enable]
    tolerations: [gc.tolerations]
    node-selector: [gc.nodeSelector]
    affinity: [gc.affinity]
  - kind: Job
    name: node-feature-discovery-prune
    template: templates/post-delete-job.yaml
    traits: [hook]
    tolerations: [master.tolerations]
    node-selector: [master.nodeSelector]
    affinity: [master.affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
  - kind: DaemonSet
    name: node-feature-discovery-topology-updater
    template: templates/topologyupdater.yaml
    traits: [daemon]
    when: [topologyUpdater.enable]
    tolerations: [topologyUpdater.tolerations]
    node-selector: [topologyUpdater.nodeSelector]
    affinity: [topologyUpdater.affinity]

- name: nvidia-device-plugin
  repositories: ["https://nvidia.github.io/k8s-device-plugin"]
  versions: [0.17.0, 0.20.0]
  switches: {devicePlugin.enabled: "true"}
  sections: [".", cdi, config, devicePlugin, gfd, global, image, mps, nfd, nfd.gc, nfd.master, nfd.topologyUpdater, nfd.worker]
  other-values: [nfd.gc.affinity, nfd.gc.nodeSelector, nfd.gc.tolerations, nfd.master.affinity, nfd.master.nodeSelector, nfd.master.tolerations, nfd.worker.affinity, nfd.worker.nodeSelector, nfd.worker.tolerations]
  other-keys: [compatWithCPUManager, deviceDiscoveryStrategy, deviceIDStrategy, deviceListStrategy, failOnInitError, fullnameOverride, gdrcopyEnabled, gdsEnabled, imagePullSecrets, migStrategy, mofedEnabled, nameOverride, namespace, namespaceOverride, noTimestamp, nvidiaDevRoot, nvidiaDriverRoot, podAnnotations, podSecurityContext, resources, runtimeClassName, securityContext, selectorLabelsOverride, sleepInterval, updateStrategy]
  unrendered: [charts/nfd/templates/master.yaml, charts/nfd/templates/nfd-gc.yaml, charts/nfd/templates/post-delete-job.yaml, charts/nfd/templates/worker.yaml]
  pods:
  - kind: DaemonSet
    name: nvidia-device-plugin
    template: templates/daemonset-device-plugin.yml
    traits: [daemon, system]
    when: [devicePlugin.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}}
    services: [{device: nvidia.com/gpu}]
  - kind: DaemonSet
    name: nvidia-device-plugin-mps-control-daemon
    template: templates/daemonset-mps-control-daemon.yml
    traits: [daemon, system]
    when: [devicePlugin.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, nodeSelector: {nvidia.com/mps.capable: "true"}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, nodeSelector: {nvidia.com/mps.capable: "true"}}
  - kind: DaemonSet
    name: node-feature-discovery-topology-updater
    template: charts/nfd/templates/topologyupdater.yaml
    traits: [daemon]
    when: [nfd.topologyUpdater.enable]
    depends-on: [nfd.enabled]
    tolerations: [nfd.topologyUpdater.tolerations]
    node-selector: [nfd.topologyUpdater.nodeSelector]
    affinity: [nfd.topologyUpdater.affinity]
  - kind: DaemonSet
    name: nvidia-device-plugin-gpu-feature-discovery
    template: templates/daemonset-gfd.yml
    traits: [daemon, system]
    when: [gfd.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}}

- name: opentelemetry-collector
  repositories: ["https://open-telemetry.github.io/opentelemetry-helm-charts"]
  versions: [0.116.0, 0.170.0]
  switches: {mode: daemonset}
  sections: [".", global]
  pods:
  - kind: DaemonSet
    name: opentelemetry-collector-agent
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["mode=daemonset"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]
  - kind: Deployment
    name: opentelemetry-collector
    template: templates/deployment.yaml
    when: ["mode=deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: StatefulSet
    name: opentelemetry-collector
    template: templates/statefulset.yaml
    when: ["mode=statefulset"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: opentelemetry-operator
  repositories: ["oci://ghcr.io/open-telemetry/opentelemetry-helm-charts", "https://open-telemetry.github.io/opentelemetry-helm-charts"]
  versions: [0.122.0]
  switches: {admissionWebhooks.certManager.enabled: "true", admissionWebhooks.create: "true"}
  sections: [".", admissionWebhooks, clusterRole, crds, global, manager, pdb, role, testFramework]
  other-keys: [additionalLabels, extraObjects, fullnameOverride, hostUsers, imagePullSecrets, nameOverride, namespaceOverride, priorityClassName, securityContext, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: opentelemetry-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: opentelemetry-operator-cert-manager
    template: templates/tests/test-certmanager-connection.yaml
    traits: [hook, test]
    when: [admissionWebhooks.create, admissionWebhooks.certManager.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: opentelemetry-operator-metrics-test
    template: templates/tests/test-service-connection.yaml
    traits: [hook, test]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Pod
    name: opentelemetry-operator-webhook-test
    template: templates/tests/test-service-connection.yaml
    traits: [hook, test]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: prometheus
  repositories: ["https://prometheus-community.github.io/helm-charts", "oci://ghcr.io/prometheus-community/charts"]
  versions: [27.4.0, 29.27.0]
  switches: {alertmanager.enabled: "true", kube-state-metrics.enabled: "true", prometheus-node-exporter.enabled: "true", prometheus-pushgateway.enabled: "true"}
  sections: [".", alertmanager, configmapReload, global, networkPolicy, prometheus-pushgateway, rbac, server, serviceAccounts]
  other-keys: [alertRelabelConfigs, commonMetaLabels, extraManifests, extraScrapeConfigs, forceNamespace, fullnameOverride, imagePullSecrets, kube-state-metrics, nameOverride, podSecurityPolicy, prometheus-node-exporter, ruleFiles, scrapeConfigFiles, scrapeConfigs, serverFiles]
  pods:
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: charts/prometheus-node-exporter/templates/daemonset.yaml
    traits: [daemon, system]
    when: [prometheus-node-exporter.enabled]
    tolerations: [prometheus-node-exporter.tolerations]
    node-selector: [prometheus-node-exporter.nodeSelector]
    affinity: [prometheus-node-exporter.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: Deployment
    name: prometheus-pushgateway
    template: charts/prometheus-pushgateway/templates/deployment.yaml
    when: [prometheus-pushgateway.enabled, "!prometheus-pushgateway.runAsStatefulSet"]
    tolerations: [prometheus-pushgateway.tolerations]
    node-selector: [prometheus-pushgateway.nodeSelector]
    affinity: [prometheus-pushgateway.affinity]
  - kind: Deployment
    name: prometheus-server
    template: templates/deploy.yaml
    when: ["!server.statefulSet.enabled", "!server.daemonSet.enabled"]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
  - kind: StatefulSet
    name: alertmanager
    template: charts/alertmanager/templates/statefulset.yaml
    when: [alertmanager.enabled]
    tolerations: [alertmanager.tolerations]
    node-selector: [alertmanager.nodeSelector]
    affinity: [alertmanager.affinity]
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: StatefulSet
    name: prometheus-pushgateway
    template: charts/prometheus-pushgateway/templates/statefulset.yaml
    when: [prometheus-pushgateway.enabled, prometheus-pushgateway.runAsStatefulSet]
    tolerations: [prometheus-pushgateway.tolerations]
    node-selector: [prometheus-pushgateway.nodeSelector]
    affinity: [prometheus-pushgateway.affinity]
  - kind: StatefulSet
    name: prometheus-server
    template: templates/deploy.yaml
    when: [server.statefulSet.enabled]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
  - kind: Pod
    name: alertmanager-test-connection
    template: charts/alertmanager/templates/tests/test-connection.yaml
    traits: [hook, test]
    when: [alertmanager.enabled, alertmanager.testFramework.enabled]
  - kind: DaemonSet
    name: prometheus-server
    template: templates/deploy.yaml
    traits: [daemon]
    when: ["!server.statefulSet.enabled", server.daemonSet.enabled]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]

- name: prometheus-adapter
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [4.11.0, 5.3.0]
  sections: [".", certManager, global, hostNetwork, image, podDisruptionBudget, prometheus, rbac, rules, service, serviceAccount, tls]
  other-keys: [customAnnotations, customLabels, deploymentAnnotations, dnsConfig, dnsPolicy, env, extraArguments, extraContainers, extraManifests, extraVolumeMounts, extraVolumes, fullnameOverride, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, psp, readinessProbe, resources, securityContext, startupProbe, strategy, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: prometheus-adapter
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: prometheus-blackbox-exporter
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [9.2.0, 11.17.2]
  switches: {kind: Deployment}
  sections: [".", configReloader, global, image, ingress, networkPolicy, pod, podMonitoring, prometheusRule, service, serviceAccount, serviceMonitor, verticalPodAutoscaler]
  other-keys: [commonLabels, config, configExistingSecretName, configPath, deploymentAnnotations, dnsConfig, dnsPolicy, extraArgs, extraConfigmapMounts, extraContainers, extraEnv, extraEnvFrom, extraEnvFromSecret, extraInitContainers, extraManifests, extraSecretMounts, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, kubeVersionOverride, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podDisruptionBudget, podSecurityContext, priorityClassName, readinessProbe, resources, route, secretAnnotations, securityContext, strategy, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: prometheus-blackbox-exporter
    template: templates/deployment.yaml
    when: ["kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: DaemonSet
    name: prometheus-blackbox-exporter
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["kind=DaemonSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: prometheus-node-exporter
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [4.43.1, 4.56.1]
  sections: [".", global]
  pods:
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]

- name: prometheus-smartctl-exporter
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [0.13.0, 0.17.1]
  switches: {tolerations: "true"}
  sections: [".", common, global, image, prometheusRules, rbac, service, serviceAccount, serviceMonitor]
  other-keys: [annotations, config, extraArgs, extraInstances, fullnameOverride, nameOverride, podAnnotations, podLabels, priorityClassName, resources, updateStrategy]
  pods:
  - kind: DaemonSet
    name: prometheus-smartctl-exporter-0
    template: templates/daemonset.yaml
    traits: [daemon]
    depends-on: [affinity, annotations, config, extraArgs, extraInstances, hostNetwork, nodeSelector, priorityClassName, resources, tolerations]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, operator: Exists}]}

- name: prometheus-snmp-exporter
  repositories: ["oci://ghcr.io/prometheus-community/charts", "https://prometheus-community.github.io/helm-charts"]
  versions: [7.0.0, 9.17.1]
  switches: {kind: Deployment}
  sections: [".", configmapReload, global, image, ingress, rbac, service, serviceAccount, serviceMonitor]
  other-keys: [config, containerSecurityContext, customLabels, envFrom, extraArgs, extraConfigmapMounts, extraInitContainers, extraManifests, extraSecretMounts, extraVolumeMounts, extraVolumes, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podLabels, priorityClassName, readinessProbe, resources, revisionHistoryLimit, route, securityContext, strategy, topologySpreadConstraints]
  pods:
  - kind: Deployment
    name: prometheus-snmp-exporter
    template: templates/deployment.yaml
    when: ["kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: DaemonSet
    name: prometheus-snmp-exporter
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["kind=DaemonSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: promtail
  repositories: ["https://grafana.github.io/helm-charts"]
  versions: [6.15.5, 6.17.1]
  switches: {daemonset.enabled: "true"}
  sections: [".", config, configmap, daemonset, deployment, global, image, networkPolicy, rbac, secret, service, serviceAccount, serviceMonitor, sidecar]
  other-keys: [annotations, containerSecurityContext, defaultVolumeMounts, defaultVolumes, extraArgs, extraContainers, extraEnv, extraEnvFrom, extraObjects, extraPorts, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, hostNetwork, httpPathPrefix, imagePullSecrets, initContainer, livenessProbe, nameOverride, namespace, podAnnotations, podLabels, podSecurityContext, podSecurityPolicy, priorityClassName, readinessProbe, resources, revisionHistoryLimit, updateStrategy]
  pods:
  - kind: DaemonSet
    name: promtail
    template: templates/daemonset.yaml
    traits: [daemon]
    when: [daemonset.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
    services: [{purpose: logs}]
  - kind: Deployment
    name: promtail
    template: templates/deployment.yaml
    when: [deployment.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}

- name: reflector
  repositories: ["oci://ghcr.io/emberstack/helm-charts", "https://emberstack.github.io/helm-charts"]
  versions: [7.1.288, 10.0.63]
  sections: [".", autoscaling, configuration, cron, global, image, rbac, serviceAccount]
  other-keys: [extraEnv, fullnameOverride, healthcheck, imagePullSecrets, livenessProbe, nameOverride, namespaceOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, resources, securityContext, startupProbe, topologySpreadConstraints, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: reflector
    template: templates/deployment.yaml
    when: ["!cron.enabled"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: CronJob
    name: reflector
    template: templates/cron.yaml
    when: [cron.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: reloader
  repositories: ["https://stakater.github.io/stakater-charts", "oci://ghcr.io/stakater/charts"]
  versions: [1.2.2, 2.2.16]
  sections: [".", global, image, kubernetes, reloader, reloader.deployment]
  other-keys: [fullnameOverride, nameOverride, namespace]
  pods:
  - kind: Deployment
    name: reloader
    template: templates/deployment.yaml
    tolerations: [reloader.deployment.tolerations]
    node-selector: [reloader.deployment.nodeSelector]
    affinity: [reloader.deployment.affinity]

- name: rook-ceph
  repositories: ["oci://ghcr.io/rook", "https://charts.rook.io/release"]
  versions: [v1.20.6]
  switches: {csi.installCsiOperator: "true"}
  sections: [".", ceph-csi-operator, ceph-csi-operator.controllerManager, crds, csi, discover, global, image, library, monitoring, rbacAggregate]
  other-values: [discover.nodeAffinity, discover.tolerations]
  other-keys: [annotations, containerSecurityContext, customHostnameLabel, discoverDaemonUdev, imagePullSecrets, obcProvisionerNamePrefix, operatorMetricsBindAddress, operatorPodLabels, priorityClassName, resources, revisionHistoryLimit, useOperatorHostNetwork]
  pods:
  - kind: Deployment
    name: ceph-csi-controller-manager
    template: charts/ceph-csi-operator/templates/deployment.yaml
    when: [csi.installCsiOperator]
    tolerations: [ceph-csi-operator.controllerManager.tolerations]
    node-selector: [ceph-csi-operator.controllerManager.nodeSelector]
  - kind: Deployment
    name: rook-ceph-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    defaults: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
    kept: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}

- name: rook-ceph
  repositories: ["oci://ghcr.io/rook", "https://charts.rook.io/release"]
  versions: [v1.16.4]
  sections: [".", crds, csi, discover, global, image, library, monitoring, rbacAggregate]
  other-values: [csi.cephFSPluginTolerations, csi.cephFSProvisionerTolerations, csi.nfsPluginTolerations, csi.nfsProvisionerTolerations, csi.pluginTolerations, csi.provisionerTolerations, csi.rbdPluginTolerations, csi.rbdProvisionerTolerations, discover.nodeAffinity, discover.tolerations]
  other-keys: [annotations, containerSecurityContext, customHostnameLabel, discoverDaemonUdev, imagePullSecrets, obcProvisionerNamePrefix, operatorMetricsBindAddress, operatorPodLabels, priorityClassName, resources, revisionHistoryLimit, useOperatorHostNetwork]
  pods:
  - kind: Deployment
    name: rook-ceph-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    defaults: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
    kept: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}

- name: sealed-secrets
  repositories: ["https://bitnami.github.io/sealed-secrets", "https://bitnami-labs.github.io/sealed-secrets", "oci://registry-1.docker.io/bitnamicharts"]
  versions: [2.16.1, 2.18.5]
  switches: {createController: "true"}
  sections: [".", containerPorts, global, hostPorts, image, ingress, metrics, networkPolicy, pdb, rbac, service, serviceAccount]
  other-keys: [additionalNamespaces, additionalVolumeMounts, additionalVolumes, args, command, commonAnnotations, commonLabels, containerSecurityContext, customLivenessProbe, customReadinessProbe, customStartupProbe, dnsPolicy, extraDeploy, fullnameOverride, keycutofftime, keyrenewperiod, keyttl, kubeClientBurst, kubeClientQPS, kubeVersion, livenessProbe, logFormat, logLevel, maxRetries, nameOverride, namespace, podAnnotations, podLabels, podSecurityContext, priorityClassName, privateKeyAnnotations, privateKeyLabels, rateLimit, rateLimitBurst, readinessProbe, resources, revisionHistoryLimit, runtimeClassName, startupProbe]
  pods:
  - kind: Deployment
    name: sealed-secrets
    template: templates/deployment.yaml
    when: [createController]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: secrets-store-csi-driver
  repositories: ["https://kubernetes-sigs.github.io/secrets-store-csi-driver/charts"]
  versions: [1.4.6, 1.6.0]
  switches: {linux.crds.enabled: "true", linux.enabled: "true"}
  sections: [".", global, linux, livenessProbe, rbac, syncSecret, windows]
  other-keys: [commonLabels, fullnameOverride, imagePullSecrets, nameOverride, rotationPollInterval, tokenRequests]
  pods:
  - kind: DaemonSet
    name: secrets-store-csi-driver
    template: templates/secrets-store-csi-driver.yaml
    traits: [daemon]
    when: [linux.enabled]
    tolerations: [linux.tolerations]
    node-selector: [linux.nodeSelector]
    affinity: [linux.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{driver: csi-secrets-store}, {driver: secrets-store.csi.k8s.io}, {purpose: storage}]
  - kind: Job
    name: secrets-store-csi-driver-upgrade-crds
    template: templates/crds-upgrade-hook.yaml
    traits: [hook]
    when: [linux.crds.enabled]
    tolerations: [linux.tolerations]
    node-selector: [linux.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: Job
    name: secrets-store-csi-driver-keep-crds
    template: templates/keep-crds-upgrade-hook.yaml
    traits: [hook]
    when: [linux.crds.enabled]
    tolerations: [linux.tolerations]
    node-selector: [linux.nodeSelector]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: DaemonSet
    name: secrets-store-csi-driver-windows
    template: templates/secrets-store-csi-driver-windows.yaml
    traits: [daemon]
    when: [windows.enabled]
    tolerations: [windows.tolerations]
    node-selector: [windows.nodeSelector]
    affinity: [windows.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}}
    services: [{driver: secrets-store.csi.k8s.io}]

- name: silence-operator
  repositories: ["oci://gsoci.azurecr.io/charts/giantswarm"]
  versions: [0.21.0]
  sections: [".", crds, global, image, networkPolicy, podMonitor, rbac, tenancy]
  other-values: [nodeAffinity]
  other-keys: [alertmanagerAddress, alertmanagerDefaultTenant, containerSecurityContext, livenessProbe, nameOverride, namespaceOverride, namespaceSelector, podSecurityContext, priorityClassName, readinessProbe, resources, silenceSelector, strategy]
  pods:
  - kind: Deployment
    name: silence-operator
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: silence-operator
  repositories: ["oci://gsoci.azurecr.io/charts/giantswarm"]
  versions: [0.12.0]
  switches: {sync.enabled: "true"}
  sections: [".", cluster, global, image, initContainer, project, rbac, registry, sync]
  other-keys: [alertmanagerAddress, alertmanagerDefaultTenant, containerSecurityContext, podSecurityContext]
  pods:
  - kind: Deployment
    name: release-name
    template: templates/deployment.yaml
  - kind: CronJob
    name: sync
    template: templates/cronjob.yaml
    when: [sync.enabled]

- name: snapshot-controller
  repositories: ["oci://ghcr.io/piraeusdatastore/helm-charts", "https://piraeus.io/helm-charts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [4.0.1, 5.2.0]
  switches: {controller.enabled: "true"}
  sections: [".", controller, global, webhook]
  other-keys: [volumeGroupSnapshotClasses, volumeSnapshotClasses]
  pods:
  - kind: Deployment
    name: snapshot-controller
    template: templates/deployment_controller.yaml
    when: [controller.enabled]
    tolerations: [controller.tolerations]
    node-selector: [controller.nodeSelector]
    affinity: [controller.affinity]
  - kind: Deployment
    name: conversion-webhook
    template: templates/deployment_webhook.yaml
    when: [webhook.enabled]
    tolerations: [webhook.tolerations]
    node-selector: [webhook.nodeSelector]
    affinity: [webhook.affinity]

- name: spegel
  repositories: ["oci://ghcr.io/spegel-org/helm-charts"]
  versions: [0.7.4]
  switches: {spegel.containerdMirrorAdd: "true"}
  sections: [".", global, grafanaDashboard, image, livenessProbe, service, serviceAccount, serviceMonitor, spegel, verticalPodAutoscaler]
  other-keys: [basicAuthSecretName, commonLabels, daemonsetAnnotations, extraInitContainers, extraVolumes, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podSecurityContext, resources, securityContext, updateStrategy]
  pods:
  - kind: DaemonSet
    name: spegel
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}
  - kind: DaemonSet
    name: spegel-cleanup
    template: templates/post-delete-hook.yaml
    traits: [daemon, hook, system]
    when: [spegel.containerdMirrorAdd]
    tolerations: [tolerations]
    defaults: {tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
  - kind: Pod
    name: spegel-cleanup-wait
    template: templates/post-delete-hook.yaml
    traits: [hook, open]
    when: [spegel.containerdMirrorAdd]

- name: spegel
  repositories: ["oci://ghcr.io/spegel-org/helm-charts"]
  versions: [v0.0.30]
  sections: [".", global, grafanaDashboard, image, service, serviceAccount, serviceMonitor, spegel, verticalPodAutoscaler]
  other-keys: [commonLabels, fullnameOverride, imagePullSecrets, nameOverride, namespaceOverride, podAnnotations, podSecurityContext, resources, securityContext, updateStrategy]
  pods:
  - kind: DaemonSet
    name: spegel
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: tailscale-operator
  repositories: ["https://pkgs.tailscale.com/helmcharts", "oci://ghcr.io/home-operations/charts-mirror"]
  versions: [1.80.2, 1.102.3]
  sections: [".", apiServerProxyConfig, global, ingressClass, oauth, operatorConfig, proxyConfig]
  other-keys: [annotations, imagePullSecrets, loginServer, oauthSecretVolume]
  pods:
  - kind: Deployment
    name: operator
    template: templates/deployment.yaml
    tolerations: [operatorConfig.tolerations]
    node-selector: [operatorConfig.nodeSelector]
    affinity: [operatorConfig.affinity]
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
    kept: {nodeSelector: {kubernetes.io/os: linux}}

- name: tetragon
  repositories: ["oci://ghcr.io/cilium/charts", "https://helm.cilium.io"]
  versions: [1.7.0]
  switches: {tetragon.enabled: "true", tetragonOperator.enabled: "true"}
  sections: [".", crds, export, global, serviceAccount, tetragonOperator]
  other-keys: [daemonSetAnnotations, daemonSetLabelsOverride, extraConfigmapMounts, extraHostPathMounts, extraVolumes, imagePullSecrets, podAnnotations, podLabels, podLabelsOverride, podSecurityContext, priorityClassName, rthooks, selectorLabelsOverride, serviceLabelsOverride, tetragon, updateStrategy]
  unrendered: [templates/rthooks-daemonset.yaml]
  pods:
  - kind: DaemonSet
    name: release-name
    template: templates/daemonset.yaml
    traits: [daemon, system]
    when: [tetragon.enabled]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{operator: Exists}]}
    services: [{purpose: security}]
  - kind: Deployment
    name: operator
    template: templates/operator_deployment.yaml
    when: [tetragonOperator.enabled]
    tolerations: [tetragonOperator.tolerations]
    node-selector: [tetragonOperator.nodeSelector]
    affinity: [tetragonOperator.affinity]

- name: tetragon
  repositories: ["oci://ghcr.io/cilium/charts", "https://helm.cilium.io"]
  versions: [1.2.0]
  switches: {tetragonOperator.enabled: "true"}
  sections: [".", crds, export, global, serviceAccount, tetragonOperator]
  other-keys: [daemonSetAnnotations, daemonSetLabelsOverride, extraConfigmapMounts, extraHostPathMounts, extraVolumes, imagePullSecrets, podAnnotations, podLabels, podLabelsOverride, podSecurityContext, priorityClassName, rthooks, selectorLabelsOverride, serviceLabelsOverride, tetragon, updateStrategy]
  unrendered: [templates/rthooks-daemonset.yaml]
  pods:
  - kind: DaemonSet
    name: release-name
    template: templates/daemonset.yaml
    traits: [daemon, system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{operator: Exists}]}
    services: [{purpose: security}]
  - kind: Deployment
    name: operator
    template: templates/operator_deployment.yaml
    when: [tetragonOperator.enabled]
    tolerations: [tetragonOperator.tolerations]
    node-selector: [tetragonOperator.nodeSelector]
    affinity: [tetragonOperator.affinity]
    defaults: {tolerations: [{operator: Exists}]}

- name: traefik
  repositories: ["https://traefik.github.io/charts", "oci://ghcr.io/traefik/helm", "https://helm.traefik.io/traefik"]
  versions: [34.4.0, 41.3.0]
  switches: {deployment.enabled: "true", deployment.kind: Deployment}
  sections: [".", accessLog, autoscaling, core, deployment, experimental, gateway, gatewayClass, global, hub, image, ingressClass, log, metrics, oci_meta, ocsp, persistence, podDisruptionBudget, providers, rbac, serviceAccount, tracing, updateStrategy]
  other-keys: [additionalArguments, additionalVolumeMounts, api, certResolvers, certificatesResolvers, commonLabels, env, envFrom, extraObjects, fullnameOverride, globalArguments, ingressRoute, instanceLabelOverride, livenessProbe, logs, nameOverride, namespaceOverride, offering_version, podSecurityContext, podSecurityPolicy, ports, priorityClassName, readinessProbe, resources, securityContext, service, serviceAccountAnnotations, startupProbe, tlsOptions, tlsStore, topologySpreadConstraints, versionOverride, volumes]
  pods:
  - kind: Deployment
    name: traefik
    template: templates/deployment.yaml
    when: [deployment.enabled, "deployment.kind=Deployment"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: DaemonSet
    name: traefik
    template: templates/daemonset.yaml
    traits: [daemon]
    when: [deployment.enabled, "deployment.kind=DaemonSet"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: tuppr
  repositories: ["oci://ghcr.io/home-operations/charts"]
  versions: [0.5.0]
  sections: [".", controller, global, image, monitoring, notification, rbac, service, serviceAccount, silences, talosServiceAccount, webhook]
  other-keys: [deploymentAnnotations, env, fullnameOverride, imagePullSecrets, livenessProbe, nameOverride, podAnnotations, podLabels, podSecurityContext, readinessProbe, resources, securityContext, volumeMounts, volumes]
  pods:
  - kind: Deployment
    name: tuppr
    template: templates/deployment.tpl
    traits: [system]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    defaults: {tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: node.kubernetes.io/unschedulable, operator: Exists}]}

- name: vault
  repositories: ["https://helm.releases.hashicorp.com"]
  versions: [0.29.1, 0.34.1]
  disabled: [csi]
  sections: [".", csi, csi.pod, global, serverTelemetry]
  other-values: [csi.pod.affinity, csi.pod.nodeSelector, csi.pod.tolerations]
  other-keys: [fullnameOverride, injector, nameOverride, server, ui]
  unrendered: [templates/csi-daemonset.yaml]
  pods:
  - kind: Deployment
    name: vault-agent-injector
    template: templates/injector-deployment.yaml
    tolerations: [injector.tolerations]
    node-selector: [injector.nodeSelector]
    affinity: [injector.affinity]
  - kind: StatefulSet
    name: vault
    template: templates/server-statefulset.yaml
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
  - kind: Pod
    name: vault-server-test
    template: templates/tests/server-test.yaml
    traits: [hook, test]

- name: vector
  repositories: ["https://helm.vector.dev"]
  versions: [0.38.0, 0.56.0]
  switches: {role: Aggregator}
  sections: [".", autoscaling, daemonSet, global, haproxy, image, ingress, persistence, podDisruptionBudget, podMonitor, psp, rbac, secrets, service, serviceAccount, serviceHeadless, statefulSet]
  other-keys: [args, command, commonLabels, containerPorts, customConfig, dataDir, defaultVolumeMounts, defaultVolumes, dnsConfig, env, envFrom, existingConfigMaps, extraContainers, extraObjects, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, initContainers, lifecycle, livenessProbe, nameOverride, podAnnotations, podLabels, podPriorityClassName, podSecurityContext, priorityClassName, readinessProbe, resources, revisionHistoryLimit, securityContext, startupProbe, topologySpreadConstraints, updateStrategy, workloadResourceAnnotations]
  pods:
  - kind: StatefulSet
    name: vector
    template: templates/statefulset.yaml
    when: ["role=Aggregator"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: DaemonSet
    name: vector
    template: templates/daemonset.yaml
    traits: [daemon]
    when: ["role=Agent"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]
  - kind: Deployment
    name: vector-haproxy
    template: templates/haproxy/deployment.yaml
    when: [haproxy.enabled]
    tolerations: [haproxy.tolerations]
    node-selector: [haproxy.nodeSelector]
    affinity: [haproxy.affinity]
  - kind: Deployment
    name: vector
    template: templates/deployment.yaml
    when: ["role=Stateless-Aggregator"]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: velero
  repositories: ["https://vmware-tanzu.github.io/helm-charts"]
  versions: [8.2.0, 12.1.0]
  switches: {upgradeCRDs: "true"}
  sections: [".", configuration, credentials, global, image, kubectl, metrics, namespace, nodeAgent, podDisruptionBudget, rbac, serviceAccount, upgradeCRDsJob]
  other-keys: [annotations, configMaps, containerSecurityContext, dnsConfig, extraObjects, extraVolumeMounts, extraVolumes, fullnameOverride, hostAliases, initContainers, labels, lifecycle, livenessProbe, nameOverride, podAnnotations, podLabels, podSecurityContext, priorityClassName, readinessProbe, resizePolicy, resources, revisionHistoryLimit, runtimeClassName, schedules, secretAnnotations, securityContext, upgradeJobResources]
  unrendered: [templates/label-namespace/labelnamespace.yaml]
  pods:
  - kind: Deployment
    name: velero
    template: templates/deployment.yaml
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: Job
    name: velero-upgrade-crds
    template: templates/upgrade-crds/upgrade-crds.yaml
    traits: [hook]
    when: [upgradeCRDs]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
  - kind: DaemonSet
    name: node-agent
    template: templates/node-agent-daemonset.yaml
    traits: [daemon]
    when: [deployNodeAgent]
    tolerations: [nodeAgent.tolerations]
    node-selector: [nodeAgent.nodeSelector]
    affinity: [nodeAgent.affinity]
    services: [{annotation: backup.velero.io/backup-volumes}]
  - kind: Job
    name: velero-cleanup-crds
    template: templates/cleanup-crds.yaml
    traits: [hook]
    when: [cleanUpCRDs]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]

- name: victoria-logs-collector
  repositories: ["oci://ghcr.io/victoriametrics/helm-charts", "https://victoriametrics.github.io/helm-charts"]
  versions: [0.3.7]
  sections: [".", global]
  pods:
  - kind: DaemonSet
    name: victoria-logs-collector
    template: templates/server.yaml
    traits: [daemon]
    tolerations: [tolerations]
    node-selector: [nodeSelector]
    affinity: [affinity]
    services: [{purpose: logs}]

- name: victoria-logs-single
  repositories: ["https://victoriametrics.github.io/helm-charts", "oci://ghcr.io/victoriametrics/helm-charts"]
  versions: [0.8.14, 0.13.9]
  switches: {server: "true", server.enabled: "true", server.mode: statefulSet, vector.role: Agent}
  sections: [".", global, vector.haproxy]
  pods:
  - kind: StatefulSet
    name: victoria-logs-single-server
    template: templates/server.yaml
    when: [server.mode, server.enabled]
    depends-on: [server, server.mode]
    tolerations: [server.tolerations]
    node-selector: [server.nodeSelector]
    affinity: [server.affinity]
  - kind: DaemonSet
    name: vector
    template: charts/vector/templates/daemonset.yaml
    traits: [daemon]
    when: [vector.enabled, "vector.role=Agent"]
    tolerations: [vector.tolerations]
    node-selector: [vector.nodeSelector]
    affinity: [vector.affinity]
    services: [{purpose: logs}]
  - kind: Deployment
    name: vector-haproxy
    template: charts/vector/templates/haproxy/deployment.yaml
    when: [vector.enabled, vector.haproxy.enabled]
    tolerations: [vector.haproxy.tolerations]
    node-selector: [vector.haproxy.nodeSelector]
    affinity: [vector.haproxy.affinity]
  - kind: Deployment
    name: vector
    template: charts/vector/templates/deployment.yaml
    when: [vector.enabled, "vector.role=Stateless-Aggregator"]
    tolerations: [vector.tolerations]
    node-selector: [vector.nodeSelector]
    affinity: [vector.affinity]
  - kind: StatefulSet
    name: vector
    template: charts/vector/templates/statefulset.yaml
    when: [vector.enabled, "vector.role=Aggregator"]
    tolerations: [vector.tolerations]
    node-selector: [vector.nodeSelector]
    affinity: [vector.affinity]

- name: victoria-metrics-k8s-stack
  repositories: ["https://victoriametrics.github.io/helm-charts", "oci://ghcr.io/victoriametrics/helm-charts"]
  versions: [0.91.2]
  switches: {alertmanager.enabled: "true", grafana.enabled: "true", grafana.persistence.type: pvc, kube-state-metrics.enabled: "true", prometheus-node-exporter.enabled: "true", syncJob.enabled: "true", victoria-metrics-operator.crds.cleanup.enabled: "true", victoria-metrics-operator.crds.plain: "true", victoria-metrics-operator.enabled: "true", vmagent.enabled: "true", vmalert.enabled: "true", vmsingle.enabled: "true"}
  unrendered: [charts/grafana/templates/statefulset.yaml, charts/grafana/templates/tests/test.yaml, templates/victoria-metrics-operator/vmauth/internal.yaml, templates/victoria-metrics-operator/vmcluster/vmcluster.yaml]
  pods:
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: charts/prometheus-node-exporter/templates/daemonset.yaml
    traits: [daemon, system]
    when: [prometheus-node-exporter.enabled]
    tolerations: [prometheus-node-exporter.tolerations]
    node-selector: [prometheus-node-exporter.nodeSelector]
    affinity: [prometheus-node-exporter.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: grafana
    template: charts/grafana/templates/deployment.yaml
    when: [grafana.enabled, "!grafana.useStatefulSet", "!grafana.persistence.enabled | grafana.persistence.type=pvc"]
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: Deployment
    name: victoria-metrics-operator
    template: charts/victoria-metrics-operator/templates/server.yaml
    when: [victoria-metrics-operator.enabled]
    tolerations: [victoria-metrics-operator.tolerations]
    node-selector: [victoria-metrics-operator.nodeSelector]
    affinity: [victoria-metrics-operator.affinity]
  - kind: VMAgent
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmagent/vmagent.yaml
    traits: [open]
    when: [vmagent.enabled]
  - kind: VMAlert
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmalert/vmalert.yaml
    traits: [open]
    when: [vmalert.enabled]
  - kind: VMAlertmanager
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmalertmanager/vmalertmanager.yaml
    traits: [open]
    when: [alertmanager.enabled]
  - kind: VMSingle
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmsingle/vmsingle.yml
    traits: [open]
    when: [vmsingle.enabled]
  - kind: Job
    name: victoria-metrics-operator-cleanup-hook
    template: charts/victoria-metrics-operator/templates/cleanup.yaml
    traits: [hook]
    when: [victoria-metrics-operator.enabled, victoria-metrics-operator.crds.cleanup.enabled]
    tolerations: [victoria-metrics-operator.tolerations]
    node-selector: [victoria-metrics-operator.nodeSelector]
    affinity: [victoria-metrics-operator.affinity]
  - kind: Job
    name: victoria-metrics-k8s-stack-sync-job
    template: templates/sync-job/job.yaml
    traits: [hook]
    when: [syncJob.enabled]
    tolerations: [syncJob.tolerations]
    node-selector: [syncJob.nodeSelector]
    affinity: [syncJob.affinity]
  - kind: VLAgent
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vlagent/vlagent.yaml
    traits: [daemon, open]
    when: [vlagent.enabled]
  - kind: VLCluster
    name: "victoria-metrics-k8s-stack vlinsert"
    template: templates/victoria-metrics-operator/vlcluster/vlcluster.yaml
    traits: [open]
    when: [vlcluster.enabled]
  - kind: Deployment
    name: grafana-image-renderer
    template: charts/grafana/templates/image-renderer-deployment.yaml
    when: [grafana.enabled, grafana.imageRenderer.enabled]
    tolerations: [grafana.imageRenderer.tolerations]
    node-selector: [grafana.imageRenderer.nodeSelector]
    affinity: [grafana.imageRenderer.affinity]
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: Job
    name: crds-upgrade-crds
    template: charts/victoria-metrics-operator/charts/crds/templates/job.yaml
    traits: [hook]
    when: [victoria-metrics-operator.crds.plain, victoria-metrics-operator.enabled, victoria-metrics-operator.crds.upgrade.enabled]
    tolerations: [victoria-metrics-operator.crds.upgrade.tolerations]
    node-selector: [victoria-metrics-operator.crds.upgrade.nodeSelector]
    affinity: [victoria-metrics-operator.crds.upgrade.affinity]
  - kind: VLSingle
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vlsingle/vlsingle.yml
    traits: [open]
    when: [vlsingle.enabled]
  - kind: VTCluster
    name: "victoria-metrics-k8s-stack insert"
    template: templates/victoria-metrics-operator/vtcluster/vtcluster.yaml
    traits: [open]
    when: [vtcluster.enabled]
  - kind: VTSingle
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vtsingle/vtsingle.yaml
    traits: [open]
    when: [vtsingle.enabled]
  - kind: VMAuth
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmauth/vmauth.yaml
    traits: [open]
    when: [vmauth.enabled]

- name: victoria-metrics-k8s-stack
  repositories: ["https://victoriametrics.github.io/helm-charts", "oci://ghcr.io/victoriametrics/helm-charts"]
  versions: [0.38.0]
  switches: {alertmanager.enabled: "true", grafana.enabled: "true", grafana.persistence.type: pvc, grafana.testFramework.enabled: "true", kube-state-metrics.enabled: "true", prometheus-node-exporter.enabled: "true", victoria-metrics-operator.crds.cleanup.enabled: "true", victoria-metrics-operator.crds.enabled: "true", victoria-metrics-operator.enabled: "true", vmagent.enabled: "true", vmalert.enabled: "true", vmsingle.enabled: "true"}
  disabled: [prometheus-operator-crds]
  unrendered: [charts/grafana/templates/statefulset.yaml, templates/victoria-metrics-operator/vmcluster/vmcluster.yaml]
  pods:
  - kind: DaemonSet
    name: prometheus-node-exporter
    template: charts/prometheus-node-exporter/templates/daemonset.yaml
    traits: [daemon, system]
    when: [prometheus-node-exporter.enabled]
    tolerations: [prometheus-node-exporter.tolerations]
    node-selector: [prometheus-node-exporter.nodeSelector]
    affinity: [prometheus-node-exporter.affinity]
    defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
    kept: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
    services: [{purpose: metrics}]
  - kind: Deployment
    name: grafana
    template: charts/grafana/templates/deployment.yaml
    when: [grafana.enabled, "!grafana.useStatefulSet", "!grafana.persistence.enabled | grafana.persistence.type=pvc"]
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Deployment
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, "!kube-state-metrics.autosharding.enabled"]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: Deployment
    name: victoria-metrics-operator
    template: charts/victoria-metrics-operator/templates/deployment.yaml
    when: [victoria-metrics-operator.enabled]
    tolerations: [victoria-metrics-operator.tolerations]
    node-selector: [victoria-metrics-operator.nodeSelector]
    affinity: [victoria-metrics-operator.affinity]
  - kind: VMAgent
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmagent/vmagent.yaml
    traits: [open]
    when: [vmagent.enabled]
  - kind: VMAlert
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmalert/vmalert.yaml
    traits: [open]
    when: [vmalert.enabled]
  - kind: VMAlertmanager
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/alertmanager/vmalertmanager.yaml
    traits: [open]
    when: [alertmanager.enabled]
  - kind: VMSingle
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmsingle/vmsingle.yml
    traits: [open]
    when: [vmsingle.enabled]
  - kind: Pod
    name: grafana-test
    template: charts/grafana/templates/tests/test.yaml
    traits: [hook, test]
    when: [grafana.enabled, grafana.testFramework.enabled]
    tolerations: [grafana.tolerations]
    node-selector: [grafana.nodeSelector]
    affinity: [grafana.affinity]
  - kind: Job
    name: victoria-metrics-operator-cleanup-hook
    template: charts/victoria-metrics-operator/templates/cleanup.yaml
    traits: [hook]
    when: [victoria-metrics-operator.enabled, victoria-metrics-operator.crds.enabled, victoria-metrics-operator.crds.cleanup.enabled]
    tolerations: [victoria-metrics-operator.tolerations]
    node-selector: [victoria-metrics-operator.nodeSelector]
    affinity: [victoria-metrics-operator.affinity]
  - kind: Deployment
    name: grafana-image-renderer
    template: charts/grafana/templates/image-renderer-deployment.yaml
    when: [grafana.enabled, grafana.imageRenderer.enabled]
    tolerations: [grafana.imageRenderer.tolerations]
    node-selector: [grafana.imageRenderer.nodeSelector]
    affinity: [grafana.imageRenderer.affinity]
  - kind: StatefulSet
    name: kube-state-metrics
    template: charts/kube-state-metrics/templates/deployment.yaml
    when: [kube-state-metrics.enabled, kube-state-metrics.autosharding.enabled]
    tolerations: [kube-state-metrics.tolerations]
    node-selector: [kube-state-metrics.nodeSelector]
    affinity: [kube-state-metrics.affinity]
  - kind: VMAuth
    name: victoria-metrics-k8s-stack
    template: templates/victoria-metrics-operator/vmauth/vmauth.yaml
    traits: [open]
    when: [vmauth.enabled]

- name: vpa
  repositories: ["https://charts.fairwinds.com/stable"]
  versions: [4.7.1, 5.0.0]
  switches: {admissionController.enabled: "true", admissionController.generateCertificate: "true", recommender.enabled: "true", updater.enabled: "true"}
  sections: [".", admissionController, admissionController.certGen, global, metrics-server, rbac, recommender, serviceAccount, tests, updater]
  other-keys: [fullnameOverride, imagePullSecrets, nameOverride, podLabels, priorityClassName]
  pods:
  - kind: Deployment
    name: vpa-admission-controller
    template: templates/admission-controller-deployment.yaml
    when: [admissionController.enabled]
    tolerations: [admissionController.tolerations]
    node-selector: [admissionController.nodeSelector]
    affinity: [admissionController.affinity]
  - kind: Deployment
    name: vpa-recommender
    template: templates/recommender-deployment.yaml
    when: [recommender.enabled]
    tolerations: [recommender.tolerations]
    node-selector: [recommender.nodeSelector]
    affinity: [recommender.affinity]
  - kind: Deployment
    name: vpa-updater
    template: templates/updater-deployment.yaml
    when: [updater.enabled]
    tolerations: [updater.tolerations]
    node-selector: [updater.nodeSelector]
    affinity: [updater.affinity]
  - kind: Pod
    name: vpa-test-crds-available
    template: templates/tests/crds-available.yaml
    traits: [hook, test]
  - kind: Pod
    name: vpa-test-create-vpa
    template: templates/tests/create-vpa.yaml
    traits: [hook, test]
  - kind: Pod
    name: vpa-test-metrics-api-available
    template: templates/tests/metrics.yaml
    traits: [hook, test]
  - kind: Pod
    name: vpa-test-webhook-configuration
    template: templates/tests/webhook.yaml
    traits: [hook, test]
    when: [admissionController.enabled]
  - kind: Job
    name: vpa-admission-certgen
    template: templates/webhooks/jobs/certgen-create.yaml
    traits: [hook]
    when: [admissionController.enabled, admissionController.generateCertificate]
    tolerations: [admissionController.certGen.tolerations]
    node-selector: [admissionController.certGen.nodeSelector]
    affinity: [admissionController.certGen.affinity]
  - kind: Job
    name: vpa-admission-certgen-patch
    template: templates/webhooks/jobs/certgen-patch.yaml
    traits: [hook]
    when: [admissionController.enabled, admissionController.generateCertificate]
    tolerations: [admissionController.certGen.tolerations]
    node-selector: [admissionController.certGen.nodeSelector]
    affinity: [admissionController.certGen.affinity]
  - kind: Deployment
    name: metrics-server
    template: charts/metrics-server/templates/deployment.yaml
    traits: [system]
    when: [metrics-server.enabled]
    tolerations: [metrics-server.tolerations]
    node-selector: [metrics-server.nodeSelector]
    affinity: [metrics-server.affinity]
