//! Applies fixes in memory and lints again, until no fix is left that holds up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use tiny_sort::stable::sort_by_key;

use super::edits::{EditedFile, Replacement};
use super::effects::{Blame, FindingKey, FixCandidate, Offsets, Seen};
use super::tree_check;
use super::withheld::Withheld;
use crate::base::{FileId, SortedMap};
use crate::config::{RuleChoice, Selection};
use crate::deploy::RunOptions;
use crate::files::{Buffers, Workspace};
use crate::lint::outcome::{Outcome, Summary};
use crate::lint::run::every_finding;
use crate::project::Project;
use crate::rules::{self, Need};

/// One fix can uncover the next mistake, but not without end.
const MAX_PASSES: usize = 20;
/// How often one pass may lint again to find the fixes that do harm.
const MAX_TRIALS: usize = 40;

type FixedFiles = SortedMap<PathBuf, EditedFile>;

pub struct Fixer<'a> {
    pub allows_unsafe: bool,
    /// What the project was read from, where that is not the disk.
    pub unsaved: &'a Buffers,
    /// Lints as the user asked, with the baseline.
    pub lint: &'a dyn Fn(&Project) -> Option<Outcome>,
}

/// The project as it is with the fixes. Nothing has been written.
pub struct Fixed {
    pub project: Project,
    pub outcome: Outcome,
    pub files: FixedFiles,
    pub count: usize,
    /// By the position of the finding in the outcome.
    pub withheld: SortedMap<usize, Withheld>,
}

/// Every finding that a fix might cause, whatever the user has selected, suppressed or left out of the paths.
struct LintState {
    seen: Vec<Seen>,
    objects: (usize, usize),
    skipped: usize,
    /// All of the repository, where the run has only a part of it.
    wider: Option<Project>,
}

impl Fixer<'_> {
    pub fn run(&self, project: Project, outcome: Outcome) -> Fixed {
        let mut fixed = Fixed {
            project,
            outcome,
            files: FixedFiles::default(),
            count: 0,
            withheld: SortedMap::default(),
        };
        let mut earlier_states = Vec::new();
        for _ in 0..MAX_PASSES {
            earlier_states.push(contents(&fixed.files));
            let mut withheld = SortedMap::default();
            let mut opened = fixed.files.clone();
            let candidates = self.candidates(&fixed, &mut opened, &mut withheld);
            // Safe fixes go first and alone, so that any other change to a render is theirs.
            let (safe, others): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|candidate| {
                candidate
                    .replacements
                    .iter()
                    .all(|replacement| replacement.is_safe)
            });
            let mut next = [safe, others]
                .into_iter()
                .filter_map(|group| self.pass(&fixed, &opened, &group, &mut withheld));
            match next.next() {
                // Two fixes that undo each other would take turns without end.
                Some(next) if !earlier_states.contains(&contents(&next.files)) => fixed = next,
                _ => return Fixed { withheld, ..fixed },
            }
        }
        fixed
    }

    /// The fixes whose edits hold up by themselves. One that touches an earlier one waits for the next pass.
    fn candidates(
        &self,
        fixed: &Fixed,
        opened: &mut FixedFiles,
        withheld: &mut SortedMap<usize, Withheld>,
    ) -> Vec<FixCandidate> {
        let workspace = &fixed.project.workspace;
        let mut taken = Taken::default();
        let mut candidates = Vec::new();
        for (position, finding) in fixed.outcome.findings.iter().enumerate() {
            let Some(fix) = finding
                .fix
                .as_ref()
                .filter(|fix| fix.safe || self.allows_unsafe)
            else {
                continue;
            };
            match Replacement::all_of(fix, workspace).and_then(|all| open(all, opened, workspace)) {
                Ok(replacements) if taken.take(&replacements) => {
                    let seen = Offsets::default()
                        .seen(std::slice::from_ref(finding), &fixed.project)
                        .swap_remove(0);
                    candidates.push(FixCandidate {
                        position,
                        mark: seen.mark,
                        replacements,
                    });
                }
                Ok(_) => {}
                Err(reason) => drop(withheld.insert(position, reason)),
            }
        }
        for edits in by_file(&candidates.iter().collect::<Vec<_>>()).values() {
            let replacements: Vec<_> = edits.iter().map(|(_, replacement)| *replacement).collect();
            for ((position, _), fault) in edits.iter().zip(tree_check::check(
                &replacements[0].file,
                &replacements,
                workspace,
            )) {
                withheld.extend(fault.map(|reason| (*position, reason)));
            }
        }
        candidates.retain(|candidate| !withheld.contains_key(&candidate.position));
        candidates
    }

    /// Finds as many of the candidates as hold up together.
    fn pass(
        &self,
        fixed: &Fixed,
        opened: &FixedFiles,
        candidates: &[FixCandidate],
        withheld: &mut SortedMap<usize, Withheld>,
    ) -> Option<Fixed> {
        if candidates.is_empty() {
            return None;
        }
        let before = self.survey(&fixed.project, &fixed.files, &Offsets::default());
        let marks: HashSet<FindingKey> = before.seen.iter().map(|seen| seen.mark.clone()).collect();
        let mut accepted: Vec<&FixCandidate> = Vec::new();
        let mut best = None;
        let mut groups: Vec<Vec<&FixCandidate>> = vec![candidates.iter().collect()];
        for _ in 0..MAX_TRIALS {
            let Some(mut group) = groups.pop() else { break };
            let blame = match self.trial(
                fixed,
                opened,
                &[&accepted[..], &group].concat(),
                &before,
                &marks,
            ) {
                Ok(next) => {
                    accepted.extend(group);
                    best = Some(next);
                    continue;
                }
                Err(blame) => blame,
            };
            let size = group.len();
            for candidate in &group {
                withheld.extend(
                    blame
                        .culprits
                        .get(&candidate.position)
                        .map(|reason| (candidate.position, reason.clone())),
                );
            }
            group.retain(|candidate| !withheld.contains_key(&candidate.position));
            if group.len() == size && size == 1 {
                let reason = blame.untraced.or(blame.culprits.into_values().next());
                withheld.insert(group[0].position, reason.unwrap_or(Withheld::LosesObjects));
            } else if group.len() == size {
                groups.push(group.split_off(size / 2));
                groups.push(group);
            } else if !group.is_empty() {
                groups.push(group);
            }
        }
        withheld.extend(
            groups
                .iter()
                .flatten()
                .map(|candidate| (candidate.position, Withheld::NotTried)),
        );
        best
    }

    fn trial(
        &self,
        fixed: &Fixed,
        opened: &FixedFiles,
        candidates: &[&FixCandidate],
        before: &LintState,
        marks: &HashSet<FindingKey>,
    ) -> Result<Fixed, Blame> {
        let mut files = fixed.files.clone();
        let mut offsets = Offsets::default();
        for (path, edits) in by_file(candidates) {
            let replacements: Vec<_> = edits.iter().map(|(_, replacement)| *replacement).collect();
            files
                .entry(path.to_owned())
                .or_insert_with(|| opened[path].clone())
                .apply(&replacements);
            offsets.add_file(&replacements);
        }
        let broken = || Blame {
            untraced: Some(Withheld::LosesObjects),
            ..Blame::default()
        };
        let project = self
            .load(&fixed.project.setup.request, &files)
            .ok_or_else(broken)?;
        let outcome = (self.lint)(&project).ok_or_else(broken)?;
        let after = self.survey(&project, &files, &offsets);
        let mut blame = Blame::default();
        blame.add_remaining(candidates, &offsets.seen(&outcome.findings, &project));
        blame.add_new(candidates, marks, &after.seen);
        let (old, new) = before
            .wider
            .as_ref()
            .zip(after.wider.as_ref())
            .unwrap_or((&fixed.project, &project));
        blame.add_changed_renders(candidates, old, new);
        blame.add_changed_terraform(candidates, old, new);
        let has_lost = after.objects.0 < before.objects.0 || after.objects.1 < before.objects.1;
        if blame.untraced.is_none()
            && (has_lost || (after.skipped > before.skipped && after.objects == before.objects))
        {
            blame.untraced = Some(Withheld::LosesObjects);
        }
        if blame.untraced.is_some() || !blame.culprits.is_empty() {
            return Err(blame);
        }
        Ok(Fixed {
            project,
            outcome,
            files,
            count: fixed.count + candidates.len(),
            withheld: SortedMap::default(),
        })
    }

    fn survey(&self, project: &Project, files: &FixedFiles, offsets: &Offsets<'_>) -> LintState {
        // A fix may lie in a base, in values or in a module that something outside the run uses too.
        let wider = project
            .setup
            .wider_request(&project.workspace)
            .and_then(|request| self.load(&request, files));
        let project = wider.as_ref().unwrap_or(project);
        // These depend on which files a run has, and a failed render shows as a skipped file.
        let ignore = rules::ALL
            .iter()
            .filter(|definition| definition.needs.contains(&Need::EveryFile))
            .map(|definition| definition.rule)
            .collect();
        let selection = Selection::new(
            &RuleChoice {
                ignore,
                ..RuleChoice::default()
            },
            &project.setup.config.settings,
        );
        let summary = Summary::of(project);
        LintState {
            seen: offsets.seen(&every_finding(project, &selection, None).0, project),
            objects: (summary.workloads + summary.fragments, summary.pools),
            skipped: summary.skipped.len(),
            wider,
        }
    }

    fn load(&self, request: &RunOptions, files: &FixedFiles) -> Option<Project> {
        let mut buffers = self.unsaved.clone();
        for (path, file) in files {
            buffers.insert(path, file.edited.clone());
        }
        Project::load(
            request,
            Arc::new(Workspace::new(request.working_folder.clone(), buffers)),
        )
        .ok()
    }
}

/// The files that differ from what was read.
fn contents(files: &FixedFiles) -> Vec<(PathBuf, Vec<u8>)> {
    let changed = files
        .iter()
        .filter(|(_, file)| *file.original != file.edited);
    changed
        .map(|(path, file)| (path.clone(), file.edited.clone()))
        .collect()
}

/// Makes sure that each file of the replacements is among `opened`.
fn open(
    replacements: Vec<Replacement>,
    opened: &mut FixedFiles,
    workspace: &Workspace,
) -> Result<Vec<Replacement>, Withheld> {
    for Replacement { file, .. } in &replacements {
        if !opened.contains_key(&file.path) {
            opened.insert(file.path.clone(), EditedFile::open(file, workspace)?);
        }
    }
    Ok(replacements)
}

/// The sorted replacements of each file, each with the position of its finding.
fn by_file<'c>(
    candidates: &[&'c FixCandidate],
) -> SortedMap<&'c Path, Vec<(usize, &'c Replacement)>> {
    let mut all: SortedMap<&Path, Vec<_>> = SortedMap::default();
    for candidate in candidates {
        for replacement in &candidate.replacements {
            all.entry(&replacement.file.path)
                .or_default()
                .push((candidate.position, replacement));
        }
    }
    for edits in all.values_mut() {
        sort_by_key(edits, |(_, replacement)| {
            (replacement.range.start, replacement.range.end)
        });
    }
    all
}

/// The stretches that fixes have claimed: the end of each, by its file and start.
#[derive(Default)]
struct Taken(BTreeMap<(FileId, usize), usize>);

impl Taken {
    /// Claims all of the stretches, unless one of them touches an earlier claim.
    fn take(&mut self, replacements: &[Replacement]) -> bool {
        let touches = |Replacement { file, range, .. }: &Replacement| {
            let nearest = self
                .0
                .range((file.id, 0)..=(file.id, range.end))
                .next_back();
            nearest.is_some_and(|(_, end)| *end >= range.start)
        };
        if replacements.iter().any(touches) {
            return false;
        }
        self.0.extend(replacements.iter().map(|replacement| {
            (
                (replacement.file.id, replacement.range.start),
                replacement.range.end,
            )
        }));
        true
    }
}
