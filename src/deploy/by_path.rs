//! Whatever nothing deploys goes where its own path says.
//!
//! What counts as undeployed depends on what has been read: a file is read by itself only if no overlay has built it,
//! and a chart gets its defaults only if no release has used it. So the worklist asks again each time that it is empty.
//! Most overlays wait until the deployers have been followed, so that one which is deployed is not built twice.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::declarations::Declarations;
use super::deployment::{ChartUse, Content, Deployed, Deployment, Output, Unit};
use super::error::LoadError;
use super::file_roles::{FileRole, FileRoles};
use super::lineage::Lineage;
use super::setup::Setup;
use super::turn::Turn;
use crate::config::RenderConfig;
use crate::diagnostic::{RenderSkip, SkipReason};
use crate::inventory::Terraform;
use crate::render::OVERLAY_FINDERS;
use crate::render::helm::{HelmJob, is_library_chart};
use crate::workspace::{FileKind, Workspace};

/// What has not been given out yet.
enum Remaining {
    Overlays,
    Files,
    Charts,
    Nothing,
}

pub struct ByPath<'a> {
    pub roles: FileRoles,
    remaining: Remaining,
    waiting_overlays: Vec<Unit>,
    /// The linted files that those would stand in for.
    waiting_files: Vec<&'a Path>,
    setup: &'a Setup,
    declarations: &'a Declarations<'a>,
    workspace: &'a Workspace,
}

impl<'a> ByPath<'a> {
    pub fn new(
        setup: &'a Setup,
        declarations: &'a Declarations<'a>,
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
        for path in &declarations.consumed {
            roles.assign(path, FileRole::Inventory);
        }
        Ok(Self {
            roles,
            remaining: Remaining::Overlays,
            waiting_overlays: Vec::new(),
            waiting_files: Vec::new(),
            setup,
            declarations,
            workspace,
        })
    }

    /// More deployments, given those that have been read, until there are none.
    pub fn next(
        &mut self,
        done: &[Deployed],
        lineage: &Lineage,
        terraform: &Terraform<'_>,
    ) -> Option<Vec<Deployment>> {
        if self.has_given_files() {
            let overlays = self.undeployed_overlays(done, lineage);
            if !overlays.is_empty() {
                return Some(overlays);
            }
            if !self.waiting_files.is_empty() {
                return Some(self.files_left_by_overlays(done, lineage));
            }
        }
        let (deployments, remaining) = match self.remaining {
            Remaining::Overlays => (self.overlays(), Remaining::Files),
            Remaining::Files => (self.files(done, terraform), Remaining::Charts),
            Remaining::Charts => (self.charts(done), Remaining::Nothing),
            Remaining::Nothing => return None,
        };
        self.remaining = remaining;
        Some(deployments)
    }

    /// Before that, it is not known which files the overlays leave.
    pub fn has_given_files(&self) -> bool {
        matches!(self.remaining, Remaining::Charts | Remaining::Nothing)
    }

    fn deploy(&self, unit: Unit) -> Deployment {
        let render = unit.chart().and_then(|chart| chart.job.name.as_deref());
        let targets = match &unit.content {
            Content::Terraform(root) => {
                let files: Vec<&Path> = root.files.iter().map(PathBuf::as_path).collect();
                self.declarations.targets_of(&files, None)
            }
            _ => self.declarations.targets_of(&[&unit.home], render),
        };
        Deployment { unit, targets }
    }

    fn skip(&self, path: &Path, reason: RenderSkip) -> Deployment {
        self.deploy(Unit::new(
            Content::Skipped(SkipReason::Render(reason)),
            path,
        ))
    }

    fn overlays(&mut self) -> Vec<Deployment> {
        let inputs = &self.setup.inputs;
        let files: Vec<&Path> = inputs
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| !inputs.is_template(file))
            .collect();
        let mut deployments = Vec::new();
        for find in OVERLAY_FINDERS {
            let overlays = find(&files, self.workspace);
            for fragment in &overlays.fragments {
                self.roles.assign(fragment, FileRole::Fragment);
            }
            for (home, renderer) in overlays.builds {
                if self.setup.request.no_render {
                    for resource in renderer.resources() {
                        self.roles.assign(resource, FileRole::Resource);
                    }
                    deployments.push(self.skip(&home, RenderSkip::OverlayNotBuilt));
                } else {
                    let is_named = inputs.is_named(renderer.folder());
                    let must_build = is_named || self.setup.request.strict;
                    let turn = Turn::of(&*renderer, &self.setup.options, self.workspace);
                    let remainder = renderer.remainder();
                    let unit = Unit {
                        is_named,
                        fallback: Vec::from_iter(
                            remainder.map(|rest| Unit::remainder(rest, &home)),
                        ),
                        ..Unit::new(Content::Overlay(renderer), &home)
                    };
                    match turn {
                        Turn::First => deployments.push(self.deploy(unit)),
                        Turn::Never if !must_build => {}
                        Turn::Never | Turn::AfterDeployers => self.waiting_overlays.push(unit),
                    }
                }
            }
        }
        deployments
    }

    /// One that is deployed keeps waiting, since a later deployer may take the place of the one that names it.
    fn undeployed_overlays(&mut self, done: &[Deployed], lineage: &Lineage) -> Vec<Deployment> {
        if self.waiting_overlays.is_empty() {
            return Vec::new();
        }
        let deployed = lineage.deployed_units(done);
        let undeployed = self
            .waiting_overlays
            .extract_if(.., |unit| !deployed.contains(unit.home.as_path()));
        let units: Vec<Unit> = undeployed.collect();
        units.into_iter().map(|unit| self.deploy(unit)).collect()
    }

    fn files_left_by_overlays(&mut self, done: &[Deployed], lineage: &Lineage) -> Vec<Deployment> {
        for (position, deployed) in done.iter().enumerate() {
            if lineage.is_by_path(position) {
                self.note_resources(deployed);
            }
        }
        for renderer in self.waiting_overlays.iter().filter_map(Unit::renderer) {
            for resource in renderer.resources() {
                self.roles.assign(resource, FileRole::Built);
            }
        }
        let mut deployments = Vec::new();
        for path in std::mem::take(&mut self.waiting_files) {
            if let Some(usage) = self.roles.of(path, &self.setup.inputs).usage() {
                deployments.push(self.deploy(Unit::new(Content::File(usage), path)));
            }
        }
        deployments
    }

    fn note_resources(&mut self, overlay: &Deployed) {
        let Content::Overlay(renderer) = &overlay.unit.content else {
            return;
        };
        let role = match overlay.output {
            Output::Rendered(_) => FileRole::Built,
            _ if renderer.changes_resources() => FileRole::Fragment,
            _ => FileRole::Resource,
        };
        for resource in renderer.resources() {
            self.roles.assign(resource, role);
        }
    }

    fn files(&mut self, done: &[Deployed], terraform: &Terraform<'_>) -> Vec<Deployment> {
        for deployed in done {
            self.note_resources(deployed);
        }
        let waiting: Vec<_> = self
            .waiting_overlays
            .iter()
            .filter_map(Unit::renderer)
            .collect();
        let covered: HashSet<&Path> = waiting.iter().flat_map(|each| each.resources()).collect();
        let mut deployments = Vec::with_capacity(self.setup.inputs.files.len());
        let mut terraform_files = Vec::new();
        for path in &self.setup.inputs.files {
            let role = self.roles.of(path, &self.setup.inputs);
            match (FileKind::of_name(path), role.usage()) {
                (Some(FileKind::Terraform), _) if role != FileRole::Inventory => {
                    terraform_files.push(path.clone())
                }
                (_, Some(_)) if covered.contains(path.as_path()) => self.waiting_files.push(path),
                (_, Some(usage)) => {
                    deployments.push(self.deploy(Unit::new(Content::File(usage), path)))
                }
                (Some(FileKind::Data), None)
                    if role == FileRole::Template && self.setup.request.no_render =>
                {
                    deployments.push(self.skip(path, RenderSkip::TemplateNotRendered));
                }
                _ => {}
            }
        }
        for root in terraform.roots(&terraform_files) {
            let home = root.files.first().unwrap_or(&root.folder).clone();
            deployments.push(self.deploy(Unit::new(Content::Terraform(root), &home)));
        }
        deployments
    }

    fn charts(&self, done: &[Deployed]) -> Vec<Deployment> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = self.setup;
        if request.no_render {
            return Vec::new();
        }
        let mut deployments = Vec::new();
        let mut used: Vec<PathBuf> = Vec::new();
        if !request.has_values() {
            used.extend(
                done.iter()
                    .filter_map(|each| each.unit.chart())
                    .map(|chart| chart.job.chart.clone()),
            );
            for job in config
                .settings
                .renders
                .iter()
                .filter_map(|render| self.configured_job(render))
            {
                used.push(job.chart.clone());
                deployments.push(self.deploy_chart(job, true));
            }
        }
        for chart in &inputs.charts {
            if !used.contains(chart) && !is_library_chart(chart, self.workspace) {
                let job = HelmJob {
                    chart: chart.clone(),
                    ..request.helm.clone()
                };
                deployments.push(self.deploy_chart(job, inputs.is_named(chart)));
            }
        }
        deployments
    }

    fn deploy_chart(&self, job: HelmJob, is_named: bool) -> Deployment {
        let home = job.chart.join("Chart.yaml");
        let chart = ChartUse {
            job: Arc::new(job),
            declared_at: None,
            is_copy: false,
            fragments: Vec::new(),
        };
        self.deploy(Unit {
            is_named,
            ..Unit::new(Content::Chart(Box::new(chart)), &home)
        })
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
        if !has_chart && !value_files.iter().any(|path| inputs.files.contains(path)) {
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
            cache: flags.cache.clone(),
            ..HelmJob::default()
        })
    }
}
