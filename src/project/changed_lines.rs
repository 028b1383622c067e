//! Finds the line of a change, which is the only place where a pull request shows a finding.

use std::sync::Arc;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use super::change::Change;
use super::loaded::Project;
use super::trace::SourceMap;
use crate::base::{SourceFile, Span};

/// A taint has three fields.
const NEAR_LINES: u32 = 2;

/// A linted file that both states have, with another text in each.
pub struct ChangedFile {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
    /// Lines count from 0.
    pub hunks: Vec<Hunk>,
}

impl ChangedFile {
    /// The first line that the hunk has written, or the one that follows what it has removed.
    pub fn line_of(&self, hunk: &Hunk) -> Span {
        line_at(&self.after, hunk.after.start)
    }
}

impl Change<'_> {
    pub fn changed_files(&self) -> Vec<ChangedFile> {
        let (old, new) = (&self.before.workspace, &self.after.workspace);
        let mut files = Vec::new();
        let inputs = self.after.setup.inputs.files.iter();
        let mut paths: Vec<_> = inputs.filter(|path| !old.is_on_disk(path)).collect();
        self.after.keep_those_of_chosen_cluster(&mut paths);
        for path in paths {
            if let (Ok(before), Ok(after)) = (old.read(path), new.read(path)) {
                let hunks = hunks(&before.text, &after.text);
                files.push(ChangedFile {
                    before,
                    after,
                    hunks,
                });
            }
        }
        files
    }

    /// A text that is there now if its line has changed, or else the changed line next to it, as of a taint's value.
    pub fn changed_line_of(&self, span: Span) -> Span {
        let span = source_of(span, self.after);
        let new = self.after.workspace.get(span.file);
        let Ok(old) = self.before.workspace.read(&new.path) else {
            return span;
        };
        let line = line_index(&new, span.start);
        let changed = hunks(&old.text, &new.text)
            .into_iter()
            .flat_map(|hunk| hunk.after);
        match changed.min_by_key(|changed_line| (changed_line.abs_diff(line), *changed_line < line))
        {
            Some(near) if (1..=NEAR_LINES).contains(&near.abs_diff(line)) => line_at(&new, near),
            _ => span,
        }
    }

    /// Where a text that is there now is written, if it was rendered.
    pub fn source_of(&self, span: Span) -> Span {
        source_of(span, self.after)
    }

    /// The line that has taken the place of a text which was there before.
    pub fn line_in_place_of(&self, span: Span) -> Span {
        let span = source_of(span, self.before);
        let old = self.before.workspace.get(span.file);
        let Ok(new) = self.after.workspace.read(&old.path) else {
            return self.after.workspace.span_of_path(&old.path);
        };
        let line = line_index(&old, span.start);
        let hunks = hunks(&old.text, &new.text);
        let Some(hunk) = hunks
            .iter()
            .find(|hunk| hunk.before.end > line)
            .or(hunks.last())
        else {
            return line_at(&new, line);
        };
        let most = (hunk.after.end - hunk.after.start).saturating_sub(1);
        line_at(
            &new,
            hunk.after.start + line.saturating_sub(hunk.before.start).min(most),
        )
    }
}

fn source_of(span: Span, project: &Project) -> Span {
    SourceMap::new(project, [span.into()]).source_of(span)
}

pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    // Git may keep a file with other line ends than the checkout has.
    let [old, new] = [old, new].map(|text| text.replace("\r\n", "\n"));
    let input = InternedInput::new(old.as_str(), new.as_str());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

/// From 0, as in a hunk.
fn line_index(file: &SourceFile, offset: u32) -> u32 {
    file.line_of(offset as usize) as u32 - 1
}

/// After a removal at the end of the file, that is its last line.
fn line_at(file: &SourceFile, index: u32) -> Span {
    let last = file.text.lines().count();
    file.line_span((index as usize + 1).min(last))
        .unwrap_or(Span::whole_file(file.id))
}
