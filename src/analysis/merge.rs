//! Makes one candidate of those that are the same prompt, and drops those that are none.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::extract::{Candidate, LiteralKey, literal_key};
use super::node::NodeKey;
use super::project::Project;
use super::sites::Evidence;
use crate::workspace::FileId;

/// How many agents of one config may plausibly have the very same prompt.
const MAX_COPIES: usize = 8;

impl<'a> Project<'a> {
    /// One prompt for each set of fragments. A text that is only named as a prompt gives way to a
    /// prompt that it is part of.
    pub fn merge(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut by_key: BTreeMap<Vec<LiteralKey>, Vec<Candidate>> = BTreeMap::new();
        for candidate in candidates {
            by_key.entry(candidate.key.clone()).or_default().push(candidate);
        }
        let merged: Vec<Candidate> = by_key.into_values().filter_map(merge_equal).collect();
        let mut holders: FxHashMap<LiteralKey, Vec<usize>> = FxHashMap::default();
        for (index, candidate) in merged.iter().enumerate() {
            candidate
                .rendered
                .literals
                .iter()
                .for_each(|literal| holders.entry(literal_key(literal.node)).or_default().push(index));
        }
        // Its fragments may be spread over several prompts, as those of a builder's branches are.
        let is_covered = |index: usize, own: &Candidate| {
            let outranks = |&other: &usize| {
                other != index && (merged[other].evidence, merged[other].key.len()) > (own.evidence, own.key.len())
            };
            own.evidence < Evidence::Message && own.key.iter().all(|key| holders[key].iter().any(outranks))
        };
        let kept: Vec<bool> = merged
            .iter()
            .enumerate()
            .map(|(index, own)| !is_covered(index, own) && !self.goes_to_user_role(own))
            .collect();
        merged.into_iter().zip(kept).filter_map(|(candidate, kept)| kept.then_some(candidate)).collect()
    }

    /// A document that holds one text many times over is a log or a data set. One copy stands for the rest.
    pub fn without_recordings(&self, mut candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let key = |candidate: &Candidate<'a>| match &candidate.rendered.literals[..] {
            [only] if self.language(only.node.code).is_none() => Some((only.node.code.file, only.node.text()?)),
            _ => None,
        };
        let mut copies: FxHashMap<(FileId, &str), usize> = FxHashMap::default();
        candidates.iter().filter_map(key).for_each(|key| *copies.entry(key).or_default() += 1);
        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| key(candidate).is_none_or(|key| copies[&key] <= MAX_COPIES || seen.insert(key)));
        candidates
    }
}

fn merge_equal(mut equal: Vec<Candidate>) -> Option<Candidate> {
    equal.sort_by_key(|candidate| std::cmp::Reverse((candidate.evidence, candidate.rendered.text.chars())));
    let mut rest = equal.into_iter();
    let mut best = rest.next()?;
    let is_traced = best.evidence >= Evidence::Message;
    for other in rest.filter(|other| other.evidence >= Evidence::Message || !is_traced) {
        best.uses.extend(other.uses);
        let own: FxHashSet<NodeKey> =
            best.rendered.literals.iter().map(|literal| literal.node.key()).take(64).collect();
        best.rendered
            .literals
            .extend(other.rendered.literals.into_iter().filter(|literal| own.contains(&literal.node.key())));
    }
    best.uses.sort();
    // A call and a key within it are one use.
    best.uses.dedup_by(|later, earlier| earlier.contains(later));
    Some(best)
}
