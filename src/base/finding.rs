//! What a run has to say: findings, their fixes, and what it could not check.

use std::fmt;
use std::sync::Arc;

use super::causes::Causes;
use super::file::Span;
use super::rule::{Confidence, Level, Rule};
use super::text::Str;

/// The Kubernetes object that a finding is about.
#[derive(Debug, Default)]
pub struct Subject {
    pub kind: Str,
    pub namespace: Option<Str>,
    pub name: Str,
    /// From `taintlint/ignore` annotations.
    pub ignores: Vec<Ignore>,
    /// The `# Source:` comment that Helm puts above it.
    pub template: Option<Box<str>>,
}

#[derive(Clone, Debug)]
pub struct Ignore {
    pub rule: Str,
    pub span: Span,
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            _ if self.name.is_empty() => write!(out, "{}", self.kind),
            Some(namespace) => write!(out, "{} {namespace}/{}", self.kind, self.name),
            None => write!(out, "{} {}", self.kind, self.name),
        }
    }
}

/// Replaces the last `old` inside `span`, which leaves quotes and anchors alone. An empty `old` inserts at the start.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub old: String,
    pub new: String,
}

impl Edit {
    pub fn replace(span: Span, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self {
            span,
            old: old.into(),
            new: new.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// Whether it keeps the evident meaning, and so cannot change where a pod runs.
    pub safe: bool,
    /// The text goes into a template, which may take the new value otherwise. The fix is safe only where a render shows that it does not.
    pub needs_render: bool,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub confidence: Confidence,
    /// The highest level that the harm justifies, however sure it is.
    pub impact: Level,
    /// The level of its rule, which the config may set.
    pub rule_level: Level,
    pub message: String,
    /// The text to change.
    pub span: Span,
    pub label: String,
    /// The other side of the conflict.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    pub subject: Option<Arc<Subject>>,
    pub cluster: Option<Str>,
    /// The `cluster-taints.yaml` files that give it, since their clusters have no name.
    pub inventories: Vec<Str>,
    pub causes: Causes,
    /// The overlays and named renders in which it shows.
    pub renders: Vec<Str>,
    /// Where the mistake is written, if that is a file which the user cannot edit and `span` is the one that deploys it.
    pub written_at: Option<Span>,
    pub shared_cause: Option<Box<SharedCause>>,
}

/// What the findings on several objects may have in common. They are then reported once, at that place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SharedCause {
    pub span: Span,
    /// What each object is called.
    pub noun: &'static str,
    /// What they all do.
    pub predicate: String,
    pub label: &'static str,
}

impl Finding {
    pub fn new(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            confidence: Confidence::Certain,
            impact: Level::Error,
            rule_level: rule.level(),
            message: message.into(),
            span,
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            subject: None,
            cluster: None,
            inventories: Vec::new(),
            causes: Causes::default(),
            renders: Vec::new(),
            written_at: None,
            shared_cause: None,
        }
    }

    /// The one place that gives a finding its level.
    pub fn level(&self) -> Level {
        let highest = match self.confidence {
            Confidence::Certain => Level::Error,
            Confidence::Likely => Level::Warning,
            Confidence::Guess => Level::Note,
        };
        self.rule_level.min(self.impact).min(highest)
    }

    pub fn no_surer_than(self, confidence: Confidence) -> Self {
        Self {
            confidence: self.confidence.min(confidence),
            ..self
        }
    }

    pub fn impact(self, impact: Level) -> Self {
        Self { impact, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        if !span.is_empty() {
            self.related.push((span, label.into()));
        }
        self
    }

    pub fn causes(self, causes: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            causes: causes.into_iter().collect(),
            ..self
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn safe_fix(self, edit: Edit) -> Self {
        Self {
            fix: Some(Fix {
                safe: true,
                needs_render: false,
                edits: vec![edit],
            }),
            ..self
        }
    }

    pub fn unsafe_fix(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits: Vec<Edit> = edits.into_iter().collect();
        Self {
            fix: (!edits.is_empty()).then_some(Fix {
                safe: false,
                needs_render: false,
                edits,
            }),
            ..self
        }
    }
}
