//! `--format markdown`: a job summary.

use std::io::{self, Write};

use tiny_sort::stable::sort_by_key;

use super::escape::markdown;
use super::place::{self, Place};
use super::{cluster_groups, coverage, skipped, summary};
use crate::base::words;
use crate::files::Workspace;
use crate::lint::{Outcome, Since, UnjudgedLine};

/// GitHub drops a summary of more than 1 MiB without a word.
const MAX_ROWS: usize = 300;

pub fn write(out: &mut dyn Write, outcome: &Outcome, workspace: &Workspace) -> io::Result<()> {
    let joined = cluster_groups::join(outcome);
    let outcome = joined.as_ref().unwrap_or(outcome);
    writeln!(out, "## taintlint\n")?;
    writeln!(out, "{}\n", summary::headline(outcome))?;
    if let Some(since) = &outcome.summary.since {
        write_moves(out, since)?;
        write_unjudged(out, &since.unjudged_lines)?;
    }
    let mut findings: Vec<_> = outcome.findings.iter().collect();
    sort_by_key(&mut findings, |finding| std::cmp::Reverse(finding.level()));
    if !findings.is_empty() {
        writeln!(
            out,
            "| Level | Rule | Where | What | What to do |\n| --- | --- | --- | --- | --- |"
        )?;
        for finding in findings.iter().take(MAX_ROWS) {
            let Place { file, start, .. } = Place::of(finding.span, workspace);
            let [file, message, help] = [
                &file,
                &place::message(finding),
                finding.help.as_deref().unwrap_or_default(),
            ]
            .map(|text| markdown(&words::clip(text, 600)));
            writeln!(
                out,
                "| {} | `{}` | {file}:{} | {message} | {help} |",
                finding.level().name(),
                finding.rule.name(),
                start.line
            )?;
        }
        writeln!(out)?;
    }
    if findings.len() > MAX_ROWS {
        writeln!(
            out,
            "- {} more findings are in the log.",
            findings.len() - MAX_ROWS
        )?;
    }
    for line in skipped::lines(&outcome.summary.skipped) {
        writeln!(out, "- Not checked: {}", markdown(&line))?;
    }
    for line in summary::advice(&summary::beyond_findings(outcome)) {
        writeln!(out, "- {}", markdown(&line))?;
    }
    coverage::write_markdown(out, &outcome.summary.coverage)
}

fn write_unjudged(out: &mut dyn Write, lines: &[UnjudgedLine]) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "**These lines change placement, and were not checked against node pools:**\n"
    )?;
    for each in lines.iter().take(MAX_ROWS) {
        writeln!(
            out,
            "- {}:{}, in {}",
            markdown(&each.file),
            each.line,
            markdown(&each.field)
        )?;
    }
    if lines.len() > MAX_ROWS {
        writeln!(
            out,
            "- {} more are in the JSON report.",
            lines.len() - MAX_ROWS
        )?;
    }
    writeln!(out)
}

fn write_moves(out: &mut dyn Write, since: &Since) -> io::Result<()> {
    if since.moves.is_empty() {
        let which = if since.unjudged_lines.is_empty() {
            ""
        } else {
            " that was checked"
        };
        return writeln!(out, "No workload{which} gains or loses a pool.\n");
    }
    writeln!(out, "| Workload | Gains | Loses |\n| --- | --- | --- |")?;
    for each in since.moves.iter().take(MAX_ROWS) {
        let name = match &each.cluster {
            Some(cluster) => format!("{} in {cluster}", each.workload),
            None => each.workload.clone(),
        };
        let [gained, lost] =
            [&each.gained, &each.lost].map(|pools| words::some_of(pools, pools.len()));
        let [name, gained, lost] =
            [name, gained, lost].map(|text| markdown(&words::clip(&text, 200)));
        let warning = if each.stranded {
            " (**no known pool is left**)"
        } else {
            ""
        };
        writeln!(out, "| {name} | {gained} | {lost}{warning} |")?;
    }
    if since.moves.len() > MAX_ROWS {
        writeln!(
            out,
            "\n{} more are in the JSON report.",
            since.moves.len() - MAX_ROWS
        )?;
    }
    writeln!(out)
}
