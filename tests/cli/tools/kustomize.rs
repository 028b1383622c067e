//! Overlays, and the line that a finding in one points at.

use crate::samples::charts::*;
use crate::samples::deployers::*;
use crate::support::*;

fn overlays(base_fields: &str, more: &[(&str, &str)]) -> Repo {
    let base = workload("Deployment", "web", base_fields);
    let files = [
        ("cluster-taints.yaml", INVENTORY),
        ("base/kustomization.yaml", "resources: [web.yaml]"),
        ("base/web.yaml", &base),
    ];
    Repo::new(&[&files, more].concat())
}

fn patch(value: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  template:\n    spec:\n      tolerations:\n        - key: dedicated\n          value: {value}\n"
    )
}

#[test]
#[ignore = "needs kustomize"]
fn a_base_that_an_overlay_completes_is_not_judged_alone_and_a_patch_gets_its_line() {
    let overlay = "namePrefix: prod-\nresources: [../base]\npatches: [{path: ../patches/web.yaml}]";
    let repo = overlays(
        SELECTOR,
        &[
            ("prod/kustomization.yaml", overlay),
            ("patches/web.yaml", &patch("web")),
        ],
    );
    assert_eq!(repo.findings(&[]), NOTHING);
    repo.write("patches/web.yaml", patch("Web"));
    assert_eq!(repo.findings(&[]), ["unschedulable patches/web.yaml:9"]);
    repo.run(&["--fix", "--unsafe-fixes"]).succeeded();
    assert_eq!(repo.read("patches/web.yaml"), patch("web"));
}

#[test]
#[ignore = "needs kustomize"]
fn a_json_patch_inside_a_component_gets_its_line() {
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches:\n  - target: {kind: Deployment}\n    patch: |\n      \
        - op: add\n        path: /spec/template/spec/tolerations\n        value:\n          - {key: dedicated, value: Web}\n";
    let repo = overlays(
        SELECTOR,
        &[
            (
                "prod/kustomization.yaml",
                "resources: [../base]\ncomponents: [../place]",
            ),
            ("place/kustomization.yaml", component),
        ],
    );
    assert_eq!(
        repo.findings(&[]),
        ["unschedulable place/kustomization.yaml:9"]
    );
}

#[test]
#[ignore = "needs kustomize"]
fn one_mistake_in_a_base_is_reported_once_and_a_comment_there_hides_it() {
    let users = [
        ("a/kustomization.yaml", "namespace: a\nresources: [../base]"),
        (
            "b/kustomization.yaml",
            "nameSuffix: -b\nresources: [../base]",
        ),
    ];
    assert_eq!(
        overlays(BAD_EFFECT, &users).findings(&[]),
        ["invalid-effect base/web.yaml:11"]
    );
    assert_eq!(
        overlays(
            &format!("{BAD_EFFECT} # taintlint: ignore[invalid-effect]"),
            &users
        )
        .findings(&[]),
        NOTHING
    );
}

#[cfg(unix)]
#[test]
fn the_renderer_never_starts_on_what_it_would_download_run_or_read_outside() {
    let outside = Repo::new(&[("secret.yaml", "")]);
    let kustomizations = [
        (
            "resources: ['https://example.com/a.yaml']".to_owned(),
            "is remote",
        ),
        (
            "Resources: [github.com/example/repo//base]".to_owned(),
            "is remote",
        ),
        (
            "components: ['git@example.com:a/b']".to_owned(),
            "is remote",
        ),
        (
            "patches: [{path: 'https://example.com/a.yaml'}]".to_owned(),
            "is remote",
        ),
        (
            "configMapGenerator: [{name: a, files: ['k=https://example.com/a']}]".to_owned(),
            "is remote",
        ),
        ("transformers: [remote.yaml]".to_owned(), "is remote"),
        (
            "ba\u{17f}es: ['https://example.com/a.yaml']".to_owned(),
            "is remote",
        ),
        (
            "patchesStrategicMerge: ['https://example.com/a.yaml?{']".to_owned(),
            "is remote",
        ),
        (
            "transformers:\n- |\n  apiVersion: builtin\n  kind: List\n  items: []\n".to_owned(),
            "needs a plugin",
        ),
        ("generators: [plugin.yaml]".to_owned(), "needs a plugin"),
        (
            "helmChartInflationGenerator: [{chartName: a}]".to_owned(),
            "inflates a Helm chart",
        ),
        (
            format!("resources: [{}]", outside.path("secret.yaml").display()),
            "outside the repository",
        ),
    ];
    for (kustomization, cause) in kustomizations {
        let remote =
            "apiVersion: builtin\nkind: PatchTransformer\npath: https://example.com/a.yaml";
        let repo = overlays(
            "",
            &[
                ("prod/kustomization.yaml", &kustomization),
                ("prod/remote.yaml", remote),
                ("prod/plugin.yaml", "apiVersion: example.com/v1\nkind: Exec"),
            ],
        );
        repo.write_program("bin/kustomize", ": > started");
        let run = Run::of(repo.command(&["prod"]).env("PATH", repo.path("bin")), "");
        run.assert_prints(cause);
        assert!(
            run.status == 1 && !repo.path("started").exists(),
            "{kustomization}"
        );
    }
}

/// The app `web` is patched to be wrong, beside one that cannot be built.
fn tree_of_apps(other: &str) -> Repo {
    overlays(
        SELECTOR,
        &[
            (
                "prod/kustomization.yaml",
                "namespace: shop\nresources: [web, other]",
            ),
            (
                "prod/web/kustomization.yaml",
                "resources: [../../base]\npatches: [{path: patch.yaml}]",
            ),
            ("prod/web/patch.yaml", &patch("Web")),
            ("prod/other/kustomization.yaml", other),
            ("prod/other/patch.yaml", &patch("web")),
            ("prod/other/pod.yaml", &pod("local", SELECTOR)),
            (
                "prod/other/plugin.yaml",
                "apiVersion: example.com/v1\nkind: Exec",
            ),
        ],
    )
}

#[test]
#[ignore = "needs kustomize"]
fn an_app_that_cannot_be_built_does_not_hide_the_others_of_its_overlay() {
    const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: prod}\n\
        spec: {path: ./prod, sourceRef: {kind: GitRepository, name: flux-system}}";
    for (other, is_own_pod_judged) in [
        (
            "resources: [pod.yaml, 'https://example.invalid/a.yaml']",
            true,
        ),
        (
            "resources: [pod.yaml, 'https://example.invalid/a.yaml']\npatches: [{path: patch.yaml}]",
            true,
        ),
        (
            "resources: [pod.yaml]\ncomponents: ['https://example.invalid/a']",
            false,
        ),
        ("resources: [pod.yaml]\ngenerators: [plugin.yaml]", true),
        ("resources: [pod.yaml]\ntransformers: [plugin.yaml]", false),
    ] {
        let repo = tree_of_apps(other);
        for deployer in ["", FLUX] {
            repo.write("flux.yaml", deployer);
            let found = repo.findings(&[]);
            let count = |start: &str| {
                found
                    .iter()
                    .filter(|finding| finding.starts_with(start))
                    .count()
            };
            assert_eq!(count("unschedulable prod/web/patch.yaml:9"), 1, "{found:?}");
            assert_eq!(
                count("note render-error prod/other/kustomization.yaml"),
                1,
                "{found:?}"
            );
            assert_eq!(
                count("unschedulable prod/other/pod.yaml"),
                usize::from(is_own_pod_judged),
                "{found:?}"
            );
            repo.run(&[]).assert_prints("were built and checked");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_rest_of_an_overlay_is_built_from_a_copy_with_nothing_remote_in_it() {
    let repo =
        tree_of_apps("Resources: [pod.yaml, &a 'https://example.invalid/a.yaml']\nbases: [*a]");
    let seen = repo.path("seen");
    let script = format!(
        "[ \"$1\" = build ] && /bin/cat \"$3/other/kustomization.yaml\" > {}; exit 1",
        seen.display()
    );
    repo.write_program("bin/kustomize", &script);
    let run = Run::of(repo.command(&["prod"]).env("PATH", repo.path("bin")), "");
    assert_eq!(
        repo.read("seen"),
        r#"{"bases":[],"resources":["pod.yaml"]}"#
    );
    assert_eq!(run.stdout.matches("[render-error]").count(), 1);
    assert!(!run.stdout.contains("were built and checked"));
}

#[cfg(unix)]
#[test]
fn kubectl_builds_where_kustomize_is_missing() {
    let repo = overlays("", &[]);
    repo.write_program(
        "bin/kubectl",
        &format!(
            "[ \"$1\" = kustomize ] && echo '{}'",
            pod("built", SELECTOR)
        ),
    );
    Run::of(repo.command(&["base"]).env("PATH", repo.path("bin")), "")
        .assert_prints("Pod built can run on none");
}

#[test]
#[ignore = "needs kustomize"]
fn a_finding_names_its_overlay_and_is_new_to_the_baseline_in_another() {
    let (plain, patched) = (
        "resources: [../base]",
        "resources: [../base]\npatches: [{path: web.yaml}]",
    );
    let repo = overlays(
        SELECTOR,
        &[
            ("prod/kustomization.yaml", plain),
            ("dev/kustomization.yaml", patched),
            ("dev/web.yaml", &patch("web")),
        ],
    );
    repo.run(&[]).assert_prints("as rendered for prod\n");
    repo.run(&["--baseline", "known.json", "--write-baseline"])
        .succeeded();
    assert_eq!(repo.findings(&["--baseline", "known.json"]), NOTHING);
    repo.write("dev/kustomization.yaml", plain);
    repo.run(&["--baseline", "known.json"])
        .assert_prints("as rendered for dev, prod\n");
}

#[test]
fn the_charts_of_a_deployed_kustomization_are_followed_and_leave_no_gap() {
    let repo = Repo::new(&[
        (".taintlint.yaml", TWO_CLUSTERS),
        ("pools.yaml", INVENTORY),
        ("prod/a.yaml", &argo("Application", "source: {path: app}")),
        (
            "app/kustomization.yaml",
            "resources: [a.yaml]\nhelmCharts: [{name: web, valuesFile: b.yaml}]",
        ),
        ("app/a.yaml", &pod("a", SELECTOR)),
        ("app/b.yaml", SELECTOR),
    ]);
    assert_eq!(
        clusters_with_findings(&repo),
        ["app/a.yaml prod", "app/b.yaml prod"]
    );
    assert_eq!(repo.findings(&["--require-coverage"]).len(), 2);
}

#[test]
fn a_patch_for_something_that_is_not_at_hand_is_an_assumed_pod() {
    let step = |pool: &str| {
        format!("- {{op: add, path: /spec/template/spec/nodeSelector/pool, value: {pool}}}")
    };
    let overlay = "resources: ['https://example.invalid/all.yaml']\npatches: [{path: patch.yaml, target: {kind: Deployment}}]";
    let instance = |pool: &str| {
        format!(
            "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {{name: flux}}\nspec:\n  kustomize:\n    patches:\n    - patch: |\n        {}",
            step(pool)
        )
    };
    let repo = Repo::new(&[WEB_POOL, ("app/kustomization.yaml", overlay)]);
    let with = |pool: &str| {
        repo.write("app/patch.yaml", step(pool));
        repo.write("flux.yaml", instance(pool));
        repo.findings(&["--select", "unschedulable"])
    };
    assert_eq!(with("web"), NOTHING);
    assert_eq!(
        with("gone"),
        [
            "warning unschedulable app/patch.yaml:1",
            "warning unschedulable flux.yaml:8"
        ]
    );
}

#[test]
#[cfg(unix)]
#[ignore = "needs kustomize"]
fn a_linked_base_resolves_from_its_target_in_a_warm_run_too() {
    let repo = crate::samples::deployers::with_pools(&[
        ("envs/base/kustomization.yaml", "resources: [pod.yaml]"),
        ("envs/base/pod.yaml", &pod("a", FITS_WEB)),
        ("envs/prod/kustomization.yaml", "resources: [../base]"),
        ("top/kustomization.yaml", "resources: [prod]"),
    ]);
    std::os::unix::fs::symlink("../envs/prod", repo.path("top/prod")).unwrap();
    assert_eq!(repo.findings(&["top"]), NOTHING);
    repo.write("envs/base/pod.yaml", pod("a", SELECTOR));
    assert_eq!(
        repo.findings(&["top"]),
        ["unschedulable envs/base/pod.yaml:5"]
    );
}

#[test]
#[ignore = "needs kustomize"]
fn a_new_generator_plugin_breaks_no_render_and_hides_no_later_break() {
    let repo = tree_of_apps("resources: [pod.yaml]");
    repo.commit();
    let new_findings = || repo.findings(&["--since", "HEAD"]);
    repo.write(
        "prod/kustomization.yaml",
        "namespace: shop\nresources: [web, other]\ngenerators: [other/plugin.yaml]",
    );
    assert_eq!(
        new_findings(),
        ["note render-error prod/kustomization.yaml:3"]
    );
    repo.commit();
    repo.write("prod/other/kustomization.yaml", "resources: [typo.yaml]");
    let broken = "warning render-error prod/other/kustomization.yaml:1".to_owned();
    assert!(new_findings().contains(&broken), "{:?}", new_findings());
}

#[test]
#[ignore = "needs kustomize"]
fn a_generator_plugin_that_replaces_an_object_is_not_left_out_alone() {
    let repo = tree_of_apps("resources: [pod.yaml]\ngenerators: [plugin.yaml]");
    repo.write(
        "prod/other/plugin.yaml",
        "apiVersion: example.com/v1\nkind: Exec\nbehavior: replace",
    );
    let found = repo.findings(&[]);
    assert!(
        found
            .iter()
            .any(|finding| finding.starts_with("unschedulable prod/web/")),
        "{found:?}"
    );
    assert!(
        !found
            .iter()
            .any(|finding| finding.starts_with("unschedulable prod/other/")),
        "{found:?}"
    );
}
