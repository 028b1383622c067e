//! One of the editor's folders, which is linted as `taintlint` would lint it there, and when to do that again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::analysis::{Analysis, AnalysisOptions};
use super::diagnostics::{self, ByFile};
use super::documents::OpenDocuments;
use crate::deploy::{SessionCache, SetupError};
use crate::files::Workspace;
use crate::project::LoadError;
use crate::render::Background;

/// Most renders end in this time, and then their findings do not flicker.
const PATIENCE: Duration = Duration::from_millis(400);
/// While renders go on, their findings are taken in this often.
const RENDER_PACE: Duration = Duration::from_secs(1);
/// Not every editor says when a file changes on disk, so all is read again once typing has paused.
const PAUSE: Duration = Duration::from_secs(2);

pub struct WorkspaceFolder {
    /// The folder, or a file that lies in no repository.
    pub path: PathBuf,
    /// The editor has named it, so it stays when none of its files is open.
    pub is_named: bool,
    pub options: AnalysisOptions,
    pub background: Arc<Background>,
    /// The last that could be done, which is not the last run while a config or an inventory is half typed.
    pub analysis: Option<Arc<Analysis>>,
    pub is_analysis_current: bool,
    pub diagnostics: ByFile,
    /// What is wrong, and has no place in a file.
    pub complaint: Option<String>,
    /// The run that read everything, from which later runs take the files that are not open.
    base: Option<(Arc<Workspace>, Arc<SessionCache>)>,
    lacks_renders: bool,
    run_at: Option<Instant>,
    reread_at: Option<Instant>,
}

impl WorkspaceFolder {
    pub fn new(path: &Path, mut options: AnalysisOptions, background: Arc<Background>) -> Self {
        let disk = Workspace::on_disk(path.to_owned());
        options.request.working_folder = disk.folder_of(path).to_owned();
        let inside = path.strip_prefix(&options.request.working_folder);
        options.request.paths = vec![Path::new(".").join(inside.unwrap_or(path))];
        Self {
            path: path.to_owned(),
            is_named: false,
            options,
            background,
            analysis: None,
            is_analysis_current: false,
            diagnostics: ByFile::default(),
            complaint: None,
            base: None,
            lacks_renders: false,
            run_at: None,
            reread_at: Some(Instant::now()),
        }
    }

    /// The text of an open file has changed, and nothing else.
    pub fn note_edit(&mut self) {
        self.run_at = Some(Instant::now());
        self.reread_at = Some(Instant::now() + PAUSE);
    }

    pub fn note_change_of_files(&mut self) {
        self.base = None;
        self.run_at = Some(Instant::now());
    }

    pub fn note_end_of_render(&mut self) {
        if self.lacks_renders {
            let delay = if self.background.is_idle() {
                Duration::ZERO
            } else {
                RENDER_PACE
            };
            self.run_at = self
                .run_at
                .into_iter()
                .chain([Instant::now() + delay])
                .min();
        }
    }

    pub fn due_at(&self) -> Option<Instant> {
        self.run_at.into_iter().chain(self.reread_at).min()
    }

    /// Gives back the analysis that it replaces, which is better freed after the findings are out.
    pub fn run(&mut self, documents: &OpenDocuments) -> Option<Arc<Analysis>> {
        let (workspace, memory) = self.next_workspace(documents);
        let mut options = self.options.clone();
        options.request.memory = Some(memory);
        let wait = self.background.wait(PATIENCE);
        let result = catch_unwind(AssertUnwindSafe(|| {
            options.analyse(workspace.clone(), &wait)
        }));
        self.background.end_run();
        self.run_at = None;
        self.lacks_renders = wait.unfinished() > 0;
        self.is_analysis_current = matches!(result, Ok(Ok(_)));
        (self.diagnostics, self.complaint) = match &result {
            Ok(Ok(analysis)) => (
                diagnostics::of_findings(&analysis.outcome.findings, &workspace, documents),
                analysis.bad_baseline.as_ref().map(ToString::to_string),
            ),
            Ok(Err(LoadError::Setup(SetupError::NothingToRead(_)))) => (ByFile::default(), None),
            Ok(Err(error)) => {
                let faults = diagnostics::of_error(error, &workspace, documents);
                let is_in_sight = faults.keys().any(|path| documents.open.contains_key(path));
                (
                    faults,
                    (!is_in_sight).then(|| format!("nothing is checked: {error}")),
                )
            }
            Err(_) => (
                ByFile::default(),
                Some("nothing is checked: taintlint failed, which is a bug".to_owned()),
            ),
        };
        self.analysis.replace(Arc::new(result.ok()?.ok()?))
    }

    fn next_workspace(&mut self, documents: &OpenDocuments) -> (Arc<Workspace>, Arc<SessionCache>) {
        let is_reread_due = self.reread_at.is_some_and(|time| time <= Instant::now());
        if let Some((base, memory)) = self.base.as_ref().filter(|_| !is_reread_due) {
            return (
                Arc::new(base.successor(documents.buffers())),
                memory.clone(),
            );
        }
        self.reread_at = None;
        let folder = self.options.request.working_folder.clone();
        let workspace = Workspace::new(folder, documents.buffers()).keeping();
        self.base
            .insert((Arc::new(workspace), Arc::default()))
            .clone()
    }
}
