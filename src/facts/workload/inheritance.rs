//! Brings the pods of custom resources into the layout of a pod spec.

use std::iter;

use super::sites::Site;
use crate::base::{Finding, Rule};
use crate::facts::kinds::{KindRow, PodLayout};
use crate::facts::pod::field_names::PLACEMENT_FIELDS;
use crate::facts::reader::Reader;
use crate::kube::keys;
use crate::syntax::{Entry, Map, Value};

/// The pod's own fields and those that it inherits.
pub fn effective_spec(
    reader: &mut Reader<'_>,
    object: &Value,
    row: &KindRow,
    site: &Site<'_>,
) -> Value {
    let adds_fields = row.inherits
        || row.gpu.is_some()
        || !(row.defaults.is_empty() && row.overrides.is_empty() && row.containers.is_empty());
    if row.layout == PodLayout::PodSpec && !adds_fields {
        return site.spec.clone();
    }
    let mut spec = Map::default();
    spec.extend(site.spec);
    let defaults = defaults_of(object, row, site);
    reject_renamed(reader, &mut spec, row);
    let mut layers = Vec::new();
    match row.layout {
        PodLayout::PodSpec => {}
        PodLayout::LabelSelector => selector_as_affinity(&mut spec, site),
        PodLayout::InlineAffinity => wrap_affinity(&mut spec, site, &defaults),
        PodLayout::NoSelector => reject_node_selector(reader, &mut spec),
        PodLayout::Argo => {
            layers = argo_callers(site);
            adapt_argo_template(&mut spec, site, layers.len());
        }
    }
    layers.extend(&defaults);
    let inherited = layers
        .iter()
        .flat_map(|layer| layer.entries())
        .filter(|entry| PLACEMENT_FIELDS.contains(&&*entry.key) || entry.key == "containers");
    let shared = row
        .shared_selector
        .as_ref()
        .and_then(|path| object.at(path)?.entry("nodeSelector"));
    for entry in inherited.chain(shared) {
        let has_own = spec
            .entries
            .iter()
            .any(|own| own.key == entry.key && !own.value.is_empty());
        if spec.rest.is_none() && !has_own {
            spec.insert(entry.clone());
        }
    }
    if row.adds_tolerations {
        join_tolerations(&mut spec, site, &defaults);
    }
    for layer in row.overrides.iter().filter_map(|path| object.at(path)) {
        for entry in layer
            .entries()
            .iter()
            .filter(|entry| PLACEMENT_FIELDS.contains(&&*entry.key))
        {
            spec.insert(entry.clone());
        }
    }
    add_containers(&mut spec, row, site);
    let has_tolerations = spec
        .entries
        .iter()
        .any(|entry| entry.key == "tolerations" && !entry.value.is_empty());
    if row.inherits && !has_tolerations {
        spec.extend(&Value::record(
            site.key_span,
            [("tolerations", Value::unknown(site.key_span, ""))],
        ));
    }
    Value::map(site.spec.span, spec)
}

fn defaults_of<'n>(object: &'n Value, row: &KindRow, site: &Site<'n>) -> Vec<&'n Value> {
    let find = |path: &String| match path.strip_prefix('.') {
        Some(from_pod) => site.spec.at(from_pod),
        None => object.at(path),
    };
    row.defaults.iter().filter_map(find).collect()
}

fn join_tolerations(spec: &mut Map, site: &Site<'_>, defaults: &[&Value]) {
    let Some(own) = site
        .spec
        .entry("tolerations")
        .filter(|own| own.value.is_list())
    else {
        return;
    };
    let mut all = own.value.items().to_vec();
    for more in defaults.iter().filter_map(|layer| layer.get("tolerations")) {
        all.extend_from_slice(more.spread());
    }
    spec.insert(Entry {
        value: Value::list(own.value.span, all),
        ..own.clone()
    });
}

/// What the kind requests in fields of its own.
fn add_containers(spec: &mut Map, row: &KindRow, site: &Site<'_>) {
    let mut added: Vec<Value> = row
        .containers
        .iter()
        .filter_map(|field| site.spec.at(field))
        .cloned()
        .collect();
    added.extend(
        row.gpu
            .as_ref()
            .and_then(|field| gpu_container(site.spec.at(field)?)),
    );
    if added.is_empty() {
        return;
    }
    if let Some(own) = spec.entries.iter().find(|entry| entry.key == "containers") {
        added.extend_from_slice(own.value.items());
    }
    spec.extend(&Value::record(
        site.key_span,
        [("containers", Value::list(site.key_span, added))],
    ));
}

fn gpu_container(gpu: &Value) -> Option<Value> {
    let request = if gpu.is_map() {
        (gpu.text_at("name")?, gpu.get("quantity")?.clone())
    } else {
        (keys::GPU, gpu.clone())
    };
    if request.1.as_count() == Some(0) {
        return None;
    }
    let limits = Value::record(gpu.span, [request]);
    let resources = Value::record(gpu.span, [("limits", limits)]);
    Some(Value::record(gpu.span, [("resources", resources)]))
}

fn selector_as_affinity(spec: &mut Map, site: &Site<'_>) {
    let Some(selector) = site.spec.get("nodeSelector") else {
        return;
    };
    let span = selector.span;
    spec.entries.retain(|entry| entry.key != "nodeSelector");
    if let Some(labels) = selector.get("matchLabels") {
        spec.extend(&Value::record(span, [("nodeSelector", labels.clone())]));
    }
    if let Some(expressions) = selector
        .get("matchExpressions")
        .filter(|all| !all.is_empty())
    {
        let mut nested = Value::list(
            span,
            [Value::record(
                span,
                [("matchExpressions", expressions.clone())],
            )],
        );
        for key in [
            "nodeSelectorTerms",
            "requiredDuringSchedulingIgnoredDuringExecution",
            "nodeAffinity",
            "affinity",
        ] {
            nested = Value::record(span, [(key, nested)]);
        }
        spec.extend(&nested);
    }
}

fn wrap_affinity(spec: &mut Map, site: &Site<'_>, defaults: &[&Value]) {
    let first = |key| {
        iter::once(&site.spec)
            .chain(defaults)
            .find_map(|layer| layer.get(key))
    };
    let names = [
        ("nodeAffinity", "nodeAffinity"),
        ("additionalPodAffinity", "podAffinity"),
    ];
    let inner = names
        .into_iter()
        .filter_map(|(own, usual)| Some((usual, first(own)?.clone())));
    spec.insert(Entry {
        key: "affinity".into(),
        key_span: site.key_span,
        value: Value::record(site.key_span, inner),
    });
}

fn reject_renamed(reader: &mut Reader<'_>, spec: &mut Map, row: &KindRow) {
    for (usual, own) in &row.renamed {
        let found = spec
            .entries
            .iter()
            .position(|entry| entry.key == usual.as_str());
        let Some(entry) = found.map(|position| spec.entries.remove(position)) else {
            continue;
        };
        let message = format!("this kind has no `{usual}`");
        reader.report(
            Finding::new(Rule::MISPLACED_FIELD, entry.key_span, message)
                .label("the scheduler never sees this")
                .help(format!("rename it to `{own}`")),
        );
    }
}

fn reject_node_selector(reader: &mut Reader<'_>, spec: &mut Map) {
    let Some(position) = spec
        .entries
        .iter()
        .position(|entry| entry.key == "nodeSelector")
    else {
        return;
    };
    let span = spec.entries[position].key_span;
    reader.report(
        Finding::new(
            Rule::MISPLACED_FIELD,
            span,
            "this kind has no `nodeSelector`",
        )
        .label("the scheduler never sees this")
        .help("use `affinity.nodeAffinity`"),
    );
    if reader.options.reports_misplaced_fields {
        spec.entries[position].value = Value::unknown(span, "");
    } else {
        spec.entries.remove(position);
    }
}

fn adapt_argo_template(spec: &mut Map, site: &Site<'_>, caller_count: usize) {
    if let Some(container) = site.spec.get("container").or(site.spec.get("script")) {
        let containers = Value::list(container.span, [container.clone()]);
        spec.extend(&Value::record(site.key_span, [("containers", containers)]));
    }
    let is_patched = site
        .spec
        .get("podSpecPatch")
        .or(site.parent.get("podSpecPatch"))
        .is_some();
    spec.rest = (is_patched || caller_count > 1).then(|| Value::unknown(site.key_span, ""));
}

/// The steps and DAG templates that call this one, if any of them says something about placement.
fn argo_callers<'n>(site: &Site<'n>) -> Vec<&'n Value> {
    let Some(name) = &site.name else {
        return Vec::new();
    };
    let mut callers = site.parent.each("templates[]");
    callers.retain(|template| calls(template, name));
    let places = |caller: &&Value| {
        PLACEMENT_FIELDS
            .iter()
            .any(|field| caller.get(field).is_some())
    };
    if !callers.iter().any(places) {
        callers.clear();
    }
    callers
}

fn calls(template: &Value, name: &str) -> bool {
    let steps = template.each("steps[]").into_iter().flat_map(Value::spread);
    steps
        .chain(template.each("dag.tasks[]"))
        .any(|step| step.text_at("template") == Some(name))
}
