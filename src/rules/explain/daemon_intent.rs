//! Whether a DaemonSet is evidently meant to run on a pool that it misses.

use super::aim;
use super::platforms::is_windows;
use crate::kube::agents::{self, Served};
use crate::kube::{Fit, NodeAgent, Taint, Workload, keys};
use crate::rules::context::ClusterContext;
use crate::scheduler::{Class, Cluster, Pod};

pub struct DaemonIntent {
    serves: Served,
    /// What shows it.
    evidence: String,
    /// What a gap costs.
    loss: &'static str,
}

impl DaemonIntent {
    /// `missed` counts the classes whose taints keep it off.
    pub fn of<'a>(cluster: &Cluster<'a>, pod: &Pod<'a>, missed: usize) -> Option<Self> {
        let known = pod
            .workload
            .services
            .iter()
            .find_map(|service| match service {
                NodeAgent::Purpose(name) => Some(Self {
                    serves: agents::purpose(name)?.serves,
                    evidence: format!("it is an agent for {name}"),
                    loss: &agents::purpose(name)?.loss,
                }),
                _ => None,
            });
        // Many charts tolerate the taints of GPUs and of the platform by default, which shows no intent.
        let is_dedicated = |taint: &Taint| {
            taint.blocks()
                && !keys::is_shared_taint(&taint.key, taint.value.as_deref().unwrap_or_default())
                && !keys::is_about_hardware(&taint.key)
        };
        let reached = cluster
            .usable(pod)
            .filter(|class| class.sample().taints.iter().any(is_dedicated))
            .count();
        let is_for_all = reached >= missed
            && !aim::has_aim(pod.placement)
            && pod.workload.subject.kind != "Plan";
        known.or(is_for_all.then(|| Self {
            serves: Served::Workloads,
            evidence: "it tolerates the other dedicated pools".to_owned(),
            loss: "this one seems to be forgotten",
        }))
    }

    pub fn reason_to_run_on<'a>(
        &self,
        context: &ClusterContext<'_, 'a>,
        class: &Class<'a>,
    ) -> Option<String> {
        let (cluster, pool) = (context.cluster, class.sample());
        if is_windows(pool) {
            return None;
        }
        let is_served = |pod: &Pod<'a>| {
            // A volume whose driver is known gets `missing-node-agent`.
            let has_volume = pod.mounts.iter().any(|mount| mount.driver().is_none());
            let tolerates_by_key = |taint: &Taint| {
                taint.blocks() && pod.tolerations().any(|own| own.key() == taint.key)
            };
            !pod.workload.is_daemon
                && !pod.workload.is_hook
                && (self.serves != Served::Volumes || has_volume)
                && pool.taints.iter().any(tolerates_by_key)
                && cluster.judge(pod, pool).fit() != Fit::No
        };
        let served = cluster
            .pods
            .iter()
            .find(|pod| is_served(pod))
            .map(|pod| pod.workload.title());
        let resident = || {
            let tolerates =
                |workload: &&Workload| {
                    !workload.is_daemon
                        && pool.taints.iter().any(|taint| {
                            workload.placement.tolerations.iter().any(|own| {
                                own.key() == taint.key && own.tolerates(taint) == Fit::Yes
                            })
                        })
                };
            context
                .state
                .contents
                .residents
                .iter()
                .find(tolerates)
                .filter(|_| self.serves != Served::Volumes)
                .map(Workload::title)
        };
        let control_plane = (self.serves == Served::EveryPod && pool.is_control_plane())
            .then(|| "the control plane".to_owned());
        Some(format!(
            "{}, and {} runs there, so {}",
            self.evidence,
            served.or_else(resident).or(control_plane)?,
            self.loss
        ))
    }
}
