//! Config documents: YAML, JSON, JSONC, TOML, `.env` and properties.

mod flat;
mod json;
mod strings;
mod toml;
mod yaml;

use std::sync::Arc;

use crate::ir::Data;
use crate::source::{Source, Span, paths};

pub use json::trailing_comma;
pub use yaml::parse_range as parse_yaml_in;

/// The most lists and maps that may lie inside one another.
const MAX_DEPTH: usize = 128;
/// A value takes some hundred times more memory than the two bytes that it can be written in.
const MAX_VALUES: usize = 2_000_000;

/// Endings that mark a file as a pattern for the real one, as in `config.yaml.example`.
const SAMPLE_ENDINGS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults"];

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
    pub fn of(path: &str) -> Option<Format> {
        let name = plain_name(path);
        match name.rsplit('.').next()? {
            "env" if name != "env" || !path.to_ascii_lowercase().ends_with("env") => Some(Format::Env),
            _ if !name.contains('.') => None,
            "json" | "jsonc" | "json5" => Some(Format::Json),
            "yaml" | "yml" => Some(Format::Yaml),
            "toml" => Some(Format::Toml),
            "properties" => Some(Format::Properties),
            "js" | "cjs" | "mjs" | "ts" | "py" => None,
            _ => name.starts_with(".env.").then_some(Format::Env),
        }
    }
}

/// A file's name in lower case, without its folders or an ending such as `.example`.
pub fn plain_name(path: &str) -> String {
    let mut name = paths::name_of(path).to_ascii_lowercase();
    if let Some((stem, ending)) = name.rsplit_once('.')
        && SAMPLE_ENDINGS.contains(&ending)
    {
        name.truncate(stem.len());
    }
    name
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

impl SyntaxError {
    /// An error that underlines the word at `offset`, or the last one before the end of the text.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> SyntaxError {
        let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
        let start = text.floor_char_boundary(offset).min(last);
        let word = text[start..].chars().take_while(|c| !c.is_whitespace()).take(40);
        SyntaxError { span: (start..start + word.map(char::len_utf8).sum::<usize>()).into(), message: message.into() }
    }

    fn too_deep(text: &str, offset: usize) -> SyntaxError {
        SyntaxError::at(text, offset, format!("values are nested more than {MAX_DEPTH} deep"))
    }

    fn too_many(text: &str, offset: usize) -> SyntaxError {
        SyntaxError::at(text, offset, format!("it holds more than {MAX_VALUES} keys and values"))
    }
}

pub fn parse(format: Format, source: &Arc<Source>) -> Document {
    match format {
        Format::Json => json::parse(source),
        Format::Yaml => yaml::parse_range(source, 0..source.text.len()),
        Format::Toml => toml::parse(source),
        Format::Env => flat::parse_env(source),
        Format::Properties => flat::parse_properties(source),
    }
}
