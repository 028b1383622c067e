//! Findings, and the reasons why a run cannot be done, as the editor shows them.

use std::path::PathBuf;

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Range};

use super::documents::OpenDocuments;
use crate::base::parallel::{self, Batch};
use crate::base::{Finding, Level, Origin, SortedMap, SourceFile};
use crate::config::ConfigError;
use crate::deploy::SetupError;
use crate::files::Workspace;
use crate::project::LoadError;
use crate::report::{self, escape_for_terminal};

const SOURCE: &str = "taintlint";

pub type ByFile = SortedMap<PathBuf, Vec<Diagnostic>>;

pub fn of_findings(
    findings: &[Finding],
    workspace: &Workspace,
    documents: &OpenDocuments,
) -> ByFile {
    let of_one_file = |same_file: &[Finding]| {
        let file = workspace.get(same_file[0].span.file);
        let positions = documents.positions(&file);
        let mut shown = Vec::new();
        for finding in same_file {
            // An editor cannot open a rendered or a packed text.
            let range = match file.origin {
                Origin::Disk => positions.range(file.first_line_of(finding.span).range()),
                Origin::Stream | Origin::Derived => Range::default(),
            };
            shown.push(of_finding(finding, range, workspace, documents));
        }
        (holder_of(&file, workspace), shown)
    };
    let chunks = findings.chunk_by(|one, other| one.span.file == other.span.file);
    let mut by_file = ByFile::default();
    for (path, shown) in parallel::map(chunks, Batch::AtLeast(1), of_one_file) {
        by_file.entry(path).or_default().extend(shown);
    }
    by_file
}

pub fn of_finding(
    finding: &Finding,
    range: Range,
    workspace: &Workspace,
    documents: &OpenDocuments,
) -> Diagnostic {
    let lines = report::full_text(finding, workspace);
    let lines: Vec<_> = lines.iter().map(|line| escape_for_terminal(line)).collect();
    let mut related_information = Vec::new();
    for (span, label) in &finding.related {
        let file = workspace.get(span.file);
        if file.origin == Origin::Disk {
            related_information.push(DiagnosticRelatedInformation {
                location: documents.location(&file, *span),
                message: escape_for_terminal(label),
            });
        }
    }
    Diagnostic {
        range,
        severity: Some(severity(finding.level())),
        code: Some(Code::String(finding.rule.name().to_owned())),
        source: Some(SOURCE.to_owned()),
        message: lines.join("\n").into(),
        related_information: Some(related_information).filter(|related| !related.is_empty()),
        ..Diagnostic::default()
    }
}

/// The faults that have a place.
pub fn of_error(error: &LoadError, workspace: &Workspace, documents: &OpenDocuments) -> ByFile {
    if let LoadError::Setup(SetupError::Config(ConfigError::Invalid { span, fault, .. })) = error {
        let file = workspace.get(span.file);
        let diagnostic = Diagnostic {
            range: documents.location(&file, *span).range,
            severity: Some(DiagnosticSeverity::Error),
            source: Some(SOURCE.to_owned()),
            message: (escape_for_terminal(&fault.to_string())
                + "\nnothing is checked until the config is valid")
                .into(),
            ..Diagnostic::default()
        };
        let mut by_file = ByFile::default();
        by_file.insert(file.path.clone(), vec![diagnostic]);
        return by_file;
    }
    let mut faults = error.findings().to_vec();
    for fault in &mut faults {
        fault
            .notes
            .push("nothing is checked until the inventory is valid".to_owned());
    }
    of_findings(&faults, workspace, documents)
}

fn severity(level: Level) -> DiagnosticSeverity {
    match level {
        Level::Error => DiagnosticSeverity::Error,
        Level::Warning => DiagnosticSeverity::Warning,
        Level::Note => DiagnosticSeverity::Information,
    }
}

/// For a member of an archive, that is the archive.
fn holder_of(file: &SourceFile, workspace: &Workspace) -> PathBuf {
    let is_holder =
        |path: &&std::path::Path| file.origin == Origin::Disk || workspace.is_file(path);
    let holder = file.path.ancestors().find(is_holder);
    holder.unwrap_or(&file.path).to_owned()
}
