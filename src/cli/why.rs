//! `taintlint why`.

use super::command::{Status, load, remark_on_gaps};
use super::error::Stop;
use super::flags::{PlainFormat, WhyFlags};
use super::output::Console;
use crate::query;
use crate::report::why;

pub fn run(flags: &WhyFlags, console: &Console) -> Result<Status, Stop> {
    let project = load(&flags.input.request(&flags.paths)?)?;
    let explanations =
        query::explain(&project, &flags.name).inspect_err(|_| remark_on_gaps(&project, console))?;
    console.print(|out| match flags.format {
        PlainFormat::Text => {
            why::write_text(out, &explanations, &project.workspace, console.stdout)
        }
        PlainFormat::Json => why::write_json(out, &explanations, &project.workspace),
    })?;
    remark_on_gaps(&project, console);
    Ok(Status::Clean)
}
