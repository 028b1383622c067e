//! One file for each format. Whatever came from a user's file is escaped for the place where it lands.

pub mod capacity;
pub mod chart_map;
mod cluster_groups;
mod coverage;
mod diff;
pub mod escape;
mod github;
mod gitlab;
pub mod hover;
pub mod inventory;
mod json;
mod junit;
mod markdown;
pub mod matrix;
pub mod outcomes;

mod next_step;
mod place;
mod repeats;
mod sarif;
mod skipped;
mod snippet;
mod style;
mod summary;
mod text;
pub mod what_if;
pub mod why;

use std::io::{self, Write};

pub use coverage::write_coverage;
pub use diff::{write_diff, write_withheld};
pub use escape::{terminal as escape_for_terminal, uri as escape_for_uri};
pub use json::write_document;
pub use place::full_text;
pub use skipped::write_skipped;
pub use style::Style;
pub use summary::{share_checked, write_gaps, write_summary};
pub use text::write_findings;

use crate::files::Workspace;
use crate::lint::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
    Markdown,
}

impl Format {
    pub fn write(
        self,
        out: &mut dyn Write,
        outcome: &Outcome,
        workspace: &Workspace,
        style: Style,
    ) -> io::Result<()> {
        match self {
            Self::Text => text::write(out, outcome, workspace, style),
            Self::Json => json::write(out, outcome, workspace),
            Self::Sarif => sarif::write(out, outcome, workspace),
            Self::Github => github::write(out, outcome, workspace),
            Self::Gitlab => gitlab::write(out, outcome, workspace),
            Self::Junit => junit::write(out, outcome, workspace),
            Self::Markdown => markdown::write(out, outcome, workspace),
        }
    }
}
