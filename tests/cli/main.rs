//! The binary, driven as a user drives it. The tests that need other programs are ignored; `.ci/run` runs them.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod baseline;
mod cache;
mod chart_map;
mod config;
mod control_plane;
mod docs;
mod fetch;
mod fetch_sources;
mod fixes;
mod formats;
mod growth;
mod init;
mod integrations;
mod inventories;
mod known_charts;
mod layers;
mod limits;
mod live;
mod live_inventory;
mod live_scenes;
mod lsp;
mod manifests;
mod oracles;
mod partial_inventories;
mod properties;
mod questions;
mod questions_on_capacity;
mod reading;
mod recorded;
mod residents;
mod rule_pages;
mod rules;
mod safety;
mod samples;
mod scenes;
mod secrets;
mod shaped_pools;
mod short_report;
mod since;
mod since_inputs;
mod snapshots;
mod support;
mod tools;
mod walk;
