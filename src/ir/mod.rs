//! One small representation for every language and config format.
//!
//! A [`Unit`] is a graph of expressions. Control flow is already folded in: each read of a variable
//! points at the value that it has there, and where branches meet that value is a [`Expr::Choice`].

mod branches;
mod builder;
mod by_name;
mod data;
mod scope;

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::source::{Literal, Span};
use by_name::ByName;

pub use builder::Builder;
pub use data::{Data, DataValue, Member};

pub type Name = compact_str::CompactString;

/// An expression of a [`Unit`]. Operands come before the expressions that use them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// No value: null, or a statement.
    pub const NOTHING: Id = Id(0);
}

#[derive(Debug)]
pub enum Expr {
    Nothing,
    Text(Box<Literal>),
    Number(f64),
    Bool(bool),
    Concat(Vec<Id>),
    /// Pieces of a file path.
    Path(Vec<Id>),
    /// A template with its placeholders filled.
    Fill {
        template: Id,
        style: Placeholders,
        args: Box<[Entry]>,
    },
    List(Vec<Id>),
    /// A list or a text builder with one more item.
    Append {
        base: Id,
        item: Id,
        end: End,
    },
    /// Everything in a list or record, in place of one item or entry.
    Spread(Id),
    /// A later entry wins over an earlier one.
    Record {
        class: Option<Id>,
        entries: Box<[Entry]>,
    },
    Choice(Vec<Id>),
    Call {
        callee: Id,
        args: Box<[Entry]>,
    },
    Field {
        base: Id,
        name: Name,
    },
    Index {
        base: Id,
        key: Id,
    },
    /// Any item of a collection.
    Element(Id),
    /// With no value, the name is bound outside the function or later on.
    Variable {
        name: Name,
        value: Option<Id>,
    },
    Parameter {
        function: u32,
        index: u32,
    },
    /// The object that a method is called on.
    This,
    /// The base class of the enclosing class.
    Super,
    Function(u32),
    Class(u32),
    /// A module, by the path that its language writes.
    Import(Name),
    /// The contents of the file at a path.
    Load(Id),
    /// A key of the program's configuration, with `.` between its levels.
    Setting(Name),
    Test(Test),
    /// A value that a test has shown to be one of a fixed set.
    Checked(Id),
    /// Computed from its operands in a way that carries none of their text.
    Unknown(Vec<Id>),
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Equals(Id, Id),
    In { item: Id, collection: Id },
    Not(Id),
    And(Id, Id),
    Or(Id, Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholders {
    /// `{}`, `{0}` and `{name}`, with doubled braces as escapes.
    Braces,
    /// `%s` and `%(name)s`.
    Percent,
    /// `{{ name }}`, `{name}`, `${name}` and `$name`.
    Named,
}

/// An argument of a call or an entry of a record.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Option<Name>,
    pub key_span: Span,
    /// The key is an expression, and `key` is only the name that it is written with.
    pub is_computed: bool,
    pub value: Id,
}

impl Entry {
    pub fn positional(value: Id) -> Entry {
        Entry { key: None, key_span: Span::default(), is_computed: false, value }
    }

    pub fn keyed(key: &str, key_span: Span, value: Id) -> Entry {
        Entry { key: Some(key.into()), key_span, is_computed: false, value }
    }
}

#[derive(Debug)]
pub struct Node {
    pub expr: Expr,
    pub span: Span,
}

/// What a node lies in, by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Owner {
    pub function: Option<u32>,
    pub class: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: Name,
    /// Its own [`Expr::Function`], which comes before its body.
    pub id: Id,
    pub parameters: Vec<Parameter>,
    pub result: Id,
    pub result_type: Option<Name>,
    /// Decorators, annotations or attributes.
    pub annotations: Vec<Id>,
    pub kind: FunctionKind,
    /// The last value of each variable, for closures that name it before it is bound.
    pub locals: Vec<(Name, Id)>,
    /// The expressions of its body.
    pub body: Range<u32>,
    /// The call that it is written in as an argument.
    pub passed_to: Option<Id>,
}

impl Function {
    /// Whether its body is too small to do anything, as that of an abstract method is.
    pub fn is_stub(&self) -> bool {
        self.body.len() <= self.parameters.len() + 4
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FunctionKind {
    #[default]
    Free,
    Method,
    Constructor,
    /// A method that is read like a field.
    Getter,
}

#[derive(Debug, Default)]
pub struct Parameter {
    pub name: Name,
    pub id: Id,
    /// As written.
    pub declared_type: Option<Name>,
    pub default: Option<Id>,
    pub annotations: Vec<Id>,
    pub kind: ParameterKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ParameterKind {
    #[default]
    Single,
    RestPositional,
    RestKeywords,
}

#[derive(Debug, Default)]
pub struct Class {
    pub name: Name,
    pub bases: Vec<Id>,
    pub fields: Vec<Field>,
    pub annotations: Vec<Id>,
    pub doc: Option<Id>,
    pub outer: Option<u32>,
    /// Its values are a fixed set.
    pub is_enum: bool,
    fields_by_name: ByName,
}

impl Class {
    pub fn fields_named<'c>(&'c self, name: &str) -> impl Iterator<Item = &'c Field> + use<'c> {
        self.fields_by_name.find(&self.fields, |field| &field.name, name)
    }
}

/// A field, constant or method of a class.
#[derive(Debug, Default)]
pub struct Field {
    pub name: Name,
    pub value: Option<Id>,
    pub declared_type: Option<Name>,
    pub annotations: Vec<Id>,
}

/// A name that is given a value, with all that is later appended to it.
#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub span: Span,
    pub value: Id,
}

/// A write that other functions can see: to a field of `base`, or to a name bound outside.
#[derive(Debug)]
pub struct Store {
    pub base: Option<Id>,
    pub name: Name,
    pub value: Id,
}

/// Something that a comment may stand above or after.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub span: Span,
    /// An argument, item or entry within a larger statement.
    pub is_operand: bool,
}

/// A file, or a function of it that is parsed on its own.
#[derive(Debug, Default)]
pub struct Unit {
    pub nodes: Vec<Node>,
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub globals: FxHashMap<Name, Id>,
    /// The globals that are another name for something, each with that thing's own name.
    pub renames: Vec<(Name, Name)>,
    /// Modules whose every name is in scope.
    pub wildcards: Vec<Id>,
    pub bindings: Vec<Binding>,
    pub stores: Vec<Store>,
    /// What a data or text file holds.
    pub content: Id,
    /// The texts that a prompt file's own format sends in the system role.
    pub system_texts: Vec<Id>,
    pub statements: Vec<Statement>,
    pub comments: Vec<Span>,
    /// Tests that are written inside a source file.
    pub tests: Vec<Span>,
    /// Modules that are imported for their types alone, and so do not run.
    pub type_imports: Vec<Name>,
    /// Directives such as `"use client"`.
    pub directives: Vec<Id>,
    /// Where the syntax first fails to parse.
    pub syntax_error: Option<Span>,
    /// Where nesting passed the limit, so that the rest of the expression was left out.
    pub too_deep: Option<Span>,
    classes_by_name: ByName,
    stores_by_name: ByName,
    /// Each node whose owner is not that of the node before it.
    owners: Vec<(Id, Owner)>,
    calls: OnceLock<FxHashMap<Name, Vec<Id>>>,
}

impl std::ops::Index<Id> for Unit {
    type Output = Expr;

    fn index(&self, id: Id) -> &Expr {
        &self.nodes[id.0 as usize].expr
    }
}

impl Unit {
    pub fn span(&self, id: Id) -> Span {
        self.nodes[id.0 as usize].span
    }

    pub fn owner(&self, id: Id) -> Owner {
        let earlier = &self.owners[..self.owners.partition_point(|&(first, _)| first <= id)];
        earlier.last().map_or_else(Owner::default, |&(_, owner)| owner)
    }

    pub fn class_named(&self, name: &str) -> Option<&Class> {
        self.classes_by_name.find(&self.classes, |class| &class.name, name).min_by_key(|class| class.outer.is_some())
    }

    pub fn stores_to<'u>(&'u self, name: &str) -> impl Iterator<Item = &'u Store> + use<'u> {
        self.stores_by_name.find(&self.stores, |store| &store.name, name)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    /// The calls of a name, and the records of a class of that name. The name of `this` is empty.
    pub fn calls_of(&self, name: &str) -> &[Id] {
        let calls = self.calls.get_or_init(|| {
            let mut calls: FxHashMap<Name, Vec<Id>> = FxHashMap::default();
            for id in self.ids() {
                if let Some(callee) = self[id].callee() {
                    calls.entry(self[callee].name().unwrap_or_default().into()).or_default().push(id);
                }
            }
            calls
        });
        calls.get(name).map_or(&[], Vec::as_slice)
    }

    /// For a unit lowered from `code`: moves every span to where that code is written.
    pub fn map_through(&mut self, code: &Literal) {
        self.map_nodes_through(code, 0);
        let map = |span: &mut Span| *span = code.source_span(span.range());
        let bindings = self.bindings.iter_mut().map(|binding| &mut binding.span);
        let statements = self.statements.iter_mut().map(|statement| &mut statement.span);
        let others = self.comments.iter_mut().chain(&mut self.tests).chain(&mut self.syntax_error);
        bindings.chain(statements).chain(others).chain(&mut self.too_deep).for_each(map);
    }

    /// The same for the nodes from `first` on, alone.
    pub fn map_nodes_through(&mut self, code: &Literal, first: usize) {
        let map = |span: &mut Span| *span = code.source_span(span.range());
        for node in &mut self.nodes[first..] {
            map(&mut node.span);
            match &mut node.expr {
                Expr::Text(literal) => **literal = literal.through(code),
                Expr::Call { args: entries, .. } | Expr::Record { entries, .. } | Expr::Fill { args: entries, .. } => {
                    entries.iter_mut().for_each(|entry| map(&mut entry.key_span));
                }
                _ => {}
            }
        }
    }

    /// The expression behind any variables that are bound in this unit.
    pub fn behind_variables(&self, mut id: Id) -> Id {
        while let Expr::Variable { value: Some(value), .. } = self[id] {
            id = value;
        }
        id
    }

    pub fn text(&self, id: Id) -> Option<&str> {
        match &self[self.behind_variables(id)] {
            Expr::Text(literal) => Some(literal.text()),
            _ => None,
        }
    }
}

impl Expr {
    /// The name that a variable or field is read by.
    pub fn name(&self) -> Option<&str> {
        match self {
            Expr::Variable { name, .. } => {
                Some(&name[name.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..])
            }
            Expr::Field { name, .. } => Some(name),
            _ => None,
        }
    }

    /// What is called, or the class of a record.
    pub fn callee(&self) -> Option<Id> {
        match *self {
            Expr::Call { callee, .. } => Some(callee),
            Expr::Record { class, .. } => class,
            _ => None,
        }
    }

    /// The arguments of a call or the entries of a record.
    pub fn entries(&self) -> &[Entry] {
        match self {
            Expr::Call { args: entries, .. } | Expr::Record { entries, .. } | Expr::Fill { args: entries, .. } => {
                entries
            }
            _ => &[],
        }
    }

    pub fn any_operand(&self, mut test: impl FnMut(Id) -> bool) -> bool {
        let direct = match self {
            Expr::Concat(ids) | Expr::Path(ids) | Expr::List(ids) | Expr::Choice(ids) | Expr::Unknown(ids) => {
                ids.iter().any(|&id| test(id))
            }
            Expr::Append { base: first, item: second, .. }
            | Expr::Index { base: first, key: second }
            | Expr::Test(Test::Equals(first, second) | Test::And(first, second) | Test::Or(first, second))
            | Expr::Test(Test::In { item: first, collection: second }) => test(*first) || test(*second),
            Expr::Fill { template: id, .. }
            | Expr::Call { callee: id, .. }
            | Expr::Field { base: id, .. }
            | Expr::Variable { value: Some(id), .. }
            | Expr::Spread(id)
            | Expr::Element(id)
            | Expr::Load(id)
            | Expr::Checked(id)
            | Expr::Test(Test::Not(id)) => test(*id),
            _ => false,
        };
        direct || self.entries().iter().any(|entry| test(entry.value))
    }
}
