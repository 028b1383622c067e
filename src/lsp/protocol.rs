//! What the client has said that it can do.

use gen_lsp_types::{PositionEncodingKind, Uri, WorkspaceFolder};
use serde::Deserialize;
use serde_json::{Value, json};

/// The part of the request `initialize` that is used.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    pub capabilities: Value,
    pub root_uri: Option<Uri>,
    pub workspace_folders: Option<Vec<WorkspaceFolder>>,
}

/// What `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub shows_markdown: bool,
    pub shows_disabled_actions: bool,
    pub takes_versioned_edits: bool,
    pub watches_files: bool,
}

impl Abilities {
    /// The protocol's own type for them has hundreds of fields, whose readers would each be compiled.
    pub fn of(capabilities: &Value) -> Self {
        let is_on = |path: &str| capabilities.pointer(path) == Some(&Value::Bool(true));
        let listed = |path: &str| {
            capabilities
                .pointer(path)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
        };
        let known = |kind: &Value| {
            [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32]
                .into_iter()
                .find(|own| json!(own.kind()) == *kind)
        };
        Self {
            encoding: listed("/general/positionEncodings")
                .find_map(known)
                .unwrap_or_default(),
            shows_markdown: listed("/textDocument/hover/contentFormat")
                .any(|format| format == "markdown"),
            shows_disabled_actions: is_on("/textDocument/codeAction/disabledSupport"),
            takes_versioned_edits: is_on("/workspace/workspaceEdit/documentChanges"),
            watches_files: is_on("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}
