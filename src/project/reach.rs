//! Loads the two states of a change, without the charts and overlays that the change cannot reach.
//!
//! Each step renders more: what others depend on, then what has changed, and last what a changed pod may meet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cluster_state::{ClusterState, Delivery};
use super::earlier::{Earlier, EarlierState};
use super::left_out::{LeftOut, Topic};
use super::loaded::Project;
use crate::config::FailOn;
use crate::deploy::{LeavesOut, RunOptions};
use crate::facts::definitions;
use crate::kube::{Basis, Object, Pool, Workload};
use crate::render::RenderKey;

/// `load_both` gives the project as it is, and as it was. `baseline` is the one that a flag names.
pub fn load_reached<E>(
    request: &RunOptions,
    baseline: Option<&Path>,
    load_both: impl Fn(&RunOptions) -> Result<(Project, Earlier), E>,
) -> Result<(Project, Earlier), E> {
    let load = |leaves_out| {
        load_both(&RunOptions {
            leaves_out,
            ..request.clone()
        })
    };
    let mut loaded = load(LeavesOut::All)?;
    loop {
        let (after, earlier) = &loaded;
        let before = match &earlier.state {
            EarlierState::Read(before) => Some(&**before),
            EarlierState::Empty | EarlierState::Unreadable(_) => None,
        };
        let left_out: HashSet<RenderKey> =
            before.into_iter().chain([after]).flat_map(ids).collect();
        if left_out.is_empty() {
            return Ok(loaded);
        }
        let unreached = before
            .filter(|before| {
                earlier.unknown.is_empty() && !has_new_baseline(before, after, baseline)
            })
            .map(|before| unreached(before, after))
            .unwrap_or_default();
        if unreached == left_out {
            return Ok(loaded);
        }
        loaded = load(if unreached.is_empty() {
            LeavesOut::Nothing
        } else {
            LeavesOut::These(Arc::new(unreached))
        })?;
    }
}

fn has_new_baseline(before: &Project, after: &Project, named: Option<&Path>) -> bool {
    let config = &after.setup.config;
    let path = named.map(|path| after.workspace.absolute(path)).or(config
        .settings
        .baseline
        .as_ref()
        .map(|path| config.path(path)));
    path.is_some_and(|path| !before.workspace.is_on_disk(&path))
}

fn ids(project: &Project) -> HashSet<RenderKey> {
    project.left_out().map(|render| render.id).collect()
}

/// Those of the renders that were left out so far which can stay out.
fn unreached(before: &Project, after: &Project) -> HashSet<RenderKey> {
    if has_changed_for_all(before, after) {
        return HashSet::default();
    }
    let mut reach = Reach::default();
    for changed in changed_workloads(before, after) {
        if changed.bears_on_any_pod() {
            return HashSet::default();
        }
        reach.add(&changed);
    }
    let earlier = ids(before);
    let unchanged = after
        .left_out()
        .filter(|render| earlier.contains(&render.id));
    unchanged
        .filter(|render| !reach.includes(render))
        .map(|render| render.id)
        .collect()
}

/// Whether the config, the pools or anything else has changed that the findings of any render may depend on.
fn has_changed_for_all(before: &Project, after: &Project) -> bool {
    let has_changed = |path: &PathBuf| !before.workspace.is_on_disk(path);
    let is_far_reaching = |project: &Project| {
        let changed = project
            .setup
            .inputs
            .files
            .iter()
            .filter(|path| has_changed(path));
        let mut files = changed.filter_map(|path| project.workspace.read(path).ok());
        files.any(|file| file.has_suppression_mark() || file.text.contains(definitions::KIND))
    };
    let surroundings = |project: &Project| {
        let inventories: Vec<_> = project
            .clusters()
            .map(|state| (&state.inventory, &state.contents.commands))
            .collect();
        let objects: Vec<&Object> = project.live.facts().filter_map(|fact| fact.get()).collect();
        format!("{inventories:?} {objects:?} {:?}", project.found_pools)
    };
    [before, after]
        .into_iter()
        .any(|project| is_far_reaching(project) || project.declared_paths().iter().any(has_changed))
        || surroundings(before) != surroundings(after)
}

/// A workload that only one of the states has, or has in this form.
pub struct ChangedWorkload<'a> {
    pub workload: &'a Workload,
    pub project: &'a Project,
    pub cluster: &'a ClusterState,
    delivery: &'a Delivery,
}

/// A new image is no change to where a pod may run.
pub fn changed_workloads<'a>(before: &'a Project, after: &'a Project) -> Vec<ChangedWorkload<'a>> {
    let mut by_content: HashMap<String, [Vec<ChangedWorkload<'a>>; 2]> = HashMap::default();
    for (side, project) in [before, after].into_iter().enumerate() {
        for cluster in project.clusters() {
            for (delivery, workload) in cluster.contents.workloads() {
                let content = format!(
                    "{:?} {:?}",
                    cluster.inventory.name,
                    Workload {
                        images: Vec::new(),
                        ..workload.clone()
                    }
                );
                by_content.entry(content).or_default()[side].push(ChangedWorkload {
                    workload,
                    project,
                    cluster,
                    delivery,
                });
            }
        }
    }
    by_content
        .into_values()
        .filter(|[old, new]| old.len() != new.len())
        .flatten()
        .flatten()
        .collect()
}

impl ChangedWorkload<'_> {
    fn bears_on_any_pod(&self) -> bool {
        let (workload, settings) = (self.workload, &self.project.setup.config.settings);
        // Only all workloads show that an entry of the config matches none, or that a pool has none.
        let asks_about_all = !settings.policies.is_empty()
            || !settings.ignore.is_empty()
            || settings.fail_on == Some(FailOn::Note);
        asks_about_all || workload.is_daemon
            || !workload.services.is_empty()
            || workload.placement_ref.is_some()
            || !workload.placement.peer_selectors.is_empty()
            // Its kind's CustomResourceDefinition may be in any render.
            || matches!(workload.basis, Basis::Object | Basis::Selector)
    }
}

/// What the changed workloads may meet.
#[derive(Default)]
struct Reach {
    topics: HashSet<Topic>,
    /// Advice on one of these files must suit every cluster that uses it.
    files: HashSet<PathBuf>,
}

impl Reach {
    fn add(&mut self, changed: &ChangedWorkload<'_>) {
        let ChangedWorkload {
            workload,
            project,
            cluster,
            delivery,
        } = changed;
        let (placement, inventory) = (&workload.placement, &cluster.inventory);
        let is_placed =
            !placement.tolerations.is_empty() || placement.requirements().next().is_some();
        let is_bounded = inventory
            .pools
            .iter()
            .any(|pool| pool.count.is_some() || pool.is_node);
        let may_be_dead = |pool: &Pool| pool.fault.is_some() || !pool.startup_taints.is_empty();
        let topics = [
            (Topic::DaemonSets, true),
            (Topic::Peers, true),
            (Topic::HostPorts, !placement.host_ports.is_empty()),
            (
                Topic::Requests,
                is_bounded && !placement.requests.is_empty(),
            ),
            // With no declared pools the other workloads imply some, and `dead-pool` asks whether any waits for a pool.
            (
                Topic::Selectors,
                is_placed && (!inventory.is_declared || inventory.pools.iter().any(may_be_dead)),
            ),
            (Topic::Volumes, !placement.volumes.is_empty()),
        ];
        self.topics.extend(
            topics
                .into_iter()
                .filter(|(_, applies)| *applies)
                .map(|(topic, _)| topic),
        );
        if is_placed && project.clusters().nth(1).is_some() {
            let renderer = delivery
                .source
                .and_then(|id| project.live.graph[id].source.renderer());
            let inputs = renderer.and_then(|renderer| renderer.inputs(&project.workspace).ok());
            self.files
                .extend(inputs.into_iter().flat_map(|inputs| inputs.files));
        }
    }

    fn includes(&self, render: &LeftOut) -> bool {
        render
            .topics
            .iter()
            .any(|topic| self.topics.contains(topic))
            || render.files.iter().any(|file| self.files.contains(file))
    }
}
