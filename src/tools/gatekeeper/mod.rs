//! Gatekeeper's mutators, as in `pkg/mutation` of Gatekeeper.

use crate::deploy::Tool;
use crate::facts::mutations::{FieldWrite, add_unread, filter_with_selectors, texts_at};
use crate::facts::{Holds, Input, ObjectReader, Reader};
use crate::kube::mutation::{MutationScope, ObjectFilter};
use crate::syntax::Value;

pub const TOOL: Tool = Tool::reading(&[&[Input::Object(
    Holds::Other,
    ObjectReader {
        groups: &["mutations.gatekeeper.sh"],
        kinds: &["Assign", "ModifySet"],
        read,
    },
)]]);

fn read(reader: &mut Reader<'_>, mutator: &Value, kind: &str) {
    reader.mark_checked(mutator.span);
    let Some(spec) = mutator.get("spec") else {
        return;
    };
    let mut scope = scope(reader, spec);
    let location = spec.text_at("location").unwrap_or_default();
    let tests = spec.each("parameters.pathTests[]");
    let is_about_absence = |test: &&Value| {
        test.text_at("subPath") == Some(location)
            && test.text_at("condition") == Some("MustNotExist")
    };
    scope.is_conditional = !tests.iter().all(is_about_absence);
    let mut path = keys_of(location);
    let value = match (kind, spec.text_at("parameters.operation")) {
        ("Assign", _) => spec.at("parameters.assign.value"),
        (_, None | Some("merge")) => {
            path.push("-");
            spec.at("parameters.values.fromList")
        }
        _ => None,
    };
    match value.filter(|_| !location.is_empty()) {
        Some(value) => FieldWrite {
            path,
            value,
            only_if_absent: tests.iter().any(is_about_absence),
        }
        .add_to(reader, &scope),
        None => add_unread(reader, spec, &scope),
    }
}

/// A key with a dot or a slash in it stands in quotes.
fn keys_of(location: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let keys = location.split(|c| {
        is_quoted ^= matches!(c, '"' | '\'');
        c == '.' && !is_quoted
    });
    keys.map(|key| key.trim_matches(['"', '\''])).collect()
}

fn scope(reader: &Reader<'_>, spec: &Value) -> MutationScope {
    let of_kinds = |path| ObjectFilter {
        kinds: texts_at(spec, path),
        ..ObjectFilter::default()
    };
    let filter = ObjectFilter {
        names: texts_at(spec, "match.name"),
        namespaces: texts_at(spec, "match.namespaces"),
        asks_more: spec.text_at("match.scope") == Some("Cluster"),
        ..of_kinds("applyTo[].kinds")
    };
    let filter = filter_with_selectors(
        reader,
        spec.at("match.labelSelector"),
        spec.at("match.namespaceSelector"),
        filter,
    );
    let namespaces = texts_at(spec, "match.excludedNamespaces");
    let excluded = (!namespaces.is_empty()).then(|| {
        vec![ObjectFilter {
            namespaces,
            ..ObjectFilter::default()
        }]
    });
    MutationScope {
        spares_daemon_sets: false,
        included: vec![vec![filter, of_kinds("match.kinds[].kinds")]],
        excluded: Vec::from_iter(excluded),
        is_conditional: false,
    }
}
