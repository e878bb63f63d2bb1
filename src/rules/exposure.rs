//! What a prompt gives away, and so where a finding about all of it sits.

use std::ops::Range;

use super::evidence::Words;
use crate::prompt::{Prompt, Signal, SignalKind};

/// The most bytes that are underlined when a finding is about a whole prompt.
const MAX_OPENING_BYTES: usize = 120;

/// The kinds of decision rule in order of strength, and last a prompt's opening, for one that has none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Threshold,
    Endpoint,
    IdPattern,
    Conditional,
    Opening,
}

impl Exposure {
    pub fn of(kind: SignalKind) -> Exposure {
        match kind {
            SignalKind::Threshold => Exposure::Threshold,
            SignalKind::Endpoint => Exposure::Endpoint,
            SignalKind::IdPattern => Exposure::IdPattern,
            SignalKind::Conditional => Exposure::Conditional,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Exposure::Threshold => "threshold",
            Exposure::Endpoint => "internal endpoint",
            Exposure::IdPattern => "ID pattern",
            Exposure::Conditional => "conditional",
            Exposure::Opening => "system prompt",
        }
    }
}

/// The decision rules of a high-risk prompt, and the first line of any other.
pub fn exposure(prompt: &Prompt) -> Vec<Words<'_, Exposure>> {
    if !prompt.reading.high_risk {
        return vec![opening(prompt)];
    }
    let words = |Signal { kind, range }: &Signal| Words::at(prompt, Exposure::of(*kind), range);
    prompt.reading.signals.iter().map(words).collect()
}

fn opening(prompt: &Prompt) -> Words<'_, Exposure> {
    let all = prompt.text.all();
    let is_main = |range: &&Range<usize>| {
        !all[(*range).clone()].trim().is_empty() && prompt.location().contains(&prompt.text.locate((*range).clone()))
    };
    let start =
        prompt.text.segments().iter().map(|segment| &segment.range).find(is_main).map_or(0, |range| range.start);
    let rest = all[start..].trim_start();
    let line = rest[..rest.floor_char_boundary(MAX_OPENING_BYTES)].split_inclusive(['\n', '.', '。']).next();
    let start = all.len() - rest.len();
    Words::at(prompt, Exposure::Opening, &(start..start + line.unwrap_or_default().trim_end().len()))
}
