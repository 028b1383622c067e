//! The labels and requirements of a pool that the kubelet or a provisioner refuses.

use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule, Span, words};
use crate::kube::machine::aws;
use crate::kube::{ClusterFamily, Operator, Pool, Provisioner, Requirement, Setter, keys, names};

const RULE: Rule = Rule::INVALID_LABEL;

/// A refused requirement is unknown afterwards, so that one mistake gives one finding.
pub fn check_labels(pool: &mut Pool, findings: &mut Vec<Finding>) {
    let is_native = pool
        .cluster
        .as_ref()
        .is_some_and(|id| id.family == ClusterFamily::NATIVE);
    let is_karpenter =
        pool.provisioner == Some(Provisioner::Karpenter) && !pool.is_node && !is_native;
    // OpenShift's kubelet is patched to accept role labels.
    let is_openshift = pool.labels.contains_key("node.openshift.io/os_id");
    for (key, label) in &pool.labels {
        // The API server has accepted a node's labels, and generated names have their own rules.
        let is_exported = pool.is_node && label.setter != Setter::Kubelet;
        if is_exported || label.setter == Setter::Platform || label.span == pool.span {
            continue;
        }
        let value = label.value.as_deref();
        let mut fault = if is_native {
            None
        } else {
            malformed(key, value, label.span)
        };
        if label.setter == Setter::Kubelet && !is_openshift {
            fault = fault.or_else(|| refused_by_kubelet(key, label.span));
        }
        if is_karpenter {
            fault = fault.or_else(|| refused_by_karpenter(key, label.span));
        }
        findings.extend(fault.or_else(|| near_miss(key, label.span)));
    }
    if is_karpenter {
        for requirement in &mut pool.requirements {
            let Requirement { key, span, .. } = &*requirement;
            let fault = malformed(key, None, *span)
                .or_else(|| refused_by_karpenter(key, *span))
                .or_else(|| no_known_value(requirement))
                .or_else(|| of_other_kind(requirement))
                .or_else(|| under_other_domain(key, *span))
                .or_else(|| near_miss(key, *span));
            requirement.has_unknown_values |= fault.is_some();
            findings.extend(fault);
        }
    }
}

fn malformed(key: &str, value: Option<&str>, span: Span) -> Option<Finding> {
    let (part, text, fault) = match names::key_fault(key) {
        Some(fault) => ("key", key, fault),
        None => ("value", value?, names::value_fault(value?)?),
    };
    let message = format!("{} is not a valid label {part}", words::quoted(text));
    Some(
        Finding::new(RULE, span, message)
            .label(fault)
            .help(format!("change the {part}")),
    )
}

fn is_within(key: &str, domain: &str) -> bool {
    key.split_once('/')
        .and_then(|(own, _)| own.strip_suffix(domain))
        .is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

pub fn refused_by_kubelet(key: &str, span: Span) -> Option<Finding> {
    let is_reserved = is_within(key, "kubernetes.io") || is_within(key, "k8s.io");
    let own = [
        keys::HOSTNAME,
        keys::OS,
        keys::ARCH,
        keys::INSTANCE_TYPE,
        keys::ZONE,
        keys::REGION,
    ];
    let is_allowed = own.contains(&keys::canonical(key))
        || is_within(key, "node.kubernetes.io")
        || is_within(key, "kubelet.kubernetes.io");
    if !is_reserved || is_allowed {
        return None;
    }
    let help = match keys::meant_key(key) {
        Some(meant) => format!("write {meant}"),
        None => "use a key under node.kubernetes.io or your own domain, or set this one with `kubectl label`".to_owned(),
    };
    Some(
        Finding::new(
            RULE,
            span,
            format!("the kubelet does not start with the label {key}"),
        )
        .label("a node may not give itself this label")
        .help(help),
    )
}

fn refused_by_karpenter(key: &str, span: Span) -> Option<Finding> {
    let meant = keys::meant_key(key);
    let is_own_domain = is_within(key, "karpenter.sh") || is_within(key, "karpenter.k8s.aws");
    let help = match meant {
        Some(meant) if is_own_domain => format!("write {meant}"),
        _ if key == keys::HOSTNAME => "remove it".to_owned(),
        _ => return None,
    };
    Some(
        Finding::new(
            RULE,
            span,
            format!("Karpenter refuses a pool with the label {key}"),
        )
        .label("a restricted label")
        .help(help),
    )
}

/// Karpenter takes any other key for a label of the user's own, which limits no machine.
fn under_other_domain(key: &str, span: Span) -> Option<Finding> {
    let meant = format!("karpenter.k8s.aws/{}", key.split_once('/')?.1);
    let is_made_up = (is_within(key, "kubernetes.io") || is_within(key, "karpenter.sh"))
        && !keys::is_well_known(key)
        && aws::property_of_label(&meant).is_some();
    let finding = Finding::new(RULE, span, format!("Karpenter does not know the key {key}"))
        .label("so it does not limit the machines");
    is_made_up.then(|| {
        finding
            .help(format!("write {meant}"))
            .no_surer_than(Confidence::Likely)
    })
}

/// A value that belongs to another key, such as an instance type where a family is asked for.
fn of_other_kind(requirement: &Requirement) -> Option<Finding> {
    let (is_valid, example): (fn(&str) -> bool, _) = match aws::property_of_label(&requirement.key)?
    {
        "cpu" | "memory" | "generation" | "gpu-count" | "gpu-memory" | "local-nvme" => (
            |value| value.parse::<u64>().is_ok(),
            "a whole number, with memory in MiB",
        ),
        "family" => (
            |value| !value.contains('.') && value.len() > 1,
            "a family such as m7i",
        ),
        "category" => (
            |value| value.bytes().all(|byte| byte.is_ascii_lowercase()),
            "a category such as m",
        ),
        "size" => (|value| !value.contains('.'), "a size such as xlarge"),
        _ => return None,
    };
    let wrong = requirement
        .values
        .iter()
        .find(|value| !is_valid(value))
        .filter(|_| requirement.needs_label())?;
    let finding = Finding::new(
        RULE,
        requirement.span,
        format!(
            "no instance has the value {} for {}",
            words::quoted(wrong),
            requirement.key
        ),
    );
    let has_other =
        requirement.has_unknown_values || requirement.values.iter().any(|value| is_valid(value));
    Some(
        finding
            .label("matches no machine")
            .help(format!("write {example}"))
            .impact(if has_other {
                Level::Warning
            } else {
                Level::Error
            }),
    )
}

fn no_known_value(requirement: &Requirement) -> Option<Finding> {
    let known = keys::closed_values(&requirement.key)?;
    let has_known = requirement
        .values
        .iter()
        .any(|value| known.iter().any(|allowed| allowed == value));
    if requirement.operator != Operator::In || requirement.has_unknown_values || has_known {
        return None;
    }
    Some(
        Finding::new(
            RULE,
            requirement.span,
            format!("no node can have {requirement}"),
        )
        .label("so the pool launches no node")
        .help(format!("use one of {}", known.join(", "))),
    )
}

fn near_miss(key: &str, span: Span) -> Option<Finding> {
    let meant = keys::meant_key(key)?;
    Some(
        Finding::new(RULE, span, format!("the label {key} looks like {meant}"))
            .no_surer_than(Confidence::Likely)
            .label("not the well-known key")
            .help(format!("write {meant}")),
    )
}
