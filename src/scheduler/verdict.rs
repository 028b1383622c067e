//! The one function that decides whether a pod can run on a pool.

use super::admission::Pod;
use super::labels::{Labels, is_chosen_per_node};
use super::volumes::Mount;
use crate::base::{SortedMap, Span};
use crate::kube::{
    Effect, Fit, HostPort, Known, NodeSelectorTerm, OtherLabels, PodAffinityTerm, Pool,
    Requirement, ResourceRequest, Taint, Workload, agents, keys,
};

#[derive(Clone, Debug)]
pub enum Obstacle<'a> {
    Taint(&'a Taint),
    UnknownTaints,
    /// Scaled to zero, which may not last.
    NoNodes,
    Selector(&'a Requirement),
    /// What fails in the term of the required node affinity that comes nearest.
    Affinity(&'a Requirement),
    EmptyTerm(Span),
    Resource {
        request: ResourceRequest,
        offered: i64,
    },
    /// The request would fit an empty node, but the DaemonSets take this much.
    DaemonShare {
        request: ResourceRequest,
        left: i64,
        taken: i64,
    },
    MissingTopology {
        key: &'a str,
        span: Span,
    },
    Peer(&'a PodAffinityTerm),
    /// What fails in the volume's node affinity or in its class's allowed topologies.
    Volume(Box<Mount<'a>>, &'a Requirement),
    /// This DaemonSet takes the port too.
    HostPort(&'a HostPort, &'a Workload),
    /// The claim never binds.
    Claim(Box<Mount<'a>>),
}

impl<'a> Obstacle<'a> {
    pub fn requirement(&self) -> Option<&'a Requirement> {
        if let Self::Selector(wanted) | Self::Affinity(wanted) = self {
            Some(wanted)
        } else {
            None
        }
    }

    pub fn is_selection(&self) -> bool {
        matches!(
            self,
            Self::Selector(_) | Self::Affinity(_) | Self::EmptyTerm(_)
        )
    }
}

/// Each reason for a no or a maybe.
#[derive(Clone, Debug, Default)]
pub struct Verdict<'a> {
    pub obstacles: Vec<(Fit, Obstacle<'a>)>,
}

impl<'a> Verdict<'a> {
    pub fn fit(&self) -> Fit {
        Fit::all(self.obstacles.iter().map(|(fit, _)| *fit))
    }

    /// Whether the pod's selectors pick the pool, whatever else keeps it off.
    pub fn selection(&self) -> Fit {
        Fit::all(
            self.obstacles
                .iter()
                .filter(|(_, obstacle)| obstacle.is_selection())
                .map(|(fit, _)| *fit),
        )
    }

    /// The obstacles that are certain.
    pub fn blockers(&self) -> impl Iterator<Item = &Obstacle<'a>> {
        self.obstacles
            .iter()
            .filter(|(fit, _)| *fit == Fit::No)
            .map(|(_, obstacle)| obstacle)
    }

    /// The first obstacle that is certain, or else the first doubt.
    pub fn gravest(&self) -> Option<&(Fit, Obstacle<'a>)> {
        self.obstacles.iter().min_by_key(|(fit, _)| *fit)
    }

    pub fn blocking_taints(&self) -> impl Iterator<Item = &'a Taint> {
        self.blockers().filter_map(|obstacle| {
            if let Obstacle::Taint(taint) = obstacle {
                Some(*taint)
            } else {
                None
            }
        })
    }

    pub(super) fn add(&mut self, fit: Fit, obstacle: impl FnOnce() -> Obstacle<'a>) {
        if fit != Fit::Yes {
            self.obstacles.push((fit, obstacle()));
        }
    }
}

/// Everything but pod affinity, which needs the other workloads.
pub(super) fn judge<'a>(pod: &Pod<'a>, pool: &'a Pool, labels: &Labels<'_>) -> Verdict<'a> {
    let mut verdict = Verdict::default();
    // A pod with `nodeName` passes the scheduler by, and only the kubelet judges it.
    let is_scheduled = pod.node_name.is_none() || (pod.workload.is_daemon && !pod.workload.is_live);
    add_selectors(&mut verdict, pod, pool, labels);
    add_taints(&mut verdict, pod, pool, is_scheduled);
    add_capacity(&mut verdict, pod, pool);
    if is_scheduled {
        add_topology(&mut verdict, pod, pool, labels);
        for mount in pod.mounts.iter().filter(|mount| mount.ordinal.is_none()) {
            add_mount(&mut verdict, mount, pool, labels);
        }
    }
    verdict
}

fn add_selectors<'a>(verdict: &mut Verdict<'a>, pod: &Pod<'a>, pool: &Pool, labels: &Labels<'_>) {
    for wanted in pod.selector() {
        let fit = labels.meets(pool, wanted, &[&pod.placement.node_selector]);
        verdict.add(fit, || Obstacle::Selector(wanted));
    }
    for &wanted in &pod.possible_selector {
        let fit = labels.meets(pool, wanted, &[]).max(Fit::Maybe);
        verdict.add(fit, || Obstacle::Selector(wanted));
    }
    let affinity = nearest_term(pod, pool, labels);
    verdict.obstacles.extend(affinity.obstacles);
    if !pod.replaced_selector.is_empty() {
        verdict.obstacles.retain_mut(|(fit, obstacle)| {
            *fit = obstacle
                .requirement()
                .map_or(*fit, |wanted| pod.loses(wanted).max(*fit));
            *fit != Fit::Yes
        });
    }
}

fn add_taints<'a>(verdict: &mut Verdict<'a>, pod: &Pod<'a>, pool: &'a Pool, is_scheduled: bool) {
    for taint in &pool.taints {
        // The kubelet looks only at NoExecute.
        if taint.effect == Effect::NoExecute || (is_scheduled && taint.blocks()) {
            verdict.add(pod.tolerates(taint), || Obstacle::Taint(taint));
        }
    }
    for &taint in pod.queue_taints.iter().filter(|taint| {
        pool.taints
            .iter()
            .all(|own| own.identity() != taint.identity())
    }) {
        verdict.add(Fit::No, || Obstacle::Taint(taint));
    }
    if pool.has_unknown_taints {
        let any = |effect| Taint {
            key: "<any>".into(),
            value: Known::Unknown,
            effect,
            span: pool.span,
        };
        let fits =
            [Effect::NoSchedule, Effect::NoExecute].map(|effect| pod.tolerates(&any(effect)));
        verdict.add(Fit::all(fits).max(Fit::Maybe), || Obstacle::UnknownTaints);
    }
}

fn add_capacity(verdict: &mut Verdict<'_>, pod: &Pod<'_>, pool: &Pool) {
    if pool.count == Some(0) {
        verdict.add(Fit::Maybe, || Obstacle::NoNodes);
    }
    for request in pod.requests.iter() {
        if let Some(offered) = pool.offers(&request.resource) {
            verdict.add((request.amount <= offered).into(), || Obstacle::Resource {
                request: request.clone(),
                offered,
            });
        }
    }
}

/// Spread and pod affinity pass over a node that lacks their topology key.
fn add_topology<'a>(verdict: &mut Verdict<'a>, pod: &Pod<'a>, pool: &Pool, labels: &Labels<'_>) {
    let placement = pod.placement;
    let spreads = placement
        .spreads
        .iter()
        .map(|spread| (&spread.topology_key, spread.span));
    let affinities = placement
        .affinities
        .iter()
        .map(|term| (&term.topology_key, term.span));
    for (key, span) in spreads.chain(affinities) {
        let fit = labels.has(pool, key);
        verdict.add(fit, || Obstacle::MissingTopology { key, span });
    }
}

pub(super) fn add_mount<'a>(
    verdict: &mut Verdict<'a>,
    mount: &Mount<'a>,
    pool: &Pool,
    labels: &Labels<'_>,
) {
    if mount.mismatch.is_some() {
        return verdict.add(Fit::No, || Obstacle::Claim(Box::new(mount.clone())));
    }
    let meets = |wanted: &Requirement| {
        let is_zone = !pool.is_node
            && agents::repeats_zone(&wanted.key)
            && !pool.labels.contains_key(&wanted.key);
        if is_zone {
            let on_zone = Requirement {
                key: keys::ZONE.into(),
                ..wanted.clone()
            };
            return labels.meets(pool, &on_zone, &[]);
        }
        // A CSI driver labels the nodes with topology keys of its own.
        let may_be_added = pool.other_labels != OtherLabels::None
            && !pool.labels.contains_key(&wanted.key)
            && !keys::is_platform_label(&wanted.key);
        if may_be_added {
            Fit::Maybe
        } else {
            labels.meets(pool, wanted, &[])
        }
    };
    let weakest_of_each = mount.terms().iter().filter_map(|term| {
        let fits = term
            .requirements
            .iter()
            .map(|wanted| (meets(wanted), wanted));
        fits.min_by_key(|(fit, _)| *fit)
    });
    if let Some((fit, wanted)) = weakest_of_each.max_by_key(|(fit, _)| *fit) {
        verdict.add(fit, || Obstacle::Volume(Box::new(mount.clone()), wanted));
    }
}

fn nearest_term<'a>(pod: &Pod<'a>, pool: &Pool, labels: &Labels<'_>) -> Verdict<'a> {
    let terms = pod.placement.required.iter();
    let verdicts = terms.map(|term| judge_term(term, pod, pool, labels));
    let is_empty_term =
        |verdict: &Verdict<'_>| matches!(verdict.obstacles[..], [(_, Obstacle::EmptyTerm(_))]);
    let distance = |verdict: &Verdict<'_>| {
        (
            std::cmp::Reverse(verdict.fit()),
            is_empty_term(verdict),
            verdict.obstacles.len(),
        )
    };
    verdicts.min_by_key(distance).unwrap_or_default()
}

fn judge_term<'a>(
    term: &'a NodeSelectorTerm,
    pod: &Pod<'a>,
    pool: &Pool,
    labels: &Labels<'_>,
) -> Verdict<'a> {
    let mut verdict = Verdict::default();
    if term.requirements.is_empty() {
        verdict.add(Fit::No, || Obstacle::EmptyTerm(term.span));
    }
    let beside = [pod.placement.node_selector.as_slice(), &term.requirements];
    // All requirements on a label that Karpenter chooses are judged together, so once is enough.
    let mut chosen = SortedMap::default();
    for wanted in &term.requirements {
        let meets = || labels.meets(pool, wanted, &beside);
        let fit = if is_chosen_per_node(pool, &wanted.key) {
            *chosen.entry(&wanted.key).or_insert_with(meets)
        } else {
            meets()
        };
        verdict.add(fit, || Obstacle::Affinity(wanted));
    }
    verdict
}

#[cfg(test)]
mod tests {
    use crate::kube::Fit::{Maybe, No, Yes};
    use crate::kube::Pool;
    use crate::kube::builder::{node, pool, workload};
    use crate::scheduler::testing::fits;

    #[test]
    fn a_taint_keeps_off_unless_it_is_tolerated_or_a_preference() {
        let web = workload("web").tolerating("team=web:NoSchedule");
        let taints = [
            "team=web:NoSchedule",
            "team=db:NoSchedule",
            "team=web:NoExecute",
            "team=db:PreferNoSchedule",
            "team=?:NoSchedule",
        ];
        let pools = taints.map(|taint| pool("a").tainted(taint));
        assert_eq!(fits(&[web], pools), [Yes, No, No, Yes, Maybe]);
    }

    #[test]
    fn a_bound_pod_passes_no_schedule_but_not_no_execute() {
        let nodes = [
            node("a").tainted("x:NoSchedule"),
            node("a").tainted("x:NoExecute"),
            node("b"),
        ];
        assert_eq!(fits(&[workload("web").bound_to("a")], nodes), [Yes, No, No]);
    }

    #[test]
    fn one_whole_term_must_match_and_an_empty_one_matches_nothing() {
        let web = workload("web")
            .requiring(&[])
            .requiring(&["a=1", "b=1"])
            .requiring(&["c>5"]);
        let nodes = [
            node("a").labelled("a=1"),
            node("b").labelled("a=1").labelled("b=1"),
            node("c").labelled("c=6"),
        ];
        assert_eq!(fits(&[web], nodes), [No, Yes, Yes]);
    }

    #[test]
    fn a_request_must_fit_where_the_size_is_known() {
        let web = workload("web").requesting("cpu", "2");
        let pools = [
            pool("a").offering("cpu", "2"),
            pool("b").offering("cpu", "1999m"),
            pool("c"),
            node("d").offering("memory", "1Gi"),
        ];
        assert_eq!(fits(&[web], pools), [Yes, No, Yes, No]);
    }

    #[test]
    fn unknown_taints_and_an_empty_pool_give_a_maybe() {
        let unknown = || Pool {
            has_unknown_taints: true,
            ..pool("a")
        };
        assert_eq!(
            fits(&[workload("web")], [unknown(), pool("b").sized(0)]),
            [Maybe, Maybe]
        );
        assert_eq!(fits(&[workload("web").tolerating("")], [unknown()]), [Yes]);
    }

    #[test]
    fn spread_needs_its_topology_key() {
        let nodes = [node("a").labelled("rack=1"), node("b")];
        assert_eq!(
            fits(&[workload("web").spread_over("rack")], nodes),
            [Yes, No]
        );
    }
}
