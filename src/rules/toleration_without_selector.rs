//! `toleration-without-selector`.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::context::{PodContext, PodScope};
use super::definition::Definition;
use super::edits::insertion;
use super::explain::platforms::is_windows;
use crate::base::{Finding, Level, Rule};
use crate::kube::spellings::KeyRole;
use crate::kube::{
    Basis, Completeness, Effect, Effects, Fit, Known, PodOs, Pool, Taint, Toleration, Workload,
    keys,
};
use crate::scheduler::{Cluster, Pod};

const RULE: Rule = Rule::new("toleration-without-selector", Level::Warning);

pub const DEFINITION: Definition = Definition::new(
    RULE,
    include_str!("../../rules/toleration-without-selector.md"),
)
.superseded_by(&[crate::rules::unused_toleration::RULE])
.on_pods(PodScope::NotKnownUnschedulable, check);

/// How many workloads on each side are searched for a controller's agent.
const MAX_NEARBY: usize = 20;

/// `kubectl apply` refuses a `generateName`, so a program creates such a Pod, and may well choose its node.
fn is_made_by_program(pod: &Pod<'_>) -> bool {
    let subject = &pod.workload.subject;
    subject.kind == "Pod" && subject.name.ends_with('-')
}

fn is_steered(pod: &Pod<'_>) -> bool {
    let placement = pod.placement;
    is_made_by_program(pod)
        || placement
            .requirements()
            .chain(placement.preferences())
            .any(|wanted| !keys::is_os_or_arch(&wanted.key))
        || placement.runtime_class.is_some()
        || placement.prefers_peers
        || placement
            .requests
            .iter()
            .any(|request| keys::is_extended_resource(&request.resource))
        || !pod.added_selector.is_empty()
        || !pod.possible_selector.is_empty()
}

fn is_for_dedicated_pool(context: &PodContext<'_, '_>, toleration: &Toleration) -> bool {
    let (key, value) = (
        toleration.key(),
        toleration.value.as_deref().unwrap_or_default(),
    );
    let is_about_os = key == "os"
        || key.ends_with("/os")
        || [key, value]
            .iter()
            .any(|text| text.to_ascii_lowercase().contains("windows"));
    let selects_os = context
        .pod
        .placement
        .requirements()
        .any(|wanted| keys::canonical(&wanted.key) == keys::OS);
    // A selector would send a Linux pod to Windows, which `wrong-platform` says to keep it from.
    let mut carriers = context.cluster.taints_matching(toleration);
    let leads_astray = context.pod.placement.os == Some(Known::Is(PodOs::Linux))
        && carriers.any(|(_, class)| is_windows(class.sample()));
    if leads_astray {
        return false;
    }
    let is_on_a_pool = context.cluster.taints_matching(toleration).next().is_some();
    // Only the pools show that the taint in some values is a dedicated one.
    let may_be_dedicated = is_on_a_pool
        || (context.pod.workload.basis == Basis::Manifest && !marks_sick_nodes(key, context));
    may_be_dedicated
        && !context.is_transient(toleration)
        && !keys::is_shared_taint(key, value)
        && toleration.effects != Known::Is(Effects::Only(Effect::PreferNoSchedule))
        && toleration.seconds.is_none()
        && !(is_about_os && (selects_os || value == "linux"))
}

/// A controller tolerates the taint that its own agent puts on a node, under the domain of their common name.
fn marks_sick_nodes(key: &str, context: &PodContext<'_, '_>) -> bool {
    let vendor = key
        .split_once('/')
        .and_then(|(domain, _)| domain.split_once('.'))
        .map(|(vendor, _)| vendor);
    let is_of_vendor = |pod: &Pod<'_>| {
        pod.workload
            .subject
            .name
            .split('-')
            .any(|word| Some(word) == vendor)
    };
    let is_its_agent = |other: &Pod<'_>| other.workload.is_daemon && is_of_vendor(other);
    keys::is_about_fault(key)
        || (is_of_vendor(context.pod) && context.nearby(MAX_NEARBY).iter().any(is_its_agent))
}

/// An agent lists the taints of many pools, and a component those of its own, which may be dedicated and spot at once.
fn is_for_one_pool(context: &PodContext<'_, '_>) -> bool {
    let all = context.pod.workload.placement.tolerations.iter();
    let lasting: Vec<&Toleration> = all
        .filter(|toleration| !context.is_transient(toleration))
        .collect();
    let has_all = |pool: &Pool| {
        lasting.iter().all(|own| {
            pool.taints
                .iter()
                .any(|taint| own.tolerates(taint) == Fit::Yes)
        })
    };
    match lasting[..] {
        [] => false,
        [_] => true,
        [first, ..] => context
            .cluster
            .taints_matching(first)
            .any(|(_, class)| has_all(class.sample())),
    }
}

/// Whether some values are all that their pod gets, and neither a name nor a list of pools suggests a DaemonSet.
fn is_lone_component(context: &PodContext<'_, '_>) -> bool {
    let workload = context.pod.workload;
    let names = [&workload.subject.kind, &workload.subject.name]
        .into_iter()
        .chain(&workload.part);
    workload.role
        == Completeness::Values {
            has_all_values: true,
        }
        && context.cluster.inventory.judges_assumed(workload)
        && is_for_one_pool(context)
        && workload.placement.tolerations.iter().all(|toleration| {
            // A request for the device, which would send the pod there, may stand under any key.
            toleration.is_certain()
                && !keys::is_about_hardware(toleration.key())
                && (context.cluster.taints_matching(toleration).count() <= 1 || keys::is_shared_taint(toleration.key(), toleration.value.as_deref().unwrap_or_default()))
        })
        && !names.into_iter().any(|name| KeyRole::Daemon.is_in(name))
// The release's real pods show what its chart adds.
&& !context.cluster.pods.iter().any(|pod| pod.workload.basis == Basis::Resident && Arc::ptr_eq(&pod.workload.subject, &workload.subject))
}

/// The label that best tells the pool from those without the taint.
fn selector_for<'p>(
    cluster: &Cluster<'_>,
    pool: &'p Pool,
    taint: &Taint,
) -> Option<(&'p str, &'p str)> {
    let labels = pool
        .labels
        .iter()
        .filter_map(|(key, label)| Some((key.as_str(), label.value.as_deref()?)));
    let mut labels: Vec<_> = labels
        .filter(|(key, _)| {
            *key == taint.key
                || keys::names_pools_of(key).is_some()
                || !keys::is_platform_label(key)
        })
        .collect();
    sort_by_key(&mut labels, |(key, value)| {
        (
            *key != taint.key,
            taint.value.as_deref() != Some(value),
            keys::names_pools_of(key).is_some(),
        )
    });
    let untainted = || {
        cluster
            .inventory
            .pools
            .iter()
            .filter(|other| {
                !other
                    .taints
                    .iter()
                    .any(|other| other.identity() == taint.identity())
            })
            .take(200)
    };
    labels
        .into_iter()
        .find(|(key, value)| !untainted().any(|other| other.label(key) == Some(value)))
}

/// A chart may give one value to its DaemonSet and to its other pods, and a selector there would confine both.
fn is_shared_with_daemon(context: &PodContext<'_, '_>, toleration: &Toleration) -> bool {
    let (project, workload) = (context.shared.project, context.pod.workload);
    let file = workload.spans.spec.key.file;
    let is_of_release = |other: &Workload| {
        Arc::ptr_eq(&other.subject, &workload.subject)
            || (other.spans.spec.key.file == file
                && project
                    .render_of(file)
                    .is_some_and(|render| render.source.chart().is_some()))
    };
    let others = context.nearby(MAX_NEARBY).iter().map(|pod| pod.workload);
    let mut daemons = others.filter(|other| {
        other.is_daemon
            && is_of_release(other)
            && other
                .placement
                .tolerations
                .iter()
                .any(|own| own.key == toleration.key)
    });
    let path_of =
        |workload: &Workload| Some(project.value_paths(workload)?.of("tolerations")?.to_owned());
    daemons.any(|daemon| {
        daemon
            .placement
            .tolerations
            .iter()
            .any(|own| own.span == toleration.span)
            || path_of(daemon).is_some_and(|path| Some(path) == path_of(workload))
    })
}

fn check(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    if (!pod.workload.basis.shows_whole_pod() && !is_lone_component(context))
        || pod.workload.is_daemon
        || pod.workload.is_addon
        || is_steered(pod)
        || pod
            .placement
            .tolerations
            .iter()
            .any(|toleration| toleration.key.as_deref() == Some(""))
    {
        return;
    }
    let Some(toleration) = context
        .open_tolerations()
        .into_iter()
        .find(|toleration| is_for_dedicated_pool(context, toleration))
    else {
        return;
    };
    // A launcher tolerates its workers' nodes so that it can run if there are no others.
    let has_same = |other: &Pod<'_>| {
        other
            .placement
            .tolerations
            .iter()
            .any(|other| other.key == toleration.key)
            || other
                .requests
                .iter()
                .any(|request| request.resource == toleration.key())
    };
    if context
        .siblings()
        .any(|other| is_steered(other) && has_same(other))
    {
        return;
    }
    if is_shared_with_daemon(context, toleration) {
        return;
    }
    let is_open_to_all = |pool: &Pool| !pool.taints.iter().any(Taint::blocks);
    let can_stray = || {
        cluster
            .verdicts(pod)
            .any(|(class, verdict)| verdict.fit() != Fit::No && is_open_to_all(class.sample()))
    };
    // Its requests or its volumes keep it off every untainted pool that is known.
    let knows_others = cluster.inventory.is_whole
        || (cluster.inventory.is_declared && cluster.inventory.pools.iter().any(is_open_to_all));
    if knows_others && !can_stray() {
        return;
    }
    let message = format!(
        "{} tolerates {toleration}, but nothing sends it to those nodes",
        pod.workload.title()
    );
    let finding = Finding::new(RULE, toleration.place(), message)
        .label("allows the tainted nodes, and does not prefer them")
        .note("it can land on any untainted node as well");
    let mut reachable = cluster
        .taints_matching(toleration)
        .filter(|(_, class)| cluster.judge(pod, class.sample()).fit() != Fit::No);
    let Some((taint, class)) = reachable.next() else {
        let help = "add a `nodeSelector` for a label that only the tainted nodes have";
        return context.report_toleration(toleration, finding.help(help));
    };
    let finding = finding.related(taint.span, format!("the taint of {}", class.title()));
    let finding = match selector_for(cluster, class.sample(), taint) {
        Some((key, value)) => finding
            .help(format!("add `{}`", insertion::selector_text(key, value)))
            .unsafe_fix(insertion::add_selector(
                context.workspace,
                &pod.workload.spans,
                key,
                value,
            )),
        None => finding.help("give those nodes a label of their own, and add it to `nodeSelector`"),
    };
    context.report_toleration(toleration, finding);
}
