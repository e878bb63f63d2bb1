//! Finds the items of a list by name, so that a file with thousands of them takes no quadratic time.

use super::Name;

/// The positions of a list's items, in order of name and then of position.
#[derive(Debug, Default)]
pub(super) struct ByName(Box<[u32]>);

impl ByName {
    pub fn of<T>(items: &[T], name_of: fn(&T) -> &Name) -> ByName {
        let mut positions: Box<[u32]> = (0..items.len() as u32).collect();
        positions.sort_by_key(|&at| order_of(name_of(&items[at as usize])));
        ByName(positions)
    }

    pub fn find<'t, T>(
        &'t self,
        items: &'t [T],
        name_of: fn(&T) -> &Name,
        name: &str,
    ) -> impl Iterator<Item = &'t T> + use<'t, T> {
        let order = |&at: &u32| order_of(name_of(&items[at as usize]));
        let from_first = &self.0[self.0.partition_point(|at| order(at) < order_of(name))..];
        let count = from_first.iter().take_while(|at| order(at) == order_of(name)).count();
        from_first[..count].iter().map(move |&at| &items[at as usize])
    }
}

/// Most names are told apart by their length.
fn order_of(name: &str) -> (usize, &str) {
    (name.len(), name)
}
