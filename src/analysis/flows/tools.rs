//! The tools that a model is given: the project's own handlers, and libraries' general executors.

use super::super::evaluator::{Evaluator, ROOT, Reach};
use super::super::node::{Code, Node};
use super::super::project::Project;
use super::super::value::Value;
use super::Tool;
use super::summary::{body_of, dependents};
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::Expr;
use crate::source::Location;

pub struct Handler<'a> {
    pub name: String,
    pub location: Location,
    pub function: Node<'a>,
    /// The record of validators that its arguments pass first.
    pub schema: Option<Node<'a>>,
    pub needs_approval: bool,
}

pub fn handlers_in<'a>(project: &Project<'a>, code: Code<'a>) -> Vec<Handler<'a>> {
    let mut handlers = Vec::new();
    for definition in &code.unit.functions {
        let function = code.node(definition.id);
        let mut annotations = definition.annotations.iter().map(|&id| code.node(id));
        let annotation = annotations.find(|&annotation| !project.annotation_matches(annotation, Role::Tool).is_empty());
        if annotation.is_some() || is_tool_method(project, function) {
            let owner = function.class().filter(|_| annotation.is_none()).map(|class| class.name());
            handlers.push(handler(owner.unwrap_or(&definition.name), function, annotation.unwrap_or(function)));
        }
    }
    for (call, entry) in project.calls_with_role(code, Role::Tool) {
        let mut evaluator = Evaluator::new(project, Reach::Dispatch);
        let mut pending: Vec<_> =
            call.select_all(&entry.pattern.args).into_iter().map(|arg| evaluator.eval(arg, ROOT)).collect();
        let mut budget = 256usize;
        while let Some(value) = pending.pop().filter(|_| budget > 0) {
            budget -= 1;
            for option in evaluator.options(value) {
                match evaluator[option] {
                    Value::Function { node, .. } => {
                        let own_name = node.as_function().map_or("", |function| &function.name);
                        let given = call.values().next().and_then(Node::text).or_else(|| named_by(call));
                        handlers.push(handler(given.unwrap_or(own_name), node, call));
                    }
                    Value::List(_) | Value::Splice(_) => pending.extend(evaluator.operands(option)),
                    // A wrapper, as in `with_logging(handler)`, passes the arguments on.
                    Value::Hole { at, frame, .. } if at.callee().is_some() && at.receiver().is_none() => {
                        pending.extend(at.positional().map(|wrapped| evaluator.eval(wrapped, frame)))
                    }
                    // A table of tools by name, each a plain record with its handler in it.
                    Value::Record(table, _) if tools_of(call).any(|it| it.behind_variables().key() == table.key()) => {
                        let tools = table.expr().entries().iter().map(|entry| (entry, table.at(entry.value)));
                        for (entry, tool) in tools.filter(|(_, tool)| matches!(tool.expr(), Expr::Record { .. })) {
                            let function = tool.values().find(|value| value.as_function().is_some());
                            handlers.extend(function.map(|it| handler(entry.key.as_deref().unwrap_or(""), it, tool)));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    handlers.retain(|handler| !project.is_left_out(handler.function));
    handlers
}

/// What a call is given as its tools, by a keyword or in a record of options.
pub(super) fn tools_of(call: Node) -> impl Iterator<Item = Node> {
    std::iter::once(call).chain(call.positional()).filter_map(|record| record.entry(|key| NAMES.tool_keys.has(key)))
}

/// The name that a registration gives a tool: by a key, or by what it is bound to.
fn named_by(call: Node<'_>) -> Option<&str> {
    let records = std::iter::once(call).chain(call.positional());
    let by_key = records.filter_map(|record| record.entry(|key| NAMES.label_keys.has(key))).find_map(Node::text);
    let is_single = call.entry(|key| NAMES.tool_keys.has(key)).is_none();
    let bound =
        || call.code.unit.bindings.iter().find(|binding| binding.value == call.id).map(|binding| &*binding.name);
    by_key.or_else(bound).filter(|_| is_single)
}

fn handler<'a>(name: &str, function: Node<'a>, registration: Node<'a>) -> Handler<'a> {
    let records: Vec<Node> =
        std::iter::once(registration).chain(registration.positional().map(Node::behind_variables)).collect();
    let declared =
        records.iter().find_map(|record| record.entry(|key| NAMES.schema_keys.has(key))).map(Node::behind_variables);
    let candidates = declared
        .into_iter()
        .flat_map(|schema| std::iter::once(schema).chain(schema.chain().flat_map(Node::positional)));
    let schema =
        candidates.chain(records.iter().skip(1).copied()).find(|node| matches!(node.expr(), Expr::Record { .. }));
    let mut location = function.location();
    location.span.end = location.span.end.min(location.source.line_span(location.line()).end);
    let is_identifier = name.len() <= 64 && name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
    let name = if is_identifier && !name.is_empty() { name } else { "unnamed" }.to_owned();
    Handler { name, location, function, schema, needs_approval: has_safeguard(registration) }
}

fn is_tool_method<'a>(project: &Project<'a>, function: Node<'a>) -> bool {
    let (Some(class), Some(definition)) = (function.class(), function.as_function()) else { return false };
    let (models, setting) = (&project.workspace.models, project.workspace.file(function.code.file).setting());
    models.knows(&definition.name)
        && class.definition.bases.iter().any(|&base| {
            let mut path = project.access_path(class.code.node(base));
            path.push(&definition.name);
            !models.matching(&path, setting, |role| role == Role::ToolMethod).is_empty()
        })
}

/// Whether a call or its options turn on a sandbox or an approval step.
fn has_safeguard(call: Node) -> bool {
    let is_on = |value: Node| match value.behind_variables().expr() {
        Expr::Nothing | Expr::Bool(false) => false,
        _ => value.text().is_none_or(|text| !NAMES.off_values.has(text)),
    };
    let nested = call.values().flat_map(|value| std::iter::once(value).chain(value.behind_variables().values()));
    std::iter::once(call)
        .chain(nested)
        .any(|record| record.entry(|key| NAMES.safeguard_keys.has(key)).is_some_and(is_on))
}

/// The general executors of libraries that a unit hands to a model.
pub fn executors_in<'a>(project: &Project<'a>, code: Code<'a>) -> Vec<Tool> {
    let mut tools = Vec::new();
    for (executor, _) in project.calls_with_role(code, Role::Executor) {
        let reached = dependents(code, body_of(code, executor.enclosing()), &[executor.id], |_, _| true);
        let calls: Vec<Node> = reached.iter().map(|&id| code.node(id)).filter(|node| node.callee().is_some()).collect();
        let is_reached = |value: Node| reached.binary_search(&value.id).is_ok();
        let takes_tools = |call: &Node<'a>| {
            let is_agent = project.access_path(*call).iter().rev().take(2).any(|name| NAMES.agent_words.in_name(name));
            tools_of(*call).any(is_reached) || (is_agent && (call.id == executor.id || call.values().any(is_reached)))
        };
        // A list of tools at the top of a file is there to be imported.
        let is_exported = executor.enclosing().is_none()
            && code.unit.globals.iter().any(|(name, &id)| {
                NAMES.tool_keys.in_name(name) && is_reached(code.node(id)) && matches!(code.unit[id], Expr::List(_))
            });
        let is_switch = !project
            .matches(executor, |role| role == Role::Executor)
            .iter()
            .all(|entry| entry.pattern.conditions.is_empty());
        let is_own = !Evaluator::new(project, Reach::Imports).callees(executor, ROOT).is_empty();
        if is_own || !(is_switch || is_exported || calls.iter().any(takes_tools)) {
            continue;
        }
        let is_guarded =
            calls.iter().any(|&call| has_safeguard(call)) || !project.calls_with_role(code, Role::Safeguard).is_empty();
        let name = executor.callee_name().to_owned();
        tools.push(Tool {
            name,
            location: executor.location(),
            reaches: vec!["whatever the model asks for"],
            executor: true,
            unguarded: !is_guarded,
        });
    }
    tools
}
