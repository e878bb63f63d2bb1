//! What loops go through, and the lists that they make.

use super::evaluator::{Evaluator, Reach};
use super::node::{Node, NodeKey};
use super::options::Step;
use super::render::MAX_ALTERNATIVES;
use super::value::{Edit, FrameId, V, Value};
use crate::catalog::models::Role;
use crate::ir::{Expr, Id, ParameterKind};
use crate::syntax::Language;

/// How many values may lie between a loop's item and the written items that it stands for.
const MAX_WRAPPINGS: usize = 8;

impl<'a> Evaluator<'_, 'a> {
    /// What a loop goes through.
    pub(super) fn looped_over(&mut self, node: Node<'a>, frame: FrameId) -> V {
        let value = self.eval(node, frame);
        // A call, here or at a caller, may have asked for the values.
        let gives_keys = self.project.language(node.code).is_some_and(Language::loops_over_keys)
            && node.behind_variables().callee().is_none()
            && node.behind_variables().as_parameter().is_none_or(|it| it.kind == ParameterKind::RestKeywords)
            && self.each_option(value).all(|option| matches!(self[option], Value::Record(..)));
        if gives_keys { self.map(value, &mut |this, table| this.listed(table, node, false)) } else { value }
    }

    /// The keys of a table, or its pairs of a key and a value. Keys that are written out hold none of the values.
    pub(super) fn listed(&mut self, table: V, at: Node<'a>, with_values: bool) -> V {
        let Value::Record(node, frame) = self[table] else { return table };
        let spreads: Vec<V> = node.spreads().map(|spread| self.eval(spread, frame)).collect();
        let spreads = self.choice(spreads);
        // A table that is kept in a field is spread into its own next version.
        let spread_keys = self.step(spreads, Step::Keys, &mut |this, spread| this.listed(spread, at, false));
        let mut item = self.hole(at, [spread_keys]);
        if with_values {
            let value = self.entries_of(node, frame);
            item = self.add(Value::List(vec![item, value]));
        }
        self.add(Value::List(vec![item]))
    }

    /// A list. If it is made from each item of one that is written out, it has one item for each of those.
    pub(super) fn unrolled(&mut self, list: Node<'a>, frame: FrameId) -> V {
        let value = self.eval(list, frame);
        let item = (self.reach == Reach::Callers).then(|| self.loop_item(list.behind_variables(), frame)).flatten();
        let Some(turns) = item.and_then(|item| self.turns_of(item)) else { return value };
        let turns = turns.into_iter().map(|case| self.add(Value::Edit { text: value, edit: Edit::Select(case) }));
        let turns = turns.collect();
        self.add(Value::List(turns))
    }

    /// What a comprehension or a mapping call is given in each turn.
    fn loop_item(&mut self, list: Node<'a>, frame: FrameId) -> Option<V> {
        if matches!(list.expr(), Expr::List(items) if items.len() == 1) {
            let unit = list.code.unit;
            let inside = (0..list.id.0).rev().map(Id).take_while(|&id| unit.span(list.id).contains(unit.span(id)));
            let item = inside.filter(|&id| matches!(unit[id], Expr::Element(_))).last()?;
            return Some(self.eval(list.at(item), frame));
        }
        let mapped = |call: Node<'a>| {
            let entry = *self.project.matches(call, |role| role == Role::Map).first()?;
            call.select(entry.pattern.args.first()?).pop()
        };
        let items = list.chain().filter(|call| call.callee().is_some()).find_map(mapped)?;
        let value = self.eval(items, frame);
        Some(self.element(value, items))
    }

    /// What selects each of the written items that a loop's item stands for.
    fn turns_of(&self, mut item: V) -> Option<Vec<NodeKey>> {
        for _ in 0..MAX_WRAPPINGS {
            item = match &self[self.end_of(item)] {
                Value::Cases { cases, .. } if cases.len() == 1 => cases[0].1,
                Value::Cases { cases, are_users: false } if cases.len() <= MAX_ALTERNATIVES => {
                    return Some(cases.iter().map(|(tag, _)| tag.key()).collect());
                }
                // A key and its value.
                Value::List(pair) => *pair.last()?,
                _ => break,
            };
        }
        None
    }
}
