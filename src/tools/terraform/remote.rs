//! Tells from its source and its arguments what a module that is not at hand does for a cluster.

use crate::facts::{Declares, ModuleReader, Readers};

#[derive(Clone, Copy)]
pub enum RemoteModule<'s> {
    /// With what follows `//modules/` in the source.
    Public(&'s ModuleReader, &'s str),
    /// Another module that takes the inputs of a public one, and may add to them.
    Wrapper(&'s ModuleReader),
    /// Its arguments speak of pools.
    TakesPools,
    /// Nothing shows that it makes no nodes.
    Unknown,
    Harmless,
}

impl RemoteModule<'_> {
    pub fn declares(self) -> Declares {
        match self {
            Self::Public(reader, _) | Self::Wrapper(reader) => reader.declares,
            Self::TakesPools => Declares::Part,
            Self::Unknown => Declares::Doubt,
            Self::Harmless => Declares::Nothing,
        }
    }
}

/// The publishers have the same name on each of these.
const HOSTS: [&str; 4] = [
    "registry.terraform.io/",
    "registry.opentofu.org/",
    "github.com/",
    "github.com:",
];
/// The makers of families of modules, each for one service.
const PUBLISHERS: [&str; 4] = [
    "terraform-aws-modules/",
    "terraform-google-modules/",
    "azure/",
    "cloudposse/",
];
/// A publisher's module with none of these words in its name is about another service.
const NODE_WORDS: [&str; 13] = [
    "eks",
    "gke",
    "aks",
    "kubernetes",
    "containerservice",
    "node",
    "nodes",
    "pool",
    "workers",
    "karpenter",
    "autoscaling",
    "autoscale",
    "vm",
];
/// A module whose name ends with one of these makes no nodes, whoever wrote it.
const OTHER_SERVICES: [&str; 32] = [
    "vpc",
    "network",
    "subnets",
    "endpoints",
    "iam",
    "irsa",
    "role",
    "roles",
    "policy",
    "identity",
    "auth",
    "kms",
    "s3",
    "bucket",
    "rds",
    "sql",
    "dns",
    "acm",
    "ecr",
    "efs",
    "label",
    "tags",
    "secrets",
    "nat",
    "services",
    "membership",
    "authorization",
    "permissions",
    "capability",
    "addon",
    "teams",
    "lambda",
];

/// `inputs` are the names of the block's arguments.
pub fn classify<'s>(
    label: &str,
    source: &'s str,
    inputs: &[&str],
    readers: &'s Readers,
) -> RemoteModule<'s> {
    let address = source
        .split('?')
        .next()
        .unwrap_or(source)
        .trim_end_matches('/');
    let part = address
        .rsplit_once("//modules/")
        .map_or("", |(_, part)| part);
    let address = address.to_ascii_lowercase();
    let is_public = |reader: &&ModuleReader| {
        reader.sources.iter().any(|name| address.contains(name)) && (reader.is_part)(part)
    };
    let is_wrapped =
        |reader: &&ModuleReader| reader.own_inputs.iter().any(|name| inputs.contains(name));
    let is_about_nodes = ["node", "pool", "worker"]
        .iter()
        .any(|word| source.contains(word) || label.contains(word));
    if let Some(reader) = readers.modules().find(is_public) {
        RemoteModule::Public(reader, part)
    } else if let Some(reader) = readers.modules().find(is_wrapped) {
        RemoteModule::Wrapper(reader)
    } else if inputs
        .iter()
        .any(|name| (*name == "labels" && is_about_nodes) || is_pool_argument(name))
    {
        RemoteModule::TakesPools
    } else if is_about_another_service(source) {
        RemoteModule::Harmless
    } else {
        RemoteModule::Unknown
    }
}

pub fn is_about_another_service(source: &str) -> bool {
    let address = source
        .split('?')
        .next()
        .unwrap_or(source)
        .to_ascii_lowercase();
    let on_host = HOSTS.iter().find_map(|host| address.split_once(host));
    let address = on_host.map_or(&*address, |(_, path)| path);
    let mut words: Vec<&str> = address
        .split(|c: char| !c.is_ascii_alphanumeric())
        .collect();
    words.retain(|word| !["", "aws", "google", "azurerm", "null", "git"].contains(word));
    let is_published = PUBLISHERS.iter().any(|name| address.starts_with(name));
    address.starts_with("terraform-aws-modules/iam/")
        || address.starts_with("terraform-aws-modules/terraform-aws-iam")
        || words
            .last()
            .is_some_and(|word| OTHER_SERVICES.contains(word))
        || (is_published && !words.iter().any(|word| NODE_WORDS.contains(word)))
}

fn is_pool_argument(name: &str) -> bool {
    ["node_groups", "_pools", "taints", "node_labels"]
        .iter()
        .any(|end| name.ends_with(end))
}
