//! Handles on the lowered code of a project, and what can be read off its syntax alone.

use crate::catalog::models::Arg;
use crate::catalog::names::NameSet;
use crate::ir::{self, End, Entry, Expr, Id, Unit};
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

/// The address of a class's definition, since classes inside others may share a name.
pub type ClassKey = usize;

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
        let code = if self.stands_in_for(name) { self.top() } else { self };
        code.unit.class_named(name).map(|definition| Class { code, definition })
    }

    pub fn class_at(self, index: u32) -> Option<Class<'a>> {
        let definition = &self.unit.classes[index as usize];
        if self.stands_in_for(&definition.name) {
            self.class_named(&definition.name)
        } else {
            Some(Class { code: self, definition })
        }
    }

    /// A method that is lowered on its own sits in an empty stand-in for its class.
    fn stands_in_for(self, class: &str) -> bool {
        (self.part as usize)
            .checked_sub(1)
            .is_some_and(|index| self.module.deferred[index].class.as_deref() == Some(class))
    }

    pub fn path(self) -> &'a str {
        &self.module.source.path
    }
}

impl<'a> Class<'a> {
    pub fn name(self) -> &'a str {
        &self.definition.name
    }

    pub fn key(self) -> ClassKey {
        std::ptr::from_ref(self.definition).addr()
    }

    pub fn outer(self) -> Option<Class<'a>> {
        self.code.class_at(self.definition.outer?)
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

    /// The function around it that is in no other.
    pub fn outermost(self) -> Option<Node<'a>> {
        std::iter::successors(self.enclosing(), |inner| inner.enclosing()).last()
    }

    /// The function whose result it is.
    pub fn returned_by(self) -> Option<Node<'a>> {
        self.enclosing().filter(|function| function.as_function().is_some_and(|function| function.result == self.id))
    }

    /// For the first parameter of a method's callback, as of `then` or `forEach`: what the method is called on.
    pub fn item_source(self) -> Option<Node<'a>> {
        let Expr::Parameter { function, index: 0 } = *self.expr() else { return None };
        self.at(self.code.unit.functions[function as usize].passed_to?).receiver()
    }

    pub fn class(self) -> Option<Class<'a>> {
        self.code.class_at(self.code.unit.owner(self.id).class?)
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
        self.positional().filter_map(Node::as_spread)
    }

    /// What is spread into a record after one of its values, and so may replace it.
    pub fn spreads_after(self, value: Node) -> impl Iterator<Item = Node<'a>> {
        let later = self.expr().entries().iter().rev().take(MAX_FIELDS).take_while(move |it| it.value != value.id);
        later.filter(|entry| entry.key.is_none()).filter_map(move |entry| self.at(entry.value).as_spread())
    }

    fn as_spread(self) -> Option<Node<'a>> {
        if let Expr::Spread(inner) = *self.expr() { Some(self.at(inner)) } else { None }
    }

    pub fn first_item(self) -> Option<Node<'a>> {
        let mut list = self.behind_variables();
        while let Expr::Append { base, item, end } = *list.expr() {
            if end == End::Front {
                return Some(self.at(item));
            }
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

    /// The argument under the first of these keywords that is given.
    pub fn keyword(self, names: &NameSet) -> Option<Node<'a>> {
        names.words().iter().find_map(|&word| self.select(&Arg::Keyword(vec![word])).pop())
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
