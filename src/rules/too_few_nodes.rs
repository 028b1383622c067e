//! `too-few-nodes`.

use super::context::{ClusterContext, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::edits::new_field;
use super::explain::conflict_group::{self, MAY_BE_ALTERNATIVES, are_applied_together};
use super::explain::limits;
use crate::base::rule::Confidence;
use crate::base::{Edit, Finding, Level, Rule};
use crate::kube::{TopologySpreadConstraint, Workload, quantity};
use crate::scheduler::overload::total_request;
use crate::scheduler::{Class, Conflict, Limit, Overload, Pod, Shortage};

pub const RULE: Rule = Rule::new("too-few-nodes", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/too-few-nodes.md"))
        .superseded_by(&[crate::rules::selector_mismatch::RULE])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::Schedulable, check)
        .on_cluster(together);

const MAX_RELATED: usize = 3;

fn together(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let has_own_finding = |position: &usize| {
        context
            .pod_findings
            .iter()
            .any(|(own, finding)| own == position && finding.rule == RULE)
    };
    let overloads = cluster
        .overloads()
        .iter()
        .filter(|overload| !overload.pods.iter().any(has_own_finding));
    overloads
        .map(|overload| {
            let Overload {
                resource,
                requested,
                left,
                ..
            } = overload;
            let pools = Class::of(
                overload
                    .classes
                    .iter()
                    .flat_map(|&at| &cluster.classes[at].members)
                    .copied(),
            );
            let pods: Vec<&Pod<'_>> = overload.pods.iter().map(|&at| &cluster.pods[at]).collect();
            let message = format!(
                "{} workloads can run only on {}, and do not fit there together",
                pods.len(),
                pools.title()
            );
            let mut finding = Finding::new(RULE, pools.sample().span, message)
                .label(format!(
                    "they request {} {resource}, and the nodes have {} beside their DaemonSets",
                    quantity::show(*requested),
                    quantity::show(*left)
                ))
                .causes(pods.iter().map(|pod| pod.workload.title()))
                .help(format!(
                    "add nodes, request less {resource}, or let some of them run on another pool"
                ));
            for pod in pods.iter().take(MAX_RELATED) {
                let span = pod
                    .requests
                    .iter()
                    .find(|request| request.resource == *resource)
                    .map(|request| request.span);
                finding = finding.related(
                    span.unwrap_or_default(),
                    format!(
                        "{} requests {} in all",
                        pod.workload.title(),
                        quantity::show(total_request(pod, resource))
                    ),
                );
            }
            if pods
                .iter()
                .all(|pod| are_applied_together(context.project, pods[0], pod))
            {
                return finding;
            }
            finding
                .no_surer_than(Confidence::Guess)
                .note(MAY_BE_ALTERNATIVES)
        })
        .collect()
}

fn check(context: &mut PodContext<'_, '_>) {
    if let Some(finding) = alone(context).or_else(|| among_others(context)) {
        context.report_lack_of_capacity(finding);
    }
}

fn alone(context: &PodContext<'_, '_>) -> Option<Finding> {
    let PodContext { cluster, pod, .. } = *context;
    let (replicas, span) = pod.workload.replicas?;
    let Shortage { capacity, limit } = cluster.shortage(pod, replicas)?;
    let outcome = if matches!(limit, Limit::Disk(_)) {
        "start"
    } else {
        "be scheduled"
    };
    let message = format!(
        "only {capacity} of the {replicas} replicas of {} can {outcome}",
        pod.workload.title()
    );
    let (cause, label) = limits::cause(&limit, capacity);
    let finding = Finding::new(RULE, span, message)
        .label(format!("{} will stay Pending", replicas - capacity))
        .related(cause, label)
        .causes(limits::causes(&limit, replicas - capacity))
        .help(help(&limit, capacity, pod.workload))
        .unsafe_fix(edit(context, &limit));
    Some(finding)
}

fn among_others(context: &PodContext<'_, '_>) -> Option<Finding> {
    let conflict_group = context.conflict_group()?;
    matches!(conflict_group.cause(), Conflict::AntiAffinity(_))
        .then(|| conflict_group::finding(RULE, context.shared.project, context.pod, conflict_group))
}

fn is_held_back_by_taints(spread: &TopologySpreadConstraint, empty: &Class<'_>) -> bool {
    spread.counts_tainted && empty.sample().taints.iter().any(|taint| taint.blocks())
}

fn help(limit: &Limit<'_, '_>, capacity: u32, workload: &Workload) -> String {
    // Replicas that fill the room leave none for an update.
    let strategy = if workload.subject.kind == "Deployment" {
        " with a `maxUnavailable` of at least 1"
    } else {
        ""
    };
    let soften = "set `whenUnsatisfiable: ScheduleAnyway`";
    let otherwise = match limit {
        Limit::AntiAffinity(_) => limits::HOW_TO_PREFER.to_owned(),
        Limit::HostPort(port) => limits::how_to_free(port).to_owned(),
        Limit::Request(request) => format!("request less {}", request.resource),
        Limit::Claim(_) | Limit::Disk(_) => {
            return format!(
                "set `replicas: 1`{strategy}, or give each replica its own claim, as a StatefulSet's `volumeClaimTemplates` do"
            );
        }
        Limit::Spread(_, None) => {
            return "lower `minDomains`, or add nodes in more domains".to_owned();
        }
        Limit::Spread(spread, Some(class)) if is_held_back_by_taints(spread, class) => {
            return "set `nodeTaintsPolicy: Honor` in the constraint".to_owned();
        }
        Limit::Spread(..) => {
            return format!("{soften}, or select only the nodes that the pod can use");
        }
        Limit::Skew { domain, .. } => {
            return format!("add nodes in {domain}, raise `maxSkew`, or {soften}");
        }
    };
    format!("set `replicas: {capacity}`{strategy}, add nodes, or {otherwise}")
}

/// Fewer replicas or a weaker rule is a choice, but no one means to count nodes that the pod cannot use.
fn edit(context: &PodContext<'_, '_>, limit: &Limit<'_, '_>) -> Option<Edit> {
    match limit {
        Limit::Spread(spread, Some(class))
            if is_held_back_by_taints(spread, class) && context.pod.workload.spans.is_editable =>
        {
            new_field::add(
                context.workspace,
                spread.term,
                "nodeTaintsPolicy",
                &"Honor".into(),
            )
        }
        _ => None,
    }
}
