//! How many clusters the Terraform roots stand for, which is often not one each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tiny_sort::stable::sort_by;

use super::described::{Described, declared};
use crate::base::SortedMap;
use crate::base::path_names::{self, Meaning};
use crate::files::paths;
use crate::kube::{ClusterFamily, Pool};
use crate::project::Project;
use crate::project::route::names::{cluster_name_in, is_example, last_part, words_of};
use crate::tools::terraform::roots::Terraform;

pub fn regroup(mut described: Vec<Described>, project: &Project) -> Vec<Described> {
    let terraform = Terraform::new(&project.workspace, &project.setup.options);
    described.extend(roots_without_pools(&described, &terraform, project));
    described.retain(|own| root_of(own, project).is_none_or(|root| !is_fixture(root, project)));
    // A module that nothing calls stands for a cluster only where nothing better does.
    let is_uncalled =
        |own: &Described| own.family == ClusterFamily::TERRAFORM && is_module(own.first_file());
    let is_called_root =
        |own: &Described| own.family == ClusterFamily::TERRAFORM && !is_uncalled(own);
    if described.iter().any(is_called_root) {
        described.retain(|own| !is_uncalled(own));
    }
    let mut all = Vec::new();
    for own in join_roots_of_pools(described, &terraform, project) {
        all.extend(for_each_variable_file(own, &terraform, project));
    }
    all
}

/// The roots that make a cluster whose pools come from elsewhere, as with Auto Mode, or cannot be read.
fn roots_without_pools(
    described: &[Described],
    terraform: &Terraform<'_>,
    project: &Project,
) -> Vec<Described> {
    let mut found = Vec::new();
    for root in terraform.roots(&project.setup.inputs.files) {
        let folder = project.workspace.name_of(&root.folder);
        let is_known = described.iter().any(|own| own.files.contains(&folder));
        let is_real = !is_module(&folder) && !is_example(&folder);
        let makes_cluster = || {
            !terraform.cluster_files(&root.folder).is_empty()
                || terraform.passes_on_pools(&root.folder)
        };
        if !is_known && is_real && makes_cluster() {
            found.push(Described {
                name: None,
                family: ClusterFamily::TERRAFORM,
                files: [folder].into(),
                variables: BTreeSet::new(),
                platform: None,
            });
        }
    }
    found
}

fn is_module(folder: &str) -> bool {
    folder
        .rsplit('/')
        .skip(1)
        .any(|holder| Meaning::Modules.is_of(holder))
}

fn is_fixture(root: &Path, project: &Project) -> bool {
    let workspace = &project.workspace;
    let files = workspace.list(&workspace.absolute(root));
    let first = files.iter().find_map(|path| workspace.cached(path));
    first.is_some_and(|file| project.is_fixture(file.id))
}

fn root_of<'a>(described: &'a Described, project: &Project) -> Option<&'a Path> {
    let first = Path::new(described.files.first()?);
    let workspace = &project.workspace;
    let is_root = described.family == ClusterFamily::TERRAFORM
        && workspace.is_folder(&workspace.absolute(first));
    is_root.then_some(first)
}

/// A root that makes only pools joins the cluster whose root is in the same folder, if there is just one.
fn join_roots_of_pools(
    described: Vec<Described>,
    terraform: &Terraform<'_>,
    project: &Project,
) -> Vec<Described> {
    let only_adds = |own: &Described| {
        let root = root_of(own, project);
        let has_pools = || declared(None, &own.files, project).is_ok();
        root.is_some_and(|root| {
            terraform
                .cluster_files(&project.workspace.absolute(root))
                .is_empty()
        }) && has_pools()
    };
    let (adding, mut making): (Vec<_>, Vec<_>) = described.into_iter().partition(only_adds);
    let mut alone = Vec::new();
    for own in adding {
        let parent = root_of(&own, project).and_then(Path::parent);
        let mut neighbours = making.iter_mut().filter(|other| {
            let root = root_of(other, project);
            root.zip(parent)
                .is_some_and(|(root, parent)| root.starts_with(parent))
        });
        match (neighbours.next(), neighbours.next()) {
            (Some(only), None) if may_be_one_cluster(only, &own) => {
                only.files.extend(own.files);
                only.platform = only.platform.or(own.platform);
            }
            _ => alone.push(own),
        }
    }
    making.extend(alone);
    sort_by(&mut making, |one, other| one.files.cmp(&other.files));
    making
}

fn may_be_one_cluster(one: &Described, other: &Described) -> bool {
    let platforms = one.platform.zip(other.platform);
    platforms.is_none_or(|(one, other)| one == other)
        && one.name_in_path().map(words_of) == other.name_in_path().map(words_of)
}

/// Each `.tfvars` file that changes the pools stands for a cluster of its own, with the others of its environment.
fn for_each_variable_file(
    described: Described,
    terraform: &Terraform<'_>,
    project: &Project,
) -> Vec<Described> {
    let Some(root) = root_of(&described, project) else {
        return vec![described];
    };
    let workspace = &project.workspace;
    let with = |variables: BTreeSet<String>| Described {
        variables,
        ..described.clone()
    };
    let plain = outline_of_pools(&described, project);
    let folder = workspace.absolute(root);
    let mut files = terraform.variable_files_for(&folder, &project.setup.inputs.files);
    files.retain(|path| {
        let file = workspace.name_of(path);
        !is_example(&file)
            && !path_names::has_word(
                last_part(&file),
                &[Meaning::Supplement, Meaning::Example, Meaning::Template],
            )
    });
    // Those that lie farther off are for other roots with the same variables.
    let nearness = |path: &PathBuf| paths::shared_depth(path, &folder);
    let nearest = files.iter().map(nearness).max();
    let changes_pools = |path: &&PathBuf| {
        let outline = outline_of_pools(&with([workspace.name_of(path)].into()), project);
        outline.is_some() && outline != plain
    };
    let mut by_environment: SortedMap<String, BTreeSet<String>> = SortedMap::default();
    for path in files
        .iter()
        .filter(|path| Some(nearness(path)) == nearest)
        .filter(changes_pools)
    {
        let file = workspace.name_of(path);
        let environment = environment_folder_of(&file, root).unwrap_or(&file);
        by_environment
            .entry(environment.to_owned())
            .or_default()
            .insert(file);
    }
    if by_environment.is_empty() {
        return vec![described];
    }
    by_environment.into_values().map(with).collect()
}

/// `variables/prod`, which may hold a file for what all roots share and one for this root.
fn environment_folder_of<'a>(file: &'a str, root: &Path) -> Option<&'a str> {
    let (folder, _) = file.rsplit_once('/')?;
    let is_named = cluster_name_in(folder) == Some(last_part(folder));
    (is_named && !root.starts_with(folder)).then_some(folder)
}

/// Enough to tell whether two readings gave the same pools.
fn outline_of_pools(described: &Described, project: &Project) -> Option<BTreeSet<String>> {
    let outline = |pool: &Pool| {
        let labels = pool.labels.iter().map(|(key, label)| (key, &label.value));
        let labels: Vec<_> = labels.collect();
        let taints = (pool.taints.len(), pool.has_unknown_taints);
        format!("{} {labels:?} {taints:?}", pool.name)
    };
    let inventories = declared(None, &described.inventory(), project).ok()?;
    let pools = inventories.iter().flat_map(|inventory| &inventory.pools);
    Some(pools.map(outline).collect())
}
