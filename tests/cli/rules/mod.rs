//! One file for each rule that needs more than its page and its cases show.

mod daemonset_gap;
mod host_port_conflict;
mod ineffective_selector;
mod invalid_selector;
mod invalid_taint_command;
mod misplaced_field;
mod missing_node_agent;
mod misspelled_selector;
mod policy_violation;
mod render_error;
mod selects_no_pod;
mod startup_deadlock;
mod stuck_rollout;
mod toleration_mismatch;
mod toleration_without_selector;
mod too_few_nodes;
mod unchecked;
mod unread_value;
mod unschedulable;
mod volume_conflict;
mod wrong_platform;
