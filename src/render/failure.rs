//! Why a render gave no output.

use super::process::ProcessError;
use crate::base::{Finding, Rule, Span, words};
use crate::files::cache::DownloadFault;

#[derive(Clone, Debug)]
pub struct Failure {
    pub span: Span,
    pub cause: String,
    pub help: String,
    /// The text report groups the notes that share one.
    pub label: &'static str,
    /// The program that is not installed, which fails every render in the same way.
    pub missing_program: Option<String>,
    /// Nothing says that the files are at fault, and the next run may succeed.
    pub is_download: bool,
    /// The cause is in the program's own words, which may quote any value.
    pub quotes_program: bool,
    /// The render goes on in the background, so this is no finding.
    pub is_unfinished: bool,
}

impl Failure {
    pub const NOT_DOWNLOADED: &str = "the download failed";

    pub const GENERATOR_LEFT_OUT: &str = "what this generates is not checked";

    /// The build goes on without the generator, so any other failure says more.
    pub fn is_only_of_generator(&self) -> bool {
        self.label == Self::GENERATOR_LEFT_OUT
    }

    pub fn new(span: Span, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            cause: cause.into(),
            help: help.into(),
            label: "",
            missing_program: None,
            is_download: false,
            quotes_program: false,
            is_unfinished: false,
        }
    }

    pub fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub fn not_installed(program: String, span: Span) -> Self {
        let failure = Self::new(
            span,
            format!("{program} is not installed"),
            format!("install {program}, or pass --no-render"),
        );
        Self {
            missing_program: Some(program),
            ..failure
        }
    }

    /// `what` is the chart or the dependency.
    pub fn of_download(what: &str, fault: DownloadFault, span: Span) -> Self {
        if fault == DownloadFault::NO_HELM {
            return Self::not_installed("helm".to_owned(), span);
        }
        let help = "make the download work and pass --fetch again, or accept this in the baseline";
        let failure = Self::new(
            span,
            format!("{what} was not downloaded, because {fault}"),
            help,
        );
        Self {
            is_download: true,
            ..failure.label(Self::NOT_DOWNLOADED)
        }
    }

    /// `help` is for the case that the program ran and failed.
    pub fn of_process(
        error: ProcessError,
        program: &'static str,
        span: Span,
        help: String,
    ) -> Self {
        match error {
            ProcessError::NotInstalled(program) => Self::not_installed(program, span),
            ProcessError::TimedOut(limit) => Self::new(
                span,
                format!("{program} did not finish in {} s", limit.as_secs()),
                "raise --render-timeout, or leave it out with --exclude",
            ),
            ProcessError::Unfinished => Self {
                is_unfinished: true,
                ..Self::new(span, format!("{program} is still running"), "wait for it")
            },
            ProcessError::Refused(cause) => Self::new(span, cause, help),
            ProcessError::Failed(errors) => Self {
                quotes_program: true,
                ..Self::new(span, gist(&errors), help)
            },
        }
    }

    pub fn finding(&self, what: &str) -> Finding {
        let message = format!("{what} cannot be rendered: {}", self.cause);
        // A program's own words change with its version.
        let cause = match self.label {
            "" if self.quotes_program => "the program fails",
            "" => &self.cause,
            label => label,
        };
        Finding::new(Rule::RENDER_ERROR, self.span, message)
            .causes([cause])
            .label(self.label)
            .help(&self.help)
    }
}

/// The error without the rest of the output, which may quote whole objects.
fn gist(errors: &str) -> String {
    let lines: Vec<&str> = errors
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let start = lines
        .iter()
        .position(|line| line.contains("rror:"))
        .unwrap_or(0);
    let Some(first) = lines.get(start) else {
        return "it failed without a message".to_owned();
    };
    // Helm 4 continues a template's error on the following lines.
    let is_continued =
        (first.contains("templates/") && !first.contains(": ")) || first.split(' ').count() <= 2;
    let length = if is_continued { 3 } else { 1 };
    let text = lines[start..lines.len().min(start + length)].join(" ");
    let text = text
        .trim_start_matches("Error: ")
        .trim_start_matches("error: ");
    let dump = ["{\"", "map[", "apiVersion:", "`"]
        .iter()
        .filter_map(|mark| text.find(mark))
        .min();
    words::clip(text[..dump.unwrap_or(text.len())].trim_end(), 300)
}
