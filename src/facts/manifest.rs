//! Sends a parsed document to the reader for its kind.

use std::sync::Arc;

use super::api_version::{check_kind, report_unserved};
use super::commands::steps::read_commands_in_tree;
use super::definitions;
use super::fact::{Deployer, FileRemark};
use super::gaps::{MAY_MAKE_NODES, NO_API_VERSION, NO_KIND};
use super::kinds::{built_in_named, group_of, is_look_alike, may_make_nodes};
use super::lists::ListKind;
use super::misplaced::report_missing_separator;
use super::patches::{is_json_patch, read_json_patch};
use super::placements::checks::{check_named_list, check_placements};
use super::placements::objects::{
    add_pods, layers_of, read_config_map, read_data, read_unknown_kind,
};
use super::placements::pods::Layers;
use super::placements::shapes::{entries_named, placement_entries};
use super::pools::shaped;
use super::prefilter::INERT_KINDS;
use super::reader::{Holds, Mode, Reader};
use super::subject::subject_of;
use super::workload::pods::read_workload;
use crate::base::rule::Confidence;
use crate::kube::Basis;
use crate::syntax::Value;

/// kubectl keeps a copy of the object in this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn read_tree(reader: &mut Reader<'_>, root: &Value) {
    report_missing_separator(reader, root);
    let api_version = root.entry("apiVersion").and_then(|entry| entry.value.raw());
    let kind = root.text_at("kind");
    if let (Some(api_version), Some(kind)) = (api_version, kind) {
        return read_manifest(reader, root, api_version, kind);
    }
    if is_json_patch(root) {
        return read_json_patch(reader, root);
    }
    if is_chart_test(root) {
        // Its values are made up for one assertion each.
        return reader.no_surer_than(Confidence::Guess, |reader| {
            for (_, entry) in entries_named(root, |key| ListKind::of_key(key).is_some()) {
                check_named_list(reader, entry);
            }
        });
    }
    match reader.context.mode {
        Mode::Values => return read_values(reader, root),
        Mode::Fence => {
            check_placements(reader, root);
            return;
        }
        Mode::Manifest | Mode::Patch => {}
    }
    if root
        .items()
        .iter()
        .any(|item| item.entry("apiVersion").is_some())
    {
        for item in root.items() {
            read_tree(reader, item);
        }
        return;
    }
    let is_object = reader.is_applied()
        && (root.get("spec").is_some() || root.at("status.allocatable").is_some());
    match (api_version, kind) {
        (Some(version), None) if is_object && version.contains("v1") => reader.skip(NO_KIND),
        (None, Some(kind)) if is_object && built_in_named(kind).is_some() => {
            reader.skip(NO_API_VERSION)
        }
        _ => read_without_kind(reader, root),
    }
}

/// A suite of helm-unittest.
fn is_chart_test(root: &Value) -> bool {
    root.each("tests[]")
        .iter()
        .any(|test| test.entry("asserts").is_some())
}

fn read_values(reader: &mut Reader<'_>, root: &Value) {
    check_placements(reader, root);
    add_pods(reader, root, Basis::Data, Layers::Partial);
    if !placement_entries(root).is_empty() {
        reader
            .facts
            .push(FileRemark::PlacingValues(reader.file.path.clone()));
    }
}

fn read_without_kind(reader: &mut Reader<'_>, root: &Value) {
    let (readers, start) = (&reader.options.readers, reader.checkpoint());
    for own in readers.kindless() {
        if (own.matches)(reader, root) {
            (own.read)(reader, root);
        }
    }
    if let Some(own) = readers.shapes().find(|own| (own.matches)(reader, root)) {
        reader.coercing(|reader| (own.read)(reader, root));
    } else if !reader.facts.has_since::<Deployer>(start) {
        shaped::add_all_in(reader, root);
        if !reader.leaves_to_lint() {
            read_data(reader, root, layers_of(root));
        }
    }
    read_commands_in_tree(reader, root);
}

pub fn read_manifest(reader: &mut Reader<'_>, object: &Value, api_version: &str, kind: &str) {
    if INERT_KINDS.contains(&kind) {
        if kind == "ConfigMap" && !reader.context.is_inventory {
            let subject = Arc::new(subject_of(object, kind, &[], &reader.context));
            reader.within(
                |context| context.subject = Some(subject),
                |reader| read_config_map(reader, object),
            );
        }
        if kind == definitions::KIND {
            definitions::note_definition(reader, object.text_at("spec.group"));
        }
        return reader.mark_inert(kind, object.span);
    }
    if kind.ends_with("List")
        && let Some(items) = object.get("items").filter(|items| items.is_list())
    {
        return read_list_items(reader, items, api_version, kind.trim_end_matches("List"));
    }
    let kind = check_kind(reader, object, api_version, kind);
    let options = reader.options;
    let rows = options.kinds.rows(api_version, kind);
    let (group, readers) = (group_of(api_version), &options.readers);
    let is_understood = !rows.is_empty() || readers.is_pool(group, kind);
    // What another object has made adds nothing to that one.
    let is_owned = object.at("metadata.ownerReferences").is_some();
    if reader.context.is_inventory && !is_understood && !is_owned && may_make_nodes(kind) {
        reader.add_gap(
            object.span,
            &None,
            MAY_MAKE_NODES.with(format!("a {kind} of {api_version}")),
        );
    }
    let describes_cluster = rows.is_empty()
        && (readers.kind_holds(kind, Holds::Pools)
            || readers.kind_holds(kind, Holds::ClusterObject)
            || readers.misspelled_pool_kind(Some(group), kind).is_some());
    if !describes_cluster && reader.leaves_to_lint() {
        return;
    }
    let subject = Arc::new(subject_of(object, kind, &rows, &reader.context));
    if !subject.ignores.is_empty() {
        reader.add(FileRemark::Annotated(subject.clone()));
    }
    let is_read = !rows.is_empty() || readers.of_object(group, kind).is_some();
    if (is_test_hook(object) && !reader.context.runs_tests) || (!is_read && is_look_alike(group)) {
        return reader.mark_checked(object.span);
    }
    for copy in [
        object
            .at("metadata.annotations")
            .and_then(|all| all.get(LAST_APPLIED)),
        object.get("status"),
    ]
    .into_iter()
    .flatten()
    {
        reader.mark_checked(copy.span);
    }
    reader.within(
        |context| context.subject = Some(subject),
        |reader| {
            if rows.is_empty() {
                read_other_object(reader, object, api_version, kind);
            } else {
                read_workload(reader, object, &rows);
                if let Some((_, own)) = readers.of_object(group, kind) {
                    (own.read)(reader, object, kind);
                }
            }
            read_commands_in_tree(reader, object);
        },
    );
}

fn read_list_items(reader: &mut Reader<'_>, items: &Value, api_version: &str, item_kind: &str) {
    for item in items.items() {
        // The API server leaves the kind out of the items of a typed list.
        match item.entry("kind") {
            Some(_) => read_tree(reader, item),
            None => read_manifest(reader, item, api_version, item_kind),
        }
    }
}

fn read_other_object(reader: &mut Reader<'_>, object: &Value, api_version: &str, kind: &str) {
    let group = group_of(api_version);
    match reader.options.readers.of_object(group, kind) {
        Some((_, own)) => (own.read)(reader, object, kind),
        None if report_unserved(reader, object, api_version, kind) => reader
            .no_surer_than(Confidence::Likely, |reader| {
                check_placements(reader, object)
            }),
        None => read_unknown_kind(reader, object),
    }
}

/// Only `helm test` runs such an object.
fn is_test_hook(object: &Value) -> bool {
    let hooks = object
        .at("metadata.annotations")
        .and_then(|all| all.get("helm.sh/hook")?.text());
    hooks.is_some_and(|hooks| hooks.split(',').all(|hook| hook.trim().starts_with("test")))
}
