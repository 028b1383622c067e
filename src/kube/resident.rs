//! A workload that ran in the cluster when its inventory was written.

use super::workload::{Placement, Workload};
use crate::base::{Str, Subject};

#[derive(Clone, Debug)]
pub struct Resident {
    /// With the placement that its pods really had.
    pub workload: Workload,
    /// The part of that which admission had added to its template.
    pub added: Placement,
    /// The name of its Helm release.
    pub release: Option<Str>,
    /// What deploys it, as `Kind/namespace/name` or `Kind/name`.
    pub deployer: Option<Str>,
}

impl Resident {
    /// An object with no namespace may be applied to any.
    pub fn may_be(&self, other: &Subject) -> bool {
        let own = &self.workload.subject;
        (&own.kind, &own.name) == (&other.kind, &other.name)
            && (other.namespace.is_none() || other.namespace == own.namespace)
    }

    pub fn is_deployed_by(&self, release: &Subject) -> bool {
        let is_deployer = |deployer: &Str| match deployer.split('/').collect::<Vec<_>>()[..] {
            [kind, name] => kind == release.kind && name == release.name,
            [kind, namespace, name] => {
                kind == release.kind
                    && name == release.name
                    && release
                        .namespace
                        .as_ref()
                        .is_none_or(|own| own == namespace)
            }
            _ => false,
        };
        self.deployer
            .as_ref()
            .map_or(self.release.as_ref() == Some(&release.name), is_deployer)
    }
}
