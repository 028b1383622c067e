//! Sends each folder to the cluster that it is named after, or else to those whose pools its pods ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::clusters::Clusters;
use super::origins::Origins;
use crate::base::SortedMap;
use crate::files::{FileKind, Globs};
use crate::kube::Inventory;
use crate::project::route::names::{
    cluster_name_in, folders_on, is_cluster_folder, is_example, is_within,
};
use crate::project::route::placement_guess::{Candidate, PathRoute, best_suited};
use crate::project::{Evidence, Project};

/// A Terraform root may be the whole repository, which as a path would claim everything.
const TOP: &str = ".";

#[derive(Default)]
struct ClusterPaths {
    paths: Vec<(usize, String, Option<Evidence>)>,
    /// The paths whose pods select nodes, and that go to no cluster.
    left: BTreeSet<String>,
}

/// `inventories` has those of each cluster, in order.
pub fn add_paths(
    clusters: &mut Clusters,
    mut origins: Origins<'_>,
    inventories: &[Vec<Inventory>],
    project: &Project,
) {
    if !clusters.are_several() {
        origins.retain(|path, _| clusters.home_of(path).is_some());
    }
    for path in paths_without_pods(clusters, project) {
        origins.entry(path).or_default();
    }
    let assignment = assign(&origins, clusters, inventories);
    for (owner, path, guess) in assignment.paths {
        let (cluster, pattern) = (&mut clusters.all[owner], as_pattern(&path, project));
        cluster
            .guesses
            .extend(guess.map(|why| (pattern.clone(), why)));
        cluster.paths.insert(pattern);
    }
    clusters.left_paths = assignment.left;
    // With no paths, a cluster would get everything.
    for cluster in clusters
        .all
        .iter_mut()
        .filter(|cluster| cluster.paths.is_empty())
    {
        let own = cluster.inventory.iter().find(|path| *path != TOP);
        cluster
            .paths
            .extend(own.map(|path| literal_pattern(path, project)));
    }
}

/// A Terraform root is known by its first file, which may be renamed.
fn as_pattern(path: &str, project: &Project) -> String {
    match path.rsplit_once('/') {
        _ if !path.ends_with(".tf") => literal_pattern(path, project),
        Some((folder, _)) => format!("{}/*.tf", Globs::escape(folder)),
        None => "/*.tf".to_owned(),
    }
}

/// It matches the path and no other. A bare name would match at any depth.
fn literal_pattern(path: &str, project: &Project) -> String {
    let repeats_name = |file: &PathBuf| {
        let name = project.workspace.name_of(file);
        !is_within(&name, path) && name.split('/').any(|part| part == path)
    };
    let needs_anchor = !path.contains('/') && project.setup.inputs.files.iter().any(repeats_name);
    format!(
        "{}{}",
        if needs_anchor { "./" } else { "" },
        Globs::escape(path)
    )
}

/// What belongs to a cluster, though no workload starts from there.
fn paths_without_pods(clusters: &Clusters, project: &Project) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for cluster in &clusters.all {
        if cluster.is_described() {
            let sources = cluster.inventory.iter().chain(&cluster.unread);
            paths.extend(
                sources
                    .filter(|path| *path != TOP && !path.contains(".tfvars"))
                    .cloned(),
            );
        }
    }
    // Values that say nothing about placement today may do so tomorrow.
    for file in &project.setup.inputs.files {
        let folder = file.parent().filter(|folder| is_cluster_folder(folder));
        if let Some(folder) = folder.filter(|_| FileKind::of_name(file) == Some(FileKind::Data)) {
            paths.insert(project.workspace.name_of(folder));
        }
    }
    // A deployer may send a folder to another cluster than its own, and then that folder's path decides.
    let deployed = project
        .live
        .entry_points
        .iter()
        .flat_map(|point| &point.deployed);
    let folders = deployed
        .filter_map(|path| path.parent())
        .map(|folder| project.workspace.name_of(folder))
        .filter(|folder| cluster_name_in(folder).is_some());
    paths.extend(folders);
    paths.retain(|path| !clusters.owners(path).is_empty());
    paths
}

fn assign(
    origins: &Origins<'_>,
    clusters: &Clusters,
    inventories: &[Vec<Inventory>],
) -> ClusterPaths {
    let copies = clusters.of_only_root();
    let candidates = clusters.all.iter().zip(inventories).enumerate().map(
        |(position, (cluster, inventories))| Candidate {
            names: &cluster.names,
            inventories,
            is_default: copies.contains(&position),
        },
    );
    let candidates: Vec<Candidate<'_>> = candidates.collect();
    let claims: Vec<PathRoute<'_>> = origins
        .iter()
        .map(|(path, pods)| PathRoute::guess(path, clusters.owners(path), pods, &candidates))
        .collect();
    let mut assignment = ClusterPaths::default();
    assignment.descend(&claims.iter().collect::<Vec<_>>(), 0, clusters);
    assignment
}

impl ClusterPaths {
    /// The claims have their first `depth` parts in common. Each takes the highest folder that is all of one kind.
    fn descend(&mut self, claims: &[&PathRoute<'_>], depth: usize, clusters: &Clusters) {
        let mut by_holder: SortedMap<&str, Vec<&PathRoute<'_>>> = SortedMap::default();
        for claim in claims {
            if let Some(holder) = folders_on(claim.path).nth(depth) {
                by_holder.entry(holder).or_default().push(claim);
            }
        }
        for (holder, below) in by_holder {
            let mut owners = named_owners(holder, &below, clusters);
            let holds_home = clusters.homes().any(|home| is_within(home, holder));
            let mut guess = None;
            if owners.is_empty()
                && !holds_home
                && let Some((best, why)) = best_suited(&below)
            {
                (owners, guess) = (best, Some(why));
            }
            if !owners.is_empty() {
                let paths = owners
                    .into_iter()
                    .map(|owner| (owner, holder.to_owned(), guess.clone()));
                self.paths.extend(paths);
            } else if !holds_home && below.iter().all(|claim| claim.has_no_cluster()) {
                if below.iter().any(|claim| claim.has_placement) && !is_example(holder) {
                    self.left.insert(holder.to_owned());
                }
            } else {
                self.descend(&below, depth + 1, clusters);
            }
        }
    }
}

fn named_owners(holder: &str, below: &[&PathRoute<'_>], clusters: &Clusters) -> Vec<usize> {
    let owners = clusters.owners(holder);
    let is_agreed = below.iter().all(|claim| claim.owners == owners);
    if is_agreed { owners } else { Vec::new() }
}
