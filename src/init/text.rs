//! The proposed config as YAML, with a comment wherever the user has something left to do.

use std::collections::BTreeSet;

use super::cluster::{Doubt, ProposedCluster};
use super::clusters::Clusters;
use super::renders::{ProposedRender, RenderObstacle};
use crate::syntax::scalar::written;

const HEADER: &str = "# `taintlint schema config` describes every key.\nversion: 1\n\n";
const FOOTER: &str = "\n# exclude: [vendor]\n# rules:\n#   unused-toleration: \"off\"\n";
const SAVE_NODES: &str = "Write them with `taintlint inventory --live --output nodes.yaml`.";

pub fn config_text(
    clusters: Option<&Clusters>,
    renders: &[ProposedRender],
    has_unread_stacks: bool,
) -> String {
    let mut text = HEADER.to_owned();
    if has_unread_stacks {
        text += "# The settings of Pulumi's stacks are not read, so one program counts as one cluster.\n";
    }
    text += &match clusters {
        None => "# Each folder is judged against the nearest cluster-taints.yaml.\n".to_owned(),
        Some(own) => all_clusters(own, renders),
    };
    if !renders.is_empty() {
        let mark = if renders.iter().all(|render| render.obstacle.is_some()) {
            "# "
        } else {
            ""
        };
        text += &format!("\n{mark}renders:\n");
        text.extend(renders.iter().map(render_entry));
    }
    text + FOOTER
}

fn all_clusters(clusters: &Clusters, renders: &[ProposedRender]) -> String {
    let mut text = String::new();
    if !clusters.left_pools.is_empty() {
        text += &format!(
            "# These files may make pools, but their cluster is unclear. Add each to its cluster's inventory: {}\n",
            list(&clusters.left_pools)
        );
    }
    if !clusters.retired_pools.is_empty() {
        text += &format!(
            "# These files have pools that seem to be out of use, and are left out: {}\n",
            list(&clusters.retired_pools)
        );
    }
    if let Some(rest) = clusters.all.iter().find(|cluster| cluster.takes_the_rest()) {
        text += &only_cluster(rest);
    }
    if !clusters.all.iter().all(ProposedCluster::takes_the_rest) {
        text += &several_clusters(clusters, renders);
    }
    if !clusters.left_paths.is_empty() {
        text += &format!(
            "# The pods in these select nodes, but their cluster is unclear. Add each to its cluster's paths: {}\n",
            list(&clusters.left_paths)
        );
    }
    text
}

fn only_cluster(cluster: &ProposedCluster) -> String {
    if cluster.inventory.is_empty() {
        let cause = match cluster.unread.is_empty() {
            true => "The pools of the cluster were not found".to_owned(),
            false => format!("No pool can be read from {}", list(&cluster.unread)),
        };
        return format!("# {cause}. {SAVE_NODES}\n# inventory: nodes.yaml\n");
    }
    let inventory = format!("inventory: {}\n", list(&cluster.inventory));
    match &cluster.doubt {
        Some(doubt) => format!("{inventory}{}\n", partial(doubt)),
        None => format!(
            "# Add any file with more pools. Where these show the whole cluster, a pod that fits none is an error.\n{inventory}"
        ),
    }
}

fn several_clusters(clusters: &Clusters, renders: &[ProposedRender]) -> String {
    let named = || {
        let all = clusters.all.iter().enumerate();
        all.filter(|(_, cluster)| !cluster.takes_the_rest())
    };
    let is_any_known = named().any(|(_, cluster)| !cluster.inventory.is_empty());
    let mut text = format!(
        "# Under `paths`, list the entry points of each cluster. What they deploy is followed.\n{}clusters:\n",
        if is_any_known { "" } else { "# " }
    );
    for (position, cluster) in named() {
        let (name, paths) = (written(&cluster.name), list(&cluster.paths));
        if cluster.inventory.is_empty() {
            let file = written(&format!("nodes/{}.yaml", cluster.name));
            text += &format!("  # - {{name: {name}, inventory: {file}, paths: {paths}}}");
            if !cluster.unread.is_empty() {
                text += &format!("  # No pool can be read from {}.", list(&cluster.unread));
            }
            text += "\n";
            continue;
        }
        text += &format!(
            "  - name: {name}\n    inventory: {}\n    paths: {paths}\n",
            list(&cluster.inventory)
        );
        if !cluster.guesses.is_empty() {
            text += &format!(
                "    # Check these, which are guesses: {}\n",
                list(cluster.guesses.keys())
            );
        }
        let own = renders.iter().filter(|render| {
            render.obstacle.is_none() && clusters.of_values(&render.values).contains(&position)
        });
        let own: Vec<&String> = own.map(|render| &render.name).collect();
        if !own.is_empty() {
            text += &format!("    renders: {}\n", list(own));
        }
        text.extend(
            cluster
                .doubt
                .iter()
                .map(|doubt| format!("    {}\n", partial(doubt))),
        );
    }
    if named().any(|(_, cluster)| cluster.inventory.is_empty()) {
        text += "# Each cluster in a comment lacks its pools. Write its file with `taintlint inventory --live --output FILE`.\n";
    }
    text
}

fn partial(doubt: &Doubt) -> String {
    let condition = match doubt {
        Doubt::OnlyAdditions => "you have added what creates the cluster's first nodes".to_owned(),
        Doubt::PoolsLeft => "the files above are placed".to_owned(),
        Doubt::Template(file) => format!("the inventory has the pools of {}", written(file)),
        Doubt::Unplaced(title) => format!(
            "you know whether a pool is missing or `{}` has a mistake; --whole shows it",
            title.replace(char::is_control, " ")
        ),
    };
    format!("partial: true  # Remove this once {condition}.")
}

fn render_entry(render: &ProposedRender) -> String {
    let (name, chart, values) = (
        written(&render.name),
        written(&render.chart),
        list([&render.values]),
    );
    let cause = match render.obstacle {
        None => return format!("  - {{name: {name}, chart: {chart}, values: {values}}}\n"),
        Some(RenderObstacle::Fails) => "It cannot be rendered as it is.",
        Some(RenderObstacle::NoCluster) => "Name it under `renders` of its cluster.",
    };
    format!("  # - {{name: {name}, chart: {chart}, values: {values}}}  # {cause}\n")
}

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| written(item)).collect();
    format!("[{}]", items.join(", "))
}

/// The config for clusters that were read with `--live`: each name, with its inventory and its entry points.
pub fn live_config_text(clusters: &[(String, String, BTreeSet<String>)]) -> String {
    let mut text = format!(
        "{HEADER}# The paths are what Flux and Argo CD deploy to each cluster. With none, everything goes there.\nclusters:\n"
    );
    for (name, inventory, paths) in clusters {
        text += &format!(
            "  - name: {}\n    inventory: {}\n    paths: {}\n",
            written(name),
            written(inventory),
            list(paths)
        );
    }
    text + FOOTER
}
