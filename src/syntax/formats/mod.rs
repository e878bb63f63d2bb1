//! Files in a prompt tool's own format.

use std::sync::Arc;

use crate::source::{Literal, Source, Span};

/// What a prompt file sends to a model.
#[derive(Debug, Default)]
pub struct PromptFile {
    /// The format's name, as its makers write it.
    pub format: &'static str,
    /// Each system prompt, as the pieces of text that are joined to make it.
    pub prompts: Vec<Vec<Literal>>,
    /// Paths, as written, of other files that this one takes its messages from.
    pub includes: Vec<Literal>,
    pub comments: Vec<Span>,
}

/// Whether the file's name alone says that it is in a prompt format.
pub fn named_like_prompt_file(_path: &str) -> bool {
    false
}

/// Reads a prompt file. Asked about every config file too, so it must turn those away cheaply.
pub fn read(_source: &Arc<Source>) -> Option<PromptFile> {
    None
}
