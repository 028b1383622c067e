//! Turns advice on a pod's fields into advice on the values of its chart.

use crate::base::{Finding, Span};
use crate::kube::{Basis, Workload};
use crate::project::Project;
use crate::rules::edits::new_field;

/// The help names a field of the pod in backticks, and the chart's value takes its place.
pub fn name_values(mut finding: Finding, workload: &Workload, project: &Project) -> Finding {
    let help = finding.help.clone().unwrap_or_default();
    let named: Vec<&str> = ["tolerations", "nodeSelector", "affinity"]
        .into_iter()
        .filter(|field| {
            help.contains(&format!("`{field}`")) || help.contains(&format!("`{field}:"))
        })
        .collect();
    // In a chart of the user's own, the finding points at the very line of the values or of the template.
    let is_elsewhere = || {
        workload.value_paths.is_some()
            || project
                .render_of(finding.span.file)
                .and_then(|render| render.source.chart())
                .is_some_and(|chart| chart.is_copy)
    };
    let pointed_at =
        field_at(finding.span, workload).filter(|field| !named.contains(field) && is_elsewhere());
    if named.is_empty() && pointed_at.is_none() {
        return finding;
    }
    let Some(paths) = project.value_paths(workload) else {
        return finding;
    };
    let template = &paths.template;
    let mut help = help;
    if let Some(defaults) = paths
        .replaced_tolerations
        .as_ref()
        .filter(|_| named.contains(&"tolerations") && workload.spans.tolerations.is_none())
        // A pod with none has lost the default already.
        .filter(|_| !workload.placement.tolerations.is_empty())
    {
        finding.notes.push(format!(
            "a list there replaces the default, so repeat what it needs of {}",
            new_field::flow(defaults)
        ));
    }
    for field in named {
        help = match paths.of(field) {
            Some(path) => help.replace(&format!("`{field}"), &format!("the value `{path}")),
            None if workload.value_paths.is_some()
                && !matches!(workload.basis, Basis::KnownChart { .. }) =>
            {
                format!("{help}, in the form that {template} takes")
            }
            None => format!(
                "{help}; no value of the chart sets `{field}` for this pod, so edit {template}"
            ),
        };
    }
    finding
        .notes
        .extend(pointed_at.map(|field| match paths.of(field) {
            Some(path) => format!("the value for this pod's `{field}` is `{path}`"),
            None => format!("no value of the chart sets this pod's `{field}`, so edit {template}"),
        }));
    finding.help(help)
}

fn field_at(span: Span, workload: &Workload) -> Option<&'static str> {
    let holds =
        |outer: Span| outer.file == span.file && outer.start <= span.start && span.end <= outer.end;
    let placement = &workload.placement;
    if placement
        .tolerations
        .iter()
        .any(|toleration| holds(toleration.span))
    {
        Some("tolerations")
    } else if placement
        .node_selector
        .iter()
        .any(|wanted| holds(wanted.span))
    {
        Some("nodeSelector")
    } else {
        placement
            .required
            .iter()
            .chain(&placement.preferred)
            .any(|term| holds(term.span))
            .then_some("affinity")
    }
}

pub fn names_a_value(help: &str) -> bool {
    help.contains("the value `") || help.contains("no value of the chart")
}
