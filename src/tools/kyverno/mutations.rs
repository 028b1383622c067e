//! What a rule's `mutate` does to the pods that it matches, as in `pkg/engine/mutate` of Kyverno.

use crate::facts::Reader;
use crate::facts::mutations::{FieldWrite, add_unread, filter_with_selectors, texts_at};
use crate::facts::placements::shapes::entries_named;
use crate::kube::mutation::{MutationScope, ObjectFilter};
use crate::syntax::Value;
use crate::syntax::substring::parse_string;

pub fn add_rule(reader: &mut Reader<'_>, rule: &Value, policy: &Value, kind: &str) {
    let Some(mutate) = rule.get("mutate") else {
        return;
    };
    let mut scope = MutationScope {
        included: filters(reader, rule.get("match")),
        excluded: filters(reader, rule.get("exclude")),
        is_conditional: rule.get("preconditions").is_some()
            || rule.get("celPreconditions").is_some(),
        spares_daemon_sets: rule
            .each("preconditions.all[]")
            .into_iter()
            .any(rules_out_daemon_sets),
    };
    if kind == "Policy" {
        let namespaces = texts_at(policy, "metadata.namespace");
        let own = ObjectFilter {
            asks_more: namespaces.is_empty(),
            namespaces,
            ..ObjectFilter::default()
        };
        scope
            .included
            .iter_mut()
            .for_each(|all| all.push(own.clone()));
    }
    if mutate.get("targets").is_some() {
        return add_unread(
            reader,
            mutate,
            &MutationScope {
                included: vec![Vec::new()],
                ..MutationScope::default()
            },
        );
    }
    if let Some(loops) = mutate.get("foreach") {
        add_unread(reader, loops, &scope);
    }
    if let Some(patch) = mutate.get("patchStrategicMerge") {
        let mut scope = scope.clone();
        scope.is_conditional |=
            !entries_named(patch, |key| key.ends_with(')') && !key.starts_with('+')).is_empty();
        add_merged(reader, patch, &[], false, &scope);
    }
    let Some(text) = mutate.get("patchesJson6902") else {
        return;
    };
    let Some(patch) = parse_string(reader.file, text).filter(Value::is_list) else {
        return add_unread(reader, text, &scope);
    };
    for operation in patch.items() {
        let steps: Vec<String> = operation
            .text_at("path")
            .unwrap_or_default()
            .split('/')
            .map(|step| step.replace("~1", "/").replace("~0", "~"))
            .collect();
        match operation.get("value").filter(|_| {
            steps.len() > 1 && matches!(operation.text_at("op"), Some("add" | "replace"))
        }) {
            Some(value) => FieldWrite {
                path: steps.iter().map(String::as_str).collect(),
                value,
                only_if_absent: false,
            }
            .add_to(reader, &scope),
            None => add_unread(reader, operation, &scope),
        }
    }
}

/// Whether the condition holds only where no owner is a DaemonSet. Either side may be the one that names the owners.
fn rules_out_daemon_sets(condition: &Value) -> bool {
    let texts = |field| {
        condition
            .get(field)
            .map(Value::spread)
            .unwrap_or_default()
            .iter()
            .filter_map(Value::raw)
    };
    let names_owners = |text: &str| text.contains("ownerReferences") && text.contains("kind");
    let compares = |owners, kind| {
        texts(owners).any(names_owners) && texts(kind).any(|text| text == "DaemonSet")
    };
    matches!(
        condition.text_at("operator"),
        Some("AllNotIn" | "NotIn" | "NotEquals")
    ) && (compares("key", "value") || compares("value", "key"))
}

/// Maps merge, a list of tolerations is replaced, and `+(key)` sets only what is absent.
fn add_merged(
    reader: &mut Reader<'_>,
    patch: &Value,
    above: &[&str],
    only_if_absent: bool,
    scope: &MutationScope,
) {
    for entry in patch.entries() {
        let added = entry
            .key
            .strip_prefix("+(")
            .and_then(|rest| rest.strip_suffix(')'));
        let key = added.unwrap_or(&entry.key);
        let (path, only_if_absent) = ([above, &[key]].concat(), only_if_absent || added.is_some());
        if entry.value.is_map() && !(key == "nodeSelector" && only_if_absent) && key != "affinity" {
            add_merged(reader, &entry.value, &path, only_if_absent, scope);
        } else if !key.ends_with(')') {
            FieldWrite {
                path,
                value: &entry.value,
                only_if_absent,
            }
            .add_to(reader, scope);
        }
    }
}

fn filters(reader: &Reader<'_>, block: Option<&Value>) -> Vec<Vec<ObjectFilter>> {
    let Some(block) = block.filter(|block| !block.is_empty()) else {
        return Vec::new();
    };
    let each = |list| {
        block
            .each(list)
            .into_iter()
            .map(|item| filter(reader, item))
    };
    match (block.get("any"), block.get("all")) {
        (Some(_), _) => each("any[]").map(|one| vec![one]).collect(),
        (None, Some(_)) => vec![each("all[]").collect()],
        (None, None) => vec![vec![filter(reader, block)]],
    }
}

fn filter(reader: &Reader<'_>, item: &Value) -> ObjectFilter {
    let kinds = texts_at(item, "resources.kinds");
    let operations = texts_at(item, "resources.operations");
    let is_set = |path| item.at(path).is_some_and(|field| !field.is_empty());
    let filter = ObjectFilter {
        kinds: kinds
            .iter()
            .filter_map(|kind| kind.rsplit('/').next())
            .map(str::to_owned)
            .collect(),
        names: [
            texts_at(item, "resources.names"),
            texts_at(item, "resources.name"),
        ]
        .concat(),
        namespaces: texts_at(item, "resources.namespaces"),
        labels: Vec::new(),
        asks_more: ["subjects", "roles", "clusterRoles", "resources.annotations"]
            .into_iter()
            .any(is_set)
            || !(operations.is_empty() || operations.iter().any(|operation| operation == "CREATE")),
    };
    filter_with_selectors(
        reader,
        item.at("resources.selector"),
        item.at("resources.namespaceSelector"),
        filter,
    )
}
