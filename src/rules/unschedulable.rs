//! `unschedulable`.

use tiny_sort::stable::sort_by_key;

use super::context::{Cause, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::explain::advice::Advice;
use super::explain::conflict_group::are_applied_together;
use super::explain::reasons::Reason;
use super::explain::refusal::{self, Refusal};
use super::explain::{aim, assumed, causes, implied_pools};
use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule, Span, words};
use crate::kube::{Completeness, Fit, NODE_NAME, Pool, Requirement, keys};
use crate::project::Project;
use crate::scheduler::{Cluster, Obstacle, Pod};

pub const RULE: Rule = Rule::new("unschedulable", Level::Error);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/unschedulable.md"))
        .superseded_by(&[
            crate::rules::impossible_selector::RULE,
            crate::rules::volume_conflict::RULE,
            crate::rules::selects_no_pod::RULE,
        ])
        .needs(&[Need::Inventory])
        .holding_in_one_cluster(may_find)
        .on_pods(PodScope::SchedulableAndAssumed, check)
        .on_cluster(|context| implied_pools::outliers(RULE, context));

/// How many classes are explained and searched for the smallest change. The verdict itself covers them all.
const MAX_EXAMINED: usize = 200;
/// How many others are added for the notes, where the pod selects some.
const MAX_UNSELECTED: usize = 8;
const MAX_RELATED: usize = 3;

fn may_find(cluster: &Cluster<'_>, pod: &Pod<'_>) -> bool {
    if cluster.inventory.is_whole_for(pod.workload) {
        return true;
    }
    let mut aims = aim::aims(pod.placement);
    aims.any(|wanted| {
        cluster
            .classes
            .iter()
            .any(|class| confidence_of_aim(wanted, class.sample(), cluster).is_some())
    })
}

fn check(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    if cluster.classes.is_empty() || !may_find(cluster, pod) || context.fit() != Fit::No {
        return;
    }
    let has_aim = aim::has_aim(pod.placement);
    let mut refusals: Vec<_> = cluster
        .verdicts(pod)
        .map(|(class, verdict)| Refusal { class, verdict })
        .collect();
    sort_by_key(&mut refusals, |refusal| !refusal.is_selected());
    refusals.truncate(MAX_EXAMINED);
    if pod.workload.is_daemon
        && !refusals
            .iter()
            .any(|refusal| aim::selects(&refusal.verdict))
    {
        return;
    }
    let Some(confidence) = confidence(context, &refusals) else {
        return;
    };
    let is_assumed = pod.workload.role != Completeness::Whole;
    if is_assumed && !assumed::is_refused(cluster, pod, &refusals) {
        return;
    }
    add_unselected(&mut refusals, context);
    let Some((nearest, advice)) = cheapest_advice(context.shared.project, cluster, pod, &refusals)
    else {
        return;
    };

    let mut finding = headline(context, nearest, &advice, &refusals)
        .no_surer_than(confidence)
        .causes(causes::of_verdict(&nearest.verdict));
    finding.notes = refusal::lines(&refusals, cluster.inventory.pools.len());
    finding.notes.extend(spare_pool(context));
    if nearest
        .verdict
        .blockers()
        .any(|obstacle| matches!(obstacle, Obstacle::DaemonShare { .. }))
    {
        let mut daemons = cluster
            .pods
            .iter()
            .filter(|other| other.workload.is_daemon && !other.requests.is_empty());
        if !daemons.all(|daemon| are_applied_together(context.shared.project, pod, daemon)) {
            finding = finding
                .no_surer_than(Confidence::Likely)
                .note("every DaemonSet among the files is taken to be deployed");
        }
    }

    if !cluster.inventory.is_whole_for(pod.workload) {
        finding = finding.note(
            "the cluster may have more pools than these; a whole inventory makes this certain",
        );
    }
    let is_own_choice = has_aim && nearest.is_selected();
    let help = if is_own_choice || !advice.near_misses.is_empty() {
        advice.text()
    } else {
        format!("to run on {}, {}", nearest.class.title(), advice.text())
    };
    for miss in &advice.near_misses {
        context.explain(Cause::Field(miss.owner));
    }
    context.report(
        finding
            .help(help)
            .unsafe_fix(advice.edits(context.workspace, pod).unwrap_or_default()),
    );
    context.explain(Cause::NoPool);
}

fn cheapest_advice<'r, 's, 'a>(
    project: &Project,
    cluster: &Cluster<'a>,
    pod: &Pod<'a>,
    refusals: &'r [Refusal<'s, 'a>],
) -> Option<(&'r Refusal<'s, 'a>, Advice<'a>)> {
    let mut cheapest: Option<(_, Advice<'_>)> = None;
    for refusal in refusals {
        let advice = Advice::new(
            project,
            cluster,
            pod,
            refusal.class.sample(),
            &refusal.verdict,
        );
        if advice.is_one_edit() {
            return Some((refusal, advice));
        }
        if cheapest
            .as_ref()
            .is_none_or(|(_, least)| advice.cost() < least.cost())
        {
            cheapest = Some((refusal, advice));
        }
    }
    cheapest
}

/// The index has passed over the classes that the selectors rule out, but the finding speaks of them too.
fn add_unselected<'s, 'a>(refusals: &mut Vec<Refusal<'s, 'a>>, context: &PodContext<'s, 'a>) {
    let PodContext { cluster, pod, .. } = *context;
    let most = if refusals.first().is_some_and(Refusal::is_selected) {
        MAX_UNSELECTED
    } else {
        MAX_EXAMINED
    };
    let is_listed = |class| {
        refusals
            .iter()
            .any(|refusal| std::ptr::eq(refusal.class, class))
    };
    let others: Vec<_> = cluster
        .classes
        .iter()
        .filter(|&class| !is_listed(class))
        .take(most)
        .collect();
    for class in others {
        refusals.push(Refusal {
            class,
            verdict: cluster.judge(pod, class.sample()),
        });
    }
}

/// Against a partial inventory, only a pod that aims at a known pool is worth a finding.
fn confidence(context: &PodContext<'_, '_>, refusals: &[Refusal<'_, '_>]) -> Option<Confidence> {
    if context.cluster.inventory.is_whole_for(context.pod.workload) {
        return Some(Confidence::Certain);
    }
    let aims = aim::aims(context.pod.placement).filter(|wanted| wanted.needs_label());
    let of_aim = |wanted| {
        refusals.iter().filter_map(move |refusal| {
            confidence_of_aim(wanted, refusal.class.sample(), context.cluster)
        })
    };
    aims.flat_map(of_aim).max()
}

fn confidence_of_aim(
    wanted: &Requirement,
    pool: &Pool,
    cluster: &Cluster<'_>,
) -> Option<Confidence> {
    let is_node_name = wanted.key == NODE_NAME && pool.is_node;
    let is_declared = is_node_name
        || pool.labels.contains_key(&wanted.key)
        || pool
            .requirements
            .iter()
            .any(|requirement| requirement.key == wanted.key);
    if !is_declared || cluster.labels.meets(pool, wanted, &[]) != Fit::Yes {
        return None;
    }
    let names_pool = is_node_name
        || wanted.key == keys::HOSTNAME
        || keys::names_pools_of(&wanted.key).is_some()
        || wanted.values.contains(&pool.name);
    let shares_taint_key = pool
        .taints
        .iter()
        .any(|taint| taint.key == wanted.key || keys::replacement(&taint.key) == Some(&wanted.key));
    Some(if names_pool || shares_taint_key {
        Confidence::Likely
    } else {
        Confidence::Guess
    })
}

fn headline(
    context: &PodContext<'_, '_>,
    nearest: &Refusal<'_, '_>,
    advice: &Advice<'_>,
    refusals: &[Refusal<'_, '_>],
) -> Finding {
    let inventory = context.cluster.inventory;
    let pool = nearest.class.sample();
    let noun = if pool.is_node && inventory.pools.last().is_some_and(|pool| pool.is_node) {
        "node"
    } else {
        "pool"
    };
    let known = if inventory.is_whole_for(context.pod.workload) {
        ""
    } else {
        "known "
    };
    let title = context.pod.workload.title();
    let message = match inventory.pools.len() {
        1 => format!("{title} cannot run on the only {known}{noun}"),
        count => format!("{title} can run on none of the {count} {known}{noun}s"),
    };
    let selected = refusals
        .iter()
        .filter(|refusal| refusal.is_selected())
        .count();
    let unmatched = (selected == 0).then(|| format!("no {noun} matches this"));
    let (span, label) = place(context, nearest, advice, unmatched);
    let is_only_choice = selected == 1 && refusals.len() > 1 && nearest.is_selected();
    let only = if is_only_choice {
        ", which is all that it selects"
    } else {
        ""
    };
    let mut finding = Finding::new(RULE, span, message).label(label);
    for obstacle in nearest.verdict.blockers().take(MAX_RELATED) {
        let pools = nearest.class.title();
        let label = if obstacle.is_selection() {
            format!("the label of {pools}")
        } else {
            format!("keeps it off {pools}{only}")
        };
        finding = finding.related(Reason::new(Fit::No, obstacle, pool).in_pool, label);
    }
    finding
}

/// The text to change, and its label. `unmatched` is the label for a selector that picks no pool at all.
fn place(
    context: &PodContext<'_, '_>,
    nearest: &Refusal<'_, '_>,
    advice: &Advice<'_>,
    unmatched: Option<String>,
) -> (Span, String) {
    let pod = context.pod;
    // What a RuntimeClass or a namespace adds is shared, so the finding stays with the pod.
    let is_own =
        |span: Span| !span.is_empty() && !pod.added_selector.iter().any(|added| added.span == span);
    if let Some(miss) = advice.near_misses.iter().find(|miss| is_own(miss.owner)) {
        return (miss.span, miss.label.clone());
    }
    for obstacle in nearest.verdict.blockers() {
        let reason = Reason::new(Fit::No, obstacle, nearest.class.sample());
        if is_own(reason.in_pod) {
            // Another pool may match this selector, and fail on the next.
            let is_met_elsewhere = obstacle.requirement().is_some_and(|wanted| {
                let mut classes = context.cluster.classes.iter().take(MAX_EXAMINED);
                classes.any(|class| {
                    context.cluster.labels.meets(class.sample(), wanted, &[]) == Fit::Yes
                })
            });
            return (
                reason.in_pod,
                unmatched
                    .filter(|_| obstacle.is_selection() && !is_met_elsewhere)
                    .unwrap_or(reason.text),
            );
        }
    }
    let spans = &pod.workload.spans;
    if advice.missing.is_empty() {
        return (
            spans.spec.key,
            "gets a selector when it is admitted".to_owned(),
        );
    }
    if !pod.has_own_tolerations {
        return (
            spans.tolerations.unwrap_or(spans.spec).key,
            "a policy replaces its tolerations".to_owned(),
        );
    }
    let taints = words::some_of(&advice.missing, advice.missing.len());
    if let Some(list) = spans
        .tolerations
        .filter(|_| !pod.placement.tolerations.is_empty())
    {
        return (list.key, format!("none of these tolerates {taints}"));
    }
    match aim::aims(pod.placement).next() {
        Some(wanted) => (
            wanted.span,
            format!("selects nodes with the taint {taints}, which the pod does not tolerate"),
        ),
        None => (spans.spec.key, format!("has no toleration for {taints}")),
    }
}

fn spare_pool(context: &PodContext<'_, '_>) -> Option<String> {
    let mut spare = context.shared.spare_pools.iter().take(MAX_EXAMINED);
    let pool = spare.find(|pool| {
        context.cluster.judge(context.pod, pool).fit() == Fit::Yes
            && !is_declared_anywhere(pool, context.shared.project)
    })?;
    let place = context
        .workspace
        .locate(pool.span)
        .map(|place| format!(" ({place})"))
        .unwrap_or_default();
    Some(format!(
        "pool {}{place} would fit, but the declared inventory does not have it",
        pool.name
    ))
}

fn is_declared_anywhere(pool: &Pool, project: &Project) -> bool {
    let clusters = project
        .destinations
        .iter()
        .flat_map(|destination| &destination.clusters);
    let mut declared = clusters
        .map(|cluster| &cluster.inventory)
        .filter(|inventory| inventory.is_declared);
    declared.any(|inventory| inventory.pools.iter().any(|own| own.span == pool.span))
}
