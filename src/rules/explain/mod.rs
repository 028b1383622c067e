//! What several rules share.

pub mod advice;
pub mod aim;
pub mod assumed;
pub mod causes;
pub mod chart_values;
pub mod conflict_group;
pub mod daemon_intent;
pub mod dedications;
pub mod exposure;
pub mod hazards;
pub mod images;
pub mod implied_pools;
pub mod limits;
pub mod loss;
pub mod marks;
pub mod mentions;
pub mod node_agents;
pub mod platforms;
pub mod policy_scope;
pub mod reasons;
pub mod refusal;
pub mod retired;
