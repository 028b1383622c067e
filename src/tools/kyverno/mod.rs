//! Kyverno's policies. Only a mutation holds placement; a validation holds patterns that look like it.

use crate::base::rule::Confidence;
use crate::deploy::Tool;
use crate::facts::mutations::add_unread;
use crate::facts::patches::read_json_patch;
use crate::facts::{Holds, Input, ObjectReader, Reader, check_placements};
use crate::kube::mutation::MutationScope;
use crate::syntax::Value;
use crate::syntax::substring::parse_string;

mod mutations;

pub const TOOL: Tool = Tool::reading(&[&[
    Input::Object(
        Holds::Other,
        ObjectReader {
            groups: &["kyverno.io"],
            kinds: &["Policy", "ClusterPolicy"],
            read,
        },
    ),
    Input::Object(
        Holds::Other,
        ObjectReader {
            groups: &["policies.kyverno.io", "admissionregistration.k8s.io"],
            kinds: &[
                "MutatingPolicy",
                "NamespacedMutatingPolicy",
                "MutatingAdmissionPolicy",
            ],
            read: read_expressions,
        },
    ),
]]);

/// `+(key)` adds a key that is absent. Any other anchor is a condition, and sets nothing.
fn without_anchors(patch: &Value) -> Value {
    let conditions = patch
        .entries()
        .iter()
        .filter(|entry| entry.key.ends_with(')') && !entry.key.starts_with('+'));
    conditions
        .fold(patch.clone(), |rest, entry| rest.without(&entry.key))
        .with_children(|key, child| {
            if let Some(name) = key
                .strip_prefix("+(")
                .and_then(|rest| rest.strip_suffix(')'))
            {
                *key = name.into();
            }
            without_anchors(child)
        })
}

/// The policies in CEL, which Kubernetes itself has in the same form.
fn read_expressions(reader: &mut Reader<'_>, policy: &Value, _: &str) {
    reader.mark_checked(policy.span);
    let scope = MutationScope {
        included: vec![Vec::new()],
        ..MutationScope::default()
    };
    for mutations in policy.each("spec.mutations") {
        add_unread(reader, mutations, &scope);
    }
}

fn read(reader: &mut Reader<'_>, policy: &Value, kind: &str) {
    reader.mark_checked(policy.span);
    for rule in policy.each("spec.rules[]") {
        mutations::add_rule(reader, rule, policy, kind);
    }
    for mutation in policy.each("spec.rules[].mutate") {
        reader.no_surer_than(Confidence::Likely, |reader| {
            if let Some(patch) = mutation.get("patchStrategicMerge") {
                check_placements(reader, &without_anchors(patch));
            }
            if let Some(patch) = mutation
                .get("patchesJson6902")
                .and_then(|text| parse_string(reader.file, text))
            {
                read_json_patch(reader, &patch);
            }
        });
    }
}
