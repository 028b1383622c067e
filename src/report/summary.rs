//! The closing lines: what was found, how much was checked, and what was not.

use std::io::{self, Write};

use super::next_step::next_step;
use super::skipped;
use super::style::Style;
use crate::base::words::counted;
use crate::base::{Finding, Level, Rule};
use crate::deploy::gaps::RENDER_FAILED;
use crate::lint::{Outcome, Summary};

const MAX_LINES: usize = 5;

/// Such as "Checked 3 of 4 workloads and 0 of 2 Helm releases against 3 pools".
pub fn share_checked(summary: &Summary) -> String {
    let (workloads, releases) = (summary.checked.workloads, summary.checked.releases);
    let mut shares = Vec::new();
    if workloads.total > 0 {
        shares.push(format!(
            "{} of {}",
            workloads.checked,
            counted(workloads.total, "workload")
        ));
    }
    if releases.total > 0 {
        shares.push(format!(
            "{} of {}",
            releases.checked,
            counted(releases.total, "Helm release")
        ));
    }
    let pools = match summary.pools {
        0 => "node pools".to_owned(),
        count if summary.partly_judged > 0 => counted(count, "known pool"),
        count => counted(count, "pool"),
    };
    let mut text = match shares.join(" and ").as_str() {
        "" => "Checked 0 workloads".to_owned(),
        shares => format!("Checked {shares} against {pools}"),
    };
    let unread = skipped::count_unread(&summary.skipped);
    if unread > 0 {
        text += &format!(
            "; {} may hold more workloads",
            counted(unread, "unchecked file")
        );
    }
    text + "."
}

pub fn headline(outcome: &Outcome) -> String {
    let summary = &outcome.summary;
    let mut found = Vec::new();
    for level in [Level::Error, Level::Warning, Level::Note] {
        let count = outcome
            .findings
            .iter()
            .filter(|finding| finding.level() == level)
            .count();
        if count > 0 {
            found.push(counted(count, level.name()));
        }
    }
    if found.is_empty() {
        let none = if summary.since.is_some() {
            "No new findings"
        } else {
            "No findings"
        };
        found.push(none.to_owned());
    }
    let hidden = [
        (summary.suppressed, "suppressed"),
        (summary.baselined, "in the baseline"),
        (
            summary.since.as_ref().map_or(0, |since| since.unchanged),
            "from before the change",
        ),
    ];
    let hidden: Vec<String> = hidden
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, why)| format!("{count} {why}"))
        .collect();
    let hidden = if hidden.is_empty() {
        String::new()
    } else {
        format!(" ({})", hidden.join(", "))
    };
    let mut line = format!(
        "{} in {}{hidden}. {}",
        found.join(", "),
        counted(summary.files, "file"),
        share_checked(summary)
    );
    match summary.since.as_ref().map_or(0, |since| since.unreached) {
        0 => {}
        1 => line += " Left out 1 chart or overlay that the change cannot affect.",
        count => {
            line += &format!(" Left out {count} charts or overlays that the change cannot affect.")
        }
    }
    if summary.unbuilt_overlays > 0 {
        line += &format!(
            " Did not build {} with no placement.",
            counted(summary.unbuilt_overlays, "overlay")
        );
    }
    line
}

/// The workloads that have no finding, and yet no pool that surely admits them.
fn doubts(summary: &Summary) -> Option<String> {
    let workloads = |count| counted(count, "workload");
    let doubt = match (summary.unplaced, summary.uncertain) {
        (0, 0) => return None,
        (unplaced, 0) => format!("There is no known pool for {}", workloads(unplaced)),
        (0, uncertain) => format!("{} may or may not have a pool", workloads(uncertain)),
        (unplaced, uncertain) => format!(
            "There is no known pool for {}, and {uncertain} more may have none",
            workloads(unplaced)
        ),
    };
    Some(doubt + "; `taintlint matrix` shows which.")
}

/// What follows the gaps in every report that has room for sentences.
pub fn advice(summary: &Summary) -> Vec<String> {
    doubts(summary)
        .into_iter()
        .chain(next_step(summary))
        .collect()
}

/// For the commands that answer a question.
pub fn write_gaps(out: &mut dyn Write, summary: &Summary, style: Style) -> io::Result<()> {
    let checked = &summary.checked;
    let is_all = [checked.workloads, checked.releases]
        .iter()
        .all(|share| share.checked == share.total)
        && skipped::count_unread(&summary.skipped) == 0;
    let mut last = advice(summary);
    last.extend((!is_all).then(|| share_checked(summary)));
    write_closing(
        out,
        summary,
        last.iter().map(|line| style.wrap("", "", line)).collect(),
        style,
    )
}

/// The summary without the failed renders, where findings have named them and said why.
pub fn beyond_findings(outcome: &Outcome) -> Summary {
    let mut summary = outcome.summary.clone();
    if outcome
        .findings
        .iter()
        .any(|finding| finding.rule == Rule::RENDER_ERROR)
    {
        summary.skipped.retain(|gap| gap.reason != RENDER_FAILED);
    }
    summary
}

pub fn write_summary(out: &mut dyn Write, outcome: &Outcome, style: Style) -> io::Result<()> {
    let summary = beyond_findings(outcome);
    let sentences = advice(&summary)
        .into_iter()
        .chain(fixable_line(&outcome.findings));
    let mut last: Vec<String> = sentences.map(|line| style.wrap("", "", &line)).collect();
    last.push(style.bold(&style.wrap("", "", &headline(outcome))));
    write_closing(out, &summary, last, style)
}

/// The gaps get the lines that the others leave.
fn write_closing(
    out: &mut dyn Write,
    summary: &Summary,
    mut last: Vec<String>,
    style: Style,
) -> io::Result<()> {
    let height = |texts: &[String]| texts.iter().map(|text| text.lines().count()).sum::<usize>();
    // On a narrow terminal, the advice gives way to what was not checked.
    while !style.is_verbose && last.len() > 1 && height(&last) >= MAX_LINES {
        last.remove(last.len() - 2);
    }
    let room = MAX_LINES.saturating_sub(height(&last));
    let unjudged = summary
        .since
        .as_ref()
        .map_or(&[][..], |since| &since.unjudged_lines);
    skipped::write_within(out, unjudged, &summary.skipped, room, style)?;
    last.iter().try_for_each(|text| writeln!(out, "{text}"))
}

fn fixable_line(findings: &[Finding]) -> Option<String> {
    let fixes = || findings.iter().filter_map(|finding| finding.fix.as_ref());
    let safe = fixes().filter(|fix| fix.safe).count();
    let others = fixes().count() - safe;
    Some(match (safe, others) {
        (0, 0) => return None,
        (_, 0) => format!("{safe} fixable with --fix."),
        (0, _) => format!("{others} fixable with --fix --unsafe-fixes; add --diff to see how."),
        _ => format!("{safe} fixable with --fix, and {others} more with --unsafe-fixes."),
    })
}
