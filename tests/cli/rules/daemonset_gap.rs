//! `daemonset-gap`.

use crate::support::Repo;
use crate::support::workload;
use crate::support::*;
use serde_json::json;

#[test]
fn a_virtual_pool_is_neither_idle_nor_a_gap_of_a_daemon_set() {
    let pools = "pools:
  - name: general
  - name: fargate
    labels: {eks.amazonaws.com/compute-type: fargate}
    taints: ['eks.amazonaws.com/compute-type=fargate:NoSchedule']
";
    let repo = Repo::new(&[
        ("cluster-taints.yaml", pools),
        ("a.yaml", &workload("DaemonSet", "logs", "")),
    ]);
    assert_eq!(repo.findings(&[]), NOTHING);
}

#[test]
fn an_openshift_project_confines_a_daemon_set_too() {
    let project = "apiVersion: project.openshift.io/v1\nkind: Project\n\
        metadata: {name: shop, annotations: {openshift.io/node-selector: team=a}}\n";
    let agent = workload("DaemonSet", "agent", "").replacen(
        "name: agent",
        "name: agent, namespace: shop",
        1,
    );
    let repo = Repo::new(&[
        (
            "cluster-taints.yaml",
            "pools: [{name: a, labels: {team: a}}, {name: b}]\n",
        ),
        ("project.yaml", project),
        ("agent.yaml", &agent),
    ]);
    assert_eq!(
        repo.run_json(&["matrix"]).json()["workloads"][0]["fits"],
        json!(["a"])
    );
}

fn agent(name: &str, image: &str) -> String {
    workload("DaemonSet", name, "").replace("image: app", &format!("image: {image}"))
}

#[test]
fn a_gap_is_a_warning_for_a_known_agent_where_workloads_run() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("a.yaml", &agent("a", "fluent/fluent-bit:4")),
    ]);
    assert_eq!(repo.findings(&[]), ["note daemonset-gap a.yaml:8"]);
    repo.write("web.yaml", pod("web", FITS_WEB));
    assert_eq!(repo.findings(&[]), ["warning daemonset-gap a.yaml:8"]);
    repo.write("a.yaml", agent("a", "own"));
    assert_eq!(repo.findings(&[]), ["note daemonset-gap a.yaml:8"]);
    repo.write(".taintlint.yaml", "rules: {daemonset-gap: warning}");
    assert_eq!(repo.findings(&[]), ["warning daemonset-gap a.yaml:8"]);
}

#[test]
fn a_pool_that_several_agents_miss_is_one_finding_and_each_can_be_accepted() {
    let agents = [
        "fluent-bit",
        "node-exporter",
        "falcosecurity/falco",
        "promtail",
        "calico/node",
    ]
    .iter()
    .enumerate()
    .map(|(number, image)| agent(&format!("a{number}"), image));
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("web.yaml", &pod("web", FITS_WEB)),
        ("a.yaml", &agents.collect::<Vec<_>>().join("---\n")),
    ]);
    assert_eq!(
        repo.findings(&[]),
        ["warning daemonset-gap cluster-taints.yaml:5"]
    );
    repo.write(".taintlint.yaml", "ignore: [{name: a0}]");
    repo.run(&[])
        .assert_prints("4 agents do not run on pool web");
    repo.run(&["--baseline", "b.json", "--write-baseline"])
        .succeeded();
    assert_eq!(repo.findings(&["--baseline", "b.json"]), NOTHING);
    repo.run(&["--fix", "--unsafe-fixes"]).succeeded();
}

#[test]
fn a_new_taint_that_an_agent_misses_is_reported_on_the_changed_line() {
    let open = INVENTORY.replace("    taints: [dedicated=web:NoSchedule]\n", "");
    let repo = Repo::new(&[
        ("cluster-taints.yaml", &open),
        ("web.yaml", &pod("web", FITS_WEB)),
        ("a.yaml", &agent("a", "fluent-bit")),
    ]);
    repo.commit();
    repo.write("cluster-taints.yaml", INVENTORY);
    assert_eq!(
        repo.findings(&["--since", "main"]),
        ["warning daemonset-gap cluster-taints.yaml:5"]
    );
}

#[test]
fn one_that_works_on_its_node_is_meant_for_every_node() {
    let findings = |fields: &str| {
        let agent = workload("DaemonSet", "meter", fields);
        Repo::new(&[
            ("cluster-taints.yaml", INVENTORY),
            ("a.yaml", &agent),
            ("b.yaml", &pod("b", FITS_WEB)),
        ])
        .findings(&[])
    };
    let mount = "volumes: [{name: a, hostPath: {path: /proc}}]";
    assert_eq!(
        findings(&format!("hostNetwork: true\n{mount}")),
        ["warning daemonset-gap a.yaml:8"]
    );
    for half in [mount, "hostNetwork: true"] {
        assert_eq!(findings(half), ["note daemonset-gap a.yaml:8"]);
    }
}

#[test]
#[ignore = "needs helm"]
fn a_list_in_the_values_may_replace_the_charts_blanket_toleration() {
    let findings = |default: &str| {
        Repo::new(&[
            (
                ".taintlint.yaml",
                "inventory: pools.yaml\nrenders: [{chart: mirror, values: [prod.yaml]}]",
            ),
            ("pools.yaml", INVENTORY),
            ("b.yaml", &pod("b", FITS_WEB)),
            (
                "mirror/Chart.yaml",
                "{apiVersion: v2, name: mirror, version: 1.0.0}",
            ),
            ("mirror/values.yaml", &format!("tolerations: [{default}]")),
            (
                "mirror/templates/a.yaml",
                &workload(
                    "DaemonSet",
                    "mirror",
                    "tolerations: {{ toJson .Values.tolerations }}",
                ),
            ),
            (
                "prod.yaml",
                "tolerations: [{key: node.cilium.io/agent-not-ready, operator: Exists}]",
            ),
        ])
        .findings(&[])
    };
    assert!(findings("{operator: Exists}")[0].starts_with("warning daemonset-gap"));
    assert!(findings("{key: other, operator: Exists}")[0].starts_with("note daemonset-gap"));
}

const PLAN: &str = "apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {name: agents}\nspec:\n  upgrade: {image: k3s}\n";

#[test]
fn an_upgrade_plan_is_meant_for_every_node_that_it_selects() {
    let pools = "pools: [{name: general}, {name: gpu, taints: ['gpu=true:NoSchedule']}]\n";
    let findings_with = |fields: &str| {
        let plan = format!("{PLAN}  nodeSelector: {{}}\n{fields}");
        Repo::new(&[("cluster-taints.yaml", pools), ("plan.yaml", &plan)])
            .findings(&["--ignore", "idle-pool"])
    };
    assert_eq!(findings_with(""), ["warning daemonset-gap plan.yaml:4"]);
    assert_eq!(
        findings_with("  tolerations: [{key: gpu, operator: Exists}]\n"),
        NOTHING
    );
}

#[test]
fn an_upgrade_plan_with_no_selector_runs_nowhere_unless_it_is_a_patch() {
    assert_eq!(
        findings_in("plan.yaml", PLAN),
        ["warning impossible-selector plan.yaml:4"]
    );
    let version_only = PLAN.replace("upgrade: {image: k3s}", "version: v1.34.1");
    for text in [version_only, format!("{PLAN}  ${{EXTRA}}: x\n")] {
        assert_eq!(findings_in("plan.yaml", &text), NOTHING, "{text}");
    }
    let repo = Repo::new(&[
        ("plan.yaml", PLAN),
        ("kustomization.yaml", "patches: [{path: plan.yaml}]\n"),
    ]);
    assert_eq!(repo.findings(&["--no-render"]), NOTHING);
}
