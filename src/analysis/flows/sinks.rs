//! Whether model output reaches the part of a dangerous call that matters, with no barrier before it.

use super::super::evaluator::{Evaluator, Reach};
use super::super::node::Node;
use super::super::project::Project;
use super::super::value::{Edit, FrameId, Origin, V, Value};
use super::Sink;
use super::search::Search;
use super::summary::{body_of, dependents};
use super::trails::Trail;
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, Test};
use crate::prompt::placeholders;

/// How many values are looked through for the pieces of one text, template or list of tools.
pub(super) const MAX_VALUES: usize = 200;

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
        let markup = node
            .expr()
            .entries()
            .iter()
            .filter(|entry| entry.key.as_deref().is_some_and(|key| NAMES.markup_keys.has(key)));
        let mut uses: Vec<(Sink, Vec<Node>)> = markup.map(|entry| (Sink::Html, vec![node.at(entry.value)])).collect();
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

    /// Whether a person is asked, between the source and the sink.
    fn is_approved(&self) -> bool {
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
    fn is_inspected(&self, steps: &[Node<'a>]) -> bool {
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

pub(super) fn has_fixed_host(url: Node) -> bool {
    let Expr::Concat(pieces) = url.behind_variables().expr() else { return false };
    pieces.first().and_then(|&first| url.at(first).text()).is_some_and(|start| !is_before_host(start))
}

fn is_before_host(start_of_url: &str) -> bool {
    start_of_url.is_empty() || start_of_url.ends_with("//")
}

/// Whether a call has the option on that hands its whole argument vector to a shell.
fn joins_arguments(call: Node) -> bool {
    let mut options = call.positional().filter_map(|arg| arg.entry(|key| NAMES.shell_flags.iter().any(|it| it == key)));
    options.any(|option| matches!(option.behind_variables().expr(), Expr::Bool(true) | Expr::Text(_)))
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

impl<'a> Evaluator<'_, 'a> {
    /// The written pieces of a text, or the first few of a long one.
    pub(super) fn written_pieces(&mut self, text: V) -> Vec<&'a str> {
        let (mut pending, mut pieces) = (vec![text], Vec::new());
        for _ in 0..MAX_VALUES {
            let Some(value) = pending.pop() else { break };
            match self[value] {
                Value::Literal(node) => pieces.extend(node.text()),
                Value::Record(..) | Value::Object { .. } => {}
                _ => pending.extend(self.operands(value)),
            }
        }
        pieces
    }

    fn is_markup(&mut self, text: V) -> bool {
        self.written_pieces(text).iter().any(|piece| piece.contains("</"))
    }

    /// The values among a sink's arguments that decide what it does.
    fn exposed(&mut self, sink: Sink, args: Vec<V>) -> Vec<V> {
        match sink {
            Sink::Shell => {
                let mut vector = Vec::new();
                args.into_iter().for_each(|arg| self.flatten(arg, &mut vector));
                // Past the program's name, arguments are data, unless a flag makes them a script.
                let is_flag = |&item: &V| {
                    self.fixed_text(item).is_some_and(|text| NAMES.shell_flags.iter().any(|flag| flag == text))
                };
                let runs_scripts = vector.first().is_some_and(|&program| {
                    self.fixed_text(program).is_none_or(|name| NAMES.interpreters.in_name(name))
                });
                let script =
                    vector.iter().position(is_flag).filter(|_| runs_scripts).and_then(|flag| vector.get(flag + 1));
                let is_bare_name = |&program: &V| self.fixed_text(program).is_some_and(|name| !name.contains(' '));
                let command_line =
                    vector.get(1).filter(|_| runs_scripts && vector.len() == 2 && is_bare_name(&vector[0]));
                vector.first().into_iter().chain(script).chain(command_line).copied().collect()
            }
            Sink::Url => self.openings(args),
            _ => {
                let options: Vec<V> = args.iter().flat_map(|&arg| self.options(arg)).collect();
                // In a record, only the text is a query or a path. The rest are bound values.
                if options.iter().any(|&option| matches!(self[option], Value::Record(..))) && sink != Sink::Mail {
                    let texts = options.into_iter().filter(|&option| !matches!(self[option], Value::Record(node, _) if node.entry(|key| NAMES.content_keys.has(key)).is_none()));
                    return texts.collect::<Vec<_>>().into_iter().map(|option| self.as_text(option)).collect();
                }
                if sink == Sink::Query { args.into_iter().flat_map(|arg| self.unescaped(arg)).collect() } else { args }
            }
        }
    }

    /// A query, or only the rest of its pieces if some stand escaped between quotes.
    fn unescaped(&self, query: V) -> Vec<V> {
        let [only] = self.options(query)[..] else { return vec![query] };
        let Value::Concat(pieces) = &self[only] else { return vec![query] };
        let (mut is_quoted, mut rest) = (false, pieces.clone());
        rest.retain(|&piece| {
            is_quoted ^= self.fixed_text(piece).is_some_and(|text| text.matches('\'').count() % 2 == 1);
            !(is_quoted && self.is_escaped(piece))
        });
        if rest.len() < pieces.len() { rest } else { vec![query] }
    }

    /// Whether the last thing done to a text is to escape or drop its quotes.
    fn is_escaped(&self, mut text: V) -> bool {
        loop {
            text = match self[text] {
                Value::Via(call, _) if NAMES.escape_words.in_name(call.callee_name()) => return true,
                Value::Via(_, inner) => inner,
                Value::Edit { edit: Edit::Replace { old, .. }, .. } => return self.fixed_text(old) == Some("'"),
                _ => return false,
            };
        }
    }

    /// The items of an argument vector, in order. What is no list is one item.
    fn flatten(&mut self, value: V, vector: &mut Vec<V>) {
        let inner = if let Value::Splice(inner) = self[value] { inner } else { value };
        let options = self.options(inner);
        match options.first().map(|&option| self[option].clone()) {
            Some(Value::List(items)) if options.iter().all(|&option| matches!(self[option], Value::List(_))) => {
                self.nested(|this| items.into_iter().for_each(|item| this.flatten(item, vector)));
            }
            // A context or an options object is no part of the command.
            Some(Value::Parameter(node)) if self.project.is_filled_by_framework(node) => {}
            Some(Value::Hole { at, .. })
                if NAMES.context_parameters.has(self.project.access_path(at).first().unwrap_or(&""))
                    && vector.is_empty() => {}
            _ => vector.push(value),
        }
    }

    /// The values that may name the host of a URL.
    fn openings(&mut self, mut pending: Vec<V>) -> Vec<V> {
        let mut openings = Vec::new();
        for _ in 0..MAX_VALUES {
            let Some(value) = pending.pop() else { break };
            let options = self.options(value);
            if options.iter().all(|&option| {
                !matches!(self[option], Value::Concat(_) | Value::Edit { .. } | Value::Record(..) | Value::Splice(_))
            }) {
                openings.push(value);
                continue;
            }
            for option in options {
                match self[option].clone() {
                    Value::Concat(pieces) => pending
                        .extend(pieces.into_iter().find(|&piece| !self.fixed_text(piece).is_some_and(is_before_host))),
                    Value::Edit { text, edit: Edit::Fill(style, args) } => {
                        let template = self.fixed_text(text).unwrap_or_default();
                        let first = placeholders::find(template, style)
                            .into_iter()
                            .next()
                            .filter(|first| is_before_host(&template[..first.range.start]));
                        pending.push(first.and_then(|first| self.filling(&first.key, &args)).unwrap_or(text));
                    }
                    Value::Edit { text: inner, .. } | Value::Splice(inner) => pending.push(inner),
                    Value::Record(node, frame) => {
                        pending.extend(node.entry(|key| key == "url").map(|url| self.eval(url, frame)))
                    }
                    _ => openings.push(option),
                }
            }
        }
        openings
    }
}
