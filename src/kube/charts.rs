//! What a chart does with its values: the entries of `rules/charts.yaml` and of `known-charts` in the config.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::workload::{NodeAgent, ValuePaths};

/// The section of the values that is their top.
pub const TOP: &str = ".";
/// Between the paths whose values a chart puts together.
pub const AND: &str = " + ";
const OR: &str = " | ";

/// A chart's pods and the values that place them, as `taintlint matrix CHART --format yaml` prints them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ChartMap {
    pub name: String,
    /// The addresses under which it is published. With none, its name is enough.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repositories: Vec<String>,
    /// The versions that this was read from. It is taken to hold between them.
    pub versions: Vec<String>,
    /// The default of each value that a pod depends on, unless that is false or empty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub switches: BTreeMap<String, String>,
    /// The maps of the values in which the chart reads no placement but what is listed here. `.` is the top.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<String>,
    /// The placement in those maps that the chart reads, and gives to none of `pods`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_values: Vec<String>,
    /// The components with placement that are off unless their `enabled` is set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled: Vec<String>,
    /// The other keys at the top that may hold a map. If this is given, the chart reads none besides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_keys: Option<Vec<String>>,
    /// The templates with pods that could not be turned on, and so are not among `pods`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unrendered: Vec<String>,
    pub pods: Vec<ChartPod>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ChartPod {
    pub kind: String,
    /// Without the name of the release.
    pub name: String,
    pub template: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<PodTrait>,
    /// Each must hold for the pod to exist: `a.enabled`, `!a.external`, `mode=agent`, `mode!=agent`, or several with ` | ` between them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<String>,
    /// If one of these values is changed, it is unknown whether the pod exists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    /// The paths of the values that set this field, of which the first that is set counts. Those with ` + ` between them are put together.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<String>,
    /// As `tolerations`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub node_selector: Vec<String>,
    /// As `tolerations`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affinity: Vec<String>,
    /// The placement fields of its spec when no value sets them.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub defaults: Map<String, Json>,
    /// What stays in those fields when a value sets them.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub kept: Map<String, Json>,
    /// What it does for the nodes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<BTreeMap<String, String>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PodTrait {
    /// One pod for each node.
    Daemon,
    Hook,
    /// A hook that only `helm test` runs.
    Test,
    /// It has the host's network or a system priority.
    System,
    /// Values that are not listed may place it too, so it gets no verdict.
    Open,
}

/// One alternative of a condition in `when`.
#[derive(Clone, PartialEq)]
pub struct Switch {
    pub path: String,
    /// What the value is compared with. Without it, the value is tested for being set.
    pub text: Option<String>,
    pub is_negated: bool,
}

impl Switch {
    pub fn all_in(condition: &str) -> impl Iterator<Item = Self> {
        condition.split(OR).map(|written| {
            let (path, text) = written
                .split_once('=')
                .map_or((written, None), |(path, text)| {
                    (path, Some(text.to_owned()))
                });
            Self {
                path: path.trim_matches('!').to_owned(),
                text,
                is_negated: path.contains('!'),
            }
        })
    }

    pub fn condition(alternatives: &[Self]) -> String {
        let written = alternatives.iter().map(|switch| {
            let not = if switch.is_negated { "!" } else { "" };
            switch
                .text
                .as_ref()
                .map_or(format!("{not}{}", switch.path), |text| {
                    format!("{}{not}={text}", switch.path)
                })
        });
        written.collect::<Vec<_>>().join(OR)
    }

    /// `setting` is empty for a value that a template takes for false.
    pub fn holds_for(&self, setting: &str) -> bool {
        self.text
            .as_ref()
            .map_or(!setting.is_empty(), |text| text == setting)
            != self.is_negated
    }
}

impl ChartPod {
    pub fn has(&self, wanted: PodTrait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Each field of a pod spec, with the paths that set it.
    pub fn fields(&self) -> [(&'static str, &[String]); 3] {
        [
            ("tolerations", &self.tolerations),
            ("nodeSelector", &self.node_selector),
            ("affinity", &self.affinity),
        ]
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.fields()
            .into_iter()
            .flat_map(|(_, groups)| groups)
            .flat_map(|group| group.split(AND))
    }

    pub fn value_paths(&self) -> ValuePaths {
        let first = |(field, groups): (&'static str, &[String])| {
            (
                field,
                groups
                    .first()
                    .and_then(|group| group.split(AND).next())
                    .map(str::to_owned),
            )
        };
        ValuePaths {
            template: self.template.clone(),
            by_field: self.fields().map(first),
            replaced_tolerations: self
                .defaults
                .get("tolerations")
                .filter(|_| !self.kept.contains_key("tolerations"))
                .cloned(),
        }
    }

    pub fn agents(&self) -> Vec<NodeAgent> {
        self.services
            .iter()
            .flatten()
            .filter_map(|(job, name)| NodeAgent::of_job(job, name))
            .collect()
    }
}

impl ChartMap {
    /// Whether the chart is known not to read placement at this path.
    pub fn ignores(&self, path: &str) -> bool {
        let section = path.rsplit_once('.').map_or(TOP, |(section, _)| section);
        let top = path.split('.').next();
        let is_foreign = self.other_keys.as_ref().is_some_and(|others| {
            others
                .iter()
                .chain(&self.sections)
                .map(String::as_str)
                .chain(self.read_paths())
                .all(|own| own.split('.').next() != top)
        });
        is_foreign
            || (self.sections.iter().any(|own| own == section)
                && self.read_paths().all(|own| own != path))
    }

    pub fn read_paths(&self) -> impl Iterator<Item = &str> {
        self.pods
            .iter()
            .flat_map(ChartPod::paths)
            .chain(self.other_values.iter().map(String::as_str))
    }

    pub fn is_published_at(&self, address: Option<&str>) -> bool {
        let bare = |address: &str| {
            address
                .rsplit("://")
                .next()
                .unwrap_or(address)
                .trim_end_matches('/')
                .to_ascii_lowercase()
        };
        self.repositories.is_empty()
            || address.is_some_and(|address| {
                self.repositories
                    .iter()
                    .any(|own| bare(own) == bare(address))
            })
    }

    /// Patch releases count with their minor one. A range counts by the numbers that it starts with, and no version is the newest.
    pub fn covers(&self, version: &str) -> bool {
        let wanted = major_and_minor(version);
        let read = || {
            self.versions.iter().map(|own| {
                major_and_minor(own)
                    .into_iter()
                    .take(wanted.len())
                    .collect::<Vec<_>>()
            })
        };
        let has_no_top = version.starts_with('>') && !version.contains('<');
        let is_among_them =
            read().any(|own| own >= wanted) && (has_no_top || read().any(|own| own <= wanted));
        // A variable, as in `--version "v$VERSION"`, may stand for any version.
        let is_variable = wanted.is_empty() && version.contains(['$', '{']);
        self.versions.is_empty() || (is_among_them && !is_variable)
    }
}

fn major_and_minor(version: &str) -> Vec<u64> {
    let numbers = version
        .trim_start_matches(['v', '^', '~', '>', '=', ' '])
        .split(['.', ' ', '-']);
    numbers
        .map_while(|number| number.parse().ok())
        .take(2)
        .collect()
}

const TABLE: &str = include_str!("../../rules/charts.yaml");

/// The built-in entries with this name, the newest first. A run needs few, so each is parsed when it is asked for.
pub fn built_in(name: &str) -> impl Iterator<Item = &'static ChartMap> {
    static ENTRIES: LazyLock<Vec<(&str, OnceLock<ChartMap>)>> = LazyLock::new(|| {
        TABLE
            .split("\n- name: ")
            .skip(1)
            .map(|text| (text, OnceLock::new()))
            .collect()
    });
    let named = ENTRIES
        .iter()
        .filter(move |(text, _)| text.lines().next() == Some(name));
    named.map(|(text, entry)| {
        entry.get_or_init(|| {
            yaml_serde::from_str(&format!("  name: {text}")).expect("rules/charts.yaml is valid")
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_by_its_name_and_says_where_it_is_from() {
        let all: Vec<ChartMap> = yaml_serde::from_str(TABLE).unwrap();
        for entry in &all {
            assert!(built_in(&entry.name).any(|found| found.versions == entry.versions));
            assert!(
                !entry.versions.is_empty() && !entry.repositories.is_empty(),
                "{}",
                entry.name
            );
        }
        assert!(
            all.iter()
                .map(|entry| &entry.name)
                .collect::<std::collections::BTreeSet<_>>()
                .len()
                >= 60
        );
    }

    #[test]
    fn an_entry_covers_the_versions_between_its_own() {
        let entry = ChartMap {
            versions: vec!["1.4.2".into(), "v2.1.0".into()],
            ..ChartMap::default()
        };
        for (version, is_covered) in [
            ("1.4.0", true),
            ("v2.1.9", true),
            ("1.x", true),
            ("", true),
            (">=1.0.0", true),
            ("1.3.9", false),
            ("2.2.0", false),
            ("3.x", false),
        ] {
            assert_eq!(entry.covers(version), is_covered, "{version}");
        }
    }
}
