//! `selector-mismatch`.

use super::context::{Cause, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::explain::advice::Advice;
use super::explain::aim;
use super::explain::reasons::Reason;
use crate::base::{Finding, Level, Rule};
use crate::kube::{Fit, Pool, Requirement, Taint, keys};
use crate::scheduler::{Class, Cluster, Obstacle, Pod, near_miss};

pub const RULE: Rule = Rule::new("selector-mismatch", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/selector-mismatch.md"))
        .superseded_by(&[
            crate::rules::unschedulable::RULE,
            crate::rules::misspelled_selector::RULE,
        ])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::SchedulableAndAssumed, check);

/// How many classes are compared with one selector.
const MAX_COMPARED: usize = 200;

/// Why the pod seems meant for a pool that it does not select.
enum Evidence<'a> {
    Typo,
    Toleration(&'a Taint),
}

fn check(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    let inventory = cluster.inventory;
    // Against a whole inventory this is `unschedulable`.
    if inventory.is_whole_for(pod.workload) || pod.workload.is_daemon || context.fit() != Fit::No {
        return;
    }
    let mut verdicts = cluster.verdicts(pod);
    if verdicts.any(|(_, verdict)| aim::selects(&verdict)) {
        return;
    }
    let classes = cluster.classes.iter().take(MAX_COMPARED);
    let meant = classes.filter_map(|class| {
        let (wanted, evidence) = miss(cluster, pod, class.sample())?;
        Some((class, wanted, evidence))
    });
    let best = meant.min_by_key(|(_, _, evidence)| !matches!(evidence, Evidence::Typo));
    if let Some((class, wanted, evidence)) = best {
        report(context, class, wanted, &evidence);
    }
}

/// The one requirement that keeps the pod from selecting the pool, if something says that it was meant to.
fn miss<'a>(
    cluster: &Cluster<'a>,
    pod: &Pod<'a>,
    pool: &'a Pool,
) -> Option<(&'a Requirement, Evidence<'a>)> {
    let verdict = cluster.judge(pod, pool);
    let mut unmet = verdict.blockers().filter_map(Obstacle::requirement);
    let wanted = unmet.next().filter(|wanted| wanted.needs_label())?;
    if unmet.next().is_some() {
        return None;
    }
    // Pools that were only found may be those of another cluster, so a likeness of names is too little.
    if cluster.inventory.is_declared
        && near_miss::of_requirement(wanted, pool).is_some_and(|miss| miss.is_near_miss)
    {
        return Some((wanted, Evidence::Typo));
    }
    if keys::is_platform_label(&wanted.key) || !has_key_or_value(pool, wanted) {
        return None;
    }
    let mut taints = pool.taints.iter();
    let taint = taints.find(|taint| is_singled_out(cluster, pod, taint))?;
    Some((wanted, Evidence::Toleration(taint)))
}

/// What is left of a label after its key or its value was changed.
fn has_key_or_value(pool: &Pool, wanted: &Requirement) -> bool {
    let mut values = pool.labels.values().filter_map(|own| own.value.as_deref());
    pool.labels.contains_key(&wanted.key) || values.any(|own| wanted.only_value() == Some(own))
}

/// Whether the pod tolerates this taint of a dedicated pool by name, and no other pool's.
fn is_singled_out(cluster: &Cluster<'_>, pod: &Pod<'_>, taint: &Taint) -> bool {
    let value = taint.value.as_deref().unwrap_or_default();
    let [toleration] = &pod.placement.tolerations[..] else {
        return false;
    };
    let is_named = toleration.key() == taint.key && toleration.value == taint.value;
    is_named
        && pod.tolerates(taint) == Fit::Yes
        && !keys::is_shared_taint(&taint.key, value)
        && !taint.key.to_ascii_lowercase().contains("gpu")
        && cluster.taints_matching(toleration).count() == 1
}

fn report<'a>(
    context: &mut PodContext<'_, 'a>,
    class: &Class<'a>,
    wanted: &'a Requirement,
    evidence: &Evidence<'_>,
) {
    let PodContext { cluster, pod, .. } = *context;
    let pool = class.sample();
    let verdict = cluster.judge(pod, pool);
    let advice = Advice::new(context.shared.project, cluster, pod, pool, &verdict);
    let reason = Reason::new(Fit::No, &Obstacle::Selector(wanted), pool);
    let message = format!(
        "{} seems meant for {}, but selects no known pool",
        pod.workload.title(),
        class.title()
    );
    let (span, label) = match near_miss::of_requirement(wanted, pool) {
        Some(miss) => (miss.span, miss.label),
        None => (wanted.span, reason.text),
    };
    let mut finding = Finding::new(RULE, span, message)
        .label(label)
        .related(reason.in_pool, format!("the label of {}", class.title()))
        .note("the cluster may have more pools than these; a whole inventory makes this certain")
        .help(advice.text())
        .unsafe_fix(advice.edits(context.workspace, pod).unwrap_or_default());
    if let Evidence::Toleration(taint) = evidence {
        finding = finding.related(taint.span, "the only taint that the pod tolerates");
    }

    context.report(finding);
    context.explain(Cause::NoPool);
}
