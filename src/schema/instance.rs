//! The values that are checked: as JSON, and as places in a file.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::documents::steps;
use crate::ir::{Data, DataValue, Member};
use crate::source::Location;

/// A value that is known only at run time becomes `0`, the shortest that JSON has.
pub fn to_json(data: &Data) -> Value {
    match &data.value {
        DataValue::Null => Value::Null,
        DataValue::Unknown => 0.into(),
        DataValue::Bool(boolean) => Value::Bool(*boolean),
        DataValue::Number(number) => Value::Number(number.clone()),
        DataValue::Text(text) => text.text().into(),
        DataValue::List(items) => items.iter().map(to_json).collect(),
        DataValue::Map { members, .. } => members.iter().map(|one| (one.key.clone(), to_json(&one.data))).collect(),
    }
}

/// The fewest bytes that the value can take as compact JSON.
pub fn compact_size(data: &Data) -> usize {
    to_json(data).to_string().len()
}

/// Each member that repeats a key of its map, with the member that it overrides.
pub fn repeated_keys(data: &Data) -> Vec<(&Member, &Member)> {
    let mut seen = FxHashMap::default();
    let repeats = data.members().iter().filter_map(|member| Some((member, seen.insert(&member.key, member)?)));
    repeats.chain(data.children().flat_map(repeated_keys)).collect()
}

/// What to underline for a whole value: its first key, or its first line.
pub fn heading(data: &Data) -> Location {
    let is_inside = |member: &&Member| data.location.contains(&member.key_location);
    let location = data.members().first().filter(is_inside).map_or(&data.location, |member| &member.key_location);
    let start = location.span.start as usize;
    location.source.at(start..start + location.text().lines().next().map_or(0, str::len))
}

/// A value inside the one that is checked.
#[derive(Clone)]
pub struct Place<'a> {
    pub data: &'a Data,
    pub key: Option<&'a Location>,
    /// Such as `messages[0].role`. Empty for the root.
    pub name: String,
    pub depth: usize,
}

impl<'a> Place<'a> {
    pub fn of(root: &'a Data, pointer: &str) -> Option<Place<'a>> {
        let root = Place { data: root, key: None, name: String::new(), depth: 0 };
        steps(pointer).try_fold(root, |place, step| place.child(&step))
    }

    pub fn child(&self, step: &str) -> Option<Place<'a>> {
        let (data, key, name) = match self.data.member(step) {
            Some(member) => (&member.data, Some(&member.key_location), joined(&self.name, step)),
            None => (self.data.items().get(step.parse::<usize>().ok()?)?, None, format!("{}[{step}]", self.name)),
        };
        Some(Place { data, key, name, depth: self.depth + 1 })
    }

    /// The value if it fits on a line, and otherwise its key.
    pub fn location(&self) -> Location {
        let location = &self.data.location;
        if location.line() == location.end_line() { location.clone() } else { self.key_location() }
    }

    pub fn key_location(&self) -> Location {
        self.key.cloned().unwrap_or_else(|| heading(self.data))
    }
}

pub fn joined(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}
