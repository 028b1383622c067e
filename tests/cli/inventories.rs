//! Declared, found and partial inventories, and several clusters.

use crate::support::*;

fn eksctl(cluster: &str, taints: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {cluster}}}\nmanagedNodeGroups:\n  - name: ng-1\n    labels: {{dedicated: web}}\n    taints: [{taints}]\n"
    )
}

const TAINT: &str = "{key: dedicated, value: web, effect: NoSchedule}";

#[test]
fn the_nearest_inventory_decides() {
    let selects = pod("a", SELECTOR);
    let open = "pools: [{name: web, labels: {dedicated: web}}]";
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("prod/a.yaml", &selects),
        ("dev/a.yaml", &selects),
        ("dev/cluster-taints.yaml", open),
    ]);
    assert_eq!(repo.findings(&[]), ["unschedulable prod/a.yaml:5"]);
    assert_eq!(
        repo.findings(&["prod/a.yaml"]),
        ["unschedulable prod/a.yaml:5"]
    );
    assert_eq!(
        repo.findings(&["prod", "-i", "dev/cluster-taints.yaml"]),
        NOTHING
    );
}

#[test]
fn a_found_pool_cannot_hide_a_fault_but_is_mentioned() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("a.yaml", &pod("a", SELECTOR)),
        ("fixture.yaml", &eksctl("test", "")),
    ]);
    assert_eq!(repo.findings(&[]), ["unschedulable a.yaml:5"]);
    repo.run(&[])
        .assert_prints("pool ng-1 (fixture.yaml:5) would fit");
}

#[test]
fn a_partial_inventory_needs_a_selector_that_aims_at_a_known_pool() {
    let partial = "partial: true\npools: [{name: big, labels: {dedicated: web, disk: ssd}, taints: ['dedicated=web:NoSchedule']}]";
    let repo = Repo::new(&[
        ("cluster-taints.yaml", partial),
        ("a.yaml", &pod("a", SELECTOR)),
        ("b.yaml", &pod("b", "nodeSelector: {disk: ssd}")),
        ("c.yaml", &pod("c", "nodeSelector: {disk: hdd}")),
        ("d.yaml", &pod("d", "")),
    ]);
    assert_eq!(
        repo.findings(&[]),
        [
            "warning unschedulable a.yaml:5",
            "note unschedulable b.yaml:5"
        ]
    );
}

#[test]
fn a_bad_declared_inventory_exits_2_and_points_at_its_line() {
    let faults = [
        (
            INVENTORY.replace("NoSchedule", "Never"),
            "cluster-taints.yaml:5",
        ),
        (INVENTORY.replace("taints", "tains"), "write `taints`"),
        (
            INVENTORY.replace("name: web", "name: general"),
            "two pools are named",
        ),
        (
            INVENTORY.replace("general", "general\n    count: many"),
            "cluster-taints.yaml:3",
        ),
        ("pools: [".to_owned(), "cluster-taints.yaml:1"),
        ("pools: []".to_owned(), "describes no node pool"),
    ];
    for (inventory, part) in faults {
        Repo::new(&[
            ("cluster-taints.yaml", &inventory),
            ("a.yaml", &pod("a", "")),
        ])
        .run(&["a.yaml"])
        .assert_fails_with(part);
    }
}

#[test]
fn pools_of_different_clusters_are_never_merged() {
    let selects = pod("a", SELECTOR);
    let repo = Repo::new(&[
        ("prod/cluster.yaml", &eksctl("prod", TAINT)),
        ("dev/cluster.yaml", &eksctl("dev", "")),
        ("prod/a.yaml", &selects),
        ("dev/a.yaml", &selects),
        ("shared/a.yaml", &selects),
    ]);
    assert_eq!(
        repo.findings(&[]),
        [
            "warning unschedulable prod/a.yaml:5",
            "note unschedulable shared/a.yaml:5"
        ]
    );

    repo.run(&["init"]).succeeded();
    repo.run(&["init"]).assert_fails_with("exists already");
    assert_eq!(repo.findings(&[]), ["unschedulable prod/a.yaml:5"]);
    assert_eq!(repo.run_json(&[]).json()["findings"][0]["cluster"], "prod");
    assert_eq!(repo.findings(&["--cluster", "dev"]), NOTHING);
    repo.write("unclaimed/a.yaml", &selects);
    assert_eq!(
        repo.findings(&["--cluster", "prod", "unclaimed"]),
        ["unschedulable unclaimed/a.yaml:5"]
    );
    repo.run(&["--cluster", "test"])
        .assert_fails_with("it has dev, prod");
}

#[test]
fn the_inventory_says_what_admission_and_add_ons_do() {
    let gpu = pod("a", "").replace(
        "image: app",
        "image: app, resources: {limits: {nvidia.com/gpu: 1}}",
    );
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ml\n  annotations:\n    scheduler.alpha.kubernetes.io/defaultTolerations: '[{\"operator\": \"Exists\"}]'\n";
    let in_namespace = format!("{}---\n{namespace}", pod("a, namespace: ml", ""));
    let cases = [
        (gpu.clone(), "", "platform: eks"),
        (
            gpu,
            "platform: gke\nadmission: {extended-resources: false}",
            "admission: {extended-resources: true}",
        ),
        (
            in_namespace,
            "admission: {namespace-annotations: false}",
            "",
        ),
        (pod("a", ""), "", "startup-taints: [nvidia.com/*]"),
        (
            pod(
                "a",
                "nodeSelector: {mig: 'on'}\ntolerations: [{key: nvidia.com/gpu, value: '5'}]",
            ),
            "",
            "addon-labels: [mig]",
        ),
        (
            pod(
                "a",
                "nodeName: a\ntolerations: [{key: nvidia.com/gpu, operator: Gt, value: '4'}]",
            ),
            "",
            "feature-gates: [TaintTolerationComparisonOperators]",
        ),
    ];
    for (manifest, refusing, admitting) in cases {
        let status = |settings| {
            let inventory = format!(
                "{settings}\npools: [{{name: gpu, taints: ['nvidia.com/gpu=5:NoSchedule']}}]"
            );
            Repo::new(&[("cluster-taints.yaml", &inventory), ("a.yaml", &manifest)])
                .run(&[])
                .status
        };
        assert_eq!((status(refusing), status(admitting)), (1, 0), "{admitting}");
    }
}

#[test]
fn init_gives_a_cluster_the_folders_of_its_name_and_says_what_is_left() {
    let selects = pod("a", SELECTOR);
    let repo = Repo::new(&[
        ("infra/prod/c.yaml", &eksctl("one", TAINT)),
        ("infra/dev/c.yaml", &eksctl("two", "")),
        ("apps/prod/a.yaml", &selects),
        ("b.yaml", &pod("b", "")),
    ]);
    assert!(
        repo.run(&["init"])
            .succeeded()
            .stderr
            .contains("1 workload with no pools to be judged against (as in b.yaml)")
    );
    assert_eq!(repo.findings(&[]), ["unschedulable apps/prod/a.yaml:5"]);
}

#[test]
fn a_label_of_the_platform_is_a_maybe_unless_no_node_can_have_its_value() {
    let run = |value: &str| {
        Repo::new(&[
            ("cluster-taints.yaml", INVENTORY),
            (
                "a.yaml",
                &pod(
                    "a",
                    &format!("nodeSelector: {{kubernetes.io/arch: {value}}}"),
                ),
            ),
        ])
        .run(&[])
    };
    run("arm64")
        .succeeded()
        .assert_prints("1 workload may or may not have a pool");
    run("x86_64").assert_prints("change the value to \"amd64\"");
}

#[test]
fn a_request_for_an_unknown_number_of_gpus_still_brings_its_toleration() {
    let trainer = pod("a", "").replace(
        "image: app",
        "image: app, resources: {limits: {nvidia.com/gpu: '${GPUS}'}}",
    );
    let inventory = "platform: eks\npools: [{name: gpu, taints: ['nvidia.com/gpu:NoSchedule'], allocatable: {nvidia.com/gpu: 1}}]";
    assert_eq!(
        Repo::new(&[("cluster-taints.yaml", inventory), ("a.yaml", &trainer)]).findings(&[]),
        NOTHING
    );
}

#[test]
fn a_pod_that_is_bound_to_its_node_may_tolerate_everything() {
    let blanket = "tolerations: [{operator: Exists}]";
    assert_eq!(
        findings_in("a.yaml", &pod("a", blanket)),
        ["warning tolerates-everything a.yaml:5"]
    );
    assert_eq!(
        findings_in("a.yaml", &pod("a", &format!("{blanket}\nnodeName: a"))),
        NOTHING
    );
}

#[test]
fn a_pod_that_a_program_creates_or_that_sets_the_cluster_up_gets_no_warning() {
    let generated = pod("a-", "tolerations: [{key: gpu, operator: Exists}]")
        .replace("{name: a-}", "{generateName: a-}");
    assert_eq!(findings_in("a.yaml", &generated), NOTHING);
    let job = workload("Job", "a", "tolerations: [{operator: Exists}]")
        .replace("apps/v1", "batch/v1")
        .replace("{name: a}", "{name: a, namespace: kube-system}");
    assert_eq!(
        findings_in("a.yaml", &job),
        ["note tolerates-everything a.yaml:9"]
    );
}

#[test]
fn a_pod_that_selects_its_nodes_may_tolerate_every_no_schedule_taint() {
    let fields = format!("tolerations: [{{operator: Exists, effect: NoSchedule}}]\n{SELECTOR}");
    assert_eq!(
        findings_in("a.yaml", &pod("a", &fields)),
        ["note tolerates-everything a.yaml:5"]
    );
}

#[test]
fn labels_that_printf_fills_in_are_unknown() {
    let command = "overrideBootstrapCommand: 'ARGS=$(printf -- \"--node-labels=%s\" $LABELS)'";
    let cluster = format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: a}}\nmanagedNodeGroups: [{{name: a, {command}}}]"
    );
    let repo = Repo::new(&[("eks.yaml", &cluster), ("a.yaml", &pod("a", SELECTOR))]);
    assert_eq!(repo.findings(&["-i", "eks.yaml"]), NOTHING);
}
