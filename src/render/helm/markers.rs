//! Placement that is made only to be recognised in a render, and what is left of a pod's placement without it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value as Json, json};

use super::values::{marker, marker_in};
use crate::base::CollectMap;
use crate::facts::pod::field_names::REQUIRED;
use crate::kube::spellings::PlacementField;
use crate::kube::{Effects, Known, NODE_NAME, Placement, Requirement, Toleration};

/// A valid value for the field, which holds the marker with this number.
pub fn sample(field: PlacementField, number: usize) -> Json {
    let requirement = json!({"key": marker(number), "operator": "Exists"});
    match field {
        PlacementField::Tolerations => json!([requirement]),
        PlacementField::NodeSelector => json!({marker(number): "x"}),
        _ => {
            let term = json!({"weight": 1, "preference": {"matchExpressions": [requirement]}});
            json!({"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}})
        }
    }
}

pub fn set_at(layer: &mut Json, dotted: &str, value: Json) {
    let mut place = layer;
    for key in dotted.split('.') {
        if !place.is_object() && !place.is_null() {
            return;
        }
        place = &mut place[key];
    }
    *place = value;
}

/// The output, and what its words decode to. A value may end up in a Secret, from which a program makes pods.
pub fn searchable(output: &[u8]) -> String {
    let words = output.split(|byte| b" \"'\r\n".contains(byte));
    let decoded = words.filter_map(|word| BASE64_STANDARD.decode(word).ok());
    String::from_utf8_lossy(
        &std::iter::once(output.to_vec())
            .chain(decoded)
            .collect::<Vec<_>>()
            .concat(),
    )
    .into_owned()
}

/// The numbers of the markers in `tolerations`, in `nodeSelector` and in `affinity`.
pub fn found_in(placement: &Placement) -> [Vec<usize>; 3] {
    let keys = |requirements: &mut dyn Iterator<Item = &Requirement>| {
        requirements
            .filter_map(|wanted| marker_in(&wanted.key))
            .collect()
    };
    let terms = placement.preferred.iter().chain(&placement.required);
    [
        placement
            .tolerations
            .iter()
            .filter_map(|toleration| marker_in(toleration.key()))
            .collect(),
        keys(&mut placement.node_selector.iter()),
        keys(&mut terms.flat_map(|term| &term.requirements)),
    ]
}

/// The fields of a pod spec that keep it off nodes or let it on, without the markers.
pub fn unmarked_fields(placement: &Placement) -> Map<String, Json> {
    let is_real = |wanted: &&Requirement| {
        !wanted.is_unknown() && wanted.key != NODE_NAME && marker_in(&wanted.key).is_none()
    };
    let tolerations = placement
        .tolerations
        .iter()
        .filter(|own| own.is_certain() && marker_in(own.key()).is_none());
    let labels = placement
        .node_selector
        .iter()
        .filter(is_real)
        .filter_map(|wanted| Some((wanted.key.to_string(), wanted.only_value()?.into())));
    let expression = |wanted: &Requirement| {
        without_blanks([
            ("key", json!(*wanted.key)),
            ("operator", json!(wanted.operator.name())),
            (
                "values",
                wanted.values.iter().map(|value| value.as_str()).collect(),
            ),
        ])
    };
    let terms = placement.required.iter().map(|term| {
        term.requirements
            .iter()
            .filter(is_real)
            .map(expression)
            .collect::<Vec<_>>()
    });
    let terms: Vec<Json> = terms
        .filter(|all| !all.is_empty())
        .map(|all| json!({"matchExpressions": all}))
        .collect();
    let affinity = (!terms.is_empty())
        .then(|| json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}));
    without_blanks([
        ("tolerations", tolerations.map(as_written).collect()),
        ("nodeSelector", Json::Object(labels.collect_map())),
        ("affinity", affinity.into()),
    ])
}

fn as_written(toleration: &Toleration) -> Json {
    let effect = match toleration.effects {
        Known::Is(Effects::Only(effect)) => effect.name(),
        _ => "",
    };
    let operator = toleration
        .operator
        .get()
        .map(|operator| format!("{operator:?}"))
        .filter(|operator| operator != "Equal");
    let fields = [
        ("key", json!(toleration.key())),
        ("operator", json!(operator)),
        ("value", json!(toleration.value.as_deref())),
        ("effect", json!(effect)),
        ("tolerationSeconds", json!(toleration.seconds)),
    ];
    without_blanks(fields).into()
}

fn without_blanks<const N: usize>(fields: [(&str, Json); N]) -> Map<String, Json> {
    let blanks = [Json::Null, json!(""), json!([]), json!({})];
    fields
        .into_iter()
        .filter(|(_, value)| !blanks.contains(value))
        .map(|(key, value)| (key.to_owned(), value))
        .collect_map()
}
