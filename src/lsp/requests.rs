//! The questions that an editor asks about a place in a file.

use std::time::Duration;

use gen_lsp_types::{CodeActionParams, TextDocumentPositionParams};
use serde_json::{Value, json};

use super::actions::ActionRequest;
use super::analysis::Analysis;
use super::session::Session;
use super::{completion, cursor, hover, uri};
use crate::files::paths;
use crate::query::Cursor;

/// For the render that shows which workloads a line of values reaches.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Hover,
    Definition,
    Completion,
}

pub fn answer(
    question: Question,
    params: &TextDocumentPositionParams,
    session: &Session,
) -> Option<Value> {
    let path = uri::to_path(&params.text_document.uri.0)?;
    let folder = session.folder_of(&path)?;
    let Analysis { project, wait, .. } = folder.analysis.as_deref()?;
    wait.renew(PATIENCE);
    let (workspace, documents) = (&project.workspace, &session.documents);
    // The pools of an earlier run are still worth offering, but its verdicts and offsets may be wrong.
    if question != Question::Completion && !folder.is_analysis_current {
        return None;
    }
    let file = workspace
        .read(&path)
        .unwrap_or_else(|_| workspace.get(workspace.span_of_path(&path).file));
    let text = match documents.open.get(&path) {
        Some(document) => &*document.text,
        None => &file.text,
    };
    let positions = documents.positions_in(&path, text);
    let offset = positions.offset(params.position);
    let cursor = Cursor::new(project, file.clone(), offset);
    match question {
        Question::Hover => Some(json!(hover::hover(&cursor, workspace, session.abilities))),
        Question::Definition => Some(json!(hover::definition(&cursor, workspace, documents))),
        Question::Completion => {
            let is_json = paths::file_name(&path).ends_with(".json");
            let spot = cursor::spot_at(text, offset)?;
            Some(json!(completion::complete(
                &spot,
                &cursor.pools(),
                &positions,
                is_json
            )))
        }
    }
}

pub fn action_request(params: CodeActionParams, session: &Session) -> Option<ActionRequest> {
    let path = uri::to_path(&params.text_document.uri.0)?;
    let folder = session.folder_of(&path)?;
    Some(ActionRequest {
        path,
        range: params.range,
        only: params.context.only,
        analysis: folder
            .analysis
            .clone()
            .filter(|_| folder.is_analysis_current)?,
        options: folder.options.clone(),
        background: folder.background.clone(),
        documents: session.documents.clone(),
        abilities: session.abilities,
    })
}
