//! Macro arguments. The grammar leaves them as plain tokens, so expressions are read from those.

use super::super::lower::Lower;
use super::super::tree::{Node, child_of_kind};
use super::{METHODS, bind, string};
use crate::ir::{Entry, Expr, Id, Placeholders};

/// The tokens between the delimiters of a token tree.
fn inside(tree: Node) -> Vec<Node> {
    let tokens: Vec<Node> = tree.tokens().collect();
    tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default().to_vec()
}

pub fn invocation(l: &mut Lower, node: Node) -> Id {
    let name = l.source_of(node, "macro").rsplit("::").next().unwrap_or_default();
    child_of_kind(node, "token_tree").map(|tree| expand(l, name, tree, node)).unwrap_or_default()
}

/// An attribute, as a call of its name.
pub fn attribute(l: &mut Lower, node: Node) -> Id {
    let Some(attribute) = node.operands().next() else { return Id::NOTHING };
    let callee = l.first(attribute);
    let args = attribute.field("arguments").map(|tree| entries(l, tree)).unwrap_or_default();
    l.invoke(node, callee, args, &METHODS)
}

fn expand(l: &mut Lower, name: &str, tree: Node, node: Node) -> Id {
    let span = l.span(node).cover(l.span(tree));
    let tokens = inside(tree);
    match name {
        "format" | "formatdoc" | "format_args" | "formatcp" => format(l, &tokens, name == "formatdoc", tree),
        "write" | "writeln" | "writedoc" => {
            let comma = tokens.iter().position(|token| token.kind() == ",").unwrap_or(tokens.len());
            let target = expression(l, &tokens[..comma]);
            let text = format(l, tokens.get(comma + 1..).unwrap_or_default(), name == "writedoc", tree);
            let text = if name == "writeln" { l.printed(&[Entry::positional(text)], "", "\n", span) } else { text };
            l.append(target, text, span)
        }
        "indoc" => tokens.first().map(|&literal| string(l, literal, true)).unwrap_or_default(),
        "json" => expression(l, &tokens),
        "lazy_static" | "thread_local" => block(l, &tokens),
        "bail" | "panic" | "unreachable" | "todo" | "unimplemented" => {
            l.exit();
            Id::NOTHING
        }
        _ => {
            let args = entries(l, tree);
            let values = || args.iter().map(|arg| arg.value).collect::<Vec<Id>>();
            match name {
                "concat" | "concatcp" | "concatdoc" => l.concat(values(), span),
                "vec" => l.add(Expr::List(values()), span),
                "include_str" | "include_bytes" => l.add(Expr::Load(values().pop().unwrap_or_default()), span),
                _ => {
                    let callee = l.variable(name, span);
                    l.call(callee, args, span)
                }
            }
        }
    }
}

fn format(l: &mut Lower, tokens: &[Node], dedent: bool, tree: Node) -> Id {
    let mut pieces = tokens.split(|token| token.kind() == ",").filter(|piece| !piece.is_empty());
    let template = match pieces.next() {
        Some(&[literal]) if dedent => string(l, literal, true),
        Some(piece) => expression(l, piece),
        None => return Id::NOTHING,
    };
    let mut args: Vec<Entry> = pieces.map(|piece| entry(l, piece)).collect();
    // `{name}` reads the variable of that name.
    let mut captured = Vec::new();
    if let Expr::Text(literal) = &l.unit[template] {
        for (open, _) in literal.text().replace("{{", "  ").match_indices('{') {
            let rest = &literal.text()[open + 1..];
            let name = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
            if name.starts_with(|c: char| !c.is_ascii_digit()) && rest[name.len()..].starts_with(['}', ':']) {
                captured.push((name.to_owned(), literal.source_span(open + 1..open + 1 + name.len())));
            }
        }
    }
    args.extend(captured.into_iter().map(|(name, span)| Entry::keyed(&name, span, l.variable(&name, span))));
    l.emit(Expr::Fill { template, style: Placeholders::Braces, args: args.into() }, tree)
}

fn entries(l: &mut Lower, tree: Node) -> Vec<Entry> {
    let tokens = inside(tree);
    l.nested(tree, |l| {
        tokens
            .split(|token| token.kind() == ",")
            .filter(|piece| !piece.is_empty())
            .map(|piece| entry(l, piece))
            .collect()
    })
}

fn entry(l: &mut Lower, tokens: &[Node]) -> Entry {
    match tokens {
        [key, separator, rest @ ..] if matches!(separator.kind(), ":" | "=" | "=>") => {
            let value = expression(l, rest);
            Entry::keyed(l.source(*key).trim_matches('"'), l.span(*key), value)
        }
        _ => Entry::positional(expression(l, tokens)),
    }
}

/// Statements. The value is that of the last.
fn block(l: &mut Lower, tokens: &[Node]) -> Id {
    tokens.split(|token| token.kind() == ";").fold(Id::NOTHING, |_, statement| {
        let Some(equals) = statement.iter().position(|token| token.kind() == "=") else {
            return expression(l, statement);
        };
        let value = expression(l, &statement[equals + 1..]);
        let name = statement[..equals].iter().find(|&&token| token.kind() == "identifier" && l.source(token) != "ref");
        bind(l, name.copied(), value);
        Id::NOTHING
    })
}

fn expression(l: &mut Lower, tokens: &[Node]) -> Id {
    let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else { return Id::NOTHING };
    let span = l.span(first).cover(l.span(last));
    l.nested(first, |l| {
        let bodies = tokens.iter().filter(|&&token| l.source(token).starts_with('{') && token.kind() == "token_tree");
        let bodies: Vec<Node> = bodies.copied().collect();
        match first.kind() {
            "if" => {
                let values = bodies.into_iter().map(|body| block(l, &inside(body))).collect();
                l.choice(values, span)
            }
            "match" => {
                let arms = bodies.last().map(|&body| inside(body)).unwrap_or_default();
                let arms = arms.split(|token| token.kind() == "=>").skip(1);
                let values = arms.filter_map(|arm| arm.split(|token| token.kind() == ",").next());
                let values = values.map(|value| expression(l, value)).collect();
                l.choice(values, span)
            }
            _ if tokens.iter().any(|token| token.kind() == "+") => {
                let values = tokens.split(|token| token.kind() == "+").map(|operand| chain(l, operand)).collect();
                l.concat(values, span)
            }
            _ => chain(l, tokens),
        }
    })
}

/// A value followed by its fields, calls and subscripts.
fn chain(l: &mut Lower, tokens: &[Node]) -> Id {
    let mut tokens =
        tokens.iter().copied().skip_while(|token| matches!(token.kind(), "&" | "*" | "mutable_specifier")).peekable();
    let Some(first) = tokens.next() else { return Id::NOTHING };
    let mut value = if first.kind() == "token_tree" { group(l, first, None) } else { l.lower(first) };
    while let Some(token) = tokens.next() {
        let span = l.span(first).cover(l.span(token));
        value = match (token.kind(), l.source(token).bytes().next()) {
            ("." | "::", _) => match tokens.next().map(|name| (l.source(name), l.span(name))) {
                Some((name, end)) if name != "await" && name != "<" => l.field(value, name, span.cover(end)),
                _ => value,
            },
            ("!", _) => match tokens.next_if(|tree| tree.kind() == "token_tree") {
                Some(tree) => {
                    let name = l.unit[value].name().unwrap_or_default().to_owned();
                    l.nested(tree, |l| expand(l, &name, tree, first))
                }
                None => value,
            },
            ("token_tree", Some(b'(')) => {
                let args = entries(l, token);
                l.call(value, args, span)
            }
            ("token_tree", Some(b'[')) => {
                let key = expression(l, &inside(token));
                l.index(value, key, span)
            }
            ("token_tree", _) => group(l, token, Some(value)),
            _ => value,
        };
    }
    value
}

/// A bracketed group: a list, a tuple, a record or a block.
fn group(l: &mut Lower, tree: Node, class: Option<Id>) -> Id {
    let mut entries = entries(l, tree);
    let opener = l.source(tree).bytes().next();
    match &entries[..] {
        [only] if opener != Some(b'[') && only.key.is_none() && class.is_none() => only.value,
        _ if opener == Some(b'{') => {
            for entry in entries.iter_mut().filter(|entry| entry.key.is_none()) {
                entry.key = l.unit[entry.value].name().map(Into::into);
            }
            l.emit(Expr::Record { class, entries: entries.into() }, tree)
        }
        _ => l.emit(Expr::List(entries.iter().map(|entry| entry.value).collect()), tree),
    }
}
