//! The hook, the Action, the packages and the schemas, each with the real tool that uses it.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

fn good() -> Repo {
    Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("my team's apps/web.yaml", &pod("web", FITS_WEB)),
    ])
}

/// Builds share one folder and skip optimisation, which is not what is being tested.
fn tool(folder: &Path, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).env(
        "CARGO_TARGET_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("installs"),
    );
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    command
}

fn must(folder: &Path, program: &str, arguments: &[&str]) -> String {
    Run::of(&mut tool(folder, program, arguments), "")
        .succeeded()
        .stdout
        .trim()
        .to_owned()
}

fn shown(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn assert_runs_outside_the_checkout(binary: &Path) {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("a.yaml", &pod("a", SELECTOR)),
    ]);
    Run::of(Command::new(binary).current_dir(repo.path("")), "")
        .assert_prints("error[unschedulable]");
}

#[test]
#[ignore = "needs pre-commit, git and a crate registry"]
fn pre_commit_installs_the_hook_and_catches_a_change_to_the_inventory_alone() {
    check_hook(project(), "taintlint", &[]);
}

#[test]
#[ignore = "needs pre-commit and git"]
fn the_system_hook_runs_the_installed_binary_and_compiles_nothing() {
    let programs = Repo::new(&[]);
    programs.write_program("cargo", "exit 1");
    std::os::unix::fs::symlink(BINARY, programs.path("taintlint")).unwrap();
    check_hook(
        project(),
        "taintlint-system",
        &[("PATH", &path_with(&programs))],
    );
}

fn path_with(programs: &Repo) -> String {
    format!(
        "{}:{}",
        shown(&programs.path("")),
        std::env::var("PATH").unwrap()
    )
}

fn commit(root: &Path) {
    must(root, "git", &["add", "."]);
    must(
        root,
        "git",
        &[
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-m",
            "Change",
        ],
    );
}

fn check_hook(hooks: &Path, id: &str, variables: &[(&str, &str)]) {
    let (repo, home) = (good(), Repo::new(&[]));
    let (root, revision) = (repo.path(""), must(hooks, "git", &["rev-parse", "HEAD"]));
    repo.write(
        ".pre-commit-config.yaml",
        format!(
            "repos: [{{repo: '{}', rev: '{revision}', hooks: [{{id: {id}}}]}}]",
            shown(hooks)
        ),
    );
    must(&root, "git", &["init"]);
    let hook = || {
        must(&root, "git", &["add", "."]);
        Run::of(
            tool(&root, "pre-commit", &["run"])
                .env("PRE_COMMIT_HOME", home.path(""))
                .envs(variables.iter().copied()),
            "",
        )
    };
    hook().succeeded().assert_prints("Passed");
    commit(&root);
    repo.write("cluster-taints.yaml", INVENTORY.replace("=web", "=shop"));
    let failed = hook();
    failed.assert_prints("error[unschedulable]");
    assert_eq!(failed.status, 1);
}

#[test]
#[ignore = "needs git and a crate registry"]
fn cargo_installs_from_git_and_from_the_package() {
    let scratch = Repo::new(&[]);
    let root = scratch.path("");
    let install = |source: &[&str]| {
        must(
            &root,
            "cargo",
            &[
                &["install", "--locked", "--force", "--root", "installed"],
                source,
            ]
            .concat(),
        );
        assert_runs_outside_the_checkout(&scratch.path("installed/bin/taintlint"));
    };
    install(&[
        "--git",
        &format!("file://{}", shown(project())),
        "taintlint",
    ]);
    let name = concat!("taintlint-", env!("CARGO_PKG_VERSION"));
    must(
        project(),
        "cargo",
        &[
            "package",
            "--locked",
            "--allow-dirty",
            "--no-verify",
            "--target-dir",
            shown(&root),
        ],
    );
    must(&root, "tar", &["xzf", &format!("package/{name}.crate")]);
    install(&["--path", name]);
}

#[test]
#[ignore = "needs maturin and pip"]
fn the_wheel_installs_and_runs_and_so_does_the_hook_that_takes_it() {
    let scratch = Repo::new(&[]);
    must(
        project(),
        "maturin",
        &[
            "build",
            "--release",
            "--target-dir",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/wheel"),
            "--out",
            shown(&scratch.path("dist")),
        ],
    );
    must(
        &scratch.path(""),
        "python",
        &[
            "-m",
            "pip",
            "install",
            "--no-index",
            "--find-links",
            "dist",
            "--target",
            "installed",
            "taintlint",
        ],
    );
    assert_runs_outside_the_checkout(&scratch.path("installed/bin/taintlint"));

    // The hook's own build needs setuptools, and with no index nothing else can be called taintlint.
    must(
        &scratch.path(""),
        "python",
        &["-m", "pip", "download", "--dest", "dist", "setuptools"],
    );
    let (hooks, programs) = (Repo::copy_of(&project().join("pre-commit")), Repo::new(&[]));
    hooks.commit();
    programs.write_program("cargo", "exit 1");
    let (wheels, path) = (scratch.path("dist"), path_with(&programs));
    check_hook(
        &hooks.path(""),
        "taintlint",
        &[
            ("PIP_NO_INDEX", "1"),
            ("PIP_FIND_LINKS", shown(&wheels)),
            ("PATH", &path),
        ],
    );
}

#[test]
fn the_hook_takes_the_wheel_of_this_version() {
    let stub = std::fs::read_to_string(project().join("pre-commit/pyproject.toml")).unwrap();
    assert!(stub.contains(concat!("\"taintlint==", env!("CARGO_PKG_VERSION"), "\"")));
}

/// Runs a script of the Action as its step does. Returns the run, the outputs and the job summary.
fn action_step(script: &str, repo: &Repo, inputs: &[(&str, &str)]) -> (Run, String, String) {
    let runner = Repo::new(&[("output", ""), ("summary", ""), ("taintlint/bin/.keep", "")]);
    std::os::unix::fs::symlink(BINARY, runner.path("taintlint/bin/taintlint")).unwrap();
    let mut step = tool(
        &repo.path(""),
        "bash",
        &[shown(&project().join("action").join(script))],
    );
    step.envs(
        [
            ("RUNNER_TEMP", ""),
            ("GITHUB_OUTPUT", "output"),
            ("GITHUB_STEP_SUMMARY", "summary"),
        ]
        .map(|(name, file)| (name, runner.path(file))),
    );
    step.env("GITHUB_ACTION_PATH", project())
        .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")])
        .envs(inputs.iter().copied());
    let run = Run::of(&mut step, "").succeeded();
    let outputs = runner.read("output");
    assert!(
        outputs
            .lines()
            .filter_map(|line| line.strip_prefix("sarif="))
            .all(|path| Path::new(path).is_file())
    );
    (run, outputs, runner.read("summary"))
}

#[test]
#[ignore = "needs bash and git"]
fn the_action_reports_a_clean_a_failing_and_a_broken_input() {
    let repo = good();
    let inputs = [
        ("INPUT_PATHS", "my team's apps\n"),
        ("INPUT_INVENTORY", "cluster-taints.yaml"),
        ("INPUT_FAIL_ON", "error"),
    ];
    let (_, outputs, summary) = action_step("lint.sh", &repo, &inputs);
    assert!(
        outputs.starts_with("status=0\nerrors=0\nwarnings=0\nnotes=0\nsarif=")
            && summary.contains("| Pod web |"),
        "{outputs}{summary}"
    );

    repo.write("my team's apps/\"b\".yaml", pod("b", SELECTOR));
    let (run, outputs, summary) = action_step("lint.sh", &repo, &inputs);
    run.assert_prints("::error file=my team's apps/\"b\".yaml,line=5");
    assert!(
        outputs.starts_with("status=1\nerrors=1\n")
            && outputs.contains("sarif=")
            && summary.contains("`unschedulable`"),
        "{outputs}{summary}"
    );

    let (run, outputs, summary) = action_step(
        "lint.sh",
        &repo,
        &[("INPUT_PATHS", "$(touch run); `touch run`")],
    );
    assert!(
        outputs.starts_with("status=2\n")
            && !outputs.contains("sarif=")
            && summary.contains("could not be done"),
        "{outputs}{summary}"
    );
    assert!(run.stderr.contains("does not exist") && !repo.path("run").exists());

    assert!(
        action_step("cache-key.sh", &repo, &[])
            .1
            .starts_with("key=taintlint-Linux-X64-")
    );
}

#[test]
#[ignore = "needs bash and git"]
fn the_action_reports_only_what_is_new_since_a_revision() {
    let repo = good();
    repo.write("old.yaml", pod("old", SELECTOR));
    must(&repo.path(""), "git", &["init", "--initial-branch=base"]);
    commit(&repo.path(""));
    let outputs = |since| action_step("lint.sh", &repo, &[("INPUT_SINCE", since)]).1;
    assert!(outputs("base").starts_with("status=0\nerrors=0\n"));
    repo.write("new.yaml", pod("new", SELECTOR));
    assert!(outputs("base").starts_with("status=1\nerrors=1\n"));
    assert!(outputs("").starts_with("status=1\nerrors=2\n"));
    assert!(outputs("--fail-on=never").starts_with("status=2\n"));
}

#[test]
#[ignore = "needs bash, git and kustomize"]
fn the_action_names_the_render_cache_anew_only_when_it_has_changed() {
    let (repo, cache) = (good(), Repo::new(&[]));
    let folder = cache.path("");
    let key = || {
        let outputs = action_step("lint.sh", &repo, &[("TAINTLINT_CACHE_DIR", shown(&folder))]).1;
        outputs
            .lines()
            .find_map(|line| Some(line.strip_prefix("renders=")?.to_owned()))
    };
    assert_eq!(key(), None);
    repo.write("my team's apps/kustomization.yaml", "resources: [web.yaml]");
    let first = key();
    assert!(first.is_some() && key() == first);
    repo.write("my team's apps/web.yaml", pod("other", FITS_WEB));
    assert_ne!(key(), first);
}

#[test]
fn every_input_of_the_action_is_used_and_documented() {
    let [source, page] = ["action.yml", "docs/ci.md"]
        .map(|name| std::fs::read_to_string(project().join(name)).unwrap());
    let action: serde_json::Value = yaml_serde::from_str(&source).unwrap();
    for name in action["inputs"].as_object().unwrap().keys() {
        assert!(
            source.contains(&format!("inputs.{name}")) && page.contains(&format!("| `{name}` |")),
            "{name}"
        );
    }
}

#[test]
fn the_action_passes_inputs_only_through_env_and_fails_after_the_upload() {
    let action: serde_json::Value =
        yaml_serde::from_str(&std::fs::read_to_string(project().join("action.yml")).unwrap())
            .unwrap();
    let steps = items(&action["runs"]["steps"]);
    assert!(
        steps
            .iter()
            .filter_map(|step| step["run"].as_str())
            .all(|script| !script.contains("${{"))
    );
    assert!(
        text(&steps[steps.len() - 2]["uses"]).contains("upload-sarif")
            && steps[steps.len() - 1]["run"] == "exit \"$STATUS\""
    );
}

fn is_valid(schema: &Path, file: &Path) -> bool {
    Run::of(
        &mut tool(
            project(),
            "check-jsonschema",
            &[
                "--regex-variant=python",
                "--schemafile",
                shown(schema),
                shown(file),
            ],
        ),
        "",
    )
    .status
        == 0
}

/// serde-sarif ships the standard's schema.
fn sarif_schema() -> PathBuf {
    let metadata: serde_json::Value = must(
        project(),
        "cargo",
        &["metadata", "--locked", "--format-version=1"],
    )
    .parse()
    .unwrap();
    let package = items(&metadata["packages"])
        .iter()
        .find(|package| package["name"] == "serde-sarif")
        .unwrap();
    Path::new(text(&package["manifest_path"])).with_file_name("src/schema.json")
}

#[test]
#[ignore = "needs check-jsonschema"]
fn an_independent_validator_accepts_the_sarif_the_action_and_the_stored_files() {
    let (repo, schemas) = (good(), project().join("schemas"));
    for folder in [repo.path(""), testdata("cases/core")] {
        Run::of(
            &mut taintlint(
                &folder,
                &[
                    "--format",
                    "sarif",
                    "--output",
                    shown(&repo.path("out.sarif")),
                ],
            ),
            "",
        );
        assert!(is_valid(&sarif_schema(), &repo.path("out.sarif")));
    }
    must(
        project(),
        "check-jsonschema",
        &["--builtin-schema", "vendor.github-actions", "action.yml"],
    );
    repo.write(
        "config.yaml",
        std::fs::read_to_string(testdata("stored/v1/.taintlint.yaml")).unwrap(),
    );
    assert!(is_valid(
        &schemas.join("config.json"),
        &repo.path("config.yaml")
    ));
    assert!(is_valid(
        &schemas.join("inventory.json"),
        &testdata("stored/v1/pools.yaml")
    ));
    assert!(!is_valid(
        &schemas.join("inventory.json"),
        &repo.path("config.yaml")
    ));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        good()
            .run(&["completions", shell])
            .succeeded()
            .assert_prints("what-if");
    }
}
