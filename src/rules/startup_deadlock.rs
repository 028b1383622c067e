//! `startup-deadlock`.

use super::context::{PodContext, PodScope};
use super::definition::{Definition, Need};
use super::edits::insertion;
use super::explain::advice::Advice;
use super::explain::aim;
use crate::base::{Finding, Level, Rule};
use crate::kube::{Effect, Fit, NodeAgent, Pool, Provisioner, Taint, agents, keys};
use crate::scheduler::{Cluster, Pod};

const RULE: Rule = Rule::new("startup-deadlock", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/startup-deadlock.md"))
        .superseded_by(&[crate::rules::selector_mismatch::RULE])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::Schedulable, check);

/// How many taints a cycle may run through.
const MAX_CYCLE_LENGTH: usize = 3;

fn check(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    // A controller that is a bare Pod is a static one, which the kubelet starts without the scheduler.
    if pod.workload.subject.kind == "Pod" {
        return;
    }
    for service in &pod.workload.services {
        let (NodeAgent::ReadiesItsNode(lifted) | NodeAgent::ReadiesAllNodes(lifted)) = service
        else {
            continue;
        };
        if lifted == UNREGISTERED {
            return check_karpenter(context);
        }
        let Some((pool, taint)) = deadlock(cluster, pod, service, lifted) else {
            continue;
        };
        let spans = &pod.workload.spans;
        let message = format!(
            "{} is kept off new nodes by a taint that waits for it",
            pod.workload.title()
        );
        let cause = if taint.key == *lifted {
            "stays until this workload has run".to_owned()
        } else {
            format!("stays until this workload has lifted {lifted}")
        };
        let finding = Finding::new(RULE, spans.tolerations.unwrap_or(spans.spec).key, message)
            .label(format!("has no toleration for {taint}"))
            .related(taint.span, format!("on {}, {cause}", pool.name))
            .help(format!(
                "add to `tolerations`: {}",
                insertion::tolerations_text(&[taint])
            ))
            .unsafe_fix(insertion::add_tolerations(
                context.workspace,
                spans,
                &[taint],
            ));
        return context.report(finding);
    }
}

/// Karpenter's controller lifts this from the nodes that it has made.
const UNREGISTERED: &str = "karpenter.sh/unregistered";

/// An inventory of NodePools alone evidently leaves out the controller's own pool.
fn check_karpenter(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    let is_own = |pool: &Pool| {
        pool.provisioner == Some(Provisioner::Karpenter) && pool.label(keys::COMPUTE_TYPE).is_none()
    };
    let Some(other) = cluster.inventory.pools.iter().find(|pool| !is_own(pool)) else {
        return;
    };
    if !cluster.inventory.is_whole_for(pod.workload)
        || context.fit() == Fit::No
        || !cluster.usable(pod).all(|class| is_own(class.sample()))
    {
        return;
    }
    let advice = Advice::new(
        context.shared.project,
        cluster,
        pod,
        other,
        &cluster.judge(pod, other),
    );
    let message = format!(
        "{} can run only on the nodes that it makes itself",
        pod.workload.title()
    );
    context.report(
        Finding::new(RULE, pod.workload.spans.spec.key, message)
            .label("with none of them left, nothing starts it")
            .help(format!("to run on pool {}, {}", other.name, advice.text())),
    );
}

/// An agent must reach each node. A controller needs only one, which in a partial inventory may be unknown.
fn deadlock<'a>(
    cluster: &Cluster<'a>,
    pod: &Pod<'a>,
    service: &NodeAgent,
    lifted: &str,
) -> Option<(&'a Pool, &'a Taint)> {
    let pools = cluster.usable(pod).flat_map(|class| &class.members);
    let mut stuck = pools.map(|&pool| {
        let mut taints = obstacles(pod, pool);
        let taint =
            taints.find(|taint| waits_for(cluster, pool, &taint.key, lifted, MAX_CYCLE_LENGTH))?;
        // A pool that the pod only may select could be one that it is not meant for.
        aim::selects(&cluster.judge(pod, pool)).then_some((pool, taint))
    });
    if matches!(service, NodeAgent::ReadiesItsNode(_)) {
        return stuck.flatten().next();
    }
    let first = stuck.next()??;
    (cluster.inventory.is_whole_for(pod.workload) && stuck.all(|missing| missing.is_some()))
        .then_some(first)
}

/// The start-up taints that certainly keep the pod off the pool.
fn obstacles<'a>(pod: &Pod<'_>, pool: &'a Pool) -> impl Iterator<Item = &'a Taint> {
    pool.startup_taints.iter().filter(|taint| {
        // Kubernetes itself adds this toleration to every pod.
        let is_added =
            taint.key == "node.kubernetes.io/not-ready" && taint.effect == Effect::NoExecute;
        taint.blocks() && !is_added && pod.tolerates(taint) == Fit::No
    })
}

/// Whether the taint `key` stays on the pool's nodes for as long as the taint `lifted` does.
fn waits_for<'a>(
    cluster: &Cluster<'a>,
    pool: &'a Pool,
    key: &str,
    lifted: &str,
    steps: usize,
) -> bool {
    if key == lifted {
        return true;
    }
    if steps == 0 {
        return false;
    }
    let has_lifted = pool.startup_taints.iter().any(|taint| taint.key == lifted);
    if has_lifted && agents::lifted_after(key) == Some(lifted) {
        return true;
    }
    let is_held_up = |pod: &Pod<'a>, pool: &'a Pool| {
        obstacles(pod, pool).any(|taint| {
            taint.key != key && waits_for(cluster, pool, &taint.key, lifted, steps - 1)
        })
    };
    let agent = NodeAgent::ReadiesItsNode(key.into());
    let controller = NodeAgent::ReadiesAllNodes(key.into());
    let mut agents = cluster.providers(&agent).peekable();
    let mut controllers = cluster.providers(&controller).peekable();
    let is_held_up_everywhere = |pod: &Pod<'a>| {
        let mut pools = cluster.usable(pod).flat_map(|class| &class.members);
        cluster.inventory.is_whole_for(pod.workload) && pools.all(|pool| is_held_up(pod, pool))
    };
    (agents.peek().is_some() && agents.all(|pod| is_held_up(pod, pool)))
        || (controllers.peek().is_some() && controllers.all(is_held_up_everywhere))
}
