//! `cluster-taints.yaml`.

pub mod format;
pub mod reader;
pub mod residents;

use crate::deploy::Tool;

pub const TOOL: Tool = Tool::reading(&[reader::INPUTS]);
