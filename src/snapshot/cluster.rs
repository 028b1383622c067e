//! The pools and the residents of a running cluster.

use std::collections::BTreeSet;
use std::mem;
use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tiny_sort::stable::{sort, sort_by};

use super::autoscaler;
use super::grouping::{definition_of, group_name, group_nodes};
use super::kubectl::{Kubectl, KubectlError, items, text};
use super::residents::Residents;
use super::resources::{
    AUTOSCALER_STATUS, COMPUTE_CLASSES, CONFIG_MAPS, CONTROLLERS, DEFINITIONS, NODES, PODS,
};
use crate::base::{Origin, SortedMap, Span, Str};
use crate::facts::{Facts, Kinds, TargetNamespace, Usage, read_file};
use crate::files::Workspace;
use crate::kube::{ClusterSettings, Effect, Inventory, Platform, Pool, Provisioner, keys};
use crate::tools;
use crate::tools::native::format::NativeResident;

const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";
/// An amount of an earlier file stays if the nodes of today differ from it by less than this part.
const SAME_AMOUNT: i64 = 32;

pub struct Snapshot {
    pub inventory: Inventory,
    pub residents: Vec<NativeResident>,
    /// The groups that have no node now, and whose labels and taints nothing else shows, with their sizes.
    pub empty_groups: SortedMap<Str, Option<u32>>,
    /// The other reasons why the cluster may have more pools.
    pub doubts: Vec<&'static str>,
    /// The names of the resources that may not be read.
    pub forbidden: Vec<String>,
    lacks_pods: bool,
}

impl Snapshot {
    pub fn take(kubectl: &mut Kubectl) -> Result<Self, KubectlError> {
        let mut pools = read_pools(kubectl)?;
        let mut residents = Residents::default();
        for resource in CONTROLLERS {
            kubectl.list(resource, |controller| residents.add_controller(&controller))?;
        }
        kubectl.list(PODS, |pod| residents.add_pod(&pod))?;
        let residents = residents.finish();
        let autoscaler = residents.iter().find(|resident| {
            resident.name.contains("cluster-autoscaler") && !resident.name.contains("operator")
        });
        let status = kubectl.config_map(
            autoscaler.map_or("kube-system", |own| &own.namespace),
            AUTOSCALER_STATUS,
        )?;

        let is_unread = |pool: &mut Pool| !pool.is_node && pool.has_unknown_taints;
        let mut sizes: SortedMap<Str, Option<u32>> = SortedMap::default();
        let definitions: Vec<Pool> = pools.iter().filter(|pool| !pool.is_node).cloned().collect();
        let nodes: Vec<&Pool> = pools.iter().filter(|pool| pool.is_node).collect();
        let pool_of = |node: &Pool| {
            definition_of(node, &definitions)
                .map(|pool| pool.name.clone())
                .or(group_name(node).map(Str::from))
        };
        let named: Vec<(Str, Str)> = nodes
            .iter()
            .filter_map(|node| Some((node.name.clone(), pool_of(node)?)))
            .collect();
        let causes = [
            (
                kubectl.may_not_read(&DEFINITIONS) || kubectl.may_not_read(&[COMPUTE_CLASSES]),
                "some definitions of pools may not be read",
            ),
            (
                status.is_none()
                    && (autoscaler.is_some()
                        || kubectl.may_not_read(&[CONFIG_MAPS]) && !named.is_empty()),
                "the autoscaler's status could not be read",
            ),
            (
                nodes.iter().any(|node| {
                    keys::is_auto_provisioned(&node.name)
                        && definition_of(node, &definitions).is_none()
                }),
                "the cluster makes new pools by itself",
            ),
            (
                nodes.iter().any(|node| {
                    node.group_marks
                        .iter()
                        .any(|(key, _)| !key.contains("utoscaler"))
                        && !node.is_control_plane()
                        && pool_of(node).is_none()
                }),
                "something that was not read makes some of the nodes",
            ),
        ];
        let has_nodes = |name: &Str| named.iter().any(|(_, pool)| pool == name);
        sizes.extend(
            pools
                .extract_if(.., |pool| is_unread(pool) && !has_nodes(&pool.name))
                .map(|pool| (pool.name, pool.count)),
        );
        sizes.extend(
            status
                .map(|status| autoscaler::pool_sizes(text(&status["data"]["status"]), &named))
                .unwrap_or_default(),
        );
        let mut inventory = group_nodes(&Inventory::new(pools, ClusterSettings::default()));
        for pool in &mut inventory.pools {
            pool.count = sizes.remove(&pool.name).unwrap_or(pool.count);
        }
        let mut snapshot = Self {
            inventory,
            residents,
            empty_groups: sizes,
            doubts: causes
                .into_iter()
                .filter_map(|(holds, cause)| holds.then_some(cause))
                .collect(),
            forbidden: kubectl.forbidden.iter().map(ToString::to_string).collect(),
            lacks_pods: kubectl.may_not_read(&[PODS]) && kubectl.may_not_read(&CONTROLLERS),
        };
        snapshot.settle_extent();
        Ok(snapshot)
    }

    fn settle_extent(&mut self) {
        self.inventory.is_whole = self.empty_groups.is_empty() && self.doubts.is_empty();
        // The nodes that no label ties to a group may be those of one that the autoscaler names.
        for pool in self
            .inventory
            .pools
            .iter_mut()
            .filter(|pool| !self.empty_groups.is_empty() && pool.provisioner.is_none())
        {
            pool.count = None;
        }
    }

    /// Keeps what an earlier file knew and the cluster does not show now, and what the user has added to it.
    pub fn keep_from(&mut self, earlier: Inventory, residents: Vec<NativeResident>) {
        let pools = &mut self.inventory.pools;
        for old in earlier.pools.into_iter().filter(|pool| !pool.is_node) {
            if let Some(pool) = pools.iter_mut().find(|pool| pool.name == old.name) {
                pool.count = pool.count.or(old
                    .count
                    .filter(|_| pool.provisioner != Some(Provisioner::Karpenter)));
                pool.namespaces = old.namespaces;
                for (resource, amount) in &mut pool.allocatable {
                    let was = old
                        .allocatable
                        .get(resource)
                        .filter(|was| *was >= amount && **was - *amount <= *amount / SAME_AMOUNT);
                    *amount = was.copied().unwrap_or(*amount);
                }
            } else if let Some(size) = self.empty_groups.remove(&old.name) {
                pools.push(Pool {
                    count: size.or(old.count),
                    ..old
                });
            } else if !self.doubts.is_empty() && old.provisioner.is_some() {
                pools.push(old);
            }
        }
        sort_by(pools, |one, other| one.name.cmp(&other.name));
        let settings = &mut self.inventory.settings;
        let found = mem::replace(settings, earlier.settings);
        settings.merge(found);
        for keys in [&mut settings.startup_taints, &mut settings.addon_labels] {
            sort(keys);
            keys.dedup();
        }
        if self.lacks_pods {
            self.residents = residents;
        }
        self.settle_extent();
    }
}

/// The nodes and the definitions, as the readers of files take them.
fn read_pools(kubectl: &mut Kubectl) -> Result<Vec<Pool>, KubectlError> {
    let (workspace, options) = (
        Workspace::on_disk(PathBuf::new()),
        tools::read_options(Kinds::default()),
    );
    let mut facts = Facts::default();
    let mut read = |object: &Json| {
        let file = workspace.add(
            "cluster.json".into(),
            object.to_string().into_bytes(),
            Origin::Derived,
        );
        facts.merge(read_file(
            &file,
            Usage::Inventory,
            &TargetNamespace::None,
            &options,
        ));
        workspace.forget(&file);
    };
    let mut own_clusters = BTreeSet::new();
    kubectl.list(NODES, |mut node| {
        own_clusters.extend(
            node["metadata"]["annotations"][CLUSTER_NAME]
                .as_str()
                .map(str::to_owned),
        );
        node["metadata"]["managedFields"].take();
        node["status"] = json!({"allocatable": node["status"]["allocatable"]});
        read(&node);
    })?;
    if kubectl.may_not_read(&[NODES]) {
        return Err(KubectlError::NoAccess);
    }
    for resource in DEFINITIONS {
        kubectl.list(resource, |object| {
            // A management cluster also holds the machines of others.
            if object["spec"]["clusterName"]
                .as_str()
                .is_none_or(|name| own_clusters.contains(name))
            {
                read(&object);
            }
        })?;
    }
    let mut pools: Vec<Pool> = facts.all().cloned().collect();
    options.readers.link_pools(&facts, &mut pools);
    kubectl.list(COMPUTE_CLASSES, |class| {
        pools.extend(pool_of_compute_class(&class))
    })?;
    if pools.is_empty() {
        Err(KubectlError::NoPools)
    } else {
        Ok(pools)
    }
}

/// GKE labels and taints the pools that it makes for a class with the name of that class.
fn pool_of_compute_class(class: &Json) -> Option<Pool> {
    let (name, spec, span) = (
        text(&class["metadata"]["name"]),
        &class["spec"],
        Span::default(),
    );
    let mut pool = Pool {
        platform: Some(Platform::Gke),
        provisioner: Some(Provisioner::Gke),
        ..Pool::new(name, span)
    };
    pool.set_label(keys::COMPUTE_CLASS, Some(name), span);
    if name != "default" {
        pool.imply_taint(keys::COMPUTE_CLASS, name, Effect::NoSchedule, span);
    }
    for (key, value) in spec["nodePoolConfig"]["nodeLabels"]
        .as_object()
        .into_iter()
        .flatten()
    {
        pool.set_label(key, value.as_str(), span);
    }
    for taint in items(&spec["nodePoolConfig"]["taints"]) {
        let effect = Effect::ALL
            .into_iter()
            .find(|effect| taint["effect"] == effect.name());
        pool.imply_taint(
            text(&taint["key"]),
            text(&taint["value"]),
            effect.unwrap_or(Effect::NoSchedule),
            span,
        );
    }
    (spec["nodePoolAutoCreation"]["enabled"] == true || spec["autopilot"]["enabled"] == true)
        .then_some(pool)
}
