//! The way from a source of outside data to a value.

use rustc_hash::FxHashMap;

use super::super::access::is_import;
use super::super::evaluator::{Evaluator, Reach};
use super::super::node::Node;
use super::super::value::{Edit, Origin, V, Value, Values};
use super::{Flow, Sink};
use crate::ir::Placeholders;
use crate::prompt::placeholders;
use crate::source::Location;

/// How many steps of a long trail are shown, from each end.
const STEPS_KEPT: usize = 12;

pub struct Trail<'a> {
    pub origin: Origin,
    /// From the source onward.
    pub steps: Vec<Node<'a>>,
    /// The first call on the way that hands the value to a function with several callers.
    pub handed_over: Option<Node<'a>>,
}

impl<'a> Trail<'a> {
    pub fn line_count(&self) -> usize {
        lines_of(self.steps.iter().copied()).len()
    }

    pub fn flow(&self, sink: Sink, place: Node<'a>, end: Node<'a>) -> Flow {
        // An import is how a function on the way was found, and no place that the data passes.
        let passed = self.steps.iter().skip(1).filter(|step| !is_import(**step));
        let mut steps = lines_of(self.steps.iter().take(1).chain(passed).copied());
        if steps.len() > 1 && steps.last().is_some_and(|last| is_same_line(last, &end.location())) {
            steps.pop();
        }
        if steps.len() > 2 * STEPS_KEPT {
            steps.drain(STEPS_KEPT..steps.len() - STEPS_KEPT);
        }
        steps.push(end.location());
        Flow { place: place.location(), sink, origin: self.origin, steps }
    }
}

/// One step for each line on the way.
fn lines_of<'a>(steps: impl Iterator<Item = Node<'a>>) -> Vec<Location> {
    let mut lines: Vec<Location> = steps.map(Node::location).collect();
    lines.dedup_by(|later, earlier| is_same_line(later, earlier));
    lines
}

fn is_same_line(left: &Location, right: &Location) -> bool {
    left.line() == right.line() && left.path() == right.path()
}

impl<'a> Evaluator<'_, 'a> {
    /// The values that a value's content may come from.
    fn inputs(&mut self, value: V, past_checks: bool) -> Values {
        match self[value] {
            Value::Hole { ref from, .. } => from.clone(),
            Value::Checked(inner) => past_checks.then_some(inner).into_iter().collect(),
            Value::Record(node, frame) | Value::Object { made: Some((node, frame)), .. } => {
                node.values().map(|entry| self.eval(entry, frame)).collect()
            }
            Value::Choice(_) if self.memo.guesses.contains(&value) => Values::new(),
            // A callback that fills in a template from a table is asked only for the names that the template has.
            Value::Edit { text, edit: Edit::Replace { new, .. } } => {
                if self.fills_no_placeholder(text, new) {
                    [text].into()
                } else {
                    [text, new].into()
                }
            }
            Value::Function { .. } if self.reach < Reach::Callers => Values::new(),
            _ => self.operands(value),
        }
    }

    fn fills_no_placeholder(&mut self, template: V, filler: V) -> bool {
        let has_placeholder = |piece: &&str| !placeholders::find(piece, Placeholders::Named).is_empty();
        matches!(self[self.end_of(filler)], Value::Function { .. })
            && !self.written_pieces(template).iter().any(has_placeholder)
    }

    /// One trail for each place that hands over data of the wanted origins.
    pub fn trails(&mut self, value: V, wanted: &[Origin], past_checks: bool) -> Vec<Trail<'a>> {
        let mut trails: Vec<Trail> = Vec::new();
        let mut came_from: FxHashMap<V, Option<V>> = FxHashMap::from_iter([(value, None)]);
        let mut pending = std::collections::VecDeque::from([(value, None)]);
        while let Some((value, handed_over)) = pending.pop_front() {
            let inputs: Vec<(V, Option<Node>)> = match self[value].clone() {
                Value::Source(_, origin) if wanted.contains(&origin) => {
                    let values = std::iter::successors(Some(value), |value| came_from[value]);
                    let steps = values.filter_map(|value| match self[value] {
                        Value::Via(node, _) | Value::Source(node, _) => Some(node),
                        _ => None,
                    });
                    trails.push(Trail { origin, steps: steps.collect(), handed_over });
                    continue;
                }
                Value::Cases { cases, are_users: true } if cases.len() > 1 => {
                    cases.iter().map(|&(call, case)| (case, Some(call))).collect()
                }
                _ => self.inputs(value, past_checks).into_iter().map(|input| (input, handed_over)).collect(),
            };
            for (input, handed_over) in inputs {
                if !self.holds(input, wanted) {
                    continue;
                }
                if let std::collections::hash_map::Entry::Vacant(unseen) = came_from.entry(input) {
                    unseen.insert(Some(value));
                    pending.push_back((input, handed_over));
                }
            }
        }
        trails
    }

    pub fn holds(&mut self, value: V, wanted: &[Origin]) -> bool {
        let origins = self.origins(value);
        wanted.iter().any(|&origin| origins & 1 << origin as u8 != 0)
    }

    /// The origins of the outside data in a value, as one bit each.
    pub fn origins(&mut self, value: V) -> u8 {
        let value = self.end_of(value);
        if let Value::Source(_, origin) = self[value] {
            return 1 << origin as u8;
        }
        if let Some(known) = self.memo.origins.get(value) {
            return known;
        }
        self.memo.origins.insert(value, 0);
        let origins =
            self.nested(|this| this.inputs(value, true).into_iter().fold(0, |all, input| all | this.origins(input)));
        self.memo.origins.insert(value, origins.unwrap_or(0));
        origins.unwrap_or(0)
    }
}
