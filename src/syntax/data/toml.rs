use std::ops::Range;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::strings::{STRUCTURED, number, refolded, unescape};
use super::{Document, MAX_DEPTH, MAX_VALUES, SyntaxError};
use crate::ir::{Data, DataValue, Member};
use crate::source::{Literal, Source, Span};

/// TOML forbids a repeated key, so here one is a syntax error.
pub fn parse(source: &Arc<Source>) -> Document {
    let text = &source.text;
    let (mut comments, mut excess) = (Vec::new(), None);
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace);
    for (count, token) in tokens.enumerate() {
        // A sign follows each key and each value.
        if count > 2 * MAX_VALUES {
            excess = Some(token.span().start());
            break;
        }
        comments
            .extend((token.kind() == TokenKind::Comment).then(|| Span::from(token.span().start()..token.span().end())));
    }
    let (table, errors) = DeTable::parse_recoverable(&text[..excess.unwrap_or(text.len())]);
    let errors = errors.iter().map(|error| (error.span().map_or(0, |span| span.start), error.message()));
    let first_error = || errors.min_by_key(|(at, _)| *at).map(|(at, message)| SyntaxError::at(text, at, message));
    let error = excess.map(|at| SyntaxError::too_many(text, at)).or_else(first_error);
    match lower(source, table.span(), DeValue::Table(table.into_inner()), 0) {
        Ok(root) => Document { roots: vec![root], comments, error },
        Err(error) => Document { roots: Vec::new(), comments, error: Some(error) },
    }
}

fn lower(source: &Arc<Source>, range: Range<usize>, value: DeValue, depth: usize) -> Result<Data, SyntaxError> {
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(&source.text, range.start));
    }
    let mut location = source.at(range.clone());
    let value = match value {
        DeValue::Boolean(boolean) => DataValue::Bool(boolean),
        DeValue::Integer(whole) => number(whole.as_str(), whole.radix()).unwrap_or(DataValue::Unknown),
        DeValue::Float(fraction) => number(fraction.as_str(), 10).unwrap_or(DataValue::Unknown),
        DeValue::Datetime(_) => DataValue::Text(Literal::verbatim(location.text(), range.start)),
        DeValue::String(value) => DataValue::Text(refolded(&value, written(&source.text, range.clone()), range.start)),
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| lower(source, item.span(), item.into_inner(), depth + 1));
            let items: Vec<Data> = items.collect::<Result<_, _>>()?;
            location.span = items.iter().fold(location.span, |span, item| span.cover(item.location.span));
            DataValue::List(items)
        }
        DeValue::Table(table) => {
            let mut members = Vec::with_capacity(table.len());
            for (key, value) in table {
                let data = lower(source, value.span(), value.into_inner(), depth + 1)?;
                // The parser gives a table the span of its header alone.
                location.span = location.span.cover(data.location.span);
                members.push(Member { key_location: source.at(key.span()), key: key.into_inner().into_owned(), data });
            }
            DataValue::Map { members, open: false }
        }
    };
    Ok(Data { location, value })
}

/// What stands between a string's quotes. After an error, either quote may be missing.
fn written(text: &str, range: Range<usize>) -> Literal {
    let raw = &text[range.clone()];
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| raw.starts_with(quote)).unwrap_or_default();
    let inner = &raw[quote.len()..];
    let inner = inner.strip_suffix(quote).unwrap_or(inner);
    let start = range.start + quote.len();
    if quote.starts_with('"') {
        unescape(text, start..start + inner.len(), STRUCTURED)
    } else {
        Literal::verbatim(inner, start)
    }
}
