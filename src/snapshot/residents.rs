//! The top-level workloads of a cluster, with the placement that their pods really have.

use std::collections::BTreeMap;
use std::iter;

use foldhash::HashMap;
use serde_json::{Value as Json, json};

use super::kubectl::{items, text};
use super::resources::CONTROLLERS;
use crate::base::{CollectMap, SortedMap, Span, Str};
use crate::facts::pod::field_names::REQUIRED;
use crate::facts::pod::requests::pod_requests;
use crate::kube::{keys, quantity};
use crate::syntax::{Region, yaml};
use crate::tools::native::format::NativeResident;

/// What stands for a node's name, which may be an address and does not outlast the node.
const SOME_NODE: &str = "<unknown>";

/// Longer than any real chain of owners, so that a circle ends.
const MAX_OWNERS: usize = 8;

/// An object's namespace, kind and name.
type ObjectKey = (Str, Str, Str);

struct Controller {
    owner: Option<ObjectKey>,
    /// Its own name, release and deployer, with the placement of its template.
    template: NativeResident,
    /// The label by which its pods show that they were made from the present template.
    revision: Option<(&'static str, Str)>,
    is_finished: bool,
}

#[derive(Default)]
pub struct Residents {
    controllers: HashMap<ObjectKey, Controller>,
    /// The newest pod of each workload, with the time of its creation.
    pods: SortedMap<ObjectKey, (Str, Option<ObjectKey>, NativeResident)>,
}

fn key_of(object: &Json) -> ObjectKey {
    let metadata = &object["metadata"];
    (
        text(&metadata["namespace"]).into(),
        text(&object["kind"]).into(),
        text(&metadata["name"]).into(),
    )
}

fn owner_of(object: &Json) -> Option<ObjectKey> {
    let owners = items(&object["metadata"]["ownerReferences"]);
    let owner = owners
        .iter()
        .find(|owner| owner["controller"] == true)
        .or(owners.first())?;
    Some((
        text(&object["metadata"]["namespace"]).into(),
        text(&owner["kind"]).into(),
        text(&owner["name"]).into(),
    ))
}

impl Residents {
    pub fn add_controller(&mut self, object: &Json) {
        let kind = text(&object["kind"]);
        let spec = if kind == "CronJob" {
            &object["spec"]["jobTemplate"]["spec"]
        } else {
            &object["spec"]
        };
        let revision = match kind {
            "StatefulSet" => Some((
                "controller-revision-hash",
                &object["status"]["updateRevision"],
            )),
            "DaemonSet" => Some((
                "pod-template-generation",
                &object["metadata"]["annotations"]["deprecated.daemonset.template.generation"],
            )),
            _ => None,
        };
        // A Deployment keeps ten old ReplicaSets, which have no pods.
        if kind == "ReplicaSet"
            && spec["replicas"] == 0
            && object["status"]["replicas"].as_u64().unwrap_or(0) == 0
        {
            return;
        }
        self.controllers.insert(
            key_of(object),
            Controller {
                owner: owner_of(object),
                template: NativeResident {
                    daemon: kind == "DaemonSet",
                    replicas: spec["replicas"].as_u64(),
                    ..resident_of(object, &spec["template"]["spec"])
                },
                revision: revision.map(|(label, value)| (label, text(value).into())),
                is_finished: kind == "Job"
                    && items(&object["status"]["conditions"])
                        .iter()
                        .any(|condition| matches!(text(&condition["type"]), "Complete" | "Failed")),
            },
        );
    }

    /// The controllers must have been added.
    pub fn add_pod(&mut self, pod: &Json) {
        let owner = owner_of(pod);
        // The kubelet runs a static pod whatever the node's taints are.
        if matches!(text(&pod["status"]["phase"]), "Succeeded" | "Failed")
            || owner.as_ref().is_some_and(|(_, kind, _)| kind == "Node")
        {
            return;
        }
        let created = text(&pod["metadata"]["creationTimestamp"]);
        let mut key = owner
            .clone()
            .filter(|owner| self.controllers.contains_key(owner))
            .map(|owner| self.topmost_controller(owner))
            .unwrap_or_else(|| key_of(pod));
        // Without its controller, a pod shows only that one's kind and name.
        let owner = owner.map(|owner| deployment_of(owner, pod, &self.controllers));
        if let Some(owner) = owner
            .as_ref()
            .filter(|(_, kind, _)| key.1 == "Pod" && CONTROLLERS.iter().any(|own| own.kind == kind))
        {
            key = owner.clone();
        }
        if self
            .pods
            .get(&key)
            .is_some_and(|(newest, ..)| newest.as_str() >= created)
        {
            return;
        }
        let mut resident = resident_of(pod, &pod["spec"]);
        // A pod that guards or serves one node may be called after it.
        if let Some(node) = pod["spec"]["nodeName"]
            .as_str()
            .filter(|node| node.contains(|c: char| c.is_ascii_digit()))
        {
            resident.name = resident.name.replace(node, "node");
        }
        let maker = owner.as_ref().and_then(|owner| self.controllers.get(owner));
        resident.daemon = owner
            .as_ref()
            .is_some_and(|(_, kind, _)| kind == "DaemonSet");
        if resident.daemon {
            // The controller has put the name of the pod's node in place of the template's affinity.
            resident.affinity = maker.and_then(|maker| maker.template.affinity.clone());
        }
        let is_current = |maker: &&Controller| {
            maker
                .revision
                .as_ref()
                .is_none_or(|(label, value)| text(&pod["metadata"]["labels"][label]) == value)
        };
        if let Some(maker) = maker.filter(is_current) {
            resident.added = additions(&resident, &maker.template);
        }
        let operator = owner.filter(|_| key.1 == "Pod");
        self.pods.insert(key, (created.into(), operator, resident));
    }

    fn topmost_controller(&self, start: ObjectKey) -> ObjectKey {
        let chain = iter::successors(Some(&start), |key| {
            self.controllers
                .get(key)?
                .owner
                .as_ref()
                .filter(|owner| self.controllers.contains_key(owner))
        });
        chain.take(MAX_OWNERS).last().unwrap_or(&start).clone()
    }

    /// Sorted. A controller with no pod now has the placement of its template.
    pub fn finish(mut self) -> Vec<NativeResident> {
        for (key, controller) in &self.controllers {
            if !controller.is_finished && self.topmost_controller(key.clone()) == *key {
                self.pods
                    .entry(key.clone())
                    .or_insert_with(|| (Str::default(), None, controller.template.clone()));
            }
        }
        let mut by_top: SortedMap<ObjectKey, Vec<NativeResident>> = SortedMap::default();
        for (key, (_, mut operator, mut resident)) in self.pods {
            if let Some(Controller {
                owner, template, ..
            }) = self.controllers.get(&key)
            {
                operator.clone_from(owner);
                resident = NativeResident {
                    name: template.name.clone(),
                    replicas: template.replicas,
                    release: template.release.clone(),
                    deployer: template.deployer.clone(),
                    ..resident
                };
            } else if key.1 != "Pod" {
                resident.name = key.2.to_string();
            }
            let top = operator.unwrap_or((key.0, key.1, resident.name.as_str().into()));
            (resident.kind, resident.name) = (top.1.to_string(), top.2.to_string());
            let parts = by_top.entry(top).or_default();
            let placement = |own: &NativeResident| NativeResident {
                replicas: None,
                ..own.clone()
            };
            match parts
                .iter_mut()
                .find(|own| own.part == resident.part && placement(own) == placement(&resident))
            {
                Some(alike) => {
                    alike.replicas = alike
                        .replicas
                        .zip(resident.replicas)
                        .map(|(one, other)| one + other)
                }
                None => parts.push(resident),
            }
        }
        for parts in by_top.values_mut() {
            parts.sort_by_cached_key(|part| json!(part).to_string());
            if let [only] = &mut parts[..] {
                only.part = None;
            }
        }
        by_top.into_values().flatten().collect()
    }
}

/// Where ReplicaSets may not be listed, the name of one still shows its Deployment.
fn deployment_of(
    owner: ObjectKey,
    pod: &Json,
    known: &HashMap<ObjectKey, Controller>,
) -> ObjectKey {
    let hash = format!("-{}", text(&pod["metadata"]["labels"]["pod-template-hash"]));
    match owner
        .2
        .strip_suffix(&hash)
        .filter(|_| owner.1 == "ReplicaSet" && !known.contains_key(&owner))
    {
        Some(name) => (owner.0.clone(), "Deployment".into(), name.into()),
        None => owner,
    }
}

fn resident_of(object: &Json, spec: &Json) -> NativeResident {
    let metadata = &object["metadata"];
    let label = |key: &str| metadata["labels"][key].as_str();
    let of_flux = |tool: &str, kind: &str| {
        Some(format!(
            "{kind}/{}/{}",
            label(&format!("{tool}.toolkit.fluxcd.io/namespace"))?,
            label(&format!("{tool}.toolkit.fluxcd.io/name"))?
        ))
    };
    // Argo CD's tracking id starts with the application's name, after its namespace if it has one of its own.
    let application = metadata["annotations"]["argocd.argoproj.io/tracking-id"]
        .as_str()
        .and_then(|id| id.split(':').next())
        .or(label("argocd.argoproj.io/instance"));
    let release = metadata["annotations"]["meta.helm.sh/release-name"]
        .as_str()
        .or(label("app.kubernetes.io/instance")
            .filter(|_| label("app.kubernetes.io/managed-by") == Some("Helm")));
    let selector = spec["nodeSelector"].as_object().into_iter().flatten();
    NativeResident {
        namespace: text(&metadata["namespace"]).to_owned(),
        name: metadata["generateName"]
            .as_str()
            .unwrap_or(text(&metadata["name"]))
            .to_owned(),
        part: spec["containers"][0]["name"].as_str().map(str::to_owned),
        release: release.map(str::to_owned),
        deployer: of_flux("helm", "HelmRelease")
            .or_else(|| of_flux("kustomize", "Kustomization"))
            .or(application.map(|name| format!("Application/{}", name.replace('_', "/")))),
        requests: requests_of(spec),
        node_selector: selector
            .map(|(key, value)| {
                (
                    key.clone(),
                    if names_node(key) {
                        SOME_NODE
                    } else {
                        text(value)
                    }
                    .to_owned(),
                )
            })
            .collect_map(),
        affinity: required_affinity(spec),
        tolerations: items(&spec["tolerations"])
            .iter()
            .filter(|toleration| !is_given_to_every_pod(toleration))
            .cloned()
            .collect(),
        ..NativeResident::default()
    }
}

fn names_node(key: &str) -> bool {
    key == keys::HOSTNAME
        || key == "metadata.name"
        || (keys::is_label_of_one_node(key) && !keys::is_platform_label(key))
}

/// The API server and the DaemonSet controller add these.
fn is_given_to_every_pod(toleration: &Json) -> bool {
    let key = text(&toleration["key"]);
    key.starts_with("node.kubernetes.io/")
        && keys::is_transient(key)
        && toleration["tolerationSeconds"]
            .as_u64()
            .is_none_or(|seconds| seconds == 300)
}

fn required_affinity(spec: &Json) -> Option<Json> {
    let mut required = spec["affinity"]["nodeAffinity"].get(REQUIRED)?.clone();
    let terms = required["nodeSelectorTerms"]
        .as_array_mut()?
        .iter_mut()
        .filter_map(Json::as_object_mut);
    for expression in terms
        .flat_map(|term| term.values_mut())
        .filter_map(Json::as_array_mut)
        .flatten()
    {
        if names_node(text(&expression["key"])) && expression["values"].is_array() {
            expression["values"] = json!([SOME_NODE]);
        }
    }
    Some(json!({"nodeAffinity": {REQUIRED: required}}))
}

fn requests_of(spec: &Json) -> BTreeMap<String, String> {
    let containers = |name: &str| {
        items(&spec[name])
            .iter()
            .map(
                |own| json!({"resources": own["resources"], "restartPolicy": own["restartPolicy"]}),
            )
            .collect::<Json>()
    };
    let slim = json!({"containers": containers("containers"), "initContainers": containers("initContainers"), "resources": spec["resources"], "overhead": spec["overhead"]});
    let tree = yaml::parse_first(Region::pinned(&slim.to_string(), Span::default()))
        .ok()
        .flatten();
    tree.iter()
        .flat_map(pod_requests)
        .map(|request| (request.resource.to_string(), quantity::show(request.amount)))
        .collect_map()
}

fn additions(pod: &NativeResident, template: &NativeResident) -> serde_json::Map<String, Json> {
    let tolerations: Vec<&Json> = pod
        .tolerations
        .iter()
        .filter(|own| !template.tolerations.contains(own))
        .collect();
    let mut selector = pod.node_selector.clone();
    selector.retain(|key, _| !template.node_selector.contains_key(key));
    let fields = [
        (!tolerations.is_empty()).then(|| ("tolerations".to_owned(), json!(tolerations))),
        (!selector.is_empty()).then(|| ("nodeSelector".to_owned(), json!(selector))),
    ];
    fields.into_iter().flatten().collect_map()
}
