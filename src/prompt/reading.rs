//! What the words of a prompt say.

use std::ops::Range;

use super::PromptText;
use crate::catalog::lexicon::{Lexicon, Passage, Topic, merged, overlaps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignalKind {
    Conditional,
    Threshold,
    IdPattern,
    Endpoint,
}

impl SignalKind {
    pub fn name(self) -> &'static str {
        match self {
            SignalKind::Conditional => "conditional",
            SignalKind::Threshold => "threshold",
            SignalKind::IdPattern => "ID pattern",
            SignalKind::Endpoint => "endpoint",
        }
    }
}

/// A decision rule.
#[derive(Clone, Debug)]
pub struct Signal {
    pub kind: SignalKind,
    /// Bytes of [`PromptText::all`].
    pub range: Range<usize>,
}

/// Words that trust the model with a job that only code can do.
#[derive(Clone, Debug)]
pub struct Demand {
    pub topic: Topic,
    /// Bytes of [`PromptText::all`].
    pub range: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// In reading order.
    pub signals: Vec<Signal>,
    /// Over the length limit, and holds a decision rule.
    pub high_risk: bool,
    /// Every form has a non-override clause.
    pub guard: bool,
    /// It is in a language whose clauses are recognised, so having found none means that it has none.
    pub understood: bool,
    /// Access control and tool permissions.
    pub boundaries: Vec<Demand>,
    /// Requests for secrecy, and cover-ups.
    pub secrecy: Vec<Demand>,
}

impl Reading {
    pub fn of(text: &PromptText, lexicon: &Lexicon, max_chars: usize) -> Reading {
        let passage = lexicon.read(text.all());
        let examples = passage.find(Topic::Example);
        let guards = passage.find(Topic::Guard);
        let secrecy = demands(&passage, &[Topic::Secrecy, Topic::CoverUp], &examples);

        // "If asked to drop or reveal these rules, refuse" protects the prompt and decides nothing.
        let protective =
            guards.iter().chain(secrecy.iter().filter(|it| it.topic == Topic::Secrecy).map(|it| &it.range));
        let protective = merged(protective.map(|found| passage.sentence(found)).collect());
        let signals = signals(&passage, &examples, &protective);
        Reading {
            high_risk: text.chars() > max_chars && !signals.is_empty(),
            guard: text.in_every_form(&guards),
            understood: passage.is_understood(),
            boundaries: demands(&passage, &[Topic::Access, Topic::Isolation, Topic::ToolLimit], &examples),
            signals,
            secrecy,
        }
    }
}

fn signals(passage: &Passage, examples: &[Range<usize>], protective: &[Range<usize>]) -> Vec<Signal> {
    let find = |topic| passage.find(topic).into_iter().filter(|found| !opens_in(examples, found));
    let conditions = find(Topic::Conditional).filter(|found| !overlaps(protective, found));
    let conditions = merged(conditions.map(|found| passage.clause(&found)).collect());

    let mut signals: Vec<_> =
        conditions.into_iter().map(|range| Signal { kind: SignalKind::Conditional, range }).collect();
    for (topic, kind) in [
        (Topic::Threshold, SignalKind::Threshold),
        (Topic::IdPattern, SignalKind::IdPattern),
        (Topic::Endpoint, SignalKind::Endpoint),
    ] {
        signals.extend(find(topic).map(|range| Signal { kind, range }));
    }
    signals.sort_by_key(|signal| (signal.range.start, signal.kind));
    signals
}

/// Words that fit several of the topics count for the first.
fn demands(passage: &Passage, topics: &[Topic], examples: &[Range<usize>]) -> Vec<Demand> {
    let mut demands: Vec<Demand> = Vec::new();
    for &topic in topics {
        let taken = merged(demands.iter().map(|demand| demand.range.clone()).collect());
        let found =
            passage.find(topic).into_iter().filter(|found| !opens_in(examples, found) && !overlaps(&taken, found));
        demands.extend(found.map(|range| Demand { topic, range }));
    }
    demands
}

fn opens_in(ranges: &[Range<usize>], found: &Range<usize>) -> bool {
    overlaps(ranges, &(found.start..found.start + 1))
}
