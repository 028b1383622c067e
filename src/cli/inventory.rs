//! `taintlint inventory`.

use super::flags::{InputFlags, InventoryFlags, PlainFormat};
use super::output::Console;
use super::{Status, Stop};
use crate::analysis;
use crate::report;
use crate::source::Sources;

pub fn run(flags: &InventoryFlags, console: &Console) -> Result<Status, Stop> {
    let mut request = InputFlags::of_cluster(flags.cluster.clone()).request(&[])?;
    request.inventory.extend_from_slice(&flags.files);
    let sources = Sources::new(request.working_folder.clone(), Default::default());
    let (inventories, skipped) = match analysis::inventories(&request, &sources) {
        Ok(read) => read,
        Err(fatal) => return Err(Stop(fatal, Some(Box::new(sources)))),
    };
    console.print(|out| match flags.format {
        PlainFormat::Text => report::inventory::write_yaml(out, &inventories),
        PlainFormat::Json => report::inventory::write_json(out, &inventories),
    })?;
    console.remark(|out| report::write_skipped(out, &skipped, console.stderr));
    Ok(Status::Clean)
}
