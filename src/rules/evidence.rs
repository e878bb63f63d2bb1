//! What the rules about a prompt's words have in common.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Finding, Label, Severity};
use crate::catalog::lexicon::Topic;
use crate::prompt::{Demand, Prompt};
use crate::source::Location;

/// The most places of one sort that a finding labels.
const MAX_LABELS: usize = 20;

/// Words that a rule objects to.
pub struct Words<'a, Kind> {
    pub kind: Kind,
    pub text: &'a str,
    pub location: Location,
}

impl<'a, Kind> Words<'a, Kind> {
    pub fn at(prompt: &'a Prompt, kind: Kind, range: &Range<usize>) -> Self {
        Words { kind, text: &prompt.text.all()[range.clone()], location: prompt.text.locate(range.clone()) }
    }
}

/// The words behind one finding: those of a prompt's own text, or of text that several prompts share.
pub struct Evidence<'a, Kind> {
    /// Never empty.
    pub prompts: Vec<&'a Prompt>,
    /// The strongest first. Never empty.
    pub words: Vec<Words<'a, Kind>>,
}

/// Groups words by the prompts that hold them, so that a shared fragment is reported once.
/// Kinds sort with the strongest first. Groups of fewer prompts come first.
pub fn gather<'a, Kind: Ord>(
    prompts: impl IntoIterator<Item = &'a Prompt>,
    words_of: impl Fn(&'a Prompt) -> Vec<Words<'a, Kind>>,
) -> Vec<Evidence<'a, Kind>> {
    let prompts: Vec<_> = prompts.into_iter().collect();
    let mut holders: BTreeMap<Location, (Words<Kind>, Vec<usize>)> = BTreeMap::new();
    for (index, prompt) in prompts.iter().enumerate() {
        for words in words_of(prompt) {
            let (_, held_by) = holders.entry(words.location.clone()).or_insert((words, Vec::new()));
            if held_by.last() != Some(&index) {
                held_by.push(index);
            }
        }
    }
    let mut groups: BTreeMap<(usize, Vec<usize>), Vec<Words<Kind>>> = BTreeMap::new();
    for (words, held_by) in holders.into_values() {
        groups.entry((held_by.len(), held_by)).or_default().push(words);
    }
    let evidence = |((_, held_by), mut words): ((usize, Vec<usize>), Vec<Words<'a, Kind>>)| {
        words.sort_by(|a, b| a.kind.cmp(&b.kind));
        Evidence { prompts: held_by.into_iter().map(|index| prompts[index]).collect(), words }
    };
    groups.into_iter().map(evidence).collect()
}

/// For a rule about whole prompts: as few groups as leave every prompt with one.
pub fn one_each<Kind>(mut groups: Vec<Evidence<Kind>>) -> Vec<Evidence<Kind>> {
    let mut covered = rustc_hash::FxHashSet::default();
    groups.retain_mut(|group| {
        group.prompts.retain(|&prompt| covered.insert(std::ptr::from_ref(prompt)));
        !group.prompts.is_empty()
    });
    groups
}

pub fn demanded<'a>(prompt: &'a Prompt, demands: &[Demand]) -> Vec<Words<'a, Topic>> {
    demands.iter().map(|demand| Words::at(prompt, demand.topic, &demand.range)).collect()
}

impl<Kind: Copy + PartialEq> Evidence<'_, Kind> {
    pub fn strongest(&self) -> Kind {
        self.words[0].kind
    }

    /// Each kind with how often it occurs, the strongest first.
    pub fn kinds(&self) -> impl Iterator<Item = (Kind, usize)> {
        self.words.chunk_by(|a, b| a.kind == b.kind).map(|same| (same[0].kind, same.len()))
    }

    /// What a message calls the text.
    pub fn subject(&self) -> String {
        match self.prompts.len() {
            1 => "System prompt".into(),
            count => format!("Text shared by {count} system prompts"),
        }
    }

    /// `severity` if a prompt is high-risk, and otherwise a note.
    pub fn if_high_risk(&self, severity: Severity) -> Severity {
        if self.prompts.iter().any(|prompt| prompt.reading.high_risk) { severity } else { Severity::Note }
    }

    /// A finding on the strongest words that also shows where the text takes the system role.
    pub fn finding(
        &self,
        rule: &'static str,
        severity: Severity,
        label: &str,
        message: String,
        help: String,
    ) -> Finding {
        let location = &self.words[0].location;
        let mut finding = Finding::new(rule, severity, Label::new(location.clone(), label), message, help);
        let uses = distinct(self.prompts.iter().flat_map(|prompt| prompt.uses.clone()));
        finding.related =
            uses.into_iter().take(MAX_LABELS).map(|at| Label::new(at, "takes the system role here")).collect();
        let passed_at = distinct(self.prompts.iter().flat_map(|prompt| prompt.places(location)));
        finding.places.extend(passed_at.into_iter().filter(|place| place != location));
        finding.identity = self.identity();
        finding
    }

    /// The same, with a label on each of the other words too.
    pub fn finding_with_labels(
        &self,
        rule: &'static str,
        severity: Severity,
        label: impl Fn(Kind) -> &'static str,
        message: String,
        help: String,
    ) -> Finding {
        let mut finding = self.finding(rule, severity, label(self.strongest()), message, help);
        let others = self.words[1..].iter().take(MAX_LABELS);
        finding.related.splice(0..0, others.map(|words| Label::new(words.location.clone(), label(words.kind))));
        finding
    }

    /// The words alone, in any order, spacing or letter case.
    fn identity(&self) -> String {
        let bare = |words: &Words<Kind>| words.text.split_whitespace().collect::<String>().to_lowercase();
        let mut all: Vec<_> = self.words.iter().map(bare).collect();
        all.sort_unstable();
        all.join("\n")
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// "a", "a and b", "a, b and c".
pub fn listed<T: AsRef<str>>(items: impl Iterator<Item = T>) -> String {
    let items: Vec<String> = items.map(|item| item.as_ref().to_owned()).collect();
    match items.as_slice() {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
