//! Runs the rules that are on.

use tiny_sort::stable::sort_by_key;

use super::context::{ClusterContext, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::explain::assumed;
use crate::base::parallel::{self, Batch};
use crate::base::{Finding, Rule};
use crate::kube::{Completeness, Fit};
use crate::project::{Change, ClusterState, Project};
use crate::scheduler::{Cluster, PODS_PER_TASK};

/// The rules that are on, in the order of precedence. One that is off neither runs nor hides another.
pub struct Rules {
    definitions: Vec<&'static Definition>,
    /// For each of them, its own rule and then all that supersede it.
    superseding: Vec<Vec<Rule>>,
    /// Every rule that is on.
    all: Vec<Rule>,
}

#[derive(Default)]
pub struct ClusterFindings {
    /// Each with the position of its pod.
    pub on_pods: Vec<(usize, Finding)>,
    pub others: Vec<Finding>,
    /// The positions of the pods that a whole inventory gives only a maybe.
    pub uncertain: Vec<usize>,
    /// The positions of the pods for which the inventory is partial, and of which no finding says that they have no pool.
    pub partly_judged: Vec<usize>,
}

impl Rules {
    pub fn new(all: &'static [Definition], is_on: impl Fn(Rule) -> bool) -> Self {
        let mut selected: Vec<_> = all
            .iter()
            .filter(|definition| is_on(definition.rule))
            .collect();
        // Sorting by the number of superseding rules runs each after those.
        sort_by_key(&mut selected, |definition| {
            with_superseding(definition.rule, all).len()
        });
        Self {
            superseding: selected
                .iter()
                .map(|definition| with_superseding(definition.rule, all))
                .collect(),
            all: selected.iter().map(|definition| definition.rule).collect(),
            definitions: selected,
        }
    }

    pub fn check_project(&self, project: &Project) -> Vec<Finding> {
        let checks = self
            .definitions
            .iter()
            .filter_map(|definition| definition.project_check);
        checks.flat_map(|check| check(project)).collect()
    }

    pub fn check_change(&self, change: &Change<'_>, findings: &mut Vec<Finding>) {
        for check in self
            .definitions
            .iter()
            .filter_map(|definition| definition.change_check)
        {
            check(change, findings);
        }
    }

    /// `cluster` is `state` with every workload.
    pub fn check_cluster<'a>(
        &self,
        state: &'a ClusterState,
        cluster: &Cluster<'a>,
        project: &'a Project,
    ) -> ClusterFindings {
        let every_pod: Vec<usize> = (0..cluster.pods.len()).collect();
        self.check_cluster_for(&every_pod, state, cluster, project)
    }

    /// Whether a rule may report the pod for what this one cluster shows, whatever the others do.
    pub fn one_cluster_may_decide(&self, cluster: &Cluster<'_>) -> impl Fn(usize) -> bool {
        let prefilters: Vec<_> = self
            .definitions
            .iter()
            .filter_map(|definition| definition.holds_in_one_cluster)
            .collect();
        move |position| {
            prefilters
                .iter()
                .any(|may_find| may_find(cluster, &cluster.pods[position]))
        }
    }

    /// Checks only the pods at these positions. The rules still see all the others.
    pub fn check_cluster_for<'a>(
        &self,
        positions: &[usize],
        state: &'a ClusterState,
        cluster: &Cluster<'a>,
        project: &'a Project,
    ) -> ClusterFindings {
        let mut context = ClusterContext {
            state,
            cluster,
            project,
            workspace: &project.workspace,
            spare_pools: if state.inventory.is_declared {
                &project.found_pools
            } else {
                &[]
            },
            reserved: cluster
                .classes
                .iter()
                .filter(|class| !class.sample().namespaces.is_empty())
                .collect(),
            has_unknown_taints: state
                .inventory
                .pools
                .iter()
                .any(|pool| pool.has_unknown_taints),
            pod_findings: Vec::new(),
        };
        let parts = parallel::map(positions.chunks(PODS_PER_TASK), Batch::One, |positions| {
            let mut found = ClusterFindings::default();
            for &position in positions {
                self.check_pod(&context, position, &mut found);
            }
            found
        });
        let mut found = ClusterFindings::default();
        for part in parts {
            context.pod_findings.extend(part.on_pods);
            found.uncertain.extend(part.uncertain);
            found.partly_judged.extend(part.partly_judged);
        }
        for definition in &self.definitions {
            let Some(check) = definition.cluster_check else {
                continue;
            };
            found.others.extend(
                check(&context)
                    .into_iter()
                    .map(|finding| with_cluster(finding, definition, cluster)),
            );
        }
        found.on_pods = context.pod_findings;
        found
    }

    fn check_pod<'s>(
        &'s self,
        shared: &'s ClusterContext<'s, '_>,
        position: usize,
        found: &mut ClusterFindings,
    ) {
        let mut context = PodContext::new(shared, position);
        for (definition, rules) in self.definitions.iter().zip(&self.superseding) {
            context.rules = rules;
            if let Some((pods, check)) = definition.pod_check
                && context.is_in(pods)
            {
                check(&mut context);
                for finding in context.findings.drain(..) {
                    found
                        .on_pods
                        .push((position, with_cluster(finding, definition, shared.cluster)));
                }
            }
        }
        context.rules = &self.all;
        let inventory = shared.cluster.inventory;
        if inventory.pools.is_empty() || !context.is_in(PodScope::SchedulableAndAssumed) {
            return;
        }
        let workload = context.pod.workload;
        let is_assumed = workload.role != Completeness::Whole;
        if !is_assumed && inventory.is_whole && context.fit() == Fit::Maybe {
            found.uncertain.push(position);
        }
        let is_partly_judged = !inventory.is_whole_for(workload) && !workload.is_daemon;
        if is_partly_judged && (!is_assumed || assumed::has_no_pool(shared.cluster, context.pod)) {
            found.partly_judged.push(position);
        }
    }
}

fn with_superseding(rule: Rule, all: &[Definition]) -> Vec<Rule> {
    let mut rules = vec![rule];
    let mut done = 0;
    while let Some(&next) = rules.get(done) {
        let direct = all
            .iter()
            .filter(|definition| definition.rule == next)
            .flat_map(|definition| definition.superseded_by);
        let new: Vec<Rule> = direct
            .filter(|rule| !rules.contains(rule))
            .copied()
            .collect();
        rules.extend(new);
        done += 1;
    }
    rules
}

fn with_cluster(mut finding: Finding, definition: &Definition, cluster: &Cluster<'_>) -> Finding {
    if definition.needs.contains(&Need::Inventory) {
        finding.cluster.clone_from(&cluster.inventory.name);
    }
    finding
}
