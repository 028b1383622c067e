//! How far a path or a URL resembles a cluster's name.

use std::collections::BTreeSet;
use std::path::Path;

use super::names::{
    Words, cloud_in, cluster_name_in, environment_of, is_cluster_folder, is_within, words_in,
    words_of,
};
use crate::base::path_names::Cloud;
use crate::base::sorted_unique;

/// What a cluster is known by, where no config lists its paths.
#[derive(Default)]
pub struct ClusterNames {
    pub hints: BTreeSet<NameHint>,
    /// The folder of its pools, if no other cluster has any there.
    pub folder: Option<String>,
    pub cloud: Option<Cloud>,
}

/// A part of the cluster's path or its name, which a part of another path may repeat.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NameHint {
    pub words: Words,
    /// The words that some other cluster lacks.
    pub telling: Words,
}

impl NameHint {
    pub fn of_name(name: &str) -> Self {
        Self {
            words: words_of(name),
            telling: words_of(name),
        }
    }

    /// `acme-east` is repeated by `east` and by `acme-east-apps`, but not by `middle-east-shop`.
    fn is_repeated_in(&self, part: &Words) -> bool {
        let is_environment = || environment_of(&self.telling).is_some();
        !self.telling.is_empty()
            && self.telling.is_subset(part)
            && (is_environment() || self.words.is_subset(part) || part.is_subset(&self.words))
    }
}

impl ClusterNames {
    pub fn of(name: &str) -> Self {
        Self {
            hints: [NameHint::of_name(name)].into(),
            folder: None,
            cloud: cloud_in(name),
        }
    }

    pub fn is_in_other_cloud_than(&self, path: &str) -> bool {
        self.cloud
            .is_some_and(|own| cloud_in(path).is_some_and(|named| own != named))
    }

    /// Whether the path is in a folder beside its own, as `envs/shop-reports` is beside `envs/shop`.
    fn is_beside(&self, path: &str) -> bool {
        self.folder.as_deref().is_some_and(|own| {
            let holder = Path::new(own).parent().unwrap_or(Path::new(""));
            is_cluster_folder(Path::new(own))
                && Path::new(path).starts_with(holder)
                && !is_within(path, own)
        })
    }

    /// How many words of the path speak for this cluster. None does if the path names another environment or cloud.
    fn likeness(&self, path: &PathWords<'_>) -> usize {
        let is_in_path = |hint: &&NameHint| path.parts.iter().any(|part| hint.is_repeated_in(part));
        let matched = self.hints.iter().filter(is_in_path);
        let matched = sorted_unique(matched.flat_map(|hint| &hint.telling));
        let is_same_cloud = self.cloud.is_some() && path.cloud_of_name == self.cloud;
        if matched.is_empty() && !is_same_cloud && path.lone_environments.is_empty() {
            return 0;
        }
        let own = self
            .hints
            .iter()
            .find_map(|hint| environment_of(&hint.telling));
        let is_other_environment = own
            .zip(path.environment)
            .is_some_and(|(own, named)| own != named);
        if is_other_environment
            || self.is_in_other_cloud_than(path.text)
            || self.is_beside(path.text)
        {
            return 0;
        }
        // `acme-prod` also stands for a folder that is just called `prod`.
        let is_same_environment = own.is_some_and(|own| path.lone_environments.contains(&own));
        (2 * matched.len()).max(usize::from(is_same_environment || is_same_cloud))
    }
}

/// What a path says, worked out once for all the clusters that it is compared with.
struct PathWords<'p> {
    text: &'p str,
    parts: Vec<Words>,
    /// Of the part that is the name of a cluster.
    environment: Option<&'static str>,
    cloud_of_name: Option<Cloud>,
    /// The parts that say nothing but an environment.
    lone_environments: Vec<&'static str>,
}

impl<'p> PathWords<'p> {
    fn of(text: &'p str) -> Self {
        let (name, parts) = (cluster_name_in(text), words_in(text));
        Self {
            text,
            environment: name.and_then(|name| environment_of(&words_of(name))),
            cloud_of_name: name.and_then(cloud_in),
            lone_environments: parts
                .iter()
                .filter(|part| part.len() == 1)
                .filter_map(environment_of)
                .collect(),
            parts,
        }
    }
}

/// The positions of the clusters that the path resembles most, if it resembles any.
pub fn most_alike<'c>(
    clusters: impl IntoIterator<Item = &'c ClusterNames>,
    path: &str,
) -> Vec<usize> {
    let path = &PathWords::of(path);
    let likenesses: Vec<usize> = clusters
        .into_iter()
        .map(|names| names.likeness(path))
        .collect();
    let best = likenesses.iter().copied().max().filter(|best| *best > 0);
    (0..likenesses.len())
        .filter(|&position| Some(likenesses[position]) == best)
        .collect()
}
