//! Runs the rules over a project, and settles which findings are shown and at what level.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort;

use super::fix_safety::{is_rendered, settle_safety};
use super::outcome::{Outcome, Summary};
use super::{judge, source_lines, suppression};
use crate::base::rule::Confidence;
use crate::base::{Finding, Identity, Level, Rule, secrets};
use crate::config::Selection;
use crate::files::Workspace;
use crate::project::{Change, Project};
use crate::rules::explain::chart_values;
use crate::rules::{self, Rules};

pub fn lint(project: &Project) -> Outcome {
    lint_change(project, None)
}

/// With a change that leads to the project, the rules that compare run too.
pub fn lint_change(project: &Project, change: Option<&Change<'_>>) -> Outcome {
    let (setup, workspace) = (&project.setup, &project.workspace);
    let (mut findings, doubts) = every_finding(project, &setup.selection, change);
    findings.retain(|finding| !setup.is_excluded(&workspace.get(finding.span.file).path));
    let hidden = suppression::apply(project, &mut findings);
    for finding in &mut findings {
        finding.message = secrets::without_urls(&finding.message);
        finding.label = secrets::without_urls(&finding.label);
        finding.rule_level = setup.selection.level_of(finding.rule);
    }
    let summary = Summary {
        uncertain: doubts.uncertain,
        unplaced: doubts.unplaced,
        suppressed: one_for_each_mistake(hidden, workspace).len(),
        ..Summary::of(project)
    };
    Outcome {
        findings: one_for_each_mistake(findings, workspace),
        summary,
    }
}

/// How many workloads have no finding, and yet no pool that surely admits them.
pub struct Doubts {
    uncertain: usize,
    unplaced: usize,
}

/// All that these rules find, at its source line.
pub fn every_finding(
    project: &Project,
    selection: &Selection,
    change: Option<&Change<'_>>,
) -> (Vec<Finding>, Doubts) {
    let rules = Rules::new(rules::ALL, |rule| selection.is_on(rule));
    let mut findings: Vec<Finding> = project
        .findings
        .iter()
        .filter(|finding| selection.is_on(finding.rule))
        .cloned()
        .collect();
    findings.extend(rules.check_project(project));
    let mut uncertain = HashSet::default();
    let mut unplaced = HashSet::default();
    for destination in &project.destinations {
        let judgement = judge::judge(destination, &rules, project);
        findings.extend(judgement.findings);
        unplaced.extend(judgement.unplaced.into_iter().map(std::ptr::from_ref));
        uncertain.extend(judgement.uncertain.into_iter().map(std::ptr::from_ref));
    }
    if let Some(change) = change {
        rules.check_change(change, &mut findings);
    }
    soften_fixtures(&mut findings, project);
    // The render shows where a chart takes its values, which may be at another level than in Kubernetes.
    findings.retain(|finding| {
        !(finding.rule == Rule::MISPLACED_FIELD
            && finding.confidence < Confidence::Certain
            && is_rendered(finding.span, project))
    });
    settle_safety(&mut findings, project);
    (
        source_lines::trace(findings, project),
        Doubts {
            uncertain: uncertain.len(),
            unplaced: unplaced.len(),
        },
    )
}

/// Before tracing, so that a fixture which an overlay or a release deploys counts in full.
fn soften_fixtures(findings: &mut [Finding], project: &Project) {
    let mut is_fixture = HashMap::default();
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.level() > Level::Note)
    {
        let file = finding.span.file;
        if *is_fixture
            .entry(file)
            .or_insert_with(|| project.is_fixture(file))
        {
            finding.confidence = Confidence::Guess;
            finding.fix = None;
            finding.notes.push(
                "this looks like a test fixture or vendored code; name it on the command line to have it count".to_owned());
        } else if finding.rule.level() < Level::Error
            && !rules::definition(finding.rule).is_raised_while_reading
            && project.is_example(file)
        {
            // An example should still be valid, and be able to run.
            finding.confidence = Confidence::Guess;
            finding.notes.push(
                "this looks like an example; name it on the command line to have it count"
                    .to_owned(),
            );
        }
    }
}

/// Sorts by place, and keeps one finding for one mistake, with all the renders that show it.
fn one_for_each_mistake(mut findings: Vec<Finding>, workspace: &Workspace) -> Vec<Finding> {
    findings.sort_by_cached_key(|finding| {
        let file = workspace.get(finding.span.file).name.clone();
        (
            file,
            finding.span.start,
            rules::position(finding.rule),
            Reverse(finding.level()),
            finding.fix.is_none(),
        )
    });
    let mut kept: Vec<Finding> = Vec::new();
    let mut positions = HashMap::default();
    for finding in findings {
        if kept
            .last()
            .is_some_and(|last| repeats_effect(&finding, last))
        {
            continue;
        }
        match positions.entry(Identity::of(&finding, |file| workspace.get(file)).mistake()) {
            Entry::Vacant(position) => {
                position.insert(kept.len());
                kept.push(finding);
            }
            Entry::Occupied(position) => {
                let first = &mut kept[*position.get()];
                // The pods of one release share a line, and each may have a value of its own to set.
                if let Some(help) = finding.help.filter(|help| {
                    finding.message != first.message
                        && Some(help) != first.help.as_ref()
                        && chart_values::names_a_value(help)
                }) {
                    let note = format!("likewise {}: {help}", finding.message);
                    first
                        .notes
                        .extend((!first.notes.contains(&note)).then_some(note));
                }
                first.renders.extend(finding.renders);
                first.inventories.extend(finding.inventories);
                first.causes.merge(finding.causes);
            }
        }
    }
    for finding in &mut kept {
        for names in [&mut finding.renders, &mut finding.inventories] {
            sort(names);
            names.dedup();
        }
    }
    kept
}

/// A variable file is checked alone, for any spelling, and again by each root that uses it, for the right one.
fn repeats_effect(finding: &Finding, earlier: &Finding) -> bool {
    let is_inside = finding.span.file == earlier.span.file && finding.span.end <= earlier.span.end;
    let are_effects = finding.rule == Rule::INVALID_EFFECT && earlier.rule == finding.rule;
    are_effects && is_inside && finding.level() < earlier.level()
}
