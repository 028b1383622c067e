//! Whether a build can do without Kustomize's built-in OpenAPI schema, which takes it longer to load than most builds take.
//!
//! Kustomize loads the schema for the first strategic merge patch, and only takes from it how the lists of built-in kinds
//! merge. Their scopes are in a table of their own. See `kyaml/openapi/openapi.go` and `kyaml/yaml/walk/walk.go`.

use foldhash::HashSet;

use super::kustomization::{Layer, is_kustomization};
use super::merge_keys;
use super::overlay::Overlay;
use crate::base::Span;
use crate::facts::prefilter::top_kind;
use crate::render::capabilities::built_in_kinds;
use crate::render::stage::Stage;
use crate::syntax::{Region, Value, yaml};

/// In lower case. With one of these, a kustomization has a schema, other kinds or patches of its own, or cannot be wrapped in another.
const OWN_SETTINGS: [&str; 5] = [
    "allowkindchange",
    "openapi",
    "transformers",
    "sortoptions",
    "buildmetadata",
];

/// Whether the overlay has strategic merge patches, and each reaches only custom kinds and those of `merge_keys`.
pub fn can_be_small(overlay: &Overlay, stage: &Stage) -> bool {
    let Some(kinds) = merged_kinds(overlay, stage).filter(|kinds| !kinds.is_empty()) else {
        return false;
    };
    let has_usual_settings = |text: String| {
        !OWN_SETTINGS
            .iter()
            .any(|field| text.to_lowercase().contains(field))
    };
    let needs_no_more = |text: String| {
        yaml::documents(Region::pinned(&text, Span::default()))
            .iter()
            .all(|document| {
                let text = document.region.text;
                let may_be_merged = top_kind(text)
                    .is_none_or(|kind| kind.ends_with("List") || kinds.contains(kind));
                let api_version = text
                    .lines()
                    .find_map(|line| line.strip_prefix("apiVersion: "));
                let is_covered = api_version
                    .zip(top_kind(text))
                    .is_some_and(|(version, kind)| merge_keys::covers(version.trim(), kind));
                !may_be_merged || is_covered || !names_built_in_version(text.lines())
            })
    };
    let mut kustomizations = overlay
        .references
        .iter()
        .map(|(_, path)| path)
        .filter(|path| is_kustomization(path));
    overlay
        .additions
        .patches
        .iter()
        .all(|patch| patch.get("options").is_none())
        && kustomizations.all(|path| stage.text(path).is_some_and(has_usual_settings))
        && overlay.layers.iter().all(|layer| match layer {
            Layer::Resource(path) => stage.text(path).is_some_and(needs_no_more),
            Layer::Patch { .. } => true,
        })
}

/// The kinds that strategic merge patches aim at. `None` if those cannot be told.
fn merged_kinds(overlay: &Overlay, stage: &Stage) -> Option<HashSet<String>> {
    let mut kinds = HashSet::default();
    for layer in &overlay.layers {
        let Layer::Patch { path, text, target } = layer else {
            continue;
        };
        let text = match path {
            Some(path) => stage.text(path)?,
            None => text.as_ref().and_then(Value::raw)?.to_owned(),
        };
        // It could turn its object into one of a built-in kind, or put such a one into it.
        if text.contains("/kind")
            || text.contains("/apiVersion")
            || names_built_in_version(text.lines().filter(|line| !line.starts_with("apiVersion")))
        {
            return None;
        }
        for document in yaml::documents(Region::pinned(&text, Span::default())) {
            // A list is a JSON patch.
            if let Some(patch) = document.parse(None).ok()?.filter(Value::is_map) {
                let kind = target.as_ref().unwrap_or(&patch).text_at("kind")?;
                let is_plain =
                    kind.chars().all(|c| c.is_ascii_alphanumeric()) && !kind.ends_with("List");
                kinds.insert(is_plain.then(|| kind.to_owned())?);
            }
        }
    }
    Some(kinds)
}

/// At any depth, since Kustomize also looks up the schema of an object that is embedded in a custom one.
fn names_built_in_version<'t>(lines: impl Iterator<Item = &'t str>) -> bool {
    let mut versions = lines.flat_map(|line| line.split("apiVersion").skip(1));
    versions.any(|rest| {
        let version = rest.trim_start_matches([':', '"', '\'', ' ']);
        let group = version.split(['/', ' ', ',']).next().unwrap_or_default();
        !group.contains('.')
            || built_in_kinds()
                .split(',')
                .any(|kind| kind.split('/').next() == Some(group))
    })
}
