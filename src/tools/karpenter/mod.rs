//! Karpenter's pools, which are sets of possible nodes.

use super::kubelet::flags::add_kubelet_flags;
use crate::base::{GapReason, Hides, Span, Str, words};
use crate::deploy::Tool;
use crate::facts::api_version::report_wrong_group;
use crate::facts::effect::Spelling;
use crate::facts::pod::peers::unchecked_requirement;
use crate::facts::pools::building::{
    add_labels, add_taints, add_unlisted_nodes, inherit, mark_labels_unknown, pool_of_object,
    set_name_label,
};
use crate::facts::pools::derived::{
    MIB_IN_THOUSANDTHS, derive_absence, derive_choice, derive_from_machines, derive_os,
};
use crate::facts::{Facts, Holds, Input, MissingPools, ObjectReader, Reader};
use crate::kube::machine::aws;
use crate::kube::{
    ClusterId, Operator, OtherLabels, Platform, Pool, PoolFault, Provisioner, Requirement, keys,
    quantity,
};
use crate::syntax::{Value, placeholder};

const GROUP: &str = "karpenter.sh";
const KINDS: &[&str] = &["NodePool", "Provisioner"];

pub const TOOL: Tool = Tool::reading(&[INPUTS]);

const INPUTS: &[Input] = &[
    Input::Object(
        Holds::Pools,
        ObjectReader {
            groups: &[GROUP],
            kinds: KINDS,
            read,
        },
    ),
    // The providers' groups serve only node classes.
    Input::Object(
        Holds::Pools,
        ObjectReader {
            groups: &["karpenter.k8s.aws", "karpenter.azure.com"],
            kinds: KINDS,
            read: |reader, object, kind| report_wrong_group(reader, object, kind, GROUP),
        },
    ),
    Input::Object(
        Holds::Pools,
        ObjectReader {
            groups: &["karpenter.k8s.aws"],
            kinds: &["EC2NodeClass", "AWSNodeTemplate"],
            read: read_class,
        },
    ),
    Input::Link(|facts, pools| link_classes(facts, pools)),
];

const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";

fn read(reader: &mut Reader<'_>, object: &Value, kind: &str) {
    let (spec, labels, name_label) = match kind {
        "NodePool" => (
            "spec.template.spec",
            "spec.template.metadata.labels",
            "karpenter.sh/nodepool",
        ),
        _ => ("spec", "spec.labels", "karpenter.sh/provisioner-name"),
    };
    let Some(spec) = object.at(spec) else { return };
    let mut pool = Pool {
        count: object
            .at("spec.replicas")
            .or(object.at("spec.limits.nodes"))
            .and_then(|count| count.coerced()?.parse().ok()),
        platform: platform_of(spec),
        provisioner: Some(Provisioner::Karpenter),
        ..pool_of_object(object)
    };
    add_labels(&mut pool, object.at(labels));
    set_name_label(&mut pool, name_label, object.at("metadata.name"));
    for written in spec
        .get("requirements")
        .map(Value::spread)
        .unwrap_or_default()
    {
        let requirement = requirement_of(written);
        if requirement.is_unknown() {
            mark_labels_unknown(&mut pool, written);
        } else {
            pool.requirements.push(requirement);
        }
    }
    add_taints(reader, &mut pool, spec.get("taints"), Spelling::Kubernetes);
    let mut starting = Pool::default();
    add_taints(
        reader,
        &mut starting,
        spec.get("startupTaints"),
        Spelling::Kubernetes,
    );
    pool.startup_taints = starting.taints;
    if has_zero_limit(object) {
        pool.count = Some(0);
    }
    if pool.other_labels != OtherLabels::Any {
        derive_from_instances(&mut pool);
        derive_largest_size(&mut pool);
        // A Provisioner has defaults that differ between versions.
        if kind == "NodePool" {
            derive_open_choices(&mut pool);
        }
    }
    if spec.text_at("nodeClassRef.kind") == Some("EC2NodeClass") {
        derive_absence(&mut pool, keys::COMPUTE_TYPE);
    }
    match spec.field("nodeClassRef|providerRef") {
        Some(class) if class.text_at("kind") == Some("NodeClass") => {
            derive_choice(&mut pool, keys::OS, vec!["linux".into()], class.span);
            pool.derive_label(keys::COMPUTE_TYPE, "auto", class.span);
            add_unlisted_nodes(reader, Some(class), &None, "EKS Auto Mode");
        }
        Some(class) => reader.add_pool_link(ClassOf {
            pool: pool.span,
            span: class.get("name").unwrap_or(class).span,
            class: class
                .get("name")
                .and_then(Value::raw)
                .unwrap_or_default()
                .into(),
        }),
        None => {}
    }
    reader.add(pool);
}

fn read_class(reader: &mut Reader<'_>, object: &Value, _: &str) {
    let mut class = pool_of_object(object);
    if let Some(image) = object.field("spec.amiFamily|spec.amiSelectorTerms.alias")
        && image.text() != Some("Custom")
    {
        derive_os(&mut class, Some(image));
    }
    add_kubelet_flags(reader, &mut class, object.at("spec.userData"));
    reader.add_pool_link(NodeClass(class));
}

/// The pool at this place refers to a node class.
struct ClassOf {
    pool: Span,
    span: Span,
    class: Str,
}

/// What the node class of this name gives its nodes.
struct NodeClass(Pool);

fn link_classes(facts: &Facts, pools: &mut [Pool]) {
    let classes: Vec<&Pool> = facts.links().map(|NodeClass(class)| class).collect();
    for link in facts.links::<ClassOf>() {
        let named = classes.iter().filter(|class| class.name == link.class);
        let Some(&class) = named.min_by_key(|class| class.span.file != link.pool.file) else {
            let fault = missing_class(link, &classes).map(Box::new);
            pools
                .iter_mut()
                .filter(|pool| pool.span == link.pool)
                .for_each(|pool| pool.fault.clone_from(&fault));
            continue;
        };
        for pool in pools.iter_mut().filter(|pool| pool.span == link.pool) {
            let mut additions = class.clone();
            additions.labels.retain(|key, _| !pool.mentions_label(key));
            inherit(pool, &additions);
        }
    }
}

/// A class may be made anywhere, so only one that stands in the pool's own file shows that the name is wrong.
fn missing_class(link: &ClassOf, classes: &[&Pool]) -> Option<PoolFault> {
    let is_known =
        |name: &str| !name.is_empty() && !name.ends_with('*') && !placeholder::holds(name);
    let beside = classes
        .iter()
        .find(|class| class.span.file == link.pool.file)?;
    (is_known(&link.class) && classes.iter().all(|class| is_known(&class.name))).then(|| {
        PoolFault {
            span: link.span,
            cause: format!(
                "no node class among the files is named {}",
                words::quoted(&link.class)
            ),
            help: format!("name {}, or add the class", words::quoted(&beside.name)),
            needs_selector: false,
        }
    })
}

const POOLS_NOT_GIVEN: GapReason = GapReason::new(
    Hides::Pools,
    "Karpenter is installed, and its pools were not given",
);

/// For the tools that install Karpenter.
pub fn note_installed(reader: &mut Reader<'_>, span: Span, cluster: &Option<ClusterId>) {
    reader.add(MissingPools {
        closed_by: Some(Provisioner::Karpenter),
        ..MissingPools::new(span, cluster, POOLS_NOT_GIVEN)
    });
}

/// A limit of 0 on GPUs only rules out the machines that have some.
fn has_zero_limit(object: &Value) -> bool {
    let Some(limits) = object.field("spec.limits.resources|spec.limits") else {
        return false;
    };
    ["cpu", "memory", "nodes"].iter().any(|name| {
        limits
            .get(name)
            .and_then(Value::coerced)
            .and_then(quantity::parse)
            == Some(0)
    })
}

/// A list of instance types or families settles the architecture, the largest size and the other instance labels.
fn derive_from_instances(pool: &mut Pool) {
    let lists = |key: fn(&str) -> bool| {
        pool.requirements.iter().find(|requirement| {
            key(&requirement.key)
                && requirement.operator == Operator::In
                && !requirement.has_unknown_values
        })
    };
    let types = lists(|key| keys::canonical(key) == keys::INSTANCE_TYPE);
    let families = lists(|key| aws::property_of_label(key) == Some("family"));
    let categories = lists(|key| aws::property_of_label(key) == Some("category"));
    if categories.is_some_and(|all| {
        all.values
            .iter()
            .all(|name| ["c", "m", "r", "t"].contains(&name.as_str()))
    }) {
        pool.capacity.insert(keys::GPU.into(), 0);
    }
    let Some(Requirement { values, span, .. }) = types.or(families).cloned() else {
        return;
    };
    let machines: Option<Vec<_>> = values
        .iter()
        .map(|name| aws::type_or_family(name))
        .collect();
    if let Some(machines) = machines.filter(|_| pool.platform == Some(Platform::Eks)) {
        derive_from_machines(pool, &machines, span);
    }
}

/// The requirements on CPUs, memory and size bound what a node has.
fn derive_largest_size(pool: &mut Pool) {
    for requirement in pool
        .requirements
        .iter()
        .filter(|requirement| !requirement.has_unknown_values)
    {
        let number = |text: &str| text.parse::<i64>().ok();
        let key = &requirement.key;
        let (resource, unit, amount): (_, _, fn(&str) -> Option<i64>) =
            match aws::property_of_label(key).or(key.strip_prefix("karpenter.azure.com/sku-")) {
                Some("cpu") => ("cpu", 1000, number),
                Some("memory") => ("memory", MIB_IN_THOUSANDTHS, number),
                // A burstable `medium` has two CPUs.
                Some("size") => ("cpu", 1000, |size| Some(aws::cpus(size)?.max(2).into())),
                _ => continue,
            };
        let amounts: Option<Vec<i64>> = requirement
            .values
            .iter()
            .map(|value| amount(value))
            .collect();
        let largest = match (
            requirement.operator,
            amounts.and_then(|all| all.into_iter().max()),
        ) {
            (Operator::In, Some(most)) => most,
            (Operator::Lt, Some(bound)) => bound.saturating_sub(1),
            _ => continue,
        };
        let largest = largest.saturating_mul(unit);
        if largest > 0
            && pool
                .capacity
                .get(resource)
                .is_none_or(|known| largest < *known)
        {
            pool.capacity.insert(resource.into(), largest);
            pool.allocatable_span = requirement.span;
        }
    }
}

/// Karpenter launches what a pod asks for, where the pool leaves the choice open.
fn derive_open_choices(pool: &mut Pool) {
    let span = pool.span;
    derive_choice(
        pool,
        CAPACITY_TYPE,
        vec!["on-demand".into(), "spot".into(), "reserved".into()],
        span,
    );
    let leaves_arch_open = pool.requirements.iter().all(|requirement| {
        let is_about_machines =
            requirement.key.contains("instance-") || requirement.key.contains("/sku-");
        let property = aws::property_of_label(&requirement.key);
        !is_about_machines
            || matches!(
                property,
                Some("category" | "generation" | "cpu" | "size" | "hypervisor")
            )
    });
    if leaves_arch_open && pool.platform.is_some() {
        derive_choice(pool, keys::ARCH, vec!["amd64".into(), "arm64".into()], span);
    }
}

fn platform_of(spec: &Value) -> Option<Platform> {
    match spec.text_at("nodeClassRef.kind") {
        Some("EC2NodeClass" | "NodeClass") => Some(Platform::Eks),
        Some("AKSNodeClass") => Some(Platform::Aks),
        Some("GCENodeClass") => Some(Platform::Gke),
        _ => spec.get("providerRef").map(|_| Platform::Eks),
    }
}

/// Karpenter also has `Gte` and `Lte`.
fn requirement_of(node: &Value) -> Requirement {
    let (operator, step) = match node.text_at("operator") {
        Some("Gte") => (Operator::Gt, -1),
        Some("Lte") => (Operator::Lt, 1),
        _ => return unchecked_requirement(node),
    };
    let bound = node
        .each("values[]")
        .first()
        .and_then(|value| value.coerced()?.parse::<i64>().ok());
    let (Some(key), Some(bound)) = (node.text_at("key"), bound) else {
        return Requirement::unknown(node.span);
    };
    let value = bound.saturating_add(step).to_string();
    Requirement::new(key, operator, vec![value.into()], node.span)
}
