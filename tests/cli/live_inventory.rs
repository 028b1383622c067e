//! `inventory --live` and `init --live`, against a real control plane.

use serde_json::{Value, json};

use crate::control_plane::{ControlPlane, wait_for};
use crate::support::{Repo, items, list, text, workload};

const SECRET: &str = "hunter2";
const WRITE: [&str; 4] = ["inventory", "--live", "-o", "cluster-taints.yaml"];

fn definition(group: &str, kind: &str, plural: &str, scope: &str) -> String {
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": format!("{plural}.{group}")},
        "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": [version]}}).to_string()
}

fn node(name: &str, group: &str, memory: &str) -> Value {
    let labels = json!({"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": name, "eks.amazonaws.com/nodegroup": group, "eks.amazonaws.com/nodegroup-image": name, "team": group});
    let taints = if group == "web" {
        json!([{"key": "team", "value": "web", "effect": "NoSchedule"}])
    } else {
        json!([])
    };
    let resources = json!({"cpu": "4", "memory": memory, "pods": "110"});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels, "annotations": {"note": SECRET}},
        "spec": {"taints": taints}, "status": {"capacity": resources, "allocatable": resources}})
}

fn status(groups: &[&str]) -> String {
    let groups: Vec<Value> = groups.iter().map(|name| json!({"name": format!("eks-{name}-0ac2b4e6-1111-2222-3333-444455556666"), "health": {"maxSize": 5}})).collect();
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "cluster-autoscaler-status", "namespace": "kube-system"},
        "data": {"status": json!({"autoscalerStatus": "Running", "nodeGroups": groups}).to_string()}}).to_string()
}

fn cluster() -> ControlPlane {
    let mut plane = ControlPlane::start();
    plane.add_nodes(&[
        node("ip-10-0-0-1", "general", "15985432Ki"),
        node("ip-10-0-0-2", "general", "15985436Ki"),
        node("ip-10-0-0-3", "web", "16Gi"),
    ]);
    plane.start_controllers();
    plane.apply(&definition(
        "karpenter.sh",
        "NodePool",
        "nodepools",
        "Cluster",
    ));
    plane.apply("apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: gpu}\nspec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}\n");
    plane.apply(&status(&["general", "web"]));
    let container = format!(
        "containers: [{{name: app, image: app, args: [{SECRET}], env: [{{name: A, value: {SECRET}}}], resources: {{requests: {{cpu: 250m}}}}}}]"
    );
    let shop = workload(
        "Deployment",
        "shop",
        "nodeSelector: {team: web}\ntolerations: [{key: team, value: web}]",
    );
    plane.apply(
        &shop
            .replace("containers: [{name: app, image: app}]", &container)
            .replace(
                "{name: shop}",
                "{name: shop, annotations: {meta.helm.sh/release-name: store}}",
            ),
    );
    plane.apply(&workload(
        "DaemonSet",
        "agent",
        "tolerations: [{operator: Exists}]",
    ));
    wait_for("the pods", || (plane.all("pods").len() == 4).then_some(()));
    plane
}

#[test]
#[ignore = "needs a control plane"]
fn the_written_inventory_has_each_group_and_outlasts_its_nodes() {
    let (plane, repo) = (cluster(), Repo::new(&[("README.md", "")]));
    plane.taintlint(&repo, &WRITE).succeeded();
    let written = repo.read("cluster-taints.yaml");
    insta::assert_snapshot!(written);
    assert!(!written.contains(SECRET) && !written.contains("ip-10"));
    repo.run(&["what-if", "kubectl taint nodes web a=b:NoExecute"])
        .assert_prints("Deployment default/shop: at once");

    plane
        .kubectl(&["delete", "node", "ip-10-0-0-1"], "")
        .succeeded();
    plane.create(&[node("ip-10-0-9-9", "general", "15985120Ki")]);
    assert_eq!(
        plane.taintlint(&repo, &["inventory", "--live"]).stdout,
        written
    );
    plane
        .taintlint(&repo, &["inventory", "--live", "--check"])
        .succeeded();

    plane
        .kubectl(&["taint", "nodes", "ip-10-0-0-3", "new=yes:NoSchedule"], "")
        .succeeded();
    let check = plane.taintlint(&repo, &["inventory", "--live", "--check"]);
    check.assert_prints("Pool web has the taint new=yes:NoSchedule only in the cluster.");
    assert_eq!(check.status, 1);

    // The group is at zero now, and only the earlier file knows its taint.
    plane
        .kubectl(&["delete", "node", "ip-10-0-0-3"], "")
        .succeeded();
    plane
        .taintlint(&repo, &["inventory", "--live"])
        .assert_prints("partial: true");
    plane.taintlint(&repo, &WRITE).succeeded();
    let kept = repo.read("cluster-taints.yaml");
    assert!(
        kept.contains("team=web:NoSchedule") && !kept.contains("partial: true"),
        "{kept}"
    );
}

#[test]
#[ignore = "needs a control plane"]
fn a_restricted_role_gets_what_it_may_read() {
    let (plane, repo) = (cluster(), Repo::new(&[]));
    let as_reader = || plane.taintlint(&repo, &["inventory", "--live", "--context", "reader"]);
    let refusal = as_reader();
    refusal.assert_fails_with("you may not list the nodes");
    let role = refusal.stderr.split("\n\n").next().unwrap();

    plane.apply(
        &role
            .replace("nodepools", "others")
            .replace("replicasets, ", ""),
    );
    plane
        .kubectl(
            &[
                "create",
                "clusterrolebinding",
                "reader",
                "--clusterrole=taintlint",
                "--user=reader",
            ],
            "",
        )
        .succeeded();
    let limited = wait_for("the role", || {
        Some(as_reader()).filter(|run| run.status == 0)
    });
    assert!(
        limited
            .stderr
            .contains("You may not read nodepools.karpenter.sh, replicasets.apps"),
        "{limited:?}"
    );
    limited.assert_prints("partial: true");
    assert_eq!(
        limited.stdout.matches("name: shop").count(),
        1,
        "{limited:?}"
    );

    plane.apply(role);
    let whole = wait_for("the role", || {
        Some(as_reader()).filter(|run| run.stderr.is_empty())
    });
    assert_eq!(
        whole.stdout,
        plane.taintlint(&repo, &["inventory", "--live"]).stdout
    );
    plane
        .taintlint(&repo, &["inventory", "--live", "--context", "none"])
        .assert_fails_with("kubectl cannot read the cluster");
}

#[test]
#[ignore = "needs a control plane"]
fn init_takes_the_entry_points_and_what_admission_adds() {
    let plane = cluster();
    plane.apply(&definition(
        "kustomize.toolkit.fluxcd.io",
        "Kustomization",
        "kustomizations",
        "Namespaced",
    ));
    plane.apply(&definition(
        "argoproj.io",
        "Application",
        "applications",
        "Namespaced",
    ));
    let kustomization = |name: &str, path: &str| {
        json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "spec": {"path": path},
        "metadata": {"name": name, "labels": {"kustomize.toolkit.fluxcd.io/name": "root", "kustomize.toolkit.fluxcd.io/namespace": "default"}}})
    };
    let application = json!({"apiVersion": "argoproj.io/v1", "kind": "Application", "metadata": {"name": "jobs"}, "spec": {"source": {"path": "jobs"}, "destination": {"name": "in-cluster"}}});
    plane.apply(&list([
        kustomization("root", "./clusters/prod"),
        kustomization("apps", "./apps"),
        application,
    ]));
    // A RuntimeClass that no file shows stands in for a webhook.
    plane.apply("apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: web}\nhandler: a\nscheduling: {tolerations: [{key: team, operator: Exists}]}\n");
    plane.apply(&workload("Deployment", "mutated", "runtimeClassName: web"));
    wait_for("the pod", || (plane.all("pods").len() == 5).then_some(()));
    let selecting = |name| workload("Deployment", name, "nodeSelector: {team: web}");
    let repo = Repo::new(&[
        ("clusters/prod/a.yaml", &selecting("mutated")),
        ("jobs/b.yaml", &selecting("other")),
        ("apps/c.yaml", ""),
    ]);
    plane.taintlint(&repo, &["init", "--live"]).succeeded();
    assert!(
        repo.read(".taintlint.yaml")
            .replace('"', "")
            .contains("paths: [./clusters/prod, ./jobs]"),
        "{}",
        repo.read(".taintlint.yaml")
    );
    let report = repo.run_json(&["--select", "unschedulable"]).json();
    assert_eq!(
        items(&report["findings"])
            .iter()
            .map(|finding| text(&finding["file"]))
            .collect::<Vec<_>>(),
        ["jobs/b.yaml"]
    );
}
