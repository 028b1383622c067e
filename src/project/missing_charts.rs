//! The dependencies that a chart is rendered without. The values of each are judged as a release of that chart.

use crate::base::Hides;
use crate::deploy::gaps::{CHART_ELSEWHERE, CHART_UNLOCATED, DOWNLOAD_FAILED};
use crate::deploy::known_chart::KnownChart;
use crate::deploy::values_pods::ReleaseValues;
use crate::deploy::{ChartUse, Setup, UnrenderedRelease};
use crate::facts::{Facts, Layers};
use crate::files::Workspace;
use crate::kube::Workload;

/// Adds their pods to `facts`, and returns the releases.
pub fn judge(
    chart: &ChartUse,
    facts: &mut Facts,
    setup: &Setup,
    workspace: &Workspace,
) -> Vec<UnrenderedRelease> {
    let job = &chart.job;
    let subject = chart.release();
    // With nothing that deploys it, more values may come from anywhere.
    let has_all_values =
        job.name.is_some() && job.set.is_empty() && job.post_renderers.patches.is_empty()
            || !job.value_files.is_empty() && job.name.is_none() && job.set.is_empty();
    let mut releases = Vec::new();
    for dependency in job.missing_dependencies(workspace) {
        let values = ReleaseValues {
            prefix: dependency.path() + ".",
            known: KnownChart::find(&[], Some(&dependency.remote), &setup.config),
            layers: if has_all_values {
                Layers::All
            } else {
                Layers::Partial
            },
            skips_hooks: job.skips_hooks,
            runs_tests: job.runs_tests,
            values: dependency.values,
        };
        let span = chart.declared_at.unwrap_or(
            dependency
                .entry
                .get("name")
                .unwrap_or(&dependency.entry)
                .span,
        );
        let pods = values.pods(&subject, span, &setup.options, workspace);
        let reason = match dependency.folder {
            Err(fault) => DOWNLOAD_FAILED.with(fault),
            Ok(_) if dependency.remote.is_downloadable() => CHART_ELSEWHERE,
            Ok(_) => CHART_UNLOCATED,
        };
        let reason = reason.hiding(if pods.is_empty() {
            Hides::Release
        } else {
            Hides::Chart
        });
        facts.extend(pods.into_iter().map(|pod| Workload {
            target_namespace: job.namespace.as_deref().map(Into::into),
            ..pod
        }));
        releases.push(UnrenderedRelease {
            subject: subject.clone(),
            span,
            reason,
            download_fault: dependency.folder.err(),
            chart: None,
            value_files: Vec::new(),
            values,
        });
    }
    releases
}
