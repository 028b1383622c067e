//! `unread-value`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by_key;

use super::definition::{Definition, Need};
use crate::base::parallel::{self, Batch};
use crate::base::rule::Confidence;
use crate::base::{Finding, Level, Rule, SortedMap, Span, words};
use crate::deploy::values_pods::ReleaseValues;
use crate::facts::placement_field;
use crate::facts::pod::field_names::AFFINITIES;
use crate::kube::spellings::PlacementField;
use crate::project::{Project, Render};
use crate::render::helm::{self, PlacementValue, ValueProbe};
use crate::syntax::Entry;

const RULE: Rule = Rule::new("unread-value", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/unread-value.md"))
        .needs(&[Need::EveryFile])
        .on_project(check);

const MAX_LISTED: usize = 8;

fn check(project: &Project) -> Vec<Finding> {
    let probes: Vec<ValueProbe<'_>> = project
        .renders()
        .filter_map(|render| probe_of(render, project))
        .collect();
    let reaches = parallel::map(&probes, Batch::One, ValueProbe::reach);
    // A value that one render reads is not unread.
    let mut read: HashSet<_> = reaches
        .iter()
        .flat_map(|reach| &reach.read)
        .map(|value| value.key_span)
        .collect();
    let unrendered = || project.unrendered_releases().map(|release| &release.values);
    for values in unrendered() {
        let unread: HashSet<_> = values
            .unread()
            .iter()
            .map(|(_, entry)| entry.key_span)
            .collect();
        read.extend(
            values
                .written()
                .iter()
                .map(|(_, entry)| entry.key_span)
                .filter(|span| !unread.contains(span)),
        );
    }
    let shared = files_of_unrendered(project);
    let may_be_read = |value: &PlacementValue| {
        read.contains(&value.key_span)
            || shared.contains(&project.workspace.get(value.key_span.file).path)
    };
    let mut unread = SortedMap::default();
    for (probe, reach) in probes.iter().zip(&reaches) {
        for value in reach.unread.iter().filter(|value| !may_be_read(value)) {
            unread.insert(value.key_span, (probe, value));
        }
    }
    let mut findings: Vec<Finding> = unrendered()
        .flat_map(of_known_chart)
        .filter(|finding| !read.contains(&finding.span))
        .collect();
    let mut read_paths = HashMap::default();
    for (probe, value) in unread.into_values() {
        let field = placement_field(value.key()).unwrap_or_default();
        let paths = read_paths
            .entry((std::ptr::from_ref(probe), field))
            .or_insert_with(|| project.mapper_of(probe.job).paths_that_are_read(field));
        let written = value.path.join(".").replace(".[]", "[]");
        let chart = helm::shown_name(&probe.job.chart, &project.workspace);
        let help = if value.is_named_in_template {
            "a condition in the chart's templates drops it; set the value that turns it on, or remove it".to_owned()
        } else {
            under_dependency(value, paths.is_empty(), probe)
                .unwrap_or_else(|| move_to(&written, paths.clone()))
        };
        findings.push(finding(value.key_span, &written, &chart).help(help));
    }
    findings
}

fn of_known_chart(values: &ReleaseValues) -> Vec<Finding> {
    let Some(known) = &values.known else {
        return Vec::new();
    };
    let (assumption, confidence) = match known.is_exact {
        true => (
            "the chart was not read, so this is taken from what is known of it",
            Confidence::Likely,
        ),
        false => (
            "this is taken from a known chart of the same name, whose address or version is another",
            Confidence::Guess,
        ),
    };
    let of_value = |(path, entry): (String, &Entry)| {
        let is_alike = |own: &&str| {
            own.rsplit('.').next().and_then(PlacementField::of_key)
                == PlacementField::of_key(&entry.key)
        };
        let read: BTreeSet<String> = known
            .map
            .read_paths()
            .filter(is_alike)
            .map(|own| values.path_from_top(own))
            .collect();
        let written = values.path_from_top(&path);
        let help = match known.unmet_condition(&path, &values.values) {
            Some(condition) => {
                format!("its pods exist only when `{condition}` holds; set that, or remove this")
            }
            None => move_to(&written, read.into_iter().collect()),
        };
        finding(entry.key_span, &written, &known.map.name)
            .help(help)
            .note(assumption)
            .no_surer_than(confidence)
    };
    values.unread().into_iter().map(of_value).collect()
}

/// A dependency that is not at hand still shows where its values go.
fn under_dependency(
    value: &PlacementValue,
    has_no_other_place: bool,
    probe: &ValueProbe<'_>,
) -> Option<String> {
    let missing = probe.job.missing_dependencies(probe.workspace);
    if let Some(dependency) = missing
        .iter()
        .find(|dependency| dependency.keys.last() == value.path.first())
    {
        return Some(format!(
            "move `{}` to `{}`",
            value.path[0],
            dependency.path()
        ));
    }
    let paths: Vec<String> = missing
        .iter()
        .map(|dependency| format!("`{}`", dependency.path()))
        .collect();
    (has_no_other_place && !paths.is_empty()).then(|| {
        format!(
            "a dependency reads only what is under its name, so move it under {}",
            words::some_of(&paths, paths.len())
        )
    })
}

/// The values files that also go to a chart which was not rendered, and which may read any key.
fn files_of_unrendered(project: &Project) -> HashSet<&PathBuf> {
    let of_releases = project
        .unrendered_releases()
        .filter(|release| release.chart.is_some())
        .map(|release| &release.value_files);
    let failed = project
        .failed_renders()
        .filter_map(|(source, _)| source.chart());
    of_releases
        .chain(failed.map(|chart| &chart.job.value_files))
        .flatten()
        .collect()
}

fn probe_of<'a>(render: &'a Render, project: &'a Project) -> Option<ValueProbe<'a>> {
    Some(ValueProbe {
        job: &render.source.chart()?.job,
        templates: &render.templates,
        runner: &project.setup.request.runner,
        workspace: &project.workspace,
    })
}

fn finding(span: Span, written: &str, chart: &str) -> Finding {
    Finding::new(
        RULE,
        span,
        format!(
            "the chart {chart} does not read `{}`",
            words::clip(written, 120)
        ),
    )
    .label("reaches no object")
}

fn move_to(written: &str, mut read_paths: Vec<String>) -> String {
    // A value under the same component is by far the likeliest to be meant.
    let top = written
        .split_inclusive('.')
        .next()
        .filter(|top| read_paths.iter().any(|path| path.starts_with(top)) && top.ends_with('.'));
    read_paths.retain(|path| top.is_none_or(|top| path.starts_with(top)));
    sort_by_key(&mut read_paths, |path| strsim::osa_distance(path, written));
    // `nodeAffinity` is one key of an `affinity`.
    let key = written.rsplit('.').next().unwrap_or(written);
    for path in read_paths
        .iter_mut()
        .filter(|path| AFFINITIES.contains(&key) && path.rsplit('.').next() == Some("affinity"))
    {
        *path += &format!(".{key}");
    }
    let listed: Vec<_> = read_paths
        .iter()
        .take(MAX_LISTED)
        .map(|path| format!("`{path}`"))
        .collect();
    match read_paths.len() {
        0 => format!(
            "the chart has no value for `{}`; add one to its templates",
            key
        ),
        1 => format!("move it to {}", listed[0]),
        2..=MAX_LISTED => format!("move it to one of {}", listed.join(", ")),
        _ => format!("move it to one of {}, …", listed.join(", ")),
    }
}
