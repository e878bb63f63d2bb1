//! Finds the functions and methods of Go, Rust and JavaScript that can be lowered on their own.
//! Whatever is in doubt stays in the file's own unit.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::abridge::end_of_word;
use super::braces::{Item, items};
use super::{Deferred, Language};
use crate::source::words::is_word_byte;
use crate::syntax::COMMENT_MARKER;

const JAVASCRIPT_MODIFIERS: &[&str] = &["public", "private", "protected", "static", "override", "readonly", "async"];
const RUST_TESTS: &str = "#[cfg(test)]";

enum Found<'i> {
    Function(&'i str),
    /// With its class, for one that is written outside any.
    Method(&'i str, &'i str),
    Class(&'i str),
    /// The declaration of a type, or tests that are left out.
    Inert,
}

pub fn functions(language: Language, text: &str, include_tests: bool) -> Vec<Deferred> {
    let mut deferred = Vec::new();
    // A suppression comment covers what follows it, which must be in the same unit.
    if memmem::find(text.as_bytes(), COMMENT_MARKER.as_bytes()).is_none() {
        collect(language, text, 0..text.len(), None, &mut deferred);
    }
    deferred.retain(|part| !(include_tests && part.is_inert() && text[part.span.range()].starts_with(RUST_TESTS)));
    deferred.shrink_to_fit();
    deferred
}

fn collect(language: Language, text: &str, within: Range<usize>, class: Option<&str>, deferred: &mut Vec<Deferred>) {
    let (mut annotated_from, mut goes_on, mut classes) = (None, false, FxHashSet::default());
    let items = items(language, text, within).unwrap_or_default();
    for item in &items {
        let is_part_of_last = std::mem::replace(&mut goes_on, item.outline.ends_with(['=', ',', ':', '?', '|', '&']));
        if is_annotation(&item.outline) {
            annotated_from.get_or_insert(item.range.start);
            continue;
        }
        let range = annotated_from.take().unwrap_or(item.range.start)..item.range.end;
        let found = match language {
            _ if is_part_of_last || !is_one_item(&item.outline) => None,
            Language::Go => in_go(text, item),
            Language::Rust if text[range.clone()].starts_with(RUST_TESTS) => Some(Found::Inert),
            Language::Rust => in_rust(&item.outline),
            _ => in_javascript(&item.outline, class.is_some()),
        };
        let (Some(found), Some(body)) = (found, item.groups.last()) else { continue };
        let (name, class, stand_in) = match found {
            Found::Class(name) => {
                if class.is_none() && !text[range.start..item.range.start].contains("test") {
                    collect(language, text, body.clone(), Some(name), deferred);
                }
                continue;
            }
            Found::Inert => ("", class, None),
            Found::Function(name) => (name, class, None),
            // The file's own unit must know that it adds to the class.
            Found::Method(owner, name) => {
                (name, Some(owner), classes.insert(owner).then(|| format!("func ({owner}) _() {{}}").into()))
            }
        };
        if name.is_empty() || !sought_in_top(language).iter().any(|sign| text[body.clone()].contains(sign)) {
            let (name, class) = (name.into(), class.map(Into::into));
            deferred.push(Deferred { name, class, is_constructor: false, span: range.into(), stand_in });
        }
    }
}

/// Searches for classes, and for where a class makes its own objects, look only at the file's own unit.
fn sought_in_top(language: Language) -> &'static [&'static str] {
    match language {
        Language::Go => &[],
        Language::Rust => &["impl ", "Self {", "Self{", "Self("],
        _ => &["class ", "new this"],
    }
}

fn is_annotation(outline: &str) -> bool {
    outline.starts_with(['@', '#']) && outline.len() > 1 && !outline.contains([' ', ';', '{', '!'])
}

/// Whether an outline ends in a body, and has no other statement before that.
fn is_one_item(outline: &str) -> bool {
    let outline = outline.trim_end_matches(';');
    let starts_another = |rest: &str| rest.trim_start().bytes().next().is_some_and(is_word_byte);
    (outline.ends_with("{}") || outline.ends_with("=> ()"))
        && !outline.contains(';')
        && !outline.split("{}").skip(1).any(starts_another)
}

fn in_go<'i>(text: &'i str, item: &'i Item) -> Option<Found<'i>> {
    let rest = item.outline.strip_prefix("func ")?;
    let Some(rest) = rest.strip_prefix("() ") else { return Some(Found::Function(name_at(rest)?.0)) };
    let receiver = text[item.groups[0].clone()].split('[').next()?.rsplit([' ', '*']).next()?;
    Some(Found::Method(name_at(receiver)?.0, name_at(rest)?.0))
}

fn in_rust(outline: &str) -> Option<Found<'_>> {
    let rest = after_words(outline, &["pub", "pub()", "async", "const", "unsafe"]);
    if let Some(rest) = rest.strip_prefix("fn ") {
        return Some(Found::Function(name_at(rest).filter(|(_, rest)| rest.starts_with(['(', '<']))?.0));
    }
    let header = rest.strip_prefix("impl ").or_else(|| Some(rest.strip_prefix("impl<")?.split_once("> ")?.1))?;
    let (name, rest) = name_at(header.split_once(" for ").map_or(header, |(_, own)| own))?;
    rest.starts_with(['<', ' ']).then_some(Found::Class(name))
}

fn in_javascript(outline: &str, is_member: bool) -> Option<Found<'_>> {
    if is_member {
        let (name, rest) = name_at(after_words(outline, JAVASCRIPT_MODIFIERS))?;
        let is_method = rest.starts_with(['(', '<']) && name != "constructor";
        return (is_method || is_given_arrow(rest)).then_some(Found::Function(name));
    }
    if let Some(rest) = after_words(outline, &["export", "default", "abstract"]).strip_prefix("class ") {
        return Some(Found::Class(name_at(rest).filter(|(name, _)| !matches!(*name, "extends" | "implements"))?.0));
    }
    match after_words(outline, &["export", "async"]).split_once(' ')? {
        ("interface" | "type", rest) if name_at(rest).is_some() => Some(Found::Inert),
        ("function", rest) => Some(Found::Function(name_at(rest)?.0)),
        ("const", rest) => Some(Found::Function(name_at(rest).filter(|(_, rest)| is_given_arrow(rest))?.0)),
        _ => None,
    }
}

/// Whether what follows a name gives it one arrow function, and nothing more.
fn is_given_arrow(rest: &str) -> bool {
    let value = rest.split_once(" = ").map_or("", |(_, value)| after_words(value, &["async"]));
    let (head, body) = value.split_once(" => ").unwrap_or_default();
    (head == "()" || head.starts_with("():")) && matches!(body.trim_end_matches(';'), "{}" | "()")
}

fn after_words<'t>(mut text: &'t str, words: &[&str]) -> &'t str {
    while let Some((_, rest)) = text.split_once(' ').filter(|(first, _)| words.contains(first)) {
        text = rest;
    }
    text
}

/// The name that a text starts with, and the rest.
fn name_at(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(end_of_word(text.as_bytes(), 0));
    (!name.is_empty() && !rest.starts_with('$')).then_some((name, rest))
}
