//! The actions of Go's templates that only name, compare or pass on values. Any other is unknown.

use crate::base::template_actions::{actions, code_of, depth_change, keyword_of, replace_actions};
use crate::syntax::value::{ScalarType, Value};

const MAX_NESTING: usize = 8;

/// What an action can see.
#[derive(Clone, Copy)]
struct TemplateScope<'s> {
    dot: &'s Value,
    read_yaml: &'s dyn Fn(&str) -> Option<Value>,
}

/// `action` is what stands between the braces.
pub fn evaluate(action: &str, dot: &Value) -> Option<Value> {
    evaluate_with_files(action, dot, &|_| None)
}

/// helmfile's `readFile` gives the parsed file here, so that its values keep their places.
pub fn evaluate_with_files(
    action: &str,
    dot: &Value,
    read_yaml: &dyn Fn(&str) -> Option<Value>,
) -> Option<Value> {
    pipeline(
        action.trim_matches('-'),
        TemplateScope { dot, read_yaml },
        0,
    )
}

/// The text with the output of each action. One that is unknown stays as it is, and so is a placeholder.
pub fn fill_actions(text: &str, output_of: impl Fn(&str) -> Option<String>) -> String {
    replace_actions(text, |code| {
        output_of(code).unwrap_or_else(|| format!("{{{{ {code} }}}}"))
    })
}

/// The output of a text with values, `if` and `else`, if all of them are known.
pub fn render(text: &str, dot: &Value) -> Option<String> {
    // For each open `if`: whether this branch is taken, and whether any has been.
    let mut open: Vec<(bool, bool)> = Vec::new();
    let (mut output, mut done) = (String::new(), 0);
    for action in actions(text) {
        let is_taken = open.iter().all(|(is_taken, _)| *is_taken);
        output += if is_taken {
            &text[done..action.start]
        } else {
            ""
        };
        done = action.end;
        let code = code_of(text, &action);
        let holds = |condition| evaluate(condition, dot).map(|value| is_true(&value));
        match keyword_of(code) {
            ("if", condition) => open.extend(Some(holds(condition)?).map(|holds| (holds, holds))),
            ("else", rest) => {
                let (_, was_taken) = open.pop()?;
                let is_taken = !was_taken && (rest.is_empty() || holds(rest.strip_prefix("if ")?)?);
                open.push((is_taken, was_taken || is_taken));
            }
            ("end", _) => drop(open.pop()?),
            _ if is_taken => output += &printed(&evaluate(code, dot)?),
            _ if depth_change(code) > 0 => return None,
            _ => {}
        }
    }
    Some(output + &text[done..])
}

pub fn is_true(value: &Value) -> bool {
    !value.is_empty()
        && !matches!(
            value.kind(),
            Some(ScalarType::Bool(false) | ScalarType::Number(0.0))
        )
}

/// A list or a map is printed as JSON, which is also YAML.
pub fn printed(value: &Value) -> String {
    value
        .raw()
        .map_or_else(|| value.to_json().to_string(), Into::into)
}

fn pipeline(text: &str, scope: TemplateScope<'_>, depth: usize) -> Option<Value> {
    let mut piped: Option<Value> = None;
    for command in split(text, |c| c == '|') {
        let words = split(command, char::is_whitespace);
        let (first, rest) = words.split_first()?;
        if rest.is_empty() && piped.is_none() {
            piped = Some(term(first, scope, depth)?);
            continue;
        }
        let mut arguments = Vec::new();
        for word in rest {
            arguments.push(term(word, scope, depth)?);
        }
        arguments.extend(piped);
        piped = Some(match (*first, &arguments[..]) {
            ("readFile", [path]) => (scope.read_yaml)(path.text()?)?,
            _ => call(first, &arguments)?,
        });
    }
    piped
}

fn term(word: &str, scope: TemplateScope<'_>, depth: usize) -> Option<Value> {
    let between = |open, close| word.strip_prefix(open)?.strip_suffix(close);
    if let Some(opened) = word.strip_prefix('(').filter(|_| depth < MAX_NESTING) {
        let (inner, path) = opened.rsplit_once(')')?;
        return member(&pipeline(inner, scope, depth + 1)?, path.split('.').skip(1));
    }
    let quoted = between('"', '"').filter(|text| !text.contains('\\'));
    if let Some(text) = quoted.or(between('`', '`')) {
        return Some(Value::string(scope.dot.span, text));
    }
    if let Some(path) = word.trim_start_matches('$').strip_prefix('.') {
        return member(scope.dot, path.split('.'));
    }
    // A function with no arguments, such as a ResourceSet's `inputs`, is a member of the dot.
    if let Some(value) = member(scope.dot, word.split('.')).filter(|_| word.contains('.')) {
        return Some(value);
    }
    let kind = match word.parse() {
        Ok(value) => ScalarType::Bool(value),
        Err(_) => ScalarType::Number(word.parse::<i32>().ok()?.into()),
    };
    Some(Value::scalar(scope.dot.span, kind, word))
}

/// What is missing may be given in ways that the files do not show, so it is unknown and not empty.
fn member<'k>(holder: &Value, mut keys: impl Iterator<Item = &'k str>) -> Option<Value> {
    let value = keys.try_fold(holder, Value::member)?;
    (!value.is_unknown()).then(|| value.clone())
}

fn call(function: &str, arguments: &[Value]) -> Option<Value> {
    let last = arguments.last()?;
    let boolean = |value| Value::boolean(last.span, value);
    let string = |text: String| Value::string(last.span, text);
    Some(match (function, arguments) {
        ("eq", [first, others @ ..]) => boolean(others.iter().any(|other| other.same_as(first))),
        ("ne", [one, other]) => boolean(!one.same_as(other)),
        ("not", [value]) => boolean(!is_true(value)),
        ("and", all) => all
            .iter()
            .find(|argument| !is_true(argument))
            .unwrap_or(last)
            .clone(),
        ("or", all) => all
            .iter()
            .find(|number| is_true(number))
            .unwrap_or(last)
            .clone(),
        ("default", [default, value]) if !is_true(value) => default.clone(),
        ("default" | "required" | "indent" | "nindent", [_, value])
        | ("toYaml" | "toJson", [value]) => value.clone(),
        ("quote" | "squote" | "toString", [value]) => string(value.coerced()?.to_owned()),
        ("int", [value]) => Value::number(value.span, value.as_count()?),
        ("fromYaml", [value]) if value.is_map() => value.clone(),
        ("printf", [format, values @ ..]) => string(with_strings(format.text()?, values)?),
        ("lower", [value]) => string(value.text()?.to_lowercase()),
        ("upper", [value]) => string(value.text()?.to_uppercase()),
        ("index", [holder, keys @ ..]) => member(holder, keys.iter().filter_map(Value::raw))?,
        // This is helmfile's, which takes a dotted path and perhaps a default.
        ("get", [path, .., holder]) => member(holder, path.text()?.split('.'))?,
        _ => return None,
    })
}

/// Any verb but `%s` is unknown.
fn with_strings(format: &str, values: &[Value]) -> Option<String> {
    let parts: Vec<&str> = format.split("%s").collect();
    if parts.len() != values.len() + 1 || parts.iter().any(|part| part.contains('%')) {
        return None;
    }
    let mut text = parts[0].to_owned();
    for (value, part) in values.iter().zip(&parts[1..]) {
        text += value.text()?;
        text += part;
    }
    Some(text)
}

/// Only outside quotes and parentheses.
fn split(text: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut quote = None;
    let mut depth = 0_usize;
    let ends_part = |c| {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
            (None, '"' | '`') => quote = Some(c),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && is_separator(c),
        }
        false
    };
    let parts = text.split(ends_part).map(str::trim);
    parts.filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Span;
    use crate::syntax::region::Region;
    use crate::syntax::yaml;

    #[test]
    fn what_needs_no_program_is_evaluated_and_the_rest_is_unknown() {
        let text = "{a: {b: Web, c: [1], d: '', e: '${E}'}}";
        let scope = yaml::parse_first(Region::pinned(text, Span::default()));
        let scope = scope.unwrap().unwrap();
        for (action, wanted) in [
            ("- $.a.b | lower | quote -", Some("web")),
            (r#"and (eq .a.b "a | b" "Web") (not .a.d)"#, Some("true")),
            (r#".a.d | default "x""#, Some("x")),
            ("toYaml .a.c | nindent 2", Some("[1]")),
            (r#"index .a "c" 0"#, Some("1")),
            (r#"printf "%s/%s" (.a).b "x""#, Some("Web/x")),
            (r#"printf "%d" 1"#, None),
            (r#"readFile "a""#, None),
            (r#".a.gone | default "x""#, None),
            (r#"eq .a.e "x""#, None),
            (r#"exec "ls""#, None),
            ("(((", None),
        ] {
            let value = evaluate(action, &scope).map(|value| printed(&value));
            assert_eq!(value.as_deref(), wanted, "{action}");
        }
    }
}
