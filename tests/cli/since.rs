//! `--since`, `lost-pool` and `what-if --against` with a revision.

use crate::support::*;

const PARTIAL: &str = "partial: true
pools:
  - name: general
    labels: {tier: general}
  - name: web
    labels:
      tier: web
    taints:
      - key: dedicated
        value: web
        effect: NoSchedule
  - name: batch
    labels: {tier: batch}
";
const ON_WEB: &str = "nodeSelector: {tier: web}\ntolerations: [{key: dedicated, value: web}]";
const POOLS: &str = "cluster-taints.yaml";

pub fn committed(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new(files);
    repo.commit();
    repo
}

fn with_partial_inventory() -> Repo {
    committed(&[
        (POOLS, PARTIAL),
        ("a.yaml", &pod("a", ON_WEB)),
        ("b.yaml", &pod("b", ON_WEB)),
        ("free.yaml", &pod("free", "")),
    ])
}

#[track_caller]
fn new_in(repo: &Repo) -> Vec<String> {
    repo.findings(&["--since", "main", "--ignore", "unused-toleration"])
}

#[test]
fn only_what_is_new_is_reported() {
    let old = pod("old", BAD_EFFECT);
    let repo = committed(&[("old.yaml", &old)]);
    repo.write("old.yaml", format!("# moved down\n{old}"));
    let run = repo.run(&["--since", "main"]).succeeded();
    run.assert_prints("No new findings");
    run.assert_prints("(1 from before the change)");
    repo.write(
        "old.yaml",
        format!("{old}---\n{}", pod("second", BAD_EFFECT)),
    );
    repo.write("new/copy.yaml", &old);
    assert_eq!(
        new_in(&repo),
        [
            "invalid-effect new/copy.yaml:7",
            "invalid-effect old.yaml:16"
        ]
    );
    for path in ["new", "new/copy.yaml"] {
        assert_eq!(
            repo.findings(&["--since", "main", path]),
            ["invalid-effect new/copy.yaml:7"]
        );
    }
}

#[test]
fn the_merge_base_counts_and_not_the_tip() {
    let repo = committed(&[("a.yaml", &pod("a", BAD_EFFECT))]);
    repo.git(&["branch", "topic"]);
    repo.write("a.yaml", pod("a", ""));
    repo.commit();
    repo.git(&["checkout", "--quiet", "topic"]);
    assert_eq!(new_in(&repo), NOTHING);
}

#[test]
fn renamed_files_keep_their_findings() {
    let repo = committed(&[
        (POOLS, INVENTORY),
        ("apps/a.yaml", &pod("a", SELECTOR)),
        ("apps/free.sh", "kubectl taint nodes a k:NoSchedule~"),
    ]);
    std::fs::rename(repo.path("apps"), repo.path("services")).unwrap();
    assert_eq!(repo.findings(&[]).len(), 2);
    assert_eq!(new_in(&repo), NOTHING);
    repo.git(&["mv", POOLS, "pools.yaml"]);
    repo.git(&["add", "--all"]);
    for path in ["services", "services/a.yaml"] {
        assert_eq!(
            repo.findings(&["--since=main", "-i", "pools.yaml", path]),
            NOTHING
        );
    }
}

#[test]
fn a_mistake_that_is_fixed_here_and_made_there_is_new() {
    let (good, bad) = (pod("a", ""), pod("a", BAD_EFFECT));
    let repo = committed(&[("staging.yaml", &bad), ("prod.yaml", &good)]);
    repo.write("staging.yaml", good);
    repo.write("prod.yaml", bad);
    assert_eq!(new_in(&repo), ["invalid-effect prod.yaml:7"]);
}

#[test]
fn a_change_to_a_pool_is_reported_on_its_line_with_the_workloads() {
    let web =
        &PARTIAL[PARTIAL.find("  - name: web").unwrap()..PARTIAL.find("  - name: batch").unwrap()];
    let changes = [
        ("tier: web", "tier: front", 7),
        ("tier: web", "layer: web", 7),
        ("value: web", "value: front", 10),
        (
            "effect: NoSchedule\n",
            "effect: NoSchedule\n      - extra:NoSchedule\n",
            12,
        ),
        (web, "", 5),
    ];
    let repo = with_partial_inventory();
    for (old, new, line) in changes {
        repo.write(POOLS, PARTIAL.replace(old, new));
        let arguments = ["--since", "main", "--select", "lost-pool"];
        assert_eq!(
            repo.findings(&arguments),
            [format!("warning lost-pool {POOLS}:{line}")],
            "{new}"
        );
        repo.run(&arguments)
            .assert_prints("leaves Pod a, Pod b with no known pool");
    }
}

#[test]
fn a_whole_inventory_gets_the_annotation_beside_its_errors() {
    let repo = committed(&[(POOLS, INVENTORY), ("a.yaml", &pod("a", FITS_WEB))]);
    repo.write(POOLS, INVENTORY.replace("=web", "=front"));
    assert_eq!(
        new_in(&repo),
        [
            "unschedulable a.yaml:6",
            "warning lost-pool cluster-taints.yaml:5"
        ]
    );
}

#[test]
fn a_new_no_execute_taint_evicts_those_that_do_not_tolerate_it() {
    let repo = with_partial_inventory();
    let tainted = |effect: &str| format!("{PARTIAL}    taints: [drain:{effect}]\n");
    repo.write(POOLS, tainted("NoSchedule"));
    assert_eq!(new_in(&repo), NOTHING);
    repo.write(POOLS, tainted("NoExecute"));
    assert_eq!(new_in(&repo), ["warning lost-pool cluster-taints.yaml:14"]);
    repo.run(&["--since", "main"])
        .assert_prints("this change evicts Pod free");
    repo.write("free.yaml", pod("free", "nodeSelector: {tier: general}"));
    assert_eq!(new_in(&repo), NOTHING);
}

#[test]
fn a_workload_that_leaves_its_last_known_pool_gets_one_finding() {
    let repo = with_partial_inventory();
    repo.write(
        "a.yaml",
        pod("a", &ON_WEB.replace("tier: web", "tier: wbe")),
    );
    assert_eq!(new_in(&repo), ["warning lost-pool a.yaml:5"]);
    repo.write("a.yaml", pod("a", "nodeSelector: {tier: web}"));
    assert_eq!(new_in(&repo), ["warning unschedulable a.yaml:5"]);
}

#[test]
fn a_pool_and_its_workloads_may_change_together() {
    let repo = with_partial_inventory();
    for name in [POOLS, "a.yaml", "b.yaml"] {
        repo.write(name, repo.read(name).replace("web", "front"));
    }
    assert_eq!(new_in(&repo), NOTHING);
}

#[test]
fn a_planned_loss_can_be_suppressed_and_the_comment_may_stay() {
    let repo = with_partial_inventory();
    repo.write(
        POOLS,
        PARTIAL.replace("tier: web", "tier: front # taintlint: ignore[lost-pool]"),
    );
    assert_eq!(new_in(&repo), NOTHING);
    assert_eq!(
        repo.findings(&["--select", "unused-suppression,lost-pool"]),
        NOTHING
    );
}

#[test]
fn the_markdown_report_opens_with_who_gains_and_loses() {
    let repo = with_partial_inventory();
    repo.write(
        POOLS,
        PARTIAL.replace("tier: web", "tier: front") + "  - name: spare\n",
    );
    repo.run(&["--since", "main", "--format", "markdown"])
        .assert_prints(
            "known pools.\n\n| Workload | Gains | Loses |\n| --- | --- | --- |\n\
         | Pod a |  | web (**no known pool is left**) |\n\
         | Pod b |  | web (**no known pool is left**) |\n\
         | Pod free | spare |  |\n\n",
        );
    let report = repo.run_json(&["--since", "main"]).json();
    assert_eq!(report["summary"]["since"]["moves"][2]["gained"][0], "spare");
}

#[test]
fn the_checkout_and_the_index_stay_as_they_are() {
    let repo = with_partial_inventory();
    repo.write("a.yaml", pod("a", ON_WEB));
    repo.write("b.yaml", pod("b", BAD_EFFECT));
    let everything = || {
        let entries = walkdir::WalkDir::new(repo.path("")).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        paths
            .map(|path| (path.metadata().unwrap().modified().unwrap(), path))
            .collect::<Vec<_>>()
    };
    let before = everything();
    assert_eq!(new_in(&repo), ["invalid-effect b.yaml:7"]);
    assert_eq!(everything(), before);
}

#[test]
fn an_inventory_that_git_does_not_track_counts_on_both_sides() {
    let repo = committed(&[("a.yaml", &pod("a", SELECTOR)), (".gitignore", POOLS)]);
    repo.write("pools.yaml", INVENTORY);
    assert_eq!(
        repo.findings(&["--since", "main", "-i", "pools.yaml"]),
        NOTHING
    );
    repo.write(POOLS, INVENTORY);
    assert_eq!(repo.findings(&["--since", "main", "a.yaml"]), NOTHING);
}

#[test]
fn a_base_that_cannot_be_read_makes_every_finding_new() {
    let repo = committed(&[
        ("a.yaml", &pod("a", BAD_EFFECT)),
        (".taintlint.yaml", "nonsense: 1"),
    ]);
    repo.write(".taintlint.yaml", "");
    let run = repo.run_json(&["--since", "main"]);
    assert_eq!(run.findings(), ["invalid-effect a.yaml:7"]);
    assert!(
        run.stderr.contains("Every finding counts as new"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_link_leads_where_it_did() {
    let repo = Repo::new(&[
        ("pools/old.yaml", INVENTORY),
        ("a.yaml", &pod("a", FITS_WEB)),
    ]);
    repo.write("pools/new.yaml", INVENTORY.replace("=web", "=front"));
    std::os::unix::fs::symlink("pools/old.yaml", repo.path(POOLS)).unwrap();
    repo.commit();
    std::fs::remove_file(repo.path(POOLS)).unwrap();
    std::os::unix::fs::symlink("pools/new.yaml", repo.path(POOLS)).unwrap();
    assert_eq!(repo.findings(&["--since=main", "a.yaml"]).len(), 2);
}

#[test]
fn a_revision_that_cannot_be_had_says_what_to_run() {
    let repo = with_partial_inventory();
    repo.git(&["branch", "old"]);
    repo.commit();
    repo.run(&["--since", "nowhere"])
        .assert_fails_with("no revision \"nowhere\"; check the name, or run `git fetch");
    repo.run(&["--since=--output=x"])
        .assert_fails_with("no revision");
    repo.run(&["--since", "main", "-"])
        .assert_fails_with("not standard input");
    let url = format!("file://{}", repo.path("").display());
    repo.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        "--no-single-branch",
        &url,
        "clone",
    ]);
    for revision in ["HEAD~1", "origin/old"] {
        let mut command = taintlint(&repo.path("clone"), &["--since", revision]);
        Run::of(&mut command, "").assert_fails_with("git fetch --unshallow");
    }
    std::fs::remove_dir_all(repo.path(".git")).unwrap();
    std::fs::remove_dir_all(repo.path("clone")).unwrap();
    repo.run(&["--since", "main"])
        .assert_fails_with("not in a Git repository");
}

#[test]
fn what_if_takes_a_revision_where_no_file_has_that_name() {
    let repo = committed(&[(POOLS, INVENTORY), ("a.yaml", &pod("a", FITS_WEB))]);
    repo.write(POOLS, INVENTORY.replace("web:NoSchedule", "web:NoExecute"));
    let evicted = || {
        repo.run_json(&["what-if", "--against", "main"]).json()["workloads"][0]["evicted_after"]
            .clone()
    };
    assert_eq!(evicted(), 0);
    repo.write("main", repo.read(POOLS));
    assert!(evicted().is_null());
    repo.run(&["what-if", "--against", "typo.yaml"])
        .assert_fails_with("names no file, and this repository has no revision");
}

#[test]
#[ignore = "needs helm and kustomize"]
fn charts_and_overlays_are_rendered_as_they_were() {
    let template = pod(
        "c",
        "nodeSelector: {dedicated: web}\ntolerations: {{ toJson .Values.tolerations }}",
    );
    let repo = committed(&[
        (POOLS, INVENTORY),
        ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        (
            "c/values.yaml",
            "tolerations: [{key: dedicated, value: Web}]",
        ),
        ("c/templates/a.yaml", &template),
        ("base/kustomization.yaml", "resources: [a.yaml]"),
        ("base/a.yaml", &pod("o", SELECTOR)),
        ("staging/kustomization.yaml", "resources: [../base]"),
    ]);
    repo.write(
        "c/values.yaml",
        "a: b\ntolerations: [{key: dedicated, value: Web}]",
    );
    std::fs::rename(repo.path("staging"), repo.path("test")).unwrap();
    assert_eq!(repo.findings(&[]).len(), 2);
    assert_eq!(new_in(&repo), NOTHING);
    repo.git(&["checkout", "c"]);
    repo.write("c/templates/b.yaml", pod("b", SELECTOR));
    repo.write("prod/kustomization.yaml", "resources: [../base]");
    assert_eq!(
        new_in(&repo),
        [
            "unschedulable base/a.yaml:5",
            "note unplaceable-pod c/templates/b.yaml:2",
            "unschedulable c/templates/b.yaml:5"
        ]
    );
}

#[test]
fn among_found_pools_only_a_workload_that_selected_one_loses_it() {
    let pool = |name: &str, taints: &str| {
        let template =
            format!("{{metadata: {{labels: {{tier: {name}}}}}, spec: {{taints: [{taints}]}}}}");
        format!(
            "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: {name}}}\nspec: {{template: {template}}}"
        )
    };
    let repo = committed(&[
        ("pools/web.yaml", &pool("web", "")),
        (
            "apps/pinned.yaml",
            &pod("pinned", "nodeSelector: {tier: web}"),
        ),
        ("apps/free.yaml", &pod("free", "")),
    ]);
    repo.write(
        "apps/batch.yaml",
        pool("batch", "{key: a, effect: NoSchedule}"),
    );
    assert_eq!(new_in(&repo), NOTHING);
    std::fs::remove_file(repo.path("apps/batch.yaml")).unwrap();
    repo.write(
        "pools/web.yaml",
        pool("web", "{key: a, effect: NoSchedule}"),
    );
    repo.run(&["--since", "main"])
        .assert_prints("leaves Pod pinned with no known pool");
}

#[test]
fn a_daemon_set_loses_its_pool_unless_the_pool_is_gone() {
    let agent = |tier: &str| {
        workload(
            "DaemonSet",
            "agent",
            &format!("nodeSelector: {{tier: {tier}}}"),
        )
    };
    let after = |pools: &str, tier: &str| {
        let repo = committed(&[(POOLS, PARTIAL), ("a.yaml", &agent("batch"))]);
        repo.write(POOLS, pools);
        repo.write("a.yaml", agent(tier));
        new_in(&repo)
    };
    assert_eq!(after(PARTIAL, "bacth"), ["warning lost-pool a.yaml:9"]);
    let renamed = PARTIAL.replace("tier: batch", "tier: jobs");
    assert_eq!(
        after(&renamed, "batch"),
        ["warning lost-pool cluster-taints.yaml:13"]
    );
    assert_eq!(
        after(PARTIAL.split("  - name: batch").next().unwrap(), "batch"),
        NOTHING
    );
}

const EKS: &str = r#"module "eks" {
  source = "terraform-aws-modules/eks/aws"
  cluster_name = "new"
  cluster_version = "1.33"
  eks_managed_node_groups = {GROUPS}
}
"#;

#[test]
fn a_cluster_without_pools_stops_no_other_and_losing_the_last_is_a_finding() {
    let config = "clusters:\n- {name: old, inventory: pools.yaml, paths: [old]}\n- {name: new, inventory: infra, paths: [new]}";
    let with_pool = EKS.replace("GROUPS", "web = {labels = {tier = \"web\"}}");
    let repo = committed(&[
        (".taintlint.yaml", config),
        ("pools.yaml", INVENTORY),
        ("infra/main.tf", &with_pool),
        ("old/a.yaml", &pod("a", SELECTOR)),
        ("new/b.yaml", &pod("b", "nodeSelector: {tier: web}")),
    ]);
    repo.write("infra/main.tf", EKS.replace("GROUPS", ""));
    assert_eq!(repo.findings(&["--whole"]), ["unschedulable old/a.yaml:5"]);
    repo.run(&[])
        .assert_prints("infra may not show every pool: it shows none");
    assert_eq!(new_in(&repo), ["warning lost-pool infra/main.tf:5"]);
    repo.commit();
    assert_eq!(new_in(&repo), NOTHING);
    repo.run(&["--cluster", "new"])
        .assert_fails_with("no node pool");
    repo.write("infra/main.tf", EKS.replace("{GROUPS}", "var.groups"));
    repo.run(&[]).assert_fails_with("depends on `var.groups`");
}

#[test]
fn an_untracked_config_counts_on_both_sides() {
    let repo = committed(&[("a.yaml", &pod("a", SELECTOR)), ("pools.yaml", INVENTORY)]);
    repo.write(".taintlint.yaml", "inventory: pools.yaml");
    assert_eq!(repo.findings(&[]).len(), 1);
    assert_eq!(new_in(&repo), NOTHING);
}

#[test]
fn values_that_stop_tolerating_their_pool_lose_it_though_other_layers_are_unknown() {
    let repo = committed(&[(POOLS, PARTIAL), ("shop/values.yaml", ON_WEB)]);
    repo.write("shop/values.yaml", "nodeSelector: {tier: web}");
    assert_eq!(repo.findings(&[]), NOTHING);
    assert_eq!(new_in(&repo), ["warning lost-pool shop/values.yaml:1"]);
    repo.write("shop/values.yaml", ON_WEB);
    repo.write(POOLS, PARTIAL.replace("key: dedicated", "key: reserved"));
    assert_eq!(new_in(&repo), ["warning lost-pool cluster-taints.yaml:9"]);
}

#[test]
fn a_workload_that_is_no_longer_deployed_loses_nothing() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {source: {path: a}}";
    let repo = committed(&[
        (POOLS, PARTIAL),
        ("app.yaml", application),
        ("a/pod.yaml", &pod("a", ON_WEB)),
    ]);
    repo.write(POOLS, "partial: true\npools: [{name: general}]");
    assert_eq!(new_in(&repo).len(), 1);
    std::fs::remove_file(repo.path("app.yaml")).unwrap();
    assert_eq!(new_in(&repo), NOTHING);
}

#[test]
fn a_selector_that_outlives_its_pool_and_its_toleration_is_told_so() {
    let repo = committed(&[(POOLS, PARTIAL), ("a.yaml", &pod("a", ON_WEB))]);
    repo.write(POOLS, "partial: true\npools: [{name: general}]");
    repo.write("a.yaml", pod("a", "nodeSelector: {tier: web}"));
    repo.run(&["--since", "main"])
        .assert_prints("this change removes pool web");
}

#[test]
fn of_two_like_pods_in_one_release_the_added_one_is_new() {
    let part = |name: &str| {
        format!(
            "{name}:\n  nodeSelector: {{tier: web}}\n  tolerations: [{{key: dedicated, value: wbe}}]\n"
        )
    };
    let repo = committed(&[(POOLS, PARTIAL), ("shop/values.yaml", &part("old"))]);
    repo.write("shop/values.yaml", part("new") + &part("old"));
    assert_eq!(
        new_in(&repo),
        ["warning toleration-mismatch shop/values.yaml:3"]
    );
}

#[test]
fn a_manifest_that_terraform_also_applies_still_loses_its_pool() {
    let applied =
        "resource \"kubernetes_manifest\" \"a\" {\n  manifest = yamldecode(file(\"a.yaml\"))\n}";
    let repo = committed(&[
        (POOLS, PARTIAL),
        ("a.yaml", &workload("DaemonSet", "a", ON_WEB)),
        ("main.tf", applied),
    ]);
    repo.write(POOLS, PARTIAL.replace("tier: web", "role: web"));
    assert_eq!(new_in(&repo), ["warning lost-pool cluster-taints.yaml:7"]);
    repo.run(&["--since", "main"])
        .assert_prints("leaves DaemonSet a with no known pool");
}

#[test]
fn a_pool_that_a_selector_names_is_lost_though_another_selector_was_a_maybe() {
    let in_zone = ON_WEB.replace("tier: web", "tier: web, topology.kubernetes.io/zone: a");
    let repo = committed(&[(POOLS, PARTIAL), ("a.yaml", &pod("a", &in_zone))]);
    repo.write(POOLS, PARTIAL.replace("key: dedicated", "key: reserved"));
    assert_eq!(
        new_in(&repo),
        [
            "warning unschedulable a.yaml:6",
            "warning lost-pool cluster-taints.yaml:9"
        ]
    );
}

const POLICY: &str = "local tolerations = [\n  { key: 'dedicated', value: 'web', effect: 'NoSchedule' },\n];\n\
                      { nodeSelector: { tier: 'web' } }";

fn after_pool_edit(files: &[(&str, &str)], old: &str, new: &str) -> Vec<String> {
    let repo = committed(&[&[(POOLS, PARTIAL)], files].concat());
    repo.write(POOLS, PARTIAL.replace(old, new));
    new_in(&repo)
}

#[test]
fn a_renamed_label_or_taint_is_reported_while_an_unread_file_names_the_old_one() {
    for (old, new, line) in [
        ("      tier: web", "      role: web", 7),
        ("      tier: web", "      tier: front", 7),
        ("key: dedicated", "key: team", 9),
        ("value: web", "value: front", 10),
        ("NoSchedule", "NoExecute", 11),
    ] {
        assert_eq!(
            after_pool_edit(&[("app.jsonnet", POLICY)], old, new),
            [format!("warning stale-reference {POOLS}:{line}")],
            "{new}"
        );
    }
}

#[test]
fn a_reference_that_does_no_harm_is_not_stale() {
    let taints =
        "    taints:\n      - key: dedicated\n        value: web\n        effect: NoSchedule\n";
    let migrating = POLICY.replace("];", "  { key: 'dedicated', value: 'front' },\n];");
    let any_value = POLICY.replace("value: 'web'", "operator: 'Exists'");
    let other_cluster = [
        ("dev/app.jsonnet", POLICY),
        ("dev/cluster-taints.yaml", PARTIAL),
    ];
    for (files, old, new) in [
        (&[("app.jsonnet", POLICY)][..], taints, ""),
        (
            &[("app.jsonnet", &*migrating)],
            "value: web",
            "value: front",
        ),
        (
            &[("app.jsonnet", &*any_value)],
            "value: web",
            "value: front",
        ),
        (&[("README.md", POLICY)], "value: web", "value: front"),
        (
            &[("testdata/app.jsonnet", POLICY)],
            "value: web",
            "value: front",
        ),
        (&other_cluster, "value: web", "value: front"),
    ] {
        assert_eq!(after_pool_edit(files, old, new), NOTHING, "{files:?}");
    }
}

#[test]
fn a_pod_whose_zone_was_in_doubt_can_lose_its_pool() {
    let zone = ON_WEB.replace("{tier: web}", "{tier: web, topology.kubernetes.io/zone: a}");
    let repo = committed(&[
        (POOLS, PARTIAL),
        ("a.yaml", &pod("a", &zone.replace("tier: web, ", ""))),
    ]);
    repo.write("a.yaml", pod("a", &zone.replace("tier: web", "disk: fast")));
    assert_eq!(new_in(&repo), ["warning lost-pool a.yaml:5"]);
}

const TEMPLATE: &str = "spec:\n{% if deploy %}\n  nodeSelector:\n    tier: web\n{% endif %}\n  tolerations:\n  - key: dedicated\n    value: web\n";

fn after_edit(name: &str, before: &str, after: &str) -> Vec<String> {
    let repo = committed(&[(POOLS, PARTIAL), (name, before)]);
    repo.write(name, after);
    new_in(&repo)
}

#[test]
fn a_change_to_one_half_of_a_dedication_is_reported_in_a_template() {
    let untolerating = TEMPLATE.split("  tolerations").next().unwrap();
    let elsewhere = untolerating.replace("tier: web", "tier: batch");
    for (before, after, line) in [
        (TEMPLATE, &*TEMPLATE.replace("value: web", "value: wbe"), 8),
        (TEMPLATE, &*TEMPLATE.replace("tier: web", "teir: web"), 4),
        (TEMPLATE, untolerating, 5),
        (&*elsewhere, untolerating, 4),
    ] {
        assert_eq!(
            after_edit("a.yaml.j2", before, after),
            [format!("warning one-sided-change a.yaml.j2:{line}")],
            "{after}"
        );
    }
}

#[test]
fn a_pod_that_moves_is_reported_only_if_its_toleration_stays() {
    let moved = |fields: &str| after_edit("a.yaml", &pod("a", ON_WEB), &pod("a", fields));
    assert_eq!(
        moved(&ON_WEB.replace("tier: web", "tier: batch")),
        ["warning one-sided-change a.yaml:5"]
    );
    assert_eq!(moved("nodeSelector: {tier: batch}"), NOTHING);
    assert_eq!(
        moved(&ON_WEB.replace("value: web", "operator: Exists")),
        NOTHING
    );
}

#[test]
fn a_half_that_is_computed_or_has_moved_is_not_lost() {
    for after in [
        TEMPLATE.replace("tier: web", "tier: {{ tier }}"),
        TEMPLATE.replace("value: web", "operator: Exists"),
        "spec: {}\n".to_owned(),
    ] {
        assert_eq!(
            after_edit("a.yaml.j2", TEMPLATE, &after),
            NOTHING,
            "{after}"
        );
    }
    let repo = committed(&[(POOLS, PARTIAL), ("a.j2", TEMPLATE), ("b.j2", "spec:\n")]);
    let (selector, tolerations) = TEMPLATE.split_at(TEMPLATE.find("  tolerations").unwrap());
    repo.write("a.j2", selector);
    repo.write("b.j2", format!("spec:\n{tolerations}"));
    assert_eq!(new_in(&repo), NOTHING);
}
