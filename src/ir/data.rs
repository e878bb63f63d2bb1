use crate::source::{Literal, Location};

/// A JSON-like value that knows where it is written: a config document, or an object built in code.
#[derive(Clone, Debug)]
pub struct Data {
    pub location: Location,
    pub value: DataValue,
}

#[derive(Clone, Debug)]
pub enum DataValue {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    Text(Literal),
    List(Vec<Data>),
    Map {
        /// In source order, repeated keys included.
        members: Vec<Member>,
        /// More keys may be added at run time.
        open: bool,
    },
    /// Known only at run time.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: String,
    pub key_location: Location,
    pub data: Data,
}

impl Data {
    /// The members of a map, and none for any other value.
    pub fn members(&self) -> &[Member] {
        match &self.value {
            DataValue::Map { members, .. } => members,
            _ => &[],
        }
    }

    /// The items of a list, and none for any other value.
    pub fn items(&self) -> &[Data] {
        match &self.value {
            DataValue::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or any other value by itself.
    pub fn one_or_many(&self) -> &[Data] {
        match &self.value {
            DataValue::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The items of a list, or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Data> {
        self.items().iter().chain(self.members().iter().map(|member| &member.data))
    }

    pub fn literal(&self) -> Option<&Literal> {
        match &self.value {
            DataValue::Text(literal) => Some(literal),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.literal().map(Literal::text)
    }

    /// The last member of this name, which is the one that loaders keep.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Data> {
        self.member(key).map(|member| &member.data)
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn items_at(&self, key: &str) -> &[Data] {
        self.get(key).map_or(&[], Data::items)
    }
}
