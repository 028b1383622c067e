//! `one-sided-change`.

use std::ops::Range;
use std::path::Path;

use imara_diff::Hunk;
use tiny_sort::stable::sort;

use super::definition::{Definition, Need};
use super::explain::dedications::{Dedication, dedications};
use super::explain::loss;
use super::explain::marks::PoolTrait;
use super::explain::mentions::{self, FIELD_LINES};
use crate::base::{Finding, Level, Rule, SourceFile, Span};
use crate::files::FileKind;
use crate::kube::{Completeness, Workload, keys};
use crate::project::{Change, ChangedFile, FileRole, Project};

const RULE: Rule = Rule::new("one-sided-change", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/one-sided-change.md"))
        .superseded_by(&[crate::rules::stale_reference::RULE])
        .needs(&[Need::Inventory, Need::Revision])
        .on_change(check);

/// Each is searched for in every changed file.
const MAX_SEARCHED: usize = 200;

/// With one of these, a new line may well compute what the old one wrote out.
const SIGNS_OF_REFERENCE: [&str; 8] = ["$", "{{", "{%", "*", "(", "&", "var.", "local."];

#[derive(Clone, Copy, PartialEq)]
enum Typo {
    TolerationLost,
    SelectorLost,
    SelectorGained,
}

/// By how many the mentions of each half have grown.
struct Growth {
    selectors: isize,
    tolerations: isize,
}

impl Growth {
    fn typo(&self) -> Option<Typo> {
        match (self.selectors, self.tolerations) {
            (0.., ..0) => Some(Typo::TolerationLost),
            (..0, 0..) => Some(Typo::SelectorLost),
            (1.., 0) => Some(Typo::SelectorGained),
            _ => None,
        }
    }
}

/// The lines, from 0, at which a file names one half of a dedication.
struct EditedLines {
    before: Vec<u32>,
    after: Vec<u32>,
}

impl EditedLines {
    fn of(marks: &[PoolTrait<'_>], file: &ChangedFile) -> Self {
        let lines_in = |text: &SourceFile| {
            let mut lines = Vec::new();
            for wanted in marks.iter().map(PoolTrait::in_any_way) {
                let keys = mentions::all(&text.text, &wanted);
                lines.extend(keys.map(|key| text.line_of(key.start) as u32 - 1));
            }
            sort(&mut lines);
            lines.dedup();
            lines
        };
        Self {
            before: lines_in(&file.before),
            after: lines_in(&file.after),
        }
    }

    fn growth(&self) -> isize {
        self.after.len() as isize - self.before.len() as isize
    }
}

fn check(change: &Change<'_>, findings: &mut Vec<Finding>) {
    let project = change.after;
    let mut files = change.changed_files();
    files
        .retain(|file| !FileKind::is_prose(&file.after.path) && !project.is_fixture(file.after.id));
    // A verdict is sure of the harm, where this rule only suspects it.
    if files.is_empty() || loss::is_any_in(change) {
        return;
    }
    let earlier = dedications(change.before);
    let mut new = Vec::new();
    for dedication in dedications(project).iter().take(MAX_SEARCHED) {
        let is_same =
            |other: &Dedication<'_>| other.taint.identity() == dedication.taint.identity();
        if let Some(earlier) = earlier.iter().find(|other| is_same(other)) {
            let labels = [&earlier.labels[..], &dedication.labels].concat();
            new.extend(typos_in(&files, dedication, &labels, project));
        }
    }
    let path_of = |finding: &Finding| project.workspace.get(finding.span.file).path.clone();
    new.retain(|own| {
        let mut others = findings.iter().filter(|other| other.level() > Level::Note);
        !others.any(|other| path_of(other) == path_of(own))
    });
    findings.extend(new);
}

fn typos_in(
    files: &[ChangedFile],
    dedication: &Dedication<'_>,
    labels: &[PoolTrait<'_>],
    project: &Project,
) -> Vec<Finding> {
    let halves = |file| {
        [
            EditedLines::of(labels, file),
            EditedLines::of(&[dedication.taint], file),
        ]
    };
    let all: Vec<[EditedLines; 2]> = files.iter().map(halves).collect();
    let in_all_files = Growth {
        selectors: all.iter().map(|[selectors, _]| selectors.growth()).sum(),
        tolerations: all
            .iter()
            .map(|[_, tolerations]| tolerations.growth())
            .sum(),
    };
    let mut findings = Vec::new();
    for (file, [selectors, tolerations]) in files.iter().zip(&all) {
        // What leaves one file and enters another has only moved.
        let typo = typo_in_file(selectors, tolerations);
        let Some(typo) = typo.filter(|&typo| in_all_files.typo() == Some(typo)) else {
            continue;
        };
        let taint = dedication.taint;
        let may_stray =
            typo == Typo::SelectorLost && !keys::is_shared_taint(taint.key, taint.value);
        if !may_stray && has_verdict(&file.after.path, project) {
            continue;
        }
        let mut edits = file.hunks.iter().filter(|hunk| is_plain(hunk, file));
        let cause = edits.find(|hunk| match typo {
            Typo::TolerationLost => is_near(&hunk.before, &tolerations.before),
            Typo::SelectorLost => is_near(&hunk.before, &selectors.before),
            Typo::SelectorGained => is_near(&hunk.after, &selectors.after),
        });
        findings.extend(cause.map(|hunk| finding(typo, dedication, file.line_of(hunk))));
    }
    findings
}

/// A change that evens the two halves out is none.
fn typo_in_file(selectors: &EditedLines, tolerations: &EditedLines) -> Option<Typo> {
    let growth = Growth {
        selectors: selectors.growth(),
        tolerations: tolerations.growth(),
    };
    let (selecting, tolerating) = (selectors.after.len(), tolerations.after.len());
    growth.typo().filter(|typo| match typo {
        Typo::TolerationLost | Typo::SelectorGained => selecting > tolerating,
        Typo::SelectorLost => tolerating > selecting,
    })
}

/// Whether it only removes lines, or puts other literals in their place.
fn is_plain(hunk: &Hunk, file: &ChangedFile) -> bool {
    let lines = file.after.text.lines().skip(hunk.after.start as usize);
    let has_reference = |line: &str| SIGNS_OF_REFERENCE.iter().any(|sign| line.contains(sign));
    hunk.after.len() <= hunk.before.len() && !lines.take(hunk.after.len()).any(has_reference)
}

fn is_near(changed: &Range<u32>, keys: &[u32]) -> bool {
    let reach = FIELD_LINES as u32;
    keys.iter()
        .any(|key| changed.start <= key + reach && *key < changed.end + reach)
}

/// Whether the file's pods are judged with all of their tolerations.
fn has_verdict(path: &Path, project: &Project) -> bool {
    let mut charts = project.renders().filter_map(|render| render.source.chart());
    let is_rendered = project.role_of(path) == FileRole::Built
        || charts.any(|chart| {
            path.starts_with(&chart.job.chart)
                || chart.job.value_files.iter().any(|file| file == path)
        });
    let is_judged_here = |workload: &Workload| {
        let is_complete = matches!(
            workload.role,
            Completeness::Whole
                | Completeness::Assumed {
                    has_all_values: true
                }
        );
        let mut requirements = workload.placement.requirements();
        is_complete
            && requirements.any(|wanted| project.workspace.get(wanted.span.file).path == path)
    };
    let mut with_pools = project
        .clusters()
        .filter(|state| !state.inventory.pools.is_empty());
    is_rendered || with_pools.any(|state| state.workloads().any(is_judged_here))
}

fn finding(typo: Typo, dedication: &Dedication<'_>, line: Span) -> Finding {
    let (pool, taint) = (&dedication.pool.name, dedication.taint);
    let (message, label, help) = match typo {
        Typo::TolerationLost => (
            format!("this change stops tolerating the {taint}, but still selects pool {pool}"),
            "the toleration was here",
            "keep the toleration, or change the selector too",
        ),
        Typo::SelectorLost => (
            format!("this change stops selecting pool {pool}, but still tolerates its {taint}"),
            "the selector was here",
            "keep the selector; if the pod is meant to leave the pool, remove the toleration too",
        ),
        Typo::SelectorGained => (
            format!("this change selects pool {pool}, but does not tolerate its {taint}"),
            "selects only pools with that taint",
            "add the toleration, or undo this",
        ),
    };
    let finding = Finding::new(RULE, line, message).label(label).help(help);
    if taint.span.is_empty() {
        finding
    } else {
        finding.related(taint.span, format!("the taint of pool {pool}"))
    }
}
