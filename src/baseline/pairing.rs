//! Pairs findings with the entries that accept them. An entry accepts one finding, no more severe than itself.

use rustc_hash::FxHashMap;

use super::Entry;
use crate::rules::Severity;

/// How many entries are tried for a finding that has shrunk, which keeps the time linear.
const MAX_CANDIDATES: usize = 64;

struct Pairing<'a> {
    entries: &'a [Entry],
    found: &'a [Entry],
    pairs: Vec<Option<usize>>,
    used: Vec<bool>,
}

/// For each of `found`, an index of `entries`.
pub fn pair(entries: &[Entry], found: &[Entry], may_have_moved: impl Fn(&Entry) -> bool) -> Vec<Option<usize>> {
    let mut pairing = Pairing { entries, found, pairs: vec![None; found.len()], used: vec![false; entries.len()] };
    pairing.pair_equal(|entry| &entry.path, |_| true);
    pairing.pair_equal(|_| "", may_have_moved);
    pairing.pair_shrunk();
    pairing.pairs
}

impl<'a> Pairing<'a> {
    fn free(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Entry)> {
        self.entries.iter().enumerate().filter(|(index, _)| !self.used[*index])
    }

    fn pair_equal(&mut self, place: fn(&Entry) -> &str, eligible: impl Fn(&Entry) -> bool) {
        let key = |entry: &'a Entry, severity: Severity| (place(entry), &entry.rule, &entry.hash, severity);
        let mut free: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, entry) in self.free().rev().filter(|(_, entry)| eligible(entry)) {
            free.entry(key(entry, entry.severity)).or_default().push(index);
        }
        for (found, pair) in self.found.iter().zip(&mut self.pairs).filter(|(_, pair)| pair.is_none()) {
            let severities = [Severity::Note, Severity::Warning, Severity::Error].into_iter();
            let mut severities = severities.filter(|severity| *severity >= found.severity);
            *pair = severities.find_map(|severity| free.get_mut(&key(found, severity))?.pop());
            pair.inspect(|&index| self.used[index] = true);
        }
    }

    /// Taking one decision rule out of a prompt must not bring its finding back.
    fn pair_shrunk(&mut self) {
        let mut holders: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, entry) in self.free() {
            entry
                .parts
                .iter()
                .for_each(|part| holders.entry((&entry.path, &entry.rule, part)).or_default().push(index));
        }
        for (found, pair) in self.found.iter().zip(&mut self.pairs).filter(|(_, pair)| pair.is_none()) {
            let parts = found.parts_or_whole();
            let holders_of = |part| holders.get(&(&found.path, &found.rule, part)).map_or(&[][..], Vec::as_slice);
            let fewest = parts.iter().map(holders_of).min_by_key(|holders| holders.len()).unwrap_or_default();
            *pair = fewest.iter().take(MAX_CANDIDATES).copied().find(|&index| {
                let entry = &self.entries[index];
                let holds = |part| entry.parts.binary_search(part).is_ok();
                !self.used[index] && entry.severity >= found.severity && parts.iter().all(holds)
            });
            pair.inspect(|&index| self.used[index] = true);
        }
    }
}
