//! The files of each module, looked at and parsed once for all roots.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use hcl_edit::structure::Body;

use super::blocks::{UNFOLLOWED_TYPES, declares_pools, local_source};
use super::readers::is_worth_reading;
use crate::base::{SourceFile, WordSet};
use crate::facts::ReadOptions;
use crate::facts::prefilter::may_hold_placement;
use crate::facts::text_scan::search::may_hold_lists;
use crate::files::{FileKind, Workspace, paths};
use crate::syntax::{SyntaxError, hcl};

pub const MAX_CALL_DEPTH: usize = 8;

pub fn is_terraform(path: &Path) -> bool {
    FileKind::of_name(path) == Some(FileKind::Terraform)
}

/// The wanted files in a folder. One that cannot be read is left out.
pub fn files_in(
    workspace: &Workspace,
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<Arc<SourceFile>> {
    let paths = workspace
        .list(folder)
        .into_iter()
        .filter(|path| is_wanted(path));
    paths
        .filter_map(|path| workspace.read(&path).ok())
        .collect()
}

pub struct ModuleFiles {
    files: Vec<Arc<SourceFile>>,
    /// The prefilter's answer for its own files.
    may_matter: bool,
    bodies: OnceLock<Vec<Result<Body, SyntaxError>>>,
}

impl ModuleFiles {
    /// The folders of the local modules that it calls.
    pub fn calls(&self) -> BTreeSet<PathBuf> {
        let mut calls = BTreeSet::new();
        for (file, body) in self.bodies() {
            let folders = body
                .blocks()
                .filter_map(local_source)
                .map(|source| paths::normalize(&file.folder().join(source)));
            calls.extend(folders.filter(|folder| folder != file.folder()));
        }
        calls
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.files.iter().any(|file| file.text.contains(text))
    }

    /// Of the files that parse.
    pub fn bodies(&self) -> impl Iterator<Item = (&SourceFile, &Body)> {
        self.parsed()
            .filter_map(|(file, body)| Some((file, body.as_ref().ok()?)))
    }

    pub fn parsed(&self) -> impl Iterator<Item = (&SourceFile, &Result<Body, SyntaxError>)> {
        let bodies = self
            .bodies
            .get_or_init(|| self.files.iter().map(|file| hcl::parse(file)).collect());
        self.files.iter().map(Arc::as_ref).zip(bodies)
    }
}

pub struct Modules<'a> {
    pub workspace: &'a Workspace,
    pub options: &'a ReadOptions,

    by_folder: Mutex<HashMap<PathBuf, Arc<ModuleFiles>>>,
}

impl<'a> Modules<'a> {
    pub fn new(workspace: &'a Workspace, options: &'a ReadOptions) -> Self {
        Self {
            workspace,
            options,
            by_folder: Mutex::default(),
        }
    }

    /// A module with none of these words, and no list of tolerations or taints, gives no fact.
    fn words(&self) -> &'static WordSet {
        // No config adds a reader of Terraform.
        static WORDS: OnceLock<WordSet> = OnceLock::new();
        WORDS.get_or_init(|| {
            let types = self
                .options
                .readers
                .resources()
                .flat_map(|reader| reader.types)
                .map(|kind| kind.trim_matches('*'));
            WordSet::new(
                types
                    .chain(UNFOLLOWED_TYPES)
                    .chain(["module", "provisioner"]),
            )
        })
    }

    fn load(&self, folder: &Path) -> ModuleFiles {
        let files = files_in(self.workspace, folder, is_terraform);
        let may_matter = |file: &Arc<SourceFile>| {
            self.words().is_in(&file.text)
                || may_hold_lists(&file.text)
                || may_hold_placement(&file.text)
        };
        ModuleFiles {
            may_matter: self.options.parses_everything || files.iter().any(may_matter),
            files,
            bodies: OnceLock::new(),
        }
    }

    pub fn get(&self, folder: &Path) -> Arc<ModuleFiles> {
        let lock = || {
            self.by_folder
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(module) = lock().get(folder) {
            return module.clone();
        }
        let module = Arc::new(self.load(folder));
        lock().entry(folder.to_owned()).or_insert(module).clone()
    }

    pub fn may_matter(&self, folder: &Path) -> bool {
        self.get(folder).may_matter
    }

    /// Whether the module, or one that it calls, declares a pool or a cluster.
    pub fn declares_pools(&self, folder: &Path) -> bool {
        let mut seen = BTreeSet::from([folder.to_owned()]);
        let mut pending = vec![folder.to_owned()];
        while let Some(folder) = pending.pop() {
            let module = self.get(&folder);
            if module.may_matter {
                if module
                    .bodies()
                    .any(|(_, body)| declares_pools(body, &self.options.readers))
                {
                    return true;
                }
                pending.extend(
                    module
                        .calls()
                        .into_iter()
                        .filter(|called| seen.insert(called.clone())),
                );
            }
        }
        false
    }

    /// Whether a file that does not parse names a resource or a public module that has pools or pods.
    pub fn names_judged_block(&self, text: &str) -> bool {
        let readers = &self.options.readers;
        let resources = readers
            .resources()
            .filter(|reader| is_worth_reading(reader.declares, false));
        let modules = readers
            .modules()
            .filter(|reader| is_worth_reading(reader.declares, false));
        let lower = text.to_ascii_lowercase();
        let mut words = resources
            .flat_map(|reader| reader.types)
            .chain(modules.flat_map(|reader| reader.sources.iter().chain(reader.own_inputs)));
        words.any(|word| lower.contains(word))
    }
}
