//! Applies Kustomize patches to what Helm has rendered, as Flux's `postRenderers` do.

use serde_json::json;

use crate::base::{CollectMap, Span};
use crate::render::kustomize::{self, KustomizeEdits};
use crate::render::process::ProcessError;
use crate::render::stage::Stage;
use crate::syntax::{Region, Value, yaml};

/// Kustomize drops comments. So each document gets a file of its own, whose name then leads back to its `# Source:`.
const FILE_PREFIX: &str = "taintlint-document-";

#[derive(Clone, Default)]
pub struct PostRenderers {
    /// The patches of each, which are applied in turn.
    pub patches: Vec<Vec<Value>>,
    /// As before Helm 4, hooks are not patched.
    pub leave_hooks: bool,
}

impl PostRenderers {
    /// All that they change about a render.
    pub(super) fn settings(&self) -> impl Iterator<Item = String> {
        let as_json =
            |patches: &Vec<Value>| Value::list(Span::default(), patches.clone()).to_json();
        self.patches
            .iter()
            .map(move |patches| format!("{} {}", self.leave_hooks, as_json(patches)))
    }

    pub(super) fn apply(
        &self,
        mut output: Vec<u8>,
        stage: &Stage,
    ) -> Result<Vec<u8>, ProcessError> {
        for number in 0..self.patches.len() {
            output = patch(&String::from_utf8_lossy(&output), self, number, stage)?;
        }
        Ok(output)
    }
}

fn patch(
    output: &str,
    all: &PostRenderers,
    number: usize,
    stage: &Stage,
) -> Result<Vec<u8>, ProcessError> {
    let name = format!("post-render-{number}");
    let folder = stage.folder(&name)?;
    let documents = yaml::documents(Region::pinned(output, Span::default()));
    let mut files = Vec::new();
    let mut hooks = String::new();
    for (position, document) in documents.iter().enumerate() {
        let text = document.region.text;
        let is_hook = |object: &Value| {
            object
                .at("metadata.annotations")
                .is_some_and(|all| all.entry("helm.sh/hook").is_some())
        };
        match document.parse(None) {
            Ok(None) => {}
            Ok(Some(object)) if all.leave_hooks && is_hook(&object) => {
                hooks += &format!("---\n{text}\n")
            }
            _ => {
                let file = format!("{FILE_PREFIX}{position}.yaml");
                stage.write(&format!("{name}/{file}"), text.as_bytes())?;
                files.push(file.into());
            }
        }
    }
    if files.is_empty() {
        return Ok(output.into());
    }
    let additions = KustomizeEdits {
        patches: all.patches[number].clone(),
        fields: [("buildMetadata".to_owned(), json!(["originAnnotations"]))]
            .into_iter()
            .collect_map(),
        ..KustomizeEdits::default()
    };
    let kustomization = additions.kustomization(&files, |file| file.display().to_string());
    stage.write(
        &format!("{name}/kustomization.yaml"),
        kustomization.to_string().as_bytes(),
    )?;
    let built = kustomize::build(&folder, stage)?;
    let mut patched = String::new();
    for text in String::from_utf8_lossy(&built).split("\n---\n") {
        let position = text
            .split_once(FILE_PREFIX)
            .and_then(|(_, rest)| rest.split('.').next()?.parse::<usize>().ok());
        patched += "---\n";
        if let Some(source) = position.and_then(|position| documents.get(position)?.helm_source()) {
            patched += &format!("# Source: {source}\n");
        }
        patched += &format!("{text}\n");
    }
    Ok((patched + &hooks).into_bytes())
}
