//! What a change to the pools would do to the workloads.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;

use super::error::QueryError;
use super::matrix::known_clusters;
use super::node_targets::{changed_by, check_target};
use super::pool_changes::{PoolChange, PoolChanges, Remark, taints_only_in};
use crate::base::words;
use crate::kube::{Fit, Inventory, NodeChange, NodeCommand, Pool, Workload};
use crate::project::inventory::declared;
use crate::project::{self, ClusterState, Project};
use crate::rules::explain::images::{Answers, Platforms};
use crate::rules::{Hazards, Risk};
use crate::scheduler::{Cluster, Eviction, LackOfCapacity, Pod, eviction};

pub enum Proposal {
    Command(NodeCommand),
    /// The names of pools that go away.
    Removal(Vec<String>),
    /// The inventory as it was. The project's own is the new one.
    Against(Vec<PathBuf>),
    /// The effects of the change from the project as it was at a revision.
    AgainstProject(Box<Project>),
}

pub struct Impact<'a> {
    pub workload: &'a Workload,
    pub cluster: Option<&'a str>,
    pub eviction: Eviction,
    /// Why it is evicted.
    pub cause: String,
    /// `Maybe` where the inventory is partial, or the pools that are left may or may not admit it.
    pub stranded: Fit,
    /// A pool is removed on purpose, and it has another to go to.
    pub only_moves: bool,
    /// It keeps a pool, but newly has too little room.
    pub lack: Option<LackOfCapacity>,
    /// The hazards that it newly meets.
    pub risks: Vec<NewRisk>,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

/// It outlives the changed pools that it is about.
pub struct NewRisk {
    pub rule: &'static str,
    pub pools: Vec<String>,
    pub message: String,
}

#[derive(Default)]
pub struct Forecast<'a> {
    /// The names of the pools that change.
    pub changed: Vec<String>,
    pub impacts: Vec<Impact<'a>>,
    pub remarks: BTreeSet<Remark>,
    /// The pools go away on purpose, so it is no harm to be drained from them.
    is_removal: bool,
}

pub fn what_if<'a>(project: &'a Project, proposal: &Proposal) -> Result<Forecast<'a>, QueryError> {
    let clusters = known_clusters(project)?;
    let mut forecast = Forecast::default();
    match proposal {
        Proposal::Command(command) => {
            check_target(
                command,
                &clusters
                    .iter()
                    .map(|state| &state.inventory)
                    .collect::<Vec<_>>(),
            )?;
            for state in clusters {
                let (before, after) = changed_by(command, &state.inventory);
                forecast.add(project, state, &before, &after);
            }
            let removes = command
                .changes
                .iter()
                .any(|change| matches!(change, NodeChange::RemoveTaint { .. }));
            if removes && forecast.changed.is_empty() {
                forecast.remarks.insert(Remark::NothingToRemove);
            }
        }
        Proposal::Removal(names) => {
            let pools = || clusters.iter().flat_map(|state| &state.inventory.pools);
            if let Some(name) = names
                .iter()
                .find(|name| pools().all(|pool| pool.name != **name))
            {
                return Err(QueryError::UnknownPool {
                    name: name.clone(),
                    known: words::some_of(pools().map(|pool| &pool.name), pools().count()),
                });
            }
            forecast.is_removal = true;
            for state in clusters {
                let mut after = state.inventory.clone();
                after
                    .pools
                    .retain(|pool| names.iter().all(|name| pool.name != *name));
                forecast.add(project, state, &state.inventory, &after);
            }
            if forecast.remarks.contains(&Remark::RoomUnknown)
                || forecast.impacts.iter().any(|impact| impact.lack.is_some())
            {
                forecast.remarks.remove(&Remark::RoomLeft);
            }
        }
        Proposal::Against(paths) => {
            let old =
                declared::declare(paths, &project.workspace, &project.setup.options)?.inventories;
            let is_one_to_one = old.len() == 1 && clusters.len() == 1;
            for state in clusters {
                let before = old
                    .iter()
                    .find(|other| is_one_to_one || other.name == state.inventory.name);
                forecast.add(
                    project,
                    state,
                    before.ok_or(QueryError::SeveralClusters)?,
                    &state.inventory,
                );
            }
        }
        Proposal::AgainstProject(earlier) => {
            let change = project::Change::between(earlier, project);
            let mut compared = 0;
            for pair in change.clusters() {
                let is_after =
                    |state: &&&ClusterState| std::ptr::eq(&state.inventory, pair.after.inventory);
                if let Some(state) = clusters.iter().find(is_after) {
                    forecast.add(project, state, pair.before.inventory, &state.inventory);
                    compared += 1;
                }
            }
            if compared == 0 {
                return Err(QueryError::NoEarlierPools);
            }
        }
    }
    if !matches!(proposal, Proposal::Command(_)) {
        // That remark is about a kubectl command, and here the pools' own files change.
        forecast.remarks.remove(&Remark::ValueReplaced);
    }
    Ok(forecast)
}

impl<'a> Forecast<'a> {
    /// How many workloads are surely evicted, and how many surely stranded.
    pub fn harm(&self) -> (usize, usize) {
        let evicted = self
            .impacts
            .iter()
            .filter(|impact| matches!(impact.eviction, Eviction::After(_)) && !impact.only_moves)
            .count();
        (
            evicted,
            self.impacts
                .iter()
                .filter(|impact| impact.stranded == Fit::Yes)
                .count(),
        )
    }

    /// How many workloads keep a pool, but newly lack room or meet a hazard.
    pub fn hindered(&self) -> usize {
        let impacts = self.impacts.iter();
        impacts
            .filter(|impact| impact.lack.is_some() || !impact.risks.is_empty())
            .count()
    }

    fn add(
        &mut self,
        project: &Project,
        state: &'a ClusterState,
        before: &Inventory,
        after: &Inventory,
    ) {
        let mut workloads = state.judged_workloads();
        workloads.extend(&state.contents.residents);
        // Pods that name their nodes make each node a class of its own, so their replacements get a cluster apart.
        let replacements: Vec<Workload> = if workloads.iter().any(|workload| workload.is_live) {
            workloads
                .iter()
                .map(|workload| replacement(workload))
                .collect()
        } else {
            Vec::new()
        };
        let comparison = Comparison {
            old: state.cluster_of(before, &workloads),
            new: state.cluster_of(after, &workloads),
            rescheduled: state.cluster_of(after, &replacements.iter().collect::<Vec<_>>()),
        };
        let changes = PoolChanges::between(&comparison.old, &comparison.new);
        let hazards = [&comparison.old, &comparison.new].map(Hazards::of);
        let platforms = [&comparison.old, &comparison.new].map(Platforms::of);
        let answers = if changes.names.is_empty() {
            Answers::default()
        } else {
            platforms[1].look_up(project)
        };
        self.remarks
            .extend(unknown_images(&comparison.new, &platforms, &answers));
        for (position, workload) in workloads.into_iter().enumerate() {
            let mut impact = Impact {
                workload,
                cluster: state.inventory.name.as_deref(),
                eviction: Eviction::Never,
                cause: String::new(),
                stranded: Fit::No,
                only_moves: false,
                lack: None,
                risks: Vec::new(),
                gained: Vec::new(),
                lost: Vec::new(),
            };
            comparison.assess(position, &changes, &mut impact);
            if !changes.names.is_empty() && impact.stranded != Fit::Yes {
                impact.lack = comparison.new_lack(position);
                impact.risks = comparison.new_risks(position, &hazards);
                impact
                    .risks
                    .extend(comparison.new_misfit(position, &platforms, &answers));
            }
            if self.is_removal && workload.is_daemon {
                (impact.eviction, impact.lost) = (Eviction::Never, Vec::new());
            } else if self.is_removal && !impact.lost.is_empty() && impact.stranded == Fit::No {
                impact.only_moves = true;
                let is_known = comparison
                    .new
                    .knows_room_for(&comparison.new.pods[position]);
                self.remarks.insert(if is_known {
                    Remark::RoomLeft
                } else {
                    Remark::RoomUnknown
                });
            }
            self.impacts.push(impact);
        }
        self.changed.extend(changes.names);
        self.remarks.extend(changes.remarks);
    }
}

fn unknown_images<'c>(
    cluster: &Cluster<'c>,
    [old, new]: &[Platforms<'_, 'c>; 2],
    answers: &Answers,
) -> Option<Remark> {
    let meets_new_platform = |pod: &&Pod<'c>| {
        new.reached_by(pod)
            .iter()
            .any(|(platform, _)| !old.offered.contains_key(*platform))
    };
    let images = cluster
        .pods
        .iter()
        .filter(meets_new_platform)
        .flat_map(|pod| &pod.workload.images)
        .map(|image| &image.value);
    let unknown: HashSet<_> = images
        .filter(|image| !matches!(answers.get(*image), Some(Ok(Some(_)))))
        .collect();
    (!unknown.is_empty()).then_some(Remark::UnknownImages(unknown.len()))
}

/// The workload without what ties a running pod to its node.
fn replacement(workload: &Workload) -> Workload {
    let mut copy = workload.clone();
    if workload.is_live {
        copy.placement.node_name = None;
        if workload.is_daemon {
            copy.placement.required.clear();
        }
    }
    copy
}

/// The same pods, at the same positions, in each cluster.
struct Comparison<'c> {
    old: Cluster<'c>,
    new: Cluster<'c>,
    /// With each running pod's replacement, if any pod is running.
    rescheduled: Cluster<'c>,
}

impl<'c> Comparison<'c> {
    fn assess(&self, position: usize, changes: &PoolChanges<'c>, impact: &mut Impact<'_>) {
        let pod = &self.new.pods[position];
        let workload = pod.workload;
        let node = pod
            .node_name
            .and_then(|name| name.only_value())
            .filter(|_| workload.is_live);
        let touching = match node {
            Some(node) => changes.at_node(node),
            None => changes.all.iter().collect(),
        };
        for change in touching {
            self.assess_change(position, change, node.is_some(), impact);
        }
        if impact.lost.is_empty() || workload.is_daemon {
            return;
        }
        let fit = if !workload.is_live {
            self.new.can_run(pod)
        } else if pod.placement.affinities.is_empty() {
            self.rescheduled.can_run(&self.rescheduled.pods[position])
        } else {
            // It must be near pods that stay on their nodes.
            self.new.can_run(&pod.clone().unbound())
        };
        impact.stranded = match fit {
            Fit::No if self.new.inventory.is_whole_for(workload) => Fit::Yes,
            Fit::Yes => Fit::No,
            Fit::No | Fit::Maybe => Fit::Maybe,
        };
    }

    /// A workload can lose room without losing a pool, as when one shrinks or a DaemonSet takes its port.
    fn new_lack(&self, position: usize) -> Option<LackOfCapacity> {
        let after = self.new.lack(position)?;
        (Some(after) > self.old.lack(position)).then_some(after)
    }

    fn new_misfit(
        &self,
        position: usize,
        [old, new]: &[Platforms<'_, 'c>; 2],
        answers: &Answers,
    ) -> Option<NewRisk> {
        let misfit = new.misfit(&self.new.pods[position], answers)?;
        let is_new = old.misfit(&self.old.pods[position], answers).is_none();
        is_new.then(|| NewRisk {
            rule: "wrong-platform",
            pools: misfit
                .class
                .members
                .iter()
                .map(|pool| pool.name.to_string())
                .collect(),
            message: format!("it {misfit}"),
        })
    }

    fn new_risks(&self, position: usize, [old, new]: &[Hazards<'_, 'c>; 2]) -> Vec<NewRisk> {
        let mut risks: Vec<Risk<'c>> = new.for_pod(&self.new.pods[position]);
        if risks.is_empty() {
            return Vec::new();
        }
        for known in old.for_pod(&self.old.pods[position]) {
            let names: HashSet<_> = known.pools.iter().map(|pool| &pool.name).collect();
            for risk in risks
                .iter_mut()
                .filter(|risk| risk.hazard.is_same_as(known.hazard))
            {
                risk.pools.retain(|pool| !names.contains(&pool.name));
            }
        }
        risks.retain(|risk| !risk.pools.is_empty());
        let detached = |risk: &Risk<'_>| NewRisk {
            rule: risk.hazard.rule(),
            pools: risk
                .pools
                .iter()
                .map(|pool| pool.name.to_string())
                .collect(),
            message: risk.to_string(),
        };
        risks.iter().map(detached).collect()
    }

    fn assess_change(
        &self,
        position: usize,
        change: &PoolChange<'c>,
        is_bound: bool,
        impact: &mut Impact<'_>,
    ) {
        let fit_before = fit_of_next_pod(&self.old, position, change.before);
        match (
            fit_before,
            fit_of_next_pod(&self.new, position, change.after),
        ) {
            (Fit::No, Fit::Yes | Fit::Maybe) => impact.gained.extend_from_slice(&change.names),
            (Fit::Yes | Fit::Maybe, Fit::No) => impact.lost.extend_from_slice(&change.names),
            _ => {}
        }
        let may_run_there = |pool: &&Pool| (is_bound && pool.is_node) || fit_before != Fit::No;
        let Some(before) = change.before.filter(may_run_there) else {
            return;
        };
        let pod = &self.new.pods[position];
        let (when, cause) = match change.after {
            None => (Eviction::After(0), "its nodes are removed".to_owned()),
            Some(after)
                if pod.workload.is_daemon && self.new.judge(pod, after).selection() == Fit::No =>
            {
                (
                    Eviction::After(0),
                    "its DaemonSet no longer selects the node".to_owned(),
                )
            }
            Some(after) => by_new_taints(pod, before, after),
        };
        if when < impact.eviction {
            impact.eviction = when;
            impact.cause = cause;
        }
    }
}

/// A running pod's replacement is scheduled anew, unless it belongs to its node.
fn fit_of_next_pod<'c>(cluster: &Cluster<'c>, position: usize, pool: Option<&'c Pool>) -> Fit {
    let pod = &cluster.pods[position];
    match pool {
        None => Fit::No,
        Some(pool) if pod.workload.is_live && !pod.workload.is_daemon => {
            cluster.judge(&pod.clone().unbound(), pool).fit()
        }
        Some(pool) => cluster.judge(pod, pool).fit(),
    }
}

fn by_new_taints(pod: &Pod<'_>, before: &Pool, after: &Pool) -> (Eviction, String) {
    match eviction(pod, &taints_only_in(after, before)) {
        (Eviction::Maybe, Some((taint, _))) => (
            Eviction::Maybe,
            format!("the files do not show whether it tolerates {taint}"),
        ),
        (when, Some((taint, Some(_)))) => (
            when,
            format!("its first toleration for {taint} sets this limit"),
        ),
        (Eviction::After(0), Some((taint, None))) => {
            (Eviction::After(0), format!("it does not tolerate {taint}"))
        }
        (when, Some((taint, None))) => (
            when,
            format!("every pod tolerates {taint} this long by default"),
        ),
        (when, None) => (when, String::new()),
    }
}
