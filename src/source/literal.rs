use std::ops::Range;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::Span;

/// Decoded text that remembers where each of its bytes is written.
#[derive(Clone, Debug, Default)]
pub struct Literal {
    text: CompactString,
    /// Most literals are one run.
    runs: SmallVec<Run, 1>,
}

/// Text from `offset` up to the next run. It maps byte for byte if `verbatim`, else as a whole.
#[derive(Clone, Copy, Debug)]
struct Run {
    offset: u32,
    source: Span,
    verbatim: bool,
}

impl Literal {
    /// Text that stands in the source just as it is, from byte `at`.
    pub fn verbatim(text: &str, at: usize) -> Literal {
        let mut literal = Literal::default();
        literal.push_verbatim(text, at);
        literal
    }

    pub fn push_verbatim(&mut self, text: &str, at: usize) {
        self.push(text, (at..at + text.len()).into(), true);
    }

    /// Adds text that is written another way, such as an escape or a folded line break.
    pub fn push_decoded(&mut self, text: &str, source: impl Into<Span>) {
        self.push(text, source.into(), false);
    }

    /// Adds part of another literal of the same file.
    pub fn push_slice(&mut self, other: &Literal, range: Range<usize>) {
        let mut start = range.start;
        while start < range.end {
            let index = other.run_at(start);
            let next = other.runs.get(index + 1);
            let end = next.map_or(range.end, |run| range.end.min(run.offset as usize));
            let source = other.source_span(start..end);
            self.push(&other.text[start..end], source, other.runs[index].verbatim);
            start = end;
        }
    }

    fn push(&mut self, text: &str, source: Span, verbatim: bool) {
        if text.is_empty() {
            return;
        }
        match self.runs.last_mut() {
            Some(last) if verbatim && last.verbatim && last.source.end == source.start => {
                last.source.end = source.end;
            }
            _ => self.runs.push(Run { offset: self.text.len() as u32, source, verbatim }),
        }
        // A first piece is most often the only one, so it gets no spare room.
        if self.text.is_empty() { self.text = text.into() } else { self.text.push_str(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, range: Range<usize>) -> Literal {
        let mut slice = Literal::default();
        slice.push_slice(self, range);
        slice
    }

    /// Where a range of the text is written.
    pub fn source_span(&self, range: Range<usize>) -> Span {
        if self.runs.is_empty() {
            return Span::default();
        }
        let within = |run: Run, at: usize| (run.source.start + at as u32 - run.offset).min(run.source.end);
        let first = self.runs[self.run_at(range.start)];
        let start = if first.verbatim { within(first, range.start) } else { first.source.start };
        if range.is_empty() {
            return Span { start, end: start };
        }
        let last = self.runs[self.run_at(range.end - 1)];
        let end = if last.verbatim { within(last, range.end) } else { last.source.end };
        Span { start, end: end.max(start) }
    }

    /// Where the whole text is written.
    pub fn span(&self) -> Span {
        self.source_span(0..self.text.len())
    }

    /// For text decoded from `outer`'s text: the same text, mapped to where `outer` is written.
    pub fn through(&self, outer: &Literal) -> Literal {
        let mut mapped = Literal::default();
        for (index, run) in self.runs.iter().enumerate() {
            if run.verbatim {
                mapped.push_slice(outer, run.source.range());
            } else {
                let end = self.runs.get(index + 1).map_or(self.text.len(), |next| next.offset as usize);
                let text = &self.text[run.offset as usize..end];
                mapped.push_decoded(text, outer.source_span(run.source.range()));
            }
        }
        mapped
    }

    /// The text without up to `margin` leading spaces or tabs on each line. The first line is
    /// left alone unless the text begins at the start of a line.
    pub fn without_margin(&self, margin: usize, begins_line: bool) -> Literal {
        let mut stripped = Literal::default();
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            let indent = indent_of(line);
            let skipped = if start > 0 || begins_line { indent.min(margin) } else { 0 };
            stripped.push_slice(self, start + skipped..start + line.len());
            start += line.len();
        }
        stripped
    }

    fn run_at(&self, offset: usize) -> usize {
        self.runs.partition_point(|run| run.offset as usize <= offset).saturating_sub(1)
    }
}

pub fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The indentation that all the lines with text share.
pub fn common_margin(lines: &str) -> usize {
    lines.lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0)
}
