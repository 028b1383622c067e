//! The config that `init` writes for a GitOps repository.

use crate::samples::deployers::{argo, clusters_with_findings, kustomization};
use crate::support::*;

fn node_pool(name: &str) -> String {
    let template = format!(
        "{{metadata: {{labels: {{dedicated: {name}}}}}, spec: {{taints: [{{key: dedicated, value: {name}, effect: NoSchedule}}]}}}}"
    );
    format!(
        "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: {name}}}\nspec: {{template: {template}}}"
    )
}

fn eksctl(name: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}\nmanagedNodeGroups: [{{name: general}}]"
    )
}

/// The lines of the config that are in force.
fn init(repo: &Repo) -> Vec<String> {
    repo.run(&["init"]).succeeded();
    let config = repo.read(".taintlint.yaml");
    let lines = config
        .lines()
        .filter_map(|line| line.split('#').next())
        .map(str::trim);
    lines
        .filter(|line| !line.is_empty())
        .skip(1)
        .map(Into::into)
        .collect()
}

#[test]
fn native_inventories_under_any_name_get_the_entry_points_of_their_name() {
    let repo = Repo::new(&[
        ("nodes/production.yaml", INVENTORY),
        (
            "nodes/dev.yaml",
            "pools: [{name: web, labels: {dedicated: web}}]",
        ),
        ("clusters/prod/apps.yaml", &kustomization("./apps", "")),
        (
            "argocd/dev/apps.yaml",
            &argo(
                "Application",
                "destination: {name: in-cluster}\nsource: {path: apps}",
            ),
        ),
        ("clusters/edge/apps.yaml", &kustomization("./apps", "")),
        ("apps/a.yaml", &pod("a", SELECTOR)),
    ]);
    assert_eq!(
        init(&repo),
        [
            "clusters:",
            "- name: dev",
            "inventory: [nodes/dev.yaml]",
            "paths: [argocd/dev, nodes/dev.yaml]",
            "- name: production",
            "inventory: [nodes/production.yaml]",
            "paths: [clusters/prod, nodes/production.yaml]"
        ]
    );
    assert!(
        repo.read(".taintlint.yaml")
            .contains("# - {name: edge, inventory: nodes/edge.yaml, paths: [clusters/edge]}")
    );
    assert_eq!(clusters_with_findings(&repo), ["apps/a.yaml production"]);
}

#[test]
fn pools_go_to_the_clusters_that_deploy_them_and_to_no_other() {
    let repo = Repo::new(&[
        ("infra/acme-prod.yaml", &eksctl("acme-prod")),
        ("infra/acme-dev.yaml", &eksctl("acme-dev")),
        ("clusters/prod/k.yaml", &kustomization("./karpenter", "")),
        ("karpenter/web.yaml", &node_pool("web")),
        ("clusters/dev/db.yaml", &node_pool("db")),
    ]);
    let config = init(&repo);
    assert_eq!(
        config[2],
        "inventory: [clusters/dev/db.yaml, infra/acme-dev.yaml]"
    );
    assert_eq!(
        config[5],
        "inventory: [infra/acme-prod.yaml, karpenter/web.yaml]"
    );
}

#[test]
fn the_added_pools_of_two_clusters_stay_apart_and_are_partial() {
    let repo = Repo::new(&[
        ("clusters/one/web.yaml", &node_pool("web")),
        ("clusters/two/db.yaml", &node_pool("db")),
        ("clusters/two/a.yaml", &pod("a", "")),
    ]);
    let config = init(&repo);
    assert_eq!(
        config[1..5],
        [
            "- name: two",
            "inventory: [clusters/two/db.yaml]",
            "paths: [clusters/two]",
            "partial: true"
        ]
    );
    assert_eq!(repo.findings(&[]), NOTHING);
}

#[test]
fn an_inventory_that_seems_to_lack_a_pool_is_written_as_partial() {
    let judge = |selector: &str| {
        let repo = Repo::new(&[("pools.yaml", INVENTORY), ("a.yaml", &pod("a", selector))]);
        (
            init(&repo).contains(&"partial: true".to_owned()),
            repo.findings(&[]).len(),
        )
    };
    assert_eq!(judge("nodeSelector: {team: data}"), (true, 0));
    assert_eq!(judge("nodeSelector: {dedicated: wbe}"), (false, 1));
}

#[test]
fn another_environment_is_not_judged_against_the_only_pools() {
    let repo = Repo::new(&[
        ("infra/prod/pools.yaml", INVENTORY),
        ("apps/prod/a.yaml", &pod("a", SELECTOR)),
        ("apps/dev/a.yaml", &pod("a", SELECTOR)),
    ]);
    init(&repo);
    assert_eq!(clusters_with_findings(&repo), ["apps/prod/a.yaml prod"]);
}

#[test]
#[ignore = "needs helm"]
fn only_the_values_of_an_environment_that_renders_become_a_render() {
    let repo = Repo::new(&[
        (
            "web/Chart.yaml",
            "apiVersion: v2\nname: web\nversion: 1.0.0",
        ),
        (
            "web/templates/a.yaml",
            &pod("'{{ required \"no name\" .Values.name }}'", ""),
        ),
        ("web/values-prod.yaml", "name: a"),
        ("web/values-dev.yaml", "other: a"),
        ("web/values.schema.yaml", "name: a"),
    ]);
    assert_eq!(
        init(&repo),
        [
            "renders:",
            "- {name: web-prod, chart: web, values: [web/values-prod.yaml]}"
        ]
    );
    repo.run(&[]).succeeded();
}

#[test]
fn folders_of_cluster_that_each_deploy_their_own_pools_are_not_merged() {
    let repo = Repo::new(&[]);
    for name in ["east", "west"] {
        let source = format!("source: {{path: cluster/{name}/pools}}");
        repo.write(
            &format!("cluster/{name}/root.yaml"),
            argo("Application", &source),
        );
        repo.write(&format!("cluster/{name}/pools/a.yaml"), node_pool(name));
    }
    let config = init(&repo);
    assert_eq!(
        config[1..4],
        [
            "- name: east",
            "inventory: [cluster/east/pools/a.yaml]",
            "paths: [cluster/east]"
        ]
    );
    assert!(config.contains(&"- name: west".to_owned()));
}

#[test]
fn a_pool_that_is_named_in_a_variables_file_gives_its_root() {
    let main = "variable \"name\" {}\nresource \"aws_eks_cluster\" \"a\" {\n  name = \"a\"\n}\n\
        resource \"aws_eks_node_group\" \"a\" {\n  cluster_name = aws_eks_cluster.a.name\n  node_group_name = var.name\n}\n";
    let repo = Repo::new(&[
        ("infra/main.tf", main),
        ("infra/terraform.tfvars", "name = \"web\"\n"),
    ]);
    assert_eq!(init(&repo), ["inventory: [infra]"]);
}

const EKS_CLUSTER: &str = "resource \"aws_eks_cluster\" \"main\" {\n  name = \"main\"\n}\n";

fn node_group(team: &str) -> String {
    format!(
        "resource \"aws_eks_node_group\" \"a\" {{\n  node_group_name = \"a\"\n  labels = {{ team = {team} }}\n}}\n"
    )
}

fn eks_root(team: &str) -> String {
    format!("{EKS_CLUSTER}{}", node_group(&format!("\"{team}\"")))
}

fn of_team(team: &str) -> String {
    pod("a", &format!("nodeSelector: {{team: {team}}}"))
}

#[test]
fn a_folder_goes_to_the_clusters_whose_pools_its_pods_ask_for() {
    let repo = Repo::new(&[
        ("infra/east/main.tf", &eks_root("shop")),
        ("infra/north/main.tf", &eks_root("shop")),
        ("infra/west/main.tf", &eks_root("data")),
        ("services/cart/a.yaml", &of_team("shop")),
        ("services/cart/b.yaml", &pod("b", "")),
        ("services/etl/a.yaml", &of_team("data")),
        ("services/old/a.yaml", &of_team("billing")),
    ]);
    let paths: Vec<String> = init(&repo)
        .into_iter()
        .filter(|line| line.starts_with("paths"))
        .collect();
    assert_eq!(
        paths,
        [
            "paths: [infra/east, services/cart]",
            "paths: [infra/north, services/cart]",
            "paths: [infra/west, services/etl]"
        ]
    );
    let config = repo.read(".taintlint.yaml");
    assert!(
        config.contains("cluster's paths: [services/old]"),
        "{config}"
    );
    assert_eq!(repo.findings(&[]), NOTHING);
    repo.write("services/etl/a.yaml", of_team("shop"));
    assert_eq!(clusters_with_findings(&repo), ["services/etl/a.yaml west"]);
}

#[test]
fn a_pod_with_a_typo_still_goes_to_the_cluster_that_it_is_meant_for() {
    let repo = Repo::new(&[
        ("infra/east/main.tf", &eks_root("shop")),
        ("infra/west/main.tf", &eks_root("analytics")),
        ("etl/a.yaml", &of_team("analytcs")),
    ]);
    init(&repo);
    assert_eq!(clusters_with_findings(&repo), ["etl/a.yaml west"]);
}

#[test]
fn an_entry_point_goes_where_the_pods_that_it_deploys_ask_for() {
    let repo = Repo::new(&[
        ("infra/east/main.tf", &eks_root("shop")),
        ("infra/west/main.tf", &eks_root("data")),
        ("flux/sync.yaml", &kustomization("./jobs", "")),
        ("jobs/a.yaml", &of_team("data")),
    ]);
    assert_eq!(init(&repo)[6], "paths: [flux, infra/west]");
}

#[test]
fn a_folder_of_one_cloud_goes_to_no_cluster_in_another() {
    let gke = "resource \"google_container_cluster\" \"a\" {\n  name = \"a\"\n  node_config {\n    labels = { team = \"shop\" }\n  }\n}\n";
    let repo = Repo::new(&[
        ("infra/east/main.tf", &eks_root("shop")),
        ("infra/west/main.tf", gke),
        ("addons/aws/a.yaml", &of_team("shop")),
        ("addons/gcp/a.yaml", &pod("a", "")),
        ("addons/oci/east/a.yaml", &of_team("shop")),
    ]);
    let config = init(&repo);
    assert_eq!(config[3], "paths: [addons/aws, infra/east]");
    assert_eq!(config[6], "paths: [addons/gcp, infra/west]");
}

#[test]
fn a_root_of_pools_joins_the_cluster_beside_it_and_namesakes_get_their_folders() {
    let repo = Repo::new(&[]);
    for region in ["au", "us"] {
        let home = format!("envs/dev/{region}");
        repo.write(&format!("{home}/eks/main.tf"), EKS_CLUSTER);
        repo.write(&format!("{home}/nodes/main.tf"), node_group("\"shop\""));
        repo.write(&format!("{home}/apps/a.yaml"), pod("a", ""));
    }
    assert_eq!(
        init(&repo)[1..5],
        [
            "- name: dev-au",
            "inventory: [envs/dev/au/eks, envs/dev/au/nodes]",
            "paths: [envs/dev/au]",
            "- name: dev-us"
        ]
    );
}

#[test]
fn each_variables_file_that_changes_the_pools_is_a_cluster() {
    let repo = Repo::new(&[
        ("infra/main.tf", &root_with_a_team()),
        ("infra/vars/lyon.tfvars", "team = \"shop\"\n"),
        ("infra/vars/oslo.tfvars", "team = \"data\"\n"),
        ("infra/vars/example.tfvars", "team = \"yours\"\n"),
        ("infra/vars/backend-oslo.tfvars", "bucket = \"state\"\n"),
        ("karpenter.yaml", &node_pool("web")),
        ("apps/a.yaml", &pod("a", "")),
        ("clusters/oslo/values.yaml", "replicas: 2"),
    ]);
    assert_eq!(
        init(&repo),
        [
            "clusters:",
            "- name: lyon",
            "inventory: [infra, infra/vars/lyon.tfvars, karpenter.yaml]",
            "paths: [apps, infra, karpenter.yaml]",
            "- name: oslo",
            "inventory: [infra, infra/vars/oslo.tfvars, karpenter.yaml]",
            "paths: [apps, clusters/oslo, infra, karpenter.yaml]"
        ]
    );
}

#[test]
fn the_cluster_of_a_soak_test_gets_only_its_own_folder() {
    let repo = Repo::new(&[
        ("soak/cluster.yaml", &eksctl("soak")),
        ("infra/main.tf", &eks_root("shop")),
        ("apps/a.yaml", &of_team("shop")),
    ]);
    assert_eq!(
        init(&repo),
        [
            "inventory: [infra]",
            "clusters:",
            "- name: soak",
            "inventory: [soak/cluster.yaml]",
            "paths: [soak]"
        ]
    );
    assert_eq!(repo.findings(&[]), NOTHING);
}

#[test]
fn a_root_whose_pools_cannot_be_read_is_named_in_a_comment() {
    let repo = Repo::new(&[("infra/main.tf", EKS_CLUSTER)]);
    assert_eq!(init(&repo), NOTHING);
    let config = repo.read(".taintlint.yaml");
    assert!(
        config.contains("No pool can be read from [infra]"),
        "{config}"
    );
}

#[test]
fn folders_of_cluster_with_pools_are_not_merged_even_if_nothing_deploys_them() {
    let repo = Repo::new(&[
        ("ci/cluster/east/karpenter/a.yaml", &node_pool("web")),
        ("ci/cluster/west/karpenter/a.yaml", &node_pool("web")),
    ]);
    let config = init(&repo);
    assert_eq!(config[2], "inventory: [ci/cluster/east/karpenter/a.yaml]");
    assert_eq!(config[6], "inventory: [ci/cluster/west/karpenter/a.yaml]");
}

#[test]
fn a_pool_that_is_added_beside_the_others_counts_without_a_change_to_the_config() {
    let repo = Repo::new(&[
        ("infra/main.tf", &eks_root("shop")),
        ("k8s/karpenter/db.yaml", &node_pool("db")),
        ("k8s/karpenter/gpu.yaml", &node_pool("gpu")),
    ]);
    assert_eq!(init(&repo), ["inventory: [infra, k8s/karpenter]"]);
    repo.write("k8s/karpenter/web.yaml", node_pool("web"));
    repo.write("k8s/a.yaml", pod("a", FITS_WEB));
    assert_eq!(repo.findings(&[]), NOTHING);
}

fn root_with_a_team() -> String {
    let pool = node_group("var.team");
    format!("variable \"team\" {{\n  default = \"none\"\n}}\n{EKS_CLUSTER}{pool}")
}

#[test]
fn variables_files_outside_the_root_count_unless_they_are_in_another_module() {
    let repo = Repo::new(&[
        ("cluster/main.tf", &root_with_a_team()),
        ("dns/main.tf", "variable \"team\" {}\n"),
        ("dns/qa.tfvars", "team = \"dns\"\n"),
        ("variables/common.tf", "variable \"team\" {}\n"),
        ("variables/staging/common.tfvars", "team = \"data\"\n"),
        ("variables/production/common.tfvars", "team = \"shop\"\n"),
        ("variables/production/dns.tfvars", "zone = \"a\"\n"),
    ]);
    let mut config = init(&repo);
    config.retain(|line| !line.starts_with("paths"));
    assert_eq!(
        config,
        [
            "clusters:",
            "- name: production",
            "inventory: [cluster, variables/production/common.tfvars]",
            "- name: staging",
            "inventory: [cluster, variables/staging/common.tfvars]"
        ]
    );
}

#[test]
fn a_unit_of_terragrunt_stands_for_its_module() {
    let unit = "terraform {\n  source = \"../../modules//eks\"\n}\ninputs = { team = \"shop\" }\n";
    let repo = Repo::new(&[
        ("modules/eks/main.tf", &root_with_a_team()),
        ("live/main/terragrunt.hcl", unit),
    ]);
    assert_eq!(init(&repo), ["inventory: [live/main]"]);
}

#[test]
fn a_root_that_hands_its_pools_to_a_missing_module_is_a_cluster() {
    let root = "module \"a\" {\n  source = \"./blueprints\"\n  managed_node_groups = {}\n}\n";
    let repo = Repo::new(&[("alpha/main.tf", root), ("beta/main.tf", &eks_root("shop"))]);
    assert_eq!(
        init(&repo)[1..],
        ["- name: beta", "inventory: [beta]", "paths: [beta]"]
    );
    let config = repo.read(".taintlint.yaml");
    assert!(
        config.contains("No pool can be read from [alpha]"),
        "{config}"
    );
}

#[test]
fn the_variables_of_another_account_are_not_given_to_a_root() {
    let repo = Repo::new(&[
        ("shop/cluster/main.tf", &root_with_a_team()),
        ("shop/config/account.tfvars", "team = \"shop\"\n"),
        ("audit/config/account.tfvars", "team = \"audit\"\n"),
    ]);
    assert_eq!(
        init(&repo),
        ["inventory: [shop/cluster, shop/config/account.tfvars]"]
    );
}

#[test]
fn a_word_that_a_folder_has_in_common_with_a_cluster_does_not_send_it_there() {
    let repo = Repo::new(&[
        ("envs/data-platform/main.tf", &eks_root("data")),
        ("envs/cloud-platform/main.tf", &eks_root("shop")),
        ("envs/cloud-platform-live/a.yaml", &pod("a", "")),
        ("apps/court-data/a.yaml", &pod("a", "")),
        ("apps/data/a.yaml", &pod("a", "")),
    ]);
    let config = init(&repo);
    assert_eq!(config[3], "paths: [envs/cloud-platform]");
    assert_eq!(config[6], "paths: [apps/data, envs/data-platform]");
}

#[test]
fn a_cluster_that_is_named_after_its_cloud_is_not_taken_for_a_part_of_another() {
    let repo = Repo::new(&[
        ("clusters/edge/pool.yaml", &node_pool("web")),
        ("clusters/gcp/a.yaml", &pod("a", FITS_WEB)),
    ]);
    assert_eq!(init(&repo)[3], "paths: [clusters/edge]");
    let config = repo.read(".taintlint.yaml");
    assert!(
        config.contains("{name: gcp, inventory: nodes/gcp.yaml, paths: [clusters/gcp]}"),
        "{config}"
    );
}

#[test]
fn a_template_of_pools_outside_the_inventory_makes_it_partial() {
    let repo = Repo::new(&[
        ("infra/main.tf", &eks_root("shop")),
        ("k8s/pool.yaml.tpl", &node_pool("NAME")),
    ]);
    assert_eq!(init(&repo), ["inventory: [infra]", "partial: true"]);
}

#[test]
#[ignore = "needs helm"]
fn a_render_goes_to_the_cloud_of_its_values_or_else_is_only_suggested() {
    let repo = Repo::new(&[
        ("east/main.tf", &eks_root("shop")),
        ("west/cluster.yaml", &eksctl("west")),
        (
            "web/Chart.yaml",
            "apiVersion: v2\nname: web\nversion: 1.0.0",
        ),
        ("web/templates/a.yaml", &of_team("shop")),
        ("web/values-aws.yaml", "a: b"),
        ("web/values-lab.yaml", "a: c"),
    ]);
    repo.run(&["init"]).succeeded();
    let config = repo.read(".taintlint.yaml");
    assert!(config.contains("    renders: [web-aws]\n"), "{config}");
    assert!(config.contains("# - {name: web-lab,"), "{config}");
}

#[test]
fn pools_that_are_out_of_use_hide_no_mistake_even_below_the_root() {
    let repo = Repo::new(&[
        ("infra/main.tf", &eks_root("shop")),
        ("infra/old/web.yaml", &node_pool("web")),
        ("infra/db.yaml", &node_pool("db")),
        ("hack/web.yaml", &node_pool("web")),
    ]);
    assert_eq!(init(&repo), ["inventory: [infra/db.yaml, infra/main.tf]"]);
    let config = repo.read(".taintlint.yaml");
    assert!(
        config.contains("left out: [hack/web.yaml, infra/old/web.yaml]"),
        "{config}"
    );
    repo.write("a.yaml", pod("a", SELECTOR));
    assert_eq!(repo.findings(&[]), ["unschedulable a.yaml:5"]);
}

#[test]
fn neither_a_fixture_nor_a_spare_module_is_a_cluster_beside_a_real_root() {
    let call = |path: &str| format!("module \"eks\" {{\n  source = \"{path}\"\n}}\n");
    let repo = Repo::new(&[
        ("infra/main.tf", &call("../modules/eks")),
        ("tests/fixtures/main.tf", &call("../../modules/eks")),
        ("modules/eks/main.tf", &eks_root("shop")),
        ("modules/spare/main.tf", &eks_root("data")),
    ]);
    assert_eq!(init(&repo), ["inventory: [infra]"]);
}

#[test]
fn a_root_at_the_top_does_not_claim_the_folders_of_its_other_clusters() {
    let repo = Repo::new(&[
        ("main.tf", &root_with_a_team()),
        ("prod.tfvars", "team = \"shop\"\n"),
        ("dev.tfvars", "team = \"data\"\n"),
        ("k8s/prod/a.yaml", &of_team("shop")),
    ]);
    assert_eq!(
        init(&repo)[1..],
        [
            "- name: dev",
            "inventory: [\".\", dev.tfvars]",
            "paths: [dev.tfvars]",
            "- name: prod",
            "inventory: [\".\", prod.tfvars]",
            "paths: [k8s/prod]"
        ]
    );
    assert_eq!(repo.findings(&[]), NOTHING);
}

#[test]
fn a_mistake_that_may_be_a_missing_pool_is_pointed_out() {
    let repo = Repo::new(&[
        ("infra/main.tf", &eks_root("shop")),
        ("a.yaml", &of_team("billing")),
    ]);
    let said = repo.run(&["init"]).succeeded().stderr;
    assert!(said.contains("No pool admits Pod a"), "{said}");
    assert_eq!(repo.findings(&["--whole"]), ["unschedulable a.yaml:5"]);
}

#[test]
fn a_root_whose_folder_has_files_of_several_clusters_is_named_by_a_pattern() {
    let release = "resource \"helm_release\" \"a\" {\n  name = \"a\"\n  chart = \"a\"\n  values = [\"nodeSelector: {team: shop}\"]\n}\n";
    let repo = Repo::new(&[
        ("infra/prod/main.tf", &eks_root("shop")),
        ("infra/dev/main.tf", &eks_root("data")),
        ("addons/agent.tf", release),
        ("addons/dev/a.yaml", &pod("a", "")),
    ]);
    assert_eq!(init(&repo)[6], "paths: [\"addons/*.tf\", infra/prod]");
    repo.write("addons/agent.tf", release.replace("shop", "data"));
    assert_eq!(clusters_with_findings(&repo), ["addons/agent.tf prod"]);
}

#[test]
fn an_only_cluster_keeps_its_pools_beside_a_resource_that_names_no_cluster() {
    let root = "module \"eks\" {\n  source = \"terraform-aws-modules/eks/aws\"\n  eks_managed_node_groups = {core = {instance_types = [\"m5.large\"]}}\n}\n\
                module \"addons\" {\n  source = \"aws-ia/eks-blueprints-addons/aws\"\n  enable_karpenter = true\n}\n";
    assert!(
        init(&Repo::new(&[("infra/main.tf", root)])).contains(&"inventory: [infra]".to_owned())
    );
}
