//! The matrix for a job summary.

use std::io::{self, Write};

use super::cells::{ASSUMED, LEGEND, has_assumed_pods, headings, runs_on, symbol, troubles};
use crate::kube::Fit;
use crate::query::Grid;
use crate::report::escape::markdown;

/// GitHub drops a summary of more than 1 MiB without a word.
const MAX_CELLS: usize = 20_000;
/// A workload's name, pools and troubles take as much room as this many cells.
const CELLS_IN_A_NAME: usize = 8;
const WIDEST_POOLS: usize = 48;

pub fn write_markdown(
    out: &mut dyn Write,
    grids: &[Grid<'_>],
    share_checked: &str,
) -> io::Result<()> {
    writeln!(out, "{share_checked}\n")?;
    for grid in grids {
        if let Some(name) = &grid.cluster.inventory.name {
            writeln!(out, "### Cluster {}\n", markdown(name))?;
        }
        write_table(out, grid, MAX_CELLS / grids.len())?;
    }
    writeln!(out, "{}.", LEGEND.join(". "))?;
    if has_assumed_pods(grids) {
        writeln!(out, "\nA marked pod is {ASSUMED}.")?;
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, grid: &Grid<'_>, most_cells: usize) -> io::Result<()> {
    let columns = grid.columns();
    let (headings, key) = headings(&columns, usize::MAX);
    write!(out, "| Workload | Runs on |")?;
    for heading in &headings {
        write!(out, " {} |", markdown(heading))?;
    }
    writeln!(out, "\n| --- | --- |{}", " :-: |".repeat(columns.len()))?;
    let shown = most_cells / (columns.len() + CELLS_IN_A_NAME);
    let rows = grid.rows_by_urgency();
    for row in rows.iter().take(shown) {
        let cells = grid.cells(row, &columns);
        let pools = markdown(&runs_on(grid, &columns, &cells, WIDEST_POOLS));
        let mark = if row.workload.is_inferred() {
            " *assumed*"
        } else {
            ""
        };
        let emphasis = if row.fit == Fit::No { "**" } else { "" };
        write!(
            out,
            "| {}{mark} | {emphasis}{pools}{emphasis}",
            markdown(&row.name)
        )?;
        for trouble in troubles(row) {
            write!(out, "; **but** {}", markdown(&trouble))?;
        }
        for cell in cells {
            write!(out, " | {}", symbol(cell))?;
        }
        writeln!(out, " |")?;
    }
    writeln!(out)?;
    let rest = rows.len().saturating_sub(shown);
    if rest > 0 {
        writeln!(out, "And {rest} more; `--format html` has them all.\n")?;
    }
    if !key.is_empty() {
        writeln!(out, "{}\n", markdown(&key.join(", ")))?;
    }
    Ok(())
}
