//! All that rules and queries see of one cluster.

use std::sync::Arc;

use foldhash::HashSet;

use super::graph::SourceId;
use super::route::{ClusterKey, Evidence};
use crate::base::FileId;
use crate::facts::Facts;
use crate::kube::{Completeness, Inventory, NodeCommand, Objects, Workload};
use crate::scheduler::{Cluster, ClusterObjects, Pods};

/// An inventory, and the objects that go there. It is always judged whole.
pub struct ClusterState {
    pub inventory: Inventory,
    /// Shared by the clusters of one destination.
    pub contents: Arc<Contents>,
}

/// Where some objects go: to one cluster, or to any of several if the files do not say which.
pub struct Destination {
    pub key: ClusterKey,
    pub clusters: Vec<ClusterState>,
}

/// The workloads of one source, in one cluster. Other clusters may share the facts.
pub struct Delivery {
    /// `None` for workloads that the cluster's other objects give rise to.
    pub source: Option<SourceId>,
    pub facts: Arc<Facts>,
    pub why: Evidence,
}

/// What goes to a cluster.
#[derive(Default)]
pub struct Contents {
    pub deliveries: Vec<Delivery>,
    pub commands: Vec<NodeCommand>,
    /// The residents that no linted file defines, which count only when the pools change.
    pub residents: Vec<Workload>,
    /// Its own come first, and then those whose cluster the files do not settle.
    pub objects: Objects,
    /// The texts that the workloads and commands were read from.
    pub files: HashSet<FileId>,
    /// The texts that go here and do not parse.
    pub unparsed: Vec<FileId>,
    /// A template, a chart, an overlay or an unknown kind that may go here was not read, or a document does not parse.
    pub has_gaps: bool,
    /// A document that may go here does not parse.
    pub may_lack_documents: bool,
    /// The run covers only a part of the folder that the cluster's workloads lie in.
    pub is_partial_run: bool,
}

impl Contents {
    pub fn workloads(&self) -> impl Iterator<Item = (&Delivery, &Workload)> {
        self.deliveries.iter().flat_map(|delivery| {
            delivery
                .facts
                .all()
                .map(move |workload| (delivery, workload))
        })
    }

    /// Whether the cluster may have workloads besides these.
    pub fn may_lack_workloads(&self) -> bool {
        self.has_gaps || self.is_partial_run
    }
}

impl Destination {
    /// Each of its clusters with every workload, which is at the same position in all of them.
    pub fn with_every_workload(&self) -> Vec<Cluster<'_>> {
        self.with(|state| state.workloads().collect())
    }

    pub fn with_residents_too(&self) -> Vec<Cluster<'_>> {
        self.with(|state| state.workloads().chain(&state.contents.residents).collect())
    }

    fn with(&self, workloads: fn(&ClusterState) -> Vec<&Workload>) -> Vec<Cluster<'_>> {
        let mut clusters: Vec<Cluster<'_>> = Vec::new();
        for state in &self.clusters {
            let settings = &state.inventory.settings;
            let mut earlier = clusters.iter();
            let alike = earlier.find(|cluster| cluster.inventory.settings.admits_like(settings));
            clusters.push(match alike {
                Some(alike) => Cluster::new(&state.inventory, alike.pods.clone()),
                None => state.cluster_of(&state.inventory, &workloads(state)),
            });
        }
        clusters
    }
}

impl ClusterState {
    pub fn workloads(&self) -> impl Iterator<Item = &Workload> {
        self.contents.workloads().map(|(_, workload)| workload)
    }

    /// With fragments, whose tolerations some rules look at.
    pub fn with_every_workload(&self) -> Cluster<'_> {
        self.cluster_of(&self.inventory, &self.workloads().collect::<Vec<_>>())
    }

    /// With those that have a verdict, and the pods that are assumed from values where lint judges them.
    pub fn with_assumed_pods(&self) -> Cluster<'_> {
        let is_assumed =
            |workload: &&Workload| workload.is_assumed() && self.inventory.judges_assumed(workload);
        let mut workloads = self.judged_workloads();
        workloads.extend(self.workloads().filter(is_assumed));
        self.cluster_of(&self.inventory, &workloads)
    }

    /// No fragments, and no pods that have ended.
    pub fn judged_workloads(&self) -> Vec<&Workload> {
        self.workloads()
            .filter(|workload| workload.role == Completeness::Whole && !workload.is_finished)
            .collect()
    }

    /// For a question about other pools or pods, under this cluster's RuntimeClasses and Namespaces.
    pub fn cluster_of<'a>(
        &'a self,
        inventory: &'a Inventory,
        workloads: &[&'a Workload],
    ) -> Cluster<'a> {
        let additions = ClusterObjects::new(&self.contents.objects);
        let pods = Pods::admit(workloads, &inventory.settings, &additions);
        Cluster::new(inventory, Arc::new(pods))
    }
}
