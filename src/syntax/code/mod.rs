//! The lowerings of programming languages: the only code that knows tree-sitter or a node's name.

mod csharp;
mod go;
mod java;
mod javascript;
mod lower;
mod python;
mod rust;
mod statements;
pub(super) mod strings;

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser, Tree};

use super::{Language, Part, data};
use crate::ir::{Builder, Expr, Name, Unit};
use crate::source::{Literal, Source, Span};
use lower::Lower;

pub(super) use python::{HANDING_CALLS, prose as python_prose, writes as python_writes};

/// How often the parser may report progress for each kilobyte. Real code needs under 20; text that
/// is no code at all can keep error recovery busy for minutes.
const PROGRESS_REPORTS_PER_KB: usize = 200;
/// About three million tokens, whose tree takes 600 MB.
const MAX_PROGRESS_REPORTS: usize = 30_000;
/// A grammar's scanner may look far ahead again and again, and reports no progress while it does.
const MAX_REREADS: usize = 200;
const CHUNK_BYTES: usize = 4096;

/// A function that is left out of its file's unit, to be lowered only if it is needed.
#[derive(Debug)]
pub struct Deferred {
    pub name: Name,
    pub class: Option<Name>,
    pub is_constructor: bool,
    pub span: Span,
    /// Its indentation, if it is the first thing in its class.
    opens_class: Option<Span>,
}

/// The functions of a file that can be lowered on their own, in order.
pub fn deferred_in(language: Language, text: &str) -> Vec<Deferred> {
    if language == Language::Python { python::functions(text) } else { Vec::new() }
}

/// Which unit of a file a byte lies in.
pub fn part_at(deferred: &[Deferred], offset: usize) -> Part {
    let index = deferred.partition_point(|function| function.span.range().end <= offset);
    let is_inside = deferred.get(index).is_some_and(|function| function.span.range().start <= offset);
    if is_inside { index as Part + 1 } else { 0 }
}

/// Lowers a file, apart from the functions that can wait. `None` if the parser gives up on it.
pub fn lower_file(language: Language, text: &str) -> Option<(Unit, Vec<Deferred>)> {
    let deferred = deferred_in(language, text);
    if deferred.is_empty() {
        return Some((lower_pieces(language, text, &[], None)?, deferred));
    }
    Some((lower_mapped(language, &python::without(text, &deferred), &[], None)?, deferred))
}

/// Lowers a function that [`lower_file`] left out. It is the unit's first function.
pub fn lower_deferred(language: Language, text: &str, function: &Deferred) -> Option<Unit> {
    let code = Literal::verbatim(&text[function.span.range()], function.span.start as usize);
    lower_mapped(language, &code, &[], function.class.as_deref())
}

/// Lowers code that was taken out of a file. Each of the `cells`, if any, is parsed on its own.
pub fn lower_mapped(language: Language, code: &Literal, cells: &[Span], class: Option<&str>) -> Option<Unit> {
    let mut unit = lower_pieces(language, code.text(), cells, class)?;
    unit.map_through(code);
    Some(unit)
}

/// Where each statement or operand starts that holds the byte at `offset`.
pub fn statements_around(language: Language, text: &str, offset: u32) -> Vec<u32> {
    let tree = parse(language, text);
    tree.map(|tree| statements::around(tree.root_node(), offset as usize)).unwrap_or_default()
}

fn grammar_and_lowering(language: Language) -> (tree_sitter::Language, lower::Lowering) {
    match language {
        Language::Python => (tree_sitter_python::LANGUAGE.into(), python::lower),
        Language::JavaScript => (tree_sitter_javascript::LANGUAGE.into(), javascript::lower),
        Language::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), javascript::lower),
        Language::Tsx => (tree_sitter_typescript::LANGUAGE_TSX.into(), javascript::lower),
        Language::Rust => (tree_sitter_rust::LANGUAGE.into(), rust::lower),
        Language::Go => (tree_sitter_go::LANGUAGE.into(), go::lower),
        Language::Java => (tree_sitter_java::LANGUAGE.into(), java::lower),
        Language::CSharp => (tree_sitter_c_sharp::LANGUAGE.into(), csharp::lower),
    }
}

fn lower_pieces(language: Language, text: &str, cells: &[Span], class: Option<&str>) -> Option<Unit> {
    let lowering = grammar_and_lowering(language).1;
    let mut builder = Builder::default();
    if let Some(class) = class {
        builder.begin_class(class);
    }
    let whole = [Span::from(0..text.len())];
    for piece in if cells.is_empty() { &whole } else { cells } {
        let code = &text[piece.range()];
        let tree = parse(language, code)?;
        let mut lower = Lower::new(&mut builder, code, piece.start as usize, lowering);
        lower.in_class_body = class.is_some();
        lower.lower(tree.root_node());
        statements::collect(&mut lower, tree.root_node());
    }
    lower_request_bodies(&mut builder);
    Some(builder.finish())
}

/// A request's body may be written as JSON inside a string.
fn lower_request_bodies(builder: &mut Builder) {
    for id in builder.unit.ids() {
        let Expr::Text(literal) = &builder.unit[id] else { continue };
        if !literal.text().trim_start().starts_with('{')
            || !literal.text().contains("\"model\"")
            || literal.text().contains('\r')
        {
            continue;
        }
        let literal = literal.clone();
        let (first, statements) = (builder.unit.nodes.len(), builder.unit.statements.len());
        for root in data::parse(data::Format::Json, &Source::new("", literal.text())).roots {
            builder.data(&root);
        }
        builder.unit.statements.truncate(statements);
        builder.unit.map_nodes_through(&literal, first);
    }
}

fn parse(language: Language, code: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    if language == Language::Python && python::nests_too_deeply(code) {
        return None;
    }
    let code = if language == Language::Python { python::for_parser(code) } else { code.as_bytes().into() };
    let mut reports_left = ((code.len() / 1024 + 8) * PROGRESS_REPORTS_PER_KB).min(MAX_PROGRESS_REPORTS);
    let mut chunks_left = (code.len() / CHUNK_BYTES + 100) * MAX_REREADS;
    let mut read = |at: usize, _| {
        chunks_left = chunks_left.saturating_sub(1);
        let rest = code.get(at..).filter(|_| chunks_left > 0).unwrap_or_default();
        &rest[..rest.len().min(CHUNK_BYTES)]
    };
    let mut on_progress = |_: &tree_sitter::ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also resets a parse that was given up.
        parser.set_language(&grammar_and_lowering(language).0).ok()?;
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        parser.parse_with_options(&mut read, None, Some(options))
    });
    tree.filter(|_| chunks_left > 0)
}
