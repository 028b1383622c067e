//! Which workloads and which pools a policy is about.

use std::cell::OnceCell;

use crate::base::{Span, Str, words};
use crate::config::{Demand, Policy, PolicyConfig, PoolSet};
use crate::kube::{Completeness, Fit, Inventory, Pool, Requirement, Workload};
use crate::project::{ClusterState, Delivery, Project, SourceMap};
use crate::scheduler::Labels;

pub struct PolicyScope<'p> {
    pub policy: &'p Policy,
    pub fields: &'p PolicyConfig,
    project: &'p Project,
    /// Where each rendered workload is written.
    sources: OnceCell<SourceMap>,
}

fn allows(patterns: &[String], texts: &[Option<&str>]) -> bool {
    patterns.is_empty()
        || texts
            .iter()
            .flatten()
            .any(|text| words::matches_any(patterns, text))
}

impl<'p> PolicyScope<'p> {
    pub fn all_of(project: &'p Project) -> impl Iterator<Item = Self> {
        let config = &project.setup.config;
        config.policies.iter().map(move |policy| Self {
            policy,
            fields: &config.settings.policies[policy.entry],
            project,
            sources: OnceCell::new(),
        })
    }

    pub fn holds_in(&self, inventory: &Inventory) -> bool {
        allows(&self.fields.cluster.0, &[inventory.name.as_deref()])
    }

    /// The pod of a chart or an operator goes by the object that declares it, and by the one that is made.
    pub fn covers(&self, workload: &Workload, delivery: &Delivery) -> bool {
        let (subject, (kind, name)) = (&workload.subject, workload.made_object().unzip());
        matches!(
            workload.role,
            Completeness::Whole | Completeness::Assumed { .. }
        ) && !workload.is_finished
            && allows(&self.fields.kind.0, &[Some(&subject.kind), kind])
            && allows(&self.fields.name.0, &[Some(&subject.name), name])
            && allows(
                &self.fields.namespace.0,
                &[workload.namespace().map(Str::as_str)],
            )
            && (self.policy.labels.is_empty()
                || (workload.is_built_in && workload.has_labels(&self.policy.labels) == Fit::Yes))
            && (self.fields.path.0.is_empty() || self.has_path(workload, delivery))
    }

    /// That of the file, of the source of a render, or of what deploys it.
    fn has_path(&self, workload: &Workload, delivery: &Delivery) -> bool {
        let matches = |span: Span| {
            !span.is_empty()
                && self
                    .policy
                    .paths
                    .matches(&self.project.workspace.get(span.file).path)
        };
        let own = workload.spans.spec.key;
        let mut deployers = self
            .project
            .route_of(delivery)
            .into_iter()
            .map(|(_, span)| span);
        matches(own)
            || deployers.next().is_some_and(matches)
            || (self.project.render_of(own.file).is_some()
                && matches(
                    self.sources
                        .get_or_init(|| {
                            SourceMap::new(
                                self.project,
                                self.project
                                    .clusters()
                                    .flat_map(ClusterState::workloads)
                                    .map(|each| each.spans.spec.key.into()),
                            )
                        })
                        .source_of(own),
                ))
    }

    /// Whether the policy names some of the pool's nodes.
    pub fn names(&self, pool: &Pool, labels: &Labels<'_>) -> Fit {
        match &self.policy.pools {
            PoolSet::Names(names) => names.iter().any(|name| is_named(pool, name)).into(),
            PoolSet::Selector(selector) => Fit::all(
                selector
                    .iter()
                    .map(|wanted| labels.meets(pool, wanted, &[selector])),
            ),
        }
    }

    /// The ways in which a node of the pool is one that the workloads must stay off: each is what the node then meets.
    pub fn forbidden_nodes(&self, pool: &Pool, labels: &Labels<'_>) -> Vec<Vec<Requirement>> {
        match (
            self.policy.demand,
            &self.policy.pools,
            self.names(pool, labels),
        ) {
            (Demand::NeverOn, PoolSet::Selector(selector), Fit::Yes) => vec![selector.clone()],
            (Demand::NeverOn, _, Fit::Yes) | (Demand::OnlyOn, _, Fit::No) => vec![Vec::new()],
            // Karpenter may give the nodes of one pool different values.
            (Demand::OnlyOn, PoolSet::Selector(selector), _) => {
                let others = selector
                    .iter()
                    .filter_map(Requirement::negated)
                    .filter(|other| labels.meets(pool, other, &[]) == Fit::Yes);
                others.map(|other| vec![other]).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn is_named(pool: &Pool, pattern: &str) -> bool {
    pool.names().any(|own| words::matches_any(&[pattern], own))
}
