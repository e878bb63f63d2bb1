//! Whether retrieved text enters a prompt with nothing to mark it as data.

use super::super::node::Node;
use super::super::render::render;
use super::super::sites::{is_system_role, is_user_role, message};
use super::super::value::{Edit, FrameId, V, Value};
use super::Sink;
use super::search::Search;
use crate::catalog::models::{Arg, Role};
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Placeholders};
use crate::prompt::{Reading, fences};

const MAX_TEMPLATE_SEARCH: usize = 200;

impl<'a> Search<'_, 'a> {
    pub(super) fn check_fence(&mut self, node: Node<'a>, frame: FrameId, is_marked: &dyn Fn(Node) -> bool) {
        if !matches!(node.expr(), Expr::Record { .. } | Expr::Call { .. } | Expr::List(_)) {
            return;
        }
        let mut texts: Vec<Node> =
            message(node, &|role| is_system_role(role) || is_user_role(role)).into_iter().collect();
        let is_prompt = |role: Role| matches!(role, Role::System | Role::User | Role::Output);
        for entry in node.callee().iter().flat_map(|_| self.evaluator.project.matches(node, is_prompt)) {
            texts.extend(if entry.role == Role::Output {
                node.select(&Arg::All)
            } else {
                node.select_all(&entry.pattern.args)
            });
        }
        for text in texts.into_iter().filter(|&text| is_marked(text)) {
            let value = self.evaluator.eval(text, frame);
            let is_structure = |option: &V| matches!(self.evaluator[*option], Value::List(_) | Value::Record(..));
            // The messages of a list are each looked at where they are made.
            let value = if self.evaluator.options(value).iter().any(is_structure) {
                self.filled_template(node, value, frame)
            } else {
                Some(value)
            };
            if let Some(value) = value {
                self.check_text(value, text, node);
            }
        }
    }

    /// For a chain that is run with a record of values: its template, filled from them.
    fn filled_template(&mut self, call: Node<'a>, values: V, frame: FrameId) -> Option<V> {
        let mut pending = vec![self.evaluator.eval(call.receiver()?, frame)];
        let mut templates = Vec::new();
        for _ in 0..MAX_TEMPLATE_SEARCH {
            let Some(value) = pending.pop() else { break };
            match self.evaluator[value] {
                Value::Literal(node) => templates.extend(node.text().filter(|text| text.contains('{')).map(|_| value)),
                Value::Record(node, frame) | Value::Hole { at: node, frame, .. } => {
                    pending.extend(node.values().map(|arg| self.evaluator.eval(arg, frame)))
                }
                _ => pending.extend(self.evaluator.operands(value)),
            }
        }
        templates.reverse();
        let text = self.evaluator.add(Value::List(templates));
        Some(self.evaluator.add(Value::Edit { text, edit: Edit::Fill(Placeholders::Named, vec![(None, values)]) }))
    }

    fn check_text(&mut self, value: V, text: Node<'a>, sink: Node<'a>) {
        let rendered = render(&mut self.evaluator, value, &[], sink);
        let project = self.evaluator.project;
        // With no words around it, the text is a message of its own, and that is a boundary.
        let has_words = rendered
            .literals
            .iter()
            .any(|literal| literal.node.text().is_some_and(|text| text.contains(char::is_alphabetic)));
        if !has_words || Reading::of(&rendered.text, project.lexicon, 0).guard {
            return;
        }
        for &(segment, hole) in &rendered.holes {
            let range = rendered.text.segments()[segment].range.clone();
            if let Some(trail) = self.evaluator.trails(hole, &self.origins, true).into_iter().next()
                && !fences::surround(rendered.text.all(), range, &NAMES.fence_marks)
            {
                let place = self.place_of(text);
                return self.flows.push(trail.flow(Sink::Unfenced, place, text));
            }
        }
    }
}
