//! What a lint gives to a report.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::coverage::Coverage;
use super::since::Since;
use crate::base::{Finding, Gap};
use crate::kube::{Basis, Completeness, Inventory, Workload};
use crate::lint::coverage::judged_releases;
use crate::project::{Delivery, Project};

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub summary: Summary,
}

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub workloads: usize,
    pub pools: usize,
    pub checked: Checked,
    pub skipped: Vec<Gap>,
    /// They say nothing on placement, and their files were read as they are written.
    pub unbuilt_overlays: usize,
    /// Workloads that had no pool to be judged against.
    pub unjudged: usize,
    /// Workloads that were judged against an inventory which is not the whole cluster.
    pub partly_judged: usize,
    /// Workloads that a whole inventory neither surely admits nor surely refuses.
    pub uncertain: usize,
    /// Workloads that no pool of a partial inventory admits, and that have no finding for it.
    pub unplaced: usize,
    #[serde(skip)]
    pub has_clusters: bool,
    #[serde(skip)]
    pub has_config: bool,
    #[serde(skip)]
    pub declares_partial_inventory: bool,
    /// Patches, examples and values, which get only the checks of spelling and type.
    pub fragments: usize,
    pub suppressed: usize,
    pub baselined: usize,
    pub coverage: Vec<Coverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
}

/// How much was compared with node pools.
#[derive(Clone, Default, Serialize)]
pub struct Checked {
    pub workloads: Share,
    /// The Helm releases whose charts were not rendered. Those that were count by their workloads.
    pub releases: Share,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Share {
    pub checked: usize,
    pub total: usize,
}

impl Share {
    fn add(&mut self, is_checked: bool) {
        self.total += 1;
        self.checked += usize::from(is_checked);
    }
}

/// How much an inventory shows of its cluster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InventoryExtent {
    Nothing,
    Part,
    Whole,
}

impl InventoryExtent {
    fn of(inventory: &Inventory) -> Self {
        if inventory.pools.is_empty() {
            Self::Nothing
        } else if inventory.is_whole {
            Self::Whole
        } else {
            Self::Part
        }
    }
}

impl Summary {
    /// What was read, before any rule has run.
    pub fn of(project: &Project) -> Self {
        let mut summary = Self {
            files: project.setup.inputs.files.len(),
            pools: count_pools(project),
            coverage: Coverage::of(project),
            skipped: distinct(&project.gaps),
            declares_partial_inventory: project
                .clusters()
                .any(|state| state.inventory.is_declared && !state.inventory.is_whole),
            unbuilt_overlays: project.live.graph.silent_overlays,
            has_config: project.setup.config.file.is_some(),
            has_clusters: !project.setup.config.settings.clusters.is_empty(),
            ..Self::default()
        };
        // A source that goes to several destinations counts once, with the best inventory among them.
        let mut sources = HashMap::default();
        for destination in &project.destinations {
            let extent = destination
                .clusters
                .iter()
                .map(|state| InventoryExtent::of(&state.inventory))
                .max();
            for Delivery { facts: source, .. } in destination
                .clusters
                .iter()
                .take(1)
                .flat_map(|state| &state.contents.deliveries)
            {
                let (_, best, is_declared) = sources
                    .entry(std::sync::Arc::as_ptr(source))
                    .or_insert((source, extent, false));
                *is_declared |= destination
                    .clusters
                    .iter()
                    .any(|state| state.inventory.is_declared);
                *best = extent.max(*best);
            }
        }
        for is_judged in judged_releases(project) {
            summary.checked.releases.add(is_judged);
        }
        for (source, extent, is_declared) in sources.into_values() {
            let whole = source
                .all::<Workload>()
                .filter(|workload| workload.role == Completeness::Whole)
                .count();
            summary.workloads += whole;
            let is_counted = |workload: &&Workload| {
                let is_of_release = matches!(
                    workload.basis,
                    Basis::Release | Basis::KnownChart { .. } | Basis::Resident
                );
                !is_of_release && (workload.role == Completeness::Whole || workload.is_assumed())
            };
            for workload in source.all::<Workload>().filter(is_counted) {
                let is_judged = extent > Some(InventoryExtent::Nothing)
                    && (workload.basis != Basis::Data || is_declared);
                summary.checked.workloads.add(is_judged);
            }
            summary.fragments += source.all::<Workload>().count() - whole;
            match extent {
                None | Some(InventoryExtent::Nothing) => summary.unjudged += whole,
                Some(InventoryExtent::Part) => summary.partly_judged += whole,
                Some(InventoryExtent::Whole) => {}
            }
        }
        summary
    }
}

/// Found pools count only where nothing is declared.
fn count_pools(project: &Project) -> usize {
    let is_declared = project.clusters().any(|state| state.inventory.is_declared);
    let found = if is_declared {
        &[]
    } else {
        &project.found_pools[..]
    };
    let pools = project
        .clusters()
        .flat_map(|state| &state.inventory.pools)
        .chain(found);
    pools
        .map(|pool| (pool.span, &pool.name))
        .collect::<HashSet<_>>()
        .len()
}

/// Sorted, and each once. Releases are counted, so each stays an entry of its own.
fn distinct(skipped: &[Gap]) -> Vec<Gap> {
    let mut skipped = skipped.to_vec();
    skipped.sort_by_cached_key(|gap| (gap.file.clone(), gap.reason.to_string()));
    skipped.dedup_by(|one, other| one == other && !one.reason.is_about_release());
    skipped
}
