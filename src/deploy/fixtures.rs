//! Snapshots, golden files and test fixtures are often wrong on purpose, and are never applied.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::setup::Setup;
use crate::base::path_names::{self, Meaning};
use crate::files::{Globs, Workspace, paths};

/// Only what lies below a path that the user names counts, so to name a fixture is to have it checked in full.
pub fn is_fixture(file: &Path, setup: &Setup, workspace: &Workspace) -> bool {
    let Some(start) = setup.inputs.named_above(file).next() else {
        return false;
    };
    is_fixture_below(start, file, workspace)
        && named_in_config(file, setup)
            .iter()
            .all(|start| is_fixture_below(start, file, workspace))
}

/// Whether it lies in a folder of examples, below what the user or the config names.
pub fn is_example(file: &Path, setup: &Setup) -> bool {
    let is_example_folder = |folder: &OsStr| Meaning::Example.is_of(&folder.to_string_lossy());
    if !file.iter().any(is_example_folder) {
        return false;
    }
    let named = setup
        .inputs
        .named_above(file)
        .map(Path::to_owned)
        .chain(named_in_config(file, setup));
    let start = named.max_by_key(|named| named.as_os_str().len());
    let below = start
        .as_ref()
        .and_then(|start| file.parent()?.strip_prefix(start).ok());
    below.is_some_and(|below| below.iter().any(is_example_folder))
}

/// The paths above the file, and the file itself, that the config names.
fn named_in_config(file: &Path, setup: &Setup) -> Vec<PathBuf> {
    let config = &setup.config;
    let mut named = setup.declared_paths();
    for render in &config.settings.renders {
        named.push(config.path(&render.chart));
        named.extend(config.paths(&render.values.0));
    }
    named.retain(|path| file.starts_with(path));
    for (_, pattern) in &config.cluster_paths {
        let globs = Globs::new(&config.folder, std::slice::from_ref(pattern)).unwrap_or_default();
        let matched = file.ancestors().take_while(|path| globs.matches(path));
        // A pattern that matches the config's own folder names nothing in particular.
        named.extend(
            matched
                .last()
                .filter(|path| !config.folder.starts_with(path))
                .map(Path::to_owned),
        );
    }
    named
}

fn is_fixture_below(start: &Path, file: &Path, workspace: &Workspace) -> bool {
    let mut folders = file
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(start) && *folder != start);
    file != start
        && (is_fixture_file(paths::file_name(file))
            || folders.any(|folder| is_fixture_folder(folder, workspace)))
}

/// Such as `web.golden.yaml`. A `snapshot.yaml` or a `volume-snapshot.yaml` is about volumes, and `golden-signals.yaml` about alerts.
fn is_fixture_file(name: &str) -> bool {
    name.split('.')
        .skip(1)
        .any(|part| Meaning::Fixture.is_of(part) || Meaning::Snapshot.is_of(part))
}

fn is_fixture_folder(folder: &Path, workspace: &Workspace) -> bool {
    let name = paths::file_name(folder);
    let word = name.replace(['_', '-'], "");
    Meaning::Fixture.is_of(&word)
        || Meaning::Vendored.is_of(name)
        || (Meaning::Snapshot.is_of(&word) && name.starts_with("__"))
        || (name.contains(['-', '_'])
            && name
                .split(['-', '_'])
                .all(|word| Meaning::Test.is_of(word) || Meaning::Fixture.is_of(word)))
        || (Meaning::Test.is_of(&word) && !is_environment(folder, workspace))
}

/// Whether it lies among environments, or holds the same files as a folder beside it.
fn is_environment(folder: &Path, workspace: &Workspace) -> bool {
    let parent = folder.parent().unwrap_or(folder);
    let names_in = |folder: &Path| -> Vec<String> {
        workspace
            .list(folder)
            .iter()
            .map(|path| paths::file_name(path).to_owned())
            .collect()
    };
    let own_names = names_in(folder);
    let is_alike = |sibling: &PathBuf| {
        let name = paths::file_name(sibling);
        Meaning::Base.is_of(name)
            || path_names::environment(name).is_some()
            || (!path_names::has_word(name, &[Meaning::Test, Meaning::Fixture, Meaning::Example])
                && names_in(sibling) == own_names)
    };
    let mut siblings = workspace
        .list(parent)
        .into_iter()
        .filter(|path| path != folder && workspace.is_folder(path));
    [Meaning::Clusters, Meaning::Variants]
        .iter()
        .any(|meaning| meaning.is_of(paths::file_name(parent)))
        || siblings.any(|sibling| is_alike(&sibling))
}
