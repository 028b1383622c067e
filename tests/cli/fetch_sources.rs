//! `--fetch` and `checkouts` for Git repositories and remote files, against servers on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;

use crate::fetch::{Answer, run, serve};
use crate::samples::deployers::{argo, release, with_pools};
use crate::support::*;

/// Serves one repository with Git's smart protocol, and gives its URL.
fn serve_git(repo: &Repo) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, folder) = (
        format!("http://{}/team/apps.git", listener.local_addr().unwrap()),
        repo.path(""),
    );
    std::thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|stream| answer_git(stream, &folder))
    });
    url
}

fn answer_git(mut stream: TcpStream, folder: &std::path::Path) {
    let mut request = BufReader::new(stream.try_clone().unwrap());
    let head: Vec<String> = request
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    request.read_exact(&mut body).unwrap();
    let (kind, flags): (_, &[&str]) = if length.is_none() {
        ("advertisement", &["--advertise-refs"])
    } else {
        ("result", &[])
    };
    let mut git = Command::new("git");
    git.args(["upload-pack", "--stateless-rpc"])
        .args(flags)
        .arg(folder)
        .env("GIT_PROTOCOL", "version=2");
    let mut child = git
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(&body).unwrap();
    let output = child.wait_with_output().unwrap().stdout;
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/x-git-upload-pack-{kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        output.len()
    );
    stream.write_all(&[head.as_bytes(), &output].concat()).ok();
}

/// Its tag `v1` has a pod that lacks a toleration, and its branch has since been put right.
fn upstream() -> Repo {
    let repo = Repo::new(&[
        ("plain/pod.yaml", &pod("web", SELECTOR)),
        ("base/pod.yaml", &pod("web", SELECTOR)),
        ("base/kustomization.yaml", "resources: [pod.yaml]"),
        (
            "escape/kustomization.yaml",
            "resources: [../../outside.yaml]",
        ),
        (
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
        ),
        (
            "chart/templates/pod.yaml",
            &pod("web", "nodeSelector: {{ toJson .Values.nodeSelector }}"),
        ),
    ]);
    repo.commit();
    repo.git(&["tag", "v1"]);
    repo.write("plain/pod.yaml", pod("web", FITS_WEB));
    repo.commit();
    repo
}

fn flux(url: &str, reference: &str, path: &str) -> Repo {
    let source = format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: up}}\nspec: {{url: '{url}', ref: {{{reference}}}}}"
    );
    let deployer = format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps}}\nspec: {{path: {path}, sourceRef: {{kind: GitRepository, name: up}}}}"
    );
    with_pools(&[("source.yaml", &source), ("a.yaml", &deployer)])
}

/// Each finding as `LEVEL RULE FILE: MESSAGE`.
fn findings(repo: &Repo, home: &Repo, flags: &[&str]) -> Vec<String> {
    let report = run(repo, home, flags).json();
    let line = |finding: &serde_json::Value| {
        format!(
            "{} {} {}: {}",
            text(&finding["severity"]),
            text(&finding["rule"]),
            text(&finding["file"]),
            text(&finding["message"])
        )
    };
    items(&report["findings"]).iter().map(line).collect()
}

#[track_caller]
fn assert_one(findings: &[String], start: &str, cause: &str) {
    assert!(
        findings.len() == 1 && findings[0].starts_with(start) && findings[0].contains(cause),
        "{findings:?}"
    );
}

#[test]
fn the_folder_of_another_repository_is_judged_at_its_revision_and_then_offline() {
    let (upstream, home) = (upstream(), Repo::new(&[]));
    let url = serve_git(&upstream);
    let pinned = flux(&url, "tag: v1", "plain");
    assert_eq!(findings(&pinned, &home, &[]), NOTHING);
    for flags in [&["--fetch"][..], &[]] {
        assert_one(
            &findings(&pinned, &home, flags),
            "error unschedulable a.yaml",
            "Pod web",
        );
    }
    let report = run(&flux(&url, "branch: main", "plain"), &home, &["--fetch"]).json();
    assert!(
        items(&report["findings"]).is_empty() && report["summary"]["workloads"] == 1,
        "{report}"
    );
    let application = argo(
        "Application",
        &format!(
            "destination: {{name: in-cluster}}\nsource: {{repoURL: '{url}', targetRevision: v1, path: plain}}"
        ),
    );
    assert_one(
        &findings(
            &with_pools(&[("a.yaml", &application)]),
            &home,
            &["--fetch"],
        ),
        "error unschedulable a.yaml",
        "Pod web",
    );
}

#[test]
fn a_checkout_takes_the_place_of_a_repository() {
    let repo = flux("https://example.com/team/apps", "tag: v1", "plain");
    repo.write("third/plain/pod.yaml", pod("web", SELECTOR));
    repo.write(
        ".taintlint.yaml",
        "checkouts: {'git@example.com:team/apps.git': third}",
    );
    assert_one(
        &findings(&repo, &Repo::new(&[]), &["a.yaml", "source.yaml"]),
        "error unschedulable third/plain/pod.yaml",
        "Pod web",
    );
}

#[test]
fn a_download_of_a_repository_that_fails_is_a_warning_with_its_cause() {
    let refs = "/team/apps.git/info/refs?service=git-upload-pack";
    let at = |answer| {
        format!(
            "http://{}/team/apps.git",
            serve(HashMap::from([(refs.to_owned(), answer)])).host
        )
    };
    let (upstream, large) = (
        upstream(),
        Repo::new(&[("plain/zeros", &"0".repeat(1 << 20))]),
    );
    // Git keeps equal files once, so the reply is small and the files are not.
    large.commit();
    let blob = large.git(&["hash-object", "plain/zeros"]);
    for number in 0..210 {
        large.git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("100644,{},copy{number}", blob.trim()),
        ]);
    }
    large.git(&["commit", "-qm", "copies"]);
    let failures = [
        (at(Answer::Status(403)), "refused access"),
        (at(Answer::Silence), "--render-timeout"),
        (serve_git(&large), "larger than 200 MiB"),
    ];
    for (url, cause) in failures {
        assert_one(
            &findings(
                &flux(&url, "branch: main", "plain"),
                &Repo::new(&[]),
                &["--fetch", "--render-timeout=3"],
            ),
            "warning render-error a.yaml",
            cause,
        );
    }
    assert_one(
        &findings(
            &flux(&serve_git(&upstream), "tag: v9", "plain"),
            &Repo::new(&[]),
            &["--fetch"],
        ),
        "warning render-error a.yaml",
        "does not have that version",
    );
}

#[test]
fn an_address_or_a_revision_that_is_an_option_never_reaches_git() {
    let server = serve(HashMap::new());
    let url = format!("http://{}/team/apps.git", server.host);
    for (url, reference) in [
        ("--upload-pack=touch started", "tag: v1"),
        ("ext::touch started", "tag: v1"),
        (&url, "branch: '--upload-pack=touch started'"),
    ] {
        let repo = flux(url, reference, "plain");
        let report = run(&repo, &Repo::new(&[]), &["--fetch"]).json();
        assert!(
            items(&report["summary"]["skipped"]).len() == 1 && !repo.path("started").exists(),
            "{report}"
        );
    }
    assert_eq!(server.requests.load(Ordering::SeqCst), 0);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_in_another_repository_is_rendered() {
    let upstream = upstream();
    let repo = flux(&serve_git(&upstream), "tag: v1", "plain");
    repo.write("a.yaml", release(&format!("chart: {{spec: {{chart: chart, sourceRef: {{kind: GitRepository, name: up}}}}}}\nvalues: {{{SELECTOR}}}")));
    assert_one(
        &findings(&repo, &Repo::new(&[]), &["--fetch"]),
        "error unschedulable a.yaml",
        "Pod web",
    );
}

#[test]
#[ignore = "needs kustomize and curl"]
fn remote_bases_and_files_are_built_from_the_cache_and_stay_inside_it() {
    let upstream = upstream();
    let url = serve_git(&upstream);
    let files = serve(HashMap::from([
        (
            "/pod.yaml".to_owned(),
            Answer::Body("text/yaml", pod("web", SELECTOR).into_bytes()),
        ),
        (
            "/large.yaml".to_owned(),
            Answer::Body("text/yaml", vec![b' '; 33 << 20]),
        ),
        ("/private.yaml".to_owned(), Answer::Status(401)),
    ]));
    let file = |name| format!("http://{}/{name}.yaml", files.host);
    let resources = [
        (
            format!("{url}//base?ref=v1"),
            "error unschedulable",
            "Pod web",
        ),
        (file("pod"), "error unschedulable", "Pod web"),
        (file("large"), "warning render-error", "larger than 32 MiB"),
        (file("private"), "warning render-error", "refused access"),
        (
            format!("{url}//escape?ref=v1"),
            "note render-error",
            "lies outside",
        ),
        (
            format!("{url}//../..?ref=v1"),
            "warning render-error",
            "no such folder",
        ),
    ];
    for (resource, start, cause) in resources {
        let repo = with_pools(&[(
            "app/kustomization.yaml",
            &format!("resources: ['{resource}']"),
        )]);
        assert_one(
            &findings(&repo, &Repo::new(&[]), &["--fetch"]),
            &format!("{start} app/kustomization.yaml"),
            cause,
        );
    }
}

#[test]
#[ignore = "needs kustomize"]
fn the_own_resources_of_an_overlay_are_patched_and_judged_beside_a_remote_one() {
    let patch = |name: &str| {
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec:\n  {SELECTOR}\n")
    };
    let repo = with_pools(&[
        (
            "base/kustomization.yaml",
            "resources: [pod.yaml, 'https://example.com/other.yaml']",
        ),
        ("base/pod.yaml", &pod("web", "")),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\npatchesStrategicMerge: [patch.yaml]",
        ),
        (
            "prod/patch.yaml",
            &[patch("other"), patch("web")].join("---\n"),
        ),
    ]);
    assert!(
        findings(&repo, &Repo::new(&[]), &[])
            .iter()
            .any(|finding| finding.starts_with("error unschedulable prod/patch.yaml: Pod web"))
    );
}

#[test]
fn an_inventory_in_another_repository_is_fetched_and_then_read_offline() {
    let (platform, home) = (
        Repo::new(&[("clusters/prod.yaml", crate::support::INVENTORY)]),
        Repo::new(&[]),
    );
    platform.commit();
    let config = format!(
        "inventory: {}//clusters/prod.yaml?ref=main\n",
        serve_git(&platform)
    );
    let repo = Repo::new(&[
        (".taintlint.yaml", &config),
        ("a.yaml", &pod("web", SELECTOR)),
    ]);
    run(&repo, &home, &[]).assert_fails_with("pass --fetch");
    for flags in [&["a.yaml", "--fetch"][..], &["a.yaml"]] {
        assert_one(
            &findings(&repo, &home, flags),
            "error unschedulable a.yaml",
            "Pod web",
        );
    }
    repo.write(".taintlint.yaml", config.replace("clusters/", "../"));
    run(&repo, &home, &[]).assert_fails_with("no such folder or file");
}
