//! The files that describe pools, by the cluster that they say they belong to.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;

use super::described::{Described, declared};
use super::terraform;
use crate::base::{Gap, SortedMap};
use crate::facts::gaps::TEMPLATE;
use crate::facts::prefilter::named_kinds;
use crate::files::FileKind;
use crate::kube::{ClusterFamily, Pool};
use crate::project::Project;
use crate::project::inventory::{clusters, is_chart_of_pools};
use crate::project::route::names::{
    cluster_name_in, is_example, is_retired, trial_folder_in, words_of,
};
use crate::tools::kind::FAMILY;

#[derive(Default)]
pub struct Sources {
    pub clusters: Vec<Described>,
    /// The files that add pools to whichever cluster they are applied to.
    pub additions: BTreeSet<String>,
    /// Charts that make pools, where there are several. Nothing in a chart says which cluster it is for.
    pub charts: BTreeSet<String>,
    /// Other templates of Karpenter's pools, which only some script fills in.
    pub templates: BTreeSet<String>,
}

impl Sources {
    pub fn of(project: &Project) -> Self {
        let mut sources = Self::default();
        let mut by_family: SortedMap<ClusterFamily, Vec<Pool>> = SortedMap::default();
        for pool in real_pools(project) {
            match &pool.cluster {
                Some(id) if id.family == ClusterFamily::NATIVE => {}
                Some(id) => by_family.entry(id.family).or_default().push(pool.clone()),
                None => drop(sources.additions.insert(source_of(pool, project))),
            }
        }
        for (family, pools) in by_family {
            for found in clusters::found(pools, &project.workspace) {
                let mut ids = found.pools.iter().filter_map(|pool| pool.cluster.as_ref());
                sources.clusters.push(Described {
                    name: ids
                        .find(|id| !id.name.is_empty() && family != ClusterFamily::EXPORT)
                        .map(|id| id.name.to_string()),
                    family,
                    files: found
                        .pools
                        .iter()
                        .flat_map(|pool| sources_of(pool, family, project))
                        .collect(),
                    variables: BTreeSet::new(),
                    platform: found.settings.platform,
                });
            }
        }
        sources.templates = templates_of_pools(project);
        sources.charts = charts_of_pools(project);
        if sources.charts.len() == 1 {
            sources.additions.append(&mut sources.charts);
        }
        sources.clusters = terraform::regroup(sources.clusters, project);
        sources.leave_out_test_clusters();
        sources.prefer(native_inventories(project));
        let has_pools = |own: &Described| declared(None, &own.inventory(), project).is_ok();
        if !sources.clusters.iter().any(has_pools) {
            sources.add_excerpts(project);
        }
        sources
    }

    /// Shapes, scripts and the configs of single nodes never show a whole cluster, but they are better than nothing.
    fn add_excerpts(&mut self, project: &Project) {
        let file_of = |pool: &Pool| project.workspace.get(pool.span.file).name.clone();
        let is_real = |pool: &&Pool| {
            pool.is_excerpt
                && !project.is_fixture(pool.span.file)
                && !FileKind::is_prose(file_of(pool).as_ref())
                && !is_example(&file_of(pool))
                && !is_retired(&file_of(pool))
        };
        let mut by_cluster: SortedMap<String, Vec<&Pool>> = SortedMap::default();
        let real: Vec<&Pool> = project.found_pools.iter().filter(is_real).collect();
        // Two files that list a pool of the same name are two clusters.
        let mut first_file = HashMap::default();
        let mut listed = real.iter().filter(|pool| {
            pool.is_shaped()
                && pool
                    .cluster
                    .as_ref()
                    .is_some_and(|id| !id.scope.as_os_str().is_empty())
        });
        let are_alternatives = listed
            .any(|pool| *first_file.entry(&pool.name).or_insert(pool.span.file) != pool.span.file);
        for pool in real {
            let file = file_of(pool);
            by_cluster
                .entry(
                    cluster_name_in(&file)
                        .unwrap_or(if are_alternatives { &file } else { "" })
                        .to_owned(),
                )
                .or_default()
                .push(pool);
        }
        by_cluster.retain(|_, pools| pools.iter().any(|pool| !pool.taints.is_empty()));
        if !by_cluster.is_empty() {
            self.clusters.clear();
        }
        for pools in by_cluster.into_values() {
            let mut files: BTreeSet<String> = pools.into_iter().map(file_of).collect();
            files.retain(|file| declared(None, &[file.clone()].into(), project).is_ok());
            self.clusters.extend((!files.is_empty()).then(|| Described {
                name: None,
                family: ClusterFamily::SHAPED,
                files,
                variables: BTreeSet::new(),
                platform: None,
            }));
        }
    }

    /// Takes out the additions that are kept for the record or for a trial, unless something deploys them.
    pub fn take_retired(&mut self, project: &Project) -> BTreeSet<String> {
        let is_unused = |file: &String| {
            let trial = trial_folder_in(file);
            let mut homes = self
                .clusters
                .iter()
                .map(|own| trial_folder_in(own.first_file()));
            let is_stray_trial = trial.is_some() && !homes.any(|home| home == trial);
            (is_retired(file) || is_stray_trial)
                && !project.is_deployed(&project.workspace.absolute(Path::new(file)))
        };
        let mut retired: BTreeSet<String> = self.additions.extract_if(.., is_unused).collect();
        if !self.clusters.iter().all(|own| is_retired(own.first_file())) {
            let clusters = self
                .clusters
                .extract_if(.., |own| is_retired(own.first_file()));
            retired.extend(clusters.flat_map(|own| own.files));
        }
        retired
    }

    /// Beside a real cluster, one of kind's is for trying things out.
    fn leave_out_test_clusters(&mut self) {
        let is_real = |described: &Described| {
            described.family != FAMILY || described.name_in_path().is_some()
        };
        if self.clusters.iter().any(is_real) {
            self.clusters.retain(is_real);
        }
    }

    /// Whoever writes an inventory by hand means it to stand for the cluster's other files.
    fn prefer(&mut self, native: Vec<Described>) {
        let is_covered = |name: Option<&str>| {
            native
                .iter()
                .any(|own| own.name_in_path().map(words_of) == name.map(words_of))
        };
        self.clusters
            .retain(|other| !is_covered(other.name_in_path()));
        self.clusters.extend(native);
    }
}

fn real_pools(project: &Project) -> Vec<&Pool> {
    let file_of = |pool: &Pool| project.workspace.get(pool.span.file);
    let mut pools: Vec<&Pool> = project.found_pools.iter().collect();
    pools.retain(|pool| {
        let is_prose = FileKind::of_name(&file_of(pool).path) == Some(FileKind::Markdown);
        !pool.is_excerpt && !is_prose && !project.is_fixture(pool.span.file)
    });
    let is_in_example = |pool: &&Pool| is_example(&file_of(pool).name);
    if !pools.iter().all(is_in_example) {
        pools.retain(|pool| !is_in_example(pool));
    }
    pools
}

fn charts_of_pools(project: &Project) -> BTreeSet<String> {
    let (setup, workspace) = (&project.setup, &project.workspace);
    let is_real = |chart: &Path| {
        let description = workspace.read(&chart.join("Chart.yaml"));
        description.is_ok_and(|file| !project.is_fixture(file.id) && !is_example(&file.name))
    };
    let charts = setup.inputs.charts.iter();
    charts
        .filter(|chart| is_chart_of_pools(chart, workspace, &setup.options))
        .filter(|chart| is_real(chart))
        .map(|chart| workspace.name_of(chart))
        .collect()
}

fn templates_of_pools(project: &Project) -> BTreeSet<String> {
    let workspace = &project.workspace;
    let is_template = |skipped: &&Gap| skipped.reason == TEMPLATE;
    let mut templates = BTreeSet::new();
    for skipped in project.gaps.iter().filter(is_template) {
        let Ok(file) = workspace.read(&workspace.absolute(skipped.file.as_ref())) else {
            continue;
        };
        // A template of another tool's pools describes a whole cluster, and so is no part of this one.
        let makes_pool = file.text.contains("karpenter.")
            && named_kinds(&file.text).any(|kind| matches!(kind, "NodePool" | "Provisioner"));
        let is_sample = file.name.ends_with(".example") || file.name.ends_with(".sample");
        if makes_pool
            && !is_sample
            && !is_retired(&file.name)
            && !project.is_fixture(file.id)
            && !is_example(&file.name)
        {
            templates.insert(file.name.clone());
        }
    }
    templates
}

/// Cluster API keeps a pool's labels and taints in an object of their own.
fn sources_of(pool: &Pool, family: ClusterFamily, project: &Project) -> Vec<String> {
    let mut files = vec![source_of(pool, project)];
    if family == FAMILY {
        let labels = pool.labels.values().map(|label| label.span);
        let spans = labels.chain(pool.taints.iter().map(|taint| taint.span));
        let written = spans.filter(|span| !span.is_empty());
        files.extend(written.map(|span| project.workspace.get(span.file).name.clone()));
    }
    files
}

/// Terraform is given as its root folder, so that all of a module's pools are read.
fn source_of(pool: &Pool, project: &Project) -> String {
    let file = project.workspace.get(pool.span.file);
    let is_in_root = FileKind::of_name(&file.path) == Some(FileKind::Terraform)
        || file
            .path
            .extension()
            .is_some_and(|own| own == "tfvars" || own == "hcl");
    match &pool.cluster {
        Some(id) if id.family == ClusterFamily::TERRAFORM && is_in_root => {
            project.workspace.name_of(&id.scope)
        }
        _ => file.name.clone(),
    }
}

/// Under any name.
fn native_inventories(project: &Project) -> Vec<Described> {
    let inputs = &project.setup.inputs;
    let mut found = Vec::new();
    for path in &inputs.files {
        if FileKind::of_name(path) != Some(FileKind::Data) || inputs.chart_of(path).is_some() {
            continue;
        }
        let bytes = project.workspace.read_bytes(path).unwrap_or_default();
        let has_pools = String::from_utf8_lossy(&bytes)
            .lines()
            .any(|line| line.trim_start_matches('\u{feff}').starts_with("pools:"));
        let Some(file) = has_pools
            .then(|| project.workspace.read(path).ok())
            .flatten()
        else {
            continue;
        };
        let files = BTreeSet::from([file.name.clone()]);
        if !project.is_fixture(file.id) && declared(None, &files, project).is_ok() {
            found.push(Described {
                name: None,
                family: ClusterFamily::NATIVE,
                files,
                variables: BTreeSet::new(),
                platform: None,
            });
        }
    }
    found
}
