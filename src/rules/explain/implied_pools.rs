//! A pool that no file describes, but whose taint shows in the workloads that select it.

use std::collections::BTreeMap;

use crate::base::rule::Confidence;
use crate::base::{Finding, Rule, words};
use crate::kube::{Completeness, Requirement, Toleration, keys};
use crate::rules::context::ClusterContext;
use crate::scheduler::Pod;

/// How many workloads must agree, for each one that does not.
const MAJORITY: usize = 3;

type Selecting<'s, 'a> = (&'s Pod<'a>, &'s Requirement);

/// A finding of `rule` for each workload that lacks the toleration which nearly all the others with its selector have.
pub fn outliers(rule: Rule, context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let mut by_label: BTreeMap<(&str, &str), Vec<Selecting<'_, '_>>> = BTreeMap::new();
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

fn among(rule: Rule, pods: &[Selecting<'_, '_>]) -> Vec<Finding> {
    let is_of_pool = |own: &&Toleration| {
        own.is_certain()
            && !own.key().is_empty()
            && own.seconds.is_none()
            && !keys::is_transient(own.key())
            && !keys::is_about_hardware(own.key())
            && !keys::is_shared_taint(own.key(), "")
    };
    let has = |pod: &Pod<'_>, usual: &Toleration| {
        pod.tolerations().any(|own| {
            !own.is_certain()
                || own.key().is_empty()
                || (own.key == usual.key
                    && [own.value.as_deref(), usual.value.as_deref()]
                        .iter()
                        .any(|value| *value == Some(""))
                    || (&own.key, &own.value) == (&usual.key, &usual.value))
        })
    };
    // A toleration that most have is among those of the first few.
    let mut candidates = pods
        .iter()
        .take(MAJORITY)
        .flat_map(|(pod, _)| &pod.placement.tolerations)
        .filter(is_of_pool);
    let split = |usual| {
        let (with, without): (Vec<&Selecting<'_, '_>>, Vec<_>) =
            pods.iter().partition(|(pod, _)| has(pod, usual));
        (!without.is_empty() && with.len() >= without.len() * MAJORITY).then_some((
            usual,
            with.len(),
            without,
        ))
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
