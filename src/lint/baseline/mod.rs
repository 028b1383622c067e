//! A file of accepted findings. It holds no line numbers, so it survives lines moving.

mod entry;
mod scope;

use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::entry::{Accepted, BaselineEntry, BaselinePlace};
use self::scope::RunScope;
use super::outcome::Outcome;
use crate::base::{Finding, SortedMap, secrets};
use crate::files::{ReadError, Workspace};
use crate::project::Project;

const VERSION: u32 = 2;

#[derive(Debug, thiserror::Error)]
#[error("cannot read the baseline {name}: {cause}")]
pub struct BaselineError {
    name: String,
    cause: ReadFault,
}

#[derive(Debug, thiserror::Error)]
enum ReadFault {
    #[error("{0}; --write-baseline creates it")]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Invalid(#[from] serde_json::Error),
    #[error("a newer taintlint wrote it; upgrade taintlint")]
    TooNew,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<BaselineEntry>,
}

impl Baseline {
    /// The file at `path` with these findings in place of the entries that the run covers, and how many others it keeps.
    pub fn updated(
        path: &Path,
        findings: &[Finding],
        project: &Project,
    ) -> Result<(Self, usize), BaselineError> {
        let workspace = &project.workspace;
        let mut counts: SortedMap<Accepted, usize> = SortedMap::default();
        for accepted in findings
            .iter()
            .flat_map(|finding| Accepted::all_of(finding, path, workspace))
        {
            *counts.entry(accepted).or_default() += 1;
        }
        let scope = RunScope::of(project, path);
        let written = workspace
            .read(path)
            .ok()
            .filter(|file| !file.text.trim().is_empty());
        let earlier = match written.map(|file| (Self::read(path, workspace), file)) {
            None => Self::default(),
            // To write it again is how a merge conflict in it is settled.
            Some((Err(error), file))
                if scope.is_whole() && error.is_syntax() && file.text.contains("\"findings\"") =>
            {
                Self::default()
            }
            Some((earlier, _)) => earlier?,
        };
        let mut kept = 0;
        let mut found_again: HashMap<(BaselinePlace, String), Vec<Accepted>> = counts
            .keys()
            .map(|new| ((new.place.clone(), new.at.clone()), Vec::new()))
            .collect();
        let mut others = Vec::new();
        for entry in earlier
            .findings
            .into_iter()
            .filter(|entry| !scope.covers(&entry.accepted.place))
        {
            match found_again.get_mut(&(entry.accepted.place.clone(), entry.accepted.at.clone())) {
                Some(same) => same.push(entry.accepted),
                None => {
                    kept += entry.count;
                    others.push((entry.accepted, entry.count));
                }
            }
        }
        let widened = |(mut new, count): (Accepted, usize)| {
            for earlier in found_again[&(new.place.clone(), new.at.clone())].clone() {
                new.widen(earlier);
            }
            (new, count)
        };
        for (accepted, count) in std::mem::take(&mut counts)
            .into_iter()
            .map(widened)
            .chain(others)
        {
            *counts.entry(accepted).or_default() += count;
        }
        let findings = counts
            .into_iter()
            .map(|(accepted, count)| BaselineEntry { accepted, count })
            .collect();
        Ok((
            Self {
                version: VERSION,
                findings,
            },
            kept,
        ))
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Takes the findings that the file at `path` accepts out of the outcome.
    pub fn apply(
        path: &Path,
        outcome: &mut Outcome,
        workspace: &Workspace,
    ) -> Result<(), BaselineError> {
        let mut left: HashMap<BaselinePlace, Vec<BaselineEntry>> = HashMap::default();
        for entry in Self::read(path, workspace)?.findings {
            left.entry(entry.accepted.place.clone())
                .or_default()
                .push(entry);
        }
        let count = outcome.findings.len();
        // An entry may date from before a deployer told the namespace of its object.
        for ignores_namespace in [false, true] {
            outcome.findings.retain(|finding| {
                let mut wanted = Accepted::all_of(finding, path, workspace);
                if let Some(subject) = finding.subject.as_ref().filter(|_| ignores_namespace) {
                    for accepted in &mut wanted {
                        accepted.place.object = format!("{} {}", subject.kind, subject.name);
                    }
                }
                !use_up(
                    &mut left,
                    &wanted,
                    &entry::text_in_version_1(finding, workspace),
                )
            });
        }
        outcome.summary.baselined += count - outcome.findings.len();
        Ok(())
    }

    fn read(path: &Path, workspace: &Workspace) -> Result<Self, BaselineError> {
        let read = || -> Result<Self, ReadFault> {
            let json: serde_json::Value = serde_json::from_str(&workspace.read(path)?.text)?;
            if json["version"]
                .as_u64()
                .is_some_and(|version| version > VERSION.into())
            {
                return Err(ReadFault::TooNew);
            }
            Ok(serde_json::from_value(json)?)
        };
        let mut baseline = read().map_err(|cause| BaselineError {
            name: workspace.name_of(path),
            cause,
        })?;
        // Version 1 stored a URL whole.
        for entry in baseline
            .findings
            .iter_mut()
            .filter(|entry| entry.accepted.level.is_none())
        {
            entry.accepted.at = secrets::without_urls(&entry.accepted.at);
        }
        Ok(baseline)
    }
}

impl BaselineError {
    fn is_syntax(&self) -> bool {
        matches!(&self.cause, ReadFault::Invalid(error) if error.is_syntax())
    }
}

/// Takes one from an entry for each of `wanted`, if each has one left.
fn use_up(
    left: &mut HashMap<BaselinePlace, Vec<BaselineEntry>>,
    wanted: &[Accepted],
    old_text: &str,
) -> bool {
    let position_for = |accepted: &Accepted| {
        let entries = left.get(&accepted.place)?.iter().enumerate();
        let usable = entries
            .filter(|(_, entry)| entry.count > 0 && entry.accepted.covers(accepted, old_text));
        // An entry that accepts more may be needed by another finding.
        Some(
            usable
                .min_by_key(|(_, entry)| entry.accepted != *accepted)?
                .0,
        )
    };
    let Some(positions) = wanted.iter().map(position_for).collect::<Option<Vec<_>>>() else {
        return false;
    };
    for (accepted, position) in wanted.iter().zip(positions) {
        if let Some(entries) = left.get_mut(&accepted.place) {
            entries[position].count = entries[position].count.saturating_sub(1);
        }
    }
    true
}
