//! The Helm source of an Argo CD Application.
//!
//! The version of Helm, credentials, and the skipping of CRDs, tests and schemas cannot affect placement.

use std::path::{Path, PathBuf};

use tiny_sort::stable::sort_by_key;

use super::source::revision_of;
use crate::deploy::missing::Missing;
use crate::deploy::{DeployContext, Release};
use crate::files::cache;
use crate::render::helm::fetch::Choice;
use crate::render::helm::{Assignment, RemoteChart, Typing};
use crate::syntax::Value;
use crate::syntax::substring::{parse_string, substring};

/// Gives `release` all that `source`, which is one of those of `application`, says under `helm`.
pub fn configure(
    release: &mut Release,
    source: &Value,
    application: &Value,
    context: &DeployContext<'_>,
) {
    release.set_capabilities(source.at("helm.kubeVersion"), source.at("helm.apiVersions"));
    let mut lists = Vec::new();
    for written in source.each("helm.valueFiles[]") {
        let is_pattern = written
            .raw()
            .is_some_and(|text| text.contains(['*', '?', '[']));
        lists.push((
            is_pattern,
            values_files(release, written, source, application, context),
        ));
    }
    // A file that is named keeps its place, even if a pattern matches it too.
    let is_named = |path: &PathBuf| {
        lists
            .iter()
            .any(|(is_pattern, files)| !is_pattern && files.contains(path))
    };
    for (is_pattern, files) in &lists {
        for path in files.iter().filter(|path| !is_pattern || !is_named(path)) {
            release.add_file(Some(path.clone()), context);
        }
    }
    if let Some(values) = source.at("helm.valuesObject") {
        release.add_values(Some(values.clone()));
    } else if let Some(text) = source.at("helm.values").filter(|text| !text.is_empty()) {
        release.add_values(parse_string(&context.workspace.get(text.span.file), text));
    }
    let mut parameters = source.each("helm.parameters[]");
    // Helm applies `--set-string` after `--set`.
    sort_by_key(&mut parameters, |parameter| {
        parameter.field_is_true("forceString")
    });
    for parameter in parameters {
        if let (Some(path), Some(value)) = (parameter.get("name"), parameter.get("value")) {
            let typing = if parameter.field_is_true("forceString") {
                Typing::String
            } else {
                Typing::Guessed
            };
            release
                .assignments
                .push(Assignment::new(path, value, typing));
        }
    }
    let from_files = source.each("helm.fileParameters[].name");
    release
        .assignments
        .extend(from_files.into_iter().map(Assignment::unknown));
}

fn values_files(
    release: &mut Release,
    written: &Value,
    source: &Value,
    application: &Value,
    context: &DeployContext<'_>,
) -> Vec<PathBuf> {
    let text = written.raw().unwrap_or_default();
    let may_be_missing = source.field_is_true("helm.ignoreMissingValueFiles");
    let from_root = |path: &str| substring(written, path.trim_start_matches('/'));
    let lent = text.strip_prefix('$').and_then(|rest| rest.split_once('/'));
    let sources = application.each("spec.sources[]");
    let lender = lent.and_then(|(name, _)| {
        sources
            .iter()
            .find(|source| source.text_at("ref") == Some(name))
    });
    if let Some(((_, path), lender)) = lent.zip(lender) {
        let url = lender.text_at("repoURL");
        let from = |root: PathBuf| DeployContext {
            root,
            ..DeployContext::new(
                context.deployer,
                context.holder,
                context.referents,
                context.setup,
                context.workspace,
            )
        };
        let own = from(context.own_root.clone());
        let is_here = own
            .files_at(&own.root, path)
            .is_some_and(|files| !files.is_empty());
        let seems_own =
            || is_here || may_be_missing || Missing::in_source(written, path, None, &own).is_some();
        let is_own = context.is_own_repository(url).unwrap_or_else(seems_own);
        let other = || {
            context
                .other_repository(url?, revision_of(lender))
                .ok()?
                .map(from)
        };
        if let Some(lent) = if is_own { Some(own) } else { other() } {
            return release.files_named(&from_root(path), &lent.root, may_be_missing, &lent);
        }
    } else if let Some(chart) = release.chart_folder().map(Path::to_owned) {
        let is_in_git = source.get("chart").is_none();
        if cache::holds(&chart) && !context.is_in_other_repository() {
            let path = chart.join(text.trim_start_matches('/'));
            if context.workspace.is_inside(&path, &chart) {
                return vec![path];
            }
            if may_be_missing && written.text().is_some() && !text.contains([':', '*']) {
                return Vec::new();
            }
        } else if text.starts_with('/') && is_in_git {
            return release.files_named(&from_root(text), &context.root, may_be_missing, context);
        } else if release.is_copy()
            && let Some(path) = context
                .inside(&chart, text)
                .or_else(|| context.inside(&context.root, text))
        {
            return vec![path];
        } else {
            return release.files_named(written, &chart, may_be_missing, context);
        }
    }
    release.lacks_values();
    Vec::new()
}

/// Argo CD writes an OCI repository without its scheme.
pub fn remote_chart(source: &Value, name: &str) -> Option<RemoteChart> {
    let url = source.text_at("repoURL")?;
    Some(RemoteChart {
        repository: if url.contains("://") {
            url.to_owned()
        } else {
            format!("oci://{url}")
        },
        name: name.to_owned(),
        choice: Choice::Range,
        version: source
            .get("targetRevision")
            .and_then(Value::raw)
            .unwrap_or_default()
            .to_owned(),
    })
}
