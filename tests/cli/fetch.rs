//! `--fetch`, against a chart repository and an OCI registry on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::samples::deployers::release;
use crate::support::*;

pub enum Answer {
    Body(&'static str, Vec<u8>),
    Status(u16),
    Silence,
}

pub struct Server {
    pub host: String,
    pub requests: Arc<AtomicUsize>,
}

pub fn serve(answers: HashMap<String, Answer>) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server {
        host: listener.local_addr().unwrap().to_string(),
        requests: Arc::default(),
    };
    let requests = server.requests.clone();
    std::thread::spawn(move || {
        let mut kept_waiting = Vec::new();
        for mut stream in listener.incoming().flatten() {
            requests.fetch_add(1, Ordering::SeqCst);
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let path = head
                .first()
                .and_then(|line| line.split(' ').nth(1))
                .unwrap_or_default();
            let (status, media_type, body) = match answers.get(path) {
                Some(Answer::Body(media_type, body)) => (200, *media_type, &body[..]),
                Some(Answer::Status(status)) => (*status, "text/plain", &[][..]),
                Some(Answer::Silence) => {
                    kept_waiting.push(stream);
                    continue;
                }
                None => (404, "text/plain", &[][..]),
            };
            let reason = if status == 401 { "Unauthorized" } else { "-" };
            let headers = format!(
                "Content-Type: {media_type}\r\nContent-Length: {}\r\nConnection: close",
                body.len()
            );
            let body = if head.first().is_some_and(|line| line.starts_with("HEAD")) {
                &[]
            } else {
                body
            };
            stream
                .write_all(
                    &[
                        format!("HTTP/1.1 {status} {reason}\r\n{headers}\r\n\r\n").as_bytes(),
                        body,
                    ]
                    .concat(),
                )
                .ok();
        }
    });
    server
}

const ABOUT: &str = r#"{"apiVersion": "v2", "name": "web", "version": "1.0.0"}"#;

const PRINTS_SELECTOR: &str = "nodeSelector: {{ toJson .Values.nodeSelector }}";

fn archive() -> Vec<u8> {
    archive_of("1.0.0", PRINTS_SELECTOR)
}

fn archive_of(version: &str, fields: &str) -> Vec<u8> {
    let template = pod("web", fields);
    let chart = Repo::new(&[
        ("web/Chart.yaml", &ABOUT.replace("1.0.0", version)),
        ("web/templates/a.yaml", &template),
    ]);
    Run::of(
        Command::new("tar")
            .args(["czf", "a.tgz", "web"])
            .current_dir(chart.path("")),
        "",
    )
    .succeeded();
    std::fs::read(chart.path("a.tgz")).unwrap()
}

fn chart_repository(download: Answer) -> Server {
    let index = json!({"apiVersion": "v1", "entries": {"web": [{"apiVersion": "v2", "name": "web", "version": "1.0.0", "urls": ["web.tgz"]}]}});
    serve(HashMap::from([
        (
            "/index.yaml".to_owned(),
            Answer::Body("text/yaml", index.to_string().into_bytes()),
        ),
        ("/web.tgz".to_owned(), download),
    ]))
}

/// Debian's `docker-registry`.
pub struct Registry {
    process: Child,
    pub host: String,
    folder: Repo,
}

impl Registry {
    pub fn start() -> Self {
        let folder = Repo::new(&[]);
        let host = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .to_string();
        let config = json!({"version": "0.1", "storage": {"filesystem": {"rootdirectory": folder.path("data")}}, "http": {"addr": host}});
        folder.write("config.yml", config.to_string());
        let mut command = Command::new("docker-registry");
        command
            .arg("serve")
            .arg(folder.path("config.yml"))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut registry = Self {
            process: command.spawn().expect("docker-registry is not on the PATH"),
            host,
            folder,
        };
        while TcpStream::connect(&registry.host).is_err() {
            assert!(
                registry.process.try_wait().unwrap().is_none(),
                "the registry has stopped"
            );
            std::thread::sleep(Duration::from_millis(20));
        }
        registry
    }

    fn push(&self, version: &str, fields: &str) {
        self.folder.write("web.tgz", archive_of(version, fields));
        let mut helm = Command::new("helm");
        helm.args([
            "push",
            "--plain-http",
            "web.tgz",
            &format!("oci://{}", self.host),
        ])
        .current_dir(self.folder.path(""));
        Run::of(at_home(&mut helm, &self.folder), "").succeeded();
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn user_of(url: &str) -> Repo {
    let source = format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {{name: up}}\nspec: {{url: '{url}'}}"
    );
    let spec = format!(
        "chart: {{spec: {{chart: web, version: 1.0.0, sourceRef: {{kind: HelmRepository, name: up}}}}}}\nvalues: {{{SELECTOR}}}"
    );
    Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("source.yaml", &source),
        ("a.yaml", &release(&spec)),
    ])
}

pub fn run(repo: &Repo, home: &Repo, flags: &[&str]) -> Run {
    let mut command =
        repo.command(&[flags, &["--format", "json", "--ignore", "idle-pool"]].concat());
    Run::of(at_home(&mut command, home), "")
}

/// Keeps it from the user's own caches and credentials.
fn at_home<'c>(command: &'c mut Command, home: &Repo) -> &'c mut Command {
    for name in [
        "TAINTLINT_CACHE_DIR",
        "HELM_CACHE_HOME",
        "HELM_CONFIG_HOME",
        "DOCKER_CONFIG",
    ] {
        command.env(name, home.path(name));
    }
    command.env("NO_PROXY", "127.0.0.1")
}

const ASSUMED: [&str; 1] = ["warning unschedulable a.yaml:6"];
const RENDERED: [&str; 1] = ["unschedulable a.yaml:6"];

#[test]
#[ignore = "needs helm"]
fn a_chart_is_downloaded_only_when_asked_and_is_then_used_offline() {
    let server = chart_repository(Answer::Body("application/gzip", archive()));
    let (repo, home) = (user_of(&format!("http://{}", server.host)), Repo::new(&[]));
    assert_eq!(run(&repo, &home, &[]).findings(), ASSUMED);
    assert_eq!(server.requests.load(Ordering::SeqCst), 0);
    assert_eq!(run(&repo, &home, &["--fetch"]).findings(), RENDERED);
    let requests = server.requests.load(Ordering::SeqCst);
    assert_eq!(run(&repo, &home, &[]).findings(), RENDERED);
    assert_eq!(run(&repo, &home, &["--fetch"]).findings(), RENDERED);
    assert_eq!(server.requests.load(Ordering::SeqCst), requests);
}

#[test]
#[ignore = "needs helm and docker-registry"]
fn a_registry_gives_a_pinned_chart_once_and_a_range_anew_with_each_fetch() {
    let registry = Registry::start();
    let url = format!("oci://{}", registry.host);
    let (pinned, ranged, home) = (user_of(&url), user_of(&url), Repo::new(&[]));
    ranged.write("a.yaml", ranged.read("a.yaml").replace("1.0.0", "1.x"));
    run(&pinned, &home, &["--fetch"]).assert_prints("does not have that version");
    registry.push("1.0.0", PRINTS_SELECTOR);
    for repo in [&pinned, &ranged] {
        assert_eq!(run(repo, &home, &[]).findings(), ASSUMED);
        assert_eq!(run(repo, &home, &["--fetch"]).findings(), RENDERED);
    }
    registry.push(
        "1.1.0",
        &format!("{PRINTS_SELECTOR}\ntolerations: [{{key: dedicated, value: web}}]"),
    );
    assert_eq!(run(&ranged, &home, &[]).findings(), RENDERED);
    assert_eq!(run(&ranged, &home, &["--fetch"]).findings(), NOTHING);
    drop(registry);
    assert_eq!(run(&pinned, &home, &["--fetch"]).findings(), RENDERED);
    assert_eq!(run(&ranged, &home, &[]).findings(), NOTHING);
    let offline = run(&ranged, &home, &["--fetch"]);
    assert_eq!(offline.findings(), NOTHING);
    assert!(
        offline.stderr.contains("could not be reached"),
        "{offline:?}"
    );
}

#[test]
#[ignore = "needs helm"]
fn a_failed_download_is_named_and_the_values_are_still_judged() {
    for (answer, cause, seconds) in [
        (Answer::Status(401), "refused access", "60"),
        (Answer::Silence, "passed --render-timeout", "2"),
        (
            Answer::Body("application/gzip", b"not an archive".into()),
            "is corrupt",
            "60",
        ),
    ] {
        let repo = user_of(&format!("http://{}", chart_repository(answer).host));
        let run = run(
            &repo,
            &Repo::new(&[]),
            &["--fetch", "--render-timeout", seconds],
        );
        assert_eq!(
            run.findings(),
            ["warning render-error a.yaml:2", ASSUMED[0]]
        );
        run.assert_prints(cause);
    }
}

#[test]
#[ignore = "needs helm"]
fn missing_dependencies_are_supplied_without_a_change_to_the_repository() {
    let server = chart_repository(Answer::Body("application/gzip", archive()));
    let dependencies = format!(
        "[{{name: web, version: 1.0.0, repository: 'http://{}'}}, {{name: near, version: 1.0.0, repository: 'file://../near'}}]",
        server.host
    );
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        (
            "top/Chart.yaml",
            &format!("apiVersion: v2\nname: top\nversion: 1.0.0\ndependencies: {dependencies}"),
        ),
        ("top/values.yaml", &format!("web:\n  {SELECTOR}")),
        ("near/Chart.yaml", &ABOUT.replace("web", "near")),
    ]);
    let home = Repo::new(&[]);
    assert_eq!(run(&repo, &home, &[]).findings(), NOTHING);
    assert_eq!(
        run(&repo, &home, &["--fetch"]).findings(),
        ["unschedulable top/values.yaml:2"]
    );
    assert!(!repo.path("top/charts").exists());
}

#[test]
#[ignore = "needs helm and docker-registry"]
fn the_digest_the_filter_and_the_tag_of_an_oci_repository_choose_its_chart() {
    let registry = Registry::start();
    registry.push("1.0.0", PRINTS_SELECTOR);
    registry.push(
        "1.1.0",
        &format!("{PRINTS_SELECTOR}\ntolerations: [{{key: dedicated, value: web}}]"),
    );
    let tags = registry
        .folder
        .path("data/docker/registry/v2/repositories/web/_manifests/tags");
    let digest = std::fs::read_to_string(tags.join("1.0.0/current/link")).unwrap();

    let failed = ["warning render-error a.yaml:2", ASSUMED[0]];
    for (reference, expected) in [
        (
            &*format!("{{digest: '{digest}', semver: 1.x, tag: 1.1.0}}"),
            &RENDERED[..],
        ),
        ("{semver: 1.x, tag: 1.0.0}", &NOTHING),
        (r"{semver: 1.x, semverFilter: '^1\.1'}", &NOTHING),
        (r"{semver: 1.x, semverFilter: '^1\.0'}", &failed),
        ("{tag: 1.0.0}", &RENDERED),
        ("{tag: stable}", &failed),
    ] {
        let head =
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata:\n  name: up";
        let repo = Repo::new(&[
            ("cluster-taints.yaml", INVENTORY),
            (
                "source.yaml",
                &format!(
                    "{head}\nspec: {{url: 'oci://{}/web', ref: {reference}}}",
                    registry.host
                ),
            ),
            (
                "a.yaml",
                &release(&format!(
                    "chartRef: {{kind: OCIRepository, name: up}}\nvalues: {{{SELECTOR}}}"
                )),
            ),
        ]);
        assert_eq!(
            run(&repo, &Repo::new(&[]), &["--fetch"]).findings(),
            expected,
            "{reference}"
        );
    }
}
