//! Recognises the agents and controllers that other pods depend on.

use crate::base::Str;
use crate::kube::{NodeAgent, Written, agents};
use crate::syntax::Value;

pub fn services(spec: &Value, is_daemon: bool) -> Vec<NodeAgent> {
    let mut services = Vec::new();
    for container in spec.get("containers").map(Value::items).unwrap_or_default() {
        let image = container.get("image").and_then(Value::raw);
        let name = container.text_at("name").unwrap_or_default();
        let mut found = agents::services_of_container(name, image.unwrap_or_default(), is_daemon);
        if is_daemon && let Some(driver) = registered_driver(container) {
            found.push(NodeAgent::Driver(driver.into()));
        }
        for service in found {
            if !services.contains(&service) {
                services.push(service);
            }
        }
    }
    services
}

/// A CSI node plugin tells the kubelet of a socket in `plugins/DRIVER/`.
fn registered_driver(container: &Value) -> Option<&str> {
    let mut words = container.each("args[]");
    words.extend(container.each("command[]"));
    let is_registrar = words
        .iter()
        .filter_map(|word| word.raw())
        .any(|word| word.contains("kubelet-registration-path"));
    if !is_registrar {
        return None;
    }
    words.extend(container.each("env[].value"));
    words.into_iter().find_map(|word| {
        let (_, rest) = word.text()?.split_once("/plugins/")?;
        Some(rest.split_once('/')?.0)
    })
}

pub fn agent_annotations(template: &Value) -> Vec<Written<Str>> {
    let annotations = template
        .at("metadata.annotations")
        .map(Value::entries)
        .unwrap_or_default();
    let asking = annotations
        .iter()
        .filter(|entry| agents::is_agent_annotation(&entry.key) && !entry.value.is_empty());
    asking
        .map(|entry| Written {
            value: entry.key.clone(),
            span: entry.key_span,
        })
        .collect()
}
