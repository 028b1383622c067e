//! Where a renderer finds its files: in place, or in a copy if the disk does not show what the run sees.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::key::RenderInputs;
use super::process::{self, ProcessError};
use crate::files::{Scratch, Workspace};

pub struct Stage {
    scratch: Scratch,
    is_copy: bool,

    timeout: Duration,
}

impl Stage {
    pub fn new(
        folder: &Path,
        inputs: &RenderInputs,
        timeout: Duration,
        workspace: &Workspace,
    ) -> Result<Self, ProcessError> {
        let is_in_place = inputs.outside_links.is_empty()
            && inputs.added.is_empty()
            && inputs.files.iter().all(|path| workspace.is_on_disk(path))
            && workspace.is_on_disk(folder);
        let stage = Self {
            scratch: Scratch::new()?,
            is_copy: !is_in_place,

            timeout,
        };
        if stage.is_copy {
            for path in &inputs.files {
                let bytes = workspace.read_bytes(path).map_err(|error| {
                    ProcessError::Refused(format!(
                        "{} cannot be read: {error}",
                        workspace.name_of(path)
                    ))
                })?;
                stage
                    .scratch
                    .write(&Path::new(COPY).join(without_root(path)), &bytes)?;
            }
            for (path, bytes) in &inputs.added {
                stage
                    .scratch
                    .write(&Path::new(COPY).join(without_root(path)), bytes)?;
            }
        }
        Ok(stage)
    }

    /// The path under which the program finds an input.
    pub fn path(&self, input: &Path) -> PathBuf {
        if self.is_copy {
            self.scratch.path().join(COPY).join(without_root(input))
        } else {
            input.to_owned()
        }
    }

    /// An input, as the program will find it.
    pub fn text(&self, input: &Path) -> Option<String> {
        std::fs::read_to_string(self.path(input)).ok()
    }

    /// Writes a file that only this render needs.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, ProcessError> {
        Ok(self.scratch.write(Path::new(name), bytes)?)
    }

    /// Makes a folder that only this render needs. Its path has no links, so that `..` leads where it seems to.
    pub fn folder(&self, name: &str) -> Result<PathBuf, ProcessError> {
        let folder = self.scratch.folder(name)?;
        Ok(if cfg!(unix) {
            folder.canonicalize()?
        } else {
            folder
        })
    }

    pub fn run(&self, command: Command) -> Result<Vec<u8>, ProcessError> {
        match process::run(command, self.timeout, &self.scratch) {
            Err(ProcessError::Failed(errors)) if self.is_copy => {
                let prefix = self.scratch.path().join(COPY);
                Err(ProcessError::Failed(
                    errors.replace(&*prefix.to_string_lossy(), ""),
                ))
            }
            result => result,
        }
    }
}

const COPY: &str = "copy";

fn without_root(path: &Path) -> PathBuf {
    path.components()
        .filter(|part| matches!(part, std::path::Component::Normal(_)))
        .collect()
}
