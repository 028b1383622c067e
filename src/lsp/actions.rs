//! Fixes and suppressions as code actions. A fix is tried out first, just as `--fix` tries it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gen_lsp_types::{
    CodeAction, CodeActionDisabled, CodeActionKind, OptionalVersionedTextDocumentIdentifier, Range,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};
use tiny_sort::stable::sort_by_key;

use super::analysis::{Analysis, AnalysisOptions};
use super::diagnostics;
use super::documents::OpenDocuments;
use super::protocol::Abilities;
use crate::base::{Finding, Identity};
use crate::files::Workspace;
use crate::lint::fix::{Fixer, Withheld};
use crate::lint::{self, Outcome};
use crate::project::Project;
use crate::render::Background;
use crate::report::escape_for_terminal;

pub const QUICK_FIX: CodeActionKind = CodeActionKind::QuickFix;
pub const FIX_ALL: CodeActionKind =
    CodeActionKind::Custom(Cow::Borrowed("source.fixAll.taintlint"));

/// For the renders that show what a fix does.
const PATIENCE: Duration = Duration::from_secs(3);
/// Each costs a few runs, and a selection can hold thousands of findings.
const MAX_FINDINGS: usize = 10;

/// A request for actions, with all that it takes to answer it on another thread.
pub struct ActionRequest {
    pub path: PathBuf,
    pub range: Range,
    /// The kinds that are asked for, if not all.
    pub only: Option<Vec<CodeActionKind>>,
    pub analysis: Arc<Analysis>,
    pub options: AnalysisOptions,
    pub background: Arc<Background>,
    pub documents: OpenDocuments,
    pub abilities: Abilities,
}

/// New text for a range of a file.
struct FileEdit {
    path: PathBuf,
    range: Range,
    new: String,
}

impl ActionRequest {
    pub fn answer(&self) -> Vec<CodeAction> {
        let (mut fixes, mut suppressions) = (Vec::new(), Vec::new());
        if self.asks_for(QUICK_FIX) {
            for (finding, range) in self.findings_in_range() {
                let workspace = &self.analysis.project.workspace;
                let diagnostic =
                    diagnostics::of_finding(finding, range, workspace, &self.documents);
                let actions = [
                    (self.fix(finding), &mut fixes),
                    (self.suppression(finding), &mut suppressions),
                ];
                for (action, list) in actions {
                    if let Some(mut action) = action {
                        action.diagnostics = Some(vec![diagnostic.clone()]);
                        list.push(action);
                    }
                }
            }
        }
        fixes.extend(suppressions);
        // Editors ask for all kinds whenever the cursor moves, and for this one by name when they save.
        if self.only.is_some() && self.asks_for(FIX_ALL) {
            fixes.extend(self.fix_all());
        }
        fixes
    }

    fn asks_for(&self, kind: CodeActionKind) -> bool {
        let includes = |asked: &CodeActionKind| {
            kind == *asked || kind.to_string().starts_with(&format!("{asked}."))
        };
        self.only
            .as_ref()
            .is_none_or(|only| only.iter().any(includes))
    }

    /// Anywhere on their lines, since a cursor is seldom on the very word.
    fn findings_in_range(&self) -> Vec<(&Finding, Range)> {
        let workspace = &self.analysis.project.workspace;
        let Some(file) = workspace.cached(&self.path) else {
            return Vec::new();
        };
        let positions = self.documents.positions(&file);
        let mut found = Vec::new();
        for finding in &self.analysis.outcome.findings {
            if finding.span.file == file.id {
                let range = positions.range(file.first_line_of(finding.span).range());
                if (self.range.start.line..=self.range.end.line).contains(&range.start.line) {
                    found.push((finding, range));
                }
            }
        }
        sort_by_key(&mut found, |(_, range)| {
            range.end < self.range.start || range.start > self.range.end
        });
        found.truncate(MAX_FINDINGS);
        found
    }

    fn fix(&self, finding: &Finding) -> Option<CodeAction> {
        let is_safe = finding.fix.as_ref()?.safe;
        let advice = finding.help.as_deref().filter(|help| !help.contains('\n'));
        let mut title = format!("Fix {}", finding.rule.name());
        if let Some(advice) = advice {
            title += &format!(": {}", escape_for_terminal(advice));
        }
        if !is_safe {
            title += " (changes where the pod runs)";
        }
        let mistake = |finding: &Finding, project: &Project| {
            Identity::of(finding, |file| project.workspace.get(file)).mistake()
        };
        let wanted = mistake(finding, &self.analysis.project);
        let is_wanted = |finding: &Finding, project: &Project| mistake(finding, project) == wanted;
        match self.try_fixes(!is_safe, &is_wanted)? {
            Ok(edits) => Some(CodeAction {
                is_preferred: Some(is_safe),
                ..self.action(title, QUICK_FIX, edits)
            }),
            Err(reason) if self.abilities.shows_disabled_actions => {
                let disabled = Some(CodeActionDisabled {
                    reason: escape_for_terminal(&reason.to_string()),
                });
                Some(CodeAction {
                    title,
                    kind: Some(QUICK_FIX),
                    disabled,
                    ..CodeAction::default()
                })
            }
            Err(_) => None,
        }
    }

    fn fix_all(&self) -> Option<CodeAction> {
        let is_own = |finding: &Finding, project: &Project| {
            project.workspace.get(finding.span.file).path == self.path
        };
        let Analysis {
            project, outcome, ..
        } = &*self.analysis;
        let mut fixable = outcome
            .findings
            .iter()
            .filter(|finding| finding.fix.is_some());
        fixable.find(|finding| is_own(finding, project))?;
        let edits = self.try_fixes(false, &is_own)?.ok()?;
        Some(self.action(
            "Apply the safe fixes in this file".to_owned(),
            FIX_ALL,
            edits,
        ))
    }

    /// Nothing if there is no such fix, or if a render that would show its effect has not ended.
    fn try_fixes(
        &self,
        allows_unsafe: bool,
        is_wanted: &dyn Fn(&Finding, &Project) -> bool,
    ) -> Option<Result<Vec<FileEdit>, Withheld>> {
        let unsaved = self.documents.buffers();
        let workspace =
            Workspace::new(self.options.request.working_folder.clone(), unsaved.clone());
        let wait = self.background.wait(PATIENCE);
        let Analysis {
            project, outcome, ..
        } = self.options.analyse(Arc::new(workspace), &wait).ok()?;
        let unfinished_before = wait.unfinished();
        let with_wanted_fixes = |mut outcome: Outcome, project: &Project| {
            for finding in &mut outcome.findings {
                if finding.fix.is_some() && !is_wanted(finding, project) {
                    finding.fix = None;
                }
            }
            outcome
        };
        let fixer = Fixer {
            allows_unsafe,
            unsaved: &unsaved,
            lint: &|project| Some(with_wanted_fixes(self.options.lint(project).0, project)),
        };
        let outcome = with_wanted_fixes(outcome, &project);
        let fixed = fixer.run(project, outcome);
        if wait.unfinished() > unfinished_before {
            return None;
        }
        if fixed.files.is_empty() {
            return fixed.withheld.into_values().next().map(Err);
        }
        let edits = fixed.files.iter().map(|(path, file)| {
            let [old, new] = file.texts();
            self.edit_between(path, &old, &new)
        });
        Some(Ok(edits.collect()))
    }

    fn suppression(&self, finding: &Finding) -> Option<CodeAction> {
        let project = &self.analysis.project;
        let (offset, new) = lint::comment_for(finding, project)?;
        let file = project.workspace.get(finding.span.file);
        let edit = FileEdit {
            path: file.path.clone(),
            range: self.documents.positions(&file).range(offset..offset),
            new,
        };
        let title = format!("Suppress {} with a comment", finding.rule.name());
        Some(self.action(title, QUICK_FIX, vec![edit]))
    }

    /// From the first difference to the last. No end of it lies within a character or a CRLF.
    fn edit_between(&self, path: &Path, old: &str, new: &str) -> FileEdit {
        let can_cut = |text: &str, at: usize| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        let mut start = old
            .bytes()
            .zip(new.bytes())
            .take_while(|(one, other)| one == other)
            .count();
        while !can_cut(old, start) || !can_cut(new, start) {
            start -= 1;
        }
        let ends = old[start..].bytes().rev().zip(new[start..].bytes().rev());
        let mut kept = ends.take_while(|(one, other)| one == other).count();
        while !can_cut(old, old.len() - kept) || !can_cut(new, new.len() - kept) {
            kept -= 1;
        }
        FileEdit {
            path: path.to_owned(),
            range: self
                .documents
                .positions_in(path, old)
                .range(start..old.len() - kept),
            new: new[start..new.len() - kept].to_owned(),
        }
    }

    /// With versions, an editor refuses an edit to a text that has changed since.
    fn action(&self, title: String, kind: CodeActionKind, edits: Vec<FileEdit>) -> CodeAction {
        let mut whole = WorkspaceEdit::default();
        for FileEdit { path, range, new } in edits {
            let (uri, edit) = (
                self.documents.uri(&path),
                TextEdit {
                    range,
                    new_text: new,
                },
            );
            if self.abilities.takes_versioned_edits {
                let text_document = OptionalVersionedTextDocumentIdentifier {
                    version: self.documents.version(&path),
                    text_document_identifier: TextDocumentIdentifier { uri },
                };
                whole.document_changes.get_or_insert_default().push(
                    TextDocumentEdit {
                        text_document,
                        edits: vec![edit.into()],
                    }
                    .into(),
                );
            } else {
                whole
                    .changes
                    .get_or_insert_default()
                    .insert(uri, vec![edit]);
            }
        }
        CodeAction {
            title,
            kind: Some(kind),
            edit: Some(whole),
            ..CodeAction::default()
        }
    }
}
