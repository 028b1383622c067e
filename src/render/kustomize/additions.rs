//! What Flux or Argo CD adds to a folder before and after Kustomize builds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::{Value as Json, json};

use crate::base::{Span, words};
use crate::syntax::Value;

#[derive(Clone, Default)]
pub struct KustomizeEdits {
    pub components: Vec<PathBuf>,
    /// Each with a `patch` and perhaps a `target`.
    pub patches: Vec<Value>,
    /// Fields of a kustomization that name no file, such as `namespace`.
    pub fields: BTreeMap<String, Json>,
    pub variables: Variables,
}

/// Flux's `postBuild`.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub known: BTreeMap<String, String>,
    /// Where each is set.
    pub places: HashMap<String, Span>,
    /// No other variable is set, so the default of any other applies.
    pub are_all: bool,
}

const SUBSTITUTION_OFF: &str = "kustomize.toolkit.fluxcd.io/substitute: disabled";

impl KustomizeEdits {
    pub fn needs_kustomization(&self) -> bool {
        !self.components.is_empty() || !self.patches.is_empty() || !self.fields.is_empty()
    }

    /// A patch with no target fails the build if its object is missing, and a component may hold such a patch.
    pub fn needs_every_object(&self) -> bool {
        let has_target = |patch: &Value| patch.get("target").is_some();
        !self.components.is_empty() || !self.patches.iter().all(has_target)
    }

    /// A new kustomization of `resources`. `refer` gives the path by which it names a file or a folder.
    pub fn kustomization(&self, resources: &[PathBuf], refer: impl Fn(&Path) -> String) -> Json {
        let resources: Vec<String> = resources.iter().map(|path| refer(path)).collect();
        self.edit(json!({"resources": resources}), refer)
    }

    /// Lists are added to and other fields replaced, as in `GenerateManifest` of `kustomize/kustomize_generator.go`
    /// in fluxcd/pkg, and in `Build` of `util/kustomize/kustomize.go` in Argo CD.
    pub fn edit(&self, mut kustomization: Json, refer: impl Fn(&Path) -> String) -> Json {
        let as_json = |patch: &Value| {
            json!({
                "patch": patch.get("patch").and_then(Value::raw),
                "target": patch.get("target").map(Value::to_json),
                "options": patch.get("options").map(Value::to_json),
            })
        };
        let lists = [
            (
                "components",
                self.components.iter().map(|path| refer(path)).collect(),
            ),
            ("patches", self.patches.iter().map(as_json).collect()),
        ];
        let fields = (self.fields.iter()).map(|(field, value)| (field.as_str(), value.clone()));
        for (field, value) in lists.into_iter().chain(fields) {
            match (&mut kustomization[field], value) {
                (Json::Array(own), Json::Array(more)) => own.extend(more),
                (own, value) => *own = value,
            }
        }
        kustomization
    }
}

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && !self.are_all
    }

    pub fn used_in(&self, text: &str) -> Vec<(&str, Span)> {
        let expressions = text.split("${").skip(1);
        let places = expressions.filter_map(|rest| self.places.get_key_value(split_name(rest).0));
        places.map(|(name, span)| (name.as_str(), *span)).collect()
    }

    /// A variable that is not known stays, and so is a placeholder.
    pub fn substitute(&self, output: &str) -> String {
        let documents = output.split_inclusive("\n---\n").map(|document| {
            if document.contains(SUBSTITUTION_OFF) {
                document.to_owned()
            } else {
                self.substitute_in(document)
            }
        });
        documents.collect()
    }

    fn substitute_in(&self, document: &str) -> String {
        let mut text = String::with_capacity(document.len());
        let mut rest = document;
        while let Some((before, opened)) = rest.split_once("${") {
            text += before;
            let expression = opened
                .find(['}', '\n', '$'])
                .filter(|end| opened[*end..].starts_with('}'))
                .map(|end| &opened[..end]);
            match expression
                .filter(|_| !before.ends_with('$'))
                .and_then(|expression| Some((expression, self.value_of(expression)?)))
            {
                Some((expression, value)) => {
                    text += value;
                    rest = &opened[expression.len() + 1..];
                }
                None => {
                    text += "${";
                    rest = opened;
                }
            }
        }
        text + rest
    }

    fn value_of<'v>(&'v self, expression: &'v str) -> Option<&'v str> {
        let (name, operation) = split_name(expression);
        let value = self.known.get(name).map(String::as_str);
        if operation.is_empty() {
            // Flux makes an unset variable empty. Only a typo is sure to be unset, since a patch may add sources.
            let is_typo =
                || self.are_all && self.known.keys().any(|known| words::is_typo(name, known));
            return value.or_else(|| is_typo().then_some(""));
        }
        let default = [":=", ":-", "="]
            .iter()
            .find_map(|operator| operation.strip_prefix(operator))?;
        match value {
            Some("") => Some(default),
            Some(value) => Some(value),
            None => self.are_all.then_some(default),
        }
    }
}

fn split_name(expression: &str) -> (&str, &str) {
    let end = expression.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    expression.split_at(end.unwrap_or(expression.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_certain_is_substituted() {
        let text = "${A} ${A:=x} ${B} ${B:=y} $${A} ${A/a/b}";
        let mut variables = Variables {
            known: [("A".to_owned(), "a".to_owned())].into(),
            ..Variables::default()
        };
        assert_eq!(
            variables.substitute(text),
            "a a ${B} ${B:=y} $${A} ${A/a/b}"
        );
        variables.are_all = true;
        assert_eq!(variables.substitute(text), "a a ${B} y $${A} ${A/a/b}");
        let exempt = format!("{SUBSTITUTION_OFF}\n${{A}}\n---\n");
        assert_eq!(
            variables.substitute(&format!("{exempt}${{A}}")),
            format!("{exempt}a")
        );
    }
}
