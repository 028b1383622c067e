//! Flux's Kustomization. Follows `kustomize/kustomize_generator.go` and `kustomize_varsub.go` in fluxcd/pkg.
//!
//! The fields that are not named here cannot affect placement: intervals, pruning, health checks, images and decryption.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::artifacts::{Artifact, CopiedFolder, GENERATORS, REARRANGED};
use super::sources::{
    REFERENT_KINDS, config_map, destination_of, is_own_source, name_pinned_revision, references_at,
    referent, source_folder,
};
use super::{patches, source_ignore};
use crate::deploy::folder::{self, Folder};
use crate::deploy::gaps::FOLDER_ELSEWHERE;
use crate::deploy::missing::{self, Missing};
use crate::deploy::{DeployContext, Follower};
use crate::facts::patches::read_inline_patches;
use crate::facts::{Holds, Input, ObjectReader, TargetNamespace};
use crate::files::paths;
use crate::render::kustomize::{KustomizeEdits, Overlay, Variables};
use crate::syntax::{Value, placeholder};

pub const INPUTS: &[Input] = &[Input::Object(
    Holds::FolderDeployer,
    ObjectReader {
        groups: &["kustomize.toolkit.fluxcd.io"],
        kinds: &["Kustomization"],
        read: |reader, object, _| {
            read_inline_patches(reader, object);
            reader.add_deployer(FOLLOWER.kind, object);
        },
    },
)];
pub const FOLLOWER: Follower = Follower::new("Flux Kustomization", follow)
    .naming_folders(&["spec.path"])
    .through(GENERATORS)
    .referring_to(REFERENT_KINDS, |deployer| {
        references_at(deployer, &["spec.postBuild.substituteFrom[]"])
    });

fn follow(context: &mut DeployContext<'_>, object: &Value) {
    let Some(spec) = object.get("spec") else {
        return;
    };
    context.destination = destination_of(spec);
    let written = spec.get("path").and_then(Value::raw).unwrap_or_default();
    let Some(path) = folder_at(context, spec, written) else {
        return;
    };
    name_pinned_revision(context, spec.get("sourceRef"));
    let mut additions = KustomizeEdits {
        variables: spec
            .get("postBuild")
            .map(|post| variables(context, post))
            .unwrap_or_default(),
        ..KustomizeEdits::default()
    };
    for component in spec.each("components[]") {
        match component
            .raw()
            .and_then(|written| context.inside(&path, written))
        {
            Some(folder) => additions.components.push(folder),
            None if spec.field_is_true("ignoreMissingComponents") => {}
            None => {
                let whole = paths::relative(&path, &context.root)
                    + "/"
                    + component.raw().unwrap_or_default();
                return missing::skip_folder(
                    Missing::in_source(component, &whole, Some(true), context),
                    context,
                );
            }
        }
    }
    for (own, field) in [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
    ] {
        if let Some(text) = spec.text_at(own) {
            additions.fields.insert(field.to_owned(), json!(text));
        }
    }
    let mut resources = folder::resources_of(context, &path);
    let source = spec
        .get("sourceRef")
        .and_then(|reference| referent(context, reference));
    let patterns = source
        .as_ref()
        .and_then(|source| source.at("spec.ignore")?.raw());
    if resources != [path.as_path()] {
        source_ignore::leave_out(&mut resources, patterns, context);
    }
    let mut folder = Folder {
        resources,
        namespace: spec
            .text_at("targetNamespace")
            .map_or(TargetNamespace::None, |name| {
                TargetNamespace::Override(name.into())
            }),
        path,
        additions,
    };
    folder.additions.patches = patches::that_matter(spec, &folder, context);
    folder::deploy(context, folder);
}

/// The folder in this repository. If there is none, a gap says why.
fn folder_at(context: &mut DeployContext<'_>, spec: &Value, written: &str) -> Option<PathBuf> {
    let reference = spec.get("sourceRef");
    if let Some(artifact) = reference.and_then(|reference| Artifact::named_by(reference, context)) {
        let copied = artifact
            .folder(Path::new(written), context)
            .filter(|copied| builds_as_in_artifact(copied, context));
        if copied.is_none() {
            context.skip(if artifact.is_from_this_repository {
                REARRANGED
            } else {
                FOLDER_ELSEWHERE
            });
        }
        return copied.map(|copied| copied.path);
    }
    let path = source_folder(context, reference, written);
    if path.is_none() {
        let is_own = is_own_source(context, reference);
        let missing = spec
            .get("path")
            .and_then(|path| Missing::in_source(path, written, is_own, context));
        missing::skip_folder(missing, context);
    }
    path
}

fn builds_as_in_artifact(copied: &CopiedFolder, context: &DeployContext<'_>) -> bool {
    let stays_within = |top: &PathBuf| {
        let resources = folder::resources_of(context, &copied.path);
        let overlay = Overlay::deployed(
            &copied.path,
            resources,
            KustomizeEdits::default(),
            context.deployer.span,
            context.workspace,
        );
        overlay.obstacle.is_none()
            && overlay
                .references
                .iter()
                .all(|(_, path)| path.starts_with(top))
    };
    copied.additions.is_empty() && copied.same_within.as_ref().is_none_or(stays_within)
}

/// Later sources win, and `substitute` wins over all. A Secret is never read.
fn variables(context: &DeployContext<'_>, post_build: &Value) -> Variables {
    let mut variables = Variables {
        are_all: true,
        ..Variables::default()
    };
    let mut maps = Vec::new();
    for reference in post_build.each("substituteFrom[]") {
        match config_map(context, reference) {
            Some(object) => maps.extend(object.get("data").cloned()),
            None => variables.are_all = false,
        }
    }
    for entry in maps
        .iter()
        .chain(post_build.get("substitute"))
        .flat_map(Value::entries)
    {
        let value = entry.value.raw().unwrap_or_default();
        let known = if placeholder::holds(value) {
            format!("${{{}}}", entry.key)
        } else {
            value.replace('\n', "")
        };
        variables.known.insert(entry.key.to_string(), known);
        variables
            .places
            .insert(entry.key.to_string(), entry.value.span);
    }
    // With no variable at all, Flux does not apply the defaults either.
    variables.are_all &=
        !variables.known.is_empty() || post_build.text_at("substituteStrategy") == Some("Always");
    variables
}
