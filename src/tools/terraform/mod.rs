//! Terraform and OpenTofu, which are read a root module at a time. Each cloud has its own resources and modules.

pub mod blocks;
pub mod file_access;
pub mod file_functions;
pub mod gaps;
pub mod helm_release;
pub mod json_syntax;
pub mod kubernetes_provider;
pub mod manifests;
pub mod modules;
pub mod node_makers;
pub mod outputs;
pub mod plan;
pub mod readers;
pub mod referents;
pub mod remote;
pub mod root_clusters;
pub mod roots;
pub mod survey;
pub mod terragrunt;
pub mod values_files;
pub mod variables;

use crate::deploy::Tool;

pub const TOOL: Tool = Tool::reading(&[
    json_syntax::INPUTS,
    plan::INPUTS,
    kubernetes_provider::INPUTS,
    helm_release::INPUTS,
    node_makers::INPUTS,
    manifests::INPUTS,
    variables::INPUTS,
])
.following(&[helm_release::FOLLOWER]);
