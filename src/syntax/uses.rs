//! How a text uses its words, judged from their neighbours alone. A use may be seen where there is
//! none, but no real one is missed, so what lacks a use need not be parsed for it.

use std::ops::Range;

use memchr::memmem;

use super::code::HANDING_CALLS;
use super::data::Format;
use super::prose::is_within;
use super::{Kind, Language};
use crate::source::words::{self, Gathering, Uses, Word, Words};

/// The most that a class's header or an import statement is taken to span.
const MAX_CLAUSE_BYTES: usize = 8192;
const NEIGHBOURHOOD_BYTES: usize = 160;
const MAX_TYPE_BYTES: usize = 80;
const CALLED_ANYHOW: Uses = Uses::CALLED.and(Uses::CALLED_ON).and(Uses::CALLED_ON_OTHER);

struct Survey<'t, Watch> {
    text: &'t str,
    /// What is passed over, in order.
    remarks: &'t [Range<usize>],
    watch: Watch,
}

pub fn words_in(text: &str, kind: Kind) -> Words {
    survey(text, kind, &[], |_, _, _| ())
}

/// Whether the name at this place, or one just like it close by, may be used so.
pub fn is_used_at(text: &str, language: Language, name: Range<usize>, wanted: Uses) -> bool {
    let start = text.floor_char_boundary(name.start.saturating_sub(NEIGHBOURHOOD_BYTES));
    let (around, mut found) = (&text[start..text.floor_char_boundary(name.end + NEIGHBOURHOOD_BYTES)], Uses::ANY);
    let watch =
        |_, uses, other: Range<usize>| found |= if around[other] == text[name.clone()] { uses } else { Uses::ANY };
    if wanted != Uses::ANY {
        Survey { text: around, remarks: &[], watch }.code(language);
    }
    found.include(wanted)
}

/// The words of a text, apart from those of its `remarks`. `watch` is shown each use of each, with its place.
pub fn survey(
    text: &str,
    kind: Kind,
    remarks: &[Range<usize>],
    mut watch: impl FnMut(Word, Uses, Range<usize>),
) -> Words {
    let mut found = Gathering::for_bytes(text.len());
    let watch = |word, uses, name| {
        found.add(word, uses);
        watch(word, uses, name);
    };
    let mut survey = Survey { text, remarks, watch };
    match (kind.language(), kind) {
        (Some(language), _) => survey.code(language),
        (_, Kind::Data(Format::Json)) => survey.json(),
        _ => survey.note(0..text.len(), |_| Uses::DEFINED),
    }
    found.finish()
}

impl<Watch: FnMut(Word, Uses, Range<usize>)> Survey<'_, Watch> {
    fn note(&mut self, stretch: Range<usize>, mut uses_of: impl FnMut(Range<usize>) -> Uses) {
        let (mut start, end) =
            (self.text.floor_char_boundary(stretch.start), self.text.floor_char_boundary(stretch.end));
        let remarks = &self.remarks[self.remarks.partition_point(|remark| remark.end <= start)..];
        for remark in remarks.iter().take_while(|remark| remark.start < end).chain([&(end..end)]) {
            words::each_word(self.text.get(start..remark.start).unwrap_or_default(), |word, name| {
                let name = start + name.start..start + name.end;
                (self.watch)(word, uses_of(name.clone()), name);
            });
            start = remark.end;
        }
    }

    fn code(&mut self, language: Language) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        if language == Language::Python {
            let mut handing = Vec::new();
            self.note(0..text.len(), |name| {
                // Most names are told by the byte after them alone.
                if !matches!(bytes.get(name.end), Some(b'(' | b'[' | b' ')) {
                    return Uses::ANY;
                }
                let uses = in_python(&bytes[..name.start], &bytes[name.end..]);
                if uses.include(Uses::CALLED) && HANDING_CALLS.contains(&&text[name.clone()]) {
                    handing.push(name);
                }
                uses
            });
            self.clauses(handing.into_iter(), CALLED_ANYHOW, |_| ")");
            self.clauses(words::occurrences(text, "import"), Uses::IMPORTED, end_of_import);
        } else {
            let keyword = language.definition_keyword();
            self.note(0..text.len(), |name| in_code(&bytes[..name.start], &bytes[name.end..], keyword));
        }
        // A bare `new(…)` calls the type that is declared before it.
        for new in (language == Language::CSharp).then(|| words::occurrences(text, "new")).into_iter().flatten() {
            if bytes[new.end..].trim_ascii_start().starts_with(b"(") {
                self.note(new.start.saturating_sub(NEIGHBOURHOOD_BYTES)..new.start, |_| CALLED_ANYHOW);
            }
        }
        for at in memchr::memchr_iter(b'@', bytes) {
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
            self.note(at..at + 1 + bytes[at + 1..].iter().take_while(is_name).count(), |_| CALLED_ANYHOW);
        }
        // Under another name, it may be used in any way.
        for at in memmem::find_iter(bytes, " as ").filter(|&at| at > 0) {
            self.note(words::identifier_at(text, at - 1), |_| CALLED_ANYHOW | Uses::BASE_CLASS);
        }
        let (keywords, end) = language.base_clause();
        keywords.iter().for_each(|keyword| self.clauses(words::occurrences(text, keyword), Uses::BASE_CLASS, |_| end));
    }

    /// Only the last word of a key is of use, and only if its value is text or a list that may hold some.
    fn json(&mut self) {
        let bytes = self.text.as_bytes();
        for colon in memchr::memchr_iter(b':', bytes) {
            if let [b'"' | b'\'' | b'[' | b'/', ..] = bytes[colon + 1..].trim_ascii_start() {
                let ([key @ .., b'"' | b'\''] | key) = bytes[..colon].trim_ascii_end();
                let name =
                    key.len() - key.iter().rev().take_while(|&&byte| words::is_word_byte(byte)).count()..key.len();
                (self.watch)(Word::of(&self.text[name.clone()]), Uses::DEFINED, name);
            }
        }
    }

    /// Notes a use for the words from each of the `keywords` to the text that ends its clause.
    fn clauses(
        &mut self,
        keywords: impl Iterator<Item = Range<usize>>,
        uses: Uses,
        end_of: impl Fn(&[u8]) -> &'static str,
    ) {
        let (text, mut done) = (self.text, 0);
        for Range { end: start, .. } in keywords {
            if start >= done && !is_within(self.remarks, start) {
                let rest = &text.as_bytes()[start..text.len().min(start + MAX_CLAUSE_BYTES)];
                let end = end_of(rest).as_bytes();
                let ends = memchr::memchr_iter(end[0], rest).find(|&at| rest[at..].starts_with(end));
                done = start + ends.unwrap_or(rest.len());
                self.note(start..done, |_| uses);
            }
        }
    }
}

fn end_of_import(rest: &[u8]) -> &'static str {
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    match line.trim_ascii() {
        [b'(', ..] => ")",
        [.., b'\\'] => "\n\n",
        _ => "\n",
    }
}

#[inline]
fn in_python(before: &[u8], after: &[u8]) -> Uses {
    // A generic class or function is called after its type arguments.
    let is_generic_call = || {
        let near = &after[..after.len().min(MAX_TYPE_BYTES)];
        memchr::memchr_iter(b']', near).any(|at| near[at + 1..].starts_with(b"("))
    };
    match after {
        [b'(' | b'[', ..] | [b' ', b'(', ..] if before.ends_with(b"def ") => Uses::DEFINED,
        [b'(', ..] | [b' ', b'(', ..] => called_after(before),
        [b' ', b' ', ..] if after.trim_ascii_start().starts_with(b"(") => called_after(before),
        [b'[', b'A'..=b'Z' | b'a'..=b'z' | b'\n', ..] if is_generic_call() => called_after(before),
        _ => Uses::ANY,
    }
}

#[inline]
fn in_code(before: &[u8], after: &[u8], keyword: Option<&str>) -> Uses {
    let is_called = matches!(before, [.., b'<' | b'['])
        || matches!(after, [b'<' | b'!' | b'`' | b']', ..] | [b'?', b'.', b'(', ..] | [b':', b':', b'<', ..])
        || matches!(after.trim_ascii_start(), [b'(' | b'{', ..]);
    let may_be_defined = || !before.ends_with(b".");
    match keyword {
        Some(_) if !is_called => Uses::ANY,
        Some(keyword) if before.strip_suffix(b" ").is_some_and(|before| before.ends_with(keyword.as_bytes())) => {
            Uses::DEFINED
        }
        None if is_called && may_be_defined() => called_after(before) | Uses::DEFINED,
        _ if is_called => called_after(before),
        _ if matches!(after, [b'=' | b':' | b'?', ..] | [b' ', b'=', ..]) && may_be_defined() => Uses::DEFINED,
        _ => Uses::ANY,
    }
}

fn called_after(before: &[u8]) -> Uses {
    match before.trim_ascii_end() {
        [owner @ .., b'.' | b':'] if is_own_object(owner) => Uses::CALLED | Uses::CALLED_ON,
        [.., b'.'] | [.., b':', b':'] => CALLED_ANYHOW,
        _ => Uses::CALLED,
    }
}

pub(super) fn is_own_object(before_dot: &[u8]) -> bool {
    let rest = [&b"self"[..], b"cls", b"super()", b"Self:"].iter().find_map(|own| before_dot.strip_suffix(*own));
    rest.is_some_and(|rest| !rest.last().is_some_and(|&byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)))
}
