//! The lowerings of programming languages: the only code that knows tree-sitter or a node's name.

mod abridge;
mod braces;
mod control;
mod csharp;
mod go;
mod java;
mod javascript;
mod lower;
mod outline;
mod parser;
mod python;
mod rust;
mod statements;
pub(super) mod strings;
mod tree;

use std::ops::Range;
use std::sync::LazyLock;

use super::{COMMENT_MARKER, Language, Part, data};
use crate::ir::{Builder, Expr, Name, Unit};
use crate::source::{Literal, Source, Span};
use abridge::Detail;
use lower::Lower;
use parser::parse;
use tree::Grammar;

pub(super) use javascript::METHODS as JAVASCRIPT_METHODS;
pub(super) use python::{
    HANDING_CALLS, end_of_statement as end_of_python_statement, prose as python_prose, writes as python_writes,
};
pub(super) use rust::METHODS as RUST_METHODS;

/// A function that is left out of its file's unit, to be lowered only if it is needed.
#[derive(Debug)]
pub struct Deferred {
    pub name: Name,
    pub class: Option<Name>,
    pub is_constructor: bool,
    pub span: Span,
    /// What the file's own unit has in its place, so that its class is not left out too.
    stand_in: Option<Box<str>>,
}

impl Deferred {
    /// Whether it is no function, and nothing that an analysis needs: a type, or tests that are left out.
    pub fn is_inert(&self) -> bool {
        self.name.is_empty()
    }
}

/// The functions of a file that can be lowered on their own, in order.
pub fn deferred_in(language: Language, text: &str, include_tests: bool) -> Vec<Deferred> {
    match language {
        Language::Python => python::functions(text),
        Language::Java | Language::CSharp => Vec::new(),
        _ => outline::functions(language, text, include_tests),
    }
}

/// Which unit of a file a byte lies in.
pub fn part_at(deferred: &[Deferred], offset: usize) -> Part {
    let index = deferred.partition_point(|function| function.span.range().end <= offset);
    let is_inside = deferred.get(index).is_some_and(|function| function.span.range().start <= offset);
    if is_inside { index as Part + 1 } else { 0 }
}

/// Lowers a file, apart from its `deferred` functions. `None` if the parser gives up on it.
pub fn lower_file(language: Language, text: &str, deferred: &[Deferred]) -> Option<Unit> {
    if deferred.is_empty() {
        return lower_pieces(language, text, &[], None);
    }
    lower_mapped(language, &without(text, deferred), &[])
}

fn without(text: &str, functions: &[Deferred]) -> Literal {
    let (mut rest, mut kept) = (Literal::default(), 0);
    for function in functions {
        let Range { start, end } = function.span.range();
        rest.push_verbatim(&text[kept..start], kept);
        if let Some(stand_in) = &function.stand_in {
            rest.push_decoded(stand_in, start..start);
        }
        kept = end;
    }
    rest.push_verbatim(&text[kept..], kept);
    rest
}

/// Lowers a function that [`lower_file`] left out. It is the unit's first function.
pub fn lower_deferred(language: Language, text: &str, function: &Deferred) -> Option<Unit> {
    let Range { start, end } = function.span.range();
    match function.class.as_deref() {
        // Such a method parses only inside a class.
        Some(class) if language.runs_in_browser() => {
            let mut code = Literal::default();
            code.push_decoded(&format!("class {class} {{"), start..start);
            code.push_verbatim(&text[start..end], start);
            code.push_decoded("}", end..end);
            lower_mapped(language, &code, &[])
        }
        // Such a method names its class itself.
        _ if language == Language::Go => lower_pieces(language, text, &[function.span], None),
        class => lower_pieces(language, text, &[function.span], class),
    }
}

/// Lowers code that was taken out of a file. Each of the `cells`, if any, is parsed on its own.
pub fn lower_mapped(language: Language, code: &Literal, cells: &[Span]) -> Option<Unit> {
    let mut unit = lower_pieces(language, code.text(), cells, None)?;
    unit.map_through(code);
    Some(unit)
}

/// Where each statement or operand starts that holds the byte at `offset`.
pub fn statements_around(language: Language, text: &str, offset: u32) -> Vec<u32> {
    let tree = parse(language, text, Detail::Full);
    tree.map(|(tree, offsets)| statements::around(tree.root(), &offsets, offset)).unwrap_or_default()
}

fn grammar_and_lowering(language: Language) -> (&'static Grammar, lower::Lowering) {
    macro_rules! grammar {
        ($language:expr) => {{
            static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new($language));
            &GRAMMAR
        }};
    }
    match language {
        Language::Python => (grammar!(tree_sitter_python::LANGUAGE), python::lower),
        Language::JavaScript => (grammar!(tree_sitter_javascript::LANGUAGE), javascript::lower),
        Language::TypeScript => (grammar!(tree_sitter_typescript::LANGUAGE_TYPESCRIPT), javascript::lower),
        Language::Tsx => (grammar!(tree_sitter_typescript::LANGUAGE_TSX), javascript::lower),
        Language::Rust => (grammar!(tree_sitter_rust::LANGUAGE), rust::lower),
        Language::Go => (grammar!(tree_sitter_go::LANGUAGE), go::lower),
        Language::Java => (grammar!(tree_sitter_java::LANGUAGE), java::lower),
        Language::CSharp => (grammar!(tree_sitter_c_sharp::LANGUAGE), csharp::lower),
    }
}

fn lower_pieces(language: Language, text: &str, cells: &[Span], class: Option<&str>) -> Option<Unit> {
    let whole = [Span::from(0..text.len())];
    let pieces = if cells.is_empty() { &whole } else { cells };
    let has_marker =
        |piece: Span| memchr::memmem::find(text[piece.range()].as_bytes(), COMMENT_MARKER.as_bytes()).is_some();
    let build = |lower_piece: &dyn Fn(&mut Builder, Span) -> Option<()>| {
        let mut builder = Builder::default();
        if let Some(class) = class {
            builder.begin_class(class);
        }
        pieces.iter().try_for_each(|&piece| lower_piece(&mut builder, piece))?;
        lower_request_bodies(&mut builder);
        Some(builder.finish())
    };
    if language == Language::Python
        && !pieces.iter().copied().any(has_marker)
        && let Some(unit) = build(&|builder, piece| python::lower_piece(builder, text, piece, class.is_some()))
    {
        return Some(unit);
    }
    build(&|builder, piece| {
        let (code, detail) = (&text[piece.range()], if has_marker(piece) { Detail::Full } else { Detail::Least });
        let (tree, offsets) = parse(language, code, detail)?;
        let mut lower = Lower::new(builder, code, offsets, piece.start as usize, grammar_and_lowering(language).1);
        lower.in_class_body = class.is_some();
        lower.lower(tree.root());
        statements::collect(&mut lower, tree.root(), detail);
        Some(())
    })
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
