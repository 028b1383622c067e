//! Kinds of mistakes that public teams have merged, which a run finds with no config and no declared inventory.

use crate::support::*;

const MASTER: &str = "tolerations: [{key: node-role.kubernetes.io/master, operator: Exists}]";
const CONTROL_PLANE: &str =
    "tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]";

fn log_agent(fields: &str) -> String {
    workload("DaemonSet", "logs", fields).replace("image: app", "image: fluent/fluent-bit:3")
}

#[test]
fn the_variables_of_an_installer_show_the_taint_of_a_k3s_server() {
    for variables in [
        "server_config:\n  write-kubeconfig-mode: 644\n  node-taint: ['node-role.kubernetes.io/control-plane:NoSchedule']\n",
        "server_args: >-\n  --tls-san a\n  --node-taint 'node-role.kubernetes.io/control-plane:NoSchedule'\n",
    ] {
        let findings = |manifest: &str| {
            Repo::new(&[("vars.yml", variables), ("a.yaml", manifest)]).findings(&[])
        };
        assert_eq!(
            findings(&pod("a", MASTER)),
            ["warning deprecated-key a.yaml:5"]
        );
        assert_eq!(
            findings(&pod(
                "a",
                "nodeSelector: {node-role.kubernetes.io/control-plane: 'true'}"
            )),
            ["warning unschedulable a.yaml:5"]
        );
        assert_eq!(findings(&log_agent(CONTROL_PLANE)), NOTHING);
    }
}

#[test]
fn a_talos_patch_shows_that_the_control_plane_keeps_its_taint() {
    let findings = |is_shared: bool, fields| {
        let patch = format!("cluster:\n  allowSchedulingOnControlPlanes: {is_shared}\n");
        Repo::new(&[("patch.yaml", &patch), ("a.yaml", &log_agent(fields))]).findings(&[])
    };
    assert_eq!(findings(false, ""), ["warning daemonset-gap a.yaml:8"]);
    assert_eq!(findings(false, CONTROL_PLANE), NOTHING);
    assert_eq!(findings(true, ""), NOTHING);
}

const POOLS: &str = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a}\nmanagedNodeGroups:\n- name: general\n- name: builds\n  labels: {team: linux-builds}\n  taints: [{key: team, value: linux-builds, effect: NoSchedule}, {key: spot, value: 'true', effect: NoSchedule}]\n";

#[test]
fn a_toleration_shows_which_found_pool_a_selector_was_meant_for() {
    let findings = |fields: &str| {
        Repo::new(&[("eks.yaml", POOLS), ("a.yaml", &pod("a", fields))]).findings(&[])
    };
    let selector = "nodeSelector: {team: linux}";
    assert_eq!(
        findings(&format!(
            "{selector}\ntolerations: [{{key: team, value: linux-builds}}]"
        )),
        ["warning selector-mismatch a.yaml:5"]
    );
    assert_eq!(findings(selector), NOTHING);
}

#[test]
fn values_that_tolerate_all_the_taints_of_one_pool_need_its_selector() {
    let findings = |other: &str| {
        let values = format!(
            "{{tolerations: [{{key: team, value: linux-builds}}, {{key: {other}, operator: Exists}}]}}"
        );
        let release = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: a}}\nspec:\n  chart: {{spec: {{chart: a}}}}\n  values: {values}\n"
        );
        Repo::new(&[("eks.yaml", POOLS), ("a.yaml", &release)]).findings(&[])
    };
    assert_eq!(
        findings("spot"),
        ["warning toleration-without-selector a.yaml:6"]
    );
    assert_eq!(findings("node-role.kubernetes.io/control-plane"), NOTHING);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_that_needs_values_is_rendered_with_those_beside_it() {
    let template = pod(
        "{{ required \"a name\" .Values.name }}",
        "nodeAffinity: {a: b}",
    );
    let repo = Repo::new(&[
        (
            "shop/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
        ),
        ("shop/templates/a.yaml", &template),
        ("shop/values-prod.yaml", "name: a\n"),
    ]);
    assert!(
        repo.findings(&[])
            .contains(&"misplaced-field shop/templates/a.yaml:5".to_owned())
    );
}

#[test]
#[ignore = "needs helm"]
fn a_component_that_tolerates_another_value_than_the_rest_splits_the_release() {
    let repo = Repo::new(&[
        (
            ".taintlint.yaml",
            "renders: [{chart: shop, values: [prod.yaml]}]",
        ),
        (
            "shop/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
        ),
    ]);
    for name in ["a", "b", "c"] {
        repo.write(
            &format!("shop/templates/{name}.yaml"),
            pod(
                name,
                &format!("tolerations: {{{{ toJson .Values.{name}.tolerations }}}}"),
            ),
        );
    }
    let both = "{tolerations: [{key: team, value: x}, {key: team, value: z}]}";
    let splits = |third: &str| {
        repo.write("prod.yaml", format!("a: {both}\nb: {both}\nc: {third}\n"));
        repo.findings(&["--select=split-release"])
    };
    assert_eq!(
        splits("{tolerations: [{key: team, value: z}]}"),
        ["warning split-release prod.yaml:1"]
    );
    assert_eq!(
        splits("{tolerations: [{key: team, operator: Exists}]}"),
        NOTHING
    );
}

#[test]
fn a_policy_that_spares_daemon_sets_leaves_their_gaps_certain() {
    let findings = |owner: &str| {
        let condition = format!(
            "{{key: '{{{{ request.object.metadata.ownerReferences[].kind }}}}', operator: AllNotIn, value: [{owner}]}}"
        );
        let mutate = "{patchesJson6902: '[{op: add, path: /spec/tolerations/-, value: {key: dedicated, operator: Exists}}]'}";
        let policy = format!(
            "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {{name: a}}\nspec:\n  rules:\n  - match: {{resources: {{kinds: [Pod]}}}}\n    preconditions: {{all: [{condition}]}}\n    mutate: {mutate}\n"
        );
        Repo::new(&[
            ("cluster-taints.yaml", INVENTORY),
            ("policy.yaml", &policy),
            ("a.yaml", &log_agent("")),
            ("b.yaml", &pod("b", FITS_WEB)),
        ])
        .findings(&[])
    };
    assert_eq!(findings("DaemonSet"), ["warning daemonset-gap a.yaml:8"]);
    assert_eq!(findings("Job"), NOTHING);
}
