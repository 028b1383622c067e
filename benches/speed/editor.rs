//! The time from an edit to its findings, by the clock, since that is what a person waits for.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const ROUNDS: usize = 101;

/// The medians in milliseconds, for the edit that makes the first word the second and for a full run on the same text.
///
/// Undoing it takes findings away, which is quicker and is not timed.
pub fn edit_against_run(
    taintlint: &str,
    folder: &Path,
    file: &Path,
    words: [&str; 2],
) -> io::Result<[f64; 2]> {
    let mut server = Command::new(taintlint)
        .arg("--lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut input, output) = server
        .stdin
        .take()
        .zip(server.stdout.take())
        .ok_or(io::ErrorKind::BrokenPipe)?;
    let mut output = BufReader::new(output);
    let uri = |path: &Path| format!("file://{}", path.display());
    let params = json!({"rootUri": uri(folder), "capabilities": {}});
    Message::from(Request::new(1.into(), "initialize".to_owned(), params)).write(&mut input)?;
    let saved = std::fs::read_to_string(file)?;
    let texts = [saved.clone(), saved.replace(words[0], words[1])];
    std::fs::write(file, &texts[1])?;
    let (mut edits, mut runs) = (Vec::new(), Vec::new());
    for version in 0..2 * ROUNDS {
        let text = &texts[version % 2];
        let method = if version == 0 { "didOpen" } else { "didChange" };
        let document =
            json!({"uri": uri(file), "languageId": "yaml", "version": version, "text": text});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        let start = Instant::now();
        Message::from(Notification::new(format!("textDocument/{method}"), params))
            .write(&mut input)?;
        // The findings of the edited file come last.
        let last = format!("\"version\":{version}}}");
        let mut has_finding = false;
        loop {
            let body = read_body(&mut output)?;
            has_finding |= body.contains("\"severity\"");
            if body.contains(&last) {
                break;
            }
        }
        if version % 2 == 0 {
            continue;
        }
        edits.push(start.elapsed());
        if !has_finding {
            return Err(io::Error::other("the edit caused no finding"));
        }
        let start = Instant::now();
        Command::new(taintlint)
            .current_dir(folder)
            .stdout(Stdio::null())
            .status()?;
        runs.push(start.elapsed());
    }
    drop(input);
    server.wait()?;
    std::fs::write(file, saved)?;
    Ok([edits, runs].map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e3
    }))
}

/// It is not parsed, since that is the editor's time. Nothing reads the report of the full run either.
fn read_body(output: &mut impl BufRead) -> io::Result<String> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    output.read_line(&mut header)?;
    let length = header.trim_start_matches("Content-Length:").trim().parse();
    let mut body = vec![0; length.map_err(io::Error::other)?];
    output.read_exact(&mut body)?;
    String::from_utf8(body).map_err(io::Error::other)
}
