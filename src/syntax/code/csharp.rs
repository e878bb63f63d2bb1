//! C#.

use super::lower::{Lower, Methods};
use super::strings::Quoting;
use super::tree::{Node, child_of_kind, children, children_of};
use crate::ir::{Entry, Expr, Field, FunctionKind, Id, Parameter};

const QUOTING: Quoting = Quoting { own_escape: Some(hex_escape), ..Quoting::ESCAPED };
const METHODS: Methods = Methods {
    push: &["Add", "Append", "AppendLine", "Insert"],
    push_first: &["AddFirst"],
    extend: &["AddRange"],
    contains: &["Contains", "ContainsKey"],
    equals: &["Equals"],
};

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" | "predefined_type" => l.identifier(node),
        "member_access_expression" | "qualified_name" | "conditional_access_expression" => member(l, node),
        "invocation_expression" => {
            let (callee, mut args) = (l.part(node, "function"), arguments(l, node));
            if l.unit[callee].name() == Some("AppendLine") {
                args = vec![Entry::positional(l.printed(&args, "", "\n", l.span(node)))];
            }
            l.invoke(node, callee, args, &METHODS)
        }
        "object_creation_expression" | "implicit_object_creation_expression" => creation(l, node, None),
        "anonymous_object_creation_expression" => anonymous(l, node),
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
            string(l, node)
        }
        "character_literal" => l.quoted(node, QUOTING),
        "integer_literal" | "real_literal" => l.number(node),
        "boolean_literal" => l.emit(Expr::Bool(l.source(node) == "true"), node),
        "this" => l.emit(Expr::This, node),
        "base" => l.emit(Expr::Super, node),
        "element_access_expression" => l.subscript(node, "expression", "subscript"),
        "collection_expression" | "initializer_expression" | "tuple_expression" => l.list(node),
        "spread_element" => l.spread_of(node),
        "binary_expression" => l.binary(node, false),
        "prefix_unary_expression" => l.unary(node),
        "conditional_expression" | "if_statement" => l.conditional(node),
        "assignment_expression" => {
            let (value, target) = (l.part(node, "right"), l.part(node, "left"));
            l.assign_with(l.source_of(node, "operator"), target, value, node)
        }
        "variable_declaration" => {
            for (name, value) in declarators(l, node) {
                l.declare_as(name, value.unwrap_or_default());
            }
            Id::NOTHING
        }
        "block" => l.block(node),
        "switch_statement" => {
            let subject = l.part(node, "value");
            l.switch(node, subject, children_of(node, "body"), |arm| arm.starts_with("default"))
        }
        "switch_expression" => {
            let subject = l.first(node);
            l.switch(node, subject, children(node).split_off(1), |arm| arm.starts_with('_'))
        }
        "foreach_statement" => l.repeat(node, |l| {
            let item = l.element_of(node, "right");
            node.field("left").into_iter().for_each(|name| l.declare_as(name, item));
            l.part(node, "body");
        }),
        "for_statement" | "while_statement" | "do_statement" => l.plain_loop(node),
        "try_statement" => l.attempt(node, |kind| matches!(kind, "block" | "catch_clause")),
        "return_statement" => l.give_back(node),
        "throw_statement" => l.leave(node),
        "continue_statement" => l.skip_turn(),
        "field_declaration" | "property_declaration" => fields(l, node),
        "lambda_expression" | "anonymous_method_expression" => function(l, node, FunctionKind::Free),
        "local_function_statement" | "method_declaration" | "constructor_declaration" => {
            let kind = match node.kind() {
                "local_function_statement" => FunctionKind::Free,
                "method_declaration" => FunctionKind::Method,
                _ => FunctionKind::Constructor,
            };
            let function = function(l, node, kind);
            l.define(l.source_of(node, "name"), function, node);
            Id::NOTHING
        }
        "class_declaration"
        | "struct_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration" => class(l, node),
        "using_directive" => {
            if child_of_kind(node, "static").is_some() {
                let class = l.last(node);
                l.unit.wildcards.push(class);
            }
            Id::NOTHING
        }
        "generic_name" | "postfix_unary_expression" | "nullable_type" | "primary_constructor_base_type" => {
            l.first(node)
        }
        "as_expression" => l.part(node, "left"),
        "compilation_unit"
        | "expression_statement"
        | "parenthesized_expression"
        | "await_expression"
        | "argument"
        | "bracketed_argument_list"
        | "cast_expression"
        | "array_creation_expression"
        | "arrow_expression_clause"
        | "implicit_array_creation_expression"
        | "collection_element"
        | "expression_element"
        | "element_binding_expression" => l.last(node),
        "null_literal" | "attribute_list" | "modifier" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

fn member(l: &mut Lower, node: Node) -> Id {
    let base = node.tokens().next().map(|base| l.lower(base)).unwrap_or_default();
    let written = child_of_kind(node, "member_binding_expression").unwrap_or(node);
    let (name, span) = (l.source_of(written, "name").split('<').next().unwrap_or_default(), l.span(node));
    l.field(base, name, span)
}

fn string(l: &mut Lower, node: Node) -> Id {
    let written = l.source(node).trim_end_matches(['u', 'U', '8']);
    let (prefix, quoted) = written.split_at(written.find('"').unwrap_or(0));
    let quotes = quoted.bytes().take_while(|&byte| byte == b'"').count();
    let is_raw = quotes >= 3 && !prefix.contains('@');
    let quotes = if is_raw { quotes } else { 1 };
    let mut content =
        l.range(node).start + prefix.len() + quotes..(l.range(node).start + written.len()).saturating_sub(quotes);
    let mut quoting = match (prefix.contains('@'), prefix.contains('$')) {
        _ if is_raw => Quoting::RAW,
        (true, interpolated) => Quoting { doubled: if interpolated { "\"{}" } else { "\"" }, ..Quoting::RAW },
        (false, interpolated) => Quoting { doubled: if interpolated { "{}" } else { "" }, ..QUOTING },
    };
    // The first and last lines of a raw string hold only its quotes, and the last sets the margin.
    let text = l.code.get(content.clone()).unwrap_or_default();
    if let (true, Some(first), Some(last)) = (is_raw, text.find('\n'), text.rfind('\n')) {
        quoting.margin = crate::source::indent_of(&text[last + 1..]);
        content = content.start + first + 1..content.start + last;
    }
    let holes = children(node).into_iter().filter(|piece| piece.kind() == "interpolation");
    let holes = holes.map(|hole| {
        let value = children(hole).into_iter().find(|inner| !inner.kind().starts_with("interpolation_"));
        (l.range(hole), value.map(|value| l.lower(value)).unwrap_or_default())
    });
    let holes = holes.collect();
    l.string(node, content, holes, quoting)
}

fn arguments(l: &mut Lower, node: Node) -> Vec<Entry> {
    let list = children(node).into_iter().find(|child| child.kind().ends_with("argument_list"));
    let entry = |arg: Node| {
        let value = children(arg).pop().map(|value| l.lower(value)).unwrap_or_default();
        arg.field("name").map_or(Entry::positional(value), |name| l.keyed(name, value))
    };
    list.map(children).unwrap_or_default().into_iter().map(entry).collect()
}

/// `new`, whose type may be left to the declaration around it.
fn creation(l: &mut Lower, node: Node, declared: Option<Node>) -> Id {
    let callee = node.field("type").or(declared).map(|written| l.lower(written)).unwrap_or_default();
    let mut args = arguments(l, node);
    let mut items = Vec::new();
    let mut is_table = false;
    for item in child_of_kind(node, "initializer_expression").map(children).unwrap_or_default() {
        match (item.kind(), &children(item)[..]) {
            ("assignment_expression", &[key, value]) if key.kind() == "identifier" => {
                let value = l.lower(value);
                args.push(l.keyed(key, value));
            }
            ("assignment_expression" | "initializer_expression", &[key, value]) => {
                let (key, value) = (l.lower(key), l.lower(value));
                args.push(l.entry(key, value));
                is_table = true;
            }
            _ => items.push(l.lower(item)),
        }
    }
    if is_table {
        return l.emit(Expr::Record { class: None, entries: args.into() }, node);
    }
    if items.is_empty() { l.invoke(node, callee, args, &METHODS) } else { l.emit(Expr::List(items), node) }
}

fn anonymous(l: &mut Lower, node: Node) -> Id {
    let tokens: Vec<Node> = node.tokens().collect();
    let mut entries = Vec::new();
    for member in tokens.split(|token| matches!(token.kind(), "," | "{" | "}")).skip(1) {
        if let (Some(&first), Some(&last)) = (member.first(), member.last()) {
            let value = l.lower(last);
            entries.push(if first == last { l.entry(value, value) } else { l.keyed(first, value) });
        }
    }
    l.emit(Expr::Record { class: None, entries: entries.into() }, node)
}

fn initial_value(l: &mut Lower, value: Node, declaration: Node) -> Id {
    match value.kind() {
        "implicit_object_creation_expression" => creation(l, value, declaration.field("type")),
        _ => l.lower(value),
    }
}

fn declarators<'t>(l: &mut Lower, node: Node<'t>) -> Vec<(Node<'t>, Option<Id>)> {
    let declarators = children(node).into_iter().filter(|child| child.kind() == "variable_declarator");
    let pieces = declarators.map(children).filter(|pieces| !pieces.is_empty());
    pieces.map(|pieces| (pieces[0], pieces[1..].last().map(|&value| initial_value(l, value, node)))).collect()
}

fn attributes(l: &mut Lower, node: Node) -> Vec<Id> {
    let lists = children(node).into_iter().filter(|child| child.kind() == "attribute_list");
    let attribute = |attribute: Node| {
        let (callee, args) = (l.part(attribute, "name"), arguments(l, attribute));
        l.invoke(attribute, callee, args, &METHODS)
    };
    lists.flat_map(children).map(attribute).collect()
}

fn fields(l: &mut Lower, node: Node) -> Id {
    let annotations = attributes(l, node);
    let declaration = child_of_kind(node, "variable_declaration").unwrap_or(node);
    let fields = l.with_members(false, |l| match node.field("name") {
        Some(name) => {
            let getter = children_of(node, "accessors").into_iter().find(|accessor| accessor.field("body").is_some());
            let value = node.field("value").map(|value| initial_value(l, value, node));
            vec![(name, value.or_else(|| getter.map(|getter| function(l, getter, FunctionKind::Getter))))]
        }
        None => declarators(l, declaration),
    });
    for (name, value) in fields {
        let (declared_type, span) = (l.type_of(declaration, "type"), l.span(name));
        let field = Field { name: l.source(name).into(), value, declared_type, annotations: annotations.clone() };
        l.add_field(field, span);
    }
    Id::NOTHING
}

fn parameters(l: &mut Lower, list: Option<Node>) -> Vec<(String, Id)> {
    let written =
        list.map_or(Vec::new(), |list| if list.kind() == "parameter_list" { children(list) } else { vec![list] });
    let parameter = |written: Node| {
        let name = written.field("name").unwrap_or(written);
        let default =
            children(written).pop().filter(|&last| last.start_byte() > name.start_byte()).map(|last| l.lower(last));
        let (annotations, declared_type) = (attributes(l, written), l.type_of(written, "type"));
        let (name, span) = (l.source(name), l.span(name));
        let parameter = Parameter { name: name.into(), declared_type, default, annotations, ..Parameter::default() };
        (name.to_owned(), l.parameter(parameter, span))
    };
    written.into_iter().map(parameter).collect()
}

fn function(l: &mut Lower, node: Node, kind: FunctionKind) -> Id {
    let (annotations, name, span) = (attributes(l, node), l.source_of(node, "name"), l.span(node));
    l.begin_function(name, kind, span);
    l.function().annotations = annotations;
    l.function().result_type = l.type_of(node, "returns");
    parameters(l, node.field("parameters"));
    if let Some(initializer) = child_of_kind(node, "constructor_initializer") {
        let (base, args) = (l.emit(Expr::Super, initializer), arguments(l, initializer));
        l.invoke(initializer, base, args, &METHODS);
    }
    if let Some(body) = node.field("body").or(child_of_kind(node, "block")) {
        let value = l.with_members(false, |l| l.lower(body));
        if body.kind() != "block" {
            l.add_result(value);
        }
    }
    l.end_function()
}

fn class(l: &mut Lower, node: Node) -> Id {
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    let written_bases = child_of_kind(node, "base_list");
    let bases =
        written_bases.map(children).unwrap_or_default().into_iter().filter(|base| base.kind() != "argument_list");
    let (bases, annotations) = (l.each(bases.collect()), attributes(l, node));
    let outer = l.begin_class(name);
    l.class().bases.extend(bases);
    l.class().annotations.extend(annotations);
    l.class().is_enum = node.kind() == "enum_declaration";
    // The parameters of a primary constructor are fields too.
    if let Some(list) = child_of_kind(node, "parameter_list") {
        l.begin_function(name, FunctionKind::Constructor, span);
        for ((name, value), written) in parameters(l, Some(list)).into_iter().zip(children(list)) {
            let this = l.emit(Expr::This, written);
            let target = l.field(this, &name, span);
            l.assign(target, value);
            let field = Field { name: name.into(), declared_type: l.type_of(written, "type"), ..Field::default() };
            l.add_field(field, span);
        }
        if let Some(bases) = written_bases {
            let (base, args) = (
                l.emit(Expr::Super, bases),
                arguments(l, child_of_kind(bases, "primary_constructor_base_type").unwrap_or(bases)),
            );
            l.invoke(bases, base, args, &METHODS);
        }
        let constructor = l.end_function();
        l.add_member(name, constructor, span);
    }
    l.with_members(true, |l| l.each(children_of(node, "body")));
    let class = l.end_class(outer, span);
    l.define(name, class, node);
    Id::NOTHING
}

/// `\x` takes up to four digits.
fn hex_escape(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("\\x")?;
    let digits = &rest[..rest.bytes().take(4).take_while(u8::is_ascii_hexdigit).count()];
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, digits.len() + 2))
}
