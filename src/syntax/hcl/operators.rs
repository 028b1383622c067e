//! Comparisons, arithmetic, and the items that a loop runs over.

use hcl_edit::expr::BinaryOperator;
use tiny_sort::stable::sort_by;

use super::values::{integer, integer_of, is_known};
use crate::syntax::value::{ScalarType, Value};

/// An unknown item of a list may stand for several, as after `concat`.
pub fn first_unknown(collection: &Value) -> Option<&Value> {
    collection.rest().or_else(|| {
        collection
            .items()
            .iter()
            .find(|item| item.kind() == Some(ScalarType::Unknown))
    })
}

/// The keys of a set are its values.
pub fn pairs(collection: &Value) -> Option<Vec<(Value, Value)>> {
    let key_of = |index: usize, item: &Value| {
        if collection.is_set() {
            item.clone()
        } else {
            integer(item.span, index as i64)
        }
    };
    let indexed = collection
        .items()
        .iter()
        .enumerate()
        .map(|(index, item)| (key_of(index, item), item.clone()));
    let keyed = collection.entries().iter().map(|entry| {
        (
            Value::string(entry.key_span, entry.key.clone()),
            entry.value.clone(),
        )
    });
    first_unknown(collection)
        .is_none()
        .then(|| indexed.chain(keyed).collect())
}

/// The pairs in the order of a `for`.
pub fn sorted_pairs(collection: &Value) -> Option<Vec<(Value, Value)>> {
    let mut pairs = pairs(collection)?;
    if collection.is_map() {
        sort_by(&mut pairs, |(one, _), (other, _)| {
            one.raw().cmp(&other.raw())
        });
    }
    Some(pairs)
}

/// A list never equals a tuple, nor a map an object, and the tree does not tell those apart.
fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    let is_collection = |node: &Value| node.kind().is_none();
    if (left.is_null() && is_collection(right)) || (right.is_null() && is_collection(left)) {
        return Some(false);
    }
    if !is_known(left) || !is_known(right) {
        return None;
    }
    let is_same = left.same_as(right);
    (!is_same || !is_collection(left)).then_some(is_same)
}

/// Only with whole numbers.
pub fn calculate(operator: BinaryOperator, left: &Value, right: &Value) -> Option<i64> {
    let left = integer_of(left)?;
    let right = integer_of(right)?;
    match operator {
        BinaryOperator::Plus => left.checked_add(right),
        BinaryOperator::Minus => left.checked_sub(right),
        BinaryOperator::Mul => left.checked_mul(right),
        BinaryOperator::Div if left.checked_rem(right)? == 0 => left.checked_div(right),
        BinaryOperator::Mod => left.checked_rem(right),
        _ => None,
    }
}

pub fn compare(operator: BinaryOperator, left: &Value, right: &Value) -> Option<bool> {
    let truths = [left.as_bool(), right.as_bool()];
    let order = || {
        left.coerced()?
            .parse::<f64>()
            .ok()?
            .partial_cmp(&right.coerced()?.parse().ok()?)
    };
    match operator {
        BinaryOperator::And if truths.contains(&Some(false)) => Some(false),
        BinaryOperator::Or if truths.contains(&Some(true)) => Some(true),
        BinaryOperator::And | BinaryOperator::Or => truths[0].and(truths[1]),
        BinaryOperator::Eq => are_equal(left, right),
        BinaryOperator::NotEq => are_equal(left, right).map(|is_equal| !is_equal),
        BinaryOperator::Greater => order().map(|order| order.is_gt()),
        BinaryOperator::GreaterEq => order().map(|order| order.is_ge()),
        BinaryOperator::Less => order().map(|order| order.is_lt()),
        BinaryOperator::LessEq => order().map(|order| order.is_le()),
        _ => None,
    }
}
