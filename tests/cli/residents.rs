//! An inventory's residents, its amendments, the grouping of a dump, and `inventory --check`.

use serde_json::json;

use crate::support::{FITS_WEB, INVENTORY, NOTHING, Repo, SELECTOR, list, pod, workload};

const RESIDENTS: &str = "residents:
- {kind: Deployment, namespace: db, name: operator, nodeSelector: {dedicated: web}, tolerations: [{key: dedicated, value: web}]}
- {kind: Deployment, name: stuck, nodeSelector: {dedicated: none}, tolerations: [{operator: Exists}]}
";

#[test]
fn a_resident_is_judged_only_when_the_pools_change() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", &format!("{INVENTORY}{RESIDENTS}")),
        ("a.yaml", &pod("a", "")),
    ]);
    assert_eq!(repo.findings(&[]), NOTHING);
    repo.run(&["what-if", "kubectl taint nodes web a=b:NoSchedule"])
        .assert_prints("Deployment db/operator: loses web");
    repo.commit();
    repo.write(
        "cluster-taints.yaml",
        format!("{INVENTORY}{RESIDENTS}").replace("=web:", "=shop:"),
    );
    assert_eq!(
        repo.findings(&["--since=main"]),
        ["warning lost-pool cluster-taints.yaml:5"]
    );
}

#[test]
fn a_workload_that_leaves_with_its_pool_is_no_loss() {
    let repo = Repo::new(&[
        (
            "cluster-taints.yaml",
            &format!("{INVENTORY}{RESIDENTS}").replace("namespace: db, ", ""),
        ),
        ("a.yaml", &workload("Deployment", "operator", FITS_WEB)),
    ]);
    repo.commit();
    repo.write(
        "cluster-taints.yaml",
        format!("pools: [{{name: general}}]\n{RESIDENTS}").replace("namespace: db, ", ""),
    );
    repo.write("a.yaml", pod("a", ""));
    assert_eq!(repo.findings(&["--since=main"]), NOTHING);
}

#[test]
fn a_release_with_no_chart_gets_its_real_pods() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: own, namespace: db}\nspec: {chart: {spec: {chart: own}}}\n";
    let resident = format!(
        "residents:\n- {{kind: StatefulSet, namespace: db, name: own-db, deployer: HelmRelease/db/own, {SELECTOR}}}\n"
    );
    let repo = Repo::new(&[
        ("cluster-taints.yaml", &format!("{INVENTORY}{resident}")),
        ("release.yaml", release),
    ]);
    assert_eq!(repo.findings(&[]), ["warning unschedulable release.yaml:2"]);
    repo.write(
        "release.yaml",
        release.replace(
            "spec: {chart",
            "spec: {values: {tolerations: [{key: dedicated, value: web}]}, chart",
        ),
    );
    assert_eq!(repo.findings(&[]), NOTHING);
}

#[test]
fn a_second_file_reserves_an_imported_pool() {
    let amendment = "pools: [{name: web, namespaces: [shop], count: 2}]\n";
    let repo = Repo::new(&[
        ("pools.yaml", INVENTORY),
        ("more.yaml", amendment),
        ("a.yaml", &pod("a, namespace: other", FITS_WEB)),
    ]);
    assert_eq!(
        repo.findings(&["-i", "pools.yaml", "-i", "more.yaml", "a.yaml"]),
        ["reserved-pool a.yaml:6"]
    );
    let pools = repo
        .run_json(&["inventory", "more.yaml", "pools.yaml"])
        .json();
    assert_eq!(
        (&pools["pools"][1]["count"], &pools["pools"][2]),
        (&json!(2), &json!(null))
    );
}

fn dump(web_taint: &str) -> String {
    let node = |name: &str, labels: &str, taint: &str| {
        json!({"apiVersion": "v1", "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, labels: "web"}},
        "spec": {"taints": taint.split_terminator(' ').map(|value| json!({"key": "dedicated", "value": value, "effect": "NoSchedule"})).collect::<Vec<_>>()}})
    };
    list([
        node("a", "kubernetes.io/os", ""),
        node("b", "dedicated", web_taint),
        node("c", "dedicated", web_taint),
    ])
    .replace("os\":\"web", "os\":\"linux")
}

#[test]
fn a_dump_is_grouped_and_compared() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("same.json", &dump("web")),
        ("changed.json", &dump("shop")),
    ]);
    let pools = repo.run_json(&["inventory", "--group", "same.json"]).json();
    assert_eq!(
        (&pools["pools"][1]["name"], &pools["pools"][1]["count"]),
        (&json!("web"), &json!(2))
    );
    repo.run(&["inventory", "--check", "same.json"]).succeeded();
    let check = repo.run(&["inventory", "--check", "changed.json"]);
    check.assert_prints("Pool web has the taint dedicated=shop:NoSchedule only in the cluster.");
    assert_eq!(check.status, 1);
    repo.run(&["inventory", "--check"])
        .assert_fails_with("pass --live");
    repo.run(&["inventory", "same.json", "-o", "changed.json"])
        .assert_fails_with("name another file");
}

#[test]
fn live_says_that_it_needs_kubectl() {
    let repo = Repo::new(&[]);
    crate::support::Run::of(
        repo.command(&["inventory", "--live"])
            .env("PATH", repo.path("")),
        "",
    )
    .assert_fails_with("kubectl is not installed");
}
