//! Java.

use super::lower::{Lower, Methods};
use super::strings::Quoting;
use super::tree::{Node, all_in, child_of_kind, children, children_of};
use crate::ir::{Entry, Expr, Field, FunctionKind, Id, Parameter, ParameterKind};
use crate::syntax::language::accessed_field;

const QUOTING: Quoting =
    Quoting { own_escape: Some(|text| text.starts_with("\\s").then_some((' ', 2))), ..Quoting::ESCAPED };
const METHODS: Methods = Methods {
    push: &["append", "add", "addLast"],
    push_first: &["addFirst"],
    extend: &["addAll"],
    contains: &["contains", "containsKey"],
    equals: &["equals", "equalsIgnoreCase"],
};

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" | "type_identifier" => l.identifier(node),
        "field_access" => l.member(node, "object", "field"),
        "scoped_identifier" => l.member(node, "scope", "name"),
        "scoped_type_identifier" | "method_reference" => match children(node)[..] {
            [base, .., name] => {
                let (base, name, span) = (l.lower(base), l.source(name), l.span(node));
                l.field(base, name, span)
            }
            _ => Id::NOTHING,
        },
        "method_invocation" => call(l, node),
        "object_creation_expression" | "explicit_constructor_invocation" => creation(l, node),
        "string_literal" if l.source(node).starts_with("\"\"\"") => text_block(l, node),
        "string_literal" | "character_literal" => l.quoted(node, QUOTING),
        "decimal_integer_literal" | "decimal_floating_point_literal" => l.number(node),
        "true" | "false" => l.emit(Expr::Bool(node.kind() == "true"), node),
        "this" => l.emit(Expr::This, node),
        "super" => l.emit(Expr::Super, node),
        "array_access" => l.subscript(node, "array", "index"),
        "array_initializer" | "element_value_array_initializer" => l.list(node),
        "binary_expression" => l.binary(node, false),
        "unary_expression" => l.unary(node),
        "ternary_expression" | "if_statement" => l.conditional(node),
        "assignment_expression" => {
            let (value, target) = (l.part(node, "right"), l.part(node, "left"));
            l.assign_with(l.source_of(node, "operator"), target, value, node)
        }
        "variable_declarator" | "resource" => {
            let value = l.part(node, "value");
            node.field("name").into_iter().for_each(|name| l.declare_as(name, value));
            Id::NOTHING
        }
        "block" | "constructor_body" => l.block(node),
        "switch_expression" => {
            let subject = l.part(node, "condition");
            l.switch(node, subject, children_of(node, "body"), |arm| arm.starts_with("default"))
        }
        "enhanced_for_statement" => l.repeat(node, |l| {
            let item = l.element_of(node, "value");
            node.field("name").into_iter().for_each(|name| l.declare_as(name, item));
            l.part(node, "body");
        }),
        "for_statement" | "while_statement" | "do_statement" => l.plain_loop(node),
        "try_statement" | "try_with_resources_statement" => {
            l.attempt(node, |kind| matches!(kind, "block" | "catch_clause"))
        }
        "return_statement" => l.give_back(node),
        "throw_statement" => l.leave(node),
        "continue_statement" => l.skip_turn(),
        "annotation" | "marker_annotation" => annotation(l, node),
        "field_declaration" | "constant_declaration" => fields(l, node),
        "lambda_expression" => function(l, node, FunctionKind::Free),
        "method_declaration" | "constructor_declaration" => {
            let kind =
                if node.kind() == "method_declaration" { FunctionKind::Method } else { FunctionKind::Constructor };
            let (method, name, span) = (function(l, node, kind), l.source_of(node, "name"), l.span(node));
            l.add_member(name, method, span);
            Id::NOTHING
        }
        "enum_constant" => {
            let (this, args) = (l.emit(Expr::This, node), l.positional(children_of(node, "arguments")));
            let (value, name, span) = (l.invoke(node, this, args, &METHODS), l.source_of(node, "name"), l.span(node));
            l.add_member(name, value, span);
            Id::NOTHING
        }
        "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration" => class(l, node),
        "import_declaration" => import(l, node),
        "generic_type" => l.first(node),
        "program"
        | "expression_statement"
        | "parenthesized_expression"
        | "cast_expression"
        | "yield_statement"
        | "array_creation_expression"
        | "class_literal" => l.last(node),
        "null_literal" | "package_declaration" | "modifiers" | "switch_label" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

/// The margin of a text block is set by its lines and by its closing quotes.
fn text_block(l: &mut Lower, node: Node) -> Id {
    let written = l.source(node);
    let lines = written.split_once('\n').map_or("", |(_, lines)| lines);
    let quoting = Quoting { margin: crate::source::common_margin(lines), ..QUOTING };
    l.string(node, l.range(node).end - lines.len()..l.range(node).end.saturating_sub(3), Vec::new(), quoting)
}

fn call(l: &mut Lower, node: Node) -> Id {
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    let receiver = l.optional(node, "object");
    let args = l.positional(children_of(node, "arguments"));
    if name == "of" && l.source_of(node, "object").ends_with("Map") {
        let entries = args.as_chunks().0.iter().map(|[key, value]| l.entry(key.value, value.value)).collect();
        return l.record(entries, span);
    }
    let callee = match receiver {
        Some(base) => l.field(base, name, span),
        None => l.add(Expr::Variable { name: name.into(), value: None }, span),
    };
    let entry = match (name, &args[..], accessed_field(name, "set")) {
        ("put" | "putIfAbsent" | "addProperty" | "set", [key, value], _) => Some(l.entry(key.value, value.value)),
        (_, [value], Some(field)) => Some(Entry::keyed(&field, span, value.value)),
        _ => None,
    };
    let call = l.invoke(node, callee, args, &METHODS);
    let Some(entry) = entry else { return call };
    match receiver {
        Some(base) if l.unit[base].name().is_some() => {
            let target = l.field(base, entry.key.as_deref().unwrap_or_default(), span);
            l.assign(target, entry.value);
            base
        }
        // A chain of setters, or the setters of a double-brace initializer.
        _ => {
            let base = receiver.unwrap_or_else(|| l.variable(INITIALIZED, span));
            let entries = vec![l.spread(base), entry];
            let record = l.record(entries, span);
            if receiver.is_none() && l.is_bound(INITIALIZED) {
                l.assign(base, record);
            }
            record
        }
    }
}

/// The variable that stands for the object inside its double-brace initializer.
const INITIALIZED: &str = "new";

fn creation(l: &mut Lower, node: Node) -> Id {
    let callee = l.optional(node, "type").unwrap_or_else(|| l.part(node, "constructor"));
    let args = l.positional(children_of(node, "arguments"));
    let (object, span) = (l.invoke(node, callee, args, &METHODS), l.span(node));
    let Some(body) = child_of_kind(node, "class_body") else { return object };
    l.begin_block();
    l.declare(INITIALIZED, object, span);
    l.last(body);
    let object = l.variable(INITIALIZED, span);
    l.end_block();
    object
}

fn annotation(l: &mut Lower, node: Node) -> Id {
    let callee = l.part(node, "name");
    let entry = |arg: Node| match arg.field("key") {
        Some(key) => {
            let value = l.part(arg, "value");
            l.keyed(key, value)
        }
        None => Entry::positional(l.lower(arg)),
    };
    let args = children_of(node, "arguments").into_iter().map(entry).collect();
    l.invoke(node, callee, args, &METHODS)
}

fn annotations(l: &mut Lower, node: Node) -> Vec<Id> {
    let modifiers = child_of_kind(node, "modifiers").map(children).unwrap_or_default();
    l.each(modifiers)
}

/// What `@Value` injects: a resource, or a setting with its default.
fn injected(l: &mut Lower, annotations: &[Id]) -> Option<Id> {
    let (text, literal) = annotations.iter().find_map(|&annotation| match &l.unit[annotation] {
        Expr::Call { callee, args } if l.unit[*callee].name() == Some("Value") => match &l.unit[args.first()?.value] {
            Expr::Text(literal) => Some((args[0].value, literal.clone())),
            _ => None,
        },
        _ => None,
    })?;
    let span = l.unit.span(text);
    let Some(inner) = literal.text().strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else {
        return Some(l.add(Expr::Load(text), span));
    };
    let (key, default) = inner.split_once(':').unwrap_or((inner, ""));
    let setting = l.add(Expr::Setting(key.into()), span);
    let end = literal.text().len() - 1;
    let default = l.text(literal.slice(end - default.len()..end), span);
    Some(l.choice(vec![setting, default], span))
}

fn fields(l: &mut Lower, node: Node) -> Id {
    let annotations = annotations(l, node);
    for declarator in all_in(node, "declarator") {
        let value = l.optional(declarator, "value").or_else(|| injected(l, &annotations));
        let (name, declared_type, span) =
            (l.source_of(declarator, "name").into(), l.type_of(node, "type"), l.span(declarator));
        l.add_field(Field { name, value, declared_type, annotations: annotations.clone() }, span);
    }
    Id::NOTHING
}

fn function(l: &mut Lower, node: Node, kind: FunctionKind) -> Id {
    let (annotations, name, span) = (annotations(l, node), l.source_of(node, "name"), l.span(node));
    l.begin_function(name, kind, span);
    l.function().annotations = annotations;
    l.function().result_type = l.type_of(node, "type");
    let parameters = node.field("parameters");
    for written in
        parameters.map_or(Vec::new(), |list| if list.kind() == "identifier" { vec![list] } else { children(list) })
    {
        let annotations = self::annotations(l, written);
        let rest = child_of_kind(written, "variable_declarator");
        let name = rest.unwrap_or(written).field("name").unwrap_or(written);
        let kind = if rest.is_some() { ParameterKind::RestPositional } else { ParameterKind::Single };
        let (default, declared_type) = (injected(l, &annotations), l.type_of(written, "type"));
        let (name, span) = (l.source(name).into(), l.span(name));
        l.parameter(Parameter { name, declared_type, default, annotations, kind, id: Id::NOTHING }, span);
    }
    let value = l.part(node, "body");
    if node.field("body").is_some_and(|body| !matches!(body.kind(), "block" | "constructor_body")) {
        l.add_result(value);
    }
    l.end_function()
}

fn class(l: &mut Lower, node: Node) -> Id {
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    let clauses = children(node)
        .into_iter()
        .filter(|child| child.kind() == "superclass" || child.kind().ends_with("_interfaces"));
    let bases = clauses.flat_map(|clause| children(child_of_kind(clause, "type_list").unwrap_or(clause))).collect();
    let (bases, annotations) = (l.each(bases), annotations(l, node));
    let outer = l.begin_class(name);
    l.class().bases = bases;
    l.class().annotations = annotations;
    l.class().is_enum = node.kind() == "enum_declaration";
    for component in children_of(node, "parameters") {
        let (name, declared_type) = (l.source_of(component, "name").into(), l.type_of(component, "type"));
        let annotations = self::annotations(l, component);
        l.add_field(Field { name, value: None, declared_type, annotations }, span);
    }
    l.each(children_of(node, "body"));
    let class = l.end_class(outer, span);
    l.declare(name, class, span);
    if outer.is_some() {
        l.add_member(name, class, span);
    }
    Id::NOTHING
}

fn import(l: &mut Lower, node: Node) -> Id {
    let Some(path) = child_of_kind(node, "scoped_identifier") else { return Id::NOTHING };
    let span = l.span(node);
    let is_wildcard = child_of_kind(node, "asterisk").is_some();
    // The file is named after the first capitalised segment; what follows are its members.
    let names: Vec<&str> = l.source(path).split('.').collect();
    let Some(class) = names.iter().position(|name| name.starts_with(char::is_uppercase)) else { return Id::NOTHING };
    let module = l.import(&names[..=class].join("."), None, span);
    let value = names[class..].iter().fold(module, |base, name| l.field(base, name, span));
    if is_wildcard {
        l.unit.wildcards.push(value);
    } else {
        l.declare(names[names.len() - 1], value, span);
    }
    Id::NOTHING
}
