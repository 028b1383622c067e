//! The object literals of TypeScript and Python, as in cdk8s, the CDK and Kubernetes' own clients.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::objects::read_data;
use super::pods::Layers;
use super::shapes::entries_named;
use crate::base::path_names::{self, Meaning};
use crate::base::{Span, WordSet};
use crate::facts::lists::ListKind;
use crate::facts::pools::shaped;
use crate::facts::prefilter::may_hold_placement;
use crate::facts::reader::Reader;
use crate::files::paths;
use crate::kube::spellings::PlacementField;
use crate::syntax::Value;
use crate::syntax::program::{self, Language};

/// The literals of a unit test are made up for one assertion each.
fn is_test(reader: &Reader<'_>) -> bool {
    path_names::has_word(
        paths::file_name(&reader.file.path),
        &[Meaning::Test, Meaning::Fixture],
    )
}

pub fn read_pool_literals(reader: &mut Reader<'_>, language: Language) {
    static TAINTS: LazyLock<WordSet> =
        LazyLock::new(|| WordSet::new(["NoSchedule", "NoExecute", "NO_SCHEDULE", "NO_EXECUTE"]));
    if !TAINTS.is_in(&reader.file.text) || is_test(reader) {
        return;
    }
    let literals = program::literals(reader.file, language, |key| {
        ListKind::of_key(key.trim_matches(['"', '\''])) == Some(ListKind::Taints)
    });
    for literal in literals.unwrap_or_default() {
        shaped::add_all_in(reader, &literal.value);
    }
}

pub fn read_literals(reader: &mut Reader<'_>, language: Language) {
    if is_test(reader) || !may_hold_placement(&reader.file.text) {
        return;
    }
    let literals = program::literals(reader.file, language, |key| {
        PlacementField::of_key(key).is_some()
    });
    let trees = literals.unwrap_or_default().into_iter();
    read_unread(
        reader,
        trees.map(|literal| {
            (
                literal.value,
                if literal.is_extended {
                    Layers::Partial
                } else {
                    Layers::All
                },
            )
        }),
    );
}

/// Reads those of the trees that no reader of a tool has been given, as a whole or in part.
pub fn read_unread(reader: &mut Reader<'_>, trees: impl IntoIterator<Item = (Value, Layers)>) {
    let read_by_tools: HashSet<Span> = reader.checked.iter().copied().collect();
    let mut read: HashSet<Span> = HashSet::default();
    for (tree, layers) in trees {
        let fields = entries_named(&tree, |key| PlacementField::of_key(key).is_some());
        let spans: Vec<Span> = fields.iter().map(|(_, entry)| entry.value.span).collect();
        if !spans.iter().any(|span| read_by_tools.contains(span))
            && !spans.iter().all(|span| read.contains(span))
        {
            read.extend(spans);
            read_data(reader, &tree, layers);
        }
    }
}
