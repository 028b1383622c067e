//! A pool that no file describes, but whose taint shows in the workloads that select it.

use std::cmp::Reverse;

use tiny_sort::stable::sort_by_key;

use crate::base::rule::Confidence;
use crate::base::{Finding, Rule, SortedMap, words};
use crate::kube::{
    Completeness, Effect, Effects, Fit, Known, Requirement, Taint, Toleration, TolerationOperator,
    keys,
};
use crate::rules::context::ClusterContext;
use crate::scheduler::Pod;

/// How many workloads must agree, for each one that does not.
const MAJORITY: usize = 3;

type Selecting<'s, 'a> = (&'s Pod<'a>, &'s Requirement);

/// A finding of `rule` for each workload that lacks the toleration which nearly all the others with its selector have.
pub fn outliers(rule: Rule, context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let mut by_label: SortedMap<(&str, &str), Vec<Selecting<'_, '_>>> = SortedMap::default();
    let is_complete = |pod: &&Pod<'_>| {
        matches!(
            pod.workload.role,
            Completeness::Whole
                | Completeness::Assumed {
                    has_all_values: true
                }
        ) && !pod.workload.is_daemon
            && !pod.workload.is_owned
            && pod.workload.basis != crate::kube::Basis::Selector
    };
    for pod in cluster
        .pods
        .iter()
        .filter(|_| !cluster.inventory.is_declared)
        .filter(is_complete)
    {
        // A zone or a capacity type spans pools, which need not share a taint.
        let names_pool = |wanted: &&Requirement| {
            !keys::is_platform_label(&wanted.key) || keys::names_pools_of(&wanted.key).is_some()
        };
        for wanted in pod.placement.requirements().filter(names_pool) {
            if let Some(value) = wanted.only_value() {
                by_label
                    .entry((&wanted.key, value))
                    .or_default()
                    .push((pod, wanted));
            }
        }
    }
    by_label.retain(|(key, value), pods| {
        pods.len() > MAJORITY
            && context
                .project
                .found_pools
                .iter()
                .all(|pool| pool.label(key) != Some(value))
    });
    by_label
        .values()
        .flat_map(|pods| among(rule, pods))
        .collect()
}

fn implied_taint(toleration: &Toleration) -> Taint {
    let effect = match toleration.effects {
        Known::Is(Effects::Only(effect)) => effect,
        _ => Effect::NoSchedule,
    };
    let has_value = toleration.operator != Known::Is(TolerationOperator::Exists);
    Taint {
        key: toleration.key().into(),
        value: if has_value {
            toleration.value.clone()
        } else {
            Known::Unknown
        },
        effect,
        span: toleration.span,
    }
}

fn among(rule: Rule, pods: &[Selecting<'_, '_>]) -> Vec<Finding> {
    let is_of_pool = |own: &&Toleration| {
        own.is_certain()
            && own.effects != Known::Is(Effects::Only(Effect::PreferNoSchedule))
            && !own.key().is_empty()
            && own.seconds.is_none()
            && !keys::is_transient(own.key())
            && !keys::is_about_hardware(own.key())
            && !keys::is_shared_taint(own.key(), "")
    };
    let mut counts: SortedMap<String, (usize, &Toleration)> = SortedMap::default();
    for own in pods
        .iter()
        .flat_map(|(pod, _)| &pod.placement.tolerations)
        .filter(is_of_pool)
    {
        counts.entry(own.to_string()).or_insert((0, own)).0 += 1;
    }
    let mut candidates: Vec<_> = counts.into_values().collect();
    sort_by_key(&mut candidates, |(count, _)| Reverse(*count));
    let mut candidates = candidates
        .into_iter()
        .take(MAJORITY)
        .map(|(_, usual)| usual);
    let split = |usual| {
        let taint = implied_taint(usual);
        let with = pods
            .iter()
            .filter(|(pod, _)| pod.tolerates(&taint) == Fit::Yes)
            .count();
        // A toleration with no effect does not show the taint's.
        let lacks_it = |pod: &Pod<'_>| {
            if usual.effects == Known::Is(Effects::All) {
                pod.tolerations().all(|own| {
                    own.matches_value(&taint) == Fit::No
                        || own.key.test(|key| key.is_empty() || *key == taint.key) == Fit::No
                })
            } else {
                pod.tolerates(&taint) == Fit::No
            }
        };
        let without: Vec<&Selecting<'_, '_>> =
            pods.iter().filter(|(pod, _)| lacks_it(pod)).collect();
        (!without.is_empty() && with >= without.len() * MAJORITY).then_some((usual, with, without))
    };
    let Some((usual, agreeing, without)) = candidates.find_map(split) else {
        return Vec::new();
    };
    let finding = |(pod, wanted): &Selecting<'_, '_>| {
        let message = format!(
            "{} selects {wanted} but does not tolerate {usual}, as {} with that selector do",
            pod.workload.title(),
            words::counted(agreeing, "other workload")
        );
        let finding = Finding::new(rule, wanted.span, message)
            .label("those nodes seem to be tainted")
            .related(usual.place(), "the others have this");
        let finding = finding
            .note("no file describes the pool, so its taint is inferred from the other workloads")
            .help("give it the same toleration");
        Finding {
            subject: Some(pod.workload.subject.clone()),
            ..finding.no_surer_than(Confidence::Likely)
        }
    };
    without
        .into_iter()
        .filter(|(pod, _)| pod.placement.runtime_class.is_none())
        .map(finding)
        .collect()
}
