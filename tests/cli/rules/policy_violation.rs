//! `policy-violation`.

use crate::support::*;

const POOLS: &str = "pools:\n- {name: general, labels: {lifecycle: on-demand}}\n- {name: spot, labels: {lifecycle: spot}}\n- {name: web, labels: {dedicated: web, lifecycle: on-demand}, taints: [dedicated=web:NoSchedule]}\n";

fn with(policy: &str, manifest: &str) -> Repo {
    Repo::new(&[
        ("cluster-taints.yaml", POOLS),
        (".taintlint.yaml", &format!("policies:\n  - {{{policy}}}\n")),
        ("apps/a.yaml", manifest),
    ])
}

#[test]
fn the_edit_for_each_demand_settles_it() {
    for (policy, kind) in [
        ("only-on: [web]", "Deployment"),
        ("never-on: lifecycle=spot", "StatefulSet"),
        ("never-on: [spot]", "Deployment"),
        ("on-all: lifecycle", "DaemonSet"),
        ("only-on: 'lifecycle notin (spot)'", "Deployment"),
    ] {
        let repo = with(policy, &workload(kind, "a", ""));
        assert_eq!(
            repo.findings(&["--select", "policy-violation"]),
            ["policy-violation apps/a.yaml:8"],
            "{policy}"
        );
        repo.run(&["--fix", "--unsafe-fixes"]).succeeded();
    }
}

#[test]
fn an_entry_matches_by_each_field_and_is_reported_if_it_matches_nothing() {
    for (matching, other) in [
        ("kind: Deployment", "kind: Job"),
        ("name: 'a*'", "name: b"),
        ("path: apps", "path: other"),
        ("labels: {app: a}", "labels: app=b"),
    ] {
        let findings = |fields| {
            with(
                &format!("{fields}, never-on: [spot]"),
                &workload("Deployment", "a", ""),
            )
            .findings(&[])
        };
        assert_eq!(findings(matching), ["policy-violation apps/a.yaml:8"]);
        assert_eq!(
            findings(other),
            ["warning policy-violation .taintlint.yaml:2"]
        );
    }
    with("never-on: [spto]", &pod("a", ""))
        .run(&[])
        .assert_prints("no pool is named \"spto\"");
    with("never-on: spot", &pod("a", ""))
        .run(&[])
        .assert_prints("put the name of a pool in a list");
    assert_eq!(
        with("name: b, never-on: [spot]", &pod("a", "")).findings(&["apps"]),
        NOTHING
    );
}

#[test]
fn a_maybe_is_no_violation() {
    assert_eq!(
        with(
            "never-on: [spot]",
            &pod("a", "nodeSelector: {lifecycle: '${KIND}'}")
        )
        .findings(&[]),
        NOTHING
    );
}

#[test]
fn a_pool_of_karpenter_has_nodes_of_both_kinds() {
    let pool = "pools:\n- name: any\n  provisioner: karpenter\n  requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}]\n";
    for policy in [
        "never-on: karpenter.sh/capacity-type=spot",
        "only-on: karpenter.sh/capacity-type=on-demand",
    ] {
        let repo = with(policy, &pod("a", ""));
        repo.write("cluster-taints.yaml", pool);
        repo.run(&[])
            .assert_prints("add `nodeSelector: {karpenter.sh/capacity-type: on-demand}`");
        repo.run(&["--fix", "--unsafe-fixes"]).succeeded();
    }
}

#[test]
fn a_policy_holds_in_the_clusters_that_it_names() {
    let repo = with("cluster: prod, never-on: [spot]", &pod("a", ""));
    repo.write(".taintlint.yaml", repo.read(".taintlint.yaml") + "clusters: [{name: prod, inventory: cluster-taints.yaml}, {name: dev, inventory: cluster-taints.yaml}]");
    let report = repo.run_json(&["--select", "policy-violation"]).json();
    assert_eq!(
        items(&report["findings"])
            .iter()
            .map(|finding| text(&finding["cluster"]))
            .collect::<Vec<_>>(),
        ["prod"]
    );
}

#[test]
fn a_bad_entry_is_an_error_with_its_line() {
    for (policy, cause) in [
        ("name: a", "names no pool"),
        ("only-on: []", "names no pool"),
        ("never-on: 'a b=c'", "no label selector"),
        ("only_on: [a]", "did you mean `only-on`?"),
        ("on-all: {a: b}", "a list of the names of pools"),
    ] {
        let run = with(policy, &pod("a", "")).run(&[]);
        run.assert_fails_with(cause);
        run.assert_fails_with(".taintlint.yaml:2");
    }
}
