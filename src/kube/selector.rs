//! Requirements on labels, as in `nodeSelector`, node affinity, label selectors and Karpenter pools.

use std::fmt;

use super::fit::Fit;
use crate::base::{Span, Str, words};

/// The key under which `nodeName` and `matchFields` see a node's name. No label can have it.
pub const NODE_NAME: &str = "<name>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl Operator {
    pub const ALL: [Self; 6] = [
        Self::In,
        Self::NotIn,
        Self::Exists,
        Self::DoesNotExist,
        Self::Gt,
        Self::Lt,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::In => "In",
            Self::NotIn => "NotIn",
            Self::Exists => "Exists",
            Self::DoesNotExist => "DoesNotExist",
            Self::Gt => "Gt",
            Self::Lt => "Lt",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|operator| operator.name() == name)
    }
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// Empty if nothing is known about the requirement.
    pub key: Str,
    pub operator: Operator,
    pub values: Vec<Str>,
    /// There are values besides these, which the file does not show.
    pub has_unknown_values: bool,
    pub span: Span,
    pub key_span: Span,
    /// Of the value, if there is just one.
    pub value_span: Span,
}

impl Requirement {
    pub fn new(key: &str, operator: Operator, values: Vec<Str>, span: Span) -> Self {
        Self {
            key: key.into(),
            operator,
            values,
            has_unknown_values: false,
            span,
            key_span: span,
            value_span: span,
        }
    }

    /// `None` is an unknown value.
    pub fn equals(key: &str, value: Option<&str>, span: Span) -> Self {
        let values = value.into_iter().map(Str::from).collect();
        Self {
            has_unknown_values: value.is_none(),
            ..Self::new(key, Operator::In, values, span)
        }
    }

    pub fn unknown(span: Span) -> Self {
        Self::equals("", None, span)
    }

    pub fn is_unknown(&self) -> bool {
        self.key.is_empty()
    }

    /// Whether only a node that has the label can meet it.
    pub fn needs_label(&self) -> bool {
        !matches!(self.operator, Operator::NotIn | Operator::DoesNotExist)
    }

    pub fn only_value(&self) -> Option<&str> {
        let is_equality =
            self.operator == Operator::In && !self.has_unknown_values && self.values.len() == 1;
        is_equality.then(|| self.values[0].as_str())
    }

    /// What exactly the other labels meet, if one requirement can say that.
    pub fn negated(&self) -> Option<Self> {
        let operator = match self.operator {
            Operator::In => Operator::NotIn,
            Operator::NotIn => Operator::In,
            Operator::Exists => Operator::DoesNotExist,
            Operator::DoesNotExist => Operator::Exists,
            Operator::Gt | Operator::Lt => return None,
        };
        Some(Self {
            operator,
            ..self.clone()
        })
    }

    pub fn bound(&self) -> Option<i64> {
        self.values.first()?.parse().ok()
    }

    /// Whether a label with this value, or its absence, meets the requirement.
    pub fn accepts(&self, value: Option<&str>) -> Fit {
        if self.is_unknown() {
            return Fit::Maybe;
        }
        let Some(value) = value else {
            return (!self.needs_label()).into();
        };
        let is_listed = || self.values.iter().any(|listed| listed == value);
        let order = || {
            value
                .parse::<i64>()
                .ok()
                .zip(self.bound())
                .map(|(value, bound)| value.cmp(&bound))
        };
        match self.operator {
            Operator::Exists => Fit::Yes,
            Operator::DoesNotExist => Fit::No,
            Operator::In if is_listed() => Fit::Yes,
            Operator::NotIn if is_listed() => Fit::No,
            _ if self.has_unknown_values => Fit::Maybe,
            Operator::In => Fit::No,
            Operator::NotIn => Fit::Yes,
            Operator::Gt => order().is_some_and(|order| order.is_gt()).into(),
            Operator::Lt => order().is_some_and(|order| order.is_lt()).into(),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = if self.key == NODE_NAME {
            "node name"
        } else {
            &self.key
        };
        let shown = self
            .values
            .iter()
            .map(|value| if value.is_empty() { "\"\"" } else { value });
        let shown = shown.chain(self.has_unknown_values.then_some("<unknown>"));
        let count = self.values.len() + usize::from(self.has_unknown_values);
        let values = words::some_of(shown, count);
        match self.operator {
            _ if self.is_unknown() => out.write_str("<unknown>"),
            Operator::In if count == 1 => write!(out, "{key}={values}"),
            Operator::In => write!(out, "{key} in ({values})"),
            Operator::NotIn => write!(out, "{key} notin ({values})"),
            Operator::Exists => write!(out, "{key}"),
            Operator::DoesNotExist => write!(out, "!{key}"),
            Operator::Gt => write!(out, "{key}>{values}"),
            Operator::Lt => write!(out, "{key}<{values}"),
        }
    }
}

/// Requirements that must all hold. One with none matches no node.
#[derive(Clone, Debug)]
pub struct NodeSelectorTerm {
    pub requirements: Vec<Requirement>,
    pub span: Span,
    /// The list under `matchExpressions`, in a pod's term that has one.
    pub expressions: Span,
}

impl NodeSelectorTerm {
    pub fn new(requirements: Vec<Requirement>, span: Span) -> Self {
        Self {
            requirements,
            span,
            expressions: Span::default(),
        }
    }
}
