//! A cluster of the proposed config, and what speaks for a path going there.

use std::collections::BTreeSet;

use super::names::{Cloud, Words, cloud_in, cluster_name_in, environment_of, words_in, words_of};

#[derive(Default)]
pub struct Cluster {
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
    /// A path with all the words of one of these in one part goes to it.
    pub marks: BTreeSet<Words>,
    /// The folder of its pools, if no other cluster has any there.
    pub home: Option<String>,
    pub cloud: Option<Cloud>,
}

#[derive(Clone)]
pub enum Doubt {
    /// Only what adds pools to it was found, and not what creates it.
    OnlyAdditions,
    PoolsLeft,
    /// Terragrunt gives its root inputs, which are not read.
    OtherInputs,
    /// The title of a workload that asks for a pool which it does not have.
    Unplaced(String),
}

impl Cluster {
    pub fn takes_the_rest(&self) -> bool {
        self.name.is_empty()
    }

    /// Whether what creates it was found.
    pub fn is_described(&self) -> bool {
        !matches!(self.doubt, Some(Doubt::OnlyAdditions))
    }

    pub fn is_in_other_cloud_than(&self, path: &str) -> bool {
        let clouds = self.cloud.zip(cloud_in(path));
        clouds.is_some_and(|(own, named)| own != named)
    }

    /// How many words of the path speak for this cluster. None does if the path names another environment or cloud.
    pub fn likeness(&self, path: &str) -> usize {
        let own = self.marks.iter().find_map(environment_of);
        let named = cluster_name_in(path).and_then(|name| environment_of(&words_of(name)));
        let is_other_environment = own.zip(named).is_some_and(|(own, named)| own != named);
        if is_other_environment || self.is_in_other_cloud_than(path) {
            return 0;
        }
        let parts = words_in(path);
        let is_in_path = |mark: &&Words| parts.iter().any(|part| mark.is_subset(part));
        let matched: BTreeSet<&String> = self.marks.iter().filter(is_in_path).flatten().collect();
        // `acme-prod` also stands for a folder that is just called `prod`.
        let is_same_environment = own.is_some()
            && parts
                .iter()
                .any(|part| part.len() == 1 && environment_of(part) == own);
        (2 * matched.len()).max(usize::from(is_same_environment))
    }
}
