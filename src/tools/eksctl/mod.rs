//! eksctl's `ClusterConfig`.

use super::eks::addons::read_addon;
use super::eks::auto_mode::read_auto_mode;
use super::eks::fargate::read_profiles;
use super::eks::pools::{
    CAPACITY_TYPE, NODE_GROUP_LABEL, add_bottlerocket_map, note_launch_template, self_managed_pool,
};
use super::eks::zones::is_aws_zone;
use super::karpenter;
use super::kubelet::flags::add_kubelet_flags;
use crate::base::{Finding, GapReason, Hides, Rule, Str};
use crate::deploy::Tool;
use crate::facts::effect::Spelling;
use crate::facts::pools::building::{
    add_kubelet_labels, add_taint_map, add_taints, add_to_cluster, add_unlisted_nodes, cluster_id,
    flag_if_on, set_name_label,
};
use crate::facts::pools::derived::{
    derive_choice, derive_from_field, derive_from_types, derive_os, known_texts,
};
use crate::facts::{Holds, Input, ObjectReader, Reader};
use crate::kube::machine::aws;
use crate::kube::{ClusterFamily, Pool, PoolFault, Provisioner, keys};
use crate::syntax::{Entry, Value};

const PLACEHOLDER: GapReason = GapReason::new(Hides::Pools, "`{}` is a placeholder");

const FAMILY: ClusterFamily = ClusterFamily::creating_clusters("eksctl");

pub const TOOL: Tool = Tool::reading(&[INPUTS]);

const INPUTS: &[Input] = &[Input::Object(
    Holds::Pools,
    ObjectReader {
        groups: &["eksctl.io"],
        kinds: &["ClusterConfig"],
        read: |reader, config, _| reader.coercing(|reader| read_config(reader, config)),
    },
)];

fn read_config(reader: &mut Reader<'_>, config: &Value) {
    let cluster_name = config.at("metadata.name");
    let cluster = cluster_id(FAMILY, &reader.file.path, cluster_name.and_then(Value::raw));
    for entry in config.entries() {
        let is_managed = match entry.key.as_str() {
            "managedNodeGroups" => true,
            "nodeGroups" => false,
            _ => continue,
        };
        if entry.value.is_unknown() {
            reader.add_gap(entry.value.span, &cluster, PLACEHOLDER.with(&entry.key));
        }
        for group in entry.value.items() {
            let mut pool = read_group(reader, group, is_managed);
            set_name_label(&mut pool, "alpha.eksctl.io/cluster-name", cluster_name);
            derive_from_field(&mut pool, keys::REGION, config.at("metadata.region"));
            let zones = zones_of(group, config).unwrap_or_default();
            let span = group
                .get("availabilityZones")
                .map_or(pool.span, |zones| zones.span);
            derive_choice(&mut pool, keys::ZONE, zones, span);
            add_to_cluster(reader, pool, &cluster);
        }
    }
    let auto_mode = flag_if_on(config, "autoModeConfig.enabled");
    read_auto_mode(
        reader,
        auto_mode,
        config.at("autoModeConfig.nodePools"),
        &cluster,
    );
    add_unlisted_nodes(
        reader,
        config.get("remoteNetworkConfig"),
        &cluster,
        "a remote network",
    );
    read_profiles(reader, config.get("fargateProfiles"), &cluster);
    for addon in config.each("addons[]") {
        read_addon(reader, addon.get("name"), addon);
    }
    if let Some(karpenter) = config.get("karpenter") {
        karpenter::note_installed(reader, karpenter.span, &cluster);
    }
}

fn read_group(reader: &mut Reader<'_>, group: &Value, is_managed: bool) -> Pool {
    let name = group.get("name");
    let mut pool = self_managed_pool(name.unwrap_or(group));
    pool.count = group
        .field("maxSize|desiredCapacity|minSize")
        .map_or(Some(2), Value::as_count);
    add_kubelet_labels(&mut pool, group.get("labels"));
    set_name_label(&mut pool, "alpha.eksctl.io/nodegroup-name", name);
    if let Some(kind) = group.get("instanceType") {
        pool.set_label("node.kubernetes.io/instance-type", kind.text(), kind.span);
    }
    if is_managed {
        pool.provisioner = Some(Provisioner::Eks);
        set_name_label(&mut pool, NODE_GROUP_LABEL, name);
    }
    match group.get("taints") {
        Some(taints) if taints.is_map() && is_managed => {
            reader.report(
                Finding::new(
                    Rule::INVALID_TAINT,
                    taints.span,
                    "a managed node group's taints must be a list, not a map",
                )
                .label("only `nodeGroups` take a map")
                .help("write each as `- {key: …, value: …, effect: …}`"),
            );
            pool.has_unknown_taints = true;
        }
        Some(taints) if taints.is_map() => add_taint_map(reader, &mut pool, Some(taints)),
        taints => add_taints(reader, &mut pool, taints, Spelling::Kubernetes),
    }
    add_taints(
        reader,
        &mut pool,
        group.at("kubeletExtraConfig.registerWithTaints"),
        Spelling::Kubernetes,
    );
    for script in ["overrideBootstrapCommand", "preBootstrapCommands"] {
        add_kubelet_flags(reader, &mut pool, group.get(script));
    }
    add_bottlerocket_map(&mut pool, group.at("bottlerocket.settings.kubernetes"));
    if group.get("launchTemplate").is_some() {
        note_launch_template(&mut pool);
    }
    derive_machines(&mut pool, group, is_managed);
    if !is_managed {
        pool.fault = hidden_from_autoscaler(group).map(Box::new);
    }
    pool
}

/// Cluster Autoscaler knows the labels of an empty self-managed group only from the tags of its Auto Scaling group.
fn hidden_from_autoscaler(group: &Value) -> Option<PoolFault> {
    let least = group
        .get("minSize")
        .filter(|size| size.as_count() == Some(0))?;
    let has_tags = group.get("tags").is_some_and(|tags| {
        tags.is_unknown()
            || tags
                .entries()
                .iter()
                .any(|tag| tag.key.contains("node-template/label/"))
    });
    let is_scaled = group.field_is_true("iam.withAddonPolicies.autoScaler");
    (is_scaled && !has_tags && flag_if_on(group, "propagateASGTags").is_none()).then(|| PoolFault {
        span: least.span,
        cause: "Cluster Autoscaler does not see its labels while it is empty".to_owned(),
        help: "set `propagateASGTags: true` on the group".to_owned(),
        needs_selector: true,
    })
}

/// A group that names no zone and no subnet spans the cluster's.
fn zones_of(group: &Value, config: &Value) -> Option<Vec<Str>> {
    let is_private = group
        .get("privateNetworking")
        .map_or(Some(false), Value::as_bool)?;
    let subnets = config.at(if is_private {
        "vpc.subnets.private"
    } else {
        "vpc.subnets.public"
    });
    let subnets = subnets.map(Value::entries).unwrap_or_default();
    let mut zones = Vec::new();
    for field in ["availabilityZones", "localZones"] {
        if let Some(own) = group.get(field).filter(|own| !own.is_empty()) {
            zones.extend(known_texts(own)?);
        }
    }
    for name in group.get("subnets").map(Value::spread).unwrap_or_default() {
        let name = name.text()?;
        let is_named =
            |subnet: &&Entry| subnet.key == name || subnet.value.text_at("id") == Some(name);
        zones.push(zone_of_subnet(subnets.iter().find(is_named)?)?);
    }
    if !zones.is_empty() || group.get("outpostARN").is_some() {
        return Some(zones);
    }
    match config.get("availabilityZones") {
        Some(all) => known_texts(all),
        None => subnets.iter().map(zone_of_subnet).collect(),
    }
}

/// A subnet's key is its zone or any name.
fn zone_of_subnet(subnet: &Entry) -> Option<Str> {
    let name = subnet
        .value
        .get("az")
        .map_or(Some(subnet.key.as_str()), Value::text)?;
    is_aws_zone(name).then(|| name.into())
}

fn derive_machines(pool: &mut Pool, group: &Value, is_managed: bool) {
    derive_os(pool, group.get("amiFamily"));
    let types = group.field("instancesDistribution.instanceTypes|instanceTypes|instanceType");
    let chooses_later = group
        .field("instanceSelector|launchTemplate")
        .is_some_and(|field| !field.is_empty());
    if group.text_at("instanceSelector.cpuArchitecture") == Some("arm64") {
        pool.imply_label(keys::ARCH, "arm64");
    } else if types.is_none() && !chooses_later {
        pool.imply_label(keys::ARCH, "amd64");
    }
    derive_from_types(
        pool,
        types.filter(|types| types.text() != Some("mixed")),
        aws::machine,
    );
    if !is_managed || group.get("instanceMarketOptions").is_some() {
        return;
    }
    match group.get("spot").map_or(Some(false), Value::as_bool) {
        Some(true) => pool.imply_label(CAPACITY_TYPE, "SPOT"),
        Some(false) => pool.imply_label(CAPACITY_TYPE, "ON_DEMAND"),
        None => {}
    }
}
