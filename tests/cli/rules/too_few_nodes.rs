//! `too-few-nodes`.

use crate::samples::capacity::*;
use crate::support::NOTHING;
use crate::support::Repo;
use crate::support::workload;
use serde_json::json;

#[test]
fn a_label_key_that_differs_for_each_replica_limits_nothing() {
    let each_alone = APART.replace(
        "[{top",
        "[{matchLabelKeys: [apps.kubernetes.io/pod-index], top",
    );
    let with = |pod| {
        reported(
            "[{name: a, count: 1}]",
            &[app("StatefulSet", "web", "replicas: 3", pod)],
        )
    };
    assert_eq!(with(APART), ["too-few-nodes"]);
    assert_eq!(with(&each_alone), NOTHING);
}

#[test]
fn a_pool_of_several_zones_has_no_others_but_karpenters_nodes_may() {
    let apart = APART.replace("kubernetes.io/hostname", "topology.kubernetes.io/zone");
    let with = |pools| reported(pools, &[app("StatefulSet", "web", "replicas: 3", &apart)]);
    let zones = "[{name: a, requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}]";
    assert_eq!(with(zones), ["too-few-nodes"]);
    assert_eq!(
        with(
            "[{name: a, node: true, labels: {topology.kubernetes.io/zone: a, karpenter.sh/nodepool: a}}]"
        ),
        NOTHING
    );
    let beside_tainted = zones.replace("}]}]", "}]}, {name: b, count: 1, labels: {topology.kubernetes.io/zone: b}, taints: ['x:NoSchedule']}]");
    let spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
    assert_eq!(
        reported(&beside_tainted, &[web("replicas: 6", spread)]),
        NOTHING
    );
}

#[test]
fn a_gke_pool_has_its_size_in_each_zone() {
    let count = |size: &str| {
        let pool = format!(
            "resource \"google_container_node_pool\" \"p\" {{\n  name = \"p\"\n  node_locations = [\"r-a\", \"r-b\"]\n{size}\n}}\n"
        );
        Repo::new(&[("main.tf", &pool)])
            .run_json(&["inventory", "main.tf"])
            .json()["pools"][0]["count"]
            .clone()
    };
    assert_eq!(count("node_count = 3"), 6);
    assert_eq!(
        count("node_count = 3\nautoscaling {\nmax_node_count = 5\n}"),
        10
    );
    assert_eq!(
        count("node_count = 3\nautoscaling {\nmax_node_count = var.most\n}"),
        json!(null)
    );
}

#[test]
fn a_pool_that_is_one_node_has_room_for_one_replica_that_keeps_apart() {
    let shy = [app("StatefulSet", "web", "replicas: 2", APART)];
    assert_eq!(reported("[{name: a, node: true}]", &shy), ["too-few-nodes"]);
}

#[test]
fn workloads_on_bounded_pools_must_fit_together_and_what_if_removes_a_pool() {
    let sized = |kind, name, cpu: &str| {
        workload(kind, name, "").replace(
            "image: app",
            &format!("image: app, resources: {{requests: {{cpu: {cpu}}}}}"),
        )
    };
    let pool = |name| {
        format!("- {{name: {name}, labels: {{pool: {name}}}, count: 1, allocatable: {{cpu: 4}}}}\n")
    };
    let repo = Repo::new(&[
        (
            "cluster-taints.yaml",
            &format!("pools:\n{}{}", pool("one"), pool("two")),
        ),
        ("a.yaml", &sized("StatefulSet", "a", "2")),
        ("b.yaml", &sized("StatefulSet", "b", "2")),
    ]);
    let removal = repo.run(&["what-if", "--remove-pool", "two"]).succeeded();
    removal.assert_prints("Only moves (2)");
    removal.assert_prints("the other pools have room");
    repo.write("agent.yaml", sized("DaemonSet", "agent", "100m"));
    let removal = repo.run(&["what-if", "--remove-pool", "two"]);
    removal.assert_prints("Short of room (2)");
    assert_eq!((removal.status, repo.findings(&[]).len()), (1, 0));
    repo.write("cluster-taints.yaml", format!("pools:\n{}", pool("one")));
    assert_eq!(
        repo.findings(&[]),
        ["warning too-few-nodes cluster-taints.yaml:2"]
    );
    repo.run(&["what-if", "--remove-pool", "one"])
        .assert_prints("Left with no pool (2)");
    repo.run(&["what-if", "--remove-pool", "two"])
        .assert_fails_with("no pool named");
}
