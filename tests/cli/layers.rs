//! The layers of docs/architecture.md: no file imports from a later one, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::project;

const LAYERS: [&str; 20] = [
    "base",
    "kube",
    "files",
    "syntax",
    "scheduler",
    "facts",
    "config",
    "render",
    "deploy",
    "tools",
    "project",
    "snapshot",
    "rules",
    "lint",
    "query",
    "init",
    "report",
    "lsp",
    "cli",
    "fuzzing",
];

/// The text of each module, by its path, without its tests.
fn modules() -> BTreeMap<String, String> {
    let source = project().join("src");
    let files = walkdir::WalkDir::new(&source)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let module = |path: std::path::PathBuf| {
        let name = path
            .strip_prefix(&source)
            .unwrap()
            .to_str()?
            .strip_suffix(".rs")?
            .replace(['/', '\\'], "::");
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        (name != "lib" && name != "main" && !name.ends_with("tests"))
            .then(|| (name.trim_end_matches("::mod").to_owned(), code))
    };
    files.filter_map(module).collect()
}

/// Each path of a `use` tree.
fn flatten(tree: &str, prefix: &str, paths: &mut Vec<String>) {
    let Some((start, group)) = tree.split_once('{') else {
        return paths.push(format!(
            "{prefix}{}",
            tree.split(" as ").next().unwrap().trim()
        ));
    };
    let mut depth = 0;
    let ends_item = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    for item in group
        .trim_end()
        .strip_suffix('}')
        .unwrap()
        .split(ends_item)
        .filter(|item| !item.trim().is_empty())
    {
        flatten(item, &format!("{prefix}{}", start.trim()), paths);
    }
}

fn imports(module: &str, code: &str, modules: &BTreeMap<String, String>) -> Vec<String> {
    let mut paths = Vec::new();
    for statement in code
        .split("\nuse ")
        .skip(1)
        .chain(code.split("\npub use ").skip(1))
    {
        flatten(statement.split(';').next().unwrap(), "", &mut paths);
    }
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let absolute = |path: &String| match path.split_once("::")? {
        ("crate", rest) => Some(rest.to_owned()),
        ("super", rest) => Some(format!("{parent}::{rest}")),
        (child, _) => modules
            .contains_key(&format!("{module}::{child}"))
            .then(|| format!("{module}::{path}")),
    };
    paths.iter().filter_map(absolute).collect()
}

/// The file that defines what the path names, through any re-exports.
fn definer(path: &str, modules: &BTreeMap<String, String>) -> String {
    let path = path.trim_end_matches("::self");
    let Some((module, name)) = path
        .rsplit_once("::")
        .filter(|_| !modules.contains_key(path))
    else {
        return path.to_owned();
    };
    let Some(code) = modules.get(module) else {
        return definer(module, modules);
    };
    let is_export = |other: &String| {
        other.starts_with(&format!("{module}::"))
            && other.ends_with(&format!("::{name}"))
            && other != path
    };
    imports(module, code, modules)
        .into_iter()
        .find(is_export)
        .map_or(module.to_owned(), |export| definer(&export, modules))
}

fn graph() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let used_by = |(module, code): (&String, &String)| {
        let used = imports(module, code, &modules)
            .into_iter()
            .map(|path| definer(&path, &modules));
        // A `mod.rs` only gathers the files of its folder.
        let is_own = |other: &String| other == module || other.starts_with(&format!("{module}::"));
        (
            module.clone(),
            used.filter(|other| !is_own(other)).collect(),
        )
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn no_file_imports_from_a_later_layer() {
    let layer = |module: &str| {
        LAYERS
            .iter()
            .position(|name| module.split("::").next() == Some(name))
            .expect(module)
    };
    let graph = graph();
    assert!(graph["cli::lint"].contains("lint::baseline"));
    for (module, used) in &graph {
        assert_eq!(
            used.iter().find(|other| layer(other) > layer(module)),
            None,
            "in {module}"
        );
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = graph();
    loop {
        let imported: BTreeSet<String> = graph.values().flatten().cloned().collect();
        let left: BTreeSet<String> = graph.keys().cloned().collect();
        graph.retain(|module, used| imported.contains(module) && !used.is_disjoint(&left));
        if graph.len() == left.len() {
            break;
        }
    }
    assert_eq!(graph.into_keys().collect::<Vec<_>>(), [""; 0]);
}
