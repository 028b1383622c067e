//! Sends one copy of a resource, or of a module that is not at hand, to its reader.

use super::gaps::{UNREAD_MODULE, WRAPPER_MODULE};
use super::remote::RemoteModule;
use crate::base::{Finding, words};
use crate::facts::gaps::MAY_MAKE_NODES;
use crate::facts::pools::building::add_to_cluster;
use crate::facts::pools::shaped;
use crate::facts::{Declares, Reader, Readers, ResourceReader, TerraformBlock};
use crate::kube::Pool;

/// The readers that name the type in full, or else those with a pattern for it.
pub fn readers_of<'r>(kind: &str, readers: &'r Readers) -> Vec<&'r ResourceReader> {
    let named: Vec<_> = readers
        .resources()
        .filter(|reader| reader.types.contains(&kind))
        .collect();
    if !named.is_empty() {
        return named;
    }
    readers
        .resources()
        .filter(|reader| words::matches_any(reader.types, kind))
        .collect()
}

pub fn type_declares(kind: &str, wanted: Declares, readers: &Readers) -> bool {
    readers_of(kind, readers)
        .iter()
        .any(|reader| reader.declares == wanted)
}

/// Only a declared inventory claims to be whole, so only there does doubt count.
pub fn is_worth_reading(declares: Declares, is_inventory: bool) -> bool {
    declares != Declares::Nothing && (declares != Declares::Doubt || is_inventory)
}

/// `is_wanted` picks among the type's readers.
pub fn read_resource(
    reader: &mut Reader<'_>,
    block: &TerraformBlock<'_>,
    is_wanted: impl Fn(Declares) -> bool,
) {
    // In HCL `count` repeats the resource, and says nothing about its nodes.
    let block = TerraformBlock {
        body: &block.body.without("count"),
        ..*block
    };
    for own in readers_of(block.kind, &reader.options.readers) {
        if is_wanted(own.declares) {
            (own.read)(reader, &block);
        }
    }
}

pub fn read_module(reader: &mut Reader<'_>, module: RemoteModule<'_>, block: &TerraformBlock<'_>) {
    let reason = match module {
        RemoteModule::Public(own, kind) => {
            return (own.read)(reader, &TerraformBlock { kind, ..*block });
        }
        RemoteModule::Harmless => return,
        RemoteModule::Wrapper(own) => {
            let start = reader.checkpoint();
            (own.read)(reader, block);
            // A wrapper may convert the spelling of effects, and may name its pools in any way.
            reader.facts.discard_since::<Finding>(start);
            for pool in reader.facts.since_mut::<Pool>(start) {
                pool.has_generated_name = false;
            }
            WRAPPER_MODULE.with(block.label())
        }
        RemoteModule::TakesPools => {
            for pool in shaped::all_in(reader, &block.body.without("count"), block.name) {
                add_to_cluster(reader, pool, block.cluster);
            }

            UNREAD_MODULE.with(block.label())
        }
        RemoteModule::Unknown => MAY_MAKE_NODES.with(format!("module {}", block.label())),
    };
    reader.add_gap(block.body.span, block.cluster, reason);
}
