//! The text report stays short and fits the terminal, and hides nothing for good.

use crate::support::*;

fn retired(kind: &str, name: &str) -> String {
    workload(kind, name, "").replace("apps/v1", "extensions/v1beta1")
}

fn at_width(repo: &Repo, arguments: &[&str], columns: usize) -> String {
    Run::of(
        repo.command(arguments).env("COLUMNS", columns.to_string()),
        "",
    )
    .stdout
}

#[test]
fn notes_that_share_a_cause_are_shown_once_but_errors_never() {
    let repo = Repo::new(&[]);
    for number in 0..20 {
        repo.write(&format!("d{number:02}.yaml"), retired("Deployment", "a"));
        repo.write(&format!("e{number:02}.yaml"), pod("a", BAD_EFFECT));
    }
    for kind in ["DaemonSet", "ReplicaSet", "StatefulSet"] {
        repo.write(&format!("{kind}.yaml"), retired(kind, "a"));
    }
    let run = repo.run(&[]);
    run.assert_prints("19 more notes like this, such as d01.yaml:1");
    run.assert_prints("note[invalid-api-version]: 1 more note of this rule, at StatefulSet.yaml:1");
    run.assert_prints("20 errors, 23 notes in");
    assert_eq!(run.stdout.matches("note[").count(), 4);
    assert_eq!(run.stdout.matches("error[").count(), 20);
    assert_eq!(repo.run(&["--verbose"]).stdout.matches("note[").count(), 23);
    assert_eq!(repo.findings(&[]).len(), 43);
}

#[test]
fn the_closing_part_counts_what_it_has_no_room_for() {
    let repo = Repo::new(&[("a.yaml", &pod("a", ""))]);
    let list = "tolerations: [{key: a}]";
    let unread = [
        ("jsonnet", "{ tolerations: [{ key: 'a' }] }".to_owned()),
        ("cue", "tolerations: [{key: \"a\"}]".to_owned()),
        ("yaml.j2", pod("{{ a }}", list)),
        (
            "yaml",
            format!("#@ load(\"@ytt:data\", \"data\")\n{}", pod("a", list)),
        ),
        ("yml", format!("apiVersion: v1\nspec:\n  {list}")),
        (
            "json",
            "{\"kind\": \"Pod\", \"spec\": {\"tolerations\": [{\"key\": \"a\"}]}}".to_owned(),
        ),
        (
            "cr.yaml",
            pod("a", &format!("{list}\n{SELECTOR}")).replace('\n', "\r"),
        ),
    ];
    for (ending, text) in &unread {
        repo.write(&format!("b.{ending}"), text);
        repo.write(&format!("c.{ending}"), text);
    }
    let report = at_width(&repo, &[], 80);
    assert!(report.lines().count() <= 5, "{report}");
    assert!(report.contains("files, which --verbose lists"), "{report}");
    repo.run(&[]).assert_prints("(likewise 1 more file)");
    assert_eq!(
        repo.run(&["--verbose"])
            .stdout
            .matches("not checked: ")
            .count(),
        14
    );
    assert_eq!(
        items(&repo.run_json(&[]).json()["summary"]["skipped"]).len(),
        14
    );
}

#[test]
fn pools_with_the_same_gap_share_a_line() {
    let group = |name: &str| {
        format!("resource \"aws_eks_node_group\" \"{name}\" {{\n  labels = var.{name}\n}}\n")
    };
    let repo = Repo::new(&[("a.tf", &["a", "b", "c"].map(group).concat())]);
    let run = repo.run(&[]);
    run.assert_prints(
        "a.tf shows pool a only in part: its labels depend on `var.a` (likewise 2 more pools)",
    );
    assert_eq!(run.stdout.matches("not checked: ").count(), 1);
}

#[test]
fn every_command_wraps_to_the_terminal_and_loses_no_word() {
    let repo = Repo::copy_of(&testdata("example"));
    let words = |report: &str| -> Vec<String> {
        let words = report
            .split_whitespace()
            .filter(|word| word.contains(char::is_alphanumeric));
        words.map(str::to_owned).collect()
    };
    for arguments in [
        &[][..],
        &["why", "web"],
        &["what-if", "kubectl taint nodes --all a:NoExecute"],
    ] {
        let narrow = at_width(&repo, arguments, 64);
        assert!(
            narrow.lines().all(|line| line.chars().count() <= 64),
            "{narrow}"
        );
        assert_eq!(words(&narrow), words(&repo.run(arguments).stdout));
    }
}

#[test]
fn wrapping_starts_no_line_with_a_command_for_the_log() {
    let name = format!("'{}'", " ::error::x".repeat(20));
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("a.yaml", &pod(&name, SELECTOR)),
    ]);
    for arguments in [&[][..], &["matrix"]] {
        let report = at_width(&repo, arguments, 40);
        assert!(report.contains("error::x"), "{report}");
        assert!(
            report
                .lines()
                .all(|line| !line.trim_start().starts_with("::")),
            "{report}"
        );
    }
}
