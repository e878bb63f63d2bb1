//! What a name is read from, told with no parser.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Language;
use super::uses::is_own_object;
use crate::source::words;

/// How far back the start of a bracket is looked for.
const MAX_BRACKET_BYTES: usize = 200;

/// The step before a name on its access path.
pub enum Receiver<'t> {
    None,
    Named(&'t str),
    /// The same, for a name that nothing stands before and that is also that of an imported module.
    Module(&'t str),
    /// The same, for a method's own object or its base class.
    Own(&'t str),
    Unknown,
}

pub struct Reader<'t> {
    pub language: Language,
    pub text: &'t str,
    pub imports: &'t [Cow<'t, str>],
    /// The names that follow `as`, or `None` if an import may bind any name to something that has another.
    aliases: OnceCell<Option<FxHashSet<&'t str>>>,
}

impl<'t> Reader<'t> {
    pub fn new(language: Language, text: &'t str, imports: &'t [Cow<'t, str>]) -> Reader<'t> {
        Reader { language, text, imports, aliases: OnceCell::new() }
    }

    /// What the name that starts at `at` is a member of.
    pub fn receiver_before(&self, at: usize) -> Receiver<'t> {
        let Reader { language, text, .. } = *self;
        let before = text[..at].trim_end();
        let follows_line = text[before.len()..at].contains('\n');
        let as_key = before.strip_suffix(['"', '\'', '`']).and_then(|before| before.trim_end().strip_suffix('['));
        match as_key.or_else(|| before.strip_suffix('.')).or_else(|| before.strip_suffix("::")) {
            // At the end of a line, a dot may close a comment, and a comment may hide a dot.
            Some(_) if follows_line => Receiver::Unknown,
            None if follows_line && language == Language::Go => Receiver::Unknown,
            None => Receiver::None,
            Some(before) => match self.last_name(before) {
                Some(name) if self.is_module(before, name) => Receiver::Module(name),
                // `cls` is also a common name for any class.
                Some(name) if is_own_object(before.as_bytes()) && !before.ends_with("cls") => Receiver::Own(name),
                Some(name) => Receiver::Named(name),
                None => Receiver::Unknown,
            },
        }
    }

    fn is_module(&self, before: &str, name: &str) -> bool {
        before.strip_suffix(name).is_some_and(|ahead| !ahead.trim_end().ends_with('.'))
            && self.imports.binary_search_by(|module| module.as_ref().cmp(name)).is_ok()
            && !self.imports.iter().any(|module| module.strip_suffix(name).is_some_and(|rest| rest.ends_with('.')))
    }

    fn last_name(&self, mut before: &'t str) -> Option<&'t str> {
        loop {
            let trimmed = before.trim_end();
            let may_be_comment = || {
                let line = trimmed[trimmed.floor_char_boundary(trimmed.len().saturating_sub(MAX_BRACKET_BYTES))..]
                    .rsplit_once('\n');
                line.is_none_or(|(_, line)| line.contains(['#', '/']))
            };
            if trimmed.len() < before.len() && may_be_comment() {
                return None;
            }
            before = match trimmed.as_bytes() {
                [.., b'!' | b'?' | b'.'] => &trimmed[..trimmed.len() - 1],
                [.., b'"' | b'\'', b']'] => {
                    let key = words::identifier_at(trimmed, trimmed.len() - 2);
                    return trimmed[..key.start].ends_with(['"', '\'']).then(|| &trimmed[key]);
                }
                [.., b'"' | b'\''] => return Some(""),
                [.., b')' | b']'] => {
                    Some(&trimmed[..bracket_start(trimmed)?]).filter(|rest| rest.trim_end().len() == rest.len())?
                }
                [.., b'>'] if self.language == Language::Rust => {
                    let ahead =
                        trimmed[..trimmed.len() - 1].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
                    ahead.strip_suffix("::<")?
                }
                _ if trimmed.ends_with(".await") => &trimmed[..trimmed.len() - "await".len()],
                _ => {
                    let ahead = trimmed.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
                    return match &trimmed[ahead.len()..] {
                        "" | "await" | "return" | "default" => None,
                        "this" | "cls" => Some("self"),
                        name if !ahead.ends_with(['.', ':']) && self.may_be_alias(name) => None,
                        name => Some(name),
                    };
                }
            };
        }
    }

    fn may_be_alias(&self, name: &str) -> bool {
        let (language, text) = (self.language, self.text);
        let aliases = self.aliases.get_or_init(|| {
            let is_free = matches!(language, Language::Go | Language::CSharp)
                || (language.runs_in_browser() && (text.contains("require(") || text.contains("import(")));
            let after_as =
                memchr::memmem::find_iter(text.as_bytes(), " as ").map(|at| &text[words::identifier_at(text, at + 4)]);
            (!is_free).then(|| after_as.collect())
        });
        aliases.as_ref().is_none_or(|aliases| aliases.contains(name))
    }
}

/// Where the bracket opens that the text ends by closing, unless a string is in the way.
fn bracket_start(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev().take(MAX_BRACKET_BYTES) {
        match byte {
            b')' | b']' => depth += 1,
            b'(' | b'[' if depth == 1 => return Some(at),
            b'(' | b'[' => depth -= 1,
            b'"' | b'\'' | b'`' | b'#' | b'/' => break,
            _ => {}
        }
    }
    None
}
