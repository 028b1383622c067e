//! The Kustomize and directory sources of an Argo CD Application.
//!
//! Images, annotations and the versions of Kustomize and Kubernetes cannot affect placement.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::json;

use crate::base::{GapReason, Hides};
use crate::deploy::DeployContext;
use crate::deploy::folder::{self, Folder};
use crate::deploy::gaps::FOLDER_ELSEWHERE;
use crate::facts::TargetNamespace;
use crate::files::paths;
use crate::render::helm;
use crate::render::kustomize::KustomizeEdits;
use crate::syntax::Value;

const DEPLOYS_JSONNET: GapReason =
    GapReason::new(Hides::Render, "deploys Jsonnet, which is never run")
        .next_step("pipe `jsonnet -y FILE` to `taintlint -`");

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub fn deploy(
    context: &mut DeployContext<'_>,
    source: &Value,
    is_overlay: bool,
    path: PathBuf,
    namespace: Option<&str>,
) {
    let mut additions = KustomizeEdits::default();
    let resources = if is_overlay {
        let Some(own) = kustomize_options(context, source, &path) else {
            return context.skip(FOLDER_ELSEWHERE);
        };
        additions = own;
        vec![path.clone()]
    } else {
        directory_files(context, source, &path)
    };
    let namespace = TargetNamespace::or_default(namespace);
    folder::deploy(
        context,
        Folder {
            path,
            resources,
            additions,
            namespace,
        },
    );
}

/// `None` if they name something that is not at hand.
fn kustomize_options(
    context: &DeployContext<'_>,
    source: &Value,
    folder: &Path,
) -> Option<KustomizeEdits> {
    let mut additions = KustomizeEdits::default();
    for patch in source.each("kustomize.patches[]") {
        let Some(written) = patch.text_at("path") else {
            additions.patches.push(patch.clone());
            continue;
        };
        let file = context
            .workspace
            .read(&context.inside(folder, written)?)
            .ok()?;
        let text = Value::string(file.span(0..file.text.len()), file.text.as_str());
        additions.patches.push(helm::merge(
            patch,
            &Value::record(patch.span, [("patch", text)]),
        ));
    }
    for component in source.each("kustomize.components[]") {
        match context.inside(folder, component.raw()?) {
            Some(path) => additions.components.push(path),
            None if source.field_is_true("kustomize.ignoreMissingComponents") => {}
            None => return None,
        }
    }
    for field in ["namespace", "namePrefix", "nameSuffix"] {
        if let Some(text) = source
            .get("kustomize")
            .and_then(|options| options.text_at(field))
        {
            additions.fields.insert(field.to_owned(), json!(text));
        }
    }
    let mut replicas = Vec::new();
    for each in source.each("kustomize.replicas[]") {
        replicas
            .push(json!({"name": each.text_at("name")?, "count": each.get("count")?.as_count()?}));
    }
    if !replicas.is_empty() {
        additions
            .fields
            .insert("replicas".to_owned(), replicas.into());
    }
    if let Some(labels) = source
        .at("kustomize.commonLabels")
        .filter(|labels| labels.is_map())
    {
        let is_in_selectors = !source.field_is_true("kustomize.labelWithoutSelector");
        let is_in_templates = source.field_is_true("kustomize.labelIncludeTemplates");
        additions.fields.insert(
            "labels".to_owned(),
            json!([{"pairs": labels.to_json(), "includeSelectors": is_in_selectors, "includeTemplates": is_in_templates}]),
        );
    }
    Some(additions)
}

fn directory_files(context: &mut DeployContext<'_>, source: &Value, folder: &Path) -> Vec<PathBuf> {
    let pattern = |field| {
        Some(
            Glob::new(source.text_at(field).filter(|text| !text.is_empty())?)
                .ok()?
                .compile_matcher(),
        )
    };
    let (include, exclude) = (pattern("directory.include"), pattern("directory.exclude"));
    let mut files = if source.field_is_true("directory.disableExtensionFilter") {
        context.workspace.files_under(folder).files
    } else {
        folder::files_under(context, folder, &["yaml", "yml", "json", "jsonnet"])
    };
    files.retain(|file| {
        let relative = paths::relative(file, folder);
        (source.field_is_true("directory.recurse") || !relative.contains('/'))
            && include.as_ref().is_none_or(|glob| glob.is_match(&relative))
            && exclude
                .as_ref()
                .is_none_or(|glob| !glob.is_match(&relative))
    });
    let is_jsonnet = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "jsonnet");
    if files.iter().any(is_jsonnet) {
        context.skip(DEPLOYS_JSONNET);
    }
    // Argo CD passes over files that are no manifests, such as the values of another application.
    files.retain(|file| {
        context
            .workspace
            .read(file)
            .is_ok_and(|file| file.text.contains("apiVersion") && !file.text.contains(SKIP_MARK))
            && !is_jsonnet(file)
            && !context.setup.inputs.is_template(file)
    });
    files
}
