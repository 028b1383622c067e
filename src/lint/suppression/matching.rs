//! Which suppressions hide a finding.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::comments::{Comment, comments_in};
use crate::base::{FileId, Finding, Span, words};
use crate::config::IgnoreConfig;
use crate::files::Globs;
use crate::project::Project;

pub struct Suppressions<'p> {
    /// Where each one that has hidden a finding is written.
    pub used: HashSet<Span>,
    project: &'p Project,
    comments: HashMap<FileId, Vec<Comment>>,
    entries: Vec<IgnoreEntry<'p>>,
}

/// An entry of the config's `ignore`.
struct IgnoreEntry<'p> {
    fields: &'p IgnoreConfig,
    paths: Globs,
    span: Span,
}

impl<'p> Suppressions<'p> {
    pub fn new(project: &'p Project) -> Self {
        let config = &project.setup.config;
        let entries =
            config
                .settings
                .ignore
                .iter()
                .zip(&config.ignore_spans)
                .map(|(fields, &span)| IgnoreEntry {
                    fields,
                    // The config has checked its patterns.
                    paths: Globs::new(&config.folder, &fields.path.0).unwrap_or_default(),
                    span,
                });
        Self {
            used: HashSet::default(),
            project,
            comments: HashMap::default(),
            entries: entries.collect(),
        }
    }

    pub fn sort(
        &mut self,
        findings: Vec<Finding>,
        shown: &mut Vec<Finding>,
        hidden: &mut Vec<Finding>,
    ) {
        for finding in findings {
            let hiding = self.hiding(&finding);
            if hiding.is_empty() {
                shown.push(finding)
            } else {
                hidden.push(finding)
            }
            self.used.extend(hiding);
        }
    }

    /// A finding that has moved to its release can be suppressed there, and where it is written.
    fn hiding(&mut self, finding: &Finding) -> Vec<Span> {
        let rule = finding.rule.name();
        let mut hiding = Vec::new();
        let mut paths = Vec::new();
        let shared = finding.shared_cause.as_ref().map(|cause| cause.span);
        for place in finding
            .written_at
            .into_iter()
            .chain(shared)
            .chain([finding.span])
        {
            let file = self.project.workspace.get(place.file);
            let comments = self
                .comments
                .entry(file.id)
                .or_insert_with(|| comments_in(&file));
            let covering = comments.iter().filter(|comment| {
                comment.rule == rule && comment.covers.contains(&(place.start as usize))
            });
            hiding.extend(covering.map(|comment| comment.span));
            paths.push(file.path.clone());
        }
        let annotations = finding.subject.iter().flat_map(|subject| &subject.ignores);
        hiding.extend(
            annotations
                .filter(|ignore| ignore.rule == rule)
                .map(|ignore| ignore.span),
        );
        hiding.extend(
            self.entries
                .iter()
                .filter(|entry| entry.matches(finding, &paths))
                .map(|entry| entry.span),
        );
        hiding
    }
}

impl IgnoreEntry<'_> {
    fn matches(&self, finding: &Finding, paths: &[PathBuf]) -> bool {
        let allows = |patterns: &[String], text: Option<&str>| {
            patterns.is_empty() || text.is_some_and(|text| words::matches_any(patterns, text))
        };
        let subject = finding.subject.as_deref();
        allows(&self.fields.rule.0, Some(finding.rule.name()))
            && allows(
                &self.fields.kind.0,
                subject.map(|subject| subject.kind.as_str()),
            )
            && allows(
                &self.fields.namespace.0,
                subject.and_then(|subject| subject.namespace.as_deref()),
            )
            && allows(
                &self.fields.name.0,
                subject.map(|subject| subject.name.as_str()),
            )
            && (self.fields.path.0.is_empty() || paths.iter().any(|path| self.paths.matches(path)))
    }
}
