//! Talos' machine configs and their patches.

use crate::base::rule::Confidence;
use crate::base::{Finding, Rule};
use crate::deploy::Tool;
use crate::facts::effect::Spelling;
use crate::facts::pools::building::{
    add_label_strings, add_labels, add_taint_map, add_taint_strings, add_taints, inherit,
    make_control_plane, pool_of_one_node,
};
use crate::facts::pools::label_checks::refused_by_kubelet;
use crate::facts::{Holds, Input, ObjectReader, Reader, ShapeReader};
use crate::kube::{OtherLabels, Pool};
use crate::syntax::{Entry, Value};

pub const TOOL: Tool = Tool::reading(&[INPUTS]);

const INPUTS: &[Input] = &[
    Input::Shape(ShapeReader {
        words: &["machine"],
        matches: |_, config| is_machine_config(config),
        read: read_machine_config,
    }),
    Input::Shape(ShapeReader {
        words: &["allowSchedulingOn"],
        matches: |_, patch| {
            patch.field(SHARES_CONTROL_PLANE).and_then(Value::as_bool) == Some(false)
        },
        read: read_control_plane_patch,
    }),
    Input::Object(
        Holds::Pools,
        ObjectReader {
            groups: &[""],
            kinds: &["KubeNodeConfig"],
            read: |reader, object, _| reader.coercing(|reader| read_node_config(reader, object)),
        },
    ),
];

const SHARES_CONTROL_PLANE: &str =
    "cluster.allowSchedulingOnControlPlanes|cluster.allowSchedulingOnMasters";

/// A patch shows the control plane only by saying that it keeps its taint.
fn read_control_plane_patch(reader: &mut Reader<'_>, patch: &Value) {
    let span = patch.field(SHARES_CONTROL_PLANE).unwrap_or(patch).span;
    let mut pool = pool_of_one_node(reader.file, None, "controlplane", span);
    pool.other_labels = OtherLabels::Any;
    make_control_plane(&mut pool, true);
    reader.add(pool);
}

fn is_machine_config(config: &Value) -> bool {
    let Some(machine) = config.get("machine").filter(|machine| machine.is_map()) else {
        return false;
    };
    let kubelet_taints =
        "kubelet.extraConfig.registerWithTaints|kubelet.extraArgs.register-with-taints";
    let is_whole = config.text_at("version") == Some("v1alpha1") && machine.entry("type").is_some();
    is_whole
        || machine.entry("nodeLabels").is_some()
        || machine.entry("nodeTaints").is_some()
        || machine.field(kubelet_taints).is_some()
}

fn read_machine_config(reader: &mut Reader<'_>, config: &Value) {
    let Some(Entry {
        value: machine,
        key_span,
        ..
    }) = config.entry("machine")
    else {
        return;
    };
    let role = machine.text_at("type").unwrap_or("machine");
    let mut pool = pool_of_one_node(reader.file, None, role, *key_span);
    if matches!(role, "controlplane" | "init") {
        let is_shared = config.field_is_true(SHARES_CONTROL_PLANE);
        make_control_plane(&mut pool, !is_shared);
    }
    add_labels(
        &mut pool,
        machine.get("nodeLabels").map(without_deleted).as_ref(),
    );
    add_label_strings(&mut pool, machine.at("kubelet.extraArgs.node-labels"));
    add_taint_map(
        reader,
        &mut pool,
        machine.get("nodeTaints").map(without_deleted).as_ref(),
    );
    if role == "worker" {
        refuse_own_changes(reader, &mut pool, machine);
    }
    add_taints(
        reader,
        &mut pool,
        machine.at("kubelet.extraConfig.registerWithTaints"),
        Spelling::Kubernetes,
    );
    add_taint_strings(
        reader,
        &mut pool,
        machine.at("kubelet.extraArgs.register-with-taints"),
    );
    reader.add(pool);
}

/// Talos applies these with the kubelet's identity, and NodeRestriction lets no worker change its taints or its roles.
fn refuse_own_changes(reader: &mut Reader<'_>, pool: &mut Pool, machine: &Value) {
    if let Some(entry) = machine
        .entry("nodeTaints")
        .filter(|_| !pool.taints.is_empty())
    {
        let finding = Finding::new(
            Rule::INVALID_TAINT,
            entry.key_span,
            "a Talos worker may not set its own taints",
        );
        reader.report(
            finding
                .label("the API server refuses the change")
                .help("put them under `kubelet.extraConfig.registerWithTaints`")
                .no_surer_than(Confidence::Likely),
        );
        pool.taints.clear();
        pool.has_unknown_taints = true;
    }
    for role in machine
        .get("nodeLabels")
        .map(Value::entries)
        .unwrap_or_default()
        .iter()
        .filter(|label| refused_by_kubelet(&label.key, label.key_span).is_some())
    {
        let finding = Finding::new(
            Rule::INVALID_LABEL,
            role.key_span,
            format!("a Talos worker may not give itself the label {}", role.key),
        );
        reader.report(
            finding
                .label("the API server refuses the change")
                .help("use a key of your own domain, or set this one with `kubectl label`")
                .no_surer_than(Confidence::Likely),
        );
    }
}

/// In a patch, `$patch: delete` takes an entry away.
fn without_deleted(map: &Value) -> Value {
    if !map.is_map() {
        return map.clone();
    }
    let kept = map
        .entries()
        .iter()
        .filter(|entry| entry.key != "$patch" && !entry.value.is_map());
    Value::record(
        map.span,
        kept.map(|entry| (entry.key.clone(), entry.value.clone())),
    )
}

fn read_node_config(reader: &mut Reader<'_>, object: &Value) {
    let mut pool = pool_of_one_node(
        reader.file,
        None,
        "node",
        object.get("kind").unwrap_or(object).span,
    );
    let flat_map = |key| {
        object
            .get(key)
            .filter(|map| !map.children().any(Value::is_map))
    };
    add_labels(&mut pool, flat_map("labels"));
    add_taint_map(reader, &mut pool, flat_map("taints"));
    // It belongs to the machine config before it in the file, if there is one.
    if let Some(machine) = reader
        .facts
        .all_mut::<Pool>()
        .next_back()
        .filter(|machine| machine.is_excerpt && !machine.name.starts_with("node "))
    {
        return inherit(machine, &pool);
    }
    reader.add(pool);
}
