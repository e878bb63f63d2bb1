//! Functions, classes and enums.

use super::super::lower::Lower;
use super::super::tree::{Node, all_in, child_of_kind, children, children_of};
use super::bind;
use crate::ir::{Expr, Field, FunctionKind, Id, Parameter, ParameterKind};

pub fn function(l: &mut Lower, node: Node, decorators: Vec<Id>) -> Id {
    let name = l.source_of(node, "name");
    let kind = match name {
        _ if !l.in_class_body => FunctionKind::Free,
        "constructor" => FunctionKind::Constructor,
        _ if child_of_kind(node, "get").is_some() => FunctionKind::Getter,
        _ => FunctionKind::Method,
    };
    l.open_function(node, kind, decorators);
    l.with_members(false, |l| {
        for written in children_of(node, "parameters").into_iter().chain(node.field("parameter")) {
            parameter(l, written);
        }
        match node.field("body") {
            Some(body) if body.kind() == "statement_block" => _ = l.last(body),
            _ => {
                let value = l.part(node, "body");
                l.add_result(value);
            }
        }
    });
    l.end_function()
}

fn parameter(l: &mut Lower, node: Node) {
    let pattern = node.field("pattern").or(node.field("left")).unwrap_or(node);
    let default = l.optional(node, "value").or_else(|| l.optional(node, "right"));
    let name = if pattern.kind() == "identifier" { l.source(pattern) } else { "" };
    let kind = if pattern.kind() == "rest_pattern" { ParameterKind::RestPositional } else { ParameterKind::Single };
    let (annotations, declared_type, span) =
        (l.each(all_in(node, "decorator")), l.type_of(node, "type"), l.span(pattern));
    let value =
        l.parameter(Parameter { name: name.into(), declared_type, default, annotations, kind, id: Id::NOTHING }, span);
    if name.is_empty() {
        bind(l, Some(pattern), value);
    } else if child_of_kind(node, "accessibility_modifier").or(child_of_kind(node, "readonly")).is_some() {
        let this = l.emit(Expr::This, node);
        let target = l.field(this, name, span);
        l.assign(target, value);
    }
}

pub fn class(l: &mut Lower, node: Node) -> Id {
    let heritage = child_of_kind(node, "class_heritage").map(children).unwrap_or_default();
    let bases = heritage
        .into_iter()
        .flat_map(|clause| if clause.kind().ends_with("_clause") { children(clause) } else { vec![clause] });
    let bases =
        bases.map(|base| if base.kind() == "type_identifier" { l.identifier(base) } else { l.lower(base) }).collect();
    let annotations = l.each(all_in(node, "decorator"));
    let name = l.source_of(node, "name");
    let outer = l.begin_class(name);
    l.class().bases = bases;
    l.class().annotations = annotations;
    let mut decorators = Vec::new();
    for member in children_of(node, "body") {
        let name = member.field("name").or(member.field("property"));
        let (name, span) = (name.map_or("", |name| l.source(name)), l.span(member));
        decorators.extend(l.each(all_in(member, "decorator")));
        match member.kind() {
            "decorator" => decorators.push(l.lower(member)),
            "method_definition" | "abstract_method_signature" => {
                let method = l.with_members(true, |l| function(l, member, std::mem::take(&mut decorators)));
                l.add_member(name, method, span);
            }
            "field_definition" | "public_field_definition" => {
                let (value, declared_type) = (l.optional(member, "value"), l.type_of(member, "type"));
                let annotations = std::mem::take(&mut decorators);
                l.add_field(Field { name: name.into(), value, declared_type, annotations }, span);
            }
            _ => _ = l.lower(member),
        }
    }
    finish_class(l, node, outer)
}

pub fn enumeration(l: &mut Lower, node: Node) -> Id {
    let name = l.source_of(node, "name");
    let outer = l.begin_class(name);
    l.class().is_enum = true;
    for member in children_of(node, "body") {
        let (name, value, span) = (l.source_of(member, "name"), l.part(member, "value"), l.span(member));
        l.add_member(name, value, span);
    }
    finish_class(l, node, outer)
}

fn finish_class(l: &mut Lower, node: Node, outer: Option<u32>) -> Id {
    let span = l.span(node);
    let class = l.end_class(outer, span);
    bind(l, node.field("name"), class);
    class
}
