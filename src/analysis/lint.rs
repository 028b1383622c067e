//! Runs the rules over a project, and settles which findings are shown and at what level.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::scopes::Scope;
use super::{Project, suppression};
use crate::discover::RuleLevel;
use crate::model::{Fit, Role};
use crate::rules::{self, Scene};
use crate::schedule::Cluster;
use crate::source::{Finding, Level, Rule, Skipped};

/// `--select` and `--ignore`.
#[derive(Clone, Default)]
pub struct RuleChoice {
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
}

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub workloads: usize,
    pub pools: usize,
    pub skipped: Vec<Skipped>,
    /// Workloads that had no pool to be judged against.
    pub unjudged: usize,
    /// Workloads that were judged against an inventory which is not the whole cluster.
    pub partly_judged: usize,
    /// Patches, examples and values, which get only the checks of spelling and type.
    pub fragments: usize,
    pub suppressed: usize,
    pub baselined: usize,
}

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub summary: Summary,
}

impl Project {
    pub fn lint(&self, choice: &RuleChoice) -> Outcome {
        let configured = |rule: Rule| self.config.settings.rules.get(rule.name()).copied();
        let is_on = |rule: Rule| {
            !choice.ignore.contains(&rule)
                && if choice.select.is_empty() {
                    configured(rule) != Some(RuleLevel::Off)
                } else {
                    choice.select.contains(&rule)
                }
        };
        let mut findings = self.reading.harvest.findings.clone();
        findings
            .extend(self.scopes.chunk_by(|one, other| one.group == other.group).flat_map(|rivals| self.judge(rivals)));
        findings.retain(|finding| is_on(finding.rule));
        self.trace_findings(&mut findings);
        findings.retain(|finding| {
            let path = &self.sources.get(finding.span.file).path;
            !self.excludes.matches(path) || self.inputs.named.contains(path)
        });
        let mut summary = self.summary();
        let hidden = suppression::apply(self, &mut findings, &is_on);
        summary.suppressed = self.in_order(hidden).len();
        for finding in &mut findings {
            let level = match configured(finding.rule) {
                Some(RuleLevel::Error) => Level::Error,
                Some(RuleLevel::Warning) => Level::Warning,
                Some(RuleLevel::Note) => Level::Note,
                _ => continue,
            };
            // A finding that is below its rule's level is an uncertain one, and the config does not raise it.
            finding.level = if finding.level < finding.rule.level() { level.min(finding.level) } else { level };
        }
        Outcome { findings: self.in_order(findings), summary }
    }

    fn judge(&self, rivals: &[Scope]) -> Vec<Finding> {
        let harvest = &self.reading.harvest;
        let mut found: Vec<(Option<usize>, Finding)> = Vec::new();
        let mut is_admitted = vec![false; rivals[0].workloads.len()];
        for scope in rivals {
            let cluster = Cluster::new(&scope.inventory, &self.workloads_of(scope), &self.additions_of(scope));
            let commands: Vec<_> = scope.commands.iter().map(|&position| &harvest.commands[position]).collect();
            let names_only_folders = self.inputs.named.iter().all(|path| path.is_dir());
            let has_every_workload = !self.reading.lacks_renders
                && scope.home.as_ref().map_or(names_only_folders, |home| self.inputs.covers(home))
                && !harvest.findings.iter().any(|finding| finding.rule == Rule::ParseError)
                && !harvest
                    .skipped
                    .iter()
                    .any(|skipped| skipped.reason.contains("template") || skipped.reason.contains("known workload"));
            let spare_pools = if scope.inventory.is_declared { &harvest.pools[..] } else { &[] };
            let scene = Scene {
                cluster: &cluster,
                sources: &self.sources,
                commands: &commands,
                spare_pools,
                has_every_workload,
            };
            let name = |finding: &Finding| scope.inventory.name.clone().filter(|_| finding.rule.needs_inventory());
            found.extend(
                rules::check(&scene)
                    .into_iter()
                    .map(|(pod, finding)| (pod, Finding { cluster: name(&finding), ..finding })),
            );
            for (is_admitted, pod) in is_admitted.iter_mut().zip(&cluster.pods).filter(|_| rivals.len() > 1) {
                *is_admitted = *is_admitted || cluster.can_run(pod) != Fit::No;
            }
        }
        if rivals.len() > 1 {
            among_rivals(found, rivals.len(), &is_admitted)
        } else {
            found.into_iter().map(|(_, finding)| finding).collect()
        }
    }

    /// Sorts by place, and keeps one finding for one mistake, however many renders or pods show it.
    fn in_order(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.sort_by_cached_key(|finding| {
            (
                self.sources.get(finding.span.file).name.clone(),
                finding.span.start,
                finding.rule,
                std::cmp::Reverse(finding.level),
                finding.fix.is_none(),
            )
        });
        let mut seen = HashSet::new();
        findings.retain(|finding| {
            let is_placed = !finding.span.is_empty() || finding.span.start > 0;
            let detail = if is_placed && finding.rule != Rule::RenderError { &finding.label } else { &finding.message };
            seen.insert((
                finding.rule,
                self.sources.get(finding.span.file).name.clone(),
                finding.span.start,
                detail.clone(),
                finding.cluster.clone(),
            ))
        });
        findings
    }

    pub fn summary(&self) -> Summary {
        let harvest = &self.reading.harvest;
        let mut knowledge = vec![None; harvest.workloads.len()];
        for scope in self.scopes.iter().filter(|scope| !scope.inventory.pools.is_empty()) {
            scope
                .workloads
                .iter()
                .for_each(|&position| knowledge[position] = knowledge[position].max(Some(scope.inventory.is_whole)));
        }
        let whole = || {
            harvest
                .workloads
                .iter()
                .zip(&knowledge)
                .filter(|(workload, _)| workload.role == Role::Whole)
                .map(|(_, known)| *known)
        };
        let is_declared = self.scopes.iter().any(|scope| scope.inventory.is_declared);
        let used = self
            .scopes
            .iter()
            .flat_map(|scope| &scope.inventory.pools)
            .chain(harvest.pools.iter().filter(|_| !is_declared));
        let mut skipped = harvest.skipped.clone();
        skipped.sort();
        skipped.dedup_by(|one, other| one == other && !one.reason.contains("Helm release"));
        Summary {
            files: self.reading.file_count,
            workloads: whole().count(),
            pools: used.map(|pool| (pool.span, &pool.name)).collect::<HashSet<_>>().len(),
            skipped,
            unjudged: whole().filter(Option::is_none).count(),
            partly_judged: whole().filter(|known| *known == Some(false)).count(),
            fragments: harvest.workloads.len() - whole().count(),
            ..Summary::default()
        }
    }
}

/// Where a workload may go to any of several clusters, only what holds in all of them is sure.
fn among_rivals(found: Vec<(Option<usize>, Finding)>, rivals: usize, is_admitted: &[bool]) -> Vec<Finding> {
    let mut counts = HashMap::new();
    found.iter().for_each(|(pod, finding)| *counts.entry((*pod, finding.rule, finding.span)).or_insert(0) += 1);
    let mut seen = HashSet::new();
    let kept = found.into_iter().filter_map(|(pod, finding)| match (finding.rule, pod) {
        (Rule::Unschedulable, Some(position)) => {
            seen.insert((pod, finding.rule, Default::default())).then(|| match is_admitted[position] {
                true => finding
                    .level(Level::Note)
                    .note("another cluster may admit it; say which one it goes to under `clusters` in the config"),
                false => finding,
            })
        }
        (rule, Some(_)) if counts[&(pod, rule, finding.span)] < rivals => None,
        (Rule::IdlePool, None) => Some(finding),
        (rule, _) => seen.insert((pod, rule, finding.span)).then_some(finding),
    });
    kept.collect()
}
