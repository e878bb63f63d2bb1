//! Code that lives inside another kind of file: notebooks, components and pages.

use std::sync::Arc;

use super::Language;
use crate::source::{Literal, Source, Span};

/// All the code of one file, mapped back to where it is written.
#[derive(Debug)]
pub struct Script {
    pub language: Language,
    pub code: Literal,
    /// Where in the code each notebook cell lies, so that each is parsed on its own.
    pub cells: Vec<Span>,
    /// The code runs in a browser.
    pub client: bool,
}

/// The language that a file of this name usually embeds, if it is such a file.
pub fn language_of(_path: &str) -> Option<Language> {
    None
}

/// The file's code, or why it cannot be had.
pub fn extract(_source: &Arc<Source>) -> Result<Option<Script>, String> {
    Ok(None)
}
