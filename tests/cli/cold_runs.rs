//! What keeps a run with no cache short, and that it changes no result.
#![cfg(unix)]

use std::process::Command;

use crate::support::*;

/// Stands before Helm and Kustomize, and notes the folder of each render.
struct Spy(Repo);

impl Spy {
    fn new() -> Self {
        let programs = Repo::new(&[("log", "")]);
        for program in ["helm", "kustomize"] {
            let script = format!(
                "for last; do :; done\necho \"${{last##*/}}\" >>'{}'\nPATH='{}' exec {program} \"$@\"",
                programs.path("log").display(),
                std::env::var("PATH").unwrap()
            );
            programs.write_program(program, &script);
        }
        Self(programs)
    }

    /// Returns the run, and what it rendered.
    fn run(&self, repo: &Repo, arguments: &[&str]) -> (Run, Vec<String>) {
        self.0.write("log", "");
        let path = format!(
            "{}:{}",
            self.0.path("").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = repo.command(
            &[
                &["--no-cache", "--format=json", "--ignore=idle-pool"],
                arguments,
            ]
            .concat(),
        );
        let run = Run::of(
            command
                .env("PATH", path)
                .env("TAINTLINT_CACHE_DIR", self.0.path("cache")),
            "",
        );
        let mut rendered: Vec<String> = self.0.read("log").lines().map(str::to_owned).collect();
        rendered.sort();
        (run, rendered)
    }
}

fn overlays(manifests: &[(&str, String)]) -> Repo {
    let repo = Repo::new(&[("cluster-taints.yaml", INVENTORY)]);
    for (name, manifest) in manifests {
        repo.write(
            &format!("{name}/kustomization.yaml"),
            "resources: [a.yaml]\n",
        );
        repo.write(&format!("{name}/a.yaml"), manifest);
    }
    repo
}

#[test]
#[ignore = "needs kustomize"]
fn clusters_that_differ_only_in_variables_share_one_build() {
    let repo = overlays(&[(
        "app",
        pod(
            "a",
            "nodeSelector: {dedicated: '${pool}'}\ntolerations: [{key: dedicated, value: web}]",
        ),
    )]);
    for pool in ["web", "shop"] {
        let spec = format!(
            "{{path: app, sourceRef: {{kind: GitRepository, name: flux-system}}, postBuild: {{substitute: {{pool: {pool}}}}}}}"
        );
        repo.write(&format!("{pool}.yaml"), format!("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {pool}}}\nspec: {spec}\n"));
    }
    let (run, rendered) = Spy::new().run(&repo, &[]);
    assert_eq!(rendered, ["app"]);
    assert_eq!(run.findings(), ["unschedulable app/a.yaml:5"]);
}

#[test]
#[ignore = "needs kustomize"]
fn a_review_renders_what_the_change_can_reach() {
    let port = "initContainers: [{name: a, image: a, restartPolicy: Always, ports: [{containerPort: 80, hostPort: 80}]}]";
    let repo = overlays(&[
        ("shop", pod("shop", FITS_WEB)),
        ("other", pod("other", FITS_WEB)),
        ("proxy", pod("proxy", port)),
        (
            "agent",
            workload("DaemonSet", "agent", "tolerations: [{operator: Exists}]"),
        ),
    ]);
    repo.commit();
    let spy = Spy::new();
    for (file, text, expected, findings) in [
        ("notes.yaml", "a: b".to_owned(), &[][..], 0),
        (
            "shop/a.yaml",
            pod("shop", FITS_WEB).replace("image: app", "image: new"),
            &["shop", "shop"],
            0,
        ),
        (
            "shop/a.yaml",
            pod("shop", SELECTOR),
            &["agent", "shop", "shop"],
            1,
        ),
        (
            "shop/a.yaml",
            pod("shop", port),
            &["agent", "proxy", "shop", "shop"],
            0,
        ),
        (
            "cluster-taints.yaml",
            INVENTORY.replace("dedicated: web", "dedicated: new"),
            &["agent", "other", "proxy", "shop"],
            3,
        ),
    ] {
        repo.write(file, text);
        let (run, rendered) = spy.run(&repo, &["--since=main", "--ignore=lost-pool"]);
        assert_eq!(rendered, expected, "{file}");
        assert_eq!(run.findings().len(), findings, "{:?}", run.findings());
        assert_eq!(
            run.findings(),
            spy.run(&repo, &["--since=main", "--ignore=lost-pool", "--coverage"])
                .0
                .findings()
        );
        repo.git(&["stash", "--include-untracked"]);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_review_sees_an_old_agent_miss_the_pool_that_a_pod_now_uses() {
    let agent =
        workload("DaemonSet", "logs", "").replace("image: app", "image: fluent/fluent-bit:3");
    let repo = overlays(&[("shop", pod("shop", "")), ("agent", agent)]);
    repo.commit();
    repo.write("shop/a.yaml", pod("shop", FITS_WEB));
    assert_eq!(
        repo.findings(&["--since=main"]),
        ["warning daemonset-gap agent/a.yaml:8"]
    );
}

#[test]
#[ignore = "needs kustomize"]
fn a_run_with_no_set_up_builds_only_the_overlays_that_speak_of_placement() {
    let repo = overlays(&[
        ("quiet", pod("quiet", "")),
        ("placed", pod("placed", FITS_WEB)),
        ("agent", workload("DaemonSet", "agent", "")),
    ]);
    let spy = Spy::new();
    assert_eq!(spy.run(&repo, &[]).1, ["agent", "placed", "quiet"]);
    std::fs::remove_file(repo.path("cluster-taints.yaml")).unwrap();
    let (run, rendered) = spy.run(&repo, &[]);
    assert_eq!(rendered, ["agent", "placed"]);
    assert_eq!(run.json()["summary"]["workloads"], 3);
    for flag in ["--strict", "--coverage"] {
        assert_eq!(spy.run(&repo, &[flag]).1.len(), 3);
    }
}

/// A pod spec in which each list that merges has one item of this name or number.
fn lists(name: &str, number: u8) -> String {
    let container = |own: &str| {
        format!(
            "{{name: {own}, image: a, env: [{{name: {name}}}], ports: [{{containerPort: 80, protocol: {}}}, {{containerPort: {number}}}], \
             volumeMounts: [{{name: a, mountPath: /{name}}}], volumeDevices: [{{name: a, devicePath: /{name}}}], args: [{name}]}}",
            if number == 1 { "TCP" } else { "UDP" }
        )
    };
    let containers = format!("[{}, {}]", container("shared"), container(name));
    format!(
        "{{containers: {containers}, initContainers: {containers}, hostAliases: [{{ip: 10.0.0.{number}}}], imagePullSecrets: [{{name: {name}}}], \
         volumes: [{{name: {name}}}, {{name: shared, {name}: {{}}}}], tolerations: [{{key: {name}}}], \
         topologySpreadConstraints: [{{topologyKey: zone, whenUnsatisfiable: {name}}}, {{topologyKey: {name}, whenUnsatisfiable: a}}]}}"
    )
}

fn objects(name: &str, number: u8) -> Vec<(&'static str, String)> {
    let template = format!(
        "template: {{metadata: {{finalizers: [{name}]}}, spec: {}}}",
        lists(name, number)
    );
    let mut all = ["Deployment", "DaemonSet", "StatefulSet"]
        .map(|kind| ("apps/v1", kind, format!("spec: {{{template}}}")))
        .to_vec();
    all.extend([
        ("batch/v1", "Job", format!("spec: {{{template}}}")),
        (
            "batch/v1",
            "CronJob",
            format!("spec: {{jobTemplate: {{spec: {{{template}}}}}}}"),
        ),
        (
            "v1",
            "Service",
            format!("spec: {{ports: [{{port: {number}}}]}}"),
        ),
        (
            "v1",
            "ServiceAccount",
            format!("secrets: [{{name: {name}}}]"),
        ),
        ("v1", "Namespace", format!("spec: {{finalizers: [{name}]}}")),
        (
            "rbac.authorization.k8s.io/v1",
            "ClusterRole",
            format!("rules: [{{verbs: [{name}]}}]"),
        ),
        ("example.com/v1", "Cache", format!("spec: {{{template}}}")),
        // The small schema has neither of these.
        ("v1", "Pod", format!("spec: {}", lists(name, number))),
        (
            "example.com/v1",
            "Wrapper",
            format!(
                "spec:\n  apiVersion: v1\n  kind: Pod\n  spec: {}",
                lists(name, number)
            ),
        ),
    ]);
    let metadata = format!("{{name: a, finalizers: [{name}], ownerReferences: [{{uid: {name}}}]}}");
    all.into_iter()
        .map(|(version, kind, rest)| {
            (
                kind,
                format!("apiVersion: {version}\nkind: {kind}\nmetadata: {metadata}\n{rest}\n"),
            )
        })
        .collect()
}

#[test]
#[ignore = "needs kustomize"]
fn the_small_schema_merges_and_scopes_as_plain_kustomize_does() {
    let base: Vec<String> = objects("old", 1)
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    for (kind, patch) in objects("new", 2) {
        let repo = Repo::new(&[
            (
                "app/kustomization.yaml",
                "namespace: shop\nresources: [base.yaml]\npatches: [{path: patch.yaml}]\n",
            ),
            ("app/base.yaml", &base.join("---\n")),
            ("app/patch.yaml", &patch),
        ]);
        let (programs, path) = (Repo::new(&[]), std::env::var("PATH").unwrap());
        let kept = programs.path("output");
        programs.write_program(
            "kustomize",
            &format!(
                "echo \"$*\" >'{0}.command'\nPATH='{path}' kustomize \"$@\" | tee '{0}'",
                kept.display()
            ),
        );
        Run::of(
            repo.command(&["--no-cache", "app"])
                .env("PATH", format!("{}:{path}", programs.path("").display())),
            "",
        );
        let plain = Run::of(
            Command::new("kustomize").arg("build").arg(repo.path("app")),
            "",
        )
        .succeeded();
        assert_eq!(programs.read("output"), plain.stdout, "{kind}");
        let is_small = programs
            .read("output.command")
            .trim_end()
            .ends_with("outer");
        assert_eq!(is_small, !["Pod", "Wrapper"].contains(&kind), "{kind}");
    }
}

#[test]
#[ignore = "needs helm"]
fn init_writes_one_render_for_the_charts_of_a_folder() {
    let repo = Repo::new(&[("cluster-taints.yaml", INVENTORY)]);
    for name in ["a", "b", "c", "d"] {
        repo.write(
            &format!("apps/{name}/Chart.yaml"),
            format!("{{apiVersion: v2, name: {name}, version: 1.0.0}}"),
        );
        repo.write(
            &format!("apps/{name}/templates/a.yaml"),
            pod(name, "nodeSelector: {{ toJson .Values.nodeSelector }}"),
        );
    }
    for (name, values) in [("a", "{}"), ("b", SELECTOR), ("c", "{}")] {
        repo.write(&format!("apps/{name}/values-prod.yaml"), values);
    }
    repo.run(&["init"]).succeeded();
    let config = repo.read(".taintlint.yaml");
    assert_eq!(config.matches("chart:").count(), 1, "{config}");
    assert!(config.contains("apps/*/values-prod.yaml"), "{config}");
    assert_eq!(
        repo.findings(&[]),
        ["unschedulable apps/b/values-prod.yaml:1"]
    );

    let source = "{repoURL: 'https://example.com/acme/shop', path: apps/b, helm: {valueFiles: [values-prod.yaml], valuesObject: {nodeSelector: {dedicated: null}}}}";
    repo.write("argo.yaml", format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: b}}\nspec:\n  source: {source}\n"));
    assert_eq!(repo.findings(&[]), NOTHING);

    repo.write(".taintlint.yaml", config.replace("-prod.yaml", "-prd.yaml"));
    repo.run(&[])
        .assert_fails_with("no chart in apps/* has these values files");
}

#[test]
#[ignore = "needs helm"]
fn a_chart_of_definitions_is_rendered_only_for_an_object_with_placement() {
    let definition = "{{- if .Values.on }}\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n{{- end }}\n";
    let repo = Repo::new(&[
        (
            "crds/Chart.yaml",
            "{apiVersion: v2, name: crds, version: 1.0.0}",
        ),
        ("crds/templates/a.yaml", definition),
    ]);
    let spy = Spy::new();
    assert_eq!(spy.run(&repo, &[]).1, NOTHING);
    repo.write(
        "cache.yaml",
        format!(
            "apiVersion: example.com/v1\nkind: Cache\nmetadata: {{name: a}}\nspec: {{{SELECTOR}}}\n"
        ),
    );
    assert_eq!(spy.run(&repo, &[]).1, ["crds"]);
}

#[test]
#[ignore = "needs kustomize"]
fn an_overlay_is_not_silent_if_only_its_build_shows_a_mistake() {
    let spy = Spy::new();
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  valuesFrom:\n  - kind: ConfigMap\n    name: elsewhere\n";
    for (manifest, path) in [
        (pod("a", ""), "/spec/nodeSelecter"),
        (pod("a", ""), "/metadata/labels"),
        (release.to_owned(), "/spec/values"),
    ] {
        let patch = format!(
            "resources: [a.yaml]\npatches:\n- target: {{name: a}}\n  patch: '[{{op: add, path: {path}, value: {{a: b}}}}]'\n"
        );
        let repo = Repo::new(&[
            ("app/a.yaml", &manifest),
            ("app/kustomization.yaml", &patch),
        ]);
        assert_eq!(spy.run(&repo, &[]).1, ["app"], "{path}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_review_renders_all_where_the_config_or_the_baseline_speaks_of_all() {
    let repo = overlays(&[("a", pod("a", FITS_WEB)), ("b", pod("b", SELECTOR))]);
    repo.write(
        ".taintlint.yaml",
        "baseline: accepted.json\npolicies: [{name: a, only-on: [web]}]\n",
    );
    repo.run(&["--write-baseline"]).succeeded();
    repo.commit();
    repo.write("a/a.yaml", pod("renamed", FITS_WEB));
    assert_eq!(
        repo.findings(&["--since=main"]),
        ["warning policy-violation .taintlint.yaml:2"]
    );

    repo.git(&["stash"]);
    repo.write(
        "accepted.json",
        repo.read("accepted.json").replace("b/a.yaml", "gone.yaml"),
    );
    assert_eq!(
        repo.findings(&["--since=main"]),
        ["unschedulable b/a.yaml:5"]
    );
}
