//! Amazon EKS.

pub mod addons;
pub mod auto_mode;
pub mod aws_cli;
pub mod exports;
pub mod fargate;
pub mod pools;
pub mod terraform;
pub mod terraform_module;
pub mod zones;

use crate::deploy::Tool;

pub const TOOL: Tool = Tool::reading(&[pools::INPUTS, aws_cli::INPUTS, terraform::INPUTS]);
