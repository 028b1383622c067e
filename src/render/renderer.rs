//! What every renderer can do.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::failure::Failure;
use super::key::RenderInputs;
use super::location::Location;
use super::process::ProcessError;
use super::stage::Stage;
use crate::base::{SourceFile, Span, Str};
use crate::files::Workspace;
use crate::syntax::Value;

/// One chart with its values, or one overlay.
pub trait Renderer: Send + Sync {
    /// What messages call it, such as "chart".
    fn noun(&self) -> &'static str;

    fn folder(&self) -> &Path;

    /// What findings call this render, where they name it.
    fn name(&self, workspace: &Workspace) -> Option<Str>;

    /// All that the output depends on, or why the program must not be started.
    fn inputs(&self, workspace: &Workspace) -> Result<RenderInputs, Failure>;

    /// Runs the program. It must take every path from `stage`.
    fn run(&self, stage: &Stage) -> Result<Vec<u8>, ProcessError>;

    /// What a deployer makes of the program's output. Clusters that differ only in this share one run of the program.
    fn finish(&self, output: Vec<u8>) -> Vec<u8> {
        output
    }

    /// What tells this version of the program from others. Without it, outputs are not kept between runs.
    fn version(&self, _limit: Duration) -> Option<Vec<u8>> {
        None
    }

    fn explain(&self, error: ProcessError, workspace: &Workspace) -> Failure;

    /// The source of each location, or a whole file where no line can be established.
    fn trace(&self, locations: &[Location<'_>], context: &TraceContext<'_>) -> Vec<Span>;

    /// The variables that it replaces in this text of a source, each with the place that sets it.
    fn variables_in(&self, _written: &str) -> Vec<(&str, Span)> {
        Vec::new()
    }

    /// Whether text that is the same in the output and in the source was copied, so that a fix holds for both.
    fn copies_text(&self) -> bool {
        false
    }

    /// The manifests that the output stands in for.
    fn resources(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// The part of it that can be rendered, where `inputs` refuses the whole.
    fn remainder(&self) -> Option<Arc<dyn Renderer>> {
        None
    }

    /// Whether its charts and its files, read one by one, are all that a build would give.
    fn is_sum_of_parts(&self) -> bool {
        false
    }

    /// Its parts that have Helm charts, which are followed as releases.
    fn inflating(&self) -> &[Inflating] {
        &[]
    }

    /// Whether it may change the placement of its resources, which then cannot be judged without it.
    fn changes_resources(&self) -> bool {
        false
    }
}

/// A kustomization with `helmCharts`, and what one overlay does to the objects of those charts.
#[derive(Clone)]
pub struct Inflating {
    pub kustomization: PathBuf,
    /// In order, each with a `patch` as text and perhaps a `target`.
    pub patches: Vec<Value>,
    /// Transformers or replacements change them too.
    pub is_transformed: bool,
}

/// A span of rendered text whose source is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceQuery {
    pub span: Span,
    /// The fault lies in where the text stands, which a template decides even if a value supplies the text.
    pub is_about_position: bool,
}

impl From<Span> for SourceQuery {
    fn from(span: Span) -> Self {
        Self {
            span,
            is_about_position: false,
        }
    }
}

pub type Probe<'a> = dyn Fn(Arc<dyn Renderer>) -> Option<Vec<u8>> + 'a;

pub struct TraceContext<'a> {
    pub rendered: &'a SourceFile,
    pub workspace: &'a Workspace,
    /// Renders a variant, to see what changes.
    pub probe: &'a Probe<'a>,
}

/// What one program would build among the linted files.
#[derive(Default)]
pub struct Overlays {
    /// Each with the file that describes it.
    pub builds: Vec<(PathBuf, Arc<dyn Renderer>)>,
    /// Patches and their like, which are never judged alone.
    pub fragments: Vec<PathBuf>,
}

pub type OverlayFinder = fn(files: &[&Path], workspace: &Workspace) -> Overlays;
