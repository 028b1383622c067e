//! A finding in someone else's chart or base belongs at the file that deploys it, which the user can edit.

use std::path::Path;

use super::loaded::Project;
use crate::base::{Finding, Level, Span};
use crate::deploy::Source;
use crate::files::cache;

/// `depends_on_use` says that the finding comes from how the source is deployed, and not from its text alone.
pub fn at_editable_place(
    mut finding: Finding,
    source: &Source,
    depends_on_use: bool,
    project: &Project,
) -> Finding {
    let file = project.workspace.get(finding.span.file);
    // Someone else's style is not the user's concern, but what breaks the deployment is.
    let is_concern = depends_on_use || finding.level() == Level::Error;
    let is_copy = source
        .chart()
        .is_some_and(|chart| chart.is_copy && file.path.starts_with(&chart.job.chart));
    let is_foreign = is_packed(&file.path)
        || cache::holds(&file.path)
        || (is_copy && depends_on_use)
        || (is_concern && project.setup.is_excluded(&file.path));
    let Some(place) = editable_place(source, project).filter(|_| is_foreign) else {
        return finding;
    };
    finding
        .related
        .insert(0, (finding.span, "it is written here".to_owned()));
    finding.written_at = Some(finding.span);
    finding.span = place;
    finding.fix = None;
    finding
}

/// A finding that still lies in a download goes to the nearest of the user's own deployers that leads there.
pub fn at_deployer_of_download(finding: &mut Finding, project: &Project) {
    let (graph, workspace) = (&project.live.graph, &project.workspace);
    let Some(download) = cache::entry_holding(&workspace.get(finding.span.file).path) else {
        return;
    };
    let sources = project
        .live
        .applied()
        .filter(|(_, entry)| entry.source.path.starts_with(&download));
    let mut deployers = sources
        .flat_map(|(id, _)| graph.chain_of(id))
        .map(|id| graph[id].span);
    // No deployer leads to a shared inventory, which the config names.
    let config = || {
        Some(Span::whole_file(
            workspace.read(project.setup.config.file.as_ref()?).ok()?.id,
        ))
    };
    if let Some(place) = deployers
        .find(|span| !cache::holds(&workspace.get(span.file).path))
        .or_else(config)
    {
        finding
            .related
            .insert(0, (finding.span, "it is written here".to_owned()));
        finding.written_at.get_or_insert(finding.span);
        finding.span = place;
    }
    finding.fix = None;
}

fn is_packed(path: &Path) -> bool {
    path.ancestors().skip(1).any(|holder| {
        holder
            .extension()
            .is_some_and(|extension| extension == "tgz")
    })
}

/// The release, or else the last values file, or else the source's own file.
fn editable_place(source: &Source, project: &Project) -> Option<Span> {
    let mut files = Vec::new();
    if let Some(chart) = source.chart() {
        if chart.declared_at.is_some() {
            return chart.declared_at;
        }
        files.extend(chart.job.value_files.iter().rev().cloned());
        files.push(chart.job.chart.join("values.yaml"));
    }
    files.push(source.path.clone());
    let own = files.iter().filter(|path| !project.setup.is_excluded(path));
    own.filter_map(|path| project.workspace.read(path).ok())
        .map(|file| Span::whole_file(file.id))
        .next()
}
