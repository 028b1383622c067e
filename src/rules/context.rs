//! What a check is given.

use std::cell::OnceCell;
use std::sync::Arc;

use super::explain::chart_values;
use crate::base::{Finding, Level, Rule, Span, Str};
use crate::files::Workspace;
use crate::kube::{Completeness, Effect, Fit, Known, Pool, Taint, Toleration, keys};
use crate::project::{ClusterState, Project};
use crate::scheduler::{Class, Cluster, ConflictGroup, Obstacle, Pod};

const MAX_CHANGES_SHOWN: usize = 2;

/// One cluster.
pub struct ClusterContext<'s, 'a> {
    pub state: &'a ClusterState,
    pub cluster: &'s Cluster<'a>,
    pub project: &'a Project,
    pub workspace: &'s Workspace,
    /// Pools among the linted files, where the inventory is declared and so does not have them.
    pub spare_pools: &'a [Pool],
    /// The classes that are reserved for some namespaces.
    pub reserved: Vec<&'s Class<'a>>,
    pub has_unknown_taints: bool,
    /// The findings on its pods. Only a check of the cluster sees these.
    pub pod_findings: Vec<(usize, Finding)>,
}

/// One pod in one cluster, with what the rules before have found.
pub struct PodContext<'s, 'a> {
    pub shared: &'s ClusterContext<'s, 'a>,
    pub cluster: &'s Cluster<'a>,
    pub workspace: &'s Workspace,
    pub pod: &'s Pod<'a>,
    pub findings: Vec<Finding>,
    /// The rule that is running, and all that supersede it.
    pub(super) rules: &'s [Rule],
    position: usize,
    fit: OnceCell<Fit>,
    conflict_group: OnceCell<Option<ConflictGroup<'s, 'a>>>,
    explained: Vec<(Rule, Cause)>,
}

/// The pods that a check is given.
#[derive(Clone, Copy)]
pub enum PodScope {
    /// Fragments and pods that have ended too.
    All,
    /// Whole pods, which have a verdict.
    Judged,
    /// Judged pods, plus the values of releases that were not rendered.
    JudgedAndValues,
    /// Judged pods, unless a superseding rule has found that they have nowhere to run.
    Schedulable,
    /// Schedulable pods, plus pods inferred from the values of a chart that was not rendered.
    SchedulableAndAssumed,
    /// Every pod and placement but for fragments, with or without an inventory, unless it is known to be stuck.
    NotKnownUnschedulable,
}

/// What a finding explains, so that the rules which it supersedes say no more about it.
#[derive(PartialEq)]
pub enum Cause {
    /// The API server refuses the pod.
    Refused,
    /// The pod has nowhere to run.
    NoPool,
    /// Some of its replicas stay Pending.
    Capacity,
    /// The toleration or the requirement at this place.
    Field(Span),
    Taint(Str, Known<Str>, Effect),
}

impl Cause {
    pub fn of_taint(taint: &Taint) -> Self {
        Self::Taint(taint.key.clone(), taint.value.clone(), taint.effect)
    }
}

impl<'s, 'a> PodContext<'s, 'a> {
    pub fn new(shared: &'s ClusterContext<'s, 'a>, position: usize) -> Self {
        Self {
            shared,
            cluster: shared.cluster,
            workspace: shared.workspace,
            pod: &shared.cluster.pods[position],
            findings: Vec::new(),
            rules: &[],
            position,
            fit: OnceCell::new(),
            conflict_group: OnceCell::new(),
            explained: Vec::new(),
        }
    }

    pub fn is_in(&self, pods: PodScope) -> bool {
        let workload = self.pod.workload;
        let may_run = !self.is_explained(&Cause::Refused) && !workload.is_finished;
        let is_judged = may_run && workload.role == Completeness::Whole;
        let inventory = self.cluster.inventory;
        let is_assumed = workload.is_assumed() && inventory.judges_assumed(workload);
        let is_judged_values = may_run
            && (is_assumed || (workload.only_tolerates() && inventory.judges_assumed(workload)));
        match pods {
            PodScope::All => true,
            PodScope::Judged => is_judged,
            PodScope::NotKnownUnschedulable => {
                may_run && workload.role != Completeness::Fragment && !self.is_known_to_be_stuck()
            }
            PodScope::JudgedAndValues => is_judged || is_judged_values,
            PodScope::Schedulable => is_judged && !self.is_known_to_be_stuck(),
            PodScope::SchedulableAndAssumed => {
                (is_judged || is_assumed) && !self.is_known_to_be_stuck()
            }
        }
    }

    pub fn report(&mut self, mut finding: Finding) {
        if let Some(help) = self.pod.workload.fixed_placement_help {
            finding = finding.help(help);
        }
        for &span in self.pod.changed_by.iter().take(MAX_CHANGES_SHOWN) {
            finding = finding.related(span, "this may change the pod when it is admitted");
        }
        finding = chart_values::name_values(finding, self.pod.workload, self.shared.project);
        if let Some((assumption, confidence)) = self.pod.workload.basis.assumption() {
            finding = finding.no_surer_than(confidence).note(assumption);
        }
        let subject = Some(self.pod.workload.subject.clone());
        self.findings.push(Finding { subject, ..finding });
    }

    /// A note leaves the way open for a rule that is sure.
    pub fn report_lack_of_capacity(&mut self, finding: Finding) {
        if finding.level() > Level::Note {
            self.explain(Cause::Capacity);
        }
        self.report(finding);
    }

    /// Later rules then leave the toleration alone.
    pub fn report_toleration(&mut self, toleration: &Toleration, finding: Finding) {
        self.explain(Cause::Field(toleration.span));
        self.report(finding);
    }

    pub fn explain(&mut self, cause: Cause) {
        self.explained.push((self.rules[0], cause));
    }

    pub fn is_explained(&self, cause: &Cause) -> bool {
        self.explained
            .iter()
            .any(|(rule, explained)| explained == cause && self.rules.contains(rule))
    }

    pub fn is_known_to_be_stuck(&self) -> bool {
        self.is_explained(&Cause::NoPool) || self.is_explained(&Cause::Refused)
    }

    /// Says that a finding covers these obstacles. They hide `unschedulable` only if the pod has a pool but for them.
    pub fn explain_obstacles(&mut self, is_explained: impl Fn(&Obstacle<'_>) -> bool) {
        if self.fit() != Fit::No {
            return;
        }
        let mut verdicts = self.cluster.verdicts(self.pod);
        if verdicts.any(|(_, verdict)| verdict.blockers().all(&is_explained)) {
            self.explain(Cause::NoPool);
        }
    }

    /// The pod's best verdict on any pool.
    pub fn fit(&self) -> Fit {
        *self.fit.get_or_init(|| self.cluster.can_run(self.pod))
    }

    /// Only a declared inventory says that two workloads share a cluster.
    pub fn conflict_group(&self) -> Option<&ConflictGroup<'s, 'a>> {
        let cluster = self.cluster;
        if !cluster.inventory.is_declared {
            return None;
        }
        self.conflict_group
            .get_or_init(|| cluster.conflict_group(self.position))
            .as_ref()
    }

    /// The pods that were read just before and after this one.
    pub fn nearby(&self, reach: usize) -> &'s [Pod<'a>] {
        let pods = &self.cluster.pods;
        &pods[self.position.saturating_sub(reach)..pods.len().min(self.position + reach)]
    }

    /// The tolerations that are fully known, and that nothing explains yet.
    pub fn open_tolerations(&self) -> Vec<&'a Toleration> {
        let all = self.pod.placement.tolerations.iter();
        all.filter(|toleration| {
            toleration.is_certain()
                && !self.is_explained(&Cause::Field(toleration.span))
                && !self.serves_old_clusters(toleration)
        })
        .collect()
    }

    /// A retired key beside its replacement is how a chart serves old and new clusters at once.
    fn serves_old_clusters(&self, toleration: &Toleration) -> bool {
        let Some(replacement) = keys::replacement(toleration.key()) else {
            return false;
        };
        let mut all = self.pod.placement.tolerations.iter();
        !self.cluster.has_taint_key(toleration.key())
            && all.any(|other| other.key() == replacement || other.key().is_empty())
    }

    pub fn is_transient(&self, toleration: &Toleration) -> bool {
        self.cluster
            .inventory
            .settings
            .is_transient(toleration.key())
    }

    /// The pods of the same object, this one among them.
    pub fn siblings(&self) -> impl Iterator<Item = &'s Pod<'a>> {
        let (before, after) = self.cluster.pods.split_at(self.position);
        let is_sibling =
            |other: &&Pod<'a>| Arc::ptr_eq(&other.workload.subject, &self.pod.workload.subject);
        before
            .iter()
            .rev()
            .take_while(is_sibling)
            .chain(after.iter().take_while(is_sibling))
    }
}
