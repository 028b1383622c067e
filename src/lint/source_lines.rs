//! Moves findings from rendered text to the lines that the user edits.

use crate::base::secrets::Excerpt;
use crate::base::{Finding, Rule, SourceFile, Span, words};
use crate::project::{Project, Render, SourceMap, at_deployer_of_download, at_editable_place};
use crate::render::SourceQuery;
use crate::rules::{self, Need};

pub fn trace(findings: Vec<Finding>, project: &Project) -> Vec<Finding> {
    let mut findings = trace_once(findings, project);
    findings
        .iter_mut()
        .for_each(|finding| at_deployer_of_download(finding, project));
    // A finding that has moved to its release, or the place of a variable, may now lie in the output of an overlay.
    let spans = findings.iter().flat_map(|finding| {
        finding
            .related
            .iter()
            .map(|(span, _)| *span)
            .chain([finding.span])
            .chain(finding.shared_cause.as_ref().map(|cause| cause.span))
    });
    let sources = SourceMap::new(project, spans.map(SourceQuery::from));
    for finding in &mut findings {
        finding.span = sources.source_of(finding.span);
        if let Some(cause) = &mut finding.shared_cause {
            cause.span = sources.source_of(cause.span);
        }
        for (span, _) in &mut finding.related {
            *span = sources.source_of(*span);
        }
    }
    findings
}

fn trace_once(findings: Vec<Finding>, project: &Project) -> Vec<Finding> {
    let queries = findings.iter().flat_map(|finding| {
        let spans = finding
            .related
            .iter()
            .map(|(span, _)| *span)
            .chain([finding.span]);
        spans.map(|span| query(finding.rule, span))
    });
    let sources = SourceMap::new(project, queries);
    let mut traced = Vec::with_capacity(findings.len());
    for mut finding in findings {
        for (span, _) in &mut finding.related {
            *span = sources.source_of(query(finding.rule, *span));
        }
        let source = sources.source_of(query(finding.rule, finding.span));
        traced.push(match project.render_of(finding.span.file) {
            Some(render) if finding.written_at.is_none() => {
                at_source(finding, source, render, project)
            }
            _ => finding,
        });
    }
    traced
}

fn query(rule: Rule, span: Span) -> SourceQuery {
    SourceQuery {
        span,
        is_about_position: matches!(rule, Rule::MISPLACED_FIELD | Rule::DUPLICATE_KEY),
    }
}

fn at_source(mut finding: Finding, source: Span, render: &Render, project: &Project) -> Finding {
    let rendered = project.workspace.get(finding.span.file);
    let is_same_text =
        project.workspace.get(source.file).slice(source) == rendered.slice(finding.span);
    if !is_same_text && finding.rule != Rule::PARSE_ERROR {
        finding.notes.insert(
            0,
            format!("rendered as `{}`", rendered_text(&rendered, finding.span)),
        );
    }
    add_variables(&mut finding, source, render, project);
    let is_copied = is_same_text
        && render
            .source
            .renderer()
            .is_some_and(|renderer| renderer.copies_text());
    match &mut finding.fix {
        Some(fix) if is_copied && fix.edits.iter().all(|edit| edit.span == finding.span) => {
            for edit in &mut fix.edits {
                edit.span = source;
            }
        }
        _ => finding.fix = None,
    }
    if source.is_empty()
        && render
            .source
            .chart()
            .is_some_and(|chart| !chart.job.set.is_empty())
    {
        finding
            .notes
            .push("the text may come from --set".to_owned());
    }
    finding.renders.extend(render.name.clone());
    finding.span = source;
    let depends_on_use = rules::definition(finding.rule)
        .needs
        .contains(&Need::Inventory);
    at_editable_place(finding, &render.source, depends_on_use, project)
}

/// The variables in a release's values were replaced by the overlay that holds the release.
fn add_variables(finding: &mut Finding, source: Span, render: &Render, project: &Project) {
    let release = render.source.chart().and_then(|chart| chart.declared_at);
    let holder = release.and_then(|span| project.render_of(span.file));
    let Some(renderer) = holder.unwrap_or(render).source.renderer() else {
        return;
    };
    let file = project.workspace.get(source.file);
    for (name, place) in renderer.variables_in(file.slice(source)) {
        finding.related.push((place, format!("{name} is set here")));
    }
}

fn rendered_text(rendered: &SourceFile, span: Span) -> String {
    let Excerpt {
        before,
        marked,
        after,
    } = Excerpt::of(rendered, span);
    words::clip([before, marked, after].concat().trim(), 120)
}
