//! Gives each described cluster a name, a home and the words that tell it from the others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::cluster::ProposedCluster;
use crate::base::path_names::Cloud;
use crate::kube::{ClusterFamily, Inventory, Platform};
use crate::project::Project;
use crate::project::inventory::{InventoryError, RenderedPools, declare_cluster};
use crate::project::route::likeness::{ClusterNames, NameHint};
use crate::project::route::names::{
    Words, cloud_in, cluster_name_in, folders_on, is_within, last_part, trial_folder_in, words_in,
    words_of,
};

pub fn clusters_of(described: &[Described], project: &Project) -> Vec<ProposedCluster> {
    let picked: HashSet<*const Described> = described
        .iter()
        .filter(|own| is_picked(own, described))
        .map(std::ptr::from_ref)
        .collect();
    let is_picked = |own: &Described| picked.contains(&std::ptr::from_ref(own));
    let mut by_name: HashMap<&str, Vec<&Described>> = HashMap::default();
    for own in described {
        by_name
            .entry(usual_name(own, is_picked(own)))
            .or_default()
            .push(own);
    }
    let marks_of = |own| marks_of(own, is_picked(own));
    let all_words = described
        .iter()
        .map(|own| marks_of(own).into_iter().flatten().collect::<Words>());
    let shared = all_words
        .reduce(|all, own| &all & &own)
        .filter(|_| described.len() > 1)
        .unwrap_or_default();
    let mut clusters = Vec::new();
    for own in described {
        let others = described.iter().filter(|other| !std::ptr::eq(*other, own));
        let others: Vec<&Described> = others.collect();
        let marks = marks_of(own).into_iter().map(|words| NameHint {
            telling: &words - &shared,
            words,
        });
        clusters.push(ProposedCluster {
            name: distinct_name(own, is_picked(own), &others, &by_name),
            inventory: own.inventory(),
            root: own.variables.first().map(|_| own.first_file().to_owned()),
            names: ClusterNames {
                hints: marks.collect(),
                folder: home_of(own, &others, project).map(Into::into),
                cloud: own.platform.map(Cloud::from).or(cloud_in(own.first_file())),
            },
            ..ProposedCluster::default()
        });
    }
    clusters
}

/// Whether its files have other clusters too, so that only its name picks it.
fn is_picked(own: &Described, all: &[Described]) -> bool {
    all.iter().any(|other| {
        !std::ptr::eq(other, own)
            && own.variables == other.variables
            && !own.files.is_disjoint(&other.files)
    })
}

/// A label of Terraform's, such as `primary`, says little unless it is needed to pick the cluster.
fn telling_name(own: &Described, is_picked: bool) -> Option<&str> {
    let is_telling = |name: &&str| own.family != ClusterFamily::TERRAFORM && has_words(name);
    own.name
        .as_deref()
        .filter(|name| is_picked || is_telling(name))
}

fn has_words(name: &str) -> bool {
    !words_of(name).is_empty()
}

fn marks_of(own: &Described, is_picked: bool) -> Vec<Words> {
    let names = telling_name(own, is_picked)
        .into_iter()
        .chain(variant_of(own));
    let paths = own.files.iter().map(String::as_str);
    paths.chain(names).flat_map(words_in).collect()
}

/// `prod`, of `vars/prod.tfvars` or of `prod/network.tfvars`.
fn variant_of(own: &Described) -> Option<&str> {
    let path = own.variables.first()?.trim_end_matches(".json");
    let path = path.strip_prefix(own.first_file()).unwrap_or(path);
    let path = path.trim_end_matches(".tfvars");
    let last = path.rsplit('/').find(|part| has_words(part));
    let name = cluster_name_in(path).or(last)?;
    Some(name.trim_start_matches("terraform-"))
}

/// The highest folder with its pools and no other's. Where nothing else bounds it, that is the folder of its file.
fn home_of<'a>(own: &'a Described, others: &[&Described], project: &Project) -> Option<&'a str> {
    let first = own.first_file();
    let workspace = &project.workspace;
    let is_own = |folder: &&str| {
        let mut foreign = others.iter().flat_map(|other| &other.files);
        workspace.is_folder(&workspace.absolute(Path::new(folder)))
            && !foreign.any(|file| is_within(file, folder))
    };
    let folders: Vec<&str> = folders_on(first).filter(is_own).collect();
    let named = |folder: &&&str| cluster_name_in(first) == Some(last_part(folder));
    let highest = folders.first().filter(|_| !others.is_empty());
    let trial = trial_folder_in(first).filter(is_own);
    trial.or(folders
        .iter()
        .find(named)
        .or(highest)
        .or(folders.last())
        .copied())
}

/// Its usual name, with the folders that set it apart from those which have the same.
fn distinct_name(
    own: &Described,
    is_picked: bool,
    others: &[&Described],
    by_usual_name: &HashMap<&str, Vec<&Described>>,
) -> String {
    let name = usual_name(own, is_picked);
    let namesakes = by_usual_name[name]
        .iter()
        .filter(|other| !std::ptr::eq(**other, own));
    let namesakes: Vec<&str> = namesakes.map(|other| other.first_file()).collect();
    if is_picked {
        // The key of `eks[prod]` picks it as well.
        let key = name
            .strip_suffix(']')
            .and_then(|rest| rest.rsplit('[').next());
        let is_free = |key: &&str| {
            let mut names = others.iter().filter_map(|other| other.name.as_deref());
            !names.any(|other| other == *key || other.ends_with(&format!("[{key}]")))
        };
        let key = key.filter(|key| key.parse::<usize>().is_err());
        return key.filter(is_free).unwrap_or(name).to_owned();
    }
    if namesakes.is_empty() {
        return name.to_owned();
    }
    let mut parts = Vec::new();
    if own.name_in_path().or(variant_of(own)).is_some() {
        parts.push(name);
    }
    for holder in folders_on(own.first_file()) {
        let sharing = namesakes.iter().filter(|file| is_within(file, holder));
        let sharing = sharing.count();
        if sharing < namesakes.len() && last_part(holder) != name {
            parts.push(stem_of(holder));
        }
        if sharing == 0 {
            break;
        }
    }
    if parts.is_empty() {
        return name.to_owned();
    }
    parts.join("-")
}

fn usual_name(own: &Described, is_picked: bool) -> &str {
    let path = own.first_file();
    let holders: Vec<&str> = folders_on(path).collect();
    let mut parts = holders.iter().rev().map(|holder| stem_of(holder));
    let label = own.name.as_deref().filter(|name| has_words(name));
    let folder = holders
        .iter()
        .rfind(|holder| Path::new(holder).extension().is_none());
    telling_name(own, is_picked)
        .or(variant_of(own))
        .or(own.name_in_path())
        .or(parts.find(|part| has_words(part)))
        .or(path.split('/').find(|part| cloud_in(part).is_some()))
        .or(label)
        .unwrap_or(stem_of(folder.unwrap_or(&path)))
}

fn stem_of(path: &str) -> &str {
    let stem = Path::new(path).file_stem().and_then(|stem| stem.to_str());
    stem.unwrap_or(path)
}

/// The files behind one cluster. Two of these are never joined.
#[derive(Clone)]
pub struct Described {
    /// What its own files call it.
    pub name: Option<String>,
    pub family: ClusterFamily,
    pub files: BTreeSet<String>,
    /// The `.tfvars` files that Terraform is given for it.
    pub variables: BTreeSet<String>,
    pub platform: Option<Platform>,
}

impl Described {
    pub fn name_in_path(&self) -> Option<&str> {
        self.files.iter().find_map(|file| cluster_name_in(file))
    }

    pub fn first_file(&self) -> &str {
        self.files.first().map_or("", String::as_str)
    }

    pub fn inventory(&self) -> BTreeSet<String> {
        self.files.iter().chain(&self.variables).cloned().collect()
    }
}

/// What a cluster of the config with this name and these files would have.
pub fn declared(
    name: Option<&str>,
    files: &BTreeSet<String>,
    project: &Project,
) -> Result<Vec<Inventory>, InventoryError> {
    let paths: Vec<PathBuf> = files.iter().map(|file| Path::new(file).into()).collect();
    let (workspace, options) = (&project.workspace, &project.setup.options);
    let declared = declare_cluster(name, &paths, RenderedPools::default(), workspace, options);
    Ok(declared?.inventories)
}
