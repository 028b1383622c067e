//! Unsaved texts that stand in for some files on disk, or that are not on disk at all.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by;

use super::disk::Disk;
use super::file_system::{EntryKind, FileSystem, Next, ReadError, Visitor};
use super::paths;
use crate::base::GapReason;

#[derive(Clone, Default)]
pub struct Buffers {
    /// By resolved path, so that a link to the file shows the buffer too.
    unsaved: HashMap<PathBuf, Arc<[u8]>>,
    /// The files that the disk lacks, with the folders above them that it lacks too. Also by resolved path.
    new: HashMap<PathBuf, EntryKind>,
}

impl Buffers {
    pub fn insert(&mut self, path: &Path, bytes: Vec<u8>) {
        let resolved = resolve_as_far_as_it_exists(path);
        let mut kind = EntryKind::File;
        for missing in resolved.ancestors() {
            if Disk.kind(missing).is_ok() {
                break;
            }
            self.new.insert(missing.to_owned(), kind);
            kind = EntryKind::Folder;
        }
        self.unsaved.insert(resolved, bytes.into());
    }

    fn get(&self, path: &Path) -> Option<&[u8]> {
        if self.unsaved.is_empty() {
            return None;
        }
        Some(self.unsaved.get(&self.resolve(path)?)?)
    }

    /// The new entries down to `depth` levels, each after the folders that hold it.
    fn new_under(&self, folder: &Path, depth: usize) -> Vec<(PathBuf, EntryKind)> {
        let mut entries = Vec::new();
        let resolved = resolve_as_far_as_it_exists(folder);
        for (path, kind) in &self.new {
            // It may have been saved since.
            if let Ok(inside) = path.strip_prefix(&resolved)
                && (1..=depth).contains(&inside.iter().count())
                && Disk.kind(path).is_err()
            {
                entries.push((folder.join(inside), *kind));
            }
        }
        sort_by(&mut entries, |one, other| one.0.cmp(&other.0));
        entries
    }
}

fn resolve_as_far_as_it_exists(path: &Path) -> PathBuf {
    match (Disk.resolve(path), path.parent().zip(path.file_name())) {
        (Some(resolved), _) => resolved,
        (None, Some((folder, name))) => resolve_as_far_as_it_exists(folder).join(name),
        (None, None) => path.to_owned(),
    }
}

impl FileSystem for Buffers {
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.get(path) {
            Some(bytes) => Ok(bytes.to_vec()),
            // Such a pipe has been read already, or carries the editor's messages.
            None if paths::is_descriptor(path) && Disk.kind(path)? != EntryKind::File => {
                Err(ReadError::NotAFile)
            }
            None => Disk.read(path),
        }
    }

    fn read_start(&self, path: &Path, length: u64) -> io::Result<Vec<u8>> {
        match self.get(path) {
            Some(bytes) => Ok(bytes.iter().take(length as usize).copied().collect()),
            None => Disk.read_start(path, length),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        match Disk.kind(path) {
            Err(error) if !self.new.is_empty() => {
                let new = self.new.get(&resolve_as_far_as_it_exists(path));
                new.copied().ok_or(error)
            }
            on_disk => on_disk,
        }
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Disk.resolve(path).or_else(|| {
            Some(resolve_as_far_as_it_exists(path)).filter(|new| self.new.contains_key(new))
        })
    }

    fn list(&self, folder: &Path, depth: usize) -> Vec<(PathBuf, EntryKind)> {
        let mut entries = Disk.list(folder, depth);
        if !self.new.is_empty() {
            entries.extend(self.new_under(folder, depth));
            sort_by(&mut entries, |one, other| one.0.cmp(&other.0));
        }
        entries
    }

    /// A new entry is visited if its folder is. Git is not asked whether it would ignore the entry itself.
    fn walk(&self, folder: &Path, root: &Path, visit: &Visitor<'_>) {
        let entered = Mutex::new(HashSet::from_iter([folder.to_owned()]));
        let entered = || entered.lock().unwrap_or_else(PoisonError::into_inner);
        let visit_and_note = |path: &Path, kind: Result<EntryKind, GapReason>| {
            let next = visit(path, kind);
            if next == Next::Continue {
                entered().insert(path.to_owned());
            }
            next
        };
        if Disk.kind(folder).is_ok() {
            Disk.walk(folder, root, &visit_and_note);
        }
        for (path, kind) in self.new_under(folder, usize::MAX) {
            let is_reached = path.parent().is_some_and(|above| entered().contains(above));
            if is_reached {
                visit_and_note(&path, Ok(kind));
            }
        }
    }

    fn is_on_disk(&self, path: &Path) -> bool {
        self.get(path).is_none()
    }
}
