//! What is read as one piece, and where a deployer sends it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::values_pods::ReleaseValues;
use crate::base::{GapReason, Span, Subject};
use crate::facts::{Fact, Facts, TargetNamespace, Usage};
use crate::files::cache::DownloadFault;
use crate::files::{Workspace, paths};
use crate::kube::Workload;
use crate::render::Renderer;
use crate::render::helm::{self, HelmJob};
use crate::render::renderer::Inflating;

/// A file, an overlay, a chart with its values, or a Terraform root.
pub struct Source {
    pub kind: SourceKind,
    /// The file that stands for it: itself, a kustomization, a `Chart.yaml`, or the file of the release.
    pub path: PathBuf,
    /// The user asked for it, so it is an error if it cannot be rendered.
    pub is_named: bool,
    pub namespace: TargetNamespace,
    /// What is read in its place if it cannot be rendered.
    pub fallback: Vec<Source>,
    /// It is the part that is left of a failed render, so its own failure would be no news.
    pub is_remainder: bool,
    /// For a kustomization with `helmCharts`, what the overlay around it does to them.
    pub inflating: Option<Box<Inflating>>,
    pub rank: Option<SourceRank>,
    /// The kustomization of the overlay that it is a part of, whose path then decides on the cluster.
    pub overlay: Option<PathBuf>,
}

/// Of several sources that are applied as one, the last that has an object decides what it is.
#[derive(Clone, Copy)]
pub struct SourceRank {
    /// Tells the groups of one deployer apart.
    pub group: usize,
    pub position: usize,
}

pub enum SourceKind {
    File(Usage),
    /// The files of a root module that the run has. `path` is the first.
    Terraform(Vec<PathBuf>),
    Overlay(Arc<dyn Renderer>),
    Chart(Box<ChartUse>),
    /// A release whose chart is not rendered, with what its values show.
    Release(Box<UnrenderedRelease>, Arc<Facts>),
    /// What a deployer's own text gives, such as a gap.
    Facts(Arc<Facts>),
}

/// A chart, with the values that are applied to it.
pub struct ChartUse {
    pub job: Arc<HelmJob>,
    /// The release that declares it.
    pub declared_at: Option<Span>,
    /// The config maps a chart from elsewhere to this folder.
    pub is_copy: bool,
    /// That of the release.
    pub subject: Option<Arc<Subject>>,
    /// The pods that the release's values suggest, in case the chart cannot be rendered.
    pub assumed_pods: Vec<Workload>,
}

#[derive(Clone)]
pub struct UnrenderedRelease {
    pub subject: Arc<Subject>,
    pub span: Span,
    pub reason: GapReason,
    pub download_fault: Option<DownloadFault>,
    /// The chart's folder, if it is at hand.
    pub chart: Option<PathBuf>,
    pub value_files: Vec<PathBuf>,
    pub values: ReleaseValues,
}

/// A source that a deployer deploys. The router makes a cluster of the other two fields.
pub struct DeployEdge {
    pub source: Source,
    pub destination: DestinationRef,
    /// The file whose own path decides, where the deployer's does not.
    pub place: PathBuf,
}

/// Which cluster a deployer says that it deploys to.
#[derive(Clone, Debug, Default)]
pub enum DestinationRef {
    /// The one that the deployer is in.
    #[default]
    Own,
    /// Another, by its name or URL. If that is unknown, it may be any number of them.
    Other(Option<String>),
    /// None of those that its siblings go to by name, so only the path of what it deploys can tell.
    Unlisted,
}

impl Source {
    pub fn new(kind: SourceKind, path: &Path) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            is_named: false,
            namespace: TargetNamespace::None,
            fallback: Vec::new(),
            is_remainder: false,
            inflating: None,
            rank: None,
            overlay: None,
        }
    }

    pub fn of_fact(fact: impl Into<Fact>, path: &Path) -> Self {
        Self::new(SourceKind::Facts(Arc::new(Facts::of(fact))), path)
    }

    pub fn remainder(renderer: Arc<dyn Renderer>, path: &Path) -> Self {
        Self {
            is_remainder: true,
            ..Self::new(SourceKind::Overlay(renderer), path)
        }
    }

    pub fn of_helm_charts(inflating: &Inflating) -> Self {
        Self {
            inflating: Some(Box::new(inflating.clone())),
            ..Self::new(SourceKind::File(Usage::Plain), &inflating.kustomization)
        }
    }

    pub fn set_rank(&mut self, rank: SourceRank) {
        self.rank = Some(rank);
        for source in &mut self.fallback {
            source.set_rank(rank);
        }
    }

    pub fn is_release(&self) -> bool {
        self.chart()
            .is_some_and(|chart| chart.declared_at.is_some())
    }

    /// Nothing gives it values, so the names that its templates put together may have blanks.
    pub fn is_chart_with_defaults(&self) -> bool {
        self.chart().is_some_and(|chart| {
            chart.job.name.is_none() && chart.job.value_files.is_empty() && chart.job.set.is_empty()
        })
    }

    pub fn renderer(&self) -> Option<Arc<dyn Renderer>> {
        match &self.kind {
            SourceKind::Overlay(renderer) => Some(renderer.clone()),
            SourceKind::Chart(chart) => Some(chart.job.clone()),
            _ => None,
        }
    }

    pub fn chart(&self) -> Option<&ChartUse> {
        match &self.kind {
            SourceKind::Chart(chart) => Some(chart),
            _ => None,
        }
    }

    pub fn unrendered_release(&self) -> Option<&UnrenderedRelease> {
        match &self.kind {
            SourceKind::Release(release, _) => Some(release),
            _ => None,
        }
    }

    /// The folder that is rendered, with the name of the release or render if it has one.
    pub fn title(&self, workspace: &Workspace) -> String {
        let Some(renderer) = self.renderer() else {
            return workspace.name_of(&self.path);
        };
        let folder = helm::shown_name(renderer.folder(), workspace);
        match self.chart().and_then(|chart| chart.job.name.as_ref()) {
            Some(name) => format!("{folder} ({name})"),
            None => folder,
        }
    }
}

impl ChartUse {
    /// What findings call the release, even if nothing declares one.
    pub fn release(&self) -> Arc<Subject> {
        let job = &self.job;
        self.subject.clone().unwrap_or_else(|| {
            Arc::new(Subject {
                kind: "release".into(),
                namespace: job.namespace.as_deref().map(Into::into),
                name: job
                    .release
                    .as_deref()
                    .unwrap_or(paths::file_name(&job.chart))
                    .into(),
                ..Subject::default()
            })
        })
    }
}
