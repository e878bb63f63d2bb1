//! Rust.

mod items;
mod macros;

use super::lower::{Lower, Methods};
use super::strings::{Backslashes, Quoting};
use super::tree::{Node, child_of_kind, children, children_of};
use crate::ir::{Entry, Expr, Id};

pub const METHODS: Methods = Methods {
    push: &["push", "push_str", "push_back", "insert_str"],
    push_first: &["push_front"],
    extend: &["extend", "extend_from_slice"],
    contains: &["contains", "contains_key"],
    equals: &[],
};

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" | "type_identifier" => name(l, node),
        "self" => l.emit(Expr::This, node),
        "crate" | "super" => l.emit(Expr::Import(l.source(node).into()), node),
        "scoped_identifier" | "scoped_type_identifier" if l.source_of(node, "path") == "self" => {
            let (member, span) = (l.source_of(node, "name"), l.span(node));
            l.import("self", Some(member), span)
        }
        "scoped_identifier" | "scoped_type_identifier" => l.member(node, "path", "name"),
        "field_expression" => l.member(node, "value", "field"),
        "call_expression" => {
            let (callee, args) = (l.part(node, "function"), l.positional(children_of(node, "arguments")));
            l.invoke(node, callee, args, &METHODS)
        }
        "macro_invocation" => macros::invocation(l, node),
        "string_literal" | "raw_string_literal" | "char_literal" => string(l, node, false),
        "integer_literal" | "float_literal" => l.number(node),
        "boolean_literal" => l.emit(Expr::Bool(l.source(node) == "true"), node),
        "array_expression" | "tuple_expression" => l.list(node),
        "index_expression" => match l.each(children(node))[..] {
            [base, key] => {
                let span = l.span(node);
                l.index(base, key, span)
            }
            _ => Id::NOTHING,
        },
        "struct_expression" => structure(l, node),
        "binary_expression" => l.binary(node, false),
        "unary_expression" => l.unary(node),
        "assignment_expression" | "compound_assignment_expr" => {
            let (value, target) = (l.part(node, "right"), l.part(node, "left"));
            let operator = node.field("operator").map_or("=", |operator| l.source(operator));
            l.assign_with(operator, target, value, node);
            Id::NOTHING
        }
        "let_declaration" | "let_condition" => {
            let value = l.part(node, "value");
            if let Some(otherwise) = node.field("alternative") {
                l.perhaps(node, otherwise);
            }
            bind(l, node.field("pattern"), value);
            Id::NOTHING
        }
        "if_expression" => l.conditional(node),
        "match_expression" => matching(l, node),
        "for_expression" => l.repeat(node, |l| {
            let item = l.element_of(node, "value");
            bind(l, node.field("pattern"), item);
            l.part(node, "body");
        }),
        "while_expression" | "loop_expression" => l.plain_loop(node),
        "return_expression" => l.give_back(node),
        "continue_expression" => l.skip_turn(),
        "block" => {
            l.begin_block();
            let value = items::sequence(l, node);
            l.end_block();
            value
        }
        "source_file" | "declaration_list" => items::sequence(l, node),
        "expression_statement" => {
            let value = l.first(node);
            if l.source(node).ends_with(';') { Id::NOTHING } else { value }
        }
        "closure_expression" => items::function(l, node, Vec::new()),
        "generic_function"
        | "generic_type"
        | "generic_type_with_turbofish"
        | "type_cast_expression"
        | "try_expression"
        | "await_expression" => l.first(node),
        "reference_expression" | "parenthesized_expression" | "else_clause" | "async_block" | "unsafe_block" => {
            l.last(node)
        }
        "macro_definition" | "type_item" | "inner_attribute_item" | "attribute_item" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

fn name(l: &mut Lower, node: Node) -> Id {
    match l.source(node) {
        "Self" => l.emit(Expr::This, node),
        "None" => Id::NOTHING,
        _ => l.identifier(node),
    }
}

/// With `dedent`, the literal is read as `indoc!` reads it.
fn string(l: &mut Lower, node: Node, dedent: bool) -> Id {
    let written = l.source(node);
    let (Some(open), Some(close)) = (written.find(['"', '\'']), written.rfind(['"', '\''])) else { return Id::NOTHING };
    let content = written.get(open + 1..close).unwrap_or_default();
    let backslashes =
        if node.kind() == "raw_string_literal" { Backslashes::Plain } else { Backslashes::EscapeAndJoinLines };
    let lines = content.split_once('\n').filter(|_| dedent).map_or("", |(_, lines)| lines);
    let quoting = Quoting { backslashes, margin: crate::source::common_margin(lines), ..Quoting::RAW };
    let skipped = usize::from(dedent && content.starts_with('\n'));
    l.string(node, l.range(node).start + open + 1 + skipped..l.range(node).start + close, Vec::new(), quoting)
}

fn structure(l: &mut Lower, node: Node) -> Id {
    let class = l.optional(node, "name");
    let mut entries: Vec<Entry> = Vec::new();
    for field in children_of(node, "body") {
        let value = l.last(field);
        match field.kind() {
            "base_field_initializer" => entries.insert(0, l.spread(value)),
            _ => entries.push(l.keyed(field.field("field").unwrap_or(field), value)),
        }
    }
    l.emit(Expr::Record { class, entries: entries.into() }, node)
}

fn matching(l: &mut Lower, node: Node) -> Id {
    let subject = l.part(node, "value");
    // In `match name.as_str()`, it is `name` that an arm pins down.
    let pinned = match &l.unit[subject] {
        Expr::Call { callee, args } if args.is_empty() => match l.unit[*callee] {
            Expr::Field { base, .. } => base,
            _ => subject,
        },
        _ => subject,
    };
    l.arms(node, children_of(node, "body"), true, |l, arm| {
        l.begin_block();
        if l.source_of(arm, "pattern").starts_with('"') {
            l.narrow(pinned);
        }
        bind(l, children_of(arm, "pattern").first().copied(), subject);
        let value = l.part(arm, "value");
        l.end_block();
        value
    })
}

/// Declares the names of a pattern. A variant such as `Some` is taken to be its content.
fn bind(l: &mut Lower, pattern: Option<Node>, value: Id) {
    let Some(pattern) = pattern else { return };
    let span = l.span(pattern);
    l.nested(pattern, |l| match pattern.kind() {
        "identifier" | "shorthand_field_identifier" if l.source(pattern) != "None" => l.declare_as(pattern, value),
        "tuple_pattern" | "slice_pattern" => {
            for (position, inner) in children(pattern).into_iter().enumerate() {
                let item = l.item(value, position, span);
                bind(l, Some(inner), item);
            }
        }
        "field_pattern" => {
            let name = l.source_of(pattern, "name");
            let field = l.field(value, name, span);
            bind(l, pattern.field("pattern").or(child_of_kind(pattern, "shorthand_field_identifier")), field);
        }
        "tuple_struct_pattern" | "struct_pattern" => {
            let value = if l.source(pattern).starts_with("Err(") { Id::NOTHING } else { value };
            children(pattern).into_iter().skip(1).for_each(|inner| bind(l, Some(inner), value));
        }
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern" => {
            children(pattern).into_iter().for_each(|inner| bind(l, Some(inner), value));
        }
        _ => {}
    });
}
