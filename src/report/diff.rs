//! `--diff`.

use std::io::{self, Write};

use similar::TextDiff;

use super::escape;
use crate::source::SourceFile;

/// Little context, since the lines around a fix may belong to a Secret.
pub fn write_diff(out: &mut dyn Write, file: &SourceFile, new: &str) -> io::Result<()> {
    let name = escape::terminal(&file.name);
    let radius = usize::from(
        !file.text.contains("Secret\n") && !file.text.contains("Secret\r") && !file.text.contains("Secret\""),
    );
    let diff = TextDiff::from_lines(file.text.as_str(), new)
        .unified_diff()
        .context_radius(radius)
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string();
    for line in diff.split_inclusive('\n') {
        // Tabs and line ends stay, so that the diff still applies.
        let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        match text.len() > 1000 && text.contains("Secret") {
            true => write!(out, "{}… (a long line that may hold a Secret){end}", &text[..1])?,
            false => write!(out, "{}{end}", text.split('\t').map(escape::terminal).collect::<Vec<_>>().join("\t"))?,
        }
    }
    Ok(())
}
