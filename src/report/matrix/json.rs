//! The matrix for a script.

use std::io::{self, Write};

use serde_json::{Value, json};
use tiny_sort::stable::sort_by_key;

use crate::kube::{Fit, Pool};
use crate::query::{Grid, Row};
use crate::report::json::workload_json;
use crate::report::{capacity, escape};

/// Written a row at a time, since the whole can be far larger than its inputs.
pub fn write_json(out: &mut dyn Write, grids: &[Grid<'_>]) -> io::Result<()> {
    write!(out, "{{\"version\": 1, \"workloads\": [")?;
    let mut separator = "";
    for grid in grids {
        let pools = pools_with_classes(grid);
        for row in &grid.rows {
            let json = row_json(grid, row, &pools);
            write!(out, "{separator}\n  {}", escape::json(json.to_string()))?;
            separator = ",";
        }
    }
    writeln!(out, "\n]}}")
}

fn row_json<'a>(grid: &Grid<'a>, row: &Row<'a>, pools: &[(&Pool, usize)]) -> Value {
    let classes = 0..grid.cluster.classes.len();
    let fits: Vec<Fit> = classes
        .map(|class| grid.judge(row, class).0.fit())
        .collect();
    let names = |fit| {
        let with_fit = pools.iter().filter(|(_, class)| fits[*class] == fit);
        with_fit.map(|(pool, _)| pool.name.as_str()).collect()
    };
    let mut json = workload_json(row.workload, grid.cluster.inventory.name.as_deref());
    json["fits"] = names(Fit::Yes);
    json["maybe"] = names(Fit::Maybe);
    json["assumed"] = row.workload.is_inferred().into();
    capacity::add_json(&mut json, row.lack);
    let hazards = row.risks.iter().map(|risk| {
        let pools: Vec<&str> = risk.pools.iter().map(|pool| pool.name.as_str()).collect();
        json!({"rule": risk.hazard.rule(), "pools": pools, "message": risk.to_string()})
    });
    json["hazards"] = hazards.collect();
    json
}

/// Each pool with the position of its class, in the order of the inventory.
fn pools_with_classes<'a>(grid: &Grid<'a>) -> Vec<(&'a Pool, usize)> {
    let mut pools = Vec::new();
    for (position, class) in grid.cluster.classes.iter().enumerate() {
        pools.extend(class.members.iter().map(|pool| (*pool, position)));
    }
    sort_by_key(&mut pools, |(pool, _)| std::ptr::from_ref(*pool));
    pools
}
