//! Releases whose chart is not at hand, but has an entry.

use crate::samples::deployers::release;
use crate::support::*;

const TAINTED: &str =
    "pools: [{name: web, labels: {dedicated: web}, taints: ['dedicated=web:NoSchedule']}]";

const ENTRY: &str = "known-charts:
- name: shop
  repositories: ['https://charts.example.com']
  versions: [1.2.0, 1.4.0]
  switches: {hook.enabled: true}
  sections: ['.', hook, web]
  pods:
  - {kind: Deployment, name: web, tolerations: [web.tolerations, global.tolerations], node-selector: [web.nodeSelector]}
  - kind: Job
    name: migrate
    when: [hook.enabled]
    tolerations: [hook.tolerations, global.tolerations]
    node-selector: [hook.nodeSelector]
    defaults: {tolerations: [{operator: Exists}]}
";

fn user_of(url: &str, chart: &str, values: &str, pools: &str) -> Repo {
    let source = format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {{name: up}}\nspec: {{url: '{url}'}}"
    );
    let spec = format!(
        "chart: {{spec: {{{chart}, sourceRef: {{kind: HelmRepository, name: up}}}}}}\nvalues: {{{values}}}"
    );
    Repo::new(&[
        ("cluster-taints.yaml", pools),
        (".taintlint.yaml", ENTRY),
        ("source.yaml", &source),
        ("a.yaml", &release(&spec)),
    ])
}

fn shop(version: &str, values: &str) -> Repo {
    user_of(
        "https://charts.example.com/",
        &format!("chart: shop, version: {version}"),
        values,
        TAINTED,
    )
}

#[test]
fn a_release_has_the_pods_and_the_defaults_of_its_entry_though_its_values_say_nothing() {
    let repo = shop("1.3.7", "");
    assert_eq!(repo.findings(&[]), ["warning unschedulable a.yaml:2"]);
    repo.run(&[])
        .assert_prints("add to the value `web.tolerations`: {key: dedicated");
}

#[test]
fn the_first_value_that_is_set_replaces_the_default_and_a_switch_removes_the_pod() {
    let (right, other) = (
        "tolerations: [{key: dedicated, value: web}]",
        "tolerations: [{key: spot, operator: Exists}]",
    );
    let stuck = |values: String| {
        shop("1.2.0", &values)
            .findings(&["--select=unschedulable"])
            .len()
    };
    assert_eq!(stuck(format!("global: {{{right}}}")), 0);
    assert_eq!(stuck(format!("global: {{{right}}}, hook: {{{other}}}")), 1);
    assert_eq!(
        stuck(format!(
            "global: {{{right}}}, hook: {{enabled: false, {other}}}"
        )),
        0
    );
    assert_eq!(
        stuck(format!(
            "global: {{{right}}}, hook: {{enabled: '${{ON}}', {other}}}"
        )),
        0
    );
}

#[test]
fn another_version_or_address_gives_notes() {
    assert_eq!(
        shop("2.0.0", "").findings(&[]),
        ["note unschedulable a.yaml:2"]
    );
    assert_eq!(
        user_of("https://other.example.com", "chart: shop", "", TAINTED).findings(&[]),
        ["note unschedulable a.yaml:2"]
    );
}

#[test]
fn placement_that_the_chart_does_not_read_is_reported_only_in_a_section_that_is_known() {
    let repo = shop(
        "1.2.0",
        "tolerations: [{operator: Exists}], config: {tolerations: [{operator: Exists}]}",
    );
    assert_eq!(
        repo.findings(&["--select=unread-value"]),
        ["warning unread-value a.yaml:6"]
    );
    repo.run(&[])
        .assert_prints("move it to one of `web.tolerations`");
}

#[test]
fn a_key_that_the_chart_lacks_and_a_value_whose_pods_are_off_are_unread() {
    let user = |chart: &str, values: &str| {
        user_of(
            "https://vmware-tanzu.github.io/helm-charts",
            chart,
            values,
            INVENTORY,
        )
    };
    let any = "tolerations: [{operator: Exists}]";
    assert_eq!(
        user("chart: velero", &format!("velero: {{{any}}}")).findings(&["--select=unread-value"]),
        ["warning unread-value a.yaml:6"]
    );
    user("chart: velero", &format!("nodeAgent: {{{any}}}"))
        .run(&[])
        .assert_prints("only when `deployNodeAgent` holds");
}

#[test]
fn a_built_in_entry_shows_the_components_that_are_left_behind() {
    let repo = user_of(
        "https://charts.jetstack.io",
        "chart: cert-manager",
        &FITS_WEB.replace('\n', ", "),
        INVENTORY,
    );
    assert_eq!(repo.findings(&[]), ["warning split-release a.yaml:6"]);
    repo.run(&[])
        .assert_prints("`webhook.nodeSelector`, `webhook.tolerations`");
}

#[test]
#[ignore = "needs helm"]
fn a_missing_dependency_is_judged_as_a_release_of_its_chart() {
    let about = "apiVersion: v2\nname: ours\nversion: 1.0.0\ndependencies: [{name: shop, alias: store, version: 1.2.0, repository: 'https://charts.example.com'}]";
    let config = format!("{ENTRY}renders: [{{name: ours, chart: ours}}]");
    let repo = Repo::new(&[
        ("cluster-taints.yaml", TAINTED),
        (".taintlint.yaml", &config),
        ("ours/Chart.yaml", about),
        (
            "ours/values.yaml",
            "store: {tolerations: [{operator: Exists}]}",
        ),
    ]);
    assert_eq!(
        repo.findings(&[]),
        [
            "warning unschedulable ours/Chart.yaml:4",
            "warning unread-value ours/values.yaml:1"
        ]
    );
    repo.run(&[])
        .assert_prints("add to the value `store.web.tolerations`");
}

#[test]
fn each_stuck_pod_of_a_release_is_named_with_its_value() {
    let run = user_of(
        "https://charts.jetstack.io",
        "chart: cert-manager",
        "",
        TAINTED,
    )
    .run(&[]);
    for path in [
        "`tolerations`",
        "`webhook.tolerations`",
        "`cainjector.tolerations`",
    ] {
        run.assert_prints(&format!("add to the value {path}"));
    }
}

#[test]
fn a_component_that_is_switched_off_gets_no_verdict_however_the_chart_tests_that() {
    let values = "injector: {enabled: false}, server: {tolerations: [{operator: Exists}]}";
    assert_eq!(
        user_of(
            "https://helm.releases.hashicorp.com",
            "chart: vault",
            values,
            TAINTED
        )
        .findings(&["--select=unschedulable"]),
        NOTHING
    );
}

#[test]
fn a_version_in_a_shell_variable_gives_notes() {
    let findings = |version: &str| {
        let script = format!(
            "helm upgrade --install shop shop --repo https://charts.example.com --version \"{version}\" -f shop.yaml\n"
        );
        let repo = Repo::new(&[
            (".taintlint.yaml", ENTRY),
            ("install.sh", &script),
            ("shop.yaml", "nodeSelector: {a: b}"),
        ]);
        repo.findings(&["--select=unread-value"])
    };
    assert_eq!(findings("1.3.0"), ["warning unread-value shop.yaml:1"]);
    assert_eq!(findings("v${VERSION}"), ["note unread-value shop.yaml:1"]);
}
