//! Renders what needs rendering and reads the rest, in parallel.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

use super::Request;
use super::inputs::Inputs;
use super::releases::{self, Job};
use crate::discover::Config;
use crate::extract::{self, FileKind, Harvest, Options, Usage};
use crate::model::Role;
use crate::render::{Failure, Kustomizations, Rendered, UnreadValues};
use crate::source::{FileId, Finding, Level, Origin, ReadError, Rule, Skipped, Sources, paths, words};

const PROGRESS_DELAY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Reading {
    pub harvest: Harvest,
    pub rendered: HashMap<FileId, Rendered>,
    pub file_count: usize,
    /// The files that may hold a suppression comment, each with whether all its rules could run.
    pub(super) commented: Vec<(FileId, bool)>,
    /// Some chart, overlay or release was not rendered.
    pub(super) lacks_renders: bool,
    /// The renders that failed for want of a program.
    missing: Vec<(&'static str, Finding)>,
}

pub fn read(
    request: &Request,
    config: &Config,
    inputs: &Inputs,
    consumed: &HashSet<PathBuf>,
    sources: &Sources,
    options: &Options,
) -> Result<Reading, String> {
    let mut reading = Reading { file_count: inputs.files.len(), ..Reading::default() };
    reading.harvest.skipped.clone_from(&inputs.skipped);
    let usages = reading.build_overlays(request, inputs, sources, options);
    let value_files: HashSet<PathBuf> = config
        .settings
        .renders
        .iter()
        .flat_map(|render| &render.values.0)
        .map(|path| config.path(path))
        .chain(request.helm.value_files.clone())
        .collect();
    let usage_of = |path: &Path| match (inputs.chart_of(path), usages.get(path)) {
        (Some((_, true)), _) => None,
        _ if consumed.contains(path) => None,
        (_, Some(usage)) => *usage,
        (chart, _) => Some(if chart.is_some() || value_files.contains(path) { Usage::Values } else { Usage::Plain }),
    };
    let (terraform, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
        inputs.files.iter().partition(|path| FileKind::of_name(path) == Some(FileKind::Terraform));
    let read: Vec<_> = others.par_iter().filter_map(|path| read_one(path, usage_of(path)?, sources, options)).collect();
    read.into_iter().for_each(|harvest| reading.harvest.merge(*harvest));
    let terraform: Vec<PathBuf> = terraform.into_iter().filter(|path| !consumed.contains(*path)).cloned().collect();
    reading.harvest.merge(extract::read_terraform(&terraform, false, sources, options));

    let jobs = releases::helm_jobs(request, config, inputs, &mut reading, sources)?;
    reading.render_charts(&jobs, request, sources, options);
    reading.report_missing_programs();
    reading.blur_what_flux_patches(sources);
    if !request.no_render {
        reading.count_unused_values(&jobs, sources);
    }
    if request.no_render {
        let templates = others.iter().filter(|path| {
            inputs.chart_of(path).is_some_and(|(_, is_template)| is_template)
                && FileKind::of_name(path) == Some(FileKind::Data)
        });
        templates.for_each(|path| reading.skip(sources.name_of(path), "is a chart template, and --no-render is set"));
    }
    for path in &inputs.files {
        let is_template = inputs.chart_of(path).is_some_and(|(_, is_template)| is_template);
        // What a build has read in place of this run is not in `sources` yet.
        let file =
            if usages.get(path.as_path()) == Some(&None) { sources.read(path).ok() } else { sources.cached(path) };
        let is_judged = !is_template
            && (!reading.lacks_renders
                || (usage_of(path) == Some(Usage::Plain) && !usages.contains_key(path.as_path())));
        reading.commented.extend(file.filter(|file| has_comment(&file.text)).map(|file| (file.id, is_judged)));
    }
    extract::link(&mut reading.harvest);
    Ok(reading)
}

fn has_comment(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b"taintlint:").is_some()
}

fn read_one(path: &Path, usage: Usage, sources: &Sources, options: &Options) -> Option<Box<Harvest>> {
    let was_cached = sources.cached(path).is_some();
    let mut harvest = Harvest::default();
    match sources.read(path) {
        Ok(file) => {
            harvest = extract::read_file(&file, usage, options);
            if file.origin == Origin::Stream
                && !harvest.holds_spans()
                && harvest.skipped.is_empty()
                && !file.text.contains("apiVersion")
            {
                harvest
                    .skipped
                    .push(Skipped { file: file.name.clone(), reason: "holds no manifest and no command".to_owned() });
            }
            if !harvest.holds_spans() && !was_cached && !has_comment(&file.text) {
                sources.forget(&file);
            }
        }
        Err(ReadError::NotAFile) => {
            harvest.skipped.push(Skipped { file: sources.name_of(path), reason: "is not a regular file".to_owned() })
        }
        Err(error) => {
            let finding = Finding::new(
                Rule::ParseError,
                sources.span_of_path(path),
                format!("this file cannot be read: {error}"),
            );
            harvest.findings.push(finding.help("make it readable, or leave it out with --exclude"));
        }
    }
    (harvest.holds_spans() || !harvest.skipped.is_empty()).then(|| Box::new(harvest))
}

/// Maps in parallel, with a bar on a terminal once that has taken a while.
fn with_progress<T: Sync, R: Send>(items: &[T], what: &'static str, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (bar, start) =
        (ProgressBar::with_draw_target(Some(items.len() as u64), ProgressDrawTarget::hidden()), Instant::now());
    bar.set_style(
        ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.set_message(what);
    let results = items.par_iter().with_max_len(1).map(|item| {
        let result = work(item);
        if start.elapsed() > PROGRESS_DELAY && bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
        result
    });
    let results = results.collect();
    bar.finish_and_clear();
    results
}

impl Reading {
    pub(super) fn skip(&mut self, file: String, reason: &str) {
        self.lacks_renders = true;
        self.harvest.skipped.push(Skipped { file, reason: reason.to_owned() });
    }

    /// Returns how to read the files that kustomizations name. `None` says that a build has covered the file.
    fn build_overlays(
        &mut self,
        request: &Request,
        inputs: &Inputs,
        sources: &Sources,
        options: &Options,
    ) -> HashMap<PathBuf, Option<Usage>> {
        let kustomizations = Kustomizations::load(&inputs.kustomizations(), sources);
        let overlays = kustomizations.overlays();
        let mut usages = HashMap::new();
        if request.no_render {
            overlays.iter().for_each(|overlay| {
                self.skip(
                    overlay.file.name.clone(),
                    "was not built, as --no-render is set; its files were read one by one",
                )
            });
            usages.extend(
                overlays.iter().flat_map(|overlay| overlay.resources()).map(|path| (path.clone(), Some(Usage::Plain))),
            );
        } else {
            let built = with_progress(&overlays, "building overlays", |overlay| {
                overlay
                    .build(request.helm.timeout, sources)
                    .map(|rendered| (extract::read_rendered(&rendered.file, None, options), rendered))
            });
            let mut covered = BTreeSet::new();
            for (overlay, result) in overlays.iter().zip(built) {
                match result {
                    Ok((harvest, rendered)) => {
                        covered.extend(overlay.resources());
                        self.add_render(harvest, rendered, sources);
                    }
                    Err(failure) => {
                        let (folder, usage) = (
                            overlay.file.folder(),
                            if overlay.changes_resources { Usage::Patch } else { Usage::Plain },
                        );
                        for path in overlay.resources() {
                            let known = usages.entry(path.clone()).or_insert(Some(usage));
                            *known = known.filter(|known| *known == usage).or(Some(Usage::Patch));
                        }
                        self.fail(
                            &failure,
                            "the overlay",
                            sources.name_of(folder),
                            request.strict || inputs.is_named(folder),
                        );
                    }
                }
            }
            usages.extend(covered.into_iter().map(|path| (path.clone(), None)));
        }
        for path in kustomizations.fragments() {
            usages
                .entry(path.clone())
                .and_modify(|usage| *usage = usage.and(Some(Usage::Patch)))
                .or_insert(Some(Usage::Patch));
        }
        usages
    }

    fn render_charts(&mut self, jobs: &[Job], request: &Request, sources: &Sources, options: &Options) {
        let results = with_progress(jobs, "rendering charts", |Job { helm, .. }| {
            let rendered = helm.render(sources)?;
            Ok((
                extract::read_rendered(&rendered.file, helm.namespace.as_deref(), options),
                UnreadValues::of(helm, &rendered.file, sources),
                rendered,
            ))
        });
        let mut unread_values = UnreadValues::default();
        for (job, result) in jobs.iter().zip(results) {
            match result {
                Ok((mut harvest, unread, rendered)) => {
                    unread_values.merge(unread);
                    std::mem::take(&mut harvest.releases)
                        .into_iter()
                        .for_each(|release| self.leave_unrendered(release, "was itself made by a chart", sources));
                    self.add_render(harvest, rendered, sources);
                }
                Err(failure) => {
                    let name = sources.name_of(&job.helm.chart);
                    self.fail(
                        &failure,
                        "the chart",
                        job.helm.name.as_ref().map_or(name.clone(), |render| format!("{name} ({render})")),
                        request.strict || job.is_named,
                    );
                    self.harvest.workloads.extend(job.release.iter().flat_map(|release| release.fragments.clone()));
                }
            }
        }
        self.harvest.findings.extend(unread_values.into_findings());
    }

    /// A values file for one environment counts only in a render that is given it.
    fn count_unused_values(&mut self, jobs: &[Job], sources: &Sources) {
        let is_default = |path: &Path| path.ends_with("values.yaml") && path.with_file_name("Chart.yaml").is_file();
        for path in std::mem::take(&mut self.harvest.placing_values) {
            if !is_default(&path) && !jobs.iter().any(|job| job.helm.value_files.contains(&path)) {
                self.skip(sources.name_of(&path), "holds placement that no render uses; pass it with --values, or list it under `renders` in the config");
            }
        }
    }

    /// Flux applies these patches in the cluster, so what was read here is not the whole pod.
    fn blur_what_flux_patches(&mut self, sources: &Sources) {
        for (span, folder) in std::mem::take(&mut self.harvest.patched_by_flux) {
            let root = paths::repository_root(sources.get(span.file).folder(), &sources.working_folder);
            let folder = paths::normalize(&root.join(folder.trim_start_matches('/')));
            let inside = self.harvest.workloads.iter_mut().filter(|each| {
                each.role == Role::Whole && sources.get(each.spots.spec.key.file).path.starts_with(&folder)
            });
            if inside.map(|workload| workload.role = Role::Fragment).count() > 0 {
                self.skip(
                    sources.name_of(&folder),
                    "gets placement from the patches of a Flux Kustomization, which are not applied",
                );
            }
        }
    }

    pub(super) fn leave_unrendered(&mut self, release: extract::Release, why: &str, sources: &Sources) {
        // Entries with the same file and reason are counted, so each release stays one.
        self.skip(
            sources.get(release.span.file).name.clone(),
            &format!("holds a Helm release that had no placement check: it {why}"),
        );
        self.harvest.workloads.extend(release.fragments);
    }

    fn add_render(&mut self, harvest: Harvest, rendered: Rendered, sources: &Sources) {
        if harvest.holds_spans() {
            self.rendered.insert(rendered.file.id, rendered);
        } else {
            sources.forget(&rendered.file);
        }
        self.harvest.merge(harvest);
    }

    fn fail(&mut self, failure: &Failure, noun: &str, name: String, is_loud: bool) {
        let finding =
            failure.finding(&format!("{noun} {name}")).level(if is_loud { Level::Error } else { Level::Note });
        self.skip(name, "could not be rendered");
        match failure.missing_program {
            Some(program) => self.missing.push((program, finding)),
            None => self.harvest.findings.push(finding),
        }
    }

    /// One finding for each missing program, however many renders needed it.
    fn report_missing_programs(&mut self) {
        let mut missing = std::mem::take(&mut self.missing);
        missing.sort_by_key(|(program, finding)| (*program, std::cmp::Reverse(finding.level)));
        for same in missing.chunk_by(|one, other| one.0 == other.0) {
            let mut finding = same[0].1.clone();
            finding.notes.extend(
                (same.len() > 1)
                    .then(|| format!("the same goes for {}", words::counted(same.len() - 1, "more render"))),
            );
            self.harvest.findings.push(finding);
        }
    }
}
