//! Why a command stops with exit status 2.

use std::io;
use std::sync::Arc;

use crate::base::Finding;
use crate::files::{GitError, Workspace, WriteError};
use crate::lint::BaselineError;
use crate::project::LoadError;
use crate::query::QueryError;
use crate::snapshot::KubectlError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Baseline(#[from] BaselineError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Kubectl(#[from] KubectlError),
    #[error(
        "--check compares the declared inventory with a cluster; name a dump of its nodes, or pass --live"
    )]
    NothingToCheck,
    #[error(
        "there is no declared inventory to check; pass --inventory FILE, or write a cluster-taints.yaml"
    )]
    NoDeclaredInventory,
    #[error("--check compares one cluster; choose it with --cluster or --inventory")]
    SeveralInventories,
    #[error("{0} is not an inventory that taintlint has written; name another file")]
    NotAnInventory(String),
    #[error("cannot start a thread: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot find the working folder: {0}")]
    WorkingFolder(io::Error),
    #[error("cannot write the report: {0}")]
    Print(io::Error),
    /// Each file's name, with the cause.
    #[error("{}", .0.iter().map(|(name, cause)| format!("cannot write {name}: {cause}")).collect::<Vec<_>>().join("; "))]
    Write(Vec<(String, WriteError)>),
    #[error("{0} exists already; remove it to start again")]
    ConfigExists(&'static str),
    #[error(
        "the report would replace {0}, which is a manifest, an inventory, a config or another file of yours; name another file"
    )]
    WouldOverwrite(String),
    #[error("--fix and --diff work on files, not on standard input")]
    FixOfStandardInput,
    #[error("--since compares files, not standard input")]
    RevisionOfStandardInput,
    #[error("--against names no file, and {0}")]
    NoFileOrRevision(GitError),
    #[error("at {0}, {1}")]
    AtRevision(String, Box<LoadError>),
    #[error("kubectl would refuse this command")]
    RefusedCommand(Vec<Finding>),
    #[error("the command holds a variable or a placeholder; write out its nodes and its taints")]
    UnknownInCommand,
    #[error(
        "give one `kubectl taint` or `kubectl label` command in quotes, without --dry-run, such as 'kubectl taint nodes gpu-1 drain=now:NoExecute'"
    )]
    NotOneCommand,
}

/// An error, with the texts that its findings point into.
pub struct Stop {
    pub error: Box<Error>,
    pub workspace: Option<Arc<Workspace>>,
}

impl Stop {
    pub fn within(workspace: &Arc<Workspace>, error: impl Into<Error>) -> Self {
        Self {
            error: Box::new(error.into()),
            workspace: Some(workspace.clone()),
        }
    }

    pub fn findings(&self) -> &[Finding] {
        match &*self.error {
            Error::Load(error) => error.findings(),
            Error::Query(QueryError::Inventory(error)) => error.findings(),
            Error::RefusedCommand(findings) => findings,
            _ => &[],
        }
    }
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self {
            error: Box::new(error.into()),
            workspace: None,
        }
    }
}
