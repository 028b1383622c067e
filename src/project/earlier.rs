//! The project as it was at a revision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::error::LoadError;
use super::loaded::Project;
use super::untracked::UntrackedInputs;
use crate::deploy::{RunOptions, SetupError};
use crate::files::{GitError, Repository, Revision, Workspace};

pub struct Earlier {
    /// In the first repository that has the revision.
    pub commit: String,
    pub state: EarlierState,
    /// The files and folders whose earlier state Git cannot give, so that their present one stands in for it.
    pub unknown: Vec<PathBuf>,
    /// From the old path to the new.
    pub renames: Vec<(PathBuf, PathBuf)>,
}

pub enum EarlierState {
    Read(Box<Project>),
    /// None of the paths was there yet.
    Empty,
    /// Its config or its declared inventory was not valid.
    Unreadable(LoadError),
}

impl Project {
    /// `commit_in` finds the revision in each repository that holds an input. It fails if none has it, or that of the working folder lacks it.
    pub fn earlier(
        &self,
        commit_in: impl Fn(&Repository) -> Result<String, GitError>,
    ) -> Result<Earlier, GitError> {
        let (repositories, mut unknown) = self.repositories();
        let mut commits: Vec<_> = repositories.iter().map(commit_in).collect();

        // Another repository may well have a branch of that name, and comparing only there would pass over a typo.
        let working_folder = &self.workspace.working_folder;
        let own = repositories
            .iter()
            .position(|repository| working_folder.starts_with(&repository.root));
        if let Some(position) = own.filter(|&position| commits[position].is_err()) {
            commits.swap_remove(position)?;
        }
        let Some(commit) = commits.iter().flatten().next().cloned() else {
            let outside =
                || GitError::NoRepository(self.setup.inputs.named[0].display().to_string());
            return Err(commits
                .drain(..)
                .find_map(Result::err)
                .unwrap_or_else(outside));
        };

        let untracked = UntrackedInputs::of(self, &repositories);
        let choose = |path: &Path, cause| untracked.stand_in(path, cause);
        let mut revision = Revision::default();
        for (repository, commit) in repositories.iter().zip(commits) {
            if commit.is_err() {
                unknown.push(repository.root.clone());
            }
            if let Ok(commit) = commit.or_else(|_| repository.commit("HEAD")) {
                revision.add(repository, &commit, &choose)?;
            }
        }
        unknown.extend(untracked.settle(&mut revision));

        let renames = revision.renames.clone();
        let workspace = Arc::new(Workspace::new(
            self.workspace.working_folder.clone(),
            revision,
        ));
        let state = load(self.earlier_request(&renames, &workspace), &workspace);
        Ok(Earlier {
            commit,
            state,
            unknown,
            renames,
        })
    }

    /// The repositories that hold the paths, the inventories and the config, and then the inputs that lie in none.
    fn repositories(&self) -> (Vec<Repository>, Vec<PathBuf>) {
        let working_folder = &self.workspace.working_folder;
        let (mut repositories, mut outside) = (Vec::new(), Vec::new());
        let mut seen = Vec::new();
        for path in self
            .setup
            .inputs
            .named
            .iter()
            .cloned()
            .chain(self.declared_paths())
        {
            let Ok(mut repository) = Repository::around(&path) else {
                outside.push(path);
                continue;
            };
            if seen.contains(&repository) {
                continue;
            }
            seen.push(repository.clone());
            // Seen from outside, a submodule is at the commit that its superproject names.
            while !working_folder.starts_with(&repository.root)
                && let Some(outer) = repository.superproject()
            {
                repository = outer;
            }
            if !repositories.contains(&repository) {
                repositories.push(repository);
            }
        }
        (repositories, outside)
    }

    /// With each path under the name that it had, and without those that are new.
    fn earlier_request(&self, renames: &[(PathBuf, PathBuf)], workspace: &Workspace) -> RunOptions {
        let earlier = |path: &PathBuf| {
            let path = workspace.absolute(path);
            let rename = renames.iter().find(|(_, new)| *new == path);
            let old = rename.map_or(path, |(old, _)| old.clone());
            workspace.exists(&old).then_some(old)
        };
        let all_earlier = |paths: &[PathBuf]| paths.iter().filter_map(earlier).collect();
        let mut request = self.setup.request.clone();
        request.is_earlier_state = true;
        request.paths = all_earlier(&request.paths);
        request.inventory = all_earlier(&request.inventory);
        request.helm.value_files = all_earlier(&request.helm.value_files);
        request.config = request.config.as_ref().and_then(earlier);
        let inputs = &self.setup.inputs;
        let given: HashSet<PathBuf> = request.paths.iter().cloned().collect();
        for (old, new) in renames {
            if !inputs.covers(old) && inputs.has_file(new) && !given.contains(old) {
                request.paths.push(old.clone());
            }
        }
        request
    }
}

/// Leaves out each folder that held nothing to read.
fn load(mut request: RunOptions, workspace: &Arc<Workspace>) -> EarlierState {
    while !request.paths.is_empty() {
        match Project::load(&request, workspace.clone()) {
            Ok(project) => return EarlierState::Read(Box::new(project)),
            Err(LoadError::Setup(SetupError::NothingToRead(folder))) => request
                .paths
                .retain(|path| path.display().to_string() != folder),
            Err(error) => return EarlierState::Unreadable(error),
        }
    }
    EarlierState::Empty
}
