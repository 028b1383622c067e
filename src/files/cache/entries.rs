//! A folder of entries that only the user can read, with a bound on their size together.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use tiny_sort::stable::sort;

/// The share of the bound that one entry may take, and that may be written between two clean-ups.
const SLICES: u64 = 16;
/// What even a small file takes on disk.
const BLOCK_BYTES: u64 = 4096;

pub struct Entries {
    folder: PathBuf,
    most_bytes: u64,
    /// What may still be written before the next clean-up.
    room: AtomicU64,
}

impl Entries {
    pub fn new(folder: PathBuf, most_bytes: u64) -> Self {
        Self {
            folder,
            most_bytes,
            room: AtomicU64::new(0),
        }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let path = self.folder.join(name);
        let metadata = path.symlink_metadata()?;
        if !metadata.is_file() || metadata.len() > self.slice() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        // A cache that cannot be written to can still be read.
        File::open(&path)?.set_modified(SystemTime::now()).ok();
        fs::read(path)
    }

    /// The entry appears whole or not at all, even to another run.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let size = (bytes.len() as u64).max(BLOCK_BYTES);
        if size > self.slice() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        let taken = self
            .room
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| {
                room.checked_sub(size)
            });
        if taken.is_err() {
            self.remove_least_used()?;
            self.room.store(self.slice() - size, Ordering::Relaxed);
        }
        // A temporary file is the user's alone.
        let mut partial = tempfile::NamedTempFile::new_in(&self.folder)?;
        partial.write_all(bytes)?;
        partial.persist(self.folder.join(name))?;
        Ok(())
    }

    fn slice(&self) -> u64 {
        self.most_bytes / SLICES
    }

    /// Leaves room for one slice.
    fn remove_least_used(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in self.folder.read_dir()?.flatten() {
            if let Ok(metadata) = entry.metadata() {
                entries.push((metadata.modified()?, metadata.len(), entry.path()));
            }
        }
        sort(&mut entries);
        let mut total = self.slice();
        for (_, size, path) in entries.iter().rev() {
            total += size.max(&BLOCK_BYTES);
            if total > self.most_bytes {
                // Another run may have been first.
                fs::remove_file(path).ok();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_used_entries_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let entries = Entries::new(folder.path().to_owned(), SLICES * BLOCK_BYTES);
        entries.write("used", b"a").unwrap();
        for number in 0..3 * SLICES {
            entries.write(&number.to_string(), b"b").unwrap();
            let file = File::open(folder.path().join(number.to_string())).unwrap();
            let age = std::time::Duration::from_secs(number);
            file.set_modified(SystemTime::UNIX_EPOCH + age).unwrap();
        }
        assert_eq!(folder.path().read_dir().unwrap().count() as u64, SLICES);
        assert_eq!(entries.read("used").unwrap(), b"a");
        assert!(entries.read("0").is_err());
        assert!(entries.write("large", &[0; 5000]).is_err());
    }
}
