//! The pods that the placements in a tree suggest.

use std::sync::Arc;

use super::shapes::{as_affinity, filled_in, has_selector_shape, has_toleration_shape, parsed};
use crate::base::{Str, Subject};
use crate::facts::pod::affinity::read_affinity;
use crate::facts::pod::field_names::REQUIRED;
use crate::facts::pod::placement::read_node_selector;
use crate::facts::pod::requests::pod_requests;
use crate::facts::pod::tolerations::read_tolerations;
use crate::facts::reader::Reader;
use crate::facts::snake_case::with_camel_case_keys;
use crate::kube::spellings::{self, KeyRole, PlacementField};
use crate::kube::{
    Basis, Completeness, Field, Placement, PodSpans, ResourceRequest, Toleration, Workload, names,
    quantity,
};
use crate::syntax::{Entry, Value};

/// More than these count as unknown, since each shared selector gets a copy.
const MAX_SHARED_TOLERATIONS: usize = 100;

/// Whether the tree is all that its pods are given.
#[derive(Clone, Copy, PartialEq)]
pub enum Layers {
    All,
    Partial,
}

/// One for each selector, and one with no verdict for each map that only tolerates or speaks of other pods.
///
/// It reports nothing, since each layer is checked where it is written.
pub fn assumed_pods(
    reader: &Reader<'_>,
    tree: &Value,
    subject: &Arc<Subject>,
    basis: Basis,
    layers: Layers,
) -> Vec<Workload> {
    let mut silent = Reader::new(reader.file, reader.options);
    silent.context.coerces = reader.context.coerces;
    let mut search = Search {
        reader: silent,
        subject,
        basis,
        layers,
        found: Vec::new(),
        shared_pods: Vec::new(),
        every_toleration: Vec::new(),
    };
    let mut top = Above::default();
    for shared in tree
        .entries()
        .iter()
        .filter(|entry| KeyRole::Shared.is_of(&entry.key))
    {
        top.tolerations.extend(search.tolerations_in(&shared.value));
        top.selects |= !search.selections_in(&shared.value, "").is_empty();
    }
    search.visit(tree, top);
    // A shared selector goes to pods whose own tolerations stand anywhere.
    if search.every_toleration.len() > MAX_SHARED_TOLERATIONS {
        search.every_toleration = vec![Toleration::default()];
    }
    for position in search.shared_pods {
        search.found[position]
            .placement
            .tolerations
            .clone_from(&search.every_toleration);
    }
    search.found
}

struct Search<'s> {
    reader: Reader<'s>,
    subject: &'s Arc<Subject>,
    basis: Basis,
    layers: Layers,
    found: Vec<Workload>,
    shared_pods: Vec<usize>,
    every_toleration: Vec<Toleration>,
}

/// What the maps above hand down.
#[derive(Clone, Default)]
struct Above {
    path: Vec<Str>,
    tolerations: Vec<Toleration>,
    selects: bool,
    is_daemon: bool,
}

/// One selector of a map, with the map's required node affinity.
struct Selection<'n> {
    entry: &'n Entry,
    placement: Placement,
}

fn entries_of(map: &Value, field: PlacementField) -> impl Iterator<Item = &Entry> {
    map.entries().iter().filter(move |entry| {
        !entry.value.is_empty()
            && PlacementField::of_key(&entry.key) == Some(field)
            && !KeyRole::NotRequired.is_of(&entry.key)
    })
}

impl Search<'_> {
    fn visit(&mut self, node: &Value, mut above: Above) {
        for (position, item) in node.items().iter().enumerate() {
            let name = item
                .entry("name")
                .and_then(|name| name.value.text())
                .filter(|name| names::subdomain_fault(name).is_none());
            self.descend(
                name.map_or_else(|| position.to_string().into(), Str::from),
                item,
                &above,
            );
        }
        let is_off = node
            .entries()
            .iter()
            .any(|entry| entry.value.as_bool() == Some(false) && KeyRole::Switch.is_of(&entry.key));
        if !node.is_map() || is_off {
            return;
        }
        // A whole object inside the tree gets nothing from the maps around it.
        if let (Some(_), Some(kind), false) = (
            node.entry("apiVersion"),
            node.entry("kind"),
            above.path.is_empty(),
        ) {
            above = Above {
                path: above.path,
                is_daemon: kind.value.raw() == Some("DaemonSet"),
                ..Above::default()
            };
        }
        let own = self.tolerations_in(node);
        self.every_toleration.extend_from_slice(&own);
        let is_shared = matches!(&above.path[..], [key] if KeyRole::Shared.is_of(key));
        if !is_shared {
            above.tolerations.extend_from_slice(&own);
        }
        for defaults in node
            .entries()
            .iter()
            .filter(|entry| entry.value.is_map() && KeyRole::Defaults.is_of(&entry.key))
        {
            above
                .tolerations
                .extend(self.tolerations_in(&defaults.value));
        }
        let selections = self.selections_in(node, above.path.last().map_or("", Str::as_str));
        if selections.is_empty() && (!own.is_empty() || has_peer_terms(node)) {
            self.add_unselecting(node, own, &above);
        }
        above.selects |= !selections.is_empty();
        for Selection { entry, placement } in selections {
            // Such as `defaultNodeSelector`, whose pods may have their tolerations anywhere.
            let has_prefix = PlacementField::of_key(&entry.key)
                == Some(PlacementField::NodeSelector)
                && !entry.key.starts_with("node");
            if is_shared || has_prefix {
                self.shared_pods.push(self.found.len());
            }
            // A chart may take the selector here, and the tolerations in a section such as `podSpec`.
            let mut tolerations = above.tolerations.clone();
            for section in node
                .entries()
                .iter()
                .filter(|entry| KeyRole::PodSection.is_of(&entry.key))
            {
                if self.selections_in(&section.value, &section.key).is_empty() {
                    tolerations.extend(self.tolerations_in(&section.value));
                }
            }
            let placement = Placement {
                tolerations,
                requests: if has_prefix {
                    Vec::new()
                } else {
                    requests_in(node)
                },
                ..placement
            };
            self.add(
                node,
                entry,
                Completeness::Assumed {
                    has_all_values: self.has_all_of(node),
                },
                placement,
                &above,
            );
        }
        for entry in node.entries() {
            let is_placement = PlacementField::of_key(&entry.key).is_some()
                && (entry.key != "affinity" || entry.value.entry("nodeSelector").is_none());
            if !is_placement && !KeyRole::Schema.is_of(&entry.key) {
                self.descend(entry.key.clone(), &entry.value, &above);
            }
        }
    }

    fn descend(&mut self, step: Str, node: &Value, above: &Above) {
        if node.raw().is_none() && !node.is_empty() {
            let mut above = above.clone();
            above.path.push(step);
            self.visit(node, above);
        }
    }

    fn has_all_of(&self, map: &Value) -> bool {
        self.layers == Layers::All && map.rest().is_none()
    }

    fn tolerations_in(&mut self, map: &Value) -> Vec<Toleration> {
        let mut tolerations = Vec::new();
        for entry in entries_of(map, PlacementField::Tolerations) {
            let list = with_camel_case_keys(&parsed(&entry.value));
            // Anything else is a text or a map that is turned into tolerations in some other way.
            let list = if has_toleration_shape(&list) {
                filled_in(&list)
            } else {
                Value::unknown(list.span, "")
            };
            tolerations.extend(read_tolerations(&mut self.reader, &list));
        }
        tolerations
    }

    fn selections_in<'n>(&mut self, map: &'n Value, parent: &str) -> Vec<Selection<'n>> {
        let mut of_affinity = None;
        for entry in entries_of(map, PlacementField::Affinity) {
            if let Some(required) = as_affinity(entry).and_then(|affinity| {
                affinity
                    .entry("nodeAffinity")?
                    .value
                    .entry(REQUIRED)
                    .cloned()
            }) {
                let span = entry.value.span;
                let alone = Value::record(
                    span,
                    [(
                        "nodeAffinity",
                        Value::record(span, [(REQUIRED, required.value)]),
                    )],
                );
                let mut placement = Placement::default();
                read_affinity(&mut self.reader, &alone, &mut placement);
                of_affinity.get_or_insert(Selection { entry, placement });
            }
        }
        let mut selections = Vec::new();
        for entry in entries_of(map, PlacementField::NodeSelector) {
            let selector = parsed(&entry.value);
            // OpenShift's `nodePlacement` has a label selector.
            let labels = selector
                .entry("matchLabels")
                .filter(|_| selector.entries().len() == 1 && KeyRole::PodSection.is_of(parent));
            let selector = labels.map_or(&selector, |labels| &labels.value);
            if has_selector_shape(selector) {
                let mut placement = of_affinity
                    .take_if(|_| entry.key.starts_with("node"))
                    .map(|own| own.placement)
                    .unwrap_or_default();
                placement
                    .node_selector
                    .extend(read_node_selector(&mut self.reader, selector));
                selections.push(Selection { entry, placement });
            }
        }
        selections.extend(of_affinity);
        selections.retain(|selection| selection.placement.requirements().next().is_some());
        selections
    }

    fn add_unselecting(&mut self, map: &Value, tolerations: Vec<Toleration>, above: &Above) {
        let is_placement = |entry: &&Entry| {
            PlacementField::of_key(&entry.key).is_some() && !entry.value.is_empty()
        };
        let Some(first) = entries_of(map, PlacementField::Tolerations)
            .next()
            .or(map.entries().iter().find(is_placement))
        else {
            return;
        };
        // A selector in another form, a preference or a runtime may yet send the pod somewhere.
        let may_be_steered = above.selects
            || map.entries().iter().any(|entry| {
                let steers = match PlacementField::of_key(&entry.key) {
                    Some(PlacementField::NodeSelector) => true,
                    Some(PlacementField::Affinity) => as_affinity(entry).is_none_or(|own| {
                        own.entries()
                            .iter()
                            .any(|kind| kind.key != "podAntiAffinity")
                    }),
                    _ => KeyRole::Steering.is_of(&entry.key),
                };
                steers && !entry.value.is_empty()
            });
        let placement = Placement {
            tolerations,
            requests: requests_in(map),
            ..Placement::default()
        };
        self.add(
            map,
            first,
            Completeness::Values {
                has_all_values: self.has_all_of(map) && !may_be_steered,
            },
            placement,
            above,
        );
    }

    /// `entry` is where a finding about the pod as a whole points.
    fn add(
        &mut self,
        map: &Value,
        entry: &Entry,
        role: Completeness,
        placement: Placement,
        above: &Above,
    ) {
        let field = |entry: &Entry| Field {
            key: entry.key_span,
            value: entry.value.span,
        };
        let shows_pod = |other: &Entry| {
            KeyRole::PodField.is_of(&other.key)
                || PlacementField::of_key(&other.key)
                    .is_some_and(|own| own != PlacementField::NodeSelector)
        };
        let is_pod = map.entries().iter().any(shows_pod)
            || above.path.iter().any(|key| KeyRole::PodSection.is_of(key))
            || self.subject.kind == "ConfigMap";
        self.found.push(Workload {
            subject: self.subject.clone(),
            part: (!above.path.is_empty()).then(|| above.path.join(".").into()),
            role,
            basis: if self.basis == Basis::Object && !is_pod {
                Basis::Selector
            } else {
                self.basis
            },
            is_daemon: above.is_daemon,
            placement,
            spans: PodSpans {
                spec: field(entry),
                tolerations: map.entry("tolerations").map(field),
                node_selector: map.entry("nodeSelector").map(field),
                ..PodSpans::default()
            },
            ..Workload::default()
        });
    }
}

fn requests_in(map: &Value) -> Vec<ResourceRequest> {
    let mut requests = pod_requests(map);
    for entry in map.entries() {
        let Some((resource, text)) = spellings::resource_of(&entry.key).zip(entry.value.coerced())
        else {
            continue;
        };
        let text = if text.ends_with(['K', 'M', 'G', 'T']) {
            format!("{text}i")
        } else {
            text.to_owned()
        };
        requests.extend(quantity::parse(&text).map(|amount| ResourceRequest {
            resource: resource.into(),
            amount,
            span: entry.span(),
        }));
    }
    requests
}

/// Their form is checked where they are written. Whom they match, only the chart shows.
fn has_peer_terms(map: &Value) -> bool {
    let paths = [
        "affinity.podAffinity",
        "affinity.podAntiAffinity",
        "topologySpreadConstraints",
    ];
    paths
        .iter()
        .filter_map(|path| map.at(path))
        .any(|value| value.raw().is_none() && !value.is_empty())
}
