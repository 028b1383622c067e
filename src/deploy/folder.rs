//! Deploys a folder of manifests, through Kustomize where that can change anything.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use tiny_sort::stable::sort;

use super::build_priority::BuildPriority;
use super::context::DeployContext;
use super::gaps::{OVERLAY_NOT_BUILT, PATCHES_NOT_APPLIED};
use super::source::{Source, SourceKind};
use crate::facts::pod::field_names::PLACEMENT_FIELDS;
use crate::facts::{TargetNamespace, Usage, prefilter};
use crate::render::kustomize::{KustomizeEdits, Overlay};
use crate::render::{Renderer, has_kustomization};
use crate::syntax::Value;

pub struct Folder {
    pub path: PathBuf,
    /// Files, and folders with a kustomization.
    pub resources: Vec<PathBuf>,
    pub additions: KustomizeEdits,
    pub namespace: TargetNamespace,
}

pub fn may_change_placement(patch: &Value) -> bool {
    let text = patch.get("patch").and_then(Value::raw);
    text.is_none_or(|text| PLACEMENT_FIELDS.iter().any(|field| text.contains(field)))
}

/// The files at any depth that have one of these endings.
pub fn files_under(context: &DeployContext<'_>, folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let mut files = context.workspace.files_under(folder).files;
    files.retain(|file| {
        let has_ending = file
            .extension()
            .is_some_and(|own| endings.iter().any(|ending| own == *ending));
        has_ending && !file.iter().any(|part| part == ".git") && !context.setup.is_excluded(file)
    });
    sort(&mut files);
    files
}

/// Without a kustomization, every manifest counts, and each folder below that has one as a whole.
pub fn resources_of(context: &DeployContext<'_>, folder: &Path) -> Vec<PathBuf> {
    let workspace = context.workspace;
    if has_kustomization(folder, workspace) {
        return vec![folder.to_owned()];
    }
    let mut resources: Vec<PathBuf> = Vec::new();
    for file in files_under(context, folder, &["yaml", "yml"]) {
        if resources.last().is_some_and(|last| file.starts_with(last)) {
            continue;
        }
        let holders = file
            .ancestors()
            .skip(1)
            .take_while(|holder| *holder != folder);
        let is_manifest = || {
            let has_kind = workspace
                .read(&file)
                .is_ok_and(|file| file.text.contains("kind:") && file.text.contains("apiVersion:"));
            has_kind && !context.setup.inputs.is_template(&file)
        };
        match holders
            .filter(|holder| has_kustomization(holder, workspace))
            .last()
        {
            Some(holder) => resources.push(holder.to_owned()),
            None if is_manifest() => resources.push(file),
            None => {}
        }
    }
    resources
}

pub fn deploy_plain(context: &mut DeployContext<'_>, path: &Path, namespace: Option<&str>) {
    let folder = Folder {
        path: path.to_owned(),
        resources: resources_of(context, path),
        additions: KustomizeEdits::default(),
        namespace: TargetNamespace::or_default(namespace),
    };
    deploy(context, folder);
}

/// Where nothing is added, each part is deployed alone, so that an edit or a fault in one leaves the others be.
pub fn deploy(context: &mut DeployContext<'_>, mut folder: Folder) {
    let is_added_to =
        folder.additions.needs_kustomization() || !folder.additions.variables.is_empty();
    let can_part = folder.resources.len() > 1 && !folder.additions.needs_every_object();
    // Kustomize takes seconds over large definitions, and nothing that is added to one can matter.
    let stands_alone =
        |part: &mut PathBuf| !is_added_to || (can_part && has_only_definitions(context, part));
    let parts: Vec<PathBuf> = folder.resources.extract_if(.., stands_alone).collect();
    for resource in parts {
        let part = Folder {
            path: context.workspace.folder_of(&resource).to_owned(),
            resources: vec![resource],
            additions: KustomizeEdits::default(),
            namespace: folder.namespace.clone(),
        };
        deploy_as_one(context, part);
    }
    if !folder.resources.is_empty() {
        deploy_as_one(context, folder);
    }
}

/// Whether the file or the overlay holds nothing but CustomResourceDefinitions.
fn has_only_definitions(context: &DeployContext<'_>, part: &Path) -> bool {
    let workspace = context.workspace;
    let is_such = |path: &Path| {
        let file = workspace.read(path);
        file.is_ok_and(|file| prefilter::has_only_definitions(&file))
    };
    if !workspace.is_folder(part) {
        return is_such(part);
    }
    let (tops, span) = (vec![part.to_owned()], context.deployer.span);
    let overlay = Overlay::deployed(part, tops, KustomizeEdits::default(), span, workspace);
    let resources = overlay.resources();
    !resources.is_empty() && resources.into_iter().all(is_such)
}

fn deploy_as_one(context: &mut DeployContext<'_>, folder: Folder) {
    let workspace = context.workspace;
    let Folder {
        path,
        resources,
        additions,
        namespace,
    } = folder;
    let source_of = |kind, own_file: &Path| Source {
        namespace: namespace.clone(),
        ..Source::new(kind, own_file)
    };
    let has_variable = |file: &PathBuf| {
        workspace
            .read(file)
            .is_ok_and(|file| file.text.contains("${"))
    };
    let needs_build = !additions.patches.is_empty()
        || !additions.components.is_empty()
        || resources
            .iter()
            .any(|resource| has_kustomization(resource, workspace))
        || (!additions.variables.is_empty() && resources.iter().any(has_variable));
    if !needs_build {
        for file in resources {
            context.deploy(source_of(SourceKind::File(Usage::Plain), &file), &file);
            context.expansion.claims.sources.push(file);
        }
        return;
    }
    let is_patched = additions.patches.iter().any(may_change_placement);
    let overlay = Overlay::deployed(
        &path,
        resources,
        additions,
        context.deployer.span,
        workspace,
    );
    let usage = if is_patched || overlay.has_own_changes {
        Usage::Patch
    } else {
        Usage::Plain
    };
    let mut fallback: Vec<Source> = overlay
        .resources()
        .into_iter()
        .map(|file| source_of(SourceKind::File(usage), file))
        .collect();
    fallback.extend(overlay.inflating.iter().map(Source::of_helm_charts));
    context
        .expansion
        .claims
        .sources
        .extend(overlay.deployed_files());
    let own_file = overlay.file.path.clone();
    let place = path.join("kustomization.yaml");
    let is_sum_of_parts = overlay.is_sum_of_parts();
    if context.setup.request.no_render && !is_sum_of_parts {
        let reason = if is_patched {
            PATCHES_NOT_APPLIED
        } else {
            OVERLAY_NOT_BUILT
        };
        context.deploy(
            Source::of_fact(reason.in_file(workspace.name_of(&own_file)), &own_file),
            &place,
        );
    }
    let is_named = context.setup.inputs.is_named(&path) && own_file.starts_with(&path);
    let must_build = is_named || context.setup.request.strict;
    let makes_referent = || {
        let mut files = overlay
            .references
            .iter()
            .filter_map(|(_, path)| workspace.read(path).ok());
        files.any(|file| context.referents.is_referred_to(&file))
    };
    let is_idle = || {
        BuildPriority::of(&overlay, &context.setup.options, workspace) == BuildPriority::Never
            && !makes_referent()
    };
    if context.setup.request.no_render || is_sum_of_parts || (!must_build && is_idle()) {
        for file in fallback {
            context.deploy(file, &place);
        }
        return;
    }
    if let Some(remainder) = overlay.remainder() {
        let covered: HashSet<&Path> = remainder.resources().into_iter().collect();
        let covered_files = fallback.extract_if(.., |file| covered.contains(&*file.path));
        let rest = Source {
            namespace: namespace.clone(),
            fallback: covered_files.collect(),
            ..Source::remainder(remainder.clone(), &own_file)
        };
        fallback.push(rest);
    }
    let built = Source {
        is_named,
        fallback,
        ..source_of(SourceKind::Overlay(Arc::new(overlay)), &own_file)
    };
    context.deploy(built, &place);
}
