//! Finds the template line that wrote a rendered line. Unless one line is clearly the best, there is no answer.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use crate::base::{SourceFile, Span, indentation};

/// How many lines before and after are compared to choose between equal lines.
const REACH: usize = 40;

fn is_output(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && !line.starts_with("{{") && !line.starts_with('#')
}

/// Whether a template line can have produced a rendered one: all of it, or all up to its first action.
fn produces(template: &str, rendered: &str) -> bool {
    match template.trim().split_once("{{") {
        Some((start, _)) => start.contains(':') && rendered.trim().starts_with(start.trim_end()),
        None => template.trim() == rendered.trim(),
    }
}

/// The keys above a line, from the nearest, as far as the enclosing `define`.
fn parents<'t>(lines: &[&'t str], at: usize) -> Vec<&'t str> {
    let above = lines[..at]
        .iter()
        .rev()
        .take_while(|line| !line.contains("define \"") && !line.starts_with("---"));
    let parents = indentation::parents(lines[at], above.copied().filter(|line| is_output(line)));
    parents
        .filter_map(|line| line.trim_start_matches([' ', '-']).split(':').next())
        .collect()
}

/// The output lines that follow, as far as the end of the document.
fn nearby<'t>(lines: impl Iterator<Item = &'t &'t str>) -> Vec<&'t str> {
    let same_document = lines.copied().take_while(|line| !line.starts_with("---"));
    same_document
        .filter(|line| is_output(line))
        .take(REACH)
        .collect()
}

/// Scores the template lines that turn up in order among the rendered ones. Near lines weigh more.
fn agreement(template: &[&str], rendered: &[&str]) -> usize {
    let mut score = 0;
    let mut next = 0;
    for (distance, line) in template.iter().enumerate() {
        if let Some(skipped) = rendered[next..]
            .iter()
            .position(|source_line| produces(line, source_line))
        {
            next += skipped + 1;
            score += REACH * REACH / (1 + distance + next);
        }
    }
    score
}

/// A line of rendered text, with what surrounds it.
struct RenderedLine<'t> {
    text: &'t str,
    parents: Vec<&'t str>,
    before: Vec<&'t str>,
    after: Vec<&'t str>,
}

impl RenderedLine<'_> {
    /// How well a template's line fits, if it can have written this one. Being as deep counts most.
    fn score(&self, template: &[&str], at: usize) -> Option<(bool, usize)> {
        if !produces(template[at], self.text) {
            return None;
        }
        let keys = parents(template, at);
        if keys
            .iter()
            .zip(&self.parents)
            .any(|(own, wanted)| own != wanted && !own.contains("{{"))
        {
            return None;
        }
        let before = agreement(&nearby(template[..at].iter().rev()), &self.before);
        let after = agreement(&nearby(template[at + 1..].iter()), &self.after);
        Some((keys.len() == self.parents.len(), before + after))
    }

    fn best_in<'f>(&self, files: &[&'f SourceFile]) -> Option<(&'f SourceFile, Span)> {
        let mut candidates = Vec::new();
        for &file in files {
            let lines: Vec<&str> = file.text.lines().collect();
            for at in 0..lines.len() {
                if let Some(score) = self.score(&lines, at) {
                    candidates.push((score, file, at + 1));
                }
            }
        }
        sort_by_key(&mut candidates, |(score, ..)| std::cmp::Reverse(*score));
        let &(best, file, line) = candidates.first()?;
        let is_tied = candidates
            .get(1)
            .is_some_and(|(second, ..)| *second == best);
        if is_tied {
            None
        } else {
            Some((file, file.line_span(line)?))
        }
    }
}

pub fn find(
    rendered: &SourceFile,
    span: Span,
    template: &SourceFile,
    all: &[&Arc<SourceFile>],
) -> Option<Span> {
    let lines: Vec<&str> = rendered.text.lines().collect();
    let at = rendered.line_of(span.start as usize) - 1;
    let line = RenderedLine {
        text: lines.get(at)?,
        parents: parents(&lines, at),
        before: nearby(lines[..at].iter().rev()),
        after: nearby(lines[at + 1..].iter()),
    };
    let helpers: Vec<&SourceFile> = all
        .iter()
        .map(|file| file.as_ref())
        .filter(|file| file.text.contains("define \""))
        .collect();
    let (source, found) = line
        .best_in(&[template])
        .or_else(|| line.best_in(&helpers))?;
    // Within the line, point at the same piece if it stands there before any action.
    let piece = rendered.slice(rendered.first_line_of(span));
    let written = source.slice(found);
    let offset = if line.text.trim().ends_with(piece) {
        written.rfind(piece)
    } else {
        written.find(piece)
    };
    match offset {
        Some(offset) if !piece.is_empty() && !written[..offset].contains("{{") => {
            let start = found.start as usize + offset;
            Some(source.span(start..start + piece.len()))
        }
        _ => Some(found),
    }
}

/// The one action that can have written a line which no template holds: it follows the nearest line above that one does.
pub fn action_before(rendered: &SourceFile, span: Span, template: &SourceFile) -> Option<Span> {
    let line = rendered.line_of(span.start as usize);
    let above = (line.saturating_sub(REACH).max(1)..line)
        .rev()
        .filter_map(|number| rendered.line_span(number));
    let anchor = above
        .filter(|above_line| is_output(rendered.slice(*above_line)))
        .find_map(|above_line| find(rendered, above_line, template, &[]))?;
    let first = template.line_of(anchor.start as usize);
    let following = (first + 1..)
        .map_while(|number| template.line_span(number))
        .take_while(|line_span| !is_output(template.slice(*line_span)));
    let mut actions = template
        .line_span(first)
        .into_iter()
        .chain(following)
        .filter(|line_span| template.slice(*line_span).contains("indent "));
    actions.next().filter(|_| actions.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Origin;
    use crate::files::Workspace;

    fn template_line(template: &str, rendered: &str, piece: &str) -> Option<usize> {
        let workspace = Workspace::on_disk("/".into());
        let [template, rendered] = [template, rendered]
            .map(|text| workspace.add("/a".into(), text.into(), Origin::Derived));
        let start = rendered.text.find(piece).unwrap();
        let found = find(
            &rendered,
            rendered.span(start..start + piece.len()),
            &template,
            &[],
        )?;
        Some(template.line_of(found.start as usize))
    }

    #[test]
    fn the_keys_above_choose_between_equal_lines() {
        assert_eq!(
            template_line("a:\n  key: x\nb:\n  key: x\n", "b:\n  key: x\n", "key"),
            Some(4)
        );
    }

    #[test]
    fn a_tie_gives_no_line() {
        assert_eq!(
            template_line("key: x\n---\nkey: x\n", "key: x\n", "key"),
            None
        );
    }
}
