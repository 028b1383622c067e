//! `--since`: what a change brings that is new.

mod known;
mod moves;
mod unjudged_lines;

use std::path::{Path, PathBuf};

pub use moves::Move;
use serde::Serialize;
pub use unjudged_lines::UnjudgedLine;

use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule};
use crate::project::{Change, Earlier, EarlierState, Project};
use crate::rules;

/// The merge base, judged.
pub struct Base {
    revision: String,
    earlier: Earlier,
    findings: Vec<Finding>,
}

#[derive(Clone, Serialize)]
pub struct Since {
    pub revision: String,
    pub merge_base: String,
    /// The findings that were there before, and are left out.
    pub unchanged: usize,
    pub moves: Vec<Move>,
    pub unjudged_lines: Vec<UnjudgedLine>,
    /// The charts and overlays that the change cannot reach, and that were not rendered.
    pub unreached: usize,
}

impl Base {
    /// `lint` gives the findings of the earlier state.
    pub fn new(revision: &str, earlier: Earlier, lint: impl Fn(&Project) -> Vec<Finding>) -> Self {
        let mut findings = Vec::new();
        if let EarlierState::Read(project) = &earlier.state {
            // What was not seen as it was cannot make a finding an old one.
            let is_known = |finding: &Finding| {
                let file = project.workspace.get(finding.span.file);
                !rules::is_failed_download(finding)
                    && !earlier
                        .unknown
                        .iter()
                        .any(|path| file.path.starts_with(path))
            };
            findings.extend(lint(project).into_iter().filter(is_known));
        }
        Self {
            revision: revision.to_owned(),
            earlier,
            findings,
        }
    }

    pub fn change_to<'a>(&'a self, project: &'a Project) -> Option<Change<'a>> {
        match &self.earlier.state {
            EarlierState::Read(before) => Some(Change::between(before, project)),
            EarlierState::Empty | EarlierState::Unreadable(_) => None,
        }
    }

    /// A failed render is a note if the walk only came across it, but not if the change has broken it.
    fn raise_broken_renders(&self, findings: &mut [Finding], project: &Project) {
        let is_lowered = |finding: &&mut Finding| {
            finding.rule == Rule::RENDER_ERROR
                && finding.level() == Level::Note
                && !rules::is_only_of_generator(finding)
        };
        for finding in findings.iter_mut().filter(is_lowered) {
            let file = project.workspace.get(finding.span.file);
            let was_there = match &self.earlier.state {
                EarlierState::Read(before) => {
                    let mut renamed = self.earlier.renames.iter();
                    before.workspace.exists(&file.path)
                        || before
                            .workspace
                            .exists(&chart_or_overlay_around(&file.path, project))
                        || renamed.any(|(_, new)| new.starts_with(file.folder()))
                }
                EarlierState::Unreadable(_) => true,
                EarlierState::Empty => false,
            };
            if was_there && !project.is_fixture(finding.span.file) {
                finding.impact = finding.impact.max(Level::Warning);
                finding.confidence = finding.confidence.max(Confidence::Likely);
                finding
                    .notes
                    .push("this was not so before the change".to_owned());
            }
        }
    }

    /// Takes out the findings that were there before, and says what has moved.
    pub fn leave_only_new(
        &self,
        findings: &mut Vec<Finding>,
        project: &Project,
        change: Option<&Change<'_>>,
    ) -> Since {
        let count = findings.len();
        if let Some(change) = change {
            known::remove(findings, &self.findings, change);
        }
        self.raise_broken_renders(findings, project);
        Since {
            revision: self.revision.clone(),
            merge_base: self.earlier.commit.clone(),
            unchanged: count - findings.len(),
            moves: change.map(moves::of).unwrap_or_default(),
            unjudged_lines: change
                .map(|change| unjudged_lines::of(change, &self.earlier.renames))
                .unwrap_or_default(),
            unreached: project.left_out().count(),
        }
    }
}

/// The `Chart.yaml` or the kustomization of the failed render that the file belongs to.
fn chart_or_overlay_around(file: &Path, project: &Project) -> PathBuf {
    let sources = project.failed_renders().map(|(source, _)| &source.path);
    let around =
        sources.filter(|path| path.parent().is_some_and(|folder| file.starts_with(folder)));
    around
        .max_by_key(|path| path.components().count())
        .map_or(file, PathBuf::as_path)
        .to_owned()
}
