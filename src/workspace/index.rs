//! Narrows the files that may have a word, so that a search by name need not visit them all.

use std::ops::Range;

use rayon::prelude::*;

use super::{File, FileId};
use crate::source::words::{Word, Words};

const GROUP: FileId = u64::BITS;
const BUCKETS: usize = 2048;

/// Some of a project's files: each group that has any, in order, with one bit for each file of it.
#[derive(Clone, Debug, Default)]
pub struct FileSet(Vec<(FileId, u64)>);

impl FromIterator<FileId> for FileSet {
    fn from_iter<I: IntoIterator<Item = FileId>>(files: I) -> FileSet {
        FileSet::merged(files.into_iter().map(|id| (id / GROUP, 1 << (id % GROUP))))
    }
}

impl FileSet {
    pub fn union<'s>(sets: impl Iterator<Item = &'s FileSet>) -> FileSet {
        FileSet::merged(sets.flat_map(|set| set.0.iter().copied()))
    }

    fn merged(groups: impl Iterator<Item = (FileId, u64)>) -> FileSet {
        let mut groups: Vec<_> = groups.collect();
        groups.sort_unstable();
        let same = groups.chunk_by(|left, right| left.0 == right.0);
        FileSet(same.map(|same| (same[0].0, same.iter().fold(0, |all, (_, mask)| all | mask))).collect())
    }

    pub fn contains(&self, id: FileId) -> bool {
        let at = self.0.binary_search_by_key(&(id / GROUP), |&(group, _)| group);
        at.is_ok_and(|at| self.0[at].1 & 1 << (id % GROUP) != 0)
    }

    fn within(&self, files: Range<FileId>) -> impl Iterator<Item = (FileId, u64)> {
        let below =
            |end: FileId, group: FileId| 1u64.checked_shl(end.saturating_sub(group * GROUP)).map_or(!0, |bit| bit - 1);
        let groups = self.0[self.0.partition_point(|&(group, _)| group < files.start / GROUP)..].iter();
        let groups = groups.take_while(move |&&(group, _)| group * GROUP < files.end);
        groups.map(move |&(group, mask)| (group, mask & below(files.end, group) & !below(files.start, group)))
    }

    pub fn iter(&self) -> impl Iterator<Item = FileId> {
        self.0.iter().copied().flat_map(members)
    }
}

fn members((group, mask): (FileId, u64)) -> impl Iterator<Item = FileId> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|&mask| mask != 0).map(move |mask| group * GROUP + mask.trailing_zeros())
}

/// For each group of files and each bucket of words, one bit for each file with such a word.
#[derive(Default)]
pub struct WordIndex(Vec<Vec<u64>>);

impl WordIndex {
    pub fn of(files: &[File]) -> WordIndex {
        let of_group = |group: &[File]| {
            let mut masks = vec![0; BUCKETS];
            (0..).zip(group).for_each(|(id, file)| mark(&mut masks, id, &file.words));
            masks
        };
        WordIndex(files.par_chunks(GROUP as usize).map(of_group).collect())
    }

    pub fn add(&mut self, id: FileId, words: &Words) {
        mark(&mut self.0[(id / GROUP) as usize], id, words);
    }

    pub fn candidates(&self, word: Word, among: &FileSet, range: Range<FileId>) -> impl Iterator<Item = FileId> {
        let [first, second] = word.buckets(BUCKETS);
        among.within(range).flat_map(move |(group, mask)| {
            let masks = &self.0[group as usize];
            members((group, mask & masks[first] & masks[second]))
        })
    }
}

fn mark(masks: &mut [u64], id: FileId, words: &Words) {
    words.iter().flat_map(|(word, _)| word.buckets(BUCKETS)).for_each(|bucket| masks[bucket] |= 1 << (id % GROUP));
}
