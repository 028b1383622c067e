//! `policy-violation`.

use tiny_sort::stable::sort_by_key;

use super::context::{ClusterContext, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::edits::insertion;
use super::explain::advice::{Advice, how_to_tolerate};
use super::explain::assumed::verdict_within_doubt;
use super::explain::causes;
use super::explain::exposure::admits;
use super::explain::platforms::virtual_label;
use super::explain::policy_scope::{PolicyScope, is_named};
use super::explain::reasons::Reason;
use crate::base::rule::Confidence;
use crate::base::{Edit, Finding, Level, Rule, Str, words};
use crate::config::{Demand, PoolSet};
use crate::kube::{Fit, Pool, Requirement, Taint, keys};
use crate::project::{ClusterState, Project};
use crate::scheduler::{Class, Labels, Obstacle};

const RULE: Rule = Rule::new("policy-violation", Level::Error);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/policy-violation.md"))
        .needs(&[Need::Inventory])
        .on_cluster(check)
        .on_project(idle_policies);

/// More members of a class than this are taken to be like the first ones, as far as a policy goes.
const MAX_MEMBERS: usize = 8;

fn check(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let mut findings = Vec::new();
    for scope in
        PolicyScope::all_of(context.project).filter(|scope| scope.holds_in(cluster.inventory))
    {
        let is_concerned = |pool: &&Pool| match scope.policy.demand {
            Demand::OnAll => {
                scope.names(pool, &cluster.labels) == Fit::Yes && virtual_label(pool).is_none()
            }
            Demand::OnlyOn | Demand::NeverOn => {
                !scope.forbidden_nodes(pool, &cluster.labels).is_empty()
            }
        };
        let concerned: Vec<&Pool> = cluster
            .classes
            .iter()
            .flat_map(|class| {
                class
                    .members
                    .iter()
                    .copied()
                    .filter(is_concerned)
                    .take(MAX_MEMBERS)
            })
            .collect();
        for (position, (delivery, workload)) in context.state.contents.workloads().enumerate() {
            let mut own = PodContext::new(context, position);
            if scope.covers(workload, delivery)
                && own.is_in(PodScope::SchedulableAndAssumed)
                && let Some(finding) = violation(&own, &scope, &concerned)
            {
                let finding = finding.related(scope.policy.pools_span, "the policy");
                let finding = match &scope.fields.reason {
                    Some(reason) => finding.note(format!("the policy's reason: {reason}")),
                    None => finding,
                };
                // Pools that were only found may be those of another cluster.
                own.report(finding.no_surer_than(if cluster.inventory.is_declared {
                    Confidence::Certain
                } else {
                    Confidence::Likely
                }));
            }
            findings.append(&mut own.findings);
        }
    }
    findings
}

fn violation<'a>(
    context: &PodContext<'_, 'a>,
    scope: &PolicyScope<'_>,
    concerned: &[&'a Pool],
) -> Option<Finding> {
    let PodContext {
        cluster,
        pod,
        workspace,
        ..
    } = *context;
    let breaks = |pool: &&'a Pool| match scope.policy.demand {
        Demand::OnAll => verdict_within_doubt(cluster, pod, pool).fit() == Fit::No,
        // A RuntimeClass or a queue that is not among the inputs may add a selector.
        _ if pod.has_unknown_class || pod.has_unknown_queue => false,
        Demand::OnlyOn | Demand::NeverOn => {
            admits(cluster, pod, pool)
                && scope
                    .forbidden_nodes(pool, &cluster.labels)
                    .iter()
                    .any(|node| cluster.can_choose(pod, pool, node))
        }
    };
    let pools = Class::of(concerned.iter().copied().filter(breaks));
    let first = *pools.members.first()?;
    let (spans, title, key) = (
        &pod.workload.spans,
        pod.workload.title(),
        scope.policy.demand.key(),
    );
    let causes = causes::of_pools(pools.members.iter().copied(), |_| key.to_owned());
    if scope.policy.demand == Demand::OnAll {
        let verdict = cluster.judge(pod, first);
        let reason = Reason::new(Fit::No, verdict.blockers().next()?, first);
        let span = if reason.in_pod.is_empty() {
            spans.tolerations.unwrap_or(spans.spec).key
        } else {
            reason.in_pod
        };
        let finding = Finding::new(
            RULE,
            span,
            format!(
                "{title} does not reach {}, which `{key}` demands",
                pools.title()
            ),
        )
        .label(reason.text)
        .causes(causes);
        let mut taints: Vec<&Taint> = pools
            .members
            .iter()
            .flat_map(|pool| {
                cluster
                    .judge(pod, pool)
                    .blocking_taints()
                    .collect::<Vec<_>>()
            })
            .collect();
        sort_by_key(&mut taints, |taint| taint.identity());
        taints.dedup_by_key(|taint| taint.identity());
        // Another value in its selector would take it off the pools that it has.
        let mut steps: Vec<String> = verdict
            .blockers()
            .filter_map(Obstacle::requirement)
            .map(|wanted| format!("remove or widen the selector {wanted}"))
            .collect();
        let edit = (steps.is_empty() && !taints.is_empty())
            .then(|| insertion::add_tolerations(workspace, spans, &taints))
            .flatten();
        steps.extend(
            (!taints.is_empty()).then(|| how_to_tolerate(&taints, pod.workload.toleration_help)),
        );
        if steps.is_empty() {
            steps.push(Advice::new(context.shared.project, cluster, pod, first, &verdict).text());
        }
        return Some(finding.help(steps.join(", and ")).unsafe_fix(edit));
    }
    let (help, edits) = way_off(context, scope, &pools.members);
    let message = format!(
        "{title} can run on {}, which `{key}` forbids",
        pools.title()
    );
    Some(
        Finding::new(RULE, spans.node_selector.unwrap_or(spans.spec).key, message)
            .label("nothing here keeps it off")
            .causes(causes)
            .help(help)
            .unsafe_fix(edits),
    )
}

/// A selector that the allowed nodes meet and the forbidden ones do not, with the tolerations that those need.
fn way_off<'a>(
    context: &PodContext<'_, 'a>,
    scope: &PolicyScope<'_>,
    forbidden: &[&'a Pool],
) -> (String, Vec<Edit>) {
    let PodContext {
        cluster,
        pod,
        workspace,
        ..
    } = *context;
    let (spans, labels) = (&pod.workload.spans, &cluster.labels);
    let mut allowed: Vec<&Pool> = cluster
        .inventory
        .pools
        .iter()
        .filter(|pool| !pool.is_control_plane() || scope.policy.demand == Demand::OnlyOn)
        .filter(|pool| match scope.policy.demand {
            Demand::OnlyOn => scope.names(pool, labels) == Fit::Yes,
            _ => {
                scope.names(pool, labels) == Fit::No
                    || labels
                        .values(pool, key_of(scope))
                        .is_some_and(|values| values.len() > 1)
            }
        })
        .take(200)
        .collect();
    allowed.sort_by_cached_key(|pool| cluster.judge(pod, pool).blockers().count());
    let Some(&home) = allowed.first() else {
        return (
            "add a pool that the policy allows to the inventory".to_owned(),
            Vec::new(),
        );
    };
    let keeps_off = |label: &Requirement| {
        forbidden.iter().all(|pool| {
            labels.meets(pool, label, &[]) == Fit::No
                || scope
                    .forbidden_nodes(pool, labels)
                    .iter()
                    .all(|node| labels.meets(pool, label, &[node]) == Fit::No)
        })
    };
    let keys = home
        .labels
        .keys()
        .map(Str::as_str)
        .chain([key_of(scope)])
        .filter(|key| !keys::is_label_of_one_node(key));
    let choices = keys.flat_map(|key| {
        labels
            .values(home, key)
            .into_iter()
            .flatten()
            .map(move |value| Requirement::equals(key, Some(value), home.span))
    });
    let breadth = |label: &Requirement| {
        allowed
            .iter()
            .filter(|pool| labels.meets(pool, label, &[]) == Fit::Yes)
            .count()
    };
    let Some(label) = choices
        .filter(keeps_off)
        .max_by_key(|label| (breadth(label), label.key == key_of(scope)))
    else {
        return (
            format!(
                "give pool {} a label of its own, and add it to `nodeSelector`",
                home.name
            ),
            Vec::new(),
        );
    };
    let (key, value) = (&label.key, label.only_value().unwrap_or_default());
    let verdict = cluster.judge(pod, home);
    let taints: Vec<&Taint> = verdict.blocking_taints().collect();
    let mut steps: Vec<String> = verdict
        .blockers()
        .filter_map(Obstacle::requirement)
        .map(|wanted| format!("remove the selector {wanted}"))
        .collect();
    let mut edits =
        vec![insertion::add_selector(workspace, spans, key, value).filter(|_| steps.is_empty())];
    steps.push(format!("add `{}`", insertion::selector_text(key, value)));
    if !taints.is_empty() {
        steps.push(how_to_tolerate(&taints, pod.workload.toleration_help));
        edits.push(insertion::add_tolerations(workspace, spans, &taints));
    }
    (
        steps.join(", and "),
        edits.into_iter().collect::<Option<_>>().unwrap_or_default(),
    )
}

/// The first key of the policy's selector, if it has one.
fn key_of<'s>(scope: &'s PolicyScope<'_>) -> &'s str {
    match &scope.policy.pools {
        PoolSet::Selector(selector) => &selector[0].key,
        PoolSet::Names(_) => "",
    }
}

/// Only a run over everything can tell that a policy protects nothing.
fn idle_policies(project: &Project) -> Vec<Finding> {
    let setup = &project.setup;
    if setup.request.cluster.is_some() || !setup.inputs.covers(&setup.config.folder) {
        return Vec::new();
    }
    let idle = |scope: PolicyScope<'_>| {
        let states: Vec<&ClusterState> = project
            .clusters()
            .filter(|state| scope.holds_in(&state.inventory))
            .collect();
        let pools = || states.iter().flat_map(|state| &state.inventory.pools);
        let finding = |span, what: String, help: &str| {
            Finding::new(
                RULE,
                span,
                format!("this policy does not protect what it is meant to, because {what}"),
            )
            .impact(Level::Warning)
            .help(help)
        };
        if !states
            .iter()
            .flat_map(|state| state.contents.workloads())
            .any(|(delivery, workload)| scope.covers(workload, delivery))
        {
            let finding = finding(
                scope.policy.span,
                "it matches no workload".to_owned(),
                "correct it or remove it; `taintlint matrix` lists the workloads",
            );
            let has_gaps = project.lacks_renders()
                || project.gaps.iter().any(|gap| gap.reason.hides_workloads());
            return Some(if has_gaps {
                finding
                    .no_surer_than(Confidence::Guess)
                    .note("it may match one that was not read; --coverage lists those")
            } else {
                finding
            });
        }
        let (what, hint) = match &scope.policy.pools {
            PoolSet::Names(names) => (
                format!(
                    "no pool is named {}",
                    words::quoted(
                        names
                            .iter()
                            .find(|name| !pools().any(|pool| is_named(pool, name)))?
                    )
                ),
                "",
            ),
            PoolSet::Selector(selector) => {
                let has_one = |state: &&ClusterState| {
                    let labels = Labels::new(&state.inventory);
                    state
                        .inventory
                        .pools
                        .iter()
                        .any(|pool| scope.names(pool, &labels) == Fit::Yes)
                };
                // Every pool meets `!=` on a key with a typo.
                let is_unused = |wanted: &&Requirement| {
                    !keys::is_platform_label(&wanted.key)
                        && !pools().any(|pool| pool.mentions_label(&wanted.key))
                };
                let unused = selector.iter().find(is_unused);
                if unused.is_none() && states.iter().any(has_one) {
                    return None;
                }
                let is_name = pools().any(|pool| pool.name == selector[0].key);
                (
                    unused.map_or(
                        "no pool is known to match its selector".to_owned(),
                        |wanted| format!("no pool has the label {}", wanted.key),
                    ),
                    if is_name {
                        "put the name of a pool in a list, with `[` and `]`; "
                    } else {
                        "correct it; "
                    },
                )
            }
        };
        Some(finding(
            scope.policy.pools_span,
            what,
            &format!("{hint}`taintlint inventory` lists the pools"),
        ))
    };
    PolicyScope::all_of(project).filter_map(idle).collect()
}
