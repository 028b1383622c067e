//! The keys and values of taints and node labels, from the inventory.

use std::collections::BTreeSet;

use gen_lsp_types::{CompletionItem, CompletionItemKind, TextEdit};
use serde_json::json;

use super::cursor::Spot;
use super::positions::Positions;
use crate::base::{SortedMap, words};
use crate::kube::{Effect, NODE_NAME, Operator, Pool};
use crate::report::escape_for_terminal;
use crate::syntax::scalar;

/// What belongs at the cursor. A value is that of a key, where the file gives one.
enum CompletionKind<'s> {
    TaintKey,
    TaintValue(Option<&'s str>),
    TaintEffect(Option<&'s str>),
    LabelKey,
    LabelValue(Option<&'s str>),
}

pub fn complete(
    spot: &Spot,
    pools: &[&Pool],
    positions: &Positions,
    is_json: bool,
) -> Vec<CompletionItem> {
    let Some(wanted) = wanted_at(spot) else {
        return Vec::new();
    };
    let mut carriers: SortedMap<&str, BTreeSet<&str>> = SortedMap::default();
    for pool in pools {
        for text in choices(&wanted, pool)
            .into_iter()
            .filter(|text| !text.is_empty())
        {
            carriers.entry(text).or_default().insert(&pool.name);
        }
    }
    // With no pool to tell, any effect may be meant.
    if carriers.is_empty() && matches!(wanted, CompletionKind::TaintEffect(_)) {
        carriers.extend(Effect::ALL.map(|effect| (effect.name(), BTreeSet::new())));
    }
    let range = positions.range(spot.range.clone());
    let items = carriers.into_iter().map(|(text, pools)| {
        let written = if spot.is_quoted {
            text.to_owned()
        } else if is_json {
            json!(text).to_string()
        } else {
            scalar::written(text)
        };
        CompletionItem {
            label: text.to_owned(),
            kind: Some(CompletionItemKind::Value),
            detail: Some(escape_for_terminal(&words::some_of(&pools, pools.len()))),
            text_edit: Some(
                TextEdit {
                    range,
                    new_text: written,
                }
                .into(),
            ),
            ..CompletionItem::default()
        }
    });
    items.collect()
}

/// Charts have such keys as `extraTolerations` and `workerNodeSelector`.
fn is_named(key: &str, field: &str) -> bool {
    words::folded(key).collect::<String>().ends_with(field)
}

fn wanted_at(spot: &Spot) -> Option<CompletionKind<'_>> {
    let keys: Vec<&str> = spot.keys.iter().map(String::as_str).collect();
    let subject = spot.subject.as_deref();
    let is_selector = |key| is_named(key, "nodeselector");
    let selects_nodes =
        |key| is_selector(key) || ["nodeSelectorTerms", "preference"].contains(&key);
    match keys[..] {
        [.., last] if is_selector(last) && !spot.is_value => Some(CompletionKind::LabelKey),
        [.., above, "matchLabels"] if is_selector(above) && !spot.is_value => {
            Some(CompletionKind::LabelKey)
        }
        _ if spot.is_key => None,
        [.., above, field] if is_named(above, "tolerations") => match field {
            "key" => Some(CompletionKind::TaintKey),
            "value" => Some(CompletionKind::TaintValue(subject)),
            "effect" => Some(CompletionKind::TaintEffect(subject)),
            _ => None,
        },
        [.., above, key] | [.., above, "matchLabels", key] if is_selector(above) => {
            Some(CompletionKind::LabelValue(Some(key)))
        }
        [.., above, "matchExpressions", "key"] if selects_nodes(above) => {
            Some(CompletionKind::LabelKey)
        }
        [.., above, "matchExpressions", "values"] if selects_nodes(above) => {
            Some(CompletionKind::LabelValue(subject))
        }
        [.., "topologyKey"] => Some(CompletionKind::LabelKey),
        _ => None,
    }
}

fn choices<'p>(wanted: &CompletionKind<'_>, pool: &'p Pool) -> Vec<&'p str> {
    let taints = |key: Option<&str>| {
        let all = pool.taints.iter();
        all.filter(|taint| key.is_none_or(|key| taint.key == key))
            .collect::<Vec<_>>()
    };
    match *wanted {
        CompletionKind::TaintKey => pool.taints.iter().map(|taint| taint.key.as_str()).collect(),
        CompletionKind::TaintValue(key) => taints(key)
            .iter()
            .filter_map(|taint| taint.value.as_deref())
            .collect(),
        CompletionKind::TaintEffect(key) => taints(key)
            .iter()
            .map(|taint| taint.effect.name())
            .collect(),
        CompletionKind::LabelKey => labels(pool).map(|(key, _)| key).collect(),
        CompletionKind::LabelValue(wanted) => labels(pool)
            .filter(|(key, _)| wanted.is_none_or(|wanted| *key == wanted))
            .filter_map(|(_, value)| value)
            .collect(),
    }
}

/// With those that differ from node to node.
fn labels(pool: &Pool) -> impl Iterator<Item = (&str, Option<&str>)> {
    let fixed = pool
        .labels
        .iter()
        .map(|(key, label)| (key.as_str(), label.value.as_deref()));
    let listed = pool
        .requirements
        .iter()
        .filter(|requirement| requirement.operator == Operator::In);
    let varying = listed.flat_map(|requirement| {
        requirement
            .values
            .iter()
            .map(|value| (requirement.key.as_str(), Some(value.as_str())))
    });
    fixed.chain(varying).filter(|(key, _)| *key != NODE_NAME)
}
