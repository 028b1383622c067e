//! `taintlint [PATH...]`.

use std::path::PathBuf;

use super::flags::LintFlags;
use super::output::{Console, save};
use super::{Status, Stop, load};
use crate::analysis::{self, Baseline, Fixed, Outcome, Project, Request, RuleChoice};
use crate::report::{self, Format, Style};
use crate::source::words;

const DEFAULT_BASELINE: &str = ".taintlint-baseline.json";

pub fn run(flags: &LintFlags, console: &Console) -> Result<Status, Stop> {
    let request = Request {
        strict: flags.strict,
        parses_everything: flags.parse_everything,
        ..flags.input.request(&flags.paths)?
    };
    if (flags.fix || flags.diff) && flags.paths.iter().any(|path| path.as_os_str() == "-") {
        return Err("--fix and --diff work on files, not on standard input".to_owned().into());
    }
    let choice = RuleChoice { select: flags.select.clone(), ignore: flags.ignore.clone() };
    let project = load(&request)?;
    let (settings, named) =
        (&project.config.settings, flags.baseline.as_ref().map(|path| project.sources.absolute(path)));
    let baseline = named.or_else(|| settings.baseline.as_ref().map(|path| project.config.path(path)));
    let fail_on = flags.fail_on.or(settings.fail_on).unwrap_or_default();
    if flags.write_baseline {
        return write_baseline(&project, &choice, baseline, console);
    }
    let lint = |project: &Project| -> Result<Outcome, String> {
        let mut outcome = project.lint(&choice);
        baseline.iter().try_for_each(|path| Baseline::apply(path, &mut outcome, &project.sources))?;
        Ok(outcome)
    };
    let status = |outcome: &Outcome| {
        if outcome.findings.iter().any(|finding| fail_on.includes(finding.level)) {
            Status::Findings
        } else {
            Status::Clean
        }
    };
    let outcome = lint(&project)?;
    let unfixed = status(&outcome);
    if !flags.fix && !flags.diff {
        write_reports(flags, &project, &outcome, console)?;
        // The process ends here, and freeing a large cluster piece by piece takes as long as judging it.
        std::mem::forget((project, outcome));
        return Ok(unfixed);
    }
    let fixed = analysis::fix(project, outcome, flags.unsafe_fixes, |texts| {
        let project = Project::load(&request, texts).ok()?;
        lint(&project).ok().map(|outcome| (project, outcome))
    });
    if flags.diff {
        console.print(|out| fixed.files.values().try_for_each(|(file, text)| report::write_diff(out, file, text)))?;
        console.remark(|out| {
            writeln!(out, "Would fix {}.", extent(&fixed))
                .and_then(|()| writeln!(out, "That would leave:"))
                .and_then(|()| report::write_summary(out, &fixed.outcome, console.stderr))
        });
        return Ok(unfixed);
    }
    let failures: Vec<String> = fixed
        .files
        .iter()
        .filter_map(|(path, (file, text))| {
            Some(format!("cannot write {}: {}", file.name, analysis::write_atomically(path, &file.encode(text)).err()?))
        })
        .collect();
    if !failures.is_empty() {
        return Err(failures.join("; ").into());
    }
    write_reports(flags, &fixed.project, &fixed.outcome, console)?;
    console.remark(|out| writeln!(out, "Fixed {}.", extent(&fixed)));
    Ok(status(&fixed.outcome))
}

fn extent(fixed: &Fixed) -> String {
    format!("{} in {}", words::counted(fixed.count, "finding"), words::counted(fixed.files.len(), "file"))
}

fn write_reports(flags: &LintFlags, project: &Project, outcome: &Outcome, console: &Console) -> Result<(), String> {
    let files = flags
        .output
        .iter()
        .map(|path| (flags.format, path))
        .chain(flags.report.iter().map(|(format, path)| (*format, path)));
    for (format, path) in files {
        save(path, |out| format.write(out, outcome, &project.sources, Style::default()))?;
    }
    let format = if flags.output.is_some() { Format::Text } else { flags.format };
    console.print(|out| format.write(out, outcome, &project.sources, console.stdout))?;
    if !matches!(format, Format::Text | Format::Json | Format::Markdown) {
        console.remark(|out| report::write_summary(out, outcome, console.stderr));
    }
    Ok(())
}

fn write_baseline(
    project: &Project,
    choice: &RuleChoice,
    path: Option<PathBuf>,
    console: &Console,
) -> Result<Status, Stop> {
    let hint = if path.is_none() {
        format!(" Add `baseline: {DEFAULT_BASELINE}` to .taintlint.yaml, or pass it with --baseline.")
    } else {
        String::new()
    };
    let (path, findings) =
        (path.unwrap_or_else(|| project.config.path(DEFAULT_BASELINE)), project.lint(choice).findings);
    save(&path, |out| out.write_all(Baseline::text_of(&findings, &path, &project.sources).as_bytes()))?;
    let name = report::escape_for_terminal(&project.sources.name_of(&path));
    console.remark(|out| writeln!(out, "Wrote {} to {name}.{hint}", words::counted(findings.len(), "finding")));
    Ok(Status::Clean)
}
