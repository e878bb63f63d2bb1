//! Items: functions, types, constants, modules and `use`.

use super::super::lower::Lower;
use super::super::tree::{Node, child_of_kind, children, children_of};
use super::{bind, macros};
use crate::ir::{Expr, Field, FunctionKind, Id, Parameter};

/// Statements and items in order, each with the attributes before it. The value is that of the last.
pub fn sequence(l: &mut Lower, node: Node) -> Id {
    let mut attributes = Vec::new();
    let mut value = Id::NOTHING;
    for child in children(node) {
        if child.kind() == "attribute_item" {
            attributes.push(child);
            continue;
        }
        let attributes = std::mem::take(&mut attributes);
        let marks_test = |text: &str| text.ends_with("test]") || text.contains("cfg(test)") || text.contains("::test(");
        let is_test = attributes.iter().any(|&attribute| marks_test(l.source(attribute)));
        if is_test {
            let span = l.span(child);
            l.unit.tests.push(span);
        }
        value = l.nested(child, |l| item(l, child, attributes, is_test));
    }
    value
}

fn item(l: &mut Lower, node: Node, attributes: Vec<Node>, is_test: bool) -> Id {
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    match node.kind() {
        "function_item" | "function_signature_item" => {
            let attributes = attributes.into_iter().map(|attribute| macros::attribute(l, attribute)).collect();
            let function = function(l, node, attributes);
            l.define(name, function, node);
        }
        "const_item" | "static_item" => {
            let value = l.with_members(false, |l| l.part(node, "value"));
            // A test's version of a constant does not replace the real one.
            if !(is_test && l.is_bound(name)) {
                l.define(name, value, node);
            }
        }
        "field_declaration" => {
            let annotations: Vec<Id> =
                attributes.into_iter().map(|attribute| macros::attribute(l, attribute)).collect();
            let (value, declared_type) = (default_of(l, &annotations), l.type_of(node, "type"));
            l.add_field(Field { name: name.into(), value, declared_type, annotations }, span);
        }
        "struct_item" | "enum_item" | "trait_item" | "impl_item" => class(l, node),
        "mod_item" if node.field("body").is_some() => inline_module(l, node, is_test),
        "mod_item" => {
            let module = l.import(&format!("self::{name}"), None, span);
            l.declare(name, module, span);
        }
        "use_declaration" => import(l, node.field("argument"), ""),
        _ => return l.lower(node),
    }
    Id::NOTHING
}

/// It is lowered as a class whose members are its items.
fn inline_module(l: &mut Lower, node: Node, is_test: bool) {
    let (name, span, first) = (l.source_of(node, "name"), l.span(node), Id(l.unit.nodes.len() as u32));
    l.begin_block();
    l.part(node, "body");
    let items = l.end_block_of_items(first);
    // `use module::*` may bring its items in, but never in place of the file's own.
    for (name, &value) in items.iter().filter(|_| !is_test) {
        if !l.is_bound(name) {
            let span = l.unit.span(value);
            l.declare(name, value, span);
        }
    }
    let outer = l.begin_class(name);
    l.class().fields.extend(items.into_iter().map(|(name, id)| Field { name, value: Some(id), ..Field::default() }));
    let module = l.end_class(outer, span);
    l.declare(name, module, span);
}

/// The default that serde or clap gives a field.
fn default_of(l: &mut Lower, attributes: &[Id]) -> Option<Id> {
    let mut entries = attributes.iter().flat_map(|&attribute| l.unit[attribute].entries());
    let entry = entries.find(|entry| entry.key.as_deref().is_some_and(|key| key.starts_with("default")))?.clone();
    if entry.key.as_deref() != Some("default") {
        return Some(entry.value);
    }
    let function = l.unit.text(entry.value)?.to_owned();
    let callee = l.variable(&function, entry.key_span);
    Some(l.call(callee, Vec::new(), entry.key_span))
}

fn class(l: &mut Lower, node: Node) {
    let written = l.source_of(node, if node.kind() == "impl_item" { "type" } else { "name" });
    let name = written.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
    let (base, span) = (l.optional(node, "trait"), l.span(node));
    let outer = l.begin_class(name);
    l.class().bases.extend(base);
    l.class().is_enum |= node.kind() == "enum_item";
    if let Some(body) = node.field("body").filter(|_| node.kind() != "enum_item") {
        l.with_members(true, |l| sequence(l, body));
    }
    let class = l.end_class(outer, span);
    if node.kind() != "impl_item" {
        l.declare(name, class, span);
    }
}

pub fn function(l: &mut Lower, node: Node, attributes: Vec<Id>) -> Id {
    let parameters = children_of(node, "parameters");
    let takes_self = parameters
        .first()
        .is_some_and(|&first| first.kind() == "self_parameter" || l.source(first).starts_with("self:"));
    l.open_function(node, if takes_self { FunctionKind::Method } else { FunctionKind::Free }, attributes);
    for written in
        parameters.into_iter().skip(usize::from(takes_self)).filter(|written| written.kind() != "attribute_item")
    {
        let pattern = written.field("pattern").unwrap_or(written);
        let name = if pattern.kind() == "identifier" { l.source(pattern) } else { "" };
        let (declared_type, span) = (l.type_of(written, "type"), l.span(pattern));
        let value = l.parameter(Parameter { name: name.into(), declared_type, ..Parameter::default() }, span);
        if name.is_empty() {
            bind(l, Some(pattern), value);
        }
    }
    let value = l.with_members(false, |l| l.part(node, "body"));
    l.add_result(value);
    l.end_function()
}

fn import(l: &mut Lower, tree: Option<Node>, prefix: &str) {
    let Some(tree) = tree else { return };
    let span = l.span(tree);
    let joined = |tail: &str| [prefix, tail].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::");
    l.nested(tree, |l| match tree.kind() {
        "use_list" => children(tree).into_iter().for_each(|inner| import(l, Some(inner), prefix)),
        "scoped_use_list" => import(l, child_of_kind(tree, "use_list"), &joined(l.source_of(tree, "path"))),
        "use_wildcard" => {
            let module = joined(l.source(tree).trim_end_matches(['*', ':']));
            let module = l.emit(Expr::Import(module.into()), tree);
            l.unit.wildcards.push(module);
        }
        _ => {
            let alias = tree.field("alias").map(|alias| l.source(alias));
            let path = joined(if alias.is_some() { l.source_of(tree, "path") } else { l.source(tree) });
            let mut names = path.trim_end_matches("::self").split("::");
            let mut name = names.next().unwrap_or_default();
            // An inline module is a class.
            let mut value = if l.has_class(name) { l.variable(name, span) } else { l.import(name, None, span) };
            for next in names {
                (name, value) = (next, l.field(value, next, span));
            }
            l.declare(alias.unwrap_or(name), value, span);
        }
    });
}
