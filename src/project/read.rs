//! Reads one source.

use std::ffi::OsStr;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::graph::{Output, Render};
use super::missing_charts;
use super::referents::may_hold_referents;
use super::rendered_operators::add_operator_pods;
use crate::base::{Finding, Gap, Hides, Origin, Rule, SourceFile, Span};
use crate::deploy::gaps::{RENDER_FAILED, SWITCHED_OFF};
use crate::deploy::{Setup, Source, SourceKind};
use crate::facts::gaps::NOTHING_PIPED;
use crate::facts::{Deployer, Facts, TargetNamespace, Usage, read_file, read_rendered};
use crate::files::gaps::{LINK_TO_FILE_OUTSIDE, LINK_TO_FOLDER_OUTSIDE, NOT_REGULAR};
use crate::files::{ReadError, Workspace};
use crate::kube::{Completeness, Workload};
use crate::render::Renderer;
use crate::render::helm::PodTemplate;
use crate::tools::terraform::gaps::UNCALLED_MODULE;
use crate::tools::terraform::roots::{Terraform, TerraformRoot};

pub struct SourceReader<'a> {
    pub terraform: Terraform<'a>,
    /// The walk has shown that any other file is a regular one.
    named_paths: HashSet<&'a OsStr>,
    setup: &'a Setup,
    workspace: &'a Workspace,
}

impl<'a> SourceReader<'a> {
    pub fn new(setup: &'a Setup, workspace: &'a Workspace) -> Self {
        Self {
            terraform: Terraform::new(workspace, &setup.options),
            named_paths: setup
                .inputs
                .named
                .iter()
                .map(|path| path.as_os_str())
                .collect(),
            setup,
            workspace,
        }
    }

    pub fn read(&self, source: &Arc<Source>) -> (Arc<Facts>, Output) {
        let (facts, output) = match &source.kind {
            SourceKind::File(usage) => return (self.read_file(source, *usage), Output::None),
            SourceKind::Release(_, facts) | SourceKind::Facts(facts) => {
                return (facts.clone(), Output::None);
            }
            SourceKind::Terraform(files) => (self.read_terraform(source, files), Output::None),
            SourceKind::Overlay(renderer) => self.render(source, renderer.clone()),
            SourceKind::Chart(chart) => self.render(source, chart.job.clone()),
        };
        (Arc::new(facts), output)
    }

    fn read_terraform(&self, source: &Source, files: &[PathBuf]) -> Facts {
        let root = TerraformRoot::of(files.to_vec());
        let mut facts = self.terraform.read(&root);
        let has_pods = facts.has::<Workload>() || facts.has::<Deployer>();
        if has_pods
            && !self.named_paths.contains(root.folder.as_os_str())
            && self.terraform.is_uncalled_module(&root.folder)
        {
            facts.retain::<Deployer>(|_| false);
            for workload in facts.all_mut::<Workload>() {
                workload.role = Completeness::Fragment;
            }
            facts.push(UNCALLED_MODULE.in_file(self.workspace.name_of(&source.path)));
        }
        facts
    }

    fn read_file(&self, source: &Source, usage: Usage) -> Arc<Facts> {
        let (workspace, path) = (self.workspace, &source.path);
        let is_named = self.named_paths.contains(path.as_os_str());
        let file = match if is_named {
            workspace.read(path)
        } else {
            workspace.read_regular(path)
        } {
            Ok(file) => file,
            Err(ReadError::NotAFile) => {
                return Facts::of(NOT_REGULAR.in_file(workspace.name_of(path))).into();
            }
            Err(error) => {
                let finding = Finding::new(
                    Rule::PARSE_ERROR,
                    workspace.span_of_path(path),
                    format!("this file cannot be read: {error}"),
                );
                return Facts::of(finding.help("make it readable, or leave it out with --exclude"))
                    .into();
            }
        };
        let read = || self.facts_in(&file, usage, &source.namespace);
        let facts = match &self.setup.read_cache {
            Some(cache) => cache.get_or_read(&file, (usage, source.namespace.clone()), read),
            None => Arc::new(read()),
        };
        if !facts.has_spans() && !file.has_suppression_mark() {
            workspace.forget(&file);
        }
        facts
    }

    fn facts_in(&self, file: &SourceFile, usage: Usage, namespace: &TargetNamespace) -> Facts {
        let options = &self.setup.options;
        // A fault in one of the parsers must not take the other files' results with it.
        let read = AssertUnwindSafe(|| read_file(file, usage, namespace, options));
        let mut facts = std::panic::catch_unwind(read).unwrap_or_else(|_| {
            let finding = Finding::new(
                Rule::PARSE_ERROR,
                Span::whole_file(file.id),
                "taintlint failed while reading this file",
            );
            Facts::of(finding.help(
                "this is a bug in taintlint; report it, and leave the file out with --exclude",
            ))
        });

        if file.origin == Origin::Stream && facts.is_empty() && !file.text.contains("apiVersion") {
            facts.push(NOTHING_PIPED.in_file(&file.name));
        }
        facts
    }

    fn render(&self, source: &Arc<Source>, renderer: Arc<dyn Renderer>) -> (Facts, Output) {
        let workspace = self.workspace;
        let name = renderer.name(workspace);
        let rendered = match self
            .setup
            .request
            .runner
            .render(renderer, &source.path, workspace)
        {
            Ok(rendered) => rendered,
            Err(failure) => {
                return (
                    self.facts_without_render(source),
                    Output::Failed(Arc::new(failure)),
                );
            }
        };
        let of_release = source
            .chart()
            .map(|chart| TargetNamespace::or_default(chart.job.namespace.as_deref()));
        let mut facts = read_rendered(
            &rendered.file,
            source.chart().is_some_and(|chart| chart.job.runs_tests),
            of_release.as_ref().unwrap_or(&source.namespace),
            &self.setup.options,
        );
        for link in &rendered.outside_links {
            let reason = if workspace.is_folder(link) {
                LINK_TO_FOLDER_OUTSIDE
            } else {
                LINK_TO_FILE_OUTSIDE
            };
            facts.push(reason.in_file(workspace.name_of(link)));
        }
        if let Some(chart) = source.chart() {
            add_operator_pods(chart, &mut facts, self.setup, workspace);
        }
        let templates = templates_in(&rendered.file);
        let missing = source
            .chart()
            .map(|chart| missing_charts::judge(chart, &mut facts, self.setup, workspace))
            .unwrap_or_default();
        facts.extend(missing.iter().map(|release| {
            release.reason.clone().in_file(format!(
                "{} (its dependency {})",
                source.title(workspace),
                release.values.prefix.trim_end_matches('.')
            ))
        }));
        facts.extend(self.switched_off(source, &templates));
        let is_kept = facts.has_spans()
            || (source.chart().is_none() && may_hold_referents(&rendered.file.text));
        if !is_kept {
            workspace.forget(&rendered.file);
        }
        let render = Render {
            source: source.clone(),
            name,
            templates,
            missing,
            chart_pods: OnceLock::new(),
            rendered: is_kept.then_some(rendered),
        };
        (facts, Output::Rendered(Arc::new(render)))
    }

    /// The author of a chart should know of placement that no render has checked.
    fn switched_off(&self, source: &Source, rendered: &[String]) -> Vec<Gap> {
        let Some(chart) = source.chart().filter(|_| source.is_chart_with_defaults()) else {
            return Vec::new();
        };
        let is_off = |template: &PodTemplate| {
            !rendered.iter().any(|name| {
                name.split_once('/')
                    .is_some_and(|(_, inside)| template.file.path == chart.job.chart.join(inside))
            })
        };
        let mut templates = PodTemplate::all_of(&chart.job, self.workspace);
        templates.retain(|template| {
            template.has_literal_placement && !template.is_test && is_off(template)
        });
        templates.dedup_by_key(|template| template.file.id);
        templates
            .iter()
            .map(|template| SWITCHED_OFF.in_file(&template.file.name))
            .collect()
    }

    fn facts_without_render(&self, source: &Source) -> Facts {
        let mut facts = Facts::default();
        if let Some(chart) = source.chart() {
            let missing = missing_charts::judge(chart, &mut facts, self.setup, self.workspace);
            let is_handed_on = |pod: &Workload| {
                missing.iter().any(|release| {
                    pod.part
                        .as_ref()
                        .is_some_and(|part| format!("{part}.").starts_with(&release.values.prefix))
                })
            };
            facts.extend(
                chart
                    .assumed_pods
                    .iter()
                    .filter(|pod| !is_handed_on(pod))
                    .cloned(),
            );
        }
        if !source.is_remainder {
            let reason = if facts.is_empty() {
                RENDER_FAILED
            } else {
                RENDER_FAILED.hiding(Hides::Chart)
            };
            facts.push(reason.in_file(source.title(self.workspace)));
        }
        facts
    }
}

fn templates_in(rendered: &SourceFile) -> Vec<String> {
    let comments = rendered.text.split("# Source: ").skip(1);
    comments
        .filter_map(|rest| rest.lines().next())
        .map(str::to_owned)
        .collect()
}
