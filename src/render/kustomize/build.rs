//! `kustomize build`, or `kubectl kustomize` where only that is installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::kustomization::{Layer, OUTSIDE_HELP, in_usual_case};
use super::overlay::{Kustomizations, Overlay};
use super::{merge_keys, schema, trace};
use crate::base::{Span, Str};
use crate::files::{Workspace, paths};
use crate::render::failure::Failure;
use crate::render::key::RenderInputs;
use crate::render::location::Location;
use crate::render::process::{self, ProcessError};
use crate::render::renderer::{Inflating, Overlays, Renderer, TraceContext};
use crate::render::stage::Stage;
use crate::syntax::{Region, yaml};

pub fn find(files: &[&Path], workspace: &Workspace) -> Overlays {
    let kustomizations = Kustomizations::load(files, workspace);
    let mut found = Overlays {
        builds: Vec::new(),
        fragments: kustomizations.fragments(),
    };
    for overlay in kustomizations.overlays() {
        found
            .builds
            .push((overlay.file.path.clone(), Arc::new(overlay)));
    }
    found
}

pub fn build(folder: &Path, stage: &Stage) -> Result<Vec<u8>, ProcessError> {
    let run = |program: &str, verb: &str| {
        let mut command = Command::new(program);
        // Flux builds this way. That every file lies inside the repository has been checked.
        command
            .args([verb, "--load-restrictor=LoadRestrictionsNone"])
            .arg(folder);
        command.envs(process::THRIFTY_GO);
        stage.run(command)
    };
    match run("kustomize", "build") {
        Err(missing @ ProcessError::NotInstalled(_)) => match run("kubectl", "kustomize") {
            Err(ProcessError::NotInstalled(_)) => Err(missing),
            output => output,
        },
        output => output,
    }
}

/// Builds the folder through a kustomization that puts a small schema in place of the built-in one.
fn build_with_small_schema(folder: &Path, stage: &Stage) -> Result<Vec<u8>, ProcessError> {
    let outer = stage.folder("outer")?;
    let text =
        json!({"resources": [paths::relative(folder, &outer)], "openapi": {"path": "schema.json"}});
    stage.write("outer/kustomization.yaml", text.to_string().as_bytes())?;
    stage.write(
        "outer/schema.json",
        merge_keys::schema().to_string().as_bytes(),
    )?;
    build(&outer, stage)
}

impl Overlay {
    fn checked_inputs(&self, workspace: &Workspace) -> Result<RenderInputs, Failure> {
        if let Some(obstacle) = &self.obstacle {
            return Err(obstacle.clone());
        }
        let root = workspace.repository_root(self.folder());
        let mut files = Vec::new();
        for (span, path) in &self.references {
            if !self
                .other_roots
                .iter()
                .chain([&root])
                .any(|root| workspace.is_inside(path, root))
            {
                return Err(Failure::new(
                    *span,
                    "a link leads outside the repository",
                    OUTSIDE_HELP,
                ));
            }
            if workspace.is_file(path) {
                files.push(path.clone());
            }
        }
        Ok(RenderInputs {
            program: "kustomize",
            files,
            added: self.changed_kustomizations(),
            settings: vec![
                self.additions
                    .kustomization(&self.tops, |path| paths::relative(path, &self.folder))
                    .to_string(),
            ],
            variables: format!(
                "{:?} {}",
                self.additions.variables.known, self.additions.variables.are_all
            ),
            ..RenderInputs::default()
        })
    }

    /// The kustomizations that Kustomize must see with another text. A deployer edits the folder's own.
    fn changed_kustomizations(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut changed = self.rewritten.clone();
        if self.tops == [self.folder()] && self.additions.needs_kustomization() {
            let rewritten = changed
                .extract_if(.., |(path, _)| *path == self.file.path)
                .next();
            let own = match rewritten {
                Some((_, text)) => serde_json::from_slice(&text).ok(),
                None => yaml::parse_first(Region::of(&self.file))
                    .ok()
                    .flatten()
                    .map(|tree| in_usual_case(&tree).to_json()),
            };
            if let Some(own) = own.filter(serde_json::Value::is_object) {
                let edited = self
                    .additions
                    .edit(own, |path| paths::relative(path, &self.folder));
                changed.push((self.file.path.clone(), edited.to_string().into_bytes()));
            }
        }
        changed
    }

    /// Its own, or a temporary one if it has no kustomization.
    fn folder_to_build(&self, stage: &Stage) -> Result<PathBuf, ProcessError> {
        if self.tops == [self.folder()] {
            return Ok(stage.path(self.folder()));
        }
        // Kustomize takes only a relative path to a folder.
        let wrapper = stage.folder("wrapper")?;
        let text = self.additions.kustomization(&self.tops, |path| {
            paths::relative(&stage.path(path), &wrapper)
        });
        stage.write("wrapper/kustomization.yaml", text.to_string().as_bytes())?;
        Ok(wrapper)
    }
}

impl Renderer for Overlay {
    fn noun(&self) -> &'static str {
        "overlay"
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn name(&self, workspace: &Workspace) -> Option<Str> {
        (self.tops == [self.folder()]).then(|| workspace.name_of(self.folder()).into())
    }

    fn inputs(&self, workspace: &Workspace) -> Result<RenderInputs, Failure> {
        self.inputs
            .get_or_init(|| self.checked_inputs(workspace))
            .clone()
    }

    fn run(&self, stage: &Stage) -> Result<Vec<u8>, ProcessError> {
        let folder = self.folder_to_build(stage)?;
        if schema::can_be_small(self, stage) {
            match build_with_small_schema(&folder, stage) {
                // Its error would name the temporary folder.
                Err(ProcessError::Failed(_)) => {}
                output => return output,
            }
        }
        build(&folder, stage)
    }

    fn finish(&self, output: Vec<u8>) -> Vec<u8> {
        let variables = &self.additions.variables;
        if variables.is_empty() {
            return output;
        }
        variables
            .substitute(&String::from_utf8_lossy(&output))
            .into_bytes()
    }

    fn version(&self, limit: Duration) -> Option<Vec<u8>> {
        process::version("kustomize", &["version"], limit)
            .or_else(|| process::version("kubectl", &["version", "--client"], limit))
    }

    fn explain(&self, error: ProcessError, workspace: &Workspace) -> Failure {
        let help = format!(
            "`kustomize build {}` shows the whole error",
            workspace.name_of(self.folder())
        );
        let mut failure =
            Failure::of_process(error, "kustomize", Span::whole_file(self.file.id), help);
        failure.cause = failure
            .cause
            .replace(&format!("{}/", workspace.working_folder.display()), "");
        failure
    }

    fn trace(&self, locations: &[Location<'_>], context: &TraceContext<'_>) -> Vec<Span> {
        trace::trace(self, locations, context.workspace)
    }

    fn variables_in(&self, written: &str) -> Vec<(&str, Span)> {
        self.additions.variables.used_in(written)
    }

    fn copies_text(&self) -> bool {
        true
    }

    fn resources(&self) -> Vec<&Path> {
        let mut resources = Vec::new();
        for layer in &self.layers {
            if let Layer::Resource(path) = layer {
                resources.push(path.as_path());
            }
        }
        resources
    }

    fn remainder(&self) -> Option<Arc<dyn Renderer>> {
        Some(self.remainder.clone()?)
    }

    fn is_sum_of_parts(&self) -> bool {
        let changes_files = (self.has_own_changes || !self.additions.patches.is_empty())
            && !self.resources().is_empty();
        !self.inflating.is_empty() && !self.has_other_obstacle && !changes_files
    }

    fn inflating(&self) -> &[Inflating] {
        &self.inflating
    }

    fn changes_resources(&self) -> bool {
        self.has_own_changes
    }
}
