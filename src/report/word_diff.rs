//! The words that differ between two texts.

use serde::Serialize;
use similar::{Algorithm, capture_diff_slices};

use super::escape::visible_lines;
use crate::diff::words;

/// How much unchanged text is shown on each side of an edit.
const CONTEXT_CHARS: usize = 50;
/// How much of each end of an edit is shown.
const EDIT_CHARS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Equal,
    Delete,
    Insert,
}

#[derive(Debug, Serialize)]
pub struct Edit {
    pub op: Op,
    pub text: String,
}

pub fn edits(old: &str, new: &str) -> Vec<Edit> {
    let (old, new): (Vec<&str>, Vec<&str>) = (words(old).collect(), words(new).collect());
    let mut edits = Vec::new();
    let (mut deleted, mut inserted) = (String::new(), String::new());
    let ops = capture_diff_slices(Algorithm::Myers, &old, &new);
    for (index, op) in ops.iter().enumerate() {
        let (before, after) = (old[op.old_range()].concat(), new[op.new_range()].concat());
        // A lone space between two edits would cut one rewritten phrase into many.
        if op.tag() == similar::DiffTag::Equal && (before != " " || index == 0 || index + 1 == ops.len()) {
            edits.extend([(Op::Delete, std::mem::take(&mut deleted)), (Op::Insert, std::mem::take(&mut inserted))]);
            edits.push((Op::Equal, before));
        } else {
            deleted += &before;
            inserted += &after;
        }
    }
    edits.extend([(Op::Delete, deleted), (Op::Insert, inserted)]);
    edits.into_iter().filter(|(_, text)| !text.is_empty()).map(|(op, text)| Edit { op, text }).collect()
}

/// The edits with long stretches cut short, safe to print.
pub fn abridged(edits: &[Edit]) -> impl Iterator<Item = (Op, String)> {
    edits.iter().enumerate().map(|(index, Edit { op, text })| {
        let context = |has_neighbour: bool| if has_neighbour { CONTEXT_CHARS } else { 0 };
        let (head, tail) = match op {
            Op::Equal => (context(index > 0), context(index + 1 < edits.len())),
            _ => (EDIT_CHARS, EDIT_CHARS),
        };
        let chars: Vec<char> = text.chars().collect();
        if chars.len() <= head + tail + CONTEXT_CHARS / 2 {
            return (*op, visible_lines(text));
        }
        let kept: String = chars[..head].iter().chain(&['…']).chain(&chars[chars.len() - tail..]).collect();
        (*op, visible_lines(&kept))
    })
}
