//! A small OpenAPI schema that says how the lists of the commonest built-in kinds merge, and nothing else.
//!
//! The keys are those of Kubernetes 1.21, which is the schema that Kustomize has built in.

use serde_json::{Value as Json, json};

/// The `apiVersion` and the `kind`, with the path to the pod template if there is one.
const KINDS: [(&str, &str, &str); 18] = [
    ("apps/v1", "DaemonSet", "spec.template"),
    ("apps/v1", "Deployment", "spec.template"),
    ("apps/v1", "StatefulSet", "spec.template"),
    ("batch/v1", "CronJob", "spec.jobTemplate.spec.template"),
    ("batch/v1", "Job", "spec.template"),
    ("networking.k8s.io/v1", "Ingress", ""),
    ("networking.k8s.io/v1", "NetworkPolicy", ""),
    ("rbac.authorization.k8s.io/v1", "ClusterRole", ""),
    ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", ""),
    ("rbac.authorization.k8s.io/v1", "Role", ""),
    ("rbac.authorization.k8s.io/v1", "RoleBinding", ""),
    ("storage.k8s.io/v1", "StorageClass", ""),
    ("v1", "ConfigMap", ""),
    ("v1", "Namespace", ""),
    ("v1", "PersistentVolumeClaim", ""),
    ("v1", "Secret", ""),
    ("v1", "Service", ""),
    ("v1", "ServiceAccount", ""),
];

pub fn covers(api_version: &str, kind: &str) -> bool {
    KINDS
        .iter()
        .any(|(version, own, _)| *version == api_version && *own == kind)
}

pub fn schema() -> Json {
    let mut definitions = json!({
        "Metadata": object(json!({"finalizers": merged_by(&[]), "ownerReferences": merged_by(&["uid"])})),
        "PodSpec": pod_spec(),
    });
    for (api_version, kind, template) in KINDS {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let mut definition = object(json!({"metadata": reference("Metadata")}));
        let mut add = |path: &str, schema: Json| {
            *path.split('.').fold(&mut definition, |parent, key| {
                &mut parent["properties"][key]
            }) = schema;
        };
        if !template.is_empty() {
            add(
                template,
                object(json!({"metadata": reference("Metadata"), "spec": reference("PodSpec")})),
            );
        }
        match kind {
            "CronJob" => add("spec.jobTemplate.metadata", reference("Metadata")),
            "Service" => add("spec.ports", merged_by(&["port", "protocol"])),
            "ServiceAccount" => add("secrets", merged_by(&["name"])),
            _ => {}
        }
        if matches!(
            kind,
            "DaemonSet"
                | "Deployment"
                | "StatefulSet"
                | "Job"
                | "Namespace"
                | "PersistentVolumeClaim"
                | "Service"
        ) {
            add("status.conditions", merged_by(&["type"]));
        }
        definition["x-kubernetes-group-version-kind"] =
            json!([{"group": group, "version": version, "kind": kind}]);
        definitions[kind] = definition;
    }
    json!({"definitions": definitions})
}

fn pod_spec() -> Json {
    let mut containers = merged_by(&["name"]);
    containers["items"] = object(json!({
        "env": merged_by(&["name"]),
        "ports": merged_by(&["containerPort", "protocol"]),
        "volumeDevices": merged_by(&["devicePath"]),
        "volumeMounts": merged_by(&["mountPath"]),
    }));
    let mut volumes = merged_by(&["name"]);
    volumes["x-kubernetes-patch-strategy"] = "merge,retainKeys".into();
    volumes["items"]["properties"]["ephemeral"]["properties"]["volumeClaimTemplate"] =
        object(json!({"metadata": reference("Metadata")}));
    object(json!({
        "containers": containers,
        "initContainers": containers,
        "hostAliases": merged_by(&["ip"]),
        "imagePullSecrets": merged_by(&["name"]),
        "topologySpreadConstraints": merged_by(&["topologyKey", "whenUnsatisfiable"]),
        "volumes": volumes,
    }))
}

/// With no keys, it is a list of strings.
fn merged_by(keys: &[&str]) -> Json {
    let item = if keys.is_empty() { "string" } else { "object" };
    let mut list =
        json!({"type": "array", "items": {"type": item}, "x-kubernetes-patch-strategy": "merge"});
    if let Some(first) = keys.first() {
        list["x-kubernetes-patch-merge-key"] = (*first).into();
    }
    if keys.len() > 1 {
        list["x-kubernetes-list-map-keys"] = keys.into();
    }
    list
}

fn object(properties: Json) -> Json {
    json!({"type": "object", "properties": properties})
}

fn reference(name: &str) -> Json {
    json!({"$ref": format!("#/definitions/{name}")})
}
