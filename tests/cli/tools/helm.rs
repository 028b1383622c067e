//! Charts, and the line that a finding in one points at.

use std::process::Command;

use crate::support::*;

const WRONG_VALUE: &str =
    "tolerations:\n  - key: dedicated\n    value: Web\n    effect: NoSchedule\n";

fn about(name: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
}

/// The tolerations are written at line 10.
fn template(name: &str, values: &str) -> String {
    workload(
        "Deployment",
        name,
        &format!("{SELECTOR}\ntolerations:\n  {{{{- toYaml .Values.{values} | nindent 8 }}}}"),
    )
}

fn chart(values: &str, more: &[(&str, &str)]) -> Repo {
    let (about, template) = (about("shop"), template("web", "tolerations"));
    let files = [
        ("cluster-taints.yaml", INVENTORY),
        ("chart/Chart.yaml", &about),
        ("chart/values.yaml", values),
        ("chart/templates/web.yaml", &template),
    ];
    Repo::new(&[&files, more].concat())
}

fn right_value() -> String {
    WRONG_VALUE.replace("Web", "web")
}

#[test]
#[ignore = "needs helm"]
fn a_toleration_from_the_values_file_points_there_and_not_at_its_twin() {
    let repo = chart(
        &format!(
            "other:\n  enabled: false\n{}{WRONG_VALUE}",
            indent(WRONG_VALUE, 2)
        ),
        &[],
    );
    assert_eq!(
        repo.findings(&["chart"]),
        ["unschedulable chart/values.yaml:9"]
    );
    assert_eq!(
        repo.findings(&["chart/templates/web.yaml"]),
        ["unschedulable chart/values.yaml:9"]
    );
}

#[test]
#[ignore = "needs helm"]
fn a_toleration_from_an_override_file_points_there() {
    let repo = chart(
        WRONG_VALUE,
        &[("env/a, b.yaml", &format!("# production\n{WRONG_VALUE}"))],
    );
    assert_eq!(
        repo.findings(&["chart", "--values", "env/a, b.yaml"]),
        ["unschedulable env/a, b.yaml:4"]
    );
}

#[test]
#[ignore = "needs helm"]
fn a_toleration_from_a_template_or_a_helper_points_at_its_own_line() {
    let second = workload("Deployment", "b", &format!("{SELECTOR}\n{WRONG_VALUE}"));
    let both = format!(
        "{{{{- /* a\n comment */}}}}\n{{{{- if false }}}}\n{}{{{{- end }}}}\n---\n{second}",
        workload("DaemonSet", "a", WRONG_VALUE)
    );
    let repo = chart(&right_value(), &[("chart/templates/both.yaml", &both)]);
    assert_eq!(
        repo.findings(&["chart", "--ignore=unplaceable-pod"]),
        ["unschedulable chart/templates/both.yaml:30"]
    );
    repo.write(
        "chart/templates/both.yaml",
        workload(
            "Deployment",
            "b",
            &format!("{SELECTOR}\n{{{{- include \"place\" . | nindent 6 }}}}"),
        ),
    );
    repo.write(
        "chart/templates/_place.tpl",
        format!("{{{{- define \"place\" -}}}}\n{WRONG_VALUE}{{{{- end }}}}"),
    );
    assert_eq!(
        repo.findings(&["chart", "--ignore=unplaceable-pod"]),
        ["unschedulable chart/templates/_place.tpl:4"]
    );
}

#[test]
#[ignore = "needs helm and tar"]
fn a_toleration_from_a_subchart_points_at_the_values_that_win() {
    let parent = format!(
        "{}dependencies: [{{name: cache, version: 1.0.0, alias: fast}}]",
        about("shop")
    );
    let (about, template) = (about("cache"), template("cache", "tolerations"));
    let files = [
        ("chart/Chart.yaml", &*parent),
        ("chart/charts/cache/Chart.yaml", &about),
        ("chart/charts/cache/values.yaml", WRONG_VALUE),
        ("chart/charts/cache/templates/a.yaml", &template),
    ];
    let repo = chart(&right_value(), &files);
    assert_eq!(
        repo.findings(&[]),
        ["unschedulable chart/charts/cache/values.yaml:3"]
    );
    Run::of(
        Command::new("tar")
            .args(["czf", "cache-1.0.0.tgz", "--remove-files", "cache"])
            .current_dir(repo.path("chart/charts")),
        "",
    )
    .succeeded();
    assert_eq!(repo.findings(&[]), ["unschedulable chart/values.yaml:1"]);
    repo.run(&[])
        .assert_prints("chart/charts/cache-1.0.0.tgz/cache/values.yaml:3");
    repo.write(
        "chart/values.yaml",
        format!("{}fast:\n{}", right_value(), indent(WRONG_VALUE, 2)),
    );
    assert_eq!(repo.findings(&[]), ["unschedulable chart/values.yaml:8"]);
}

#[test]
#[ignore = "needs helm"]
fn with_no_source_line_the_rendered_text_is_shown_and_never_written() {
    let repo = chart("tolerations: []", &[]);
    let arguments = [
        "chart",
        "--set",
        "tolerations[0].key=dedicated,tolerations[0].effect=noschedule",
        "--fix",
    ];
    let run = repo.run(&arguments);
    run.assert_prints("╭─[chart/templates/web.yaml] ");
    run.assert_prints("rendered as `- effect: noschedule`");
    assert_eq!(
        repo.read("chart/templates/web.yaml"),
        template("web", "tolerations")
    );
}

#[test]
#[ignore = "needs helm"]
fn a_wrong_nindent_points_at_its_action() {
    let slipped = workload(
        "Deployment",
        "web",
        "nodeSelector:\n  {{- toYaml .Values.labels | nindent 6 }}",
    );
    assert_eq!(
        chart("labels: {a: b}", &[("chart/templates/web.yaml", &slipped)]).findings(&[]),
        ["misplaced-field chart/templates/web.yaml:10"]
    );
}

#[test]
#[ignore = "needs helm"]
fn each_render_of_the_config_goes_to_its_own_cluster() {
    let config = "renders:\n  - {name: prod, chart: chart, values: [prod.yaml], namespace: shop}\n  - {name: dev, chart: chart}\n\
        clusters:\n  - {name: live, inventory: cluster-taints.yaml, renders: [prod]}\n  - {name: lab, inventory: lab.yaml, renders: [dev]}";
    let repo = chart(
        "tolerations: []",
        &[
            (".taintlint.yaml", config),
            ("prod.yaml", WRONG_VALUE),
            ("lab.yaml", "pools: [{name: a, labels: {dedicated: web}}]"),
        ],
    );
    assert_eq!(repo.findings(&[]), ["unschedulable prod.yaml:3"]);
    repo.run(&[])
        .assert_prints("Deployment shop/web can run on none of the 2 pools (cluster live)");
}

#[test]
#[ignore = "needs helm"]
fn a_value_that_the_chart_does_not_read_is_told_the_paths_that_it_does() {
    let (toleration, disabled) = (
        right_value(),
        format!(
            "{{{{- if .Values.cache.enabled }}}}\n{}{{{{- end }}}}",
            template("cache", "cache.tolerations")
        ),
    );
    let overrides = format!("{toleration}web:\n{0}cache:\n{0}", indent(&toleration, 2));
    let repo = chart(
        "tolerations: []\ncache: {enabled: false}",
        &[
            ("chart/templates/cache.yaml", &disabled),
            ("prod.yaml", &overrides),
        ],
    );
    assert_eq!(
        repo.findings(&["chart", "-f", "prod.yaml"]),
        ["warning unread-value prod.yaml:6"]
    );
    repo.run(&["chart", "-f", "prod.yaml"])
        .assert_prints("help: move it to `tolerations`");
}

fn release(chart: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: web}}\nspec:\n  chart: {{spec: {chart}}}\n  values:\n{}",
        indent(WRONG_VALUE, 4)
    )
}

#[test]
#[ignore = "needs helm and kustomize"]
fn a_release_is_rendered_with_its_values_where_the_chart_is_at_hand() {
    let application = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  source:\n    path: chart\n    helm:\n      values: |\n{}",
        indent(WRONG_VALUE, 8)
    );
    let (in_git, mapped) = (
        release("{chart: ./chart, sourceRef: {kind: GitRepository}}"),
        release("{chart: shop}"),
    );
    let files = [
        ("argo.yaml", &*application),
        ("flux/release.yaml", &in_git),
        ("flux/kustomization.yaml", "resources: [release.yaml]"),
        ("mapped.yaml", &mapped),
        (".taintlint.yaml", "charts: {shop: chart}"),
    ];
    assert_eq!(
        chart("tolerations: []", &files).findings(&[]),
        [
            "unschedulable argo.yaml:11",
            "unschedulable flux/release.yaml:9",
            "unschedulable mapped.yaml:9"
        ]
    );
}

#[test]
fn releases_with_no_chart_are_counted_and_their_values_checked() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        (
            "a.yaml",
            &[
                release("{chart: a}"),
                release("{chart: b}").replace("Web", "web"),
            ]
            .join("---\n"),
        ),
    ]);
    assert_eq!(
        repo.findings(&[]),
        [
            "warning toleration-mismatch a.yaml:9",
            "warning toleration-without-selector a.yaml:19"
        ]
    );
    repo.run(&[])
        .assert_prints("2 Helm releases, which were judged from their values alone");
}

#[test]
#[ignore = "needs helm"]
fn a_failed_render_is_a_note_unless_named_and_libraries_and_tests_are_left_out() {
    let test_hook = pod("probe, annotations: {helm.sh/hook: test}", SELECTOR);
    let (needy, library) = (
        format!(
            "{}dependencies: [{{name: db, version: 1.0.0}}]",
            about("needy")
        ),
        format!("{}type: library", about("common")),
    );
    let repo = chart(
        &right_value(),
        &[
            ("needy/Chart.yaml", &needy),
            ("common/Chart.yaml", &library),
            ("chart/templates/test.yaml", &test_hook),
        ],
    );
    assert_eq!(repo.findings(&[]), NOTHING);
    repo.run(&[])
        .assert_prints("not checked: needy (its dependency db) holds a Helm release");
    assert_eq!(
        repo.findings(&["--strict"]),
        ["render-error needy/Chart.yaml:4"]
    );
    repo.write("needy/templates/a.yaml", "{{ include \"db.name\" . }}");
    assert_eq!(repo.findings(&[]), ["note render-error needy/Chart.yaml:4"]);
    assert_eq!(
        [repo.findings(&["--strict"]), repo.findings(&["needy"])],
        [["render-error needy/Chart.yaml:4"]; 2]
    );
    repo.run(&[])
        .assert_prints("run `helm dependency build needy`");
}

#[test]
fn a_missing_helm_stops_the_run_unless_nothing_is_to_be_rendered() {
    let repo = Repo::new(&[
        ("a/Chart.yaml", "name: a"),
        ("b/Chart.yaml", "name: b"),
        ("b/values.yaml", BAD_EFFECT),
    ]);
    let run = |flags: &[&str]| Run::of(repo.command(flags).env("PATH", repo.path("a")), "");
    run(&[]).assert_fails_with("--no-render");
    assert_eq!(
        run(&["--no-render", "--format", "json"]).findings(),
        ["invalid-effect b/values.yaml:3"]
    );
}

#[test]
#[ignore = "needs helm"]
fn a_misspelled_key_is_unread_and_values_that_no_render_uses_are_counted() {
    let repo = chart(
        &right_value(),
        &[(
            "chart/values-prod.yaml",
            &right_value().replace("tolerations", "toleration"),
        )],
    );
    assert_eq!(
        repo.findings(&["chart", "-f", "chart/values-prod.yaml"]),
        ["warning unread-value chart/values-prod.yaml:1"]
    );
    repo.run(&[])
        .assert_prints("chart/values-prod.yaml holds placement that no render uses");
}

#[test]
#[ignore = "needs helm"]
fn a_parameter_of_an_application_gets_its_line() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: chart\n    helm:\n      parameters: [{name: labels.dedicated, value: wbe}]";
    let selecting = workload(
        "Deployment",
        "web",
        "nodeSelector: {{ toJson .Values.labels }}",
    );
    assert_eq!(
        chart(
            "",
            &[
                ("chart/templates/web.yaml", &selecting),
                ("argo.yaml", application)
            ]
        )
        .findings(&[]),
        ["unschedulable argo.yaml:7"]
    );
}

#[test]
#[ignore = "needs helm"]
fn a_value_inside_a_map_that_a_disabled_branch_copies_is_not_unread() {
    let values = format!(
        "{}db:\n  pod:\n{}",
        right_value(),
        indent(&right_value(), 4)
    );
    let copying = "{{- if .Values.createDatabase }}\npod: {{ toYaml .Values.db.pod | nindent 2 }}\n{{- end }}";
    assert_eq!(
        chart(&values, &[("chart/templates/db.yaml", copying)]).findings(&[]),
        NOTHING
    );
}

#[test]
#[ignore = "needs helm"]
fn a_named_chart_with_renders_still_has_its_unplaceable_pod() {
    let repo = Repo::copy_of(&testdata("cases/charts/hook-that-no-value-can-place"));
    let arguments = ["--select=unplaceable-pod", "shop"];
    let without_renders = repo.findings(&arguments);
    assert_eq!(without_renders.len(), 1);
    repo.write(
        ".taintlint.yaml",
        "renders:\n- {name: defaults, chart: shop}\n- {name: more, chart: shop, set: [more=true]}\n",
    );
    assert_eq!(repo.findings(&arguments), without_renders);
}
