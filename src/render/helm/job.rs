//! `helm template`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;

use super::chart::{self, Chart};
use super::dependencies::{self, Dependency, Supplied};
use super::post_render::PostRenderers;
use super::{archive, chart_message, markers, template_line, unknown_values, values, values_trace};
use crate::base::{Origin, Span, Str};
use crate::files::cache::{self, DownloadFault, Downloads};
use crate::files::{Workspace, paths};
use crate::render::failure::Failure;
use crate::render::key::RenderInputs;
use crate::render::location::{Location, RenderedDocuments};
use crate::render::process::{self, ProcessError};
use crate::render::renderer::{Renderer, TraceContext};
use crate::render::stage::Stage;
use crate::render::{capabilities, kustomize};
use crate::syntax::{Entry, Map, Region, Value, yaml};

/// What `helm template` calls a release that is given no name.
pub const UNNAMED_RELEASE: &str = "release-name";

#[derive(Clone, Default)]
pub struct HelmJob {
    pub chart: PathBuf,
    /// That of its release, or its name among the config's renders.
    pub name: Option<String>,
    pub value_files: Vec<PathBuf>,
    /// The values of a HelmRelease or an Application, which come after the files.
    pub inline_values: Vec<Value>,
    pub set: Vec<String>,
    /// The whole numbers that a release sets. In a file they would be floats, which a template cannot compare with `1`.
    pub whole_numbers: Vec<String>,
    pub namespace: Option<String>,
    pub release: Option<String>,
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
    pub skips_hooks: bool,
    pub runs_tests: bool,
    pub post_renderers: PostRenderers,
    /// Markers that are tried out on top of all other values.
    pub markers: Option<Json>,
    /// Where missing dependencies are looked for.
    pub downloads: Downloads,
}

/// The chart of a job or one of its subcharts, with the values that reach it.
pub struct ChartPart {
    pub name: String,
    pub version: String,
    /// Its name in its `Chart.yaml`.
    pub span: Span,
    /// What the paths of its values start with in the top chart's.
    pub prefix: String,
    pub values: Value,
}

impl HelmJob {
    /// The parts that are switched on and whose own names are wanted.
    pub fn parts_named(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        workspace: &Workspace,
    ) -> Vec<ChartPart> {
        let top = chart::parse_file(&self.chart.join("Chart.yaml"), workspace);
        let names = top
            .iter()
            .flat_map(|top| [top.each("name"), top.each("dependencies[].name")].concat());
        if !names.filter_map(Value::text).any(&is_wanted) {
            return Vec::new();
        }
        let chart = self.load_chart(workspace);
        let all = self.effective_values(&chart, workspace);
        let wanted = |part: chart::Part<'_>| {
            let description = part.chart.description.as_ref()?;
            let name = description
                .get("name")
                .filter(|name| name.text().is_some_and(&is_wanted))?;
            let is_off = part
                .conditions
                .iter()
                .any(|path| all.at(path).and_then(Value::as_bool) == Some(false));
            let values = part
                .prefix
                .strip_suffix('.')
                .map_or(Some(&all), |path| all.at(path))
                .filter(|_| !is_off)?;
            Some(ChartPart {
                name: name.text()?.to_owned(),
                version: description
                    .field_text("version")
                    .unwrap_or_default()
                    .to_owned(),
                span: name.span,
                values: values.clone(),
                prefix: part.prefix,
            })
        };
        chart.parts().into_iter().filter_map(wanted).collect()
    }

    pub(super) fn with_markers(&self, markers: Json) -> Self {
        Self {
            markers: Some(markers),
            ..self.clone()
        }
    }

    /// The user's layers of values, from the first to the last.
    pub(super) fn layers(&self, workspace: &Workspace) -> Vec<Value> {
        let files = self
            .value_files
            .iter()
            .filter_map(|path| chart::parse_file(path, workspace));
        files
            .chain(self.inline_values.clone())
            .filter(Value::is_map)
            .collect()
    }

    /// What the user says of this release. A wrapper's own values count for the charts that it wraps.
    pub fn own_values(&self, workspace: &Workspace) -> Value {
        let dependencies = self.supplied(workspace).dependencies;
        let defaults = chart::parse_file(&self.chart.join("values.yaml"), workspace)
            .filter(|_| !cache::holds(&self.chart));
        let is_handed_on = |entry: &&Entry| {
            dependencies
                .iter()
                .any(|dependency| entry.key == dependency.keys[0] || entry.key == "global")
        };
        let mut handed_on = Map::default();
        defaults
            .iter()
            .flat_map(Value::entries)
            .filter(is_handed_on)
            .for_each(|entry| handed_on.insert(entry.clone()));
        self.layers(workspace)
            .iter()
            .fold(Value::map(Span::default(), handed_on), |all, layer| {
                values::merge(&all, layer)
            })
    }

    fn supplied(&self, workspace: &Workspace) -> Supplied {
        let mut layers = self.layers(workspace);
        // A switch of `--set`, or one that is being tried, turns a dependency on as well.
        let mut switches = self.markers.clone().unwrap_or_default();
        for (path, text) in self
            .set
            .iter()
            .flat_map(|pairs| pairs.split(','))
            .filter_map(|pair| pair.split_once('='))
        {
            if let Ok(is_on) = text.parse::<bool>() {
                markers::set_at(&mut switches, path, is_on.into());
            }
        }
        layers.extend(
            yaml::parse_first(Region::pinned(&switches.to_string(), Span::default()))
                .ok()
                .flatten(),
        );
        dependencies::supply(&self.chart, &layers, &self.downloads, workspace)
    }

    /// The keys of the values under which the charts that it wraps have their tops.
    pub fn dependency_paths(&self, workspace: &Workspace) -> Vec<String> {
        self.supplied(workspace)
            .dependencies
            .iter()
            .map(Dependency::path)
            .collect()
    }

    /// The dependencies that it is rendered without.
    pub fn missing_dependencies(&self, workspace: &Workspace) -> Vec<Dependency> {
        let mut all = self.supplied(workspace).dependencies;
        all.retain(|dependency| !matches!(dependency.folder, Ok(Some(_))));
        all
    }

    /// With the dependencies that lie elsewhere.
    pub(super) fn load_chart(&self, workspace: &Workspace) -> Chart {
        let mut chart = Chart::load(&self.chart, workspace);
        for dependency in self.supplied(workspace).dependencies {
            if let Ok(Some(folder)) = &dependency.folder {
                chart.attach(
                    &dependency.keys,
                    &dependency.entry,
                    Chart::load(folder, workspace),
                );
            }
        }
        chart
    }

    pub(super) fn effective_values(&self, chart: &Chart, workspace: &Workspace) -> Value {
        self.layers(workspace)
            .iter()
            .fold(chart.defaults(), |all, layer| values::merge(&all, layer))
    }

    /// Adds a layer that unsets each default which `values` do not set.
    pub fn leave_out_defaults(&mut self, values: &Value, workspace: &Workspace) {
        if let Some(defaults) = chart::parse_file(&self.chart.join("values.yaml"), workspace) {
            self.inline_values
                .push(values::unsetting(&defaults, values));
        }
    }

    fn files_of_dependencies(
        &self,
        workspace: &Workspace,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Failure> {
        let supplied = self.supplied(workspace);
        if supplied
            .dependencies
            .iter()
            .any(|dependency| dependency.folder == Err(DownloadFault::NO_HELM))
        {
            return Err(Failure::not_installed(
                "helm".to_owned(),
                workspace.span_of_path(&self.chart.join("Chart.yaml")),
            ));
        }
        let mut files = supplied.stand_ins;
        for (place, folder) in supplied.folders {
            for path in workspace.files_under(&folder).files {
                let bytes = workspace.read_bytes(&path).unwrap_or_default();
                files.push((place.join(paths::relative(&path, &folder)), bytes));
            }
        }
        Ok(files)
    }

    fn inline_layers(&self) -> impl Iterator<Item = String> {
        let layers = self
            .inline_values
            .iter()
            .map(unknown_values::as_input)
            .chain(self.markers.clone());
        layers.map(|layer| layer.to_string())
    }

    /// The arguments between the values files and the chart.
    fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        arguments.extend(
            self.namespace
                .iter()
                .map(|name| format!("--namespace={name}")),
        );
        arguments.extend(
            self.kube_version
                .iter()
                .map(|version| format!("--kube-version={version}")),
        );
        let pairs = self.whole_numbers.iter().chain(&self.set);
        arguments.extend(pairs.map(|pair| format!("--set={pair}")));
        arguments.extend(
            self.api_versions
                .iter()
                .map(|version| format!("--api-versions={version}")),
        );
        arguments.push(format!("--api-versions={}", capabilities::built_in_kinds()));
        arguments.extend(self.skips_hooks.then(|| "--no-hooks".to_owned()));
        arguments.push(format!("--skip-tests={}", !self.runs_tests));
        arguments.push("--".to_owned());
        arguments.push(
            self.release
                .as_deref()
                .unwrap_or(UNNAMED_RELEASE)
                .to_owned(),
        );
        arguments
    }

    /// Helm names a template's own line as `chart/templates/x.yaml:12:3`. The `line 12` of a YAML error is a rendered one.
    fn line_in_error(errors: &str, chart: &Chart) -> Option<Span> {
        let place = errors
            .split([' ', '(', ')', '\n', '"'])
            .find(|word| word.contains("/templates/"))?;
        let mut parts = place.split(':');
        let file = chart.template(parts.next()?)?;
        let Some(line) = parts
            .next()
            .and_then(|line| file.line_span(line.parse().ok()?))
        else {
            return Some(Span::whole_file(file.id));
        };
        let holds_secret = file.text.contains("kind: Secret");
        Some(if holds_secret {
            Span {
                end: line.start,
                ..line
            }
        } else {
            line
        })
    }
}

impl Renderer for HelmJob {
    fn noun(&self) -> &'static str {
        "chart"
    }

    fn folder(&self) -> &Path {
        &self.chart
    }

    fn name(&self, _: &Workspace) -> Option<Str> {
        self.name.as_deref().map(Str::from)
    }

    fn inputs(&self, workspace: &Workspace) -> Result<RenderInputs, Failure> {
        for file in self
            .value_files
            .iter()
            .filter_map(|path| workspace.read(path).ok())
        {
            if let Err(error) = yaml::parse_first(Region::of(&file)) {
                // Values hold passwords, so the line is named and not shown.
                let position = Span {
                    end: error.span.start,
                    ..error.span
                };
                let cause = format!("its values cannot be read: {}", error.message);
                return Err(Failure::new(position, cause, "fix the YAML on this line"));
            }
        }
        let listing = workspace.files_under(&self.chart);
        if let Some(path) = archive::first_past_limit(&listing.files, workspace) {
            return Err(Failure::new(
                workspace.span_of_path(path),
                format!(
                    "its archives unpack to more than {} MiB",
                    archive::MAX_UNPACKED_MIB
                ),
                "render it yourself and pipe the output to `taintlint -`, or leave it out with --exclude",
            ));
        }
        let value_files = self
            .value_files
            .iter()
            .map(|path| paths::relative(path, &self.chart));
        Ok(RenderInputs {
            program: "helm",
            added: self.files_of_dependencies(workspace)?,
            files: listing
                .files
                .into_iter()
                .chain(self.value_files.clone())
                .collect(),
            outside_links: listing.outside_links,
            settings: value_files
                .chain(self.inline_layers())
                .chain(self.arguments())
                .chain(self.post_renderers.settings())
                .collect(),
            variables: String::new(),
        })
    }

    fn run(&self, stage: &Stage) -> Result<Vec<u8>, ProcessError> {
        let mut value_files: Vec<PathBuf> = self
            .value_files
            .iter()
            .map(|path| stage.path(path))
            .collect();
        for (number, layer) in self.inline_layers().enumerate() {
            value_files.push(stage.write(&format!("values-{number}.json"), layer.as_bytes())?);
        }
        let mut command = Command::new("helm");
        command.envs(process::THRIFTY_GO);
        // To validate a schema, Helm would download what it refers to.
        command.args(["template", "--skip-schema-validation"]);
        for file in &value_files {
            // Helm reads this flag as a line of CSV.
            command.arg(format!(
                "--values=\"{}\"",
                file.to_string_lossy().replace('"', "\"\"")
            ));
        }
        command.args(self.arguments()).arg(stage.path(&self.chart));
        self.post_renderers.apply(stage.run(command)?, stage)
    }

    fn version(&self, limit: Duration) -> Option<Vec<u8>> {
        process::build_of("helm").or_else(|| process::version("helm", &["version"], limit))
    }

    fn explain(&self, mut error: ProcessError, workspace: &Workspace) -> Failure {
        let description = self.chart.join("Chart.yaml");
        let folder = workspace.name_of(&self.chart);
        let mut span = match workspace.read(&description) {
            Ok(file) => Span::whole_file(file.id),
            Err(_) => workspace.span_of_path(&description),
        };
        if let ProcessError::Failed(errors) = &mut error {
            if errors.contains("unknown flag: --skip-schema-validation") {
                return Failure::not_installed("helm 3.16 or later".to_owned(), span);
            }
            // Its templates may need the named templates or the defaults of any of these.
            let missing = self.missing_dependencies(workspace);
            if let Some((name, fault)) = missing.iter().find_map(|dependency| {
                Some((&dependency.remote.name, dependency.folder.clone().err()?))
            }) {
                return Failure::of_download(&format!("its dependency {name}"), fault, span);
            }
            if !missing.is_empty()
                && ["no template ", "not defined", "nil pointer", "untyped nil"]
                    .iter()
                    .any(|sign| errors.contains(sign))
            {
                let names: Vec<&str> = missing
                    .iter()
                    .map(|dependency| dependency.remote.name.as_str())
                    .collect();
                let help = format!("pass --fetch, or run `helm dependency build {folder}` first");
                let list = chart::dependency_list(&self.chart, workspace).unwrap_or(span);
                return Failure::new(list, format!("charts/ lacks {}", names.join(", ")), help)
                    .label("a dependency has not been downloaded");
            }
            let chart = self.load_chart(workspace);
            span = Self::line_in_error(errors, &chart).unwrap_or(span);
            let templates = chart.all_templates();
            let texts = templates.iter().map(|template| template.text.as_str());
            *errors = chart_message::without_values(errors, texts);
        }
        let help = format!(
            "`helm template {folder}` shows the whole error; if the chart needs values, pass --values or add a render to the config"
        );
        Failure::of_process(error, "helm", span, help)
    }

    fn trace(&self, locations: &[Location<'_>], context: &TraceContext<'_>) -> Vec<Span> {
        let TraceContext {
            rendered,
            workspace,
            probe,
        } = context;
        let chart = self.load_chart(workspace);
        let render_with = |markers: Json| {
            let bytes = probe(Arc::new(self.with_markers(markers)))?;
            let file = workspace.add(rendered.path.clone(), bytes, Origin::Derived);
            let documents = RenderedDocuments::parse(&file);
            workspace.forget(&file);
            Some(documents)
        };
        let in_values = values_trace::trace(
            &self.effective_values(&chart, workspace),
            locations,
            render_with,
        );
        let mut sources = Vec::new();
        let in_patches =
            kustomize::trace_patches(&self.post_renderers.patches.concat(), locations, workspace);
        for ((location, in_values), in_patch) in locations.iter().zip(in_values).zip(in_patches) {
            if let Some(span) = in_patch {
                sources.push(span);
                continue;
            }
            let Some(template) = location.template.and_then(|source| chart.template(source)) else {
                sources.push(
                    in_values
                        .unwrap_or_else(|| workspace.span_of_path(&self.chart.join("Chart.yaml"))),
                );
                continue;
            };
            let in_template =
                || template_line::find(rendered, location.span, template, &chart.all_templates());
            let found = if location.is_about_position {
                let by_action = || template_line::action_before(rendered, location.span, template);
                in_template().or_else(by_action).or(in_values)
            } else {
                in_values.or_else(in_template)
            };
            sources.push(found.unwrap_or(Span::whole_file(template.id)));
        }
        sources
    }
}
