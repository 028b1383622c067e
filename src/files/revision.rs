//! The files as they were at a commit: the disk, with what has changed since then put back.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::disk::Disk;
use super::encoding;
use super::file_system::{EntryKind, FileSystem, Next, ReadError, Visitor};
use super::git::{Blob, Blobs, EarlierFile, GitError, Repository};
use crate::base::SortedMap;

/// As in Linux.
const MAX_LINKS: usize = 40;

enum TreeEntry {
    Absent,
    /// With the position of its repository's `Blobs`.
    File(usize, Blob),
    Link(PathBuf),
    Folder,
}

/// Why Git has no earlier state of a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Untracked {
    New,
    Ignored,
}

/// What stands for an untracked path in the revision.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Nothing,
    /// What is on disk now.
    Itself,
    /// It is a folder, and each of its entries is asked about.
    Entries,
}

type Chooser<'a> = dyn Fn(&Path, Untracked) -> StandIn + 'a;

#[derive(Default)]
pub struct Revision {
    /// By a path that has no link above its last part.
    changed: BTreeMap<PathBuf, TreeEntry>,
    /// From the old path to the new.
    pub renames: Vec<(PathBuf, PathBuf)>,
    /// The untracked paths that stand for themselves.
    pub kept: Vec<PathBuf>,
    blobs: Vec<Mutex<Blobs>>,
}

impl Revision {
    /// Puts one more repository back to a commit, with its submodules.
    pub fn add(
        &mut self,
        repository: &Repository,
        commit: &str,
        choose: &Chooser<'_>,
    ) -> Result<(), GitError> {
        let differences = repository.differences(commit)?;
        let mut blobs = Blobs::of(repository)?;
        let root = repository.root.canonicalize()?;
        let real = |path: &Path| root.join(path.strip_prefix(&repository.root).unwrap_or(path));
        let mut submodules = Vec::new();
        for (path, earlier) in differences.paths {
            let entry = match earlier {
                EarlierFile::Nothing => {
                    self.changed.entry(real(&path)).or_insert(TreeEntry::Absent);
                    continue;
                }
                EarlierFile::Submodule(commit) => {
                    submodules.push((Repository { root: path }, commit));
                    continue;
                }
                EarlierFile::File(blob) => TreeEntry::File(self.blobs.len(), blob),
                EarlierFile::Link(blob) => {
                    let target = blobs.read(&blob).unwrap_or_default();
                    TreeEntry::Link(String::from_utf8_lossy(&target).as_ref().into())
                }
            };
            let path = real(&path);
            for folder in path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != root)
            {
                self.changed.insert(folder.to_owned(), TreeEntry::Folder);
            }
            self.changed.insert(path, entry);
        }
        self.blobs.push(Mutex::new(blobs));
        self.renames.extend(differences.renames);

        let new = differences
            .untracked
            .into_iter()
            .map(|path| (path, Untracked::New));
        let ignored = differences
            .ignored
            .into_iter()
            .map(|path| (path, Untracked::Ignored));
        let mut untracked: Vec<_> = new.chain(ignored).collect();
        while let Some((path, cause)) = untracked.pop() {
            match (self.changed.get(&real(&path)), choose(&path, cause)) {
                (Some(TreeEntry::Folder), _) | (None, StandIn::Entries) => {
                    untracked.extend(
                        Disk.list(&path, 1)
                            .into_iter()
                            .map(|(entry, _)| (entry, cause)),
                    );
                }
                (None, StandIn::Nothing) => {
                    drop(self.changed.insert(real(&path), TreeEntry::Absent))
                }
                (None, StandIn::Itself) => self.kept.push(path),
                (Some(_), _) => {}
            }
        }
        for (submodule, commit) in submodules {
            // A shallow submodule lacks the commit, and then all that it holds is new.
            if submodule.root.join(".git").exists() && submodule.commit(&commit).is_ok() {
                self.add(&submodule, &commit, choose)?;
            } else {
                self.changed
                    .insert(real(&submodule.root), TreeEntry::Absent);
            }
        }
        Ok(())
    }

    /// Takes out a path that was kept.
    pub fn remove(&mut self, path: &Path) {
        let folder = path.parent().and_then(|folder| Disk.resolve(folder));
        if let Some((folder, name)) = folder.zip(path.file_name()) {
            self.changed.insert(folder.join(name), TreeEntry::Absent);
        }
    }

    /// Whether the file, or anything in the folder, was different.
    pub fn has_changed(&self, path: &Path) -> bool {
        !self.is_on_disk(path)
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        self.read(path).ok().map(encoding::decode)
    }

    fn resolve_within(&self, path: &Path, links_left: &mut usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            let target = match self.changed.get(&real) {
                Some(TreeEntry::Absent) => return None,
                Some(TreeEntry::File(..) | TreeEntry::Folder) => continue,
                Some(TreeEntry::Link(target)) => target.clone(),
                None if !matches!(part, Component::Normal(_)) => continue,
                None if real.symlink_metadata().ok()?.is_symlink() => real.read_link().ok()?,
                None => continue,
            };
            *links_left = links_left.checked_sub(1)?;
            real = self.resolve_within(&real.parent()?.join(target), links_left)?;
        }
        Some(real)
    }

    fn existing(&self, path: &Path) -> io::Result<PathBuf> {
        self.resolve(path).ok_or(io::ErrorKind::NotFound.into())
    }

    /// What was put back under a folder, each path before those below it.
    fn restored_under<'s>(&'s self, real: &'s Path) -> impl Iterator<Item = (&'s Path, EntryKind)> {
        let below = self.changed.range(real.to_owned()..);
        below
            .map_while(move |(path, entry)| Some((path.strip_prefix(real).ok()?, entry)))
            .filter(|(inside, _)| !inside.as_os_str().is_empty())
            .filter_map(|(inside, entry)| match entry {
                TreeEntry::Absent => None,
                TreeEntry::File(..) => Some((inside, EntryKind::File)),
                TreeEntry::Link(_) => Some((inside, EntryKind::Link)),
                TreeEntry::Folder => Some((inside, EntryKind::Folder)),
            })
    }

    /// Whether what the disk has at this path was not there, or was something else.
    fn hides(&self, real: &Path, kind: Option<EntryKind>) -> bool {
        match self.changed.get(real) {
            Some(TreeEntry::Folder) => kind != Some(EntryKind::Folder),
            entry => entry.is_some(),
        }
    }
}

impl FileSystem for Revision {
    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let real = self.existing(path)?;
        match self.changed.get(&real) {
            Some(TreeEntry::File(repository, blob)) => self.blobs[*repository]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .read(blob),
            _ => Disk.read(&real),
        }
    }

    fn read_start(&self, path: &Path, length: u64) -> io::Result<Vec<u8>> {
        if self.is_on_disk(path) {
            return Disk.read_start(path, length);
        }
        let mut bytes = self.read(path).map_err(io::Error::other)?;
        bytes.truncate(length as usize);
        Ok(bytes)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        let real = self.existing(path)?;
        match self.changed.get(&real) {
            Some(TreeEntry::File(..)) => Ok(EntryKind::File),
            Some(_) => Ok(EntryKind::Folder),
            None => Disk.kind(&real),
        }
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        self.resolve_within(path, &mut { MAX_LINKS })
    }

    fn list(&self, folder: &Path, depth: usize) -> Vec<(PathBuf, EntryKind)> {
        let Some(real) = self.resolve(folder) else {
            return Vec::new();
        };
        let mut listed = SortedMap::default();
        for (path, kind) in Disk.list(&real, depth) {
            if let Ok(inside) = path.strip_prefix(&real)
                && !self.hides(&path, Some(kind))
            {
                listed.insert(folder.join(inside), kind);
            }
        }
        for (inside, kind) in self.restored_under(&real) {
            if inside.components().count() <= depth {
                listed.insert(folder.join(inside), kind);
            }
        }
        Vec::from_iter(listed)
    }

    fn walk(&self, folder: &Path, root: &Path, visit: &Visitor<'_>) {
        let Some(real) = self.resolve(folder) else {
            return;
        };
        Disk.walk(&real, root, &|path, kind| match path.strip_prefix(&real) {
            Ok(inside) if !self.hides(path, kind.as_ref().ok().copied()) => {
                visit(&folder.join(inside), kind)
            }
            _ => Next::SkipFolder,
        });
        let mut skipped: Option<&Path> = None;
        for (inside, kind) in self.restored_under(&real) {
            let is_skipped = skipped.is_some_and(|folder| inside.starts_with(folder));
            if !is_skipped && visit(&folder.join(inside), Ok(kind)) == Next::SkipFolder {
                skipped = Some(inside);
            }
        }
    }

    /// A folder counts only if nothing was added to it either, since a renderer would find that.
    fn is_on_disk(&self, path: &Path) -> bool {
        let Some(real) = self.resolve(path) else {
            return false;
        };
        let mut from_here = self.changed.range(real.clone()..);
        let has_changed = from_here
            .next()
            .is_some_and(|(first, _)| first.starts_with(&real));
        !has_changed && Disk.resolve(path) == Some(real)
    }
}
