//! Named paths with different configs are scanned apart, and may reach the same thing.

use rustc_hash::FxHashSet;

use super::View;
use crate::source::{Location, Span};

/// What the earlier scans of a run have shown of one sort.
#[derive(Debug, Default)]
pub struct Shown(FxHashSet<(String, Span, String)>);

impl Shown {
    /// The items of a scan that no earlier one had. `key` gives an item's place, and what tells it from others there.
    pub fn fresh<'i, T>(&mut self, items: &'i [T], view: &mut View, key: fn(&T) -> (&Location, &str)) -> Vec<&'i T> {
        let keys = items.iter().map(key).map(|(at, mark)| (view.path(at.path()), at.span, mark.to_owned()));
        let keys: Vec<_> = keys.collect();
        let fresh = items.iter().zip(&keys).filter(|(_, key)| !self.0.contains(key)).map(|(item, _)| item).collect();
        self.0.extend(keys);
        fresh
    }
}
