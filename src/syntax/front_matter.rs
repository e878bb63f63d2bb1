//! The block between two `---` or `+++` lines at the top of a file.

use std::ops::Range;

#[derive(Debug, Default)]
pub struct FrontMatter {
    /// What lies between the fences. Without a closing fence, that is the rest of the file.
    pub inside: Option<Range<usize>>,
    /// Where the opening fence is, if it is never closed.
    pub unclosed: Option<usize>,
    /// Where the text after the front matter begins.
    pub body: usize,
}

impl FrontMatter {
    /// Empty lines and `#` lines may come first.
    pub fn of(text: &str) -> FrontMatter {
        let is_fence = |line: &str| matches!(line.trim_end(), "---" | "+++");
        let mut lines = lines(text, 0).skip_while(|(_, line)| line.trim().is_empty() || line.starts_with('#'));
        let Some((fence, line)) = lines.next().filter(|(_, line)| is_fence(line.trim_start())) else {
            return FrontMatter::default();
        };
        let start = fence + line.len();
        match lines.find(|(_, line)| is_fence(line)) {
            Some((end, line)) => FrontMatter { inside: Some(start..end), unclosed: None, body: end + line.len() },
            None => FrontMatter { inside: Some(start..text.len()), unclosed: Some(fence), body: text.len() },
        }
    }
}

/// Each line from `start` on, with its offset and its line break.
pub fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text[start..].split_inclusive('\n').scan(start, |next, line| {
        *next += line.len();
        Some((*next - line.len(), line))
    })
}
