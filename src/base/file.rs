//! One text and positions in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

/// It shows no position, so that `--since` can tell by their printed form whether two facts say the same.
impl std::fmt::Debug for Span {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Span")
    }
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self {
            file,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    /// Stands for a file as a whole. Reports show no snippet for it.
    pub fn whole_file(file: FileId) -> Self {
        Self::new(file, 0..0)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn first_byte(self) -> Self {
        Self {
            end: self.end.min(self.start + 1),
            ..self
        }
    }

    /// Reaches on to `later`, unless that lies elsewhere, as the target of an alias does.
    pub fn to(self, later: Self) -> Self {
        let follows = later.file == self.file && later.start >= self.start;
        if follows {
            Self {
                end: later.end.max(self.end),
                ..self
            }
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Disk,
    /// Standard input, a pipe or a command-line argument.
    Stream,
    /// The output of Helm or Kustomize, or a member of an archive.
    Derived,
}

/// Lines and columns start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    pub utf16_column: usize,
}

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// Absolute. A text with no file has a made-up name in the folder that it belongs to.
    pub path: PathBuf,
    /// What reports call it.
    pub name: String,
    pub text: String,
    pub origin: Origin,
    lines: OnceLock<Lines>,
    has_lone_return: OnceLock<bool>,
    has_suppression_mark: OnceLock<bool>,
}

#[derive(Debug)]
struct Lines {
    starts: Vec<u32>,
    /// The length of the text before every `STRIDE`th byte, so that a column on a huge line is quick to find.
    /// Empty for ASCII, in which a byte is a character.
    lengths: Vec<Length>,
}

const STRIDE: usize = 256;

/// Starts a comment that suppresses findings.
pub const SUPPRESSION_MARK: &str = "taintlint:";

#[derive(Clone, Copy, Debug, Default)]
struct Length {
    characters: usize,
    utf16_units: usize,
}

impl Length {
    /// Counts by the first byte of each character, so `bytes` may be cut anywhere.
    fn plus(mut self, bytes: &[u8]) -> Self {
        for &byte in bytes {
            let starts_character = !(0x80..0xc0).contains(&byte);
            let needs_two_units = byte >= 0xf0;
            self.characters += usize::from(starts_character);
            self.utf16_units += usize::from(starts_character) + usize::from(needs_two_units);
        }
        self
    }
}

impl Lines {
    fn of(text: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        let mut lengths = Vec::new();
        if !text.is_ascii() {
            let mut length = Length::default();
            lengths.push(length);
            for chunk in text.as_bytes().chunks(STRIDE) {
                length = length.plus(chunk);
                lengths.push(length);
            }
        }
        Self {
            starts: std::iter::once(0).chain(after_breaks).collect(),
            lengths,
        }
    }
}

impl SourceFile {
    pub fn new(id: FileId, path: PathBuf, name: String, text: String, origin: Origin) -> Self {
        Self {
            id,
            path,
            name,
            text,
            origin,
            lines: OnceLock::new(),
            has_lone_return: OnceLock::new(),
            has_suppression_mark: OnceLock::new(),
        }
    }

    pub fn has_suppression_mark(&self) -> bool {
        let search =
            || memchr::memmem::find(self.text.as_bytes(), SUPPRESSION_MARK.as_bytes()).is_some();
        *self.has_suppression_mark.get_or_init(search)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.id, range)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn line_ending(&self) -> &'static str {
        let second_line = self
            .lines()
            .starts
            .get(1)
            .map_or(0, |&start| start as usize);
        if self.text[..second_line].ends_with("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// Whether it has a CR with no LF after it, which ends no line here.
    pub fn has_lone_return(&self) -> bool {
        let bytes = self.text.as_bytes();
        let is_lone = |at: usize| bytes.get(at + 1) != Some(&b'\n');
        *self
            .has_lone_return
            .get_or_init(|| memchr::memchr_iter(b'\r', bytes).any(is_lone))
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(&self.text))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.lines()
            .starts
            .partition_point(|&start| start as usize <= offset)
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let starts = &self.lines().starts;
        let start = *starts.get(line.checked_sub(1)?)? as usize;
        let end = starts
            .get(line)
            .map_or(self.text.len(), |&next| next as usize);
        Some(start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    pub fn line_around(&self, offset: usize) -> Range<usize> {
        self.line_range(self.line_of(offset)).unwrap_or(0..0)
    }

    /// A line without the blanks around it.
    pub fn line_span(&self, line: usize) -> Option<Span> {
        let range = self.line_range(line)?;
        let text = &self.text[range.clone()];
        let start = range.end - text.trim_start().len();
        Some(self.span(start..start + text.trim().len()))
    }

    /// The part of `span` that lies on its first line.
    pub fn first_line_of(&self, span: Span) -> Span {
        let start = self.text.floor_char_boundary(span.start as usize);
        let end = (span.end as usize)
            .min(self.line_around(start).end)
            .max(start);
        self.span(start..self.text.floor_char_boundary(end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let start = self.length_before(self.lines().starts[line - 1] as usize);
        let end = self.length_before(offset);
        Position {
            line,
            column: end.characters - start.characters + 1,
            utf16_column: end.utf16_units - start.utf16_units + 1,
        }
    }

    fn length_before(&self, offset: usize) -> Length {
        match self.lines().lengths.get(offset / STRIDE) {
            Some(known) => known.plus(&self.text.as_bytes()[offset - offset % STRIDE..offset]),
            None => Length {
                characters: offset,
                utf16_units: offset,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_utf16_units_anywhere_on_a_long_line() {
        let line = "aé節😀".repeat(100);
        let text = format!("é\n{line}");
        let file = SourceFile::new(FileId::at(0), "a".into(), "a".into(), text, Origin::Stream);
        for (at, _) in line.char_indices() {
            let expected = Position {
                line: 2,
                column: line[..at].chars().count() + 1,
                utf16_column: line[..at].encode_utf16().count() + 1,
            };
            assert_eq!(file.position("é\n".len() + at), expected);
        }
    }
}
