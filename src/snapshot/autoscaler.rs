//! The groups in Cluster Autoscaler's status. Follows cluster-autoscaler/clusterstate/api/types.go in kubernetes/autoscaler.

use regex::bytes::Regex;
use serde_json::Value as Json;

use super::kubectl::{items, text};
use crate::base::{SortedMap, Str};
use crate::kube::keys;

/// The name of each group, with the most nodes that it may have.
fn groups(status: &str) -> Vec<(String, Option<u32>)> {
    if let Ok(Json::Object(tree)) = yaml_serde::from_str(status)
        && tree.contains_key("autoscalerStatus")
    {
        let size = |group: &Json| u32::try_from(group["health"]["maxSize"].as_u64()?).ok();
        return tree
            .get("nodeGroups")
            .map_or(&[][..], items)
            .iter()
            .map(|group| (text(&group["name"]).to_owned(), size(group)))
            .collect();
    }
    // Before version 1.30 the status is a table.
    let group = |section: &str| {
        let size = section
            .split_once("maxSize=")
            .and_then(|(_, rest)| rest.split(')').next()?.parse().ok());
        Some((section.split_whitespace().next()?.to_owned(), size))
    };
    status.split(" Name:").skip(1).filter_map(group).collect()
}

/// The most nodes of each pool. GKE has one group for each zone of a pool.
///
/// `nodes` has the name of each node with that of its pool.
pub fn pool_sizes(status: &str, nodes: &[(Str, Str)]) -> SortedMap<Str, Option<u32>> {
    let patterns: Vec<Regex> = keys::autoscaler_group_patterns()
        .iter()
        .filter_map(|pattern| Regex::new(&format!("(?-u){pattern}")).ok())
        .collect();
    let cluster_prefix = nodes
        .iter()
        .find_map(|(node, pool)| Some(&node[..=node.rfind(&format!("-{pool}-"))?]));
    let mut sizes = SortedMap::default();
    for (address, size) in groups(status) {
        let name = address.rsplit('/').next().unwrap_or_default();
        let captured = patterns
            .iter()
            .find_map(|pattern| Some(&name[pattern.captures(name.as_bytes())?.get(1)?.range()]));
        let own_node = captured.and(
            nodes
                .iter()
                .find(|(node, _)| node.starts_with(name.trim_end_matches("grp"))),
        );
        let pool = own_node
            .map(|(_, pool)| pool.as_str())
            .or(captured.map(|name| {
                cluster_prefix
                    .and_then(|prefix| name.strip_prefix(prefix))
                    .unwrap_or(name)
            }))
            .unwrap_or(name);
        let total: &mut Option<u32> = sizes.entry(Str::from(pool)).or_insert(Some(0));
        *total = total
            .zip(size)
            .map(|(total, size)| total.saturating_add(size));
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(groups: &[&str], nodes: &[(&str, &str)]) -> Vec<String> {
        let entries: String = groups
            .iter()
            .map(|name| format!("- {{name: '{name}', health: {{maxSize: 3}}}}\n"))
            .collect();
        let nodes: Vec<(Str, Str)> = nodes
            .iter()
            .map(|&(node, pool)| (node.into(), pool.into()))
            .collect();
        let sizes = pool_sizes(
            &format!("autoscalerStatus: Running\nnodeGroups:\n{entries}"),
            &nodes,
        );
        sizes
            .iter()
            .map(|(pool, size)| format!("{pool} {}", size.unwrap()))
            .collect()
    }

    #[test]
    fn each_cloud_has_the_name_of_the_pool_in_that_of_its_group() {
        assert_eq!(
            sizes(
                &["eks-web-large-0ac2b4e6-1111-2222-3333-444455556666"],
                &[("ip-10-0-0-1", "web")]
            ),
            ["web-large 3"]
        );
        assert_eq!(
            sizes(
                &["aks-gpu-12345678-vmss", "MachineDeployment/default/md-0"],
                &[]
            ),
            ["gpu 3", "md-0 3"]
        );
        let gke = [
            "https://example.com/gke-prod-web-0123abcd-grp",
            "gke-prod-web-4567abcd-grp",
            "gke-prod-gpu-89abcdef-grp",
        ];
        assert_eq!(
            sizes(&gke, &[("gke-prod-web-0123abcd-x1y2", "web")]),
            ["gpu 3", "web 6"]
        );
    }

    #[test]
    fn the_table_of_older_versions_is_read() {
        let status = "Cluster-autoscaler status at 2024:\nNodeGroups:\n  Name:        web\n  Health:      Healthy (ready=1 (minSize=0, maxSize=7))\n";
        assert_eq!(groups(status), [("web".to_owned(), Some(7))]);
    }
}
