//! Picks the facts that count. A source that was read by its own path gives way to a deployer of the same files.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by_key;

use super::graph::{DeployerEntry, Graph, SourceEntry, SourceId};
use crate::base::{Gap, Str, Subject};
use crate::deploy::SourceKind;
use crate::facts::gaps::{IN_CONFIG_MAP, TEMPLATE};
use crate::facts::{Fact, FileRemark, Usage};
use crate::kube::{Completeness, Workload};

/// The part of a source's facts that counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    All,
    /// A deployer applies the file, and the pools in a manifest belong to its own path.
    OnlyPools,
    /// It is that deployer's copy.
    AllButPools,
    /// It holds values or patches that a deployer uses, so only their spelling is judged here.
    AllButWorkloads,
    Nothing,
}

/// A file with deployers that nothing else deploys.
pub struct EntryPoint {
    pub file: PathBuf,
    /// The files that it leads to, at any depth.
    pub deployed: Vec<PathBuf>,
    /// Its own source, and those that it leads to.
    pub sources: Vec<SourceId>,
}

/// A graph, with the share of each source.
pub struct Live {
    pub graph: Graph,
    /// In the order of reports: overlays come first and charts last, whenever they were read.
    pub sources: Vec<(SourceId, Share)>,
    pub entry_points: Vec<EntryPoint>,
    /// The files that some deployer uses which is no test fixture.
    pub deployed_files: HashSet<PathBuf>,
    /// The workloads, by their place in memory, that a later source of the same application replaces.
    replaced: HashSet<(SourceId, usize)>,
    values_files: HashSet<PathBuf>,
    read_config_maps: HashSet<Str>,
}

impl Live {
    pub fn of(graph: Graph) -> Self {
        let mut deployers = HashSet::default();
        let mut entry_points = Vec::new();
        let files_of = |entry: &DeployerEntry| {
            entry
                .claims
                .sources
                .iter()
                .chain(&entry.claims.values)
                .cloned()
                .collect::<Vec<_>>()
        };
        for (root, reach) in graph.live_roots() {
            let entries = || reach.iter().map(|&id| &graph[id]);
            if entries().any(|entry| !entry.is_fixture) {
                entry_points.push(EntryPoint {
                    file: graph[root].source.path.clone(),
                    deployed: entries().flat_map(files_of).collect(),
                    sources: entries()
                        .flat_map(|entry| &entry.sources)
                        .copied()
                        .chain([root])
                        .collect(),
                });
            }
            deployers.extend(reach);
        }
        let entries = || deployers.iter().map(|&id| &graph[id]);
        let claimed: HashSet<&PathBuf> =
            entries().flat_map(|entry| &entry.claims.sources).collect();
        let values_files: HashSet<PathBuf> = entries()
            .flat_map(|entry| entry.claims.values.clone())
            .collect();
        let share_of = |SourceEntry {
                            source, deployer, ..
                        }: &SourceEntry| {
            let is_claimed = claimed.contains(&source.path);
            match (deployer, &source.kind) {
                (Some(deployer), _) if !deployers.contains(deployer) => Share::Nothing,
                (Some(_), SourceKind::Chart(_)) => Share::All,
                (Some(_), _) => Share::AllButPools,
                // The config asks for this render, whatever else uses the chart.
                (None, SourceKind::Chart(chart)) if chart.job.name.is_some() => Share::All,
                (None, SourceKind::Chart(_)) if is_claimed => Share::Nothing,
                (None, SourceKind::File(Usage::Plain) | SourceKind::Overlay(_)) if is_claimed => {
                    Share::OnlyPools
                }
                (None, _) if is_claimed || values_files.contains(&source.path) => {
                    Share::AllButWorkloads
                }
                (None, _) => Share::All,
            }
        };
        let mut sources: Vec<_> = graph
            .sources()
            .map(|(id, entry)| (id, share_of(entry)))
            .collect();
        sources.retain(|(_, share)| *share != Share::Nothing);
        sort_by_key(&mut sources, |&(id, _)| match &graph[id].source.kind {
            SourceKind::Overlay(renderer) => (0, Some(renderer.folder())),
            SourceKind::Chart(_) => (2, None),
            _ => (1, None),
        });
        Self {
            deployed_files: entries()
                .filter(|entry| !entry.is_fixture)
                .flat_map(files_of)
                .collect(),
            read_config_maps: entries()
                .flat_map(|entry| entry.claims.config_maps.clone())
                .collect(),
            replaced: entries()
                .flat_map(|entry| replaced_workloads(&graph, &entry.sources))
                .collect(),
            values_files,
            entry_points,
            sources,
            graph,
        }
    }

    /// For the sources of the clusters that `--cluster` leaves out.
    pub fn keep_only_pools_of(&mut self, is_left_out: impl Fn(&SourceEntry) -> bool) {
        self.sources.retain_mut(|(id, share)| {
            if !is_left_out(&self.graph[*id]) {
                return true;
            }
            std::mem::replace(share, Share::OnlyPools) != Share::AllButPools
        });
    }

    /// The sources that are applied as they were read, and not only kept for their pools.
    pub fn applied(&self) -> impl Iterator<Item = (SourceId, &SourceEntry)> {
        let applied = self
            .sources
            .iter()
            .filter(|(_, share)| *share != Share::OnlyPools);
        applied.map(|&(id, _)| (id, &self.graph[id]))
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.sources
            .iter()
            .flat_map(|&(id, share)| self.facts_of(id, share))
    }

    pub fn facts_of(&self, id: SourceId, share: Share) -> impl Iterator<Item = &Fact> {
        let facts = self.graph[id].facts.iter();
        facts.filter(move |fact| self.counts(fact, id, share))
    }

    fn counts(&self, fact: &Fact, id: SourceId, share: Share) -> bool {
        let is_in_share = match share {
            Share::All => true,
            Share::OnlyPools => fact.is_about_pools(),
            Share::AllButPools => !fact.is_about_pools(),
            Share::AllButWorkloads => {
                fact.get::<Workload>().is_none()
                    && !matches!(fact.get::<FileRemark>(), Some(FileRemark::PlacingValues(_)))
            }
            Share::Nothing => false,
        };
        is_in_share
            && !fact
                .get::<Workload>()
                .is_some_and(|workload| self.is_replaced(id, workload))
            && !fact
                .get::<Gap>()
                .is_some_and(|gap| self.is_closed(gap, &self.graph[id]))
    }

    /// By a later source, or by the release that takes a ConfigMap's data as its values.
    fn is_replaced(&self, source: SourceId, workload: &Workload) -> bool {
        let subject = &workload.subject;
        (subject.kind == "ConfigMap" && self.read_config_maps.contains(&subject.name))
            || self.replaced.contains(&(source, address_of(workload)))
    }

    /// Whether a deployer has read what the file's own reader could not.
    fn is_closed(&self, gap: &Gap, entry: &SourceEntry) -> bool {
        let is_read = |remark: &FileRemark| match remark {
            FileRemark::PlacementInData(_, name) => self.read_config_maps.contains(name),
            _ => true,
        };
        (gap.reason.is(&TEMPLATE)
            && entry.deployer.is_none()
            && self.values_files.contains(&entry.source.path))
            || (gap.reason.is(&IN_CONFIG_MAP) && entry.facts.all().all(is_read))
    }
}

fn address_of(workload: &Workload) -> usize {
    std::ptr::from_ref(workload).addr()
}

fn replaced_workloads(graph: &Graph, sources: &[SourceId]) -> Vec<(SourceId, usize)> {
    let mut ranked = Vec::new();
    for (id, rank) in sources
        .iter()
        .filter_map(|&id| Some((id, graph[id].source.rank?)))
    {
        for workload in graph[id]
            .facts
            .all::<Workload>()
            .filter(|workload| workload.role == Completeness::Whole)
        {
            let Subject {
                kind,
                namespace,
                name,
                ..
            } = &*workload.subject;
            ranked.push((
                (rank.group, kind, namespace, name),
                rank.position,
                (id, address_of(workload)),
            ));
        }
    }
    sort_by_key(&mut ranked, |(_, position, _)| *position);
    let last: HashMap<_, usize> = ranked
        .iter()
        .map(|(object, position, _)| (*object, *position))
        .collect();
    let replaced = ranked
        .iter()
        .filter(|(object, position, _)| *position < last[object]);
    replaced.map(|(_, _, workload)| *workload).collect()
}
