//! Whether model output reaches the part of a dangerous call that matters, with no barrier before it.

use super::super::node::Node;
use super::super::value::{FrameId, Origin, V};
use super::Sink;
use super::search::Search;
use super::trails::Trail;
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::Expr;

/// The values of a record that are shown as raw HTML.
pub(super) fn markup_in(record: Node) -> impl Iterator<Item = Node> {
    let entries = record.expr().entries().iter();
    entries
        .filter(|it| it.key.as_deref().is_some_and(|key| NAMES.markup_keys.has(key)))
        .map(move |it| record.at(it.value))
}

pub(super) fn sink_of(role: Role) -> Option<Sink> {
    Some(match role {
        Role::Code => Sink::Code,
        Role::Shell => Sink::Shell,
        Role::Query => Sink::Query,
        Role::Url => Sink::Url,
        Role::Path => Sink::Path,
        Role::Mail => Sink::Mail,
        Role::Html | Role::Response => Sink::Html,
        _ => return None,
    })
}

impl<'a> Search<'_, 'a> {
    pub(super) fn check_sink(&mut self, node: Node<'a>, frame: FrameId, is_marked: &dyn Fn(Node) -> bool) {
        let mut uses: Vec<(Sink, Vec<Node>)> = markup_in(node).map(|value| (Sink::Html, vec![value])).collect();
        let project = self.evaluator.project;
        for entry in node.callee().iter().flat_map(|_| project.matches(node, |role| sink_of(role).is_some())) {
            if entry.role == Role::Response {
                let body = node.select_all(&entry.pattern.args).first().map(|&body| self.evaluator.eval(body, frame));
                if !body.is_some_and(|body| self.evaluator.is_markup(body)) {
                    continue;
                }
            }
            // A command may be built one argument at a time.
            let mut calls: Vec<Node> = if entry.role == Role::Shell { node.chain().collect() } else { vec![node] };
            calls.retain(|&call| call.id == node.id || project.has_role(call, Role::Shell));
            let args = calls.iter().rev().flat_map(|call| call.select_all(&entry.pattern.args));
            uses.extend(sink_of(entry.role).map(|sink| (sink, args.collect())));
        }
        uses.retain(|(sink, args)| {
            args.iter()
                .skip(if *sink == Sink::Shell && node.chain().count() > 1 { args.len().saturating_sub(1) } else { 0 })
                .any(|&arg| is_marked(arg))
        });
        for (sink, args) in uses {
            let values = args.into_iter().map(|arg| self.evaluator.eval(arg, frame)).collect();
            let is_strict = matches!(sink, Sink::Code | Sink::Shell | Sink::Query);
            let exposed = if sink == Sink::Shell && joins_arguments(node) {
                values
            } else {
                self.evaluator.exposed(sink, values)
            };
            let Some(trail) = exposed.into_iter().find_map(|value| self.trail_to(value, is_strict)) else { continue };
            self.reached.push(sink);
            if !self.is_approved() && (is_strict || !self.is_inspected(&trail.steps)) {
                self.flows.push(trail.flow(sink, self.place_of(node), node));
            }
        }
    }

    fn trail_to(&mut self, value: V, past_checks: bool) -> Option<Trail<'a>> {
        // A tool's handler may take its arguments from an object that reads like a web request.
        let [origin] = self.origins;
        let wanted = [origin, if origin == Origin::ToolArgument { Origin::Request } else { origin }];
        self.evaluator.trails(value, &wanted, past_checks).into_iter().next().map(|trail| Trail { origin, ..trail })
    }
}

/// Whether a call has the option on that hands its whole argument vector to a shell.
fn joins_arguments(call: Node) -> bool {
    let mut options = call.positional().filter_map(|arg| arg.entry(|key| NAMES.shell_flags.iter().any(|it| it == key)));
    options.any(|option| matches!(option.behind_variables().expr(), Expr::Bool(true) | Expr::Text(_)))
}
