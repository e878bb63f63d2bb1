//! Function summaries: where a value may go, judged from the shape of the code alone.
//!
//! They err towards "may", and are cheap. Only where one says that a sink may be reached is anything evaluated.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::super::calls::passed_for;
use super::super::messages::{is_system_role, is_user_role, message};
use super::super::node::{Code, Node};
use super::super::project::Project;
use super::arguments::has_fixed_host;
use super::sinks::{markup_in, sink_of};
use crate::catalog::models::Role;
use crate::ir::{Expr, FunctionKind, Id, ParameterKind};

/// How many functions a value is followed down through.
pub const MAX_HANDOVERS: usize = 5;

/// What a search is looking for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    DangerousCall,
    Prompt,
}

#[derive(Default)]
pub struct Summary {
    /// The nodes that may hold the value, in order.
    pub marked: Vec<Id>,
    /// Those that may be the goal, or calls that may lead to it.
    pub hits: Vec<Id>,
}

impl Summary {
    pub fn marks(&self, id: Id) -> bool {
        self.marked.binary_search(&id).is_ok()
    }
}

/// The nodes of a function, or of a whole unit.
pub fn body_of(code: Code, function: Option<Node>) -> Range<u32> {
    function.and_then(Node::as_function).map_or(0..code.unit.nodes.len() as u32, |function| function.body.clone())
}

/// The nodes of a range that depend on one of the seeds. `carries` may deny that one passes the value on.
pub fn dependents<'a>(
    code: Code<'a>,
    range: Range<u32>,
    seeds: &[Id],
    mut carries: impl FnMut(Node<'a>, &dyn Fn(Node) -> bool) -> bool,
) -> Vec<Id> {
    let seeds: FxHashSet<Id> = seeds.iter().copied().collect();
    let first = seeds.iter().min().map_or(range.end, |first| first.0.max(range.start));
    let mut marked = vec![false; range.end.saturating_sub(first) as usize];
    for node in (first..range.end).map(|id| code.node(Id(id))) {
        let is_marked = |id: Id| id.0.checked_sub(first).is_some_and(|at| marked.get(at as usize) == Some(&true));
        let depends = match node.expr() {
            Expr::Parameter { .. } => node.item_source().is_some_and(|receiver| is_marked(receiver.id)),
            Expr::Checked(_) | Expr::Unknown(_) => false,
            &Expr::Index { base, .. } => is_marked(base),
            expr => expr.any_operand(is_marked),
        };
        let holds = (depends && carries(node, &|other| is_marked(other.id))) || seeds.contains(&node.id);
        marked[(node.id.0 - first) as usize] = holds;
    }
    (first..).zip(marked).filter_map(|(id, holds)| holds.then_some(Id(id))).collect()
}

/// The nodes of a function that hold a value once a call passes it in the arguments that `is_given` picks.
pub fn seeds_of<'a>(function: Node<'a>, call: Node<'a>, is_given: &dyn Fn(Node) -> bool) -> Vec<Id> {
    let Some(definition) = function.as_function() else { return Vec::new() };
    let is_spread = call.spreads().any(is_given);
    let in_object = call.receiver().is_some_and(is_given);
    let takes = |parameter: &&crate::ir::Parameter| match parameter.kind {
        ParameterKind::Single => passed_for(function.at(parameter.id), call).map_or(is_spread, is_given),
        _ => call.values().any(is_given),
    };
    let this = definition.body.clone().map(Id).filter(|&id| in_object && matches!(function.code.unit[id], Expr::This));
    definition.parameters.iter().filter(takes).map(|parameter| parameter.id).chain(this).collect()
}

impl<'a> Project<'a> {
    /// Where the value of the `seeds` may go, in a function and at most `depth` calls below it.
    pub fn summary(
        &self,
        code: Code<'a>,
        function: Option<Node<'a>>,
        seeds: Vec<Id>,
        goal: Goal,
        depth: usize,
    ) -> Arc<Summary> {
        self.about(code.file).summaries.get((code.part, seeds.clone(), goal, depth), || {
            let mut hits = Vec::new();
            let marked = dependents(code, body_of(code, function), &seeds, |node, is_marked| {
                let (is_hit, carries) = self.step_through(node, is_marked, goal, depth);
                hits.extend(is_hit.then_some(node.id));
                carries
            });
            Summary { marked, hits }
        })
    }

    /// For a node with the value in one of its operands: may it lead to the goal, and may its own value hold it?
    fn step_through(&self, node: Node<'a>, is_marked: &dyn Fn(Node) -> bool, goal: Goal, depth: usize) -> (bool, bool) {
        let mut is_hit = match goal {
            Goal::DangerousCall => markup_in(node).any(is_marked),
            Goal::Prompt => message(node, &|role| is_system_role(role) || is_user_role(role)).is_some_and(is_marked),
        };
        if !matches!(node.expr(), Expr::Call { .. }) {
            return (is_hit, true);
        }
        let entries = self.entries(node);
        let has_role = |wanted: Role| entries.iter().any(|entry| entry.role == wanted);
        if has_role(Role::Barrier) {
            return (is_hit, false);
        }
        let is_given = node.values().any(is_marked);
        is_hit |= entries.iter().any(|entry| match goal {
            Goal::DangerousCall => {
                let is_exposed = |arg: Node| is_marked(arg) && !(entry.role == Role::Url && has_fixed_host(arg));
                sink_of(entry.role).is_some() && node.select_all(&entry.pattern.args).into_iter().any(is_exposed)
            }
            Goal::Prompt => is_given && matches!(entry.role, Role::System | Role::User | Role::Output),
        });
        if has_role(Role::Output) {
            return (is_hit, false);
        }
        let on_value = node.callee().is_some_and(is_marked);
        let mut carries = on_value || entries.iter().any(|entry| entry.role >= Role::Check);
        // A method of the value itself is the project's own only if the value is an object made here.
        let on_object = node
            .receiver()
            .map(Node::behind_variables)
            .is_some_and(|receiver| receiver.callee_name().starts_with(char::is_uppercase));
        if depth == 0 || !(is_given || on_object) {
            return (is_hit, carries);
        }
        let targets = self.targets(node);
        carries |= targets.makes_object;
        for &function in &targets.functions {
            let summary =
                self.summary(function.code, Some(function), seeds_of(function, node, is_marked), goal, depth - 1);
            is_hit |= !summary.hits.is_empty();
            carries |= function
                .as_function()
                .is_some_and(|function| function.kind == FunctionKind::Constructor || summary.marks(function.result));
        }
        (is_hit, carries)
    }
}
