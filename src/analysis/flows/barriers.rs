//! What stands between model output and a dangerous call: a person's approval, or a test of the data.

use super::super::evaluator::{Evaluator, Reach};
use super::super::node::Node;
use super::super::project::Project;
use super::search::Search;
use super::sinks::sink_of;
use super::summary::{body_of, dependents};
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, Test};

impl<'a> Search<'_, 'a> {
    /// Whether a person is asked, between the source and the sink.
    pub(super) fn is_approved(&self) -> bool {
        self.visits.iter().any(|visit| {
            let between =
                (visit.seeds.iter().min().map_or(0, |first| first.0)..visit.at.0).map(|id| visit.code.node(Id(id)));
            between
                .filter(|node| matches!(node.expr(), Expr::Call { .. }))
                .any(|call| self.evaluator.project.has_role(call, Role::Approval))
        })
    }

    /// Whether the data is tested against something fixed before the sink: in a function on the
    /// way down, or in one that it has been through.
    pub(super) fn is_inspected(&self, steps: &[Node<'a>]) -> bool {
        let is_tested = |code, body, seeds: &[Id]| {
            let marked = dependents(code, body, seeds, |_, _| true);
            marked
                .iter()
                .any(|&id| inspects(self.evaluator.project, code.node(id), &|id| marked.binary_search(&id).is_ok()))
        };
        let is_visited = |step: &Node| {
            self.visits.iter().any(|visit| visit.function.map(Node::key) == step.enclosing().map(Node::key))
        };
        let mut passed = steps
            .iter()
            .map(|step| step.behind_variables())
            .filter(|step| step.as_parameter().is_some() && !is_visited(step));
        self.visits.iter().any(|visit| is_tested(visit.code, 0..visit.at.0, &visit.seeds))
            || passed.any(|step| is_tested(step.code, body_of(step.code, step.enclosing()), &[step.id]))
    }
}

/// An allow-list, a containment test or a validator, applied to the data.
fn inspects<'a>(project: &Project<'a>, node: Node<'a>, is_data: &dyn Fn(Id) -> bool) -> bool {
    match *node.expr() {
        Expr::Test(Test::In { item, collection }) => {
            (is_data(item) && !is_data(collection)) || node.at(item).text() == Some("..")
        }
        Expr::Call { .. } if NAMES.prefix_tests.has(node.callee_name()) => {
            let mut fixed = node.values().filter(|arg| !is_data(arg.id));
            fixed.any(|arg| {
                !matches!(arg.expr(), Expr::List(_))
                    && arg.text().is_none_or(|text| {
                        text.trim_matches('.').contains(['.', '@'])
                            || text.matches('/').count() > 2
                            || (text.len() > 3 && text.starts_with('/'))
                    })
            })
        }
        // As in `basename(name) != name` and `url.hostname == HOST`.
        Expr::Test(Test::Equals(left, right)) => [(left, right), (right, left)].into_iter().any(|(tested, other)| {
            is_data(tested) && (is_data(other) || project.has_role(node.at(tested).behind_variables(), Role::Check))
        }),
        Expr::Call { .. } if NAMES.replacing_calls.has(node.callee_name()) => {
            node.values().any(|arg| arg.behind_variables().text().is_some_and(|pattern| pattern.starts_with("[^")))
        }
        Expr::Call { .. } if NAMES.matching_calls.has(node.callee_name()) && has_closed_pattern(project, node) => true,
        // An escaping call makes its result safe and nothing else, and a sink is no test whatever its name.
        Expr::Call { .. } => {
            let entries = project.matches(node, |role| role == Role::Check || sink_of(role).is_some());
            !entries.is_empty() && entries.iter().all(|entry| entry.pattern.args.is_empty())
        }
        _ => false,
    }
}

/// Whether a call tests a text against a regex that describes all of it, and not just anything.
fn has_closed_pattern<'a>(project: &Project<'a>, call: Node<'a>) -> bool {
    let mut evaluator = Evaluator::new(project, Reach::Imports);
    let compiled = call.receiver().map(|regex| evaluator.makers_of(regex)).unwrap_or_default();
    let calls = compiled.into_iter().flat_map(Node::chain).chain([call]);
    let operands = calls.flat_map(Node::positional).chain(call.receiver());
    operands.filter_map(|operand| evaluator.fixed_text_of(operand)).any(|pattern| {
        pattern.starts_with('^') && pattern.ends_with('$') && !NAMES.open_patterns.iter().any(|it| pattern.contains(it))
    })
}
