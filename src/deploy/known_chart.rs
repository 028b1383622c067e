//! The pods of a release whose chart is not at hand but is known, from the chart's entry and the release's values.

use std::sync::Arc;

use serde_json::{Map as JsonMap, Value as Json};

use crate::base::{Span, Subject};
use crate::config::Config;
use crate::facts::Reader;
use crate::facts::placements::shapes::{filled_in, parsed};
use crate::facts::pod::placement::read_placement;
use crate::facts::pod::requests::pod_requests;
use crate::kube::charts::{self, AND, ChartMap, ChartPod, PodTrait, Switch};
use crate::kube::spellings::KeyRole;
use crate::kube::{Basis, Field, Fit, PodSpans, Workload};
use crate::render::helm::{self, RemoteChart};
use crate::syntax::{Entry, Map, Region, Value, yaml};

#[derive(Clone, Default)]
pub struct KnownChart {
    pub map: Arc<ChartMap>,
    /// The version that the release asks for.
    pub version: String,
    /// The release takes it from an address under which it is published.
    pub has_address: bool,
    /// The entry is for this address and version, and not only for the name.
    pub is_exact: bool,
}

impl KnownChart {
    /// The config's entries come before the built-in ones.
    pub fn find(names: &[&str], remote: Option<&RemoteChart>, config: &Config) -> Option<Self> {
        let name = remote
            .map(|remote| remote.name.as_str())
            .or(names.first().copied())?
            .rsplit('/')
            .next()?;
        let own = config
            .settings
            .known_charts
            .iter()
            .filter(|map| map.name == name);
        let maps: Vec<&ChartMap> = own
            .chain(charts::built_in(name).collect::<Vec<&ChartMap>>())
            .collect();
        let covers = |map: &&ChartMap| map.covers(remote.map_or("", |remote| &remote.version));
        let is_published_there =
            |map: &&ChartMap| map.is_published_at(remote.map(|remote| remote.repository.as_str()));
        let exact = maps.iter().copied().filter(covers).find(is_published_there);
        let map = exact
            .or(maps.iter().copied().find(covers))
            .or(maps.first().copied())?;
        let has_address = maps.iter().any(is_published_there);
        let mut map = map.clone();
        // The versions of a copy elsewhere may count otherwise, so it has only the pods that every version has.
        map.pods.retain(|pod| {
            has_address
                || maps
                    .iter()
                    .all(|other| other.pods.iter().any(|own| own.name == pod.name))
        });
        Some(Self {
            map: Arc::new(map),
            version: remote
                .map(|remote| remote.version.clone())
                .unwrap_or_default(),
            has_address,
            is_exact: exact.is_some(),
        })
    }

    /// `None` if the value is unknown.
    fn setting(&self, path: &str, values: &Value) -> Option<String> {
        match entry_at(values, path) {
            Some(entry) => (!entry.value.is_unknown()).then(|| helm::setting_of(&entry.value)),
            None => Some(self.map.switches.get(path).cloned().unwrap_or_default()),
        }
    }

    fn holds(&self, condition: &str, values: &Value) -> Fit {
        Fit::any(Switch::all_in(condition).map(|switch| {
            self.setting(&switch.path, values)
                .map_or(Fit::Maybe, |setting| switch.holds_for(&setting).into())
        }))
    }

    /// Whether the values turn the pod on.
    pub fn is_on(&self, pod: &ChartPod, values: &Value) -> Fit {
        let is_unchanged = |path: &String| {
            let default = self.map.switches.get(path).cloned().unwrap_or_default();
            self.setting(path, values) == Some(default)
                && values
                    .at(path)
                    .is_none_or(|own| own.raw().is_some() || own.is_empty())
        };
        // A template may come to its condition in a way that the entry does not show.
        let is_switched_off = pod
            .paths()
            .next()
            .is_some_and(|path| self.is_disabled(path, values));
        let limit = if pod.depends_on.iter().all(is_unchanged) && !is_switched_off {
            Fit::Yes
        } else {
            Fit::Maybe
        };
        Fit::all(
            pod.when
                .iter()
                .map(|condition| self.holds(condition, values)),
        )
        .min(limit)
    }

    /// Whether the path lies in a component that is switched off by a key of its own, such as `enabled`.
    pub fn is_disabled(&self, path: &str, values: &Value) -> bool {
        let mut sections = path.match_indices('.').map(|(end, _)| &path[..end]);
        let is_own_switch = |condition: &&String, section: &str| {
            condition.rsplit_once('.').is_some_and(|(holder, key)| {
                holder == section && KeyRole::ComponentSwitch.is_of(key)
            })
        };
        sections.any(|section| {
            let mut switches = self
                .map
                .pods
                .iter()
                .flat_map(|pod| &pod.when)
                .filter(|condition| is_own_switch(condition, section));
            let own = values.at(&format!("{section}.enabled"));
            own.map_or(self.map.disabled.iter().any(|off| off == section), |own| {
                own.as_bool() == Some(false)
            }) || switches.any(|condition| self.holds(condition, values) == Fit::No)
        })
    }

    /// The condition that fails, if every pod which takes this value is off.
    pub fn unmet_condition(&self, path: &str, values: &Value) -> Option<&str> {
        let mut users = self
            .map
            .pods
            .iter()
            .filter(|pod| pod.paths().any(|own| own == path));
        let unmet = |pod: &'_ ChartPod| {
            pod.when
                .iter()
                .position(|condition| self.holds(condition, values) == Fit::No)
        };
        let first = users.next()?;
        Some(first.when[unmet(first)?].as_str()).filter(|_| users.all(|pod| unmet(pod).is_some()))
    }

    /// `span` is that of the release, which stands for what the chart itself gives.
    pub fn workload(
        &self,
        pod: &ChartPod,
        values: &Value,
        subject: &Arc<Subject>,
        span: Span,
        reader: &mut Reader<'_>,
    ) -> Workload {
        let [tolerations, selector, affinity] = pod
            .fields()
            .map(|(field, groups)| FieldValues::of(field, groups, pod, values, span));
        let blank = Value::map(span, Map::default());
        let merged = |field: &FieldValues<'_>| {
            field
                .given
                .iter()
                .map(|entry| parsed(&entry.value))
                .fold(field.own.clone().unwrap_or(blank.clone()), |all, given| {
                    helm::merge(&all, &given)
                })
        };
        let mut placement = read_placement(
            reader,
            &Value::record(
                span,
                [
                    ("nodeSelector", merged(&selector)),
                    ("affinity", node_affinity(&merged(&affinity))),
                ],
            ),
        );
        let mut read = |list: Value| {
            read_placement(
                reader,
                &Value::record(span, [("tolerations", filled_in(&list))]),
            )
            .tolerations
        };
        placement.tolerations = tolerations
            .given
            .iter()
            .flat_map(|entry| read(parsed(&entry.value)))
            .collect();
        placement.default_tolerations = tolerations.own.clone().map(read).unwrap_or_default();
        let section = pod.paths().next().map(|path| {
            path.rsplit_once('.')
                .map_or(Some(values), |(section, _)| values.at(section))
        });
        // The top of the values, and a section that several pods share, may have the resources of another.
        let is_own_section = self
            .map
            .pods
            .iter()
            .filter(|other| other.paths().next() == pod.paths().next())
            .count()
            == 1;
        placement.requests = section
            .flatten()
            .filter(|_| is_own_section)
            .map(pod_requests)
            .unwrap_or_default();
        let field = |field: &FieldValues<'_>| {
            field.given.first().map(|entry| Field {
                key: entry.key_span,
                value: entry.value.span,
            })
        };
        let spec = field(&selector)
            .or(field(&affinity))
            .or(field(&tolerations))
            .unwrap_or(PodSpans::at(span).spec);
        Workload {
            subject: subject.clone(),
            part: Some(format!("{} {}", pod.kind, pod.name).into()),
            basis: Basis::KnownChart {
                is_exact: self.is_exact,
            },
            is_daemon: pod.has(PodTrait::Daemon),
            is_hook: pod.has(PodTrait::Hook),
            is_system: pod.has(PodTrait::System),
            services: pod.agents(),
            value_paths: Some(Box::new(pod.value_paths())),
            spans: PodSpans {
                spec,
                tolerations: field(&tolerations),
                node_selector: field(&selector),
                ..PodSpans::default()
            },
            placement,
            ..Workload::default()
        }
    }
}

pub fn entry_at<'v>(values: &'v Value, path: &str) -> Option<&'v Entry> {
    match path.rsplit_once('.') {
        Some((section, key)) => values.at(section)?.entry(key),
        None => values.entry(path),
    }
}

/// Whom pod affinity matches, only a render shows.
fn node_affinity(affinity: &Value) -> Value {
    if affinity.is_map() {
        affinity.without("podAffinity").without("podAntiAffinity")
    } else {
        affinity.clone()
    }
}

/// What one field of a pod's spec is made of.
struct FieldValues<'v> {
    given: Vec<&'v Entry>,
    /// What the chart itself puts there.
    own: Option<Value>,
}

impl<'v> FieldValues<'v> {
    fn of(field: &str, groups: &[String], pod: &ChartPod, values: &'v Value, span: Span) -> Self {
        let written = |group: &String| {
            group
                .split(AND)
                .filter_map(|path| entry_at(values, path))
                .collect::<Vec<_>>()
        };
        let mut given = groups.iter().map(written).map(|mut entries| {
            entries.retain(|entry| !entry.value.is_empty());
            entries
        });
        let given = given
            .find(|entries| !entries.is_empty())
            .unwrap_or_default();
        // Helm merges an empty map into the default, and lets a null or a list replace it.
        let emptied = groups
            .iter()
            .flat_map(written)
            .find(|entry| entry.value.is_empty() && !entry.value.is_map());
        let own: &JsonMap<String, Json> = if given.is_empty() && emptied.is_none() {
            &pod.defaults
        } else {
            &pod.kept
        };
        let is_unset = emptied.is_some() && field != "tolerations";
        let own = own
            .get(field)
            .filter(|_| !is_unset)
            .and_then(|own| yaml::parse_first(Region::pinned(&own.to_string(), span)).ok()?);
        Self { given, own }
    }
}
