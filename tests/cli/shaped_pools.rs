//! Pools by their shape, Terragrunt's units, and the sources that are rows of `rules/pools.yaml`.

use crate::support::{NOTHING, Repo, SELECTOR, items, pod, text};

/// Each as `name labels taints`, of the labels only `dedicated`.
fn pools(repo: &Repo, path: &str) -> Vec<String> {
    let printed = repo.run_json(&["inventory", path]).json();
    let line = |pool: &serde_json::Value| {
        let taints: Vec<&str> = items(&pool["taints"]).iter().map(text).collect();
        format!(
            "{} {} {}",
            text(&pool["name"]),
            pool["labels"]["dedicated"].as_str().unwrap_or("-"),
            taints.join(",")
        )
        .trim_end()
        .to_owned()
    };
    items(&printed["pools"]).iter().map(line).collect()
}

const WEB: &str = "web web dedicated=web:NoSchedule";

#[test]
fn a_map_with_taints_is_a_pool_wherever_it_stands() {
    for (name, content) in [
        (
            "prod.tfvars",
            "groups = { web = { labels = { dedicated = \"web\" }, taints = [{ key = \"dedicated\", value = \"web\", effect = \"NO_SCHEDULE\" }] } }",
        ),
        (
            "group_vars/web.yml",
            "k3s_node_labels: [dedicated=web]\nk3s_node_taints: [dedicated=web:NoSchedule]\n",
        ),
        (
            "talconfig.yaml",
            "nodes:\n- {hostname: web, nodeLabels: {dedicated: web}, nodeTaints: {dedicated: 'web:NoSchedule'}}\n",
        ),
        (
            "stack.ts",
            "c.addNodegroupCapacity('a', {nodegroupName: 'web', labels: {dedicated: 'web'}, taints: [{key: 'dedicated', value: 'web', effect: eks.TaintEffect.NO_SCHEDULE}]});",
        ),
        (
            "main.tf",
            "module \"k8s\" {\n source = \"git::https://example.com/k8s\"\n node_pools = [{ name = \"web\", node_labels = { dedicated = \"web\" }, node_taints = [\"dedicated=web:NoSchedule\"] }]\n}",
        ),
    ] {
        let repo = Repo::new(&[(name, content), ("a.yaml", &pod("a", SELECTOR))]);
        assert_eq!(pools(&repo, name), [WEB], "{name}");
        assert_eq!(
            repo.findings(&[]),
            ["warning unschedulable a.yaml:5"],
            "{name}"
        );
        repo.run(&["init"]).succeeded();
        assert!(
            repo.read(".taintlint.yaml").contains("\ninventory: "),
            "{name}"
        );
        assert_eq!(
            repo.findings(&[]),
            ["warning unschedulable a.yaml:5"],
            "{name}"
        );
    }
}

#[test]
fn a_switch_or_a_schema_is_no_pool() {
    let repo = Repo::new(&[(
        "a.yaml",
        "controller: {taint: true, labels: {a: b}}\nproperties: {web: {taints: [a:NoSchedule]}}\n",
    )]);
    repo.run(&["inventory"])
        .assert_fails_with("no node pool was found");
}

#[test]
fn a_terragrunt_unit_is_a_root_with_its_inputs() {
    let module = "variable \"team\" { default = \"none\" }\nvariable \"effect\" {}\nresource \"aws_eks_node_group\" \"a\" {\n node_group_name = var.team\n labels = { dedicated = var.team }\n taint {\n key = \"dedicated\"\n value = var.team\n effect = var.effect\n }\n}\n";
    let root = "locals {\n env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\"))\n}\ninputs = { effect = local.env.locals.effect }\nterraform {\n source = \"${get_repo_root()}/modules//eks\"\n}\n";
    let unit = "include \"root\" {\n path = find_in_parent_folders(\"root.hcl\")\n expose = true\n}\ninputs = { team = include.root.locals.env.locals.team }\n";
    let repo = Repo::new(&[
        ("modules/eks/main.tf", module),
        ("root.hcl", root),
        (
            "prod/env.hcl",
            "locals {\n team = \"web\"\n effect = \"NO_SCHEDULE\"\n}\n",
        ),
        ("prod/eks/terragrunt.hcl", unit),
        ("a.yaml", &pod("a", SELECTOR)),
    ]);
    assert_eq!(pools(&repo, "prod/eks"), [WEB]);
    assert_eq!(repo.findings(&[]), ["warning unschedulable a.yaml:5"]);
    repo.run(&["init"]).succeeded();
    assert!(
        repo.read(".taintlint.yaml")
            .contains("inventory: [prod/eks]")
    );

    let groups = "{ web = { labels = { dedicated = \"web\" }, taints = { a = { key = \"dedicated\", value = \"web\", effect = \"NO_SCHEDULE\" } } } }";
    repo.write("prod/eks/terragrunt.hcl", format!("terraform {{\n source = \"tfr:///terraform-aws-modules/eks/aws?version=21.0.0\"\n}}\ninputs = {{ eks_managed_node_groups = {groups} }}\n"));
    assert_eq!(pools(&repo, "prod/eks"), [WEB]);
}

#[test]
fn files_of_terragrunt_that_read_each_other_come_to_an_end() {
    let unit = "locals {\n a = read_terragrunt_config(\"terragrunt.hcl\")\n b = read_terragrunt_config(\"terragrunt.hcl\")\n}\ninputs = local.a.inputs\n";
    assert_eq!(
        Repo::new(&[("terragrunt.hcl", unit)]).findings(&[]),
        NOTHING
    );
}

#[test]
fn each_row_of_the_table_gives_its_pools() {
    let taint = "taint {\n key = \"dedicated\"\n value = \"web\"\n effect = \"NoSchedule\"\n }";
    for (name, content, expected) in [
        ("do.tf", format!("resource \"digitalocean_kubernetes_node_pool\" \"a\" {{\n name = \"web\"\n labels = {{ dedicated = \"web\" }}\n {taint}\n}}"), vec![WEB]),
        ("lke.tf", format!("resource \"linode_lke_node_pool\" \"web\" {{\n labels = {{ dedicated = \"web\" }}\n {taint}\n}}"), vec![WEB]),
        ("oke.tf", "resource \"oci_containerengine_node_pool\" \"web\" {\n initial_node_labels {\n key = \"dedicated\"\n value = \"web\"\n }\n}".to_owned(), vec!["web web"]),
        ("scw.tf", "resource \"scaleway_k8s_pool\" \"web\" {\n tags = [\"plain\", \"noprefix=dedicated=web\", \"taint=a=b:NoSchedule\"]\n}".to_owned(), vec!["web web k8s.scaleway.com/a=b:NoSchedule"]),
        ("kube.tf", "module \"a\" {\n source = \"kube-hetzner/kube-hetzner/hcloud\"\n control_plane_nodepools = [{ name = \"cp\" }]\n agent_nodepools = [{ name = \"web\", labels = [\"dedicated=web\"], taints = [\"dedicated=web:NoSchedule\"] }]\n}".to_owned(), vec![WEB, "cp - node-role.kubernetes.io/control-plane:NoSchedule"]),
        ("k3s.yaml", "masters_pool: {instance_count: 3}\nworker_node_pools:\n- {name: web, labels: [{key: dedicated, value: web}], taints: [{key: dedicated, value: 'web:NoSchedule'}]}\n".to_owned(), vec![WEB, "masters_pool - CriticalAddonsOnly=true:NoExecute"]),
    ] {
        assert_eq!(pools(&Repo::new(&[(name, &content)]), name), expected, "{name}");
    }
}

#[test]
fn any_node_may_get_the_labels_of_a_node_feature_rule() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", "pools: [{name: a}]"),
        (
            "a.yaml",
            &pod("a", "nodeSelector: {example.com/usb: 'true'}"),
        ),
    ]);
    assert_eq!(repo.findings(&[]), ["unschedulable a.yaml:5"]);
    repo.write("rule.yaml", "apiVersion: nfd.k8s-sigs.io/v1alpha1\nkind: NodeFeatureRule\nmetadata: {name: usb}\nspec: {rules: [{name: usb, labels: {example.com/usb: 'true'}}]}\n");
    assert_eq!(repo.findings(&[]), NOTHING);
}
