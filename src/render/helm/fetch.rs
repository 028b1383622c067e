//! The cache of downloaded charts. Only `--fetch` fills it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::base::Span;
use crate::files::cache::{self, Download, DownloadFault, Downloads};
use crate::files::{Workspace, paths};
use crate::render::process::{self, ProcessError};
use crate::syntax::{Region, yaml};

/// A chart in an HTTP or OCI repository.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RemoteChart {
    pub repository: String,
    pub name: String,
    pub version: String,
    pub choice: Choice,
}

/// What the `version` of a chart is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// A version or a range. Empty is the newest.
    Range,
    /// A range, among the tags that this regular expression matches.
    FilteredRange(String),
    Tag,
    Digest,
}

impl RemoteChart {
    /// From an address that ends in the chart's name, such as `oci://example.com/charts/web`.
    pub fn at(address: &str, version: &str) -> Option<Self> {
        let (repository, name) = address.trim_end_matches('/').rsplit_once('/')?;
        Some(Self {
            repository: repository.to_owned(),
            name: name.to_owned(),
            version: version.to_owned(),
            choice: Choice::Range,
        })
    }

    /// With no version, Helm's `--devel` also takes a pre-release.
    pub fn wanted(version: &str, is_devel: bool) -> &str {
        if version.is_empty() && is_devel {
            ">0.0.0-0"
        } else {
            version
        }
    }

    /// Whether its version is one and no range, so that a download never goes out of date.
    fn is_pinned(&self) -> bool {
        let core = self
            .version
            .trim_start_matches('v')
            .split(['-', '+'])
            .next();
        let numbers = core
            .unwrap_or_default()
            .split('.')
            .map(|part| part.parse::<u64>().is_ok());
        self.choice == Choice::Digest
            || (numbers.eq([true; 3]) && !self.version.contains([' ', ',', '|']))
    }

    /// Helm takes any other tag for a range, as in `ValidateReference` of `pkg/registry/client.go`.
    fn is_tag_but_no_version(&self) -> bool {
        let core = self
            .version
            .trim_start_matches('v')
            .split(['-', '+', '_'])
            .next();
        self.choice == Choice::Tag
            && core
                .unwrap_or_default()
                .split('.')
                .any(|part| part.parse::<u64>().is_err())
    }

    /// Helm cannot filter tags. The newest of the range is the right one only if the filter matches it.
    fn is_filtered_out(&self, folder: &Path) -> bool {
        let Choice::FilteredRange(filter) = &self.choice else {
            return false;
        };
        let text = fs::read_to_string(folder.join("Chart.yaml")).unwrap_or_default();
        let chart = yaml::parse_first(Region::pinned(&text, Span::default()))
            .ok()
            .flatten();
        let version = chart
            .as_ref()
            .and_then(|chart| chart.field_text("version"))
            .unwrap_or_default();
        // Go's classes are ASCII only.
        let filter = regex::bytes::RegexBuilder::new(filter)
            .unicode(false)
            .build();
        !filter.is_ok_and(|filter| filter.is_match(version.replace('+', "_").as_bytes()))
    }

    /// A chart's dependency may call a repository by its name in `helm repo add`.
    fn alias(&self) -> Option<&str> {
        let name = self
            .repository
            .strip_prefix('@')
            .or(self.repository.strip_prefix("alias:"))?;
        let is_plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        (is_plain && !name.is_empty()).then_some(name)
    }

    /// Other schemes need a plugin, and a name must not pass for a flag or a path.
    pub fn is_downloadable(&self) -> bool {
        let has_scheme = ["https://", "http://", "oci://"]
            .iter()
            .any(|scheme| self.repository.starts_with(scheme));
        let is_name = self.name.starts_with(char::is_alphanumeric)
            && !self.name.contains("..")
            && self
                .name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        (has_scheme || self.alias().is_some())
            && is_name
            && !self.repository.contains(['$', '{'])
            && !self.version.contains(['$', '{'])
    }

    /// Its folder, or `None` if it is not in the cache and was not asked for.
    pub fn folder(&self, downloads: &Downloads) -> Result<Option<PathBuf>, DownloadFault> {
        if !self.is_downloadable() {
            return Ok(None);
        }
        let download = Download {
            is_chart: true,
            identity: &[
                self.repository.trim_end_matches('/'),
                &self.name,
                &self.version,
            ],
            title: format!("The chart {}", self.name),
            is_pinned: self.is_pinned(),
        };
        let entry = downloads.get(download, |folder, limit| pull(self, folder, limit))?;
        match entry.and_then(|entry| cache::only_folder_in(&entry)) {
            Some(folder) if self.is_filtered_out(&folder) => Err(DownloadFault::FilteredOut),
            folder => Ok(folder),
        }
    }
}

/// A downloaded chart goes by its name, since its folder says nothing.
pub fn shown_name(folder: &Path, workspace: &Workspace) -> String {
    if cache::holds(folder) {
        paths::file_name(folder).to_owned()
    } else {
        workspace.name_of(folder)
    }
}

fn pull(chart: &RemoteChart, folder: &Path, limit: Duration) -> Result<(), DownloadFault> {
    if chart.is_tag_but_no_version() {
        return Err(DownloadFault::NotAVersion);
    }

    let mut command = Command::new("helm");
    command
        .current_dir(folder)
        .args(["pull", "--untar", "--untardir=."]);
    let suffix = if chart.choice == Choice::Digest {
        format!("@{}", chart.version)
    } else {
        String::new()
    };
    if !chart.version.is_empty() && suffix.is_empty() {
        command.arg(format!("--version={}", chart.version));
    }
    let repository = chart.repository.trim_end_matches('/');
    if repository.starts_with("oci://") {
        if process::is_loopback(repository) {
            command.arg("--plain-http");
        }
        command.args(["--", &format!("{repository}/{}{suffix}", chart.name)]);
    } else if let Some(alias) = chart
        .alias()
        .map(Into::into)
        .or_else(|| alias_of(repository, limit))
    {
        command.args(["--", &format!("{alias}/{}", chart.name)]);
    } else {
        command.args([&format!("--repo={repository}"), "--", &chart.name]);
    }
    process::run_alone(command, limit).map_err(fault_of)?;
    cache::only_folder_in(folder)
        .map(drop)
        .ok_or(DownloadFault::Corrupt)
}

/// Helm sends the credentials of `helm repo add` only to a repository that is called by that name.
fn alias_of(repository: &str, limit: Duration) -> Option<String> {
    let helm = |arguments: &[&str]| {
        let mut command = Command::new("helm");
        command.args(arguments);
        process::run_alone(command, limit).ok()
    };
    let listed: serde_json::Value =
        serde_json::from_slice(&helm(&["repo", "list", "--output=json"])?).ok()?;
    let is_same = |listed: &&serde_json::Value| {
        listed["url"]
            .as_str()
            .is_some_and(|url| url.trim_end_matches('/') == repository)
    };
    let alias = listed.as_array()?.iter().find(is_same)?["name"].as_str()?;
    helm(&["repo", "update", "--", alias])?;
    Some(alias.to_owned())
}

fn fault_of(error: ProcessError) -> DownloadFault {
    let errors = match error {
        ProcessError::NotInstalled(_) => return DownloadFault::NO_HELM,
        ProcessError::TimedOut(_) | ProcessError::Unfinished => return DownloadFault::TimedOut,
        ProcessError::Refused(_) => return DownloadFault::CacheUnwritable,
        ProcessError::Failed(errors) => errors.to_ascii_lowercase(),
    };
    let has_any = |words: &[&str]| words.iter().any(|word| errors.contains(word));
    if has_any(&["unauthorized", "forbidden", "denied", "credential"]) {
        DownloadFault::Refused
    } else if has_any(&["gzip", "untar", "archive", "unexpected eof"]) {
        DownloadFault::Corrupt
    } else if errors.contains("index.yaml") && errors.contains("404") {
        DownloadFault::Unreachable
    } else if has_any(&["not found", "no chart", "could not locate"]) {
        DownloadFault::NotFound
    } else {
        DownloadFault::Unreachable
    }
}
