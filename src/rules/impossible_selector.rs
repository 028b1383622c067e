//! `impossible-selector`.

use foldhash::HashMap;

use super::context::{Cause, PodContext, PodScope};
use super::definition::Definition;
use crate::base::rule::Confidence;
use crate::base::{Finding, Rule};
use crate::kube::{Fit, NodeSelectorTerm, Operator, Requirement, keys, satisfiable};

pub const RULE: Rule = Rule::IMPOSSIBLE_SELECTOR;

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/impossible-selector.md"))
        .superseded_by(&[crate::rules::invalid_toleration::RULE])
        .on_pods(PodScope::NotKnownUnschedulable, check);

type ByKey<'a> = HashMap<&'a str, Vec<&'a Requirement>>;

fn by_key<'a>(requirements: impl IntoIterator<Item = &'a Requirement>) -> ByKey<'a> {
    let mut groups = ByKey::default();
    for wanted in requirements {
        if !wanted.is_unknown() {
            groups.entry(&wanted.key).or_default().push(wanted);
        }
    }
    groups
}

/// The requirements on one key that no node can meet together. For a term with none, that is the empty list.
fn contradiction<'a>(
    selector: &ByKey<'a>,
    term: &'a NodeSelectorTerm,
) -> Option<Vec<&'a Requirement>> {
    if term.requirements.is_empty() {
        return Some(Vec::new());
    }
    let mut unchecked = by_key(&term.requirements);
    for wanted in &term.requirements {
        let key = wanted.key.as_str();
        let Some(in_term) = unchecked.remove(key) else {
            continue;
        };
        let mut same_key = selector.get(key).cloned().unwrap_or_default();
        same_key.extend(in_term);
        if satisfiable(&same_key) == Fit::No {
            return Some(same_key);
        }
    }
    None
}

/// Two labels that different platforms or provisioners set, and that no known pool has both of.
fn of_different_makers<'a>(
    requirements: &[&'a Requirement],
    context: &PodContext<'_, '_>,
) -> Option<[&'a Requirement; 2]> {
    let needed: Vec<&Requirement> = requirements
        .iter()
        .copied()
        .filter(|wanted| wanted.needs_label() && keys::is_platform_label(&wanted.key))
        .collect();
    let has_both = |pair: &[&Requirement; 2]| {
        let mut pools = context
            .cluster
            .inventory
            .pools
            .iter()
            .chain(context.shared.spare_pools);
        pools.any(|pool| pair.iter().all(|wanted| pool.mentions_label(&wanted.key)))
    };
    let pairs = needed
        .iter()
        .enumerate()
        .flat_map(|(at, one)| needed[at + 1..].iter().map(move |other| [*one, *other]));
    pairs
        .filter(|[one, other]| keys::exclude_each_other(&one.key, &other.key))
        .find(|pair| !has_both(pair))
}

fn check_makers(context: &mut PodContext<'_, '_>) {
    let placement = context.pod.placement;
    let pair_with = |term: &'_ [Requirement]| {
        let pair = of_different_makers(
            &placement
                .node_selector
                .iter()
                .chain(term)
                .collect::<Vec<_>>(),
            context,
        )?;
        Some(pair.map(Requirement::clone))
    };
    let in_every_term = || {
        placement
            .required
            .iter()
            .map(|term| pair_with(&term.requirements))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .next()
    };
    let Some([one, other]) = pair_with(&[]).or_else(in_every_term) else {
        return;
    };
    let finding = Finding::new(RULE, other.span, format!("no node can match the selectors of {}", context.pod.workload.title()))
        .label(format!("needs {other}"))
        .related(one.span, format!("also needs {one}"))
        .note("these labels are set by different provisioners or clouds, so a node has both only if you have added one")
        .help("remove one of them; for either-or, write two terms of node affinity");
    context.report(finding.no_surer_than(Confidence::Likely));
    context.explain(Cause::NoPool);
}

fn check(context: &mut PodContext<'_, '_>) {
    check_contradictions(context);
    if !context.is_known_to_be_stuck() {
        check_makers(context);
    }
}

fn check_contradictions(context: &mut PodContext<'_, '_>) {
    let placement = context.pod.placement;
    let Some(first_term) = placement.required.first() else {
        return;
    };
    let selector = by_key(placement.node_selector.iter().chain(context.pod.node_name));
    let Some(dead) = placement
        .required
        .iter()
        .map(|term| contradiction(&selector, term))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let finding = |span| {
        Finding::new(
            RULE,
            span,
            format!(
                "no node can match the selectors of {}",
                context.pod.workload.title()
            ),
        )
    };
    let lacks_number = |wanted: &&&Requirement| {
        matches!(wanted.operator, Operator::Gt | Operator::Lt)
            && !wanted.has_unknown_values
            && wanted.bound().is_none()
    };
    let mut finding = match (dead[0].iter().find(lacks_number), dead[0].split_last()) {
        (Some(wanted), _) => finding(wanted.value_span)
            .label("is not a whole number")
            .help("compare with a number, or use In"),
        (None, Some((last, others))) => {
            let finding = others
                .iter()
                .take(3)
                .fold(finding(last.span), |finding, other| {
                    finding.related(other.span, format!("also needs {other}"))
                });
            finding
                .label(format!("needs {last}"))
                .help("remove one of them; for either-or, list both values in one `In`, or write two terms")
        }
        (None, None) => finding(first_term.span)
            .label("an empty term matches no node")
            .help("add `matchExpressions`, or remove the required affinity"),
    };
    if dead.len() > 1 {
        finding = finding.note("its other terms match no node either");
    }
    context.report(finding);
    context.explain(Cause::NoPool);
}
