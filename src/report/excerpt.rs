//! Cuts short, masked windows of source around the places of one finding.

use std::ops::Range;

use super::Place;
use super::escape::visible;

/// The most of a line that is shown. Counting bytes allows fewer characters where they are wide.
const ROW_BYTES: usize = 120;
/// How much is kept before a mark, on a line that is cut.
const LEAD_BYTES: usize = 24;
/// Marks with no more than this many lines between them share a window.
const MAX_GAP: usize = 2;

/// Words to underline.
pub struct Mark<'a> {
    pub place: &'a Place,
    pub message: String,
}

/// Neighbouring lines of one file, safe to print.
pub struct Window {
    pub title: String,
    pub first_line: usize,
    pub text: String,
    /// Bytes of `text` to underline. They are in order and do not overlap.
    pub marks: Vec<(Range<usize>, String)>,
}

/// The part of a line that is shown, and the marks that start in it.
struct Row<'a> {
    place: &'a Place,
    bytes: Range<usize>,
    marks: Vec<Mark<'a>>,
}

/// The window of the `primary` place comes first, then the others of its file, then those of other files.
pub fn windows(primary: &Place, mut marks: Vec<Mark>) -> Vec<Window> {
    marks.sort_by_key(|mark| (!mark.place.shares_text(primary), mark.place.key()));
    let mut rows: Vec<Row> = Vec::new();
    for mark in marks {
        let place = mark.place;
        match rows.last_mut() {
            Some(row) if row.can_show(place) => row.marks.push(mark),
            _ => rows.push(Row { place, bytes: shown_around(place), marks: vec![mark] }),
        }
    }
    let near = |above: &Row, below: &Row| {
        above.place.shares_text(below.place) && (1..=MAX_GAP + 1).contains(&(below.place.line - above.place.line))
    };
    let mut groups: Vec<&[Row]> = rows.chunk_by(near).collect();
    let holds_primary =
        |rows: &[Row]| rows.iter().flat_map(|row| &row.marks).any(|mark| mark.place.key() == primary.key());
    groups.sort_by_key(|rows| !holds_primary(rows));
    groups.into_iter().map(|rows| window(rows, if holds_primary(rows) { primary } else { rows[0].place })).collect()
}

impl Row<'_> {
    fn can_show(&self, place: &Place) -> bool {
        let same_line = place.shares_text(self.place) && place.line == self.place.line;
        let shown_whole = shown_around(place).end.min(place.span.end as usize) <= self.bytes.end;
        same_line && (shown_whole || place.span.start == self.place.span.start)
    }
}

fn shown_around(place: &Place) -> Range<usize> {
    let line = place.file.line_span(place.line);
    let fits = line.end.min(place.span.end as usize) - line.start <= ROW_BYTES;
    let start = if fits { line.start } else { (place.span.start as usize).saturating_sub(LEAD_BYTES).max(line.start) };
    cut(place, start..line.end)
}

fn cut(place: &Place, bytes: Range<usize>) -> Range<usize> {
    let text = place.file.masked();
    text.floor_char_boundary(bytes.start)..text.floor_char_boundary(bytes.end.min(bytes.start + ROW_BYTES))
}

fn window(rows: &[Row], title: &Place) -> Window {
    let first_line = rows[0].place.line;
    let mut window = Window { title: title.to_string(), first_line, text: String::new(), marks: Vec::new() };
    let last = &rows[rows.len() - 1];
    // A mark that runs on gets a second line, as the first may hold only an opening quote.
    let last_line = last.place.line + usize::from(last.marks.iter().any(|mark| mark.place.end_line > mark.place.line));
    for line in first_line..=last_line {
        match rows.iter().find(|row| row.place.line == line) {
            Some(row) => window.push_line(title, line, row.bytes.clone(), &row.marks),
            None => window.push_line(title, line, cut(title, title.file.line_span(line)), &[]),
        }
    }
    window
}

impl Window {
    fn push_line(&mut self, within: &Place, line: usize, shown: Range<usize>, marks: &[Mark]) {
        let (source, whole) = (within.file.masked(), within.file.line_span(line));
        let offset = |at: u32| source.floor_char_boundary((at as usize).clamp(shown.start, shown.end));
        if shown.start > whole.start {
            self.text.push('…');
        }
        let mut copied = shown.start;
        for (index, mark) in marks.iter().enumerate() {
            // An underline stops where the next one starts.
            let start = offset(mark.place.span.start).max(copied);
            let next = marks.get(index + 1).map(|next| offset(next.place.span.start)).filter(|&next| next > start);
            let end = offset(mark.place.span.end).min(next.unwrap_or(usize::MAX)).max(start);
            self.text += &visible(&source[copied..start]);
            let from = self.text.len();
            self.text += &visible(&source[start..end]);
            self.marks.push((from..self.text.len(), visible(&mark.message).into_owned()));
            copied = end;
        }
        self.text += &visible(&source[copied..shown.end]);
        self.text += if shown.end < whole.end { "…\n" } else { "\n" };
    }
}
