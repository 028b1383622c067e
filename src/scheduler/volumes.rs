//! Joins a pod to its claims, volumes and classes. What is not among the inputs blocks nothing.

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by_key;

use super::binding::{Mismatch, mismatch};
use crate::base::Span;
use crate::kube::{
    Known, NodeSelectorTerm, PersistentVolume, PersistentVolumeClaim, PodVolume, Storage,
    StorageClass, VolumeBindingMode, VolumeSource, Workload, agents,
};

/// How many replicas of a StatefulSet are searched for claims that were made in advance.
const MAX_ORDINALS: u32 = 64;

/// One volume of a pod, with what the inputs say about it.
#[derive(Clone, Debug)]
pub struct Mount<'a> {
    pub source: &'a PodVolume,
    pub claim: Option<&'a PersistentVolumeClaim>,
    /// The volume that the claim names, or that is reserved for it.
    pub volume: Option<&'a PersistentVolume>,
    /// The class that will make the volume.
    pub class: Option<&'a StorageClass>,
    /// Why the claim never binds.
    pub mismatch: Option<Mismatch>,
    /// It belongs to only this replica of a StatefulSet.
    pub ordinal: Option<u32>,
}

impl<'a> Mount<'a> {
    /// A node must match one of these, if there are any.
    pub fn terms(&self) -> &'a [NodeSelectorTerm] {
        match (self.volume, self.class) {
            (Some(volume), _) => &volume.node_affinity,
            (None, Some(class))
                if class.binding == Known::Is(VolumeBindingMode::WaitForFirstConsumer) =>
            {
                &class.topologies
            }
            (None, Some(class)) if is_zonal(class) => &class.topologies,
            _ => &[],
        }
    }

    /// The class, if it makes a disk in one zone before the pod has a node.
    pub fn hasty_class(&self) -> Option<&'a StorageClass> {
        self.class.filter(|class| {
            matches!(class.binding, Known::Is(VolumeBindingMode::Immediate(_))) && is_zonal(class)
        })
    }

    /// The CSI driver that must run on the pod's node.
    pub fn driver(&self) -> Option<&'a str> {
        match (&self.source.source, self.volume) {
            (VolumeSource::Inline(driver), _) => Some(driver),
            (_, Some(volume)) => volume.driver.as_deref(),
            _ => match self.class {
                Some(class) => class.provisioner.as_deref(),
                None => agents::driver_of_class(&self.claim?.disk.class.get()?.value),
            },
        }
    }

    /// Whether all replicas share a claim that only one pod may use.
    pub fn is_for_one_pod(&self) -> bool {
        self.is_shared_as("ReadWriteOncePod")
    }

    /// Whether all replicas share a cloud's disk, which is attached to one node. Others may not enforce the mode.
    pub fn is_for_one_node(&self) -> bool {
        self.is_shared_as("ReadWriteOnce") && self.driver().is_some_and(agents::makes_zonal_disks)
    }

    fn is_shared_as(&self, mode: &str) -> bool {
        let modes = self.claim.and_then(|claim| claim.disk.access_modes.get());
        matches!(self.source.source, VolumeSource::Claim(_))
            && modes.is_some_and(|modes| modes.value == [mode])
    }
}

fn is_zonal(class: &StorageClass) -> bool {
    !class.may_span_zones
        && class
            .provisioner
            .as_deref()
            .is_some_and(agents::makes_zonal_disks)
}

/// Objects by their namespace and name. Overlays and examples often hold several of one name.
struct ByName<'a, T>(HashMap<(&'a str, &'a str), Vec<(Span, &'a T)>>);

impl<'a, T> ByName<'a, T> {
    fn new(objects: &'a [T], key: impl Fn(&'a T) -> Option<(&'a str, &'a str, Span)>) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::default();
        for object in objects {
            if let Some((namespace, name, span)) = key(object) {
                all.entry((namespace, name))
                    .or_default()
                    .push((span, object));
            }
        }
        for namesakes in all.values_mut() {
            sort_by_key(namesakes, |(span, _)| *span);
        }
        Self(all)
    }

    /// The only one of this name, or else the only one in the same text as `near`.
    fn get(&self, namespace: &str, name: &str, near: Span) -> Option<&'a T> {
        let all: &HashMap<(&str, &str), Vec<(Span, &'a T)>> = &self.0;
        let namesakes = all.get(&(namespace, name))?;
        if let [(_, only)] = namesakes[..] {
            return Some(only);
        }
        let start = namesakes.partition_point(|(span, _)| span.file < near.file);
        let end = namesakes.partition_point(|(span, _)| span.file <= near.file);
        (end - start == 1).then(|| namesakes[start].1)
    }
}

pub struct StorageIndex<'a> {
    claims: ByName<'a, PersistentVolumeClaim>,
    volumes: ByName<'a, PersistentVolume>,
    /// By the claim that their `claimRef` names.
    reserved: ByName<'a, PersistentVolume>,
    classes: ByName<'a, StorageClass>,
    default_classes: ByName<'a, StorageClass>,
    /// The classes of which a volume is there for any claim to take.
    stocked_classes: HashSet<&'a str>,
}

impl<'a> StorageIndex<'a> {
    pub fn new(storage: &'a Storage) -> Self {
        let free = storage
            .volumes
            .iter()
            .filter(|volume| volume.reserved_for.is_none());
        Self {
            claims: ByName::new(&storage.claims, |claim| {
                Some((namespace_of(claim), &claim.subject.name, claim.span))
            }),
            volumes: ByName::new(&storage.volumes, |volume| {
                Some(("", &volume.name, volume.span))
            }),
            reserved: ByName::new(&storage.volumes, |volume| {
                let (namespace, name) = &volume.reserved_for.as_ref()?.value;
                Some((
                    namespace.as_deref().unwrap_or_default(),
                    name.get()?,
                    volume.span,
                ))
            }),
            classes: ByName::new(&storage.classes, |class| {
                Some(("", &class.name, class.span))
            }),
            default_classes: ByName::new(&storage.classes, |class| {
                class.is_default.then_some(("", "", class.span))
            }),
            stocked_classes: free
                .filter_map(|volume| Some(volume.disk.class.get()?.value.as_str()))
                .collect(),
        }
    }

    pub fn mounts(&self, workload: &'a Workload) -> Vec<Mount<'a>> {
        let namespace = workload.subject.namespace.as_deref().unwrap_or_default();
        let mut mounts = Vec::new();
        for source in &workload.placement.volumes {
            match &source.source {
                VolumeSource::Inline(_) => mounts.push(self.mount(source, None)),
                VolumeSource::Claim(name) => {
                    let claim = self.claims.get(namespace, name, source.span);
                    mounts.push(self.mount(source, claim));
                }
                VolumeSource::Template(None, claim) => mounts.push(self.mount(source, Some(claim))),
                VolumeSource::Template(Some(name), claim) => {
                    mounts.extend(self.mounts_of_replicas(workload, source, name, claim));
                }
            }
        }
        mounts
    }

    /// A StatefulSet takes over a claim that already has the name which it would give its own.
    fn mounts_of_replicas(
        &self,
        workload: &'a Workload,
        source: &'a PodVolume,
        template_name: &str,
        template: &'a PersistentVolumeClaim,
    ) -> Vec<Mount<'a>> {
        let namespace = workload.subject.namespace.as_deref().unwrap_or_default();
        let replicas = workload.replicas.map_or(1, |(count, _)| count);
        let mut mounts = Vec::new();
        for ordinal in 0..replicas.min(MAX_ORDINALS) {
            let name = format!("{template_name}-{}-{ordinal}", workload.subject.name);
            let mount = match self.claims.get(namespace, &name, source.span) {
                Some(claim) => self.mount(source, Some(claim)),
                None => Mount {
                    volume: self.reserved.get(namespace, &name, source.span),
                    ..self.mount(source, None)
                },
            };
            if mount.claim.is_some() || mount.volume.is_some() {
                mounts.push(Mount {
                    ordinal: (replicas > 1).then_some(ordinal),
                    ..mount
                });
            }
        }
        if mounts.is_empty() {
            mounts.push(self.mount(source, Some(template)));
        }
        mounts
    }

    fn mount(&self, source: &'a PodVolume, claim: Option<&'a PersistentVolumeClaim>) -> Mount<'a> {
        let volume = claim.and_then(|claim| self.volume_of(claim));
        let is_provisioned =
            |claim: &&PersistentVolumeClaim| claim.volume_name.is_none() && volume.is_none();
        let class = claim
            .filter(is_provisioned)
            .and_then(|claim| self.class_of(claim))
            .filter(|class| !self.stocked_classes.contains(class.name.as_str()))
            .filter(|class| class.provisioner.as_deref() != Some("kubernetes.io/no-provisioner"));
        Mount {
            source,
            claim,
            volume,
            class,
            mismatch: claim.and_then(|claim| Some(self.conflict(claim)?.1)),
            ordinal: None,
        }
    }

    fn volume_of(&self, claim: &PersistentVolumeClaim) -> Option<&'a PersistentVolume> {
        match &claim.volume_name {
            Some(name) => name
                .get()
                .and_then(|name| self.volumes.get("", &name.value, claim.span)),
            None if claim.subject.name.is_empty() => None,
            None => self
                .reserved
                .get(namespace_of(claim), &claim.subject.name, claim.span),
        }
    }

    pub fn class_of(&self, claim: &PersistentVolumeClaim) -> Option<&'a StorageClass> {
        if claim.takes_default_class {
            return self.default_classes.get("", "", claim.span);
        }
        self.classes
            .get("", &claim.disk.class.get()?.value, claim.span)
    }

    /// The volume that the claim names, if the two can never be bound.
    pub fn conflict(
        &self,
        claim: &PersistentVolumeClaim,
    ) -> Option<(&'a PersistentVolume, Mismatch)> {
        let name = claim.volume_name.as_ref()?;
        let volume = self.volumes.get("", &name.get()?.value, claim.span)?;
        let class = if claim.takes_default_class {
            self.class_of(claim).map(|class| class.name.as_str())
        } else {
            claim.disk.class.get().map(|name| name.value.as_str())
        };
        Some((volume, mismatch(claim, class, volume)?))
    }
}

fn namespace_of(claim: &PersistentVolumeClaim) -> &str {
    claim.subject.namespace.as_deref().unwrap_or_default()
}
