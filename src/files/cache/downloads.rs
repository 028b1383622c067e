//! What `--fetch` has downloaded. Each download is one folder, which appears whole or not at all.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, io};

use foldhash::HashMap;
use sha2::{Digest, Sha256};
use tiny_sort::stable::sort_by;

/// The folders of the cache that hold downloads.
const SHELVES: [&str; 2] = [CHARTS, SOURCES];
const CHARTS: &str = "charts";
/// All that is no chart, such as a repository or the platforms of an image.
const SOURCES: &str = "sources";

/// A program's own words may hold a URL with a password, so only the kind of fault is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DownloadFault {
    #[error("{0} is not installed")]
    NotInstalled(&'static str),
    #[error("its repository could not be reached or read")]
    Unreachable,
    #[error("its repository refused access")]
    Refused,
    #[error("its registry limits the rate of requests")]
    RateLimited,
    #[error("its repository does not have that version")]
    NotFound,
    #[error("its repository has no such folder or file")]
    NoSuchPath,
    #[error("the download passed --render-timeout")]
    TimedOut,
    #[error("it is larger than {0} MiB")]
    TooLarge(u64),
    #[error("its archive is corrupt")]
    Corrupt,
    #[error("the cache cannot be written")]
    CacheUnwritable,
    #[error("Helm cannot filter tags, and the newest in its range does not match `semverFilter`")]
    FilteredOut,
    #[error("its tag is not a version, and Helm pulls no other tag")]
    NotAVersion,
}

impl DownloadFault {
    pub const NO_HELM: Self = Self::NotInstalled("helm");
}

impl From<io::Error> for DownloadFault {
    fn from(_: io::Error) -> Self {
        Self::CacheUnwritable
    }
}

pub struct Download<'a> {
    pub is_chart: bool,
    /// What tells it from all others, such as an address and a version.
    pub identity: &'a [&'a str],
    /// What messages call it.
    pub title: String,
    /// It never goes out of date.
    pub is_pinned: bool,
}

type Attempt = (String, Arc<OnceLock<Result<(), DownloadFault>>>);

/// A clone shares the attempts, so that each download is tried once in a run.
#[derive(Clone, Default)]
pub struct Downloads {
    /// The time that one download may take, if downloads are allowed.
    limit: Option<Duration>,
    attempts: Arc<Mutex<HashMap<PathBuf, Attempt>>>,
}

impl Downloads {
    pub fn allowed(limit: Duration) -> Self {
        Self {
            limit: Some(limit),
            ..Self::default()
        }
    }

    pub fn may_give_charts(&self) -> bool {
        self.may_give(CHARTS)
    }

    pub fn may_give_platforms(&self) -> bool {
        self.may_give(SOURCES)
    }

    fn may_give(&self, shelf: &str) -> bool {
        self.are_allowed() || super::folder(shelf).is_some_and(|shelf| shelf.is_dir())
    }

    pub fn are_allowed(&self) -> bool {
        self.limit.is_some()
    }

    /// Its folder, or `None` if it is not in the cache and downloads are not allowed. `fill` writes into an empty folder.
    pub fn get(
        &self,
        download: Download<'_>,
        fill: impl FnOnce(&Path, Duration) -> Result<(), DownloadFault>,
    ) -> Result<Option<PathBuf>, DownloadFault> {
        let hash = Sha256::digest(download.identity.join("\n"));
        let name: String = hash
            .iter()
            .take(12)
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let Some(shelf) = super::folder(SHELVES[usize::from(!download.is_chart)]) else {
            return Ok(None);
        };
        let entry = shelf.join(name);
        let Some(limit) = self
            .limit
            .filter(|_| !download.is_pinned || !entry.is_dir())
        else {
            return Ok(entry.is_dir().then_some(entry));
        };
        let attempt = self
            .attempts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(entry.clone())
            .or_insert((download.title, Arc::default()))
            .1
            .clone();
        let outcome = attempt.get_or_init(|| {
            fs::create_dir_all(&shelf)?;
            let partial = tempfile::tempdir_in(&shelf)?;
            fill(partial.path(), limit)?;
            if !download.is_pinned && entry.is_dir() {
                fs::remove_dir_all(&entry)?;
            }
            // Another run may have been first.
            fs::rename(partial.path(), &entry).or_else(|error| {
                if entry.is_dir() {
                    Ok(())
                } else {
                    Err(error.into())
                }
            })
        });
        match outcome {
            Err(fault) if !entry.is_dir() => Err(*fault),
            _ => Ok(Some(entry)),
        }
    }

    /// The titles of the downloads that failed, and for which the cache had an earlier one.
    pub fn stale(&self) -> Vec<(String, DownloadFault)> {
        let attempts = self.attempts.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = attempts.iter().filter(|(entry, _)| entry.is_dir());
        let mut stale: Vec<_> = cached
            .filter_map(|(_, (title, outcome))| Some((title.clone(), outcome.get()?.err()?)))
            .collect();
        sort_by(&mut stale, |one, other| one.0.cmp(&other.0));
        stale
    }
}

/// The folder of the download that `path` is a part of.
pub fn entry_holding(path: &Path) -> Option<PathBuf> {
    static FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();
    let shelves = FOLDERS.get_or_init(|| SHELVES.into_iter().filter_map(super::folder).collect());
    shelves
        .iter()
        .find_map(|shelf| Some(shelf.join(path.strip_prefix(shelf).ok()?.components().next()?)))
}

pub fn holds(path: &Path) -> bool {
    entry_holding(path).is_some()
}
