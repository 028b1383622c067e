//! Pools that are told by their shape, wherever they stand.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::building::{add_to_cluster, cluster_id, named_pool};
use super::derived::derive_from_types;
use super::forms::{add_labels_of_any_form, add_taints_of_any_form};
use super::table::{POOLS, PoolField};
use crate::base::WordSet;
use crate::facts::effect::{Spelling, resembles_effect};
use crate::facts::reader::Reader;
use crate::files::{FileKind, paths};
use crate::kube::spellings::KeyRole;
use crate::kube::{ClusterFamily, OtherLabels, Pool, machine};
use crate::syntax::{Entry, Value};

/// `fallback` names the pool if the map does not.
pub fn read_pool(
    reader: &mut Reader<'_>,
    map: &Value,
    fallback: &Value,
    spelling: Spelling,
) -> Pool {
    let mut pool = named_pool(PoolField::Name.of(map), fallback);
    pool.count = PoolField::MostNodes.of(map).and_then(Value::as_count);
    add_labels_of_any_form(&mut pool, labels_of(map).or(map.rest()));
    derive_from_types(
        &mut pool,
        PoolField::MachineType.of(map),
        machine::of_any_cloud,
    );
    if let Some(taints) = PoolField::Taints.of(map).or(map.rest()) {
        add_taints_of_any_form(reader, &mut pool, taints, spelling);
    }
    pool
}

fn labels_of(map: &Value) -> Option<&Value> {
    PoolField::NodeLabels
        .of(map)
        .or_else(|| PoolField::Labels.of(map))
}

/// Whether a text with no taint may hold a pool.
pub fn names_node_labels(text: &str) -> bool {
    static WORDS: LazyLock<WordSet> = LazyLock::new(|| WordSet::new(&POOLS.label_words));
    WORDS.is_in(text)
}

/// Whether the map has taints, or node labels and a machine type. A schema or a switch of that name is no taint.
fn is_pool(map: &Value) -> bool {
    let may_matter = |entry: &Entry| {
        entry.key.contains("taint")
            || entry.key.contains("Taint")
            || entry.key == "spec"
            || names_node_labels(&entry.key)
    };
    fn has_effect(value: &Value) -> bool {
        value
            .raw()
            .is_some_and(|text| text.rsplit([':', '.']).next().is_some_and(resembles_effect))
            || value.children().any(has_effect)
    }
    map.entries().iter().any(may_matter)
        && (PoolField::Taints.of(map).is_some_and(has_effect)
            || (map
                .entries()
                .iter()
                .any(|entry| names_node_labels(&entry.key) && !entry.value.is_empty())
                && PoolField::MachineType.of(map).is_some()))
}

/// The maps of the pools below `tree`, each with the key that it stands under.
fn find<'v>(tree: &'v Value, name: &Value, found: &mut Vec<(&'v Value, Value)>) {
    let keyed = tree
        .entries()
        .iter()
        .chain(tree.templated())
        .filter(|entry| entry.value.raw().is_none() && !KeyRole::Schema.is_of(&entry.key));
    let keyed = keyed.map(|entry| {
        (
            &entry.value,
            Value::string(entry.key_span, entry.key.clone()),
        )
    });
    let children: Vec<_> = keyed
        .chain(tree.items().iter().map(|item| (item, name.clone())))
        .collect();
    let has_pool = children.iter().any(|(child, _)| is_pool(child));
    for (child, name) in children {
        // Among pools, one with no taint shows itself by less.
        let is_sibling = has_pool
            && (PoolField::MachineType.of(child).is_some()
                || PoolField::NodeLabels.of(child).is_some()
                || (tree.is_list() && labels_of(child).is_some()));
        if is_pool(child) || is_sibling {
            found.push((child, name));
        } else {
            find(child, &name, found);
        }
    }
}

/// The pools in a tree whose reader is not known, and may take any spelling. Their faults are left to the check of lists.
pub fn all_in(reader: &Reader<'_>, tree: &Value, name: &Value) -> Vec<Pool> {
    let mut found = Vec::new();
    find(tree, name, &mut found);
    if is_pool(tree) {
        found.push((tree, name.clone()));
    }
    let shows_labels = found.iter().any(|(map, _)| labels_of(map).is_some());
    let read = |(map, name): &(&Value, Value)| {
        let mut silent = Reader::new(reader.file, reader.options);
        silent.context.coerces = true;
        silent.context.ignores_spare_keys = true;
        let mut pool = read_pool(&mut silent, map, name, Spelling::Any);
        if !shows_labels {
            pool.other_labels = OtherLabels::Any;
        }
        Pool {
            gaps: Vec::new(),
            ..pool
        }
    };
    found.iter().map(read).collect()
}

/// Adds the pools in a file of variables or a literal. They never make a whole inventory.
pub fn add_all_in(reader: &mut Reader<'_>, tree: &Value) {
    let file = reader.file;
    let stem = paths::file_name(&file.path)
        .split('.')
        .next()
        .unwrap_or_default();
    // Ansible's `group_vars/NAME/main.yml` is about the group of its folder.
    let stem = if stem == "main" {
        paths::file_name(file.folder())
    } else {
        stem
    };
    let first_key = tree
        .entries()
        .first()
        .map_or(tree.span, |entry| entry.key_span);
    let pools = all_in(reader, tree, &Value::string(first_key, stem));
    // Ansible keeps each group of one cluster in a file of its own. A file that lists pools stands for a cluster.
    let is_one_group = FileKind::of_name(&file.path) == Some(FileKind::Data) && is_pool(tree);
    let cluster = cluster_id(
        ClusterFamily::SHAPED,
        if is_one_group {
            Path::new("")
        } else {
            &file.path
        },
        None,
    );
    for pool in pools {
        add_to_cluster(
            reader,
            Pool {
                is_excerpt: true,
                ..pool
            },
            &cluster,
        );
    }
}

/// Leaves out each shaped pool that a reader of its tool has read too, as the root that takes a file of variables does.
pub fn remove_those_read_in_full(pools: &mut Vec<Pool>) {
    let outline = |pool: &Pool| {
        pool.taints
            .iter()
            .map(ToString::to_string)
            .collect::<BTreeSet<_>>()
    };
    if !pools.iter().any(Pool::is_shaped) {
        return;
    }
    pools.retain(|pool| !pool.is_shaped() || !pool.taints.is_empty() || !pool.labels.is_empty());
    let read = || pools.iter().filter(|pool| !pool.is_shaped());
    let taints: HashSet<_> = read()
        .map(outline)
        .filter(|taints| !taints.is_empty())
        .collect();
    let files: HashSet<_> = pools
        .iter()
        .filter(|pool| pool.is_shaped() && taints.contains(&outline(pool)))
        .map(|pool| pool.span.file)
        .chain(read().flat_map(|pool| pool.labels.values().map(|label| label.span.file)))
        .collect();
    pools.retain(|pool| !pool.is_shaped() || !files.contains(&pool.span.file));
}
