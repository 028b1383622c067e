//! A quick reader for the plain YAML that most manifests are written in.
//!
//! It gives up on anything else, faults included, and libyaml then reads the document. So it never decides what is
//! valid, and where it answers, its tree is the one that libyaml gives. A test and the fuzzer hold it to that.

use std::ops::Range;

use crate::syntax::builder::Builder;
use crate::syntax::region::Region;
use crate::syntax::scalar;
use crate::syntax::value::{ScalarType, Value};

/// libyaml allows no longer key.
const MAX_KEY_LENGTH: usize = 1000;

pub fn parse(region: Region<'_>) -> Option<Value> {
    let text = region.text;
    if has_special_character(text) {
        return None;
    }
    let mut reader = PlainParser {
        region,
        bytes: text.as_bytes(),
        at: 0,
        builder: Builder::new(None),
        open: Vec::with_capacity(16),
        awaited: None,
    };
    while reader.at < text.len() {
        reader.line()?;
    }
    reader.close_until(|_| false)?;
    reader.builder.finish()
}

fn has_special_character(text: &str) -> bool {
    let has_control = text
        .bytes()
        .any(|byte| byte.is_ascii_control() && byte != b'\n');
    let is_special = |c: char| {
        ('\u{80}'..='\u{9f}').contains(&c)
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{7ff}'
            )
    };
    has_control || (!text.is_ascii() && text.contains(is_special))
}

/// A block map or list that is still open.
#[derive(Clone, Copy, PartialEq)]
struct OpenCollection {
    column: usize,
    is_map: bool,
}

impl OpenCollection {
    /// A list may stand at the column of the key that it belongs to.
    fn can_hold(self, inner: Self) -> bool {
        inner.column > self.column || (inner.column == self.column && self.is_map && !inner.is_map)
    }
}

/// Each method returns `None` to give up.
struct PlainParser<'a> {
    region: Region<'a>,
    bytes: &'a [u8],
    at: usize,
    builder: Builder<'a>,
    open: Vec<OpenCollection>,
    /// The end of a `key:` or a `-` whose value has not come yet.
    awaited: Option<usize>,
}

impl PlainParser<'_> {
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b'\n')
    }

    fn is_sign(&self, sign: u8) -> bool {
        self.byte(self.at) == sign && matches!(self.byte(self.at + 1), b' ' | b'\n')
    }

    fn skip_spaces(&mut self) {
        let mut at = self.at;
        while self.byte(at) == b' ' {
            at += 1;
        }
        self.at = at;
    }

    fn line_end(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.bytes[from..]).map_or(self.bytes.len(), |length| from + length)
    }

    /// Moves to the next line, if nothing but a comment is left on this one.
    fn finish_line(&mut self) -> bool {
        self.skip_spaces();
        let is_comment = self.byte(self.at) == b'#'
            && (self.at == 0 || matches!(self.byte(self.at - 1), b' ' | b'\n'));
        if is_comment {
            self.at = self.line_end(self.at);
        }
        if self.byte(self.at) != b'\n' {
            return false;
        }
        self.at += 1;
        true
    }

    fn line(&mut self) -> Option<()> {
        let start = self.at;
        if self.finish_line() {
            return Some(());
        }
        let is_marker =
            self.bytes[start..].starts_with(b"---") || self.bytes[start..].starts_with(b"...");
        if is_marker {
            return None;
        }
        let content = self.at;
        while self.is_sign(b'-') {
            self.enter(self.at - start, self.at, false)?;
            self.at += 1;
            self.awaited = Some(self.at);
            if self.finish_line() {
                return Some(());
            }
        }
        let first = self.at;
        if !matches!(self.byte(first), b'[' | b'{' | b'|') {
            let word = self.scalar(false)?;
            if self.is_sign(b':') {
                if self.at - first >= MAX_KEY_LENGTH {
                    return None;
                }
                self.enter(first - start, first, true)?;
                self.builder.scalar(word, None).ok()?;
                self.at += 1;
                self.awaited = Some(self.at);
                return if self.finish_line() {
                    Some(())
                } else {
                    self.value()
                };
            }
            self.at = first;
        }
        let follows_dash = first > content;
        let is_below_key = self.awaited.is_some()
            && matches!(self.byte(first), b'[' | b'{')
            && self.open.last()?.column < first - start;
        if follows_dash || is_below_key {
            self.value()
        } else {
            None
        }
    }

    /// Opens, continues or returns to the block that an item or a key at this column belongs to.
    fn enter(&mut self, column: usize, at: usize, is_map: bool) -> Option<()> {
        let block = OpenCollection { column, is_map };
        let is_new = self
            .open
            .last()
            .is_none_or(|outer| self.awaited.is_some() && outer.can_hold(block));
        if is_new {
            self.awaited = None;
            self.open.push(block);
            return self
                .builder
                .start(self.region.span(at..at), is_map, false, None)
                .ok();
        }
        self.close_until(|open| open == block || open.can_hold(block))?;
        (self.open.last() == Some(&block)).then_some(())
    }

    fn close_until(&mut self, stays_open: impl Fn(OpenCollection) -> bool) -> Option<()> {
        if let Some(at) = self.awaited.take() {
            self.builder
                .scalar(
                    Value::scalar(self.region.span(at..at), ScalarType::Null, ""),
                    None,
                )
                .ok()?;
        }
        while self.open.pop_if(|block| !stays_open(*block)).is_some() {
            self.builder.end(Default::default()).ok()?;
        }
        Some(())
    }

    /// The value that fills the rest of this line.
    fn value(&mut self) -> Option<()> {
        self.awaited = None;
        if self.byte(self.at) == b'|' {
            return self.literal();
        }
        self.flow_value(false)?;
        self.finish_line().then_some(())
    }

    fn flow_value(&mut self, is_in_flow: bool) -> Option<()> {
        let (is_map, closing) = match self.byte(self.at) {
            b'{' => (true, b'}'),
            b'[' => (false, b']'),
            _ => {
                return self
                    .scalar(is_in_flow)
                    .and_then(|node| self.builder.scalar(node, None).ok());
            }
        };
        self.builder
            .start(self.region.span(self.at..self.at + 1), is_map, true, None)
            .ok()?;
        self.at += 1;
        self.skip_spaces();
        while self.byte(self.at) != closing {
            if is_map {
                self.flow_key()?;
            }
            self.flow_value(true)?;
            self.skip_spaces();
            if self.byte(self.at) == b',' {
                self.at += 1;
                self.skip_spaces();
            } else if self.byte(self.at) != closing {
                return None;
            }
        }
        self.at += 1;
        self.builder
            .end(self.region.span(self.at - 1..self.at))
            .ok()
    }

    fn flow_key(&mut self) -> Option<()> {
        let start = self.at;
        let key = self.scalar(true)?;
        if !self.bytes[self.at..].starts_with(b": ") || self.at - start >= MAX_KEY_LENGTH {
            return None;
        }
        self.at += 1;
        self.skip_spaces();
        self.builder.scalar(key, None).ok()
    }

    /// A scalar on one line, with no escapes.
    fn scalar(&mut self, is_in_flow: bool) -> Option<Value> {
        let start = self.at;
        let text = self.region.text;
        let node = |range: Range<usize>, kind, value: &str| {
            Some(Value::scalar(self.region.span(range), kind, value))
        };
        if let quote @ (b'"' | b'\'') = self.byte(start) {
            let escape = if quote == b'"' { b'\\' } else { quote };
            let end = start + 1 + memchr::memchr3(quote, escape, b'\n', &self.bytes[start + 1..])?;
            self.at = end + 1;
            return node(start..self.at, ScalarType::Text, &text[start + 1..end])
                .filter(|_| self.byte(end) == quote);
        }
        let is_word = |byte: u8| {
            byte.is_ascii_alphanumeric()
                || matches!(
                    byte,
                    b'/' | b'.' | b'_' | b'$' | b'<' | b'(' | b'~' | 0x80..
                )
        };
        let second = self.byte(start + 1);
        let is_flag = self.byte(start) == b'-' && (is_word(second) || second == b'-');
        let is_port = self.byte(start) == b':' && is_word(second) && !is_in_flow;
        if !is_word(self.byte(start)) && !is_flag && !is_port {
            return None;
        }
        loop {
            // Most bytes are lower-case letters, none of which ends a word.
            let rest = &self.bytes[self.at.min(self.bytes.len())..];
            self.at += rest
                .iter()
                .take_while(|byte| byte.is_ascii_lowercase())
                .count();
            match self.byte(self.at) {
                b'\n' => break,
                b':' if matches!(self.byte(self.at + 1), b' ' | b'\n') => break,
                b'#' if self.byte(self.at - 1) == b' ' => break,
                b',' | b']' | b'}' if is_in_flow => break,
                b'[' | b'{' | b'?' if is_in_flow => return None,
                b':' if is_in_flow && !self.byte(self.at + 1).is_ascii_alphanumeric() => {
                    return None;
                }
                _ => self.at += 1,
            }
        }
        let word = text[start..self.at].trim_end_matches(' ');
        node(start..start + word.len(), scalar::resolve(word), word)
    }

    /// A `|` or `|-` block.
    fn literal(&mut self) -> Option<()> {
        let start = self.at;
        let text = self.region.text;
        let keeps_newline = self.byte(start + 1) != b'-';
        self.at += if keeps_newline { 2 } else { 3 };
        if self.byte(self.at - 1) != b'\n' {
            return None;
        }
        let first_line = text.get(self.at..)?;
        let indent = first_line.len() - first_line.trim_start_matches(' ').len();
        if indent <= self.open.last()?.column || self.byte(self.at + indent) == b'\n' {
            return None;
        }
        let mut value = String::new();
        while self.at < text.len() {
            let line = &text[self.at..self.line_end(self.at)];
            if line.bytes().take(indent).any(|byte| byte != b' ') {
                break;
            }
            value.extend([line.get(indent..).unwrap_or_default(), "\n"]);
            self.at += line.len() + 1;
        }
        value.truncate(value.trim_end_matches('\n').len() + usize::from(keeps_newline));
        if self.at > text.len() {
            return None;
        }
        let node = Value::string(self.region.span(start..self.at), value);
        self.builder.scalar(node, None).ok()
    }
}
