//! The smallest change that would let a pod run on a pool.

use super::aim;
use super::platforms::{is_not_for_windows, is_windows};
use crate::base::{Edit, words};
use crate::files::Workspace;
use crate::kube::{Fit, NODE_NAME, Pool, Requirement, Taint, agents, keys, quantity};
use crate::project::Project;
use crate::rules::edits::insertion;
use crate::scheduler::near_miss::{self, NearMiss};
use crate::scheduler::{Cluster, Obstacle, Pod, Verdict};
use crate::syntax::scalar;

#[derive(Default)]
pub struct Advice<'a> {
    pub near_misses: Vec<NearMiss>,
    /// The taints that need a toleration.
    pub missing: Vec<&'a Taint>,
    /// Changes that give up something which the pod asks for.
    others: Vec<String>,
    gives_up_selector: bool,
    /// Nothing in the pod points at the pool: no toleration of its taints, and no selector that it meets.
    is_unrelated: bool,
    /// It would put a pod that shows no need of a GPU onto such a pool.
    takes_gpu_node: bool,
    /// It would put the pod onto Windows, which the pod does not ask for.
    leads_to_windows: bool,
    /// The pod may fail to fit for other reasons, which the files do not settle.
    doubts: usize,
    /// How many selectors get a value that has nothing in common with theirs.
    guesses: usize,
    toleration_help: Option<fn(&Taint) -> String>,
}

impl<'a> Advice<'a> {
    pub fn new(
        project: &Project,
        cluster: &Cluster<'a>,
        pod: &Pod<'a>,
        pool: &Pool,
        verdict: &Verdict<'a>,
    ) -> Self {
        let mut advice = Self {
            is_unrelated: !is_meant(cluster, pod, pool),
            leads_to_windows: is_windows(pool) && is_not_for_windows(cluster, pod),
            toleration_help: if pod.has_own_tolerations {
                pod.workload.toleration_help
            } else {
                Some(|taint| {
                    format!(
                        "add {} to the tolerations of the policy that replaces the pod's own",
                        insertion::tolerations_text(&[taint])
                    )
                })
            },
            doubts: verdict
                .obstacles
                .iter()
                .filter(|(fit, _)| *fit == Fit::Maybe)
                .count(),
            ..Self::default()
        };
        let mut blockers = verdict.blockers();
        let lacks_topology =
            blockers.any(|blocker| matches!(blocker, Obstacle::MissingTopology { .. }));
        for obstacle in verdict.blockers() {
            match obstacle {
                Obstacle::Taint(taint) => advice.tolerate(taint, project, cluster, pod),
                Obstacle::Selector(wanted)
                    if !pod.changed_by.is_empty()
                        && pod
                            .added_selector
                            .iter()
                            .any(|added| std::ptr::eq(*added, *wanted)) =>
                {
                    advice.gives_up_selector = true;
                    advice.others.push(format!(
                        "have the policy or the flavor no longer add {wanted}"
                    ));
                }
                Obstacle::Selector(wanted) | Obstacle::Affinity(wanted) => {
                    advice.select(wanted, cluster, pool);
                    if let Some(other) = project
                        .other_clusters
                        .needing(wanted.span, cluster.inventory)
                    {
                        advice.keep_selector(wanted, pool, &other);
                    }
                }
                // The missing label is the cause of both.
                Obstacle::Peer(_) if lacks_topology => {}
                other => advice.others.extend(concession(other, pool)),
            }
        }
        advice.takes_gpu_node =
            advice.missing.iter().any(|taint| taint.key == keys::GPU) && !may_want_gpu(pod);
        if let Some(namespace) = &pod.workload.subject.namespace
            && !pod.workload.is_daemon
            && pool.is_reserved_against(namespace)
        {
            advice.others.push(format!(
                "add {namespace} to the namespaces that pool {} is reserved for",
                pool.name
            ));
        }
        if pool.count == Some(0) {
            advice
                .others
                .push(format!("raise the size of pool {} from 0", pool.name));
        }
        advice
    }

    /// Rewords the step that `select` has just added, for a selector that another cluster needs as it is.
    fn keep_selector(&mut self, wanted: &Requirement, pool: &Pool, other: &str) {
        let reword = |step: &str| {
            format!(
                "give pool {} a label that meets {wanted}, or for this cluster alone {step}; {other} needs the selector as it is",
                pool.name
            )
        };
        match (
            self.near_misses
                .last_mut()
                .filter(|miss| miss.owner == wanted.span),
            self.others.last_mut(),
        ) {
            (Some(miss), _) => (miss.help, miss.edit) = (reword(&miss.help), None),
            (None, Some(step)) => *step = reword(step),
            (None, None) => {}
        }
    }

    fn tolerate(
        &mut self,
        taint: &'a Taint,
        project: &Project,
        cluster: &Cluster<'a>,
        pod: &Pod<'a>,
    ) {
        // A toleration that serves another taint must stay as it is.
        let spare = pod.placement.tolerations.iter().filter(|toleration| {
            pod.has_own_tolerations
                && cluster.taints_matching(toleration).next().is_none()
                && !self
                    .near_misses
                    .iter()
                    .any(|miss| miss.owner == toleration.span)
        });
        let misses = spare.filter_map(|toleration| {
            Some((toleration, near_miss::of_toleration(toleration, taint)?))
        });
        let Some((toleration, miss)) = misses.max_by_key(|(_, miss)| miss.is_near_miss) else {
            return self.missing.push(taint);
        };
        self.near_misses.push(
            match project
                .other_clusters
                .needing(toleration.place(), cluster.inventory)
            {
                Some(other) => miss.beside(taint, &other, pod, &project.workspace),
                None => miss,
            },
        );
    }

    fn select(&mut self, wanted: &Requirement, cluster: &Cluster<'a>, pool: &Pool) {
        if let Some(miss) = near_miss::of_requirement(wanted, pool) {
            return self.near_misses.push(miss);
        }
        if wanted.only_value() == Some(&pool.name) && pool.is_never_named(&wanted.key, &pool.name) {
            return self.others.push(format!(
                "give the pool a label of your own and select that, since its module ends {} with a generated part",
                wanted.key
            ));
        }
        if let Some((key, value)) = own_capacity_label(wanted, cluster, pool) {
            return self.others.push(format!(
                "select {key}: {} in place of {wanted}",
                scalar::written(value)
            ));
        }
        self.gives_up_selector = true;
        self.guesses += usize::from(!has_related_label(cluster, pool, wanted));
        self.others.push(
            match (cluster.labels.value(pool, &wanted.key), wanted.only_value()) {
                (Some(name), Some(written)) if wanted.key == NODE_NAME => {
                    format!("name the node {name} in place of {written}")
                }
                (Some(value), Some(written)) if keys::is_os_or_arch(&wanted.key) => {
                    format!(
                        "select {}: {value} in place of {written}, if the image is built for it",
                        wanted.key
                    )
                }
                (Some(value), Some(written)) => {
                    format!(
                        "select {}: {} in place of {}",
                        wanted.key,
                        scalar::written(value),
                        scalar::written(written)
                    )
                }
                (None, Some(written)) if let Some(key) = key_with_value(pool, written) => {
                    format!("select the key {key} in place of {}", wanted.key)
                }
                _ => format!("remove the selector {wanted}"),
            },
        );
    }

    /// Orders changes from the smallest. Keeping the pod's own choice of nodes comes first, and then the pool that it evidently means.
    pub fn cost(&self) -> (bool, bool, usize, usize, usize) {
        let taints = self.missing.iter().map(|taint| {
            if keys::is_system_taint(&taint.key) || self.takes_gpu_node {
                7
            } else {
                3
            }
        });
        let misses = self
            .near_misses
            .iter()
            .map(|miss| if miss.is_near_miss { 1 } else { 2 });
        let is_astray = self.takes_gpu_node || self.leads_to_windows;
        (
            self.gives_up_selector || is_astray,
            (self.gives_up_selector && self.is_unrelated) || is_astray,
            taints.chain(misses).sum::<usize>() + 6 * self.others.len(),
            self.guesses + self.near_misses.iter().filter(|miss| miss.is_guess).count(),
            self.doubts,
        )
    }

    /// No change is smaller.
    pub fn is_one_edit(&self) -> bool {
        self.cost() == (false, false, 1, 0, 0)
    }

    pub fn text(&self) -> String {
        let mut steps = Vec::new();
        for same in self
            .near_misses
            .chunk_by(|one, other| one.help == other.help)
        {
            steps.push(match same.len() {
                1 => same[0].help.clone(),
                places => format!("{} in {places} places", same[0].help),
            });
        }
        steps.extend_from_slice(&self.others);
        if !self.missing.is_empty() {
            steps.push(how_to_tolerate(&self.missing, self.toleration_help));
        }
        let caveat = if self.leads_to_windows {
            ", but only if the image is built for Windows"
        } else {
            ""
        };
        steps.join(", and ") + caveat
    }

    /// The edits, if they make the whole change.
    pub fn edits(&self, workspace: &Workspace, pod: &Pod<'_>) -> Option<Vec<Edit>> {
        if !self.others.is_empty() || self.leads_to_windows || self.toleration_help.is_some() {
            return None;
        }
        let mut edits: Vec<Edit> = self
            .near_misses
            .iter()
            .map(|miss| miss.edit.clone())
            .collect::<Option<_>>()?;
        if !self.missing.is_empty() {
            edits.push(insertion::add_tolerations(
                workspace,
                &pod.workload.spans,
                &self.missing,
            )?);
        }
        Some(edits)
    }
}

/// `own_syntax` is the `toleration_help` of the workload.
pub fn how_to_tolerate(taints: &[&Taint], own_syntax: Option<fn(&Taint) -> String>) -> String {
    match own_syntax {
        Some(help) => taints
            .iter()
            .map(|taint| help(taint))
            .collect::<Vec<_>>()
            .join(", and "),
        None => format!(
            "add to `tolerations`: {}",
            insertion::tolerations_text(taints)
        ),
    }
}

/// Whether the pool has what may be left of the wanted label after its key or its value was renamed.
fn has_related_label(cluster: &Cluster<'_>, pool: &Pool, wanted: &Requirement) -> bool {
    let Some(written) = wanted.only_value() else {
        return false;
    };
    let own = cluster.labels.value(pool, &wanted.key);
    own.is_some_and(|own| words::share_a_word(own, written))
        || key_with_value(pool, written).is_some()
}

/// The pool's own label with this value, which may be the wanted one under a new key.
fn key_with_value<'p>(pool: &'p Pool, value: &str) -> Option<&'p str> {
    let mut own = pool
        .labels
        .iter()
        .filter(|(key, _)| !keys::is_platform_label(key));
    let (key, _) = own.find(|(_, label)| label.value.as_deref() == Some(value))?;
    (!matches!(value, "" | "true" | "false")).then_some(key)
}

/// A selector on the OS, the architecture, the price or the zone alone does not ask for a GPU.
fn may_want_gpu(pod: &Pod<'_>) -> bool {
    let is_general = |wanted: &Requirement| {
        keys::closed_values(&wanted.key).is_some() || wanted.key == keys::ZONE
    };
    pod.placement
        .requests
        .iter()
        .any(|request| request.resource == keys::GPU)
        || !pod.placement.requirements().all(is_general)
}

/// The pool's own label for the capacity type that `wanted` asks for in another provisioner's words.
fn own_capacity_label(
    wanted: &Requirement,
    cluster: &Cluster<'_>,
    pool: &Pool,
) -> Option<(&'static str, &'static str)> {
    const SYNONYMS: [&[(&str, &str)]; 2] = [
        &[
            ("karpenter.sh/capacity-type", "spot"),
            ("eks.amazonaws.com/capacityType", "SPOT"),
            ("cloud.google.com/gke-spot", "true"),
            ("kubernetes.azure.com/scalesetpriority", "spot"),
        ],
        &[
            ("karpenter.sh/capacity-type", "on-demand"),
            ("eks.amazonaws.com/capacityType", "ON_DEMAND"),
        ],
    ];
    let written = (wanted.key.as_str(), wanted.only_value()?);
    let synonyms = SYNONYMS.iter().find(|labels| labels.contains(&written))?;
    synonyms.iter().copied().find(|&(key, value)| {
        let other = Requirement::equals(key, Some(value), wanted.span);
        key != wanted.key && cluster.labels.meets(pool, &other, &[]) == Fit::Yes
    })
}

fn is_meant(cluster: &Cluster<'_>, pod: &Pod<'_>, pool: &Pool) -> bool {
    let is_own_taint = |taint: &Taint| {
        pod.placement
            .tolerations
            .iter()
            .any(|toleration| toleration.key() == taint.key)
    };
    let is_renamed = |wanted: &Requirement| {
        wanted.needs_label()
            && !keys::is_platform_label(&wanted.key)
            && has_related_label(cluster, pool, wanted)
    };
    let is_met = |wanted: &Requirement| {
        wanted.needs_label() && cluster.labels.meets(pool, wanted, &[]) == Fit::Yes
    };
    pool.taints
        .iter()
        .any(|taint| !keys::is_shared_taint(&taint.key, "") && is_own_taint(taint))
        || aim::aims(pod.placement).any(|wanted| is_met(wanted) || is_renamed(wanted))
        || pod
            .requests
            .iter()
            .any(|request| request.resource == keys::GPU && agents::has_gpu(pool))
}

/// What the pod must give up, for an obstacle that no edit of a toleration or a selector removes.
fn concession(obstacle: &Obstacle<'_>, pool: &Pool) -> Option<String> {
    Some(match obstacle {
        Obstacle::Resource {
            request,
            offered: 0,
        } => format!("remove the request for {}", request.resource),
        Obstacle::Resource { request, offered } => match pool.machine_size(&request.resource) {
            Some(size) => format!(
                "request less than {} {}, of which the system keeps some",
                quantity::show(size),
                request.resource
            ),
            None => format!(
                "request at most {} {}",
                quantity::show(*offered),
                request.resource
            ),
        },
        Obstacle::DaemonShare { request, left, .. } => format!(
            "request at most {} {}, or have the DaemonSets request less",
            quantity::show(*left),
            request.resource
        ),
        Obstacle::MissingTopology { key, .. } => match keys::meant_topology_key(key) {
            Some(meant) => format!("write `topologyKey: {meant}`"),
            None => format!("give the nodes the label {key}, or use another topology key"),
        },
        Obstacle::Peer(_) => {
            "make the pod affinity preferred, or let both workloads run on one pool".to_owned()
        }
        Obstacle::Volume(mount, wanted) if mount.volume.is_some() => {
            format!("use a volume that does not need {wanted}")
        }
        Obstacle::Volume(_, wanted) => {
            format!(
                "add the nodes' {} to the class's `allowedTopologies`",
                wanted.key
            )
        }
        Obstacle::Claim(_) => "make the claim match the volume that it names".to_owned(),
        Obstacle::EmptyTerm(_) => "remove the empty affinity term".to_owned(),
        _ => return None,
    })
}
