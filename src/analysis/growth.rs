//! Lists and texts that grow one item at a time.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::node::{Node, NodeKey};
use super::value::{FrameId, NOTHING, V, Value};
use crate::ir::{End, Expr};

impl<'a> Evaluator<'_, 'a> {
    /// A run of appends is taken in one step, however long it is.
    pub(super) fn appended(&mut self, node: Node<'a>, frame: FrameId) -> V {
        let (mut items, mut start) = (Vec::new(), node);
        while let Expr::Append { base, item, end } = *start.behind_variables().expr() {
            items.push((end, node.at(item)));
            start = node.at(base);
        }
        let start = self.eval(start, frame);
        let items = items.into_iter().rev().map(|(end, item)| (end, self.eval(item, frame))).collect();
        self.grown(start, items)
    }

    /// A field that starts as one of the `values`, after its methods have added text. Any of them may not have run.
    pub(super) fn perhaps_grown(&mut self, values: Vec<V>, items: Vec<(End, V)>) -> V {
        let start = self.choice(values);
        let is_list = self.is_list(start);
        let optional = |(end, item): (End, V)| {
            let item = if is_list { self.add(Value::List(vec![item])) } else { item };
            let option = self.choice([NOTHING, item]);
            (end, if is_list { self.add(Value::Splice(option)) } else { option })
        };
        let items: Vec<_> = items.into_iter().map(optional).collect();
        if items.is_empty() { start } else { self.grown(start, items) }
    }

    fn grown(&mut self, start: V, items: Vec<(End, V)>) -> V {
        let is_list = self.is_list(start);
        let mut pieces = VecDeque::from([if is_list { self.add(Value::Splice(start)) } else { start }]);
        for (end, item) in items {
            if end == End::Front { pieces.push_front(item) } else { pieces.push_back(item) }
        }
        self.add(if is_list { Value::List(pieces.into()) } else { Value::Concat(pieces.into()) })
    }
}

/// For each write to a field, what it adds to the text that the field held before its method ran.
/// A field that is given no written text is a collection of data, in which each write stands by itself.
pub fn additions<'a>(stores: &[Node<'a>], field: &str) -> Vec<Option<(End, Node<'a>)>> {
    let mut adding: FxHashSet<NodeKey> = FxHashSet::default();
    let addition = |store: &Node<'a>| {
        let Expr::Append { base, item, end } = *store.expr() else { return None };
        let mut base = store.at(base).behind_variables();
        while let Expr::Choice(options) = base.expr() {
            base = base.at(options[0]).behind_variables();
        }
        let is_addition = base.expr().name() == Some(field) || adding.contains(&base.key());
        adding.extend(is_addition.then(|| store.key()));
        is_addition.then(|| (end, store.at(item)))
    };
    let mut additions: Vec<_> = stores.iter().map(addition).collect();
    let is_text =
        |node: Node| matches!(node.behind_variables().expr(), Expr::Text(_) | Expr::Concat(_) | Expr::Fill { .. });
    let is_constant = |node: Node| node.expr().name().is_some_and(|name| !name.contains(char::is_lowercase));
    let starts = stores.iter().map(|&store| store.first_item().unwrap_or(store));
    let items = || additions.iter().flatten().map(|&(_, item)| item);
    if items().next().is_some() && !starts.chain(items()).any(|node| is_text(node) || is_constant(node)) {
        additions.fill(None);
    }
    additions
}
