//! Lowers a file that is no code: a document, a prompt file or plain text.

use std::sync::Arc;

use super::{Kind, data, formats};
use crate::ir::{Builder, Expr, Unit};
use crate::source::{Literal, Source, Span};

pub fn lower(kind: Kind, source: &Arc<Source>, file: Option<formats::PromptFile>) -> Unit {
    let mut builder = Builder::default();
    let whole = Span::from(0..source.text.len());
    if let Kind::Data(format) = kind {
        let document = data::parse(format, source);
        let roots = document.roots.iter().map(|root| builder.data(root)).collect();
        builder.unit.content = builder.choice(roots, whole);
        builder.unit.comments = document.comments;
        builder.unit.syntax_error = document.error.map(|error| error.span);
    } else if file.is_none() {
        builder.unit.content = builder.text(Literal::verbatim(&source.text, 0), whole);
    }
    let Some(file) = file else { return builder.finish() };
    for pieces in file.prompts {
        let Some(span) = pieces.iter().map(Literal::span).reduce(Span::cover) else { continue };
        let pieces = pieces.into_iter().map(|piece| (piece.span(), piece));
        let pieces = pieces.map(|(span, piece)| builder.text(piece, span)).collect();
        let text = builder.add(Expr::Concat(pieces), span);
        builder.unit.system_texts.push(text);
    }
    if !matches!(kind, Kind::Data(_)) {
        builder.unit.content = builder.choice(builder.unit.system_texts.clone(), whole);
        builder.unit.comments = file.comments;
    }
    builder.finish()
}
