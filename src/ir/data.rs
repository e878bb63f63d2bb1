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
