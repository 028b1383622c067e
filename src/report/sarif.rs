//! `--format sarif`, within the rules of GitHub code scanning.

use std::io::{self, Write};

use serde_sarif::sarif::{
    ArtifactLocation, Invocation, Location, Message, MultiformatMessageString, Notification,
    PhysicalLocation, PropertyBag, Region, ReportingConfiguration, ReportingDescriptor,
    Result as SarifResult, ResultLevel, Run, Sarif, Tool, ToolComponent,
};
use tiny_sort::stable::sort_by_key;

use super::place::{self, Place};
use super::{escape, json, skipped, summary};
use crate::base::{Finding, Level, Origin};
use crate::files::Workspace;
use crate::lint::Outcome;
use crate::rules::{self, Definition};

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

fn message(text: impl Into<String>) -> Message {
    Message::builder().text(text).build()
}

/// In a SARIF message, square brackets make a link.
fn literal(text: &str) -> String {
    escape::terminal(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
}

fn descriptor(definition: &Definition) -> ReportingDescriptor {
    let rule = definition.rule;
    let text = |text: String| MultiformatMessageString::builder().text(text).build();
    let mut properties = PropertyBag::builder()
        .tags(vec!["kubernetes".to_owned(), "reliability".to_owned()])
        .build();
    let severity = if rule.level() == Level::Note {
        "recommendation"
    } else {
        rule.level().name()
    };
    properties
        .additional_properties
        .insert("problem.severity".to_owned(), severity.into());
    ReportingDescriptor::builder()
        .id(rule.name())
        .name(rule.name())
        .short_description(text(definition.summary().to_owned()))
        .full_description(text(definition.reason()))
        .help(
            MultiformatMessageString::builder()
                .text(definition.page)
                .markdown(definition.page)
                .build(),
        )
        .default_configuration(
            ReportingConfiguration::builder()
                .level(rule.level().name())
                .build(),
        )
        .properties(properties)
        .build()
}

fn physical(place: &Place) -> PhysicalLocation {
    let (start, end) = (place.start, place.end);
    let region = Region::builder()
        .start_line(start.line as i64)
        .start_column(start.utf16_column as i64)
        .end_line(start.line as i64)
        .end_column(end.utf16_column.max(start.utf16_column + 1) as i64);
    let artifact = ArtifactLocation::builder()
        .uri(escape::uri(&place.file))
        .uri_base_id("%SRCROOT%")
        .build();
    PhysicalLocation::builder()
        .artifact_location(artifact)
        .region(region.build())
        .build()
}

fn result(finding: &Finding, fingerprint: String, workspace: &Workspace) -> SarifResult {
    let mut lines: Vec<String> = place::full_text(finding, workspace)
        .iter()
        .map(|line| literal(line))
        .collect();
    lines[0].push('.');
    let mut related = Vec::new();
    for ((span, label), id) in finding
        .related
        .iter()
        .filter(|(span, _)| workspace.get(span.file).origin == Origin::Disk)
        .zip(1_i64..)
    {
        // GitHub shows a related location only if the message links to it.
        lines.push(format!("[{}]({id})", literal(label)));
        related.push(
            Location::builder()
                .id(id)
                .physical_location(physical(&Place::in_repository(*span, workspace)))
                .message(message(literal(label)))
                .build(),
        );
    }
    SarifResult::builder()
        .rule_id(finding.rule.name())
        .rule_index(rules::position(finding.rule) as i64)
        .level(
            [ResultLevel::Note, ResultLevel::Warning, ResultLevel::Error][finding.level() as usize],
        )
        .message(message(lines.join("\n")))
        .locations(vec![
            Location::builder()
                .physical_location(physical(&Place::on_disk(finding, workspace)))
                .build(),
        ])
        .related_locations(related)
        .partial_fingerprints([("taintlint/v1".to_owned(), fingerprint)])
        .build()
}

pub fn write(out: &mut dyn Write, outcome: &Outcome, workspace: &Workspace) -> io::Result<()> {
    let mut findings: Vec<_> = outcome
        .findings
        .iter()
        .zip(place::fingerprints(&outcome.findings, workspace))
        .collect();
    let mut remarks = [
        vec![summary::headline(outcome)],
        skipped::lines(&outcome.summary.skipped),
        summary::advice(&outcome.summary),
    ]
    .concat();
    if findings.len() > MAX_RESULTS {
        remarks.push(format!(
            "only the {MAX_RESULTS} most severe of {} findings are listed",
            findings.len()
        ));
        sort_by_key(&mut findings, |(finding, _)| {
            std::cmp::Reverse(finding.level())
        });
        findings.truncate(MAX_RESULTS);
    }
    let notifications: Vec<_> = remarks
        .iter()
        .map(|text| {
            Notification::builder()
                .level("note")
                .message(message(literal(text)))
                .build()
        })
        .collect();
    let driver = ToolComponent::builder()
        .name("taintlint")
        .semantic_version(env!("CARGO_PKG_VERSION"));
    let run = Run::builder()
        .tool(
            Tool::builder()
                .driver(
                    driver
                        .rules(rules::ALL.iter().map(descriptor).collect::<Vec<_>>())
                        .build(),
                )
                .build(),
        )
        .invocations(vec![
            Invocation::builder()
                .execution_successful(true)
                .tool_execution_notifications(notifications)
                .build(),
        ])
        .column_kind("utf16CodeUnits")
        .results(
            findings
                .into_iter()
                .map(|(finding, fingerprint)| result(finding, fingerprint, workspace))
                .collect::<Vec<_>>(),
        );
    json::write_document(
        out,
        &Sarif::builder()
            .schema("https://json.schemastore.org/sarif-2.1.0.json")
            .version("2.1.0")
            .runs(vec![run.build()])
            .build(),
    )
}
