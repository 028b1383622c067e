//! The changed lines of placement that no verdict covers, which a reviewer must read.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use tiny_sort::stable::sort;

use crate::base::{SourceFile, Span};
use crate::facts::prefilter::mentions_placement;
use crate::files::paths;
use crate::kube::spellings::PlacementField;
use crate::kube::{Completeness, Workload};
use crate::project::changed_lines::hunks;
use crate::project::reach::changed_workloads;
use crate::project::{Change, ClusterState, Project, SourceMap};

/// The first changed line of one placement field. Its text is left out, since nothing has read it.
#[derive(Clone, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnjudgedLine {
    pub file: String,
    pub line: usize,
    pub field: String,
}

/// A field that the change touches, as one of the states has it.
struct Touched {
    shown: UnjudgedLine,
    is_before: bool,
    path: PathBuf,
    lines: Range<usize>,
}

pub fn of(change: &Change<'_>, renames: &[(PathBuf, PathBuf)]) -> Vec<UnjudgedLine> {
    let touched = touched_fields(change, renames);
    if touched.is_empty() {
        return Vec::new();
    }
    let changed = changed_workloads(change.before, change.after);
    let changed: HashSet<*const Workload> = changed
        .iter()
        .map(|each| std::ptr::from_ref(each.workload))
        .collect();
    let paths: HashSet<&PathBuf> = touched.iter().map(|field| &field.path).collect();
    let [after, before] =
        [change.after, change.before].map(|project| judged_lines(project, &changed, &paths));
    let is_judged = |field: &Touched| {
        let judged = if field.is_before { &before } else { &after };
        judged
            .get(&field.path)
            .is_some_and(|lines| lines.range(field.lines.clone()).next().is_some())
    };
    let mut lines: Vec<_> = touched
        .iter()
        .filter(|field| !is_judged(field))
        .map(|field| field.shown.clone())
        .collect();
    sort(&mut lines);
    lines.dedup();
    lines
}

fn touched_fields(change: &Change<'_>, renames: &[(PathBuf, PathBuf)]) -> Vec<Touched> {
    let (old, new) = (&change.before.workspace, &change.after.workspace);
    let old_paths: HashMap<&PathBuf, &PathBuf> =
        renames.iter().map(|(from, to)| (to, from)).collect();
    let mut touched = Vec::new();
    let renamed: HashSet<&PathBuf> = renames.iter().map(|(from, _)| from).collect();
    let deleted = change
        .before
        .setup
        .inputs
        .files
        .iter()
        .filter(|path| !new.exists(path) && !renamed.contains(path));
    let mut paths: Vec<&PathBuf> = change
        .after
        .setup
        .inputs
        .files
        .iter()
        .filter(|path| !old.is_on_disk(path))
        .chain(deleted)
        .collect();
    change.after.keep_those_of_chosen_cluster(&mut paths);
    for path in paths {
        let after = new.read(path).ok();
        let new_text = after.as_ref().map_or("", |file| &file.text);
        let before = old.read(old_paths.get(path).unwrap_or(&path)).ok();
        let old_text = before.as_ref().map_or("", |file| &file.text);
        let is_prose = path.extension().is_some_and(|ending| ending == "md");
        if is_prose
            || !(mentions_placement(old_text)
                || mentions_placement(new_text)
                || new_text.contains("nodeName"))
        {
            continue;
        }
        let (old_fields, new_fields) = (fields_in(old_text), fields_in(new_text));
        let mut seen = HashSet::default();
        for hunk in hunks(old_text, new_text) {
            let mut add = |file: &SourceFile, field: &Field<'_>, is_before: bool, line: usize| {
                if seen.insert((is_before, field.lines.start)) {
                    let shown = UnjudgedLine {
                        file: new.name_of(path),
                        line: line + 1,
                        field: field.key.to_owned(),
                    };
                    touched.push(Touched {
                        shown,
                        is_before,
                        path: file.path.clone(),
                        lines: field.lines.clone(),
                    });
                }
            };
            let written = touched_by(&new_fields, &hunk.after);
            for ((field, line), after) in written.iter().zip(after.iter().cycle()) {
                add(after, field, false, *line);
            }
            if let Some(before) = before.as_ref().filter(|_| written.is_empty()) {
                let line =
                    (hunk.after.start as usize).min(new_text.lines().count().saturating_sub(1));
                for (field, _) in touched_by(&old_fields, &hunk.before) {
                    add(before, field, true, line);
                }
            }
        }
    }
    touched
}

/// A placement field with all that is indented under it. Lines count from 0.
struct Field<'t> {
    key: &'t str,
    lines: Range<usize>,
    /// Those of its lines that are neither blank nor a comment.
    written: Vec<usize>,
}

/// Each with its first line that has changed.
fn touched_by<'f, 't>(
    fields: &'f [Field<'t>],
    changed: &Range<u32>,
) -> Vec<(&'f Field<'t>, usize)> {
    let changed = changed.start as usize..changed.end as usize;
    let near = fields[fields.partition_point(|field| field.lines.end <= changed.start)..].iter();
    let near = near.take_while(|field| field.lines.start < changed.end);
    near.filter_map(|field| {
        Some((
            field,
            *field.written.iter().find(|line| changed.contains(line))?,
        ))
    })
    .collect()
}

/// It goes by indentation alone, since these are often the very files that no parser could read.
fn fields_in(text: &str) -> Vec<Field<'_>> {
    let mut fields: Vec<Field<'_>> = Vec::new();
    let mut opener: Option<(usize, bool)> = None;
    for (number, line) in text.lines().enumerate() {
        let content = line.trim_start_matches([' ', '\t', '-']);
        if content.is_empty() || content.starts_with('#') || content.starts_with("//") {
            continue;
        }
        let depth = line.len() - content.len();
        // In a JSON patch, the `value` stands beside the `path` that names the field.
        let is_inside = |(own, is_path): (usize, bool)| {
            depth > own || (is_path && depth == own && content.starts_with("value"))
        };
        match fields.last_mut() {
            Some(field) if opener.is_some_and(is_inside) => {
                field.lines.end = number + 1;
                field.written.push(number);
            }
            _ => {
                let key = placement_key(content);
                opener = key.map(|_| (depth, content.starts_with("path")));
                fields.extend(key.map(|key| Field {
                    key,
                    lines: number..number + 1,
                    written: vec![number],
                }));
            }
        }
    }
    fields
}

/// The first placement field that the line opens, sets to something, or names in a path.
fn placement_key(content: &str) -> Option<&str> {
    let mut start = 0;
    content
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .find(|key| {
            let (before, rest) = (&content[..start], &content[start + key.len()..]);
            start += key.len() + rest.chars().next().map_or(0, char::len_utf8);
            let value = rest
                .trim_start_matches(['"', '\'', ' ', '+'])
                .strip_prefix([':', '=', '{'])
                .map(str::trim);
            // `sessionAffinity: ClientIP` has a word for a value, and an empty default places nothing.
            let places = |value: &str| {
                let is_word = value.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '"')
                    && !value.contains(['.', '(', '=']);
                !is_word && !value.starts_with("{}") && !value.starts_with("[]")
            };
            let is_in_path = before.ends_with('/') && before.contains("path");
            match *key {
                "nodeName" => is_in_path || value.is_some(),
                key => {
                    PlacementField::of_key(key).is_some()
                        && (is_in_path || value.is_some_and(places))
                }
            }
        })
}

/// The source lines of the placement of each workload that has pools to be judged against.
fn judged_lines(
    project: &Project,
    changed: &HashSet<*const Workload>,
    paths: &HashSet<&PathBuf>,
) -> HashMap<PathBuf, BTreeSet<usize>> {
    let workspace = &project.workspace;
    // To trace a chart takes a render, so only what may come from a changed line is traced.
    let may_be_touched = |workload: &Workload| {
        let Some(render) = project.render_of(workload.spans.spec.key.file) else {
            return true;
        };
        let inputs = || render.source.renderer()?.inputs(workspace).ok();
        changed.contains(&std::ptr::from_ref(workload))
            || inputs().is_some_and(|inputs| inputs.files.iter().any(|file| paths.contains(file)))
    };
    let (mut spans, mut templates) = (Vec::new(), HashSet::default());
    for state in project.clusters() {
        let judged = state
            .workloads()
            .filter(|workload| is_judged(workload, state));
        for workload in judged.filter(|workload| may_be_touched(workload)) {
            spans.extend(placement_spans(workload));
            let chart = project
                .render_of(workload.spans.spec.key.file)
                .and_then(|render| render.source.chart());
            let own = workload
                .subject
                .template
                .as_deref()
                .and_then(|template| template.split_once('/'));
            templates.extend(
                chart
                    .zip(own)
                    .map(|(chart, (_, inside))| chart.job.chart.join(inside)),
            );
        }
    }
    let sources = SourceMap::new(project, spans.iter().map(|&span| span.into()));
    let mut lines: HashMap<PathBuf, BTreeSet<usize>> = HashMap::default();
    for span in spans
        .into_iter()
        .map(|span| sources.source_of(span))
        .filter(|span| !span.is_empty())
    {
        let file = workspace.get(span.file);
        lines
            .entry(file.path.clone())
            .or_default()
            .insert(file.line_of(span.start as usize) - 1);
    }
    // A template takes its placement from values and helpers, so it is judged as a whole with the pod that it makes.
    let is_helper_of = |path: &PathBuf, template: &PathBuf| {
        paths::file_name(path).starts_with('_')
            && path
                .parent()
                .is_some_and(|folder| template.starts_with(folder))
    };
    for &path in paths.iter().filter(|path| {
        templates
            .iter()
            .any(|template| template == **path || is_helper_of(path, template))
    }) {
        let count = workspace
            .read(path)
            .map_or(0, |file| file.text.lines().count());
        lines.entry(path.clone()).or_default().extend(0..count);
    }
    lines
}

fn is_judged(workload: &Workload, state: &ClusterState) -> bool {
    let is_pod = workload.role == Completeness::Whole
        || (workload.is_assumed() && state.inventory.judges_assumed(workload));
    is_pod && !state.inventory.pools.is_empty()
}

fn placement_spans(workload: &Workload) -> Vec<Span> {
    let placement = &workload.placement;
    let mut spans: Vec<Span> = placement
        .tolerations
        .iter()
        .map(|toleration| toleration.place())
        .collect();
    spans.extend(
        placement
            .requirements()
            .chain(placement.preferences())
            .map(|wanted| wanted.span),
    );
    spans.extend(
        placement
            .peer_selectors
            .iter()
            .map(|selector| selector.topology_span),
    );
    spans
}
