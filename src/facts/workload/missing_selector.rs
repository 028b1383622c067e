//! An object that picks its nodes with a label selector, and has none.

use super::sites::Site;
use crate::base::rule::Confidence;
use crate::base::{Finding, Rule};
use crate::facts::kinds::KindRow;
use crate::facts::reader::Reader;
use crate::syntax::placeholder;

/// Follows `LabelSelectorAsSelector` in k8s.io/apimachinery, for which a nil selector matches nothing.
pub fn report_missing_selector(reader: &mut Reader<'_>, row: &KindRow, site: &Site<'_>) {
    // A patch leaves out the container, and a key that is yet to be replaced may be the selector.
    let has_containers = row
        .containers
        .iter()
        .all(|name| site.spec.get(name).is_some());
    let has_unknown_key = site
        .spec
        .entries()
        .iter()
        .any(|entry| placeholder::holds(&entry.key));
    let is_complete = reader.is_applied() && has_containers && !has_unknown_key;
    let Some(subject) = reader.context.subject.as_ref().filter(|_| is_complete) else {
        return;
    };
    let finding = Finding::new(
        Rule::IMPOSSIBLE_SELECTOR,
        site.key_span,
        format!("{subject} runs on no node"),
    )
    .label("has no `nodeSelector`, and for this kind that selects nothing")
    .help("add `nodeSelector: {}` to select every node, or one with `matchLabels` to select some")
    // A patch that is not among the inputs may add one.
    .no_surer_than(Confidence::Likely);
    reader.report(finding);
}
