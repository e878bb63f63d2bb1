//! Additions to a file that keep its syntax right: a comment above a statement, a sentence in a string.

use std::sync::Arc;

use super::data::{self, Format};
use super::front_matter::FrontMatter;
use super::{Kind, Language, Module, Outline, code, embedded};
use crate::ir::{Expr, Unit};
use crate::source::{Literal, Location, Source, Span, indent_of};

#[derive(Clone, Debug)]
pub struct Insertion {
    /// An empty span.
    pub at: Location,
    pub text: String,
}

impl Insertion {
    fn new(source: &Arc<Source>, offset: u32, text: String) -> Insertion {
        Insertion { at: source.at(Span { start: offset, end: offset }), text }
    }

    /// Reads the edited file, and asks whether the new text came out as meant.
    fn checked(self, module: &Module, is_right: impl Fn(&Unit, Span) -> bool) -> Option<Insertion> {
        let (path, start) = (&module.source.path, self.at.span.start as usize);
        let mut text = module.source.text.clone();
        text.insert_str(start, &self.text);
        let edited = Module::lower(Outline::of(Kind::of(path)?, Source::new(path, text), true)).ok()?;
        let added = Span::from(start + indent_of(&self.text)..start + self.text.trim_end().len());
        let part = edited.parts().find(|&part| edited.spans_of(part).iter().any(|span| span.contains(added)))?;
        is_right(edited.unit(part), added).then_some(self)
    }
}

/// A comment on a line of its own, above the statement that holds `place`. `None` if the file cannot hold one.
///
/// The `words` must include [`super::COMMENT_MARKER`].
pub fn comment_above(module: &Module, place: Span, words: &str) -> Option<Insertion> {
    let source = &module.source;
    let marker_of = |language| if language == Language::Python { "#" } else { "//" };
    let (marker, statements) = match Kind::of(&source.path)? {
        Kind::Code(language) => (marker_of(language), code::statements_around(language, &source.text, place.start)),
        Kind::Embedded(_) => {
            let script = embedded::extract(source).ok()??;
            let mut cells = script.cells.iter().map(|cell| script.code.source_span(cell.range()));
            let cell = cells.find(|cell| cell.contains(place))?;
            let starts = code::statements_around(script.language, &source.text[cell.range()], place.start - cell.start);
            (marker_of(script.language), starts.into_iter().map(|start| cell.start + start).collect())
        }
        // We read comments in any JSON file, but the program that loads this one may not.
        Kind::Data(Format::Json) if data::plain_name(&source.path).ends_with(".json") => return None,
        Kind::Data(format) => {
            let around = module.top.statements.iter().filter(|statement| statement.span.contains(place));
            (if format == Format::Json { "//" } else { "#" }, around.map(|statement| statement.span.start).collect())
        }
        Kind::PromptFile => ("#", vec![FrontMatter::of(&source.text).inside.map_or(0, |inside| inside.start as u32)]),
        Kind::Text => return None,
    };
    let line = statements.into_iter().filter_map(|start| line_opened_at(source, start)).max()?;
    let text = format!("{}{marker} {words}\n", indent_at(source, line));
    Insertion::new(source, line, text)
        .checked(module, |unit, added| unit.comments.iter().any(|comment| added.contains(first_byte(*comment))))
}

fn first_byte(span: Span) -> Span {
    Span { start: span.start, end: span.start + 1 }
}

/// The start of the line, if only indentation or a list's dash comes before `offset`, and no line runs on into it.
fn line_opened_at(source: &Source, offset: u32) -> Option<u32> {
    let start = source.line_span(source.line_of(offset)).start;
    let (above, before) = source.text[..offset as usize].split_at(start as usize);
    (before.trim_matches([' ', '\t', '-']).is_empty() && !above.ends_with("\\\n")).then_some(start)
}

fn indent_at(source: &Source, offset: u32) -> &str {
    let line = &source.text[source.line_span(source.line_of(offset)).range()];
    &line[..indent_of(line)]
}

/// The `sentence` after the first `length` bytes of a string's text. `None` if the string cannot hold it.
///
/// The sentence must be free of quotes, backslashes and placeholders, as the lexicons' clauses are.
pub fn sentence_after(module: &Module, literal: &Literal, length: usize, sentence: &str) -> Option<Insertion> {
    let source = &module.source;
    let before = &literal.text()[..length];
    let offset = literal.source_span(0..length).end;
    // Only a string that already has a line break shows how one may be written in it.
    let separator = match before.rfind('\n').map(|at| &source.text[literal.source_span(at..at + 1).range()]) {
        Some(written) if written.contains('\n') => format!("\n{}", indent_at(source, offset)),
        Some(escape) => escape.to_owned(),
        None if before.ends_with(['。', '！', '？']) => String::new(),
        None => " ".to_owned(),
    };
    // Java may read a properties file as Latin-1, which is why such files are often kept in ASCII.
    let written = if Format::of(&source.path) == Some(Format::Properties) && source.text.is_ascii() {
        escaped_to_ascii(sentence)
    } else {
        sentence.to_owned()
    };
    Insertion::new(source, offset, separator + &written).checked(module, |unit, added| {
        unit.nodes.iter().any(|node| {
            matches!(&node.expr, Expr::Text(text) if text.text().contains(sentence) && text.span().contains(added))
        })
    })
}

fn escaped_to_ascii(text: &str) -> String {
    let escaped = |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    text.encode_utf16().map(escaped).collect()
}
