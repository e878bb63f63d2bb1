//! The control flow that every language has: blocks, branches, loops and exits.

use super::lower::Lower;
use super::tree::{FieldName, Node, children};
use crate::ir::{Expr, Id};

impl Lower<'_> {
    pub fn block(&mut self, node: Node) -> Id {
        self.begin_block();
        let value = self.last(node);
        self.end_block();
        value
    }

    /// An `if` or a conditional expression with the usual three fields.
    pub fn conditional(&mut self, node: Node) -> Id {
        let condition = self.part(node, "condition");
        self.either(node, condition, |l| l.part(node, "consequence"), |l| l.part(node, "alternative"))
    }

    pub fn either(
        &mut self,
        node: Node,
        condition: Id,
        then: impl FnOnce(&mut Self) -> Id,
        otherwise: impl FnOnce(&mut Self) -> Id,
    ) -> Id {
        let span = self.span(node);
        let mut fork = self.fork();
        self.assume(condition, true);
        let start = Id(self.unit.nodes.len() as u32);
        let first = then(self);
        fork.always_appends = self.guards_own_value(condition, start);
        self.end_arm(&mut fork);
        self.assume(condition, false);
        let second = otherwise(self);
        self.end_arm(&mut fork);
        self.join(fork, true, span);
        self.choice(vec![first, second], span)
    }

    /// Branches of which one runs, or, unless they are `exhaustive`, perhaps none.
    pub fn arms<'t>(
        &mut self,
        node: Node,
        arms: Vec<Node<'t>>,
        exhaustive: bool,
        mut lower_arm: impl FnMut(&mut Self, Node<'t>) -> Id,
    ) -> Id {
        let span = self.span(node);
        let mut fork = self.fork();
        let mut values = Vec::new();
        for arm in arms {
            values.push(lower_arm(self, arm));
            self.end_arm(&mut fork);
        }
        self.join(fork, exhaustive, span);
        self.choice(values, span)
    }

    /// The arms of a `switch` on `subject`. In an arm with a fixed label, the subject is known.
    pub fn switch(&mut self, node: Node, subject: Id, arms: Vec<Node>, is_default: fn(&str) -> bool) -> Id {
        let exhaustive = arms.iter().any(|&arm| is_default(self.source(arm)));
        self.arms(node, arms, exhaustive, |l, arm| {
            if !is_default(l.source(arm)) {
                l.narrow(subject);
            }
            l.last(arm)
        })
    }

    /// A `try` statement: its body or a handler runs, and then its other clauses. A handler may see what the body wrote.
    pub fn attempt(&mut self, node: Node, is_arm: fn(&str) -> bool) -> Id {
        let (arms, others): (Vec<Node>, Vec<Node>) = children(node).into_iter().partition(|child| is_arm(child.kind()));
        let body_start = arms.first().map_or(0, |first| first.start_byte());
        let (before, after) = others.into_iter().partition(|other| other.start_byte() < body_start);
        self.each(before);
        let (span, mut fork, mut written) = (self.span(node), self.fork(), None);
        for arm in arms {
            let seen = written.as_ref().map(|written| self.perhaps_written(written, span));
            self.lower(arm);
            seen.into_iter().for_each(|seen| self.forget_unchanged(seen));
            written.get_or_insert_with(|| self.written_in(&fork));
            self.end_arm(&mut fork);
        }
        self.join(fork, true, span);
        self.each(after);
        Id::NOTHING
    }

    /// A loop, as a branch that may not run.
    pub fn repeat(&mut self, node: Node, body: impl FnOnce(&mut Self)) -> Id {
        let span = self.span(node);
        let mut fork = self.begin_loop();
        body(self);
        self.end_loop(&mut fork);
        self.join(fork, false, span);
        Id::NOTHING
    }

    /// A `branch` of the statement that may not run.
    pub fn perhaps(&mut self, node: Node, branch: Node) -> Id {
        self.arms(node, vec![branch], false, Self::lower);
        Id::NOTHING
    }

    /// A loop that binds no item: its children in order.
    pub fn plain_loop(&mut self, node: Node) -> Id {
        self.repeat(node, |l| _ = l.last(node))
    }

    pub fn element_of(&mut self, node: Node, field: FieldName) -> Id {
        let collection = self.part(node, field);
        let span = self.unit.span(collection);
        self.add(Expr::Element(collection), span)
    }

    /// `yield`: a result that does not end the function.
    pub fn produce(&mut self, node: Node) -> Id {
        let value = self.first(node);
        self.add_result(value);
        Id::NOTHING
    }

    pub fn give_back(&mut self, node: Node) -> Id {
        self.produce(node);
        self.exit();
        Id::NOTHING
    }

    /// `throw`.
    pub fn leave(&mut self, node: Node) -> Id {
        self.last(node);
        self.exit();
        Id::NOTHING
    }
}
