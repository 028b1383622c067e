//! The files that are open in the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentContentChangeEvent, Uri};

use super::positions::{BYTE_ORDER_MARK, Positions};
use super::protocol::Encoding;
use super::uri;
use crate::base::{SortedMap, SourceFile, Span};
use crate::files::Buffers;

#[derive(Clone)]
pub struct OpenDocument {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i32>,
    /// Without a byte-order mark.
    pub text: Arc<str>,
    has_mark: bool,
}

#[derive(Clone, Default)]
pub struct OpenDocuments {
    pub open: SortedMap<PathBuf, OpenDocument>,
    pub encoding: Encoding,
}

impl OpenDocument {
    pub fn new(uri: &str, version: Option<i32>, text: &str) -> Self {
        let unmarked = text.strip_prefix(BYTE_ORDER_MARK);
        Self {
            uri: uri.to_owned(),
            version,
            text: unmarked.unwrap_or(text).into(),
            has_mark: unmarked.is_some(),
        }
    }

    pub fn positions(&self, encoding: Encoding) -> Positions {
        Positions::of_text(&self.text, self.has_mark, encoding)
    }

    /// One entry of `contentChanges`.
    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
        let (range, new) = match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                (part.range, part.text.as_str())
            }
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                *self = Self::new(&self.uri, self.version, &whole.text);
                return;
            }
        };
        let positions = self.positions(encoding);
        let start = positions.offset(range.start);
        let end = positions.offset(range.end).max(start);
        self.text = [&self.text[..start], new, &self.text[end..]]
            .concat()
            .into();
    }
}

impl OpenDocuments {
    pub fn buffers(&self) -> Buffers {
        let mut buffers = Buffers::default();
        for (path, document) in &self.open {
            buffers.insert(path, document.text.as_bytes().to_vec());
        }
        buffers
    }

    pub fn uri(&self, path: &Path) -> Uri {
        Uri(self
            .open
            .get(path)
            .map_or_else(|| uri::of_path(path), |document| document.uri.clone()))
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        self.open.get(path)?.version
    }

    pub fn positions(&self, file: &Arc<SourceFile>) -> Positions {
        Positions::new(file.clone(), self.has_mark(&file.path), self.encoding)
    }

    pub fn positions_in(&self, path: &Path, text: &str) -> Positions {
        Positions::of_text(text, self.has_mark(path), self.encoding)
    }

    fn has_mark(&self, path: &Path) -> bool {
        self.open
            .get(path)
            .is_some_and(|document| document.has_mark)
    }

    /// As in reports, a span that runs over several lines is cut at the end of its first.
    pub fn location(&self, file: &Arc<SourceFile>, span: Span) -> Location {
        Location {
            uri: self.uri(&file.path),
            range: self.positions(file).range(file.first_line_of(span).range()),
        }
    }
}
