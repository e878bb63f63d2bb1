//! The parts of the protocol that the server reads, and its forms of paths and positions.
//!
//! A URI stays a string, since editors differ in what they escape: some send `[id]` and `提示` as they are.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::disk;
use crate::source::{self, Location};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The canonical path of a `file:` URI.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local =
        ["//localhost", "//"].iter().find_map(|host| rest.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = local.unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    let path = Path::new(if has_drive { &path[1..] } else { path });
    path.is_absolute().then(|| disk::resolve(path))
}

pub fn uri_of(path: &Path) -> String {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC\", "").replace(r"\\?\", "/").replace('\\', "/");
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS))
}

/// Counted from 0, in UTF-16 units, which every editor supports.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    pub fn of(location: &Location) -> Range {
        let from_zero = |at: source::Position| Position { line: at.line - 1, character: at.utf16_column - 1 };
        Range { start: from_zero(location.start()), end: from_zero(location.end()) }
    }

    pub fn holds(self, position: Position) -> bool {
        self.start <= position && position <= self.end
    }

    pub fn shares_a_line(self, other: Range) -> bool {
        self.start.line <= other.end.line && other.start.line <= self.end.line
    }
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
}

/// The parameters of `didOpen`, `didChange`, `didSave` and `didClose`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: TextDocument,
    /// Each holds the whole text, which is the only kind that the server asks for.
    #[serde(default)]
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct ContentChange {
    pub text: String,
}

#[derive(Deserialize)]
pub struct WatchedFilesParams {
    pub changes: Vec<FileEvent>,
}

#[derive(Deserialize)]
pub struct FileEvent {
    pub uri: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HoverParams {
    pub text_document: TextDocument,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeActionParams {
    pub text_document: TextDocument,
    pub range: Range,
    #[serde(default)]
    pub context: CodeActionContext,
}

#[derive(Default, Deserialize)]
pub struct CodeActionContext {
    pub only: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct Folder {
    pub uri: String,
}

#[derive(Deserialize)]
pub struct FoldersParams {
    pub event: FoldersEvent,
}

#[derive(Deserialize)]
pub struct FoldersEvent {
    pub added: Vec<Folder>,
    pub removed: Vec<Folder>,
}
