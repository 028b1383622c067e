//! The one step that would have the most workloads and releases checked.

use crate::base::SortedMap;
use crate::deploy::gaps::SEE_FINDING;
use crate::lint::Summary;

/// How many workloads, releases or files it is for, and what to do.
type Step = (usize, &'static str);

pub fn next_step(summary: &Summary) -> Option<String> {
    let for_pools = for_workloads_without_pools(summary);
    // To read more gains little while there are no pools to compare it with.
    let for_gaps = for_commonest_gap(summary).filter(|_| summary.pools > 0 || for_pools.is_none());
    let steps = [for_partial_inventory(summary), for_gaps, for_pools];
    let (_, step) = steps.into_iter().flatten().max_by_key(|(gain, _)| *gain)?;
    Some(format!("Next: {step}."))
}

fn for_workloads_without_pools(summary: &Summary) -> Option<Step> {
    let releases: usize = summary
        .coverage
        .iter()
        .map(|coverage| coverage.unjudged_releases)
        .sum();
    let workloads = summary.checked.workloads;
    let gain = workloads.total - workloads.checked + releases;
    let step = if summary.has_clusters {
        "pass --cluster NAME, or list what --coverage shows under a cluster's `paths` or `renders`"
    } else if summary.has_config {
        "name your node pools under `inventory` in the config"
    } else if summary.pools == 0 {
        "run `taintlint init` to add your node pools; --live asks the cluster"
    } else {
        "say which pools the other workloads go to, with `taintlint init` or a cluster-taints.yaml"
    };
    (gain > 0).then_some((gain, step))
}

fn for_commonest_gap(summary: &Summary) -> Option<Step> {
    let mut counts: SortedMap<&str, usize> = SortedMap::default();
    for gap in summary
        .skipped
        .iter()
        .filter(|gap| gap.reason.hides_workloads())
    {
        *counts.entry(gap.reason.next_step).or_default() += 1;
    }
    let (count, step) = counts
        .into_iter()
        .map(|(step, count)| (count, step))
        .max()?;
    Some((
        count,
        if step == SEE_FINDING {
            "run `taintlint --select render-error` to see what could not be rendered, and why"
        } else {
            step
        },
    ))
}

fn for_partial_inventory(summary: &Summary) -> Option<Step> {
    let step = if summary.declares_partial_inventory {
        // The user knows of it, so any other step comes first.
        (
            0,
            "add the pools that the inventory may lack, or pass --whole if it has them all",
        )
    } else if summary.has_config {
        (
            summary.partly_judged,
            "the cluster may have more pools; name them all under `inventory` in the config",
        )
    } else {
        (
            summary.partly_judged,
            "there may be more pools; run `taintlint init`, with --live to ask the cluster",
        )
    };
    (summary.partly_judged > 0).then_some(step)
}
