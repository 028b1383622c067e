//! What Terraform's `file`, `fileset` and `path.*` give: regular files inside the repository.

use std::path::PathBuf;
use std::sync::Arc;

use globset::Glob;
use tiny_sort::stable::sort;

use super::file_access::ModuleAccess;
use super::outputs;
use crate::base::SourceFile;
use crate::files::paths;
use crate::syntax::hcl::{FileAccess, Outputs};

impl ModuleAccess<'_> {
    /// Terraform runs in the root's folder.
    fn resolve(&self, path: &str) -> Option<PathBuf> {
        let path = paths::normalize(&self.root.join(path));
        let repository = self.modules.workspace.repository_root(self.root);
        self.modules
            .workspace
            .is_inside(&path, &repository)
            .then_some(path)
    }
}

impl FileAccess for ModuleAccess<'_> {
    fn folder(&self, name: &str) -> Option<String> {
        let folder = match name {
            "module" => self.module,
            "root" => self.root,
            _ => return None,
        };
        let shared = self
            .root
            .ancestors()
            .position(|holder| folder.starts_with(holder))?;
        let below = folder
            .strip_prefix(self.root.ancestors().nth(shared)?)
            .ok()?;
        let relative = "../".repeat(shared) + below.to_str()?;
        Some(if relative.is_empty() {
            ".".to_owned()
        } else {
            relative
        })
    }

    fn read(&self, path: &str) -> Option<Arc<SourceFile>> {
        let path = self.resolve(path)?;
        let file = self.modules.workspace.read_regular(&path).ok()?;
        self.loaded.paths().insert(path);
        Some(file)
    }

    fn matching(&self, folder: &str, pattern: &str) -> Option<Vec<String>> {
        let (below, pattern) = pattern.split_at(pattern.rfind('/').map_or(0, |at| at + 1));
        if pattern.contains("**") || below.contains(['*', '?', '{', '[']) {
            return None;
        }
        let matcher = Glob::new(pattern).ok()?.compile_matcher();
        let mut names = Vec::new();
        for path in self
            .modules
            .workspace
            .list(&self.resolve(&format!("{folder}/{below}"))?)
        {
            let name = paths::file_name(&path);
            if matcher.is_match(name) && self.modules.workspace.is_file(&path) {
                names.push(format!("{below}{name}"));
            }
        }
        sort(&mut names);
        Some(names)
    }

    fn outputs_of(&self, source: &str) -> Option<Outputs<'_>> {
        outputs::of_module(*self, paths::normalize(&self.module.join(source)))
    }
}
