use std::collections::{BTreeMap, BTreeSet};

use super::{Piece, Prompt};
use crate::source::{Location, Span};

/// How many parts may start inside another before a place in the outer one is missed.
const MAX_NESTED: usize = 32;

/// Tells which prompts the text at a place belongs to.
pub struct Owners<'a> {
    /// The parts and holes, each with the indexes of the prompts that hold it.
    pieces: BTreeMap<(&'a str, Span), Vec<usize>>,
}

impl<'a> Owners<'a> {
    pub fn new(prompts: impl IntoIterator<Item = &'a Prompt>) -> Owners<'a> {
        let mut pieces: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, prompt) in prompts.into_iter().enumerate() {
            let holes = prompt.text.segments().iter().filter_map(|segment| match &segment.piece {
                Piece::Hole(hole) => Some(&hole.location),
                Piece::Text(..) => None,
            });
            for location in prompt.parts.iter().map(|part| &part.location).chain(holes) {
                pieces.entry((location.path(), location.span)).or_default().push(index);
            }
        }
        Owners { pieces }
    }

    /// The indexes of the prompts in which any of the places starts.
    pub fn of(&self, places: impl IntoIterator<Item = &'a Location>) -> BTreeSet<usize> {
        let owners = |place: &'a Location| {
            let (path, start) = (place.path(), place.span.start);
            let before = self.pieces.range((path, Span::default())..=(path, Span { start, end: u32::MAX }));
            before.rev().take(MAX_NESTED).filter(move |((_, span), _)| start < span.end).flat_map(|(_, owners)| owners)
        };
        places.into_iter().flat_map(owners).copied().collect()
    }
}
