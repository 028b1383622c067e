//! Spares a first run the overlays that say nothing on placement, and in which no rule could find anything.
//!
//! A pod that says nothing can go wrong only against a declared inventory, as an agent, or through its chart. A run with
//! no config, no such inventory and no chart at hand reads the files of such an overlay as they are written.

use std::sync::{Arc, LazyLock};

use super::graph::{Graph, SourceEntry};
use super::referents::{ReferentIndex, makes_its_own_values};
use crate::base::{SourceFile, WordSet};
use crate::deploy::{Setup, Source, SourceKind};
use crate::facts::Usage;
use crate::facts::pod::field_names::meant_field;
use crate::facts::prefilter::{may_hold_pools_or_name_folders, named_kinds};
use crate::files::Workspace;
use crate::kube::charts::{self, PodTrait};
use crate::kube::{Pool, keys, operators};

/// What bears on a pod's placement. Its labels are what other pods select.
static WORDS: LazyLock<WordSet> = LazyLock::new(|| {
    WordSet::in_usual_cases([
        "toleration",
        "nodeSelector",
        "nodeselector",
        "node-selector",
        "node_selector",
        "affinity",
        "topologySpread",
        "nodeName:",
        "runtimeClassName",
        "commonLabels",
        "includeSelectors",
        "includeTemplates",
        "/labels",
        "/apiVersion",
    ])
});

/// It is asked once the files have been read, and with them every source of pools but charts.
pub fn can_stay_unbuilt(graph: &Graph, setup: &Setup, workspace: &Workspace) -> bool {
    let Setup {
        request,
        config,
        inputs,
        ..
    } = setup;
    let may_have_charts = || {
        !inputs.charts.is_empty()
            || !inputs.covers(&workspace.repository_root(&workspace.working_folder))
            || request.helm.downloads.may_give_charts()
    };
    // A pod that says nothing can land on a Windows pool.
    let needs_every_pod = |entry: &SourceEntry| {
        entry.route.is_declared()
            || entry
                .facts
                .all::<Pool>()
                .any(|pool| pool.label(keys::OS) == Some("windows"))
    };
    request.needs_only_findings
        && config.file.is_none()
        && !may_have_charts()
        && !graph.sources().any(|(_, entry)| needs_every_pod(entry))
}

/// `None` unless the source is such an overlay.
pub fn files_in_place_of(
    source: &Source,
    referents: &ReferentIndex<'_>,
    setup: &Setup,
    workspace: &Workspace,
) -> Option<Vec<Source>> {
    let SourceKind::Overlay(overlay) = &source.kind else {
        return None;
    };
    let inputs = overlay
        .inputs(workspace)
        .ok()
        .filter(|_| !source.is_named)?;
    let is_silent = |text: &str| {
        !WORDS.is_in(text)
            && named_kinds(text).all(|kind| kind != "DaemonSet")
            && !may_hold_pools_or_name_folders(text, &setup.options)
    };
    let files: Vec<_> = inputs
        .files
        .iter()
        .map(|path| workspace.read(path).ok())
        .collect::<Option<_>>()?;
    let resources = overlay.resources();
    let is_silent_file = |file: &Arc<SourceFile>| {
        is_silent(&file.text)
            && (resources.contains(&file.path.as_path()) || is_silent_patch(&file.text))
            && names_only_quiet_charts(&file.text)
            && !referents.is_source_of_variables(file)
    };
    let mut added = inputs.settings.iter().chain([&inputs.variables]);
    let plain = |path| Source {
        namespace: source.namespace.clone(),
        ..Source::new(SourceKind::File(Usage::Plain), path)
    };
    let is_silent = added.all(|text| is_silent(text) && is_silent_patch(text))
        && files.iter().all(is_silent_file)
        && makes_its_own_values(&files);
    is_silent.then(|| resources.iter().copied().map(plain).collect())
}

/// Only a build shows what a misspelled field, or a label for the pods, does.
fn is_silent_patch(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    !(text.contains("template:") && text.contains("labels:"))
        && words.all(|word| meant_field(word).is_none())
}

/// Whether no release or source in the text may stand for a chart that is known to place its pods by itself.
fn names_only_quiet_charts(text: &str) -> bool {
    let has_own_placement = |name: &str| {
        let mut pods = charts::built_in(name).flat_map(|chart| &chart.pods);
        pods.any(|pod| {
            pod.has(PodTrait::Daemon)
                || pod.defaults.contains_key("tolerations")
                || !pod.services.is_empty()
        }) || operators::all()
            .iter()
            .any(|operator| operator.chart.as_deref() == Some(name))
    };
    let fields = text.lines().filter_map(|line| line.split_once(':'));
    let mut names = fields.filter(|(key, value)| {
        ["chart", "version"].contains(&key.trim()) || value.contains("oci://")
    });
    names.all(|(_, value)| {
        !value.contains("${")
            && !value
                .split(['/', ' ', '"', '\'', ',', '{', '}'])
                .any(has_own_placement)
    })
}
