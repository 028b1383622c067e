//! `taintlint inventory`.

use std::io::{self, Write};

use serde_json::Value;

use super::{escape, json};
use crate::base::words;
use crate::kube::Inventory;
use crate::rules::edits::new_field;
use crate::snapshot::Snapshot;
use crate::snapshot::drift::{Comparison, Drift};
use crate::tools::native::format::NativeInventory;

/// Several clusters give several documents, each to be saved as a file of its own.
pub fn write_yaml(out: &mut dyn Write, inventories: &[Inventory]) -> io::Result<()> {
    for inventory in inventories {
        if let Some(name) = inventory.name.as_ref().filter(|_| inventories.len() > 1) {
            writeln!(out, "---\n# cluster {}", escape::terminal(name))?;
        }
        let text =
            yaml_serde::to_string(&NativeInventory::from(inventory)).map_err(io::Error::other)?;
        for line in text.lines() {
            writeln!(out, "{}", escape::terminal(line))?;
        }
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, inventories: &[Inventory]) -> io::Result<()> {
    let mut pools = Vec::new();
    for inventory in inventories {
        for (pool, printed) in inventory
            .pools
            .iter()
            .zip(NativeInventory::from(inventory).pools)
        {
            let mut json = serde_json::to_value(printed)?;
            // Only what is certain is a label here.
            json["labels"] = pool
                .labels
                .iter()
                .filter_map(|(key, label)| {
                    Some((key.to_string(), Value::from(label.value.as_deref()?)))
                })
                .collect();
            json["taints"] = pool.taints.iter().map(ToString::to_string).collect();
            json["cluster"] = inventory.name.as_deref().into();
            json["gaps"] = pool.gaps.iter().map(ToString::to_string).collect();
            pools.push(json);
        }
    }
    json::write_document(
        out,
        &serde_json::json!({"version": 1, "partial": inventories.iter().any(|inventory| !inventory.is_whole), "pools": pools}),
    )
}

/// The pools, and then one line for each resident.
pub fn write_snapshot(out: &mut dyn Write, snapshot: &Snapshot) -> io::Result<()> {
    writeln!(
        out,
        "# Written by `taintlint inventory --live`. Write it again with --output, which keeps what you add to it."
    )?;
    for line in partial_because(snapshot) {
        writeln!(out, "# {}", escape::terminal(&line))?;
    }
    write_yaml(out, std::slice::from_ref(&snapshot.inventory))?;
    if !snapshot.residents.is_empty() {
        writeln!(out, "residents:")?;
    }
    for resident in &snapshot.residents {
        // Unlike JSON's, this map keeps the order of the fields.
        let fields: yaml_serde::Mapping = yaml_serde::to_value(resident)
            .and_then(yaml_serde::from_value)
            .map_err(io::Error::other)?;
        let field = |(key, value): (&yaml_serde::Value, _)| {
            Ok(format!(
                "{}: {}",
                key.as_str().unwrap_or_default(),
                new_field::flow(&serde_json::to_value(value)?)
            ))
        };
        writeln!(
            out,
            "- {{{}}}",
            escape::terminal(
                &fields
                    .iter()
                    .map(field)
                    .collect::<io::Result<Vec<_>>>()?
                    .join(", ")
            )
        )?;
    }
    Ok(())
}

pub fn partial_because(snapshot: &Snapshot) -> Vec<String> {
    let groups = snapshot
        .empty_groups
        .keys()
        .map(|name| format!("no node shows the labels and taints of the group {name}"));
    groups
        .chain(snapshot.doubts.iter().map(ToString::to_string))
        .map(|cause| format!("The inventory is partial, because {cause}."))
        .collect()
}

pub fn write_drift(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    for Drift { pool, differences } in &comparison.drifts {
        for difference in differences {
            writeln!(
                out,
                "{}",
                escape::terminal(&format!("Pool {pool} {difference}."))
            )?;
        }
    }
    for pool in &comparison.unseen {
        writeln!(
            out,
            "Pool {} has no node now, and was not compared.",
            escape::terminal(pool)
        )?;
    }
    match comparison.drifts.len() {
        0 => writeln!(
            out,
            "The inventory agrees with the cluster on {}.",
            words::counted(comparison.compared, "pool")
        ),
        count => writeln!(
            out,
            "The inventory differs from the cluster in {count} of {}. Correct it, or write it again with `taintlint inventory --live --output FILE`.",
            words::counted(comparison.compared, "pool")
        ),
    }
}
