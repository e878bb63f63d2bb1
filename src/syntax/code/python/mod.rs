//! Python.

mod cuts;
mod definitions;
mod imports;
mod lexical;
mod outline;
mod plain;
mod statements;
mod tokens;
mod writes;

use super::lower::{Lower, Methods, Place};
use super::strings::{Backslashes, Quoting};
use super::tree::{Node, all_in, children, children_of};
use crate::ir::{Entry, Expr, Field, Id, Placeholders, Test};
use crate::source::Span;
use crate::source::words::is_word_byte;
use definitions::{class, function};
use plain::Reader;

pub use cuts::cuts;
pub use lexical::{end_of_statement, prose};
pub use outline::functions;
pub use statements::{Line, lower_piece};
pub use writes::writes;

const METHODS: Methods = Methods {
    push: &["append", "insert"],
    push_first: &["appendleft"],
    extend: &["extend"],
    contains: &[],
    equals: &[],
};

pub fn lower(l: &mut Lower, node: Node) -> Id {
    match node.kind() {
        "identifier" => plain::lower(l, node),
        "attribute" => l.member(node, "object", "attribute"),
        "call" => call(l, node),
        "string" => string(l, node),
        "concatenated_string" => {
            let (pieces, span) = (l.each(children(node)), l.span(node));
            l.concat(pieces, span)
        }
        "integer" | "float" => l.number(node),
        "true" | "false" => l.emit(Expr::Bool(node.kind() == "true"), node),
        "subscript" => l.subscript(node, "value", "subscript"),
        "list" | "tuple" | "set" | "expression_list" => l.list(node),
        "list_splat" | "dictionary_splat" => l.spread_of(node),
        "dictionary" => {
            let (entries, span) = (entries(l, node), l.span(node));
            l.record(entries, span)
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(l, node)
        }
        "binary_operator" | "boolean_operator" => binary(l, node),
        "comparison_operator" => {
            let (values, span) = (l.each(children(node)), l.span(node));
            l.operate(l.source_of(node, "operators"), values, span, true)
        }
        "not_operator" => {
            let operand = l.last(node);
            l.emit(Expr::Test(Test::Not(operand)), node)
        }
        "unary_operator" => l.unary(node),
        "conditional_expression" => match children(node)[..] {
            [then, condition, otherwise] => {
                let condition = l.lower(condition);
                l.either(node, condition, |l| l.lower(then), |l| l.lower(otherwise))
            }
            _ => l.unknown(node),
        },
        "assignment" => assignment(l, node),
        "augmented_assignment" => {
            let (target, value) = (l.part(node, "left"), l.part(node, "right"));
            l.assign_with(l.source_of(node, "operator"), target, value, node)
        }
        "named_expression" => {
            let value = l.part(node, "value");
            bind(l, node.field("name"), value);
            value
        }
        "as_pattern" => {
            let value = l.first(node);
            bind(l, children_of(node, "alias").pop(), value);
            value
        }
        "global_statement" | "nonlocal_statement" => {
            for name in children(node) {
                let name = l.source(name);
                l.declare_outer(name);
            }
            Id::NOTHING
        }
        "if_statement" => branch(l, node, &all_in(node, "alternative")),
        "match_statement" => matching(l, node),
        "for_statement" => {
            l.repeat(node, |l| {
                let item = l.element_of(node, "right");
                bind(l, node.field("left"), item);
                l.part(node, "body");
            });
            // A `break` passes the `else` by.
            node.field("alternative").map_or(Id::NOTHING, |otherwise| l.perhaps(node, otherwise))
        }
        "while_statement" => l.plain_loop(node),
        "try_statement" => l.attempt(node, |kind| matches!(kind, "block" | "except_clause")),
        "return_statement" => l.give_back(node),
        "yield" => l.produce(node),
        "raise_statement" => l.leave(node),
        "continue_statement" => l.skip_turn(),
        "assert_statement" => {
            let condition = l.first(node);
            l.assume(condition, true);
            Id::NOTHING
        }
        "import_statement" | "import_from_statement" => imports::lower(l, l.span(node)),
        "pass_statement" if l.source(node) != "pass" => statements::lower_block(l, l.span(node)),
        "function_definition" | "lambda" => function(l, node, Vec::new()),
        "class_definition" => class(l, node, Vec::new()),
        "decorated_definition" => {
            let decorators = children(node).into_iter().filter(|child| child.kind() == "decorator").collect();
            let decorators = l.each(decorators);
            match node.field("definition") {
                Some(definition) if definition.kind() == "class_definition" => class(l, definition, decorators),
                Some(definition) => function(l, definition, decorators),
                None => Id::NOTHING,
            }
        }
        "module" | "block" | "expression_statement" | "parenthesized_expression" | "await" | "decorator" => {
            l.last(node)
        }
        "none" | "type" | "case_pattern" => Id::NOTHING,
        _ => l.unknown(node),
    }
}

fn string(l: &mut Lower, node: Node) -> Id {
    let pieces = children(node);
    let [start, inner @ .., end] = &pieces[..] else { return Id::NOTHING };
    let quoting = quoting(l.source(*start));
    let holes = inner.iter().filter(|piece| piece.kind() == "interpolation");
    let holes = holes.map(|&hole| (l.range(hole), l.part(hole, "expression"))).collect();
    l.string(node, l.range(*start).end..l.range(*end).start, holes, quoting)
}

fn quoting(prefix: &str) -> Quoting {
    Quoting {
        backslashes: if prefix.contains(['r', 'R']) { Backslashes::Plain } else { Backslashes::EscapeOrKeep },
        own_escape: Some(named_character),
        doubled: if prefix.contains(['f', 'F', 't', 'T']) { "{}" } else { "" },
        margin: 0,
    }
}

/// As in `\N{BULLET}`.
fn named_character(text: &str) -> Option<(char, usize)> {
    const MAX_NAME_BYTES: usize = 100;
    let rest = text.strip_prefix("\\N{")?;
    let name = &rest[..rest.bytes().take(MAX_NAME_BYTES).position(|byte| byte == b'}')?];
    Some((unicode_names2::character(name)?, name.len() + "\\N{}".len()))
}

/// The entries of a dictionary or the arguments of a call.
fn entries(l: &mut Lower, node: Node) -> Vec<Entry> {
    let mut entries = Vec::new();
    for child in children(node) {
        match child.kind() {
            "pair" => {
                let (key, value) = (l.part(child, "key"), l.part(child, "value"));
                entries.push(l.entry(key, value));
            }
            "keyword_argument" => {
                let value = l.part(child, "value");
                entries.push(child.field("name").map_or(Entry::positional(value), |name| l.keyed(name, value)));
            }
            "identifier" if !is_name(l, child) => {
                let tokens = plain::tokens_of(l, child);
                entries.extend(Reader::ARGUMENTS.items(&tokens).map(|item| plain::argument(l, item)));
            }
            _ => entries.push(Entry::positional(l.lower(child))),
        }
    }
    entries
}

fn call(l: &mut Lower, node: Node) -> Id {
    let name = l.source_of(node, "function");
    if name == "super" {
        return l.emit(Expr::Super, node);
    }
    let is_base_constructor = name.starts_with("super(") && name.ends_with(".__init__");
    let callee = if is_base_constructor { l.emit(Expr::Super, node) } else { l.part(node, "function") };
    let args = match node.field("arguments") {
        Some(list) if list.kind() == "argument_list" => entries(l, list),
        generator => l.positional(generator.into_iter().collect()),
    };
    call_of(l, l.span(node), name, callee, args)
}

/// `name` is the callee as it is written.
fn call_of(l: &mut Lower, span: Span, name: &str, callee: Id, args: Vec<Entry>) -> Id {
    if name == "dict" {
        let entries = args.into_iter().map(|arg| if arg.key.is_some() { arg } else { l.spread(arg.value) }).collect();
        return l.emit(Expr::Record { class: None, entries }, span);
    }
    let handed = handed_over_at(name).and_then(|at| args.get(at..)?.split_first());
    if let Some((function, rest)) = handed.filter(|(function, _)| function.key.is_none()) {
        let call = l.call(function.value, rest.to_vec(), span);
        if !name.ends_with("partial") {
            return call;
        }
    }
    l.invoke(span, callee, args, &METHODS)
}

/// The calls that may take a function and then its arguments.
pub const HANDING_CALLS: [&str; 5] = ["to_thread", "run_in_threadpool", "partial", "submit", "run_in_executor"];

/// Where a call such as `to_thread(ask, text)` takes a function and then its arguments.
fn handed_over_at(callee: &str) -> Option<usize> {
    let (owner, name) =
        callee.bytes().rposition(|byte| byte == b'.').map_or(("", callee), |dot| (&callee[..dot], &callee[dot + 1..]));
    match name {
        "partial" => matches!(owner, "" | "functools").then_some(0),
        "submit" => (owner.ends_with("executor") || owner.ends_with("pool")).then_some(0),
        "run_in_executor" => Some(1),
        _ => HANDING_CALLS.contains(&name).then_some(0),
    }
}

fn binary(l: &mut Lower, node: Node) -> Id {
    let operator = l.source_of(node, "operator");
    if !matches!(operator, "%" | "/" | "|") {
        return l.binary(node, true);
    }
    let (left, right) = (l.part(node, "left"), l.part(node, "right"));
    let expr = match (operator, &l.unit[right]) {
        ("%", Expr::List(items)) => {
            let args = items.iter().copied().map(Entry::positional).collect();
            Expr::Fill { template: left, style: Placeholders::Percent, args }
        }
        ("%", _) => {
            Expr::Fill { template: left, style: Placeholders::Percent, args: [Entry::positional(right)].into() }
        }
        ("/", Expr::Number(_)) => Expr::Unknown(vec![left]),
        ("/", _) => Expr::Path(vec![left, right]),
        _ => Expr::Record { class: None, entries: [l.spread(left), l.spread(right)].into() },
    };
    l.emit(expr, node)
}

fn comprehension(l: &mut Lower, node: Node) -> Id {
    l.begin_block();
    let (body, mut has_listed_keys) = (node.field("body"), false);
    for clause in children(node).into_iter().skip(1) {
        if clause.kind() == "for_in_clause" {
            let item = l.element_of(clause, "right");
            bind(l, clause.field("left"), item);
        } else {
            let filter = l.last(clause);
            if let (&Expr::Test(Test::In { item, .. }), Some(pair)) = (&l.unit[filter], body) {
                has_listed_keys |= l.unit[item].name() == Some(l.source_of(pair, "key"));
            }
        }
    }
    let item = body.map(|body| if body.kind() == "pair" { l.part(body, "value") } else { l.lower(body) });
    l.end_block();
    // Any other table stands as the list of its values, since its keys may be data too.
    match item.filter(|_| has_listed_keys) {
        Some(value) => {
            let entries = [Entry { is_computed: true, ..Entry::positional(value) }].into();
            l.emit(Expr::Record { class: None, entries }, node)
        }
        None => l.emit(Expr::List(item.into_iter().collect()), node),
    }
}

/// An `if` or `elif`, with the clauses that follow it.
fn branch(l: &mut Lower, node: Node, rest: &[Node]) -> Id {
    let condition = l.part(node, "condition");
    let otherwise = |l: &mut Lower| match rest {
        [next, rest @ ..] if next.kind() == "elif_clause" => l.nested(*next, |l| branch(l, *next, rest)),
        [last] => l.part(*last, "body"),
        _ => Id::NOTHING,
    };
    l.either(node, condition, |l| l.part(node, "consequence"), otherwise);
    Id::NOTHING
}

fn matching(l: &mut Lower, node: Node) -> Id {
    let (subject, arms) = (l.part(node, "subject"), children_of(node, "body"));
    let takes_all = |pattern: &str| {
        pattern.bytes().all(is_word_byte) && !pattern.starts_with(|c: char| c.is_ascii_digit() || c.is_uppercase())
    };
    let exhaustive = arms.iter().any(|&arm| takes_all(pattern_of(l.source(arm))));
    l.arms(node, arms, exhaustive, |l, arm| {
        if pattern_of(l.source(arm)).starts_with(['"', '\'']) {
            l.narrow(subject);
        }
        l.last(arm)
    })
}

fn pattern_of(arm: &str) -> &str {
    arm.trim_start_matches("case").split(':').next().unwrap_or_default().trim()
}

fn assignment(l: &mut Lower, node: Node) -> Id {
    let value = l.with_members(false, |l| l.optional(node, "right"));
    match node.field("left") {
        Some(name) if is_name(l, name) => assign_name(l, l.span(name), node.field("type").map(|it| l.span(it)), value),
        target if value.is_some() => bind(l, target, value.unwrap_or_default()),
        _ => {}
    }
    value.unwrap_or_default()
}

fn assign_name(l: &mut Lower, name: Span, annotation: Option<Span>, value: Option<Id>) {
    if l.in_class_body {
        let declared_type = annotation.map(|annotation| l.source(annotation).into());
        let field = Field { name: l.source(name).into(), value, declared_type, ..Field::default() };
        l.add_field(field, name);
    } else if let Some(value) = value {
        bind_name(l, name, value);
    }
}

fn is_name(l: &Lower, place: impl Place) -> bool {
    l.source(place).bytes().all(is_word_byte) && !l.source(place).starts_with(|c: char| c.is_ascii_digit())
}

fn bind_name(l: &mut Lower, name: Span, value: Id) {
    if !l.is_declared(l.source(name)) {
        return l.declare_as(name, value);
    }
    let target = l.dotted_name(name, None);
    l.assign(target, value);
}

fn bind(l: &mut Lower, target: Option<Node>, value: Id) {
    let Some(target) = target else { return };
    match target.kind() {
        "identifier" if is_name(l, target) => bind_name(l, l.span(target), value),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" => {
            for (position, inner) in children(target).into_iter().enumerate() {
                let span = l.span(inner);
                let item = l.item(value, position, span);
                l.nested(inner, |l| bind(l, Some(inner), item));
            }
        }
        _ => {
            let target = l.lower(target);
            l.assign(target, value);
        }
    }
}
