//! The `config.yaml` of k3s and RKE2, and the same settings among the variables of an installer such as Ansible.

use crate::base::rule::Confidence;
use crate::facts::pools::building::{add_kubelet_labels, add_taint_strings, pool_of_one_node};
use crate::facts::{Input, Reader, ShapeReader};
use crate::kube::{Pool, keys};
use crate::syntax::substring::substring;
use crate::syntax::{Entry, Value};
use crate::tools::kubelet::flags::{add_flag_map, add_kubelet_flags};

pub const INPUTS: &[Input] = &[
    Input::Shape(ShapeReader {
        words: &["node-label", "node-taint"],
        matches: |_, config| first_setting(config).is_some(),
        read: |reader, config| read_config(reader, config, "node"),
    }),
    Input::Kindless(ShapeReader {
        words: &["node-taint"],
        matches: |_, variables| variables.entries().iter().any(sets_taints),
        read: read_variables,
    }),
];

/// Only `pkg/cli/cmds/server.go` has these, and a server gives its node the label of the control plane.
const SERVER_SETTINGS: [&str; 5] = [
    "cluster-init",
    "kube-apiserver-arg",
    "kube-controller-manager-arg",
    "tls-san",
    "write-kubeconfig-mode",
];

/// Whether the variable holds a config or a line of flags with taints.
fn sets_taints(variable: &Entry) -> bool {
    let is_flags = |text: &str| text.starts_with("--") && text.contains("--node-taint");
    variable.value.entry("node-taint").is_some() || variable.value.raw().is_some_and(is_flags)
}

fn read_variables(reader: &mut Reader<'_>, variables: &Value) {
    for Entry {
        key,
        key_span,
        value,
        ..
    } in variables
        .entries()
        .iter()
        .filter(|variable| sets_taints(variable))
    {
        reader.no_surer_than(Confidence::Likely, |reader| match value.raw() {
            None => read_config(reader, value, key),
            Some(flags) => {
                let mut pool = pool_of_one_node(reader.file, None, key, *key_span);
                add_kubelet_flags(reader, &mut pool, Some(value));
                mark_if_server(&mut pool, |setting| flags.contains(setting));
                reader.add(pool);
            }
        });
    }
}

fn mark_if_server(pool: &mut Pool, has_setting: impl Fn(&str) -> bool) {
    if SERVER_SETTINGS.into_iter().any(has_setting) {
        pool.imply_label(keys::CONTROL_PLANE, "true");
    }
}

/// A key that ends in `+` adds to the same key of another file.
fn first_setting(config: &Value) -> Option<&Entry> {
    config
        .entries()
        .iter()
        .find(|entry| matches!(entry.key.trim_end_matches('+'), "node-label" | "node-taint"))
}

fn read_config(reader: &mut Reader<'_>, config: &Value, role: &str) {
    let span = first_setting(config).map_or(config.span, |entry| entry.key_span);
    let mut pool = pool_of_one_node(reader.file, config.text_at("node-name"), role, span);
    mark_if_server(&mut pool, |setting| config.entry(setting).is_some());
    for (labels, taints) in [("node-label", "node-taint"), ("node-label+", "node-taint+")] {
        add_kubelet_labels(&mut pool, config.get(labels));
        add_taint_strings(reader, &mut pool, config.get(taints));
    }
    let arguments = ["kubelet-arg", "kubelet-arg+"].map(|key| config.get(key));
    for argument in arguments.into_iter().flatten().flat_map(Value::spread) {
        if let Some((name, value)) = argument
            .raw()
            .and_then(|text| text.trim_start_matches('-').split_once('='))
        {
            let flag = Value::record(argument.span, [(name, substring(argument, value))]);
            add_flag_map(reader, &mut pool, Some(&flag));
        }
    }
    reader.add(pool);
}
