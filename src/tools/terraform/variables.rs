//! What the variables of a root module hold.

use std::path::Path;
use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::modules::{Modules, files_in};
use crate::base::{SourceFile, Span};
use crate::facts::gaps::UNPARSED;
use crate::facts::placements::objects::read_data;
use crate::facts::pools::shaped;
use crate::facts::prefilter::may_hold_placement;
use crate::facts::{FileReader, Input, Layers};
use crate::files::paths;
use crate::syntax::hcl::{self, Module};
use crate::syntax::{Entry, Map, Region, Value, yaml};

pub const INPUTS: &[Input] = &[Input::File(FileReader {
    matches: |file| {
        paths::file_name(&file.path).ends_with(".tfvars")
            && (may_hold_placement(&file.text)
                || file.text.contains("taint")
                || shaped::names_node_labels(&file.text))
    },
    read: |reader| {
        if let Some(variables) = parse_variables(reader.file) {
            shaped::add_all_in(reader, &variables);
            reader.within(
                |context| (context.coerces, context.is_editable) = (true, false),
                |reader| read_data(reader, &variables, Layers::Partial),
            );
        } else {
            reader.skip(UNPARSED);
        }
    },
})];

pub fn is_variable_file(path: &Path) -> bool {
    paths::file_name(path)
        .trim_end_matches(".json")
        .ends_with(".tfvars")
}

fn is_loaded_by_default(path: &Path) -> bool {
    let name = paths::file_name(path).trim_end_matches(".json");
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

/// The files that Terraform loads by itself, and then the chosen ones. With none chosen, what any other sets is unknown.
pub fn root_inputs(modules: &Modules<'_>, root: &Path, chosen: &[Arc<SourceFile>]) -> Value {
    let mut loaded = files_in(modules.workspace, root, is_loaded_by_default);
    sort_by_key(&mut loaded, |file| {
        !paths::file_name(&file.path).starts_with("terraform.tfvars")
    });
    let mut inputs = Map::default();
    for values in loaded
        .iter()
        .chain(chosen)
        .filter_map(|file| parse_variables(file))
    {
        inputs.extend(&values);
    }
    if chosen.is_empty() {
        for file in optional_files(modules, root) {
            for entry in parse_variables(&file).iter().flat_map(Value::entries) {
                let origin = format!("var.{}, set in {}", entry.key, paths::file_name(&file.path));
                inputs.insert(Entry {
                    value: Value::unknown(entry.key_span, &origin),
                    ..entry.clone()
                });
            }
        }
    }
    Value::map(Span::default(), inputs)
}

/// `-var` and `TF_VAR_` can set any variable that the files leave at its default.
pub fn with_defaults_unknown(modules: &Modules<'_>, root: &Path, inputs: &Value) -> Value {
    let module = modules.get(root);
    let variables = module
        .bodies()
        .flat_map(|(_, body)| body.get_blocks("variable"));
    let names = variables.filter_map(|block| block.labels.first());
    let mut all = Map::default();
    all.extend(&Value::record(
        inputs.span,
        names.map(|name| (name.as_str(), Value::unknown(inputs.span, name))),
    ));
    all.extend(inputs);
    Value::map(inputs.span, all)
}

/// The files that `-var-file` may name: in the root, or in a folder of it that is no module.
fn optional_files(modules: &Modules<'_>, root: &Path) -> Vec<Arc<SourceFile>> {
    let workspace = modules.workspace;
    let mut files = Vec::new();
    for folder in workspace.list(root) {
        if workspace.is_folder(&folder) && modules.get(&folder).is_empty() {
            files.extend(files_in(workspace, &folder, is_variable_file));
        }
    }
    files.extend(files_in(workspace, root, |path| {
        is_variable_file(path) && !is_loaded_by_default(path)
    }));
    files
}

/// Whether the file sets one of the root's variables and lies in no other module. It may be anywhere else.
pub fn may_be_given_to(modules: &Modules<'_>, root: &Path, file: &Path) -> bool {
    if !is_variable_file(file) || (file.parent() == Some(root) && is_loaded_by_default(file)) {
        return false;
    }
    let mut folders = file
        .ancestors()
        .skip(1)
        .take_while(|folder| !root.starts_with(folder));
    let is_beside_code =
        |folder: &Path| file.parent() == Some(folder) && !modules.get(folder).is_empty();
    if folders.any(|folder| is_beside_code(folder) || modules.declares_pools(folder)) {
        return false;
    }
    let module = modules.get(root);
    let values = modules.workspace.read(file).ok();
    let values = values.and_then(|file| parse_variables(&file));
    let mut entries = values.iter().flat_map(Value::entries);
    entries.any(|entry| module.mentions(&format!("variable \"{}\"", entry.key)))
}

fn parse_variables(file: &SourceFile) -> Option<Value> {
    if paths::file_name(&file.path).ends_with(".json") {
        return yaml::parse_first(Region::of(file)).ok()?;
    }
    let body = hcl::parse(file).ok()?;
    Some(
        Module::new([], None)
            .scope(file)
            .body(&body, file.span(0..0)),
    )
}
