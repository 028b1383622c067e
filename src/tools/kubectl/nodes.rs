//! Node objects.

use crate::base::{CollectMap, Finding, Rule, Str};
use crate::facts::effect::Spelling;
use crate::facts::fields::report_repeated_keys;
use crate::facts::pod::requests::amounts;
use crate::facts::pools::building::{add_labels, add_taints, pool_of_object};
use crate::facts::{Holds, Input, ObjectReader, Reader};
use crate::kube::{OtherLabels, Platform, Pool, keys};
use crate::syntax::Value;

pub const INPUTS: &[Input] = &[Input::Object(
    Holds::Pools,
    ObjectReader {
        groups: &[""],
        kinds: &["Node"],
        read,
    },
)];

const PLATFORM_PREFIXES: [(&str, Platform); 4] = [
    ("eks.amazonaws.com/", Platform::Eks),
    ("alpha.eksctl.io/", Platform::Eks),
    ("cloud.google.com/gke-", Platform::Gke),
    ("kubernetes.azure.com/", Platform::Aks),
];

fn read(reader: &mut Reader<'_>, object: &Value, _: &str) {
    let mut pool = pool_of_node(reader, object);
    if pool.labels.contains_key(keys::HOSTNAME) && pool.other_labels == OtherLabels::Platform {
        pool.other_labels = OtherLabels::None;
    }
    pool.group_marks = group_marks(object, &pool);
    reader.add(pool);
}

fn group_marks(node: &Value, pool: &Pool) -> Vec<(Str, Str)> {
    let maps = ["metadata.labels", "metadata.annotations"].map(|path| node.at(path));
    let entries = maps.into_iter().flatten().flat_map(Value::entries);
    let entries = entries.map(|entry| (&entry.key, entry.value.raw().unwrap_or_default()));
    let marks = entries.chain(pool.taints.iter().map(|taint| (&taint.key, "")));
    let marks = marks.filter(|(key, _)| keys::shows_node_group(key));
    marks
        .map(|(key, value)| (key.clone(), value.into()))
        .collect()
}

/// An object that shows only some of what the node has.
pub fn read_node_patch(reader: &mut Reader<'_>, object: &Value) {
    let pool = pool_of_node(reader, object);
    reader.add(Pool {
        is_excerpt: true,
        other_labels: OtherLabels::Any,
        ..pool
    });
}

fn pool_of_node(reader: &mut Reader<'_>, object: &Value) -> Pool {
    let mut pool = Pool {
        is_node: object.text_at("metadata.name").is_some(),
        count: Some(1),
        ..pool_of_object(object)
    };
    add_labels(&mut pool, object.at("metadata.labels"));
    add_taints(
        reader,
        &mut pool,
        object.at("spec.taints"),
        Spelling::Kubernetes,
    );
    report_misplaced_taints(reader, object);
    if let Some(entry) = object
        .get("status")
        .and_then(|status| status.entry("allocatable"))
    {
        pool.allocatable = amounts(&entry.value)
            .map(|request| (request.resource, request.amount))
            .collect_map();
        pool.allocatable_span = entry.key_span;
    }
    let has_label_under = |prefix: &str| pool.labels.keys().any(|key| key.starts_with(prefix));
    pool.platform = PLATFORM_PREFIXES
        .iter()
        .find(|(prefix, _)| has_label_under(prefix))
        .map(|(_, platform)| *platform);
    pool.provisioner = pool.labels.keys().find_map(|key| keys::names_pools_of(key));
    pool
}

fn report_misplaced_taints(reader: &mut Reader<'_>, object: &Value) {
    let spec = object.get("spec");
    report_repeated_keys(reader, spec.unwrap_or(object), |key| key == "taints");
    let wrong_places = [
        (Some(object), "taints"),
        (object.get("metadata"), "taints"),
        (spec, "taint"),
        (spec, "Taints"),
        (spec, "tolerations"),
    ];
    for (holder, key) in wrong_places {
        if let Some(entry) = holder.and_then(|holder| holder.entry(key))
            && entry.value.is_list()
        {
            reader.report(
                Finding::new(
                    Rule::MISPLACED_FIELD,
                    entry.key_span,
                    format!("a Node has no field `{key}` here"),
                )
                .label("taints nothing")
                .help("write it as `taints` under `spec`"),
            );
        }
    }
}
