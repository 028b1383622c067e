//! Calls of functions, with those that read files.

use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall};

use super::files::decode;
use super::functions;
use super::heredocs::as_text;
use super::scope::Scope;
use super::values::{items_of, json_text, string_of};
use crate::base::{SourceFile, Span};
use crate::syntax::value::Value;

/// A larger file is unknown.
const MAX_FILE_BYTES: usize = 1 << 18;
/// Going to the file system costs as much as this many steps.
const STEPS_FOR_ACCESS: usize = 500;

impl Scope<'_, '_> {
    pub(super) fn call(&self, call: &FuncCall, span: Span) -> Option<Value> {
        if !call.name.namespace.is_empty() {
            return None;
        }
        let name = call.name.name.as_str();
        if matches!(name, "try" | "can") {
            return self.catch(call, span);
        }
        let passes_documents = matches!(name, "jsondecode" | "yamldecode" | "coalesce");
        let mut arguments = Vec::new();
        for each in &call.args {
            arguments.push(if passes_documents {
                self.evaluate(each)
            } else {
                self.evaluate_as_text(each)
            });
        }
        if call.args.expand_final() {
            let last = arguments.pop()?;
            arguments.extend_from_slice(items_of(&last)?);
        }
        if functions::refuses(name, &arguments) {
            return self.fail();
        }
        match (name, &arguments[..]) {
            ("file", [path]) => Some(Value::string(span, &*self.read(path)?.text)),
            ("templatefile", [path, variables]) if !self.is_in_template() => {
                let file = self.read(path)?;
                self.budget().spend(file.text.len())?;
                self.render_file(&file, variables, span)
            }
            ("fileset", [folder, pattern]) => {
                self.budget().spend(STEPS_FOR_ACCESS)?;
                let names = self
                    .module
                    .access?
                    .matching(string_of(folder)?, string_of(pattern)?)?;
                Some(Value::list(
                    span,
                    names.into_iter().map(|name| Value::string(span, name)),
                ))
            }
            ("yamldecode" | "jsondecode", [document]) => {
                self.budget()
                    .spend(document.raw().map_or(0, str::len) / 8)?;
                self.budget()
                    .reuse(&decode(document, &self.module.sources.borrow())?)
            }
            _ => functions::call(name, &arguments, span, self.budget())
                .or_else(|| self.module.access?.extension(name, &arguments, span)),
        }
    }

    fn catch(&self, call: &FuncCall, span: Span) -> Option<Value> {
        if call.args.expand_final() {
            return None;
        }
        let first = call.args.iter().find_map(|argument| self.attempt(argument));
        match (call.name.name.as_str(), first) {
            ("try", Some(value)) => Some(value),
            ("try", None) => self.fail(),
            (_, Some(value)) if value.is_unknown() => None,
            (_, value) => Some(Value::boolean(span, value.is_some())),
        }
    }

    /// Where a heredoc or an encoded document is used as a string, it needs its text after all.
    pub(super) fn evaluate_as_text(&self, expression: &Expression) -> Value {
        let value = self.evaluate(expression);
        let encoder = expression
            .as_func_call()
            .map(|call| call.name.name.as_str());
        let text = match encoder.filter(|_| value.raw().is_none()) {
            Some("jsonencode") => json_text(&value, value.span),
            Some("yamlencode") => None,
            _ => return as_text(&value),
        };
        text.unwrap_or_else(|| Value::unknown(value.span, encoder.unwrap_or_default()))
    }

    /// A template that renders others might render itself.
    fn is_in_template(&self) -> bool {
        let sources = self.module.sources.borrow();
        sources.iter().any(|source| source.id == self.file.id)
    }

    fn read(&self, path: &Value) -> Option<Arc<SourceFile>> {
        self.budget().spend(STEPS_FOR_ACCESS)?;
        let file = self.module.access?.read(string_of(path)?)?;
        if file.text.len() > MAX_FILE_BYTES {
            return None;
        }
        self.budget().spend(file.text.len() / 8)?;
        let mut sources = self.module.sources.borrow_mut();
        if !sources.iter().any(|known| known.id == file.id) {
            sources.push(file.clone());
        }
        Some(file)
    }
}
