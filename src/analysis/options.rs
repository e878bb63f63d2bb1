//! The things that a value may be, and operations on each of them.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::Evaluator;
use super::value::{NOTHING, V, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Field(u64),
    Item(usize),
    Element,
    Keys,
    Follow,
}

/// Where the results of an operation are kept while it is applied to the parts of a value.
enum Done {
    Own(FxHashMap<V, V>),
    /// One of the evaluator's own tables.
    Shared(usize),
}

impl Evaluator<'_, '_> {
    /// All that a value may be, without regard to how it got here.
    pub fn options(&self, value: V) -> Values {
        self.each_option(value).collect()
    }

    pub fn each_option(&self, value: V) -> impl Iterator<Item = V> {
        let (mut first, mut pending, mut seen) = (Some(value), Values::new(), FxHashSet::default());
        std::iter::from_fn(move || {
            while let Some(value) = first.take().or_else(|| pending.pop()) {
                match &self[value] {
                    Value::Via(..) => first = Some(self.end_of(value)),
                    Value::Nothing => {}
                    // The first value cannot have been seen, and is most often the only one.
                    _ if (!pending.is_empty() || !seen.is_empty()) && !seen.insert(value) => {}
                    Value::Choice(inner) => pending.extend(inner.iter().rev().copied()),
                    Value::Cases { cases, .. } => pending.extend(cases.iter().rev().map(|&(_, inner)| inner)),
                    _ => return Some(value),
                }
            }
            None
        })
    }

    /// Applies an operation to each thing that a value may be, and keeps the value's shape.
    pub fn map(&mut self, value: V, operation: &mut dyn FnMut(&mut Self, V) -> V) -> V {
        self.map_once(value, operation, &mut Done::Own(FxHashMap::default()))
    }

    /// The same for a step into a value, which is worked out only once for each part of it.
    pub fn step(&mut self, value: V, step: Step, operation: &mut dyn FnMut(&mut Self, V) -> V) -> V {
        let table = *self.memo.steps.entry(step).or_insert_with(|| {
            self.memo.step_results.push(FxHashMap::default());
            self.memo.step_results.len() - 1
        });
        self.map_once(value, operation, &mut Done::Shared(table))
    }

    fn map_once(&mut self, value: V, operation: &mut dyn FnMut(&mut Self, V) -> V, done: &mut Done) -> V {
        if value == NOTHING {
            return NOTHING;
        }
        // Until the value branches, no part of it can be met twice.
        let is_kept = !matches!(done, Done::Own(results) if results.is_empty())
            || matches!(self[value], Value::Choice(_) | Value::Cases { .. });
        let is_exhausted = self.is_exhausted();
        match is_kept.then(|| self.results_of(done)).map(|results| results.entry(value)) {
            Some(Entry::Occupied(known)) => return *known.get(),
            _ if is_exhausted => return self.place_of(value).map_or(NOTHING, |at| self.give_up(at)),
            Some(Entry::Vacant(unknown)) => _ = unknown.insert(NOTHING),
            None => {}
        }
        self.steps += 1;
        // What is unknown in many ways is simply unknown.
        let mapped = self.nested(|this| match this[value] {
            Value::Via(node, inner) => {
                let inner = this.map_once(inner, operation, done);
                if this.is_bare(inner) { inner } else { this.via(node, inner) }
            }
            // A part of a guess is a guess, but not a method, whose result may come from its arguments.
            Value::Choice(ref options) if options.len() == 1 && this.memo.guesses.contains(&value) => {
                let inner = this.map_once(options[0], operation, done);
                let is_method = this.each_option(inner).any(|option| matches!(this[option], Value::Function { .. }));
                if is_method { inner } else { this.guess(inner) }
            }
            Value::Choice(ref options) => {
                let mut options: Values =
                    options.clone().into_iter().map(|option| this.map_once(option, operation, done)).collect();
                let first_bare = options.iter().copied().find(|&option| this.is_bare(option));
                options.retain(|&option| !this.is_bare(option) || Some(option) == first_bare);
                this.choice(options)
            }
            Value::Cases { ref cases, are_users } => {
                let mut cases: Vec<_> =
                    cases.clone().iter().map(|&(tag, case)| (tag, this.map_once(case, operation, done))).collect();
                cases.retain(|&(_, case)| case != NOTHING);
                if cases.iter().all(|&(_, case)| this.is_bare(case)) {
                    return cases.first().map_or(NOTHING, |&(_, case)| case);
                }
                this.cases(cases, are_users)
            }
            _ => operation(this, value),
        });
        if is_kept {
            self.results_of(done).insert(value, mapped.unwrap_or(NOTHING));
        }
        mapped.unwrap_or(NOTHING)
    }

    fn results_of<'d>(&'d mut self, done: &'d mut Done) -> &'d mut FxHashMap<V, V> {
        match done {
            Done::Own(results) => results,
            Done::Shared(table) => &mut self.memo.step_results[*table],
        }
    }

    /// Whether a value is unknown and has nothing behind it worth keeping.
    pub(super) fn is_bare(&self, value: V) -> bool {
        matches!(&self[value], Value::Hole { at, from, .. } if from.is_empty() && at.callee().is_none())
    }
}
