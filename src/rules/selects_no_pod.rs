//! `selects-no-pod`.

use serde_json::{Map, Value, json};

use super::context::{PodContext, PodScope};
use super::definition::Definition;
use super::edits::new_field;
use crate::base::rule::Confidence;
use crate::base::{CollectMap, Edit, Finding, Level, Rule, Span, words};
use crate::kube::{
    Completeness, Fit, Operator, PeerSelector, Purpose, Requirement, Workload, keys,
};
use crate::render::helm::UNNAMED_RELEASE;
use crate::scheduler::Obstacle;
use crate::syntax::scalar;

pub const RULE: Rule = Rule::new("selects-no-pod", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/selects-no-pod.md"))
        .superseded_by(&[crate::rules::volume_conflict::RULE])
        .on_pods(PodScope::Schedulable, check);

/// Keys under which pods carry the name of their application.
const NAME_KEYS: [&str; 4] = ["app", "name", "k8s-app", "application"];
/// Keys that tell the workloads of one application apart.
const PART_KEYS: [&str; 2] = ["instance", "component"];
/// How many workloads on each side of this one are searched for a near miss.
const NEARBY: usize = 200;

fn check(context: &mut PodContext<'_, '_>) {
    let workload = context.pod.workload;
    // An operator may fill in selectors and labels.
    if !workload.is_built_in || workload.is_owned {
        return;
    }
    for selector in &workload.placement.peer_selectors {
        let finding = match &selector.requirements {
            None => Some(without_selector(context, selector)),
            Some(requirements) => unmatched(context, selector, requirements),
        };
        if let Some(finding) = finding {
            context.report(finding);
        }
    }
    if workload
        .placement
        .affinities
        .iter()
        .any(|term| term.lacks_selector)
    {
        context.explain_obstacles(
            |obstacle| matches!(obstacle, Obstacle::Peer(term) if term.lacks_selector),
        );
    }
}

fn headline(workload: &Workload, selector: &PeerSelector, span: Span) -> Finding {
    let (what, outcome) = match selector.purpose {
        Purpose::Affinity if selector.is_required => ("pod affinity", "the pod stays Pending"),
        Purpose::Affinity => ("pod affinity", "it has no effect"),
        Purpose::AntiAffinity => ("anti-affinity", "it keeps no pods apart"),
        Purpose::Spread => ("spread constraint", "it spreads nothing"),
    };
    let title = workload.title();
    let message = format!("the {what} of {title} matches no pod, so {outcome}");
    Finding::new(RULE, span, message)
}

fn without_selector(context: &PodContext<'_, '_>, selector: &PeerSelector) -> Finding {
    let workload = context.pod.workload;
    let finding = headline(workload, selector, selector.topology_span)
        .label("has no `labelSelector` beside it");
    let own = naming_labels(workload);
    if own.is_empty() || selector.purpose == Purpose::Affinity {
        return finding.help("add `labelSelector: {matchLabels: …}` with the labels of the pods");
    }
    let value = json!({"matchLabels": own});
    finding
        .help(format!("add `labelSelector: {}`", new_field::flow(&value)))
        .unsafe_fix(add_to_term(context, selector, "labelSelector", &value))
}

/// The labels that tell the workload's pods from others, or else its first.
fn naming_labels(workload: &Workload) -> Map<String, Value> {
    let labels = workload.labels.iter();
    let known =
        labels.filter_map(|(key, value)| Some((key.to_string(), Value::from(value.as_deref()?))));
    if !known.clone().any(|(key, _)| is_name_key(&key)) {
        return known.take(1).collect_map();
    }
    known
        .filter(|(key, _)| is_name_key(key) || PART_KEYS.contains(&last_part(key)))
        .collect_map()
}

fn add_to_term(
    context: &PodContext<'_, '_>,
    selector: &PeerSelector,
    key: &str,
    value: &Value,
) -> Option<Edit> {
    if !context.pod.workload.spans.is_editable {
        return None;
    }
    new_field::add(context.workspace, selector.term, key, value)
}

fn may_be_in_scope(own: &Workload, selector: &PeerSelector, other: &Workload) -> bool {
    let (Some(listed), Some(theirs)) = (&selector.namespaces, &other.subject.namespace) else {
        return true;
    };
    if listed.is_empty() {
        own.subject
            .namespace
            .as_ref()
            .is_none_or(|own| own == theirs)
    } else {
        listed.contains(theirs)
    }
}

fn unmatched(
    context: &PodContext<'_, '_>,
    selector: &PeerSelector,
    requirements: &[Requirement],
) -> Option<Finding> {
    let own = context.pod.workload;
    let is_unknown = |wanted: &Requirement| {
        wanted.is_unknown() || wanted.has_unknown_values || keys::is_added_to_pods(&wanted.key)
    };
    let in_scope = |other: &&Workload| may_be_in_scope(own, selector, other);
    if requirements.iter().any(is_unknown)
        || (in_scope(&own) && own.has_labels(requirements) != Fit::No)
    {
        return None;
    }
    let mut elsewhere = None;
    for (fit, other) in context.cluster.pods_matching(requirements) {
        if in_scope(&other.workload) {
            return None;
        }
        if fit == Fit::Yes {
            elsewhere.get_or_insert(other.workload);
        }
    }
    let nearby = context.nearby(NEARBY).iter().map(|pod| pod.workload);
    let others = nearby
        .filter(|other| other.role == Completeness::Whole && selector.purpose != Purpose::Spread);
    let mut candidates = std::iter::once(own).chain(others).filter(in_scope);
    candidates
        .find_map(|other| near_miss(own, selector, requirements, other))
        .or_else(|| in_other_namespace(context, selector, elsewhere?))
}

fn in_other_namespace(
    context: &PodContext<'_, '_>,
    selector: &PeerSelector,
    peer: &Workload,
) -> Option<Finding> {
    let own = context.pod.workload;
    let namespaces = json!([peer.subject.namespace.as_deref()?]);
    if selector.purpose == Purpose::Spread {
        return None;
    }
    let looked_in = match selector.namespaces.as_deref()? {
        [] => own.subject.namespace.as_ref()?.to_string(),
        listed => words::some_of(listed, listed.len()),
    };
    let finding = headline(own, selector, selector.topology_span)
        .label(format!("this term looks only in namespace {looked_in}"))
        .related(
            peer.spans.spec.key,
            format!("{} has the labels", peer.title()),
        )
        .help(format!(
            "set `namespaces: {}` in the term",
            new_field::flow(&namespaces)
        ))
        .unsafe_fix(add_to_term(context, selector, "namespaces", &namespaces));
    // A chart that nothing installs is rendered into `default`, which is seldom where it goes.
    let render = context.shared.project.render_of(selector.term.file);
    let is_guess = render
        .and_then(|render| render.source.chart())
        .is_some_and(|chart| chart.job.namespace.is_none());
    Some(
        if is_guess && peer.subject.namespace.as_deref() == Some("default") {
            finding.no_surer_than(Confidence::Guess)
        } else {
            finding
        },
    )
}

/// The one requirement that `other` fails, if it looks like a mistake for one of its labels.
fn near_miss(
    own: &Workload,
    selector: &PeerSelector,
    requirements: &[Requirement],
    other: &Workload,
) -> Option<Finding> {
    let mut failing = requirements
        .iter()
        .filter(|wanted| other.has_labels(std::slice::from_ref(wanted)) == Fit::No);
    let wanted = failing
        .next()
        .filter(|wanted| wanted.operator == Operator::In)?;
    let written = wanted.only_value().filter(|_| failing.next().is_none())?;
    let mut labels = other
        .labels
        .iter()
        .filter_map(|(key, value)| Some((key, value.get()?)));
    // A spread is about the pod's own replicas, so any other value is a mistake.
    let is_spread = selector.purpose == Purpose::Spread;
    let (key, value, edit) = labels.find_map(|(key, value)| {
        let edit = if *key == wanted.key && (is_spread || words::is_typo(written, value)) {
            let is_plain = scalar::written(value) == *value;
            is_plain.then(|| Edit::replace(wanted.value_span, written, &**value))
        } else if value == written && are_alike(key, &wanted.key) {
            Some(Edit::replace(wanted.key_span, &*wanted.key, &**key))
        } else {
            return None;
        };
        Some((key, value, edit))
    })?;
    if value.starts_with(UNNAMED_RELEASE) {
        let finding = headline(own, selector, wanted.span)
            .label(format!("the label {key} holds the name of the release"))
            .help("make sure that the release has this name, or give its name with --release-name");
        return Some(finding.no_surer_than(Confidence::Guess));
    }
    let finding = headline(own, selector, wanted.span)
        .label(format!("the pods of {} have {key}={value}", other.title()))
        .help(format!("select `{key}: {}`", scalar::written(value)))
        .unsafe_fix(edit);
    Some(finding)
}

fn last_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

fn is_name_key(key: &str) -> bool {
    NAME_KEYS.contains(&last_part(key))
}

fn are_alike(one: &str, other: &str) -> bool {
    (is_name_key(one) && is_name_key(other))
        || last_part(one) == last_part(other)
        || words::is_typo(one, other)
}
