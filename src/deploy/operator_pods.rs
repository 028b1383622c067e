//! The pods that an operator makes from its settings, wherever those are written.

use std::sync::Arc;

use super::known_chart::KnownChart;
use crate::base::{Span, Str, Subject};
use crate::facts::Reader;
use crate::facts::pod::field_names::REQUIRED;
use crate::kube::charts::ChartMap;
use crate::kube::operators::{self, OperatorSettings, TextForm};
use crate::kube::{Basis, Fit, Workload};
use crate::syntax::{Region, Value, yaml};

/// One place with an operator's settings.
pub struct SettingsUse<'a> {
    pub tree: &'a Value,
    pub subject: &'a Arc<Subject>,
    /// Where a finding about a pod with no placement points.
    pub span: Span,
    pub is_exact: bool,
}

impl SettingsUse<'_> {
    /// Those of the chart with this name and version, if it installs an operator.
    pub fn pods_of_chart(
        &self,
        name: &str,
        version: &str,
        reader: &mut Reader<'_>,
    ) -> Vec<Workload> {
        let has_version = |settings: &&OperatorSettings| {
            let range = ChartMap {
                versions: settings.versions.clone(),
                ..ChartMap::default()
            };
            settings.versions.is_empty()
                || (!version.is_empty() && !version.starts_with('>') && range.covers(version))
        };
        let named = operators::all()
            .iter()
            .filter(|settings| settings.chart.as_deref() == Some(name));
        named
            .filter(has_version)
            .flat_map(|settings| self.pods(settings, reader))
            .collect()
    }

    pub fn pods(&self, settings: &OperatorSettings, reader: &mut Reader<'_>) -> Vec<Workload> {
        let decode =
            |tree: Value, (path, form): (&String, &TextForm)| with_decoded(&tree, path, *form);
        let tree = settings.texts.iter().fold(self.tree.clone(), decode);
        let map = ChartMap {
            switches: settings.switches.clone(),
            pods: settings.pods.clone(),
            ..ChartMap::default()
        };
        let known = KnownChart {
            map: Arc::new(map),
            is_exact: self.is_exact,
            ..KnownChart::default()
        };
        let made = settings
            .pods
            .iter()
            .filter(|pod| known.is_on(pod, &tree) == Fit::Yes);
        made.map(|pod| {
            let takes_text = pod
                .tolerations
                .iter()
                .any(|path| settings.texts.get(path) == Some(&TextForm::Taints));
            let mut workload = known.workload(pod, &tree, self.subject, self.span, reader);
            workload.basis = Basis::Operator {
                is_exact: self.is_exact,
            };
            workload.toleration_help = takes_text
                .then_some(|taint| format!("add {taint} to `tolerations`, with `;` between items"));
            if let Some(paths) = &mut workload.value_paths {
                "the operator's config".clone_into(&mut paths.template);
            }
            workload
        })
        .collect()
    }
}

/// The tree with the text at `path` in the shape that Kubernetes gives it.
fn with_decoded(tree: &Value, path: &str, form: TextForm) -> Value {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    if tree.entry(step).is_none() {
        return tree.clone();
    }
    tree.with_children(|key, child| match child.text() {
        _ if key != step => child.clone(),
        _ if !rest.is_empty() => with_decoded(child, rest, form),
        Some(text)
            if !text.is_empty()
                && let Some(value) = decoded(child, text, form) =>
        {
            value
        }
        // The operator refuses such a setting, and goes on with none.
        _ if form == TextForm::Taints && !child.is_unknown() => Value::list(child.span, []),
        Some(text) if !text.is_empty() => Value::unknown(child.span, ""),
        _ => child.clone(),
    })
}

fn decoded(whole: &Value, text: &str, form: TextForm) -> Option<Value> {
    let span = whole.span;
    let string = |text: &str| Value::string(span, text.trim());
    let items = text.split(';').filter(|item| !item.trim().is_empty());
    let as_yaml = || {
        yaml::parse_first(Region::pinned(text, span))
            .ok()?
            .filter(Value::is_map)
    };
    let toleration = |item: &str| {
        let (pair, effect) = item.split_once(':')?;
        let (key, operator, value) = pair
            .split_once('=')
            .map_or((pair, "Exists", ""), |(key, value)| (key, "Equal", value));
        let fields = [
            ("key", key),
            ("operator", operator),
            ("value", value),
            ("effect", effect),
        ];
        Some(Value::record(
            span,
            fields.map(|(name, text)| (name, string(text))),
        ))
    };
    let label = |item: &str| {
        item.split_once(':')
            .map(|(key, value)| (Str::from(key.trim()), string(value)))
    };
    let expression = |item: &str| match item.split_once('=') {
        Some((key, values)) => Value::record(
            span,
            [
                ("key", string(key)),
                ("operator", string("In")),
                ("values", Value::list(span, values.split(',').map(string))),
            ],
        ),
        None => Value::record(
            span,
            [("key", string(item)), ("operator", string("Exists"))],
        ),
    };
    Some(match form {
        TextForm::Yaml => as_yaml()?,
        TextForm::Taints => Value::list(span, items.map(toleration).collect::<Option<Vec<_>>>()?),
        TextForm::Labels => Value::record(span, items.map(label).collect::<Option<Vec<_>>>()?),
        TextForm::Affinity => {
            let affinity = as_yaml().unwrap_or_else(|| {
                let term = Value::record(
                    span,
                    [("matchExpressions", Value::list(span, items.map(expression)))],
                );
                Value::record(
                    span,
                    [(
                        REQUIRED,
                        Value::record(span, [("nodeSelectorTerms", Value::list(span, [term]))]),
                    )],
                )
            });
            Value::record(span, [("nodeAffinity", affinity)])
        }
    })
}
