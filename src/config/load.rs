//! Finds and reads the config.

use std::path::{Path, PathBuf};

use super::policies::Policy;
use super::render_patterns;
use super::settings::Settings;
use super::validate::{Fault, Validator};
use crate::base::{Rule, Span};
use crate::files::remotes::RemotePath;
use crate::files::{ReadError, Workspace, paths};
use crate::syntax::{Region, yaml};

pub const CONFIG_NAMES: [&str; 2] = [".taintlint.yaml", ".taintlint.yml"];

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot read the config {name}: {cause}")]
    Unreadable { name: String, cause: ReadError },
    #[error("{place}: {fault}")]
    Invalid {
        place: String,
        span: Span,
        fault: Fault,
    },
}

impl ConfigError {
    pub fn at(span: Span, fault: Fault, workspace: &Workspace) -> Self {
        let file = workspace.get(span.file);
        Self::Invalid {
            place: format!("{}:{}", file.name, file.line_of(span.start as usize)),
            span,
            fault,
        }
    }
}

#[derive(Default)]
pub struct Config {
    pub file: Option<PathBuf>,
    pub settings: Settings,
    pub folder: PathBuf,
    /// As it is written.
    pub text: String,
    /// Where each entry of `ignore` is written.
    pub ignore_spans: Vec<Span>,
    pub policies: Vec<Policy>,
    /// Each entry of a cluster's `paths`, and where it is written.
    pub cluster_paths: Vec<(Span, String)>,
}

impl Config {
    /// Reads the named file, or else the one nearest to the first of the folders that has one.
    pub fn find(
        named: Option<&Path>,
        folders: &[&Path],
        rules: &[Rule],
        workspace: &Workspace,
    ) -> Result<Self, ConfigError> {
        let path = match named {
            Some(path) => Some(workspace.absolute(path)),
            None => folders
                .iter()
                .find_map(|folder| workspace.nearest(&CONFIG_NAMES, folder)),
        };
        match path {
            Some(path) => Self::read(&path, rules, workspace),
            None => Ok(Self::empty(&workspace.working_folder)),
        }
    }

    /// A path in another repository stays as it is written.
    pub fn path(&self, written: &str) -> PathBuf {
        if RemotePath::parse(written).is_some() {
            return written.into();
        }
        paths::normalize(&self.folder.join(written))
    }

    pub fn paths(&self, written: &[String]) -> Vec<PathBuf> {
        written.iter().map(|path| self.path(path)).collect()
    }

    fn empty(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    fn read(path: &Path, rules: &[Rule], workspace: &Workspace) -> Result<Self, ConfigError> {
        let file = workspace
            .read(path)
            .map_err(|cause| ConfigError::Unreadable {
                name: workspace.name_of(path),
                cause,
            })?;
        let invalid = |span: Span, fault| ConfigError::at(span, fault, workspace);
        let tree = yaml::parse_first(Region::of(&file))
            .map_err(|error| invalid(error.span, Fault::Syntax(error.message)))?;
        let Some(tree) = tree else {
            return Ok(Self {
                file: Some(path.to_owned()),
                ..Self::empty(file.folder())
            });
        };
        let mut settings: Settings =
            yaml_serde::from_str(&file.text).map_err(|error| ConfigError::Invalid {
                place: error.location().map_or(file.name.clone(), |location| {
                    format!("{}:{}", file.name, location.line())
                }),
                span: error
                    .location()
                    .and_then(|location| file.line_span(location.line()))
                    .unwrap_or(Span::whole_file(file.id)),
                fault: Fault::Syntax(with_suggestion(&error)),
            })?;
        let validator = Validator {
            tree: &tree,
            folder: file.folder(),
            rules,
            workspace,
        };
        validator
            .validate()
            .map_err(|(span, fault)| invalid(span, fault))?;
        let mut renders = Vec::new();
        for (render, entry) in settings.renders.iter().zip(tree.each("renders[]")) {
            let expanded = render_patterns::expand(render, file.folder(), workspace);
            if expanded.is_empty() {
                let span = entry.get("chart").unwrap_or(entry).span;
                return Err(invalid(span, Fault::NoSuchCharts(render.chart.clone())));
            }
            renders.extend(expanded);
        }
        settings.renders = renders;
        let ignore_spans = tree
            .each("ignore[]")
            .iter()
            .map(|entry| entry.span)
            .collect();
        let cluster_paths = validator.texts(&["clusters[].paths"]).into_iter();
        let policies = Policy::all_in(&settings.policies, &tree, file.folder())
            .map_err(|(span, fault)| invalid(span, fault))?;
        Ok(Self {
            file: Some(path.to_owned()),
            policies,
            cluster_paths: cluster_paths
                .map(|(span, pattern)| (span, pattern.to_owned()))
                .collect(),
            settings,
            folder: file.folder().to_owned(),
            text: file.text.clone(),
            ignore_spans,
        })
    }
}

/// For an unknown name, serde lists the ones that it knows, and the nearest of them is the suggestion.
fn with_suggestion(error: &yaml_serde::Error) -> String {
    let text = error.to_string();
    let text = text.split(" at line ").next().unwrap_or_default();
    let mut names = text.split('`').skip(1).step_by(2);
    let Some(written) = names.next().filter(|_| text.contains("unknown ")) else {
        return text.to_owned();
    };
    let likenesses = names.map(|name| (strsim::jaro_winkler(written, name), name));
    match likenesses.max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((likeness, name)) if likeness > 0.8 => {
            format!(
                "{}; did you mean `{name}`?",
                text.split(", expected").next().unwrap_or(text)
            )
        }
        _ => text.to_owned(),
    }
}
