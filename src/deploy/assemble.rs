//! Sorts what was read into destinations, once the pools among the linted files are known.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::cluster_state::{ClusterState, Destination, ObjectGap, Objects};
use super::declarations::Declarations;
use super::deployment::Target;
use super::loans::add_lent_pods;
use super::setup::Setup;
use crate::diagnostic::{FileId, Rule, Skipped, Str};
use crate::extract::Extracted;
use crate::inventory;
use crate::model::{Inventory, Namespace, NodeCommand, Pool, RuntimeClass, Storage, Workload};
use crate::workspace::Workspace;

pub type SkippedByTarget = BTreeMap<Target, Vec<Skipped>>;

/// The objects of one unit, on their way to its targets.
pub struct Shipment {
    pub home: PathBuf,
    targets: Vec<Target>,
    pub workloads: Arc<Vec<Workload>>,
    commands: Vec<NodeCommand>,
    runtime_classes: Vec<RuntimeClass>,
    namespaces: Vec<Namespace>,
    storage: Storage,
    device_resources: Vec<Str>,
    gaps: Vec<ObjectGap>,
    unparsed: Option<FileId>,
    /// What may hide workloads.
    skipped: Vec<Skipped>,
}

impl Shipment {
    /// Takes the objects out of `extracted`.
    pub fn new(extracted: &mut Extracted, home: PathBuf, targets: Vec<Target>) -> Self {
        let mut gaps = Vec::new();
        let mut findings = extracted.findings.iter();
        let unparsed = findings
            .find(|finding| finding.rule == Rule::PARSE_ERROR)
            .map(|finding| finding.span.file);
        if unparsed.is_some() {
            gaps.push(ObjectGap::Unparsed);
        }
        let hiding = extracted
            .skipped
            .iter()
            .filter(|skipped| skipped.reason.hides_workloads());
        let skipped: Vec<Skipped> = hiding.cloned().collect();
        if !skipped.is_empty() {
            gaps.push(ObjectGap::Skipped);
        }
        Self {
            home,
            targets,
            workloads: std::mem::take(&mut extracted.workloads).into_shared(),
            commands: std::mem::take(&mut extracted.commands),
            runtime_classes: std::mem::take(&mut extracted.runtime_classes),
            namespaces: std::mem::take(&mut extracted.namespaces),
            storage: std::mem::take(&mut extracted.storage),
            device_resources: std::mem::take(&mut extracted.device_resources),
            gaps,
            unparsed,
            skipped,
        }
    }

    fn has_additions(&self) -> bool {
        !self.runtime_classes.is_empty()
            || !self.namespaces.is_empty()
            || !self.device_resources.is_empty()
    }

    fn has_objects(&self) -> bool {
        !self.workloads.is_empty()
            || !self.commands.is_empty()
            || !self.storage.is_empty()
            || self.has_additions()
    }

    /// What bears on other objects: RuntimeClasses, Namespaces, and what could not be read.
    fn share_with(&self, objects: &mut Objects) {
        objects
            .runtime_classes
            .extend_from_slice(&self.runtime_classes);
        objects.namespaces.extend_from_slice(&self.namespaces);
        objects
            .device_resources
            .extend_from_slice(&self.device_resources);
        objects.gaps.extend(&self.gaps);
    }

    fn deliver_to(&self, objects: &mut Objects) {
        self.share_with(objects);
        objects.workloads.push(self.workloads.clone());
        objects.storage.merge(self.storage.clone());
        objects.commands.extend_from_slice(&self.commands);
        objects.files.extend(
            self.workloads
                .iter()
                .map(|workload| workload.spans.spec.key.file),
        );
        objects
            .files
            .extend(self.commands.iter().map(|command| command.span.file));
    }
}

pub struct Assembler<'a, 'd> {
    declarations: &'a mut Declarations<'d>,
    /// The found pools at and below each folder.
    pools_under: HashMap<OsString, Vec<&'a Pool>>,
    setup: &'a Setup,
    workspace: &'a Workspace,
}

impl<'a, 'd> Assembler<'a, 'd> {
    pub fn new(
        declarations: &'a mut Declarations<'d>,
        found_pools: &'a [Pool],
        setup: &'a Setup,
        workspace: &'a Workspace,
    ) -> Self {
        let mut pools_under: HashMap<OsString, Vec<&Pool>> = HashMap::default();
        // The pools of a cluster in the config are that cluster's alone.
        if setup.config.settings.clusters.is_empty() {
            for same_file in found_pools.chunk_by(|one, other| one.span.file == other.span.file) {
                for folder in workspace.get(same_file[0].span.file).folder().ancestors() {
                    pools_under
                        .entry(folder.into())
                        .or_default()
                        .extend(same_file);
                }
            }
        }
        Self {
            declarations,
            pools_under,
            setup,
            workspace,
        }
    }

    pub fn destinations(
        mut self,
        mut shipments: Vec<Shipment>,
    ) -> (Vec<Destination>, SkippedByTarget) {
        shipments.retain(|shipment| shipment.has_objects() || !shipment.gaps.is_empty());
        for shipment in &mut shipments {
            for position in 0..shipment.targets.len() {
                shipment.targets[position] = self.settle(&shipment.targets[position], shipment);
            }
        }
        let mut skipped = SkippedByTarget::new();
        for shipment in shipments
            .iter()
            .filter(|shipment| !shipment.skipped.is_empty())
        {
            for target in &shipment.targets {
                skipped
                    .entry(target.clone())
                    .or_default()
                    .extend_from_slice(&shipment.skipped);
            }
        }
        let mut by_target: BTreeMap<Target, Objects> = BTreeMap::new();
        let mut of_inventories = Vec::new();
        for (target, declared) in &mut self.declarations.declared {
            by_target.insert(target.clone(), Objects::default());
            of_inventories.push(Shipment::new(
                &mut declared.rest,
                PathBuf::new(),
                vec![target.clone()],
            ));
        }
        let all = || shipments.iter().chain(&of_inventories);
        for shipment in all().filter(|shipment| shipment.has_objects()) {
            for target in &shipment.targets {
                shipment.deliver_to(by_target.entry(target.clone()).or_default());
            }
        }
        let bears_on_others = |each: &&Shipment| each.has_additions() || !each.gaps.is_empty();
        let shipments: Vec<&Shipment> = all().filter(bears_on_others).collect();
        let mut destinations = Vec::new();
        for (target, mut objects) in by_target {
            for shipment in &shipments {
                let is_own = shipment.targets.contains(&target);
                objects
                    .unparsed
                    .extend(shipment.unparsed.filter(|_| is_own));
                let is_delivered = shipment.has_objects() && is_own;
                if !is_delivered && shipment.targets.iter().any(|own| own.may_be(&target)) {
                    shipment.share_with(&mut objects);
                }
            }
            if !self.covers_all_of(&target) {
                objects.gaps.insert(ObjectGap::PartialRun);
            }
            add_lent_pods(&mut objects);
            let objects = Arc::new(objects);
            let inventories = self.take_inventories(&target).into_iter();
            let clusters = inventories.map(|inventory| ClusterState {
                inventory,
                objects: objects.clone(),
            });
            destinations.push(Destination {
                clusters: clusters.collect(),
                target,
            });
        }
        (destinations, skipped)
    }

    /// What has no valid inventory of its own goes to the found pools that share the deepest folder with it.
    fn settle(&mut self, target: &Target, shipment: &Shipment) -> Target {
        let is_settled = match target {
            Target::Undeclared => false,
            // One that is not valid was linted as a file too, and its faults are findings.
            Target::Nearest(file) if shipment.has_objects() => {
                self.declarations.declared.contains_key(target)
                    || (self
                        .declarations
                        .declare(target.clone(), &[file.to_path_buf()]))
                    .is_ok()
            }
            _ => true,
        };
        if is_settled {
            return target.clone();
        }
        match shipment
            .home
            .ancestors()
            .skip(1)
            .find(|folder| self.pools_under.contains_key(folder.as_os_str()))
        {
            Some(folder) => Target::Found(folder.to_owned()),
            None => Target::Undeclared,
        }
    }

    fn covers_all_of(&self, target: &Target) -> bool {
        let inputs = &self.setup.inputs;
        match target {
            Target::Cluster(_) | Target::Config => inputs.covers(&self.setup.config.folder),
            Target::Nearest(file) => file.parent().is_some_and(|folder| inputs.covers(folder)),
            _ => inputs
                .named
                .iter()
                .all(|path| self.workspace.is_folder(path)),
        }
    }

    fn take_inventories(&mut self, target: &Target) -> Vec<Inventory> {
        if let Some(declared) = self.declarations.declared.get_mut(target) {
            return std::mem::take(&mut declared.inventories);
        }
        match target {
            Target::Found(folder) => {
                let pools = self.pools_under[folder.as_os_str()]
                    .iter()
                    .map(|pool| (*pool).clone())
                    .collect();
                inventory::found(pools, self.workspace)
            }
            _ => vec![Inventory::default()],
        }
    }
}
