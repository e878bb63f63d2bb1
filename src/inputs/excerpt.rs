//! Small pieces of a large text that know their line and column in it.

use std::ops::Range;

use crate::catalog::secrets;
use crate::source::{Location, Position, Source};

/// How much of its line is kept on each side of what is reported, in bytes.
const CONTEXT: usize = 60;
/// How far around an excerpt secrets are looked for, so that one which it cuts in two is masked.
const MASK_REACH: usize = 4096;
/// An asterisk that takes two units of UTF-16.
const WIDE_MARK: char = '\u{1F7B0}';

pub struct Excerpts<'a> {
    path: &'a str,
    text: &'a str,
    /// The position that was last worked out, and its byte.
    known: (Position, usize),
    /// The secrets around the last excerpt, and how far they were looked for.
    secrets: (Vec<Range<usize>>, Range<usize>),
}

impl<'a> Excerpts<'a> {
    /// `start` is where the text begins in its file.
    pub fn new(path: &'a str, text: &'a str, start: Position) -> Excerpts<'a> {
        Excerpts { path, text, known: (start, 0), secrets: (Vec::new(), 0..0) }
    }

    /// Ranges must come in order of their start.
    pub fn cut(&mut self, range: Range<usize>) -> Location {
        let text = self.text;
        let widened = |range: &Range<usize>, by: usize| {
            text.floor_char_boundary(range.start.saturating_sub(by))..text.floor_char_boundary(range.end + by)
        };
        let around = widened(&range, CONTEXT);
        // The context ends with the line, or else between words, so that it never shows part of a password.
        let in_word = |character: char| character.is_ascii_graphic() && character != '"';
        let (before, after) = (&text[around.start..range.start], &text[range.end..around.end]);
        let whole_before = if around.start == 0 { before } else { before.trim_start_matches(in_word) };
        let whole_after = if around.end == text.len() { after } else { after.trim_end_matches(in_word) };
        let start = range.start - before.rsplit_once(['\n', '\r']).map_or(whole_before, |parts| parts.1).len();
        let end = range.end + after.split_once(['\n', '\r']).map_or(whole_after, |parts| parts.0).len();
        self.known = (self.known.0.after(&text[self.known.1..start]), start);

        let reach = widened(&(start..end), MASK_REACH);
        if reach.start < self.secrets.1.start || reach.end > self.secrets.1.end {
            // Looking further than is needed serves the excerpts that follow closely.
            let searched = widened(&reach, MASK_REACH);
            let in_text = |secret: Range<usize>| searched.start + secret.start..searched.start + secret.end;
            self.secrets = (secrets::suspects(&text[searched.clone()]).into_iter().map(in_text).collect(), searched);
        }
        let shown = self.secrets.0.iter().filter(|secret| secret.start < end && start < secret.end);
        let cut_secrets = shown.map(|secret| secret.start.max(start) - start..secret.end.min(end) - start);
        let masked = secrets::mask_ranges(&text[start..end], cut_secrets);
        let [before, found, after] = [start..range.start, range.clone(), range.end..end]
            .map(|piece| by_character(&text[piece.clone()], &masked.as_bytes()[piece.start - start..]));
        // A `Source` drops the `\r` of each CRLF.
        let source = Source::excerpt(self.path, [before.as_str(), &found, &after].concat(), self.known.0);
        let span = before.len()..source.text.len() - after.len();
        source.at(span)
    }
}

/// The text with one mark for each character whose bytes are masked, so that its columns stay true.
fn by_character(text: &str, masked: &[u8]) -> String {
    let shown = |(at, character): (usize, char)| match character.len_utf16() {
        _ if masked[at] != b'*' => character,
        1 => '*',
        _ => WIDE_MARK,
    };
    text.char_indices().map(shown).collect()
}
