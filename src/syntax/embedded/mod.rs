//! Code that lives inside another kind of file: notebooks, components and pages.

mod markup;
mod notebook;
mod razor;

use std::sync::Arc;

use super::Language;
use crate::source::{Literal, Source, Span};

/// All the code of one file, mapped back to where it is written.
#[derive(Debug)]
pub struct Script {
    pub language: Language,
    pub code: Literal,
    /// Where in the code each notebook cell or script element lies, so that each is parsed on its own.
    pub cells: Vec<Span>,
    /// The code runs in a browser.
    pub client: bool,
    /// The part of the file that stays on the server even so: an Astro component's front matter.
    pub server_part: Option<Span>,
}

impl Script {
    fn new(language: Language, client: bool) -> Script {
        Script { language, code: Literal::default(), cells: Vec::new(), client, server_part: None }
    }

    fn push_cell(&mut self, cell: &Literal) {
        if cell.text().trim().is_empty() {
            return;
        }
        let (start, end) = (self.code.text().len(), cell.span().end);
        self.code.push_slice(cell, 0..cell.text().len());
        self.code.push_decoded("\n", Span { start: end, end });
        self.cells.push((start..self.code.text().len()).into());
    }
}

#[derive(Clone, Copy)]
enum Host {
    Notebook,
    Page,
    Astro,
    Razor,
}

fn host_of(path: &str) -> Option<Host> {
    match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "ipynb" => Some(Host::Notebook),
        "vue" | "svelte" | "html" | "htm" => Some(Host::Page),
        "astro" => Some(Host::Astro),
        "razor" | "cshtml" => Some(Host::Razor),
        _ => None,
    }
}

/// The language that a file of this name usually embeds, if it is such a file.
pub fn language_of(path: &str) -> Option<Language> {
    Some(match host_of(path)? {
        Host::Notebook => Language::Python,
        Host::Page => Language::JavaScript,
        Host::Astro => Language::TypeScript,
        Host::Razor => Language::CSharp,
    })
}

/// The file's code, or why it cannot be had. `None` if it has none in a language that is read.
pub fn extract(source: &Arc<Source>) -> Result<Option<Script>, String> {
    let script = match host_of(&source.path) {
        Some(Host::Notebook) => notebook::extract(source)?,
        Some(Host::Page) => Some(markup::page(&source.text)),
        Some(Host::Astro) => Some(markup::astro(&source.text)),
        Some(Host::Razor) => razor::extract(source).or_else(|| Some(markup::page(&source.text))),
        None => None,
    };
    Ok(script.filter(|script| !script.cells.is_empty()))
}
