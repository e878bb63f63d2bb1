//! Go.

use super::lower::{Lower, Methods};
use super::strings::Quoting;
use super::tree::{Node, all_in, child_of_kind, children, children_of};
use crate::ir::{End, Entry, Expr, Field, FunctionKind, Id, Parameter, ParameterKind, Placeholders, Test};
use crate::source::Literal;

const METHODS: Methods = Methods { push: &["WriteString"], push_first: &[], extend: &[], contains: &[], equals: &[] };

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" | "type_identifier" | "package_identifier" => l.identifier(node),
        "selector_expression" => l.member(node, "operand", "field"),
        "qualified_type" => l.member(node, "package", "name"),
        "call_expression" => call(l, node),
        "interpreted_string_literal" => l.quoted(node, Quoting { own_escape: Some(escaped_bytes), ..Quoting::ESCAPED }),
        "raw_string_literal" => l.quoted(node, Quoting::RAW),
        "int_literal" | "float_literal" => l.number(node),
        "true" | "false" => l.emit(Expr::Bool(node.kind() == "true"), node),
        "index_expression" => l.subscript(node, "operand", "index"),
        "composite_literal" => {
            let written = node.field("type");
            node.field("body").map(|body| composite(l, body, written)).unwrap_or_default()
        }
        "variadic_argument" => l.spread_of(node),
        "binary_expression" => l.binary(node, false),
        "unary_expression" => l.unary(node),
        "expression_list" if node.operands().count() > 1 => l.list(node),
        "short_var_declaration" | "assignment_statement" | "receive_statement" => assignment(l, node),
        "var_spec" | "const_spec" => variables(l, node),
        "block" => l.block(node),
        "if_statement" => {
            l.begin_block();
            l.part(node, "initializer");
            l.conditional(node);
            l.end_block();
            Id::NOTHING
        }
        "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
            l.part(node, "initializer");
            let subject = l.part(node, "value");
            children_of(node, "alias").into_iter().for_each(|alias| l.declare_as(alias, subject));
            let arms = children(node).into_iter().filter(|child| child.kind().ends_with("_case")).collect();
            let subject = if node.kind() == "expression_switch_statement" { subject } else { Id::NOTHING };
            l.switch(node, subject, arms, |arm| arm.starts_with("default"))
        }
        "for_statement" => l.plain_loop(node),
        "range_clause" => {
            let item = l.element_of(node, "right");
            children_of(node, "left").last().into_iter().for_each(|&name| l.declare_as(name, item));
            Id::NOTHING
        }
        "return_statement" => l.give_back(node),
        "continue_statement" => l.skip_turn(),
        "func_literal" => function(l, node),
        "function_declaration" => {
            let function = function(l, node);
            l.define(l.source_of(node, "name"), function, node);
            Id::NOTHING
        }
        "method_declaration" => {
            let receiver = children_of(node, "receiver").pop().map_or("", |receiver| l.source_of(receiver, "type"));
            let outer = l.begin_class(receiver.trim_start_matches('*').split('[').next().unwrap_or_default());
            let (method, name, span) = (function(l, node), l.source_of(node, "name"), l.span(node));
            l.add_member(name, method, span);
            l.end_class(outer, span);
            Id::NOTHING
        }
        "type_spec" => class(l, node),
        "import_spec" => import(l, node),
        "slice_expression" | "type_assertion_expression" => l.part(node, "operand"),
        "source_file"
        | "statement_list"
        | "expression_list"
        | "expression_statement"
        | "parenthesized_expression"
        | "literal_element"
        | "type_conversion_expression"
        | "pointer_type" => l.last(node),
        "nil" | "package_clause" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

fn call(l: &mut Lower, node: Node) -> Id {
    let (callee, args) = (l.part(node, "function"), l.positional(children_of(node, "arguments")));
    let span = l.span(node);
    match (l.source_of(node, "function"), &args[..]) {
        ("append", [list, items @ ..]) => items
            .iter()
            .fold(list.value, |base, item| l.add(Expr::Append { base, item: item.value, end: End::Back }, span)),
        ("make", _) if children_of(node, "arguments").first().is_some_and(|&written| is_slice(written)) => {
            l.add(Expr::List(Vec::new()), span)
        }
        ("slices.Contains" | "strings.Contains", [collection, item]) => {
            l.test(Test::In { item: item.value, collection: collection.value }, false, span)
        }
        (name @ ("fmt.Fprintf" | "fmt.Fprint" | "fmt.Fprintln"), [target, values @ ..]) => {
            let text = match (name, values) {
                ("fmt.Fprintf", [template, rest @ ..]) => l.add(
                    Expr::Fill { template: template.value, style: Placeholders::Percent, args: rest.into() },
                    span,
                ),
                ("fmt.Fprintln", _) => l.printed(values, " ", "\n", span),
                _ => l.printed(values, "", "", span),
            };
            l.call(callee, vec![target.clone(), Entry::positional(text)], span);
            l.append(target.value, text, span)
        }
        _ => {
            let call = l.invoke(node, callee, args, &METHODS);
            // A function may fill a variable whose address it is given, as decoders do.
            for arg in children_of(node, "arguments") {
                if let Some(operand) = arg.field("operand").filter(|operand| operand.kind() == "identifier")
                    && l.source(arg).starts_with('&')
                {
                    let target = l.lower(operand);
                    let value = l.choice(vec![target, call], span);
                    l.assign(target, value);
                }
            }
            call
        }
    }
}

fn is_slice(written: Node) -> bool {
    written.kind() == "slice_type"
}

/// The `{…}` of a composite literal of the `written` type, which an inner one leaves out.
fn composite(l: &mut Lower, body: Node, written: Option<Node>) -> Id {
    let inner_type = written.and_then(|written| written.field("element").or(written.field("value")));
    let element = |l: &mut Lower, node: Option<Node>| match node.and_then(|node| node.operands().next()) {
        Some(inner) if inner.kind() == "literal_value" => l.nested(inner, |l| composite(l, inner, inner_type)),
        Some(inner) => l.lower(inner),
        None => Id::NOTHING,
    };
    let mut entries = Vec::new();
    for child in children(body) {
        entries.push(match child.field("key") {
            Some(key) => {
                let value = element(l, child.field("value"));
                if written.is_some_and(|written| written.kind() == "map_type") || l.source(key).starts_with('"') {
                    let key = l.lower(key);
                    l.entry(key, value)
                } else {
                    l.keyed(key, value)
                }
            }
            None => Entry::positional(element(l, Some(child))),
        });
    }
    if (!entries.is_empty() || written.is_some_and(is_slice)) && entries.iter().all(|entry| entry.key.is_none()) {
        return l.emit(Expr::List(entries.iter().map(|entry| entry.value).collect()), body);
    }
    let class = written.filter(|_| inner_type.is_none()).map(|written| l.lower(written));
    l.emit(Expr::Record { class, entries: entries.into() }, body)
}

/// One value for each of `count` names: in pairs, or the items of a single value.
fn spread_over(l: &mut Lower, values: Vec<Id>, count: usize) -> Vec<Id> {
    match values[..] {
        [only] if count > 1 => {
            let span = l.unit.span(only);
            // A lookup's second result says whether the key is there.
            if let Expr::Index { base, key } = l.unit[only] {
                return vec![only, l.test(Test::In { item: key, collection: base }, false, span)];
            }
            (0..count).map(|position| l.item(only, position, span)).collect()
        }
        _ => values,
    }
}

fn assignment(l: &mut Lower, node: Node) -> Id {
    let (targets, values) = (children_of(node, "left"), l.each(children_of(node, "right")));
    let operator = l.source_of(node, "operator");
    for (value, target) in spread_over(l, values, targets.len()).into_iter().zip(targets) {
        if operator.is_empty() {
            l.declare_as(target, value);
        } else {
            let target = l.lower(target);
            l.assign_with(operator, target, value, node);
        }
    }
    Id::NOTHING
}

fn variables(l: &mut Lower, node: Node) -> Id {
    let (names, mut values) = (all_in(node, "name"), l.each(children_of(node, "value")));
    if values.is_empty() {
        let zero = embedded(l, node).or_else(|| {
            if node.field("type").is_some_and(is_slice) {
                return Some(l.emit(Expr::List(Vec::new()), node));
            }
            let class = l.optional(node, "type").filter(|_| l.source_of(node, "type") != "string");
            class.map(|class| l.emit(Expr::Record { class: Some(class), entries: Box::default() }, node))
        });
        values = vec![zero.unwrap_or_default(); names.len()];
    }
    for (value, name) in spread_over(l, values, names.len()).into_iter().zip(names) {
        l.declare_as(name, value);
    }
    Id::NOTHING
}

/// The file that a `//go:embed` line above the variable names.
fn embedded(l: &mut Lower, node: Node) -> Option<Id> {
    let before = &l.code[..l.code[..l.range(node).start].rfind('\n')?];
    let mut comments = before.rsplit('\n').map(str::trim).take_while(|line| line.is_empty() || line.starts_with("//"));
    let path = comments.find_map(|line| line.strip_prefix("//go:embed "));
    let path = path.filter(|_| !l.source_of(node, "type").ends_with("FS"))?;
    let place = l.code.substr_range(path)?;
    let span = l.in_file(place.into());
    let path = l.text(Literal::verbatim(path, span.start as usize), span);
    Some(l.emit(Expr::Load(path), node))
}

fn function(l: &mut Lower, node: Node) -> Id {
    let receiver = children_of(node, "receiver").pop();
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    l.begin_function(name, if receiver.is_some() { FunctionKind::Method } else { FunctionKind::Free }, span);
    l.function().result_type = l.type_of(node, "result");
    if let Some(name) = receiver.and_then(|receiver| receiver.field("name")) {
        let this = l.emit(Expr::This, name);
        l.declare_as(name, this);
    }
    for group in children_of(node, "parameters") {
        let kind =
            if group.kind().starts_with("variadic") { ParameterKind::RestPositional } else { ParameterKind::Single };
        for name in all_in(group, "name") {
            let (name, declared_type, span) = (l.source(name).into(), l.type_of(group, "type"), l.span(name));
            l.parameter(Parameter { name, declared_type, kind, ..Parameter::default() }, span);
        }
    }
    l.each(children_of(node, "body"));
    l.end_function()
}

fn class(l: &mut Lower, node: Node) -> Id {
    let (name, span) = (l.source_of(node, "name"), l.span(node));
    let outer = l.begin_class(name);
    let fields = node.field("type").and_then(|written| child_of_kind(written, "field_declaration_list"));
    for field in fields.map(children).unwrap_or_default() {
        let names = all_in(field, "name");
        if names.is_empty() {
            let base = l.part(field, "type");
            l.class().bases.push(base);
        }
        for name in names {
            let field =
                Field { name: l.source(name).into(), declared_type: l.type_of(field, "type"), ..Field::default() };
            l.add_field(field, span);
        }
    }
    let class = l.end_class(outer, span);
    l.declare(name, class, span);
    Id::NOTHING
}

fn import(l: &mut Lower, node: Node) -> Id {
    let (path, span) = (l.source_of(node, "path").trim_matches('"'), l.span(node));
    let module = l.import(path, None, span);
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|digits| digits.parse::<u32>().is_ok());
    match l.source_of(node, "name") {
        "." => l.unit.wildcards.push(module),
        "" => l.declare(path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path), module, span),
        alias => l.declare(alias, module, span),
    }
    Id::NOTHING
}

/// `\x` and octal escapes are bytes, of which several may make one character.
fn escaped_bytes(text: &str) -> Option<(char, usize)> {
    const LENGTH: usize = 4;
    let byte = |at: usize| {
        let digits = text.get(at * LENGTH..(at + 1) * LENGTH)?.strip_prefix('\\')?;
        digits.strip_prefix('x').map_or(u8::from_str_radix(digits, 8), |hex| u8::from_str_radix(hex, 16)).ok()
    };
    let bytes: Vec<u8> = (0..char::MAX_LEN_UTF8).map_while(byte).collect();
    let character = bytes.utf8_chunks().next()?.valid().chars().next()?;
    Some((character, character.len_utf8() * LENGTH))
}
