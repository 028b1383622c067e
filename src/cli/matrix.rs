//! `taintlint matrix`.

use std::io::Write;

use super::command::{Status, load, remark_on_gaps};
use super::error::Stop;
use super::flags::{MatrixFlags, MatrixFormat};
use super::output::{Console, save};
use super::overwrite;
use crate::lint::Summary;
use crate::query;
use crate::report::{self, Style, matrix};

pub fn run(flags: &MatrixFlags, console: &Console) -> Result<Status, Stop> {
    let project = load(&flags.input.request(&flags.paths)?)?;
    if let Some(path) = &flags.output {
        overwrite::check(path, &project, None)?;
    }
    let has_pools = project
        .clusters()
        .any(|state| !state.inventory.pools.is_empty());
    let can_map = matches!(flags.format, MatrixFormat::Text | MatrixFormat::Json)
        && query::chart_map::names_chart(&project);
    let shows_map = flags.format == MatrixFormat::Yaml || (can_map && !has_pools);
    let (maps, grids) = if shows_map {
        (query::chart_map::of_named_charts(&project)?, Vec::new())
    } else {
        (Vec::new(), query::grids(&project)?)
    };
    let summary = || Summary::of(&project);
    let write = |out: &mut dyn Write, style| match flags.format {
        MatrixFormat::Yaml => report::chart_map::write_yaml(out, &maps),
        MatrixFormat::Text if shows_map => report::chart_map::write_text(out, &maps, style),
        MatrixFormat::Json if shows_map => report::chart_map::write_json(out, &maps),
        MatrixFormat::Text => matrix::write_text(out, &grids, style),
        MatrixFormat::Json => matrix::write_json(out, &grids),
        MatrixFormat::Markdown => {
            matrix::write_markdown(out, &grids, &report::share_checked(&summary()))
        }
        MatrixFormat::Html => matrix::write_html(out, &grids, &summary()),
    };
    match &flags.output {
        Some(path) => save(path, |out| write(out, Style::default()))?,
        None => console.print(|out| write(out, console.stdout))?,
    }
    if !shows_map {
        remark_on_gaps(&project, console);
    }
    Ok(Status::Clean)
}
