//! What the words in a path say about its cluster, as `prod` does in `apps/production/web.yaml`.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::path_names::{self, Cloud, Meaning};
use crate::files::paths;
use crate::kube::Platform;

pub type Words = BTreeSet<String>;

impl From<Platform> for Cloud {
    fn from(platform: Platform) -> Self {
        match platform {
            Platform::Eks => Self::Aws,
            Platform::Gke => Self::Google,
            Platform::Aks => Self::Azure,
        }
    }
}

pub fn words_of(name: &str) -> Words {
    let mut words = Words::new();
    let name = name.to_ascii_lowercase();
    let mut parts = name.split(|c: char| !c.is_alphanumeric());
    while let Some(part) = parts.next() {
        // `non-prod` is one word, and is not `prod`.
        let word = &if ["non", "not", "pre"].contains(&part) {
            format!("{part}{}", parts.next().unwrap_or_default())
        } else {
            part.to_owned()
        };
        if !word.is_empty() && !Meaning::Generic.is_of(word) {
            words.insert(path_names::environment(word).unwrap_or(word).to_owned());
        }
    }
    words
}

/// The words of each part of the path that has any.
pub fn words_in(path: &str) -> Vec<Words> {
    let parts = path.split('/').map(words_of);
    parts.filter(|words| !words.is_empty()).collect()
}

pub fn environment_of(words: &Words) -> Option<&'static str> {
    words.iter().find_map(|word| path_names::environment(word))
}

/// The part of a path that is surely the name of a cluster or an environment.
pub fn cluster_name_in(path: &str) -> Option<&str> {
    let parts: Vec<&str> = path.split('/').collect();
    let mut held = parts
        .windows(2)
        .filter(|pair| Meaning::Clusters.is_of(pair[0]))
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
        let cloud = part.split(['-', '_', '.']).find_map(path_names::cloud)?;
        let says_no_more = words_of(part)
            .iter()
            .all(|word| path_names::cloud(word) == Some(cloud));
        says_no_more.then_some(cloud)
    })
}

/// The highest folder of the path that is kept for a trial, such as `hack` or `soak-tests`.
pub fn trial_folder_in(path: &str) -> Option<&str> {
    folders_on(path).find(|holder| path_names::has_word(last_part(holder), &[Meaning::Trial]))
}

/// Whether it lies in a folder for what is no longer used.
pub fn is_retired(path: &str) -> bool {
    let mut folders = path.split('/').map(|part| part.trim_matches(['_', '.']));
    folders.any(|folder| Meaning::Retired.is_of(folder))
}

/// From the highest folder to the path itself.
pub fn folders_on(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(at, _)| at);
    ends.chain([path.len()]).map(|end| &path[..end])
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_within(path: &str, folder: &str) -> bool {
    // Comparing bytes is many times quicker than comparing parts, and `init` does it for each path and cluster.
    path.strip_prefix(folder).is_some_and(|rest| {
        rest.is_empty() || rest.starts_with('/') || folder.is_empty() || folder.ends_with('/')
    })
}

/// Whether it lies directly in a folder such as `clusters`.
pub fn is_cluster_folder(folder: &Path) -> bool {
    Meaning::Clusters.is_of(paths::file_name(folder.parent().unwrap_or(folder)))
}

pub fn is_example(file: &str) -> bool {
    file.split('/').any(|part| Meaning::Example.is_of(part))
}

/// `prod`, of a file called `values-prod.yaml`.
pub fn environment_of_values(values: &Path) -> Option<&str> {
    let rest = paths::file_name(values)
        .strip_prefix("values")?
        .strip_prefix(['-', '.', '_'])?;
    let name = rest.strip_suffix(".yaml").or(rest.strip_suffix(".yml"))?;
    let others = [
        Meaning::Supplement,
        Meaning::Example,
        Meaning::Template,
        Meaning::Ci,
        Meaning::Test,
    ];
    (!path_names::has_word(name, &others)).then_some(name)
}
