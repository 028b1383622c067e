//! What the editor has open, and the findings that it has been sent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use gen_lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri,
};
use serde_json::{Value, from_value};

use super::analysis::AnalysisOptions;
use super::diagnostics::ByFile;
use super::documents::{OpenDocument, OpenDocuments};
use super::folder::WorkspaceFolder;
use super::protocol::{Abilities, Initialize};
use super::{transport, uri};
use crate::base::SortedMap;
use crate::files::{FileKind, Workspace};
use crate::render::Background;
use crate::report::escape_for_terminal;

pub struct Session {
    pub abilities: Abilities,
    pub documents: OpenDocuments,
    /// Sorted, so a folder comes before those inside it.
    folders: SortedMap<PathBuf, WorkspaceFolder>,
    options: AnalysisOptions,
    on_end_of_render: Arc<dyn Fn() + Send + Sync>,
    published: ByFile,
    /// Each gets its findings even if they are the same, since the editor may wait for those of its version.
    edited: BTreeSet<PathBuf>,
}

impl Session {
    pub fn new(
        params: Initialize,
        options: AnalysisOptions,
        on_end_of_render: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let abilities = Abilities::of(&params.capabilities);
        let mut session = Self {
            abilities,
            documents: OpenDocuments {
                encoding: abilities.encoding,
                ..OpenDocuments::default()
            },
            folders: SortedMap::default(),
            options,
            on_end_of_render,
            published: ByFile::default(),
            edited: BTreeSet::new(),
        };
        // Some editors give only the root.
        let named = match params.workspace_folders {
            Some(folders) if !folders.is_empty() => {
                paths_of(folders.iter().map(|folder| &folder.uri))
            }
            _ => paths_of(&params.root_uri),
        };
        session.change_folders(&named, &[]);
        session
    }

    /// One that is malformed or unknown changes nothing.
    pub fn note(&mut self, method: &str, params: Value) -> Option<()> {
        match method {
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document } = from_value(params).ok()?;
                let path = uri::to_path(&text_document.uri.0)?;
                let opened = OpenDocument::new(
                    &text_document.uri.0,
                    Some(text_document.version),
                    &text_document.text,
                );
                self.documents.open.insert(path.clone(), opened);
                self.edited.insert(path);
                self.change_folders(&[], &[]);
            }
            "textDocument/didChange" => {
                let change: DidChangeTextDocumentParams = from_value(params).ok()?;
                self.edit(
                    uri::to_path(&change.text_document.text_document_identifier.uri.0)?,
                    &change,
                );
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = from_value(params).ok()?;
                self.documents
                    .open
                    .remove(&uri::to_path(&text_document.uri.0)?);
                self.change_folders(&[], &[]);
            }
            "textDocument/didSave" => {
                for folder in self.folders.values_mut() {
                    folder.background.forget_mishaps();
                    folder.note_change_of_files();
                }
            }
            "workspace/didChangeWatchedFiles" => {
                let DidChangeWatchedFilesParams { changes } = from_value(params).ok()?;
                let is_of_git = |path: &PathBuf| path.iter().any(|part| part == ".git");
                if !paths_of(changes.iter().map(|change| &change.uri))
                    .iter()
                    .all(is_of_git)
                {
                    self.tell_folders(WorkspaceFolder::note_change_of_files);
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                let DidChangeWorkspaceFoldersParams { event } = from_value(params).ok()?;
                let [added, removed] = [event.added, event.removed]
                    .map(|folders| paths_of(folders.iter().map(|folder| &folder.uri)));
                self.change_folders(&added, &removed);
            }
            _ => return None,
        }
        Some(())
    }

    fn edit(&mut self, path: PathBuf, params: &DidChangeTextDocumentParams) {
        let Some(document) = self.documents.open.get_mut(&path) else {
            return;
        };
        document.version = Some(params.text_document.version);
        for change in &params.content_changes {
            document.apply(change, self.abilities.encoding);
        }
        // Its first line decides whether the walk takes such a file.
        if FileKind::of_name(&path).is_none() {
            self.tell_folders(WorkspaceFolder::note_change_of_files);
        }
        // An inventory may lie outside of the folders that use it.
        self.tell_folders(WorkspaceFolder::note_edit);
        self.edited.insert(path);
    }

    pub fn tell_folders(&mut self, news: fn(&mut WorkspaceFolder)) {
        self.folders.values_mut().for_each(news);
    }

    /// A file outside of the named folders is linted with its repository, or alone if it is in none.
    fn change_folders(&mut self, added: &[PathBuf], removed: &[PathBuf]) {
        self.folders.retain(|path, _| !removed.contains(path));
        for path in added {
            self.add_folder(path).is_named = true;
        }
        let mut unnamed = BTreeSet::new();
        for path in self.documents.open.keys() {
            let holds_it =
                |folder: &WorkspaceFolder| folder.is_named && path.starts_with(&folder.path);
            if !self.folders.values().any(holds_it) {
                let disk = Workspace::on_disk(path.clone());
                let repository = path
                    .ancestors()
                    .find(|folder| disk.exists(&folder.join(".git")));
                unnamed.insert(repository.unwrap_or(path).to_owned());
            }
        }
        self.folders
            .retain(|path, folder| folder.is_named || unnamed.contains(path));
        for path in &unnamed {
            self.add_folder(path);
        }
        self.tell_folders(WorkspaceFolder::note_change_of_files);
        if self.folders.is_empty() {
            self.publish();
        }
    }

    fn add_folder(&mut self, path: &Path) -> &mut WorkspaceFolder {
        self.folders.entry(path.to_owned()).or_insert_with(|| {
            let on_end = self.on_end_of_render.clone();
            WorkspaceFolder::new(
                path,
                self.options.clone(),
                Background::new(move || on_end()),
            )
        })
    }

    /// The innermost that holds the file.
    pub fn folder_of(&self, path: &Path) -> Option<&WorkspaceFolder> {
        self.folders
            .values()
            .rev()
            .find(|folder| path.starts_with(&folder.path))
    }

    pub fn due_at(&self) -> Option<Instant> {
        self.folders
            .values()
            .filter_map(WorkspaceFolder::due_at)
            .min()
    }

    /// Lints the folders that are due, and sends the findings that have changed.
    pub fn catch_up(&mut self) {
        let now = Instant::now();
        let mut replaced = Vec::new();
        for folder in self.folders.values_mut() {
            if folder.due_at().is_some_and(|time| time <= now) {
                let earlier = folder.complaint.take();
                replaced.push(folder.run(&self.documents));
                if let Some(new) = folder
                    .complaint
                    .as_ref()
                    .filter(|new| Some(*new) != earlier.as_ref())
                {
                    let message = format!("taintlint: {}", escape_for_terminal(new));
                    transport::notify_all(
                        "window/showMessage",
                        [ShowMessageParams {
                            kind: MessageType::Error,
                            message,
                        }],
                    );
                }
            }
        }
        if !replaced.is_empty() {
            self.publish();
        }
    }

    /// The edited files come last, so a client that has their findings has all others too.
    fn publish(&mut self) {
        let mut current = ByFile::default();
        for folder in self.folders.values() {
            for (path, diagnostics) in &folder.diagnostics {
                let owner = self.folder_of(path);
                if owner.is_none_or(|owner| owner.path == folder.path) {
                    current.insert(path.clone(), diagnostics.clone());
                }
            }
        }
        let mut changed: Vec<(&PathBuf, &[Diagnostic])> = Vec::new();
        let gone = self
            .published
            .keys()
            .filter(|path| !current.contains_key(*path));
        changed.extend(gone.map(|path| (path, &[][..])));
        for (path, diagnostics) in &current {
            if self.published.get(path) != Some(diagnostics) {
                changed.push((path, diagnostics));
            }
        }
        changed.retain(|(path, _)| !self.edited.contains(*path));
        for path in &self.edited {
            changed.push((path, current.get(path).map_or(&[], Vec::as_slice)));
        }
        let published = changed
            .into_iter()
            .map(|(path, diagnostics)| PublishDiagnosticsParams {
                uri: self.documents.uri(path),
                version: self.documents.version(path),
                diagnostics: diagnostics.to_vec(),
            });
        transport::notify_all("textDocument/publishDiagnostics", published);
        self.edited.clear();
        self.published = current;
    }
}

fn paths_of<'u>(uris: impl IntoIterator<Item = &'u Uri>) -> Vec<PathBuf> {
    uris.into_iter()
        .filter_map(|uri| uri::to_path(&uri.0))
        .collect()
}
