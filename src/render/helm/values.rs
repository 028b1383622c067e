//! Helm values as trees: how layers merge, and how a few leaves are overridden for a probe.

use serde_json::Value as Json;

use crate::render::location::Step;
use crate::syntax::{Entry, Map, ScalarType, Value};

/// Maps merge, and everything else is replaced.
pub fn merge(base: &Value, over: &Value) -> Value {
    if !base.is_map() || !over.is_map() {
        return over.clone();
    }
    let mut merged = Map::default();
    merged.extend(base);
    for entry in over.entries() {
        let value = base.entry(&entry.key).map_or_else(
            || entry.value.clone(),
            |earlier| merge(&earlier.value, &entry.value),
        );
        merged.insert(Entry {
            value,
            ..entry.clone()
        });
    }
    Value::map(over.span, merged)
}

/// A null for each entry of `defaults` that `values` lack. Helm drops a key that is given as null.
pub fn unsetting(defaults: &Value, values: &Value) -> Value {
    let mut nulls = Vec::new();
    for Entry { key, value, .. } in defaults.entries() {
        match values.entry(key) {
            None => nulls.push((key.clone(), Value::scalar(value.span, ScalarType::Null, ""))),
            Some(own) if own.value.is_map() && value.is_map() => {
                nulls.push((key.clone(), unsetting(value, &own.value)))
            }
            Some(_) => {}
        }
    }
    Value::record(values.span, nulls)
}

/// A text that no chart has, and that is valid as a key, a value and a name.
pub fn marker(number: usize) -> String {
    format!("taintlint{number}probe")
}

pub fn marker_in(text: &str) -> Option<usize> {
    text.split_once("taintlint")?
        .1
        .split_once("probe")?
        .0
        .parse()
        .ok()
}

/// The steps to each scalar and each empty collection.
pub fn leaves(tree: &Value) -> Vec<Vec<Step<'_>>> {
    fn collect<'n>(node: &'n Value, steps: &mut Vec<Step<'n>>, found: &mut Vec<Vec<Step<'n>>>) {
        if node.children().next().is_none() && !steps.is_empty() {
            found.push(steps.clone());
        }
        for step in Step::all_from(node) {
            steps.push(step);
            collect(step.node(), steps, found);
            steps.pop();
        }
    }
    let mut found = Vec::new();
    collect(tree, &mut Vec::new(), &mut found);
    found
}

/// Sets one leaf in a layer of overrides. A list on the way is copied whole, since Helm does not merge lists.
pub fn set_leaf(layer: &mut Json, steps: &[Step<'_>], value: Json) {
    let mut place = layer;
    for step in steps {
        place = match *step {
            Step::Entry(entry) if place.is_object() || place.is_null() => {
                &mut place[entry.key.as_str()]
            }
            Step::Item(index, _) if place.get(index).is_some() => &mut place[index],
            _ => return,
        };
        if place.is_null() && step.node().is_list() {
            *place = step.node().to_json();
        }
    }
    *place = value;
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::Span;
    use crate::syntax::{Region, yaml};

    fn tree(text: &str) -> Value {
        yaml::parse_first(Region::pinned(text, Span::default()))
            .unwrap()
            .unwrap()
    }

    #[test]
    fn maps_merge_and_lists_are_replaced() {
        let merged = merge(&tree("a: {b: 1, c: [1, 2]}"), &tree("a: {c: [3], d: 4}"));
        assert_eq!(merged.to_json(), json!({"a": {"b": 1, "c": [3], "d": 4}}));
    }

    #[test]
    fn a_marker_in_a_list_brings_the_rest_of_the_list_along() {
        let values = tree("other: 1\nlist: [{key: a}, {key: b}]");
        let mut layer = Json::Null;
        set_leaf(
            &mut layer,
            leaves(&values).last().unwrap(),
            marker(7).into(),
        );
        assert_eq!(layer, json!({"list": [{"key": "a"}, {"key": marker(7)}]}));
        assert_eq!(marker_in(&layer.to_string()), Some(7));
    }
}
