//! `dead-pool`.

use super::definition::{Definition, Need};
use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule};
use crate::facts::Fact;
use crate::kube::{Pool, PoolFault, Provisioner, Requirement, Taint, Workload, keys};
use crate::project::Project;

const RULE: Rule = Rule::new("dead-pool", Level::Warning);

pub const DEFINITION: Definition = Definition::new(RULE, include_str!("../../rules/dead-pool.md"))
    .needs(&[Need::Inventory])
    .on_project(check);

fn check(project: &Project) -> Vec<Finding> {
    let workloads: Vec<&Workload> = project.live.facts().filter_map(Fact::get).collect();
    let declared = project
        .clusters()
        .filter(|state| state.inventory.is_declared)
        .flat_map(|state| &state.inventory.pools);
    let of_pool = |pool: &Pool| {
        let written = pool.fault.as_deref().filter(|fault| {
            !fault.needs_selector || workloads.iter().any(|workload| selects(workload, pool))
        });
        let fault = written
            .cloned()
            .or_else(|| lasting_startup_taint(pool, &workloads))?;
        let finding = Finding::new(
            RULE,
            fault.span,
            format!("pool {} cannot get a node for its pods", pool.name),
        );
        Some(
            finding
                .label(fault.cause)
                .help(fault.help)
                .no_surer_than(Confidence::Likely),
        )
    };
    declared
        .chain(&project.found_pools)
        .filter_map(of_pool)
        .collect()
}

fn selects(workload: &Workload, pool: &Pool) -> bool {
    let is_own = |wanted: &Requirement| {
        !keys::is_platform_label(&wanted.key)
            && wanted
                .only_value()
                .is_some_and(|value| pool.label(&wanted.key) == Some(value))
    };
    !workload.is_daemon && workload.placement.requirements().any(is_own)
}

/// Karpenter waits for something else to lift each of `startupTaints`, and nothing lifts the one that dedicates a pool.
fn lasting_startup_taint(pool: &Pool, workloads: &[&Workload]) -> Option<PoolFault> {
    let tolerates = |workload: &Workload, taint: &Taint| {
        workload
            .placement
            .tolerations
            .iter()
            .any(|toleration| toleration.key() == taint.key)
    };
    let is_dedication = |taint: &&Taint| {
        let repeats_label = pool
            .label(&taint.key)
            .is_some_and(|value| taint.value.as_deref() == Some(value));
        let is_tolerated_by_users = workloads
            .iter()
            .any(|workload| tolerates(workload, taint) && selects(workload, pool));
        let may_be_lifted = keys::is_transient(&taint.key)
            || workloads
                .iter()
                .any(|workload| workload.is_daemon && tolerates(workload, taint));
        (repeats_label || is_tolerated_by_users) && !may_be_lifted
    };
    let taint = pool
        .startup_taints
        .iter()
        .filter(|_| pool.provisioner == Some(Provisioner::Karpenter))
        .find(is_dedication)?;
    Some(PoolFault {
        span: taint.span,
        cause: "nothing lifts this start-up taint, so no node is ever initialized".to_owned(),
        help: "move it from `startupTaints` to `taints`".to_owned(),
        needs_selector: false,
    })
}
