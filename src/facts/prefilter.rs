//! Decides from a document's raw text whether it is worth parsing. When in doubt, it is.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::kinds::{built_in_named, may_make_nodes, misspelled_built_in};
use super::pools::shaped;
use super::reader::{Holds, ObjectReader, ReadOptions};
use crate::base::{SourceFile, WordSet};
use crate::syntax::{Region, yaml};

/// Kinds that hold only text or schemas. Only a ConfigMap is looked into, and only if it `may_hold_placement`.
pub const INERT_KINDS: [&str; 3] = ["CustomResourceDefinition", "ConfigMap", "Secret"];

/// An object of an unknown kind gives nothing without one of these, or a command.
static PLACEMENT_WORDS: LazyLock<WordSet> = LazyLock::new(|| {
    WordSet::in_usual_cases([
        "toleration",
        "taint",
        "nodeSelector",
        "nodeselector",
        "node-selector",
        "node_selector",
        "max_skew",
        "affinity",
        "maxSkew",
    ])
});
/// A document with no plain kind may still be a manifest if it has one of these.
static MANIFEST_WORDS: LazyLock<WordSet> = LazyLock::new(|| WordSet::new(["kind", "apiVersion"]));
static KUBECTL: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("kubectl"));
static KIND: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("kind"));

pub fn mentions_placement(text: &str) -> bool {
    PLACEMENT_WORDS.is_in(text)
}

/// Stricter than `mentions_placement`, for texts that are costly to parse and that often speak of taints or affinity.
pub fn may_hold_placement(text: &str) -> bool {
    static WORDS: LazyLock<WordSet> = LazyLock::new(|| {
        WordSet::in_usual_cases([
            "tolerations",
            "nodeSelector",
            "node_selector",
            "duringScheduling",
            "during_scheduling",
            "podAffinityTerm",
            "labelSelector",
            "maxSkew",
            "max_skew",
        ])
    });
    WORDS.is_in(text)
}

/// `kind` is the document's `top_kind`.
pub fn can_matter(text: &str, kind: Option<&str>, options: &ReadOptions) -> bool {
    let has_word = || mentions_placement(text) || names_kubectl(text);
    let Some(kind) = kind else {
        return has_word()
            || MANIFEST_WORDS.is_in(text)
            || options.readers.may_match_document(text)
            || shaped::names_node_labels(text)
            || has_escape(text);
    };
    if INERT_KINDS.contains(&kind) {
        return kind == "ConfigMap"
            && (may_hold_placement(text) || options.readers.may_match_config_map(text));
    }
    if is_known_kind(kind, options) && !is_plain_core_object(text, kind) {
        return true;
    }
    match kind.strip_suffix("List") {
        Some(item) if INERT_KINDS.contains(&item) => {
            named_kinds(text).any(|kind| is_known_kind(kind, options)) || has_word()
        }
        Some(_) => true,
        None => has_word() || has_escape(text),
    }
}

/// Whether any document of a file that a renderer copies can matter.
pub fn has_object_that_matters(file: &SourceFile, options: &ReadOptions) -> bool {
    yaml::documents(Region::of(file))
        .into_iter()
        .any(|document| {
            let text = document.region.text;
            can_matter(text, top_kind(text), options)
        })
}

/// Whether each object of the file is a CustomResourceDefinition, and there is one.
pub fn has_only_definitions(file: &SourceFile) -> bool {
    let is_blank =
        |line: &str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("---");
    let documents = yaml::documents(Region::of(file));
    let texts = documents.iter().map(|document| document.region.text);
    let mut objects = texts.filter(|text| !text.lines().all(is_blank)).peekable();
    objects.peek().is_some()
        && objects.all(|text| top_kind(text) == Some("CustomResourceDefinition"))
}

/// Whether a patch or a kustomization may make something matter that did not.
pub fn may_add_placement(text: &str, options: &ReadOptions) -> bool {
    let mut words = options.readers.kindless().flat_map(|reader| reader.words);
    mentions_placement(text)
        || words.any(|word| text.contains(word))
        || may_hold_commands(text)
        || text.contains("/kind")
}

/// Whether manifests may say something about nodes, or name a folder to deploy.
pub fn may_hold_pools_or_name_folders(text: &str, options: &ReadOptions) -> bool {
    let is_such = |kind: &str| {
        let names_folders = |(holds, reader): &(Holds, ObjectReader)| {
            *holds == Holds::FolderDeployer
                && reader
                    .groups
                    .iter()
                    .any(|group| text.contains(&format!("{group}/v")))
        };
        options.readers.kind_holds(kind, Holds::Pools)
            || may_make_nodes(kind)
            || options.readers.of_kind(kind).iter().any(names_folders)
    };
    named_kinds(text).any(is_such)
        || text.contains("/kind")
        || (text.contains("kubectl")
            && text.contains("node")
            && ["taint", "label", "patch"]
                .iter()
                .any(|verb| text.contains(verb)))
        || options.readers.may_make_pools_in_script(text)
}

pub fn may_hold_commands(text: &str) -> bool {
    text.contains("taint") || names_kubectl(text) || has_escape(text)
}

/// Every exported object has an annotation under `kubectl.kubernetes.io`.
fn names_kubectl(text: &str) -> bool {
    let mut mentions = KUBECTL.find_iter(text.as_bytes());
    mentions.any(|at| !text[at..].starts_with("kubectl.kubernetes.io/"))
}

/// Knative's Service is a workload, and a Namespace places pods only through its annotations.
fn is_plain_core_object(text: &str, kind: &str) -> bool {
    let is_service = kind == "Service" && text.lines().any(|line| line == "apiVersion: v1");
    (is_service && !text.contains("template")) || kind == "Namespace"
}

fn is_known_kind(kind: &str, options: &ReadOptions) -> bool {
    kind.is_empty()
        || options.kinds.has_kind(kind)
        || built_in_named(kind).is_some()
        || misspelled_built_in(kind).is_some()
        || kind == "List"
        || !options.readers.of_kind(kind).is_empty()
        || options.readers.misspelled_pool_kind(None, kind).is_some()
}

/// An escape can spell any word.
fn has_escape(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\\', bytes)
        .any(|at| matches!(bytes.get(at + 1), Some(b'x' | b'u' | b'U' | b'\n' | b'\r')))
}

/// The kind of a manifest whose lines at the left margin are all plain, so that no other spelling can override it.
pub fn top_kind(text: &str) -> Option<&str> {
    let mut kind = None;
    let mut has_version = false;
    let mut has_key = false;
    let mut next_start = Some(0);
    while let Some(start) = next_start {
        next_start = if has_key {
            unindented_line_after(text.as_bytes(), start)
        } else {
            text[start..].find('\n').map(|length| start + length + 1)
        };
        match text.as_bytes().get(start) {
            None | Some(b'#' | b'\n' | b'\r') => continue,
            Some(b' ' | b'-') if has_key => continue,
            _ => {}
        }
        let line = text[start..].lines().next()?;
        let Some((key, value)) = line.split_once([':']).filter(|(key, _)| is_word(key)) else {
            if line.trim_start().starts_with('#') || line.trim().is_empty() {
                continue;
            }
            return None;
        };
        has_key = true;
        if !matches!(key, "apiVersion" | "kind") {
            continue;
        }
        let end = value.as_bytes().windows(2).position(|pair| pair == b" #");
        let value = value[..end.unwrap_or(value.len())]
            .trim()
            .trim_matches(['"', '\'']);
        match key {
            "apiVersion" => has_version |= value.starts_with(char::is_alphanumeric),
            _ if kind.is_some() => return None,
            _ => kind = Some(value),
        }
    }
    kind.filter(|kind| has_version && is_word(kind))
}

/// Most of the bytes of a repository are the indented lines of schemas, which this passes over.
fn unindented_line_after(bytes: &[u8], from: usize) -> Option<usize> {
    let mut starts = memchr::memchr_iter(b'\n', &bytes[from..]).map(|length| from + length + 1);
    starts.find(|&start| bytes.get(start) != Some(&b' '))
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Whether a text that cannot be parsed seems to hold an object that makes nodes.
pub fn names_node_maker(text: &str) -> bool {
    named_kinds(text).any(may_make_nodes)
}

/// Every word that follows a `kind:`, at any depth.
pub fn named_kinds(text: &str) -> impl Iterator<Item = &str> {
    KIND.find_iter(text.as_bytes())
        .filter_map(|at| word_after_colon(&text[at + "kind".len()..]))
}

fn word_after_colon(rest: &str) -> Option<&str> {
    let value = rest
        .trim_start_matches(['"', '\'', ' ', '\t'])
        .strip_prefix(':')?
        .trim_start_matches(['"', '\'', ' ', '\t', '\u{a0}', '“']);
    value.split(|c: char| !c.is_ascii_alphanumeric()).next()
}
