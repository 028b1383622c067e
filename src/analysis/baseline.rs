//! A file of accepted findings. It holds no line numbers, so it survives lines moving.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::source::{Finding, Sources, paths, words};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    /// Relative to the baseline.
    file: String,
    rule: String,
    object: String,
    /// The text that the finding points at.
    at: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    cluster: String,
}

impl Identity {
    fn of(finding: &Finding, baseline: &Path, sources: &Sources) -> Self {
        let file = sources.get(finding.span.file);
        Self {
            file: paths::relative(&file.path, baseline.parent().unwrap_or(baseline)),
            rule: finding.rule.name().to_owned(),
            object: finding.subject.as_ref().map(ToString::to_string).unwrap_or_default(),
            at: words::clip(file.slice(file.first_line_of(finding.span)).trim_matches(['"', '\'', ' ']), 80),
            cluster: finding.cluster.as_deref().unwrap_or_default().to_owned(),
        }
    }
}

impl Baseline {
    pub fn text_of(findings: &[Finding], path: &Path, sources: &Sources) -> String {
        let mut counts = BTreeMap::new();
        findings.iter().for_each(|finding| *counts.entry(Identity::of(finding, path, sources)).or_insert(0) += 1);
        let findings = counts.into_iter().map(|(identity, count)| Entry { identity, count }).collect();
        serde_json::to_string_pretty(&Self { version: VERSION, findings }).unwrap_or_default() + "\n"
    }

    /// Takes the findings that the file at `path` accepts out of the outcome.
    pub fn apply(path: &Path, outcome: &mut Outcome, sources: &Sources) -> Result<(), String> {
        let fault =
            |cause: &dyn std::fmt::Display| format!("cannot read the baseline {}: {cause}", sources.name_of(path));
        let file = sources.read(path).map_err(|error| fault(&format!("{error}; --write-baseline creates it")))?;
        let json: serde_json::Value = serde_json::from_str(&file.text).map_err(|error| fault(&error))?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(fault(&"a newer taintlint wrote it; upgrade taintlint"));
        }
        let mut left = BTreeMap::new();
        serde_json::from_value::<Self>(json)
            .map_err(|error| fault(&error))?
            .findings
            .into_iter()
            .for_each(|entry| *left.entry(entry.identity).or_insert(0_usize) += entry.count.min(1 << 30));
        let before = outcome.findings.len();
        outcome.findings.retain(|finding| {
            left.get_mut(&Identity::of(finding, path, sources))
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_none()
        });
        outcome.summary.baselined = before - outcome.findings.len();
        Ok(())
    }
}
