//! What the words in a path say about its cluster, as `prod` does in `apps/production/web.yaml`.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::Platform;

pub type Words = BTreeSet<String>;

/// The spellings of each, the usual one first.
const ENVIRONMENTS: [&[&str]; 7] = [
    &["prod", "production", "prd"],
    &["dev", "development", "develop"],
    &["staging", "stage", "stg"],
    &["preprod"],
    &["qa"],
    &["uat"],
    &["sandbox"],
];

/// Each folder or file in one of these is named after a cluster.
const CLUSTER_HOLDERS: [&str; 4] = ["clusters", "environments", "envs", "env"];

/// A cluster in such a folder is started for one purpose, and the repository's workloads do not go there.
const TRIAL_WORDS: [&str; 7] = [
    "benchmark",
    "benchmarks",
    "e2e",
    "hack",
    "loadtest",
    "perf",
    "soak",
];

const RETIRED_FOLDERS: [&str; 6] = [
    "archive",
    "archived",
    "attic",
    "deprecated",
    "legacy",
    "old",
];

const CLOUDS: [(Cloud, &[&str]); 4] = [
    (Cloud::Aws, &["aws", "eks"]),
    (Cloud::Google, &["gcp", "gke", "google"]),
    (Cloud::Azure, &["azure", "aks"]),
    (Cloud::Oracle, &["oci", "oke"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cloud {
    Aws,
    Google,
    Azure,
    Oracle,
}

impl From<Platform> for Cloud {
    fn from(platform: Platform) -> Self {
        match platform {
            Platform::Eks => Self::Aws,
            Platform::Gke => Self::Google,
            Platform::Aks => Self::Azure,
        }
    }
}

/// These say what a file is for, and not where it goes.
const COMMON_WORDS: &str = "aks app apps argo argocd aws azure base bases chart charts cluster clusters common config \
    configs default deploy eks eksctl env environments envs flux gcp gitops gke global group groups helm iac infra infrastructure inventory \
    json k8s karpenter kubernetes kustomization main manifests module modules node nodegroup nodegroups nodepool nodepools nodes overlays pool \
    index pools pulumi shared state system taints terraform tf this values vars yaml yml";

pub fn words_of(name: &str) -> Words {
    let mut words = Words::new();
    for word in name.to_ascii_lowercase().split(['-', '_', '.']) {
        let usual = ENVIRONMENTS
            .iter()
            .find(|spellings| spellings.contains(&word));
        if !word.is_empty() && !COMMON_WORDS.split(' ').any(|common| common == word) {
            words.insert(usual.map_or(word, |spellings| spellings[0]).to_owned());
        }
    }
    words
}

/// Those of each part of the path that has any.
pub fn words_in(path: &str) -> Vec<Words> {
    let parts = path.split('/').map(words_of);
    parts.filter(|words| !words.is_empty()).collect()
}

pub fn environment_of(words: &Words) -> Option<&'static str> {
    let mut usual = ENVIRONMENTS.iter().map(|spellings| spellings[0]);
    usual.find(|name| words.contains(*name))
}

/// The part of a path that is surely the name of a cluster or an environment.
pub fn cluster_name_in(path: &str) -> Option<&str> {
    let parts: Vec<&str> = path.split('/').collect();
    let mut held = parts
        .windows(2)
        .filter(|pair| CLUSTER_HOLDERS.contains(&pair[0]))
        .map(|pair| pair[1]);
    let is_environment = |part: &&str| {
        let words = words_of(part);
        words.len() == 1 && environment_of(&words).is_some()
    };
    let mut names = (held.clone()).chain(parts.iter().copied().filter(is_environment));
    let named_after_cloud = || held.find(|name| cloud_in(name).is_some());
    let name = (names.find(|name| !words_of(name).is_empty())).or_else(named_after_cloud)?;
    let stem = [".yaml", ".yml", ".json"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    Some(
        stem.unwrap_or(name)
            .trim_start_matches("values-")
            .trim_start_matches("values."),
    )
}

/// The cloud that a folder of the path is named after, as in `modules/aws` but not in `aws-node-termination-handler`.
pub fn cloud_in(path: &str) -> Option<Cloud> {
    path.split('/').find_map(|part| {
        let is_in_part = |word: &&str| part.split(['-', '_', '.']).any(|own| own == *word);
        let mut clouds = CLOUDS.iter();
        let (cloud, words) = clouds.find(|(_, words)| words.iter().any(is_in_part))?;
        let says_no_more = words_of(part).iter().all(|own| words.contains(&&**own));
        says_no_more.then_some(*cloud)
    })
}

/// The highest folder of the path that is kept for a trial, such as `hack` or `soak-tests`.
pub fn trial_folder_in(path: &str) -> Option<&str> {
    holders_of(path).find(|holder| {
        let words = words_of(last_part(holder));
        TRIAL_WORDS.iter().any(|word| words.contains(*word))
    })
}

/// Whether it lies in a folder for what is no longer used.
pub fn is_retired(path: &str) -> bool {
    let mut folders = path.split('/').map(|part| part.trim_matches(['_', '.']));
    folders.any(|folder| RETIRED_FOLDERS.contains(&folder))
}

/// From the highest folder to the path itself.
pub fn holders_of(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(at, _)| at);
    ends.chain([path.len()]).map(|end| &path[..end])
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_within(path: &str, folder: &str) -> bool {
    Path::new(path).starts_with(folder)
}

/// Whether it lies directly in a folder such as `clusters`.
pub fn is_cluster_folder(folder: &Path) -> bool {
    let holder = folder.parent().unwrap_or(folder);
    CLUSTER_HOLDERS.iter().any(|name| holder.ends_with(name))
}
