//! The pods of one object.

use super::inheritance::effective_spec;
use super::insertion_point::insertion_point;
use super::missing_selector::report_missing_selector;
use super::rollout::{daemon_surge_only, surge_only};
use super::sites::{Site, pod_sites, unwritten_sites};
use crate::base::{Span, Str};
use crate::facts::api_version::check_api_version;
use crate::facts::kinds::{KindRow, PodLayout, is_on, pod_paths};
use crate::facts::misplaced::{
    misplaced_above_pods, misplaced_in_pod, report_pods_under_wrong_parent,
};
use crate::facts::pod::field_names::{MAIN_FIELDS, PLACEMENT_FIELDS};
use crate::facts::pod::label_selector::{check_label_keys, drop_idle_label_keys};
use crate::facts::pod::placement::read_placement;
use crate::facts::pod::services::{agent_annotations, services};
use crate::facts::reader::Reader;
use crate::facts::storage::claim_templates;
use crate::kube::queue::QUEUE_LABEL;
use crate::kube::{
    Basis, Completeness, Field, Known, NodeAgent, Placement, PlacementRef, PodSpans, ValuePaths,
    Workload, Written,
};
use crate::syntax::{Map, Value};

pub fn read_workload(reader: &mut Reader<'_>, object: &Value, rows: &[&KindRow]) {
    let start = reader.checkpoint();
    let misplaced_above = misplaced_above_pods(reader, object, rows);
    let has_several_paths = pod_paths(rows).nth(1).is_some();
    let mut has_placement = !misplaced_above.is_empty();
    let blank = Value::map(Span::default(), Map::default());
    for (row, path) in pod_paths(rows) {
        let unwritten = row
            .optional
            .iter()
            .filter(|_| reader.is_applied())
            .flat_map(|end| unwritten_sites(object, path, end, &blank));
        let sites: Vec<Site<'_>> = pod_sites(object, path)
            .into_iter()
            .chain(unwritten)
            .collect();
        for site in sites {
            let misplaced = misplaced_in_pod(
                reader,
                site.spec,
                &format!("`{path}`"),
                row.served.is_some(),
            );
            has_placement |= !misplaced.is_empty() || says_placement(site.spec);
            let spec = effective_spec(reader, object, row, &site);
            let mut placement = read_placement(reader, &spec);
            if row.layout == PodLayout::LabelSelector && site.spec.get("nodeSelector").is_none() {
                if misplaced.is_empty() && misplaced_above.is_empty() {
                    report_missing_selector(reader, row, &site);
                }
                continue;
            }
            if !is_pod(object, row, &site) {
                continue;
            }
            if reader.options.reports_misplaced_fields {
                for field in misplaced_above.iter().chain(&misplaced) {
                    field.make_unknown(&mut placement);
                }
            }
            placement.tolerations.shrink_to_fit();
            let mut workload = new_workload(reader, object, row, &site, &spec, placement);
            let purpose = row
                .purpose
                .as_deref()
                .map(|name| NodeAgent::Purpose(name.into()));
            workload.services.extend(purpose);
            if workload.part.is_none() && has_several_paths {
                workload.part = part_named_by(path);
            }
            if site.spec.span.is_empty() {
                say_where_fields_go(&mut workload, row, path);
            }
            // The selectors of a pod in an export already hold what the API server has added.
            if object.at("status.phase").is_none() {
                check_label_keys(reader, &workload);
            }
            drop_idle_label_keys(&mut workload);
            reader.facts.push(workload);
        }
    }
    if rows
        .iter()
        .all(|row| row.served.is_none() && !row.is_custom)
    {
        report_pods_under_wrong_parent(reader, object, rows);
    }
    if reader.is_applied() {
        let borrower = borrower(reader, object, rows);
        reader.facts.extend(borrower);
    }
    // What no pod inherits must still be valid.
    for path in rows.iter().flat_map(|row| &row.defaults) {
        if let Some(defaults) = object
            .at(path)
            .filter(|_| !pod_paths(rows).any(|(_, own)| own == path))
        {
            read_placement(reader, defaults);
        }
    }
    if let Some(served) = &rows[0].served {
        has_placement |= reader.has_reported_since(start);
        check_api_version(reader, object, served, has_placement);
    }
}

/// For a pod whose map the object does not have yet.
fn say_where_fields_go(workload: &mut Workload, row: &KindRow, path: &str) {
    let has_selector = !matches!(
        row.layout,
        PodLayout::NoSelector | PodLayout::InlineAffinity
    );
    let by_field = MAIN_FIELDS.map(|field| {
        (
            field,
            (has_selector || field == "tolerations").then(|| format!("{path}.{field}")),
        )
    });
    workload.value_paths = Some(Box::new(ValuePaths {
        template: format!("`{path}`"),
        by_field,
        replaced_tolerations: None,
    }));
    workload.spans = PodSpans {
        tolerations: workload.spans.tolerations,
        ..PodSpans::at(workload.spans.spec.key)
    };
}

fn borrower(reader: &Reader<'_>, object: &Value, rows: &[&KindRow]) -> Option<Workload> {
    let borrows = rows.iter().find_map(|row| row.borrows.as_ref())?;
    let name = object.at("metadata.labels")?.get(&borrows.label)?;
    let in_version = object
        .text_at("apiVersion")
        .and_then(|version| borrows.unless_in.get(version));
    if is_on(object, in_version.unwrap_or(&borrows.unless)) {
        return None;
    }
    Some(Workload {
        subject: reader.context.subject.clone()?,
        role: Completeness::Fragment,
        placement_ref: Some(Box::new(PlacementRef::Asks {
            kind: borrows.kind.as_str().into(),
            name: name.raw()?.into(),
        })),
        spans: PodSpans::at(name.span),
        ..Workload::default()
    })
}

fn says_placement(spec: &Value) -> bool {
    PLACEMENT_FIELDS
        .iter()
        .any(|field| spec.get(field).is_some_and(|value| !value.is_empty()))
}

fn part_named_by(path: &str) -> Option<Str> {
    let is_telling = |step: &&str| !["spec", "template", "pod", "podTemplate"].contains(step);
    path.rsplit('.').find(is_telling).map(Str::from)
}

fn daemon_mode<'n>(object: &'n Value, row: &KindRow) -> Option<&'n str> {
    object.at(row.daemon_mode.as_ref()?)?.coerced()
}

fn is_pod(object: &Value, row: &KindRow, site: &Site<'_>) -> bool {
    if row
        .only_if
        .as_ref()
        .is_some_and(|path| !is_on(object, path))
    {
        return false;
    }
    if row.layout == PodLayout::Argo {
        let bodies = ["container", "script", "containerSet", "resource", "data"];
        return bodies.iter().any(|key| site.spec.get(key).is_some());
    }
    daemon_mode(object, row) != Some("sidecar")
}

fn has_image(spec: &Value) -> bool {
    let containers = spec
        .get("containers")
        .map(Value::spread)
        .unwrap_or_default();
    containers
        .iter()
        .any(|container| container.get("image").is_some())
}

fn is_owned_by_node(object: &Value) -> bool {
    let owners = object.each("metadata.ownerReferences[].kind");
    owners
        .iter()
        .any(|kind| matches!(kind.text(), Some("DaemonSet" | "Node")))
}

fn replicas(object: &Value, row: &KindRow, site: &Site<'_>) -> Option<(u32, Span)> {
    let Some(path) = &row.replicas else {
        let policy = site.spec.get("restartPolicy");
        let is_lasting_pod = object.text_at("kind") == Some("Pod")
            && policy.is_none_or(|policy| policy.text() == Some("Always"));
        return is_lasting_pod.then_some((1, site.key_span));
    };
    match object.at(path) {
        Some(count) => Some((count.as_count()?, count.span)),
        None => row
            .served
            .as_ref()
            .and(Some((1, object.entry("spec")?.key_span))),
    }
}

/// A CronJob has the label on its template of Jobs.
fn queue(object: &Value, template: &Value) -> Option<Known<Str>> {
    let mut holders = [Some(object), object.at("spec.jobTemplate"), Some(template)]
        .into_iter()
        .flatten();
    let label = holders.find_map(|holder| holder.at("metadata.labels")?.entry(QUEUE_LABEL))?;
    Some(Known::text(label.value.text()))
}

fn images(spec: &Value) -> Vec<Written<Str>> {
    let containers = ["containers", "initContainers"]
        .into_iter()
        .filter_map(|list| spec.get(list))
        .flat_map(Value::items);
    let image = |container: &Value| {
        let image = container.get("image")?;
        Some(Written {
            value: image.text()?.into(),
            span: image.span,
        })
    };
    let mut images: Vec<_> = containers.filter_map(image).collect();
    images.shrink_to_fit();
    images
}

fn new_workload(
    reader: &Reader<'_>,
    object: &Value,
    row: &KindRow,
    site: &Site<'_>,
    spec: &Value,
    mut placement: Placement,
) -> Workload {
    let is_built_in = row.served.is_some();
    let kind = object.text_at("kind").filter(|_| is_built_in);
    let replicas = replicas(object, row, site);
    if kind == Some("StatefulSet") {
        placement.volumes.extend(claim_templates(object));
    }
    let is_whole = reader.is_applied()
        && !row.fragment
        && !row.replaced.holds_for(object)
        && (row.served.is_none() || has_image(site.spec));
    let is_bound = placement.node_name.is_some();
    let has_daemon_mode = daemon_mode(object, row)
        .is_some_and(|mode| mode.eq_ignore_ascii_case("daemonset") || mode == "true");
    let phase = match object.text_at("kind") {
        Some("Pod") => object.text_at("status.phase"),
        _ => None,
    };
    let labels = site
        .parent
        .at("metadata.labels")
        .map(Value::entries)
        .unwrap_or_default();
    let field = |name| {
        spec.entry(name).map(|entry| Field {
            key: entry.key_span,
            value: entry.value.span,
        })
    };
    Workload {
        subject: reader.context.subject.clone().unwrap_or_default(),
        part: site.name.clone(),
        role: if is_whole {
            Completeness::Whole
        } else {
            Completeness::Fragment
        },
        placement_ref: (row.lends && reader.is_applied() && !is_whole)
            .then(|| Box::new(PlacementRef::Offers)),
        is_daemon: row.daemon || has_daemon_mode || (is_bound && is_owned_by_node(object)),
        is_addon: false,
        basis: Basis::Manifest,
        target_namespace: None,
        is_hook: object.at("metadata.annotations").is_some_and(|all| {
            all.entries()
                .iter()
                .any(|entry| entry.key.ends_with("/hook"))
        }),
        is_system: spec.field_is_true("hostNetwork")
            || spec
                .text_at("priorityClassName")
                .is_some_and(|class| class.starts_with("system-")),
        works_on_its_node: spec.field_is_true("hostNetwork")
            && !spec.each("volumes[].hostPath").is_empty(),
        fixed_placement_help: None,
        value_paths: None,
        toleration_help: None,
        is_finished: matches!(phase, Some("Succeeded" | "Failed")),
        is_live: phase.is_some() && is_bound,
        is_built_in,
        is_owned: object.at("metadata.ownerReferences").is_some(),
        replicas,
        surge_only: match (kind, replicas) {
            (Some("Deployment"), Some((count, _))) => surge_only(object, count).map(Box::new),
            (Some("DaemonSet"), _) => daemon_surge_only(object).map(Box::new),
            _ => None,
        },
        services: services(spec, row.daemon),
        agent_annotations: agent_annotations(site.parent),
        queue: queue(object, site.parent).map(Box::new),
        images: images(spec),
        labels: labels
            .iter()
            .map(|entry| (entry.key.clone(), Known::text(entry.value.coerced())))
            .collect(),
        spans: PodSpans {
            spec: Field {
                key: site.key_span,
                value: site.spec.span,
            },
            tolerations: field("tolerations"),
            node_selector: field("nodeSelector"),
            affinity: insertion_point(site.spec, &PodSpans::AFFINITY_PATH),
            is_editable: reader.context.is_editable
                && !matches!(row.layout, PodLayout::NoSelector | PodLayout::LabelSelector),
        },
        placement,
    }
}
