//! Joins the findings that one mistake gives in several clusters, for the reports that people read.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use tiny_sort::stable::sort;

use crate::base::{Finding, words};
use crate::lint::Outcome;

const MAX_NAMED: usize = 8;

/// Each mistake once, with its clusters named in the message, unless no finding has a cluster.
pub fn join(outcome: &Outcome) -> Option<Outcome> {
    let mut findings = outcome.findings.iter();
    findings
        .any(|finding| finding.cluster.is_some())
        .then(|| Outcome {
            findings: each_once(&outcome.findings),
            summary: outcome.summary.clone(),
        })
}

fn each_once(findings: &[Finding]) -> Vec<Finding> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut positions = HashMap::default();
    for finding in findings {
        let subject = finding.subject.as_ref().map(ToString::to_string);
        let key = (
            finding.rule,
            finding.level(),
            finding.span,
            subject,
            &finding.label,
            &finding.help,
        );
        match positions.entry(key) {
            Entry::Occupied(position) if finding.cluster.is_some() => {
                let group: &mut Vec<_> = &mut groups[*position.get()];
                group.push(finding);
            }
            entry => {
                entry.or_insert(groups.len());
                groups.push(vec![finding]);
            }
        }
    }
    groups.iter().map(|group| joined(group)).collect()
}

fn joined(group: &[&Finding]) -> Finding {
    let mut first = group[0].clone();
    if group.len() == 1 {
        return first;
    }
    let mut clusters: Vec<&str> = group
        .iter()
        .filter_map(|finding| finding.cluster.as_deref())
        .collect();
    clusters.dedup();
    let own = first.cluster.take().unwrap_or_default();
    let differs = |other: &&Finding| other.message != first.message || other.notes != first.notes;
    if group.iter().any(differs) {
        first.notes.push(format!(
            "the details are those of cluster {own}; --verbose shows each cluster"
        ));
    }
    let noun = if clusters.len() == 1 {
        "cluster"
    } else {
        "clusters"
    };
    let named = |clusters: &[&str]| words::first_of(clusters, clusters.len(), MAX_NAMED);
    let has_other_wording = group.iter().any(|other| other.message != first.message);
    let which = if has_other_wording && clusters.len() > 1 {
        format!(" (cluster {own}, and likewise {})", named(&clusters[1..]))
    } else {
        format!(" ({noun} {})", named(&clusters))
    };
    first.message += &which;
    first.renders = group
        .iter()
        .flat_map(|finding| finding.renders.clone())
        .collect();
    sort(&mut first.renders);
    first.renders.dedup();
    first
}
