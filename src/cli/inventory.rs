//! `taintlint inventory`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::command::Status;
use super::error::{Error, Stop};
use super::flags::{InputFlags, InventoryFlags, PlainFormat};
use super::output::{Console, save};
use crate::deploy::RunOptions;
use crate::facts::Kinds;
use crate::files::Workspace;
use crate::kube::Inventory;
use crate::project::inventory::{InventoryError, declare};
use crate::snapshot::{Kubectl, KubectlError, Snapshot, drift, group_nodes};
use crate::tools::native::format::NativeResident;
use crate::{project, report, tools};

pub fn run(flags: &InventoryFlags, console: &Console) -> Result<Status, Stop> {
    let mut request = InputFlags::rendering_for(flags.cluster.clone(), flags.fetch).request(&[])?;
    if flags.check {
        return check(flags, &request, console);
    }
    let earlier = flags
        .output
        .as_deref()
        .map(|path| earlier_file(path, &request))
        .transpose()?
        .flatten();
    let snapshot = flags
        .live
        .then(|| {
            take_snapshot(
                &mut Kubectl::connect(flags.context.as_deref())?,
                earlier,
                console,
            )
        })
        .transpose()?;
    request.inventory.extend_from_slice(&flags.files);
    let inventories = match &snapshot {
        Some(snapshot) => vec![snapshot.inventory.clone()],
        None if flags.group => read(&request, console)?.iter().map(group_nodes).collect(),
        None => read(&request, console)?,
    };
    let write = |out: &mut dyn Write| match (flags.format, &snapshot) {
        (PlainFormat::Json, _) => report::inventory::write_json(out, &inventories),
        (PlainFormat::Text, Some(snapshot)) => report::inventory::write_snapshot(out, snapshot),
        (PlainFormat::Text, None) => report::inventory::write_yaml(out, &inventories),
    };
    match &flags.output {
        Some(path) => save(path, write)?,
        None => console.print(write)?,
    }
    Ok(Status::Clean)
}

fn read(request: &RunOptions, console: &Console) -> Result<Vec<Inventory>, Stop> {
    let workspace = Arc::new(Workspace::on_disk(request.working_folder.clone()));
    let (inventories, skipped) = project::inventories(request, &workspace)
        .map_err(|error| Stop::within(&workspace, error))?;
    console.remark(|out| report::write_skipped(out, &skipped, console.stderr));
    Ok(inventories)
}

#[derive(Deserialize)]
pub struct EarlierFile {
    #[serde(skip)]
    inventory: Inventory,
    #[serde(rename = "pools")]
    _pools: serde::de::IgnoredAny,
    #[serde(default)]
    residents: Vec<NativeResident>,
}

/// Only an inventory in taintlint's own format is written over.
pub fn earlier_file(path: &Path, request: &RunOptions) -> Result<Option<EarlierFile>, Stop> {
    let workspace = Arc::new(Workspace::on_disk(request.working_folder.clone()));
    let is_written = workspace.is_file(&workspace.absolute(path));
    let refusal = || Error::NotAnInventory(path.display().to_string());
    let file = is_written
        .then(|| workspace.read(&workspace.absolute(path)))
        .transpose()
        .map_err(|_| refusal())?;
    let Some(file) = file.filter(|file| !file.text.trim().is_empty()) else {
        return Ok(None);
    };
    let earlier: EarlierFile = yaml_serde::from_str(&file.text).map_err(|_| refusal())?;
    let declared = match declare(
        &[path.to_owned()],
        &workspace,
        &tools::read_options(Kinds::default()),
    ) {
        Err(InventoryError::Invalid { .. }) => return Err(refusal().into()),
        declared => declared.unwrap_or_default(),
    };
    Ok(Some(EarlierFile {
        inventory: declared.inventories.into_iter().next().unwrap_or_default(),
        ..earlier
    }))
}

pub fn take_snapshot(
    kubectl: &mut Kubectl,
    earlier: Option<EarlierFile>,
    console: &Console,
) -> Result<Snapshot, KubectlError> {
    let mut snapshot = Snapshot::take(kubectl)?;
    if let Some(earlier) = earlier {
        snapshot.keep_from(earlier.inventory, earlier.residents);
    }
    let forbidden = (!snapshot.forbidden.is_empty()).then(|| {
        format!(
            "You may not read {}, so the inventory lacks what they show.",
            snapshot.forbidden.join(", ")
        )
    });
    for line in forbidden
        .into_iter()
        .chain(report::inventory::partial_because(&snapshot))
    {
        console.remark(|out| writeln!(out, "{}", report::escape_for_terminal(&line)));
    }
    Ok(snapshot)
}

fn check(flags: &InventoryFlags, request: &RunOptions, console: &Console) -> Result<Status, Stop> {
    if !flags.live && flags.files.is_empty() {
        return Err(Error::NothingToCheck.into());
    }
    let only = |inventories: Vec<Inventory>| match &inventories[..] {
        [inventory] if inventory.is_declared => Ok(group_nodes(inventory)),
        all if all.iter().any(|inventory| inventory.is_declared) => Err(Error::SeveralInventories),
        _ => Err(Error::NoDeclaredInventory),
    };
    let declared = only(read(request, console)?)?;
    let actual = match flags.live {
        true => {
            take_snapshot(
                &mut Kubectl::connect(flags.context.as_deref())?,
                None,
                console,
            )?
            .inventory
        }
        false => only(read(
            &RunOptions {
                inventory: flags.files.clone(),
                ..request.clone()
            },
            console,
        )?)?,
    };
    let comparison = drift::compare(&declared, &actual);
    console.print(|out| match flags.format {
        PlainFormat::Text => report::inventory::write_drift(out, &comparison),
        PlainFormat::Json => report::write_document(
            out,
            &json!({"version": 1, "drift": comparison.drifts, "not_compared": comparison.unseen}),
        ),
    })?;
    Ok(if comparison.drifts.is_empty() {
        Status::Clean
    } else {
        Status::Findings
    })
}
