//! `missing-node-agent`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ptr;

use super::context::{Cause, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::explain::advice::{Advice, how_to_tolerate};
use super::explain::node_agents::{is_stranded, need, to_blame};
use super::explain::reasons::Reason;
use super::explain::{causes, chart_values};
use crate::base::{Edit, Finding, Level, Rule, Span, words};
use crate::kube::{Fit, NodeAgent, keys};
use crate::scheduler::{Class, Cluster, Obstacle, Pod};

pub const RULE: Rule = Rule::new("missing-node-agent", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/missing-node-agent.md"))
        .superseded_by(&[crate::rules::toleration_mismatch::RULE])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::Schedulable, check);

const MAX_RELATED: usize = 3;

/// A pod that needs the agent, with the line that says so.
type User<'s, 'a> = (&'s Pod<'a>, Span);

/// The finding goes to the DaemonSet, since one change there serves all the workloads that need it.
fn check(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    let mut gaps = Vec::new();
    for service in &pod.workload.services {
        let users = users(cluster, service);
        if users.is_empty() {
            continue;
        }
        let providers: Vec<&Pod<'_>> = cluster.providers(service).collect();
        for class in &cluster.classes {
            let is_to_blame = to_blame(cluster, &providers, class)
                .is_some_and(|provider| std::ptr::eq(provider, pod));
            if !is_to_blame {
                continue;
            }
            let mut stranded = users.clone();
            stranded.retain(|(user, _)| is_stranded(cluster, user, service, &providers, class));
            if !stranded.is_empty() {
                gaps.push((service, class, stranded));
            }
        }
    }
    let Some((service, class, stranded)) = gaps.first() else {
        return;
    };
    let pools = gaps.iter().map(|(_, class, _)| class.sample());
    let mut causes = causes::of_pools(pools, |pool| {
        causes::of_verdict(&cluster.judge(pod, pool)).join(",")
    });
    let users: BTreeSet<String> = gaps
        .iter()
        .flat_map(|(.., users)| users)
        .map(|(user, _)| user.workload.title())
        .collect();
    causes.extend(users);
    report(context, service, class, stranded, causes);
}

fn users<'s, 'a>(cluster: &'s Cluster<'a>, service: &NodeAgent) -> Vec<User<'s, 'a>> {
    let pods = cluster.pods.iter();
    pods.filter_map(|pod| Some((pod, need(pod, service)?)))
        .collect()
}

fn report<'a>(
    context: &mut PodContext<'_, 'a>,
    service: &NodeAgent,
    class: &Class<'a>,
    users: &[User<'_, 'a>],
    causes: Vec<String>,
) {
    let PodContext { cluster, pod, .. } = *context;
    let pool = class.sample();
    let verdict = cluster.judge(pod, pool);
    let Some(obstacle) = verdict.blockers().next() else {
        return;
    };
    let reason = Reason::new(Fit::No, obstacle, pool);
    for taint in verdict.blocking_taints() {
        context.explain(Cause::of_taint(taint));
    }
    let partners = partners(cluster, pod, service, class, users[0].0);
    let rank = |pod: &Pod<'_>| {
        (
            pod.workload
                .basis
                .assumption()
                .map(|(_, confidence)| Reverse(confidence)),
            ptr::from_ref(pod).addr(),
        )
    };
    if partners.iter().any(|partner| rank(partner) < rank(pod)) {
        return;
    }
    let (help, edits) = remedy(context, pod, class);
    let needers = match users {
        [(only, _)] => format!("{} needs", only.workload.title()),
        _ => format!("{} need", words::counted(users.len(), "workload")),
    };
    let message = format!(
        "{} does not run on {}, where {needers} it",
        pod.workload.title(),
        class.title()
    );
    let spans = &pod.workload.spans;
    let span = if reason.in_pod.is_empty() {
        spans.tolerations.unwrap_or(spans.spec).key
    } else {
        reason.in_pod
    };
    let mut finding = Finding::new(RULE, span, message)
        .label(reason.text)
        .causes(causes)
        .related(reason.in_pool, format!("keeps it off {}", class.title()))
        .help(help)
        .unsafe_fix(edits);
    for (user, span) in users.iter().take(MAX_RELATED) {
        let label = format!("{} needs {}", user.workload.title(), service.name());
        finding = finding.related(*span, label);
    }
    for partner in partners {
        let own = Finding::new(RULE, span, "").help(remedy(context, partner, class).0);
        let own = chart_values::name_values(own, partner.workload, context.shared.project);
        finding = finding.note(format!(
            "{} must run there too: {}",
            partner.workload.title(),
            own.help.unwrap_or_default()
        ));
        finding.notes.extend(own.notes);
    }
    context.report(finding);
}

/// The other DaemonSets that the same driver or device needs, and that miss the class too. The surest reports for all.
fn partners<'s, 'a>(
    cluster: &'s Cluster<'a>,
    pod: &Pod<'a>,
    service: &NodeAgent,
    class: &Class<'a>,
    user: &Pod<'a>,
) -> Vec<&'s Pod<'a>> {
    let jobs = [NodeAgent::Driver, NodeAgent::Device, NodeAgent::Enables]
        .map(|job| job(service.name().into()));
    let missing = jobs.iter().filter_map(|job| {
        let providers: Vec<&Pod<'a>> = cluster.providers(job).collect();
        to_blame(cluster, &providers, class)
            .filter(|_| is_stranded(cluster, user, job, &providers, class))
    });
    missing.filter(|other| !ptr::eq(*other, pod)).collect()
}

/// The agent must reach more nodes. Another value in its selector would take it off those that it serves.
fn remedy<'a>(
    context: &PodContext<'_, 'a>,
    pod: &Pod<'a>,
    class: &Class<'a>,
) -> (String, Vec<Edit>) {
    let cluster = context.cluster;
    let verdict = &cluster.judge(pod, class.sample());
    let advice = Advice::new(
        context.shared.project,
        cluster,
        pod,
        class.sample(),
        verdict,
    );
    let unmet = verdict.blockers().find_map(Obstacle::requirement);
    let Some(wanted) = unmet.filter(|_| cluster.can_run(pod) != Fit::No) else {
        return (
            advice.text(),
            advice.edits(context.workspace, pod).unwrap_or_default(),
        );
    };
    let mut help = format!("remove or widen the selector {wanted}");
    if !advice.missing.is_empty() {
        help += &format!(
            " and {}",
            how_to_tolerate(&advice.missing, pod.workload.toleration_help)
        );
    }
    let is_own_label = wanted.needs_label() && !keys::is_platform_label(&wanted.key);
    let or_label = if is_own_label && advice.missing.is_empty() {
        "give those nodes that label, "
    } else {
        ""
    };
    (
        format!(
            "{help}, {or_label}or keep the workloads that need it off {}",
            class.title()
        ),
        Vec::new(),
    )
}
