//! Makes one pool of each group of nodes, with only what will hold for their replacements too.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashMap;
use tiny_sort::stable::{sort_by, sort_by_key};

use crate::base::{SortedMap, Str};
use crate::facts::pools::derived::{MIB_IN_THOUSANDTHS, derive_choice};
use crate::kube::{Inventory, OtherLabels, Pool, Provisioner, keys};

/// Nodes of one type differ a little in these, so each is rounded up to a multiple of this many MiB.
const ROUNDED: [(&str, i64); 2] = [("memory", 64), ("ephemeral-storage", 1024)];

/// The name that the node's platform gives its group.
pub fn group_name(node: &Pool) -> Option<&str> {
    node.label(keys::group_name_label(node.labels.keys().map(Str::as_str))?)
        .filter(|name| !name.is_empty())
}

/// The definition that made the node. A machine's name starts with that of its set.
pub fn definition_of<'p>(node: &Pool, definitions: &'p [Pool]) -> Option<&'p Pool> {
    let makes = |pool: &&Pool| {
        let names_it = |key: &str| {
            pool.label(key)
                .is_some_and(|name| node.label(key) == Some(name))
        };
        let has_machine = node.group_marks.iter().any(|(_, value)| {
            value
                .rsplit('/')
                .next()
                .and_then(|name| name.strip_prefix(pool.name.as_str()))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        });
        match pool.provisioner {
            Some(Provisioner::ClusterApi | Provisioner::Openshift) => has_machine,
            Some(Provisioner::MachineController) => {
                node.name.starts_with(&format!("{}-", pool.name))
            }
            _ => group_name(node) == Some(&pool.name) || names_it(keys::COMPUTE_CLASS),
        }
    };
    definitions
        .iter()
        .filter(makes)
        .max_by_key(|pool| pool.name.len())
}

/// Whether the text holds an address, or the name of the node.
fn tells_the_node(node: &Pool, text: &str) -> bool {
    let parts: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let has_address = parts
        .windows(4)
        .any(|four| four.iter().all(|part| part.parse::<u8>().is_ok()));
    has_address
        || text == node.name
        || (node.name.contains(|c: char| c.is_ascii_digit()) && text.contains(node.name.as_str()))
}

/// Whether a node's replacement has the same label, and the label tells more than its pool's others do.
fn is_lasting(node: &Pool, key: &str, value: &str) -> bool {
    let is_detail = keys::is_label_of_one_node(key)
        || (keys::platform_of(key).is_some() && keys::names_pools_of(key).is_none());
    keys::canonical(key) == key
        && key != keys::HOSTNAME
        && key != keys::ZONE
        && !tells_the_node(node, key)
        && !tells_the_node(node, value)
        && (keys::is_well_known(key) || !is_detail)
}

fn lasting_labels(node: &Pool) -> impl Iterator<Item = (&str, &str)> {
    let known = node
        .labels
        .iter()
        .filter_map(|(key, label)| Some((key.as_str(), label.value.as_deref()?)));
    known.filter(|(key, value)| is_lasting(node, key, value))
}

/// A key with an address must not reach the file, not even as that of an add-on's label.
fn forget_own_marks(node: &mut Pool) {
    let named = Pool::new(&node.name, node.span);
    node.labels.retain(|key, _| !tells_the_node(&named, key));
    let count = node.taints.len();
    let is_own =
        |text: &str| text.contains(|c: char| c.is_ascii_digit()) && tells_the_node(&named, text);
    node.taints
        .retain(|taint| !is_own(&taint.key) && !taint.value.as_deref().is_some_and(is_own));
    node.has_unknown_taints |= node.taints.len() < count;
}

/// Nodes with other taints than the rest of their group are a pool of their own.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct GroupKey<'n> {
    name: Option<&'n str>,
    taints: BTreeSet<String>,
    /// Only these tell the groups apart that have no name.
    labels: Vec<(&'n str, &'n str)>,
}

/// The same inventory with a pool in place of each group of nodes.
pub fn group_nodes(inventory: &Inventory) -> Inventory {
    let (mut nodes, definitions): (Vec<Pool>, Vec<Pool>) = inventory
        .pools
        .iter()
        .cloned()
        .partition(|pool| pool.is_node);
    nodes.iter_mut().for_each(forget_own_marks);
    let mut groups: SortedMap<GroupKey<'_>, Vec<&Pool>> = SortedMap::default();
    let mut unlisted: BTreeSet<&str> = BTreeSet::new();
    for node in &nodes {
        let definition = definition_of(node, &definitions);
        // Such a definition allows more kinds of node than run today.
        if let Some(open) = definition.filter(|pool| {
            pool.provisioner == Some(Provisioner::Karpenter)
                || pool.label(keys::COMPUTE_CLASS).is_some()
        }) {
            unlisted.extend(
                node.labels
                    .keys()
                    .map(Str::as_str)
                    .filter(|key| !open.mentions_label(key) && !keys::is_platform_label(key)),
            );
            continue;
        }
        let name = definition
            .map(|pool| pool.name.as_str())
            .or(group_name(node));
        let labels = if name.is_some() {
            Vec::new()
        } else {
            lasting_labels(node).collect()
        };
        groups
            .entry(GroupKey {
                name,
                taints: node.taints.iter().map(ToString::to_string).collect(),
                labels,
            })
            .or_default()
            .push(node);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    // The larger part of a group keeps its name.
    sort_by_key(&mut groups, |(key, members)| {
        (
            key.name.is_none(),
            key.name,
            Reverse(key.name.map(|_| members.len())),
        )
    });
    let mut pools: Vec<Pool> = definitions
        .iter()
        .filter(|pool| groups.iter().all(|(key, _)| key.name != Some(&pool.name)))
        .cloned()
        .collect();
    let devices: BTreeSet<&str> = nodes
        .iter()
        .flat_map(|node| node.allocatable.keys().map(Str::as_str))
        .filter(|name| keys::is_extended_resource(name))
        .chain([keys::GPU])
        .collect();
    let mut uses: HashMap<Str, usize> = pools.iter().map(|pool| (pool.name.clone(), 1)).collect();
    for (key, members) in &groups {
        let mut pool = pool_of(members, key.name.is_some(), &devices);
        unlisted.extend(
            members
                .iter()
                .flat_map(|node| node.labels.keys().map(Str::as_str))
                .filter(|key| !pool.mentions_label(key) && !is_maybe_when_unlisted(key, &nodes[0])),
        );
        if let Some(definition) = definitions.iter().find(|pool| key.name == Some(&pool.name)) {
            (pool.count, pool.provisioner, pool.namespaces) = (
                definition.count,
                definition.provisioner,
                definition.namespaces.clone(),
            );
        }
        let name: Str = key.name.map_or_else(|| name_after_traits(&pool), Str::from);
        let count = uses
            .entry(name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        pools.push(Pool {
            name: if *count == 1 {
                name
            } else {
                format!("{name}-{count}").into()
            },
            ..pool
        });
    }
    sort_by(&mut pools, |one, other| one.name.cmp(&other.name));
    let mut settings = inventory.settings.clone();
    settings
        .addon_labels
        .extend(unlisted.into_iter().map(str::to_owned));
    Inventory {
        pools,
        settings,
        ..inventory.clone()
    }
}

/// Whether a label that some of a pool's nodes have gives a maybe although the inventory leaves it out.
fn is_maybe_when_unlisted(key: &str, sample: &Pool) -> bool {
    keys::is_platform_label(key)
        && (!is_lasting(sample, key, "")
            || keys::is_well_known(key) && !key.starts_with(keys::ROLE_PREFIX))
}

fn pool_of(members: &[&Pool], has_name: bool, devices: &BTreeSet<&str>) -> Pool {
    let first = members[0];
    let is_managed = has_name || members.iter().any(|node| !node.group_marks.is_empty());
    let mut pool = Pool {
        taints: first.taints.clone(),
        platform: first.platform,
        provisioner: first.provisioner,
        has_unknown_taints: members.iter().any(|node| node.has_unknown_taints),
        other_labels: if first.other_labels == OtherLabels::Any {
            OtherLabels::Any
        } else {
            OtherLabels::Platform
        },
        count: u32::try_from(members.len()).ok().filter(|_| !is_managed),
        ..Pool::new("", first.span)
    };
    sort_by_key(&mut pool.taints, ToString::to_string);
    for (key, value) in lasting_labels(first)
        .filter(|(key, value)| members.iter().all(|node| node.label(key) == Some(value)))
    {
        pool.set_label(key, Some(value), first.span);
    }
    // A managed group may put its next node into a zone where it has none today.
    let zones: Option<Vec<Str>> = members
        .iter()
        .map(|node| node.label(keys::ZONE).map(Str::from))
        .collect();
    derive_choice(
        &mut pool,
        keys::ZONE,
        zones.filter(|_| !is_managed).unwrap_or_default(),
        first.span,
    );
    for resource in ["cpu", "memory", "ephemeral-storage"]
        .into_iter()
        .chain(devices.iter().copied())
    {
        let offers: Option<Vec<i64>> = members
            .iter()
            .map(|node| {
                node.offers(resource)
                    .filter(|amount| *amount > 0 || devices.contains(resource))
            })
            .collect();
        let step = ROUNDED
            .iter()
            .find(|(name, _)| *name == resource)
            .map_or(1, |(_, mebibytes)| mebibytes * MIB_IN_THOUSANDTHS);
        let most = offers.and_then(|offers| offers.into_iter().max());
        pool.allocatable.extend(
            most.map(|most| (resource.into(), most.saturating_add(step - 1) / step * step)),
        );
    }
    pool
}

/// Its role, or else what its first taint or its first label of the user's own says.
fn name_after_traits(pool: &Pool) -> Str {
    let telling = |key: &str, value: Option<&str>| {
        Str::from(
            value
                .filter(|value| !matches!(*value, "" | "true" | "false"))
                .or(key.rsplit('/').next())
                .unwrap_or(key),
        )
    };
    let role = pool
        .labels
        .keys()
        .find_map(|key| key.strip_prefix(keys::ROLE_PREFIX))
        .map(Str::from);
    let taint = pool
        .taints
        .first()
        .map(|taint| telling(&taint.key, taint.value.as_deref()));
    let label = pool
        .labels
        .keys()
        .find(|key| !keys::is_platform_label(key))
        .map(|key| telling(key, pool.label(key)));
    role.clone()
        .filter(|_| pool.is_control_plane())
        .or(taint)
        .or(label)
        .or(role)
        .unwrap_or("nodes".into())
}
