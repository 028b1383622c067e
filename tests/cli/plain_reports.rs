//! A report says how much it has checked, in few and plain words.

use crate::support::*;

fn release(name: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec:\n  chart: {{spec: {{chart: {name}}}}}\n  values:\n{}",
        indent(values, 4)
    )
}

fn with_gaps() -> Repo {
    Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("web.yaml", &pod("web", FITS_WEB)),
        ("placed.yaml", &release("placed", FITS_WEB)),
        ("other.yaml", &release("other", "replicas: 1")),
        ("job.yaml.j2", &pod("{{ name }}", SELECTOR)),
        (
            "main.jsonnet",
            "{apiVersion: 'v1', kind: 'Pod', spec: {tolerations: []}}",
        ),
    ])
}

#[test]
fn every_report_gives_the_share_that_was_checked() {
    let repo = with_gaps();
    let share = "Checked 1 of 1 workload and 1 of 2 Helm releases against 2 pools; 2 unchecked files may hold more workloads.";
    for format in ["text", "markdown", "sarif", "junit"] {
        repo.run(&["--format", format]).assert_prints(share);
    }
    for format in ["github", "gitlab"] {
        assert!(repo.run(&["--format", format]).stderr.contains(share));
    }
    for format in ["markdown", "html"] {
        repo.run(&["matrix", "--format", format])
            .assert_prints(share);
    }
    assert!(repo.run(&["matrix"]).stderr.contains(share));
    assert_eq!(
        repo.run_json(&[]).json()["summary"]["checked"]["releases"],
        serde_json::json!({"checked": 1, "total": 2})
    );
}

#[test]
fn the_closing_part_is_five_lines_with_one_step() {
    let repo = with_gaps();
    let report = repo.run(&[]).stdout;
    assert_eq!(report.lines().count(), 5, "{report}");
    assert!(
        report.contains("; also 1 more file, which --verbose lists\nNext: "),
        "{report}"
    );
    std::fs::remove_file(repo.path("cluster-taints.yaml")).unwrap();
    repo.run(&[])
        .assert_prints("Next: run `taintlint init` to add your node pools");
}

#[test]
fn a_review_lists_the_changed_placement_that_nothing_judged() {
    let repo = with_gaps();
    repo.commit();
    repo.write(
        "web.yaml",
        pod("web", &FITS_WEB.replace(", effect: NoSchedule", "")),
    );
    repo.write(
        "placed.yaml",
        release("placed", &FITS_WEB.replace(", effect: NoSchedule", "")),
    );
    let lines = || {
        let report = repo.run_json(&["--since=main"]).json();
        let place = |each: &serde_json::Value| format!("{}:{}", text(&each["file"]), each["line"]);
        items(&report["summary"]["since"]["unjudged_lines"])
            .iter()
            .map(place)
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(), NOTHING);

    repo.write("job.yaml.j2", pod("{{ name }}", ""));
    repo.write(
        "other.yaml",
        release(
            "other",
            "replicas: 2\ntolerations:\n- key: other\n  operator: Exists",
        ),
    );
    repo.write(
        "new.yaml.j2",
        pod(
            "{{ name }}",
            "# nodeSelector: {a: b}\naffinity: {}\nnodeSelector:\n  a: b",
        ),
    );
    assert_eq!(lines(), ["job.yaml.j2:5", "new.yaml.j2:7", "other.yaml:8"]);
    let summary = repo.run(&["--since=main", "--format=markdown"]);
    summary.assert_prints("No workload that was checked gains or loses a pool.");
    summary.assert_prints(":8, in tolerations");
    repo.run(&["--since=main"]).assert_prints(
        "not checked: the changed placement at job.yaml.j2:5, new.yaml.j2:7, other.yaml:8",
    );
}

#[test]
fn equal_warnings_are_shown_once() {
    let repo = Repo::new(&[]);
    for name in ["a", "b", "c", "d"] {
        repo.write(
            &format!("{name}.yaml"),
            pod(name, "tolerations: [{operator: Exists}]"),
        );
    }
    let report = repo.run(&[]);
    assert_eq!(report.stdout.matches("warning[").count(), 1);
    report.assert_prints(
        "3 more warnings like this, at b.yaml:5, c.yaml:5, d.yaml:5; --verbose shows all",
    );
    assert_eq!(
        repo.run(&["--verbose"]).stdout.matches("warning[").count(),
        4
    );
}

#[test]
fn why_takes_a_part_of_a_name_and_answers_first() {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("a.yaml", &pod("shop-web", SELECTOR)),
        ("b.yaml", &pod("shop", "")),
    ]);
    let answer = repo.run(&["why", "WEB"]).stdout;
    let lines: Vec<&str> = answer.lines().collect();
    assert!(
        lines[0].starts_with("Pod shop-web can run on 0 of 2 pools")
            && lines[1].starts_with("smallest change:"),
        "{answer}"
    );
    assert!(!repo.run(&["why", "shop"]).stdout.contains("shop-web"));
    for number in 0..5 {
        repo.write(&format!("{number}.yaml"), pod(&format!("web-{number}"), ""));
    }
    repo.run(&["why", "web"])
        .assert_fails_with("is a part of several names");
}

#[test]
fn one_cluster_is_shown_without_the_findings_and_gaps_of_the_others() {
    let config = "clusters:\n- {name: dev, inventory: pools.yaml, paths: [dev]}\n- {name: prod, inventory: pools.yaml, paths: [prod]}\n";
    let repo = Repo::new(&[
        (".taintlint.yaml", config),
        ("pools.yaml", INVENTORY),
        ("dev/a.yaml", &pod("a", BAD_EFFECT)),
        ("dev/b.yaml", &release("b", "replicas: 1")),
        ("prod/c.yaml", &pod("c", FITS_WEB)),
    ]);
    let report = repo.run(&["--cluster=prod"]).succeeded();
    report.assert_prints("Checked 1 of 1 workload against 2 pools.");
    assert!(!report.stdout.contains("dev/"), "{}", report.stdout);
    assert_eq!(
        repo.findings(&["--cluster=dev"]),
        ["invalid-effect dev/a.yaml:7"]
    );
}

#[test]
fn placement_counts_in_a_path_in_one_line_and_in_a_deleted_file() {
    let patch = |pool: &str| {
        format!(
            "- op: add\n  path: /spec/nodeSelector/team\n  value: {pool}\n- op: add\n  path: /spec/replicas\n  value: {pool}\n"
        )
    };
    let repo = Repo::new(&[
        ("patch.yaml", &patch("a")),
        ("gone.yaml", SELECTOR),
        ("a.yaml", "service: {sessionAffinity: None}\n"),
    ]);
    repo.commit();
    repo.write("patch.yaml", patch("b"));
    repo.write(
        "a.yaml",
        "service: {sessionAffinity: ClientIP}\nwéb: {nodeSelector: {a: b}}\n",
    );
    std::fs::remove_file(repo.path("gone.yaml")).unwrap();
    repo.run(&["--since=main"])
        .assert_prints("the changed placement at a.yaml:2, gone.yaml:1, patch.yaml:3\n");
}

#[test]
fn the_html_matrix_names_what_was_not_checked() {
    let page = with_gaps().run(&["matrix", "--format=html"]);
    page.assert_prints("Not checked: job.yaml.j2 ");
    page.assert_prints("Not checked: other.yaml ");
}

#[test]
fn why_says_that_the_chart_of_a_release_was_not_read() {
    with_gaps()
        .run(&["why", "other"])
        .assert_fails_with("the pods of HelmRelease other are not known: it uses a chart");
}

#[test]
fn a_narrow_terminal_counts_charts_apart_from_files() {
    let report = Run::of(with_gaps().command(&[]).env("COLUMNS", "63"), "");
    report.assert_prints("not checked: 2 Helm charts and 2 files, which --verbose lists");
}

#[test]
#[ignore = "needs helm"]
fn the_values_of_another_cluster_are_no_gap() {
    let config = "clusters:\n- {name: dev, inventory: pools.yaml, paths: [dev]}\n- {name: prod, inventory: pools.yaml, renders: [prod]}\nrenders:\n- {name: prod, chart: shop, values: [shop/values-prod.yaml]}\n";
    let repo = Repo::new(&[
        (".taintlint.yaml", config),
        ("pools.yaml", INVENTORY),
        ("dev/a.yaml", &pod("a", FITS_WEB)),
        (
            "shop/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
        ),
        (
            "shop/templates/a.yaml",
            &pod("shop", "nodeSelector: {{ toJson .Values.nodeSelector }}"),
        ),
        ("shop/values-prod.yaml", "nodeSelector: {dedicated: old}"),
    ]);
    repo.commit();
    repo.write("shop/values-prod.yaml", SELECTOR);
    for arguments in [&["--cluster=dev"][..], &["--cluster=dev", "--since=main"]] {
        let report = repo.run(arguments).succeeded().stdout;
        assert!(!report.contains("values-prod"), "{report}");
    }
    assert_eq!(
        repo.findings(&["--cluster=prod"]),
        ["unschedulable shop/values-prod.yaml:1"]
    );
}

#[test]
fn what_goes_to_two_clusters_counts_once() {
    let config = "version: 1
clusters:
  - {name: east, inventory: east.yaml, paths: [apps]}
  - {name: west, inventory: west.yaml, paths: [apps]}
";
    let repo = Repo::new(&[
        (".taintlint.yaml", config),
        ("east.yaml", INVENTORY),
        ("west.yaml", INVENTORY),
        ("apps/web.yaml", &pod("web", SELECTOR)),
        ("apps/placed.yaml", &release("placed", FITS_WEB)),
    ]);
    for format in ["text", "markdown"] {
        let run = repo.run(&["--format", format]);
        run.assert_prints("1 error in ");
        run.assert_prints("Checked 1 of 1 workload and 1 of 1 Helm release ");
    }
}

#[test]
fn a_joined_finding_says_whose_pools_it_counts() {
    let config = "version: 1\nclusters: [{name: east, inventory: east.yaml}, {name: west, inventory: west.yaml}]\n";
    let repo = Repo::new(&[
        (".taintlint.yaml", config),
        ("east.yaml", "pools: [{name: a}, {name: b}]\n"),
        ("west.yaml", "pools: [{name: a}, {name: b}, {name: c}]\n"),
        ("web.yaml", &pod("web", SELECTOR)),
    ]);
    repo.run(&["--format", "markdown"])
        .assert_prints("none of the 2 pools (cluster east, and likewise west)");
}
