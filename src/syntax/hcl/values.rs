//! Terraform's view of a value in the tree.

use tiny_sort::stable::sort_by_key;

use crate::base::Span;
use crate::syntax::budget::Budget;
use crate::syntax::value::{Entry, ScalarType, Value};

/// Whether nothing in it, at any depth, is unknown.
pub fn is_known(node: &Value) -> bool {
    node.rest().is_none() && !is_heredoc(node) && node.children().all(is_known)
}

/// A heredoc keeps its markers, so that its text can be read in place.
pub fn is_heredoc(node: &Value) -> bool {
    let Some(text) = node.raw().and_then(|text| text.strip_prefix("<<")) else {
        return false;
    };
    let mut lines = text.trim_start_matches('-').lines().map(str::trim);
    lines
        .next()
        .is_some_and(|marker| lines.next_back() == Some(marker))
}

pub fn is_string(node: &Value) -> bool {
    node.kind() == Some(ScalarType::Text)
}

/// A number or a boolean as a string, and any other value as it is.
pub fn as_string(node: &Value) -> Value {
    match node.coerced() {
        Some(text) => Value::string(node.span, text),
        None => node.clone(),
    }
}

/// The items of a list, a set or a map have one type, which is that of a string if any of them is one.
pub fn unified(collection: &Value) -> Value {
    let has_string = collection.children().any(is_string);
    collection.with_children(|_, child| {
        if has_string {
            as_string(child)
        } else {
            child.clone()
        }
    })
}

/// Without repeats, and in Terraform's order. With unknown parts the items stay as they are, which is enough for a loop.
pub fn set_of(list: &Value, budget: &Budget) -> Option<Value> {
    if !list.is_list() {
        return Some(list.clone());
    }
    if !is_known(list) {
        return Some(Value::set(list.span, list.items().to_vec()));
    }
    let mut items = distinct(list, budget)?;
    items.sort_by_cached_key(|item| match item.raw() {
        Some(_) if !is_string(item) => (integer_of(item), item.raw().map(str::to_owned)),
        Some(text) => (None, Some(text.to_owned())),
        None => (None, Some(sorted_json(item))),
    });
    Some(Value::set(list.span, items))
}

/// An unknown item may come anywhere in a set's order.
pub fn has_unknown_order(node: &Value) -> bool {
    node.is_set() && node.items().len() > 1 && !is_known(node)
}

pub fn distinct(list: &Value, budget: &Budget) -> Option<Vec<Value>> {
    budget.spend_on_search(list.items().len().pow(2))?;
    let mut kept: Vec<Value> = Vec::new();
    for item in unified(list).items() {
        if !kept.iter().any(|earlier| earlier.same_as(item)) {
            kept.push(item.clone());
        }
    }
    Some(kept)
}

fn sorted_json(value: &Value) -> String {
    let mut json = value.to_json();
    json.sort_all_objects();
    json.to_string()
}

pub fn string_of(node: &Value) -> Option<&str> {
    node.coerced().filter(|_| !is_heredoc(node))
}

/// The items of a list whose length is known. An unknown item may stand for several, as after `concat`.
pub fn items_of(node: &Value) -> Option<&[Value]> {
    let has_gap = node
        .items()
        .iter()
        .any(|item| item.kind() == Some(ScalarType::Unknown));
    (node.is_list() && !has_gap).then(|| node.items())
}

/// The entries of a map whose keys are known, in Terraform's order.
pub fn entries_of(node: &Value) -> Option<Vec<&Entry>> {
    let mut entries: Vec<&Entry> = node.entries().iter().collect();
    sort_by_key(&mut entries, |entry| &entry.key);
    (node.is_map() && node.rest().is_none()).then_some(entries)
}

pub fn integer_of(node: &Value) -> Option<i64> {
    node.coerced()?.parse().ok()
}

pub fn integer(span: Span, value: i64) -> Value {
    Value::scalar(span, ScalarType::Number(value as f64), value.to_string())
}

/// The text that `jsonencode` gives.
pub fn json_text(value: &Value, span: Span) -> Option<Value> {
    if !is_known(value) {
        return None;
    }
    let text = sorted_json(value)
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026");
    Some(Value::string(span, text))
}
