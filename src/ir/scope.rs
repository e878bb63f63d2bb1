//! Variables: what value each name has at the point being lowered.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Binding, Builder, End, Entry, Expr, Id, Name, Store};
use crate::source::Span;

/// The most fields of an access path that is remembered as written or checked.
const MAX_PATH_FIELDS: usize = 32;

#[derive(Default)]
pub(super) struct Scope {
    pub function: Option<u32>,
    pub results: Vec<Id>,
    /// By name. A key that starts with `.` is an access path that was written or checked.
    pub variables: FxHashMap<Name, Variable>,
    /// Each change inside a branch with the value before it, so that the branch can be undone.
    pub changes: Vec<(Name, Option<Variable>)>,
    pub open_forks: usize,
    /// For each open loop, where its changes start, and what its turns had written when they were cut short.
    pub loops: Vec<(usize, Vec<(Name, Variable)>)>,
    /// For each open block, the names that it declares and what they hide.
    blocks: Vec<Vec<(Name, Option<Variable>)>>,
    outer_names: Vec<Name>,
    has_paths: bool,
    /// The code being lowered follows a `return`, a `throw` or the like.
    pub exited: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub value: Id,
    pub binding: Option<u32>,
    /// Declared in a block, and so gone by the end of the file.
    pub in_block: bool,
    /// Bound outside the function: a write to it is a store.
    pub foreign: bool,
}

pub struct Blocks(Vec<Vec<(Name, Option<Variable>)>>);

impl Scope {
    pub fn of_function(function: u32) -> Scope {
        Scope { function: Some(function), ..Scope::default() }
    }

    pub fn into_variables(self) -> impl Iterator<Item = (Name, Id)> {
        let own = self.variables.into_iter().filter(|(_, variable)| !variable.foreign);
        own.map(|(name, variable)| (name, variable.value))
    }

    pub fn set(&mut self, name: &str, variable: Option<Variable>) {
        let before = self.put(name, variable);
        self.changes.extend((self.open_forks > 0).then(|| (name.into(), before)));
    }

    pub fn put(&mut self, name: &str, variable: Option<Variable>) -> Option<Variable> {
        self.has_paths |= name.starts_with('.');
        match variable {
            Some(variable) => self.variables.insert(name.into(), variable),
            None => self.variables.remove(name),
        }
    }
}

impl Builder {
    pub(super) fn scope(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    /// The scope that binds a name. From a function, the file's own names are looked up only once
    /// the whole file is known.
    fn find(&self, name: &str) -> Option<(usize, Variable)> {
        let mut scopes = self.scopes.iter().enumerate().rev();
        let (depth, variable) = scopes.find_map(|(depth, scope)| Some((depth, *scope.variables.get(name)?)))?;
        (depth > 0 || self.scopes.len() == 1 || variable.in_block).then_some((depth, variable))
    }

    pub fn variable(&mut self, name: &str, span: Span) -> Id {
        let value = self.find(name).map(|(_, variable)| variable.value);
        self.add(Expr::Variable { name: name.into(), value }, span)
    }

    /// Whether an assignment to the name here writes to a variable that exists already.
    pub fn is_declared(&self, name: &str) -> bool {
        self.scopes.last().is_some_and(|scope| {
            let is_own = scope.blocks.is_empty() && scope.variables.get(name).is_some_and(|variable| !variable.foreign);
            is_own || scope.outer_names.iter().any(|outer| **outer == *name)
        })
    }

    /// In this function, the name means the variable of an enclosing scope.
    pub fn declare_outer(&mut self, name: &str) {
        self.scope().outer_names.push(name.into());
    }

    pub fn is_bound(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn declare(&mut self, name: &str, value: Id, span: Span) {
        self.name_function(value, name);
        let binding = Some(self.bind(name, value, span));
        let scope = self.scope();
        if let Some(block) = scope.blocks.last_mut() {
            block.push((name.into(), scope.variables.get(name).copied()));
        }
        scope.set(name, Some(Variable { value, binding, in_block: !scope.blocks.is_empty(), foreign: false }));
    }

    pub(super) fn bind(&mut self, name: &str, value: Id, span: Span) -> u32 {
        self.unit.bindings.push(Binding { name: name.into(), span, value });
        self.unit.bindings.len() as u32 - 1
    }

    /// Writes to a variable, field or item that has been lowered as if it were read.
    pub fn assign(&mut self, target: Id, value: Id) {
        let start = match &self.unit[value] {
            Expr::Concat(pieces) => pieces.iter().find_map(|&piece| self.unit[piece].name()),
            _ => None,
        };
        self.write(target, value, start.is_some() && start == self.unit[target].name());
    }

    /// `target += item`.
    pub fn append(&mut self, target: Id, item: Id, span: Span) -> Id {
        self.add_at(End::Back, target, item, span)
    }

    /// A push onto a list or a text builder.
    pub fn add_at(&mut self, end: End, target: Id, item: Id, span: Span) -> Id {
        let value = self.add(Expr::Append { base: target, item, end }, span);
        self.write(target, value, true);
        value
    }

    fn write(&mut self, target: Id, value: Id, continues: bool) {
        let span = self.unit.span(target);
        match &self.unit[target] {
            Expr::Variable { name, .. } => {
                let name = name.clone();
                self.name_function(value, &name);
                self.write_variable(&name, target, value, continues);
            }
            Expr::Field { base, name } => {
                let (base, name) = (*base, name.clone());
                self.name_function(value, &name);
                if matches!(self.unit[self.unit.behind_variables(base)], Expr::This) {
                    return self.write_variable(&format!(".{name}"), target, value, continues);
                }
                self.unit.stores.push(Store { base: Some(base), name: name.clone(), value });
                self.set_entry(base, Entry::keyed(&name, span, value));
            }
            &Expr::Index { base, key } => self.set_entry(base, self.entry(key, value)),
            _ => {}
        }
    }

    /// From here on, `base` is a record with one more entry.
    pub fn set_entry(&mut self, base: Id, entry: Entry) {
        let span = self.unit.span(base).cover(self.unit.span(entry.value));
        let entries = vec![self.spread(base), entry];
        let record = self.record(entries, span);
        self.write(base, record, true);
    }

    /// With `continues`, the value extends the one before it rather than standing on its own.
    fn write_variable(&mut self, key: &str, target: Id, value: Id, continues: bool) {
        let span = self.unit.span(target);
        let innermost = self.scopes.len() - 1;
        let (depth, before) = self.find(key).unwrap_or_else(|| {
            let before = Variable { value: target, binding: None, in_block: false, foreign: innermost > 0 };
            self.scope().put(key, Some(before));
            (innermost, before)
        });
        let name = key.trim_start_matches('.');
        if before.foreign {
            let base = key.starts_with('.').then(|| self.add(Expr::This, span));
            self.unit.stores.push(Store { base, name: name.into(), value });
        }
        let binding = match before.binding {
            Some(binding) if continues => {
                self.unit.bindings[binding as usize].value = value;
                binding
            }
            _ => self.bind(name, value, span),
        };
        // A closure may never run.
        let value = if depth == innermost { value } else { self.choice(vec![value, before.value], span) };
        self.scopes[depth].set(key, Some(Variable { value, binding: Some(binding), ..before }));
    }

    /// A field as this function last wrote or checked it.
    pub(super) fn as_last_written(&mut self, read: Id) -> Id {
        if !self.scope().has_paths {
            return read;
        }
        let Some(key) = self.path_key(read) else { return read };
        match self.scope().variables.get(key.as_str()).copied() {
            Some(variable) => self.add(Expr::Variable { name: key, value: Some(variable.value) }, self.unit.span(read)),
            None => read,
        }
    }

    /// `.x` for a field of `this`, and `.a.x` for a field of the variable `a`.
    pub(super) fn path_key(&self, id: Id) -> Option<Name> {
        let mut names = smallvec::SmallVec::<&str, 4>::new();
        let mut at = id;
        while let Expr::Field { base, name } = &self.unit[at]
            && names.len() < MAX_PATH_FIELDS
        {
            names.push(&**name);
            at = *base;
        }
        match &self.unit[at] {
            _ if matches!(self.unit[self.unit.behind_variables(at)], Expr::This) => {}
            Expr::Variable { name, .. } => names.push(name.trim_start_matches('.')),
            _ => return None,
        }
        Some(names.iter().rev().flat_map(|name| [".", name]).collect())
    }

    pub fn begin_block(&mut self) {
        self.scope().blocks.push(Vec::new());
    }

    /// Until [`Self::resume_blocks`], a declaration belongs to the whole function.
    pub fn suspend_blocks(&mut self) -> Blocks {
        Blocks(std::mem::take(&mut self.scope().blocks))
    }

    pub fn resume_blocks(&mut self, Blocks(blocks): Blocks) {
        self.scope().blocks = blocks;
    }

    pub fn end_block(&mut self) {
        let scope = self.scope();
        for (name, hidden) in scope.blocks.pop().into_iter().flatten().rev() {
            scope.set(&name, hidden);
        }
    }

    /// Ends a block whose functions may use a name before it is declared, and returns what it declares.
    /// `first` is the block's first node.
    pub fn end_block_of_items(&mut self, first: Id) -> BTreeMap<Name, Id> {
        let Scope { function, blocks, variables, .. } = &*self.scope();
        let names = blocks.last().into_iter().flatten();
        let items: BTreeMap<Name, Id> =
            names.filter_map(|(name, _)| Some((name.clone(), variables.get(name)?.value))).collect();
        let own_function = *function;
        for id in (first.0..self.unit.nodes.len() as u32).map(Id) {
            // Only a read from inside a function points ahead, so that variables never form a cycle.
            if self.unit.owner(id).function != own_function
                && let Expr::Variable { name, value: value @ None } = &mut self.unit.nodes[id.0 as usize].expr
            {
                *value = items.get(name).copied();
            }
        }
        self.end_block();
        items
    }

    pub fn add_result(&mut self, value: Id) {
        if value != Id::NOTHING {
            self.scope().results.push(value);
        }
    }
}
