//! Which stretches of code are only prose, told with no parser.

use std::ops::Range;

use super::{Language, code};

/// A stretch of a file that is no code.
pub struct Prose {
    pub range: Range<usize>,
    /// It is a comment or a long description, rather than a text that may be a label or a request's body.
    pub is_remark: bool,
}

/// In order. Where it is in doubt, a stretch counts as code.
pub fn prose_in(language: Language, text: &str) -> Vec<Prose> {
    if language == Language::Python {
        return code::python_prose(text);
    }
    let mut at = 0;
    let comment = |end: usize| {
        let line = &text[std::mem::replace(&mut at, end)..end];
        // A line that looks like a comment may lie in a string, and close it or hold a placeholder.
        let is_comment = match line.as_bytes().trim_ascii_start() {
            [b'/', b'/', b'/' | b'!', ..] if language == Language::Rust => true,
            [b'/', b'/', ..] | [b'*', b' ', ..] if language != Language::Rust => {
                memchr::memchr3(b'"', b'`', b'{', line.as_bytes()).is_none() && !line.contains("*/")
            }
            [b'/', b'/', ..] => !line.contains('"'),
            _ => false,
        };
        is_comment.then(|| Prose { range: at - line.len()..at, is_remark: true })
    };
    memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]).filter_map(comment).collect()
}

pub fn remarks_among(prose: &[Prose]) -> Box<[Range<usize>]> {
    prose.iter().filter(|prose| prose.is_remark).map(|prose| prose.range.clone()).collect()
}

/// Whether one of the stretches, which are in order, holds the byte.
pub fn is_within(stretches: &[Range<usize>], at: usize) -> bool {
    stretches.get(stretches.partition_point(|stretch| stretch.end <= at)).is_some_and(|stretch| stretch.start <= at)
}
