//! `taintlint matrix --format html`: one page that needs no other file.

use std::io::{self, Write};

use super::cells::{
    ASSUMED, LEGEND, WIDEST_IN_HTML, css_class, has_assumed_pods, heading, runs_on, symbol,
    troubles,
};
use super::packed::pack;
use crate::base::words;
use crate::kube::Fit;
use crate::lint::Summary;
use crate::query::{Column, Grid, Row};
use crate::report::escape::markup;
use crate::report::{share_checked, skipped};
use crate::rules::Reason;

const PAGE: &str = include_str!("page.html");
/// Up to here the rows are plain HTML, which also shows where a CI server blocks scripts.
const MAX_PLAIN_CELLS: usize = 10_000;
const WIDEST_HEADING: usize = 40;
/// With more columns the headings stand upright, and the taints show only for a chosen cell.
const MAX_WIDE_COLUMNS: usize = 4;

pub fn write_html(out: &mut dyn Write, grids: &[Grid<'_>], summary: &Summary) -> io::Result<()> {
    let (top, bottom) = PAGE.split_once("<!-- tables -->").unwrap_or((PAGE, ""));
    out.write_all(
        top.replace("<!-- share -->", &markup(&share_checked(summary)))
            .as_bytes(),
    )?;
    let mut cells = 0;
    for grid in grids {
        if let Some(name) = &grid.cluster.inventory.name {
            writeln!(out, "<h2>Cluster {}</h2>", markup(name))?;
        }
        let columns = grid.columns();
        cells += columns.len() * grid.cluster.pods.len();
        write_head(out, &columns)?;
        if cells <= MAX_PLAIN_CELLS {
            write_rows(out, grid, &columns)?;
            writeln!(out, "</tbody>\n</table>")?;
        } else {
            let packed = pack(grid, &columns)?;
            writeln!(
                out,
                "</tbody>\n<script type=\"application/json\">{packed}</script>\n</table>"
            )?;
            writeln!(
                out,
                "<noscript>A matrix of this size needs JavaScript.</noscript>"
            )?;
        }
    }
    write!(out, "<p class=\"legend\">{}.</p>", LEGEND.join(". "))?;
    if has_assumed_pods(grids) {
        write!(out, "<p class=\"legend\">A marked pod is {ASSUMED}.</p>")?;
    }
    for line in skipped::lines(&summary.skipped) {
        write!(
            out,
            "<p class=\"legend\">Not checked: {}.</p>",
            markup(&line)
        )?;
    }
    out.write_all(bottom.as_bytes())
}

fn write_head(out: &mut dyn Write, columns: &[Column<'_>]) -> io::Result<()> {
    let class = if columns.len() > MAX_WIDE_COLUMNS {
        " class=\"compact\""
    } else {
        ""
    };
    write!(
        out,
        "<table{class}>\n<thead><tr><th scope=\"col\">Workload</th><th scope=\"col\">Runs on</th>"
    )?;
    for column in columns {
        let names = column.pools.iter().map(|pool| &pool.name);
        let names = markup(&words::some_of(names, column.pools.len()));
        let heading = markup(&heading(column, WIDEST_HEADING));
        write!(
            out,
            "<th scope=\"col\" title=\"{names}\"><span>{heading}</span>"
        )?;
        for taint in &column.pools[0].taints {
            write!(out, "<small>{}</small>", markup(&taint.to_string()))?;
        }
        write!(out, "</th>")?;
    }
    writeln!(out, "</tr></thead>\n<tbody>")
}

fn write_rows<'a>(out: &mut dyn Write, grid: &Grid<'a>, columns: &[Column<'a>]) -> io::Result<()> {
    for row in grid.rows_by_urgency() {
        let states = [
            (row.fit == Fit::No, "stuck"),
            (row.workload.is_inferred(), "assumed"),
        ];
        let classes: Vec<_> = states
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, name)| *name)
            .collect();
        let pools = runs_on(grid, columns, &grid.cells(row, columns), WIDEST_IN_HTML);
        write!(
            out,
            "<tr class=\"{}\"><th scope=\"row\">{}</th><td class=\"pools\"><span>{}</span>",
            classes.join(" "),
            markup(&row.name),
            markup(&pools)
        )?;
        for trouble in troubles(row) {
            write!(out, "<small>but {}</small>", markup(&trouble))?;
        }
        write!(out, "</td>")?;
        for column in columns {
            write_cell(out, grid, row, column)?;
        }
        writeln!(out, "</tr>")?;
    }
    Ok(())
}

fn write_cell<'a>(
    out: &mut dyn Write,
    grid: &Grid<'a>,
    row: &Row<'a>,
    column: &Column<'a>,
) -> io::Result<()> {
    let pool = column.pools[0];
    let (cell, verdict) = grid.judge(row, column.class);
    let mut reasons = Vec::new();
    for (fit, obstacle) in &verdict.obstacles {
        reasons.push(markup(&Reason::new(*fit, obstacle, pool).text));
    }
    if cell.fit() != Fit::No {
        let in_favour = Reason::in_favour(&grid.cluster, grid.pod(row), pool);
        reasons.extend(in_favour.map(|reason| markup(&reason.text)));
    }
    for risk in row.risks.iter().filter(|risk| risk.is_on(column.class)) {
        reasons.push(markup(&format!("but {}", risk.hazard)));
    }
    if reasons.is_empty() {
        reasons.push("nothing keeps it off".to_owned());
    }
    write!(
        out,
        "<td class=\"{}\" tabindex=\"0\" title=\"{}\">{}</td>",
        css_class(cell),
        reasons.join("&#10;"),
        symbol(cell)
    )
}
