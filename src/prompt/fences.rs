//! Delimiters that set a stretch of a prompt apart as data.

use std::ops::Range;

/// Whether the range stands inside a pair of tags, or between two of the `marks`.
pub fn surround(text: &str, range: Range<usize>, marks: &[String]) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let closes_earlier_tag = |(opener, closer): (&str, &str)| {
        after.split(closer).skip(1).take(16).any(|rest| {
            let name = rest.split(['>', ']']).next().unwrap_or_default();
            let last = |mark: &str| before.rfind(&format!("{mark}{name}"));
            !name.is_empty() && last(opener) > last(closer)
        })
    };
    // A heading or a short label may stand between the mark and the text.
    let near_before: Vec<&str> = before.lines().rev().filter(|line| !line.trim().is_empty()).take(2).collect();
    let near_after: Vec<&str> = after.lines().filter(|line| !line.trim().is_empty()).take(2).collect();
    let is_marked = |lines: &[&str]| lines.iter().any(|line| marks.iter().any(|mark| line.contains(mark.as_str())));
    [("<", "</"), ("[", "[/")].into_iter().any(closes_earlier_tag)
        || (is_marked(&near_before) && is_marked(&near_after))
}
