//! Narrows the files that may have a word, so that a search by name need not visit them all.

use std::ops::Range;

use rayon::prelude::*;

use super::{File, FileId};
use crate::source::words::{Word, Words};

const GROUP: FileId = u64::BITS;
const BUCKETS: usize = 4096;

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

    pub fn candidates(&self, word: Word, files: Range<FileId>) -> impl Iterator<Item = FileId> {
        let in_group = move |group: FileId| {
            let masks = std::iter::successors(Some(self.0[group as usize][word.bucket(BUCKETS)]), |mask| {
                Some(mask & mask.wrapping_sub(1))
            });
            masks.take_while(|&mask| mask != 0).map(move |mask| group * GROUP + mask.trailing_zeros())
        };
        (files.start / GROUP..files.end.div_ceil(GROUP)).flat_map(in_group).filter(move |id| files.contains(id))
    }
}

fn mark(masks: &mut [u64], id: FileId, words: &Words) {
    words.iter().for_each(|word| masks[word.bucket(BUCKETS)] |= 1 << (id % GROUP));
}
