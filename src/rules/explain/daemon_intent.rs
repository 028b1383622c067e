//! Whether a DaemonSet is evidently meant to run on a pool that it misses.

use super::aim;
use super::platforms::is_windows;
use crate::kube::agents::{self, Served};
use crate::kube::{Fit, NodeAgent, Taint, Workload, keys};
use crate::project::Project;
use crate::rules::context::ClusterContext;
use crate::scheduler::{Class, Pod};

pub struct DaemonIntent {
    serves: Served,
    /// What shows it.
    evidence: String,
    /// What a gap costs.
    loss: &'static str,
}

impl DaemonIntent {
    /// `missed` counts the classes whose taints keep it off.
    pub fn of<'a>(context: &ClusterContext<'_, 'a>, pod: &Pod<'a>, missed: usize) -> Option<Self> {
        let cluster = context.cluster;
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
        let evidence = || match pod.workload {
            _ if aim::has_aim(pod.placement) => None,
            _ if reached >= missed => Some("it tolerates the other dedicated pools"),
            // A device plugin or a driver is needed only where its pods are, which `missing-node-agent` covers.
            workload if workload.works_on_its_node && workload.services.is_empty() => {
                Some("it works on the network and the files of its node")
            }
            workload if has_lost_blanket_toleration(workload, context.project) => {
                Some("its chart tolerates every taint until these values replace that")
            }
            _ => None,
        };
        known.or_else(|| {
            Some(Self {
                serves: Served::Workloads,
                evidence: evidence()?.to_owned(),
                loss: "this pool seems to be forgotten",
            })
        })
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
        if self.serves == Served::Nodes {
            return Some(format!("{}, so {}", self.evidence, self.loss));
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

/// An empty list takes the default away on purpose, while a list with items is usually meant to add to it.
fn has_lost_blanket_toleration(workload: &Workload, project: &Project) -> bool {
    let defaults = || project.value_paths(workload)?.replaced_tolerations;
    !workload.placement.tolerations.is_empty()
        && defaults().is_some_and(|list| {
            list.as_array()
                .into_iter()
                .flatten()
                .any(|item| item["key"].as_str().is_none_or(str::is_empty))
        })
}
