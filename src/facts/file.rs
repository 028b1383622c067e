//! Picks the reader for a file by its name, or failing that by its text.

use std::path::Path;
use std::sync::LazyLock;

use super::commands::prose::report_pasted_spaces;
use super::commands::script::read_script;
use super::documents::read_documents;
use super::fact::Facts;
use super::gaps::{BINARY, CUE, JSONNET, TEMPLATE, UNUSUAL_LINE_ENDS, YTT_TEMPLATE};
use super::kinds::Kinds;
use super::markdown::{read_markdown, read_plain_text};
use super::placements::programs::{read_literals, read_pool_literals};
use super::reader::{Mode, ReadOptions, Reader, Readers};
use super::text_scan::search::{may_hold_lists, scan_text};
use super::usage::{TargetNamespace, Usage};
use crate::base::{Finding, GapReason, SourceFile, WordSet};
use crate::files::{FileKind, paths};
use crate::kube::{NodeCommand, Pool};
use crate::syntax::Region;
use crate::syntax::program::Language;

static WORKLOAD_KINDS: LazyLock<WordSet> = LazyLock::new(|| {
    WordSet::in_usual_cases(["deployment", "statefulSet", "daemonSet", "cronJob"])
});

/// Reads any file but Terraform, which is read a module at a time.
pub fn read_file(
    file: &SourceFile,
    usage: Usage,
    namespace: &TargetNamespace,
    options: &ReadOptions,
) -> Facts {
    let mut reader = Reader::new(file, options);
    reader.context.namespace = namespace.clone();
    reader.context.is_inventory = usage == Usage::Inventory;
    reader.context.gives_pods = usage == Usage::Plain;
    reader.context.mode = match usage {
        Usage::Patch => Mode::Patch,
        Usage::Values if can_be_values(&reader) => Mode::Values,
        Usage::Plain if is_named_as_values(&file.path) && can_be_values(&reader) => Mode::Values,
        _ => Mode::Manifest,
    };
    read_text(&mut reader);
    // An inventory's other objects are read if and when the file is linted.
    if !reader.facts.has_other_objects() {
        scan_text(&mut reader);
    }
    reader.facts
}

/// The one command in a text that the user gave as an argument.
pub fn node_command(file: &SourceFile) -> Result<Option<NodeCommand>, Vec<Finding>> {
    let options = ReadOptions::new(Kinds::default(), []);
    let mut reader = Reader::new(file, &options);
    read_script(&mut reader, Region::of(file));
    if reader.facts.has::<Finding>() {
        return Err(reader.facts.all().cloned().collect());
    }
    let mut commands = reader.facts.all::<NodeCommand>();
    Ok(commands
        .next()
        .filter(|_| commands.next().is_none())
        .cloned())
}

/// Reads the output of Helm or Kustomize.
pub fn read_rendered(
    file: &SourceFile,
    runs_tests: bool,
    namespace: &TargetNamespace,
    options: &ReadOptions,
) -> Facts {
    let mut reader = Reader::new(file, options);
    reader.context.is_editable = false;
    reader.context.runs_tests = runs_tests;
    reader.context.namespace = namespace.clone();
    read_documents(&mut reader, Region::of(file));
    scan_text(&mut reader);
    reader.facts
}

fn is_named_as_values(path: &Path) -> bool {
    let name = paths::file_name(path).to_ascii_lowercase();
    !name.ends_with(".json") && name.split(['.', '-', '_']).any(|word| word == "values")
}

fn can_be_values(reader: &Reader<'_>) -> bool {
    let text = &reader.file.text;
    let has_manifest = text.starts_with("apiVersion:")
        || text.contains("\napiVersion:")
        || text.contains("\"apiVersion\"");
    FileKind::of_name(&reader.file.path) == Some(FileKind::Data)
        && !has_manifest
        && !reader.is_native_inventory()
}

fn read_text(reader: &mut Reader<'_>) {
    let region = Region::of(reader.file);
    let text = region.text;
    if is_binary(text) {
        return skip_whole(reader, BINARY);
    }
    if has_unusual_line_ends(text) && may_describe_pods(text) {
        skip_whole(reader, UNUSUAL_LINE_ENDS);
    }
    let by_name = FileKind::of_name(&reader.file.path);
    if by_name != Some(FileKind::Data) && !text.is_ascii() {
        report_pasted_spaces(reader, region);
    }
    let readers = &reader.options.readers;
    if let Some(own) = readers.files().find(|own| (own.matches)(reader.file)) {
        return (own.read)(reader);
    }
    let kind = match by_name {
        // People save the output of any command as `.txt`.
        Some(FileKind::Text) if reader.context.is_inventory => kind_of_text(text, readers),
        Some(kind) => kind,
        None => kind_of_text(text, readers),
    };
    match kind {
        FileKind::Template if may_describe_pods(text) => skip_whole(reader, TEMPLATE),
        FileKind::Data if is_ytt(text) => skip_whole(reader, YTT_TEMPLATE),
        FileKind::Data if paths::file_name(&reader.file.path).ends_with(".tfvars.json") => {
            reader.coercing(|reader| read_documents(reader, region))
        }
        FileKind::Data => read_documents(reader, region),
        FileKind::Script => read_script(reader, region),
        FileKind::Markdown => read_markdown(reader, region),
        FileKind::Text => read_plain_text(reader, region),
        FileKind::TypeScript => read_program(reader, Language::TypeScript),
        FileKind::Python => read_program(reader, Language::Python),
        FileKind::Terraform => reader.mark_checked(region.whole()),
        FileKind::OtherConfig => name_unread_language(reader),
        FileKind::Template => {}
    }
}

/// Its lists are still searched for wrong spellings.
fn name_unread_language(reader: &mut Reader<'_>) {
    let file = reader.file;
    let reason = match paths::file_name(&file.path).rsplit('.').next() {
        Some("jsonnet" | "libsonnet") => JSONNET,
        Some("cue") => CUE,
        _ => return,
    };
    // Libraries name a kind in a function or a definition.
    let names_workload = WORKLOAD_KINDS.find_in(&file.text).any(|kind| {
        [".new", " &", ":"]
            .iter()
            .any(|next| file.text[kind.end..].starts_with(next))
    });
    if names_workload || may_describe_pods(&file.text) {
        reader.skip(reason);
    }
}

pub fn skip_whole(reader: &mut Reader<'_>, reason: GapReason) {
    reader.mark_checked(Region::of(reader.file).whole());
    reader.skip(reason);
}

/// YAML ends a line at these too, but kubectl looks for `---` only after an LF, and so reads just the first document.
fn has_unusual_line_ends(text: &str) -> bool {
    let bytes = text.as_bytes();
    let has_lone_return = memchr::memchr_iter(b'\r', bytes)
        .any(|at| !matches!(bytes.get(at + 1), None | Some(b'\n' | b'\r')));
    has_lone_return
        || (!text.trim_end().contains('\n') && text.contains(['\u{85}', '\u{2028}', '\u{2029}']))
}

fn read_program(reader: &mut Reader<'_>, language: Language) {
    for read in reader.options.readers.programs() {
        read(reader, language);
    }
    if !reader.facts.has::<Pool>() {
        read_pool_literals(reader, language);
    }
    if !reader.context.is_inventory {
        read_literals(reader, language);
    }
}

fn kind_of_text(text: &str, readers: &Readers) -> FileKind {
    let start = text.trim_start();
    if start.starts_with("#!") {
        return FileKind::Script;
    }
    // `kubectl -o kyaml` puts a separator before its braces, and Helm a comment.
    let is_preamble =
        |line: &&str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("---");
    let first_content = text.lines().find(|line| !is_preamble(line));
    let is_kyaml =
        first_content.is_some_and(|line| line.starts_with('{')) && text.contains("apiVersion");
    let is_json = start.starts_with(['{', '['])
        && !start.starts_with("[Service]")
        && !readers.texts().any(|own| (own.matches)(text));
    let has_top_key = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| {
            ["apiVersion", "kind", "pools", "items", "machine"].contains(&key)
        })
    };
    if is_json || is_kyaml || text.lines().any(has_top_key) {
        FileKind::Data
    } else {
        FileKind::Text
    }
}

fn is_binary(text: &str) -> bool {
    memchr::memchr(0, &text.as_bytes()[..text.len().min(8192)]).is_some()
}

fn is_ytt(text: &str) -> bool {
    text.starts_with("#@")
        || (memchr::memmem::find(text.as_bytes(), b"#@ ").is_some() && text.contains("\n#@"))
}

fn may_describe_pods(text: &str) -> bool {
    text.contains("nodeSelector")
        || text.contains("NodeSelector")
        || text.contains("kind:")
        || may_hold_lists(text)
}
