//! Takes the data out of a renderer's error, which may quote any value that it was given.

use foldhash::HashSet;
use tiny_sort::stable::sort_by_key;

use super::key::RenderInputs;
use crate::base::secrets::{self, HIDDEN};
use crate::files::{Workspace, paths};

/// Their values name an object or a chart, which the cause is about.
const NAMING_KEYS: [&str; 6] = ["apiVersion", "kind", "name", "namespace", "type", "version"];
const FILE_ENDINGS: [&str; 7] = [".yaml", ".yml", ".json", ".tpl", ".txt", ".env", ".tgz"];

/// Shorter values are too often words of the message.
const MIN_VALUE_LENGTH: usize = 4;
/// An encoded or hashed value is at least this long.
const MIN_ENCODING_LENGTH: usize = 12;

/// The words of a render's inputs that its error repeats.
#[derive(Default)]
struct Quoted {
    values: HashSet<String>,
    /// A field's name is no data, and the error is of no use without it.
    keys: HashSet<String>,
}

impl Quoted {
    fn add(&mut self, text: &str, message: &str) {
        let is_repeated = |word: &&str| message.contains(word);
        let values = text.lines().flat_map(values_on).filter(is_repeated);
        self.values.extend(values.map(str::to_owned));
        let keys = text.lines().flat_map(keys_on).filter(is_repeated);
        self.keys.extend(keys.map(str::to_owned));
    }

    /// A key, or a path of them such as `spec.replicas`.
    fn is_field(&self, text: &str) -> bool {
        let is_key = |part: &str| self.keys.contains(part);
        !self.values.contains(text) && (is_key(text) || text.split('.').all(is_key))
    }
}

pub fn redact(message: &str, inputs: &RenderInputs, workspace: &Workspace) -> String {
    let mut quoted = Quoted::default();
    for path in &inputs.files {
        let holds_values = paths::file_name(path) != "Chart.yaml"
            && !path
                .iter()
                .any(|part| part == "templates" || part == "crds")
            && path
                .extension()
                .is_none_or(|ending| ending != "md" && ending != "tgz");
        if holds_values && let Ok(file) = workspace.read(path) {
            quoted.add(&file.text, message);
        }
    }
    for setting in &inputs.settings {
        quoted.add(setting, message);
    }
    without_data(message, &quoted)
}

fn keys_on(line: &str) -> impl Iterator<Item = &str> {
    let entries = line.split([',', '{', '[']);
    entries.filter_map(|entry| Some(secrets::key_and_value(entry)?.0))
}

/// What stands after a key or a dash, whole and in the parts of a flow collection.
fn values_on(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split(" #").next().unwrap_or_default().trim();
    let parts = code.split([',', '{', '}', '[', ']']).chain([code]);
    parts
        .filter(move |_| !code.starts_with('#'))
        .filter_map(|part| {
            let part = part
                .trim()
                .trim_start_matches("- ")
                .trim_start_matches("--set=");
            let value = match part.split_once([':', '=']) {
                Some((key, _)) if NAMING_KEYS.contains(&key.trim_matches('"')) => return None,
                Some((_, value)) => value,
                None => part,
            };
            let is_relative_folder = value.trim().starts_with('.') && is_folder(value.trim());
            let is_path = is_relative_folder || is_file(without_punctuation(value));
            let value = without_punctuation(value);
            (value.len() >= MIN_VALUE_LENGTH && !is_path).then_some(value)
        })
}

fn without_data(message: &str, quoted: &Quoted) -> String {
    let values = &quoted.values;
    let mut text = secrets::without_urls(&without_quotations(message, quoted));
    let mut phrases: Vec<_> = values.iter().filter(|value| value.contains(' ')).collect();
    sort_by_key(&mut phrases, |phrase| {
        (std::cmp::Reverse(phrase.len()), *phrase)
    });
    for phrase in phrases {
        text = text.replace(phrase, HIDDEN);
    }
    let mut words = Vec::new();
    for word in text.split(' ') {
        let core = without_punctuation(word);
        let is_value =
            values.contains(core) || core.split(['=', ':']).any(|part| values.contains(part));
        let is_data = !is_file(core) && !quoted.is_field(core) && (is_value || is_encoded(core));
        words.push(if is_data {
            word.replace(core, HIDDEN)
        } else {
            word.to_owned()
        });
    }
    words.join(" ")
}

/// Go quotes strings and brackets lists. Only the name of a field, a file or a template is kept.
fn without_quotations(message: &str, quoted: &Quoted) -> String {
    let mut text = String::new();
    let mut rest = message;
    while let Some(start) = rest.find(['"', '\'', '[']) {
        let (before, quotation) = rest.split_at(start);
        let (opener, inside) = quotation.split_at(1);
        text += before;
        let is_within_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '.');
        text += opener;
        // Kustomize quotes the error that caused this one.
        let is_cause = ["accumulateDirectory: ", "accumulateFile ", "err="]
            .iter()
            .any(|words| before.ends_with(words));
        if is_within_word || is_cause {
            rest = inside;
            continue;
        }
        let closer = if opener == "[" { "]" } else { opener };
        // The data may hold the closer too, so the quotation ends at one that ends a word.
        let ends_word = |end: &usize| {
            inside[end + 1..]
                .chars()
                .next()
                .is_none_or(|c| " :,.;)>".contains(c))
        };
        let end = inside
            .match_indices(closer)
            .map(|(end, _)| end)
            .find(ends_word);
        let (content, after) = inside.split_at(end.unwrap_or(inside.len()));
        let names_code = ["function ", "template ", "include ", "executing "]
            .iter()
            .any(|word| before.ends_with(word));
        let is_kept = content.len() <= 2
            || names_code
            || quoted.is_field(content)
            || is_file(content)
            || is_folder(content);
        text += if is_kept { content } else { HIDDEN };
        text += closer;
        rest = after.strip_prefix(closer).unwrap_or(after);
    }
    text + rest
}

fn without_punctuation(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

fn is_file(text: &str) -> bool {
    let path = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    !path.contains([' ', '=']) && FILE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn is_folder(text: &str) -> bool {
    !text.contains(' ')
        && ["./", "../", "/"]
            .iter()
            .any(|start| text.starts_with(start))
}

fn is_encoded(word: &str) -> bool {
    word.len() >= MIN_ENCODING_LENGTH
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c))
        && (word.contains(|c: char| c.is_ascii_digit())
            || word.matches(char::is_uppercase).count() * 4 >= word.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(message: &str, input: &str) -> String {
        let mut quoted = Quoted::default();
        quoted.add(input, message);
        without_data(message, &quoted)
    }

    #[test]
    fn quoted_and_listed_data_is_hidden() {
        assert_eq!(
            redacted(
                "c/templates/s.yaml: unknown anchor 'hun'ter2' referenced",
                ""
            ),
            "c/templates/s.yaml: unknown anchor '…' referenced"
        );
        assert_eq!(
            redacted(
                "sources [a=hunter2 swordfish]: invalid source swordfish, expected",
                "- swordfish"
            ),
            "sources […]: invalid source …, expected"
        );
    }

    #[test]
    fn values_are_hidden_in_the_messages_of_a_chart() {
        let values = r#"{"db":{"pass":"correct horse","pin":"hunter2"}}"#;
        assert_eq!(
            redacted(
                "bad: correct horse, pin=hunter2 or aHVudGVyMjIyMg==",
                values
            ),
            "bad: …, … or …=="
        );
    }

    #[test]
    fn the_names_of_fields_stay() {
        let message = r#"invalid Kustomization: json: unknown field "patchesJson6901""#;
        assert_eq!(redacted(message, "patchesJson6901: [a.yaml]"), message);
    }

    #[test]
    fn files_templates_and_object_names_stay() {
        let message = r#"'../base': executing "c/templates/a.yaml" at <.Values.a.b>: can't find web in Deployment.v1.apps/web.[noNs]"#;
        assert_eq!(redacted(message, "name: web\n- ../base"), message);
    }
}
