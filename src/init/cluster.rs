//! A cluster of the proposed config.

use std::collections::BTreeSet;

use crate::base::SortedMap;
use crate::project::Evidence;
use crate::project::route::likeness::ClusterNames;

#[derive(Default)]
pub struct ProposedCluster {
    /// Empty for the one that gets whatever no other does.
    pub name: String,
    /// Empty if its pools were not found.
    pub inventory: BTreeSet<String>,
    /// What makes the cluster, if no pool can be read from it.
    pub unread: BTreeSet<String>,
    /// The Terraform root that makes it, if a `.tfvars` file tells it from the others of that root.
    pub root: Option<String>,
    pub paths: BTreeSet<String>,
    /// Why it may have other pools.
    pub doubt: Option<Doubt>,
    pub names: ClusterNames,
    /// The `paths` that the router only guessed, with the evidence.
    pub guesses: SortedMap<String, Evidence>,
}

#[derive(Clone)]
pub enum Doubt {
    /// Only what adds pools to it was found, and not what creates it.
    OnlyAdditions,
    PoolsLeft,
    /// The name of a template of pools, which is not read.
    Template(String),

    /// The title of a workload that asks for a pool which it does not have.
    Unplaced(String),
}

impl ProposedCluster {
    pub fn takes_the_rest(&self) -> bool {
        self.name.is_empty()
    }

    /// Whether what creates it was found.
    pub fn is_described(&self) -> bool {
        !matches!(self.doubt, Some(Doubt::OnlyAdditions))
    }
}
