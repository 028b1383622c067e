//! `--format github`: workflow commands, which become annotations.

use std::io::{self, Write};

use tiny_sort::stable::sort_by_key;

use super::escape;
use super::place::{self, Place};
use crate::base::Level;
use crate::files::Workspace;
use crate::lint::Outcome;

fn data(text: &str) -> String {
    escape::terminal(text).replace('%', "%25")
}

pub fn write(out: &mut dyn Write, outcome: &Outcome, workspace: &Workspace) -> io::Result<()> {
    // GitHub shows only the first ten of each level, and the log shows no properties.
    let mut findings: Vec<_> = outcome.findings.iter().collect();
    sort_by_key(&mut findings, |finding| std::cmp::Reverse(finding.level()));
    for finding in findings {
        let Place {
            file, start, end, ..
        } = Place::on_disk(finding, workspace);
        let command = match finding.level() {
            Level::Note => "notice",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let text = place::full_text(finding, workspace)
            .iter()
            .map(|line| data(line))
            .collect::<Vec<_>>()
            .join("%0A");
        let path = data(&file);
        let property = path.replace(':', "%3A").replace(',', "%2C");
        let line = start.line;
        let position = format!(
            "line={line},endLine={line},col={},endColumn={}",
            start.column, end.column
        );
        writeln!(
            out,
            "::{command} file={property},{position},title=taintlint ({})::{path}:{line}: {text}",
            finding.rule.name()
        )?;
    }
    Ok(())
}
