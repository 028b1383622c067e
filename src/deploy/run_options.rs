//! What the command line asks to have read.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::session::SessionCache;
use crate::base::Rule;
use crate::config::RuleChoice;
use crate::render::helm::HelmJob;
use crate::render::{RenderKey, Runner};

#[derive(Clone, Default)]
pub struct RunOptions {
    pub working_folder: PathBuf,
    pub paths: Vec<PathBuf>,
    pub inventory: Vec<PathBuf>,
    pub whole: bool,
    pub config: Option<PathBuf>,
    pub cluster: Option<String>,
    pub excludes: Vec<String>,
    /// Every rule that the config may name.
    pub known_rules: Vec<Rule>,
    pub rule_choice: RuleChoice,
    pub no_render: bool,
    pub strict: bool,
    pub leaves_out: LeavesOut,
    /// An overlay in which no rule can find anything need not be built.
    pub needs_only_findings: bool,
    /// What the flags say about every chart.
    pub helm: HelmJob,
    pub runner: Runner,
    pub parses_everything: bool,
    /// It is for the files at a revision, where a path of today's config need not exist yet.
    pub is_earlier_state: bool,
    pub memory: Option<Arc<SessionCache>>,
}

/// The charts and overlays that a run does without. One that others depend on is always rendered.
#[derive(Clone, Default)]
pub enum LeavesOut {
    #[default]
    Nothing,
    All,
    /// Those that neither the command line nor the config names one by one.
    Unnamed,
    These(Arc<HashSet<RenderKey>>),
}

impl RunOptions {
    /// Whether `--values` or `--set` is given, which then decide how the charts among the paths are rendered.
    pub fn has_values(&self) -> bool {
        !self.helm.value_files.is_empty() || !self.helm.set.is_empty()
    }
}
