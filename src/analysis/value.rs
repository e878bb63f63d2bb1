//! What an expression evaluates to. Values live in their [`Evaluator`](super::evaluator::Evaluator).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::node::{Class, Node, NodeKey};
use crate::ir::{Name, Placeholders};
use crate::source::words::Word;
use crate::workspace::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct V(pub u32);

pub const NOTHING: V = V(0);

/// Most lists of values are short.
pub type Values = smallvec::SmallVec<V, 4>;

/// An answer for each value that has been asked about.
#[derive(Default)]
pub struct ByValue<T>(Vec<Option<T>>);

impl<T: Copy> ByValue<T> {
    pub fn get(&self, value: V) -> Option<T> {
        *self.0.get(value.0 as usize)?
    }

    pub fn insert(&mut self, value: V, answer: T) {
        self.0.resize(self.0.len().max(value.0 as usize + 1), None);
        self.0[value.0 as usize] = Some(answer);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameId(pub u32);

#[derive(Clone)]
pub enum Value<'a> {
    Nothing,
    /// A text, number or truth value as written.
    Literal(Node<'a>),
    /// Text that an operation puts between its operands.
    Glue(Node<'a>, &'static str),
    Concat(Vec<V>),
    List(Vec<V>),
    /// An item of a list that has not been evaluated yet.
    Later(Node<'a>, FrameId),
    /// The items of a list, as items of the list around it.
    Splice(V),
    /// Forms of one thing, as the branches of an `if` give.
    Choice(Values),
    /// Different things, each with the call, entry or class that selects it.
    Cases {
        cases: Rc<[(Node<'a>, V)]>,
        are_users: bool,
    },
    Edit {
        text: V,
        edit: Edit,
    },
    /// A record, whose entries are evaluated only when they are read.
    Record(Node<'a>, FrameId),
    Object {
        class: Class<'a>,
        made: Option<(Node<'a>, FrameId)>,
    },
    Class(Class<'a>),
    Function {
        node: Node<'a>,
        closure: FrameId,
        this: Option<V>,
    },
    Module {
        from: FileId,
        name: Name,
    },
    /// A parameter of a function that is looked at without a call.
    Parameter(Node<'a>),
    /// A value as it is read, passed or returned at a place.
    Via(Node<'a>, V),
    /// Known only at run time, and made from the values in `from`.
    Hole {
        at: Node<'a>,
        frame: FrameId,
        from: Values,
    },
    /// Data from outside the program.
    Source(Node<'a>, Origin),
    /// A value that has been escaped or inspected.
    Checked(V),
    /// An object that a schema has accepted.
    Validated(V, Schema<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Request,
    Retrieval,
    ModelOutput,
    ToolArgument,
}

#[derive(Clone, Copy)]
pub enum Schema<'a> {
    Class(Class<'a>),
    /// A record of validators, one for each field.
    Fields(Node<'a>),
}

#[derive(Clone)]
pub enum Edit {
    Trim,
    Dedent,
    Join(V),
    /// The text for one turn of a loop.
    Select(NodeKey),
    Replace {
        old: V,
        new: V,
    },
    Fill(Placeholders, Rc<Fillings>),
}

/// The arguments that fill a template.
#[derive(Default)]
pub struct Fillings {
    pub all: Vec<V>,
    pub positional: Vec<V>,
    pub named: FxHashMap<Word, V>,
}

impl Fillings {
    pub fn of<'k>(args: impl IntoIterator<Item = (Option<&'k str>, V)>) -> Rc<Fillings> {
        let mut fillings = Fillings::default();
        for (key, value) in args {
            fillings.all.push(value);
            match key {
                Some(key) => _ = fillings.named.entry(Word::of(key)).or_insert(value),
                None => fillings.positional.push(value),
            }
        }
        Rc::new(fillings)
    }
}

/// One run of a function.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub function: Option<Node<'a>>,
    /// The call, and the frame that it is made in.
    pub call: Option<(Node<'a>, FrameId)>,
    /// The frame that the function is defined in.
    pub closure: FrameId,
    pub this: Option<V>,
    /// What a library passes as the first argument, when it calls back.
    pub item: Option<V>,
    pub depth: usize,
}
