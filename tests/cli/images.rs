//! The platforms of images, from a registry on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use crate::fetch::Registry;
use crate::support::*;

const POOLS: &str = "pools:\n- {name: intel, labels: {kubernetes.io/arch: amd64}}\n- {name: arm, labels: {kubernetes.io/arch: arm64}}\n";

fn user_of(image: &str, fields: &str) -> Repo {
    let pod = pod("a", fields).replace("image: app", &format!("image: '{image}'"));
    Repo::new(&[("cluster-taints.yaml", POOLS), ("a.yaml", &pod)])
}

/// With only this client on the PATH, and a cache and logins of the repository's own.
fn run(repo: &Repo, client: &str, arguments: &[&str]) -> Run {
    let folders = std::env::var_os("PATH").unwrap();
    let program = std::env::split_paths(&folders)
        .map(|folder| folder.join(client))
        .find(|path| path.is_file());
    if let Some(program) = program {
        repo.write_program(
            &format!(".git/bin/{client}"),
            &format!("exec {} \"$@\"", program.display()),
        );
    }
    let mut command = repo.command(arguments);
    command
        .env("PATH", repo.path(".git/bin"))
        .env("TAINTLINT_CACHE_DIR", repo.path(".git/cache"))
        .env("HOME", repo.path(".git"))
        .env("DOCKER_CONFIG", repo.path(".git"));
    Run::of(&mut command, "")
}

/// A registry that answers every request for a manifest with this error.
fn failing_registry(status: &'static str, code: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = BufReader::new(&stream);
            // Clients try TLS first.
            if !request
                .fill_buf()
                .is_ok_and(|start| start.starts_with(b"GET"))
            {
                continue;
            }
            let lines: Vec<String> = request
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let status = if lines[0].contains("manifests") {
                status
            } else {
                "200 OK"
            };
            let body = format!(r#"{{"errors":[{{"code":"{code}","message":"no"}}]}}"#);
            write!(stream, "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nRetry-After: 0\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len()).ok();
        }
    });
    host
}

#[test]
#[ignore = "needs docker-registry, crane and skopeo"]
fn an_index_and_a_single_manifest_give_their_platforms_and_the_cache_keeps_them() {
    let (registry, scratch) = (
        Registry::start(),
        Repo::new(&[("layer.tar", &"\0".repeat(1024))]),
    );
    let host = registry.host.clone();
    let crane = |line: String| {
        Run::of(
            Command::new("crane")
                .args(line.split(' '))
                .current_dir(scratch.path("")),
            "",
        )
        .succeeded()
    };
    for arch in ["amd64", "arm64"] {
        crane(format!(
            "append --oci-empty-base -f layer.tar -t {host}/app:{arch}"
        ));
        crane(format!(
            "mutate --set-platform linux/{arch} {host}/app:{arch}"
        ));
    }
    crane(format!(
        "index append -m {host}/app:amd64 -m {host}/app:arm64 -t {host}/app:both"
    ));
    crane(format!(
        "index append -m {host}/app:amd64 -t {host}/app:listed"
    ));
    let (fetch, wrong) = (
        ["--fetch", "--format=json"],
        ["warning wrong-platform a.yaml:5"],
    );
    let mut cached = Vec::new();
    for client in ["crane", "skopeo"] {
        assert_eq!(
            run(&user_of(&format!("{host}/app:both"), ""), client, &fetch).findings(),
            NOTHING
        );
        for tag in ["amd64", "listed"] {
            let repo = user_of(&format!("{host}/app:{tag}"), "");
            assert_eq!(run(&repo, client, &fetch[1..]).findings(), NOTHING);
            assert_eq!(
                run(&repo, client, &fetch).findings(),
                wrong,
                "{client} {tag}"
            );
            cached.push(repo);
        }
        run(
            &user_of(&format!("{host}/app:none"), ""),
            client,
            &["--fetch"],
        )
        .assert_prints("does not have that version");
    }
    drop(registry);
    assert_eq!(run(&cached[0], "none", &fetch[1..]).findings(), wrong);
    assert_eq!(run(&cached[0], "crane", &fetch).findings(), wrong);
    run(&cached[0], "none", &["--fix", "--unsafe-fixes"]).succeeded();
    assert!(
        cached[0]
            .read("a.yaml")
            .contains("kubernetes.io/arch: amd64")
    );
    cached[1].write("old.yaml", POOLS.replace("arm64", "amd64"));
    run(&cached[1], "none", &["what-if", "--against", "old.yaml"])
        .assert_prints("is not built for linux/arm64");
}

#[test]
#[ignore = "needs crane and skopeo"]
fn a_refusal_and_a_rate_limit_leave_the_image_unknown_and_say_so() {
    for (status, code, cause) in [
        ("403 Forbidden", "DENIED", "refused access"),
        (
            "429 Too Many Requests",
            "TOOMANYREQUESTS",
            "limits the rate",
        ),
    ] {
        let image = format!("{}/app:1", failing_registry(status, code));
        for client in ["crane", "skopeo"] {
            run(&user_of(&image, ""), client, &["--fetch"])
                .succeeded()
                .assert_prints(cause);
        }
    }
}

#[test]
fn only_an_image_that_can_meet_another_platform_is_looked_up() {
    let asks = |image, fields| {
        run(&user_of(image, fields), "none", &["--fetch"])
            .stdout
            .contains("crane or skopeo is not installed")
    };
    assert!(asks("127.0.0.1:1/app:1", ""));
    assert!(!asks(
        "127.0.0.1:1/app:1",
        "nodeSelector: {kubernetes.io/arch: amd64}"
    ));
    for image in ["--help", "${IMAGE}", "me:secret@127.0.0.1:1/app"] {
        assert!(!asks(image, ""), "{image}");
    }
}

#[test]
fn what_if_says_that_the_images_are_unknown_on_a_new_architecture() {
    let repo = user_of("127.0.0.1:1/app:1", "");
    repo.write("old.yaml", POOLS.replace("arm64", "amd64"));
    run(&repo, "none", &["what-if", "--against", "old.yaml"])
        .assert_prints("unknown whether 1 image can run on it");
}
