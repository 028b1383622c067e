//! Nodes that are in no pool, and that only some pods can reach.

use super::fit::Fit;
use super::keys;
use super::platform::Provisioner;
use super::pool::Pool;
use super::selector::{NodeSelectorTerm, Operator};
use super::taint::{Effect, Taint};
use super::workload::Workload;
use crate::base::{Span, Str};

#[derive(Clone, Debug)]
pub enum OtherNodes {
    /// One selector of a Fargate profile. Its texts may hold the wildcards `*` and `?`.
    Fargate {
        namespace: Str,
        labels: Vec<(Str, Str)>,
    },
    /// A control plane that runs on nodes, and is in none of the given pools.
    ControlPlane,
    /// Those of NodePools that are not among the files.
    OfKarpenter,
    /// GKE may make nodes for any compute class but those that the pools serve.
    ComputeClasses { served: Vec<Str> },
}

impl OtherNodes {
    /// The unlisted nodes that a cluster with these pools has, or may have.
    pub fn beside(pools: &[Pool]) -> Vec<Self> {
        let is_made_by = |maker| pools.iter().any(|pool| pool.provisioner == Some(maker));
        let runs_control_plane = [
            Provisioner::Openshift,
            Provisioner::Kops,
            Provisioner::ClusterApi,
        ]
        .into_iter()
        .any(is_made_by);
        let mut others = Vec::new();
        if runs_control_plane && !pools.iter().any(Pool::is_control_plane) {
            others.push(Self::ControlPlane);
        }
        if is_made_by(Provisioner::Gke) {
            let served = pools
                .iter()
                .filter_map(|pool| pool.label(keys::COMPUTE_CLASS));
            others.push(Self::ComputeClasses {
                served: served.map(Str::from).collect(),
            });
        }
        others
    }

    pub fn may_take(&self, workload: &Workload) -> bool {
        match self {
            Self::Fargate { namespace, labels } => {
                let own = workload.subject.namespace.as_ref();
                !workload.is_daemon
                    && own.is_none_or(|own| matches_wildcards(namespace, own))
                    && labels
                        .iter()
                        .all(|(key, value)| may_have_label(workload, key, value))
            }
            Self::OfKarpenter => {
                let avoids = |term: &NodeSelectorTerm| {
                    term.requirements.iter().any(|wanted| {
                        wanted.key == keys::NODE_POOL && wanted.operator == Operator::DoesNotExist
                    })
                };
                workload.placement.required.is_empty()
                    || !workload.placement.required.iter().all(avoids)
            }
            Self::ControlPlane => {
                let placement = &workload.placement;
                let taints = [keys::MASTER, keys::CONTROL_PLANE]
                    .map(|key| Taint::new(key, "", Effect::NoSchedule, Span::default()));
                placement
                    .requirements()
                    .any(|wanted| wanted.needs_label() && keys::is_control_plane(&wanted.key))
                    || placement.tolerations.iter().any(|toleration| {
                        taints
                            .iter()
                            .any(|taint| toleration.tolerates(taint) != Fit::No)
                    })
            }
            Self::ComputeClasses { served } => workload.placement.requirements().any(|wanted| {
                let is_served = wanted
                    .only_value()
                    .is_some_and(|class| served.iter().any(|served_class| served_class == class));
                wanted.key == keys::COMPUTE_CLASS && wanted.needs_label() && !is_served
            }),
        }
    }
}

fn may_have_label(workload: &Workload, key: &str, value: &str) -> bool {
    // An operator's pods have labels that its object does not show.
    workload.labels.is_empty()
        || workload.labels.iter().any(|(own_key, own_value)| {
            matches_wildcards(key, own_key)
                && own_value
                    .get()
                    .is_none_or(|own| matches_wildcards(value, own))
        })
}

fn matches_wildcards(pattern: &str, text: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == text;
    }
    globset::Glob::new(pattern).map_or(true, |glob| glob.compile_matcher().is_match(text))
}
