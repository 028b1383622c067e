//! `split-release`.

use foldhash::HashSet;

use super::context::ClusterContext;
use super::definition::Definition;
use super::explain::aim;
use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule, Span, words};
use crate::facts::{Layers, Reader, assumed_pods};
use crate::kube::{
    Basis, Completeness, Fit, Known, Placement, Requirement, Toleration, TolerationOperator,
    Workload, keys,
};
use crate::project::{Delivery, Project};
use crate::scheduler::Pod;

const RULE: Rule = Rule::new("split-release", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/split-release.md"))
        .superseded_by(&[crate::rules::unschedulable::RULE])
        .on_cluster(check);

/// What the values ask of some of the release's pods.
#[derive(Clone, Copy)]
enum Wish<'w> {
    Selector(&'w Requirement),
    Toleration(&'w Toleration),
}

impl Wish<'_> {
    fn is_in(self, placement: &Placement) -> bool {
        match self {
            Self::Selector(wanted) => placement.requirements().any(|own| {
                (&own.key, own.operator, &own.values)
                    == (&wanted.key, wanted.operator, &wanted.values)
            }),
            Self::Toleration(wanted) => placement
                .tolerations
                .iter()
                .chain(&placement.default_tolerations)
                .any(|own| {
                    let takes_any_value = [own, wanted]
                        .iter()
                        .any(|each| each.operator != Known::Is(TolerationOperator::Equal));
                    own.key().is_empty()
                        || (own.key == wanted.key
                            && (takes_any_value
                                || own.value.is_unknown()
                                || own.value == wanted.value))
                }),
        }
    }

    fn span(self) -> Span {
        match self {
            Self::Selector(wanted) => wanted.span,
            Self::Toleration(wanted) => wanted.place(),
        }
    }
}

fn check(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let stuck: HashSet<usize> = context
        .pod_findings
        .iter()
        .filter(|(_, finding)| finding.rule == super::unschedulable::RULE)
        .map(|(position, _)| *position)
        .collect();
    let (mut findings, mut start) = (Vec::new(), 0);
    for delivery in &context.state.contents.deliveries {
        let positions = start..start + delivery.facts.all::<Workload>().count();
        start = positions.end;
        let pods: Vec<&Pod<'_>> = positions
            .filter(|position| !stuck.contains(position))
            .map(|position| &context.cluster.pods[position])
            .filter(|pod| !pod.workload.is_daemon)
            .collect();
        if pods.len() > 1 {
            let sections = sections_of(delivery, pods[0].workload, context.project);
            findings
                .extend(wishes(&sections).find_map(|wish| split(wish, &sections, &pods, context)));
        }
    }
    findings
}

/// Each map of the user's values that has placement, as a pod of its own.
fn sections_of(delivery: &Delivery, sample: &Workload, project: &Project) -> Vec<Workload> {
    let source = delivery.source.map(|id| &project.live.graph[id].source);
    let of_chart = || Some(source?.chart()?.job.own_values(&project.workspace));
    let Some(values) =
        of_chart().or_else(|| Some(source?.unrendered_release()?.values.values.clone()))
    else {
        return Vec::new();
    };
    let file = project.workspace.get(values.span.file);
    let mut reader = Reader::new(&file, &project.setup.options);
    reader.context.coerces = true;
    let mut sections = assumed_pods(
        &reader,
        &values,
        &sample.subject,
        Basis::Release,
        Layers::Partial,
    );
    // The section of the only chart that a wrapper wraps is the top of its values.
    let job = source
        .and_then(|source| source.chart())
        .map(|chart| &chart.job)
        .filter(|_| !sections.is_empty());
    if let Some([wrapped]) = job
        .map(|job| job.dependency_paths(&project.workspace))
        .as_deref()
        && delivery.facts.all::<Workload>().all(|pod| {
            pod.subject
                .template
                .as_ref()
                .is_none_or(|template| template.contains("/charts/"))
        })
    {
        sections
            .iter_mut()
            .for_each(|section| drop(section.part.take_if(|part| part == wrapped)));
    }
    sections
}

/// A component may need a node's hardware, name or zone for itself alone.
fn wishes(sections: &[Workload]) -> impl Iterator<Item = Wish<'_>> {
    let is_of_pool = |wanted: &&Requirement| {
        let is_of_node =
            keys::is_set_on_every_node(&wanted.key) && !wanted.key.starts_with(keys::ROLE_PREFIX);
        wanted.needs_label()
            && !wanted.is_unknown()
            && !is_of_node
            && !keys::is_about_hardware(&wanted.to_string())
    };
    let selectors = sections
        .iter()
        .flat_map(|section| aim::aims(&section.placement))
        .filter(is_of_pool);
    let has_aim = sections
        .iter()
        .any(|section| aim::has_aim(&section.placement));
    let is_of_pool = |own: &&Toleration| {
        own.is_certain()
            && own.seconds.is_none()
            && !own.key().is_empty()
            && !keys::is_transient(own.key())
            && !keys::is_control_plane(own.key())
            && !keys::is_about_hardware(own.key())
    };
    let tolerations = sections
        .iter()
        .filter(move |_| !has_aim)
        .flat_map(|section| &section.placement.tolerations)
        .filter(is_of_pool);
    selectors
        .map(Wish::Selector)
        .chain(tolerations.map(Wish::Toleration))
}

fn split(
    wish: Wish<'_>,
    sections: &[Workload],
    pods: &[&Pod<'_>],
    context: &ClusterContext<'_, '_>,
) -> Option<Finding> {
    let (placed, mut left): (Vec<&Pod<'_>>, Vec<&Pod<'_>>) = pods
        .iter()
        .partition(|pod| wish.is_in(&pod.workload.placement));
    let first = *placed.first()?;
    left.retain(|pod| {
        pod.workload.role == Completeness::Whole
            && !aim::has_aim(pod.placement)
            && is_apart(pod, first, wish, context)
    });
    let mut confidence = confidence(wish, sections, placed.len(), &left)?;
    let what = match wish {
        Wish::Selector(wanted) => format!("selects {wanted}"),
        Wish::Toleration(wanted) => format!("tolerates {wanted}"),
    };
    let titles = left.iter().map(|pod| {
        pod.workload
            .part
            .as_ref()
            .filter(|_| pod.workload.is_inferred())
            .map_or(pod.workload.title(), ToString::to_string)
    });
    let titles: Vec<String> = titles.collect();
    let message = format!(
        "the release {what}, but {} {} not",
        words::some_of(&titles, titles.len()),
        if left.len() == 1 { "does" } else { "do" }
    );
    let mut finding = Finding::new(RULE, wish.span(), message)
        .label(format!(
            "reaches only {}",
            words::counted(placed.len(), "workload")
        ))
        .causes(&titles)
        .help(help(wish, first.workload, &left, context.project));
    if let Some((assumption, limit)) = left.iter().find_map(|pod| pod.workload.basis.assumption()) {
        (finding, confidence) = (finding.note(assumption), confidence.min(limit));
    }
    Some(finding.no_surer_than(confidence))
}

/// With known pools, a missing toleration is for `unschedulable` to judge.
fn is_apart(
    pod: &Pod<'_>,
    placed: &Pod<'_>,
    wish: Wish<'_>,
    context: &ClusterContext<'_, '_>,
) -> bool {
    let cluster = context.cluster;
    let can_stray = || {
        cluster
            .usable(pod)
            .any(|class| cluster.judge(placed, class.sample()).fit() == Fit::No)
    };
    match wish {
        Wish::Selector(_) => !cluster.inventory.is_whole || can_stray(),
        Wish::Toleration(_) => cluster.inventory.pools.is_empty(),
    }
}

/// How evident it is that the wish is meant for the whole release.
fn confidence(
    wish: Wish<'_>,
    sections: &[Workload],
    placed: usize,
    left: &[&Pod<'_>],
) -> Option<Confidence> {
    let asking: Vec<&Workload> = sections
        .iter()
        .filter(|section| wish.is_in(&section.placement))
        .collect();
    let is_global = asking
        .iter()
        .any(|section| section.part.as_deref() == Some("global"));
    let at_top = asking.iter().find(|section| section.part.is_none());
    let is_for_most = asking.len() > 1 && placed >= left.len() * 2;
    let is_dedicated = matches!(wish, Wish::Selector(_))
        && at_top.is_some_and(|section| !section.placement.tolerations.is_empty());
    let is_evident = is_global || is_for_most || is_dedicated;
    (!left.is_empty() && (is_evident || at_top.is_some())).then_some(if is_evident {
        Confidence::Likely
    } else {
        Confidence::Guess
    })
}

fn help(wish: Wish<'_>, placed: &Workload, left: &[&Pod<'_>], project: &Project) -> String {
    let is_in_selector = |wanted: &Requirement| {
        placed
            .placement
            .node_selector
            .iter()
            .any(|own| own.key == wanted.key)
    };
    let mut fields = match wish {
        Wish::Selector(wanted) => vec![if is_in_selector(wanted) {
            "nodeSelector"
        } else {
            "affinity"
        }],
        Wish::Toleration(_) => Vec::new(),
    };
    fields.extend((!placed.placement.tolerations.is_empty()).then_some("tolerations"));
    let (mut values, mut templates) = (Vec::new(), Vec::new());
    for paths in left
        .iter()
        .filter_map(|pod| project.value_paths(pod.workload))
    {
        for field in &fields {
            let (list, item) = match paths.of(field) {
                Some(path) => (&mut values, format!("`{path}`")),
                None => (&mut templates, paths.template.clone()),
            };
            list.extend((!list.contains(&item)).then_some(item));
        }
    }
    let set = (!values.is_empty()).then(|| format!("set {} in the same way", values.join(", ")));
    let edit = (!templates.is_empty())
        .then(|| format!("edit {}, which no value places", templates.join(", ")));
    set.into_iter()
        .chain(edit)
        .reduce(|set, edit| format!("{set}, and {edit}"))
        .unwrap_or("give those pods the same placement".to_owned())
}
