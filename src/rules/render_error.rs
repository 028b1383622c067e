//! `render-error`.

use std::cmp::Reverse;
use std::path::Path;

use tiny_sort::stable::sort_by_key;

use super::definition::{Definition, Need};
use super::unchecked;
use crate::base::{Finding, Level, Rule, SortedMap, words};
use crate::project::{Project, at_editable_place};
use crate::render::Failure;

const RULE: Rule = Rule::RENDER_ERROR;

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/render-error.md"))
        .needs(&[Need::EveryFile])
        .on_project(check);

/// What gives one finding, however many renders it fails.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SharedFailure<'p> {
    MissingProgram(&'p str),
    BrokenChart(&'p Path, &'p str),
}

pub fn is_failed_download(finding: &Finding) -> bool {
    finding.rule == RULE && finding.label == Failure::NOT_DOWNLOADED
}

pub fn is_only_of_generator(finding: &Finding) -> bool {
    finding.rule == RULE && finding.label == Failure::GENERATOR_LEFT_OUT
}

/// With `unchecked` on, that rule reports these.
fn failed_downloads(project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for release in project.unrendered_releases() {
        if let Some(fault) = release.download_fault
            && !project.setup.selection.is_on(unchecked::DEFINITION.rule)
        {
            let failure = Failure::of_download("its chart", fault, release.span);
            let finding = failure
                .finding(&release.subject.to_string())
                .impact(Level::Warning);
            findings.push(Finding {
                subject: Some(release.subject.clone()),
                ..finding
            });
        }
    }
    findings
}

fn check(project: &Project) -> Vec<Finding> {
    let mut findings = failed_downloads(project);
    for release in project
        .renders()
        .flat_map(|render| &render.missing)
        .filter(|_| project.setup.request.strict)
    {
        let message = format!(
            "{} was rendered without its dependency {}",
            release.subject,
            release.values.prefix.trim_end_matches('.')
        );
        findings.push(
            Finding::new(RULE, release.span, message)
                .label("a dependency has not been downloaded")
                .help("pass --fetch, or run `helm dependency build` first"),
        );
    }
    let mut by_cause: SortedMap<SharedFailure<'_>, Vec<Finding>> = SortedMap::default();
    for (source, failure) in project.failed_renders() {
        let noun = source.renderer().map_or("", |renderer| renderer.noun());
        let what = format!("the {noun} {}", source.title(&project.workspace));
        let is_wanted = source.is_named || project.setup.request.strict;
        let level = match (is_wanted, failure.is_download) {
            (true, _) => Level::Error,
            (false, true) => Level::Warning,
            (false, false) => Level::Note,
        };
        let finding = failure.finding(&what).impact(level);
        let is_rest_checked = project
            .renders()
            .any(|render| render.source.is_remainder && render.source.path == source.path);
        let finding = if is_rest_checked {
            finding.note("the parts that can be built without it were built and checked")
        } else {
            finding
        };
        let finding = at_editable_place(finding, source, true, project);
        let cause = match (&failure.missing_program, source.chart()) {
            (Some(program), _) => SharedFailure::MissingProgram(program),
            (None, Some(chart)) if chart.declared_at.is_some() => {
                SharedFailure::BrokenChart(&chart.job.chart, &failure.cause)
            }
            (None, _) => {
                findings.push(finding);
                continue;
            }
        };
        by_cause.entry(cause).or_default().push(finding);
    }
    for mut same in by_cause.into_values() {
        sort_by_key(&mut same, |finding| Reverse(finding.level()));
        let first = same.swap_remove(0);
        findings.push(match same.len() {
            0 => first,
            more => first.note(format!(
                "the same goes for {}",
                words::counted(more, "more render")
            )),
        });
    }
    findings
}
