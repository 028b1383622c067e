//! `taintlint [PATH...]`.

use std::path::PathBuf;

use super::command::{Status, load};
use super::error::{Error, Stop};
use super::flags::LintFlags;
use super::output::{Console, save};
use super::overwrite;
use crate::base::words;
use crate::config::{FailOn, RuleChoice};
use crate::deploy::RunOptions;
use crate::lint::fix::{Fixed, Fixer};
use crate::lint::{self, Base, Baseline, BaselineError, Outcome};
use crate::project::reach::load_reached;
use crate::project::{Earlier, EarlierState, Project};
use crate::report::{self, Format, Style};
use crate::{files, rules};

const DEFAULT_BASELINE: &str = ".taintlint-baseline.json";

pub fn run(flags: &LintFlags, console: &Console) -> Result<Status, Stop> {
    let (project, earlier) = load_states(flags)?;
    let config = &project.setup.config;
    let baseline = match &flags.baseline {
        Some(path) => Some(project.workspace.absolute(path)),
        None => config
            .settings
            .baseline
            .as_ref()
            .map(|path| config.path(path)),
    };
    let reports = flags.report.iter().map(|(_, path)| path);
    for path in flags.output.iter().chain(reports) {
        overwrite::check(path, &project, baseline.as_deref())?;
    }
    let fail_on = flags
        .fail_on
        .or(config.settings.fail_on)
        .unwrap_or_default();
    let mut run = LintRun {
        flags,
        console,
        baseline,
        fail_on,
        base: None,
    };
    if let Some((revision, earlier)) = flags.since.as_ref().zip(earlier) {
        run.base = Some(run.merge_base(revision, earlier, &project));
    }
    if flags.write_baseline {
        return run.write_baseline(&project);
    }
    let mut outcome = run.lint(&project)?;
    for (title, fault) in project.setup.request.helm.downloads.stale() {
        console.remark(|out| {
            writeln!(
                out,
                "{title} is judged as the cache has it, because {fault}."
            )
        });
    }
    if flags.diff {
        return run.diff(project, outcome);
    }
    if flags.fix {
        return run.fix(project, outcome);
    }
    lint::gather(&mut outcome);
    run.write_reports(&project, &outcome)?;
    let status = run.status(&outcome);
    // The process ends here, and freeing a large cluster piece by piece takes as long as judging it.
    std::mem::forget((project, outcome));
    Ok(status)
}

/// The project, and with `--since` what it was at the merge base.
fn load_states(flags: &LintFlags) -> Result<(Project, Option<Earlier>), Stop> {
    let request = request(flags)?;
    let Some(revision) = &flags.since else {
        return Ok((load(&request)?, None));
    };
    let load_both = |request: &RunOptions| -> Result<_, Stop> {
        let project = load(request)?;
        let earlier = project.earlier(|repository| repository.merge_base(revision))?;
        Ok((project, earlier))
    };
    let needs_every_render = flags.fix
        || flags.diff
        || flags.coverage
        || flags.write_baseline
        || request.no_render
        || flags.fail_on == Some(FailOn::Note);
    let (project, earlier) = if needs_every_render {
        load_both(&request)?
    } else {
        load_reached(&request, flags.baseline.as_deref(), load_both)?
    };
    Ok((project, Some(earlier)))
}

pub fn request(flags: &LintFlags) -> Result<RunOptions, Error> {
    let request = RunOptions {
        strict: flags.strict,
        // With `--since`, an overlay that no longer builds is news.
        needs_only_findings: !(flags.strict
            || flags.coverage
            || flags.require_coverage
            || flags.since.is_some()
            || flags.fail_on == Some(FailOn::Note)),
        parses_everything: flags.parse_everything,
        rule_choice: RuleChoice {
            select: flags.select.clone(),
            ignore: flags.ignore.clone(),
            required: if flags.require_coverage {
                vec![rules::UNCHECKED]
            } else {
                Vec::new()
            },
        },
        ..flags.input.request(&flags.paths)?
    };
    let reads_standard_input = flags.paths.iter().any(|path| path.as_os_str() == "-");
    if reads_standard_input && flags.since.is_some() {
        return Err(Error::RevisionOfStandardInput);
    }
    if reads_standard_input && (flags.fix || flags.diff) {
        return Err(Error::FixOfStandardInput);
    }
    Ok(request)
}

struct LintRun<'a> {
    flags: &'a LintFlags,
    console: &'a Console,
    baseline: Option<PathBuf>,
    fail_on: FailOn,
    base: Option<Base>,
}

impl LintRun<'_> {
    fn lint(&self, project: &Project) -> Result<Outcome, BaselineError> {
        let change = self.base.as_ref().and_then(|base| base.change_to(project));
        let mut outcome = lint::lint_change(project, change.as_ref());
        if let Some(path) = &self.baseline {
            Baseline::apply(path, &mut outcome, &project.workspace)?;
        }
        if let Some(base) = &self.base {
            outcome.summary.since =
                Some(base.leave_only_new(&mut outcome.findings, project, change.as_ref()));
        }
        Ok(outcome)
    }

    fn merge_base(&self, revision: &str, earlier: Earlier, project: &Project) -> Base {
        let remark = |text: String| {
            self.console
                .remark(|out| writeln!(out, "{}", report::escape_for_terminal(&text)))
        };
        if let EarlierState::Unreadable(error) = &earlier.state {
            remark(format!(
                "Every finding counts as new, because at the merge base {error}."
            ));
        }
        let workspace = &project.workspace;
        for path in earlier
            .unknown
            .iter()
            .filter(|path| workspace.is_folder(path))
        {
            let name = workspace.name_of(path);
            remark(format!(
                "Every finding in {name} counts as new, because Git does not have its files at {revision}."
            ));
        }
        for path in earlier
            .unknown
            .iter()
            .filter(|path| workspace.is_file(path))
        {
            let name = workspace.name_of(path);
            remark(format!(
                "Git does not track {name}, so a change to it does not count. Commit it to have it compared."
            ));
        }
        Base::new(revision, earlier, |before| {
            let mut outcome = lint::lint(before);
            if let Some(path) = &self.baseline {
                // The change may be the one that adds the baseline.
                Baseline::apply(path, &mut outcome, &before.workspace).ok();
            }
            outcome.findings
        })
    }

    fn status(&self, outcome: &Outcome) -> Status {
        let fails = outcome
            .findings
            .iter()
            .any(|finding| self.fail_on.includes(finding.level()));
        if fails {
            Status::Findings
        } else {
            Status::Clean
        }
    }

    fn try_fixes(&self, project: Project, outcome: Outcome) -> Fixed {
        Fixer {
            allows_unsafe: self.flags.unsafe_fixes,
            unsaved: &files::Buffers::default(),
            lint: &|project| self.lint(project).ok(),
        }
        .run(project, outcome)
    }

    fn diff(&self, project: Project, outcome: Outcome) -> Result<Status, Stop> {
        let console = self.console;
        let status = self.status(&outcome);
        let skipped = outcome.summary.skipped.clone();
        let fixed = self.try_fixes(project, outcome);
        console.print(|out| {
            fixed
                .files
                .values()
                .try_for_each(|file| report::write_diff(out, file))
        })?;
        console.remark(|out| report::write_skipped(out, &skipped, console.stderr));
        console.remark(|out| report::write_withheld(out, &fixed));
        let rest = if fixed.outcome.findings.is_empty() {
            ""
        } else {
            " Run without --diff to see the others."
        };
        console.remark(|out| writeln!(out, "Would fix {}.{rest}", extent(&fixed)));
        Ok(status)
    }

    fn fix(&self, project: Project, outcome: Outcome) -> Result<Status, Stop> {
        let mut fixed = self.try_fixes(project, outcome);
        // One file that cannot be written stops no other.
        let mut failures = Vec::new();
        for (path, file) in &fixed.files {
            if let Err(cause) = files::rewrite(path, &file.original, &file.edited) {
                failures.push((file.name.clone(), cause));
            }
        }
        if !failures.is_empty() {
            let written = fixed.files.len() - failures.len();
            self.console.remark(|out| {
                writeln!(
                    out,
                    "Wrote the fixes to {}.",
                    words::counted(written, "file")
                )
            });
            return Err(Error::Write(failures).into());
        }
        for (position, reason) in &fixed.withheld {
            let finding = &mut fixed.outcome.findings[*position];
            finding.fix = None;
            finding
                .notes
                .push(format!("the fix was withheld, because {reason}"));
        }
        lint::gather(&mut fixed.outcome);
        self.write_reports(&fixed.project, &fixed.outcome)?;
        let withheld = match fixed.withheld.len() {
            0 => String::new(),
            count => format!(
                " Withheld the fix for {}.",
                words::counted(count, "finding")
            ),
        };
        self.console
            .remark(|out| writeln!(out, "Fixed {}.{withheld}", extent(&fixed)));
        Ok(self.status(&fixed.outcome))
    }

    fn write_reports(&self, project: &Project, outcome: &Outcome) -> Result<(), Error> {
        let Self { flags, console, .. } = self;
        let output = flags.output.iter().map(|path| (flags.format, path));
        for (format, path) in
            output.chain(flags.report.iter().map(|(format, path)| (*format, path)))
        {
            save(path, |out| {
                format.write(out, outcome, &project.workspace, Style::default())
            })?;
        }
        let format = if flags.output.is_some() {
            Format::Text
        } else {
            flags.format
        };
        console.print(|out| format.write(out, outcome, &project.workspace, console.stdout))?;
        if !matches!(format, Format::Text | Format::Json | Format::Markdown) {
            console.remark(|out| report::write_summary(out, outcome, console.stderr));
        }
        let coverage = &outcome.summary.coverage;
        match format {
            _ if !flags.coverage => {}
            Format::Text => {
                console.print(|out| report::write_coverage(out, coverage, console.stdout))?
            }
            Format::Json | Format::Markdown => {}
            _ => console.remark(|out| report::write_coverage(out, coverage, console.stderr)),
        }
        Ok(())
    }

    fn write_baseline(&self, project: &Project) -> Result<Status, Stop> {
        let (path, hint) = match &self.baseline {
            Some(path) => (path.clone(), String::new()),
            None => (
                project.setup.config.path(DEFAULT_BASELINE),
                format!(
                    " Add `baseline: {DEFAULT_BASELINE}` to .taintlint.yaml, or pass it with --baseline."
                ),
            ),
        };
        let findings = lint::lint(project).findings;
        let (baseline, kept) = Baseline::updated(&path, &findings, project)?;
        save(&path, |out| out.write_all(baseline.text().as_bytes()))?;
        let kept = match kept {
            0 => String::new(),
            count => format!(
                " Kept {} that this run does not cover.",
                words::counted(count, "earlier finding")
            ),
        };
        let name = report::escape_for_terminal(&project.workspace.name_of(&path));
        self.console.remark(|out| {
            writeln!(
                out,
                "Wrote {} to {name}.{kept}{hint}",
                words::counted(findings.len(), "finding")
            )
        });
        Ok(Status::Clean)
    }
}

fn extent(fixed: &Fixed) -> String {
    format!(
        "{} in {}",
        words::counted(fixed.count, "finding"),
        words::counted(fixed.files.len(), "file")
    )
}
