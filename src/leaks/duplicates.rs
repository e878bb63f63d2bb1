//! Prompts that are nearly the same, and perhaps should be one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::index::{Entry, Index};
use crate::prompt::Prompt;

/// The share of their runs of words that two prompts must have in common.
const MIN_PERCENT: usize = 60;
/// Each run nominates this many prompts, and the most nominated are compared, so that time stays linear.
const NOMINATED: usize = 8;
const COMPARED: usize = 4;

/// Groups of two or more, as indices into `prompts`, in order.
pub fn near_duplicates(prompts: &[Prompt]) -> Vec<Vec<usize>> {
    let index = Index::new(prompts);
    let runs: Vec<Vec<u32>> = index.prompts.iter().map(distinct_runs).collect();
    let mut leaders: Vec<usize> = (0..prompts.len()).collect();
    let mut first_with_words: FxHashMap<Vec<u32>, usize> = FxHashMap::default();
    for (own, entry) in index.prompts.iter().enumerate().filter(|(_, entry)| !entry.words.is_empty()) {
        let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
        for place in runs[own].iter().flat_map(|&hash| index.places(hash).take(NOMINATED)) {
            *votes.entry(place.prompt as usize).or_default() += 1;
        }
        let mut candidates: Vec<(usize, usize)> = votes.into_iter().filter(|&(other, _)| other != own).collect();
        candidates.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
        let similar = candidates.into_iter().take(COMPARED).map(|(other, _)| other);
        // A prompt too short to have a run can still have a twin.
        let twin = *first_with_words.entry(entry.words.iter().map(|word| word.id).collect()).or_insert(own);
        for other in similar.filter(|&other| are_similar(&runs[own], &runs[other])).chain([twin]) {
            let (first, second) = (leader(&mut leaders, own), leader(&mut leaders, other));
            leaders[first.max(second)] = first.min(second);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for own in 0..prompts.len() {
        groups.entry(leader(&mut leaders, own)).or_default().push(own);
    }
    // Prompts that are built on one main text share it already.
    groups.values_mut().for_each(|group| group.dedup_by_key(|&mut one| prompts[one].location()));
    groups.into_values().filter(|group| group.len() > 1).collect()
}

fn distinct_runs(entry: &Entry) -> Vec<u32> {
    let mut hashes: Vec<u32> = entry.runs().map(|(_, hash)| hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

fn are_similar(first: &[u32], second: &[u32]) -> bool {
    let shared = first.iter().filter(|hash| second.binary_search(hash).is_ok()).count();
    2 * shared * 100 >= (first.len() + second.len()) * MIN_PERCENT
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
