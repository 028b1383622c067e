//! Runs a renderer with no input, no cluster and a limit on time.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::files::{ChildProcess, Scratch, read_bounded};

pub const DEFAULT_TIMEOUT_SECONDS: u64 = 60;
/// Renders are short and run side by side, so threads and early garbage collection only cost time.
pub const THRIFTY_GO: [(&str, &str); 3] = [
    ("GOMAXPROCS", "1"),
    ("GOGC", "400"),
    ("GOMEMLIMIT", "512MiB"),
];

const MAX_ERROR_BYTES: u64 = 1 << 16;
const MAX_SHIM_BYTES: u64 = 30 << 20;
const BUILD_ID_BYTES: u64 = 32 << 10;

#[derive(Clone, Debug)]
pub enum ProcessError {
    NotInstalled(String),
    TimedOut(Duration),
    /// It goes on in the background.
    Unfinished,
    /// What the program wrote to standard error.
    Failed(String),
    /// Why taintlint did not start it, or could not take its output.
    Refused(String),
}

impl From<io::Error> for ProcessError {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

pub fn run(
    mut command: Command,
    limit: Duration,
    scratch: &Scratch,
) -> Result<Vec<u8>, ProcessError> {
    let empty = scratch.folder("empty")?;
    command
        .env("KUBECONFIG", empty.join("none"))
        .env("HELM_PLUGINS", &empty)
        .env("KUSTOMIZE_PLUGIN_HOME", &empty)
        .env("TMPDIR", scratch.path())
        .env_remove("HELM_NAMESPACE")
        .env_remove("HELM_DEBUG");
    output_of(command, limit)
}

/// For a program that needs no files of the run.
pub fn run_alone(command: Command, limit: Duration) -> Result<Vec<u8>, ProcessError> {
    run(command, limit, &Scratch::new()?)
}

/// What the program says of its version, if that holds a number.
pub fn version(program: &str, arguments: &[&str], limit: Duration) -> Option<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(arguments);
    let output = run_alone(command, limit).ok()?;
    let is_number = |three: &[u8]| matches!(three, [b'0'..=b'9', b'.', b'0'..=b'9']);
    output.windows(3).any(is_number).then_some(output)
}

/// The length and the start of a large program, which tell its builds apart for less than it costs to start it.
///
/// Go writes the id of a build near the start. A version manager's shim is small, or is a link to another name.
pub fn build_of(program: &str) -> Option<Vec<u8>> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH")?;
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(&name));
    let path = candidates
        .find(|path| path.is_file())?
        .canonicalize()
        .ok()?;
    let file = File::open(&path).ok()?;
    let length = file.metadata().ok()?.len();
    if !path.ends_with(&name) || length < MAX_SHIM_BYTES {
        return None;
    }
    let mut build = length.to_le_bytes().to_vec();
    file.take(BUILD_ID_BYTES).read_to_end(&mut build).ok()?;
    Some(build)
}

fn output_of(mut command: Command, limit: Duration) -> Result<Vec<u8>, ProcessError> {
    // Files, unlike pipes, never fill up and are not held open by a child's children.
    let mut output = tempfile::tempfile()?;
    let mut errors = tempfile::tempfile()?;
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?);
    let mut child = match ChildProcess::spawn(&mut command) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(ProcessError::NotInstalled(
                command.get_program().to_string_lossy().into_owned(),
            ));
        }
        child => child?,
    };
    let status = child.wait(limit)?.ok_or(ProcessError::TimedOut(limit))?;
    if status.success() {
        output.rewind()?;
        let length = output.metadata()?.len();
        return read_bounded(output, length)
            .map_err(|error| ProcessError::Refused(format!("its output cannot be read: {error}")));
    }
    let mut bytes = Vec::new();
    errors.rewind()?;
    errors.take(MAX_ERROR_BYTES).read_to_end(&mut bytes)?;
    Err(ProcessError::Failed(
        String::from_utf8_lossy(&bytes).into_owned(),
    ))
}

/// Like Docker, this takes a registry on the same machine to have no TLS.
pub fn is_loopback(address: &str) -> bool {
    let host = address
        .trim_start_matches("oci://")
        .split('/')
        .next()
        .unwrap_or_default();
    matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")) && !host.contains('@')
}
