//! Credentials that are known by the name before them, in prose, config or code.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use serde::Deserialize;

use super::names::{Named, words_of};
use super::shapes::looks_random;
use super::{DATA, Secret, run_length};

/// How far from a name its value may begin, in bytes.
const REACH: usize = 80;
const MAX_NAME: usize = 64;
const MAX_VALUE: usize = 2048;
const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('「', '」')];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    links: Vec<String>,
    asides: Vec<String>,
    conditions: Vec<String>,
    examples: Vec<String>,
    placeholders: Vec<String>,
    ordinary: Vec<String>,
    adjectives: Vec<String>,
}

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// "is", or its like.
    Verb,
    /// `=` or `:`.
    Sign,
    /// Nothing, as in "log in with password s3cret".
    Space,
}

struct Value<'a> {
    text: &'a str,
    quoted: bool,
    /// What follows it.
    rest: &'a str,
}

pub fn values(text: &str, secrets: &mut Vec<Secret>) {
    static LAST_WORDS: LazyLock<AhoCorasick> =
        LazyLock::new(|| crate::catalog::literals(DATA.names.last_words(), true));
    let mut done = 0;
    for word in LAST_WORDS.find_iter(text) {
        if word.start() < done {
            continue;
        }
        let near = &text[..text.floor_char_boundary(word.end() + REACH + MAX_VALUE)];
        let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let tail = if text[word.range()].is_ascii() { run_length(&near[word.end()..], in_name) } else { 0 };
        let end = word.end() + tail;
        let before = &text[text.floor_char_boundary(word.start().saturating_sub(MAX_NAME))..end];
        if tail > MAX_NAME {
            done = end;
            continue;
        }
        let Some(named) = named(before) else { continue };
        let in_text = |value: &Value| {
            let start = value.text.as_ptr().addr() - text.as_ptr().addr();
            start..start + value.text.len()
        };
        let kind = if named == Named::Password { "a password" } else { "a key or token" };
        let (link, rest) = link(&near[end..]);
        let runs_on = rest.len() == near.len() - end && rest.starts_with(|c: char| c.is_ascii_punctuation());
        let judged =
            value(rest).filter(|_| !runs_on).and_then(|value| Some((judge(named, link, &value, before)?, value)));
        let fallback = || later_literal(&near[end..]).filter(|_| named != Named::Vague).map(|value| (false, value));
        if let Some((certain, value)) = judged.or_else(fallback) {
            done = in_text(&value).end;
            secrets.push(Secret { range: in_text(&value), kind, certain });
        }
    }
}

/// What the name at the end of `before` says of its value.
fn named(before: &str) -> Option<Named> {
    let mut names = before.rsplit(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    let own = words_of(names.next()?);
    let mut words = words_of(names.next().unwrap_or_default());
    words.extend_from_slice(&own);
    let named = DATA.names.judge(&words)?;
    Some(if DATA.names.is_harmless(&own) { Named::Vague } else { named })
}

/// Steps over what stands between a name and its value.
fn link(after_name: &str) -> (Link, &str) {
    let closed = after_name.trim_start_matches(['"', '\'', '`', '\\', ']', ')', '*']).trim_start_matches([' ', '\t']);
    if let Some(rest) = after_sign(closed) {
        return (Link::Sign, past_user_name(on_next_line(rest)));
    }
    let rest = after_name.trim_start_matches([' ', '\t']);
    let has_aside = DATA.values.asides.iter().any(|word| after_word(rest, word).is_some());
    let clause = &rest[..rest.floor_char_boundary(if has_aside { REACH } else { 0 })];
    let clause = clause.split(['\n', ',', ';']).next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let starts = clause.match_indices([' ', ':']).map(|(at, found)| if found == " " { at + 1 } else { at });
    for start in std::iter::once(0).chain(starts) {
        let verbs = DATA.values.links.iter().filter_map(|word| after_word(&rest[start..], word));
        if let Some(rest) = verbs.min_by_key(|rest| rest.len()) {
            return (Link::Verb, after_sign(rest).unwrap_or(rest));
        }
        if let Some(rest) = rest[start..].strip_prefix(": ") {
            return (Link::Sign, rest);
        }
    }
    (Link::Space, rest)
}

/// A value may stand alone on the next line.
fn on_next_line(text: &str) -> &str {
    let next = text.trim_start_matches(['>', '|', '-']).strip_prefix('\n').map(|next| next.trim_start_matches(' '));
    next.filter(|next| next.lines().next().is_some_and(|line| is_mixed(line) && !line.contains([' ', '=', ':'])))
        .unwrap_or(text)
}

/// "Credentials: admin / s3cret".
fn past_user_name(text: &str) -> &str {
    let user = run_length(text, |byte| byte.is_ascii_alphabetic());
    text[user..].strip_prefix(" / ").filter(|_| user > 0).unwrap_or(text)
}

fn after_sign(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches([':', '=', '：', '＝', '>']);
    let rest = rest.strip_prefix("** ").unwrap_or(rest);
    (rest.len() < text.len()).then(|| rest.trim_start_matches([' ', '\t']))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    let runs_on = word.is_ascii() && rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    (!runs_on).then(|| rest.trim_start_matches(' '))
}

fn value(text: &str) -> Option<Value<'_>> {
    let opened = text.trim_start_matches('\\');
    for (open, close) in QUOTES {
        if let Some(inner) = opened.strip_prefix(open) {
            let (inner, rest) = inner.split_once([close, '\n'])?;
            return Some(Value { text: inner.trim_end_matches('\\'), quoted: true, rest });
        }
    }
    let text = text.strip_prefix("**").unwrap_or(text);
    let mut run = &text[..run_length(text, |byte| byte.is_ascii_graphic() && !b"\"'`\\,;<".contains(&byte))];
    // In a query string, `&` begins the next parameter.
    if let Some((first, _)) = run.split_once('&').filter(|(_, next)| next.trim_end_matches('=').contains('=')) {
        run = first;
    }
    let run = run.trim_end_matches("**").trim_end_matches(['.', ')', ']', '}', ':', '?']);
    Some(Value { text: run, quoted: false, rest: &text[run.len()..] })
}

/// Whether the value is surely a credential, or `None` if it need not even be masked.
fn judge(named: Named, link: Link, value: &Value, before: &str) -> Option<bool> {
    let Value { text, quoted, rest } = *value;
    if text.len() < 4 || is_template(text) || is_ordinary(text) || (!quoted && is_code(text)) {
        return None;
    }
    if text.contains(' ') || !text.is_ascii() {
        // A form's label or a field's description, such as "Enter your password", is no secret.
        let is_label = is_placeholder(text) || DATA.names.judge(&words_of(text)).is_some() || text.len() >= MAX_NAME;
        let is_stated = named == Named::Password && link == Link::Verb && !clause_has(before, &DATA.values.examples);
        return (is_stated || (!is_label && named != Named::Vague && link == Link::Sign))
            .then_some(is_stated && !is_label);
    }
    let is_mixed = is_mixed(text);
    let is_long = text.len() >= 16 && is_mixed;
    let ends_clause = rest.starts_with(" and ") || !rest.starts_with(|c: char| c == ' ' || c.is_alphanumeric());
    let ends_line = rest.is_empty() || rest.starts_with(['\n', ';', '\\']);
    let is_standard =
        text.len() <= 16 && text.contains('-') && text.bytes().take(3).all(|byte| byte.is_ascii_uppercase());
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit()) && !rest.starts_with(['位', '个', '年']);
    let is_word = !DATA.values.adjectives.iter().any(|ending| text.to_ascii_lowercase().ends_with(ending));
    let is_name = DATA.names.judge(&words_of(text)).is_some() && !is_mixed;
    let certain = match (named, link) {
        (Named::Vague, _) if is_long && looks_random(text.as_bytes()) => {
            text.contains(char::is_uppercase) && text.contains(char::is_lowercase) && !text.starts_with("0x")
        }
        (Named::Vague, _) => return None,
        // An address on a blockchain, or a name such as AES-256-GCM.
        (Named::Key, _) if text.starts_with("0x") && text.len() == 42 || is_standard => false,
        (Named::Key, Link::Space) if is_long => true,
        (Named::Password, Link::Space) if (is_mixed && text.len() >= 6) || is_number => true,
        (Named::Password, Link::Space) if quoted && !text.starts_with(|c: char| c.is_ascii_punctuation()) => false,
        (_, Link::Space) => return None,
        (Named::Key, _) if is_mixed && text.len() >= 8 => true,
        (Named::Password, _) if is_mixed || is_number => true,
        (Named::Password, Link::Verb) if quoted => true,
        (Named::Password, Link::Verb) if is_word && ends_clause && !clause_has(before, &DATA.values.conditions) => true,
        (Named::Key, Link::Verb) if quoted || text.len() >= 16 => text.len() >= 16,
        (_, Link::Sign) if quoted => named == Named::Password && is_word && !is_name,
        (_, Link::Sign) if is_word && !is_name && ends_line => named == Named::Password,
        _ => return None,
    };
    Some(
        certain
            && !is_placeholder(text)
            && !rest.starts_with("..")
            && (is_long || !clause_has(before, &DATA.values.examples)),
    )
}

/// A literal further along the line, as in `password: str = "…"` or `getenv("PASSWORD", "…")`.
fn later_literal(after_name: &str) -> Option<Value<'_>> {
    let rest = after_name.trim_start_matches(['"', '\'']);
    let near = &rest[..rest.floor_char_boundary(REACH)];
    let open = near.find(['"', '\''])?;
    let between = rest[..open].trim_end_matches(['b', 'r', '@']).trim_end();
    let is_assigned = ["=", "||", "??", " or"].iter().any(|sign| between.ends_with(sign)) && !between.contains(',');
    let is_given = (is_assigned && !between.trim_end_matches(['=', ' ']).contains('\n'))
        || [",", "(", "= ("].contains(&between.trim());
    let value = value(&rest[open..]).filter(|value| is_given && value.text.len() >= 4 && !value.text.contains(' '))?;
    let is_name = !is_mixed(value.text) && (!is_assigned || DATA.names.judge(&words_of(value.text)).is_some());
    (!is_name && !is_template(value.text) && !is_ordinary(value.text)).then_some(value)
}

/// Letters together with digits or symbols, as in no word or name.
fn is_mixed(text: &str) -> bool {
    let inner = text.trim_end_matches('!');
    text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && inner.bytes().any(|byte| byte.is_ascii_digit() || b"!@#$%^&*+".contains(&byte))
}

/// A call, an index, a dotted name, a path or a URL.
fn is_code(text: &str) -> bool {
    let is_path = text.contains('.') && text.split('.').all(|name| !is_mixed(name) || name.contains('_'));
    let callee = run_length(text, |byte| byte.is_ascii_alphabetic() || b"_.:?!".contains(&byte));
    is_path || text[callee..].starts_with(['(', '[']) || ["::", "://", "@tcp("].iter().any(|mark| text.contains(mark))
}

/// A place for a value, such as `${PASSWORD}`, `{key}`, `<token>` or `%s`.
pub fn is_template(text: &str) -> bool {
    let is_variable = text.strip_prefix('$').is_some_and(|name| !is_mixed(name) || name.contains('_'));
    let is_format = text.starts_with('%') && (text.len() == 2 || text.ends_with('%') || text.starts_with("%("));
    is_variable
        || is_format
        || text.starts_with(['{', '<', '['])
        || ["${", "#{", "{{"].iter().any(|open| text.contains(open))
}

fn is_ordinary(text: &str) -> bool {
    let is_measure = text.split_once('-').is_some_and(|(number, unit)| number.parse::<u8>().is_ok() && !is_mixed(unit));
    is_measure || DATA.values.ordinary.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn is_placeholder(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    is_ordinary(text)
        || DATA.values.placeholders.iter().any(|word| lower.contains(word))
        || lower.bytes().all(|byte| b"x*".contains(&byte))
}

/// Whether the clause that ends here has one of the words.
fn clause_has(before: &str, words: &[String]) -> bool {
    let lower = before.to_ascii_lowercase().replace("e.g.,", "eg").replace("e.g.", "eg").replace("example,", "example");
    let clause = lower.rsplit(['\n', '。', ';', '；', ',', '，']).next().unwrap_or_default();
    let clause = format!(" {} ", clause.rsplit(". ").next().unwrap_or_default().replace([':', '('], " "));
    words.iter().any(|word| if word.is_ascii() { clause.contains(&format!(" {word} ")) } else { clause.contains(word) })
}
