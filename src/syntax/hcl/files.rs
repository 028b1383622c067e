//! The files that a module reads, and the documents in them.

use std::sync::Arc;

use super::values::is_heredoc;
use crate::base::{SourceFile, Span};
use crate::syntax::region::Region;
use crate::syntax::value::{Map, ScalarType, Value};
use crate::syntax::yaml;

/// What `file`, `templatefile`, `fileset`, `path` and the call of a local module may see.
pub trait FileAccess {
    /// The value of `path.module` or `path.root`.
    fn folder(&self, name: &str) -> Option<String>;
    fn read(&self, path: &str) -> Option<Arc<SourceFile>>;
    /// The names of the files in one folder that match a pattern.
    fn matching(&self, folder: &str, pattern: &str) -> Option<Vec<String>>;
    /// From the arguments of a call to the known outputs, if the module has any that are worth evaluating.
    fn outputs_of(&self, source: &str) -> Option<Outputs<'_>>;

    /// A function that a dialect such as Terragrunt's adds, or with no arguments one of its names.
    fn extension(&self, _name: &str, _arguments: &[Value], _span: Span) -> Option<Value> {
        None
    }
}

pub type Outputs<'a> = Box<dyn Fn(&Value) -> Map + 'a>;

/// `yamldecode` and `jsondecode`. The text of one of `sources` keeps its positions there.
pub fn decode(document: &Value, sources: &[Arc<SourceFile>]) -> Option<Value> {
    let Some(mut text) = document.raw() else {
        return Some(document.clone());
    };
    if document.kind() != Some(ScalarType::Text) {
        return None;
    }
    if is_heredoc(document) {
        text = text.get(text.find('\n')? + 1..text.rfind('\n')? + 1)?;
    }
    // What a directive or a whole unknown line would add cannot be seen.
    if text.contains("%{") || text.lines().any(|line| line.trim_start().starts_with("${")) {
        return None;
    }
    let region = match sources.iter().find(|file| *file.text == *text) {
        Some(file) => Region::of(file),
        None => Region::pinned(text, document.span),
    };
    let mut documents = yaml::indented_documents(region).into_iter();
    let value = documents
        .find_map(|document| document.parse(None).transpose())?
        .ok()?;
    normalized(&value)
}

/// YAML has several spellings of a boolean or a number, and Terraform one.
fn normalized(node: &Value) -> Option<Value> {
    match node.kind() {
        Some(ScalarType::Bool(value)) => Some(Value::boolean(node.span, value)),
        Some(ScalarType::Number(value)) => (node.raw()? == value.to_string()).then(|| node.clone()),
        Some(_) => Some(node.clone()),
        None => Some(node.with_children(|_, child| {
            normalized(child)
                .unwrap_or_else(|| Value::unknown(child.span, child.raw().unwrap_or_default()))
        })),
    }
}
