//! How the Action comes by its binary, with the releases on loopback.
#![cfg(unix)]

use std::collections::HashMap;
use std::process::Command;

use crate::fetch::{Answer, serve};
use crate::support::*;

const ARCHIVE: &str = "taintlint-x86_64-unknown-linux-musl.tar.gz";

/// The files that the release workflow would make of this source.
fn release() -> Repo {
    let files = Repo::new(&[]);
    files.write_program(
        "taintlint-x86_64-unknown-linux-musl/taintlint",
        "echo released",
    );
    let script = format!(
        "tar czf {ARCHIVE} taintlint-*/ && bash \"$0\"/action/source-hash.sh >SOURCE_HASH && sha256sum *.gz >SHA256SUMS"
    );
    Run::of(
        Command::new("bash")
            .args(["-c", &script])
            .arg(project())
            .current_dir(files.path("")),
        "",
    )
    .succeeded();
    files
}

/// Returns the run, and the binary if it installed one. In place of a build, `cargo` says where it was started.
fn install(release: &Repo, repository: &str) -> (Run, Option<String>) {
    let answers = [ARCHIVE, "SOURCE_HASH", "SHA256SUMS"]
        .into_iter()
        .filter_map(|name| {
            let url = format!(
                "/acme/taintlint/releases/download/v{}/{name}",
                env!("CARGO_PKG_VERSION")
            );
            Some((
                url,
                Answer::Body(
                    "application/octet-stream",
                    std::fs::read(release.path(name)).ok()?,
                ),
            ))
        });
    let (server, runner) = (serve(HashMap::from_iter(answers)), Repo::new(&[]));
    runner.write_program("programs/cargo", "echo \"built in $(pwd -P)\"");
    let path = format!(
        "{}:{}",
        runner.path("programs").display(),
        std::env::var("PATH").unwrap()
    );
    let mut step = Command::new("bash");
    step.arg(project().join("action/install.sh"))
        .current_dir(runner.path(""));
    step.env("GITHUB_ACTION_PATH", project())
        .env("RUNNER_TEMP", runner.path(""));
    step.env("GITHUB_SERVER_URL", format!("http://{}", server.host))
        .env("PATH", path);
    step.envs([
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("ACTION_REPOSITORY", repository),
        ("NO_PROXY", "127.0.0.1"),
        ("no_proxy", "127.0.0.1"),
    ]);
    let run = Run::of(&mut step, "");
    (
        run,
        std::fs::read_to_string(runner.path("taintlint/bin/taintlint")).ok(),
    )
}

#[test]
#[ignore = "needs bash, curl and tar"]
fn it_takes_the_binary_of_a_release_with_the_same_source() {
    let (run, binary) = install(&release(), "acme/taintlint");
    assert!(binary.unwrap().contains("released") && !run.succeeded().stdout.contains("built"));
}

#[test]
#[ignore = "needs bash, curl and tar"]
fn it_builds_in_its_own_folder_where_no_release_has_this_source() {
    let older = release();
    older.write("SOURCE_HASH", "0123\n");
    for (release, repository, cause) in [
        (older, "acme/taintlint", "differs from the release"),
        (Repo::new(&[]), "acme/taintlint", "There is no release"),
        (release(), "", "from a local path"),
    ] {
        let (run, binary) = install(&release, repository);
        run.assert_prints(cause);
        run.assert_prints(&format!(
            "built in {}\n",
            project().canonicalize().unwrap().display()
        ));
        assert_eq!((run.status, binary), (0, None));
    }
}

#[test]
#[ignore = "needs bash, curl and tar"]
fn a_wrong_or_missing_checksum_fails_the_job() {
    for sums in [format!("{}  {ARCHIVE}\n", "0".repeat(64)), String::new()] {
        let release = release();
        release.write("SHA256SUMS", sums);
        let (run, binary) = install(&release, "acme/taintlint");
        run.assert_prints("does not have the checksum");
        assert_eq!((run.status, binary), (1, None));
    }
}
