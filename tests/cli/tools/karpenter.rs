//! Karpenter.

use crate::samples::pools::*;
use crate::support::*;

#[test]
fn karpenter_launches_only_the_instances_that_its_requirements_allow() {
    let pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n      \
        nodeClassRef: {kind: EC2NodeClass, name: a}\n      \
        requirements: [{key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m]}]\n";
    assert_selectors(
        "pool.yaml",
        pool,
        &[
            ("node.kubernetes.io/instance-type: m6i.large", "yes"),
            (
                "node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: arm64",
                "no",
            ),
            ("karpenter.k8s.aws/instance-family: g5", "no"),
            ("karpenter.k8s.aws/instance-generation: '7'", "yes"),
            ("karpenter.k8s.aws/instance-generation: '99'", "maybe"),
            ("eks.amazonaws.com/instance-category: m", "no"),
            ("node.kubernetes.io/instance-type: q1.large", "maybe"),
            ("karpenter.sh/capacity-type: spot", "yes"),
        ],
    );
    let small = pool.replace(
        "requirements: [",
        "requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ['9']}, ",
    );
    let requests = [
        "resources: {requests: {cpu: 7}}",
        "resources: {requests: {cpu: 8}}",
    ];
    assert_eq!(verdicts("pool.yaml", &small, &requests), ["yes", "no"]);
    assert_eq!(
        verdicts("pool.yaml", &format!("{pool}  limits: {{cpu: 0}}\n"), &[""]),
        ["maybe"]
    );
}

#[test]
fn the_label_for_karpenters_controller_is_on_no_pool_of_karpenter() {
    let pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: base}\nspec: {template: {spec: {}}}";
    let selecting = pod("a", "nodeSelector: {karpenter.sh/controller: 'true'}");
    let repo = Repo::new(&[("pool.yaml", pool), ("a.yaml", &selecting)]);
    assert_eq!(
        repo.findings(&["-i", "pool.yaml", "--whole", "a.yaml"]),
        ["unschedulable a.yaml:5"]
    );
}

#[test]
fn karpenter_pools_are_read_inside_terraform_and_are_sets_of_nodes() {
    let pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: flex}\nspec:\n  template:\n    spec:\n      \
        requirements: [{key: team, operator: In, values: [a, b]}]\n      startupTaints: [{key: warming, effect: NoSchedule}]";
    let terraform = format!(
        "resource \"kubectl_manifest\" \"pool\" {{\n  yaml_body = <<-YAML\n{}  YAML\n}}\n",
        indent(pool, 4)
    );
    let repo = Repo::new(&[
        ("main.tf", &terraform),
        ("b.yaml", &pod("b", "nodeSelector: {team: b}")),
        ("c.yaml", &pod("c", "nodeSelector: {team: c}")),
    ]);
    assert_eq!(
        repo.findings(&["-i", "main.tf"]),
        ["unschedulable c.yaml:5"]
    );
}

#[test]
fn a_pool_that_cannot_work_is_reported() {
    let pool = |spec: &str| {
        format!(
            "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: web}}\nspec:\n  template:\n    metadata: {{labels: {{dedicated: web}}}}\n    spec: {spec}\n"
        )
    };
    let findings = |spec| Repo::new(&[("pool.yaml", &pool(spec))]).findings(&[]);
    assert_eq!(
        findings("{startupTaints: [{key: dedicated, value: web, effect: NoSchedule}]}"),
        ["warning dead-pool pool.yaml:7"]
    );
    assert!(findings("{startupTaints: [{key: example.com/setup, effect: NoSchedule}]}").is_empty());
    assert_eq!(
        findings(
            "{requirements: [{key: karpenter.k8s.aws/instance-memory, operator: Gt, values: [8Gi]}]}"
        ),
        ["invalid-label pool.yaml:7"]
    );
    assert_eq!(
        findings(
            "{requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, m5.large]}]}"
        ),
        ["warning invalid-label pool.yaml:7"]
    );
}

#[test]
fn the_controller_needs_a_node_that_it_does_not_make() {
    let controller = workload("Deployment", "karpenter", "").replace(
        "image: app",
        "image: public.ecr.aws/karpenter/controller:1.2.1",
    );
    let pools = "pools:\n- {name: system, taints: [CriticalAddonsOnly:NoSchedule]}\n- {name: any, provisioner: karpenter}\n";
    let repo = Repo::new(&[("cluster-taints.yaml", pools), ("a.yaml", &controller)]);
    assert_eq!(repo.findings(&[]), ["warning startup-deadlock a.yaml:8"]);
}
