//! Sorts the live facts into destinations, once the pools among the linted files are known.

use std::ffi::OsString;
use std::mem;
use std::sync::Arc;

use foldhash::HashMap;

use super::cluster_state::{ClusterState, Contents, Delivery, Destination};
use super::declarations::Declarations;
use super::graph::{Output, SourceId};
use super::inventory;
use super::live::Live;
use super::referenced_pods::add_referenced_pods;
use super::residents::add_residents;
use super::route::{ClusterKey, Evidence, Route, Router};
use crate::base::{Finding, Gap, Rule, SortedMap};
use crate::deploy::{Setup, fixtures};
use crate::facts::{Fact, FactKind, Facts};
use crate::files::Workspace;
use crate::kube::{Inventory, NodeCommand, Object, Pool, Workload};

/// Each gap with its source and its position there, which are the same in all the clusters that it goes to.
pub type GapsByCluster = SortedMap<ClusterKey, Vec<((SourceId, usize), Gap)>>;

/// What one source sends to its clusters.
struct Routed<'a> {
    source: Option<SourceId>,
    facts: &'a Arc<Facts>,
    /// The facts that count, and that a cluster has a use for.
    counted: Vec<&'a Fact>,
    route: Route,
}

impl<'a> Routed<'a> {
    fn new(
        source: Option<SourceId>,
        facts: &'a Arc<Facts>,
        counted: impl Iterator<Item = &'a Fact>,
        route: Route,
    ) -> Self {
        let is_for_cluster = |fact: &&Fact| match fact {
            Fact::Workload(_) | Fact::Object(_) | Fact::Command(_) => true,
            Fact::Finding(finding) => finding.rule == Rule::PARSE_ERROR,
            Fact::Gap(gap) => gap.reason.hides_workloads(),
            _ => false,
        };
        Self {
            source,
            facts,
            counted: counted.filter(is_for_cluster).collect(),
            route,
        }
    }

    fn all<T: FactKind>(&self) -> impl Iterator<Item = &'a T> {
        self.counted.iter().filter_map(|fact| T::of(fact))
    }

    fn has_objects(&self) -> bool {
        self.counted
            .iter()
            .any(|fact| !matches!(fact, Fact::Finding(_) | Fact::Gap(_)))
    }

    fn deliver_to(&self, contents: &mut Contents) {
        let count = self.all::<Workload>().count();
        if count > 0 {
            let has_all = count == self.facts.all::<Workload>().count();
            contents.deliveries.push(Delivery {
                source: self.source,
                facts: if has_all {
                    self.facts.clone()
                } else {
                    Arc::new(self.all::<Workload>().cloned().collect())
                },
                why: self.route.why.clone(),
            });
        }
        for object in self.all::<Object>() {
            contents.objects.add(object.clone());
        }
        contents.commands.extend(self.all::<NodeCommand>().cloned());
        contents.files.extend(
            self.all::<Workload>()
                .map(|workload| workload.spans.spec.key.file),
        );
        contents
            .files
            .extend(self.all::<NodeCommand>().map(|command| command.span.file));
    }

    /// A cluster that the source may go to is affected by its RuntimeClasses and Namespaces, and by its gaps.
    fn bears_on_others(&self) -> bool {
        self.counted.iter().any(|fact| match fact {
            Fact::Object(object) => object.is_cluster_wide(),
            fact => matches!(fact, Fact::Finding(_) | Fact::Gap(_)),
        })
    }

    fn share_with(&self, cluster: &ClusterKey, contents: &mut Contents) {
        let is_own = self.route.clusters.contains(cluster);
        let unparsed = self
            .all::<Finding>()
            .next()
            .map(|finding| finding.span.file);
        contents.unparsed.extend(unparsed.filter(|_| is_own));
        contents.may_lack_documents |= unparsed.is_some();
        contents.has_gaps |= unparsed.is_some() || self.all::<Gap>().next().is_some();
        for object in self
            .all::<Object>()
            .filter(|object| !is_own && object.is_cluster_wide())
        {
            contents.objects.add(object.in_doubt());
        }
    }
}

pub struct Assembler<'a, 'd> {
    pub declarations: &'a mut Declarations<'d>,
    pub router: &'a Router<'a>,
    pub setup: &'a Setup,
    pub workspace: &'a Workspace,
}

impl Assembler<'_, '_> {
    /// `more_gaps` are those of sources that show only in the whole graph.
    pub fn destinations(
        mut self,
        live: &Live,
        more_gaps: &HashMap<SourceId, Fact>,
        found_pools: &[Pool],
    ) -> (Vec<Destination>, GapsByCluster) {
        let mut pools_under: HashMap<OsString, Vec<&Pool>> = HashMap::default();
        for same_file in found_pools.chunk_by(|one, other| one.span.file == other.span.file) {
            for folder in self
                .workspace
                .get(same_file[0].span.file)
                .folder()
                .ancestors()
            {
                pools_under
                    .entry(folder.into())
                    .or_default()
                    .extend(same_file);
            }
        }
        let mut gaps = GapsByCluster::default();
        let mut all = Vec::new();
        for &(id, share) in &live.sources {
            let entry = &live.graph[id];
            let path = &entry.source.path;
            let is_sample = || {
                !live.deployed_files.contains(path)
                    && (fixtures::is_example(path, self.setup)
                        || fixtures::is_fixture(path, self.setup, self.workspace))
            };
            // A sample of a policy would change every pod.
            let facts = live
                .facts_of(id, share)
                .filter(|fact| !matches!(fact.get(), Some(Object::Mutation(_))) || !is_sample());
            let mut routed = Routed::new(
                Some(id),
                &entry.facts,
                facts.chain(more_gaps.get(&id)),
                self.router.narrowed(&entry.route),
            );
            if routed.counted.is_empty() {
                continue;
            }
            if !self.has_inventory(&routed) {
                routed.route = self.router.by_found_pools(&entry.source.path, |folder| {
                    pools_under.contains_key(folder.as_os_str())
                });
                log::debug!(
                    "{} has no declared inventory, and goes to {}",
                    entry.source.title(self.workspace),
                    self.router.describe(&routed.route, self.workspace)
                );
            }
            for (position, gap) in routed.all::<Gap>().enumerate() {
                for cluster in &routed.route.clusters {
                    let of_cluster = gaps.entry(cluster.clone()).or_default();
                    of_cluster.push(((id, position), gap.clone()));
                }
            }
            all.push(routed);
        }

        let declared = self.declarations.declared.iter();
        let of_inventories: Vec<_> = declared
            .map(|(cluster, declared)| (cluster.clone(), declared.rest.clone()))
            .collect();
        let mut by_cluster: SortedMap<ClusterKey, Contents> = SortedMap::default();
        for (cluster, facts) in &of_inventories {
            by_cluster.entry(cluster.clone()).or_default();
            all.push(Routed::new(
                None,
                facts,
                facts.iter(),
                Route::to(cluster.clone(), Evidence::None),
            ));
        }
        for routed in all.iter().filter(|routed| routed.has_objects()) {
            for cluster in &routed.route.clusters {
                routed.deliver_to(by_cluster.entry(cluster.clone()).or_default());
            }
        }
        all.retain(Routed::bears_on_others);
        let leaves_out_renders = live
            .applied()
            .any(|(_, entry)| matches!(entry.output, Output::LeftOut(_)));

        let mut destinations = Vec::new();
        for (key, mut contents) in by_cluster {
            let mut releases = Vec::new();
            for routed in all
                .iter()
                .filter(|routed| routed.route.clusters.iter().any(|own| own.may_be(&key)))
            {
                let own = routed
                    .source
                    .filter(|_| routed.route.clusters.contains(&key));
                releases.extend(
                    own.and_then(|id| Some((id, live.graph[id].source.unrendered_release()?))),
                );
                routed.share_with(&key, &mut contents);
            }
            contents.is_partial_run = leaves_out_renders || !self.covers_all_of(&key);
            add_referenced_pods(&mut contents);
            add_residents(&mut contents, &releases);
            let inventories = match (self.declarations.declared.get_mut(&key), &key) {
                (Some(declared), _) => mem::take(&mut declared.inventories),
                (None, ClusterKey::Found(folder)) => inventory::found(
                    pools_under[folder.as_os_str()]
                        .iter()
                        .copied()
                        .cloned()
                        .collect(),
                    self.workspace,
                ),
                (None, _) => vec![Inventory::default()],
            };
            let contents = Arc::new(contents);
            let clusters = inventories.into_iter().map(|mut inventory| {
                inventory
                    .settings
                    .addon_labels
                    .extend_from_slice(&contents.objects.node_labels);
                ClusterState {
                    inventory,
                    contents: contents.clone(),
                }
            });
            destinations.push(Destination {
                clusters: clusters.collect(),
                key,
            });
        }
        (destinations, gaps)
    }

    fn has_inventory(&mut self, routed: &Routed<'_>) -> bool {
        match &routed.route.clusters[..] {
            [ClusterKey::Undeclared] => false,
            // One that is not valid was linted as a file too, and its faults are findings.
            [key @ ClusterKey::Nearest(file)] if routed.has_objects() => self
                .declarations
                .declare(key.clone(), &[file.to_path_buf()])
                .is_ok(),
            _ => true,
        }
    }

    fn covers_all_of(&self, cluster: &ClusterKey) -> bool {
        let inputs = &self.setup.inputs;
        match cluster {
            ClusterKey::Cluster(_) | ClusterKey::Config => inputs.covers(&self.setup.config.folder),
            ClusterKey::Nearest(file) => file.parent().is_some_and(|folder| inputs.covers(folder)),
            _ => inputs
                .named
                .iter()
                .all(|path| self.workspace.is_folder(path)),
        }
    }
}
