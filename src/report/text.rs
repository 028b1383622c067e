//! Findings for a person at a terminal.

use std::io::{self, Write};

use super::escape::terminal;
use super::snippet::Snippets;
use super::style::Style;
use super::{cluster_groups, place, repeats, summary};
use crate::base::words::counted;
use crate::base::{Finding, Level, SourceFile, Span, words};
use crate::files::Workspace;
use crate::lint::Outcome;

pub fn write(
    out: &mut dyn Write,
    outcome: &Outcome,
    workspace: &Workspace,
    style: Style,
) -> io::Result<()> {
    let joined = (!style.is_verbose)
        .then(|| cluster_groups::join(outcome))
        .flatten();
    let outcome = joined.as_ref().unwrap_or(outcome);
    write_findings(out, &outcome.findings, workspace, style)?;
    summary::write_summary(out, outcome, style)
}

pub fn write_findings(
    out: &mut dyn Write,
    findings: &[Finding],
    workspace: &Workspace,
    style: Style,
) -> io::Result<()> {
    if style.is_verbose {
        for finding in findings {
            write_finding(out, finding, workspace, style)?;
            writeln!(out)?;
        }
        return Ok(());
    }
    let grouped = repeats::group(findings);
    for shown in &grouped.shown {
        write_finding(out, shown.finding, workspace, style)?;
        if !shown.alike.is_empty() {
            let text = not_shown(&shown.alike, "like this", workspace);
            writeln!(out, "{}", style.wrap("  ", "    ", &text))?;
        }
        writeln!(out)?;
    }
    for notes in &grouped.rest {
        let text = not_shown(notes, "of this rule", workspace);
        writeln!(
            out,
            "{}\n",
            style.wrap(&heading_prefix(notes[0], style), "  ", &text)
        )?;
    }
    Ok(())
}

/// Says how many findings are not shown, and where. A warning may fail the run, so more of their places are named.
fn not_shown(findings: &[&Finding], relation: &str, workspace: &Workspace) -> String {
    let place = |finding: &&Finding| {
        workspace
            .locate(finding.span)
            .unwrap_or_else(|| workspace.get(finding.span.file).name.clone())
    };
    let level = findings[0].level();
    let count = counted(findings.len(), &format!("more {}", level.name()));
    let places = if level == Level::Note && findings.len() > 1 {
        format!("such as {}", place(&findings[0]))
    } else {
        format!(
            "at {}",
            words::some_of(findings.iter().map(place), findings.len())
        )
    };
    format!("{count} {relation}, {places}; --verbose shows all")
}

fn heading_prefix(finding: &Finding, style: Style) -> String {
    let name = format!("{}[{}]", finding.level().name(), finding.rule.name());
    format!("{}: ", style.level(finding.level(), &name))
}

fn write_finding(
    out: &mut dyn Write,
    finding: &Finding,
    workspace: &Workspace,
    style: Style,
) -> io::Result<()> {
    let message = style.bold(&terminal(&place::message(finding)));
    let mut text = style.wrap_painted(&heading_prefix(finding, style), "  ", &message);

    let mut snippets = Snippets::default();
    let related = finding.related.iter().map(|(span, label)| (*span, label));
    for (span, label) in std::iter::once((finding.span, &finding.label)).chain(related) {
        let file = workspace.get(span.file);
        let span = file.first_line_of(span);
        if span.is_empty() {
            text.push('\n');
            text.push_str(&place_without_source(&file, span, label));
        } else {
            snippets.add(&file, span, label, style);
        }
    }
    snippets.draw(&mut text, style).map_err(io::Error::other)?;
    out.write_all(text.as_bytes())?;

    for note in place::notes(finding, workspace) {
        writeln!(out, "{}", style.wrap("  ", "    ", &note))?;
    }
    if let Some(help) = &finding.help {
        let prefix = format!("  {} ", style.bold("help:"));
        writeln!(out, "{}", style.wrap(&prefix, "        ", help))?;
    }
    Ok(())
}

/// For a finding about a whole file, or about a place where nothing is written.
fn place_without_source(file: &SourceFile, span: Span, label: &str) -> String {
    let mut place = file.name.clone();
    if span.start > 0 {
        let position = file.position(span.start as usize);
        place = format!("{place}:{}:{}", position.line, position.column);
    }
    terminal(format!("    ╭─[{place}] {label}").trim_end())
}
