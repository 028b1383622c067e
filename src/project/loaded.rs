//! Everything that a run has read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::assemble::GapsByCluster;
use super::cluster_state::{ClusterState, Delivery, Destination};
use super::file_roles::{FileRole, FileRoles};
use super::graph::{Output, Render};
use super::left_out::LeftOut;
use super::live::Live;
use super::other_clusters::OtherClusters;
use super::route::ClusterKey;
use crate::base::{FileId, Finding, Gap, Span, Subject};
use crate::deploy::{Setup, Source, UnrenderedRelease, fixtures};
use crate::files::Workspace;
use crate::kube::charts::{ChartPod, PodTrait};
use crate::kube::{Completeness, Pool, ValuePaths, Workload};
use crate::project::route::Router;
use crate::render::Failure;
use crate::render::helm::{HelmJob, Mapper};

pub struct Project {
    pub workspace: Arc<Workspace>,
    pub setup: Setup,
    pub live: Live,
    pub destinations: Vec<Destination>,
    /// The pools among the linted files. Beside a declared inventory they decide nothing.
    pub found_pools: Vec<Pool>,
    /// What reading has found, before any rule runs.
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    /// The gaps that may hide workloads.
    pub gaps_by_cluster: GapsByCluster,
    /// The objects that carry a `taintlint/ignore` annotation.
    pub annotated: Vec<Arc<Subject>>,
    pub other_clusters: OtherClusters,
    /// Each rendered text that a span may point into.
    pub(super) renders_by_file: HashMap<FileId, Arc<Render>>,
    pub(super) roles: FileRoles,
}

impl Project {
    pub fn clusters(&self) -> impl Iterator<Item = &ClusterState> {
        self.destinations
            .iter()
            .flat_map(|destination| &destination.clusters)
    }

    pub fn renders(&self) -> impl Iterator<Item = &Render> {
        self.live
            .applied()
            .filter_map(|(_, entry)| match &entry.output {
                Output::Rendered(render) => Some(&**render),
                _ => None,
            })
    }

    pub fn left_out(&self) -> impl Iterator<Item = &LeftOut> {
        self.live
            .applied()
            .filter_map(|(_, entry)| match &entry.output {
                Output::LeftOut(render) => Some(&**render),
                _ => None,
            })
    }

    pub fn failed_renders(&self) -> impl Iterator<Item = (&Source, &Failure)> {
        self.live
            .applied()
            .filter_map(|(_, entry)| match &entry.output {
                Output::Failed(failure) if !entry.source.is_remainder && !failure.is_unfinished => {
                    Some((&*entry.source, &**failure))
                }
                _ => None,
            })
    }

    pub fn unrendered_releases(&self) -> impl Iterator<Item = &UnrenderedRelease> {
        let whole = self
            .live
            .applied()
            .filter_map(|(_, entry)| entry.source.unrendered_release());
        whole.chain(self.renders().flat_map(|render| &render.missing))
    }

    pub fn mapper_of(&self, job: &HelmJob) -> Mapper<'_> {
        Mapper::new(
            job,
            &self.setup.options,
            &self.setup.request.runner,
            &self.workspace,
        )
    }

    /// The values that place the pod, if it is one of a chart.
    pub fn value_paths(&self, workload: &Workload) -> Option<ValuePaths> {
        if let Some(known) = &workload.value_paths {
            return Some((**known).clone());
        }
        let render = self
            .render_of(workload.spans.spec.key.file)
            .filter(|_| workload.role == Completeness::Whole)?;
        let job = &render.source.chart()?.job;
        let pods = render.chart_pods.get_or_init(|| self.mapper_of(job).pods());
        Mapper::pod_among(workload, pods)
            .filter(|pod| !pod.has(PodTrait::Open))
            .map(ChartPod::value_paths)
    }

    /// The config and every declared inventory, a nearest `cluster-taints.yaml` included.
    pub fn declared_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.setup.declared_paths();
        for destination in &self.destinations {
            if let ClusterKey::Nearest(file) = &destination.key {
                paths.push(file.to_path_buf());
            }
        }
        paths
    }

    /// How a workload came to its cluster: each deployer on the way, the nearest first, and then what decided.
    pub fn route_of(&self, delivery: &Delivery) -> Vec<(String, Span)> {
        let graph = &self.live.graph;
        let chain = delivery
            .source
            .into_iter()
            .flat_map(|source| graph.chain_of(source));
        let deployers =
            chain
                .map(|id| &graph[id])
                .map(|deployer| match deployer.subject.name.as_str() {
                    "" => ("a file deploys it".to_owned(), deployer.span),
                    _ => (format!("{} deploys it", deployer.subject), deployer.span),
                });
        deployers
            .chain([(delivery.why.describe(&self.workspace), Span::default())])
            .collect()
    }

    pub fn render_of(&self, file: FileId) -> Option<&Render> {
        self.renders_by_file.get(&file).map(Arc::as_ref)
    }

    /// Leaves out the paths that go only to a cluster which `--cluster` leaves out.
    pub fn keep_those_of_chosen_cluster(&self, paths: &mut Vec<&PathBuf>) {
        if let Some(Ok(router)) = self
            .setup
            .request
            .cluster
            .as_ref()
            .map(|_| Router::new(&self.setup, &self.workspace))
        {
            let mut is_chosen: HashMap<&PathBuf, bool> = HashMap::default();
            for (_, entry) in self.live.graph.sources() {
                for values in entry
                    .source
                    .chart()
                    .iter()
                    .flat_map(|chart| &chart.job.value_files)
                {
                    *is_chosen.entry(values).or_default() |=
                        !router.is_for_other_cluster(&entry.route);
                }
            }
            // A values file goes where its renders do.
            paths.retain(|path| match is_chosen.get(path) {
                Some(is_chosen) => *is_chosen,
                None => !router.is_for_other_cluster(&router.by_path(path)),
            });
        }
    }

    pub fn role_of(&self, path: &Path) -> FileRole {
        self.roles.of(path, &self.setup.inputs)
    }

    pub fn is_deployed(&self, path: &Path) -> bool {
        self.live.deployed_files.contains(path)
    }

    /// Whether the text is, or was rendered for, a test fixture that the walk found.
    pub fn is_fixture(&self, file: FileId) -> bool {
        let path = &self.workspace.get(file).path;
        !self.is_deployed(path) && fixtures::is_fixture(path, &self.setup, &self.workspace)
    }

    pub fn is_example(&self, file: FileId) -> bool {
        let path = &self.workspace.get(file).path;
        !self.is_deployed(path) && fixtures::is_example(path, &self.setup)
    }

    /// Whether some chart, overlay or release was not rendered.
    pub fn lacks_renders(&self) -> bool {
        self.gaps.iter().any(|gap| gap.reason.hides_render()) || self.left_out().next().is_some()
    }
}
