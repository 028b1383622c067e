//! `daemonset-gap`.

use std::{mem, ptr};

use foldhash::HashSet;

use super::context::{Cause, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::edits::insertion;
use super::explain::advice::how_to_tolerate;
use super::explain::daemon_intent::DaemonIntent;
use super::explain::{aim, causes, platforms};
use crate::base::finding::SharedCause;
use crate::base::{Finding, Level, Rule};
use crate::kube::{Basis, Requirement, Taint};
use crate::project::Change;
use crate::scheduler::{Class, Obstacle};

const RULE: Rule = Rule::new("daemonset-gap", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/daemonset-gap.md"))
        .superseded_by(&[
            crate::rules::toleration_mismatch::RULE,
            crate::rules::missing_node_agent::RULE,
        ])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::Schedulable, check)
        .on_change(|change, findings| move_to_changed_lines(change, findings));

/// With more taints than this, a blanket toleration is the better advice.
const MAX_LISTED: usize = 3;

/// A class that the DaemonSet selects, with the taints that keep it off.
struct MissedClass<'s, 'a> {
    class: &'s Class<'a>,
    taints: Vec<&'a Taint>,
}

fn check<'a>(context: &mut PodContext<'_, 'a>) {
    let PodContext { cluster, pod, .. } = *context;
    // What an operator makes is there for the pods that need it, which `missing-node-agent` covers.
    if !pod.workload.is_daemon
        || pod.workload.is_live
        || matches!(pod.workload.basis, Basis::Operator { .. })
    {
        return;
    }
    check_namespace(context);
    let mut missed = Vec::new();
    for (class, verdict) in cluster.verdicts(pod) {
        let taints: Vec<_> = verdict
            .blocking_taints()
            .filter(|taint| !context.is_explained(&Cause::of_taint(taint)))
            .collect();
        if !taints.is_empty()
            && platforms::virtual_label(class.sample()).is_none()
            && aim::selects(&verdict)
        {
            missed.push(MissedClass { class, taints });
        }
    }
    if missed.is_empty() {
        return;
    }
    let pools = missed.iter().map(|gap| gap.class.sample());
    let causes = causes::of_pools(pools, |pool| {
        causes::of_verdict(&cluster.judge(pod, pool)).join(",")
    });
    let intent = DaemonIntent::of(context.shared, pod, missed.len());
    let reason_for =
        |gap: &MissedClass<'_, 'a>| intent.as_ref()?.reason_to_run_on(context.shared, gap.class);
    // A level in the config is for every gap.
    let is_configured = context
        .shared
        .project
        .setup
        .config
        .settings
        .rules
        .contains_key(RULE.name());
    let finding = match missed.iter().find_map(reason_for) {
        Some(reason) => {
            missed.retain(|gap| is_configured || reason_for(gap).is_some());
            let shared = SharedCause {
                span: missed[0].taints[0].span,
                noun: "agent",
                predicate: format!("do not run on {}", missed[0].class.title()),
                label: "they do not tolerate this",
            };
            Finding {
                shared_cause: Some(Box::new(shared)),
                ..finding(context, &missed, "").note(reason)
            }
        }
        None => finding(context, &missed, "if it should run there, ").impact(if is_configured {
            Level::Error
        } else {
            Level::Note
        }),
    };
    context.report(finding.causes(causes));
}

fn finding(
    context: &PodContext<'_, '_>,
    missed: &[MissedClass<'_, '_>],
    condition: &str,
) -> Finding {
    let workload = context.pod.workload;
    let mut taints: Vec<&Taint> = Vec::new();
    for &taint in missed.iter().flat_map(|gap| &gap.taints) {
        if taints.len() <= MAX_LISTED
            && taints
                .iter()
                .all(|listed| listed.identity() != taint.identity())
        {
            taints.push(taint);
        }
    }
    let pools = Class::of(missed.iter().flat_map(|gap| &gap.class.members).copied());
    let spans = &workload.spans;
    let others = if taints.len() > 1 { " and others" } else { "" };
    let finding = Finding::new(
        RULE,
        spans.tolerations.unwrap_or(spans.spec).key,
        format!("{} does not run on {}", workload.title(), pools.names()),
    )
    .label(format!("has no toleration for {}{others}", taints[0]))
    .related(
        taints[0].span,
        format!("keeps it off {}", missed[0].class.title()),
    );
    if taints.len() > MAX_LISTED {
        return finding.help(format!(
            "{condition}add to `tolerations`: {{operator: Exists}}"
        ));
    }
    finding
        .help(format!(
            "{condition}{}",
            how_to_tolerate(&taints, workload.toleration_help)
        ))
        .unsafe_fix(insertion::add_tolerations(
            context.workspace,
            spans,
            &taints,
        ))
}

/// The controller makes a pod for each node that the template selects, and the namespace's selector then strands some.
fn check_namespace(context: &mut PodContext<'_, '_>) {
    let PodContext {
        cluster,
        pod,
        workspace,
        ..
    } = *context;
    if pod.late_selector.is_empty() {
        return;
    }
    let is_late = |obstacle: &Obstacle<'_>| {
        obstacle
            .requirement()
            .is_some_and(|wanted| pod.late_selector.iter().any(|late| ptr::eq(late, wanted)))
    };
    let stranding = |class: &Class<'_>| {
        let verdict = cluster.judge(pod, class.sample());
        verdict
            .blockers()
            .next()?
            .requirement()
            .filter(|_| {
                verdict
                    .obstacles
                    .iter()
                    .all(|(_, obstacle)| is_late(obstacle))
            })
            .cloned()
    };
    let stranded: Vec<(&Class<'_>, Requirement)> = cluster
        .classes
        .iter()
        .filter_map(|class| Some((class, stranding(class)?)))
        .collect();
    let Some((_, wanted)) = stranded.first() else {
        return;
    };
    let (key, value) = (&wanted.key, wanted.only_value().unwrap_or_default());
    let pools = Class::of(
        stranded
            .iter()
            .flat_map(|(class, _)| &class.members)
            .copied(),
    );
    let spans = &pod.workload.spans;
    let message = format!(
        "the pods of {} for {} stay Pending",
        pod.workload.title(),
        pools.title()
    );
    let finding = Finding::new(RULE, spans.node_selector.unwrap_or(spans.spec).key, message)
        .label("selects more nodes than its namespace allows")
        .related(
            wanted.span,
            "this is added to each pod after its node is chosen",
        )
        .causes(causes::of_pools(pools.members.iter().copied(), |_| {
            wanted.to_string()
        }))
        .help(format!(
            "add `{}`, or move it to a namespace with no selector",
            insertion::selector_text(key, value)
        ))
        .unsafe_fix(insertion::add_selector(workspace, spans, key, value));
    context.report(finding);
}

/// A gap that a new pool or taint has opened belongs on that line, since a pull request shows no other.
fn move_to_changed_lines(change: &Change<'_>, findings: &mut [Finding]) {
    let mut new_taints = HashSet::default();
    for pair in change.clusters().flat_map(|cluster| cluster.pools) {
        let is_new = |taint: &&Taint| {
            pair.before.is_none_or(|old| {
                old.taints
                    .iter()
                    .all(|own| own.identity() != taint.identity())
            })
        };
        new_taints.extend(
            pair.after
                .iter()
                .flat_map(|pool| &pool.taints)
                .filter(is_new)
                .map(|taint| taint.span),
        );
    }
    for finding in findings.iter_mut().filter(|finding| finding.rule == RULE) {
        let Some(position) = finding
            .related
            .iter()
            .position(|(span, _)| new_taints.contains(span))
        else {
            continue;
        };
        let (taint, label) = finding.related.remove(position);

        finding
            .related
            .insert(0, (finding.span, mem::replace(&mut finding.label, label)));
        finding.written_at = Some(change.source_of(finding.span));
        finding.span = change.changed_line_of(taint);
    }
}
