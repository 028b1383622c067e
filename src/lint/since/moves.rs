//! Who gains and loses which pool.

use serde::Serialize;
use tiny_sort::stable::sort_by_key;

use crate::kube::{Fit, Pool};
use crate::project::Change;
use crate::scheduler::{Cluster, Pod};

#[derive(Clone, Serialize)]
pub struct Move {
    pub workload: String,
    pub cluster: Option<String>,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
    /// No known pool admits it now.
    pub stranded: bool,
}

/// The workloads that are left with no pool come first.
pub fn of(change: &Change<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for cluster in change.clusters() {
        // Among the pools of examples, nothing says that a workload goes to this cluster.
        if !cluster.after.inventory.is_declared && !cluster.alternatives.is_empty() {
            continue;
        }
        for &(old, new) in &cluster.pods {
            let (old, new) = (&cluster.before.pods[old], &cluster.after.pods[new]);
            let (mut gained, mut lost) = (Vec::new(), Vec::new());
            for pair in &cluster.pools {
                let names = pair.names.iter().map(ToString::to_string);
                match (
                    admits(cluster.before, old, pair.before),
                    admits(cluster.after, new, pair.after),
                ) {
                    (false, true) => gained.extend(names),
                    (true, false) => lost.extend(names),
                    _ => {}
                }
            }
            if !gained.is_empty() || !lost.is_empty() {
                moves.push(Move {
                    workload: new.workload.title(),
                    cluster: cluster.after.inventory.name.as_deref().map(str::to_owned),
                    gained,
                    lost,
                    stranded: cluster.after.can_run(new) == Fit::No,
                });
            }
        }
    }
    sort_by_key(&mut moves, |moved| (!moved.stranded, moved.lost.is_empty()));
    moves
}

fn admits<'a>(cluster: &Cluster<'a>, pod: &Pod<'a>, pool: Option<&'a Pool>) -> bool {
    pool.is_some_and(|pool| cluster.judge(pod, pool).fit() != Fit::No)
}
