//! Maps a chart: renders it with a marker in each value that may hold placement, and sees which pod gets which.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use tiny_sort::stable::sort_by_key;

use super::chart::{self, Chart};
use super::job::HelmJob;
use super::sites::{self, Settings, Site};
use super::template_scan::{Definitions, Mentions};
use super::values::{leaves, marker};
use super::{markers, templates};
use crate::base::{CollectMap, Origin};
use crate::facts::{ReadOptions, TargetNamespace, read_rendered};
use crate::files::Workspace;
use crate::kube::charts::{AND, ChartMap, ChartPod, PodTrait, TOP};
use crate::kube::spellings::{KeyRole, PlacementField};
use crate::kube::{Completeness, Workload};
use crate::render::helm::UNNAMED_RELEASE;
use crate::render::runner::Runner;
use crate::syntax::Value;

/// How often other values are tried, to turn on the templates that are off.
const MAX_VARIANTS: usize = 12;
const FIELDS: [(&str, PlacementField); 3] = [
    ("tolerations", PlacementField::Tolerations),
    ("nodeSelector", PlacementField::NodeSelector),
    ("affinity", PlacementField::Affinity),
];

pub struct Mapper<'a> {
    job: HelmJob,
    chart: Chart,
    values: Value,
    mentions: Mentions,
    candidates: Vec<Candidate>,
    options: &'a ReadOptions,
    runner: &'a Runner,
    workspace: &'a Workspace,
}

/// A value that may hold placement. Its position is the number of its marker.
struct Candidate {
    path: String,
    field: PlacementField,
    /// Neither the defaults nor a template has it. It is tried since users would expect it there.
    is_tried: bool,
}

#[derive(Default)]
struct Output {
    pods: Vec<Workload>,
    /// The numbers of the markers in any object.
    reached: BTreeSet<usize>,
}

/// What the renders with one set of switches show.
#[derive(Default)]
struct Survey {
    pods: Vec<(Workload, ChartPod)>,
    reached: BTreeSet<usize>,
    has_tried_all: bool,
}

fn section_of(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(section, _)| section)
}

/// Names may be random, so the template and the kind decide where those leave no doubt.
fn counterpart<'w, T>(
    pod: &Workload,
    others: &'w [T],
    workload_of: fn(&T) -> &Workload,
) -> Option<&'w T> {
    let mut alike = others.iter().filter(|other| {
        let other = workload_of(other);
        other.subject.template == pod.subject.template
            && other.subject.kind == pod.subject.kind
            && other.part == pod.part
    });
    alike
        .clone()
        .find(|other| workload_of(other).subject.name == pod.subject.name)
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

impl<'a> Mapper<'a> {
    pub fn new(
        job: &HelmJob,
        options: &'a ReadOptions,
        runner: &'a Runner,
        workspace: &'a Workspace,
    ) -> Self {
        let chart = job.load_chart(workspace);
        let mut mapper = Self {
            values: job.effective_values(&chart, workspace),
            mentions: Mentions::of(&chart),
            candidates: Vec::new(),
            job: job.clone(),
            chart,
            options,
            runner,
            workspace,
        };
        mapper.candidates = mapper.candidates();
        mapper
    }

    /// The placement values that the defaults or a template has.
    fn named_paths(&self) -> BTreeSet<String> {
        let defaults = self.chart.defaults();
        let of_defaults = leaves(&defaults).into_iter().map(|steps| {
            steps
                .iter()
                .map_while(|step| step.key().filter(|key| !key.contains('.')))
                .collect::<Vec<_>>()
                .join(".")
        });
        let up_to_field = |path: String| {
            let keys: Vec<&str> = path.split('.').collect();
            let last = keys.iter().position(|key| {
                PlacementField::of_key(key).is_some() && !key.starts_with("session")
            })?;
            Some(keys[..=last].join("."))
        };
        of_defaults
            .chain(self.mentions.all.iter().cloned())
            .filter_map(up_to_field)
            .collect()
    }

    /// The maps in which a user may well write placement, unless a template prints them whole.
    fn sections(&self, named: &BTreeSet<String>) -> BTreeSet<String> {
        let mut sections = BTreeSet::from([String::new(), "global".to_owned()]);
        for path in named {
            sections.extend(
                path.match_indices('.')
                    .map(|(end, _)| path[..end].to_owned()),
            );
        }
        sections.extend(
            self.chart
                .subcharts
                .iter()
                .map(|subchart| subchart.name.to_string()),
        );
        let is_open = |section: &String| {
            let is_map = section.is_empty() || self.values.at(section).is_none_or(Value::is_map);
            !is_map || (!section.is_empty() && self.mentions.whole.contains(section))
        };
        sections.retain(|section| !is_open(section));
        sections
    }

    fn candidates(&self) -> Vec<Candidate> {
        let named = self.named_paths();
        let field_of = |path: &String| {
            let key = path.rsplit('.').next()?;
            let field = PlacementField::of_key(key).filter(|field| {
                *field != PlacementField::Spread
                    && (*field != PlacementField::Affinity || key == "affinity")
            })?;
            let default = self.values.at(path).filter(|default| !default.is_null());
            let has_other_type = default.is_some_and(|default| {
                default.as_bool().is_some()
                    || default
                        .entries()
                        .iter()
                        .any(|entry| KeyRole::Switch.is_of(&entry.key))
            });
            (!has_other_type).then(|| Candidate {
                path: path.clone(),
                field,
                is_tried: false,
            })
        };
        let mut candidates: Vec<Candidate> = named.iter().filter_map(field_of).collect();
        for section in self.sections(&named) {
            let tried = FIELDS.map(|(key, field)| Candidate {
                path: format!("{section}.{key}")
                    .trim_start_matches('.')
                    .to_owned(),
                field,
                is_tried: true,
            });
            candidates.extend(
                tried
                    .into_iter()
                    .filter(|tried| !named.contains(&tried.path)),
            );
        }
        candidates
    }

    fn render(&self, settings: &Settings, marked: &[usize]) -> Option<Output> {
        let mut layer = json!({});
        for (path, setting) in settings {
            markers::set_at(&mut layer, path, setting.clone());
        }
        for &number in marked {
            let Candidate { path, field, .. } = &self.candidates[number];
            let sample = markers::sample(*field, number);
            // Some charts take YAML in a string.
            let is_text = self
                .values
                .at(path)
                .is_some_and(|default| default.text().is_some_and(|text| !text.is_empty()));
            markers::set_at(
                &mut layer,
                path,
                if is_text {
                    sample.to_string().into()
                } else {
                    sample
                },
            );
        }
        let bytes = self
            .runner
            .probe(Arc::new(self.job.with_markers(layer)), self.workspace)?;
        let text = markers::searchable(&bytes);
        let file = self
            .workspace
            .add(self.job.chart.join("Chart.yaml"), bytes, Origin::Derived);
        let facts = read_rendered(&file, true, &TargetNamespace::None, self.options);
        self.workspace.forget(&file);
        Some(Output {
            pods: facts
                .all::<Workload>()
                .filter(|pod| pod.role == Completeness::Whole)
                .cloned()
                .collect(),
            reached: marked
                .iter()
                .copied()
                .filter(|&number| text.contains(&marker(number)))
                .collect(),
        })
    }

    /// One render, unless the chart refuses some markers.
    fn survey(&self, settings: &Settings) -> Option<(Survey, Vec<usize>)> {
        let filters: [fn(&Candidate) -> bool; 3] = [
            |_| true,
            |own| !own.is_tried,
            |own| {
                !own.is_tried
                    && (own.path.ends_with("tolerations") || own.path.ends_with("nodeSelector"))
            },
        ];
        filters.iter().enumerate().find_map(|(attempt, is_marked)| {
            let marked: Vec<usize> = (0..self.candidates.len())
                .filter(|&number| is_marked(&self.candidates[number]))
                .collect();
            let output = self.render(settings, &marked)?;
            let mut survey = Survey {
                pods: output
                    .pods
                    .iter()
                    .map(|pod| (pod.clone(), self.described(pod)))
                    .collect(),
                has_tried_all: attempt == 0,
                ..Survey::default()
            };
            self.take_in(&mut survey, &output);
            self.drop_leaks(&mut survey, settings, &marked);
            self.mark_open_pods(&mut survey);
            Some((survey, marked))
        })
    }

    /// That no marker reaches a field shows nothing where the template takes a whole map, or tests another value first.
    fn mark_open_pods(&self, survey: &mut Survey) {
        let definitions = Definitions::of(&self.chart);
        for (workload, pod) in &mut survey.pods {
            let template = workload
                .subject
                .template
                .as_deref()
                .and_then(|source| self.chart.template(source));
            let may_be_set = |field: &str| {
                template.is_none_or(|file| {
                    templates::may_be_set(field, &definitions.with_included(&file.text))
                })
            };
            if pod
                .fields()
                .into_iter()
                .take(2)
                .any(|(field, groups)| groups.is_empty() && may_be_set(field))
            {
                pod.traits.push(PodTrait::Open);
            }
        }
    }

    /// Sprig's `merge` changes the map that it merges into, so through `global` one pod's marker can reach the next pod.
    fn drop_leaks(&self, survey: &mut Survey, settings: &Settings, marked: &[usize]) {
        let is_global = |path: &str| path.starts_with("global.");
        let may_have_leaked =
            |group: &String| group.split(AND).any(is_global) && group.split(AND).count() > 2;
        if !survey
            .pods
            .iter()
            .flat_map(|(_, pod)| &pod.node_selector)
            .any(may_have_leaked)
        {
            return;
        }
        let local: Vec<usize> = marked
            .iter()
            .copied()
            .filter(|&number| !is_global(&self.candidates[number].path))
            .collect();
        let Some(output) = self.render(settings, &local) else {
            return;
        };
        for (workload, pod) in &mut survey.pods {
            let Some((seen, group)) =
                counterpart(workload, &output.pods, |pod| pod).zip(pod.node_selector.first_mut())
            else {
                continue;
            };
            let [_, own, _] = markers::found_in(&seen.placement);
            let is_own = |path: &&str| {
                is_global(path)
                    || own
                        .iter()
                        .any(|&number| self.candidates[number].path == *path)
            };
            *group = group
                .split(AND)
                .filter(is_own)
                .collect::<Vec<_>>()
                .join(AND);
        }
    }

    fn described(&self, pod: &Workload) -> ChartPod {
        let release = self.job.release.as_deref().unwrap_or(UNNAMED_RELEASE);
        let name = pod.subject.name.replace(&format!("{release}-"), "");
        let traits = [
            (pod.is_daemon, PodTrait::Daemon),
            (pod.is_hook, PodTrait::Hook),
            (pod.is_system, PodTrait::System),
        ];
        let source = pod.subject.template.as_deref().unwrap_or_default();
        let names_test = |text: &&str| {
            text.lines()
                .any(|line| line.contains("helm.sh/hook") && line.contains("test"))
        };
        let is_test = pod.is_hook
            && self.chart.template(source).is_some_and(|file| {
                file.path.iter().any(|folder| folder == "tests") || names_test(&file.text.as_str())
            });
        ChartPod {
            kind: pod.subject.kind.to_string(),
            name: pod
                .part
                .as_ref()
                .map_or(name.clone(), |part| format!("{name} {part}")),
            template: source
                .split_once('/')
                .map_or(source, |(_, inside)| inside)
                .to_owned(),
            traits: traits
                .into_iter()
                .chain([(is_test, PodTrait::Test)])
                .filter_map(|(has, own)| has.then_some(own))
                .collect(),
            kept: markers::unmarked_fields(&pod.placement),
            services: pod
                .services
                .iter()
                .map(|agent| {
                    [(agent.job().to_owned(), agent.name().to_owned())]
                        .into_iter()
                        .collect_map()
                })
                .collect(),
            ..ChartPod::default()
        }
    }

    /// Adds the paths that a pod has not shown before, as its next choice.
    fn take_in(&self, survey: &mut Survey, output: &Output) {
        survey.reached.extend(&output.reached);
        for (workload, pod) in &mut survey.pods {
            let Some(seen) = counterpart(workload, &output.pods, |pod| pod) else {
                continue;
            };
            for (groups, numbers) in [
                &mut pod.tolerations,
                &mut pod.node_selector,
                &mut pod.affinity,
            ]
            .into_iter()
            .zip(markers::found_in(&seen.placement))
            {
                let mut paths: Vec<&str> = numbers
                    .iter()
                    .filter_map(|&number| Some(self.candidates.get(number)?.path.as_str()))
                    .collect();
                paths.retain(|path| {
                    groups
                        .iter()
                        .flat_map(|group| group.split(AND))
                        .all(|known| known != *path)
                });
                // The pod's own value comes before those that it shares.
                sort_by_key(&mut paths, |path| {
                    (
                        path.starts_with("global."),
                        std::cmp::Reverse(path.matches('.').count()),
                        *path,
                    )
                });
                paths.dedup();
                groups.extend((!paths.is_empty()).then(|| paths.join(AND)));
            }
        }
    }

    /// Also finds the values that count only while a pod's own are unset, and the defaults.
    fn full_survey(&self, settings: &Settings) -> Option<Survey> {
        let plain = self.render(settings, &[])?;
        let (mut survey, all) = self.survey(settings)?;
        let is_top = |path: &str| {
            self.chart
                .parts()
                .iter()
                .any(|part| part.prefix.trim_end_matches('.') == section_of(path))
        };
        // First the top of each chart, and then `global`, each with what no render has shown yet.
        for takes_global in [false, true] {
            let is_shared = |number: &usize| match &self.candidates[*number].path {
                path if path.starts_with("global.") => takes_global,
                path => !survey.reached.contains(number) || (!takes_global && is_top(path)),
            };
            let marked: Vec<usize> = all.iter().copied().filter(is_shared).collect();
            let may_show_more = marked.iter().any(|number| {
                survey.reached.contains(number) || !self.candidates[*number].is_tried
            });
            let hides_some = survey.reached.iter().any(|number| !marked.contains(number));
            if hides_some
                && may_show_more
                && let Some(output) = self.render(settings, &marked)
            {
                self.take_in(&mut survey, &output);
            }
        }
        survey.pods.retain_mut(|(workload, pod)| {
            let seen = counterpart(workload, &plain.pods, |pod| pod);
            pod.defaults = seen
                .map(|seen| markers::unmarked_fields(&seen.placement))
                .unwrap_or_default();
            let unset: Vec<&str> = pod
                .fields()
                .into_iter()
                .filter(|(_, groups)| groups.is_empty())
                .map(|(field, _)| field)
                .collect();
            pod.kept.retain(|field, _| !unset.contains(&field.as_str()));
            seen.is_some()
        });
        Some(survey)
    }

    /// The pods that the job's own values give, each with the first values that place it.
    pub fn pods(&self) -> Vec<(Workload, ChartPod)> {
        let Some((mut survey, _)) = self.survey(&Settings::new()) else {
            return Vec::new();
        };
        // The job's values may have replaced these, so no render of it shows them.
        let defaults = self.chart.defaults();
        for (_, pod) in &mut survey.pods {
            let paths = pod.value_paths();
            let default = paths.of("tolerations").and_then(|path| defaults.at(path));
            if let Some(list) = default.filter(|list| !list.items().is_empty()) {
                pod.defaults
                    .insert("tolerations".to_owned(), list.to_json());
            }
        }
        survey.pods
    }

    pub fn pod_among<'p>(
        workload: &Workload,
        pods: &'p [(Workload, ChartPod)],
    ) -> Option<&'p ChartPod> {
        counterpart(workload, pods, |(own, _)| own).map(|(_, pod)| pod)
    }

    /// The paths of this field that reach an object with the job's own values.
    pub fn paths_that_are_read(&self, key: &str) -> Vec<String> {
        let reached = self
            .survey(&Settings::new())
            .map(|(survey, _)| survey.reached);
        let is_read = |(number, own): &(usize, &Candidate)| {
            Some(own.field) == PlacementField::of_key(key)
                && reached
                    .as_ref()
                    .map_or(!own.is_tried, |reached| reached.contains(number))
        };
        self.candidates
            .iter()
            .enumerate()
            .filter(is_read)
            .map(|(_, own)| own.path.clone())
            .collect()
    }

    /// With the templates that the values switch off. `None` if the chart does not render.
    pub fn map(mut self) -> Option<ChartMap> {
        self.job.runs_tests = true;
        let sites = sites::all_in(&self.chart, &self.values, &self.options.kinds);
        let mut whole = Survey {
            has_tried_all: true,
            ..Survey::default()
        };
        let mut rendered = BTreeSet::new();
        self.add(
            &mut whole,
            self.full_survey(&Settings::new())?,
            &Settings::new(),
            &sites,
            &mut rendered,
        );
        let off: Vec<usize> = (0..sites.len())
            .filter(|position| !rendered.contains(position))
            .collect();
        let mut variants = sites::variants(&off, &sites, &self.values);
        for _ in 0..MAX_VARIANTS {
            let Some(mut members) = variants.pop() else {
                break;
            };
            let settings = sites::settings_for(&members, &sites, &self.values).unwrap_or_default();
            match self.full_survey(&settings) {
                Some(survey) => self.add(&mut whole, survey, &settings, &sites, &mut rendered),
                // One of them needs more values.
                None if members.len() > 1 => variants
                    .splice(0..0, [members.split_off(members.len() / 2), members])
                    .for_each(drop),
                None => {}
            }
        }
        let unrendered = sites.iter().filter(|site| {
            whole
                .pods
                .iter()
                .all(|(_, pod)| pod.template != site.template)
                && site.kind.is_some()
        });
        Some(self.finish(
            unrendered.map(|site| site.template.clone()).collect(),
            whole,
        ))
    }

    fn add(
        &self,
        whole: &mut Survey,
        survey: Survey,
        settings: &Settings,
        sites: &[Site],
        rendered: &mut BTreeSet<usize>,
    ) {
        whole.reached.extend(survey.reached);
        whole.has_tried_all &= survey.has_tried_all || !settings.is_empty();
        for (workload, mut pod) in survey.pods {
            let is_known = whole.pods.iter().any(|(_, known)| {
                (&known.template, &known.kind) == (&pod.template, &pod.kind)
                    && (known.name == pod.name
                        || !settings.is_empty() && known.paths().eq(pod.paths()))
            });
            let fits = |site: &&Site| {
                site.template == pod.template
                    && site.kind.as_ref().is_none_or(|kind| *kind == pod.kind)
                    && site.is_on(settings, &self.values)
            };
            let site = sites.iter().enumerate().find(|(_, site)| fits(site));
            // A pod that appears only now, though its conditions held before, has others that are not known.
            let is_explained = settings.is_empty()
                || site.is_some_and(|(_, site)| !site.is_on(&Settings::new(), &self.values));
            if is_known || !is_explained {
                continue;
            }
            if let Some((position, site)) = site {
                rendered.insert(position);
                site.describe(&mut pod);
            }
            whole.pods.push((workload, pod));
        }
    }

    fn other_keys(&self, sections: &BTreeSet<String>) -> Vec<String> {
        let mentioned = self
            .mentions
            .all
            .iter()
            .filter_map(|path| path.split('.').next());
        let mut keys: BTreeSet<&str> = mentioned
            .chain(self.values.entries().iter().map(|entry| entry.key.as_str()))
            .collect();
        let is_scalar = |key: &str| {
            self.values
                .get(key)
                .is_some_and(|value| value.raw().is_some() && !value.is_empty())
        };
        keys.retain(|key| {
            !key.is_empty()
                && !sections.contains(*key)
                && !is_scalar(key)
                && !is_checked_against_map(key)
        });
        keys.into_iter().map(str::to_owned).collect()
    }

    fn finish(&self, unrendered: BTreeSet<String>, whole: Survey) -> ChartMap {
        let about = chart::parse_file(&self.job.chart.join("Chart.yaml"), self.workspace);
        let field = |name| {
            about
                .as_ref()
                .and_then(|about| about.field_text(name))
                .unwrap_or_default()
                .to_owned()
        };
        let pods: Vec<ChartPod> = whole.pods.into_iter().map(|(_, pod)| pod).collect();
        let named = self.named_paths();
        let mut sections = self.sections(&named);
        let is_disabled = |section: &&String| {
            self.values
                .at(&format!("{section}.enabled"))
                .and_then(Value::as_bool)
                == Some(false)
        };
        let disabled = sections
            .iter()
            .filter(is_disabled)
            .filter(|section| {
                pods.iter()
                    .all(|pod| !pod.when.contains(&format!("{section}.enabled")))
            })
            .cloned()
            .collect();
        // No marker was tried in these, so only the templates can show that they are closed.
        let others = self.values.entries().iter().filter(|entry| {
            !entry.value.entries().is_empty()
                && !entry.key.contains('.')
                && !self.mentions.passes_on(&entry.key)
        });
        sections.extend(
            others
                .filter(|entry| PlacementField::of_key(&entry.key).is_none())
                .map(|entry| entry.key.to_string()),
        );
        let missing = self.job.missing_dependencies(self.workspace);
        sections.retain(|section| {
            let is_of_missing = missing.iter().any(|dependency| {
                section == "global"
                    || format!("{section}.").starts_with(&format!("{}.", dependency.path()))
            });
            !is_of_missing
                && (!self.mentions.passes_on(section)
                    || (unrendered.is_empty() && whole.has_tried_all))
        });
        let is_mentioned = |path: &String| {
            self.mentions
                .all
                .range(path.clone()..)
                .next()
                .is_some_and(|next| next.starts_with(path))
        };
        let is_unmarked = |path: &String| {
            self.candidates.iter().all(|own| own.path != *path) && self.mentions.passes_on(path)
        };
        let reached = whole
            .reached
            .iter()
            .map(|&number| &self.candidates[number].path);
        let mut other_values: BTreeSet<&String> = named
            .iter()
            .filter(|path| is_mentioned(path) || is_unmarked(path))
            .chain(reached)
            .collect();
        other_values.retain(|path| {
            sections.contains(section_of(path))
                && is_checked_against_map(path)
                && pods
                    .iter()
                    .flat_map(ChartPod::paths)
                    .all(|own| own != *path)
        });
        ChartMap {
            name: field("name"),
            repositories: Vec::new(),
            disabled,
            versions: vec![field("version")],
            switches: sites::defaults_of(&pods, &self.values, &self.chart),
            other_values: other_values.into_iter().cloned().collect(),
            other_keys: (sections.contains("")
                && !self.mentions.passes_on("")
                && missing.is_empty())
            .then(|| self.other_keys(&sections)),
            sections: sections
                .into_iter()
                .map(|section| {
                    if section.is_empty() {
                        TOP.to_owned()
                    } else {
                        section
                    }
                })
                .collect(),
            unrendered: unrendered.into_iter().collect(),
            pods,
        }
    }
}

/// A map lists every value with such a key that its sections have.
pub fn is_checked_against_map(path: &str) -> bool {
    let key = path.rsplit('.').next().unwrap_or(path);
    matches!(
        PlacementField::of_key(key),
        Some(PlacementField::Tolerations | PlacementField::NodeSelector)
    ) || matches!(key, "affinity" | "nodeAffinity")
}
