//! NodeFeatureRule, which labels and taints whichever nodes have some hardware.

use crate::deploy::Tool;
use crate::facts::gaps::MAY_MAKE_NODES;
use crate::facts::lists::check_list;
use crate::facts::{Holds, Input, ListKind, ObjectReader, Reader};
use crate::kube::Object;
use crate::syntax::Value;

pub const TOOL: Tool = Tool::reading(&[&[Input::Object(
    Holds::ClusterObject,
    ObjectReader {
        groups: &["nfd.k8s-sigs.io"],
        kinds: &["NodeFeatureRule"],
        read,
    },
)]]);

/// No file shows a node's hardware, so any node may get these labels.
fn read(reader: &mut Reader<'_>, object: &Value, _: &str) {
    let labels = object
        .each("spec.rules[].labels")
        .into_iter()
        .flat_map(Value::entries);
    let keys = labels.map(|label| label.key.to_string()).collect();
    reader.add(Object::NodeLabels(keys));
    for taints in object.each("spec.rules[].taints") {
        check_list(reader, ListKind::Taints, taints);
    }
    let unread = ["spec.rules[].taints", "spec.rules[].labelsTemplate"]
        .iter()
        .flat_map(|path| object.each(path))
        .next();
    if let Some(field) = unread.filter(|_| reader.context.is_inventory) {
        reader.add_gap(
            field.span,
            &None,
            MAY_MAKE_NODES.with("a NodeFeatureRule with taints or a template"),
        );
    }
}
