//! The name and level of a rule. The registry in `rules` says what each rule checks.

use serde::{Deserialize, Serialize};

use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// How much a finding assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// It rests on a guess, such as one from a name.
    Guess,
    /// It rests on one likely assumption.
    Likely,
    /// The files prove it.
    Certain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    name: &'static str,
    level: Level,
    is_on_by_default: bool,
}

impl Rule {
    pub const fn new(name: &'static str, level: Level) -> Self {
        Self {
            name,
            level,
            is_on_by_default: true,
        }
    }

    pub const fn off_by_default(self) -> Self {
        Self {
            is_on_by_default: false,
            ..self
        }
    }

    pub fn is_on_by_default(self) -> bool {
        self.is_on_by_default
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// The level of its findings, unless they are uncertain or the config sets another.
    pub fn level(self) -> Level {
        self.level
    }

    pub fn named(name: &str, known: &[Rule]) -> Result<Self, UnknownRule> {
        known
            .iter()
            .copied()
            .find(|rule| rule.name == name)
            .ok_or_else(|| UnknownRule {
                name: name.to_owned(),
                nearest: words::closest(name, known.iter().map(|rule| rule.name)),
            })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("no rule is named {}; {}", words::quoted(name), self.advice())]
pub struct UnknownRule {
    name: String,
    nearest: Option<&'static str>,
}

impl UnknownRule {
    fn advice(&self) -> String {
        match self.nearest {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => "`taintlint rules` lists them".to_owned(),
        }
    }
}

/// The rules that are raised while a file is read or rendered, and so below the registry.
impl Rule {
    pub const INVALID_EFFECT: Self = Self::new("invalid-effect", Level::Error);
    pub const INVALID_TOLERATION: Self = Self::new("invalid-toleration", Level::Error);
    pub const INVALID_TAINT: Self = Self::new("invalid-taint", Level::Error);
    pub const INVALID_SELECTOR: Self = Self::new("invalid-selector", Level::Error);
    pub const IMPOSSIBLE_SELECTOR: Self = Self::new("impossible-selector", Level::Error);
    pub const INVALID_LABEL: Self = Self::new("invalid-label", Level::Error);
    pub const MISPLACED_FIELD: Self = Self::new("misplaced-field", Level::Error);
    pub const INVALID_API_VERSION: Self = Self::new("invalid-api-version", Level::Error);
    pub const UNTAINT_SUFFIX: Self = Self::new("untaint-suffix", Level::Error);
    pub const INVALID_TAINT_COMMAND: Self = Self::new("invalid-taint-command", Level::Error);
    pub const PARSE_ERROR: Self = Self::new("parse-error", Level::Error);
    pub const RENDER_ERROR: Self = Self::new("render-error", Level::Error);
    pub const DUPLICATE_KEY: Self = Self::new("duplicate-key", Level::Warning);
}
