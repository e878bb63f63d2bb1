//! The credentials in prompts, and how to keep them out of anything that is shown.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Piece, Prompt, PromptText, Segment};
use crate::catalog::secrets::{self, Secret};
use crate::source::{Source, Span};

/// How much text is read beside a value, to see what it is called.
const REACH: usize = 200;
const MAX_NESTED_CHOICES: usize = 8;
/// A shorter value turns up in other text by chance.
const MIN_VALUE: usize = 4;

impl PromptText {
    /// In order. They are known by the prompt's words, or by the name of the constant that they come from.
    pub fn credentials(&self) -> Vec<Secret> {
        let mut found = secrets::find(self.all());
        found.extend(self.segments().iter().filter_map(declared));
        found.extend(self.segments().iter().filter_map(|segment| self.as_alternative(segment)));
        found.sort_by_key(|secret| secret.range.start);
        found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        found
    }

    /// A default, as in `env.CODE || "…"`, follows the words that its first alternative does.
    fn as_alternative(&self, segment: &Segment) -> Option<Secret> {
        let (all, own) = (self.all(), segment.range.clone());
        let earlier = std::iter::successors(segment.in_place_of, |&index| self.segments()[index].in_place_of);
        let end = self.segments()[earlier.take(MAX_NESTED_CHOICES).last().filter(|_| own.len() <= REACH)?].range.start;
        let before = &all[all.floor_char_boundary(end.saturating_sub(REACH))..end];
        let mut found = secrets::find(&[before, &all[own.clone()]].concat()).into_iter();
        let Secret { range, kind, .. } = found.rfind(|secret| secret.range.start >= before.len())?;
        Some(Secret::certain(own.start + range.start - before.len()..own.start + range.end - before.len(), kind))
    }
}

fn declared(segment: &Segment) -> Option<Secret> {
    let Piece::Text(source, literal) = &segment.piece else { return None };
    if literal.text().len() < MIN_VALUE || literal.text().contains(char::is_whitespace) {
        return None;
    }
    let (text, span) = (&source.text, literal.span().range());
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    let around = &text[start..text.floor_char_boundary(span.end + REACH)];
    let kind = secrets::kind_at(around, span.start - start..span.end - start)?;
    Some(Secret::certain(segment.range.clone(), kind))
}

/// Masks what looks like a credential, and what the prompts show to be one however it looks.
#[derive(Debug)]
pub struct Masker {
    /// By path, where each piece of a secret in a prompt is written.
    pieces: FxHashMap<String, Vec<Span>>,
    /// The prompts' credentials, which a comment or a transcript may repeat with no name beside them.
    values: Option<AhoCorasick>,
}

impl Masker {
    pub fn new(prompts: &[&Prompt]) -> Masker {
        let mut pieces: FxHashMap<String, Vec<Span>> = FxHashMap::default();
        let mut values = BTreeSet::new();
        let found: Vec<_> =
            prompts.par_iter().map(|it| (it.text.credentials(), secrets::suspects(it.text.all()))).collect();
        for (Prompt { text, .. }, (credentials, suspects)) in prompts.iter().zip(found) {
            values.extend(credentials.iter().map(|secret| &text.all()[secret.range.clone()]));
            for secret in suspects.into_iter().chain(credentials.into_iter().map(|secret| secret.range)) {
                for location in by_segment(text, secret).map(|piece| text.locate(piece)) {
                    pieces.entry(location.path().to_owned()).or_default().push(location.span);
                }
            }
        }
        let values = (!values.is_empty()).then(|| {
            let mut builder = AhoCorasick::builder();
            builder
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostLongest);
            builder.build(values.iter().filter(|value| value.len() >= MIN_VALUE)).expect("prompts are of bounded size")
        });
        Masker { pieces, values }
    }

    /// Byte offsets stay the same.
    pub fn text(&self, text: &str) -> String {
        self.with(text, &[])
    }

    pub fn source(&self, source: &Source) -> String {
        let pieces = self.pieces.get(&source.path).filter(|_| source.excerpt_at.is_none());
        self.with(&source.text, pieces.map_or(&[], Vec::as_slice))
    }

    fn with(&self, text: &str, pieces: &[Span]) -> String {
        let find = |from: usize| Some(self.values.as_ref()?.find(Input::new(text).range(from..))?.range());
        // Values may overlap, but to list every match would take far longer than to go on from the middle of each.
        let repeated = std::iter::successors(find(0), |last| find(last.start.midpoint(last.end)));
        let ranges = secrets::suspects(text).into_iter().chain(repeated).chain(pieces.iter().map(|span| span.range()));
        secrets::mask_ranges(text, ranges).into_owned()
    }
}

fn by_segment(text: &PromptText, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = text.segments().partition_point(|segment| segment.range.end <= range.start);
    let touched = text.segments()[from..].iter().take_while(move |segment| segment.range.start < range.end);
    let pieces = touched.map(move |segment| segment.range.start.max(range.start)..segment.range.end.min(range.end));
    pieces.filter(|piece| !piece.is_empty())
}
