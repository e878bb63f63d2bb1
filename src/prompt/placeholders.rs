//! Finds the placeholders of a template.

use std::ops::Range;

use crate::ir::Placeholders;

pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub key: Key<'a>,
}

pub enum Key<'a> {
    Position(usize),
    Name(&'a str),
    /// A doubled character that stands for itself.
    Escape,
}

pub fn find(text: &str, style: Placeholders) -> Vec<Placeholder<'_>> {
    let openers: &[char] = match style {
        Placeholders::Braces => &['{', '}'],
        Placeholders::Percent => &['%'],
        Placeholders::Named => &['{', '$'],
    };
    let (mut found, mut at, mut next_position) = (Vec::new(), 0, 0);
    while let Some(start) = text[at..].find(openers).map(|offset| at + offset) {
        let rest = &text[start..];
        let parsed = match style {
            Placeholders::Named => named(rest),
            _ if rest[1..].starts_with(&rest[..1]) => {
                found.push(Placeholder { range: start..start + 2, key: Key::Escape });
                at = start + 2;
                continue;
            }
            Placeholders::Braces => braces(rest),
            Placeholders::Percent => percent(rest),
        };
        at = start + parsed.map_or(1, |(_, length)| length);
        let Some((name, _)) = parsed else { continue };
        let key = if name.is_empty() {
            Key::Position(next_position)
        } else {
            name.parse().map_or(Key::Name(name), Key::Position)
        };
        next_position += usize::from(name.is_empty());
        found.push(Placeholder { range: start..at, key });
    }
    found
}

fn name_at(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// How far it is to just past `closer`, if that comes soon and on the same line.
fn through(text: &str, closer: &str) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(80)];
    near.find(closer).filter(|&end| !near[..end].contains('\n')).map(|end| end + closer.len())
}

/// These give the name, which may be empty, and the length of the placeholder that starts the text.
fn braces(text: &str) -> Option<(&str, usize)> {
    let name = name_at(text.strip_prefix('{')?);
    text[1 + name.len()..].starts_with(['}', ':', '!', '.', '[']).then_some((name, through(text, "}")?))
}

fn percent(text: &str) -> Option<(&str, usize)> {
    let name = text.strip_prefix("%(").map_or("", name_at);
    let flags = if name.is_empty() { &text[1..] } else { text.get(name.len() + 3..)? };
    let verb = flags.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#.$".contains(c));
    verb.starts_with(['s', 'd', 'v', 'q', 'f', 'r', 'i', 'g', 'x', 't']).then_some((name, text.len() - verb.len() + 1))
}

fn named(text: &str) -> Option<(&str, usize)> {
    let (inner, closer) = match text.strip_prefix("{{") {
        Some(inner) => (inner.trim_start_matches(['-', ' ', '$', '.']), "}}"),
        None => (text.strip_prefix("${").unwrap_or(&text[1..]), "}"),
    };
    let name = Some(name_at(inner)).filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))?;
    let is_bare = text.starts_with('$') && !text.starts_with("${");
    let closes = is_bare || closer == "}}" || inner[name.len()..].starts_with('}');
    closes.then_some((name, if is_bare { 1 + name.len() } else { through(text, closer)? }))
}
