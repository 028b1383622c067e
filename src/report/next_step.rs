//! The one step that would have the most workloads and releases checked.

use crate::base::Gap;
use crate::lint::Summary;

pub fn next_step(summary: &Summary) -> Option<String> {
    // To read more gains little while there are no pools to compare it with.
    let pools = add_pools(summary);
    let steps = [
        close_gaps(&summary.skipped).filter(|_| summary.pools > 0 || pools.is_none()),
        pools,
        complete_pools(summary).filter(|_| !summary.declares_partial_inventory),
    ];
    let (_, step) = steps
        .into_iter()
        .flatten()
        .max_by_key(|(gain, _)| *gain)
        .or_else(|| complete_pools(summary))?;
    Some(format!("Next: {step}."))
}

fn add_pools(summary: &Summary) -> Option<(usize, String)> {
    let releases: usize = summary
        .coverage
        .iter()
        .map(|coverage| coverage.unjudged_releases)
        .sum();
    let workloads = summary.checked.workloads;
    let gain = workloads.total - workloads.checked + releases;
    let step = if summary.has_clusters {
        "add what goes to no cluster to the `paths` of one in the config; --coverage lists it"
    } else if summary.has_config {
        "name your node pools under `inventory` in the config"
    } else if summary.pools == 0 {
        "run `taintlint init` to add your node pools; --live asks the cluster"
    } else {
        "say which pools the other workloads go to, with `taintlint init` or a cluster-taints.yaml"
    };
    (gain > 0).then(|| (gain, step.to_owned()))
}

fn close_gaps(skipped: &[Gap]) -> Option<(usize, String)> {
    let mut counts: Vec<(usize, &str)> = Vec::new();
    for gap in skipped.iter().filter(|gap| gap.reason.hides_workloads()) {
        let step = gap.reason.next_step;
        match counts.iter_mut().find(|(_, own)| *own == step) {
            Some((count, _)) => *count += 1,
            None => counts.push((1, step)),
        }
    }
    let (count, step) = counts.into_iter().max()?;
    Some((count, step.to_owned()))
}

fn complete_pools(summary: &Summary) -> Option<(usize, String)> {
    let step = if summary.declares_partial_inventory {
        "add them, or pass --whole if there are none"
    } else {
        "list them in cluster-taints.yaml"
    };
    (summary.partly_judged > 0).then(|| {
        (
            summary.partly_judged,
            format!("the cluster may have more pools; {step}"),
        )
    })
}
