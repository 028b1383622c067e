//! The `residents` of `cluster-taints.yaml`.

use std::sync::Arc;

use crate::base::{Finding, Rule, Str, Subject};
use crate::facts::Reader;
use crate::facts::fields::check_record;
use crate::facts::pod::placement::read_placement;
use crate::facts::pod::requests::amounts;
use crate::kube::{Basis, Object, PodSpans, Resident, Workload};
use crate::syntax::Value;

const FIELDS: [&str; 13] = [
    "kind",
    "namespace",
    "name",
    "part",
    "release",
    "deployer",
    "daemon",
    "replicas",
    "requests",
    "nodeSelector",
    "affinity",
    "tolerations",
    "added",
];

pub fn read_resident(reader: &mut Reader<'_>, item: &Value) {
    if !check_record(reader, item, &FIELDS, Rule::PARSE_ERROR, "a resident") {
        return;
    }
    let text = |key| item.get(key).and_then(Value::coerced).map(Str::from);
    let (Some(kind), Some(name)) = (text("kind"), item.get("name")) else {
        return reader.report(
            Finding::new(
                Rule::PARSE_ERROR,
                item.span,
                "this resident has no kind or no name",
            )
            .help("write the file again with `taintlint inventory --live`"),
        );
    };
    // The API server has accepted these pods, and no finding is about a resident.
    reader.mark_checked(item.span);
    let mut silent = Reader::new(reader.file, reader.options);
    let mut placement = read_placement(&mut silent, item);
    placement.requests = item.get("requests").into_iter().flat_map(amounts).collect();
    let subject = Subject {
        kind,
        namespace: text("namespace"),
        name: text("name").unwrap_or_default(),
        ..Subject::default()
    };
    let workload = Workload {
        subject: Arc::new(subject),
        part: text("part"),
        basis: Basis::Resident,
        is_daemon: item.field_is_true("daemon"),
        replicas: item
            .get("replicas")
            .and_then(|count| Some((count.as_count()?, count.span))),
        placement,
        spans: PodSpans::at(name.span),
        ..Workload::default()
    };
    let added = item
        .get("added")
        .map(|added| read_placement(&mut silent, added))
        .unwrap_or_default();
    if reader.context.is_inventory {
        reader.add(Object::Resident(Box::new(Resident {
            workload,
            added,
            release: text("release"),
            deployer: text("deployer"),
        })));
    }
}
