//! The trees that are read by shape alone: objects of an unknown kind, ConfigMaps, and data with no kind.

use std::sync::Arc;

use super::checks::check_placements;
use super::pods::{Layers, assumed_pods};
use super::shapes::{entries_named, has_placement_entry, is_pod_spec};
use crate::base::Subject;
use crate::base::rule::Confidence;
use crate::facts::definitions;
use crate::facts::gaps::WRAPPED_POOL;
use crate::facts::kinds::group_of;
use crate::facts::prefilter::may_hold_placement;
use crate::facts::reader::{Mode, ReadOptions, Reader};
use crate::files::paths;
use crate::kube::{Basis, Workload};
use crate::syntax::{Region, Value, yaml};

pub fn read_unknown_kind(reader: &mut Reader<'_>, object: &Value) {
    reader.no_surer_than(Confidence::Likely, |reader| {
        check_placements(reader, object)
    });
    add_pods(reader, object, Basis::Object, Layers::All);
    definitions::note_placement(reader, object);
    name_wrapped_pools(reader, object);
}

/// Values under any name, Ansible's variables and tasks, a Prow job, a literal of a program, and the like.
pub fn read_data(reader: &mut Reader<'_>, tree: &Value, layers: Layers) {
    reader.no_surer_than(Confidence::Likely, |reader| check_placements(reader, tree));
    add_pods(reader, tree, Basis::Data, layers);
    name_wrapped_pools(reader, tree);
}

/// Whether the tree holds whole pod specs, to which no other layer adds.
pub fn layers_of(tree: &Value) -> Layers {
    let has_pod_spec = entries_named(tree, |key| key == "spec")
        .iter()
        .any(|(_, entry)| is_pod_spec(&entry.value));
    if has_pod_spec {
        Layers::All
    } else {
        Layers::Partial
    }
}

pub fn read_config_map(reader: &mut Reader<'_>, object: &Value) {
    if let Some(own) = object
        .text_at("metadata.name")
        .and_then(|name| reader.options.readers.of_config_map(name))
    {
        (own.read)(reader, object, own.name);
        reader.context.gives_pods = false;
    }
    for entry in object.get("data").map(Value::entries).unwrap_or_default() {
        let Some(text) = entry.value.raw().filter(|text| may_hold_placement(text)) else {
            continue;
        };
        let documents =
            yaml::indented_documents(Region::of_string(reader.file, entry.value.span, text));
        let trees: Option<Vec<Value>> = documents
            .iter()
            .filter_map(|document| document.parse(None).transpose())
            .map(Result::ok)
            .collect();
        let Some(trees) = trees.filter(|trees| trees.iter().all(|tree| tree.raw().is_none()))
        else {
            continue;
        };

        for tree in trees {
            reader.no_surer_than(Confidence::Likely, |reader| check_placements(reader, &tree));
            add_pods(
                reader,
                &tree,
                Basis::Object,
                if entry.key.contains("values") {
                    Layers::Partial
                } else {
                    Layers::All
                },
            );
        }
    }
}

pub fn add_pods(reader: &mut Reader<'_>, tree: &Value, basis: Basis, layers: Layers) {
    if reader.context.gives_pods
        && !reader.context.is_inventory
        && matches!(reader.context.mode, Mode::Manifest | Mode::Values)
    {
        let in_file = || Subject {
            kind: Workload::IN_FILE.into(),
            name: paths::file_name(&reader.file.path).into(),
            ..Subject::default()
        };
        let subject = reader
            .context
            .subject
            .clone()
            .unwrap_or_else(|| Arc::new(in_file()));
        let pods = assumed_pods(reader, tree, &subject, basis, layers);
        reader.facts.extend(pods);
    }
}

fn name_wrapped_pools(reader: &mut Reader<'_>, tree: &Value) {
    if reader.is_applied() && wraps_pool(tree, reader.options) {
        reader.skip(WRAPPED_POOL);
    }
}

fn wraps_pool(node: &Value, options: &ReadOptions) -> bool {
    let is_pool = |child: &Value| {
        let type_of = child.entry("apiVersion").zip(child.text_at("kind"));
        type_of.is_some_and(|(version, kind)| {
            options
                .readers
                .is_pool(group_of(version.value.raw().unwrap_or_default()), kind)
        }) && has_placement_entry(child)
    };
    node.children()
        .filter(|child| child.raw().is_none())
        .any(|child| is_pool(child) || wraps_pool(child, options))
}
