//! The steps that every source of pools shares.

pub mod building;
pub mod cloud_command;
pub mod derived;
pub mod forms;
pub mod label_checks;
pub mod shaped;
pub mod table;
