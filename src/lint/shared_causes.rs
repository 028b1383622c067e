//! Makes one finding of those that have one cause, such as a pool that several agents miss.

use foldhash::HashMap;

use super::outcome::Outcome;
use crate::base::finding::SharedCause;
use crate::base::{Finding, Level, words};

/// Fewer are clearer each at its own line.
const LEAST_GATHERED: usize = 3;

/// This is the last step before a report, so that suppressions, the baseline and fixes still go by each object.
pub fn gather(outcome: &mut Outcome) {
    let findings = std::mem::take(&mut outcome.findings);
    let key = |finding: &Finding| {
        Some((
            finding.rule,
            finding.cluster.clone(),
            finding
                .shared_cause
                .clone()
                .filter(|_| finding.level() > Level::Note)?,
        ))
    };
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    let mut positions = HashMap::default();
    for finding in findings {
        let position = key(&finding).map_or(groups.len(), |key| {
            *positions.entry(key).or_insert(groups.len())
        });
        match groups.get_mut(position) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    let gathered = |group: Vec<Finding>| match group[0].shared_cause.as_deref() {
        Some(cause) if group.len() >= LEAST_GATHERED && !cause.span.is_empty() => {
            vec![one_for(&group, cause)]
        }
        _ => group,
    };
    outcome.findings = groups.into_iter().flat_map(gathered).collect();
}

fn one_for(group: &[Finding], cause: &SharedCause) -> Finding {
    let first = &group[0];
    let message = format!(
        "{} {}",
        words::counted(group.len(), cause.noun),
        cause.predicate
    );
    let mut finding = Finding::new(first.rule, cause.span, message).label(cause.label).help("add the toleration to each of them, or put a `taintlint: ignore` comment here if the pool needs none");
    let mut causes = Vec::new();
    for member in group {
        let own_place = if member.span.file == cause.span.file && member.written_at.is_some() {
            member.related.first().map(|(span, _)| *span)
        } else {
            None
        };
        let title = member
            .subject
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        causes.extend(
            Vec::from(member.causes.clone())
                .into_iter()
                .map(|own| format!("{title}: {own}")),
        );
        finding = finding
            .related(own_place.unwrap_or(member.span), title)
            .no_surer_than(member.confidence);
        finding.notes.push(format!(
            "{}: {}",
            member.message,
            member.help.as_deref().unwrap_or_default()
        ));
    }
    let edits = group
        .iter()
        .filter_map(|member| member.fix.clone())
        .flat_map(|fix| fix.edits);
    Finding {
        rule_level: first.rule_level,
        cluster: first.cluster.clone(),
        inventories: first.inventories.clone(),
        ..finding.causes(causes).unsafe_fix(edits)
    }
}
