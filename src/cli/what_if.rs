//! `taintlint what-if`.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use super::command::{Status, load, remark_on_gaps};
use super::error::{Error, Stop};
use super::flags::{PlainFormat, WhatIfFlags};
use super::output::Console;
use crate::base::Origin;
use crate::facts::node_command;
use crate::files::{GitError, Workspace};
use crate::kube::NodeTarget;
use crate::project::{EarlierState, Project};
use crate::query::{self, Proposal, QueryError};
use crate::report::what_if;

pub fn run(flags: &WhatIfFlags, console: &Console) -> Result<Status, Stop> {
    let (command, paths) = flags.arguments.split_at(usize::from(
        flags.against.is_empty() && flags.remove_pool.is_empty(),
    ));
    let request = flags
        .input
        .request(&paths.iter().map(PathBuf::from).collect::<Vec<_>>());
    let command = command.first().map(|text| parse(text)).transpose()?;
    let project = load(&request?)?;
    let proposal = match command {
        Some(command) => command,
        None if flags.against.is_empty() => Proposal::Removal(flags.remove_pool.clone()),
        None => against(&flags.against, &project)?,
    };
    let forecast = query::what_if(&project, &proposal)
        .map_err(|error| Stop::within(&project.workspace, error))?;
    console.print(|out| match flags.format {
        PlainFormat::Text => what_if::write_text(out, &forecast, console.stdout),
        PlainFormat::Json => what_if::write_json(out, &forecast),
    })?;
    remark_on_gaps(&project, console);
    Ok(if forecast.harm() == (0, 0) && forecast.hindered() == 0 {
        Status::Clean
    } else {
        Status::Findings
    })
}

/// One name that no file has is a revision.
fn against(names: &[PathBuf], project: &Project) -> Result<Proposal, Error> {
    let workspace = &project.workspace;
    let revision = match names {
        [name]
            if name.as_os_str() != "-"
                && !name.to_string_lossy().contains("://")
                && !workspace.exists(&workspace.absolute(name)) =>
        {
            name.to_string_lossy()
        }
        _ => return Ok(Proposal::Against(names.to_vec())),
    };
    let earlier = match project.earlier(|repository| repository.commit(&revision)) {
        Err(GitError::NoRepository(_)) => return Ok(Proposal::Against(names.to_vec())),
        earlier => earlier.map_err(Error::NoFileOrRevision)?,
    };
    match earlier.state {
        EarlierState::Read(before) => Ok(Proposal::AgainstProject(before)),
        EarlierState::Empty => Err(QueryError::NoEarlierPools.into()),
        EarlierState::Unreadable(error) => Err(Error::AtRevision(revision.into(), error.into())),
    }
}

fn parse(text: &OsStr) -> Result<Proposal, Stop> {
    let workspace = Arc::new(Workspace::on_disk(PathBuf::new()));
    let file = workspace.add(
        "<command>".into(),
        text.as_encoded_bytes().to_vec(),
        Origin::Stream,
    );
    let command = node_command(&file)
        .map_err(|findings| Stop::within(&workspace, Error::RefusedCommand(findings)))?;
    let command = command.ok_or(Error::NotOneCommand)?;
    if command.has_unknown_changes || matches!(command.target, NodeTarget::Unknown) {
        return Err(Error::UnknownInCommand.into());
    }
    Ok(Proposal::Command(command))
}
