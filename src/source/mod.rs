//! Files, byte spans and positions.

mod literal;
pub mod paths;
pub mod words;

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use literal::{Literal, common_margin, indent_of};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The smallest span that covers both.
    pub fn cover(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// A place in a file. Everything counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    /// In characters.
    pub column: usize,
    pub utf16_column: usize,
}

impl Position {
    pub const START: Position = Position { line: 1, column: 1, utf16_column: 1 };

    /// Where a text ends that begins here.
    pub fn after(self, text: &str) -> Position {
        let line = self.line + memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let last_line = &text[memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |end| end + 1)..];
        let from = if line == self.line { self } else { Position::START };
        let (chars, units) = widths(last_line.as_bytes());
        Position { line, column: from.column + chars, utf16_column: from.utf16_column + units }
    }
}

/// The decoded text of one file, with no byte order mark and with every line ending in `\n`.
#[derive(Debug)]
pub struct Source {
    /// Relative to the project root, with `/` between folders.
    pub path: String,
    pub text: String,
    /// Where the text begins in the file, if it is only an excerpt.
    pub excerpt_at: Option<Position>,
    line_starts: OnceLock<Vec<u32>>,
    /// The widths of the text up to each multiple of [`STRIDE`] bytes, for positions on long lines.
    strides: OnceLock<Vec<(usize, usize)>>,
}

const STRIDE: usize = 1024;

/// How many characters, and how many UTF-16 units, start in these bytes of UTF-8.
fn widths(bytes: &[u8]) -> (usize, usize) {
    let chars = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
    (chars, chars + bytes.iter().filter(|&&byte| byte >= 0xF0).count())
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Source::starting(path.into(), text.into(), None)
    }

    /// A piece of a file that is too large to keep. Spans count from the piece, positions from the file.
    pub fn excerpt(path: impl Into<String>, text: impl Into<String>, start: Position) -> Arc<Source> {
        Source::starting(path.into(), text.into(), Some(start))
    }

    fn starting(path: String, mut text: String, excerpt_at: Option<Position>) -> Arc<Source> {
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Arc::new(Source { path, text, excerpt_at, line_starts: OnceLock::new(), strides: OnceLock::new() })
    }

    pub fn at(self: &Arc<Self>, span: impl Into<Span>) -> Location {
        Location { source: Arc::clone(self), span: span.into() }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    fn start(&self) -> Position {
        self.excerpt_at.unwrap_or(Position::START)
    }

    pub fn line_of(&self, offset: u32) -> usize {
        self.start().line - 1 + self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, without its line break. Empty past the last line.
    pub fn line_span(&self, line: usize) -> Span {
        let line = line + 1 - self.start().line;
        let starts = self.line_starts();
        let length = self.text.len() as u32;
        Span {
            start: starts.get(line - 1).copied().unwrap_or(length),
            end: starts.get(line).map_or(length, |next| next - 1),
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let end = self.text.floor_char_boundary(offset as usize);
        let start = self.line_span(line).start as usize;
        let (chars, units) = if end - start < STRIDE {
            widths(&self.text.as_bytes()[start..end])
        } else {
            let (to_start, to_end) = (self.widths_before(start), self.widths_before(end));
            (to_end.0 - to_start.0, to_end.1 - to_start.1)
        };
        let from = if line == self.start().line { self.start() } else { Position::START };
        Position { line, column: from.column + chars, utf16_column: from.utf16_column + units }
    }

    fn widths_before(&self, offset: usize) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let add = |left: (usize, usize), right: (usize, usize)| (left.0 + right.0, left.1 + right.1);
        let strides = self.strides.get_or_init(|| {
            let mut sums = vec![(0, 0)];
            bytes.chunks(STRIDE).for_each(|chunk| sums.push(add(sums[sums.len() - 1], widths(chunk))));
            sums
        });
        add(strides[offset / STRIDE], widths(&bytes[offset - offset % STRIDE..offset]))
    }
}

/// A span together with its file. Ordered by path, then by position.
#[derive(Clone)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Location {
    /// The start of a file whose text is not at hand.
    pub fn of_file(path: &str) -> Location {
        Source::new(path, "").at(0..0)
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// The source text as written. It may hold secrets.
    pub fn text(&self) -> &str {
        self.source.text.get(self.span.range()).unwrap_or_default()
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// The position just past the last character.
    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    pub fn line(&self) -> usize {
        self.source.line_of(self.span.start)
    }

    /// The line of the last character.
    pub fn end_line(&self) -> usize {
        self.source.line_of(self.span.end.saturating_sub(1).max(self.span.start))
    }

    pub fn contains(&self, other: &Location) -> bool {
        self.span.contains(other.span) && self.path() == other.path()
    }

    fn key(&self) -> (&str, Span) {
        (self.path(), self.span)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Location {}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl std::hash::Hash for Location {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path(), self.line())
    }
}
