//! Variables and control flow: what value each name has at the point being lowered.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Binding, Builder, Entry, Expr, Id, Name, Store, Test};
use crate::source::Span;

/// The most tests of one condition that narrow a variable.
const MAX_TESTS: usize = 32;
/// The most fields of an access path that is remembered as written or checked.
const MAX_PATH_FIELDS: usize = 32;
const MAX_NODES_READ: usize = 32;

#[derive(Default)]
pub(super) struct Scope {
    pub function: Option<u32>,
    pub results: Vec<Id>,
    /// By name. A key that starts with `.` is an access path that was written or checked.
    variables: FxHashMap<Name, Variable>,
    /// Each change inside a branch with the value before it, so that the branch can be undone.
    changes: Vec<(Name, Option<Variable>)>,
    open_forks: usize,
    /// For each open block, the names that it declares and what they hide.
    blocks: Vec<Vec<(Name, Option<Variable>)>>,
    outer_names: Vec<Name>,
    has_paths: bool,
    /// The code being lowered follows a `return`, a `throw` or the like.
    exited: bool,
}

#[derive(Clone, Copy)]
struct Variable {
    value: Id,
    binding: Option<u32>,
    /// Declared in a block, and so gone by the end of the file.
    in_block: bool,
    /// Bound outside the function: a write to it is a store.
    foreign: bool,
}

/// Branches that are being lowered one after another.
pub struct Fork {
    start: usize,
    exited: bool,
    /// How many branches run to their end.
    arms: usize,
    /// What those have changed, in order of branch.
    outcomes: Vec<(Name, Variable)>,
    /// What the first branch appends counts as always there.
    pub always_appends: bool,
}

impl Scope {
    pub fn of_function(function: u32) -> Scope {
        Scope { function: Some(function), ..Scope::default() }
    }

    pub fn into_variables(self) -> impl Iterator<Item = (Name, Id)> {
        let own = self.variables.into_iter().filter(|(_, variable)| !variable.foreign);
        own.map(|(name, variable)| (name, variable.value))
    }

    fn set(&mut self, name: &str, variable: Option<Variable>) {
        let before = self.put(name, variable);
        self.changes.extend((self.open_forks > 0).then(|| (name.into(), before)));
    }

    fn put(&mut self, name: &str, variable: Option<Variable>) -> Option<Variable> {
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

    fn bind(&mut self, name: &str, value: Id, span: Span) -> u32 {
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

    /// `target += item`, or a push onto a list or text builder.
    pub fn append(&mut self, target: Id, item: Id, span: Span) -> Id {
        let value = self.add(Expr::Append { base: target, item }, span);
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
    fn path_key(&self, id: Id) -> Option<Name> {
        let mut names = smallvec::SmallVec::<[&str; 4]>::new();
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

    /// Nothing after this point runs, as far as the end of the branch.
    pub fn exit(&mut self) {
        self.scope().exited = true;
    }

    pub fn fork(&mut self) -> Fork {
        let scope = self.scope();
        scope.open_forks += 1;
        Fork {
            start: scope.changes.len(),
            exited: std::mem::take(&mut scope.exited),
            arms: 0,
            outcomes: Vec::new(),
            always_appends: false,
        }
    }

    /// Ends one branch and undoes what it did.
    pub fn end_arm(&mut self, fork: &mut Fork) {
        let scope = self.scope();
        let mut changes = scope.changes.split_off(fork.start);
        // The earliest change of each name has the value to go back to.
        changes.sort_by(|left, right| left.0.cmp(&right.0));
        changes.dedup_by(|later, earlier| later.0 == earlier.0);
        let runs_on = !std::mem::take(&mut scope.exited);
        fork.arms += usize::from(runs_on);
        for (name, before) in changes {
            let after = scope.put(&name, before).filter(|_| runs_on);
            fork.outcomes.extend(after.map(|after| (name, after)));
        }
    }

    /// Merges the branches. Unless they are `exhaustive`, none of them may have run.
    pub fn join(&mut self, mut fork: Fork, exhaustive: bool, span: Span) {
        let arm_count = fork.arms + usize::from(!exhaustive);
        self.scope().exited = fork.exited || arm_count == 0;
        self.scope().open_forks -= 1;
        fork.outcomes.sort_by(|left, right| left.0.cmp(&right.0));
        for same in fork.outcomes.chunk_by(|left, right| left.0 == right.0) {
            let (name, mut outcomes) = (&same[0].0, Vec::from_iter(same.iter().map(|&(_, outcome)| outcome)));
            let before = self.scope().variables.get(name).copied();
            if let Some(before) = before.filter(|_| outcomes.len() < arm_count) {
                outcomes.retain(|outcome| !matches!(self.unit[outcome.value], Expr::Checked(_)));
                let is_append = |outcome: &Variable| matches!(self.unit[outcome.value], Expr::Append { .. });
                if !(fork.always_appends && outcomes.iter().any(is_append)) {
                    outcomes.push(before);
                }
            }
            let value = self.choice(outcomes.iter().map(|outcome| outcome.value).collect(), span);
            let mut merged = Variable { value, ..outcomes[0] };
            if let Some(binding) = merged.binding {
                if outcomes.iter().all(|outcome| outcome.binding == merged.binding) {
                    self.unit.bindings[binding as usize].value = value;
                } else {
                    let span = self.unit.bindings[binding as usize].span;
                    merged.binding = Some(self.bind(name.trim_start_matches('.'), value, span));
                }
            }
            self.scope().set(name, Some(merged));
        }
    }

    /// Whether the condition only asks if a value is there, and the code since `first` reads that value.
    /// Leaving out such a value is no other form of the text around it.
    pub fn guards_own_value(&self, condition: Id, first: Id) -> bool {
        let mut subject = condition;
        while let Expr::Test(Test::And(left, _)) = self.unit[subject] {
            subject = left;
        }
        if let Expr::Test(Test::Not(inner)) = self.unit[subject]
            && let Expr::Test(Test::Equals(value, Id::NOTHING)) = self.unit[inner]
        {
            subject = value;
        }
        let name = self.unit[subject].name();
        name.is_some()
            && self.unit.nodes[first.0 as usize..].iter().take(MAX_NODES_READ).any(|node| node.expr.name() == name)
    }

    /// Notes what is known of variables where `condition` has the given outcome.
    pub fn assume(&mut self, condition: Id, outcome: bool) {
        let mut budget = MAX_TESTS;
        for subject in self.fixed_by(condition, outcome, &mut budget) {
            self.narrow(subject);
        }
    }

    /// The expressions that are each one of a fixed set, if `condition` has the given outcome.
    fn fixed_by(&self, condition: Id, outcome: bool, budget: &mut usize) -> Vec<Id> {
        let Expr::Test(test) = self.unit[self.unit.behind_variables(condition)] else { return Vec::new() };
        let Some(rest) = budget.checked_sub(1) else { return Vec::new() };
        *budget = rest;
        match (test, outcome) {
            (Test::Not(inner), _) => self.fixed_by(inner, !outcome, budget),
            (Test::And(left, right), true) | (Test::Or(left, right), false) => {
                [self.fixed_by(left, outcome, budget), self.fixed_by(right, outcome, budget)].concat()
            }
            (Test::And(left, right) | Test::Or(left, right), _) => {
                let (mut left, right) = (self.fixed_by(left, outcome, budget), self.fixed_by(right, outcome, budget));
                left.retain(|&one| right.iter().any(|&other| self.path_key(one) == self.path_key(other)));
                left
            }
            (Test::Equals(left, right), true) if matches!(self.unit[left], Expr::Text(_)) => vec![right],
            (Test::Equals(item, _) | Test::In { item, .. }, true) => vec![item],
            _ => Vec::new(),
        }
    }

    /// From here on, the variable or field is one of a fixed set of values.
    pub fn narrow(&mut self, subject: Id) {
        let key = match &self.unit[subject] {
            Expr::Variable { name, .. } => name.clone(),
            Expr::Field { .. } => self.path_key(subject).unwrap_or_default(),
            _ => return,
        };
        let before = match self.scope().variables.get(key.as_str()).copied() {
            Some(before) => before,
            None if key.starts_with('.') || self.is_bound(&key) => {
                let before = Variable { value: subject, binding: None, in_block: false, foreign: true };
                self.scope().put(&key, Some(before));
                before
            }
            None => return,
        };
        let value = self.add(Expr::Checked(subject), self.unit.span(subject));
        self.scope().set(&key, Some(Variable { value, ..before }));
    }
}
