//! Decides from a document's raw text whether it is worth parsing. When in doubt, it is.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Kinds;
use super::manifest::{INERT_KINDS, OTHER_KINDS};
use super::pools::POOL_KINDS;

/// Words without which a document of no known kind gives nothing. First letters are left out, for their case varies.
const NEEDLES: [&str; 13] = [
    "oleration",
    "aint",
    "odeSelector",
    "ffinity",
    "node-label",
    "node-selector",
    "nodeLabels",
    "pools",
    "odegroup",
    "odePool",
    "vmSize",
    "machine",
    "role",
];
const PULUMI_AND_TERRAFORM: [&str; 2] = ["runtime", "format_version"];

static FINDERS: LazyLock<Vec<Finder<'static>>> =
    LazyLock::new(|| NEEDLES.iter().chain(&PULUMI_AND_TERRAFORM).map(Finder::new).collect());
static KIND: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("kind"));
static TOP_KIND: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("\nkind:"));

fn word_after_colon(rest: &str) -> Option<&str> {
    let rest = rest
        .trim_start_matches(['"', '\'', ' ', '\t'])
        .strip_prefix(':')?
        .trim_start_matches(['"', '\'', ' ', '\t', '\u{a0}', '“']);
    Some(&rest[..rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len())])
}

/// The kind, if a line at the left margin states it plainly and no other line there does.
pub fn top_kind(text: &str) -> Option<&str> {
    let later = TOP_KIND.find_iter(text.as_bytes()).map(|at| at + 1);
    let mut starts = text.starts_with("kind:").then_some(0).into_iter().chain(later);
    let (start, None) = (starts.next()?, starts.next()) else { return None };
    let line = text[start + "kind:".len()..].lines().next()?.trim().trim_matches(['"', '\'']);
    (!line.is_empty() && line.bytes().all(|byte| byte.is_ascii_alphanumeric())).then_some(line)
}

/// Every word that follows a `kind:`, at any depth.
pub fn named_kinds(text: &str) -> impl Iterator<Item = &str> {
    KIND.find_iter(text.as_bytes()).filter_map(|at| word_after_colon(&text[at + "kind".len()..]))
}

pub fn is_inert(kind: &str) -> bool {
    INERT_KINDS.contains(&kind.strip_suffix("List").unwrap_or(kind))
}

pub fn can_matter(text: &str, kinds: &Kinds) -> bool {
    let has_needle = |count: usize| FINDERS[..count].iter().any(|finder| finder.find(text.as_bytes()).is_some());
    // An escape can spell any word.
    let has_escape = || {
        memchr::memchr_iter(b'\\', text.as_bytes())
            .any(|at| matches!(text.as_bytes().get(at + 1), Some(b'x' | b'u' | b'U' | b'\n' | b'\r')))
    };
    match top_kind(text) {
        Some(kind) if is_inert(kind) => false,
        Some(kind)
            if kinds.has_kind(kind)
                || POOL_KINDS.contains(&kind)
                || OTHER_KINDS.contains(&kind)
                || kind.ends_with("List") =>
        {
            true
        }
        // Without an `apiVersion` it is no manifest, and may be any other source.
        Some(_) if text.starts_with("apiVersion:") || text.contains("\napiVersion:") => has_needle(6) || has_escape(),
        _ => KIND.find(text.as_bytes()).is_some() || has_needle(FINDERS.len()) || has_escape(),
    }
}
