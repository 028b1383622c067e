//! A Terragrunt unit: a folder that runs a module with inputs. Follows "HCL configuration" in Terragrunt's reference.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl_edit::Span as _;

use crate::base::{SourceFile, Span};
use crate::deploy::release::empty_map;
use crate::files::{Workspace, paths};
use crate::syntax::hcl::{self, FileAccess, Module, Outputs};
use crate::syntax::{Map, Value};

pub const UNIT_FILE: &str = "terragrunt.hcl";
/// How many files one unit may read, so that files which read each other come to an end.
const MAX_CONFIGS: usize = 64;

pub struct Unit {
    pub file: Arc<SourceFile>,
    /// `terraform.source`. Without it, the module is the unit's own folder.
    pub source: Option<Value>,
    /// Where this has a `rest`, any variable may be set.
    pub inputs: Value,
}

impl Unit {
    pub fn at(folder: &Path, workspace: &Workspace) -> Option<Self> {
        let file = workspace.read(&folder.join(UNIT_FILE)).ok()?;
        let left = Cell::new(MAX_CONFIGS);
        let config = Config {
            unit: folder,
            file: &file,
            workspace,
            included: OnceCell::new(),
            left: &left,
        }
        .evaluate();
        let unknown = Value::unknown(file.span(0..0), "");
        let config = config.unwrap_or(unknown);
        let inputs = config.get("inputs").cloned().unwrap_or_else(empty_map);
        Some(Self {
            source: config.get("source").cloned(),
            inputs,
            file,
        })
    }

    /// The folder of its module, if that is in the repository.
    pub fn module_folder(&self, workspace: &Workspace) -> Option<PathBuf> {
        let Some(source) = &self.source else {
            return Some(self.file.folder().to_owned());
        };
        let path = source.text().filter(|path| path.starts_with(['.', '/']))?;
        let folder = paths::normalize(&self.file.folder().join(path));
        workspace
            .is_inside(&folder, &workspace.repository_root(self.file.folder()))
            .then_some(folder)
    }
}

/// One file, as it is evaluated for a unit.
struct Config<'a> {
    unit: &'a Path,
    file: &'a SourceFile,
    workspace: &'a Workspace,
    /// What `include` refers to.
    included: OnceCell<Value>,
    left: &'a Cell<usize>,
}

impl Config<'_> {
    /// Its `locals`, its `source`, and its `inputs` on top of those that it includes.
    fn evaluate(&self) -> Option<Value> {
        self.left.set(self.left.get().checked_sub(1)?);
        let body = hcl::parse(self.file).ok()?;
        let whole = self.file.span(0..0);
        let (mut inputs, mut source, mut included) = (empty_map(), None, Map::default());
        let mut is_deep = false;
        for block in body.get_blocks("include") {
            let settings = Module::new([], None)
                .reading(self)
                .scope(self.file)
                .body(&block.body, whole);
            let parent = settings
                .text_at("path")
                .and_then(|path| self.other(path, Some(self.unit)))
                .unwrap_or(Value::unknown(whole, ""));
            is_deep |= settings.text_at("merge_strategy") == Some("deep");
            if settings.text_at("merge_strategy") != Some("no_merge") {
                inputs = merged(&inputs, parent.get("inputs"), is_deep);
                source = parent
                    .entry("source")
                    .map(|entry| entry.value.clone())
                    .or(source);
            }
            included.extend(&match block.labels.first() {
                Some(name) => Value::record(whole, [(name.as_str(), parent)]),
                None => parent,
            });
        }
        self.included.get_or_init(|| Value::map(whole, included));
        let module = Module::new([(self.file, &body)], None).reading(self);
        let scope = module.scope(self.file);
        inputs = merged(
            &inputs,
            body.get_attribute("inputs")
                .map(|inputs| scope.evaluate(&inputs.value))
                .as_ref(),
            is_deep,
        );
        for block in body.get_blocks("terraform") {
            source = block
                .body
                .get_attribute("source")
                .map(|source| scope.evaluate(&source.value))
                .or(source);
            if block.body.get_blocks("extra_arguments").any(|more| {
                self.file
                    .slice(self.file.span(more.span().unwrap_or_default()))
                    .contains("var")
            }) {
                inputs = merged(
                    &inputs,
                    Some(&Value::unknown(whole, "extra_arguments")),
                    false,
                );
            }
        }
        let locals = body
            .get_blocks("locals")
            .next()
            .map_or_else(empty_map, |block| scope.body(&block.body, whole));
        Some(Value::record(
            whole,
            [("inputs", inputs), ("locals", locals)]
                .into_iter()
                .chain(source.map(|source| ("source", source))),
        ))
    }

    /// An included file is evaluated for the unit, and one that is only read for its own folder.
    fn other(&self, path: &str, unit: Option<&Path>) -> Option<Value> {
        let file = self.read(path)?;
        Config {
            unit: unit.unwrap_or(file.folder()),
            file: &file,
            included: OnceCell::new(),
            ..*self
        }
        .evaluate()
    }

    fn in_parent_folders(&self, name: &str) -> Option<PathBuf> {
        let root = self.workspace.repository_root(self.unit);
        let parents = self
            .unit
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&root));
        parents
            .map(|folder| folder.join(name))
            .find(|path| self.workspace.exists(path))
    }
}

/// A deep merge joins maps key by key and puts lists together.
fn merged(lower: &Value, upper: Option<&Value>, is_deep: bool) -> Value {
    let Some(upper) = upper else {
        return lower.clone();
    };
    if lower.is_list() && upper.is_list() {
        return Value::list(
            upper.span,
            lower.items().iter().chain(upper.items()).cloned(),
        );
    }
    let mut all = Map::default();
    all.extend(lower);
    all.extend(upper);
    for entry in all
        .entries
        .iter_mut()
        .filter(|entry| is_deep && entry.value.raw().is_none())
    {
        if let Some((below, above)) = lower
            .entry(&entry.key)
            .zip(upper.entry(&entry.key))
            .filter(|(below, _)| below.value.raw().is_none())
        {
            entry.value = merged(&below.value, Some(&above.value), true);
        }
    }
    Value::map(upper.span, all)
}

impl FileAccess for Config<'_> {
    fn folder(&self, _: &str) -> Option<String> {
        None
    }

    fn read(&self, path: &str) -> Option<Arc<SourceFile>> {
        let path = paths::normalize(&self.unit.join(path));
        self.workspace
            .is_inside(&path, &self.workspace.repository_root(self.unit))
            .then(|| self.workspace.read_regular(&path).ok())?
    }

    fn matching(&self, _: &str, _: &str) -> Option<Vec<String>> {
        None
    }

    fn outputs_of(&self, _: &str) -> Option<Outputs<'_>> {
        None
    }

    fn extension(&self, name: &str, arguments: &[Value], span: Span) -> Option<Value> {
        let first = arguments.first().map_or(Some(UNIT_FILE), Value::text);
        let path = match name {
            "include" => return self.included.get().cloned(),
            "read_terragrunt_config" => return self.other(first?, None),
            "find_in_parent_folders" => self.in_parent_folders(first?)?,
            "get_terragrunt_dir" => self.unit.to_owned(),
            "get_parent_terragrunt_dir" if self.file.folder() != self.unit => {
                self.file.folder().to_owned()
            }
            "get_repo_root" | "get_path_to_repo_root" => self.workspace.repository_root(self.unit),
            "path_relative_to_include" if self.file.folder() != self.unit => {
                paths::relative(self.unit, self.file.folder()).into()
            }
            "path_relative_from_include" if self.file.folder() != self.unit => {
                paths::relative(self.file.folder(), self.unit).into()
            }
            "dirname" => Path::new(first?).parent()?.to_owned(),
            "basename" => Path::new(first?).file_name()?.into(),
            _ => return None,
        };
        Some(Value::string(span, path.to_str()?))
    }
}
