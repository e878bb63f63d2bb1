//! Credentials that are known by their shape alone.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::memmem;
use serde::Deserialize;

use super::labelled::{is_placeholder, is_template};
use super::{DATA, Secret, run_length};

/// The shortest run of random-looking characters that is masked with nothing else to go on.
const RANDOM_RUN: usize = 20;
/// Longer than the PEM form of any key in use.
const MAX_PRIVATE_KEY: usize = 16 << 10;
const MAX_AUTHORITY: usize = 512;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Token {
    kind: String,
    prefixes: Vec<String>,
    min: usize,
    #[serde(default)]
    extra: String,
    #[serde(default)]
    dots: usize,
}

pub fn tokens(text: &str, secrets: &mut Vec<Secret>) {
    static PREFIXES: LazyLock<(AhoCorasick, Vec<&Token>)> = LazyLock::new(|| {
        let pairs = DATA.tokens.iter().flat_map(|token| token.prefixes.iter().map(move |prefix| (prefix, token)));
        let (prefixes, tokens): (Vec<_>, Vec<_>) = pairs.unzip();
        (crate::catalog::literals(prefixes, false), tokens)
    });
    let mut done = 0;
    for prefix in PREFIXES.0.find_iter(text) {
        if prefix.start() < done || continues_word(text, prefix.start()) {
            continue;
        }
        let token = PREFIXES.1[prefix.pattern()];
        let rest = &text[prefix.end()..];
        let length = run_length(rest, |byte| byte.is_ascii_alphanumeric() || token.extra.as_bytes().contains(&byte));
        let body = rest[..length].trim_end_matches('.');
        done = prefix.end() + body.len();
        let is_words = body.split(['-', '_']).all(|word| word.len() < 16 && is_one_word(word));
        if body.len() >= token.min && !is_words && body.matches('.').count() >= token.dots {
            let certain = !is_placeholder(body) && !rest[body.len()..].starts_with("...");
            secrets.push(Secret { range: prefix.start()..done, kind: &token.kind, certain });
        }
    }
}

/// Whether a letter or digit comes just before, other than the end of an escape such as `\n` or `%20`.
fn continues_word(text: &str, at: usize) -> bool {
    let before = &text.as_bytes()[..at];
    text.as_bytes()[at] != b'/'
        && before.last().is_some_and(u8::is_ascii_alphanumeric)
        && !matches!(before, [.., b'\\', _] | [.., b'%', _, _])
}

fn is_one_word(word: &str) -> bool {
    let is_version = word.len() <= 4;
    is_version
        || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        || word.bytes().all(|byte| byte.is_ascii_uppercase())
}

pub fn private_keys(text: &str, secrets: &mut Vec<Secret>) {
    let mut done = 0;
    for name in memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        let before = &text[text.floor_char_boundary(name.saturating_sub(24))..name];
        let after = text[name + "PRIVATE KEY".len()..].trim_start_matches(" BLOCK");
        if name < done || !before.contains("BEGIN ") || !after.starts_with('-') {
            continue;
        }
        let rest = after.trim_start_matches('-');
        let start = text.len() - rest.len();
        let rest = &rest[..rest.floor_char_boundary(MAX_PRIVATE_KEY)];
        let is_long = |line: &&str| line.len() >= 16;
        let body = match rest.find("-----") {
            Some(end) => &rest[..end],
            None => &rest[..rest.split_inclusive('\n').skip(1).take_while(is_long).fold(first_line(rest), add_length)],
        };
        done = start + body.len();
        let mut runs = body.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
        if let Some(run) = runs.find(is_long) {
            let start = start + body.len() - body.trim_start().len();
            secrets.push(Secret { range: start..done, kind: "a private key", certain: !is_placeholder(run) });
        }
    }
}

fn first_line(text: &str) -> usize {
    text.find('\n').map_or(text.len(), |end| end + 1)
}

fn add_length(sum: usize, line: &str) -> usize {
    sum + line.len()
}

/// The password of `scheme://user:password@host`, and of Go's `user:password@tcp(host)`.
pub fn url_passwords(text: &str, secrets: &mut Vec<Secret>) {
    let inside = |byte: u8| byte.is_ascii_graphic() && !b"\"'`".contains(&byte);
    let urls = memmem::find_iter(text.as_bytes(), "://").map(|at| at + 3);
    let go_sources = memmem::find_iter(text.as_bytes(), "@tcp(")
        .map(|at| at - text[..at].bytes().rev().take(MAX_AUTHORITY).take_while(|&byte| inside(byte)).count());
    for start in urls.chain(go_sources) {
        let rest = &text[start..text.floor_char_boundary(start + MAX_AUTHORITY)];
        let url = &rest[..run_length(rest, inside)];
        let Some((user, rest)) = url.split_once(':').filter(|(user, _)| !user.contains(['/', '?', ','])) else {
            continue;
        };
        let Some(first_at) = rest.find('@') else { continue };
        // People leave `@` and `/` in passwords unescaped.
        let host_end = rest[first_at..].find(['/', '?', ',']).map_or(rest.len(), |end| first_at + end);
        let password = &rest[..rest[..host_end].rfind('@').unwrap_or(first_at)];
        let is_port = password.split_once(['/', '?', ',']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        if !password.is_empty() && !is_port && !is_template(password) {
            let start = start + user.len() + 1;
            let range = start..start + password.len();
            secrets.push(Secret { range, kind: "a connection string's password", certain: !is_placeholder(password) });
        }
    }
}

/// Long runs that look random, such as half of a key or a key of an unknown provider.
pub fn random_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let in_run = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-');
    let is_random = |part: &[u8]| part.len() >= RANDOM_RUN && looks_random(part);
    let mut at = 0;
    // Read from its end, a stretch that is no run shows it in a few bytes.
    while let Some(shortest) = text.as_bytes().get(at..at + RANDOM_RUN) {
        if let Some(gap) = shortest.iter().rposition(|&byte| !in_run(byte)) {
            at += gap + 1;
            continue;
        }
        let run = &text.as_bytes()[at..][..run_length(&text[at..], in_run)];
        let is_base64 = run.iter().any(u8::is_ascii_uppercase) && is_random(run);
        for part in run.split(|byte| !is_base64 && !byte.is_ascii_alphanumeric()) {
            runs.extend(is_random(part).then_some(at..at + part.len()));
            at += part.len() + 1;
        }
    }
    runs
}

/// Whether capitals, small letters and digits alternate more often than they do in names.
pub fn looks_random(run: &[u8]) -> bool {
    let changes = run.windows(2).filter(|pair| {
        let alphanumeric = pair.iter().all(u8::is_ascii_alphanumeric);
        (alphanumeric && pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    });
    run.iter().any(u8::is_ascii_digit) && changes.count() * 4 >= run.len()
}
