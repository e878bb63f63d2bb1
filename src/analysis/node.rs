//! Handles on the lowered code of a project, and what can be read off its syntax alone.

use crate::catalog::models::Arg;
use crate::ir::{self, Entry, Expr, Id, Unit};
use crate::source::Location;
use crate::source::words::{Uses, Word};
use crate::syntax::{Module, Part};
use crate::workspace::FileId;

/// How many records a lookup by key goes through, such as the updates of one variable.
const MAX_RECORDS: usize = 64;
/// A record with more entries is no message, and is worth an index.
const MAX_FIELDS: usize = 100;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub file: FileId,
    pub part: Part,
    pub module: &'a Module,
    pub unit: &'a Unit,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub code: Code<'a>,
    pub id: Id,
}

pub type NodeKey = (FileId, Part, Id);

/// A class, by the code that defines it.
#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub code: Code<'a>,
    pub definition: &'a ir::Class,
}

impl<'a> Code<'a> {
    pub fn node(self, id: Id) -> Node<'a> {
        Node { code: self, id }
    }

    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.unit.ids().map(move |id| self.node(id))
    }

    pub fn sibling(self, part: Part) -> Code<'a> {
        Code { part, unit: self.module.unit(part), ..self }
    }

    pub fn top(self) -> Code<'a> {
        self.sibling(0)
    }

    /// All the units of the same file.
    pub fn siblings(self) -> impl Iterator<Item = Code<'a>> {
        self.module.parts().map(move |part| self.sibling(part))
    }

    /// The units of the same file that may have the name in them.
    pub fn siblings_with(self, name: &str) -> impl Iterator<Item = Code<'a>> + use<'a> {
        self.module.parts_using(name, Uses::ANY).into_iter().map(move |part| self.sibling(part))
    }

    /// The units of the same file that may write to a variable or field of this name.
    pub fn siblings_writing(self, name: &str, is_field: bool) -> impl Iterator<Item = Code<'a>> + use<'a> {
        self.module.parts_writing(name, is_field).into_iter().map(move |part| self.sibling(part))
    }

    /// The deferred functions of this name, in the class or outside any.
    pub fn deferred(self, class: Option<&str>, name: &str) -> Vec<Node<'a>> {
        self.module.parts_defining(class, name).filter_map(|part| self.sibling(part).own_function()).collect()
    }

    /// The function that a deferred unit holds.
    pub fn own_function(self) -> Option<Node<'a>> {
        let name = &self.module.deferred.get((self.part as usize).checked_sub(1)?)?.name;
        self.unit.functions.iter().find(|function| function.name == *name).map(|function| self.node(function.id))
    }

    pub fn class_named(self, name: &str) -> Option<Class<'a>> {
        // A method that is lowered on its own sits in an empty stand-in for its class.
        let owner = (self.part as usize).checked_sub(1).and_then(|index| self.module.deferred[index].class.as_deref());
        let code = if owner == Some(name) { self.top() } else { self };
        code.unit.class_named(name).map(|definition| Class { code, definition })
    }

    pub fn path(self) -> &'a str {
        &self.module.source.path
    }
}

impl<'a> Class<'a> {
    pub fn name(self) -> &'a str {
        &self.definition.name
    }

    pub fn key(self) -> (FileId, &'a str) {
        (self.code.file, self.name())
    }

    pub fn outer(self) -> Option<Class<'a>> {
        self.code.class_named(&self.code.unit.classes[self.definition.outer? as usize].name)
    }

    pub fn field(self, name: &str) -> Option<&'a ir::Field> {
        self.definition.fields_named(name).next()
    }
}

impl<'a> Node<'a> {
    pub fn key(self) -> NodeKey {
        (self.code.file, self.code.part, self.id)
    }

    pub fn expr(self) -> &'a Expr {
        &self.code.unit[self.id]
    }

    pub fn at(self, id: Id) -> Node<'a> {
        self.code.node(id)
    }

    pub fn location(self) -> Location {
        self.code.module.source.at(self.code.unit.span(self.id))
    }

    pub fn behind_variables(self) -> Node<'a> {
        self.at(self.code.unit.behind_variables(self.id))
    }

    pub fn text(self) -> Option<&'a str> {
        self.code.unit.text(self.id)
    }

    /// The function that the node is in.
    pub fn enclosing(self) -> Option<Node<'a>> {
        let index = self.code.unit.owner(self.id).function? as usize;
        Some(self.at(self.code.unit.functions[index].id))
    }

    pub fn class(self) -> Option<Class<'a>> {
        let index = self.code.unit.owner(self.id).class? as usize;
        self.code.class_named(&self.code.unit.classes[index].name)
    }

    pub fn as_function(self) -> Option<&'a ir::Function> {
        match *self.expr() {
            Expr::Function(index) => self.code.unit.functions.get(index as usize),
            _ => None,
        }
    }

    pub fn as_parameter(self) -> Option<&'a ir::Parameter> {
        match *self.expr() {
            Expr::Parameter { function, index } => {
                self.code.unit.functions[function as usize].parameters.get(index as usize)
            }
            _ => None,
        }
    }

    pub fn callee(self) -> Option<Node<'a>> {
        self.expr().callee().map(|id| self.at(id))
    }

    /// What a method is called on.
    pub fn receiver(self) -> Option<Node<'a>> {
        match *self.callee()?.expr() {
            Expr::Field { base, .. } => Some(self.at(base)),
            _ => None,
        }
    }

    pub fn values(self) -> impl Iterator<Item = Node<'a>> {
        self.expr().entries().iter().map(move |entry| self.at(entry.value))
    }

    pub fn positional(self) -> impl Iterator<Item = Node<'a>> {
        self.expr().entries().iter().filter(|entry| entry.key.is_none()).map(move |entry| self.at(entry.value))
    }

    /// The latest entry whose key is `wanted`, of this record or call or of one spread into it.
    pub fn entry(self, wanted: impl Fn(&str) -> bool) -> Option<Node<'a>> {
        let (mut first, mut pending) = (Some(self), Vec::new());
        for _ in 0..MAX_RECORDS {
            let record = first.take().or_else(|| pending.pop())?.behind_variables();
            let is_wanted = |entry: &&Entry| entry.key.as_deref().is_some_and(&wanted);
            if let Some(entry) = record.expr().entries().iter().rev().find(is_wanted) {
                return Some(record.at(entry.value));
            }
            match record.expr() {
                Expr::Choice(options) => pending.extend(options.iter().rev().map(|&id| record.at(id))),
                Expr::Index { base, key } if matches!(record.code.unit[*key], Expr::Number(0.0)) => {
                    pending.extend(record.at(*base).first_item());
                }
                _ => pending.extend(record.spreads()),
            }
        }
        None
    }

    pub fn is_table(self) -> bool {
        self.expr().entries().len() > MAX_FIELDS
    }

    pub fn spreads(self) -> impl Iterator<Item = Node<'a>> {
        self.positional()
            .filter_map(|item| if let Expr::Spread(inner) = *item.expr() { Some(item.at(inner)) } else { None })
    }

    pub fn first_item(self) -> Option<Node<'a>> {
        let mut list = self.behind_variables();
        while let Expr::Append { base, .. } = *list.expr() {
            list = self.at(base).behind_variables();
        }
        if let Expr::List(items) = list.expr() { items.first().map(|&id| self.at(id)) } else { None }
    }

    /// The arguments that a pattern means. A keyword may also be a key of a record argument.
    pub fn select(self, arg: &Arg) -> Vec<Node<'a>> {
        match arg {
            Arg::All => self.values().collect(),
            Arg::Receiver => self.receiver().into_iter().collect(),
            Arg::Position(position) => self.positional().nth(*position).into_iter().collect(),
            Arg::Keyword(keys) => {
                let follow = |record: Node<'a>| {
                    keys.iter().try_fold(record, |record, &word| record.entry(|key| Word::of(key) == word))
                };
                let records =
                    self.positional().filter(|arg| !matches!(arg.behind_variables().expr(), Expr::Call { .. }));
                std::iter::once(self).chain(records).find_map(follow).into_iter().collect()
            }
        }
    }

    pub fn select_all(self, args: &[Arg]) -> Vec<Node<'a>> {
        args.iter().flat_map(|arg| self.select(arg)).collect()
    }

    /// This call and the calls before it in a chain such as `a.b(x).c(y)`, last first.
    pub fn chain(self) -> impl Iterator<Item = Node<'a>> {
        let previous =
            |call: &Node<'a>| call.receiver().map(Node::behind_variables).filter(|node| node.callee().is_some());
        std::iter::successors(Some(self), previous).take(MAX_RECORDS)
    }

    /// The name of what is called.
    pub fn callee_name(self) -> &'a str {
        self.callee().and_then(|callee| callee.expr().name()).unwrap_or_default()
    }
}
