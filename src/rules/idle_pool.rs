//! `idle-pool`.

use foldhash::HashSet;

use super::context::ClusterContext;
use super::definition::{Definition, Need};
use super::edits::insertion;
use super::explain::platforms;
use super::{toleration_mismatch, unschedulable};
use crate::base::{Finding, Level, Rule, Span};
use crate::kube::{Effect, Fit};
use crate::scheduler::Cluster;

const RULE: Rule = Rule::new("idle-pool", Level::Note);

pub const DEFINITION: Definition = Definition::new(RULE, include_str!("../../rules/idle-pool.md"))
    .needs(&[Need::Inventory, Need::EveryFile])
    .on_cluster(check);

fn check(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let knows_every_pod = !context.state.contents.may_lack_workloads()
        && !cluster.pods.iter().any(|pod| pod.has_unknown_class);
    if !cluster.inventory.is_whole
        || !knows_every_pod
        || cluster.pods.iter().all(|pod| pod.workload.is_addon)
    {
        return Vec::new();
    }
    let tolerated = tolerated_taints(cluster);
    let missed = missed_taints(context);
    let mut reported_on_nodes = HashSet::default();
    let mut findings = Vec::new();
    for class in &cluster.classes {
        let pool = class.sample();
        let Some(taint) = pool
            .taints
            .iter()
            .find(|taint| taint.blocks() && !tolerated.contains(&taint.identity()))
        else {
            continue;
        };
        // A virtual pool costs nothing while idle, and its platform may place pods there by itself.
        let is_virtual = platforms::virtual_label(pool).is_some();
        let mut residents = context
            .state
            .contents
            .residents
            .iter()
            .filter(|resident| !resident.is_daemon);
        let has_resident = residents.any(|resident| {
            resident
                .placement
                .tolerations
                .iter()
                .any(|own| own.tolerates(taint) != Fit::No)
        });
        if pool.is_system() || is_virtual || has_resident || missed.contains(&taint.span) {
            continue;
        }
        if pool.is_node && !reported_on_nodes.insert(taint.identity()) {
            continue;
        }
        let span = if taint.span.is_empty() {
            pool.span
        } else {
            taint.span
        };
        let finding = Finding::new(
            RULE,
            span,
            format!("no workload can run on {}", class.title()),
        )
        .label("nothing tolerates this")
        .help(format!(
            "remove the pool, or give its workloads the toleration {}",
            insertion::tolerations_text(&[taint])
        ));
        findings.push(finding);
    }
    findings
}

fn tolerated_taints<'s>(cluster: &'s Cluster<'_>) -> HashSet<(&'s str, Option<&'s str>, Effect)> {
    let mut seen = HashSet::default();
    let mut tolerated = HashSet::default();
    for toleration in cluster.pods.iter().flat_map(|pod| pod.tolerations()) {
        if !seen.insert((
            &toleration.key,
            &toleration.value,
            toleration.operator,
            toleration.effects,
        )) {
            continue;
        }
        if toleration.key().is_empty() {
            let matching = cluster
                .taints()
                .filter(|(taint, _)| toleration.tolerates(taint) != Fit::No);
            tolerated.extend(matching.map(|(taint, _)| taint.identity()));
        } else {
            tolerated.extend(
                cluster
                    .taints_matching(toleration)
                    .map(|(taint, _)| taint.identity()),
            );
        }
    }
    tolerated
}

/// A pool that some pod fails to reach is that pod's finding.
fn missed_taints(context: &ClusterContext<'_, '_>) -> HashSet<Span> {
    let failures = [
        unschedulable::DEFINITION.rule,
        toleration_mismatch::DEFINITION.rule,
    ];
    let failed = context
        .pod_findings
        .iter()
        .filter(|(_, finding)| failures.contains(&finding.rule));
    failed
        .flat_map(|(_, finding)| &finding.related)
        .map(|(span, _)| *span)
        .collect()
}
