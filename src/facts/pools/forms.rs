//! Brings labels and taints from the forms in which tools take them into those of Kubernetes.

use super::building::{
    add_label_strings, add_labels, add_taint_map, add_taint_strings, add_taints,
    mark_labels_unknown,
};
use crate::base::words;
use crate::facts::effect::Spelling;
use crate::facts::reader::Reader;
use crate::kube::{Effect, Pool};
use crate::syntax::substring::substring;
use crate::syntax::{ScalarType, Value};

/// A map, a list of `key=value`, or a list of `{key, value}`.
pub fn add_labels_of_any_form(pool: &mut Pool, labels: Option<&Value>) {
    let Some(labels) = labels else { return };
    if labels.is_map() {
        return add_labels(pool, Some(labels));
    }
    for item in labels.spread() {
        match item.field("key|name").filter(|_| item.is_map()) {
            Some(key) => match key.coerced() {
                Some(text) => pool.set_label(
                    text,
                    item.get("value").map_or(Some(""), Value::coerced),
                    key.span,
                ),
                None => mark_labels_unknown(pool, key),
            },
            None => add_label_strings(pool, Some(item)),
        }
    }
}

/// Strings, objects, a map of objects, or a map from each key to `value:Effect`.
pub fn add_taints_of_any_form(
    reader: &mut Reader<'_>,
    pool: &mut Pool,
    taints: &Value,
    spelling: Spelling,
) {
    if taints
        .spread()
        .iter()
        .all(|item| item.kind() == Some(ScalarType::Text))
    {
        return add_taint_strings(reader, pool, Some(taints));
    }
    let is_object = |item: &Value| item.entry("key").is_some();
    let items: Vec<&Value> = match taints.is_map() {
        true if is_object(taints) => vec![taints],
        true if taints.children().all(is_object) => {
            taints.children().chain(taints.rest()).collect()
        }
        true => return add_taint_map(reader, pool, Some(taints)),
        false => taints.spread().iter().collect(),
    };
    add_taints(
        reader,
        pool,
        Some(&Value::list(
            taints.span,
            items.into_iter().map(with_plain_effect),
        )),
        spelling,
    );
}

/// hetzner-k3s has the effect at the end of the value, and the CDK takes a member of an enum.
fn with_plain_effect(taint: &Value) -> Value {
    let joined = taint
        .get("value")
        .and_then(|value| Some((value, value.text()?.rsplit_once(':')?)));
    match (taint.entry("effect").map(|entry| &entry.value), joined) {
        (None, Some((whole, (value, effect)))) => taint.with_fields([
            ("value", substring(whole, value)),
            ("effect", substring(whole, effect)),
        ]),
        (Some(effect), _) if effect.is_unknown() => {
            let member = effect
                .raw()
                .and_then(|text| text.rsplit('.').next())
                .unwrap_or_default();
            let named = Effect::ALL
                .into_iter()
                .find(|own| words::folded(own.name()).eq(words::folded(member)));
            named.map_or(taint.clone(), |own| {
                taint.with_fields([("effect", Value::string(effect.span, own.name()))])
            })
        }
        _ => taint.clone(),
    }
}
