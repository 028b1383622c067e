//! The finding on workloads that keep each other off the nodes.

use super::limits::{HOW_TO_PREFER, domain_noun, how_to_free};
use crate::base::rule::Confidence;
use crate::base::{Finding, Rule, SourceFile, words};
use crate::project::{Project, Render};
use crate::scheduler::{Conflict, ConflictGroup, Pod, Shortfall};

pub const MAY_BE_ALTERNATIVES: &str =
    "they lie in different folders that nothing here deploys, and may be alternatives";
const MAX_RELATED: usize = 3;

pub fn finding(
    rule: Rule,
    project: &Project,
    pod: &Pod<'_>,
    conflict_group: &ConflictGroup<'_, '_>,
) -> Finding {
    let title = pod.workload.title();
    let titles = conflict_group
        .conflicts
        .iter()
        .map(|(conflicting, _)| conflicting.workload.title());
    let conflicts = words::some_of(titles, conflict_group.conflicts.len());
    let mut finding = match conflict_group.cause() {
        Conflict::Port(port, _) => Finding::new(
            rule,
            port.span,
            format!("{title} needs host port {port}, which is also taken by {conflicts}"),
        )
        .label(label(conflict_group, "node"))
        .help(format!(
            "give one of them another port than {}, {}, or keep them apart with a `nodeSelector`",
            port.number,
            how_to_free(port)
        )),
        Conflict::AntiAffinity(term) => {
            let noun = domain_noun(&term.topology_key);
            let message =
                format!("there are too few {noun}s to keep {title} apart from {conflicts}");
            Finding::new(rule, term.span, message)
                .label(label(conflict_group, noun))
                .help(format!(
                    "narrow the `labelSelector`, add {noun}s, or {HOW_TO_PREFER}"
                ))
        }
    };
    for (conflicting, conflict) in conflict_group.conflicts.iter().take(MAX_RELATED) {
        let title = conflicting.workload.title();
        finding = match conflict {
            Conflict::Port(_, port) => finding.related(port.span, format!("{title} takes it here")),
            Conflict::AntiAffinity(_) => finding.related(
                conflicting.workload.spans.spec.key,
                format!("the pods of {title}"),
            ),
        };
    }
    finding = finding.causes(
        conflict_group
            .conflicts
            .iter()
            .map(|(conflicting, _)| conflicting.workload.title()),
    );
    let mut conflicts = conflict_group.conflicts.iter();
    if conflicts.all(|(conflicting, _)| are_applied_together(project, pod, conflicting)) {
        return finding;
    }
    finding
        .no_surer_than(Confidence::Guess)
        .note(MAY_BE_ALTERNATIVES)
}

/// Repositories of examples hold workloads that never meet, although they all suit one inventory.
pub fn are_applied_together(project: &Project, one: &Pod<'_>, other: &Pod<'_>) -> bool {
    let [one, other] =
        [one, other].map(|pod| project.workspace.get(pod.workload.spans.spec.key.file));
    let is_deployed = |file: &SourceFile| {
        let is_asked_for = |render: &Render| render.source.is_named || render.source.is_release();
        project.is_deployed(&file.path) || project.render_of(file.id).is_some_and(is_asked_for)
    };
    one.folder() == other.folder() || (is_deployed(&one) && is_deployed(&other))
}

fn label(conflict_group: &ConflictGroup<'_, '_>, noun: &str) -> String {
    match conflict_group.shortfall {
        Shortfall::Everywhere(class) => {
            format!("one of the two will stay Pending on {}", class.title())
        }
        Shortfall::Domains { free: 0, .. } => format!("no {noun} is left for this pod"),
        Shortfall::Domains { needed, free } => format!(
            "the pods need {}, and can use {free}",
            words::counted(needed as usize, noun)
        ),
    }
}
