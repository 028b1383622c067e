//! `--format junit`: a suite for each file, and a case for each finding.

use std::io::{self, Write};
use std::time::Duration;

use foldhash::HashMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::escape::terminal;
use super::place::{self, Place};
use super::summary;
use crate::base::{Finding, Level};
use crate::files::Workspace;
use crate::lint::Outcome;

pub fn write(out: &mut dyn Write, outcome: &Outcome, workspace: &Workspace) -> io::Result<()> {
    let mut report = Report::new("taintlint");
    report.set_time(Duration::ZERO);
    if outcome.findings.is_empty() {
        let mut suite = suite_named("taintlint");
        suite.add_test_case(case_named(
            "no findings",
            "taintlint",
            TestCaseStatus::success(),
        ));
        report.add_test_suite(suite);
    }
    let file_of = |finding: &Finding| workspace.get(finding.span.file).name.clone();
    let mut repeats = HashMap::default();
    for findings in outcome
        .findings
        .chunk_by(|one, other| file_of(one) == file_of(other))
    {
        let file = terminal(&file_of(&findings[0]));
        let mut suite = suite_named(&file);
        for finding in findings {
            let start = Place::of(finding.span, workspace).start;
            let rule = finding.rule.name();
            let mut name = format!("{rule} at {file}:{}:{}", start.line, start.column);
            // GitLab keeps only the first of two cases with one name.
            let repeat = repeats.entry(name.clone()).or_insert(0);
            *repeat += 1;
            if *repeat > 1 {
                name = format!("{name} ({repeat})");
            }
            let mut case = case_named(&name, &file, status(finding, workspace));
            case.extra.insert("file".into(), file.as_str().into());
            case.extra
                .insert("line".into(), start.line.to_string().into());
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    if let Some(first) = report.test_suites.first_mut() {
        first.set_system_out(summary::headline(outcome));
    }
    let xml = report.to_string().map_err(io::Error::other)?;
    out.write_all(xml.as_bytes())
}

fn suite_named(name: &str) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.set_time(Duration::ZERO);
    suite
}

fn case_named(name: &str, class: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname(class).set_time(Duration::ZERO);
    case
}

/// A note is a skipped case, so that it shows without failing the job.
fn status(finding: &Finding, workspace: &Workspace) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    if finding.level() != Level::Note {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(finding.level().name());
    }
    let lines = place::full_text(finding, workspace);
    let lines: Vec<String> = lines.iter().map(|line| terminal(line)).collect();
    status
        .set_message(terminal(&place::message(finding)))
        .set_description(lines.join("\n"));
    status
}
