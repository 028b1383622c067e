//! RuntimeClasses, DeviceClasses and Namespaces, which add to other objects' pods.

use super::lists::TOLERATION_FIELDS;
use super::pod::placement::read_placement;
use super::pod::requests::amounts;
use super::pod::tolerations::read_tolerations;
use super::reader::Reader;
use crate::kube::{Namespace, Object, Placement, Requirement, RuntimeClass, Toleration};
use crate::syntax::substring::{parse_string, substring};
use crate::syntax::{Entry, Map, Value};

const DEFAULT_TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/defaultTolerations";
const PROJECT_SELECTOR: &str = "openshift.io/node-selector";
const NODE_SELECTORS: [&str; 2] = [
    "scheduler.alpha.kubernetes.io/node-selector",
    PROJECT_SELECTOR,
];

pub fn read_runtime_class(reader: &mut Reader<'_>, object: &Value) {
    let mut placement = match object.get("scheduling") {
        Some(scheduling) => read_placement(reader, scheduling),
        None => Placement::default(),
    };
    placement.requests = object
        .at("overhead.podFixed")
        .into_iter()
        .flat_map(amounts)
        .collect();
    if reader.is_applied()
        && let Some(name) = object.text_at("metadata.name")
    {
        reader.facts.push(Object::RuntimeClass(RuntimeClass {
            name: name.into(),
            placement,
        }));
    }
}

pub fn read_device_class(reader: &mut Reader<'_>, object: &Value) {
    if reader.is_applied()
        && let Some(name) = object.text_at("spec.extendedResourceName")
    {
        reader.facts.push(Object::DeviceClass(name.into()));
    }
}

/// PodTolerationRestriction uses Go's `encoding/json`, which ignores letter case in field names, and unknown fields.
fn as_go_decodes(toleration: &Value) -> Value {
    if !toleration.is_map() {
        return toleration.clone();
    }
    let mut fields = Map::default();
    for entry in toleration.entries() {
        if let Some(field) = TOLERATION_FIELDS
            .into_iter()
            .find(|field| field.eq_ignore_ascii_case(&entry.key))
        {
            fields.insert(Entry {
                key: field.into(),
                ..entry.clone()
            });
        }
    }
    Value::map(toleration.span, fields)
}

pub fn read_namespace(reader: &mut Reader<'_>, object: &Value) {
    let (Some(name), Some(annotations)) = (
        object.text_at("metadata.name"),
        object.at("metadata.annotations"),
    ) else {
        return;
    };
    let mut placement = Placement::default();
    if let Some(annotation) = annotations.get(DEFAULT_TOLERATIONS) {
        placement.tolerations = match parse_string(reader.file, annotation) {
            _ if annotation.is_empty() => Vec::new(),
            Some(list) => {
                read_tolerations(reader, &list.with_children(|_, item| as_go_decodes(item)))
            }
            None => vec![Toleration::default()],
        };
    }
    // Where a namespace has both, OpenShift passes over its own.
    if let Some(selector) = NODE_SELECTORS.iter().find_map(|key| annotations.get(key)) {
        let pairs = selector.raw().unwrap_or_default().split(',');
        for pair in pairs.filter(|pair| !pair.trim().is_empty()) {
            let span = substring(selector, pair).span;
            // Of two values for one key, the last counts.
            placement
                .node_selector
                .retain(|earlier| pair.split('=').next().map(str::trim) != Some(&earlier.key));
            placement.node_selector.push(match pair.split_once('=') {
                Some((key, value))
                    if !selector.is_unknown() && !key.ends_with('!') && !value.contains('=') =>
                {
                    Requirement::equals(key.trim(), Some(value.trim()), span)
                }
                _ => Requirement::unknown(span),
            });
        }
    }
    let adds_something = !placement.tolerations.is_empty() || !placement.node_selector.is_empty();
    if reader.is_applied() && adds_something {
        reader.facts.push(Object::Namespace(Namespace {
            name: name.into(),
            is_openshift_project: annotations.entry(PROJECT_SELECTOR).is_some(),
            placement,
        }));
    }
}
