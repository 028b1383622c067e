//! Reads `cluster-taints.yaml`, keeping positions.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::residents::read_resident;
use crate::base::{Finding, GapReason, Hides, Rule, Str, words};
use crate::facts::effect::Spelling;
use crate::facts::fields::{check_map, check_record, read_list};
use crate::facts::pod::peers::unchecked_requirement;
use crate::facts::pod::placement::read_node_selector;
use crate::facts::pools::building::{add_labels, cluster_id, named_pool};
use crate::facts::taints::{check_unique_taint, read_taint_object, read_taint_string};
use crate::facts::{Input, Reader, ShapeReader};
use crate::kube::{ClusterFamily, ClusterSettings, Pool, quantity};
use crate::syntax::Value;

pub const DECLARED_PARTIAL: GapReason = GapReason::new(Hides::Pools, "it says `partial: true`");

pub const INPUTS: &[Input] = &[Input::Shape(ShapeReader {
    words: &["pools"],
    matches: |reader, root| {
        reader.is_native_inventory()
            || (reader.context.is_inventory && root.entry("pools").is_some())
    },
    read,
})];

const RULE: Rule = Rule::PARSE_ERROR;
const FIELDS: [&str; 9] = [
    "residents",
    "version",
    "partial",
    "platform",
    "admission",
    "startup-taints",
    "addon-labels",
    "feature-gates",
    "pools",
];
const POOL_FIELDS: [&str; 12] = [
    "name",
    "labels",
    "taints",
    "count",
    "allocatable",
    "capacity",
    "namespaces",
    "node",
    "other-labels",
    "unknown-taints",
    "requirements",
    "provisioner",
];

fn read(reader: &mut Reader<'_>, root: &Value) {
    check_record(reader, root, &FIELDS, RULE, "an inventory");
    if let Some(version) = root.get("version")
        && version.as_count() != Some(1)
    {
        let message = "this taintlint reads only version 1 of the inventory";
        reader.report(Finding::new(RULE, version.span, message).help("upgrade taintlint"));
    }
    let settings = ClusterSettings {
        platform: decode(reader, root, "platform"),
        admission: decode(reader, root, "admission"),
        startup_taints: decode(reader, root, "startup-taints"),
        addon_labels: decode(reader, root, "addon-labels"),
        feature_gates: decode(reader, root, "feature-gates"),
    };
    // A file that the walk found speaks only for its own pools.
    if reader.context.is_inventory {
        reader.facts.push(settings);
    }
    if decode(reader, root, "partial") {
        let span = root.get("partial").unwrap_or(root).span;
        reader.add_gap(span, &None, DECLARED_PARTIAL);
    }
    let items = root
        .get("pools")
        .and_then(|pools| read_list(reader, pools, RULE, "`pools`"));
    let mut names = HashMap::default();
    for item in items.unwrap_or_default() {
        let Some(pool) = read_pool(reader, item) else {
            continue;
        };
        if let Some(first) = names.insert(pool.name.clone(), pool.span) {
            let message = format!("two pools are named {}", words::quoted(&pool.name));
            reader.report(
                Finding::new(RULE, pool.span, message)
                    .label("the second")
                    .related(first, "the first")
                    .help("give each its own name"),
            );
        }
        reader.add(pool);
    }
    if let Some(residents) = root
        .get("residents")
        .and_then(|list| read_list(reader, list, RULE, "`residents`"))
    {
        residents
            .iter()
            .for_each(|item| read_resident(reader, item));
    }
}

fn read_pool(reader: &mut Reader<'_>, item: &Value) -> Option<Pool> {
    if !check_record(reader, item, &POOL_FIELDS, RULE, "a pool") {
        return None;
    }
    let Some(name) = item
        .get("name")
        .filter(|name| name.raw().is_some() && !name.is_empty())
    else {
        reader.report(
            Finding::new(RULE, item.span, "this pool has no name")
                .label("no name")
                .help("add `name:`"),
        );
        return None;
    };
    let key_span = |key| {
        item.entry(key)
            .map(|entry| entry.key_span)
            .unwrap_or_default()
    };
    let count = item.get("count").and_then(Value::as_count);
    let namespaces: Vec<String> = decode(reader, item, "namespaces");
    let mut pool = Pool {
        count: count.or_else(|| decode(reader, item, "count")),
        is_node: decode(reader, item, "node"),
        other_labels: decode(reader, item, "other-labels"),
        has_unknown_taints: decode(reader, item, "unknown-taints"),
        provisioner: decode(reader, item, "provisioner"),
        namespaces: namespaces.into_iter().map(Into::into).collect(),
        namespaces_span: key_span("namespaces"),
        allocatable_span: key_span("allocatable"),
        requirements: item
            .each("requirements[]")
            .into_iter()
            .map(unchecked_requirement)
            .collect(),
        cluster: cluster_id(ClusterFamily::NATIVE, &reader.file.path, None),
        ..named_pool(None, name)
    };
    if pool.is_node {
        pool.count.get_or_insert(1);
    }
    if let Some(labels) = item.get("labels") {
        read_node_selector(reader, labels);
        add_labels(&mut pool, Some(labels));
    }
    if let Some(taints) = item.get("taints") {
        add_listed_taints(reader, &mut pool, taints);
    }
    pool.allocatable = read_amounts(reader, item, "allocatable");
    pool.capacity = read_amounts(reader, item, "capacity");
    Some(pool)
}

fn add_listed_taints(reader: &mut Reader<'_>, pool: &mut Pool, taints: &Value) {
    let rule = Rule::INVALID_TAINT;
    for written in read_list(reader, taints, rule, "`taints`").unwrap_or_default() {
        let taint = if written.is_map() {
            read_taint_object(reader, written, Spelling::Kubernetes)
        } else {
            read_taint_string(reader, written, rule)
        };
        let Some(taint) = taint else {
            pool.has_unknown_taints = true;
            continue;
        };
        if check_unique_taint(reader, &taint, &pool.taints, rule) {
            pool.taints.push(taint);
        }
    }
}

fn read_amounts(reader: &mut Reader<'_>, pool: &Value, key: &str) -> BTreeMap<Str, i64> {
    let mut amounts = BTreeMap::new();
    let Some(written) = pool.get(key) else {
        return amounts;
    };
    if !check_map(reader, written, RULE, &format!("`{key}`")) {
        return amounts;
    }
    for entry in written.entries() {
        if let Some(amount) = entry.value.raw().and_then(quantity::parse) {
            amounts.insert(entry.key.clone(), amount);
        } else {
            let finding = Finding::new(RULE, entry.value.span, "this is not a quantity");
            reader.report(finding.help("write one such as 4, 500m or 16Gi"));
        }
    }
    amounts
}

/// The value of a field, or its default if it is absent or wrong.
fn decode<T: DeserializeOwned + Default>(reader: &mut Reader<'_>, parent: &Value, key: &str) -> T {
    let Some(node) = parent.get(key) else {
        return T::default();
    };
    serde_json::from_value(node.to_json()).unwrap_or_else(|error| {
        reader.report(
            Finding::new(RULE, node.span, format!("`{key}` is not valid")).label(error.to_string()),
        );
        T::default()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reader_allows_exactly_the_fields_of_the_schema() {
        let schema =
            schemars::schema_for!(crate::tools::native::format::NativeInventory).to_value();
        for (properties, fields) in [
            (&schema["properties"], &super::FIELDS[..]),
            (
                &schema["$defs"]["NativePool"]["properties"],
                &super::POOL_FIELDS[..],
            ),
        ] {
            let names: std::collections::BTreeSet<&str> = properties
                .as_object()
                .unwrap()
                .keys()
                .map(String::as_str)
                .collect();
            assert_eq!(names, fields.iter().copied().collect());
        }
    }
}
