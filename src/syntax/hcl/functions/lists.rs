//! Functions on lists.

use tiny_sort::stable::sort_by;

use crate::base::Span;
use crate::syntax::budget::Budget;
use crate::syntax::hcl::values::{
    as_string, distinct, has_unknown_order, integer, integer_of, is_known, items_of, string_of,
    unified,
};
use crate::syntax::value::{ScalarType, Value};

/// Terraform's own limit on `range`.
const MAX_RANGE_LENGTH: i64 = 1024;

pub fn call(name: &str, arguments: &[Value], span: Span, budget: &Budget) -> Option<Value> {
    let needs_order = matches!(
        name,
        "concat" | "element" | "slice" | "index" | "coalescelist"
    );
    if (needs_order && arguments.iter().any(Value::is_set))
        || arguments.iter().any(has_unknown_order)
    {
        return None;
    }
    Some(match (name, arguments) {
        ("tolist", [list]) => unified(list),
        ("concat", _) => Value::list(span, arguments.iter().flat_map(Value::spread).cloned()),
        ("flatten", [list]) if list.is_list() => Value::list(span, flattened(list)),
        ("distinct", [list]) if is_known(list) => Value::list(span, distinct(list, budget)?),
        ("sort", [list]) if is_known(list) => {
            let mut items: Vec<Value> = list.items().iter().map(as_string).collect();
            sort_by(&mut items, |one, other| one.raw().cmp(&other.raw()));
            Value::list(span, items)
        }
        ("reverse", [list]) => Value::list(span, items_of(list)?.iter().rev().cloned()),
        ("compact", [list]) if is_known(list) => Value::list(
            span,
            list.items()
                .iter()
                .filter(|item| !item.is_empty())
                .map(as_string),
        ),
        ("coalescelist", _) => {
            let first = arguments.iter().find(|list| !list.is_empty())?;
            items_of(first).map(|_| first.clone())?
        }
        ("element", [list, index]) => {
            let items = items_of(list)?;
            items[position(index)?.checked_rem(items.len())?].clone()
        }
        ("slice", [list, start, end]) => Value::list(
            span,
            items_of(list)?
                .get(position(start)?..position(end)?)?
                .to_vec(),
        ),
        ("one", [list]) => match items_of(list)? {
            [] => Value::scalar(span, ScalarType::Null, ""),
            [only] => only.clone(),
            _ => return None,
        },
        ("range", [end]) => range(0, integer_of(end)?, span)?,
        ("range", [start, end]) => range(integer_of(start)?, integer_of(end)?, span)?,
        ("length", [value]) => integer(span, length(value)?.try_into().ok()?),
        ("contains", [list, value]) if is_known(list) && is_known(value) => {
            Value::boolean(span, list.items().iter().any(|item| item.same_as(value)))
        }
        ("index", [list, value]) if is_known(list) && is_known(value) => integer(
            span,
            list.items()
                .iter()
                .position(|item| item.same_as(value))?
                .try_into()
                .ok()?,
        ),
        ("alltrue", [list]) => Value::boolean(span, !truths(list)?.contains(&false)),
        ("anytrue", [list]) => Value::boolean(span, truths(list)?.contains(&true)),
        _ => return None,
    })
}

fn position(node: &Value) -> Option<usize> {
    integer_of(node)?.try_into().ok()
}

fn truths(list: &Value) -> Option<Vec<bool>> {
    items_of(list)?.iter().map(Value::as_bool).collect()
}

fn flattened(node: &Value) -> Vec<Value> {
    if node.is_list() {
        node.items().iter().flat_map(flattened).collect()
    } else {
        vec![node.clone()]
    }
}

fn range(start: i64, end: i64, span: Span) -> Option<Value> {
    let is_short = (0..=MAX_RANGE_LENGTH).contains(&end.checked_sub(start)?);
    is_short.then(|| Value::list(span, (start..end).map(|number| integer(span, number))))
}

fn length(value: &Value) -> Option<usize> {
    if value.is_map() {
        return value.rest().is_none().then(|| value.entries().len());
    }
    if value.is_list() {
        return Some(items_of(value)?.len());
    }
    // Terraform counts grapheme clusters.
    string_of(value)
        .filter(|text| text.is_ascii() && !text.contains('\r'))
        .map(str::len)
}
