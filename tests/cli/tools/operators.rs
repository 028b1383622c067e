//! How the kinds of operators, and the config's own, give their pods a placement.

use crate::support::{Repo, items};

const ONE_POOL: &str =
    "platform: eks\npools: [{name: a, labels: {team: a}, taints: ['team:NoSchedule']}]\n";
const GPU_POOL: &str = "platform: eks\npools: [{name: a, taints: ['nvidia.com/gpu:NoSchedule']}]\n";
const TEAM: &str = "tolerations: [{key: team, operator: Exists}]";
const OTHER: &str = "tolerations: [{key: other, operator: Exists}]";

/// For each pod that is judged, whether the one pool takes it.
fn verdicts(
    pools: &str,
    config: &str,
    api_version: &str,
    kind: &str,
    spec: &str,
) -> Vec<&'static str> {
    let object = format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}}}\n"
    );
    let repo = Repo::new(&[
        ("cluster-taints.yaml", pools),
        (".taintlint.yaml", config),
        ("a.yaml", &object),
    ]);
    let report = repo.run_json(&["matrix"]).json();
    items(&report["workloads"])
        .iter()
        .map(crate::samples::pools::verdict)
        .collect()
}

#[test]
fn operators_pods_are_found_where_their_kinds_keep_them() {
    for (api_version, kind, path) in [
        ("serving.kserve.io/v1beta1", "InferenceService", "predictor"),
        (
            "actions.github.com/v1alpha1",
            "AutoscalingRunnerSet",
            "template.spec",
        ),
        (
            "operator.victoriametrics.com/v1beta1",
            "VMCluster",
            "vmstorage",
        ),
        (
            "flink.apache.org/v1beta1",
            "FlinkDeployment",
            "taskManager.podTemplate.spec",
        ),
        (
            "rabbitmq.com/v1beta1",
            "RabbitmqCluster",
            "override.statefulSet.spec.template.spec",
        ),
        ("k8s.keycloak.org/v2alpha1", "Keycloak", "scheduling"),
        ("ceph.rook.io/v1", "CephObjectStore", "gateway.placement"),
        (
            "gateway.envoyproxy.io/v1alpha1",
            "EnvoyProxy",
            "provider.kubernetes.envoyDeployment.pod",
        ),
        ("acid.zalan.do/v1", "postgresql", ""),
        ("platform.confluent.io/v1beta1", "Kafka", "podTemplate"),
    ] {
        for (key, status) in [("team", 0), ("other", 1)] {
            let mut spec = format!("{{tolerations: [{{key: {key}, operator: Exists}}]}}");
            for step in path.rsplit('.').filter(|step| !step.is_empty()) {
                spec = format!("{{{step}: {spec}}}");
            }
            let repo = Repo::new(&[
                (
                    "cluster-taints.yaml",
                    "pools: [{name: a, taints: ['team:NoSchedule']}]\n",
                ),
                (
                    "a.yaml",
                    &format!(
                        "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}\n"
                    ),
                ),
            ]);
            assert_eq!(
                repo.run(&["--select", "unschedulable"]).status,
                status,
                "{kind}"
            );
        }
    }
}

#[test]
fn rook_gives_each_daemon_the_placement_named_all() {
    let affinity = |team| {
        format!(
            "nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: \
             {{nodeSelectorTerms: [{{matchExpressions: [{{key: team, operator: In, values: [{team}]}}]}}]}}}}"
        )
    };
    let (own, foreign) = (affinity("a"), affinity("b"));
    for (placement, expected) in [
        (format!("all: {{{OTHER}}}"), &["no"][..]),
        (format!("all: {{{TEAM}}}, mon: {{{OTHER}}}"), &["yes"]),
        (
            format!("all: {{{TEAM}, {foreign}}}, mon: {{{OTHER}}}"),
            &["no"],
        ),
        (
            format!("all: {{{TEAM}, {foreign}}}, mon: {{{own}}}"),
            &["yes"],
        ),
        // The monitors have no placement, and so no toleration either.
        (format!("osd: {{{own}}}"), &["no", "no"]),
    ] {
        let spec = format!("placement: {{{placement}}}");
        assert_eq!(
            verdicts(ONE_POOL, "", "ceph.rook.io/v1", "CephCluster", &spec),
            expected,
            "{spec}"
        );
    }
}

#[test]
fn spark_adds_a_pods_tolerations_to_those_of_its_template() {
    let spark = |spec: &str| {
        verdicts(
            ONE_POOL,
            "",
            "sparkoperator.k8s.io/v1beta2",
            "SparkApplication",
            spec,
        )
    };
    assert_eq!(
        spark(&format!(
            "driver: {{{OTHER}, template: {{spec: {{{TEAM}}}}}}}"
        )),
        ["yes"]
    );
    assert_eq!(spark(&format!("driver: {{{OTHER}}}")), ["no"]);
    assert!(
        spark("driver: {cores: 1}, sparkConf: {spark.kubernetes.driver.podTemplateFile: a.yaml}")
            .is_empty()
    );
}

#[test]
fn a_row_of_the_config_says_all_that_a_built_in_one_can() {
    for (pools, row, spec, expected) in [
        (
            ONE_POOL,
            "only-if: spec.on",
            "pod: {}, 'on': true".to_owned(),
            &["no"][..],
        ),
        (
            ONE_POOL,
            "only-if: spec.on",
            "pod: {}, 'on': false".to_owned(),
            &[],
        ),
        (ONE_POOL, "inherits: true", "pod: {}".to_owned(), &["maybe"]),
        (
            ONE_POOL,
            "replaced: {with: [spec.patch]}",
            "pod: {}, patch: a".to_owned(),
            &[],
        ),
        (
            ONE_POOL,
            "defaults: [spec.all]",
            format!("pod: {{}}, all: {{{TEAM}}}"),
            &["yes"],
        ),
        (
            ONE_POOL,
            "defaults: [spec.all]",
            format!("pod: {{{OTHER}}}, all: {{{TEAM}}}"),
            &["no"],
        ),
        (
            ONE_POOL,
            "defaults: [spec.all], adds-tolerations: true",
            format!("pod: {{{OTHER}}}, all: {{{TEAM}}}"),
            &["yes"],
        ),
        (
            ONE_POOL,
            "overrides: [spec.all]",
            format!("pod: {{{TEAM}}}, all: {{{OTHER}}}"),
            &["no"],
        ),
        (GPU_POOL, "gpu: gpus", "pod: {gpus: 1}".to_owned(), &["yes"]),
        (GPU_POOL, "gpu: gpus", "pod: {gpus: 0}".to_owned(), &["no"]),
        (
            GPU_POOL,
            "containers: [app]",
            "pod: {app: {resources: {limits: {nvidia.com/gpu: 1}}}}".to_owned(),
            &["yes"],
        ),
    ] {
        let config =
            format!("workloads: [{{group: example.com, kind: Cache, pods: [spec.pod], {row}}}]\n");
        assert_eq!(
            verdicts(pools, &config, "example.com/v1", "Cache", &spec),
            expected,
            "{row}: {spec}"
        );
    }
}

#[test]
fn a_kafkas_placement_counts_only_for_a_node_pool_that_has_none() {
    let kafka = format!(
        "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nmetadata: {{name: a}}\nspec: {{kafka: {{template: {{pod: {{{OTHER}}}}}}}}}\n"
    );
    for (cluster, template, status) in [
        ("a", String::new(), 1),
        ("b", String::new(), 0),
        ("a", format!("template: {{pod: {{{TEAM}}}}}"), 0),
    ] {
        let pool = format!(
            "apiVersion: kafka.strimzi.io/v1\nkind: KafkaNodePool\n\
             metadata: {{name: b, labels: {{strimzi.io/cluster: {cluster}}}}}\nspec: {{replicas: 3, {template}}}\n"
        );
        let repo = Repo::new(&[
            ("cluster-taints.yaml", ONE_POOL),
            ("kafka.yaml", &kafka),
            ("pool.yaml", &pool),
        ]);
        assert_eq!(
            repo.run(&["--select", "unschedulable"]).status,
            status,
            "{pool}"
        );
    }
}

#[test]
fn a_workflow_that_refers_to_a_template_is_judged_on_what_it_says_itself() {
    for (fields, expected) in [
        ("nodeSelector: {team: a}", "maybe"),
        ("nodeSelector: {team: b}", "no"),
        (TEAM, "yes"),
    ] {
        let spec = format!(
            "workflowTemplateRef: {{name: b}}, templates: [{{name: c, container: {{}}}}], {fields}"
        );
        assert_eq!(
            verdicts(ONE_POOL, "", "argoproj.io/v1alpha1", "Workflow", &spec),
            [expected]
        );
    }
}
