use std::ops::Range;
use std::sync::Arc;

use crate::source::{Literal, Location, Source};

/// The most bytes of one form that [`PromptText::longest`] writes out.
pub const MAX_RESOLVED_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub enum Piece {
    Text(Arc<Source>, Literal),
    Hole(Hole),
}

/// A value that is known only at run time.
#[derive(Clone, Debug)]
pub struct Hole {
    pub name: String,
    pub location: Location,
    /// The environment variables, settings and fields that it is filled from, by name.
    pub settings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub piece: Piece,
    /// Bytes of [`PromptText::all`].
    pub range: Range<usize>,
    /// If it opens an alternative other than the first, the segment that opens the first.
    pub in_place_of: Option<usize>,
}

/// How segments make up the forms of a prompt. A form refers only to forms before it.
#[derive(Clone, Debug)]
pub enum Form {
    Segment(usize),
    Sequence(Vec<usize>),
    Alternatives(Vec<usize>),
}

/// The text of a prompt in all its forms. Branches are alternatives and are never multiplied out.
#[derive(Clone, Debug, Default)]
pub struct PromptText {
    all: String,
    segments: Vec<Segment>,
    forms: Vec<Form>,
    /// The characters in the longest choice within each form.
    lengths: Vec<usize>,
}

impl PromptText {
    /// The last of `forms` is the whole prompt.
    pub fn new(pieces: Vec<Piece>, forms: Vec<Form>) -> PromptText {
        let mut in_place_of = vec![None; pieces.len()];
        let mut first_segments: Vec<Option<usize>> = Vec::new();
        for form in &forms {
            let first = match form {
                Form::Segment(index) => Some(*index),
                Form::Sequence(items) => items.iter().find_map(|&item| first_segments[item]),
                Form::Alternatives(items) => {
                    let mut firsts = items.iter().filter_map(|&item| first_segments[item]);
                    let first = firsts.next();
                    firsts.filter(|&other| Some(other) != first).for_each(|other| in_place_of[other] = first);
                    first
                }
            };
            first_segments.push(first);
        }

        let mut text = PromptText { forms, ..PromptText::default() };
        for (piece, in_place_of) in pieces.into_iter().zip(in_place_of) {
            if in_place_of.is_some() {
                text.all.push('\n');
            }
            let start = text.all.len();
            match &piece {
                Piece::Text(_, literal) => text.all.push_str(literal.text()),
                Piece::Hole(hole) => text.all.extend(["{", &hole.name, "}"]),
            }
            text.segments.push(Segment { piece, range: start..text.all.len(), in_place_of });
        }
        for form in &text.forms {
            let length = match form {
                Form::Segment(index) => text.all[text.segments[*index].range.clone()].chars().count(),
                Form::Sequence(items) => items.iter().fold(0usize, |sum, &item| sum.saturating_add(text.lengths[item])),
                Form::Alternatives(items) => items.iter().map(|&item| text.lengths[item]).max().unwrap_or(0),
            };
            text.lengths.push(length);
        }
        text
    }

    /// The text of every form, one alternative after another, with holes as `{name}`. Not masked.
    pub fn all(&self) -> &str {
        &self.all
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The length of the longest form, in characters.
    pub fn chars(&self) -> usize {
        self.lengths.last().copied().unwrap_or(0)
    }

    /// The longest form, with holes as `{name}`. Not masked.
    pub fn longest(&self) -> String {
        let mut text = String::new();
        let mut pending: Vec<usize> = self.forms.len().checked_sub(1).into_iter().collect();
        while let Some(form) = pending.pop().filter(|_| text.len() < MAX_RESOLVED_BYTES) {
            match &self.forms[form] {
                _ if self.lengths[form] == 0 => {}
                Form::Segment(index) => text.push_str(&self.all[self.segments[*index].range.clone()]),
                Form::Sequence(items) => pending.extend(items.iter().rev()),
                Form::Alternatives(items) => pending.extend(items.iter().rev().max_by_key(|&&item| self.lengths[item])),
            }
        }
        text
    }

    /// Whether every form holds the start of one of the `ranges`, which must be in order.
    /// A form that is all holes says nothing either way.
    pub fn in_every_form(&self, ranges: &[Range<usize>]) -> bool {
        // For each form: can it be chosen with no text at all, and with text but none of the ranges?
        let mut escapes: Vec<(bool, bool)> = Vec::with_capacity(self.forms.len());
        for form in &self.forms {
            let escape = match form {
                Form::Segment(index) => {
                    let Segment { piece, range, .. } = &self.segments[*index];
                    let next = ranges.partition_point(|found| found.start < range.start);
                    let holds = ranges.get(next).is_some_and(|found| found.start < range.end);
                    let blank = matches!(piece, Piece::Hole(_)) || self.all[range.clone()].trim().is_empty();
                    (blank && !holds, !blank && !holds)
                }
                Form::Sequence(items) => items.iter().fold((true, false), |(blank, bare), &item| {
                    let (item_blank, item_bare) = escapes[item];
                    (blank && item_blank, (bare && (item_blank || item_bare)) || (blank && item_bare))
                }),
                Form::Alternatives(items) => {
                    (items.iter().any(|&item| escapes[item].0), items.iter().any(|&item| escapes[item].1))
                }
            };
            escapes.push(escape);
        }
        !ranges.is_empty() && escapes.last().is_some_and(|&(_, bare)| !bare)
    }

    /// Where a range of [`Self::all`] is written. Text in it that is written elsewhere is passed over.
    pub fn locate(&self, range: Range<usize>) -> Location {
        let first = self.segments.partition_point(|segment| segment.range.end <= range.start);
        let first = first.min(self.segments.len() - 1);
        let mut location = self.segments[first].locate(&range);
        for segment in self.segments[first + 1..].iter().take_while(|segment| segment.range.start < range.end) {
            let next = segment.locate(&range);
            let adjacent = next.path() == location.path()
                && next.span.start >= location.span.end
                && next.line() <= location.end_line() + 1;
            if adjacent {
                location.span.end = next.span.end;
            }
        }
        location
    }
}

impl Segment {
    fn locate(&self, range: &Range<usize>) -> Location {
        match &self.piece {
            Piece::Hole(hole) => hole.location.clone(),
            Piece::Text(source, literal) => {
                let within = |at: usize| at.clamp(self.range.start, self.range.end) - self.range.start;
                source.at(literal.source_span(within(range.start)..within(range.end)))
            }
        }
    }
}
