//! The pods of a release that is not rendered: those of its chart's entry, and those that its values suggest.

use std::sync::Arc;

use foldhash::HashSet;

use super::known_chart::{KnownChart, entry_at};
use super::operator_pods::SettingsUse;
use crate::base::{Span, Subject};
use crate::facts::placements::shapes::entries_named;
use crate::facts::{Layers, ReadOptions, Reader, assumed_pods};
use crate::files::Workspace;
use crate::kube::charts::{ChartPod, PodTrait};
use crate::kube::spellings::PlacementField;
use crate::kube::{Basis, Completeness, Fit, Workload};
use crate::render::helm::is_checked_against_map;
use crate::syntax::{Entry, Value};

/// The merged values of a release, or those that a chart hands to a dependency.
#[derive(Clone)]
pub struct ReleaseValues {
    pub values: Value,
    /// Where a dependency's values stand in its parent's, with a dot at the end.
    pub prefix: String,
    pub known: Option<KnownChart>,
    pub layers: Layers,
    pub skips_hooks: bool,
    pub runs_tests: bool,
}

impl ReleaseValues {
    pub fn pods(
        &self,
        subject: &Arc<Subject>,
        span: Span,
        options: &ReadOptions,
        workspace: &Workspace,
    ) -> Vec<Workload> {
        let file = workspace.get(span.file);
        let mut reader = Reader::new(&file, options);
        // A chart may well quote what it is given.
        reader.context.coerces = true;
        let mut pods = assumed_pods(&reader, &self.values, subject, Basis::Release, self.layers);
        if let Some(known) = &self.known {
            self.apply_entry(known, &mut pods, subject, span, &mut reader);
            if self.layers == Layers::All {
                let settings = SettingsUse {
                    tree: &self.values,
                    subject,
                    span,
                    is_exact: known.has_address,
                };
                pods.extend(settings.pods_of_chart(&known.map.name, &known.version, &mut reader));
            }
        }
        for embedded in options.readers.embedded() {
            let made = (embedded.read)(&self.values, workspace)
                .map(|values| assumed_pods(&reader, &values, subject, Basis::Release, self.layers));
            pods.extend(made.into_iter().flatten().map(|pod| Workload {
                toleration_help: Some(embedded.toleration_help),
                ..pod
            }));
        }
        for pod in pods.iter_mut().filter(|_| !self.prefix.is_empty()) {
            let is_path = pod.value_paths.is_none();
            pod.part = Some(match &pod.part {
                Some(part) if is_path => format!("{}{part}", self.prefix).into(),
                Some(part) => part.clone(),
                None => self.prefix.trim_end_matches('.').into(),
            });
            for path in pod
                .value_paths
                .iter_mut()
                .flat_map(|paths| &mut paths.by_field)
                .filter_map(|(_, path)| path.as_mut())
            {
                *path = self.path_from_top(path);
            }
        }
        pods
    }

    pub fn path_from_top(&self, path: &str) -> String {
        format!(
            "{}{path}",
            if path.starts_with("global.") {
                ""
            } else {
                &self.prefix
            }
        )
    }

    /// An exact entry takes the place of the assumed pods that it explains. Any other only adds to them.
    fn apply_entry(
        &self,
        known: &KnownChart,
        pods: &mut Vec<Workload>,
        subject: &Arc<Subject>,
        span: Span,
        reader: &mut Reader<'_>,
    ) {
        let assumed: HashSet<Span> = pods.iter().map(|pod| pod.spans.spec.key).collect();
        let mut explained: HashSet<Span> = self
            .unread()
            .iter()
            .map(|(_, entry)| entry.key_span)
            .collect();
        let strangers = self.sections_with_other_tolerations(known, &explained);
        let (mut unsettled, mut of_entry) = (HashSet::<Span>::default(), Vec::new());
        for pod in known.map.pods.iter().filter(|_| self.layers == Layers::All) {
            let given: Vec<Span> = pod
                .paths()
                .filter_map(|path| entry_at(&self.values, path))
                .map(|entry| entry.key_span)
                .collect();
            let is_skipped = (pod.has(PodTrait::Hook) && self.skips_hooks)
                || (pod.has(PodTrait::Test) && !self.runs_tests);
            let is_open = pod.has(PodTrait::Open)
                || strangers
                    .iter()
                    .any(|section| pod.paths().any(|path| path.starts_with(section.as_str())));
            match known
                .is_on(pod, &self.values)
                .min(if is_open { Fit::Maybe } else { Fit::Yes })
            {
                Fit::Maybe => {
                    unsettled.extend(&given);
                    pods.iter_mut()
                        .filter(|own| known.is_exact && given.contains(&own.spans.spec.key))
                        .for_each(|own| allow_for(pod, own));
                }
                Fit::Yes
                    if !is_skipped
                        && (known.is_exact || !given.iter().any(|span| assumed.contains(span))) =>
                {
                    of_entry.push(known.workload(pod, &self.values, subject, span, reader));
                }
                _ => {}
            }
            explained.extend(given);
        }
        let disabled: HashSet<Span> = self
            .written()
            .iter()
            .filter(|(path, _)| known.is_disabled(path, &self.values))
            .map(|(_, entry)| entry.key_span)
            .collect();
        pods.retain(|pod| {
            !known.is_exact || self.layers != Layers::All || !disabled.contains(&pod.spans.spec.key)
        });
        pods.retain(|pod| {
            !known.is_exact
                || !explained.contains(&pod.spans.spec.key)
                || unsettled.contains(&pod.spans.spec.key)
        });
        pods.extend(of_entry);
    }

    /// Those with a key such as `tolerateAllTaints`, of which the entry does not say what it does. Each ends with a dot.
    fn sections_with_other_tolerations(
        &self,
        known: &KnownChart,
        unread: &HashSet<Span>,
    ) -> Vec<String> {
        let entries = entries_named(&self.values, |key| {
            key.to_ascii_lowercase().contains("tolerat")
        })
        .into_iter();
        let with_section = entries.map(|(path, entry)| {
            (
                path.iter().map(|key| format!("{key}.")).collect::<String>(),
                entry,
            )
        });
        let is_listed = |section: &str, entry: &Entry| {
            known
                .map
                .pods
                .iter()
                .flat_map(ChartPod::paths)
                .any(|path| path.strip_prefix(section) == Some(&entry.key))
        };
        with_section
            .filter(|(section, entry)| {
                !unread.contains(&entry.key_span) && !is_listed(section, entry)
            })
            .map(|(section, _)| section)
            .collect()
    }

    /// Each placement field, with its dotted path.
    pub fn written(&self) -> Vec<(String, &Entry)> {
        let entries =
            entries_named(&self.values, |key| PlacementField::of_key(key).is_some()).into_iter();
        entries
            .map(|(path, entry)| {
                (
                    [&path[..], std::slice::from_ref(&entry.key)]
                        .concat()
                        .join("."),
                    entry,
                )
            })
            .collect()
    }

    /// The placement that the chart's entry shows to be ignored. A parent may read what is under `global`.
    pub fn unread(&self) -> Vec<(String, &Entry)> {
        let Some(known) = &self.known else {
            return Vec::new();
        };
        let is_dropped = |path: &str| {
            self.layers == Layers::All && known.unmet_condition(path, &self.values).is_some()
        };
        let mut written = self.written();
        written.retain(|(path, entry)| {
            let only_unsets =
                entry.value.raw().is_none() && entry.value.children().all(Value::is_null);
            let is_nested = path
                .rsplit('.')
                .skip(1)
                .any(|key| PlacementField::of_key(key).is_some());
            is_checked_against_map(path)
                && !is_nested
                && !only_unsets
                && (known.map.ignores(path) || is_dropped(path))
                && !known.is_disabled(path, &self.values)
                && (self.prefix.is_empty() || !path.starts_with("global."))
        });
        written
    }
}

/// An assumed pod keeps what is sure of the entry's pod that it stands for.
fn allow_for(pod: &ChartPod, assumed: &mut Workload) {
    assumed.is_daemon |= pod.has(PodTrait::Daemon);
    if pod.defaults.contains_key("tolerations")
        && let Completeness::Assumed { has_all_values } = &mut assumed.role
    {
        *has_all_values = false;
    }
}
