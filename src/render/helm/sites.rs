//! The places in a chart that print a workload, and the values that turn each on.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::chart::Chart;
use super::conditions::{Conditions, KindLine, kind_lines};
use super::template_scan::Definitions;
use crate::base::CollectMap;
use crate::facts::Kinds;
use crate::facts::kinds::built_in_named;
use crate::files::paths;
use crate::kube::charts::{ChartPod, Switch};
use crate::syntax::Value;

/// Values that are set on top of all others, by their dotted paths.
pub type Settings = BTreeMap<String, Json>;

pub struct Site {
    /// Its path in the top chart, as Helm names it.
    pub template: String,
    /// `None` if it is computed.
    pub kind: Option<String>,
    conditions: Conditions,
}

/// The value as a condition sees it: empty if a template takes it for false.
pub fn setting_of(value: &Value) -> String {
    match value.raw() {
        _ if value.is_empty() || value.as_bool() == Some(false) || value.as_count() == Some(0) => {
            String::new()
        }
        Some(text) if value.as_bool().is_none() => text.to_owned(),
        _ => true.to_string(),
    }
}

fn setting_at(path: &str, settings: &Settings, values: &Value) -> String {
    match settings.get(path) {
        Some(Json::String(text)) => text.clone(),
        Some(Json::Bool(true)) => true.to_string(),
        Some(_) => String::new(),
        None => values.at(path).map(setting_of).unwrap_or_default(),
    }
}

pub fn all_in(chart: &Chart, values: &Value, kinds: &Kinds) -> Vec<Site> {
    let definitions = Definitions::of(chart);
    let mut sites = Vec::new();
    for part in chart.parts() {
        for file in part.chart.templates.iter().filter(|file| {
            !paths::file_name(&file.path).starts_with('_') && !file.path.ends_with("NOTES.txt")
        }) {
            for KindLine {
                kind,
                kind_value,
                mut conditions,
            } in kind_lines(&file.text, &definitions)
            {
                for switch in conditions.all.iter_mut().flatten() {
                    switch.path = part.path_from_top(&switch.path);
                }
                conditions.depends_on = conditions
                    .depends_on
                    .iter()
                    .map(|path| part.path_from_top(path))
                    .collect();
                // A section of the defaults is always there, and so is a subchart whose condition nothing sets.
                conditions.all.retain(|any| {
                    !any.iter().any(|switch| {
                        !switch.is_negated
                            && values
                                .at(&switch.path)
                                .is_some_and(|own| !own.entries().is_empty())
                    })
                });
                for path in &part.conditions {
                    match values.at(path).and_then(Value::as_bool) {
                        Some(_) => conditions.all.insert(
                            0,
                            vec![Switch {
                                path: path.clone(),
                                text: None,
                                is_negated: false,
                            }],
                        ),
                        None => drop(conditions.depends_on.insert(path.clone())),
                    }
                }
                let site = |kind: Option<String>, conditions| Site {
                    template: part.template_name(file),
                    kind,
                    conditions,
                };
                let Some(path) = kind_value.map(|path| part.path_from_top(&path)) else {
                    sites.extend(
                        kind.as_ref()
                            .is_none_or(|kind| kinds.has_kind_in(kind, &file.text))
                            .then(|| site(kind, conditions)),
                    );
                    continue;
                };
                let Some(default) = values.text_at(&path).and_then(built_in_named) else {
                    continue;
                };
                for kind in [default].into_iter().chain(
                    ["Deployment", "DaemonSet"]
                        .into_iter()
                        .filter(|other| *other != default),
                ) {
                    let mut conditions = conditions.clone();
                    conditions.all.push(vec![Switch {
                        path: path.clone(),
                        text: Some(kind.to_owned()),
                        is_negated: false,
                    }]);
                    sites.push(site(Some(kind.to_owned()), conditions));
                }
            }
        }
    }
    sites
}

impl Site {
    pub fn is_on(&self, settings: &Settings, values: &Value) -> bool {
        self.conditions.all.iter().all(|any| {
            any.iter()
                .any(|switch| switch.holds_for(&setting_at(&switch.path, settings, values)))
        })
    }

    pub fn describe(&self, pod: &mut ChartPod) {
        for condition in self.conditions.all.iter().map(|any| Switch::condition(any)) {
            pod.when
                .extend((!pod.when.contains(&condition)).then_some(condition));
        }
        pod.depends_on = self.conditions.depends_on.iter().cloned().collect();
    }
}

/// A value under which the switch holds, unless that would have to be a list, a map or any text but one.
fn flipped(switch: &Switch, values: &Value) -> Option<Json> {
    let default = values.at(&switch.path).filter(|default| !default.is_null());
    match (&switch.text, switch.is_negated) {
        (Some(text), false) => Some(text.as_str().into()),
        (None, _) if default.is_none_or(|default| default.as_bool().is_some()) => {
            Some((!switch.is_negated).into())
        }
        (None, is_negated) if default?.text().is_some() => {
            Some(if is_negated { "" } else { "example" }.into())
        }
        _ => None,
    }
}

/// The values that turn all of these sites on, if they do not contradict each other.
pub fn settings_for(members: &[usize], sites: &[Site], values: &Value) -> Option<Settings> {
    let mut settings = Settings::new();
    for any in members
        .iter()
        .flat_map(|&member| &sites[member].conditions.all)
    {
        if !any
            .iter()
            .any(|switch| switch.holds_for(&setting_at(&switch.path, &settings, values)))
        {
            let (path, value) = any
                .iter()
                .find_map(|switch| Some((switch.path.clone(), flipped(switch, values)?)))?;
            settings.insert(path, value);
        }
    }
    (!settings.is_empty()
        && members
            .iter()
            .all(|&member| sites[member].is_on(&settings, values)))
    .then_some(settings)
}

/// Groups of sites that one render can turn on together, the first group last.
pub fn variants(off: &[usize], sites: &[Site], values: &Value) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &site in off
        .iter()
        .filter(|&&site| settings_for(&[site], sites, values).is_some())
    {
        match groups
            .iter_mut()
            .find(|group| settings_for(&[&group[..], &[site]].concat(), sites, values).is_some())
        {
            Some(group) => group.push(site),
            None => groups.push(vec![site]),
        }
    }
    groups.reverse();
    groups
}

/// The setting of each value that the pods depend on. One that the user gave may be secret, so it shows only as set.
pub fn defaults_of(pods: &[ChartPod], values: &Value, chart: &Chart) -> BTreeMap<String, String> {
    let switches: Vec<Switch> = pods
        .iter()
        .flat_map(|pod| &pod.when)
        .flat_map(|condition| Switch::all_in(condition))
        .collect();
    let defaults = chart.defaults();
    let shown = |path: &String| {
        let setting = values
            .at(path)
            .map(setting_of)
            .filter(|setting| !setting.is_empty())?;
        let is_compared = switches
            .iter()
            .any(|switch| switch.path == *path && switch.text.as_ref() == Some(&setting));
        let is_plain_default = setting.len() < 40
            && defaults
                .at(path)
                .is_some_and(|default| setting_of(default) == setting);
        Some((
            path.clone(),
            if is_compared || is_plain_default {
                setting
            } else {
                true.to_string()
            },
        ))
    };
    switches
        .iter()
        .map(|switch| &switch.path)
        .chain(pods.iter().flat_map(|pod| &pod.depends_on))
        .filter_map(shown)
        .collect_map()
}
