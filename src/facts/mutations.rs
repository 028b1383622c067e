//! What a policy engine does to a pod's placement by writing a value at a path.

use super::pod::field_names::PLACEMENT_FIELDS;
use super::pod::label_selector::read_label_selector;
use super::pod::placement::read_node_selector;
use super::pod::tolerations::read_tolerations;
use super::reader::Reader;
use crate::base::words;
use crate::kube::mutation::{Mutation, MutationScope, ObjectFilter, PlacementChange};
use crate::kube::{Object, Operator, Requirement};
use crate::syntax::Value;

/// A write to an object, in the terms that the engines share.
pub struct FieldWrite<'v> {
    /// The keys from the top of the object. A last `-` appends to a list.
    pub path: Vec<&'v str>,
    pub value: &'v Value,
    pub only_if_absent: bool,
}

impl FieldWrite<'_> {
    pub fn add_to(&self, reader: &mut Reader<'_>, scope: &MutationScope) {
        let Some(start) = self
            .path
            .iter()
            .position(|key| PLACEMENT_FIELDS.contains(key))
        else {
            let may_hold_pod = self
                .path
                .iter()
                .all(|key| matches!(*key, "" | "spec" | "template" | "jobTemplate"));
            if may_hold_pod {
                add_unread(reader, self.value, scope);
            }
            return;
        };
        // The value is checked where the policy is read.
        let mut silent = Reader::new(reader.file, reader.options);
        let (value, span) = (self.value, self.value.span);
        let change = match self.path[start..] {
            ["tolerations"] => {
                PlacementChange::SetTolerations(read_tolerations(&mut silent, value))
            }
            ["tolerations", "-"] => PlacementChange::AddTolerations(read_tolerations(
                &mut silent,
                &Value::list(span, value.spread().to_vec()),
            )),
            ["tolerations", ..] => PlacementChange::UnknownTolerations,
            ["nodeSelector"] => {
                PlacementChange::SetSelector(read_node_selector(&mut silent, value))
            }
            ["nodeSelector", key] => PlacementChange::SetLabels(read_node_selector(
                &mut silent,
                &Value::record(span, [(key, value.clone())]),
            )),
            _ if selects_nodes(&format!(
                "{} {}",
                self.path[start..].join(" "),
                value.to_json()
            )) =>
            {
                PlacementChange::Unknown(Requirement::unknown(span))
            }
            _ => return,
        };
        let mut scope = scope.clone();
        let is_for_pods = scope
            .included
            .iter()
            .flatten()
            .all(|filter| filter.kinds.is_empty() || words::matches_any(&filter.kinds, "Pod"));
        scope.is_conditional |= !self.path[..start].ends_with(if is_for_pods {
            &["spec"]
        } else {
            &["template", "spec"]
        });
        reader.add(Object::Mutation(Mutation {
            span,
            scope,
            change,
            only_if_absent: self.only_if_absent,
        }));
    }
}

/// For a part of a policy that is not followed, such as an expression: it may change whatever placement it names.
pub fn add_unread(reader: &mut Reader<'_>, part: &Value, scope: &MutationScope) {
    let (text, span) = (part.to_json().to_string(), part.span);
    let changes = [
        text.contains("tolerations")
            .then_some(PlacementChange::UnknownTolerations),
        selects_nodes(&text).then(|| PlacementChange::Unknown(Requirement::unknown(span))),
    ];
    for change in changes.into_iter().flatten() {
        let scope = MutationScope {
            is_conditional: true,
            ..scope.clone()
        };
        reader.add(Object::Mutation(Mutation {
            span,
            scope,
            change,
            only_if_absent: false,
        }));
    }
}

fn selects_nodes(text: &str) -> bool {
    // A container's variable may be given the name of its node.
    let text = text.replace("\"fieldPath\":\"spec.nodeName\"", "");
    [
        "nodeSelector",
        "nodeName",
        "runtimeClassName",
        "nodeAffinity",
        "/affinity\"",
    ]
    .iter()
    .any(|field| text.contains(field))
}

/// The strings of a list, or a single one.
pub fn texts_at(object: &Value, path: &str) -> Vec<String> {
    let items = object.each(path).into_iter().flat_map(Value::spread);
    // An unknown name is kept as a pattern that settles nothing.
    items
        .map(|item| item.text().unwrap_or("?").to_owned())
        .collect()
}

/// A `namespaceSelector` counts only as far as it names namespaces, since their labels are not read.
pub fn filter_with_selectors(
    reader: &Reader<'_>,
    labels: Option<&Value>,
    namespaces: Option<&Value>,
    mut filter: ObjectFilter,
) -> ObjectFilter {
    let mut silent = Reader::new(reader.file, reader.options);
    let mut read = |selector: Option<&Value>| {
        selector
            .map(|own| read_label_selector(&mut silent, own, ""))
            .unwrap_or_default()
    };
    filter.labels = read(labels);
    filter.asks_more |= filter
        .labels
        .iter()
        .flat_map(|wanted| &wanted.values)
        .any(|value| value.contains(['*', '?']));
    for wanted in read(namespaces) {
        let names_them = wanted.key == "kubernetes.io/metadata.name"
            && wanted.operator == Operator::In
            && !wanted.has_unknown_values;
        if names_them && filter.namespaces.is_empty() {
            filter.namespaces = wanted.values.iter().map(ToString::to_string).collect();
        } else {
            filter.asks_more = true;
        }
    }
    filter
}
