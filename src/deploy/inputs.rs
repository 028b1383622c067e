//! The files and charts that the paths of a request lead to.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tiny_sort::stable::sort_by;

use super::error::SetupError;
use crate::base::Gap;
use crate::files::{self, Globs, Workspace, paths};

#[derive(Default)]
pub struct Inputs {
    /// Sorted by their bytes.
    pub files: Vec<PathBuf>,
    /// The folders of charts that are no other chart's subchart.
    pub charts: BTreeSet<PathBuf>,
    /// The folders of `charts`, for a quick look-up by bytes.
    chart_folders: HashSet<OsString>,
    /// The paths as the user gave them, made absolute.
    pub named: Vec<PathBuf>,
    /// The same, for a look-up. An earlier state names each file that a change has moved into the paths.
    sorted_named: BTreeSet<PathBuf>,
    pub gaps: Vec<Gap>,
    /// Each link to a folder that is read under its own name, with that folder.
    pub folder_links: Vec<(PathBuf, PathBuf)>,
    /// The top of a repository, if that is given. To give it is to ask for no chart or overlay in particular.
    whole_repository: Option<PathBuf>,
}

impl Inputs {
    pub fn find(
        given: &[PathBuf],
        excludes: &Globs,
        workspace: &Workspace,
    ) -> Result<Self, SetupError> {
        let mut inputs = Self::default();
        for each in given {
            let path = if each.as_os_str() == "-" {
                standard_input(workspace)?
            } else {
                workspace.absolute(each)
            };
            if workspace.is_folder(&path) {
                inputs.add_folder(&path, each, excludes, workspace)?;
            } else if workspace.cached(&path).is_some() || workspace.exists(&path) {
                inputs.files.push(path.clone());
            } else {
                return Err(SetupError::MissingPath(each.display().to_string()));
            }
            inputs.charts.extend(chart_around(&path, workspace));
            if path == workspace.working_folder && workspace.exists(&path.join(".git")) {
                inputs.whole_repository = Some(path.clone());
            }
            inputs.sorted_named.insert(path.clone());
            inputs.named.push(path);
        }
        sort_by(&mut inputs.files, |one, other| {
            one.as_os_str().cmp(other.as_os_str())
        });
        inputs
            .files
            .dedup_by(|one, other| one.as_os_str() == other.as_os_str());
        let descriptions = inputs
            .files
            .iter()
            .filter(|file| paths::file_name(file) == "Chart.yaml");
        inputs.charts.extend(
            descriptions
                .filter_map(|file| file.parent())
                .map(Path::to_owned),
        );
        let all_charts = inputs.charts.clone();
        inputs.charts.retain(|folder| {
            !parent_chart(folder).is_some_and(|parent| all_charts.contains(parent))
        });
        inputs.chart_folders = inputs
            .charts
            .iter()
            .map(|folder| folder.as_os_str().to_owned())
            .collect();
        Ok(inputs)
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        given: &Path,
        excludes: &Globs,
        workspace: &Workspace,
    ) -> Result<(), SetupError> {
        let none = Globs::default();
        let walk = files::walk(
            folder,
            if excludes.matches(folder) {
                &none
            } else {
                excludes
            },
            workspace,
        );
        if walk.files.is_empty() {
            let name = given.display().to_string();
            return Err(match walk.skipped.iter().find(|(path, _)| path == folder) {
                Some((_, cause)) => SetupError::SkippedFolder(name, cause.to_string()),
                None => SetupError::NothingToRead(name),
            });
        }
        self.files.extend(walk.files);
        self.folder_links.extend(walk.folder_links);
        for (path, reason) in walk.skipped {
            self.gaps.push(reason.in_file(workspace.name_of(&path)));
        }
        Ok(())
    }

    /// The chart that holds the file.
    pub fn chart_of<'p>(&self, file: &'p Path) -> Option<&'p Path> {
        if self.charts.is_empty() {
            return None;
        }
        file.ancestors()
            .skip(1)
            .find(|folder| self.chart_folders.contains(folder.as_os_str()))
    }

    /// Whether the file is a template of a chart or of its subcharts.
    pub fn is_template(&self, file: &Path) -> bool {
        let inside = self
            .chart_of(file)
            .and_then(|chart| file.strip_prefix(chart).ok());
        inside.is_some_and(|inside| inside.iter().any(|part| part == "templates"))
    }

    /// Whether the user gave the folder, or a file in it, and not just a folder above.
    pub fn is_named(&self, folder: &Path) -> bool {
        let from_folder = self.sorted_named.range(folder.to_owned()..);
        from_folder
            .take_while(|path| path.starts_with(folder))
            .any(|path| Some(path) != self.whole_repository.as_ref())
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.files
            .binary_search_by(|file| file.as_os_str().cmp(path.as_os_str()))
            .is_ok()
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.named_above(path).next().is_some()
    }

    /// The given paths that are this one or hold it, the nearest first.
    pub fn named_above<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Path> {
        path.ancestors()
            .filter(|above| self.sorted_named.contains(*above))
    }
}

fn standard_input(workspace: &Workspace) -> Result<PathBuf, SetupError> {
    let file = workspace
        .read_standard_input()
        .map_err(SetupError::UnreadableInput)?;
    if file.text.trim().is_empty() {
        return Err(SetupError::EmptyInput);
    }
    Ok(file.path.clone())
}

/// A template or a chart's own values make sense only with the rest of their chart.
fn chart_around(path: &Path, workspace: &Workspace) -> Option<PathBuf> {
    let part = if path.ends_with("values.yaml") {
        path
    } else {
        path.ancestors()
            .find(|folder| folder.ends_with("templates"))?
    };
    let folder = part.parent()?;
    workspace
        .is_file(&folder.join("Chart.yaml"))
        .then(|| folder.to_owned())
}

fn parent_chart(subchart: &Path) -> Option<&Path> {
    subchart
        .parent()
        .filter(|holder| holder.ends_with("charts"))?
        .parent()
}
