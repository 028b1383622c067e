//! The pods of the operators that a rendered chart installs, which its values place and its output does not show.

use crate::deploy::operator_pods::SettingsUse;
use crate::deploy::{ChartUse, Setup};
use crate::facts::{Facts, Reader};
use crate::files::Workspace;
use crate::kube::{Workload, operators};

/// They take the place of those that the output suggests, since advice can name their values.
pub fn add_operator_pods(
    chart: &ChartUse,
    facts: &mut Facts,
    setup: &Setup,
    workspace: &Workspace,
) {
    let job = &chart.job;
    let installs_operator = |name: &str| {
        operators::all()
            .iter()
            .any(|own| own.chart.as_deref() == Some(name))
    };
    if !job.set.is_empty() {
        return;
    }
    for part in job.parts_named(installs_operator, workspace) {
        let span = chart.declared_at.unwrap_or(part.span);
        let file = workspace.get(span.file);
        let mut reader = Reader::new(&file, &setup.options);
        reader.context.coerces = true;
        let settings = SettingsUse {
            tree: &part.values,
            subject: &chart.release(),
            span,
            is_exact: true,
        };
        for mut pod in settings.pods_of_chart(&part.name, &part.version, &mut reader) {
            for path in pod
                .value_paths
                .iter_mut()
                .flat_map(|paths| &mut paths.by_field)
                .filter_map(|(_, path)| path.as_mut())
            {
                path.insert_str(0, &part.prefix);
            }
            facts.retain(|other: &Workload| other.basis != pod.basis || other.part != pod.part);
            facts.push(pod);
        }
    }
}
