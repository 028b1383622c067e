//! What the docs show is what the binary does.

use std::path::PathBuf;
use std::process::Command;

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let paths = project()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([project().join("README.md")]);
    paths
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn fences<'p>(page: &'p str, language: &'p str) -> impl Iterator<Item = &'p str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |fence| fence.strip_prefix(language))
}

/// The folder of `testdata` that the page has last named before this output.
#[cfg(unix)]
fn folder_of<'p>(page: &'p str, output: &str) -> &'p str {
    let (before, _) = page.split_once(output).unwrap();
    let (_, named) = before.rsplit_once("`testdata/").unwrap();
    named.split_once('`').unwrap().0
}

/// A `console` fence is one command and all that it prints. With `--since`, the page's `diff` fence is the change to
/// the pools.
#[cfg(unix)]
fn check_shown_output(needs_helm: bool) -> usize {
    let mut checked = 0;
    for (_, page) in pages() {
        for (command, output) in
            fences(&page, "console\n$ taintlint").map(|fence| fence.split_once('\n').unwrap())
        {
            if (folder_of(&page, output) == "chart") != needs_helm {
                continue;
            }
            let example = Repo::copy_of(&testdata(folder_of(&page, output)));
            if command.contains("--since") {
                example.commit();
                for change in fences(&page, "diff\n-") {
                    let (old, new) = change.split_once("\n+").unwrap();
                    let pools = example.read("cluster-taints.yaml");
                    example.write("cluster-taints.yaml", pools.replace(old, new.trim_end()));
                }
            }
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("\"$0\" {command} --color never"), BINARY])
                .current_dir(example.path(""))
                .env_remove("COLUMNS");
            assert_eq!(Run::of(&mut shell, "").stdout, output, "{command}");
            checked += 1;
        }
    }
    checked
}

#[cfg(unix)]
#[test]
fn shown_output_is_real() {
    assert!(check_shown_output(false) >= 4);
}

#[cfg(unix)]
#[test]
#[ignore = "needs helm"]
fn the_shown_map_is_real() {
    assert_eq!(check_shown_output(true), 1);
}

#[test]
fn the_readme_shows_the_manifest_of_the_example() {
    let (readme, manifest) = (
        pages().pop().unwrap().1,
        std::fs::read_to_string(testdata("example/manifests/web.yaml")).unwrap(),
    );
    assert!(fences(&readme, "yaml\n").any(|fence| manifest.contains(fence)));
}

#[test]
fn links_lead_to_files() {
    for (path, page) in pages() {
        for target in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.is_empty())
        {
            assert!(path.with_file_name(target).exists(), "{target} in {path:?}");
        }
    }
}

/// Like the snapshots, the file is written anew under `INSTA_UPDATE=always`.
fn assert_generated(name: &str, wanted: &str) {
    let path = project().join(name);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, wanted).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        wanted,
        "run `INSTA_UPDATE=always cargo test docs::` to update {name}"
    );
}

#[test]
fn the_list_of_rules_is_current() {
    let page = std::fs::read_to_string(project().join("docs/rules.md")).unwrap();
    let head = "| --- | --- | --- |
";
    let (before, rest) = page.split_once(head).unwrap();
    let (_, after) = rest
        .split_once(
            "

",
        )
        .unwrap();
    let mut rows = String::new();
    for rule in items(&Repo::new(&[]).run_json(&["rules"]).json()["rules"]) {
        let [name, level, summary] = ["name", "level", "summary"].map(|field| text(&rule[field]));
        rows += &format!(
            "| [`{name}`](../rules/{name}.md) | {level} | {summary} |
"
        );
    }
    assert_generated(
        "docs/rules.md",
        &format!(
            "{before}{head}{rows}
{after}"
        ),
    );
}

#[test]
fn each_schema_is_printed_under_its_name() {
    for (name, key) in [("config", "clusters"), ("inventory", "pools")] {
        let schema = Repo::new(&[]).run(&["schema", name]).json();
        assert!(schema["properties"][key].is_object(), "{name}");
    }
}
