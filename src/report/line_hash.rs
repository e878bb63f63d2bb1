//! The hash by which GitHub code scanning follows an alert from commit to commit.
//!
//! It must equal what GitHub's upload action computes, or the action warns on every result.

use rustc_hash::FxHashMap;

const UNITS: usize = 100;
const END_OF_FILE: u16 = 0xFFFF;

/// For each line, its hash and how many lines so far have had that hash.
pub fn of_lines(text: &str) -> Vec<(u64, usize)> {
    let is_blank = |unit: &u16| *unit == u16::from(b' ') || *unit == u16::from(b'\t');
    let units: Vec<u16> =
        text.encode_utf16().filter(|unit| !is_blank(unit)).chain([END_OF_FILE]).chain([0; UNITS]).collect();
    let after_breaks = (1..units.len()).filter(|&at| units[at - 1] == u16::from(b'\n'));
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    let hash_from = |start: usize| {
        let window = units[start..start + UNITS].iter();
        let hash = window.fold(0u64, |hash, &unit| hash.wrapping_mul(37).wrapping_add(unit.into()));
        let count = counts.entry(hash).or_default();
        *count += 1;
        (hash, *count)
    };
    std::iter::once(0).chain(after_breaks).map(hash_from).collect()
}
