//! Other Git repositories and single files on the web, from the config's `checkouts` or from the cache.
//!
//! The addresses come from the checked files, so none may pass for an option or start a helper of Git.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::cache::{self, Download, DownloadFault, Downloads};
use super::git::is_same_repository;
use super::scratch::{ChildProcess, Scratch};
use crate::base::secrets;

const MAX_REPOSITORY_MIB: u64 = 200;
const MAX_FILE_MIB: u64 = 32;
const POLL: Duration = Duration::from_millis(100);
const FILE_NAME: &str = "download.yaml";

#[derive(Clone, Default)]
pub struct Remotes {
    pub downloads: Downloads,
    /// Each URL, with the local folder that stands for it at any revision.
    pub checkouts: Vec<(String, PathBuf)>,
}

impl Remotes {
    /// The top of the repository's files. With no revision given, it is that of the default branch.
    pub fn repository(
        &self,
        url: &str,
        revision: Option<&str>,
    ) -> Result<Option<PathBuf>, DownloadFault> {
        if let Some((_, folder)) = self
            .checkouts
            .iter()
            .find(|(own, _)| is_same_repository(own, url))
        {
            return Ok(Some(folder.clone()));
        }
        let Some(revision) = revision.filter(|revision| is_git_url(url) && is_revision(revision))
        else {
            return Ok(None);
        };
        let is_commit =
            revision.len() >= 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        let download = Download {
            is_chart: false,
            identity: &[url, revision],
            title: format!("The repository at {}", secrets::host_only(url)),
            is_pinned: is_commit || revision.starts_with("refs/tags/"),
        };
        self.downloads.get(download, |folder, limit| {
            export(url, revision, folder, limit)
        })
    }

    pub fn file(&self, url: &str) -> Result<Option<PathBuf>, DownloadFault> {
        if !is_plain(url)
            || !["https://", "http://"]
                .iter()
                .any(|scheme| url.starts_with(scheme))
        {
            return Ok(None);
        }
        let download = Download {
            is_chart: false,
            identity: &[url],
            title: format!("The file at {}", secrets::host_only(url)),
            is_pinned: false,
        };
        let folder = self.downloads.get(download, |folder, limit| {
            let mut command = Command::new("curl");
            command.args([
                "--fail",
                "--silent",
                "--show-error",
                "--location",
                "--globoff",
                "--proto",
                "=http,https",
                "--proto-redir",
                "=http,https",
            ]);
            command
                .arg("--output")
                .arg(folder.join(FILE_NAME))
                .args(["--url", url]);
            Transfer {
                program: "curl",
                deadline: Instant::now() + limit,
                folder,
                most_mib: MAX_FILE_MIB,
            }
            .run(command)
            .map(drop)
        })?;
        Ok(folder.map(|folder| folder.join(FILE_NAME)))
    }

    /// The top of the checkout or the download that holds `path`.
    pub fn root_of(&self, path: &Path) -> Option<PathBuf> {
        let checkout = self
            .checkouts
            .iter()
            .find(|(_, folder)| path.starts_with(folder));
        cache::entry_holding(path).or(checkout.map(|(_, folder)| folder.clone()))
    }
}

fn is_plain(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_graphic() && !b"${}<>".contains(&byte))
}

fn is_git_url(url: &str) -> bool {
    let address = ["https://", "http://", "ssh://"]
        .iter()
        .find_map(|scheme| url.strip_prefix(scheme));
    let is_scp_like = || {
        url.split_once(':').is_some_and(|(host, path)| {
            host.contains('@') && !host.contains('/') && !path.starts_with([':', '-'])
        })
    };
    let Some(address) = address.or(is_scp_like().then_some(url)) else {
        return false;
    };
    is_plain(url) && address.split('@').all(|part| !part.starts_with('-'))
}

fn is_revision(revision: &str) -> bool {
    revision.starts_with(|c: char| c.is_ascii_alphanumeric())
        && revision
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._/+-@".contains(c))
}

/// Writes the files of one commit into `folder`. No filter and no hook runs, and a link becomes a plain file.
fn export(url: &str, revision: &str, folder: &Path, limit: Duration) -> Result<(), DownloadFault> {
    let scratch = Scratch::new()?;
    let transfer = Transfer {
        program: "git",
        deadline: Instant::now() + limit,
        folder: scratch.path(),
        most_mib: MAX_REPOSITORY_MIB,
    };
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
            command.env_remove(name);
        }
        command
            .envs([
                ("GIT_ALLOW_PROTOCOL", "https:http:ssh"),
                ("GIT_TERMINAL_PROMPT", "0"),
                ("LC_ALL", "C"),
            ])
            .env("GIT_DIR", scratch.path());
        command
            .current_dir(folder)
            .args([
                "-c",
                "core.symlinks=false",
                "-c",
                "core.autocrlf=false",
                "-c",
                "core.hooksPath=/dev/null",
            ])
            .args(arguments);
        transfer.run(command)
    };
    git(&["init", "--quiet", "--bare", "--template="])?;
    scratch.write(Path::new("info/attributes"), b"* -filter -ident -text\n")?;
    git(&[
        "fetch",
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-recurse-submodules",
        "--",
        url,
        revision,
    ])?;
    let listing = git(&["ls-tree", "-r", "--long", "FETCH_HEAD"])?;
    let sizes = listing
        .lines()
        .filter_map(|line| line.split_whitespace().nth(3)?.parse::<u64>().ok());
    if sizes.fold(0, u64::saturating_add) > MAX_REPOSITORY_MIB << 20 {
        return Err(DownloadFault::TooLarge(MAX_REPOSITORY_MIB));
    }
    git(&["--work-tree=.", "read-tree", "--reset", "-u", "FETCH_HEAD"]).map(drop)
}

/// The limits on the programs of one download.
struct Transfer<'a> {
    program: &'static str,
    deadline: Instant,
    /// What the program writes to.
    folder: &'a Path,
    most_mib: u64,
}

impl Transfer<'_> {
    fn run(&self, mut command: Command) -> Result<String, DownloadFault> {
        let mut output = tempfile::tempfile()?;
        command
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?);
        let mut child = ChildProcess::spawn(&mut command)
            .map_err(|_| DownloadFault::NotInstalled(self.program))?;
        let status = loop {
            let status = child.poll(POLL)?;
            let fault = if bytes_under(self.folder) > self.most_mib << 20 {
                DownloadFault::TooLarge(self.most_mib)
            } else if let Some(status) = status {
                break status;
            } else if Instant::now() > self.deadline {
                DownloadFault::TimedOut
            } else {
                continue;
            };
            child.wait(Duration::ZERO)?;
            return Err(fault);
        };
        let text = text_of(&mut output)?;
        if status.success() {
            Ok(text)
        } else {
            Err(fault_of(&text.to_ascii_lowercase()))
        }
    }
}

fn text_of(file: &mut fs::File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn bytes_under(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}

fn fault_of(errors: &str) -> DownloadFault {
    let has_any = |words: &[&str]| words.iter().any(|word| errors.contains(word));
    if has_any(&[
        "error: 401",
        "error: 403",
        "authentication",
        "could not read username",
        "denied",
    ]) {
        DownloadFault::Refused
    } else if has_any(&["error: 404", "couldn't find remote ref", "not our ref"]) {
        DownloadFault::NotFound
    } else {
        DownloadFault::Unreachable
    }
}

/// A path in another repository, written as Terraform and Kustomize do: `URL//PATH?ref=REVISION`.
pub struct RemotePath<'t> {
    pub repository: &'t str,
    pub path: &'t str,
    pub revision: &'t str,
}

impl<'t> RemotePath<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        let (address, revision) = text.split_once("?ref=").unwrap_or((text, "HEAD"));
        let (repository, path) = address
            .rsplit_once("//")
            .filter(|(before, _)| !before.ends_with(':'))
            .unwrap_or((address, "cluster-taints.yaml"));
        is_git_url(repository).then_some(Self {
            repository,
            path,
            revision,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_or_revision_passes_for_an_option_or_a_helper() {
        for url in [
            "https://example.com/a/b.git",
            "ssh://git@example.com/a/b",
            "git@example.com:a/b.git",
        ] {
            assert!(is_git_url(url), "{url}");
        }
        for url in [
            "--upload-pack=x@y:z",
            "ext::sh -c x@y",
            "a@b::c",
            "file:///etc",
            "/etc",
            "ssh://-oProxyCommand=x/a",
            "a@-o:b",
            "https://${HOST}/a",
        ] {
            assert!(!is_git_url(url), "{url}");
        }
        assert!(
            is_revision("refs/tags/v1.2.3")
                && !is_revision("--all")
                && !is_revision("a:b")
                && !is_revision("+a")
        );
    }
}
