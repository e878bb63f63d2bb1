//! Functions and classes.

use super::super::lower::Lower;
use super::super::tree::{Node, child_of_kind, children, children_of};
use super::is_name;
use super::plain::{self, Reader};
use super::tokens::span_of;
use crate::ir::{Expr, FunctionKind, Id, Parameter, ParameterKind};
use crate::source::Span;

pub fn function(l: &mut Lower, node: Node, decorators: Vec<Id>) -> Id {
    let name = l.source_of(node, "name");
    let decorated =
        |wanted: &[&str]| decorators.iter().any(|&id| l.unit[id].name().is_some_and(|name| wanted.contains(&name)));
    let kind = match name {
        _ if !l.in_class_body || name.is_empty() || decorated(&["staticmethod"]) => FunctionKind::Free,
        "__init__" => FunctionKind::Constructor,
        _ if decorated(&["property", "cached_property"]) => FunctionKind::Getter,
        _ => FunctionKind::Method,
    };
    l.open_function(node, kind, decorators);
    l.with_members(false, |l| {
        parameters(l, node, kind != FunctionKind::Free);
        if node.kind() == "lambda" {
            let value = l.part(node, "body");
            l.add_result(value);
        } else {
            let (_, statements) = docstring_and_rest(l, node);
            l.each(statements);
        }
    });
    let function = l.end_function();
    if !name.is_empty() {
        l.define(name, function, node);
    }
    function
}

fn parameters(l: &mut Lower, function: Node, mut takes_object: bool) {
    let mut add = |l: &mut Lower, whole: Span, name: Span, annotation: Option<Span>, default: Option<Id>| {
        if std::mem::take(&mut takes_object) {
            let this = l.emit(Expr::This, whole);
            l.declare_as(name, this);
        } else {
            parameter(l, whole, annotation, default);
        }
    };
    for node in children_of(function, "parameters").into_iter().filter(|node| !node.kind().ends_with("separator")) {
        if node.kind() == "identifier" && !is_name(l, node) {
            for item in Reader::DECLARATIONS.items(&plain::tokens_of(l, node)) {
                let default = item.value.map(|value| plain::operand(l, value));
                add(l, span_of(item.whole), span_of(item.head), item.annotation.map(span_of), default);
            }
        } else {
            let (name, default) = (child_of_kind(node, "identifier").unwrap_or(node), l.optional(node, "value"));
            add(l, l.span(node), l.span(name), node.field("type").map(|it| l.span(it)), default);
        }
    }
}

fn parameter(l: &mut Lower, span: Span, annotation: Option<Span>, default: Option<Id>) {
    let written = l.source(span);
    let kind = match written.as_bytes() {
        [b'*', b'*', ..] => ParameterKind::RestKeywords,
        [b'*', ..] => ParameterKind::RestPositional,
        _ => ParameterKind::Single,
    };
    let name = written.trim_start_matches('*').split([':', '=']).next().unwrap_or_default().trim().into();
    let declared_type = annotation.map(|annotation| l.source(annotation).into());
    l.parameter(Parameter { name, declared_type, default, kind, ..Parameter::default() }, span);
}

fn docstring_and_rest<'t>(l: &Lower, definition: Node<'t>) -> (Option<Node<'t>>, Vec<Node<'t>>) {
    let mut statements = children_of(definition, "body");
    let is_string = |node: Node| match node.kind() {
        "identifier" => {
            let written = l.source(node);
            written.ends_with(['"', '\'']) && written.trim_start_matches(char::is_alphabetic).starts_with(['"', '\''])
        }
        kind => kind.ends_with("string"),
    };
    let is_docstring = |first: &Node| {
        first.kind() == "expression_statement" && matches!(children(*first)[..], [only] if is_string(only))
    };
    (statements.first().is_some_and(is_docstring).then(|| statements.remove(0)), statements)
}

pub fn class(l: &mut Lower, node: Node, decorators: Vec<Id>) -> Id {
    let name = l.source_of(node, "name");
    let bases = children_of(node, "superclasses").into_iter();
    let bases = l.each(bases.map(|base| base.field("value").unwrap_or(base)).collect());
    let outer = l.begin_class(name);
    l.class().is_enum = l.source_of(node, "superclasses").contains("Enum");
    l.class().bases = bases;
    l.class().annotations = decorators;
    let (docstring, statements) = docstring_and_rest(l, node);
    l.class().doc = docstring.map(|docstring| l.lower(docstring));
    l.with_members(true, |l| l.each(statements));
    let span = l.span(node);
    let class = l.end_class(outer, span);
    l.define(name, class, node);
    Id::NOTHING
}
