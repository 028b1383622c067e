//! The flags, and one file for each command.

mod command;
pub mod decision_log;
mod error;
mod flags;
mod init;
mod inventory;
mod lint;
mod lsp;
mod matrix;
mod output;
mod overwrite;
mod reference;
mod what_if;
mod why;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;
pub use command::Status;

use self::error::{Error, Stop};
use self::flags::{Cli, Command};
use self::output::Console;
use crate::report;
use crate::syntax::STACK_BYTES;

const MAX_FAULTS_SHOWN: usize = 20;

/// Runs taintlint with these arguments, of which the first is the program's name. It prints to stdout and stderr.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Status {
    let cli = match Cli::try_parse_from(flags::with_command_first(
        arguments.into_iter().map(Into::into).collect(),
    )) {
        Ok(cli) => cli,
        Err(error) => {
            // There is nowhere left to report a failure to print.
            error.print().ok();
            return if error.use_stderr() {
                Status::Failure
            } else {
                Status::Clean
            };
        }
    };
    decision_log::start_if_wanted();
    let console = Console::new(cli.color, cli.verbose);
    let result = match rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build()
    {
        Ok(threads) => threads.install(|| dispatch(cli, &console)),
        Err(error) => Err(error.into()),
    };
    result.unwrap_or_else(|stop| {
        console.remark(|out| explain(out, &stop, &console));
        Status::Failure
    })
}

fn dispatch(cli: Cli, console: &Console) -> Result<Status, Stop> {
    match cli.command {
        None if cli.lint.lsp => lsp::run(&cli.lint),
        None => lint::run(&cli.lint, console),
        Some(Command::Matrix(flags)) => matrix::run(&flags, console),
        Some(Command::Why(flags)) => why::run(&flags, console),
        Some(Command::WhatIf(flags)) => what_if::run(&flags, console),
        Some(Command::Inventory(flags)) => inventory::run(&flags, console),
        Some(Command::Init(flags)) => init::run(&flags, console),
        Some(Command::Rules { name, format }) => reference::rules(name, format, console),
        Some(Command::Schema { of }) => reference::schema(of, console),
        Some(Command::Completions { shell }) => reference::completions(shell, console),
    }
}

fn explain(out: &mut dyn Write, stop: &Stop, console: &Console) -> io::Result<()> {
    if let Error::Kubectl(error) = &*stop.error {
        error
            .role()
            .iter()
            .try_for_each(|role| writeln!(out, "{role}"))?;
    }
    if let Some(workspace) = &stop.workspace {
        let findings = stop.findings();
        report::write_findings(
            out,
            &findings[..findings.len().min(MAX_FAULTS_SHOWN)],
            workspace,
            console.stderr,
        )?;
    }
    writeln!(
        out,
        "taintlint: {}",
        report::escape_for_terminal(&stop.error.to_string())
    )
}
