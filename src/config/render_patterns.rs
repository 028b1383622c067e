//! One entry of `renders` for all the charts in a folder, such as `{chart: apps/*, values: apps/*/values-prod.yaml}`.

use std::path::Path;

use super::settings::RenderConfig;
use super::texts::Texts;
use super::validate::is_chart_pattern;
use crate::files::{Workspace, paths};

/// One render for each chart that has all the values files. `folder` is the config's.
pub fn expand(render: &RenderConfig, folder: &Path, workspace: &Workspace) -> Vec<RenderConfig> {
    if !is_chart_pattern(&render.chart) {
        return vec![render.clone()];
    }
    let at = |written: &str| paths::normalize(&folder.join(written));
    let for_chart = |chart: &Path| {
        let filled = |written: &String| written.replace('*', paths::file_name(chart));
        RenderConfig {
            chart: filled(&render.chart),
            values: Texts(render.values.0.iter().map(filled).collect()),
            is_from_pattern: true,
            ..render.clone()
        }
    };
    let mut charts = workspace.list(&at(render.chart.trim_end_matches('*')));
    charts.retain(|chart| workspace.is_file(&chart.join("Chart.yaml")));
    let renders = charts.iter().map(|chart| for_chart(chart));
    renders
        .filter(|render| {
            render
                .values
                .0
                .iter()
                .all(|values| workspace.is_file(&at(values)))
        })
        .collect()
}
