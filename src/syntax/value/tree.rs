//! Values with spans, and how to make and read one.

use std::sync::Arc;

use crate::base::{Span, Str, words};
use crate::syntax::placeholder;

/// A longer computed string is unknown.
const MAX_CONCATENATION_BYTES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Value {
    pub span: Span,
    pub value: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// The text is as it was written, without quotes.
    Scalar(ScalarType, Str),
    List(Arc<[Value]>),
    /// Terraform's. To all but its own evaluator it is a list.
    Set(Arc<[Value]>),
    Map(Arc<Map>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarType {
    Null,
    Bool(bool),
    Number(f64),
    Text,
    /// A variable or an expression that has no value here.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Str,
    pub key_span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Map {
    pub entries: Vec<Entry>,
    /// Earlier entries with a key that was written again.
    pub shadowed: Vec<Entry>,
    /// An unknown that may hold more entries, such as a spread of a variable.
    pub rest: Option<Value>,
    /// Entries whose key is a text with an unknown part, such as `${var.cluster}-web`. They count towards `rest`.
    pub templated: Vec<Entry>,
}

impl Entry {
    /// The key, with the value when that is a scalar right after it.
    pub fn span(&self) -> Span {
        let adjacent = self.value.raw().is_some() && self.value.span.start <= self.key_span.end + 8;
        if adjacent {
            self.key_span.to(self.value.span)
        } else {
            self.key_span
        }
    }
}

impl Map {
    pub fn of(entry: Entry) -> Self {
        let mut map = Self::default();
        map.insert(entry);
        map
    }

    pub fn insert(&mut self, entry: Entry) {
        match self
            .entries
            .iter_mut()
            .find(|document| document.key == entry.key)
        {
            Some(existing) => *existing = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn insert_computed(&mut self, key: &Value, value: Value) {
        let written = key.raw().unwrap_or_default();
        let entry = Entry {
            key: written.into(),
            key_span: key.span,
            value,
        };
        if key.coerced().is_some() {
            self.insert(entry);
        } else if key.kind() == Some(ScalarType::Text) || key.is_unknown() && !written.is_empty() {
            self.rest.get_or_insert(key.clone());
            self.templated.push(entry);
        } else {
            self.rest = Some(Value::unknown(key.span, written));
        }
    }

    /// Whether `templated` holds all that `entries` lacks.
    fn has_every_key(&self) -> bool {
        let is_listed = |rest: &Value| {
            self.templated
                .iter()
                .any(|entry| entry.key_span == rest.span)
        };
        self.rest.as_ref().is_none_or(is_listed)
    }

    /// Adds what `other` holds, as a spread or `merge()` does.
    pub fn extend(&mut self, other: &Value) {
        for entry in other.entries() {
            self.insert(entry.clone());
        }
        match &other.value {
            Content::Map(map) if map.has_every_key() => {
                self.rest = self.rest.take().or(map.rest.clone());
                self.templated.extend_from_slice(&map.templated);
            }
            _ => self.rest = other.rest().cloned().or(self.rest.take()),
        }
    }
}

impl Value {
    #[inline]
    pub fn scalar(span: Span, kind: ScalarType, text: impl Into<Str>) -> Self {
        Self {
            span,
            value: Content::Scalar(kind, text.into()),
        }
    }

    pub fn string(span: Span, text: impl Into<Str>) -> Self {
        Self::scalar(span, ScalarType::Text, text)
    }

    pub fn number(span: Span, value: u32) -> Self {
        Self::scalar(span, ScalarType::Number(value.into()), value.to_string())
    }

    pub fn boolean(span: Span, value: bool) -> Self {
        Self::scalar(span, ScalarType::Bool(value), value.to_string())
    }

    pub fn unknown(span: Span, written: &str) -> Self {
        Self::scalar(
            span,
            ScalarType::Unknown,
            words::clip(written, 60).lines().next().unwrap_or_default(),
        )
    }

    /// A string put together from `parts`. An unknown part becomes a placeholder in it.
    pub fn concatenation<'p>(span: Span, parts: impl IntoIterator<Item = &'p Value>) -> Self {
        let mut text = String::new();
        for part in parts {
            let written = part.raw().unwrap_or_default();
            if matches!(
                part.kind(),
                Some(ScalarType::Text | ScalarType::Bool(_) | ScalarType::Number(_))
            ) {
                text.push_str(written);
            } else {
                let name = written.trim_start_matches(['$', '{']).trim_end_matches('}');
                text.push_str(&format!("${{{name}}}"));
            }
            if text.len() > MAX_CONCATENATION_BYTES {
                return Self::unknown(span, &text);
            }
        }
        Self::string(span, text)
    }

    pub fn list(span: Span, items: impl IntoIterator<Item = Value>) -> Self {
        Self {
            span,
            value: Content::List(items.into_iter().collect()),
        }
    }

    pub fn set(span: Span, items: impl IntoIterator<Item = Value>) -> Self {
        Self {
            span,
            value: Content::Set(items.into_iter().collect()),
        }
    }

    pub fn map(span: Span, map: Map) -> Self {
        Self {
            span,
            value: Content::Map(Arc::new(map)),
        }
    }

    /// A map whose keys have no place of their own.
    pub fn record<K: Into<Str>>(span: Span, fields: impl IntoIterator<Item = (K, Value)>) -> Self {
        let entry = |(key, value): (K, Value)| Entry {
            key: key.into(),
            key_span: value.span,
            value,
        };
        Self::map(
            span,
            Map {
                entries: fields.into_iter().map(entry).collect(),
                ..Map::default()
            },
        )
    }

    #[inline]
    pub fn kind(&self) -> Option<ScalarType> {
        if let Content::Scalar(kind, _) = self.value {
            Some(kind)
        } else {
            None
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        self.kind() == Some(ScalarType::Null)
    }

    #[inline]
    pub fn is_map(&self) -> bool {
        matches!(self.value, Content::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Content::List(_) | Content::Set(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self.value, Content::Set(_))
    }

    pub fn is_unknown(&self) -> bool {
        match &self.value {
            Content::Scalar(ScalarType::Text, text) => placeholder::holds(text),
            Content::Scalar(kind, _) => *kind == ScalarType::Unknown,
            _ => false,
        }
    }

    /// Null, `""`, `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        match &self.value {
            Content::Scalar(kind, text) => {
                *kind == ScalarType::Null || (*kind == ScalarType::Text && text.is_empty())
            }
            Content::List(items) | Content::Set(items) => items.is_empty(),
            Content::Map(map) => map.entries.is_empty() && map.rest.is_none(),
        }
    }

    /// Any scalar as written, placeholders included.
    #[inline]
    pub fn raw(&self) -> Option<&str> {
        if let Content::Scalar(_, text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    /// A string with no placeholder.
    pub fn text(&self) -> Option<&str> {
        self.raw()
            .filter(|_| self.kind() == Some(ScalarType::Text) && !self.is_unknown())
    }

    /// A known string, number or boolean, as languages that convert between them see it.
    pub fn coerced(&self) -> Option<&str> {
        self.raw().filter(|_| !self.is_null() && !self.is_unknown())
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind()? {
            ScalarType::Bool(value) => Some(value),
            _ => self.text()?.parse().ok(),
        }
    }

    pub fn as_count(&self) -> Option<u32> {
        self.coerced()?.trim_end_matches(".0").parse().ok()
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        if let Content::List(items) | Content::Set(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    /// The items of a list, or any other value as a list of one.
    pub fn spread(&self) -> &[Value] {
        if self.is_list() {
            self.items()
        } else {
            std::slice::from_ref(self)
        }
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        if let Content::Map(map) = &self.value {
            &map.entries
        } else {
            &[]
        }
    }

    /// The entries whose keys have unknown parts.
    pub fn templated(&self) -> &[Entry] {
        if let Content::Map(map) = &self.value {
            &map.templated
        } else {
            &[]
        }
    }

    pub fn shadowed(&self) -> &[Entry] {
        if let Content::Map(map) = &self.value {
            &map.shadowed
        } else {
            &[]
        }
    }

    /// The items of a list or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items()
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.value))
    }

    /// The same list or map with each child changed. `change` also gets the child's key, which is empty in a list.
    pub fn with_children(&self, change: impl Fn(&mut Str, &Value) -> Value) -> Value {
        let entry = |entry: &Entry| {
            let mut key = entry.key.clone();
            Entry {
                value: change(&mut key, &entry.value),
                key,
                key_span: entry.key_span,
            }
        };
        match &self.value {
            Content::Scalar(..) => self.clone(),
            Content::List(items) | Content::Set(items) => Value::list(
                self.span,
                items.iter().map(|item| change(&mut Str::default(), item)),
            ),
            Content::Map(map) => Value::map(
                self.span,
                Map {
                    entries: map.entries.iter().map(entry).collect(),
                    rest: map.rest.clone(),
                    shadowed: map.shadowed.clone(),
                    ..Map::default()
                },
            ),
        }
    }

    /// The unknown that may hold entries which `entries` does not show.
    #[inline]
    pub fn rest(&self) -> Option<&Value> {
        match &self.value {
            Content::Map(map) => map.rest.as_ref(),
            _ => self.is_unknown().then_some(self),
        }
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()
            .iter()
            .find(|entry| entry.key.as_str() == key)
    }

    /// As `get`, where two keys are the same if they are written alike, unknown parts and all.
    pub fn get_as_written(&self, key: &str) -> Option<&Value> {
        match &self.value {
            Content::Map(map) if map.has_every_key() => {
                let mut all = map.entries.iter().chain(&map.templated);
                let entry = all.rfind(|entry| entry.key == key)?;
                Some(&entry.value).filter(|value| !value.is_null())
            }
            _ => self.get(key),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self.value {
            Content::Scalar(ScalarType::Null, _) => "null",
            Content::Scalar(ScalarType::Bool(_), _) => "a boolean",
            Content::Scalar(ScalarType::Number(_), _) => "a number",
            Content::Scalar(..) => "a string",
            Content::List(_) | Content::Set(_) => "a list",
            Content::Map(_) => "a map",
        }
    }
}
