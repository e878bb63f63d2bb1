//! Finds the placeholders of a template.

use std::ops::Range;

use crate::ir::Placeholders;

pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub key: Key<'a>,
    /// What is read from the argument, as in `{shop.owner[name]}`.
    pub fields: Vec<&'a str>,
}

pub enum Key<'a> {
    Position(usize),
    Name(&'a str),
    /// A doubled character that stands for itself.
    Escape,
    LineBreak,
}

pub fn find(text: &str, style: Placeholders) -> Vec<Placeholder<'_>> {
    find_from(text, style, &mut 0)
}

/// The same in one piece of a template. `next_position` counts the placeholders that name no argument.
pub fn find_from<'t>(text: &'t str, style: Placeholders, next_position: &mut usize) -> Vec<Placeholder<'t>> {
    let openers: &[char] = match style {
        Placeholders::Braces => &['{', '}'],
        Placeholders::Percent => &['%'],
        Placeholders::Named => &['{', '$'],
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(openers).map(|offset| at + offset) {
        let rest = &text[start..];
        let parsed = match style {
            Placeholders::Named => named(rest),
            _ if rest[1..].starts_with(&rest[..1]) => Some((Key::Escape, "", 2)),
            Placeholders::Braces => braces(rest),
            Placeholders::Percent => percent(rest),
        };
        at = start + parsed.as_ref().map_or(1, |&(.., length)| length);
        let Some((mut key, after_name, _)) = parsed else { continue };
        if matches!(key, Key::Name("")) {
            key = Key::Position(std::mem::replace(next_position, *next_position + 1));
        }
        found.push(Placeholder { range: start..at, key, fields: fields_at(after_name) });
    }
    found
}

fn fields_at(mut text: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    while let Some(name) = text.strip_prefix(['.', '[']).map(name_at).filter(|name| !name.is_empty()) {
        text = text[1 + name.len()..].trim_start_matches(']');
        fields.push(name);
    }
    // A method, as in `{{ text.strip() }}`, is no field.
    fields.truncate(fields.len().saturating_sub(usize::from(text.starts_with('('))));
    fields
}

fn name_at(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// How far it is to just past `closer`, if that comes soon and on the same line.
fn through(text: &str, closer: &str) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(80)];
    near.find(closer).filter(|&end| !near[..end].contains('\n')).map(|end| end + closer.len())
}

/// The key of a placeholder, in which an empty name means the next position, what follows that, and its length.
type Parsed<'t> = Option<(Key<'t>, &'t str, usize)>;

fn braces(text: &str) -> Parsed<'_> {
    let (name, length) = (name_at(text.strip_prefix('{')?), through(text, "}")?);
    let (key, after) = (name.parse().map_or(Key::Name(name), Key::Position), &text[1 + name.len()..length]);
    after.starts_with(['}', ':', '!', '.', '[', ',']).then_some((key, after, length))
}

fn percent(text: &str) -> Parsed<'_> {
    let digits = text[1..].trim_start_matches('[');
    let (number, after) = digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count());
    let (key, flags) = match (text.strip_prefix("%(").map(name_at), number.parse::<usize>()) {
        _ if text.starts_with("%n") => return Some((Key::LineBreak, "", 2)),
        (Some(name), _) => (Key::Name(name), text.get(name.len() + 3..)?),
        // `%2$s` and `%[2]s` count from 1.
        (_, Ok(position @ 1..)) if after.starts_with(['$', ']']) => (Key::Position(position - 1), &after[1..]),
        _ => (Key::Name(""), &text[1..]),
    };
    let verb = flags.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#.,".contains(c));
    verb.starts_with(|c| "bcdefgioqrstvxSTX".contains(c)).then_some((key, "", text.len() - verb.len() + 1))
}

fn named(text: &str) -> Parsed<'_> {
    let (inner, closer) = match text.strip_prefix("{{") {
        Some(inner) => (inner.trim_start_matches(['-', ' ', '$', '.']), "}}"),
        None => (text.strip_prefix("${").unwrap_or(&text[1..]), "}"),
    };
    let name = Some(name_at(inner)).filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))?;
    if text.starts_with('$') && !text.starts_with("${") {
        return Some((Key::Name(name), "", 1 + name.len()));
    }
    let after = &inner[name.len()..];
    (closer == "}}" || after.starts_with('}')).then_some((Key::Name(name), after, through(text, closer)?))
}
