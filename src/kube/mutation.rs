//! What a policy engine's webhook does to the placement of the pods that it matches.

use super::fit::Fit;
use super::selector::Requirement;
use super::taint::Toleration;
use super::workload::Workload;
use crate::base::{Span, Str, words};

#[derive(Clone, Debug)]
pub struct Mutation {
    pub span: Span,
    pub scope: MutationScope,
    pub change: PlacementChange,
    /// It leaves alone a field that the pod has set.
    pub only_if_absent: bool,
}

#[derive(Clone, Debug)]
pub enum PlacementChange {
    AddTolerations(Vec<Toleration>),
    SetTolerations(Vec<Toleration>),
    /// It may add any toleration, or take one away.
    UnknownTolerations,
    /// Each replaces the pod's own value for that key of `nodeSelector`.
    SetLabels(Vec<Requirement>),
    SetSelector(Vec<Requirement>),
    /// It changes which nodes the pod selects, in a way that is not followed.
    Unknown(Requirement),
}

#[derive(Clone, Debug, Default)]
pub struct MutationScope {
    /// All the filters of one of these must match.
    pub included: Vec<Vec<ObjectFilter>>,
    pub excluded: Vec<Vec<ObjectFilter>>,
    /// It has a condition that the files do not settle.
    pub is_conditional: bool,
    /// A condition keeps it from the pods of DaemonSets.
    pub spares_daemon_sets: bool,
}

/// An empty list allows any. A name may start or end with `*`.
#[derive(Clone, Debug, Default)]
pub struct ObjectFilter {
    pub kinds: Vec<String>,
    pub names: Vec<String>,
    pub namespaces: Vec<String>,
    pub labels: Vec<Requirement>,
    /// It also asks about something that no workload shows, such as who applies it.
    pub asks_more: bool,
}

impl MutationScope {
    pub fn matches(&self, workload: &Workload) -> Fit {
        if self.spares_daemon_sets && workload.is_daemon {
            return Fit::No;
        }
        let any = |groups: &[Vec<ObjectFilter>]| {
            Fit::any(
                groups
                    .iter()
                    .map(|group| Fit::all(group.iter().map(|filter| filter.matches(workload)))),
            )
        };
        // The engines are usually installed so that they pass over the cluster's own namespace.
        let may_be_exempt = workload
            .namespace()
            .is_some_and(|name| name == "kube-system");
        let limit = if self.is_conditional || may_be_exempt {
            Fit::Maybe
        } else {
            Fit::Yes
        };
        any(&self.included).min(!any(&self.excluded)).min(limit)
    }
}

impl ObjectFilter {
    fn matches(&self, workload: &Workload) -> Fit {
        let subject = &workload.subject;
        let among = |patterns: &[String], name: Option<&Str>| match name {
            _ if patterns.is_empty() => Fit::Yes,
            _ if patterns
                .iter()
                .any(|pattern| pattern.trim_matches('*').contains(['*', '?'])) =>
            {
                Fit::Maybe
            }
            name => name.map(|name| words::matches_any(patterns, name)).into(),
        };
        let is_named_kind = self.kinds.iter().any(|kind| *kind == subject.kind);
        let is_about_pods = self.kinds.is_empty() || words::matches_any(&self.kinds, "Pod");
        let kind = match subject.kind.as_str() {
            _ if is_named_kind => Fit::Yes,
            // The DaemonSet controller picks nodes from the template, which such a policy may or may not change too.
            _ if is_about_pods && workload.is_daemon => Fit::Maybe,
            _ if is_about_pods => Fit::Yes,
            "CronJob" if self.kinds.iter().any(|kind| kind == "Job") => Fit::Maybe,
            _ if workload.is_built_in => Fit::No,
            _ => Fit::Maybe,
        };
        let labels = match &self.labels[..] {
            [] => Fit::Yes,
            selector if is_about_pods && workload.is_built_in => workload.has_labels(selector),
            _ => Fit::Maybe,
        };
        Fit::all([
            kind,
            labels,
            among(&self.namespaces, workload.namespace()),
            among(&self.names, Some(&subject.name).filter(|_| is_named_kind)),
            if self.asks_more { Fit::Maybe } else { Fit::Yes },
        ])
    }
}
