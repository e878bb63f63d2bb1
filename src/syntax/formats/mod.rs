//! Files in a prompt tool's own format.

mod crewai;
mod dotprompt;
mod general;
mod inputs;
mod kind;
mod modelfile;
mod promptfoo;
mod prompty;
mod semantic_kernel;
mod template;

use std::ops::Range;
use std::sync::Arc;

use super::data::{self, Document, Format, SyntaxError};
use super::front_matter::FrontMatter;
use crate::ir::Data;
use crate::source::{Literal, Source, Span};

pub use inputs::Inputs;
pub use kind::Kind;

/// What a prompt file sends to a model.
#[derive(Debug, Default)]
pub struct PromptFile {
    /// The format's name, as its makers write it.
    pub format: &'static str,
    /// Each system prompt, as the pieces of text that are joined to make it.
    pub prompts: Vec<Vec<Literal>>,
    pub comments: Vec<Span>,
}

impl PromptFile {
    /// Adds one prompt, with each piece on a line of its own, unless they are all blank.
    fn add(&mut self, pieces: impl IntoIterator<Item = Literal>) {
        let mut pieces: Vec<Literal> = pieces.into_iter().filter(|piece| !piece.text().trim().is_empty()).collect();
        let Some((_, earlier)) = pieces.split_last_mut() else { return };
        for piece in earlier.iter_mut().filter(|piece| !piece.text().ends_with('\n')) {
            let end = piece.span().end;
            piece.push_decoded("\n", Span { start: end, end });
        }
        self.prompts.push(pieces);
    }
}

/// Whether the file's name alone says that it is in a prompt format.
pub fn named_like_prompt_file(path: &str) -> bool {
    Kind::by_name(path).is_some()
}

/// Reads a prompt file. Asked about every config file too, so it must turn those away cheaply.
pub fn read(source: &Arc<Source>) -> Option<PromptFile> {
    let kind = Kind::of(source)?;
    let settings = settings(source);
    let mut file = PromptFile { format: kind.name(), comments: settings.comments, ..PromptFile::default() };
    match kind {
        Kind::Prompty => prompty::read(&source.text, &mut file),
        Kind::Dotprompt => dotprompt::read(&source.text, &mut file),
        Kind::Chat => promptfoo::read_chat(&Literal::verbatim(&source.text, 0), &mut file),
        Kind::Modelfile => modelfile::read(&source.text, &mut file),
        Kind::SemanticKernelText => semantic_kernel::read_template(&Literal::verbatim(&source.text, 0), &mut file),
        _ => {}
    }
    for root in &settings.roots {
        match kind {
            Kind::GitHubModels | Kind::General => general::read(root, &mut file),
            Kind::Promptfoo => promptfoo::read(root, &mut file),
            Kind::CrewAgents | Kind::CrewAgent | Kind::Crew => crewai::read(root, &mut file),
            Kind::SemanticKernel => semantic_kernel::read(root, &mut file),
            _ => {}
        }
    }
    Some(file)
}

/// A file's settings: the whole of a config file, or the front matter of any other.
pub fn settings(source: &Arc<Source>) -> Document {
    if let Some(format) = Format::of(&source.path) {
        return data::parse(format, source);
    }
    let front = FrontMatter::of(&source.text);
    if let Some(fence) = front.unclosed {
        let error = SyntaxError::at(&source.text, fence, "the front matter is never closed");
        return Document { error: Some(error), ..Document::default() };
    }
    front.inside.map(|range| data::parse_yaml_in(source, range)).unwrap_or_default()
}

/// The text of each system message in a list of chat messages.
fn system_messages(messages: &Data) -> impl Iterator<Item = Vec<Literal>> {
    let is_system = |role: &str| ["system", "developer"].iter().any(|name| role.eq_ignore_ascii_case(name));
    let system = messages.items().iter().filter(move |message| message.text_at("role").is_some_and(is_system));
    system.filter_map(|message| message.get("content")).map(texts)
}

/// Text given as a string, or as a list of strings or of `{text: …}` parts.
fn texts(content: &Data) -> Vec<Literal> {
    content.one_or_many().iter().filter_map(|part| part.get("text").unwrap_or(part).literal()).cloned().collect()
}

/// The text after the front matter, without the template's comments, which are added to the file's.
fn body(text: &str, delimiters: &[(&str, &str)], file: &mut PromptFile) -> Literal {
    let mut body = Literal::default();
    let mut at = FrontMatter::of(text).body;
    while let Some(comment) = next_comment(text, at, delimiters) {
        body.push_verbatim(&text[at..comment.start], at);
        at = comment.end;
        file.comments.push(comment.into());
    }
    body.push_verbatim(&text[at..], at);
    body
}

fn next_comment(text: &str, from: usize, delimiters: &[(&str, &str)]) -> Option<Range<usize>> {
    let (start, (open, close)) = text[from..].match_indices('{').find_map(|(found, _)| {
        let delimiter = delimiters.iter().find(|(open, _)| text[from + found..].starts_with(open))?;
        Some((from + found, delimiter))
    })?;
    let inside = start + open.len();
    Some(start..inside + text[inside..].find(close)? + close.len())
}

fn trimmed(literal: &Literal, range: Range<usize>) -> Literal {
    let text = literal.text()[range.clone()].trim_start();
    let start = range.end - text.len();
    literal.slice(start..start + text.trim_end().len())
}
