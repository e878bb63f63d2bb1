//! The variables that a template reads from its inputs.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Also Nunjucks and Liquid.
    Jinja,
    /// Also Mustache.
    Handlebars,
    /// Semantic Kernel's `{{$name}}`.
    Dollar,
    /// `{{name}}`, or `{name}` in a template that has none of those.
    Placeholders,
}

const JINJA_WORDS: &[&str] = &["true", "false", "none", "True", "False", "None", "nil", "not", "loop", "forloop"];
const HANDLEBARS_WORDS: &[&str] = &["this", "else", "true", "false", "null", "undefined", "history"];

/// Where each use of an input is. What the template binds itself, or tests before use, is left out.
pub fn variables(text: &str, syntax: Syntax) -> Vec<Range<usize>> {
    match syntax {
        Syntax::Jinja => jinja(text),
        Syntax::Handlebars => handlebars(text),
        Syntax::Dollar => {
            let words = tags(text, "{{", "}}").flat_map(|tag| words(text, tag));
            words.filter(|word| text[..word.start].ends_with('$')).collect()
        }
        Syntax::Placeholders => {
            let (open, close) = if text.contains("{{") { ("{{", "}}") } else { ("{", "}") };
            let whole = |tag: Range<usize>| {
                words(text, tag.clone()).next().filter(|word| text[word.clone()] == *text[tag].trim())
            };
            tags(text, open, close).filter_map(whole).collect()
        }
    }
}

fn jinja(text: &str) -> Vec<Range<usize>> {
    let mut own: rustc_hash::FxHashSet<&str> = JINJA_WORDS.iter().copied().collect();
    let (mut uses, mut raw) = (Vec::new(), Vec::<Range<usize>>::new());
    for tag in tags(text, "{%", "%}") {
        let mut words = words(text, tag.clone());
        match words.next().map(|keyword| &text[keyword]) {
            Some("raw") => raw.push(tag.end..text.len()),
            Some("endraw") => raw.last_mut().into_iter().for_each(|raw| raw.end = tag.start),
            Some("for") => {
                own.extend(words.by_ref().map(|word| &text[word]).take_while(|word| *word != "in"));
                // The caller adds the conversation so far, and a loop over nothing is no error.
                uses.extend(words.next().filter(|list| !text[list.clone()].to_lowercase().contains("history")));
            }
            _ => own.extend(words.map(|word| &text[word])),
        }
    }
    for tag in tags(text, "{{", "}}") {
        let expression = &text[tag.clone()];
        let is_optional = ["default", " if ", " or "].iter().any(|word| expression.contains(word));
        let leads = |word: &Range<usize>| text[tag.start..word.start].trim_matches(['-', '+', ' ', '\n']).is_empty();
        uses.extend(words(text, tag.clone()).next().filter(|word| leads(word) && !is_optional));
    }
    let is_raw = |at: usize| raw[..raw.partition_point(|raw| raw.start <= at)].last().is_some_and(|raw| at < raw.end);
    uses.retain(|word| !own.contains(&text[word.clone()]) && !text[word.end..].starts_with('(') && !is_raw(word.start));
    uses.sort_by_key(|word| word.start);
    uses
}

fn handlebars(text: &str) -> Vec<Range<usize>> {
    let mut own: rustc_hash::FxHashSet<&str> = HANDLEBARS_WORDS.iter().copied().collect();
    let mut uses = Vec::new();
    // Inside most blocks a name is a field of the block's own value.
    let mut foreign_depth = 0usize;
    for tag in tags(text, "{{", "}}").filter(|tag| !text[..tag.start - 2].ends_with('\\')) {
        let content = text[tag.clone()].trim_start_matches(['~', '{', '&', ' ']);
        let mut words: Vec<_> = words(text, tag.clone()).collect();
        let Some(first) = words.first().map(|word| &text[word.clone()]) else { continue };
        let keeps_context = ["if", "unless", "ifEquals", "unlessEquals", "role", "message"].contains(&first);
        if content.starts_with('/') {
            foreign_depth = foreign_depth.saturating_sub(usize::from(!keeps_context));
        } else if first == "set" {
            own.extend(content.split(['"', '\'']).nth(1));
        } else if foreign_depth == 0 && !content.starts_with(['!', '>']) && first != "else" {
            // With arguments, the first word is a helper.
            if content.trim_end_matches(['~', ' ', '\n']).contains(char::is_whitespace) {
                words.remove(0);
            }
            let arguments = words.into_iter().take_while(|word| &text[word.clone()] != "as");
            uses.extend(arguments.filter(|word| {
                !text[..word.start].ends_with(['(', '@', '/', '-']) && !text[word.end..].starts_with(['=', '-'])
            }));
        }
        foreign_depth += usize::from(content.starts_with(['#', '^']) && !keeps_context);
    }
    uses.retain(|word| !own.contains(&text[word.clone()]));
    uses
}

/// What lies between each pair of delimiters.
pub fn tags<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(open)? + open.len();
        let end = start + text[start..].find(close)?;
        at = end + close.len();
        // Of two openings, the first is never closed.
        Some(text[start..end].rfind(open).map_or(start, |later| start + later + open.len())..end)
    })
}

/// The names in a tag, outside quotes, that do not follow a dot.
fn words(text: &str, tag: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut at = tag.start;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &text[at..tag.end]);
            let first = rest.chars().next()?;
            at += match first {
                '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
                _ if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if is_name(first) && !first.is_ascii_digit() && !text[..start].ends_with('.') {
                return Some(start..at);
            }
        }
    })
}
