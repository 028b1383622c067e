//! Kueue's flavors and queues.

use crate::base::Str;
use crate::deploy::Tool;
use crate::facts::lists::check_list;
use crate::facts::mutations::texts_at;
use crate::facts::pod::placement::read_node_selector;
use crate::facts::pod::tolerations::read_tolerations;
use crate::facts::{Holds, Input, ListKind, ObjectReader, Reader};
use crate::kube::queue::{QueueObject, ResourceFlavor, ResourceGroup};
use crate::kube::{Effect, Known, Object, Taint};
use crate::syntax::Value;

pub const TOOL: Tool = Tool::reading(&[&[Input::Object(
    Holds::Other,
    ObjectReader {
        groups: &["kueue.x-k8s.io"],
        kinds: &["ResourceFlavor", "ClusterQueue", "LocalQueue"],
        read,
    },
)]]);

fn read(reader: &mut Reader<'_>, object: &Value, kind: &str) {
    let Some(subject) = reader.context.subject.clone() else {
        return;
    };
    let name = subject.name.clone();
    let names = |holder: &Value, path| texts_at(holder, path).into_iter().map(Str::from).collect();
    let queue = match kind {
        "ResourceFlavor" => QueueObject::Flavor(flavor(reader, object, name)),
        "ClusterQueue" => {
            let group = |group| ResourceGroup {
                resources: names(group, "coveredResources"),
                flavors: names(group, "flavors[].name"),
            };
            QueueObject::ClusterQueue {
                name,
                groups: object
                    .each("spec.resourceGroups[]")
                    .into_iter()
                    .map(group)
                    .collect(),
            }
        }
        _ => QueueObject::LocalQueue {
            namespace: subject.namespace.clone(),
            name,
            cluster_queue: Known::text(object.text_at("spec.clusterQueue")),
        },
    };
    reader.add(Object::Queue(queue));
}

fn flavor(reader: &mut Reader<'_>, object: &Value, name: Str) -> ResourceFlavor {
    let taint = |item: &Value| {
        let effect = Effect::ALL
            .into_iter()
            .find(|effect| item.text_at("effect") == Some(effect.name()))?;
        let value = item
            .get("value")
            .map_or(Known::Is(Str::default()), |value| Known::text(value.text()));
        Some(Taint {
            key: item.text_at("key")?.into(),
            value,
            effect,
            span: item.get("key")?.span,
        })
    };
    for taints in object.each("spec.nodeTaints") {
        check_list(reader, ListKind::Taints, taints);
    }
    ResourceFlavor {
        name,
        span: object.at("metadata.name").unwrap_or(object).span,
        node_labels: object
            .at("spec.nodeLabels")
            .map(|labels| read_node_selector(reader, labels))
            .unwrap_or_default(),
        node_taints: object
            .each("spec.nodeTaints[]")
            .into_iter()
            .filter_map(taint)
            .filter(Taint::blocks)
            .collect(),
        tolerations: object
            .at("spec.tolerations")
            .map(|list| read_tolerations(reader, list))
            .unwrap_or_default(),
    }
}
