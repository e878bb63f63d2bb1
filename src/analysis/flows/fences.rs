//! Whether retrieved text enters a prompt with nothing to mark it as data.

use std::collections::BTreeSet;

use super::super::messages::{is_system_role, is_user_role, message};
use super::super::node::{Code, Node};
use super::super::project::Project;
use super::super::render::render;
use super::super::value::{Edit, Fillings, FrameId, V, Value};
use super::Sink;
use super::arguments::MAX_VALUES;
use super::search::Search;
use crate::catalog::lexicon::Topic;
use crate::catalog::models::{Arg, Role};
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Placeholders};
use crate::prompt::fences;

/// The HTTP requests of a unit that calls a model, of its callers in the file, and of the functions that those call.
/// Requests are too common to start a search by themselves.
pub(super) fn fetches_for<'a>(project: &Project<'a>, code: Code<'a>) -> Vec<Node<'a>> {
    if project.calls_with_role(code, Role::Output).is_empty() {
        return Vec::new();
    }
    let calls = |code: Code<'a>| code.nodes().filter(|node| matches!(node.expr(), Expr::Call { .. }));
    let own = code.own_function().filter(|own| own.class().is_none()).and_then(Node::as_function);
    let mut units: Vec<Code> = own.into_iter().flat_map(|own| code.siblings_with(&own.name)).chain([code]).collect();
    let bare_calls = units.iter().flat_map(|&unit| calls(unit)).filter(|call| call.receiver().is_none());
    let called: BTreeSet<&str> = bare_calls.map(Node::callee_name).collect();
    units.extend(called.into_iter().flat_map(|name| code.deferred(None, name)).map(|helper| helper.code));
    units.sort_by_key(|unit| unit.part);
    units.dedup_by_key(|unit| unit.part);
    let mut fetches: Vec<Node> = units.into_iter().flat_map(calls).collect();
    fetches.retain(|&call| {
        project.workspace.models.knows_as(call.callee_name(), |role| role == Role::Url)
            && project.has_role(call, Role::Url)
            && !project.has_role(call, Role::Output)
            && !project.is_left_out(call)
    });
    fetches
}

/// Whether a trail that starts at an HTTP request reads the response as text, and not as an API's fields.
fn reads_page(steps: &[Node]) -> bool {
    let mut reads = steps.iter().filter(|step| step.key() != steps[0].key()).filter_map(|step| match step.expr() {
        Expr::Field { name, .. } => Some(&**name),
        _ => step.receiver().map(|_| step.callee_name()),
    });
    reads.next().is_some_and(|name| NAMES.content_keys.has(name))
}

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
        for _ in 0..MAX_VALUES {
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
        Some(
            self.evaluator
                .add(Value::Edit { text, edit: Edit::Fill(Placeholders::Named, Fillings::of([(None, values)])) }),
        )
    }

    fn check_text(&mut self, value: V, text: Node<'a>, sink: Node<'a>) {
        let rendered = render(&mut self.evaluator, value, &[], sink);
        let project = self.evaluator.project;
        // With no words around it, the text is a message of its own, and that is a boundary.
        let has_words = rendered
            .literals
            .iter()
            .any(|literal| literal.node.text().is_some_and(|text| text.contains(char::is_alphabetic)));
        if !has_words || rendered.text.in_every_form(&project.lexicon.read(rendered.text.all()).find(Topic::Guard)) {
            return;
        }
        for &(segment, hole) in &rendered.holes {
            let range = rendered.text.segments()[segment].range.clone();
            let mut trails = self.evaluator.trails(hole, &self.origins, true).into_iter();
            if let Some(trail) = trails.find(|it| !project.has_role(it.steps[0], Role::Url) || reads_page(&it.steps))
                && !fences::surround(rendered.text.all(), range, &NAMES.fence_marks)
            {
                let place = self.place_of(text);
                return self.flows.push(trail.flow(Sink::Unfenced, place, text));
            }
        }
    }
}
