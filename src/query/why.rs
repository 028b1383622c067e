//! One workload's verdict on each pool, with every reason.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;
use tiny_sort::stable::sort_by_key;

use super::caveats::{caveats, findings};
use super::error::QueryError;
use super::matrix::known_clusters;
use crate::base::{Span, words};
use crate::kube::{Fit, Pool, Workload};
use crate::project::route::placement_guess::is_meant_for_known_pool;
use crate::project::{Project, SourceMap};
use crate::rules::{Advice, Hazards, Reason, Risk, verdict_within_doubt};
use crate::scheduler::{Cluster, Pod};

/// A part of a name that more workloads have is asked for again.
const MAX_NAMES: usize = 5;

pub struct Explanation<'a> {
    pub workload: &'a Workload,
    pub place: Span,
    pub cluster: Option<&'a str>,
    pub is_whole: bool,
    /// How it came to its cluster.
    pub route: Vec<(String, Span)>,
    pub groups: Vec<PoolGroup<'a>>,
    pub smallest_change: Option<String>,
    /// The findings that no verdict on a single pool shows.
    pub caveats: Vec<String>,
}

/// Pools with the same verdict for the same reasons.
pub struct PoolGroup<'a> {
    pub pools: Vec<&'a Pool>,
    pub fit: Fit,
    pub reasons: Vec<Reason>,
    pub change: Option<String>,
}

pub fn explain<'a>(project: &'a Project, name: &str) -> Result<Vec<Explanation<'a>>, QueryError> {
    let is_wanted = chooser(name, project)?;
    let mut explanations = Vec::new();
    for state in known_clusters(project)? {
        let cluster = state.with_assumed_pods();
        let mut found = None;
        for pod in cluster.pods.iter().filter(|pod| is_wanted(pod.workload)) {
            let (found, hazards) = found
                .get_or_insert_with(|| (findings(project, state, &cluster), Hazards::of(&cluster)));
            let risks = hazards.for_pod(pod);
            explanations.push(Explanation {
                caveats: caveats(found, &risks, pod.workload),
                route: state
                    .contents
                    .workloads()
                    .find(|(_, workload)| std::ptr::eq(*workload, pod.workload))
                    .map(|(delivery, _)| project.route_of(delivery))
                    .unwrap_or_default(),
                ..explain_pod(project, pod, &cluster, &risks)
            });
        }
    }
    if explanations.is_empty() {
        let is_there = project
            .clusters()
            .flat_map(|state| state.workloads())
            .any(is_wanted);
        return Err(if is_there {
            QueryError::NoVerdict(name.to_owned())
        } else {
            not_found(name, project)
        });
    }
    move_to_sources(&mut explanations, project);
    Ok(explanations)
}

pub(super) fn move_to_sources(explanations: &mut [Explanation<'_>], project: &Project) {
    let mut spans: Vec<&mut Span> = Vec::new();
    for explanation in explanations {
        spans.push(&mut explanation.place);
        spans.extend(explanation.route.iter_mut().map(|(_, span)| span));
        for reason in explanation
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.reasons)
        {
            spans.extend([&mut reason.in_pod, &mut reason.in_pool]);
        }
    }
    let sources = SourceMap::new(project, spans.iter().map(|span| (**span).into()));
    for span in spans {
        *span = sources.source_of(*span);
    }
}

/// Picks the workloads of this name, or else those whose name holds it.
fn chooser<'n>(
    wanted: &'n str,
    project: &Project,
) -> Result<impl Fn(&Workload) -> bool + use<'n>, QueryError> {
    let is_whole_name =
        move |workload: &Workload| has_name(workload, wanted, |name| name == workload.subject.name);
    let is_part = move |workload: &Workload| {
        let own = format!(
            "{} {}",
            workload.subject.name,
            workload.part.as_deref().unwrap_or_default()
        )
        .to_lowercase();
        has_name(workload, wanted, |name| {
            !name.is_empty() && own.contains(&name.to_lowercase())
        })
    };
    let workloads = || project.clusters().flat_map(|state| state.workloads());
    let is_exact = workloads().any(is_whole_name);
    let names: BTreeSet<&str> = workloads()
        .filter(|workload| !is_exact && is_part(workload))
        .map(|workload| workload.subject.name.as_str())
        .collect();
    if names.len() > MAX_NAMES {
        return Err(QueryError::ManyWorkloads {
            name: wanted.to_owned(),
            known: words::some_of(&names, names.len()),
        });
    }
    Ok(move |workload: &Workload| {
        if is_exact {
            is_whole_name(workload)
        } else {
            is_part(workload)
        }
    })
}

fn has_name(workload: &Workload, wanted: &str, is_name: impl Fn(&str) -> bool) -> bool {
    let subject = &workload.subject;
    let is_kind = |kind: &str| {
        kind.eq_ignore_ascii_case(&subject.kind)
            || kind.eq_ignore_ascii_case(&format!("{}s", subject.kind))
            || matches!(
                (kind, &*subject.kind),
                ("deploy", "Deployment") | ("ds", "DaemonSet") | ("sts", "StatefulSet")
            )
    };
    let is_namespace = |name: &str| subject.namespace.as_deref().unwrap_or("default") == name;
    match wanted.split(['/', ' ']).collect::<Vec<_>>()[..] {
        [name] => is_name(name),
        [first, name] => is_name(name) && (is_kind(first) || is_namespace(first)),
        [first, second, name] => {
            is_name(name)
                && ((is_kind(first) && is_namespace(second))
                    || (is_namespace(first) && is_kind(second)))
        }
        _ => false,
    }
}

fn not_found(name: &str, project: &Project) -> QueryError {
    let sources = project.live.applied().map(|(_, entry)| &entry.source);
    let mut releases = sources.filter_map(|source| source.unrendered_release());
    if let Some(release) = releases.find(|release| release.subject.name.contains(name)) {
        return QueryError::ReleaseNotRead {
            release: release.subject.to_string(),
            cause: release.reason.cause(),
        };
    }
    let names = project
        .clusters()
        .flat_map(|state| state.workloads())
        .map(|workload| workload.subject.name.as_str())
        .filter(|known| !known.is_empty());
    match names.max_by(|one, other| {
        strsim::jaro_winkler(name, one).total_cmp(&strsim::jaro_winkler(name, other))
    }) {
        Some(nearest) if strsim::normalized_damerau_levenshtein(name, nearest) < 0.5 => {
            QueryError::NoNearWorkload(name.to_owned())
        }
        Some(nearest) => QueryError::UnknownWorkload {
            name: name.to_owned(),
            nearest: nearest.to_owned(),
        },
        None => QueryError::NoWorkloads,
    }
}

pub(super) fn explain_pod<'a>(
    project: &Project,
    pod: &Pod<'a>,
    cluster: &Cluster<'a>,
    risks: &[Risk<'a>],
) -> Explanation<'a> {
    let mut groups: Vec<PoolGroup<'a>> = Vec::new();
    let mut positions = HashMap::default();
    let mut changes = Vec::new();
    for (class_position, class) in cluster.classes.iter().enumerate() {
        let pool = class.sample();
        let verdict = verdict_within_doubt(cluster, pod, pool);
        let fit = verdict.fit();
        let mut reasons: Vec<_> = verdict
            .obstacles
            .iter()
            .map(|(fit, obstacle)| Reason::new(*fit, obstacle, pool))
            .collect();
        if fit != Fit::No {
            reasons.extend(Reason::in_favour(cluster, pod, pool));
        }
        for risk in risks.iter().filter(|risk| risk.is_on(class_position)) {
            reasons.push(Reason {
                text: format!("but {}", risk.hazard),
                in_pod: Span::default(),
                in_pool: Span::default(),
            });
        }
        // Only nodes share a group.
        let own = (!pool.is_node).then_some(&pool.name);
        let texts: Vec<_> = reasons.iter().map(|reason| reason.text.clone()).collect();
        let position = *positions.entry((own, texts)).or_insert(groups.len());
        if position == groups.len() {
            let mut change = None;
            if fit == Fit::No {
                let advice = Advice::new(project, cluster, pod, pool, &verdict);
                changes.push((
                    advice.cost(),
                    format!("{} (for {})", advice.text(), class.title()),
                ));
                change = Some(advice.text());
            }
            groups.push(PoolGroup {
                pools: Vec::new(),
                fit,
                reasons,
                change,
            });
        }
        groups[position].pools.extend(&class.members);
    }
    sort_by_key(&mut groups, |group| Reverse(group.fit));
    let is_stuck = groups.iter().all(|group| group.fit == Fit::No);
    let smallest = changes
        .into_iter()
        .min_by_key(|(cost, _)| *cost)
        .filter(|_| is_stuck);
    let is_whole = cluster.inventory.is_whole_for(pod.workload);
    // The pool that it is meant for may be one that the inventory lacks, and then any change would be wrong.
    let may_lack_its_pool = is_stuck && !is_whole && !is_meant_for_known_pool(pod, cluster);
    if may_lack_its_pool {
        groups.iter_mut().for_each(|group| group.change = None);
    }
    let advice = "none may be needed, since the cluster may have pools besides these; pass --whole if it has none";
    let smallest = smallest.map(|(_, text)| {
        if may_lack_its_pool {
            advice.to_owned()
        } else {
            text
        }
    });
    Explanation {
        workload: pod.workload,
        place: pod.workload.spans.spec.key,
        cluster: cluster.inventory.name.as_deref(),
        is_whole,
        route: Vec::new(),
        groups,
        caveats: Vec::new(),
        smallest_change: smallest,
    }
}
