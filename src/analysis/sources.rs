//! Where outside data enters a program, and what makes it safe.

use super::access::{is_import, type_names};
use super::evaluator::{Evaluator, ROOT};
use super::node::{Class, Node};
use super::project::Project;
use super::value::{FrameId, Origin, Schema, V, Value};
use crate::catalog::models::{Entry, Role};
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, ParameterKind};

pub fn origin_of(role: Role) -> Option<Origin> {
    match role {
        Role::Output => Some(Origin::ModelOutput),
        Role::Retrieval => Some(Origin::Retrieval),
        Role::Request => Some(Origin::Request),
        _ => None,
    }
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn source_of_call(&mut self, call: Node<'a>, entries: &[&Entry]) -> Option<V> {
        // Only a search for flows asks what an HTTP request gives.
        let is_fetched = |entry: &Entry| entry.role == Role::Url && !self.follows_every_call;
        let origin = |entry: &&Entry| origin_of(entry.role).or(is_fetched(entry).then_some(Origin::Retrieval));
        let mut origins: Vec<Origin> = entries.iter().filter_map(origin).collect();
        origins.dedup();
        origins.retain(|&origin| origin != Origin::ModelOutput || !self.is_called_on_function(call));
        // An object that stands for a model, such as a DSPy module, gives output when it is called.
        let made_by = call.callee().filter(|callee| callee.expr().name().is_some()).map(Node::behind_variables);
        if made_by.is_some_and(|it| it.callee().is_some() && self.project.has_role(it, Role::Output)) {
            origins.push(Origin::ModelOutput);
        }
        let sources: Vec<V> = origins.into_iter().map(|origin| self.add(Value::Source(call, origin))).collect();
        (!sources.is_empty()).then(|| self.choice(sources))
    }

    /// An imported tool is run as a model is, and its module's path may name a framework.
    fn is_called_on_function(&mut self, call: Node<'a>) -> bool {
        let is_global = |receiver: &Node| matches!(receiver.expr(), Expr::Variable { value, .. } if value.is_none() || is_import(receiver.behind_variables()));
        call.receiver().filter(is_global).is_some_and(|receiver| {
            let value = self.eval(receiver, ROOT);
            self.each_option(value).any(|option| matches!(self[option], Value::Function { .. }))
        })
    }

    pub(super) fn checked_by(&mut self, call: Node<'a>, frame: FrameId, entries: &[&Entry]) -> Option<V> {
        entries.iter().find(|entry| entry.role == Role::Check && !entry.pattern.args.is_empty()).and_then(|entry| {
            let inputs: Vec<V> =
                call.select_all(&entry.pattern.args).into_iter().map(|arg| self.eval(arg, frame)).collect();
            let result = (!inputs.is_empty()).then(|| self.hole(call, inputs))?;
            Some(self.add(Value::Checked(result)))
        })
    }

    /// The parameter of a request handler or of a tool, as the data that it is given.
    pub(super) fn parameter_source(&mut self, node: Node<'a>) -> Option<V> {
        let (parameter, function) = (node.as_parameter()?, node.enclosing()?);
        let project = self.project;
        let declared = parameter.declared_type.as_deref();
        let origin = if self.tools.contains_key(&function.key()) {
            Origin::ToolArgument
        } else if project.is_annotated(node, &parameter.annotations, Role::Request)
            || project.is_annotated(node, &function.as_function()?.annotations, Role::Request)
            || declared.is_some_and(|declared| project.type_has_role(node, declared, Role::RequestType))
        {
            Origin::Request
        } else {
            return None;
        };
        let declared = declared.map(|declared| self.spelt_out(declared, node));
        if project.is_filled_by_framework(node) || declared.is_some_and(names_context) {
            return None;
        }
        let class = declared.and_then(|declared| self.class_of_type(declared, node));
        if is_fixed(node, declared, class, parameter.annotations.iter().chain(&parameter.default))
            || is_fixed_by_route(function, &parameter.name)
        {
            return Some(self.hole(node, []));
        }
        let source = self.add(Value::Source(node, origin));
        let schema =
            class.map(Schema::Class).or(self.tools.get(&function.key()).copied().flatten().map(Schema::Fields));
        Some(schema.map_or(source, |schema| self.add(Value::Validated(source, schema))))
    }

    /// The `data` as the schema that the call is made on accepts it.
    pub(super) fn validated(&mut self, call: Node<'a>, frame: FrameId, data: Node<'a>) -> Option<V> {
        let schema = self.eval(call.receiver()?, frame);
        let schema = self.options(schema).into_iter().find_map(|option| match self[option] {
            Value::Class(class) => Some(Schema::Class(class)),
            Value::Hole { at, .. } => {
                let mut args = at.chain().flat_map(Node::positional).map(Node::behind_variables);
                args.find(|arg| matches!(arg.expr(), Expr::Record { .. })).map(Schema::Fields)
            }
            _ => None,
        })?;
        let data = self.eval(data, frame);
        Some(self.add(Value::Validated(data, schema)))
    }

    pub(super) fn validated_field(&mut self, data: V, schema: Schema<'a>, name: &str, at: Node<'a>) -> V {
        let mut inner = None;
        let is_limited = match schema {
            Schema::Fields(fields) => match fields.entry(|key| key == name) {
                Some(validator) => {
                    let path = self.project.access_path(validator);
                    path.iter().any(|name| NAMES.fixed_types.has(name) || NAMES.constraints.has(name))
                }
                // The result may hold the accepted object under a key of its own.
                None => return self.add(Value::Validated(data, schema)),
            },
            Schema::Class(class) => {
                let lineage = self.project.lineage(class);
                lineage.iter().find_map(|class| Some((class.code, class.field(name)?))).is_some_and(|(code, field)| {
                    let owner = code.node(Id::NOTHING);
                    let declared = field.declared_type.as_deref().map(|declared| self.spelt_out(declared, owner));
                    inner = declared.and_then(|declared| self.class_of_type(declared, owner));
                    is_fixed(owner, declared, inner, field.annotations.iter().chain(&field.value))
                })
            }
        };
        if is_limited {
            return self.hole(at, []);
        }
        let field = self.field(data, name, at);
        inner.map_or(field, |class| self.add(Value::Validated(field, Schema::Class(class))))
    }
}

fn names_context(written_type: &str) -> bool {
    type_names(written_type).flat_map(|name| name.split('.')).any(|name| NAMES.context_parameters.has(name))
}

/// Whether a field is one that the server puts on a whole request.
pub fn is_set_by_server(source: Node, field: &str) -> bool {
    let declared = source.as_parameter().and_then(|parameter| parameter.declared_type.as_deref());
    NAMES.server_fields.has(field) && declared.is_some_and(|it| NAMES.request_objects.has(it))
}

/// Whether a handler's route gives a parameter such a type, as `<int:level>` and `{level:int}` do.
fn is_fixed_by_route(handler: Node, name: &str) -> bool {
    let annotations = handler.as_function().into_iter().flat_map(|function| &function.annotations);
    let routes = annotations.filter_map(|&id| handler.at(id).positional().next()?.text());
    let mut slots = routes.flat_map(|route| route.split(['<', '>', '{', '}'])).filter_map(|slot| slot.split_once(':'));
    slots.any(|(left, right)| {
        (left == name && NAMES.fixed_types.has(right)) || (right == name && NAMES.fixed_types.has(left))
    })
}

/// Whether a declaration limits a value to numbers, a fixed set or a pattern.
fn is_fixed<'i>(
    owner: Node,
    declared: Option<&str>,
    class: Option<Class>,
    mut details: impl Iterator<Item = &'i Id>,
) -> bool {
    let names: Vec<&str> =
        type_names(declared.unwrap_or_default()).filter_map(|name| name.rsplit('.').next()).collect();
    let is_literal_union = declared.is_some_and(|declared| {
        declared.trim_start_matches([':', ' ', '|']).starts_with(['"', '\'']) && declared.contains('|')
    });
    let constrains = |&id: &Id| {
        let detail = owner.at(id);
        NAMES.constraints.has(detail.callee_name()) || detail.entry(|key| NAMES.constraints.has(key)).is_some()
    };
    let is_number =
        names.iter().any(|name| NAMES.fixed_types.has(name)) && !names.iter().any(|name| NAMES.text_types.has(name));
    let is_constrained = names.iter().any(|name| NAMES.constraints.has(name));
    is_number
        || is_constrained
        || is_literal_union
        || class.is_some_and(|class| class.definition.is_enum)
        || details.any(constrains)
}

impl<'a> Project<'a> {
    /// Whether a handler's parameter is a context or a dependency, rather than data.
    pub fn is_filled_by_framework(&self, node: Node<'a>) -> bool {
        let Some(parameter) = node.as_parameter() else { return true };
        let details = parameter.annotations.iter().chain(&parameter.default).map(|&id| node.at(id).callee_name());
        // A callback that is written in place is given the data first, whatever it calls it.
        let is_callback = node.enclosing().and_then(Node::as_function).is_some_and(|it| it.passed_to.is_some());
        let comes_first = is_callback && matches!(node.expr(), Expr::Parameter { index: 0, .. });
        let is_known_by_name =
            parameter.declared_type.is_none() && parameter.kind == ParameterKind::Single && !comes_first;
        let name = is_known_by_name.then_some(&*parameter.name);
        parameter.declared_type.as_deref().is_some_and(names_context)
            || details.chain(name).any(|name| NAMES.context_parameters.has(name))
    }
}
