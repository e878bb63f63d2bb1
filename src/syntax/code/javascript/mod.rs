//! JavaScript and TypeScript, with JSX.

mod definitions;
mod exports;
pub(super) mod imports;

use super::lower::{Lower, Methods};
use super::strings::Quoting;
use super::tree::{Node, all_in, children, children_of};
use crate::ir::{Entry, Expr, Id};

pub const METHODS: Methods = Methods {
    push: &["push"],
    push_first: &["unshift"],
    extend: &[],
    contains: &["includes", "has", "hasOwnProperty"],
    equals: &[],
};

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => l.dotted_name(l.span(node), Some("this")),
        "member_expression" => l.member(node, "object", "property"),
        "call_expression" => call(l, node),
        "new_expression" => {
            let (callee, args) = (l.part(node, "constructor"), l.positional(children_of(node, "arguments")));
            map_of_pairs(l, node, &args).unwrap_or_else(|| l.invoke(node, callee, args, &METHODS))
        }
        "string" => l.quoted(node, Quoting::ESCAPED),
        "template_string" => template(l, node, Quoting::ESCAPED),
        "number" => l.number(node),
        "true" | "false" => l.emit(Expr::Bool(node.kind() == "true"), node),
        "this" => l.emit(Expr::This, node),
        "super" => l.emit(Expr::Super, node),
        "subscript_expression" => l.subscript(node, "object", "index"),
        "array" => l.list(node),
        "spread_element" => l.spread_of(node),
        "object" => object(l, node),
        "binary_expression" => l.binary(node, true),
        "unary_expression" => l.unary(node),
        "ternary_expression" | "if_statement" => l.conditional(node),
        "assignment_expression" | "augmented_assignment_expression" => assignment(l, node),
        "variable_declarator" => {
            let value = l.part(node, "value");
            bind(l, node.field("name"), value);
            value
        }
        "variable_declaration" => {
            let blocks = l.suspend_blocks();
            let value = l.last(node);
            l.resume_blocks(blocks);
            value
        }
        "statement_block" => l.block(node),
        "switch_statement" => {
            let subject = l.part(node, "value");
            l.switch(node, subject, children_of(node, "body"), |arm| arm.starts_with("default"))
        }
        "for_in_statement" => l.repeat(node, |l| {
            let item = l.element_of(node, "right");
            l.begin_block();
            bind(l, node.field("left"), item);
            l.part(node, "body");
            l.end_block();
        }),
        "for_statement" | "while_statement" | "do_statement" => l.plain_loop(node),
        "try_statement" => l.attempt(node, |kind| matches!(kind, "statement_block" | "catch_clause")),
        "return_statement" => l.give_back(node),
        "yield_expression" => l.produce(node),
        "throw_statement" => l.leave(node),
        "continue_statement" => l.skip_turn(),
        "arrow_function" | "function_expression" | "generator_function" => definitions::function(l, node, Vec::new()),
        "function_declaration" | "generator_function_declaration" => {
            let function = definitions::function(l, node, Vec::new());
            bind(l, node.field("name"), function);
            function
        }
        "class" | "class_declaration" | "abstract_class_declaration" => definitions::class(l, node),
        "enum_declaration" => definitions::enumeration(l, node),
        "import_statement" | "debugger_statement" => imports::lower(l, l.span(node)),
        "export_statement" => exports::export(l, node),
        "jsx_opening_element" | "jsx_self_closing_element" => element(l, node),
        "program" => program(l, node),
        "as_expression" | "satisfies_expression" | "non_null_expression" | "computed_property_name" => l.first(node),
        "expression_statement"
        | "parenthesized_expression"
        | "await_expression"
        | "sequence_expression"
        | "lexical_declaration"
        | "else_clause"
        | "jsx_expression"
        | "decorator"
        | "type_assertion" => l.last(node),
        "null"
        | "undefined"
        | "regex"
        | "jsx_text"
        | "jsx_closing_element"
        | "interface_declaration"
        | "type_alias_declaration"
        | "ambient_declaration"
        | "type_annotation"
        | "type_arguments" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

fn program(l: &mut Lower, node: Node) -> Id {
    let values = l.each(children(node));
    let directives = values.into_iter().take_while(|&value| matches!(l.unit[value], Expr::Text(_)));
    l.unit.directives = directives.collect();
    Id::NOTHING
}

/// `new Map([[key, value], …])`, as a record.
fn map_of_pairs(l: &mut Lower, node: Node, args: &[Entry]) -> Option<Id> {
    let items = |id: Id| if let Expr::List(items) = &l.unit[id] { Some(items) } else { None };
    let pairs = items(args.first().filter(|_| l.source_of(node, "constructor") == "Map")?.value)?;
    let entry = |&pair: &Id| items(pair)?.first_chunk().map(|&[key, value]| l.entry(key, value));
    let (entries, span) = (pairs.iter().map(entry).collect::<Option<_>>()?, l.span(node));
    Some(l.record(entries, span))
}

fn template(l: &mut Lower, node: Node, quoting: Quoting) -> Id {
    let holes = children(node).into_iter().filter(|piece| piece.kind() == "template_substitution");
    let holes = holes.map(|hole| (l.range(hole), l.first(hole))).collect();
    l.string(node, l.inside(node), holes, quoting)
}

fn call(l: &mut Lower, node: Node) -> Id {
    let name = l.source_of(node, "function");
    if let Some(text) = node.field("arguments").filter(|args| args.kind() == "template_string") {
        return tagged_template(l, node, name, text);
    }
    let (callee, args) = (l.part(node, "function"), l.positional(children_of(node, "arguments")));
    match (name, args.first().and_then(|arg| l.unit.text(arg.value))) {
        ("require" | "import", Some(module)) => l.emit(Expr::Import(module.into()), node),
        _ => l.invoke(node, callee, args, &METHODS),
    }
}

/// A tag is a call with the filled text as its argument.
fn tagged_template(l: &mut Lower, node: Node, tag: &str, text: Node) -> Id {
    if tag == "String.raw" {
        return template(l, text, Quoting::RAW);
    }
    let callee = l.part(node, "function");
    // Such tags take the indentation off before the values go in.
    let dedents = tag.to_ascii_lowercase().contains("dent");
    let lines = l.source(text).trim_end_matches('`').split_once('\n').map_or("", |(_, lines)| lines);
    let margin = if dedents { crate::source::common_margin(lines) } else { 0 };
    let text = template(l, text, Quoting { margin, ..Quoting::ESCAPED });
    // Query tags send their values as bound parameters, so the text alone is no query.
    let is_query = tag.to_ascii_lowercase().contains("sql") || tag.contains('$');
    if is_query {
        l.emit(Expr::Unknown(vec![text]), node)
    } else {
        l.invoke(node, callee, vec![Entry::positional(text)], &METHODS)
    }
}

fn object(l: &mut Lower, node: Node) -> Id {
    let entry = |child: Node| match (child.kind(), child.field("key").or(child.field("name"))) {
        ("pair", Some(key)) if key.kind() == "property_identifier" => {
            let value = l.part(child, "value");
            let name = l.source(key);
            l.name_function(value, name);
            l.keyed(key, value)
        }
        ("pair", _) => {
            let (key, value) = (l.part(child, "key"), l.part(child, "value"));
            l.entry(key, value)
        }
        ("method_definition", Some(name)) => {
            let value = definitions::function(l, child, Vec::new());
            l.keyed(name, value)
        }
        ("shorthand_property_identifier", _) => {
            let value = l.lower(child);
            l.keyed(child, value)
        }
        _ => Entry::positional(l.lower(child)),
    };
    let entries = children(node).into_iter().map(entry).collect();
    l.emit(Expr::Record { class: None, entries }, node)
}

/// A JSX element is a call of its component with a record of its attributes.
fn element(l: &mut Lower, node: Node) -> Id {
    let callee = l.part(node, "name");
    let entry = |attribute: Node| match children(attribute)[..] {
        [name, value] => {
            let value = if value.kind() == "string" { l.quoted(value, Quoting::RAW) } else { l.lower(value) };
            l.keyed(name, value)
        }
        _ => Entry::positional(l.last(attribute)),
    };
    let entries = all_in(node, "attribute").into_iter().map(entry).collect();
    let props = l.emit(Expr::Record { class: None, entries }, node);
    l.invoke(node, callee, vec![Entry::positional(props)], &METHODS)
}

fn assignment(l: &mut Lower, node: Node) -> Id {
    let value = l.part(node, "right");
    let Some(left) = node.field("left") else { return value };
    if left.kind().ends_with("_pattern") {
        bind(l, Some(left), value);
    } else if !exports::assign_export(l, left, value) {
        let target = l.lower(left);
        let operator = node.field("operator").map_or("=", |operator| l.source(operator));
        return l.assign_with(operator, target, value, node);
    }
    value
}

/// Declares the names of a pattern.
fn bind(l: &mut Lower, pattern: Option<Node>, value: Id) {
    let Some(pattern) = pattern else { return };
    let span = l.span(pattern);
    l.nested(pattern, |l| match pattern.kind() {
        "identifier" if l.source(pattern).contains('.') => {}
        "identifier" | "type_identifier" | "shorthand_property_identifier_pattern" => l.declare_as(pattern, value),
        "assignment_pattern" | "object_assignment_pattern" => {
            let default = l.part(pattern, "right");
            let value = l.choice(vec![value, default], span);
            bind(l, pattern.field("left"), value);
        }
        "rest_pattern" => bind(l, pattern.operands().next(), value),
        "array_pattern" => {
            // A place may be left empty, as in `[, second]`.
            let tokens: Vec<Node> = pattern.tokens().filter(|token| !matches!(token.kind(), "[" | "]")).collect();
            for (position, place) in tokens.split(|token| token.kind() == ",").enumerate() {
                let &[inner] = place else { continue };
                let item = l.item(value, position, span);
                bind(l, Some(inner), item);
            }
        }
        "object_pattern" => {
            for inner in children(pattern) {
                let key = inner.field("key").or(inner.field("left")).unwrap_or(inner);
                let (name, span) = (l.source(key).trim_matches(['"', '\'']), l.span(inner));
                let field = if inner.kind() == "rest_pattern" { value } else { l.field(value, name, span) };
                bind(l, inner.field("value").or(Some(inner)), field);
            }
        }
        _ => {}
    });
}
