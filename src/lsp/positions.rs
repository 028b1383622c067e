//! Offsets in a text as the engine has it, and positions in it as the editor counts them.

use std::sync::Arc;

use gen_lsp_types::{Position, Range};

use super::protocol::Encoding;
use crate::base::{FileId, Origin, SourceFile};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Positions {
    /// With an LF for each lone CR, which also ends a line in the protocol.
    file: Arc<SourceFile>,
    /// The units of a byte-order mark that the editor has left in its text. The engine sees none.
    mark: usize,
    encoding: Encoding,
}

impl Positions {
    pub fn new(mut file: Arc<SourceFile>, has_mark: bool, encoding: Encoding) -> Self {
        if file.has_lone_return() {
            let lines = file.text.split("\r\n").map(|line| line.replace('\r', "\n"));
            file = nameless(lines.collect::<Vec<_>>().join("\r\n"));
        }
        let mark = BYTE_ORDER_MARK.chars().filter(|_| has_mark);
        Self {
            mark: mark.map(|c| units(c, encoding)).sum(),
            file,
            encoding,
        }
    }

    pub fn of_text(text: &str, has_mark: bool, encoding: Encoding) -> Self {
        Self::new(nameless(text.to_owned()), has_mark, encoding)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.file.line_around(offset);
        let offset = self.file.text.floor_char_boundary(offset.min(line.end));
        let place = self.file.position(offset);
        let character = match self.encoding {
            Encoding::Utf8 => offset - line.start,
            Encoding::Utf16 => place.utf16_column - 1,
            Encoding::Utf32 => place.column - 1,
        };
        Position {
            line: (place.line - 1) as u32,
            character: (character + self.mark_on(place.line - 1)) as u32,
        }
    }

    pub fn range(&self, offsets: std::ops::Range<usize>) -> Range {
        Range {
            start: self.position(offsets.start),
            end: self.position(offsets.end),
        }
    }

    /// A position past the end of a line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.file.line_range(position.line as usize + 1) else {
            return self.file.text.len();
        };
        let mut counted = self.mark_on(position.line as usize);
        for (at, c) in self.file.text[line.clone()].char_indices() {
            counted += units(c, self.encoding);
            if counted > position.character as usize {
                return line.start + at;
            }
        }
        line.end
    }

    fn mark_on(&self, line: usize) -> usize {
        if line == 0 { self.mark } else { 0 }
    }
}

fn units(c: char, encoding: Encoding) -> usize {
    match encoding {
        Encoding::Utf8 => c.len_utf8(),
        Encoding::Utf16 => c.len_utf16(),
        Encoding::Utf32 => 1,
    }
}

fn nameless(text: String) -> Arc<SourceFile> {
    let (id, path, name) = <(FileId, _, _)>::default();
    Arc::new(SourceFile::new(id, path, name, text, Origin::Derived))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_and_each_line_end_is_counted_both_ways() {
        let text = "é😀x\r\né😀y\ré😀z\n";
        for (encoding, width, mark) in [
            (Encoding::Utf8, 6, 3),
            (Encoding::Utf16, 3, 1),
            (Encoding::Utf32, 2, 1),
        ] {
            let positions = Positions::of_text(text, true, encoding);
            for (line, letter, character) in
                [(0, 'x', width + mark), (1, 'y', width), (2, 'z', width)]
            {
                let (offset, position) = (text.find(letter).unwrap(), Position { line, character });
                assert_eq!(positions.position(offset), position);
                assert_eq!(positions.offset(position), offset);
                assert_eq!(
                    positions.offset(Position {
                        line,
                        character: 99
                    }),
                    offset + 1
                );
            }
            let end = Position {
                line: u32::MAX,
                character: 0,
            };
            assert_eq!(positions.offset(end), text.len());
        }
    }
}
