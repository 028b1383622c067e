//! Lists of tolerations and taints in places whose schema is not known. Their findings are at most warnings.

use super::effect::{Spelling, read_effect, resembles_effect};
use super::fields::{check_record, read_string};
use super::pod::tolerations::read_toleration;
use super::reader::Reader;
use crate::base::rule::Confidence;
use crate::base::{Rule, words};
use crate::kube::Effect;
use crate::syntax::substring::substring;
use crate::syntax::{Entry, Map, Value};

pub const TOLERATION_FIELDS: [&str; 5] =
    ["key", "operator", "value", "effect", "tolerationSeconds"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListKind {
    Tolerations,
    Taints,
}

impl ListKind {
    /// What a key such as `extraTolerations`, `node_taints` or `taint` holds.
    pub fn of_key(key: &str) -> Option<Self> {
        let singular = key.strip_suffix(['s', 'S']).unwrap_or(key);
        let ends_in = |word: &str| {
            let start = singular.len().saturating_sub(word.len());
            singular.as_bytes()[start..].eq_ignore_ascii_case(word.as_bytes())
        };
        if ends_in("toleration") {
            return Some(Self::Tolerations);
        }
        ends_in("taint").then_some(Self::Taints)
    }
}

/// Checks whatever in `value` looks like a toleration or a taint, and passes over the rest.
pub fn check_list(reader: &mut Reader<'_>, kind: ListKind, value: &Value) {
    reader.no_surer_than(Confidence::Likely, |reader| {
        reader.as_values(|reader| check_items(reader, kind, value, 0))
    });
}

/// A list may stand in a map from each component or pool.
fn check_items(reader: &mut Reader<'_>, kind: ListKind, node: &Value, depth: usize) {
    if let Some(text) = node.raw() {
        if text.contains(':') && !reader.is_repeat(node) {
            check_taint_strings(reader, node);
        }
        return;
    }
    if !is_item(node) {
        if depth < 2 {
            for child in node.children() {
                check_items(reader, kind, child, depth + 1);
            }
        }
        return;
    }
    reader.mark_checked(node.span);
    if is_blank(node) || has_foreign_effect(node) {
        return;
    }
    match kind {
        ListKind::Tolerations => {
            read_toleration(reader, &in_kubernetes_terms(node));
        }
        ListKind::Taints => check_taint(reader, node),
    }
}

/// Other programs use these words too, so only a map with the usual fields counts.
fn is_item(node: &Value) -> bool {
    let scalar = |name| node.is_map().then(|| node.field(name)?.raw()).flatten();
    scalar("key").is_some()
        || scalar("operator").is_some()
        || scalar("effect").is_some_and(resembles_effect)
}

/// Charts and examples leave an item blank for the reader to fill in.
pub fn is_blank(item: &Value) -> bool {
    let has_blank_key = item.entry("key").is_some_and(|key| key.value.is_empty());
    item.is_empty() || (has_blank_key && item.text_at("operator") != Some("Exists"))
}

/// Devices and clusters have taints too, with effects of their own, and a reference may list all the choices.
pub fn has_foreign_effect(item: &Value) -> bool {
    let effect = item.field_text("effect").unwrap_or_default();
    matches!(effect, "None" | "EFFECT_UNSPECIFIED" | "string")
        || effect.contains("Select")
        || effect.contains(['|', '/', ','])
}

/// Whatever reads the list may rename fields, or have more of its own. A near miss of a field stays, to be reported.
fn in_kubernetes_terms(item: &Value) -> Value {
    let mut fields = Map::default();
    for entry in item.entries() {
        let is_respelled = |field: &&str| words::folded(field).eq(words::folded(&entry.key));
        if let Some(field) = TOLERATION_FIELDS.into_iter().find(is_respelled) {
            fields.insert(Entry {
                key: field.into(),
                ..entry.clone()
            });
        } else if misspelled_field(&entry.key).is_some() {
            fields.insert(entry.clone());
        }
    }
    Value::map(item.span, fields)
}

fn misspelled_field(key: &str) -> Option<&'static str> {
    words::closest(key, TOLERATION_FIELDS)
}

fn check_taint(reader: &mut Reader<'_>, item: &Value) {
    let rule = Rule::INVALID_TAINT;
    let item = in_kubernetes_terms(item);
    if !check_record(reader, &item, &TOLERATION_FIELDS, rule, "a taint") {
        return;
    }
    read_string(reader, item.get("key"), rule, "a taint's key");
    read_string(reader, item.get("value"), rule, "a taint's value");
    if let Some(effect) = item.get("effect").filter(|effect| !effect.is_empty()) {
        read_effect(reader, effect, Spelling::Any, Effect::NoSchedule);
    }
}

/// Checks the effect of each `key=value:Effect` in a string. Such a list may as well hold bare keys.
pub fn check_taint_strings(reader: &mut Reader<'_>, string: &Value) {
    let text = string.raw().unwrap_or_default();
    if text.trim_end().contains('\n') {
        return;
    }
    for effect in effects_in(text) {
        read_effect(
            reader,
            &substring(string, effect),
            Spelling::Any,
            Effect::NoSchedule,
        );
    }
}

/// Each word after a colon that was evidently meant as an effect.
pub fn effects_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(':').skip(1).filter_map(|rest| {
        let end = rest
            .find(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '_' | '-'))
            .unwrap_or(rest.len());
        let word = rest[..end].trim_end_matches(['-', '_']);
        let goes_on = rest[end..].starts_with(['$', '{', '%', '*', '…']);
        (!goes_on && resembles_effect(word)).then_some(word)
    })
}
