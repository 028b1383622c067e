//! The rules: one file each, and one line here.

mod context;
mod definition;
pub mod edits;
pub mod explain;

mod run;

#[cfg(test)]
mod tests;

pub use definition::{Definition, Need};
pub use explain::advice::Advice;
pub use explain::assumed::verdict_within_doubt;
pub use explain::hazards::{Hazards, Risk};
pub use explain::reasons::Reason;
pub use render_error::{is_failed_download, is_only_of_generator};
pub use run::{ClusterFindings, Rules};

use crate::base::{Rule, UnknownRule};

crate::base::registry::registry! {
    /// In the order in which they are listed.
    pub ALL: [Definition] = DEFINITION of {
        invalid_effect,
        invalid_toleration,
        invalid_taint,
        invalid_selector,
        invalid_label,
        impossible_selector,
        misplaced_field,
        invalid_api_version,
        untaint_suffix,
        invalid_taint_command,
        parse_error,
        render_error,
        unchecked,
        unschedulable,
        reserved_pool,
        policy_violation,
        toleration_without_selector,
        toleration_mismatch,
        selector_mismatch,
        misspelled_selector,
        tolerates_everything,
        timed_eviction,
        too_few_nodes,
        host_port_conflict,
        stuck_rollout,
        volume_conflict,
        selects_no_pod,
        ineffective_selector,
        wrong_platform,
        missing_node_agent,
        startup_deadlock, no_open_pool, dead_pool,
        lost_pool,
        stale_reference,
        one_sided_change,
        duplicate_key,
        deprecated_key,
        manual_taint,
        unread_value, split_release, unplaceable_pod,
        unused_suppression,
        daemonset_gap,
        unused_toleration,
        unreachable_preference,
        idle_pool,
        unguarded_pool,
    }
}

pub const UNCHECKED: Rule = unchecked::DEFINITION.rule;
pub const UNUSED_SUPPRESSION: Rule = unused_suppression::DEFINITION.rule;

pub fn known() -> Vec<Rule> {
    ALL.iter().map(|definition| definition.rule).collect()
}

pub fn named(name: &str) -> Result<Rule, UnknownRule> {
    Rule::named(name, &known())
}

/// Its place in `ALL`.
pub fn position(rule: Rule) -> usize {
    ALL.iter()
        .position(|definition| definition.rule == rule)
        .expect("every rule is in the registry")
}

pub fn definition(rule: Rule) -> &'static Definition {
    &ALL[position(rule)]
}
