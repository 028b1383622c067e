//! `lost-pool`.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::definition::{Definition, Need};
use super::edits::insertion;
use super::explain::advice::Advice;
use super::explain::aim;
use super::explain::loss::{Loss, losses};
use super::explain::reasons::Reason;
use super::{
    impossible_selector, misspelled_selector, selector_mismatch, selects_no_pod, unschedulable,
    volume_conflict,
};
use crate::base::{Finding, Level, Rule, SortedMap, Span, words};
use crate::kube::{Basis, Fit, Taint, Workload};
use crate::project::{Change, ClusterChange, PoolPair, Project};
use crate::scheduler::{Obstacle, Pod};

pub const RULE: Rule = Rule::new("lost-pool", Level::Warning);

pub const DEFINITION: Definition = Definition::new(RULE, include_str!("../../rules/lost-pool.md"))
    .needs(&[Need::Inventory, Need::Revision])
    .on_change(check);

/// The rules that say, at the workload, why it has no pool.
const EXPLAINING: [Rule; 5] = [
    misspelled_selector::DEFINITION.rule,
    unschedulable::DEFINITION.rule,
    impossible_selector::DEFINITION.rule,
    volume_conflict::DEFINITION.rule,
    selects_no_pod::DEFINITION.rule,
];
const MAX_LISTED: usize = 30;
const NO_SURE_POOL: &str = "no pool that surely fits";

/// One change to a pool.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct LossCause {
    place: LossPlace,
    label: String,
    help: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum LossPlace {
    Now(Span),
    /// In the earlier state, since the text is gone.
    Before(Span),
}

#[derive(Default)]
struct Victims<'a> {
    stranded: Vec<&'a Workload>,
    /// Only a maybe is left for them.
    in_doubt: Vec<&'a Workload>,
    evicted: Vec<&'a Workload>,
}

fn check(change: &Change<'_>, findings: &mut Vec<Finding>) {
    let mut explained = HashMap::default();
    for finding in findings
        .iter()
        .filter(|finding| EXPLAINING.contains(&finding.rule))
    {
        if let Some(subject) = &finding.subject {
            let level = explained
                .entry(Arc::as_ptr(subject))
                .or_insert(finding.level());
            *level = finding.level().max(*level);
        }
    }
    let mut harmed = HashSet::default();
    for cluster in change.clusters() {
        let mut new = Vec::new();
        let mut seen = HashSet::default();
        let mut by_cause: SortedMap<LossCause, Victims<'_>> = SortedMap::default();
        for &positions in &cluster.pods {
            let pod = &cluster.after.pods[positions.1];
            let workload = pod.workload;
            // One manifest may reach a cluster in two ways.
            if !seen.insert((workload.spans.spec.key, workload.title())) {
                continue;
            }
            for loss in losses(&cluster, positions) {
                if change.after.is_fixture(workload.spans.spec.key.file) {
                    continue;
                }
                harmed.insert(Arc::as_ptr(&workload.subject));
                match loss {
                    // A resident that is written anew has changed in the cluster, and not in this change.
                    Loss::ByOwnChange(_)
                    | Loss::OfLastSurePool {
                        is_own_change: true,
                        ..
                    } if workload.basis == Basis::Resident => {}
                    Loss::ByPoolChange(pair) => {
                        let victims = by_cause.entry(cause_in_pool(&cluster, pod, pair));
                        victims.or_default().stranded.push(workload);
                    }
                    Loss::OfLastSurePool {
                        pair,
                        is_own_change: false,
                    } => {
                        let victims = by_cause.entry(cause_in_pool(&cluster, pod, pair));
                        victims.or_default().in_doubt.push(workload);
                    }
                    Loss::OfLastSurePool {
                        pair,
                        is_own_change: true,
                    } => new.push(on_workload(change.after, &cluster, pod, pair)),
                    Loss::Evicted(pair, taint) => {
                        let victims = by_cause.entry(new_taint(taint, pair));
                        victims.or_default().evicted.push(workload);
                    }
                    Loss::ByOwnChange(pair) => match explained.get(&Arc::as_ptr(&workload.subject))
                    {
                        Some(Level::Warning | Level::Error) => {}
                        Some(Level::Note) => {
                            findings.retain(|finding| !explains(finding, workload));
                            new.push(on_workload(change.after, &cluster, pod, pair));
                        }
                        None => new.push(on_workload(change.after, &cluster, pod, pair)),
                    },
                }
            }
        }
        new.extend(
            by_cause
                .into_iter()
                .map(|(cause, victims)| on_pool(change, &cluster, cause, &victims)),
        );
        for mut finding in new {
            finding.cluster.clone_from(&cluster.after.inventory.name);
            findings.push(finding);
        }
    }
    // That rule guesses at the pool that was meant, where the earlier state shows it.
    findings.retain(|finding| {
        let subject = finding.subject.as_ref().map(Arc::as_ptr);
        finding.rule != selector_mismatch::DEFINITION.rule
            || subject.is_none_or(|subject| !harmed.contains(&subject))
    });
}

fn explains(finding: &Finding, workload: &Workload) -> bool {
    let is_about_it = |subject| Arc::ptr_eq(subject, &workload.subject);
    EXPLAINING.contains(&finding.rule) && finding.subject.as_ref().is_some_and(is_about_it)
}

fn title(pair: &PoolPair<'_>) -> String {
    let is_node = pair.before.is_some_and(|pool| pool.is_node);
    let plural = if pair.names.len() == 1 { "" } else { "s" };
    let names = words::some_of(&pair.names, pair.names.len());
    format!("{}{plural} {names}", if is_node { "node" } else { "pool" })
}

fn on_workload<'a>(
    project: &Project,
    cluster: &ClusterChange<'_, 'a>,
    pod: &Pod<'a>,
    pair: &PoolPair<'a>,
) -> Finding {
    let workload = pod.workload;
    let left = if cluster.after.can_run(pod) == Fit::No {
        "no known pool"
    } else {
        NO_SURE_POOL
    };
    let message = format!(
        "{} could run on {}, and now has {left}",
        workload.title(),
        title(pair)
    );
    let mut finding = Finding::new(RULE, workload.spans.spec.key, message)
        .help("undo this, or add the pool that it is meant for to the inventory");
    finding.subject = Some(workload.subject.clone());
    let Some(pool) = pair.after else {
        let selector = aim::aims(pod.placement).next().map(|wanted| wanted.span);
        finding.span = selector
            .filter(|span| !span.is_empty())
            .unwrap_or(finding.span);
        return finding
            .label(format!("this change removes {}", title(pair)))
            .help("keep the pool, or send the workload to another in the same change");
    };
    let verdict = cluster.after.judge(pod, pool);
    if let Some((fit, obstacle)) = verdict.gravest() {
        let reason = Reason::new(*fit, obstacle, pool);
        let tolerations = workload.spans.tolerations.map(|list| list.key);
        let own = Some(reason.in_pod).filter(|span| !span.is_empty());
        finding.span = own.or(tolerations).unwrap_or(finding.span);
        finding.label = format!("{}: {}", title(pair), reason.text);
    }
    if verdict.fit() != Fit::No {
        return finding.help("undo this, or add the label to the pool in the inventory");
    }
    let advice = Advice::new(project, cluster.after, pod, pool, &verdict).text();
    finding.help(format!(
        "to stay on {}, {advice}; if it is meant for another pool, add that to the inventory",
        title(pair)
    ))
}

fn cause_in_pool<'a>(
    cluster: &ClusterChange<'_, 'a>,
    pod: &Pod<'a>,
    pair: &PoolPair<'a>,
) -> LossCause {
    let old_pool = pair.before.map(|pool| pool.span).unwrap_or_default();
    let Some(pool) = pair.after else {
        return LossCause {
            place: LossPlace::Before(old_pool),
            label: format!("{} was here", title(pair)),
            help: "keep the pool, or send these workloads to another in the same change".to_owned(),
        };
    };
    let verdict = cluster.before.judge(pod, pool);
    let gravest = verdict.gravest();
    let obstacle = gravest.map(|(_, obstacle)| obstacle);
    if let Some(Obstacle::Taint(taint)) = obstacle {
        return new_taint(taint, pair);
    }
    let reason = gravest.map(|(fit, obstacle)| Reason::new(*fit, obstacle, pool));
    let wanted = obstacle.and_then(Obstacle::requirement);
    let old_label = wanted.zip(pair.before).and_then(|(wanted, old)| {
        let mut allowed = old
            .requirements
            .iter()
            .filter(|requirement| requirement.key == wanted.key);
        old.labels
            .get(&wanted.key)
            .map(|label| label.span)
            .or(allowed.next().map(|requirement| requirement.span))
    });
    let in_pool = reason
        .as_ref()
        .map(|reason| reason.in_pool)
        .filter(|span| !span.is_empty());
    LossCause {
        place: in_pool.map_or(
            LossPlace::Before(old_label.unwrap_or(old_pool)),
            LossPlace::Now,
        ),
        label: format!(
            "{}: {}",
            title(pair),
            reason.map(|reason| reason.text).unwrap_or_default()
        ),
        help: "undo this, or change these workloads to fit the pool in the same change".to_owned(),
    }
}

fn new_taint(taint: &Taint, pair: &PoolPair<'_>) -> LossCause {
    let pool = pair.after.map(|pool| pool.span).unwrap_or_default();
    LossCause {
        place: LossPlace::Now(if taint.span.is_empty() {
            pool
        } else {
            taint.span
        }),
        label: format!("the new taint {taint} on {}", title(pair)),
        help: format!(
            "undo this, or first give these workloads the toleration {}",
            insertion::tolerations_text(&[taint])
        ),
    }
}

fn on_pool(
    change: &Change<'_>,
    cluster: &ClusterChange<'_, '_>,
    cause: LossCause,
    victims: &Victims<'_>,
) -> Finding {
    let titles = |workloads: &[&Workload]| {
        words::some_of(
            workloads.iter().map(|workload| workload.title()),
            workloads.len(),
        )
    };
    let no_pool = if cluster.after.inventory.is_whole {
        "no pool"
    } else {
        "no known pool"
    };
    let mut harms = Vec::new();
    if !victims.stranded.is_empty() {
        harms.push(format!(
            "leaves {} with {no_pool}",
            titles(&victims.stranded)
        ));
    }
    if !victims.in_doubt.is_empty() {
        harms.push(format!(
            "leaves {} with {NO_SURE_POOL}",
            titles(&victims.in_doubt)
        ));
    }
    if !victims.evicted.is_empty() {
        harms.push(format!("evicts {}", titles(&victims.evicted)));
    }
    let span = match cause.place {
        LossPlace::Now(span) => change.changed_line_of(span),
        LossPlace::Before(span) => change.line_in_place_of(span),
    };
    let message = format!("this change {}", harms.join(", and "));
    let mut finding = Finding::new(RULE, span, message)
        .label(cause.label)
        .help(cause.help);
    let stranded = victims
        .stranded
        .iter()
        .map(|workload| format!("{} has {no_pool} left", workload.title()));
    let evicted = victims
        .evicted
        .iter()
        .map(|workload| format!("{} is evicted where it runs there", workload.title()));
    let in_doubt = victims
        .in_doubt
        .iter()
        .map(|workload| format!("{} has {NO_SURE_POOL}", workload.title()));
    let count = victims.stranded.len() + victims.in_doubt.len() + victims.evicted.len();
    if count > 1 {
        finding
            .notes
            .extend(stranded.chain(in_doubt).chain(evicted).take(MAX_LISTED));
    }
    if count > MAX_LISTED {
        finding.notes.push(format!(
            "and {} more; `--format json` lists who loses which pool",
            count - MAX_LISTED
        ));
    }
    finding
}
