//! The loop over messages, and the protocol's life cycle.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use gen_lsp_types::{
    CodeActionOptions, InitializeResult, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde_json::{Value, json};

use super::analysis::AnalysisOptions;
use super::folder::WorkspaceFolder;
use super::requests::{self, Question};
use super::session::Session;
use super::{actions, transport};
use crate::files;
use crate::syntax::STACK_BYTES;

pub enum Ending {
    AfterShutdown,
    Abrupt,
}

enum ServerEvent {
    Message(Message),
    EndOfRender,
    EndOfInput,
}

enum Phase {
    Starting,
    Running(Box<Session>),
    ShutDown,
}

struct Server {
    phase: Phase,
    options: AnalysisOptions,
    events: Sender<ServerEvent>,
    /// Trying out a fix takes several runs, which nothing else should wait for.
    action_threads: ThreadPool,
}

/// The process must end when this returns.
pub fn serve(options: AnalysisOptions) -> Result<Ending, ThreadPoolBuildError> {
    let (events, incoming) = mpsc::channel();
    let mut server = Server {
        phase: Phase::Starting,
        options,
        events: events.clone(),
        action_threads: ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?,
    };
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(message) = transport::receive(&mut input) {
            events.send(ServerEvent::Message(message)).ok();
        }
        events.send(ServerEvent::EndOfInput).ok();
    });
    server.run(&incoming);
    files::clean_up();
    Ok(match server.phase {
        Phase::ShutDown => Ending::AfterShutdown,
        Phase::Starting | Phase::Running(_) => Ending::Abrupt,
    })
}

impl Server {
    /// Nothing is linted while messages wait, so a burst of edits costs one run.
    fn run(&mut self, incoming: &Receiver<ServerEvent>) {
        loop {
            let event = match self.session().and_then(|session| session.due_at()) {
                Some(time) => incoming
                    .recv_timeout(time.saturating_duration_since(Instant::now()))
                    .ok(),
                None => incoming.recv().ok(),
            };
            match (event, self.session()) {
                (Some(ServerEvent::EndOfInput), _) => return,
                (Some(ServerEvent::Message(Message::Notification(note))), _)
                    if note.method == "exit" =>
                {
                    return;
                }
                (Some(ServerEvent::Message(Message::Request(request))), _) => {
                    self.on_request(request)
                }
                (Some(ServerEvent::Message(Message::Notification(note))), Some(session)) => {
                    on_notification(note, session)
                }
                (Some(ServerEvent::EndOfRender), Some(session)) => {
                    session.tell_folders(WorkspaceFolder::note_end_of_render)
                }
                (None, Some(session)) => session.catch_up(),
                _ => {}
            }
        }
    }

    fn session(&mut self) -> Option<&mut Session> {
        match &mut self.phase {
            Phase::Running(session) => Some(session),
            Phase::Starting | Phase::ShutDown => None,
        }
    }

    fn on_request(&mut self, Request { id, method, params }: Request) {
        let session = match &mut self.phase {
            Phase::Running(session) => session,
            Phase::Starting if method == "initialize" => return self.initialize(id, params),
            Phase::Starting => {
                return refuse(
                    id,
                    ErrorCode::ServerNotInitialized,
                    "send `initialize` first",
                );
            }
            Phase::ShutDown => {
                return refuse(id, ErrorCode::InvalidRequest, "the server has shut down");
            }
        };
        let question = match method.as_str() {
            "textDocument/hover" => Question::Hover,
            "textDocument/definition" => Question::Definition,
            "textDocument/completion" => Question::Completion,
            "textDocument/codeAction" => {
                return start_actions(id, params, session, &self.action_threads);
            }
            "initialize" => {
                return refuse(
                    id,
                    ErrorCode::InvalidRequest,
                    "the server is initialized already",
                );
            }
            "shutdown" => {
                self.phase = Phase::ShutDown;
                return respond(id, || None);
            }
            _ => {
                return refuse(
                    id,
                    ErrorCode::MethodNotFound,
                    &format!("there is no method {method}"),
                );
            }
        };
        match serde_json::from_value(params) {
            Ok(params) => {
                session.catch_up();
                respond(id, || requests::answer(question, &params, session));
            }
            Err(error) => refuse(id, ErrorCode::InvalidParams, &error.to_string()),
        }
    }

    fn initialize(&mut self, id: RequestId, params: Value) {
        let params = match serde_json::from_value(params) {
            Ok(params) => params,
            Err(error) => return refuse(id, ErrorCode::InvalidParams, &error.to_string()),
        };
        let events = self.events.clone();
        let on_end_of_render = Arc::new(move || drop(events.send(ServerEvent::EndOfRender)));
        let session = Session::new(params, self.options.clone(), on_end_of_render);
        // With whole texts, one lost message cannot spoil a text for good.
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Full),
            save: Some(true.into()),
            ..Default::default()
        };
        let actions = CodeActionOptions {
            code_action_kinds: Some(vec![actions::QUICK_FIX, actions::FIX_ALL]),
            ..Default::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(true.into()),
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(session.abilities.encoding.kind()),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            completion_provider: Some(Default::default()),
            code_action_provider: Some(actions.into()),
            workspace: Some(WorkspaceOptions {
                workspace_folders: Some(folders),
                ..Default::default()
            }),
            ..Default::default()
        };
        let about = ServerInfo {
            name: "taintlint".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        };
        respond(id, || {
            Some(json!(InitializeResult {
                capabilities,
                server_info: Some(about)
            }))
        });
        self.phase = Phase::Running(Box::new(session));
    }
}

fn on_notification(Notification { method, params }: Notification, session: &mut Session) {
    if method == "initialized" && session.abilities.watches_files {
        let registration = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": [{"globPattern": "**/*"}]},
        });
        transport::send(Request {
            id: 1.into(),
            method: "client/registerCapability".to_owned(),
            params: json!({"registrations": [registration]}),
        });
    }
    session.note(&method, params);
}

fn start_actions(id: RequestId, params: Value, session: &mut Session, threads: &ThreadPool) {
    match serde_json::from_value(params) {
        Ok(params) => {
            session.catch_up();
            let request = requests::action_request(params, session);
            threads.spawn(move || respond(id, || Some(json!(request?.answer()))));
        }
        Err(error) => refuse(id, ErrorCode::InvalidParams, &error.to_string()),
    }
}

fn respond(id: RequestId, answer: impl FnOnce() -> Option<Value>) {
    match catch_unwind(AssertUnwindSafe(answer)) {
        Ok(result) => transport::send(Response::new_ok(id, result)),
        Err(_) => refuse(
            id,
            ErrorCode::InternalError,
            "taintlint failed, which is a bug",
        ),
    }
}

fn refuse(id: RequestId, code: ErrorCode, message: &str) {
    transport::send(Response::new_err(id, code as i32, message.to_owned()));
}
