//! Control flow: how branches, loops and tests bear on the values of variables.

use super::scope::Variable;
use super::{Builder, Expr, Id, Name, Test};
use crate::source::Span;

/// The most tests of one condition that narrow a variable.
const MAX_TESTS: usize = 32;
const MAX_NODES_READ: usize = 32;
/// How many of a branch's latest writes a handler, or the end of a loop, is told of.
const MAX_WRITES: usize = 64;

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

/// Variables as they stood at some point.
pub struct Writes(Vec<(Name, Variable)>);

/// Each variable that was given a value on trial, with that value and the one before.
pub struct Trial(Vec<(Name, Id, Option<Variable>)>);

impl Builder {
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
            let is_changed = |after: &Variable| before.is_none_or(|before| before.value != after.value);
            let after = scope.put(&name, before).filter(|after| runs_on && is_changed(after));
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

    pub fn begin_loop(&mut self) -> Fork {
        let fork = self.fork();
        self.scope().loops.push((fork.start, Vec::new()));
        fork
    }

    /// `continue`: what has been written so far counts once the loop is over.
    pub fn skip_turn(&mut self) -> Id {
        if let Some((start, mut skipped)) = self.scope().loops.pop() {
            skipped.extend(self.written_since(start).0);
            self.scope().loops.push((start, skipped));
        }
        self.exit();
        Id::NOTHING
    }

    pub fn end_loop(&mut self, fork: &mut Fork) {
        self.end_arm(fork);
        let scope = self.scope();
        let (_, mut skipped) = scope.loops.pop().unwrap_or_default();
        skipped.retain(|(name, _)| scope.variables.contains_key(name));
        fork.arms += skipped.len();
        fork.outcomes.extend(skipped);
    }

    /// What the branch being lowered has written so far.
    pub fn written_in(&self, fork: &Fork) -> Writes {
        self.written_since(fork.start)
    }

    fn written_since(&self, start: usize) -> Writes {
        let scope = &self.scopes[self.scopes.len() - 1];
        let mut names: Vec<&Name> =
            scope.changes[start..].iter().rev().take(MAX_WRITES).map(|(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        let written = names.into_iter().filter_map(|name| Some((name.clone(), *scope.variables.get(name)?)));
        Writes(written.filter(|(_, variable)| !matches!(self.unit[variable.value], Expr::Checked(_))).collect())
    }

    /// From here on, each variable may also be as it was `written`.
    pub fn perhaps_written(&mut self, written: &Writes, span: Span) -> Trial {
        let try_out = |(name, after): &(Name, Variable)| {
            let before = self.scope().variables.get(name).copied();
            let value = self.choice([after.value].into_iter().chain(before.map(|it| it.value)).collect(), span);
            self.scope().set(name, Some(Variable { value, ..*after }));
            (name.clone(), value, before)
        };
        Trial(written.0.iter().map(try_out).collect())
    }

    /// Undoes that for the variables that have not been written since, so that no form comes twice.
    pub fn forget_unchanged(&mut self, Trial(tried): Trial) {
        for (name, value, before) in tried {
            if self.scope().variables.get(&name).is_some_and(|variable| variable.value == value) {
                self.scope().set(&name, before);
            }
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
