//! The objects besides workloads and pools that bear on where a pod can run.

use super::mutation::Mutation;
use super::queue::QueueObject;
use super::resident::Resident;
use super::volume::{PersistentVolume, PersistentVolumeClaim, Storage, StorageClass};
use super::workload::{Namespace, RuntimeClass};
use crate::base::Str;

#[derive(Clone, Debug)]
pub enum Object {
    RuntimeClass(RuntimeClass),
    Namespace(Namespace),
    /// The extended resource that a DeviceClass serves.
    DeviceClass(Str),
    Claim(PersistentVolumeClaim),
    Volume(PersistentVolume),
    StorageClass(StorageClass),
    /// The keys of labels that a controller may put on any node.
    NodeLabels(Vec<String>),
    Resident(Box<Resident>),
    Mutation(Mutation),
    Queue(QueueObject),
}

impl Object {
    /// Whether admission or the scheduler applies it to pods that need not name it in their own files.
    pub fn is_cluster_wide(&self) -> bool {
        matches!(
            self,
            Self::RuntimeClass(_)
                | Self::Namespace(_)
                | Self::DeviceClass(_)
                | Self::NodeLabels(_)
                | Self::Mutation(_)
                | Self::Queue(_)
        )
    }

    /// As it counts in a cluster that it only may go to.
    pub fn in_doubt(&self) -> Self {
        let mut object = self.clone();
        if let Self::Mutation(mutation) = &mut object {
            mutation.scope.is_conditional = true;
        }
        object
    }
}

/// The objects of one cluster, by kind.
#[derive(Default)]
pub struct Objects {
    pub runtime_classes: Vec<RuntimeClass>,
    pub namespaces: Vec<Namespace>,
    pub device_resources: Vec<Str>,
    pub storage: Storage,
    pub node_labels: Vec<String>,
    pub residents: Vec<Resident>,
    pub mutations: Vec<Mutation>,
    pub queues: Vec<QueueObject>,
}

impl Objects {
    pub fn add(&mut self, object: Object) {
        match object {
            Object::RuntimeClass(class) => self.runtime_classes.push(class),
            Object::Namespace(namespace) => self.namespaces.push(namespace),
            Object::DeviceClass(resource) => self.device_resources.push(resource),
            Object::NodeLabels(keys) => self.node_labels.extend(keys),
            Object::Resident(resident) => self.residents.push(*resident),
            Object::Mutation(mutation) => self.mutations.push(mutation),
            Object::Queue(queue) => self.queues.push(queue),
            Object::Claim(claim) => self.storage.claims.push(claim),
            Object::Volume(volume) => self.storage.volumes.push(volume),
            Object::StorageClass(class) => self.storage.classes.push(class),
        }
    }
}
