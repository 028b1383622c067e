//! Finds the clusters of the manifests and charts that only add pools to one.

use std::collections::BTreeSet;
use std::path::Path;

use super::clusters::Clusters;
use crate::base::path_names::Meaning;
use crate::project::Project;
use crate::project::route::names::{cluster_name_in, folders_on, is_within, last_part, words_of};

pub fn add_pools(
    clusters: &mut Clusters,
    additions: &BTreeSet<String>,
    charts: &BTreeSet<String>,
    project: &Project,
) {
    let workspace = &project.workspace;
    for file in additions.iter().chain(charts) {
        let path = workspace.absolute(Path::new(file));
        let as_chart = path.join("Chart.yaml");
        let deployers =
            project.live.entry_points.iter().filter(|entry| {
                entry.deployed.contains(&path) || entry.deployed.contains(&as_chart)
            });
        let mut owners: Vec<usize> = deployers
            .filter_map(|entry| clusters.owner(&workspace.name_of(&entry.file)))
            .collect();
        // A chart may be a copy that was left behind, unless it is a part of a cluster's own root.
        let mut sources = clusters.all.iter().flat_map(|cluster| &cluster.inventory);
        let may_go_by_path = !charts.contains(file) || sources.any(|root| is_within(file, root));
        if owners.is_empty() && may_go_by_path {
            // Any other word in common is too little to join pools by.
            let named = cluster_name_in(file).and_then(|_| clusters.owner(file));
            owners.extend(named.or_else(|| clusters.home_of(file)));
        }
        if owners.is_empty() && may_go_by_path {
            owners = clusters.of_only_root();
        }
        if owners.is_empty() {
            clusters.left_pools.insert(file.clone());
        }
        for owner in owners {
            clusters.all[owner].inventory.insert(file.clone());
        }
    }
}

/// A folder in `cluster` or `overlays` may be a part of one cluster or a whole one. Pools in it suggest the second.
pub fn homes_of_added_pools(additions: &BTreeSet<String>) -> BTreeSet<&str> {
    let is_home = |folder: &&str| {
        let holder = Path::new(folder).parent().unwrap_or(Path::new(""));
        Meaning::Variants.is_of(last_part(&holder.to_string_lossy()))
            && !words_of(last_part(folder)).is_empty()
    };
    let mut homes = BTreeSet::new();
    for file in additions {
        homes.extend(
            folders_on(file)
                .filter(|folder| folder != file)
                .find(is_home),
        );
    }
    homes
}
