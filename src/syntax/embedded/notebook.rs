//! The code cells of a Jupyter notebook.

use std::sync::Arc;

use super::Script;
use crate::ir::Data;
use crate::source::{Literal, Source};
use crate::syntax::Language;
use crate::syntax::code::end_of_python_statement;
use crate::syntax::data::{self, Format};
use crate::syntax::front_matter::lines;

/// IPython's cell magics whose cell is still Python.
const PYTHON_CELL_MAGICS: &[&str] = &["time", "timeit", "capture", "prun", "debug", "python", "python3", "pypy"];

pub fn extract(source: &Arc<Source>) -> Result<Option<Script>, String> {
    let document = data::parse(Format::Json, source);
    if let Some(error) = document.error {
        return Err(format!("not valid JSON on line {}: {}", source.line_of(error.span.start), error.message));
    }
    let Some(notebook) = document.roots.first() else { return Ok(None) };
    let cells = notebook.get("cells").ok_or("not a notebook of format 4: it has no `cells`")?;
    let Some(language) = kernel_language(notebook) else { return Ok(None) };
    let mut script = Script::new(language, false);
    for cell in cells.items().iter().filter(|cell| cell.text_at("cell_type") == Some("code")) {
        let code = cell.get("source").map(joined).unwrap_or_default();
        if !is_foreign(code.text()) {
            script.push_cell(&without_magics(&code, language));
        }
    }
    Ok(Some(script))
}

fn kernel_language(notebook: &Data) -> Option<Language> {
    let field = |section, key| notebook.get("metadata")?.get(section)?.text_at(key);
    let name = field("kernelspec", "language").or(field("language_info", "name")).unwrap_or("python");
    match name.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()) {
        "" | "python" | "ipython" | "pyspark" => Some(Language::Python),
        "javascript" => Some(Language::JavaScript),
        "typescript" => Some(Language::TypeScript),
        "c#" | "csharp" | "polyglot-notebook" => Some(Language::CSharp),
        "java" => Some(Language::Java),
        "go" => Some(Language::Go),
        "rust" => Some(Language::Rust),
        _ => None,
    }
}

/// A cell's source is one string or a list of them. Editors on Windows leave `\r` in it.
fn joined(source: &Data) -> Literal {
    let mut code = Literal::default();
    for piece in source.one_or_many().iter().filter_map(Data::literal) {
        let mut start = 0;
        for part in piece.text().split('\r') {
            code.push_slice(piece, start..start + part.len());
            start += part.len() + 1;
        }
    }
    code
}

/// Whether a cell magic, such as `%%bash`, hands the cell to another language.
fn is_foreign(code: &str) -> bool {
    let first_line = code.trim_start().lines().next().unwrap_or_default();
    let Some(magic) = first_line.strip_prefix("%%").and_then(|line| line.split_whitespace().next()) else {
        return false;
    };
    !PYTHON_CELL_MAGICS.contains(&magic) && !first_line.trim_end().ends_with(".py")
}

fn without_magics(code: &Literal, language: Language) -> Literal {
    let mut kept = Literal::default();
    // Where the last statement ends. A line before that may lie inside a prompt.
    let mut end = 0;
    let mut in_magic = false;
    for (start, line) in lines(code.text(), 0) {
        let command = line.trim();
        let is_magic = in_magic
            || match language {
                Language::Python => start >= end && is_ipython(command),
                _ => ["#!", "#r ", "%%", "%maven", ":dep "].iter().any(|mark| line.starts_with(mark)),
            };
        if !is_magic {
            if start >= end {
                end = end_of_python_statement(code.text().as_bytes(), start);
            }
            kept.push_slice(code, start..start + line.len());
            continue;
        }
        if language == Language::Python && !in_magic {
            // The line may be all that its block holds.
            let indent = line.len() - line.trim_start().len();
            kept.push_slice(code, start..start + indent);
            kept.push_decoded("pass\n", code.source_span(start + indent..start + line.len()));
        }
        in_magic = command.ends_with('\\');
    }
    kept
}

/// `%magic`, `!command`, `name?`, or an assignment from one of the first two.
fn is_ipython(line: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_., ?".contains(c));
    line.starts_with(['%', '!', '?'])
        || (line.ends_with('?') && is_name(line))
        || line.split_once('=').is_some_and(|(name, value)| is_name(name) && value.trim_start().starts_with(['%', '!']))
}
