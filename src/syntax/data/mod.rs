//! Config documents: YAML, JSON, JSONC, TOML, `.env` and properties.

use std::sync::Arc;

use crate::ir::Data;
use crate::source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Yaml,
    Toml,
    Env,
    Properties,
}

impl Format {
    /// The format that a file's name promises, in any letter case.
    pub fn of(_path: &str) -> Option<Format> {
        None
    }
}

#[derive(Debug, Default)]
pub struct Document {
    /// One value for each document in the file, as far as it parses.
    pub roots: Vec<Data>,
    pub comments: Vec<Span>,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

pub fn parse(_format: Format, _source: &Arc<Source>) -> Document {
    Document::default()
}
