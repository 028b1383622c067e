//! Finds the files to read under a folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use tiny_sort::stable::sort_by;

use super::file_kind::FileKind;
use super::file_system::{EntryKind, Next};
use super::gaps::{
    BROKEN_LINK, DOWNLOADS, EMPTY_SUBMODULE, LINK_TO_FILE_OUTSIDE, LINK_TO_FOLDER_OUTSIDE,
    NOT_REGULAR,
};
use super::globs::Globs;
use super::paths;
use super::store::Workspace;
use crate::base::GapReason;
use crate::base::path_names::Meaning;

#[derive(Default)]
pub struct Walk {
    /// Regular files, each of a type that is read.
    pub files: Vec<PathBuf>,
    pub skipped: Vec<(PathBuf, GapReason)>,
    /// Each link to a folder that is read under its own name, with that folder.
    pub folder_links: Vec<(PathBuf, PathBuf)>,
    links: Vec<PathBuf>,
}

/// What the walk does with one entry.
enum Action {
    Pass,
    Read,
    Enter,
    FollowLater,
    Skip(GapReason),
}

struct Walker<'a> {
    workspace: &'a Workspace,
    excludes: &'a Globs,
    root: PathBuf,
    /// With links resolved.
    walked_folders: Vec<PathBuf>,
    linked_files: HashSet<PathBuf>,
    found: Walk,
}

pub fn walk(folder: &Path, excludes: &Globs, workspace: &Workspace) -> Walk {
    let mut walker = Walker {
        workspace,
        excludes,
        root: workspace.repository_root(folder),
        walked_folders: Vec::new(),
        linked_files: HashSet::default(),
        found: Walk::default(),
    };
    walker.enter(folder);
    // Links come last and one at a time, so that each target is read once, and always under the same name.
    while let Some(link) = walker.found.links.pop() {
        match walker.action_on_link(&link) {
            Action::Enter => walker.enter(&link),
            action => walker.found.record(&link, action),
        }
    }
    for submodule in submodules(&walker.root, workspace) {
        if submodule.starts_with(folder)
            && !excludes.matches(&submodule)
            && workspace.is_folder(&submodule)
            && workspace.list(&submodule).is_empty()
        {
            walker.found.skipped.push((submodule, EMPTY_SUBMODULE));
        }
    }
    walker.found
}

fn submodules(root: &Path, workspace: &Workspace) -> Vec<PathBuf> {
    let bytes = workspace
        .read_bytes(&root.join(".gitmodules"))
        .unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let settings = text.lines().filter_map(|line| line.split_once('='));
    settings
        .filter(|(key, _)| key.trim() == "path")
        .map(|(_, path)| paths::normalize(&root.join(path.trim().trim_matches('"'))))
        .collect()
}

impl Walk {
    fn record(&mut self, path: &Path, action: Action) {
        match action {
            Action::Read => self.files.push(path.to_owned()),
            Action::FollowLater => self.links.push(path.to_owned()),
            Action::Skip(reason) => self.skipped.push((path.to_owned(), reason)),
            Action::Pass | Action::Enter => {}
        }
    }
}

impl Walker<'_> {
    fn enter(&mut self, folder: &Path) {
        self.walked_folders
            .extend(self.workspace.files.resolve(folder));
        let found = Mutex::new(std::mem::take(&mut self.found));
        self.workspace
            .files
            .walk(folder, &self.root, &|path, kind| {
                let action = self.action_on_entry(path, kind);
                let next = if matches!(action, Action::Enter) {
                    Next::Continue
                } else {
                    Next::SkipFolder
                };
                found
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .record(path, action);
                next
            });
        self.found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        sort_by(&mut self.found.links, |one, other| other.cmp(one));
    }

    fn action_on_entry(&self, path: &Path, kind: Result<EntryKind, GapReason>) -> Action {
        let name = paths::file_name(path);
        if name == ".git" || self.excludes.matches(path) {
            return Action::Pass;
        }
        let is_read = FileKind::of_name(path).is_some();
        match kind {
            Err(reason) => Action::Skip(reason),
            Ok(EntryKind::Folder)
                if Meaning::Downloads.is_of(name)
                    || (Meaning::Vendored.is_of(name) && self.has_package_list(path)) =>
            {
                Action::Skip(DOWNLOADS)
            }
            Ok(EntryKind::Folder) => Action::Enter,
            Ok(EntryKind::Link) => Action::FollowLater,
            Ok(EntryKind::Special) if is_read => Action::Skip(NOT_REGULAR),
            Ok(EntryKind::File) if is_read => Action::Read,
            Ok(EntryKind::File) if !name.contains('.') && self.is_shell_script(path) => {
                Action::Read
            }
            Ok(EntryKind::File | EntryKind::Special) => Action::Pass,
        }
    }

    fn action_on_link(&mut self, link: &Path) -> Action {
        let workspace = self.workspace;
        let is_read = FileKind::of_name(link).is_some();
        let Some(target) = workspace.files.resolve(link) else {
            return if is_read {
                Action::Skip(BROKEN_LINK)
            } else {
                Action::Pass
            };
        };
        let is_walked = self
            .walked_folders
            .iter()
            .any(|folder| target.starts_with(folder));
        if workspace.is_folder(&target) {
            let leads_up = self
                .walked_folders
                .iter()
                .any(|folder| folder.starts_with(&target));
            let own = workspace
                .link_target(link)
                .filter(|_| is_walked && !leads_up);
            self.found
                .folder_links
                .extend(own.map(|folder| (link.to_owned(), folder)));
            return if is_walked || leads_up {
                Action::Pass
            } else if workspace.is_inside(&target, &self.root) {
                Action::Enter
            } else {
                Action::Skip(LINK_TO_FOLDER_OUTSIDE)
            };
        }
        if !is_read || (is_walked && FileKind::of_name(&target).is_some()) {
            Action::Pass
        } else if !workspace.is_file(&target) {
            Action::Skip(NOT_REGULAR)
        } else if !workspace.is_inside(&target, &self.root) {
            Action::Skip(LINK_TO_FILE_OUTSIDE)
        } else if self.linked_files.insert(target) {
            Action::Read
        } else {
            Action::Pass
        }
    }

    fn has_package_list(&self, folder: &Path) -> bool {
        self.workspace
            .list(folder)
            .iter()
            .any(|path| Meaning::PackageList.is_of(paths::file_name(path)))
    }

    fn is_shell_script(&self, path: &Path) -> bool {
        let start = self
            .workspace
            .files
            .read_start(path, 64)
            .unwrap_or_default();
        let start = String::from_utf8_lossy(&start);
        let Some(interpreter) = start
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("#!"))
        else {
            return false;
        };
        interpreter
            .split([' ', '/'])
            .any(|word| ["sh", "bash", "zsh", "ksh"].contains(&word))
    }
}
