//! What a render depends on, and the key that is made of that alone.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::files::{Workspace, paths};

#[derive(Clone, Default)]
pub struct RenderInputs {
    pub program: &'static str,
    /// Every file that the program may open.
    pub files: Vec<PathBuf>,
    /// Files that the program must find at these paths, in place of whatever is there.
    pub added: Vec<(PathBuf, Vec<u8>)>,
    /// Links that lead out of the repository. The program runs on a copy that lacks them.
    pub outside_links: Vec<PathBuf>,
    /// All else that shapes the output, such as flags and inline values. A path here is relative to the folder.
    pub settings: Vec<String>,
    /// What `Renderer::finish` puts into the program's output. It is no part of the key.
    pub variables: String,
}

/// The same for two renders that give the same output, wherever their folders lie and whoever asks for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderKey([u8; 32]);

impl RenderKey {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl RenderInputs {
    pub fn key(&self, folder: &Path, workspace: &Workspace) -> RenderKey {
        let mut hasher = Sha256::new();
        // The lengths keep two neighbours from running into each other.
        let mut add = |bytes: &[u8]| {
            hasher.update((bytes.len() as u64).to_le_bytes());
            hasher.update(bytes);
        };
        add(self.program.as_bytes());
        add(&self.settings.len().to_le_bytes());
        for setting in &self.settings {
            add(setting.as_bytes());
        }
        add(&self.files.len().to_le_bytes());
        for path in &self.files {
            add(paths::relative(path, folder).as_bytes());
            add(&workspace.read_bytes(path).unwrap_or_default());
        }
        for (path, bytes) in &self.added {
            add(paths::relative(path, folder).as_bytes());
            add(bytes);
        }
        RenderKey(hasher.finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_of(text: &str, settings: &[&str]) -> RenderKey {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("values.yaml");
        std::fs::write(&file, text).unwrap();
        let inputs = RenderInputs {
            files: vec![file],
            settings: settings.iter().map(ToString::to_string).collect(),
            ..RenderInputs::default()
        };
        inputs.key(folder.path(), &Workspace::on_disk(folder.path().to_owned()))
    }

    #[test]
    fn the_key_follows_content_and_settings_and_not_the_place() {
        assert_eq!(key_of("a: 1", &["x"]), key_of("a: 1", &["x"]));
        assert_ne!(key_of("a: 1", &["x"]), key_of("a: 2", &["x"]));
        assert_ne!(key_of("a: 1", &["x", "y"]), key_of("a: 1", &["xy"]));
    }
}
