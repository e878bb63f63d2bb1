//! Import statements, which are read from their text because the parser is not shown most of them.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::super::lower::Lower;
use crate::ir::Id;
use crate::source::Span;
use crate::source::words::is_word_byte;
use crate::syntax::DEFAULT_EXPORT;

/// What the parser is shown in their place. A bare `;` would end the statement before.
pub const STAND_IN: &[u8] = b"debugger;";

/// The length of the plain imports that the code starts with. Nothing in them can end a template or a comment.
pub fn length_at(code: &[u8]) -> Option<usize> {
    static IMPORTS: LazyLock<Regex> = LazyLock::new(|| {
        let (clause, module) = (r"[\w ,*]*(?:\{[\w\s,]*\})? *from *", r"[\w@$~#./?:-]+");
        Regex::new(&format!(r#"(?-u)^(?:\s*import (?:{clause})?(?:'{module}'|"{module}");?\n)+"#)).expect("it is valid")
    });
    Some(IMPORTS.find(code)?.end() - 1)
}

/// One statement, or several.
pub fn lower(l: &mut Lower, span: Span) -> Id {
    let tokens = tokens(l.source(span), span.start);
    for statement in tokens.chunk_by(|_, next| next.0 != "import").filter(|statement| statement[0].0 == "import") {
        let is_module = |at: &usize| {
            statement[*at].0.starts_with(['"', '\'']) && matches!(statement[at - 1].0, "import" | "from" | "(")
        };
        let Some(at) = (1..statement.len()).find(is_module) else { continue };
        let (module, span) = (statement[at].0.trim_matches(['"', '\'']), span_of(statement));
        match &statement[1..at] {
            [("type", _), clause @ .., _] if !clause.is_empty() => {
                l.unit.type_imports.push(module.into());
                bind(l, module, clause, span);
            }
            [name, ("=", _), ..] => {
                let value = l.import(module, None, span);
                l.declare_as(name.1, value);
            }
            [clause @ .., _] => bind(l, module, clause, span),
            [] => _ = l.import(module, None, span),
        }
    }
    Id::NOTHING
}

/// The `clause` is what stands before `from`.
fn bind(l: &mut Lower, module: &str, clause: &[Token], statement: Span) {
    let (whole, members) = clause.split_at(clause.iter().position(|token| token.0 == "{").unwrap_or(clause.len()));
    for item in whole.split(|token| token.0 == ",").filter(|item| !item.is_empty()) {
        let value = l.import(module, (item[0].0 != "*").then_some(DEFAULT_EXPORT), statement);
        l.declare_as(item[item.len() - 1].1, value);
    }
    for item in members.split(|token| matches!(token.0, "{" | "," | "}")) {
        let ([.., (member, _), ("as", _), (_, name)] | [.., (member, name)]) = *item else { continue };
        let value = l.import(module, Some(member), span_of(item));
        l.declare_as(name, value);
    }
}

type Token<'t> = (&'t str, Span);

fn span_of(tokens: &[Token]) -> Span {
    tokens[0].1.cover(tokens[tokens.len() - 1].1)
}

/// The names, strings and signs of a text that starts at `offset`.
fn tokens(text: &str, offset: u32) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let through = |closer: &str, from| rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len());
        let (length, is_comment) = match rest.as_bytes() {
            [b'/', b'/', ..] => (through("\n", 2), true),
            [b'/', b'*', ..] => (through("*/", 2), true),
            [b'"' | b'\'', ..] => (through(&rest[..1], 1), false),
            bytes => (bytes.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'$').count().max(1), false),
        };
        let start = offset + (text.len() - rest.len()) as u32;
        tokens.extend((!is_comment).then(|| (&rest[..length], Span { start, end: start + length as u32 })));
        rest = rest[length..].trim_start();
    }
    tokens
}
