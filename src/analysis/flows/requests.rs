//! Request data that the model trusts though no system prompt's own text holds it: in a tool's
//! description, or in a variable of a system message's template that is filled later on.

use rustc_hash::FxHashSet;

use super::super::evaluator::{Evaluator, ROOT, Reach};
use super::super::messages::{is_system_role, message};
use super::super::node::{Code, Node};
use super::super::project::Project;
use super::super::value::{Fillings, Origin, V, Value};
use super::arguments::MAX_VALUES;
use super::tools::tools_of;
use super::{Flow, Sink};
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Function, Id, Placeholders};
use crate::prompt::placeholders::{self, Key};

/// A way over more lines than this has nearly always strayed through a shared object or a namesake.
const MAX_LINES: usize = 32;

pub fn indirect_request_flows<'a>(project: &Project<'a>, code: Code<'a>) -> Vec<Flow> {
    let model_calls: Vec<Node> =
        project.calls_with_role(code, Role::Output).into_iter().map(|(call, _)| call).collect();
    let described = project.calls_with_role(code, Role::Description).into_iter();
    let descriptions = described
        .flat_map(|(call, entry)| call.select_all(&entry.pattern.args))
        .chain(model_calls.iter().flat_map(|&call| written_descriptions(call)));
    // With no words written in it, a pair such as `("system", text)` is a message only by being sent.
    let pairs = model_calls.iter().flat_map(|call| call.values()).flat_map(system_pairs);
    let texts =
        descriptions.map(|text| (text, Sink::ToolDescription)).chain(pairs.map(|text| (text, Sink::SystemRole)));
    let mut flows = Vec::new();
    for (text, sink) in texts.filter(|(text, _)| text.text().is_none()) {
        let mut evaluator = Evaluator::new(project, Reach::Callers);
        let value = evaluator.eval(text, ROOT);
        flows.extend(evaluator.request_flows(value, text, sink));
    }
    // A template may also be filled first, and the result sent.
    let is_fill = |call: &Node<'a>| {
        project.workspace.models.knows_as(call.callee_name(), |role| role == Role::FillNamed)
            && project.has_role(*call, Role::FillNamed)
            && !project.has_role(*call, Role::Output)
    };
    let fills = code.nodes().filter(|_| !model_calls.is_empty()).filter(is_fill);
    flows.extend(model_calls.iter().copied().chain(fills).flat_map(|call| template_flows(project, call)));
    flows.extend(code.unit.functions.iter().flat_map(|function| annotation_flows(project, code, function)));
    flows
}

/// The texts of the system messages that a list holds as pairs of a role and a text.
fn system_pairs(list: Node) -> impl Iterator<Item = Node> {
    let pairs = operands(list.behind_variables()).into_iter().filter(|item| matches!(item.expr(), Expr::List(_)));
    pairs.filter_map(|pair| message(pair, &is_system_role))
}

/// The descriptions in the tool definitions that a model call is given as plain records.
fn written_descriptions(call: Node) -> Vec<Node> {
    let mut pending: Vec<Node> = tools_of(call).collect();
    let mut descriptions = Vec::new();
    for _ in 0..MAX_VALUES {
        let Some(node) = pending.pop().map(Node::behind_variables) else { break };
        if matches!(node.expr(), Expr::Record { .. } | Expr::List(_) | Expr::Append { .. }) {
            descriptions.extend(node.entry(|key| NAMES.description_keys.has(key)));
            pending.extend(operands(node));
        }
    }
    descriptions
}

/// For a call that runs a chain or fills a template: the flows into the variables of its system messages.
fn template_flows<'a>(project: &Project<'a>, call: Node<'a>) -> Vec<Flow> {
    let (Some(chain), Some(_)) = (call.receiver(), call.values().next()) else { return Vec::new() };
    // A site sees for itself a call that fills its list of messages in the same function.
    let mut pairs = call.chain().skip(1).flat_map(Node::values).flat_map(system_pairs);
    if project.has_role(call, Role::FillNamed) && pairs.next().is_some() {
        return Vec::new();
    }
    let mut evaluator = Evaluator::new(project, Reach::Dispatch);
    let templates = evaluator.system_templates(chain);
    let variables: Vec<&str> = templates.into_iter().flat_map(|template| evaluator.variables_in(template)).collect();
    if variables.is_empty() {
        return Vec::new();
    }
    let mut evaluator = Evaluator::new(project, Reach::Callers);
    let entries = call.expr().entries().iter();
    let args = Fillings::of(entries.map(|entry| (entry.key.as_deref(), evaluator.eval(call.at(entry.value), ROOT))));
    let filled: Vec<V> =
        variables.into_iter().filter_map(|name| evaluator.argument_for(&Key::Name(name), &args)).collect();
    let filled = evaluator.choice(filled);
    evaluator.request_flows(filled, call, Sink::SystemRole)
}

/// For a method whose annotation holds the system template: the flows into the parameters that fill it.
fn annotation_flows<'a>(project: &Project<'a>, code: Code<'a>, method: &'a Function) -> Vec<Flow> {
    let mut flows = Vec::new();
    for annotation in method.annotations.iter().map(|&id| code.node(id)) {
        let Some(entry) = project.annotation_matches(annotation, Role::System).pop() else { continue };
        let mut evaluator = Evaluator::new(project, Reach::Callers);
        let templates = annotation.select_all(&entry.pattern.args).into_iter();
        let variables: Vec<&str> = templates.flat_map(|template| evaluator.variables_in(template)).collect();
        for parameter in &method.parameters {
            let given = parameter.annotations.iter().find_map(|&id| code.node(id).values().next()?.text());
            if variables.contains(&given.unwrap_or(&parameter.name)) {
                let value = evaluator.eval(code.node(parameter.id), ROOT);
                flows.extend(evaluator.request_flows(value, code.node(parameter.id), Sink::SystemRole));
            }
        }
    }
    flows
}

fn operands(node: Node) -> Vec<Node> {
    let mut operands = Vec::new();
    node.expr().any_operand(|id| {
        operands.push(node.at(id));
        false
    });
    operands
}

/// Whether a value is given as the content of a message that is not known to have the system role.
fn fills_other_message(value: Node) -> bool {
    let holds_it = |holder: &Node| {
        let mut entries = holder.expr().entries().iter();
        entries
            .any(|entry| entry.value == value.id && entry.key.as_deref().is_some_and(|key| NAMES.content_keys.has(key)))
    };
    let later = (value.id.0..value.code.unit.nodes.len() as u32).take(MAX_VALUES);
    later.map(|id| value.at(Id(id))).find(holds_it).is_some_and(|holder| {
        let name = holder.callee_name();
        let role = holder.entry(|key| key.eq_ignore_ascii_case("role"));
        role.is_some_and(|role| !is_system_role(role))
            || (NAMES.user_roles.in_name(name) && NAMES.notice_words.in_name(name))
    })
}

fn comes_from_operator(source: Node) -> bool {
    let handler = source.enclosing().and_then(Node::as_function);
    let guards = handler.into_iter().flat_map(|handler| {
        let defaults = handler.parameters.iter().filter_map(|parameter| parameter.default);
        handler.annotations.iter().copied().chain(defaults.filter(|&id| source.at(id).callee().is_some()))
    });
    let class = source.class();
    let of_class = class.iter().flat_map(|class| class.definition.annotations.iter().map(|&id| class.code.node(id)));
    let is_for_operator = |guard: Node| {
        let names = guard.values().chain([guard.callee().unwrap_or(guard)]);
        // A sentence, such as a route's summary, is no guard.
        let mut names = names.filter_map(|it| it.text().or(it.callee().unwrap_or(it).expr().name()));
        names.any(|name| !name.contains(' ') && NAMES.operator_words.in_name(name))
    };
    NAMES.operator_words.in_name(source.code.path())
        || guards.map(|id| source.at(id)).chain(of_class).any(is_for_operator)
}

impl<'a> Evaluator<'_, 'a> {
    /// The flows of request data into a value that takes the system role or describes a tool.
    pub fn request_flows(&mut self, value: V, at: Node<'a>, sink: Sink) -> Vec<Flow> {
        self.allow_more();
        let mut trails = self.trails(value, &[Origin::Request], true);
        // Code that converts a conversation gives the system role only to the messages that had it.
        if matches!(at.behind_variables().expr(), Expr::Field { name, .. } if NAMES.content_keys.has(name)) {
            trails.retain(|trail| !trail.steps.iter().any(|&step| fills_other_message(step)));
        }
        trails.retain(|trail| trail.line_count() <= MAX_LINES && !comes_from_operator(trail.steps[0]));
        trails.into_iter().map(|trail| trail.flow(sink, trail.handed_over.unwrap_or(at), at)).collect()
    }

    /// The texts of the system messages that a chain is built from.
    fn system_templates(&mut self, chain: Node<'a>) -> Vec<Node<'a>> {
        let (mut pending, mut seen, mut templates) = (vec![chain], FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop().filter(|_| seen.len() < MAX_VALUES) {
            if !seen.insert(node.key()) {
                continue;
            }
            templates.extend(message(node, &is_system_role));
            for entry in node.callee().iter().flat_map(|_| self.project.matches(node, |role| role == Role::System)) {
                templates.extend(node.select_all(&entry.pattern.args));
            }
            match *node.expr() {
                // Set elsewhere: at the top of a file, or in a constructor.
                Expr::Variable { value: None, .. } => pending.extend(self.makers_of(node)),
                Expr::Field { base, .. } if matches!(node.at(base).behind_variables().expr(), Expr::This) => {
                    pending.extend(self.makers_of(node))
                }
                Expr::Call { .. } => pending.extend(node.values().chain(node.receiver())),
                _ => pending.extend(operands(node)),
            }
        }
        templates
    }

    /// The calls and records that make the value of a name.
    pub(super) fn makers_of(&mut self, name: Node<'a>) -> Vec<Node<'a>> {
        let value = self.eval(name, ROOT);
        let makers = self.options(value).into_iter().filter_map(|option| match self[option] {
            Value::Hole { at, .. } | Value::Record(at, _) => Some(at),
            _ => None,
        });
        makers.collect()
    }

    fn variables_in(&mut self, template: Node<'a>) -> Vec<&'a str> {
        let text = self.eval(template, ROOT);
        let found = self.written_pieces(text).into_iter().flat_map(|it| placeholders::find(it, Placeholders::Named));
        found.filter_map(|found| if let Key::Name(name) = found.key { Some(name) } else { None }).collect()
    }
}
