//! `unplaceable-pod`.

use super::definition::Definition;
use crate::base::parallel::{self, Batch};
use crate::base::{Finding, Level, Rule};
use crate::deploy::{ChartUse, Source};
use crate::project::Project;
use crate::render::helm::PodTemplate;

const RULE: Rule = Rule::new("unplaceable-pod", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/unplaceable-pod.md")).on_project(check);

/// The pods of a release are left to `split-release`, which knows what the release asks for.
fn check(project: &Project) -> Vec<Finding> {
    let sources = project.live.applied().map(|(_, entry)| &*entry.source);
    let is_named = |chart: &ChartUse| project.setup.inputs.named.contains(&chart.job.chart);
    // The publisher of a chart lists renders to switch more templates on.
    let is_published = |chart: &&ChartUse| {
        chart.job.name.is_none() || (chart.declared_at.is_none() && is_named(chart))
    };
    let charts: Vec<(&Source, &ChartUse)> = sources
        .filter_map(|source| Some((source, source.chart().filter(is_published)?)))
        .collect();
    let of_chart = |(source, chart): (&Source, &ChartUse)| {
        let is_named = source.is_named || is_named(chart);
        let templates = PodTemplate::all_of(&chart.job, &project.workspace).into_iter();
        let findings = templates.filter_map(|template| finding(&template, is_named));
        findings.collect::<Vec<_>>()
    };
    let by_chart = parallel::map(charts, Batch::AtLeast(1), of_chart);
    by_chart.into_iter().flatten().collect()
}

fn finding(template: &PodTemplate, is_named: bool) -> Option<Finding> {
    let matters = |field: &&&str| match **field {
        "tolerations" => !template.tolerates_everything,
        _ => template.kind != "DaemonSet",
    };
    let fields: Vec<&&str> = template.lacks.iter().filter(matters).collect();
    // `helm create` writes a test with no placement, so nearly every chart has one.
    if fields.is_empty() || (template.is_test && !is_named) {
        return None;
    }
    let listed = fields
        .iter()
        .map(|field| format!("`{field}`"))
        .collect::<Vec<_>>()
        .join(" or ");
    let what = if template.is_hook {
        "hook"
    } else {
        template.kind
    };
    let harm = if *fields[0] == "tolerations" {
        "it stays Pending in a cluster where every pool is tainted"
    } else {
        "it cannot be sent to the nodes that the rest of the release is sent to"
    };
    let prints = fields
        .iter()
        .map(|field| format!("`{field}: {{{{ toJson .Values.{field} }}}}`"))
        .collect::<Vec<_>>()
        .join(" and ");
    let finding = Finding::new(
        RULE,
        template.span,
        format!(
            "no value can give this {what} {listed}, though other templates of the chart have such a value"
        ),
    );
    let impact = if is_named && !template.is_test {
        Level::Error
    } else {
        Level::Note
    };
    Some(
        finding
            .label("its pod takes no placement from the values")
            .note(harm)
            .causes(fields)
            .help(format!("add lines such as {prints} to its pod spec"))
            .impact(impact),
    )
}
