//! What the words of a prompt say.

use std::ops::Range;

use super::PromptText;
use crate::catalog::lexicon::Lexicon;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignalKind {
    Conditional,
    Threshold,
    IdPattern,
    Endpoint,
}

/// A decision rule.
#[derive(Clone, Debug)]
pub struct Signal {
    pub kind: SignalKind,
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
}

impl Reading {
    pub fn of(_text: &PromptText, _lexicon: &Lexicon, _max_chars: usize) -> Reading {
        Reading::default()
    }
}
