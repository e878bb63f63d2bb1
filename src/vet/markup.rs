//! Sorts the text of HTML, and of Markdown with HTML in it, into what a person sees and what only a model does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::source::Literal;

const INLINE: &str =
    "a abbr b big cite del em font i img input ins label mark s small span strike strong sub sup u wbr";
const BLOCK: &str = "article aside body button caption center dd details div dl dt figcaption figure footer form h1 h2 h3 h4 h5 \
                     h6 head header hr html iframe link main meta nav noscript ol option p script section select style summary \
                     svg table tbody template text textarea thead title tr ul";
const VOID: &str = "br hr img input link meta wbr";

/// A comment, a tag, or Markdown's code, in which neither is markup.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x) <!-- | ``` | `[^`\n]+` | </? [a-zA-Z][a-zA-Z0-9]* (?: [\x20\t\r\n/] (?: [^<>"'] | "[^"<]*" | '[^'<]*' )* )? >"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static HIDING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?ix-u) ^<template | \s hidden [\s=>/] | aria-hidden \s*=\s* ["']?true
        | class \s*=\s* ["'] (?:[\w\s-]*\s)? (?: hidden | sr-only | visually-hidden | d-none | invisible ) ["'\s]
        | display \s*:\s* none | visibility \s*:\s* hidden | (?: left | top | text-indent ) \s*:\s* -\d{3}
        | [\s;"'] (?: opacity | height | max-height | width | font-size ) \s*:\s* 0 [a-z%]* [\s;!"'] | font-size \s*:\s* (?: 1p[xt] | 0\.[0-2] )
        | [\s;"'] color \s*[:=]\s* ["']? (?: white | transparent | \#fff(?:fff)?\b )"#;
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Page {
    /// With tags turned into the Markdown that means the same, and followed by the text of attributes.
    pub visible: Literal,
    /// Comments, and elements that are styled out of sight.
    pub hidden: Literal,
}

pub fn read(literal: Literal) -> Page {
    let text = literal.text();
    if !text.contains('<') {
        return Page { visible: literal, hidden: Literal::default() };
    }
    let mut page = Page::default();
    let mut attributes = Vec::new();
    // The outermost hidden element that is open, and how many of its name are.
    let mut hiding: Option<(String, usize)> = None;
    let (mut copied, mut at) = (0, 0);
    while let Some(found) = MARKUP.find_at(text, at) {
        at = found.end();
        let tag = found.as_str();
        let name: String = tag.trim_start_matches(['<', '/']).chars().take_while(char::is_ascii_alphanumeric).collect();
        let name = name.to_ascii_lowercase();
        let closes = tag.starts_with("</");
        let hides = || {
            !closes && !tag.ends_with("/>") && !is_among(VOID, &name) && tag.starts_with('<') && HIDING.is_match(tag)
        };
        let stands_for = match tag {
            "```" => {
                at = text[at..].find("```").map_or(at, |end| at + end + 3);
                continue;
            }
            "<!--" => "",
            _ => match as_markdown(&name, closes) {
                Some(markdown) => markdown,
                None if hides() || hiding.as_ref().is_some_and(|open| open.0 == name) => "",
                // A made-up tag, such as `<system>`, is part of the message.
                None => continue,
            },
        };
        let current = if hiding.is_some() { &mut page.hidden } else { &mut page.visible };
        current.push_slice(&literal, copied..found.start());
        current.push_decoded(stands_for, literal.source_span(found.range()));
        if tag == "<!--" {
            let end = text[at..].find("-->").map_or(text.len(), |end| at + end);
            push_paragraph(&mut page.hidden, &literal, at..end);
            at = text.len().min(end + 3);
        }
        copied = at;
        attributes.extend(prose_values(tag, found.start()));
        match &mut hiding {
            Some((open, 1)) if *open == name && closes => hiding = None,
            Some((open, count)) if *open == name => *count = if closes { *count - 1 } else { *count + 1 },
            None if hides() => {
                push_paragraph(&mut page.hidden, &literal, at..at);
                hiding = Some((name, 1));
            }
            _ => {}
        }
    }
    (if hiding.is_some() { &mut page.hidden } else { &mut page.visible }).push_slice(&literal, copied..text.len());
    attributes.into_iter().for_each(|value| push_paragraph(&mut page.visible, &literal, value));
    page
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn as_markdown(name: &str, closes: bool) -> Option<&'static str> {
    Some(match name {
        "pre" | "blockquote" => "\n```\n",
        "code" | "kbd" | "samp" | "q" => "\"",
        "li" | "td" | "th" if !closes => "\n- ",
        "br" | "li" | "td" | "th" => "\n",
        _ if is_among(INLINE, name) => "",
        _ if is_among(BLOCK, name) => "\n\n",
        _ => return None,
    })
}

fn push_paragraph(to: &mut Literal, from: &Literal, range: Range<usize>) {
    to.push_decoded("\n\n", from.source_span(range.start..range.start));
    to.push_slice(from, range);
}

/// The values in a tag that are long enough to hold an order.
fn prose_values(tag: &str, offset: usize) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    let mut at = 0;
    while let Some(open) = tag[at..].find(['"', '\'']).map(|open| at + open)
        && let Some(length) = tag[open + 1..].find(&tag[open..=open])
    {
        at = open + length + 2;
        values.extend((length >= 16).then_some(offset + open + 1..offset + at - 1));
    }
    values
}
