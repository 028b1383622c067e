//! A finding in one render, as the baseline stores it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{Causes, Finding, Identity, Level, Rule, secrets};
use crate::files::{Workspace, paths};

#[derive(Serialize, Deserialize)]
pub struct BaselineEntry {
    #[serde(flatten)]
    pub accepted: Accepted,
    pub count: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Accepted {
    #[serde(flatten)]
    pub place: BaselinePlace,
    /// The text that the finding points at.
    pub at: String,
    /// An entry from version 1 has none, and accepts any level and any cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "Causes::is_empty")]
    causes: Causes,
}

/// Paths are relative to the baseline.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BaselinePlace {
    pub file: String,
    pub rule: String,
    pub object: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cluster: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub render: String,
}

impl Accepted {
    /// One for each render that shows the finding.
    pub fn all_of(finding: &Finding, baseline: &Path, workspace: &Workspace) -> Vec<Self> {
        let identity = Identity::of(finding, |file| workspace.get(file));
        let folder = baseline.parent().unwrap_or(baseline);
        let in_render = |render: String| Self {
            place: BaselinePlace {
                file: paths::relative(&identity.file.path, folder),
                rule: identity.rule.name().to_owned(),
                object: identity.object.clone(),
                cluster: identity.cluster.to_string(),
                render,
            },
            at: identity.text.clone(),
            level: Some(finding.level()),
            causes: finding.causes.clone(),
        };
        if identity.renders.is_empty() {
            return vec![in_render(String::new())];
        }
        let names = identity.renders.iter();
        names
            .map(|name| in_render(stored_render(name, folder, workspace)))
            .collect()
    }

    /// Takes in the level and the causes of an earlier entry for the same text, which another run may have seen.
    pub fn widen(&mut self, earlier: Self) {
        self.level = self.level.max(earlier.level);
        self.causes.merge(earlier.causes);
    }

    /// `old_text` is what version 1 would have stored for the other.
    pub fn covers(&self, other: &Self, old_text: &str) -> bool {
        if self.level.is_some() {
            return self.at == other.at
                && self.level >= other.level
                && self.causes.cover(&other.causes);
        }
        // These two rules then marked a whole value or flag, or nothing.
        let was_wider = [Rule::PARSE_ERROR, Rule::INVALID_TAINT_COMMAND]
            .iter()
            .any(|rule| rule.name() == self.place.rule);
        self.at == old_text || (was_wider && (self.at.is_empty() || self.at.starts_with(old_text)))
    }
}

/// An overlay goes by its folder, and any other render by its name.
pub fn stored_render(name: &str, folder: &Path, workspace: &Workspace) -> String {
    let overlay = workspace.absolute(name.as_ref());
    if workspace.is_folder(&overlay) {
        paths::relative(&overlay, folder)
    } else {
        name.to_owned()
    }
}

pub fn text_in_version_1(finding: &Finding, workspace: &Workspace) -> String {
    let span = finding.written_at.unwrap_or(finding.span);
    let file = workspace.get(span.file);
    secrets::without_urls(&Identity::trimmed(file.slice(file.first_line_of(span))))
}
