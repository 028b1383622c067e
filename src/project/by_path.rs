//! The sources that nothing deploys, which go where their own paths say.
//!
//! What counts as undeployed depends on what has been read: a file is read by itself only if no overlay has built it,
//! and a chart gets its defaults only if no release has used it. So discovery asks again each time that it runs dry.
//! Most overlays wait until the deployers have been followed, so that one which is deployed is not built twice.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::error::LoadError;
use super::file_roles::{FileRole, FileRoles};
use super::graph::{Graph, Output, SourceEntry};
use crate::base::GapReason;
use crate::config::RenderConfig;
use crate::deploy::build_priority::BuildPriority;
use crate::deploy::gaps::{OVERLAY_NOT_BUILT, TEMPLATE_NOT_RENDERED};
use crate::deploy::{ChartUse, Setup, Source, SourceKind};
use crate::facts::prefilter::may_hold_placement;
use crate::facts::{FileRemark, Usage, definitions};
use crate::files::{FileKind, Workspace, paths};
use crate::project::route::names::environment_of_values;
use crate::render::OVERLAY_FINDERS;
use crate::render::helm::{HelmJob, archive, is_library_chart};
use crate::tools::terraform::roots::Terraform;
use crate::tools::terraform::terragrunt::UNIT_FILE;

const MAX_VALUES_TRIED: usize = 2;

/// What has not been given out yet.
enum Remaining {
    Overlays,
    Files,
    Charts,
    Patterns,
    Nothing,
}

pub struct ByPath<'a> {
    pub roles: FileRoles,
    remaining: Remaining,
    waiting_overlays: Vec<Source>,
    /// The linted files that those would stand in for.
    waiting_files: Vec<&'a Path>,
    setup: &'a Setup,
    workspace: &'a Workspace,
}

impl<'a> ByPath<'a> {
    /// `inventories` are the files that were read as an inventory and hold nothing else.
    pub fn new(
        setup: &'a Setup,
        inventories: &HashSet<PathBuf>,
        workspace: &'a Workspace,
    ) -> Result<Self, LoadError> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = setup;
        if let Some(missing) = request
            .helm
            .value_files
            .iter()
            .find(|path| !workspace.is_file(path))
        {
            return Err(LoadError::MissingValues(workspace.name_of(missing)));
        }
        if request.has_values() && inputs.charts.is_empty() {
            return Err(LoadError::ValuesWithoutChart);
        }
        let mut roles = FileRoles::default();
        let configured = config
            .settings
            .renders
            .iter()
            .flat_map(|render| config.paths(&render.values.0));
        for path in configured.chain(request.helm.value_files.clone()) {
            roles.assign(&path, FileRole::Values);
        }
        for path in inventories {
            roles.assign(path, FileRole::Inventory);
        }
        Ok(Self {
            roles,
            remaining: Remaining::Overlays,
            waiting_overlays: Vec::new(),
            waiting_files: Vec::new(),
            setup,
            workspace,
        })
    }

    /// More sources, given those that have been read, until there are none.
    pub fn next(&mut self, graph: &Graph, terraform: &Terraform<'_>) -> Option<Vec<Source>> {
        if self.has_given_files() {
            let overlays = self.undeployed_overlays(graph);
            if !overlays.is_empty() {
                return Some(overlays);
            }
            if !self.waiting_files.is_empty() {
                return Some(self.files_left_by_overlays(graph));
            }
        }
        let (sources, remaining) = match self.remaining {
            Remaining::Overlays => (self.overlays(), Remaining::Files),
            Remaining::Files => (self.files(graph, terraform), Remaining::Charts),
            Remaining::Charts => (self.charts(graph), Remaining::Patterns),
            Remaining::Patterns => (self.charts_of_patterns(graph), Remaining::Nothing),
            Remaining::Nothing => return None,
        };
        self.remaining = remaining;
        Some(sources)
    }

    /// Before that, it is not known which files the overlays leave.
    pub fn has_given_files(&self) -> bool {
        matches!(
            self.remaining,
            Remaining::Charts | Remaining::Patterns | Remaining::Nothing
        )
    }

    fn skip(&self, path: &Path, reason: GapReason) -> Source {
        Source::of_fact(reason.in_file(self.workspace.name_of(path)), path)
    }

    fn overlays(&mut self) -> Vec<Source> {
        let inputs = &self.setup.inputs;
        let files: Vec<&Path> = inputs
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| !inputs.is_template(file))
            .collect();
        let mut sources = Vec::new();
        for find in OVERLAY_FINDERS {
            let overlays = find(&files, self.workspace);
            for fragment in &overlays.fragments {
                self.roles.assign(fragment, FileRole::Fragment);
            }
            for (path, renderer) in overlays.builds {
                let is_sum = renderer.is_sum_of_parts();
                let files = renderer
                    .resources()
                    .into_iter()
                    .filter(|_| is_sum)
                    .map(|file| Source::new(SourceKind::File(Usage::Plain), file));
                for part in renderer
                    .inflating()
                    .iter()
                    .map(Source::of_helm_charts)
                    .chain(files)
                {
                    self.roles.assign(&part.path, FileRole::Built);
                    sources.push(Source {
                        overlay: Some(path.clone()),
                        ..part
                    });
                }
                if is_sum {
                    continue;
                }
                if self.setup.request.no_render {
                    for resource in renderer.resources() {
                        self.roles.assign(resource, FileRole::Resource);
                    }
                    sources.push(self.skip(&path, OVERLAY_NOT_BUILT));
                } else {
                    let is_named = inputs.is_named(renderer.folder());
                    let must_build = is_named || self.setup.request.strict;
                    let turn = BuildPriority::of(&*renderer, &self.setup.options, self.workspace);
                    let remainder = renderer.remainder();
                    let overlay = Source {
                        is_named,
                        fallback: Vec::from_iter(
                            remainder.map(|rest| Source::remainder(rest, &path)),
                        ),
                        ..Source::new(SourceKind::Overlay(renderer), &path)
                    };
                    match turn {
                        BuildPriority::First => sources.push(overlay),
                        BuildPriority::Never if !must_build => {}
                        BuildPriority::Never | BuildPriority::AfterDeployers => {
                            self.waiting_overlays.push(overlay)
                        }
                    }
                }
            }
        }
        sources
    }

    /// One that is deployed keeps waiting, since a later deployer may take the place of the one that names it.
    fn undeployed_overlays(&mut self, graph: &Graph) -> Vec<Source> {
        if self.waiting_overlays.is_empty() {
            return Vec::new();
        }
        let deployers = graph.live_roots().into_iter().flat_map(|(_, reach)| reach);
        let deployed: HashSet<&PathBuf> =
            deployers.flat_map(|id| &graph[id].claims.sources).collect();
        self.waiting_overlays
            .extract_if(.., |overlay| !deployed.contains(&overlay.path))
            .collect()
    }

    fn files_left_by_overlays(&mut self, graph: &Graph) -> Vec<Source> {
        for (_, entry) in graph
            .sources()
            .filter(|(_, entry)| entry.deployer.is_none())
        {
            self.note_resources(entry);
        }
        for renderer in self.waiting_overlays.iter().filter_map(Source::renderer) {
            for resource in renderer.resources() {
                self.roles.assign(resource, FileRole::Built);
            }
        }
        let by_itself = |path| {
            Some(Source::new(
                SourceKind::File(self.roles.of(path, &self.setup.inputs).usage()?),
                path,
            ))
        };
        std::mem::take(&mut self.waiting_files)
            .into_iter()
            .filter_map(by_itself)
            .collect()
    }

    fn note_resources(&mut self, overlay: &SourceEntry) {
        let SourceKind::Overlay(renderer) = &overlay.source.kind else {
            return;
        };
        let role = match overlay.output {
            Output::Rendered(_) | Output::LeftOut(_) => FileRole::Built,
            _ if renderer.changes_resources() => FileRole::Fragment,
            _ => FileRole::Resource,
        };
        for resource in renderer.resources() {
            self.roles.assign(resource, role);
        }
    }

    fn files(&mut self, graph: &Graph, terraform: &Terraform<'_>) -> Vec<Source> {
        for (_, entry) in graph.sources() {
            self.note_resources(entry);
        }
        let waiting: Vec<_> = self
            .waiting_overlays
            .iter()
            .filter_map(Source::renderer)
            .collect();
        let covered: HashSet<&Path> = waiting
            .iter()
            .flat_map(|renderer| renderer.resources())
            .collect();
        let mut sources = Vec::with_capacity(self.setup.inputs.files.len());
        let mut terraform_files = Vec::new();
        for path in &self.setup.inputs.files {
            let role = self.roles.of(path, &self.setup.inputs);
            if paths::file_name(path) == UNIT_FILE && role != FileRole::Inventory {
                terraform_files.push(path.clone());
            }
            match (FileKind::of_name(path), role.usage()) {
                (Some(FileKind::Terraform), _) if role != FileRole::Inventory => {
                    terraform_files.push(path.clone())
                }
                (_, Some(_)) if covered.contains(path.as_path()) => self.waiting_files.push(path),
                (_, Some(usage)) => sources.push(Source::new(SourceKind::File(usage), path)),
                (Some(FileKind::Data), None)
                    if role == FileRole::Template && self.setup.request.no_render =>
                {
                    sources.push(self.skip(path, TEMPLATE_NOT_RENDERED));
                }
                _ => {}
            }
        }
        for root in terraform.roots(&terraform_files) {
            let path = root.files.first().unwrap_or(&root.folder).clone();
            sources.push(Source::new(SourceKind::Terraform(root.files), &path));
        }
        sources
    }

    fn charts(&self, graph: &Graph) -> Vec<Source> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = self.setup;
        if request.no_render {
            return Vec::new();
        }
        let mut sources = Vec::new();
        let mut used: HashSet<PathBuf> = HashSet::default();
        if !request.has_values() {
            used.extend(
                graph
                    .sources()
                    .filter_map(|(_, entry)| entry.source.chart())
                    .map(|chart| chart.job.chart.clone()),
            );
            for render in &config.settings.renders {
                if let Some(job) = self.configured_job(render) {
                    used.insert(job.chart.clone());
                    sources.extend((!render.is_from_pattern).then(|| self.deploy_chart(job, true)));
                }
            }
        }
        // Definitions matter only to placement in an object of an unknown kind.
        let mut remarks = graph
            .sources()
            .flat_map(|(_, entry)| entry.facts.all::<FileRemark>());
        let needs_definitions = !request.needs_only_findings
            || remarks.any(|remark| matches!(remark, FileRemark::CustomPlacement(_)));
        let is_idle = |chart: &Path| {
            is_library_chart(chart, self.workspace)
                || (!needs_definitions
                    && !inputs.is_named(chart)
                    && self.is_chart_of_definitions(chart))
        };
        for chart in &inputs.charts {
            if !used.contains(chart) && !is_idle(chart) {
                let job = HelmJob {
                    chart: chart.clone(),
                    ..request.helm.clone()
                };
                let is_named = inputs.is_named(chart)
                    || (request.has_values() && inputs.named.contains(chart));
                sources.push(Source {
                    fallback: self.with_values_beside(&job),
                    ..self.deploy_chart(job, is_named)
                });
            }
        }
        sources
    }

    /// They come last, since a deployer knows better how the values that it uses are rendered.
    fn charts_of_patterns(&self, graph: &Graph) -> Vec<Source> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = self.setup;
        let mut renders = config
            .settings
            .renders
            .iter()
            .filter(|render| render.is_from_pattern)
            .peekable();
        if renders.peek().is_none() || request.no_render || request.has_values() {
            return Vec::new();
        }
        let deployers = graph.live_roots().into_iter().flat_map(|(_, reach)| reach);
        let deployed: HashSet<&PathBuf> =
            deployers.flat_map(|id| &graph[id].claims.values).collect();
        // A pattern finds its charts as the walk does, and so one that fails is no error.
        let is_wanted = |job: &HelmJob| {
            (inputs.charts.contains(&job.chart)
                || job.value_files.iter().any(|path| inputs.has_file(path)))
                && !is_library_chart(&job.chart, self.workspace)
                && !job
                    .value_files
                    .last()
                    .is_some_and(|path| deployed.contains(path))
        };
        renders
            .filter_map(|render| self.configured_job(render))
            .filter(is_wanted)
            .map(|job| self.deploy_chart(job, false))
            .collect()
    }

    /// Helm takes many times longer over a chart of CustomResourceDefinitions than over any other.
    fn is_chart_of_definitions(&self, chart: &Path) -> bool {
        let files = self.workspace.files_under(chart).files;
        let mut templates = files
            .iter()
            .filter(|path| self.setup.inputs.is_template(path))
            .peekable();
        let makes_nothing_else = |path: &PathBuf| {
            self.workspace.read(path).is_ok_and(|file| {
                let mut kinds = file
                    .text
                    .lines()
                    .filter_map(|line| line.strip_prefix("kind:"))
                    .peekable();
                // A manifest with no kind of its own prints whatever it is given.
                (kinds.peek().is_some() || FileKind::of_name(path) != Some(FileKind::Data))
                    && kinds.all(|kind| kind.trim() == definitions::KIND)
            })
        };
        let job = HelmJob {
            chart: chart.to_owned(),
            ..self.setup.request.helm.clone()
        };
        templates.peek().is_some()
            && templates.all(makes_nothing_else)
            && !files.iter().any(|path| archive::is_archive(path))
            && job
                .dependency_paths(self.workspace)
                .iter()
                .all(|name| self.workspace.is_folder(&chart.join("charts").join(name)))
    }

    /// A chart that cannot be rendered with its defaults often can with the values of an environment.
    fn with_values_beside(&self, job: &HelmJob) -> Vec<Source> {
        let mut files = self.workspace.list(&job.chart);
        files.retain(|file| {
            !self.setup.request.has_values()
                && self.setup.inputs.has_file(file)
                && environment_of_values(file).is_some()
        });
        let (placing, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| {
            (self.workspace.read(file)).is_ok_and(|file| may_hold_placement(&file.text))
        });
        let with_values = |file: PathBuf| {
            let job = HelmJob {
                value_files: vec![file],
                ..job.clone()
            };
            Source {
                is_remainder: true,
                ..self.deploy_chart(job, false)
            }
        };
        placing
            .into_iter()
            .chain(others)
            .take(MAX_VALUES_TRIED)
            .map(with_values)
            .collect()
    }

    fn deploy_chart(&self, job: HelmJob, is_named: bool) -> Source {
        let path = job.chart.join("Chart.yaml");
        let chart = ChartUse {
            job: Arc::new(job),
            declared_at: None,
            is_copy: false,
            assumed_pods: Vec::new(),
            subject: None,
        };
        Source {
            is_named,
            ..Source::new(SourceKind::Chart(Box::new(chart)), &path)
        }
    }

    /// A render of the config counts if its chart or one of its values files is among the inputs.
    fn configured_job(&self, render: &RenderConfig) -> Option<HelmJob> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = self.setup;
        let chart = config.path(&render.chart);
        let value_files = config.paths(&render.values.0);
        let has_chart = inputs.charts.contains(&chart) || inputs.covers(&chart);
        if !has_chart && !value_files.iter().any(|path| inputs.has_file(path)) {
            return None;
        }
        let flags = &request.helm;
        Some(HelmJob {
            chart,
            name: render.name.clone(),
            value_files,
            set: render.set.0.clone(),
            namespace: flags.namespace.clone().or(render.namespace.clone()),
            release: flags.release.clone().or(render.release.clone()),
            kube_version: flags.kube_version.clone().or(render.kube_version.clone()),
            api_versions: [&render.api_versions.0[..], &flags.api_versions].concat(),
            downloads: flags.downloads.clone(),
            ..HelmJob::default()
        })
    }
}
