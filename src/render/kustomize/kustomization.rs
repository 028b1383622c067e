//! What one kustomization refers to, read before Kustomize runs so that it is never asked to download.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use serde_json::{Value as Json, json};

use super::{remote, targets};
use crate::base::{SourceFile, Span, secrets, words};
use crate::files::{Workspace, paths};
use crate::render::failure::Failure;
use crate::syntax::{Region, Value, yaml};

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REFERRING_FIELDS: [&str; 3] = ["resources", "bases", "components"];
const PLUGIN_FIELDS: [&str; 3] = ["transformers[]", "generators[]", "validators[]"];
const PATCH_FIELDS: [&str; 3] = ["patchesStrategicMerge[]", "patches[]", "patchesJson6902[]"];
const OTHER_FILES: [&str; 10] = [
    "crds[]",
    "configurations[]",
    "openapi.path",
    "replacements[].path",
    "configMapGenerator[].files[]",
    "configMapGenerator[].envs[]",
    "configMapGenerator[].env",
    "secretGenerator[].files[]",
    "secretGenerator[].envs[]",
    "secretGenerator[].env",
];
const PLUGIN_FILES: [&str; 6] = [
    "path",
    "paths[]",
    "files[]",
    "envs[]",
    "replacements[].path",
    "targetFilePath",
];

pub const OUTSIDE_HELP: &str = "move it inside, or pipe `kustomize build` to `taintlint -`";

pub fn is_kustomization(path: &Path) -> bool {
    paths::has_name_among(path, &NAMES)
}

pub fn has_kustomization(folder: &Path, workspace: &Workspace) -> bool {
    NAMES
        .iter()
        .any(|name| workspace.is_file(&folder.join(name)))
        && Kustomization::in_folder(folder, workspace).is_some()
}

#[derive(Clone)]
pub enum Layer {
    Resource(PathBuf),
    /// A file, or else text inside the kustomization, with the `target` that it names.
    Patch {
        path: Option<PathBuf>,
        text: Option<Value>,
        target: Option<Value>,
    },
}

impl Layer {
    pub fn inline_patch(patch: &Value) -> Self {
        Self::Patch {
            path: None,
            text: patch.get("patch").cloned(),
            target: patch.get("target").cloned(),
        }
    }

    /// The reverse, with the text of a patch's file in place of its path.
    pub fn as_inline_patch(&self, workspace: &Workspace) -> Option<Value> {
        let Self::Patch { path, text, target } = self else {
            return None;
        };
        let text = match path {
            Some(path) => workspace
                .read(path)
                .ok()
                .map(|file| Value::string(file.span(0..file.text.len()), file.text.as_str()))?,
            None => text.clone()?,
        };
        let target = target.clone().map(|target| ("target", target));
        Some(Value::record(text.span, [("patch", text)]).with_fields(target))
    }
}

pub enum Part {
    Folder(PathBuf),
    Layer(Layer),
}

pub struct Kustomization {
    pub file: Arc<SourceFile>,
    pub is_component: bool,
    /// In the order in which they apply.
    pub inputs: Vec<Part>,
    /// The first reason why Kustomize must not be started.
    pub obstacle: Option<Failure>,
    pub has_transformers: bool,
    /// Its `helmCharts` are the only obstacle.
    pub only_inflates: bool,
    /// Its only obstacles just add objects, so a partial build leaves them out: remote resources, `helmCharts` and generator plugins.
    pub can_do_without: bool,
    /// The text that Kustomize must see, which leads to the target of a link or to the local copies of what is remote.
    pub local_text: Option<String>,
    /// The tops of the other repositories that it refers to.
    pub other_roots: Vec<PathBuf>,
    /// Its tree, and each remote reference in it with the path of its local copy if there is one.
    tree: Option<Value>,
    remotes: Vec<(String, Option<String>)>,
    /// The items of `generators` that need a plugin, such as KSOPS.
    plugin_generators: Vec<String>,
    /// Its transformers or `replicas` fail the build if an object is missing.
    pub needs_every_object: bool,
    /// Its own file, and each path that it names.
    pub references: Vec<(Span, PathBuf)>,
}

impl Kustomization {
    pub fn in_folder(folder: &Path, workspace: &Workspace) -> Option<Self> {
        let file = NAMES
            .iter()
            .find_map(|name| workspace.read(&folder.join(name)).ok())?;
        // Kustomize refuses a folder with several, so each of them is an input.
        let paths = NAMES.iter().map(|name| folder.join(name));
        let own_files = paths.filter(|path| workspace.is_file(path));
        let kustomization = Self {
            references: own_files
                .map(|path| (Span::whole_file(file.id), path))
                .collect(),
            file: file.clone(),
            is_component: false,
            inputs: Vec::new(),
            obstacle: None,
            has_transformers: false,
            only_inflates: false,
            can_do_without: true,
            local_text: None,
            other_roots: Vec::new(),
            tree: None,
            remotes: Vec::new(),
            plugin_generators: Vec::new(),
            needs_every_object: false,
        };
        let mut reader = KustomizationReader {
            kustomization,

            root: workspace.repository_root(folder),
            workspace,
        };
        match yaml::parse_first(Region::of(&file)) {
            // Flux has a kind of the same name.
            Ok(Some(tree))
                if tree
                    .text_at("apiVersion")
                    .is_some_and(|version| version.contains("fluxcd")) =>
            {
                return None;
            }
            Ok(tree) => match workspace.link_target(folder) {
                Some(target) => reader.kustomization.lead_to(target, &tree?),
                None => reader.read(&tree?),
            },
            Err(error) => reader.refuse(error.span, error.message, "fix the YAML on this line"),
        }
        Some(reader.kustomization)
    }

    /// Kustomize resolves the paths of a linked folder from the link's target.
    fn lead_to(&mut self, target: PathBuf, tree: &Value) {
        self.is_component = tree.text_at("kind") == Some("Component");
        let path = paths::relative(&target, self.file.folder());
        let text = if self.is_component {
            json!({"kind": "Component", "components": [path]})
        } else {
            json!({"resources": [path]})
        };
        self.local_text = Some(text.to_string());
        self.inputs.push(Part::Folder(target));
    }

    /// Its fields, with each remote reference replaced by its local copy or else left out.
    fn local_fields(&self) -> Option<Json> {
        let mut fields = self.tree.as_ref()?.to_json();
        for name in REFERRING_FIELDS {
            let Some(Json::Array(list)) = fields.get_mut(name) else {
                continue;
            };
            list.retain_mut(|item| {
                match self.remotes.iter().find(|(written, _)| item == written) {
                    Some((_, local)) => local
                        .as_ref()
                        .map(|path| *item = path.as_str().into())
                        .is_some(),
                    None => true,
                }
            });
        }
        Some(fields)
    }

    /// Its text for a build in which some objects are missing.
    pub fn partial_text(&self, workspace: &Workspace) -> Option<String> {
        let mut fields = self.local_fields()?;
        let map = fields.as_object_mut()?;
        map.remove("helmCharts");
        map.remove("helmGlobals");
        if let Some(Json::Array(generators)) = map.get_mut("generators") {
            generators.retain(|item| self.plugin_generators.iter().all(|plugin| item != plugin));
        }
        // Those of `patchesJson6902` come last, have targets, and are applied after the names have changed.
        let late = self.tree.as_ref()?.each("patchesJson6902[]").len();
        let layers =
            self.inputs[..self.inputs.len() - late]
                .iter()
                .filter_map(|input| match input {
                    Part::Layer(layer @ Layer::Patch { .. }) => Some(
                        layer
                            .as_inline_patch(workspace)
                            .as_ref()
                            .and_then(targets::with_targets),
                    ),
                    _ => None,
                });
        if let Some(patches) = layers
            .collect::<Option<Vec<_>>>()
            .filter(|patches| !patches.is_empty())
        {
            map.retain(|key, _| key != "patchesStrategicMerge");
            map.insert("patches".to_owned(), patches.concat().into());
        }
        // Kustomize refuses a kustomization with nothing in it.
        map.entry("resources").or_insert(json!([]));
        Some(fields.to_string())
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Part::Folder(folder) => Some(folder.as_path()),
            Part::Layer(_) => None,
        })
    }
}

struct KustomizationReader<'a> {
    kustomization: Kustomization,

    root: PathBuf,
    workspace: &'a Workspace,
}

impl KustomizationReader<'_> {
    fn read(&mut self, tree: &Value) {
        self.kustomization.is_component = tree.text_at("kind") == Some("Component");
        // Kustomize matches field names in any letter case, so what is checked here must too.
        let tree = in_usual_case(tree);
        let all = |fields: &[&str]| -> Vec<&Value> {
            fields.iter().flat_map(|field| tree.each(field)).collect()
        };
        for (field, reference) in REFERRING_FIELDS.iter().flat_map(|field| {
            tree.get(field)
                .map(Value::items)
                .unwrap_or_default()
                .iter()
                .map(move |item| (*field, item))
        }) {
            let is_remote = reference.raw().is_some_and(paths::is_remote);
            match if is_remote {
                self.resolve_remote(reference, field == "components")
            } else {
                self.resolve(reference)
            } {
                Some(path) if self.workspace.is_folder(&path) => {
                    self.kustomization.inputs.push(Part::Folder(path))
                }
                Some(path) => self
                    .kustomization
                    .inputs
                    .push(Part::Layer(Layer::Resource(path))),
                None => {}
            }
        }
        for patch in all(&PATCH_FIELDS) {
            self.read_patch(patch);
        }
        for field in OTHER_FILES {
            for reference in tree.each(field) {
                self.resolve_as(reference, field.ends_with(".files[]"));
            }
        }
        for field in PLUGIN_FIELDS {
            for plugin in tree.each(field) {
                self.read_plugin(plugin, field == "generators[]");
            }
        }
        self.kustomization.has_transformers |= tree.get("replacements").is_some();
        let charts = tree
            .entry("helmCharts")
            .or(tree.entry("helmChartInflationGenerator"));
        if let Some(entry) = charts.filter(|entry| !entry.value.is_empty()) {
            self.kustomization.only_inflates =
                self.kustomization.obstacle.is_none() && entry.key == "helmCharts";
            let can_do_without = self.kustomization.can_do_without && entry.key == "helmCharts";
            self.refuse(entry.key_span, "it inflates a Helm chart, which Kustomize may download",
                "its charts and files were checked one by one; to check the whole, pipe `kustomize build --enable-helm` to `taintlint -`");
            self.kustomization.can_do_without = can_do_without;
        }
        self.kustomization.needs_every_object |=
            self.kustomization.has_transformers || tree.get("replicas").is_some();
        self.kustomization.tree = Some(tree.clone());
        if self.kustomization.obstacle.is_none() && !self.kustomization.remotes.is_empty() {
            self.kustomization.local_text = self
                .kustomization
                .local_fields()
                .map(|fields| fields.to_string());
        }
    }

    /// A component may change any object, so nothing can be built without it.
    fn resolve_remote(&mut self, reference: &Value, is_component: bool) -> Option<PathBuf> {
        let written = reference.raw()?;
        let located = remote::locate(written, self.workspace);
        let own = &mut self.kustomization;
        let path = located.clone().ok().flatten();
        own.remotes.push((
            written.to_owned(),
            path.as_ref()
                .map(|path| paths::relative(path, own.file.folder())),
        ));
        let name = secrets::host_only(written);
        let failure = match located {
            Ok(Some(path)) => {
                own.other_roots
                    .extend(self.workspace.remotes().root_of(&path));
                own.references.push((reference.span, path.clone()));
                return Some(path);
            }
            Ok(None) => Failure::new(
                reference.span,
                format!("{name} is remote"),
                "pass --fetch, or map its repository under `checkouts` in the config",
            ),
            Err(fault) => Failure::of_download(&name, fault, reference.span),
        };
        own.obstacle.get_or_insert(failure);
        own.can_do_without &= !is_component;
        None
    }

    fn read_patch(&mut self, patch: &Value) {
        let written = patch.get("path").or(patch.get("patch")).unwrap_or(patch);
        let is_text = written
            .raw()
            .is_some_and(|text| text.contains(['\n', '{']) && !starts_with_address(text));
        let is_inline = patch.get("path").is_none() && (patch.is_map() || is_text);
        let target = patch.get("target").cloned();

        let layer = if is_inline {
            Layer::Patch {
                path: None,
                text: Some(written.clone()),
                target,
            }
        } else {
            Layer::Patch {
                path: self.resolve(written),
                text: None,
                target,
            }
        };
        self.kustomization.inputs.push(Part::Layer(layer));
    }

    /// Only Kustomize's built-in transformers may run, and they can name files too.
    fn read_plugin(&mut self, reference: &Value, is_generator: bool) {
        const HELP: &str = "pipe `kustomize build` to `taintlint -`; taintlint never runs plugins";
        let file;
        let region = if let Some(text) = reference.raw().filter(|text| text.contains('\n')) {
            file = self.kustomization.file.clone();
            Region::of_string(&file, reference.span, text)
        } else if let Some(read) = self
            .resolve(reference)
            .and_then(|path| self.workspace.read(&path).ok())
        {
            file = read;
            Region::of(&file)
        } else {
            self.kustomization.has_transformers = true;
            return self.refuse(
                reference.span,
                "it builds its transformers from a folder",
                HELP,
            );
        };
        let mut needs_plugin = false;
        // One with a `behavior` changes an object of a base, which would then be judged as it is not deployed.
        let mut only_adds = is_generator && !region.text.contains("behavior");
        for document in yaml::indented_documents(region) {
            match document.parse(None) {
                Ok(None) => {}
                Ok(Some(config)) if is_built_in(&config) => {
                    only_adds = false;
                    let config = in_usual_case(&config);
                    for named in PLUGIN_FILES.iter().flat_map(|field| config.each(field)) {
                        if named.raw().is_some_and(|text| !text.contains('\n')) {
                            self.resolve_as(named, true);
                        }
                    }
                }
                _ => needs_plugin = true,
            }
        }
        let own = &mut self.kustomization;
        if needs_plugin && only_adds {
            own.plugin_generators
                .extend(reference.raw().map(str::to_owned));
            let help = "if it makes pods, pipe your own `kustomize build` to `taintlint -`; taintlint never runs plugins";
            let failure = Failure::new(reference.span, "it needs a plugin", help);
            own.obstacle
                .get_or_insert(failure.label(Failure::GENERATOR_LEFT_OUT));
            return;
        }
        own.has_transformers = true;
        if needs_plugin {
            self.refuse(reference.span, "it needs a plugin", HELP);
        }
    }

    /// The file or folder, if Kustomize may open it.
    fn resolve(&mut self, reference: &Value) -> Option<PathBuf> {
        self.resolve_as(reference, false)
    }

    fn resolve_as(&mut self, reference: &Value, is_generator_input: bool) -> Option<PathBuf> {
        let written = reference.raw().filter(|_| !reference.is_empty())?;
        // A generator writes `key=path`.
        let is_whole_name = self
            .workspace
            .exists(&self.kustomization.file.folder().join(written));
        let local = match written.split_once('=') {
            Some((key, path))
                if !key.contains(['/', '?']) && (is_generator_input || !is_whole_name) =>
            {
                path
            }
            _ => written,
        };
        let path = paths::normalize(&self.kustomization.file.folder().join(local));
        let (fault, help) = if paths::is_remote(local) {
            (
                "is remote",
                "copy it into the repository, or pipe `kustomize build` to `taintlint -`",
            )
        } else if !path.starts_with(&self.root) {
            ("lies outside the repository", OUTSIDE_HELP)
        } else if self.workspace.is_file(&path) || self.workspace.is_folder(&path) {
            self.kustomization
                .references
                .push((reference.span, path.clone()));
            return Some(path);
        } else if self.workspace.exists(&path) {
            ("is not a regular file", "name a file or a folder")
        } else {
            (
                "does not exist",
                "fix the path, or create the file before taintlint runs",
            )
        };
        let name = if paths::is_remote(local) {
            secrets::host_only(local)
        } else {
            words::clip(local, 100)
        };
        self.refuse(reference.span, format!("{name} {fault}"), help);
        None
    }

    fn refuse(&mut self, span: Span, cause: impl Into<String>, help: &str) {
        self.kustomization.can_do_without = false;
        let obstacle = &mut self.kustomization.obstacle;
        if obstacle.as_ref().is_none_or(Failure::is_only_of_generator) {
            *obstacle = Some(Failure::new(span, cause, help));
        }
    }
}

/// Kustomize tries a text as a path or a URL if it does not parse as an object.
fn starts_with_address(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| {
        scheme
            .trim_start()
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    })
}

fn is_built_in(plugin: &Value) -> bool {
    // Kustomize takes a list apart, and its items are not checked here.
    plugin.entry("items").is_none()
        && plugin.text_at("apiVersion") == Some("builtin")
        && plugin.text_at("kind") != Some("HelmChartInflationGenerator")
}

/// The tree with each field that can name a file in its usual letter case.
pub fn in_usual_case(node: &Value) -> Value {
    static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let others = [
            "resources",
            "bases",
            "components",
            "helmCharts",
            "helmChartInflationGenerator",
            "patch",
        ];
        let paths = [
            &PLUGIN_FIELDS[..],
            &PATCH_FIELDS,
            &OTHER_FILES,
            &PLUGIN_FILES,
            &others,
        ]
        .concat();
        paths
            .into_iter()
            .flat_map(|path| path.split('.'))
            .map(|name| name.trim_end_matches("[]"))
            .collect()
    });
    node.with_children(|key, child| {
        // Go folds the long s and the Kelvin sign too.
        let folded = key.replace('\u{17f}', "s").replace('\u{212a}', "k");
        if let Some(name) = KNOWN.iter().find(|name| name.eq_ignore_ascii_case(&folded)) {
            *key = (*name).into();
        }
        in_usual_case(child)
    })
}
