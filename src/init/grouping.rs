//! Joins the sources of pools with the entry points and the folders that go to the same cluster.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::additions::{add_pools, homes_of_added_pools};
use super::cluster::{Doubt, ProposedCluster};
use super::clusters::Clusters;
use super::described::{self, Described, declared};
use super::origins::origins_of;
use super::sources::Sources;
use super::{doubts, folders, paths};
use crate::kube::Inventory;
use crate::project::Project;
use crate::project::route::likeness::ClusterNames;
use crate::project::route::names::{Words, cluster_name_in, last_part, trial_folder_in, words_of};

impl Clusters {
    /// `values` are those of the renders that are proposed.
    pub fn of(mut sources: Sources, project: &Project, values: &[&str]) -> Self {
        let origins = origins_of(project);
        let mut clusters = Self {
            retired_pools: sources.take_retired(project),
            ..Self::default()
        };
        let is_trial = |own: &mut Described| trial_folder_in(own.first_file()).is_some();
        let trials: Vec<Described> = sources.clusters.extract_if(.., is_trial).collect();
        let named = origins.keys().chain(&sources.additions).map(String::as_str);
        let named: Vec<&str> = named.chain(values.iter().copied()).collect();
        let homes = homes_of_added_pools(&sources.additions);
        if homes.len() < 2 && is_one_cluster(&sources, &named) {
            clusters.add_described(&trials, project);
            add_pools(&mut clusters, &sources.additions, &BTreeSet::new(), project);
            clusters.all.push(ProposedCluster {
                inventory: std::mem::take(&mut clusters.left_pools)
                    .into_iter()
                    .chain(sources.clusters.iter().flat_map(Described::inventory))
                    .collect(),
                doubt: sources.clusters.is_empty().then_some(Doubt::OnlyAdditions),
                ..ProposedCluster::default()
            });
            clusters.left_pools.extend(sources.charts);
        } else {
            sources.clusters.extend(trials);
            clusters.add_described(&sources.clusters, project);
            clusters.add_named(&named);
            clusters.add_homes(homes);
            add_pools(&mut clusters, &sources.additions, &sources.charts, project);
        }
        let inventories = clusters.check_inventories(project);
        paths::add_paths(&mut clusters, origins, &inventories, project);
        doubts::add_doubts(&mut clusters, &sources.templates);
        for cluster in &mut clusters.all {
            folders::narrow_roots(cluster, project);
            folders::name_folders(cluster, &sources.additions, project);
        }
        clusters
    }

    fn add_described(&mut self, described: &[Described], project: &Project) {
        for cluster in described::clusters_of(described, project) {
            self.all.push(ProposedCluster {
                name: self.unused_name(&cluster.name),
                ..cluster
            });
        }
    }

    /// Adds the clusters that only a path names.
    fn add_named(&mut self, paths: &[&str]) {
        let sources = self.all.iter().flat_map(|cluster| &cluster.inventory);
        let described: HashSet<String> = sources
            .filter_map(|source| cluster_name_in(source))
            .map(str::to_owned)
            .collect();
        for path in paths {
            let Some(name) = cluster_name_in(path) else {
                continue;
            };
            let is_known = described.contains(name)
                || !self.most_alike(path).is_empty()
                || self.home_of(path).is_some();
            if !is_known {
                self.all.push(ProposedCluster {
                    name: self.unused_name(name),
                    names: ClusterNames::of(name),
                    doubt: Some(Doubt::OnlyAdditions),
                    ..ProposedCluster::default()
                });
            }
        }
    }

    fn add_homes(&mut self, homes: BTreeSet<&str>) {
        for home in homes {
            let name = last_part(home);
            if self.owner(home).is_none() {
                self.all.push(ProposedCluster {
                    name: self.unused_name(name),
                    doubt: Some(Doubt::OnlyAdditions),
                    names: ClusterNames {
                        folder: Some(home.to_owned()),
                        ..ClusterNames::of(name)
                    },
                    ..ProposedCluster::default()
                });
            }
        }
    }

    /// Takes away the files that would stop a run, and returns what the others give each cluster.
    fn check_inventories(&mut self, project: &Project) -> Vec<Vec<Inventory>> {
        let mut all = Vec::new();
        for cluster in &mut self.all {
            let inventories = declared(Some(&cluster.name), &cluster.inventory, project);
            if inventories.is_err() {
                cluster.unread = std::mem::take(&mut cluster.inventory);
            }
            all.push(inventories.unwrap_or_default());
        }
        all
    }

    fn unused_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names
            .find(|name| self.all.iter().all(|cluster| cluster.name != *name))
            .unwrap_or_default()
    }
}

/// Several environments may share the one cluster that is described, unless it or other pools are named after one.
fn is_one_cluster(sources: &Sources, paths: &[&str]) -> bool {
    let names_in = |paths: &mut dyn Iterator<Item = &str>| -> BTreeSet<Words> {
        paths.filter_map(cluster_name_in).map(words_of).collect()
    };
    let own = sources.clusters.iter().flat_map(|own| &own.files);
    let of_pools = names_in(&mut own.chain(&sources.additions).map(String::as_str));
    let mut all = names_in(&mut paths.iter().copied());
    all.extend(of_pools.iter().cloned());
    match sources.clusters.len() {
        1 if of_pools.is_empty() => true,
        0 | 1 => all.len() <= 1,
        _ => false,
    }
}
